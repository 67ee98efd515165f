"""A track game's solved chains, read in the game's own terms: squares, goes and positions."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.figure import Method, exact
from bgb_analyse.analysis.story import Which
from bgb_analyse.common.arrays import Flags, Floats, Ints
from bgb_analyse.common.threads import once
from bgb_analyse.language.instructions import NOBODY_WINS, Op
from bgb_analyse.machine import memory
from bgb_analyse.machine.exploring import OVERFLOWED, Explored
from bgb_analyse.machine.following import follow
from bgb_analyse.machine.machine import Machine
from bgb_analyse.models.track.sample import Moments, Sample
from bgb_analyse.models.track.spec import JUMPS
from bgb_analyse.models.track.writing.context import Context
from bgb_analyse.solve.absorbing import Chain
from bgb_analyse.solve.chain_figures import NEGLIGIBLE, chain_evidence
from bgb_analyse.solve.graph import StateGraph
from bgb_analyse.solve.linear import UnsolvedError
from bgb_analyse.solve.race import Race
from bgb_analyse.solve.racer import Racer

CLOCK = "throws", "decisions", "cards read"
Pace = Sequence[float]
"""Seconds for each of the `CLOCK`."""
SPREAD_STEPS = 2e8, 2e9, 2e10
"""By effort: the steps that one length's distribution may take."""
_FEWEST_MATCHES = 200


class Solution(Protocol):
    """A solved chain, at one size of table."""

    states: int
    unfinished: float
    overflow: float
    """At most this chance lies past the ceilings."""

    def evidence(self, method: Method) -> Evidence:
        """Lengths and seats. Where matches may pass the cap on turns, it has only lengths."""

    def occupancy(self) -> Floats:
        """By square, for an average match: a row of the goes that begin there, and one for each of
        the `CLOCK`. A match that cannot end is counted only until that is certain."""

    def goes_of_the_won(self) -> Floats | None:
        """By square, the goes that begin there in an average match that is won, if it can say."""

    def stuck_at(self) -> Moments:
        """A likely position from which a match cannot be won, given that there is one."""

    def win_chances(self, sample: Sample, matches: Iterable[Which]) -> list[Floats] | None:
        """`[go, seat]` for each of the sample's matches that is won, or as many as is quick."""


class WholeTable:
    """The chain whose state is the whole table's."""

    def __init__(
        self, context: Context, machine: Machine, explored: Explored, pace: Pace, budget: Budget
    ) -> None:
        self._context, self._machine, self._explored = context, machine, explored
        self._work, graph = budget.by_effort(*SPREAD_STEPS), explored.graph
        self._costs = _costs(context, graph, pace)
        self.chain = chain = graph.chain(graph.chance, losses_finish=False)
        self.states, self.unfinished, self.overflow = chain.states, chain.unfinished, 0.0
        if not abs(chain.endings.sum() + chain.unfinished - 1) < 1e-7:
            raise UnsolvedError
        # What looks like a trap may have a way out past a ceiling.
        if (past := explored.rows[graph.target] == OVERFLOWED).any():
            self.overflow = self._chance_of(past)

    def evidence(self, method: Method) -> Evidence:
        graph, ended = self._explored.graph, self._explored.rows == memory.ENDED
        found = chain_evidence(self.chain, graph.label, self._costs, self._work)
        # The shortest match may be a freak that passes a ceiling.
        figures = {
            n: f for n, f in found.figures.items() if not (self.overflow and n.endswith(".min"))
        }
        if "stuck" in figures and self._context.usage.can_be_lost:  # which this chain calls a trap
            loses = (ended & (graph.winners == 0))[graph.target]
            loses &= ~graph.adds_to(NOBODY_WINS) if NOBODY_WINS in graph.counts else True
            unfinished = figures["unfinished"].value
            lost = self._chance_of(loses)
            lost = unfinished if lost > unfinished - NEGLIGIBLE else lost
            figures |= {"lost": exact(lost), "stuck": exact(unfinished - lost)}
        return replace(found, figures=figures)

    def _chance_of(self, moves: Flags) -> float:
        """That a match makes any of these."""
        graph = self._explored.graph
        ends = np.where(moves, ~0, graph.target)
        return float(Chain(graph.sources, ends, graph.chance, 1).endings[0])

    def occupancy(self) -> Floats:
        graph = self._explored.graph
        return self._by_square(
            (self.chain.visits * ~self.chain.trapped)[graph.sources] * graph.chance
        )

    def goes_of_the_won(self) -> Floats:
        return np.asarray(self._by_square(self.chain.taken[: len(self._explored.graph.target)])[0])

    def _by_square(self, taken: Floats) -> Floats:
        graph, notes = self._explored.graph, self._explored.notes
        squares = notes["square"][np.arange(self.states), notes["player"][:, 0].clip(0)].clip(0)
        size = self._context.rules.layout.length + 1
        where = {"turns": graph.target} | dict.fromkeys(CLOCK, graph.sources)
        return np.array(
            [
                np.bincount(squares[at], taken * self._costs[n][graph.label], size)
                for n, at in where.items()
            ]
        )

    def stuck_at(self) -> Moments:
        state = int((self.chain.visits * self.chain.trapped).argmax())
        return _at_rest(self._context, self._machine, self._explored, state)

    def win_chances(self, sample: Sample, matches: Iterable[Which]) -> list[Floats] | None:
        paths, chances = [], self.chain.outcome_chances.clip(0, 1)
        for match, _ in zip(follow(self._machine, matches), sample.wins, strict=False):
            if match.winners:
                begun = np.diff(match.registers[memory.TURNS], prepend=0) > 0
                paths.append(chances[self._explored.states(match.keys[begun])])
        return paths


class Seat:
    """One player's states, listed with a stop before each round."""

    def __init__(self, context: Context, machine: Machine, explored: Explored, pace: Pace) -> None:
        self.context, self.machine, self.explored = context, machine, explored
        graph, last = explored.graph, context.rules.rounds
        self.resting: Flags = np.isin(explored.rows, machine.program.rows_of(Op.NEW_ROUND))
        labels = np.append(graph.label, 0)[graph.first[:-1]]
        costs = {
            name: each[labels] * (explored.rows >= 0)
            for name, each in _costs(context, graph, pace).items()
        }
        del costs["rounds"]
        for name in JUMPS.keys() & costs.keys():  # which hang on the move, and not just the state
            by_move = graph.counts[name][graph.label] * graph.chance
            costs[name] = np.bincount(graph.sources, by_move, len(labels))
        lasted = self.resting & (self.notes("round_number") == last) & (last > 0)
        standings = np.where(lasted, context.standings(self.notes), -1)
        self.racer = Racer(graph, costs, self.resting, explored.rows == memory.ENDED, standings)

    def notes(self, variable: str) -> Ints:
        """By state, and 0 where the game has no such thing."""
        notes = self.explored.notes
        return (notes[variable][:, 0] if variable in notes else 0 * self.explored.rows).clip(0)

    def locate(self, goes: Moments, seat: int) -> Ints:
        """The state in which a seat of a table rests before its next go, or -1."""
        names, (resting,) = self.machine.watched, np.nonzero(self.resting)
        rounds_done = goes.rounds - (seat >= goes.mover)
        wanted = [rounds_done if name == "round_number" else goes[name][:, seat] for name in names]
        known = zip(*(self.notes(name)[resting].tolist() for name in names), strict=True)
        states = dict(zip(known, resting.tolist(), strict=True))
        positions = zip(*(each.tolist() for each in wanted), strict=True)
        return np.array([states.get(position, -1) for position in positions], int)

    def rounds_to_finish(self, least_chance: float) -> Floats | None:
        """By square, if the player finishes at least this often."""
        graph = self.explored.graph
        ends = np.where(graph.winners[graph.target] > 0, ~0, graph.target)
        chain = Chain(graph.sources, ends, graph.chance, 1)
        if chain.unfinished >= 1 - least_chance:
            return None
        to_come, visits = chain.to_come(self.resting[graph.target]), chain.visits * ~chain.trapped
        squares = self.notes("square")[: chain.states]
        (known,) = np.nonzero((weights := np.bincount(squares, visits)) > 0)
        means = np.bincount(squares, visits * to_come)[known] / weights[known]
        every = np.arange(self.context.rules.layout.length + 1)
        return np.asarray(np.interp(every, known, means.clip(0)))


class SeatBySeat:
    """A table of players who do not interact, from each one's own chain."""

    def __init__(self, context: Context, seats: Sequence[Seat], work: float) -> None:
        self._size, self._seats = context.rules.layout.length + 1, seats
        self.race = race = Race([seat.racer for seat in seats], context.rules.rounds, work)
        self.states, self.unfinished = race.states, race.unfinished
        self.overflow = float(
            sum(race.reached[s.racer] @ (s.explored.rows == OVERFLOWED) for s in seats)
        )

    def evidence(self, method: Method) -> Evidence:
        return self.race.evidence(method)

    @once
    def occupancy(self) -> Floats:
        totals = np.zeros((1 + len(CLOCK), self._size))
        for seat in dict.fromkeys(self._seats):
            visits, costs = self.race.visits(seat.racer), seat.racer.costs
            for total, name in zip(totals, ("turns", *CLOCK), strict=True):
                total += np.bincount(seat.notes("square"), visits * costs[name], self._size)
        return totals

    def goes_of_the_won(self) -> Floats | None:
        return None if self.unfinished else self.occupancy()[0]

    def stuck_at(self) -> Moments:
        def chances(seat: Seat) -> Floats:
            return self.race.reached[seat.racer] * seat.racer.stuck

        seat = max(self._seats, key=lambda seat: chances(seat).max())
        return _at_rest(
            seat.context, seat.machine, seat.explored, int(chances(seat).argmax()), memory.AT_ROUNDS
        )

    def win_chances(self, sample: Sample, matches: Iterable[Which]) -> list[Floats] | None:
        goes, afforded = sample.goes_of_the_won, int(max(self.race.goes_afforded, 0))
        if afforded < len(goes.match):
            if goes.match[afforded] < _FEWEST_MATCHES:
                return None
            goes = goes.only(goes.match < goes.match[afforded])
        states = np.transpose([seat.locate(goes, at) for at, seat in enumerate(self._seats)])
        chances = self.race.win_chances(goes.mover, goes.is_in, states)
        return None if np.isnan(chances).any() else by_match(chances, goes)


def by_match(chances: Floats, goes: Moments) -> list[Floats]:
    """Rows by go, cut into their matches."""
    return np.split(chances, np.flatnonzero(np.diff(goes.match)) + 1)


def _costs(context: Context, graph: StateGraph, pace: Pace) -> dict[str, NDArray[Any]]:
    """By label. The machine's `seconds` count the cards."""
    counts = graph.counts
    clock = [counts[name] for name in ("throws", "decisions", "seconds")]
    costs = {"turns": counts["turns"], "rounds": counts["rounds"], "seconds": np.dot(pace, clock)}
    costs |= dict(zip(CLOCK, clock, strict=True)) | {n: counts[n] for n in JUMPS if n in counts}
    return costs | ({"cards": counts["seconds"]} if context.usage.reads_cards else {})


def _at_rest(
    context: Context, machine: Machine, explored: Explored, state: int, stops: int = 0
) -> Moments:
    """A match may be doomed long before it shows, so follow it to where it goes no further."""
    graph = explored.graph
    furthest = np.arange(len(graph.mover))
    np.maximum.at(furthest, graph.sources, graph.target)
    while furthest[state] != state:
        state = furthest[state]
    which = Which(moves=explored.moves_to(int(state)))
    return Sample(context, machine, [which], stops=stops).ends

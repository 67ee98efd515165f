"""What a track game's chain says, as evidence and as win chances, and how a match fails to end."""

from collections.abc import Callable, Iterable
from contextlib import suppress

import numpy as np

from bgb_analyse.analysis.evidence import Evidence, Exhibit, Finding
from bgb_analyse.analysis.figure import Figure, Method, exact
from bgb_analyse.analysis.interface import WinChances
from bgb_analyse.analysis.tally import tally_table
from bgb_analyse.analysis.wording import count_of, listed, show, show_fully
from bgb_analyse.common import limits
from bgb_analyse.common.threads import once
from bgb_analyse.machine import memory
from bgb_analyse.models.track import pictures
from bgb_analyse.models.track.chains import Chains, Choice
from bgb_analyse.models.track.forecast import Forecast
from bgb_analyse.models.track.sample import Moments, Sample
from bgb_analyse.models.track.solutions import Occupancy, Solution, WholeTable, by_match
from bgb_analyse.models.track.writing.context import Context
from bgb_analyse.players.machine_game import MachineGame
from bgb_analyse.solve.chain_figures import NEGLIGIBLE
from bgb_analyse.solve.linear import UnsolvedError

_FEWEST_MATCHES, _FEWEST_TO_FIT = 200, 30
_PILOT_MOMENTS = 30_000
_NEVER = "some matches never end", "no match ends"
_WORDS = {
    "trapped": (*_NEVER, ". No finish can be reached from there"),
    "looped": (*_NEVER, ". The squares then send a piece round for ever"),
    "deadlock": ("a match can deadlock", "every match deadlocks", ". Then nobody can move"),
    "lost": ("the goal can be missed", "the goal is never reached", ", short of the goal"),
    "capped": (
        "some matches go on and on",
        f"no match ends within {limits.TURNS:,} turns",
        " when play is cut off",
    ),
}
"""By ending: what to say if some matches have it, if all do, and after the example."""
_LEARNT = (
    "Players who have learnt their play have no Markov chain, so the figures come from matches."
)


class ChainStudy:
    """Solves a game's chain once, for its figures and for its win chances."""

    def __init__(self, game: MachineGame, context: Context) -> None:
        self._game, self._context, self._rules = game, context, context.rules
        self._pace = list(game.paces.values())

    @once
    def chains(self) -> Chains:
        """The pilot has a seed of its own, so that the user's cannot change which chain is used."""
        game = self._game
        player = game.seats[0] if game.seats[0].is_plain else game.player("typical")
        return Chains(self._context, game.players, player, self._pace, game.budget, self._pilot())

    @once
    def choice(self) -> Choice:
        """The chain that is used."""
        game = self._game
        if game.seats[0].is_plain:
            return self.chains().choose()
        explored = game.exact().played_perfectly() if game.heeds_solver else None
        with suppress(UnsolvedError):
            if explored:
                table = WholeTable(self._context, game.machine, explored, self._pace, game.budget)
                note = f"The chain is that of perfect play, of {table.states:,} states."
                return Choice(table, "exact", note)
        return Choice(None, "approximate", _LEARNT)

    def evidence(self) -> Evidence:
        """Length, seats, traps and pictures of progress."""
        (solution, method, note), findings = self.choice(), self._traps()
        found = Evidence({} if self._can_end else {"unfinished": exact(1)})
        if solution:
            found = solution.evidence(method)
        figures, notes = found.figures, [note]
        if solution and method == "exact":
            if "unfinished" not in figures:
                findings += (_cut_off(self._game.players, figures["length.turns.mean"]),)
            if len(found.distributions) < sum(name.endswith(".mean") for name in figures):
                notes.append(
                    "Where the whole spread of a length is too much work, the chain gives its "
                    "average and the matches give the rest."
                )
        return Evidence(figures, found.distributions, self._exhibits(), findings, tuple(notes))

    def win_chances(self, seed: int, numbers: range) -> WinChances | None:
        """The seats' chances at the start of each go, in as many of these matches as is quick."""
        sample, paths = self.sample(seed, numbers, self._moments), None
        if not sample.wins.any():
            return None
        if solution := self._exact:
            with suppress(UnsolvedError):
                paths = solution.win_chances(
                    sample, self._game.to_follow(self._game.seats, seed, numbers)[1]
                )
        method: Method = "exact" if paths else "approximate"
        if not paths:
            if self._seen().wins.sum() < _FEWEST_TO_FIT:
                return None
            forecast = Forecast(self._context, self.chains().rounds_to_finish(), self._seen())
            paths = by_match(forecast.win_chances(goes := sample.goes_of_the_won), goes)
        ends = sample.wins[sample.wins.any(axis=1)]
        return WinChances([np.vstack(path) for path in zip(paths, ends, strict=False)], method)

    def sample(self, seed: int, numbers: range, moments: float) -> Sample:
        """At a table of the game's style."""
        return Sample(
            self._context, *self._game.to_follow(self._game.seats, seed, numbers), moments
        )

    @once
    def _pilot(self) -> Sample:
        return self.sample(0, range(1_000), _PILOT_MOMENTS)

    @once
    def _seen(self) -> Sample:
        budget = self._game.budget
        matches = range(budget.by_effort(1_000, 4_000, 40_000))
        return self.sample(budget.training_seed(), matches, self._moments)

    @property
    def _moments(self) -> float:
        """How much to follow: more when matches are so long that few would be seen."""
        usual, pilot = self._game.budget.by_effort(100_000, 300_000, 1_000_000), self._pilot()
        return min(max(usual, _FEWEST_MATCHES * len(pilot.all.match) / len(pilot.wins)), 4 * usual)

    @property
    def _exact(self) -> Solution | None:
        return self.choice().solution if self.choice().method == "exact" else None

    @property
    def _can_end(self) -> bool:
        return self._game.machine.script.has_winners

    def _exhibits(self) -> tuple[Exhibit, ...]:
        solution, seen = self._exact, self._seen()
        exhibits, seconds = list[Exhibit](), seen.seconds(self._pace)
        if 0 < self._rules.layout.length <= pictures.MOST_DRAWN:
            if solution and solution.unfinished < 1 - NEGLIGIBLE:
                exhibits += pictures.boards(self._rules, *solution.occupancy(), "exact")
            else:
                spent = map(seen.by_square, (seen.begins_go, seconds))
                exhibits += pictures.boards(self._rules, *Occupancy(*spent), "simulated")
        return (
            *exhibits,
            *pictures.progress(self._rules, seen),
            *pictures.waits_between_goes(seen, seconds),
        )

    def _traps(self) -> tuple[Finding, ...]:
        """From the graph where the chain is exact, and else from any match that was seen stuck."""
        game, unending = self._game, "trapped"
        if solution := self._exact:
            if solution.unfinished <= solution.overflow:
                return ()
            chance, example = exact(min(solution.unfinished, 1)), solution.stuck_at()
        else:
            stuck = self._seen().ends.only(~self._seen().wins.any(axis=1))
            if not len(stuck.match):
                return ()
            chance, endings = exact(1), stuck.registers[memory.PC].clip(max=0)
            if self._can_end:
                tally = tally_table(game, game.seats, game.budget.seed, game.matches)
                chance, unending = tally.chance("unfinished"), "capped"
            example = stuck.only([(-endings == np.bincount(-endings).argmax()).argmax()])
        row, alone = example.registers[memory.PC][0], example.is_in.size == 1
        is_lost = alone and (self._rules.rounds or not example.is_in.any())
        ended = "looped" if row == memory.LOOPED else "lost" if is_lost else "deadlock"
        return (self._never_ends(chance, example, unending if row >= 0 else ended),)

    def _never_ends(self, chance: Figure, example: Moments, ending: str) -> Finding:
        """The example holds the whole table, or one player of a table that does not interact."""
        (some, every, why), always = _WORDS[ending], chance.value > 1 - NEGLIGIBLE
        return Finding(
            "unfinished",
            f"With {count_of(self._game.players, 'player')}, {every if always else some}.",
            f"The chance that nobody wins is {show_fully(chance, 'chance')}. For example, "
            f"{'; '.join(self._position(example))}{why}."
            + " Lengths count only matches that finish."
            * (not always),
            serious=ending != "lost" or always,
        )

    def _position(self, example: Moments) -> Iterable[str]:
        name: Callable[..., str] = self._context.name
        layout, seats = self._rules.layout, example.is_in.size
        for seat in range(seats):
            held = {c.name: example[name(c)][0, seat] for c in self._context.usage.telling_counters}
            amounts = listed(
                [f"one of the {of}" if n == 1 else f"{n or 'no'} {of}" for of, n in held.items()]
            )
            label = layout.labels[layout.kind_of[square := int(example["square"][0, seat])]]
            where = f"is on {layout.name(square)}" + f" ({label})" * bool(label)
            where = f"{where} with {amounts}" if amounts else where
            state = where if layout.length else f"has {amounts}"
            who = f"seat {seat + 1}" if seats > 1 else "a player"
            yield f"{who} {state if example.is_in[0, seat] else 'is out'}"
        for counter in self._rules.counters:
            supply = example.values.get(f"supply_of_{name(counter)}")
            if counter.supply and supply is not None and not supply.any():
                yield f"the supply of {counter.name} is empty"


def _cut_off(players: int, turns: Figure) -> Finding:
    """Matches that would finish are stopped at the cap, so they cannot check the chain."""
    return Finding(
        "cut-off",
        f"With {count_of(players, 'player')}, a match can pass {limits.TURNS:,} turns.",
        "Played matches stop there and count as unfinished, and the seats' chances come from them. "
        f"The chain follows every match to its end, after {show(turns, 'count')} turns on average.",
    )

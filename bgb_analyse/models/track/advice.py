"""What a lone player's decision process advises, in a race.

The value of a state is V = E[d^goes], for the goes still needed and a discount d: the chance of
finishing first, if the others together finish in each round with chance 1 - d. Policy iteration
finds the decisions that maximise it, and log V / log d measures a state in *goes left*.

The process has no rivals, so it cannot value a challenge. That is weighed afterwards. If each
player's chance to win is in proportion to exp(-goes left / spread), a challenge pays when

    goes that it saves the listener  +  share · goes that it costs the speaker  >  0,

where `share` is the speaker's part of all the rivals' chances, and both terms are averaged over
the truths and lies that this table tells.
"""

from collections.abc import Collection
from dataclasses import dataclass
from math import exp

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import spsolve

from bgb_analyse.common.arrays import Floats, Ints, Records
from bgb_analyse.common.threads import once
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.alone import SPARE, Process, step_all
from bgb_analyse.models.track.board import make_board, opening
from bgb_analyse.models.track.machine import Board
from bgb_analyse.models.track.plans import Plan, always, seat_plans
from bgb_analyse.models.track.program import Decision

_MOST_ITERATIONS = 20
_SPREAD = 0.3
"""As a share of the goes in a whole race."""
_LONGEST_COMPARED = 150
"""On a longer track, a listener takes the speaker to be level with them."""
_OWN = ("lie", "boast", "push", "re-roll", "choice")


@dataclass(frozen=True)
class Advice:
    """A lone player's best plan, and for each decision the goes that "yes" saves, by view."""

    plan: Plan
    savings: dict[Decision, Floats]


class Adviser:
    """Advises one player among others who all follow the table's plan."""

    def __init__(self, process: Process, table: Plan, players: int, rounds: float) -> None:
        """`rounds` is how long a match usually lasts."""
        self.process, self.table, self.players = process, table, players
        self.program, self.goal = process.program, process.program.rules.goal
        self.discount = exp(-1 / max(rounds, 1))
        states, self.code = process.states, process.board.code
        self.lines = self.code[states["at"]]
        self.playing = states["ending"] == codes.PLAYING
        self.to_go, self.held = self._view(states, 0)
        self.number = states["numbers"][np.arange(len(states)), self.lines["source"]]
        self.habit = process.chances(table, table)

    @once
    def best(self, lying_on: Collection[str]) -> Advice:
        """The best plan for a player who may lie only on these claims."""
        own = [
            decision
            for decision in self.program.decisions
            if decision.kind in _OWN and (decision.kind != "lie" or decision.name in lying_on)
        ]
        honest = {Decision("lie", name): always(0) for name in self.program.named("lie")}
        plan = {**self.table, **honest}
        no, yes = (
            self.process.chances(plan | dict.fromkeys(own, always(word)), self.table)
            for word in (0, 1)
        )
        chances, sources = self.process.chances(plan, self.table), self.process.sources
        for _ in range(_MOST_ITERATIONS):
            values = self._values(chances)
            saved = self._goes(self._ahead(no, values)) - self._goes(self._ahead(yes, values))
            before, clear = chances, np.abs(saved[sources]) > 1e-9
            chances = np.where(clear, np.where(saved[sources] > 0, yes, no), chances)
            if np.array_equal(before, chances):
                break
        savings = {decision: self._by_view(decision, saved) for decision in own}
        for decision, table in savings.items():
            plan[decision] = (table > 1e-9).astype(float)
        return Advice(plan, savings)

    def challenges(self, spite: float = 1) -> Plan:
        """When to challenge, counting harm to the speaker `spite` times over.

        More than once may pay, since a listener who keeps it up can starve a liar of rewards.
        """
        return {
            Decision("challenge", name): (self.worth_of_challenge(name, spite) > 0).astype(float)
            for name in self.program.named("lie")
        }

    def worth_of_challenge(self, claim: str, spite: float = 1) -> Floats:
        """The goes that a challenge is worth to the listener, by their view."""
        saved, harm = self._effects_of_challenge(claim)
        goes = self._goes_left()[:, min(1, self._goes_left().shape[1] - 1)]
        lead, harm = goes[:, None] - goes[None, :], harm[None, :, None, :]
        if self.goal > _LONGEST_COMPARED:
            lead, harm = np.zeros((1, 1)), harm.swapaxes(0, 1)
        odds = np.exp(np.clip(lead / (_SPREAD * goes.max() + 1e-9), -30, 30))
        share = (odds / (odds + max(self.players - 2, 0)))[:, :, None, None]
        worth: Floats = saved[:, None] + spite * share * harm
        return worth

    def _values(self, chances: Floats) -> Floats:
        return self._solve(chances, (self.process.states["ending"] == codes.WON).astype(float))

    def _solve(self, chances: Floats, right: Floats, *, backwards: bool = True) -> Floats:
        process, size = self.process, len(right)
        # A loop within one go must also lose a little, or its equations would have no solution.
        discounts = np.where(self.lines["op"] == codes.TURN, self.discount, 1 - 1e-9)
        entries = chances * discounts[process.sources], (process.sources, process.targets)
        steps = sparse.csc_array(entries, shape=(size, size))
        steps.eliminate_zeros()
        system = sparse.eye_array(size, format="csc") - (steps if backwards else steps.T.tocsc())
        return np.asarray(spsolve(system, right))

    def _ahead(self, chances: Floats, values: Floats) -> Floats:
        weighted = chances * values[self.process.targets]
        return np.bincount(self.process.sources, weighted, len(values)).astype(float)

    def _goes(self, values: Floats) -> Floats:
        goes: Floats = np.log(np.maximum(values, 1e-12)) / np.log(self.discount)
        return goes

    def _view(self, matches: Records, seat: int) -> tuple[Ints, Ints]:
        """A seat's distance from the goal, and what it holds."""
        setup, counters = self.process.board.setup, matches["counters"][:, seat]
        laps = counters[:, codes.LAPS] * (setup.ranked_by == codes.POSITION)
        standing = counters[:, setup.ranked_by] + laps * setup.length
        held = counters[:, setup.watched] * bool(self.program.rules.counters)
        return (self.goal - standing).clip(0, self.goal), held.clip(0, SPARE)

    def _asking(self, decision: Decision) -> Ints:
        """The states at which a decision is made."""
        asks = np.isin(self.lines["op"], (codes.DECIDE, codes.SAY)) & self.playing
        return np.flatnonzero(asks & (self.lines["what"] == self.program.decisions.index(decision)))

    def _by_view(self, decision: Decision, saved: Floats) -> Floats:
        """The mean over the states that look alike; NaN for a view that never arises."""
        states = self._asking(decision)
        view = (self.to_go[states], 0 * states, self.held[states], self.number[states])
        shape = (self.goal + 1, 1, self.held.max() + 1, self.number[states].max(initial=0) + 1)
        return _means(view, saved[states], np.ones(len(states)), shape)

    @once
    def _usual(self) -> tuple[Floats, Floats]:
        """For a player of the table's habits: each state's value, and visits to it."""
        start = np.eye(1, len(self.playing))[0]
        return self._values(self.habit), self._solve(self.habit, start, backwards=False)

    @once
    def _goes_left(self) -> Floats:
        """By distance and holding, at the start of a go."""
        resting = np.flatnonzero((self.lines["op"] == codes.TURN) & self.playing)
        resting = resting[self.process.states["counters"][resting, 0, codes.MISSES] == 0]
        goes = self._goes(self._usual()[0][resting])
        view, shape = (
            (self.to_go[resting], self.held[resting]),
            (self.goal + 1, self.held.max() + 1),
        )
        return _filled(_means(view, goes, np.ones(len(goes)), shape))

    @once
    def _effects_of_challenge(self, claim: str) -> tuple[Floats, Floats]:
        """Goes saved by `[to go, held, number]`, and harm by `[speaker's to go, number]`."""
        values, visits = self._usual()
        states = self._asking(Decision("challenge", claim))
        numbers, visits = self.number[states], visits[states].clip(0)
        first = np.searchsorted(self.process.sources, states)
        believed, challenged = (self._goes(values[self.process.targets[first + n]]) for n in (0, 1))
        shape = (self.goal + 1, numbers.max(initial=0) + 1)
        harm = _filled(_means((self.to_go[states], numbers), challenged - believed, visits, shape))
        saved = np.zeros((*self._goes_left().shape, shape[1]))
        # A listener cannot tell apart the instructions for one claim, so each counts by its visits.
        cases = np.stack([self.process.states["at"][states], numbers])
        cases, case_of = np.unique(cases, axis=1, return_inverse=True)
        for case, number in enumerate(cases[1]):
            weights = visits * (case_of == case)
            if weights.any():
                share = weights.sum() / visits[numbers == number].sum()
                saved[:, :, number] += share * self._saved_by_listener(states[weights.argmax()])
        return saved, harm

    def _saved_by_listener(self, state: int) -> Floats:
        """Seat a real listener at every distance and holding, and let them challenge or not."""
        goes_left, board = self._goes_left(), self._pair()
        to_go, held = np.indices(goes_left.shape).reshape(2, -1)
        setup, standing = (
            board.setup,
            (self.goal - to_go).clip(0, self.goal - (not self.program.rules.top)),
        )
        before = np.repeat(self.process.states[state : state + 1], len(held))
        listener = before["counters"][:, 1]
        listener[:] = opening(self.program, 1)["counters"][0, 0]
        listener[:, setup.watched] = held
        listener[:, setup.ranked_by] = standing
        if setup.laps and setup.ranked_by == codes.POSITION:
            listener[:, codes.LAPS], listener[:, codes.POSITION] = np.divmod(standing, setup.length)
        goes = []
        for option in (0, 1):
            after = before.copy()
            step_all(board, seat_plans(self.program, [self.table] * 2), after, 0 * held + option)
            distance, holding = self._view(after, 1)
            # A go missed at once shows only in who has the next.
            passed_over = (after["rounds_begun"] > before["rounds_begun"]) | (after["out"] > 1)
            missed = after["counters"][:, 1, codes.MISSES] + passed_over
            goes.append(goes_left[distance, holding.clip(0, goes_left.shape[1] - 1)] + missed)
        saved: Floats = (goes[0] - goes[1]).reshape(goes_left.shape)
        return saved

    @once
    def _pair(self) -> Board:
        board = make_board(self.program, 2)
        board.setup.gate_can_shut = 0
        return board


def _means(
    index: tuple[Ints, ...], values: Floats, weights: Floats, shape: tuple[int, ...]
) -> Floats:
    totals, counts = np.zeros(shape), np.zeros(shape)
    np.add.at(totals, index, values * weights)
    np.add.at(counts, index, weights)
    means: Floats = totals / np.where(counts > 0, counts, np.nan)
    return means


def _filled(table: Floats) -> Floats:
    """Fill the gaps of each column from its neighbours above and below, or else with 0."""
    rows = np.arange(len(table))
    for column in table.T:
        known = ~np.isnan(column)
        column[:] = np.interp(rows, rows[known], column[known]) if known.any() else 0
    return table

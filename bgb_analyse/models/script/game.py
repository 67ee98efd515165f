"""A script's game at one table size, as the analysis sees it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence, Finding
from bgb_analyse.analysis.figure import BATCHES
from bgb_analyse.analysis.game import Game, Matches, WinChances
from bgb_analyse.analysis.story import MatchError, Move, Told, Which
from bgb_analyse.analysis.wording import count_of
from bgb_analyse.common import limits
from bgb_analyse.common.threads import once
from bgb_analyse.language.instructions import Op
from bgb_analyse.language.script import Script
from bgb_analyse.machine import memory
from bgb_analyse.machine.exploring import Explored, explore
from bgb_analyse.machine.following import fingerprints
from bgb_analyse.machine.machine import Machine, Totals
from bgb_analyse.machine.telling import tell
from bgb_analyse.models.script.progress import progress_charts
from bgb_analyse.rules.setting import Values
from bgb_analyse.solve.absorbing import Chain
from bgb_analyse.solve.chain_figures import trap_findings
from bgb_analyse.solve.figures import graph_evidence, perfect_play
from bgb_analyse.solve.linear import UnsolvedError

_MATCH_COUNTS = (BATCHES, 200, 400, 1_000, 2_000, 4_000, 8_000, 20_000, 40_000, 100_000, 400_000)
"""Few and round, so that two versions of a game mostly play the same matches."""
_PILOT_MATCHES, _PILOT_STEPS = 100, 2_000_000
_STEPS_IN_A_CHUNK = 10_000_000
_LAST_MOVES = 6
_AT_RANDOM = "Picks any legal move at random."


class ScriptGame(Game[None]):
    """Lists the game's states if it can, and otherwise only plays it. All play at random."""

    def __init__(self, script: Script, values: Values, players: int, budget: Budget) -> None:
        super().__init__(players, values["table.style"], budget)
        self._script, self._values = script, values
        self._pace = values["pace.throw"], values["pace.decision"]
        words = _AT_RANDOM if script.chooses else "Has no choices to make."
        self.styles = dict.fromkeys(("typical", "random"), words)
        if script.claims and players > 1:
            lie = script.lie.rstrip(".") or "a claim that is not among the honest ones"
            self.what_is_a_lie = f"A lie is {lie}."

    @property
    def matches(self) -> int:
        """As many as a fixed number of steps allows."""
        most = min(
            self.budget.by_effort(8_000, 40_000, 400_000),
            self.budget.by_effort(1, 5, 50) * 50_000_000 // self._steps_in_a_match(),
        )
        return self.budget.matches or max(n for n in _MATCH_COUNTS if n <= max(most, BATCHES))

    @property
    def chunk(self) -> int:  # type: ignore[override]
        """Matches that take well under a second."""
        return min(1 + _STEPS_IN_A_CHUNK // self._steps_in_a_match(), 10_000)

    def player(self, style: str) -> None:
        """The machine itself picks at random."""

    def play(self, seats: Sequence[None], seed: int, numbers: range) -> Matches:
        """Play the script."""
        totals = self._played(seed, numbers)
        won = totals[memory.WINNERS][:, None] >> np.arange(self.players) & 1
        wins, seconds = won / won.sum(1, keepdims=True).clip(1), self._seconds(totals, memory.TURNS)
        lengths = {"turns": totals[memory.TURNS], "rounds": totals[memory.ROUNDS]}
        if_won = np.where(won.any(1), 1, np.nan)
        averages: dict[str, NDArray[Any]] = {
            f"tally.{name}.mean": totals[memory.TALLIES + index] * if_won
            for index, name in enumerate(self._script.tallies)
        }
        if self._script.uses(Op.LOSE) or (self.players == 1 and self._script.uses(Op.OUT)):
            averages["lost"] = 1.0 * ((totals[memory.PC] < 0) & ~won.any(1))
        if self.players > 2 and self._script.uses(Op.OUT):
            if_out = np.where(totals[memory.STILL_IN] + 1 >> self.players, np.nan, if_won)
            then = self._seconds(totals, memory.FIRST_OUT) * if_out
            averages |= {
                "first_out.minutes.mean": then / 60,
                "first_out.rounds.mean": totals[memory.FIRST_OUT + _offset(memory.ROUNDS)] * if_out,
                "first_out.wait.mean": (seconds - then) / 60,
            }
        return Matches(wins, lengths | {"seconds": seconds}, averages)

    def tell(self, seats: Sequence[None], seed: int, number: int) -> Sequence[Move]:
        """The very match that `play` plays, in the script's own names."""
        return self.recount(seats, Which(seed, number)).moves

    def recount(self, seats: Sequence[None], which: Which, seat: int | None = None) -> Told:
        """Any match, as everyone or as one seat saw it."""
        return tell(self._machine(telling=True), which, seat)

    def chain(self) -> Evidence:
        """The exact chain, or a note that the game is too large for one."""
        if solved := self._chain():
            explored, evidence, chain = solved
            return replace(evidence, findings=trap_findings(chain, partial(self._way_to, explored)))
        if self._explored():
            return Evidence(notes=("Matches are too long for the chain to be solved.",))
        size = count_of(self.players, "player")
        headline = f"With {size} the game is too large to work out exactly, so it is sampled."
        note = (
            "The game has too many states or moves to list, so its figures come from matches "
            "alone, and lead changes and comebacks are not measured."
        )
        if self.players > 2 and self.budget.effort != "thorough":
            note += " A greater --effort lists more."
        return Evidence(findings=(Finding("unlisted", headline),), notes=(note,))

    def perfect(self) -> Evidence:
        """Perfect play for one or two players, or a note that says why not."""
        if not self._script.chooses:
            return Evidence()
        if self.players > 2:
            return Evidence(notes=("Perfect play is solved only for one player or two.",))
        if explored := self._explored():
            return perfect_play(explored.graph, self.budget)[0]
        return Evidence(notes=("Perfect play is not solved: it has too many states to list.",))

    def insights(self) -> Evidence:
        """How the script's counters move through a match."""
        with self._with_last_moves():
            charts = progress_charts(
                self._machine(telling=True), self.budget.seed, self._followed()
            )
        return Evidence(exhibits=charts)

    def win_chances(self, seed: int, numbers: range) -> WinChances | None:
        """As a spectator who sees every secret would put them."""
        if not (solved := self._chain()) or not solved[1].figures:
            return None
        explored, _, chain = solved
        followed = fingerprints(self._machine(), seed, numbers[: len(self._followed())])
        try:
            chances = chain.outcome_chances[:, : self.players]
        except UnsolvedError:
            return None
        return WinChances(
            [chances[explored.states(keys)] for keys, won in followed if won], "exact"
        )

    def _followed(self) -> range:
        """Following a match costs far more than playing it."""
        return range(min(max(self.matches // 20, BATCHES), 10_000))

    def _seconds(self, totals: Totals, counts: int) -> NDArray[Any]:
        throws, decisions, seconds = (
            totals[counts + _offset(count)]
            for count in (memory.THROWS, memory.DECISIONS, memory.SECONDS)
        )
        return np.asarray(throws * self._pace[0] + decisions * self._pace[1] + seconds)

    def _played(self, seed: int, numbers: range) -> Totals:
        with self._with_last_moves():
            return self._machine().play(seed, numbers)

    @once
    def _machine(self, *, telling: bool = False) -> Machine:
        return Machine(self._script, self.players, self._values, telling=telling)

    @once
    def _steps_in_a_match(self) -> int:
        steps = matches = 0
        while matches < _PILOT_MATCHES and steps < _PILOT_STEPS:
            steps += int(self._played(0, range(matches, 2 * matches + 1))[memory.STEPS].sum())
            matches += matches + 1
        return 1 + steps // matches

    @once
    def _explored(self) -> Explored | None:
        self._steps_in_a_match()  # a mistake that most matches meet is found sooner by playing
        # A larger table gains only the chain of random play from its graph, and no perfect play.
        crowded = self.budget.by_effort(30_000, 400_000, limits.SCRIPT_STATES)
        with self._with_last_moves():
            return explore(self._machine(), crowded if self.players > 2 else limits.SCRIPT_STATES)

    @once
    def _chain(self) -> tuple[Explored, Evidence, Chain] | None:
        if explored := self._explored():
            with suppress(UnsolvedError):  # matches so long that only playing them says anything
                return explored, *graph_evidence(explored.graph, *self._pace, self.budget)
        return None

    def _way_to(self, explored: Explored, state: int) -> str:
        told = tell(self._machine(telling=True), Which(moves=explored.moves_to(state)), stop=True)
        return f"It is likeliest after: {_last(told.moves)}" * bool(told.moves)

    @contextmanager
    def _with_last_moves(self) -> Iterator[None]:
        try:
            yield
        except MatchError as error:
            try:
                tell(self._machine(telling=True), error.which)
            except MatchError as again:
                moves = _last(again.told.moves)
                error.details += (f"The last moves: {moves}",) * bool(moves)
            raise


def _last(moves: Sequence[Move]) -> str:
    return " ".join([move.text for move in moves if not move.heading][-_LAST_MOVES:])


def _offset(count: int) -> int:
    return count - memory.TURNS

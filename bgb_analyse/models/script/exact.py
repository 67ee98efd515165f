"""What listing all of a script's states gives: its chain, and perfect play."""

from collections.abc import Iterable
from contextlib import suppress
from math import inf

from msgspec.structs import replace

from bgb_analyse.analysis.adapted import is_tight
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence, Finding
from bgb_analyse.analysis.interface import WinChances
from bgb_analyse.analysis.story import Which
from bgb_analyse.analysis.wording import count_of
from bgb_analyse.common import limits
from bgb_analyse.common.threads import once
from bgb_analyse.machine.exploring import Explored, explore
from bgb_analyse.machine.following import fingerprints
from bgb_analyse.machine.machine import Machine
from bgb_analyse.machine.telling import last_moves, tell
from bgb_analyse.players.solved import Playbook, playbook_of
from bgb_analyse.solve.absorbing import Chain
from bgb_analyse.solve.chain_figures import trap_findings
from bgb_analyse.solve.figures import graph_evidence, perfect_play
from bgb_analyse.solve.linear import UnsolvedError
from bgb_analyse.solve.solution import Strategy

_QUICK_STEPS = 300_000_000
"""About three seconds of listing."""


class ExactPlay:
    """Lists the states once, if they are few enough. Choices go `by_habit`, or else evenly."""

    def __init__(
        self,
        machine: Machine,
        telling: Machine,
        pace: tuple[float, float],
        budget: Budget,
        *,
        by_habit: bool,
    ) -> None:
        self._machine, self._telling, self._players = machine, telling, machine.players
        self._pace, self._budget, self._by_habit = pace, budget, by_habit

    def chain(self) -> Evidence:
        """The exact chain, or a note that the game is too large for one."""
        if solved := self._chain():
            _, evidence, chain = solved
            return replace(evidence, findings=trap_findings(chain, self._way_to))
        if self._explored():
            return Evidence(notes=("Matches are too long for the chain to be solved.",))
        size = count_of(self._players, "player")
        headline = f"With {size} the game is too large to work out exactly, so it is sampled."
        note = (
            "The game has too many states or moves to list, so its figures come from matches "
            "alone, and lead changes and comebacks are not measured."
        )
        if self._budget.by_effort(True, self._players > 2, False):
            note += " A greater --effort lists more."
        return Evidence(findings=(Finding("unlisted", headline),), notes=(note,))

    def perfect(self) -> Evidence:
        """Perfect play for one or two players, or a note that says why not."""
        return self._solved()[0]

    @once
    def playbook(self) -> Playbook | None:
        """How it is played, if it is solved closely enough to stand for strong play."""
        evidence, strategy = self._solved()
        if strategy and is_tight(evidence.figures) and (explored := self._explored()):
            return playbook_of(explored, strategy)
        return None

    def win_chances(self, matches: Iterable[Which]) -> WinChances | None:
        """By the chain, at each move of these matches."""
        if not (solved := self._chain()) or not solved[1].figures:
            return None
        explored, _, chain = solved
        try:
            chances = chain.outcome_chances[:, : self._players]
        except UnsolvedError:
            return None
        followed = fingerprints(self._machine, matches)
        return WinChances(
            [chances[explored.states(keys)] for keys, won in followed if won], "exact"
        )

    @once
    def _solved(self) -> tuple[Evidence, Strategy | None]:
        if self._players > 2:
            return Evidence(notes=("Perfect play is solved only for one player or two.",)), None
        if explored := self._explored():
            return perfect_play(explored.graph, self._budget)
        return Evidence(
            notes=("Perfect play is not solved: it has too many states to list.",)
        ), None

    @once
    def _explored(self) -> Explored | None:
        # A larger table gains only a chain from its graph, and no perfect play.
        crowded = self._budget.by_effort(30_000, 400_000, limits.SCRIPT_STATES)
        most_states = crowded if self._players > 2 else limits.SCRIPT_STATES
        most_steps = self._budget.by_effort(_QUICK_STEPS, inf, inf)
        return explore(self._machine, most_states, self._by_habit, most_steps)

    @once
    def _chain(self) -> tuple[Explored, Evidence, Chain] | None:
        if explored := self._explored():
            with suppress(UnsolvedError):  # matches so long that only playing them says anything
                return explored, *graph_evidence(explored.graph, *self._pace, self._budget)
        return None

    def _way_to(self, state: int) -> str:
        explored = self._explored()
        assert explored
        told = tell(self._telling, Which(moves=explored.moves_to(state)), stop=True)
        return f"It is likeliest after: {last_moves(told)}" * bool(told.moves)

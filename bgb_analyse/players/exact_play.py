"""What listing all of a script's states gives: its chain, and perfect play."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from math import inf

import numpy as np

from bgb_analyse.analysis.adapted import is_tight
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence, Finding
from bgb_analyse.analysis.interface import WinChances
from bgb_analyse.analysis.story import Which
from bgb_analyse.analysis.wording import count_of
from bgb_analyse.common import limits
from bgb_analyse.common.threads import once
from bgb_analyse.machine.exploring import Explored, explore
from bgb_analyse.machine.following import follow
from bgb_analyse.machine.machine import Machine
from bgb_analyse.machine.telling import last_moves, tell
from bgb_analyse.players.solved import Playbook, playbook_of
from bgb_analyse.solve.figures import TableChain, perfect_play
from bgb_analyse.solve.solution import Strategy
from bgb_analyse.solve.views import chances_by_move

_QUICK_STEPS = 300_000_000
"""About three seconds of listing."""


@dataclass(frozen=True, eq=False)
class ExactPlay:
    """Lists the states once, if they are few enough. Choices go `by_habit`, or else evenly."""

    machine: Machine
    pace: tuple[float, float]
    budget: Budget
    by_habit: bool
    noted: tuple[str, ...] = ()
    """Variables to note at each state."""
    room: int = 0
    """States, for a game that is known to need more than the effort gives, and to fit in them."""

    def chain(self) -> Evidence:
        """The exact chain, or a note that the game is too large for one."""
        if chain := self._chain():
            return chain.evidence(self._way_to)
        size = count_of(self.machine.players, "player")
        headline = f"With {size} the game is too large to work out exactly, so it is sampled."
        note = (
            "The game has too many states or moves to list, so its figures come from matches "
            "alone, and lead changes and comebacks are not measured."
        )
        if self.budget.by_effort(True, self.machine.players > 2, False):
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

    @once
    def played_perfectly(self) -> Explored | None:
        """The graph with the chances of perfect play, if that is solved and nothing is hidden."""
        explored, strategy = self._explored() if self.playbook() else None, self._solved()[1]
        if not (explored and strategy) or strategy.hidden:
            return None
        graph = explored.graph
        plan = chances_by_move(replace(graph, view=np.arange(len(graph.mover))), strategy)
        is_planned = (strategy.stage >= 0)[graph.sources]  # a seat with no hope picks any move
        chances = np.where(is_planned, plan, graph.chance)
        return replace(explored, graph=replace(graph, chance=chances))

    def win_chances(self, machine: Machine, matches: Iterable[Which]) -> WinChances | None:
        """By the chain, at each move of these matches."""
        explored, chain = self._explored(), self._chain()
        if not (explored and chain):
            return None
        won = (match for match in follow(machine, matches) if match.winners)
        return chain.win_chances(explored.states(match.keys) for match in won)

    @once
    def _solved(self) -> tuple[Evidence, Strategy | None]:
        if self.machine.players > 2:
            return Evidence(notes=("Perfect play is solved only for one player or two.",)), None
        if explored := self._explored():
            return perfect_play(explored.graph, self.budget)
        return Evidence(
            notes=("Perfect play is not solved: it has too many states to list.",)
        ), None

    @once
    def _explored(self) -> Explored | None:
        # A larger table gains only a chain from its graph, and no perfect play.
        crowded = self.budget.by_effort(30_000, 400_000, limits.SCRIPT_STATES)
        most_states = crowded if self.machine.players > 2 else limits.SCRIPT_STATES
        most_steps = self.budget.by_effort(_QUICK_STEPS, inf, inf)
        if self.room:
            most_states, most_steps = self.room, inf
        ceilings = dict.fromkeys(self.noted, limits.SCRIPT_NUMBER)
        return explore(self.machine, most_states, self.by_habit, most_steps, ceilings=ceilings)

    @once
    def _chain(self) -> TableChain | None:
        explored = self._explored()
        return TableChain(explored.graph, self.pace, self.budget) if explored else None

    def _way_to(self, state: int) -> str:
        explored = self._explored()
        assert explored
        told = tell(self.machine, Which(moves=explored.moves_to(state)), stop=True)
        return f"It is likeliest after: {last_moves(told)}" * bool(told.moves)

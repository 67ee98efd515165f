"""Choose the best chain that fits a game's budget, and solve it.

In order: each player's own chain if players do not interact; the whole table's chain if it fits;
and else one player's chain as if they did not interact, which is only approximate.
"""

from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from bgb_analyse.analysis.figure import Method
from bgb_analyse.analysis.wording import listed
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.board import as_cells, cells_of, make_board, opening
from bgb_analyse.models.track.chains.apart import Apart
from bgb_analyse.models.track.chains.graph import Graph, cells_that_matter, explore
from bgb_analyse.models.track.chains.joint import Joint, chain_of
from bgb_analyse.models.track.chains.lone import Lone
from bgb_analyse.models.track.chains.relevance import interactions, live_counters
from bgb_analyse.models.track.chains.solution import NEGLIGIBLE, Solution
from bgb_analyse.models.track.chains.watching import Watched, watch
from bgb_analyse.models.track.machine import Board
from bgb_analyse.models.track.plans import seat_plans
from bgb_analyse.solve.linear import UnsolvedError

if TYPE_CHECKING:
    from bgb_analyse.models.track.game import TrackGame

_MOST_LISTED = 2 * limits.CHAIN_STATES
"""Up to half of the states that are listed merge into others."""
_PILOT_QUESTIONS = 30_000
_GUESS_MAY_BE_OVER_BY = 3
_STATES_FOR_A_SQUARE = 40
_USEFUL = 0.5
"""A simplified game that finishes less often than this says nothing of the real one."""


@dataclass(frozen=True)
class Choice:
    """A solved chain, if there is one, and a sentence on which it is."""

    solution: Solution | None
    method: Method
    note: str


class Chooser:
    """The chains of one game at a table of its style."""

    def __init__(self, game: "TrackGame") -> None:
        self._game, self._program, self._players = game, game.program, game.players
        self._plans = game.plans()
        self.counters = live_counters(game.program, self._plans)
        self._most = game.budget.by_effort(60_000, 640_000, _MOST_LISTED)
        self._work = game.budget.by_effort(2e8, 2e9, 2e10)
        self._alone: dict[tuple[bytes, bool], Graph | None] = {}

    def choose(self) -> Choice:
        """Solve the most trustworthy chain that there is room for."""
        players = self._players
        ways = listed(list(interactions(self._program, self._plans, players))) * (players > 1)
        if players > 1 and not ways and (apart := self.apart(simplified=False)):
            return Choice(
                apart,
                "exact",
                "Players do not affect one another, so the table's figures follow exactly from "
                f"one player's chain, of {apart.states:,} states.",
            )
        if (ways or players == 1) and (joint := self.joint()):
            whose = "the one player's" if players == 1 else "the whole table's"
            note = f"The chain is {whose}, of {joint.states:,} states, and is solved exactly."
            return Choice(joint, "exact", note)
        why = "An exact chain is too large, or its matches too long, to solve at this effort"
        if ways:
            why = f"Players interact ({ways}), and the whole table's chain is beyond this effort"
        apart = self.apart(simplified=True) if players > 1 else None
        if apart is None or apart.wins.sum() < _USEFUL:
            return Choice(None, "approximate", f"{why}. The figures come from matches alone.")
        return Choice(
            apart,
            "approximate",
            f"{why}. The chain shown is one player's, of {apart.states:,} states, against the "
            "table's rates, as if no player affected another and no supply ran out.",
        )

    def rounds_to_finish(self) -> Floats | None:
        """By square, a lone player's mean rounds to the finish, in the simplified game."""
        rules = self._program.rules
        plain_race = rules.is_race and not (rules.target or rules.laps or rules.rounds)
        graph = self._graph_alone(0, simplified=True) if plain_race else None
        if graph is None:
            return None
        with suppress(UnsolvedError):
            chain = chain_of(graph)
            if chain.unfinished < 1 - _USEFUL:
                to_come, visits = chain.to_come(graph.rounds), chain.visits * ~chain.trapped
                squares = graph.states.counter(codes.POSITION, 1)[: chain.states, 0]
                weights = np.bincount(squares, visits)
                (known,) = np.nonzero(weights > 0)
                means = np.bincount(squares, visits * to_come)[known] / weights[known]
                every = np.arange(rules.layout.length + 1)
                return np.asarray(np.interp(every, known, means.clip(0)))
        return None

    def joint(self) -> Joint | None:
        """The whole table's chain, if it fits."""
        game, most = self._game, self._most_alone if self._players == 1 else self._most
        if self._players > 1 and self._guess_states() > _GUESS_MAY_BE_OVER_BY * most:
            return None
        graph = explore(self._program, game.board, game.opening, self._plans, self._ceilings, most)
        with suppress(UnsolvedError):
            cells = cells_that_matter(self._program, self._plans, self._players)
            if graph and (joint := Joint(graph, cells, self._work)).overflow < NEGLIGIBLE:
                return joint
        return None

    def apart(self, *, simplified: bool) -> Apart | None:
        """Each player's own chain, if they fit. Unless simplified, players must not interact."""
        # Rounds are played out one by one, which a long board cannot afford past the cap on turns.
        long_board = self._program.rules.layout.length * limits.TURNS > self._work / 8
        if long_board and (self._pilot.accounts["ending"] == codes.CAPPED).all():
            return None
        lones: dict[int, Lone] = {}
        seats = []
        for seat in range(self._players):
            if (graph := self._graph_alone(seat, simplified=simplified)) is None:
                return None
            if id(graph) not in lones:
                lones[id(graph)] = Lone(graph)
            seats.append(lones[id(graph)])
        with suppress(UnsolvedError):
            apart = Apart(seats, self.counters, self._work / (10 if simplified else 2))
            if simplified or apart.overflow < NEGLIGIBLE:
                return apart
        return None

    def _graph_alone(self, seat: int, *, simplified: bool) -> Graph | None:
        """One player with this seat's start, and a listener who has the table's habits."""
        start = opening(self._program, 1)
        start["counters"][0, 0] = self._game.opening["counters"][0, seat]
        key = start["counters"][0, 0, self.counters].tobytes(), simplified
        if key not in self._alone:
            board = self._simplified() if simplified else make_board(self._program, 1)
            board.setup.limited[:] = board.setup.returned[:] = board.setup.gate_can_shut = 0
            plans = seat_plans(self._program, [self._game.player(self._game.style)] * 2)
            most = self._most // 10 if simplified else self._most_alone
            self._alone[key] = explore(self._program, board, start, plans, self._ceilings, most)
        return self._alone[key]

    def _simplified(self) -> Board:
        """No square holds a piece, and nobody gathers more than was ever seen at a table."""
        board = make_board(self._program, 1)
        board.squares["holds"] = 0
        spare = np.arange(codes.COUNTERS) != board.setup.ranked_by
        board.setup.most[spare] = np.minimum(board.setup.most, self._highest_counters)[spare]
        return board

    @property
    def _most_alone(self) -> int:
        """One player's states grow only in step with the board, so a long one gets more room."""
        by_board = _STATES_FOR_A_SQUARE * self._program.rules.layout.length
        return min(max(self._most, by_board), _MOST_LISTED)

    @cached_property
    def _pilot(self) -> Watched:
        """On a seed of its own, so that the user's seed cannot change which chain is used."""
        return watch(self._game, 0, range(1_000), _PILOT_QUESTIONS)

    @property
    def _highest_counters(self) -> Ints:
        return np.asarray(self._pilot.highest[cells_of("counters")].max(axis=0))

    @cached_property
    def _ceilings(self) -> Ints:
        """What the rules leave unbounded is followed to far beyond the most seen in play."""
        program, rules = self._program, self._program.rules
        ceilings = np.full(as_cells(self._game.opening).shape[1], codes.MOST)
        gained = {step.what for step in program.steps if step.op == codes.GAIN}
        for index in gained & set(self.counters):
            counter = rules.counters[index - codes.FIRST_COUNTER]
            if counter.supply is None and not (rules.target and index == rules.ranked_by):
                ceilings[cells_of("counters")[:, index]] = _far_beyond(
                    self._highest_counters[index]
                )
        if program.named("push"):
            cells = cells_of("numbers")[[codes.TOTAL, codes.PUSHES]]
            ceilings[cells] = _far_beyond(self._pilot.highest[cells])
        return ceilings.clip(max=codes.MOST)

    def _guess_states(self) -> float:
        """As if each seat could be in any state that some seat was seen in, whatever the rest."""
        goes, players = self._pilot.goes, self._players
        own = goes.at(cells_of("counters")[:players, self.counters])
        rounds = goes["rounds_begun"].repeat(players) * bool(self._program.rules.rounds)
        seen = np.unique(np.column_stack([rounds, own.reshape(len(rounds), -1)]), axis=0)
        asked = self._pilot.accounts["questions"].sum() / len(own)
        return float((np.bincount(seen[:, 0]) ** float(players)).sum() * players * min(asked, 7))


def _far_beyond(seen: Ints) -> Ints:
    return 5 * seen + 30

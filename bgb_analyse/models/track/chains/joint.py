"""The chain whose state is the whole table's."""

from functools import cached_property

import numpy as np

from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.threads import once
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.chains.graph import Graph, Positions, find
from bgb_analyse.models.track.chains.solution import (
    NEGLIGIBLE,
    Occupancy,
    Solution,
    Spread,
    in_ticks,
    seconds_per_turn,
)
from bgb_analyse.solve.absorbing import Chain
from bgb_analyse.solve.linear import UnsolvedError

_LEAST_STEPS = 20_000
"""However small the chain, one tick of a distribution costs as much as this many steps."""
_MANY_STEPS = 200_000
_LEFT_OUT_OF_MANY = 5e-4


def chain_of(graph: Graph) -> Chain:
    """The graph's steps, with a win as their one outcome. Any other ending is a trap."""
    won = graph.endings == codes.WON
    return Chain(graph.sources, np.where(won[graph.targets], ~0, graph.targets), graph.chances, 1)


class Joint(Solution):
    """`cells` tell one go's start from another's; `work` is the steps that a spread may take."""

    def __init__(self, graph: Graph, cells: Ints, work: float) -> None:
        self._graph, self._cells, self._work = graph, cells, work
        self._chain = chain = chain_of(graph)
        self.states = len(graph.asked)
        trapped = np.pad(chain.trapped, (0, self.states - chain.states), constant_values=True)
        self._stuck = trapped & (graph.endings != codes.WON)
        visits = np.pad(chain.visits, (0, self.states - chain.states))
        self._visits = np.where(trapped, 0, visits)
        self._fallen_in = np.where(self._stuck, visits, 0)
        last = np.flatnonzero(chain.targets < 0)
        taken = self._visits[graph.sources[last]] * graph.chances[last]
        self.wins = np.dot(taken, self._shares(graph.targets[last]))
        self.unfinished = float(self._fallen_in.sum())
        self.overflow = self._overflow()
        if not abs(self.wins.sum() + self.unfinished - 1) < 1e-7:
            raise UnsolvedError
        self.means = {}
        if self.wins.any():
            self.means = {name: chain.mean(c[graph.sources]) for name, c in graph.costs.items()}
            self.means["rounds"] = 1 + chain.mean(graph.rounds)

    def _shares(self, states: Ints) -> Floats:
        winners = self._graph.states.only(states)["winners"]
        won = winners[:, None] >> np.arange(self._graph.board.setup.players) & 1
        return np.asarray(won / won.sum(axis=1, keepdims=True))

    def _overflow(self) -> float:
        """What looks like a trap may have a way out past a ceiling."""
        graph, capped = self._graph, self._graph.endings == codes.CAPPED
        if not capped.any():
            return 0
        ends = np.where(
            graph.endings == codes.WON, ~0, np.where(capped, ~1, np.arange(self.states))
        )
        chain = Chain(graph.sources, ends[graph.targets], graph.chances, 2)
        return float(chain.to_come(chain.targets == ~1)[0])

    @once
    def spread(self, length: str) -> Spread | None:
        graph = self._graph
        if length == "rounds":
            found = self._spread(graph.rounds, self.means[length], self._work)
            return None if found is None else Spread(np.append(0, found))
        if length == "seconds" and (each := seconds_per_turn(graph.costs)) is not None:
            turns = self.spread("turns")
            return turns and Spread(turns.chances, each)
        if (whole := in_ticks(graph.costs[length])) is None:
            return None
        ticks, unit = whole
        work = self._work if length == "turns" else self._work / 6
        found = self._spread(ticks[graph.sources], self.means[length] / unit, work)
        return None if found is None else Spread(found, unit)

    def _spread(self, costs: Ints, mean: float, work: float) -> Floats | None:
        free = int(np.count_nonzero(costs == 0))
        longest = int(work / max(len(costs) + 3 * free, _LEAST_STEPS))
        if longest < 2 * mean or costs.max() > longest:
            return None
        tail = _LEFT_OUT_OF_MANY if len(costs) > _MANY_STEPS else NEGLIGIBLE
        return self._chain.distribution(costs, longest, tail)

    def occupancy(self) -> Occupancy:
        graph, squares = self._graph, len(self._graph.board.squares)
        begun_on = graph.states.movers_squares(len(self.wins))
        return Occupancy(
            np.bincount(begun_on, self._visits * graph.begins_go, squares).astype(float),
            np.bincount(graph.squares, self._visits * graph.costs["seconds"], squares).astype(
                float
            ),
        )

    def stuck_at(self) -> Positions:
        return self._graph.at_rest(int(self._fallen_in.argmax()))

    def win_chances(self, goes: Positions) -> Floats:
        states = np.flatnonzero(self._graph.begins_go)
        found = find(goes.at(self._cells), self._graph.states.only(states).at(self._cells))
        return np.where(found[:, None] < 0, np.nan, self._wins_from[states[found]])

    @cached_property
    def _wins_from(self) -> Floats:
        chain, players = self._chain, len(self.wins)
        last = np.flatnonzero(chain.targets < 0)
        wins, won = np.zeros((self.states, players)), np.zeros(len(chain.targets))
        shares = self._shares(self._graph.targets[last])
        for seat in range(players - (not self.unfinished)):
            won[last] = shares[:, seat]
            wins[: chain.states, seat] = chain.to_come(won)
        if not self.unfinished:
            wins[:, -1] = 1 - wins.sum(axis=1)
        return wins.clip(0, 1)

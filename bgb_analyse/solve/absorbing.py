"""Absorbing Markov chains, solved sparsely.

With Q the chances of the steps between states, the expected visits from the start s solve
(I - Q)ᵀ v = s, and the chances h of each outcome solve (I - Q) h = R, where R holds the steps that
end the match. States from which no outcome can be reached are traps. They are found on the graph
and left out first, so I - Q is never singular. Lengths are those of matches that finish: a step
from i to j counts with weight v[i] · chance · (the chance of finishing from j).
"""

from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, dijkstra

from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.solve.linear import Solver, solver


class Chain:
    """A chain given as its steps. It starts in state 0.

    A target of `~k` (that is, `-1 - k`) ends the match with outcome `k`. Several steps may join
    the same two states, as when they differ in cost. If a match `can_be_lost`, the last outcome is
    a loss for all: no trap, but for lengths no finish either, unless `losses_finish`.
    """

    def __init__(
        self,
        sources: Ints,
        targets: Ints,
        chances: Floats,
        outcomes: int,
        *,
        can_be_lost: bool = False,
        losses_finish: bool = False,
    ) -> None:
        self.sources, self.targets, self.chances = sources, targets, chances
        self.outcomes, self.can_be_lost = outcomes, can_be_lost
        self.losses_are_cut = can_be_lost and not losses_finish
        self.states = int(max(sources.max(initial=0), targets.max(initial=0))) + 1

    @cached_property
    def trapped(self) -> NDArray[np.bool_]:
        """The states from which the match can never end."""
        end, possible = self.states, self.chances > 0
        into = np.where(self.targets < 0, end, self.targets)[possible]
        backwards = sparse.csr_array(
            (self.chances[possible], (into, self.sources[possible])), shape=(end + 1, end + 1)
        )
        trapped = np.ones(end + 1, dtype=bool)
        trapped[breadth_first_order(backwards, end, return_predecessors=False)] = False
        return trapped[:end]

    @cached_property
    def visits(self) -> Floats:
        """Expected visits to each state. For a trap, the chance of falling in at that state."""
        return self.visits_from(0)

    def visits_from(self, state: int) -> Floats:
        """As `visits`, in a match that starts at another state."""
        return self._solve(np.eye(1, self.states, state)[0], "T")

    def to_come(self, costs: NDArray[Any] | float = 1) -> Floats:
        """The mean total of the steps' costs from each state on, up to an ending or a trap."""
        next_step = np.bincount(self.sources, self.chances * costs, self.states)
        return self._solve(next_step.astype(float), "N")

    @cached_property
    def outcome_chances(self) -> Floats:
        """`[state, outcome]`: the chance of each outcome from each state."""
        ends = self.targets < 0
        exits = np.zeros((self.states, self.outcomes))
        np.add.at(exits, (self.sources[ends], ~self.targets[ends]), self.chances[ends])
        return self._solve(exits, "N")

    @cached_property
    def endings(self) -> Floats:
        """The first row of `outcome_chances`, which needs no solving beyond `visits`."""
        ends = self.targets < 0
        taken = self.visits[self.sources[ends]] * self.chances[ends]
        return np.bincount(~self.targets[ends], taken, self.outcomes).astype(float)

    @cached_property
    def unfinished(self) -> float:
        """The chance that the match never ends."""
        return float(self.visits[self.trapped].sum())

    def mean(self, costs: NDArray[Any] | float = 1) -> float:
        """The mean total of the steps' costs, in matches that finish."""
        return float((self.taken * costs).sum())

    def least(self, costs: NDArray[Any]) -> float:
        """The least total of the steps' costs with which a match can finish, however unlikely."""
        end = self.states
        (steps,) = np.nonzero((self.chances > 0) & ((self.targets >= 0) | self._finishing))
        steps = steps[self.sources[steps].argsort(kind="stable")]
        into = np.where(self.targets < 0, end, self.targets)[steps].astype(np.int32)
        first = self.sources[steps].searchsorted(np.arange(end + 2)).astype(np.int32)
        # Given row by row, steps between the same two states are not added up, and free ones stay.
        graph = sparse.csr_array((costs[steps].astype(float), into, first), (end + 1, end + 1))
        return float(dijkstra(graph, indices=0)[end])

    def distribution(self, costs: Ints, longest: int, tail: float = 1e-10) -> Floats:
        """The chance of each total cost from 0 up, in matches that finish. Costs may be 0.

        It stops at `longest`, or once all but `tail` of the chance is accounted for.
        """
        ends, costs = self._finishing, np.minimum(costs, longest + 1, dtype=np.int64)
        moves = {
            cost: self._steps(costs == cost).T.tocsr()
            for cost in np.unique(costs[self.targets >= 0]).tolist()
        }
        exits = {
            cost: np.bincount(self.sources, self.chances * (ends & (costs == cost)), self.states)
            for cost in np.unique(costs[ends]).tolist()
        }
        free_steps = solver(moves.pop(0), often=True) if 0 in moves else lambda mass, _: mass
        arriving = {0: np.eye(1, self.states)[0]}
        ended = np.zeros(longest + int(costs.max()) + 1)
        finishes, told = self._finishes[0], 0.0
        for total in range(longest + 1):
            stop_if_abandoned()
            if total in arriving:
                mass = free_steps(arriving.pop(total), "N")
                for cost, leave in exits.items():
                    ended[total + cost] += mass @ leave
                for cost, move in moves.items():
                    arriving[total + cost] = arriving.get(total + cost, 0) + move @ mass
            told += ended[total]
            if told >= finishes * (1 - tail):
                break
        return ended[: total + 1] / float(finishes)

    @cached_property
    def _finishing(self) -> NDArray[np.bool_]:
        """The steps that finish a match."""
        return (self.targets < 0) & (~self.targets < self.outcomes - self.losses_are_cut)

    @cached_property
    def _finishes(self) -> Floats:
        if self.unfinished or self.losses_are_cut:
            return self.to_come(self._finishing)
        return np.ones(self.states)

    @cached_property
    def taken(self) -> Floats:
        """How often each step is taken, in a match that finishes."""
        taken = self.visits[self.sources] * self.chances
        if self.unfinished or self.losses_are_cut:
            then = np.where(self.targets < 0, self._finishing, self._finishes[self.targets.clip(0)])
            taken *= then / self._finishes[0]
        return taken

    def _steps(self, chosen: NDArray[np.bool_] | bool = True) -> Any:
        kept = chosen & (self.targets >= 0) & ~self.trapped[self.sources]
        entries = (self.chances[kept], (self.sources[kept], self.targets[kept]))
        return sparse.csr_array(entries, shape=(self.states, self.states))

    @cached_property
    def _solve(self) -> Solver:
        return solver(self._steps())

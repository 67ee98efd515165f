"""One player's chain, cut into rounds: a racer whom no other player affects.

Every step stays within its round or passes to the next. A player who lasts until the rounds run
out waits there for ever with their standing.
"""

from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bgb_analyse.common.arrays import Flags, Floats, Ints
from bgb_analyse.common.kernels import inlined, kernel
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.solve.absorbing import Chain
from bgb_analyse.solve.graph import StateGraph
from bgb_analyse.solve.linear import forward_order, solver

Complexes = NDArray[np.complex128]

FINISH, DROP, ALIVE, BLOCK, _PLAY = range(5)
"""What becomes of a player in a round. To block is to make a go that never ends."""

_DUST = 1e-17
_MOST_SWEEPS = 2_000


class _Steps(NamedTuple):
    order: Ints
    kinds: Ints
    starts: Ints
    targets: Ints
    """A target in the next round is numbered after all those of this one."""
    chances: Floats


class Round(NamedTuple):
    """What one round does to a player."""

    outcomes: Complexes
    """`[FINISH to BLOCK, column]`"""
    visits: Floats
    waiting: Floats
    """By state: the chance to begin the next round there."""
    work: int


class Racer:
    """All but the graph is by state. `costs` are those of leaving it, for each thing counted.

    A round begins at each state that is `resting`. At an end that is no win the player has
    `dropped` out, or else is stuck. `standings` are -1 but where the rounds have run out.
    """

    def __init__(
        self,
        graph: StateGraph,
        costs: Mapping[str, Floats],
        resting: Flags,
        dropped: Flags,
        standings: Ints,
    ) -> None:
        self.costs, self.standings, self.lasted = costs, standings, standings >= 0
        self.states = len(resting)
        self._sources, self._targets, self._chances = graph.sources, graph.target, graph.chance
        self.takes_every_turn = bool(costs["turns"][resting & ~self.lasted].all())
        self._crosses = resting[self._targets] & (self._sources > 0)
        self.kinds = np.select([graph.winners > 0, dropped], [FINISH, DROP], _PLAY)
        self.kinds[self._cannot_reach(self._crosses)] = BLOCK
        self.hopeless = self._cannot_reach(self.lasted[self._targets])

    @property
    def stuck(self) -> Flags:
        """By state: whether the player can never finish, drop out or last the rounds."""
        return np.asarray(self.hopeless | (self.kinds == BLOCK))

    def pays_once_a_turn(self, length: str, unit: float) -> bool:
        """Whether each turn, as soon as it begins, adds just this much to a length."""
        begun = self.costs["turns"][self._sources]
        return bool(np.allclose(self.costs[length][self._targets], unit * begun, atol=unit / 1e6))

    @cached_property
    def fewest_rounds(self) -> float:
        """In which the player can finish: infinity if they cannot."""
        targets = np.where(self.kinds[self._targets] == FINISH, ~0, self._targets)
        return 1 + Chain(self._sources, targets, self._chances, 1).least(self._crosses)

    def _cannot_reach(self, steps: Flags) -> Flags:
        """The states from which a player can neither finish, drop out nor take such a step."""
        over = self.kinds <= DROP
        targets = np.where(steps | over[self._targets], ~0, self._targets)
        trapped = Chain(self._sources, targets, self._chances, 1).trapped
        return np.asarray(
            np.pad(trapped, (0, self.states - len(trapped)), constant_values=1) & ~over
        )

    def _matrix(self, crossing: bool) -> Any:
        kept = (self._crosses == crossing) & (self.kinds[self._sources] == _PLAY)
        entries = (self._chances[kept], (self._sources[kept], self._targets[kept]))
        return sparse.csr_array(entries, shape=(self.states, self.states))

    @cached_property
    def _steps(self) -> _Steps:
        within = self._matrix(crossing=False)
        both = sparse.hstack([within, self._matrix(crossing=True)], format="csr")
        starts, targets = both.indptr.astype(np.int64), both.indices.astype(np.int64)
        return _Steps(
            forward_order(within)[0].astype(np.int64), self.kinds, starts, targets, both.data
        )

    def rounds(self, factors: Complexes, of_state: Ints) -> Iterator[Round]:
        """Play round after round. Leaving a state multiplies each column by that state's row of
        `factors`. A round's work is negative if one go nearly never ends."""
        masses = np.zeros((2, self.states, factors.shape[1]), complex)
        chances = np.zeros((2, self.states))
        masses[0, 0] = chances[0, 0] = 1
        now = 0
        while True:
            stop_if_abandoned()
            outcomes, visits = np.zeros((_PLAY, factors.shape[1]), complex), np.zeros(self.states)
            work = _play_round(
                self._steps, factors, of_state, masses, chances, now, outcomes, visits
            )
            now = 1 - now
            yield Round(outcomes, visits, chances[now], work)

    def prospects(self, rounds: int) -> Floats:
        """`[FINISH to ALIVE, state, round]`: the chance of that in each coming round."""
        solve, onwards = (
            solver(self._matrix(crossing=False), often=True),
            self._matrix(crossing=True),
        )
        first = [self.kinds == FINISH, self.kinds == DROP, onwards.sum(axis=1)]
        by_round = [solve(np.stack(first, axis=1), "N")]
        while len(by_round) < rounds:
            stop_if_abandoned()
            by_round.append(solve(onwards @ by_round[-1], "N"))
        return np.ascontiguousarray(np.transpose(by_round))

    def final_standings(self, levels: Ints) -> Floats:
        """`[state, level]`: the chance to last all the rounds and have that standing."""
        steps = self._matrix(crossing=False) + self._matrix(crossing=True)
        steps = sparse.diags_array(1.0 - self.lasted) @ steps
        there = self.lasted[:, None] & (self.standings[:, None] == levels)
        return solver(steps.tocsr(), often=True)(there.astype(float), "N")


@kernel
def _play_round(
    steps: _Steps,
    factors: Complexes,
    of_state: Ints,
    masses: Complexes,
    chances: Floats,
    now: int,
    outcomes: Complexes,
    visits: Floats,
) -> int:
    """Pass on the mass of each state until none is left in this round. Count the steps taken."""
    states, work = len(visits), 0
    for _ in range(_MOST_SWEEPS):
        looped = False
        for state in steps.order:
            chance = chances[now, state]
            if chance < _DUST:
                continue
            looped, held, kind = True, masses[now, state], steps.kinds[state]
            chances[now, state] = 0
            visits[state] += chance
            # The chance of blocking is never read, so its row can hold the mass on its way.
            moving, factor = outcomes[BLOCK], factors[of_state[state]]
            for column in range(len(held)):
                moving[column], held[column] = held[column] * factor[column], 0
            if kind <= DROP:
                _add(outcomes[kind], moving, 1.0)
            crossing = 0.0
            for step in range(steps.starts[state], steps.starts[state + 1]):
                target, when, share = steps.targets[step], now, steps.chances[step]
                if target >= states:
                    target, when, crossing = target - states, 1 - now, crossing + share
                chances[when, target] += chance * share
                _add(masses[when, target], moving, share)
                work += 1
            _add(outcomes[ALIVE], moving, crossing)
        work += states // 8
        if not looped:
            return work
    return -1


@inlined
def _add(total: Complexes, more: Complexes, share: float) -> None:
    for column in range(len(total)):
        total[column] += complex(more[column].real * share, more[column].imag * share)

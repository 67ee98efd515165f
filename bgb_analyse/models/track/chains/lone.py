"""One player's chain, cut into rounds.

A missed go becomes a state of its own, so that every step stays within its round or passes to the
next. A player who lasts until the rounds run out waits there for ever with their standing.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.kernels import inlined, kernel
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.board import cells_of
from bgb_analyse.models.track.chains.graph import Graph, Positions, find
from bgb_analyse.solve.absorbing import Chain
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

    fates: Complexes
    """`[FINISH to BLOCK, column]`"""
    visits: Floats
    waiting: Floats
    """By state: the chance to begin the next round there."""
    work: int


class Lone:
    """States past those of the graph are missed goes; `origin` gives the state that each awaits."""

    def __init__(self, graph: Graph) -> None:
        self.graph = graph
        ended, out = graph.endings != codes.PLAYING, graph.states["out"] != 0
        decided = np.isin(graph.endings, (codes.WON, codes.LOST))
        lasted = decided & ~out & (graph.states["at"] == 0)
        (waiters,) = np.nonzero(lasted)
        self._sources = np.concatenate([graph.sources, waiters])
        self._targets = np.concatenate([graph.targets, waiters])
        self._chances = np.concatenate([graph.chances, np.ones(len(waiters))])
        rounds = np.concatenate([graph.rounds + lasted[graph.targets], np.ones(len(waiters), int)])
        self.origin, self._missing = np.arange(len(ended)), np.zeros(len(ended), int)
        self._crosses = self._add_missed_goes(rounds) > 0
        self.states, self.steps = len(self.origin), len(self._sources)
        self.lasted = self._padded(lasted)
        self.costs = {name: self._padded(costs) for name, costs in graph.costs.items()}
        self.kinds = np.full(self.states, _PLAY)
        self.kinds[self._padded(decided & ~lasted)] = FINISH
        self.kinds[self._padded(decided & out)] = DROP
        self.kinds[self._cannot_reach(self._crosses)] = BLOCK
        self.hopeless = self._cannot_reach(self.lasted[self._targets])

    def _add_missed_goes(self, rounds: Ints) -> Ints:
        while (long := np.flatnonzero(rounds > 1)).size:
            waits = np.stack([self._targets[long], rounds[long] - 1])
            (awaited, missing), which = np.unique(waits, axis=1, return_inverse=True)
            added = len(self.origin) + np.arange(len(awaited))
            self._targets[long], rounds[long] = added[which.ravel()], 1
            self.origin = np.append(self.origin, awaited)
            self._missing = np.append(self._missing, missing)
            self._sources = np.append(self._sources, added)
            self._targets = np.append(self._targets, awaited)
            self._chances = np.append(self._chances, np.ones(len(added)))
            rounds = np.append(rounds, missing)
        return rounds

    def _padded(self, by_state: NDArray[Any]) -> NDArray[Any]:
        return np.pad(by_state, (0, self.states - len(by_state)))

    def _cannot_reach(self, steps: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """The states from which a player can neither finish, drop out nor take such a step."""
        over = self.kinds <= DROP
        targets = np.where(steps | over[self._targets], ~0, self._targets)
        trapped = Chain(self._sources, targets, self._chances, 1).trapped
        return np.asarray(~self._padded(~trapped) & ~over)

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
            fates, visits = np.zeros((_PLAY, factors.shape[1]), complex), np.zeros(self.states)
            work = _play_round(self._steps, factors, of_state, masses, chances, now, fates, visits)
            now = 1 - now
            yield Round(fates, visits, chances[now], work)

    def prospects(self, rounds: int) -> Floats:
        """`[FINISH to ALIVE, state, round]`: a player's fate in each coming round from there."""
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

    @cached_property
    def standings(self) -> Ints:
        """By state."""
        return self.graph.states.standings(self.graph.board.setup)[:, 0].take(self.origin)

    def final_standings(self, levels: Ints) -> Floats:
        """`[state, level]`: the chance to last all the rounds and have that standing."""
        steps = self._matrix(crossing=False) + self._matrix(crossing=True)
        steps = sparse.diags_array(1.0 - self.lasted) @ steps
        there = self.lasted[:, None] & (self.standings[:, None] == levels)
        return solver(steps.tocsr(), often=True)(there.astype(float), "N")

    def locate(self, goes: Positions, seat: int, counters: list[int]) -> Ints:
        """The state in which a seat of a table awaits its next go, or NONE."""
        graph, last = self.graph, self.graph.board.setup.rounds
        resting = graph.begins_go[self.origin] | self.lasted[self.origin]
        known = graph.states.only(self.origin[resting])
        known_round = known["rounds_begun"] + self.lasted[self.origin][resting]
        among, missing = known.at(cells_of("counters")[0, counters]), self._missing[resting]
        wanted, misses = goes.at(cells_of("counters")[seat, counters]), counters.index(codes.MISSES)
        among[:, misses] = missing
        if last:
            next_round = goes["rounds_begun"] + (seat < goes["mover"])
            wanted[:, misses] = np.minimum(wanted[:, misses], last + 1 - next_round)
            among = np.column_stack([among, known_round - missing])
            wanted = np.column_stack([wanted, next_round])
        found = find(wanted, among)
        return np.where(found < 0, codes.NONE, np.flatnonzero(resting)[found])


@kernel
def _play_round(
    steps: _Steps,
    factors: Complexes,
    of_state: Ints,
    masses: Complexes,
    chances: Floats,
    now: int,
    fates: Complexes,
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
            # The fate of blocking is never read, so its row can hold the mass on its way.
            moving, factor = fates[BLOCK], factors[of_state[state]]
            for column in range(len(held)):
                moving[column], held[column] = held[column] * factor[column], 0
            if kind <= DROP:
                _add(fates[kind], moving, 1.0)
            crossing = 0.0
            for step in range(steps.starts[state], steps.starts[state + 1]):
                target, when, share = steps.targets[step], now, steps.chances[step]
                if target >= states:
                    target, when, crossing = target - states, 1 - now, crossing + share
                chances[when, target] += chance * share
                _add(masses[when, target], moving, share)
                work += 1
            _add(fates[ALIVE], moving, crossing)
        work += states // 8
        if not looped:
            return work
    return -1


@inlined
def _add(total: Complexes, more: Complexes, share: float) -> None:
    for column in range(len(total)):
        total[column] += complex(more[column].real * share, more[column].imag * share)

"""Perfect play where nothing is hidden, by value iteration on the state graph.

Two numbers are kept for each state: what seat 1 can make sure of winning, and what its rival can.
The rival of a lone player is the game, which wins when the player loses. Both start at 0 and rise
by Bellman's equation, so at every step they are a proof: seat 1's chance lies between the first
and 1 less the second. Loops are swept one at a time, the last first, until the two meet or nothing
rises any more. If they stand still without meeting, the rest is the chance of endless play.

A move that keeps a seat's value may still go round in a circle. So a seat keeps to the move that
raised its value, until another does strictly better: that one leads towards a win.
"""

import numpy as np

from bgb_analyse.common.arrays import Flags, Floats, Ints
from bgb_analyse.common.kernels import inlined, kernel
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.solve.graph import CHANCE, StateGraph, barred_moves, last_first
from bgb_analyse.solve.solution import (
    ENDLESS,
    NO_GAP,
    Solution,
    Strategy,
    UnsolvableGameError,
    between,
    choice_key,
    root_key,
)
from bgb_analyse.solve.stages import COUNTED

_MET = NO_GAP / 10
_BETTER = 1 + NO_GAP / 100
"""A gain by a smaller factor may be only rounding."""
_MOST_SWEEPS = 1_000_000
_MOVES_AT_A_TIME = 50_000_000


def solve_open(graph: StateGraph, work: int, honest_seat: int | None = None) -> Solution:
    """Solve a game for one or two, weighing at most about `work` moves."""
    lie = graph.adds_to("lies")
    barred = barred_moves(graph.mover, graph.first, lie, honest_seat)
    kept = np.full(len(graph.mover), -1, np.int32)
    sure, settled = _guarantees(graph, barred, lie, kept, min(work // len(lie), _MOST_SWEEPS))
    low, high = sure[0, 0], 1 - sure[0, 1]
    if settled and high - low >= NO_GAP:
        if graph.players == 2:
            raise UnsolvableGameError(ENDLESS)
        high = low
    counts = {}
    if honest_seat is None and graph.counts["claims"].any():
        chances = _best_moves(graph, sure, lie)
        made = graph.chain(chances).visits[graph.sources] * chances
        counted = (name for name in COUNTED if name in graph.counts)
        counts = {name: float(made[graph.adds_to(name)].sum()) for name in counted}
    strategy = _strategy(graph, kept) if honest_seat is None else None
    return Solution(between(low, high), counts, strategy)


def _strategy(graph: StateGraph, kept: Ints) -> Strategy:
    states = np.flatnonzero(kept >= 0)
    choices = choice_key(root_key(states, graph.mover[states]), np.diff(graph.first)[states])
    keys = choices + (kept[states] - graph.first[states]).astype(np.uint64)
    stage = np.where(kept >= 0, np.arange(len(kept), dtype=np.int32), -1)
    return Strategy.of(stage, keys, np.ones(len(keys)), hidden=False)


def _guarantees(
    graph: StateGraph, barred: Flags, lie: Flags, kept: Ints, most_sweeps: int
) -> tuple[Floats, bool]:
    """`[state, side]`: what it can make sure of. And whether every loop was swept to the end.

    By state, `kept` gets the move that does it.
    """
    sure = np.zeros((len(graph.mover), 2))
    sure[graph.ends, 0] = graph.shares[:, 0]
    sure[graph.ends, 1] = 1 - graph.shares[:, 0]
    order, loops = last_first(graph.sources, graph.target, len(graph.mover))
    # Unsigned indices spare numba its check for negative ones.
    first, target = graph.first.view(np.uint64), graph.target.view(np.uint32)
    moves, order = (
        (graph.mover, first, target, graph.chance, barred, lie, kept),
        order.view(np.uint32),
    )
    sweeps, loop = np.zeros(len(loops) - 1, np.int32), 0
    while loop < len(sweeps):
        stop_if_abandoned()
        loop = _sweep_loops(moves, order, loops, loop, sweeps, most_sweeps, sure)
    return sure, bool(sweeps.max() < most_sweeps)


def _best_moves(graph: StateGraph, sure: Floats, lie: Flags) -> Floats:
    """By move: its chance if each seat picks evenly among its best. Ties go to honesty."""
    sources = graph.sources
    seat = graph.mover[sources].clip(0)
    best = sure[graph.target, seat] >= sure[sources, seat] - NO_GAP
    best &= ~lie | (np.bincount(sources, best & ~lie)[sources] == 0)
    evenly = best / np.bincount(sources, best)[sources].clip(1)
    return np.where(graph.mover[sources] == CHANCE, graph.chance, evenly)


_Moves = tuple[Ints, Ints, Ints, Floats, Flags, Flags, Ints]


@kernel
def _sweep_loops(
    moves: _Moves, order: Ints, loops: Ints, loop: int, sweeps: Ints, most_sweeps: int, sure: Floats
) -> int:
    """Sweep from this loop on for a while, counting in `sweeps`. Returns the loop to go on from."""
    first, weighed = moves[1], 0
    while loop < len(sweeps) and weighed < _MOVES_AT_A_TIME:
        rose, gap = False, 0.0
        for state in order[loops[loop] : loops[loop + 1]]:
            if first[state] < first[state + 1]:
                mine, theirs = _backed_up(moves, state, sure)
                rose |= mine > sure[state, 0] or theirs > sure[state, 1]
                gap = max(gap, 1 - mine - theirs)
                sure[state, 0], sure[state, 1] = mine, theirs
                weighed += int(np.int64(first[state + 1] - first[state]))
        sweeps[loop] += 1
        if not rose or gap < _MET or sweeps[loop] >= most_sweeps:
            loop += 1
    return loop


@inlined
def _backed_up(moves: _Moves, state: int, sure: Floats) -> tuple[float, float]:
    mover, first, target, chance, barred, _, kept = moves
    seat = mover[state]
    if seat == CHANCE:
        mine = theirs = 0.0
        for move in range(first[state], first[state + 1]):
            mine += chance[move] * sure[target[move], 0]
            theirs += chance[move] * sure[target[move], 1]
        return mine, theirs
    most, least = 0.0, 1.0
    for move in range(first[state], first[state + 1]):
        if not barred[move]:
            most = max(most, sure[target[move], seat])
            least = min(least, sure[target[move], 1 - seat])
    if most > (sure[target[kept[state]], seat] * _BETTER if kept[state] >= 0 else 0.0):
        _keep_best(moves, state, sure, most)
    return (least, most) if seat else (most, least)


@inlined
def _keep_best(moves: _Moves, state: int, sure: Floats, most: float) -> None:
    """Ties go to honesty."""
    mover, first, target, _, barred, lie, kept = moves
    for move in range(first[state], first[state + 1]):
        if not barred[move] and sure[target[move], mover[state]] == most:
            kept[state] = move
            if not lie[move]:
                break

"""Decide from a best response where the tree should grow, and what it no longer needs.

A bid deserves a place when the responder gains by making it and being called. Each hand's gain
counts only beyond its *slack*: what that hand gave up, against its best play, to get there. Slack
is divided among the strategy's moves as their chances are, so that it is not spent twice.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.kernels import inlined, kernel
from bgb_analyse.common.vectors import (
    Rows,
    Vector,
    kernel_argument,
    larger,
    total,
    where,
)
from bgb_analyse.models.dice_bidding.solver.layout import Layout, may_bid, showdown
from bgb_analyse.models.dice_bidding.solver.proof import (
    FAINT,
    Response,
    follow,
    list_exits,
    permitted,
)
from bgb_analyse.models.dice_bidding.solver.tree import Indices, Tree, is_call, regrow

_GROWTH = 0.1
_FIRST_BIDS = 100
_SMALL_TREE = 30_000


@kernel_argument
class Appraisal(NamedTuple):
    """Each array is by node."""

    use: NDArray[np.float32]
    """How likely the player who makes the move is to play this way."""
    need: NDArray[np.float32]
    """What the move gains that player, or would if it were simply called."""
    bid: Indices
    """The best bid that leaves the tree from here."""
    gain: NDArray[np.float32]
    """What that bid gains."""
    slack: Rows
    """Working space, by depth."""


def blank_appraisal(layout: Layout, tree: Tree) -> Appraisal:
    """Room to appraise this tree."""
    size = len(tree.rung)
    use, need, gain = np.zeros((3, size), np.float32)
    slack = Rows(len(layout.quantity) + 2, layout.chance.width)
    return Appraisal(use, need, np.zeros(size, np.int64), gain, slack)


@kernel
def appraise(
    layout: Layout, tree: Tree, player: int, found: Response, visits: int, appraisal: Appraisal
) -> None:
    """Fill in `player`'s half of the appraisal, from their best response."""
    for place in range(visits):
        node = found.visited[place]
        if found.mass[node] < FAINT:
            continue
        reach = follow(layout, tree, player, node, found)
        slack = _slack(layout, tree, player, node, found, appraisal.slack)
        if tree.depth[node] & 1 == player and not is_call(tree, node):
            appraisal.use[node] = found.mass[node]
            _weigh_bids(layout, tree, player, node, reach, slack, found, appraisal)


@inlined
def _slack(
    layout: Layout, tree: Tree, player: int, node: int, found: Response, stack: Rows
) -> Vector:
    depth, parent = tree.depth[node], tree.parent[node]
    if node == 0:
        stack[0] = 0.0
    elif depth & 1 == player:
        stack[depth] = stack[depth - 1] * (found.mass[node] / found.mass[parent])
    else:
        slack = stack[depth - 1] + found.value[parent] - found.value[node]
        stack[depth] = where(permitted(layout, tree, node) > 0.0, slack, 1.0)
    return stack[depth]


@inlined
def _weigh_bids(
    layout: Layout,
    tree: Tree,
    player: int,
    node: int,
    reach: Vector,
    slack: Vector,
    found: Response,
    appraisal: Appraisal,
) -> None:
    """Measure each bid that `player` can make at `node` against their best other move."""
    best = second = reach * 0.0
    if tree.end[node] == node + 1:
        best = showdown(layout, tree.rung[node], player, False, reach)
    child = node + 1
    while child < tree.end[node]:
        value = found.value[child] * permitted(layout, tree, child)
        second = where(value > best, best, larger(second, value))
        best = larger(best, value)
        child = tree.end[child]

    child = node + 1
    while child < tree.end[node]:
        called = showdown(layout, tree.rung[child], player, True, reach)
        worth = larger(called, found.value[child]) * permitted(layout, tree, child)
        rival = where(found.value[child] == best, second, best)
        appraisal.need[child] = total(larger(worth - rival - slack, 0.0) * layout.chance[player])
        child = tree.end[child]

    for place in range(list_exits(layout, tree, node, found)):
        rung = found.exits[place]
        won = showdown(layout, rung, player, True, reach) * may_bid(layout, tree.depth[node], rung)
        gain = total(larger(won - best - slack, 0.0) * layout.chance[player])
        if gain > appraisal.gain[node]:
            appraisal.gain[node] = gain
            appraisal.bid[node] = rung


def tend(tree: Tree, appraisal: Appraisal, gap: float, most: int) -> Tree:
    """Add the best bids, up to `most` nodes in all, and cut those that matter far less."""
    size = len(tree.rung)
    # A node should account for several times its share of the gap, except in a small tree, where
    # nodes are cheap beside the steps that add them. The factors were found by trial.
    bar = 10 * gap * min(1 / size, size / _SMALL_TREE**2)
    stems = np.flatnonzero(appraisal.gain > bar)
    # A bid may bring a call with it.
    room = max(min(int(_GROWTH * size) + _FIRST_BIDS, (most - size) // 2), 0)
    stems = stems[np.argsort(-appraisal.gain[stems], kind="stable")[:room]]
    wanted = (appraisal.need > bar / 30) | (appraisal.use > bar * 20)
    return regrow(tree, wanted, stems, appraisal.bid[stems])

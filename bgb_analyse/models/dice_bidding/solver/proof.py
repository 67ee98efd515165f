"""The most that a player can win against the other's average strategy: the source of every bound.

The best response remembers everything and may make any legal bid, in the tree or not. A bid outside
the tree is called, so among such bids that count the same dice only the lowest can be best.

Every number here is a sum, product, quotient or maximum of numbers that are not negative, so each
float32 step errs by at most 2^-24 of its result. `rounding` counts the steps, with a margin that
also covers underflow, and the double-precision sums that join rounds into a match.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.kernels import inlined, kernel
from bgb_analyse.common.vectors import Rows, Vector, kernel_argument, larger, total
from bgb_analyse.models.dice_bidding.solver.layout import Layout, may_bid, showdown
from bgb_analyse.models.dice_bidding.solver.tree import Indices, Tree, is_call

FAINT = 1e-10
"""A branch less likely than this is counted as won by the responder, which keeps the bound."""
TRACE = 1e-20
"""Gives a move to a hand that has never been here: the call, or at the root any opening."""


@kernel_argument
class Response(NamedTuple):
    """What `respond` finds, and its working space."""

    value: Rows
    """By node, the responder's counterfactual chance of winning from there."""
    visited: Indices
    mass: NDArray[np.float32]
    """By node, the chance that the strategy makes all of its own moves on the way."""
    reach: Rows
    """By depth, that chance for each hand."""
    weights: Rows
    """By depth, the sum of the weights of the strategy's moves."""
    taken: Indices
    """By rung, the last node seen to have it as a child."""
    exits: Indices


def blank_response(layout: Layout, tree: Tree) -> Response:
    """Room for a response in this tree."""
    size, rungs, width = len(tree.rung), len(layout.quantity), layout.chance.width
    return Response(
        Rows(size, width),
        np.zeros(size, np.int64),
        np.zeros(size, np.float32),
        Rows(rungs + 2, width),
        Rows(rungs + 2, width),
        np.full(rungs, -1),
        np.zeros(rungs, np.int64),
    )


def rounding(tree: Tree) -> float:
    """More than the rounding error of `respond`."""
    # At each of the strategy's moves its children's weights are added up, and so are their values.
    widest = np.zeros(tree.depth.max() + 1)
    np.maximum.at(
        widest, tree.depth, np.bincount(tree.parent, minlength=len(tree.rung)).astype(float)
    )
    return float(2 * (widest + 2).sum() + 32) * 2.0**-24


@kernel
def respond(layout: Layout, tree: Tree, player: int, found: Response) -> tuple[float, int]:
    """`player`'s best chance of winning, and how many nodes are now listed in `found.visited`."""
    count = node = 0
    while node < len(tree.rung):
        found.visited[count] = node
        count += 1
        reach = follow(layout, tree, player, node, found)
        found.mass[node] = mass = total(reach)
        if mass < FAINT:
            found.value[node] = mass
            node = tree.end[node]
        else:
            found.value[node] = _value_outside(layout, tree, player, node, reach, found)
            node += 1
    for place in range(count - 1, 0, -1):
        node = found.visited[place]
        parent = tree.parent[node]
        if tree.depth[parent] & 1 == player:
            choice = found.value[node] * permitted(layout, tree, node)
            found.value[parent] = larger(found.value[parent], choice)
        else:
            found.value[parent] += found.value[node]
    return total(found.value[0] * layout.chance[player]), count


@inlined
def follow(layout: Layout, tree: Tree, player: int, node: int, found: Response) -> Vector:
    """The reach of `player`'s opponent at `node`. Call it on nodes in depth-first order."""
    depth = tree.depth[node]
    reach = found.reach[depth - 1] if node > 0 else layout.chance[1 - player]
    if depth & 1 != player:
        weights = reach * 0.0
        child = node + 1
        while child < tree.end[node]:
            weights += _weight(layout, tree, child)
            child = tree.end[child]
        found.weights[depth] = larger(weights, TRACE)
    elif node > 0:
        reach = reach * (_weight(layout, tree, node) / found.weights[depth - 1])
    found.reach[depth] = reach
    return reach


@inlined
def _weight(layout: Layout, tree: Tree, node: int) -> Vector:
    trace = TRACE if tree.depth[node] == 1 or is_call(tree, node) else 0.0
    return (tree.average[node] + trace) * permitted(layout, tree, node)


@inlined
def permitted(layout: Layout, tree: Tree, node: int) -> Vector:
    """1 for the hands that may make this node's move, and 0 for the rest."""
    bid = may_bid(layout, tree.depth[node] - 1, tree.rung[node])
    return larger(bid, 1.0 if is_call(tree, node) else 0.0)


@inlined
def _value_outside(
    layout: Layout, tree: Tree, player: int, node: int, reach: Vector, found: Response
) -> Vector:
    """What `player` can win at `node` other than through its children."""
    mine, calling = tree.depth[node] & 1 == player, is_call(tree, node)
    best = reach * 0.0
    if tree.end[node] == node + 1:
        best = showdown(layout, tree.rung[node], player, mine == calling, reach)
    if mine and not calling:
        for place in range(list_exits(layout, tree, node, found)):
            rung = found.exits[place]
            won = showdown(layout, rung, player, mine, reach)
            best = larger(best, won * may_bid(layout, tree.depth[node], rung))
    return best


@inlined
def list_exits(layout: Layout, tree: Tree, node: int, found: Response) -> int:
    """Put in `found.exits` the lowest bid of each kind that leaves the tree, and count them."""
    child = node + 1
    while child < tree.end[node]:
        found.taken[tree.rung[child]] = node
        child = tree.end[child]
    count = kinds = 0
    last = tree.rung[node]
    for rung in range(last + 1, len(layout.quantity)):
        kind = 1 << layout.kind[rung]
        if layout.legal[last, rung] and found.taken[rung] != node and not kinds & kind:
            kinds |= kind
            found.exits[count] = rung
            count += 1
    return count

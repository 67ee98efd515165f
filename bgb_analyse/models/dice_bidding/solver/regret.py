"""Learn both players' strategies inside a tree, by predictive discounted CFR+.

The players take turns. In iteration t, a move whose counterfactual value is g above its node's has

    regret  <-  max(0, regret * t^1.5 / (t^1.5 + 1) + g)

and is next played in proportion to max(0, regret + g). The average weighs iteration t by t^6, since
the early ones were played in a smaller tree.

Bids that are almost sure to be true say little and draw out the bidding, and the tree doubles with
each one. So a bid pays a small toll, by the cube of its chance to be true, and of two moves that
are nearly as good the players learn the shorter. Nothing here need be exact: only `proof` proves.
"""

from bgb_analyse.common.kernels import inlined, kernel
from bgb_analyse.common.vectors import Rows, Vector, larger, total
from bgb_analyse.models.dice_bidding.solver.layout import Layout, may_bid, showdown
from bgb_analyse.models.dice_bidding.solver.tree import Tree

_FAINT = 1e-5
"""A branch that the other player is less likely than this to take is passed over."""
_TRACE = 1e-30
"""Keeps a move for a hand with no regrets: the call, or at the root any opening."""


@kernel
def learn(
    layout: Layout, tree: Tree, done: int, count: int, toll: float, reach: Rows, value: Rows
) -> int:
    """Run `count` iterations after the `done` so far, and count the nodes visited.

    `reach` and `value` are working space, with a row for each depth.
    """
    visits = 0
    for step in range(2 * done, 2 * (done + count)):
        visits += _walk(layout, tree, step & 1, step // 2 + 1.0, toll, reach, value)
    return visits


@inlined
def _walk(
    layout: Layout, tree: Tree, player: int, time: float, toll: float, reach: Rows, value: Rows
) -> int:
    """Improve `player`'s strategy, and add the other's to their average."""
    memory, weight = time**1.5 / (time**1.5 + 1), (time / 100) ** 6.0
    node, ahead, depth, visits = 0, 1, 0, 0
    reach[0] = layout.chance[1 - player]
    value[0] = 0.0
    while True:
        mine = depth & 1 == player
        if ahead < tree.end[node]:
            child, arriving = ahead, reach[depth]
            if not mine:
                arriving = arriving * tree.policy[child]
                if total(arriving) < _FAINT:
                    ahead = tree.end[child]
                    continue
                tree.average[child] += arriving * weight
            visits += 1
            ahead += 1
            if ahead < tree.end[child]:
                node, depth = child, depth + 1
                reach[depth] = arriving
                value[depth] = 0.0
                continue
            bidder = mine != (tree.rung[child] == tree.rung[node])
            worth = showdown(layout, tree.rung[child], player, bidder, arriving)
        else:
            worth = value[depth]
            if mine:
                _match_regrets(layout, tree, node, worth, memory)
            if depth == 0:
                return visits
            child, node, depth = node, tree.parent[node], depth - 1
        if depth & 1 == player:
            if tree.rung[child] != tree.rung[node]:
                worth = worth - total(reach[depth]) * toll * layout.truth[tree.rung[child]] ** 3
            value[depth] += tree.policy[child] * worth
            tree.policy[child] = worth  # lent until `_match_regrets`
        else:
            value[depth] += worth


@inlined
def _match_regrets(layout: Layout, tree: Tree, node: int, worth: Vector, memory: float) -> None:
    """Turn the values that the children hold in `policy` into regrets and a new policy."""
    together = worth * 0.0
    child = node + 1
    while child < tree.end[node]:
        gain = tree.policy[child] - worth
        regret = larger(tree.regret[child] * memory + gain, 0.0)
        calling = tree.rung[child] == tree.rung[node]
        urge = larger(regret + gain, _TRACE if calling or node == 0 else 0.0)
        if not calling:
            urge = urge * may_bid(layout, tree.depth[node], tree.rung[child])
        tree.regret[child] = regret
        tree.policy[child] = urge
        together += urge
        child = tree.end[child]
    together = larger(together, _TRACE)
    child = node + 1
    while child < tree.end[node]:
        tree.policy[child] = tree.policy[child] / together
        child = tree.end[child]

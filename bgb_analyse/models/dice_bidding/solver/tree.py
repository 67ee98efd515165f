"""The histories of bids that are worth remembering. Outside them, a player calls.

A node is a move with all the moves before it. Nodes are stored in depth-first order from the root,
which is the deal. A node with children has the call among them, as a child on its own rung; at a
node with none, the player to move calls. Every opening is always a child of the root.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.kernels import inlined
from bgb_analyse.common.vectors import Rows, kernel_argument
from bgb_analyse.models.dice_bidding.ladder import OPENING
from bgb_analyse.models.dice_bidding.solver.layout import Layout

Indices = NDArray[np.int64]


@kernel_argument
class Tree(NamedTuple):
    """A node's rows belong to the hands of the player who made its move."""

    rung: Indices
    parent: Indices
    end: Indices
    """One past the node's last descendant, and so its next sibling if it has one."""
    depth: Indices
    """How many moves have been made. Player `depth & 1` moves next."""
    regret: Rows
    policy: Rows
    """The chance of the move in the latest strategy."""
    average: Rows
    """The weight of the move in the average strategy, which is the one that is proved."""


@inlined
def is_call(tree: Tree, node: int) -> bool:
    """Whether this node's move is a call."""
    return node > 0 and tree.rung[node] == tree.rung[tree.parent[node]]


def calls(tree: Tree) -> NDArray[np.bool_]:
    """`is_call` for every node."""
    return np.asarray((tree.rung == tree.rung[tree.parent]) & (tree.depth > 0))


def plant(layout: Layout) -> Tree:
    """The tree of openings alone."""
    rung = np.r_[OPENING, np.flatnonzero(layout.legal[OPENING])]
    size = len(rung)
    end = np.r_[size, 2 : size + 1]
    depth = (rung != OPENING).astype(np.int64)
    rows = (Rows(size, layout.chance.width) for _ in range(3))
    return Tree(rung, np.zeros_like(rung), end, depth, *rows)


def regrow(tree: Tree, wanted: NDArray[np.bool_], stems: Indices, bids: Indices) -> Tree:
    """Cut the bids that are not `wanted`, and add each of `bids` after its stem. Spends `tree`."""
    size = len(tree.rung)
    calling = calls(tree)
    kept = _outside(tree, np.flatnonzero(~wanted & ~calling & (tree.depth > 1)))
    stems, bids = stems[kept[stems]], bids[kept[stems]]

    branches = np.zeros(size, np.bool_)
    branches[tree.parent[kept & ~calling]] = branches[stems] = True
    old = np.flatnonzero(kept & (~calling | branches[tree.parent]))
    tips = np.flatnonzero(branches & (tree.end == np.arange(1, size + 1)))

    # A new node goes straight after its stem, since the order of siblings does not matter.
    source = np.concatenate([old, tips, stems])
    order = np.argsort(source, kind="stable")
    source, new = source[order], order >= len(old)
    moved = np.concatenate([[0], np.bincount(source, minlength=size).cumsum()])
    grown = Tree(
        np.concatenate([tree.rung[old], tree.rung[tips], bids])[order],
        moved[np.where(new, source, tree.parent[source])],
        np.where(new, np.arange(1, len(source) + 1), moved[tree.end[source]]),
        tree.depth[source] + new,
        tree.regret,
        tree.policy,
        tree.average,
    )
    for rows in (grown.regret, grown.policy, grown.average):
        rows.gather(source)
        rows.array[new] = 0
    grown.policy.array[new & calls(grown)] = 1
    return grown


def _outside(tree: Tree, cut: Indices) -> NDArray[np.bool_]:
    """The nodes that are neither in `cut` nor below one that is."""
    size = len(tree.rung)
    steps = np.bincount(cut, minlength=size + 1) - np.bincount(tree.end[cut], minlength=size + 1)
    return np.asarray(steps.cumsum()[:size] == 0)

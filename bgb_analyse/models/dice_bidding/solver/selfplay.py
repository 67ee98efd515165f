"""Play a round's two average strategies against each other, over every deal at once."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.models.dice_bidding.solver.game import Game, bid_row
from bgb_analyse.models.dice_bidding.solver.lanes import Lanes
from bgb_analyse.models.dice_bidding.solver.proof import TRACE
from bgb_analyse.models.dice_bidding.solver.tree import Indices, Tree, calls

_FAINT = 1e-9


class Play(NamedTuple):
    """What happens in one round, on average."""

    opener_wins: float
    counts: NDArray[np.float64]
    """A row for each player: bids, lies, false bids, and bids that were called."""


def self_play(game: Game, tree: Tree) -> Play:
    """Follow both players' reach down the tree, one depth at a time."""
    calling = calls(tree)
    counts, opener_wins = np.zeros((2, 4)), 0.0
    nodes = np.zeros(1, np.int64)
    # The reach of the player about to move, and of the one who moved last.
    mover, waiter = game.chance.array[:1], game.chance.array[1:]
    for depth in range(tree.depth.max()):
        player = depth & 1
        row = np.full(len(tree.rung), -1)
        row[nodes] = np.arange(len(nodes))
        nodes = 1 + np.flatnonzero(row[tree.parent[1:]] >= 0)
        stems = row[tree.parent[nodes]]
        mover = mover[stems] * _strategy(game, tree, nodes, depth, calling[nodes])
        chance = mover.sum(axis=1) * waiter.sum(axis=1)[stems]
        likely = chance > _FAINT
        nodes, chance = nodes[likely], chance[likely]
        mover, waiter = mover[likely], waiter[stems[likely]]

        rung, bids = tree.rung[nodes], ~calling[nodes]
        lying = 1 - game.honest.array[bid_row(game, depth, rung)]
        lies = (mover * lying).sum(axis=1) * waiter.sum(axis=1)
        false = _false(game, rung, player, mover, waiter)
        ends = bids & (tree.end[nodes] == nodes + 1)
        counts[player] += (
            chance[bids].sum(),
            lies[bids].sum(),
            false[bids].sum(),
            chance[ends].sum(),
        )
        counts[1 - player, 3] += chance[~bids].sum()
        wins = false[~bids].sum() + (chance - false)[ends].sum()
        opener_wins += float(chance[~bids | ends].sum() - wins if player else wins)
        mover, waiter = waiter, mover
    return Play(opener_wins, counts)


def _strategy(
    game: Game, tree: Tree, nodes: Indices, depth: int, calling: NDArray[np.bool_]
) -> Lanes:
    """The chance of each move. `nodes` holds whole families of siblings."""
    rows = bid_row(game, depth, tree.rung[nodes])
    weights = tree.average.array[nodes]
    weights[calling | (depth == 0)] += TRACE
    weights[~calling] *= game.allowed.array[rows[~calling]]
    _, first, family = np.unique(tree.parent[nodes], return_index=True, return_inverse=True)
    return np.asarray(weights / np.add.reduceat(weights, first).clip(TRACE)[family])


def _false(game: Game, rung: Indices, player: int, mine: Lanes, theirs: Lanes) -> Lanes:
    """For each row of the two reaches, the chance that play gets there and `rung` is false."""
    held = game.support.array[2 * rung + player]
    short = game.quantity[rung, None].astype(np.float32) - game.support.array[2 * rung + 1 - player]
    by_count = [
        np.einsum("nh,nh->n", mine, held == count) * np.einsum("nh,nh->n", theirs, short > count)
        for count in range(game.dice[player] + 1)
    ]
    return np.asarray(np.sum(by_count, axis=0))

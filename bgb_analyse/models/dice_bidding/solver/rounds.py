"""Solve one round a step at a time, and play the two strategies that come of it."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.common.vectors import Rows, Vector
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.growth import appraise, blank_appraisal, tend
from bgb_analyse.models.dice_bidding.solver.layout import Layout, Round, bid_row, lay_out
from bgb_analyse.models.dice_bidding.solver.proof import TRACE, blank_response, respond, rounding
from bgb_analyse.models.dice_bidding.solver.regret import learn
from bgb_analyse.models.dice_bidding.solver.tree import Indices, Tree, calls, plant

_ROWS_A_CALL = 2_000_000
_WORK_A_NODE = 11
_WORK_A_STEP = 10_000


class RoundSolver:
    """The opener's chance under perfect play always lies from `low` to `high`."""

    def __init__(self, rules: DiceRules, round_: Round) -> None:
        self.layout = lay_out(rules, round_)
        self.tree = plant(self.layout)
        self.low, self.high = 0.0, 1.0
        self.gap = 1.0
        """What best responses gain against the present strategies, the two added together."""
        self.iterations = 0
        self.work = 0
        """The cost so far, in visits to a row of 64 lanes."""
        self._appraisal = blank_appraisal(self.layout, self.tree)
        self._rows_a_node = max(1, self.layout.chance.width // 64)

    @property
    def rows(self) -> int:
        """The size of the tree, counting a node once for each 64 lanes."""
        return len(self.tree.rung) * self._rows_a_node

    def step(self, most_rows: int) -> None:
        """Narrow the bounds a little, without growing the tree past `most_rows`."""
        self.tree = tend(self.tree, self._appraisal, self.gap, most_rows // self._rows_a_node)
        # A wide gap is mostly bids that the tree lacks, so it is better to regrow than to learn.
        self._learn(int(min(4 + 0.03 * self.iterations, 2 + 0.5 / self.gap)))
        self._prove()
        self.work += _WORK_A_NODE * self.rows + _WORK_A_STEP

    def _learn(self, iterations: int) -> None:
        reach, value = (
            Rows(len(self.layout.quantity) + 2, self.layout.chance.width) for _ in range(2)
        )
        goal = self.iterations + iterations
        # The toll stays well under the error that is left, and fades even if that does not.
        toll = min(0.3 * self.gap, 20 / goal)
        while self.iterations < goal:
            stop_if_abandoned()
            count = min(goal - self.iterations, max(1, _ROWS_A_CALL // self.rows))
            visits = learn(self.layout, self.tree, self.iterations, count, toll, reach, value)
            self.iterations += count
            self.work += visits * self._rows_a_node

    def _prove(self) -> None:
        layout, tree = self.layout, self.tree
        found, self._appraisal = blank_response(layout, tree), blank_appraisal(layout, tree)
        error, best = rounding(tree), []
        for player in (0, 1):
            stop_if_abandoned()
            chance, visits = respond(layout, tree, player, found)
            appraise(layout, tree, player, found, visits, self._appraisal)
            best.append(chance + error)
        self.low, self.high = max(self.low, 1 - best[1]), min(self.high, best[0])
        self.gap = sum(best) - 1


_FAINT = 1e-9


class Play(NamedTuple):
    """What happens in one round, on average."""

    opener_wins: float
    counts: NDArray[np.float64]
    """A row for each player: bids, lies, false bids, and bids that were called."""


def self_play(layout: Layout, tree: Tree) -> Play:
    """Follow both players' reach down the tree, one depth at a time."""
    calling = calls(tree)
    counts, opener_wins = np.zeros((2, 4)), 0.0
    nodes = np.zeros(1, np.int64)
    # The reach of the player about to move, and of the one who moved last.
    mover, waiter = layout.chance.array[:1], layout.chance.array[1:]
    for depth in range(tree.depth.max()):
        player = depth & 1
        row = np.full(len(tree.rung), -1)
        row[nodes] = np.arange(len(nodes))
        nodes = 1 + np.flatnonzero(row[tree.parent[1:]] >= 0)
        stems = row[tree.parent[nodes]]
        mover = mover[stems] * _strategy(layout, tree, nodes, depth, calling[nodes])
        chance = mover.sum(axis=1) * waiter.sum(axis=1)[stems]
        likely = chance > _FAINT
        nodes, chance = nodes[likely], chance[likely]
        mover, waiter = mover[likely], waiter[stems[likely]]

        rung, bids = tree.rung[nodes], ~calling[nodes]
        lying = 1 - layout.honest.array[bid_row(layout, depth, rung)]
        lies = (mover * lying).sum(axis=1) * waiter.sum(axis=1)
        false = _false(layout, rung, player, mover, waiter)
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
    layout: Layout, tree: Tree, nodes: Indices, depth: int, calling: NDArray[np.bool_]
) -> Vector:
    """The chance of each move. `nodes` holds whole families of siblings."""
    rows = bid_row(layout, depth, tree.rung[nodes])
    weights = tree.average.array[nodes]
    weights[calling | (depth == 0)] += TRACE
    weights[~calling] *= layout.allowed.array[rows[~calling]]
    _, first, family = np.unique(tree.parent[nodes], return_index=True, return_inverse=True)
    return np.asarray(weights / np.add.reduceat(weights, first).clip(TRACE)[family])


def _false(layout: Layout, rung: Indices, player: int, mine: Vector, theirs: Vector) -> Vector:
    """For each row of the two reaches, the chance that play gets there and `rung` is false."""
    held = layout.support.array[2 * rung + player]
    short = (
        layout.quantity[rung, None].astype(np.float32) - layout.support.array[2 * rung + 1 - player]
    )
    by_count = [
        np.einsum("nh,nh->n", mine, held == count) * np.einsum("nh,nh->n", theirs, short > count)
        for count in range(layout.dice[player] + 1)
    ]
    return np.asarray(np.sum(by_count, axis=0))

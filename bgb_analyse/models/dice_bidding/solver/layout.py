"""One round between two players, as the arrays that the kernels read.

Player 0 opens. A hand is a multiset of dice, and has one lane in every row.
"""

from typing import NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.kernels import inlined
from bgb_analyse.common.vectors import Rows, Vector, kernel_argument, total, where
from bgb_analyse.models.dice_bidding.ladder import (
    OPENING,
    all_hands,
    build_ladder,
    count_hands,
    needed_for_honesty,
    support,
)
from bgb_analyse.models.dice_bidding.rules import DiceRules

Rung = TypeVar("Rung", int, NDArray[np.int64])


class Round(NamedTuple):
    """Who holds how many dice, the opener first, and which of the two may not lie."""

    dice: tuple[int, int]
    honest: int | None = None


@kernel_argument
class Layout(NamedTuple):
    """Rows that depend on a rung and a player are at `2 * rung + player`."""

    dice: tuple[int, int]
    quantity: NDArray[np.int64]
    kind: NDArray[np.int64]
    """Rungs of one kind count the same dice, and differ only in quantity."""
    legal: NDArray[np.bool_]
    truth: NDArray[np.float32]
    """The chance that each rung is true, to someone who sees no dice."""
    chance: Rows
    """The chance of each hand, by player."""
    support: Rows
    honest: Rows
    """1 for the hands for which a bid is no lie. See `bid_row`."""
    allowed: Rows
    """1 for the hands that may make it."""


def lay_out(rules: DiceRules, round_: Round) -> Layout:
    """Lay out a round. All rounds of a match share one width, so that kernels compile once."""
    ladder = build_ladder(rules, sum(round_.dice), players=2)
    width = max(16, 1 << (count_hands(max(rules.dice), rules.faces) - 1).bit_length())
    rungs = len(ladder.quantity)
    chance, held = Rows(2, width), Rows(2 * rungs, width)
    honest, allowed = Rows(4 * rungs, width), Rows(4 * rungs, width)
    for player, dice in enumerate(round_.dice):
        hands, chances = all_hands(dice, rules.faces)
        backing = support(ladder, hands)
        raises = backing >= needed_for_honesty(rules, ladder)
        openings = _honest_openings(raises, ladder.quantity - backing, ladder.legal[OPENING])
        chance.array[player, : len(hands)] = chances
        held.array[player::2, : len(hands)] = backing.T
        honest.array[player::2, : len(hands)] = np.hstack([raises, openings]).T
        allowed.array[player::2] = honest.array[player::2] if player == round_.honest else 1
    kind = 2 * ladder.face + ladder.wild
    truth = np.array(
        [
            chance[0] @ (held[2 * rung][:, None] + held[2 * rung + 1] >= quantity) @ chance[1]
            for rung, quantity in enumerate(ladder.quantity.tolist())
        ]
    )
    return Layout(
        round_.dice, ladder.quantity, kind, ladder.legal, truth, chance, held, honest, allowed
    )


def _honest_openings(
    honest: NDArray[np.bool_], short: NDArray[np.int64], opens: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """A hand with no honest opening must make one that it is fewest dice short of."""
    forced = short == short[:, opens].min(axis=1, keepdims=True)
    return np.where(honest[:, opens].any(axis=1, keepdims=True), honest, forced) & opens


@inlined
def bid_row(layout: Layout, depth: int, rung: Rung) -> Rung:
    """The row of `honest` and `allowed` for a bid after `depth` others. Openings follow raises."""
    return 2 * (rung + len(layout.quantity) * (depth == 0)) + (depth & 1)


@inlined
def may_bid(layout: Layout, depth: int, rung: int) -> Vector:
    """1 for the hands that may bid `rung` after `depth` earlier bids, and 0 for the rest."""
    return layout.allowed[bid_row(layout, depth, rung)]


@inlined
def showdown(layout: Layout, rung: int, player: int, bidder: bool, reach: Vector) -> Vector:
    """How much of the other's `reach` each of `player`'s hands beats when `rung` is called."""
    mine = layout.support[2 * rung + player]
    sign = 1.0 if bidder else -1.0
    margin = (layout.support[2 * rung + 1 - player] - (layout.quantity[rung] - 0.5)) * sign
    won = reach
    for held in range(layout.dice[player] + 1):
        won = where(mine == held, total(where(margin > -sign * held, reach, 0.0)), won)
    return won

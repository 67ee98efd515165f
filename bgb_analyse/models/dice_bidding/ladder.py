"""The bids of one round and which may follow which: the one home of the rules of bidding."""

from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.models.dice_bidding.rules import DOUBLE_ONES, DiceRules

OPENING = -1
"""The row of `Ladder.legal` that applies before anyone has bid."""


class Ladder(NamedTuple):
    """Rungs in rising order. A rung is a bid, with whether ones count towards it."""

    quantity: NDArray[np.int64]
    face: NDArray[np.int64]
    wild: NDArray[np.bool_]
    legal: NDArray[np.bool_]
    """`legal[last, next]`, where `next` is always the higher rung."""


def build_ladder(rules: DiceRules, dice: int, players: int, *, palifico: bool = False) -> Ladder:
    """The ladder for a round with `dice` on the table and `players` still in."""
    wild_round = rules.wild_ones and not palifico
    ones_bids = rules.ones_bids if not palifico else "lowest"
    wilds = (True, False) if wild_round and rules.wilds_end else (wild_round,)
    rungs = sorted(
        (_rank(rules, ones_bids, quantity, face), quantity, face, wild)
        for quantity in range(1, dice + 1)
        for face in range(2 if ones_bids == "barred" else 1, rules.faces + 1)
        for wild in (wilds if face > 1 else (False,))
    )
    rank, quantities, faces, wild = (np.array(column) for column in zip(*rungs, strict=True))

    raises = rank[:, None] < rank
    opens = quantities >= least_opening(rules, dice, players)
    if ones_bids == "perudo":
        opens &= faces > 1
    if rules.raise_order == "both":
        raises &= _keeps_the_face_up(rules, ones_bids, faces)
    if palifico:
        raises &= faces[:, None] == faces
    if len(wilds) == 2:
        raises &= (faces == 1) | (wild[:, None] == wild)
        opens &= (faces == 1) | wild
    return Ladder(quantities, faces, wild, np.vstack([raises, opens]))


def least_opening(rules: DiceRules, dice: int, players: int) -> int:
    """The least quantity that may open a round."""
    return min(players if rules.min_opening == "players" else rules.min_opening, dice)


def _rank(rules: DiceRules, ones_bids: str, quantity: int, face: int) -> int:
    if face == 1:
        # Ones sit just above so many of any face, which gives the switch to them and the one back.
        quantity = {"perudo": 2 * quantity, "bluff": 2 * quantity - 1}.get(ones_bids, quantity)
        face = _rank_of_ones(rules, ones_bids)
    major, minor = (face, quantity) if rules.raise_order == "face" else (quantity, face)
    return major * 1000 + minor


def _rank_of_ones(rules: DiceRules, ones_bids: str) -> int:
    return 1 if ones_bids == "lowest" else rules.faces + 1


def _keeps_the_face_up(
    rules: DiceRules, ones_bids: str, faces: NDArray[np.int64]
) -> NDArray[np.bool_]:
    """`[last, next]`. Ones that count double are left by quantity alone, for any face."""
    ranks = np.where(faces == 1, _rank_of_ones(rules, ones_bids), faces)
    leaves_ones = (faces == 1) & (ones_bids in DOUBLE_ONES)
    return np.asarray((ranks[:, None] <= ranks) | leaves_ones[:, None])


def count_hands(dice: int, faces: int) -> int:
    """How many different hands there are."""
    return comb(dice + faces - 1, dice)


def all_hands(dice: int, faces: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Every hand, as a count of each face, and its chance."""
    throws = combinations_with_replacement(range(faces), dice)
    hands = np.array([np.bincount(throw, minlength=faces) for throw in throws])
    orders = [factorial(dice) // prod(map(factorial, hand)) for hand in hands]
    return hands, np.array(orders) / faces**dice


def support(ladder: Ladder, hands: NDArray[np.int64]) -> NDArray[np.int64]:
    """How many dice of each hand count towards each rung. `hands[h, f - 1]` counts face `f`."""
    return np.asarray(hands[:, ladder.face - 1] + hands[:, :1] * ladder.wild)


def needed_for_honesty(rules: DiceRules, ladder: Ladder) -> NDArray[np.int64]:
    """The support that a bidder must hold for each rung not to be a lie."""
    return ladder.quantity if rules.lie == "unsure" else np.ones_like(ladder.quantity)

"""The rules compiled to one record of tables, which is all that kernels know of them.

A bid is one integer: its quantity in the low bits, so that `bid + 1` is one die more, then its
face, whether ones count towards it, and whether the round is palifico. Before anyone has bid, the
standing "bid" has face 0 and the least quantity that may open.
"""

from dataclasses import replace
from functools import lru_cache
from math import comb
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Record
from bgb_analyse.common.kernels import compiled
from bgb_analyse.models.dice_bidding.ladder import Ladder, build_ladder, least_opening
from bgb_analyse.models.dice_bidding.rules import DiceRules, ExactCall, Loss, NextOpener

MOST_DICE = limits.PLAYERS * limits.DICE_EACH
MOST_BIDS = MOST_DICE * limits.FACES

CALL, EXACT = -1, -2
"""The two moves that are not bids."""

FACE, WILD, PALIFICO = 1 << 7, 1 << 12, 1 << 13
NO_BID = FACE - 1
"""More dice than any table has."""

NO_EXACT_CALL, CALZA, SPOT_ON = range(len(get_args(ExactCall)))
LOSER_DROPS, WINNER_SHEDS, BY_DIFFERENCE = range(len(get_args(Loss)))
LOSER_OPENS, WINNER_OPENS, IN_ROTATION = range(len(get_args(NextOpener)))

_SAFE = 0.75
"""The safe count among unseen dice is the most that they hold with this chance."""

RULEBOOK = np.dtype(
    [
        ("faces", "i8"),
        ("strict", "i8"),  # only a bid that the hand alone makes true is honest
        ("palifico", "i8"),
        ("exact_call", "i8"),
        ("allows_exact", "i8", (limits.PLAYERS + 1, 2)),  # by players and whether it is palifico
        ("loss", "i8"),
        ("next_opener", "i8"),
        ("opening", "i8", (limits.PLAYERS + 1, MOST_DICE + 1)),  # by players and dice
        ("least", "i8", (2 * PALIFICO, limits.FACES + 1)),  # by standing bid: a face's least raise
        ("tail", "f8", (2, MOST_DICE + 1, FACE + 1)),  # see `at_least`
        ("safe", "i8", (2, MOST_DICE + 1)),  # by wildness and unseen dice: see `_SAFE`
    ]
)


def blank(dtype: np.dtype[Any]) -> Record:
    """A record of zeros."""
    return np.zeros(1, dtype).view(np.recarray)[0]


@compiled
def quantity_of(bid: int) -> int:
    """How many dice the bid claims."""
    return bid & (FACE - 1)


@compiled
def face_of(bid: int) -> int:
    """The face that the bid names."""
    return (bid & (WILD - 1)) >> 7


@compiled
def wild_in(bid: int) -> int:
    """1 if ones count towards the bid besides its face, else 0."""
    return (bid >> 12) & 1


@compiled
def at_least(book: Record, bid: int, count: int, dice: int) -> float:
    """The chance that at least `count` of so many unseen dice count towards the bid."""
    return float(book.tail[wild_in(bid), dice, max(count, 0)])


@lru_cache(maxsize=32)
def compile_rules(rules: DiceRules) -> Record:
    """The rulebook. It serves any position with no more dice than `rules` starts with."""
    book, dice = blank(RULEBOOK), sum(rules.dice)
    book.faces, book.strict, book.palifico = rules.faces, rules.lie == "unsure", rules.palifico
    book.exact_call = get_args(ExactCall).index(rules.exact_call)
    book.allows_exact[:] = book.exact_call != NO_EXACT_CALL
    book.allows_exact[2, :] &= rules.exact_call_with_two
    book.allows_exact[:, 1] &= rules.exact_call_in_palifico
    book.loss = get_args(Loss).index(rules.loss)
    book.next_opener = get_args(NextOpener).index(rules.next_opener)
    for players, left in np.ndindex(len(rules.dice) + 1, dice + 1):
        book.opening[players, left] = least_opening(rules, left, players)
    for palifico in {False, rules.palifico}:
        _list_raises(book, rules, palifico)
    for wild, unseen in np.ndindex(2, dice + 1):
        hit = (1 + wild) / rules.faces
        each = [comb(unseen, k) * hit**k * (1 - hit) ** (unseen - k) for k in range(unseen + 1)]
        book.tail[wild, unseen, : unseen + 1] = np.cumsum(each[::-1])[::-1].clip(max=1)
        book.tail[wild, unseen, 0] = 1
    book.safe = (book.tail[..., 1:] >= _SAFE).sum(axis=-1)
    return book


def legal_bids(book: Record, dice: int) -> list[int]:
    """Every bid that a round with so many dice may hold, unless it is palifico."""
    bids = np.flatnonzero(book.least[:PALIFICO, 1]).tolist()  # the rows that are filled in
    return [bid for bid in bids if face_of(bid) and quantity_of(bid) <= dice]


def pack_bids(ladder: Ladder) -> NDArray[np.int64]:
    """Each rung as a bid."""
    return np.asarray(ladder.quantity + FACE * ladder.face + WILD * ladder.wild)


def _list_raises(book: Record, rules: DiceRules, palifico: bool) -> None:
    dice = sum(rules.dice)
    ladder = build_ladder(replace(rules, min_opening=1), dice, 2, palifico=palifico)
    bids = pack_bids(ladder) + PALIFICO * palifico
    leasts = np.arange(1, dice + 1)
    standing = np.concatenate([bids, leasts + PALIFICO * palifico])
    legal = np.vstack([ladder.legal[:-1], ladder.legal[-1] & (ladder.quantity >= leasts[:, None])])
    book.least[standing] = NO_BID
    for face in np.unique(ladder.face):
        rungs = ladder.face == face
        allowed = legal[:, rungs]
        lowest = bids[rungs][allowed.argmax(axis=1)]
        book.least[standing, face] = np.where(allowed.any(axis=1), lowest, NO_BID)

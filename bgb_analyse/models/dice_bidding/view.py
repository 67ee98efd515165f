"""What a player may know: the public view of a round, and their own hand.

A player is a function of these alone. It lists its moves on a menu, each with a weight, and the
referee draws one. A hand counts its dice by face, from index 1.
"""

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Ints, Record
from bgb_analyse.common.kernels import inlined
from bgb_analyse.models.dice_bidding.rulebook import (
    MOST_BIDS,
    PALIFICO,
    at_least,
    face_of,
    quantity_of,
    wild_in,
)

VIEW = np.dtype(
    [
        ("dice", "i8", (limits.PLAYERS,)),  # by seat
        ("full", "i8", (limits.PLAYERS,)),  # the dice that each seat started the match with
        ("left_of", "i8", (limits.PLAYERS,)),  # the next seat that is still in
        ("seats", "i8"),
        ("players", "i8"),  # still in
        ("total", "i8"),  # dice on the table
        ("turn", "i8"),  # bids so far
        ("bids", "i8", (MOST_BIDS + 2,)),  # the bid standing at each turn
        ("movers", "i8", (MOST_BIDS + 2,)),  # the seat that answers it
    ]
)

MENU = np.dtype(
    [("length", "i8"), ("moves", "i8", (MOST_BIDS + 2,)), ("weights", "f8", (MOST_BIDS + 2,))]
)


@inlined
def offer(menu: Record, move: int, weight: float) -> None:
    """Put a move on the menu."""
    menu.moves[menu.length], menu.weights[menu.length] = move, weight
    menu.length += 1


@inlined
def support(hand: Ints, bid: int) -> int:
    """How many dice of the hand count towards the bid."""
    return int(hand[face_of(bid)] + wild_in(bid) * hand[1])


@inlined
def shortfall(hand: Ints, bid: int) -> int:
    """How many dice the bid needs from other hands."""
    return quantity_of(bid) - support(hand, bid)


@inlined
def unseen(view: Record) -> int:
    """How many dice the mover cannot see."""
    return int(view.total - view.dice[view.movers[view.turn]])


@inlined
def may_call_exact(book: Record, view: Record) -> bool:
    """Whether this round allows an exact call."""
    return bool(book.allows_exact[view.players, int(view.bids[0] >= PALIFICO)])


@inlined
def chance_true(book: Record, view: Record, hand: Ints, bid: int) -> float:
    """The chance that the bid is true, judged by the mover's own dice alone."""
    return at_least(book, bid, shortfall(hand, bid), unseen(view))


@inlined
def is_backed(book: Record, hand: Ints, bid: int) -> bool:
    """Whether the hand holds what an honest bidder must."""
    return support(hand, bid) >= (quantity_of(bid) if book.strict else 1)


@inlined
def is_lie(book: Record, view: Record, hand: Ints, bid: int) -> bool:
    """An opener must bid, so with no backed opening the least daring one is forced, and no lie."""
    if view.turn > 0 or not book.strict:  # some face that is held can always open
        return not is_backed(book, hand, bid)
    if is_backed(book, hand, bid):
        return False
    for face in range(1, book.faces + 1):
        other = book.least[view.bids[0], face]
        if quantity_of(other) <= view.total and (
            is_backed(book, hand, other) or shortfall(hand, other) < shortfall(hand, bid)
        ):
            return True
    return False

"""What the bids so far give away about the hidden dice.

Take one player, one of their turns and one face. They called, bid on another face, or bid on this
one, by the least raise or by a jump. A table of *likelihoods*, got by counting, holds the chance of
each such *action* given how many dice of that face they held and how likely its bid looked to them.
Bayes' rule then turns their moves into a belief about that count, face by face. The same table says
how often the next player calls a bid, and so how often a lie is caught.
"""

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Ints, Record, Records
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.models.dice_bidding.rulebook import (
    MOST_DICE,
    at_least,
    face_of,
    quantity_of,
    wild_in,
)
from bgb_analyse.models.dice_bidding.view import support

Likelihoods = NDArray[np.float32]
"""`[situation, action]`"""

_OPENS, _STANDING_FACE, _AS_MANY, _MORE, _BARRED = range(_ROLES := 5)
_CALLED, _OTHER_FACE, _LEAST_RAISE, _JUMP = 0, 1, 5, 6
"""A jump comes in several sizes. Where ones are wild, a bid on another face says something of this
one too, and comes in four kinds: on ones or not, and by a jump or not."""
_JUMPS, _CUPS, _HELD, _STEPS = 6, 4, 4, 20
_LEVELS = _STEPS + 2
LIKELIHOODS_SHAPE = (2 * _ROLES * _LEVELS * _CUPS * _HELD, _JUMP + _JUMPS)

BELIEF = np.dtype(
    [
        ("next", "f8", (limits.DICE_EACH + 1,)),  # the chance of each count in the next hand
        ("hand", "f8", (limits.DICE_EACH + 1,)),  # room for the same of another hand
        ("rest", "f8", (MOST_DICE + 2,)),  # the chance of at least each count in all other hands
        ("rest_dice", "i8"),
        (
            "minds",
            "i8",
            (limits.PLAYERS,),
        ),  # by seat, the mind whose likelihoods are read into its moves
    ]
)
"""What the mover believes about one face."""


def first_counts() -> Likelihoods:
    """What is taken for granted before anything is seen: the less likely a bid, the more calls."""
    counts = np.full((_ROLES, 2, _LEVELS, _CUPS * _HELD, LIKELIHOODS_SHAPE[1]), 0.02, np.float32)
    likely = np.linspace(0, 1, _LEVELS)[:, None]
    counts[..., _OTHER_FACE], counts[..., _CALLED] = 0.5, 0
    counts[_STANDING_FACE, ..., _CALLED] = 3 * (1 - likely) ** 2
    return counts.reshape(LIKELIHOODS_SHAPE)


@compiled
def watch(book: Record, view: Record, hand: Ints, counts: Likelihoods) -> None:
    """Count the move that was just made, by a player whose hand is shown."""
    turn = view.turn - 1
    for face in range(1, book.faces + 1):
        role, bid = _role(book, view, turn, face)
        if view.bids[view.turn] >= 0 or role == _STANDING_FACE:
            held = support(hand, bid)
            situation = _situation(book, view, view.movers[turn], role, bid, held)
            counts[situation, _action(book, view, turn, face, held)] += 1


@compiled
def believe(book: Record, view: Record, minds: Records, bid: int, belief: Record) -> None:
    """Work out the mover's belief about the dice that count towards this bid."""
    mover = view.movers[view.turn]
    following = view.left_of[mover]
    _read_hand(book, view, minds[belief.minds[following]].likelihoods, following, bid, belief.next)
    # Those who have bid sit just before the mover, and the rest have given nothing away.
    first = max(view.turn - (view.players - 2), 0)
    dice = view.total - view.dice[mover] - view.dice[following]
    for turn in range(first, view.turn):
        dice -= view.dice[view.movers[turn]]
    for count in range(dice + 2):
        belief.rest[count] = at_least(book, bid, count, dice)
    belief.rest_dice = dice
    for turn in range(first, view.turn):
        seat = view.movers[turn]
        _read_hand(book, view, minds[belief.minds[seat]].likelihoods, seat, bid, belief.hand)
        _add_hand(belief, view.dice[seat])


@inlined
def rest_hold(belief: Record, count: int) -> float:
    """The chance that the hands beyond the next hold at least so many."""
    return float(belief.rest[min(max(count, 0), belief.rest_dice + 1)])


@inlined
def call_chance(
    book: Record, view: Record, likelihoods: Likelihoods, seat: int, bid: int, held: int
) -> float:
    """How often a player who holds so many towards a bid calls it."""
    return float(likelihoods[_situation(book, view, seat, _STANDING_FACE, bid, held), _CALLED])


@inlined
def _read_hand(
    book: Record,
    view: Record,
    likelihoods: Likelihoods,
    seat: int,
    bid: int,
    chances: NDArray[np.float64],
) -> None:
    dice, face = view.dice[seat], face_of(bid)
    for held in range(dice + 1):
        chances[held] = at_least(book, bid, held, dice) - at_least(book, bid, held + 1, dice)
    for turn in range(view.turn):
        if view.movers[turn] == seat:
            role, faced = _role(book, view, turn, face)
            total = 0.0
            for held in range(dice + 1):
                situation = _situation(book, view, seat, role, faced, held)
                chances[held] *= likelihoods[situation, _action(book, view, turn, face, held)]
                total += chances[held]
            for held in range(dice + 1):
                chances[held] /= total


@inlined
def _add_hand(belief: Record, dice: int) -> None:
    for count in range(belief.rest_dice + dice + 1, 0, -1):
        chance = 0.0
        for held in range(dice + 1):
            chance += belief.hand[held] * rest_hold(belief, count - held)
        belief.rest[count] = chance
    belief.rest_dice += dice


@inlined
def _role(book: Record, view: Record, turn: int, face: int) -> tuple[int, int]:
    """What a face was to the mover at some turn, and the bid on it that they had to weigh."""
    standing = view.bids[turn]
    least = book.least[standing, face]
    if face == face_of(standing):
        return _STANDING_FACE, standing
    if quantity_of(least) > view.total:
        return _BARRED, least
    if turn == 0:
        return _OPENS, least
    return _AS_MANY if quantity_of(least) <= quantity_of(standing) else _MORE, least


@inlined
def _situation(book: Record, view: Record, seat: int, role: int, bid: int, held: int) -> int:
    dice = view.dice[seat]
    chance = at_least(book, bid, quantity_of(bid) - held, view.total - dice)
    level = int(chance * _STEPS) + (chance > 0)
    if role == _OPENS:  # the least opening is all but sure at any table, so its chance says little
        level = min(view.total - dice, _LEVELS - 1)
    role = 2 * role + wild_in(bid)
    return int(
        ((role * _LEVELS + level) * _CUPS + min(dice, _CUPS) - 1) * _HELD + min(held, _HELD - 1)
    )


@inlined
def _action(book: Record, view: Record, turn: int, face: int, held: int) -> int:
    move = view.bids[turn + 1]
    if move < 0:
        return _CALLED
    least = book.least[view.bids[turn]]
    if face_of(move) != face:
        kind = 2 * (face_of(move) == 1) + (move != least[face_of(move)])
        return int(_OTHER_FACE + kind * wild_in(least[face]))
    if move == least[face]:
        return _LEAST_RAISE
    safe = book.safe[wild_in(move), view.total - view.dice[view.movers[turn]]]
    return int(_JUMP + min(max(quantity_of(move) - held - safe + 2, 0), _JUMPS - 1))

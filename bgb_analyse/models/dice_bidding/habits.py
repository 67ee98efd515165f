"""Players of fixed habit. They judge a bid by their own dice alone, and forget all before it."""

from bgb_analyse.common.arrays import Ints, Record
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.models.dice_bidding.rulebook import (
    CALL,
    EXACT,
    NO_BID,
    at_least,
    quantity_of,
    wild_in,
)
from bgb_analyse.models.dice_bidding.view import (
    chance_true,
    is_lie,
    may_call_exact,
    offer,
    support,
    unseen,
)

NOISE = 0.1
"""The chance below which a player calls wanders this far either way from turn to turn."""
_TINY = 1e-300


@compiled
def at_random(book: Record, view: Record, menu: Record) -> None:
    """Every legal move alike."""
    for face in range(1, book.faces + 1):
        least = book.least[view.bids[view.turn], face]
        for more in range(view.total - quantity_of(least) + 1):
            offer(menu, least + more, 1.0)
    if view.turn > 0:
        offer(menu, CALL, 1.0)
        if may_call_exact(book, view):
            offer(menu, EXACT, 1.0)


@inlined
def by_habit(book: Record, view: Record, hand: Ints, player: Record, menu: Record) -> None:
    """Call a doubtful bid; else make the least raise of some face, the likelier the oftener."""
    standing = view.bids[view.turn]
    belief = chance_true(book, view, hand, standing) if view.turn > 0 else 1.0
    doubt = _doubt(belief, player.call_below)
    if doubt < 1:
        likeliest = _offer_bids(book, view, hand, player, menu, 1 - doubt)
        if view.turn > 0 and _exact_beats(book, view, hand, likeliest):
            menu.length = 0
            offer(menu, EXACT, 1 - doubt)
        elif likeliest == 0:
            doubt = 1.0
    offer(menu, CALL, doubt)


@inlined
def _doubt(belief: float, call_below: float) -> float:
    """The chance of calling. Nobody doubts what they can see, or believes what cannot be."""
    doubt = (call_below + NOISE - belief) * (0.5 / NOISE)
    return min(max(doubt, 1.0 * (belief == 0)), 1.0 * (belief < 1))


@inlined
def _exact_beats(book: Record, view: Record, hand: Ints, chance: float) -> bool:
    if not may_call_exact(book, view):
        return False
    bid = view.bids[view.turn]
    return chance_true(book, view, hand, bid) - chance_true(book, view, hand, bid + 1) > chance


@inlined
def _offer_bids(
    book: Record, view: Record, hand: Ints, player: Record, menu: Record, share: float
) -> float:
    """Share out a chance among the faces, and return how likely the likeliest bid is to be true.

    An opener bids as many dice as are safe or, if they must be sure, as they hold.
    """
    least, opening, others = book.least[view.bids[view.turn]], view.turn == 0, unseen(view)
    held = bluffs = likeliest = 0.0
    honest, held_faces, menu.length = player.honest, 0, book.faces
    # Even a bid of no chance is listed: that costs less than a branch that goes by the dice.
    for item in range(book.faces):
        bid = least[item + 1]
        own = support(hand, bid)
        if opening:
            hoped = 0 if honest and book.strict else book.safe[wild_in(bid), others]
            bid += max(own + hoped - quantity_of(bid), 0)
        chance = at_least(book, bid, quantity_of(bid) - own, others)
        if opening and bid != NO_BID:
            chance = max(chance, 1e-9)  # a high minimum may leave only hopeless openings
        if honest:
            chance *= not is_lie(book, view, hand, bid)
        weight = chance * chance
        menu.moves[item], menu.weights[item] = bid, weight
        likeliest, held_faces = max(likeliest, chance), held_faces | (own > 0) << item
        held, bluffs = held + weight * (own > 0), bluffs + weight * (own == 0)
    bluffing = player.lie_rate if held > 0 and bluffs > 0 else 1.0 * (bluffs > 0)
    on_held = share * (1 - bluffing) / max(held, _TINY)
    on_bluffs = share * bluffing / max(bluffs, _TINY)
    for item in range(book.faces):
        holds = (held_faces >> item) & 1
        menu.weights[item] *= on_held if holds else on_bluffs
    return likeliest

"""Players of fixed habit. They judge a bid by their own dice alone, and forget all before it."""

from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.models.dice_bidding.rulebook import (
    CALL,
    EXACT,
    NO_EXACT_CALL,
    Record,
    quantity_of,
    wild_in,
)
from bgb_analyse.models.dice_bidding.view import (
    Ints,
    chance_true,
    is_lie,
    offer,
    shortfall,
    support,
    unseen,
)

NOISE = 0.1
"""The chance below which a player calls wanders this far either way from turn to turn."""


@compiled
def at_random(book: Record, view: Record, menu: Record) -> None:
    """Every legal move alike."""
    for face in range(1, book.faces + 1):
        least = book.least[view.bids[view.turn], face]
        for more in range(view.total - quantity_of(least) + 1):
            offer(menu, least + more, 1.0)
    if view.turn > 0:
        offer(menu, CALL, 1.0)
        if book.exact_call != NO_EXACT_CALL:
            offer(menu, EXACT, 1.0)


@compiled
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
    if doubt > 0 or menu.length == 0:
        offer(menu, CALL, doubt if menu.length else 1.0)


@inlined
def _doubt(belief: float, call_below: float) -> float:
    """The chance of calling. Nobody doubts what they can see, or believes what cannot be."""
    if belief == 0 or belief == 1:
        return 1 - belief
    return min(max((call_below + NOISE - belief) / (2 * NOISE), 0.0), 1.0)


@inlined
def _exact_beats(book: Record, view: Record, hand: Ints, chance: float) -> bool:
    if book.exact_call == NO_EXACT_CALL:
        return False
    bid = view.bids[view.turn]
    return chance_true(book, view, hand, bid) - chance_true(book, view, hand, bid + 1) > chance


@inlined
def _offer_bids(
    book: Record, view: Record, hand: Ints, player: Record, menu: Record, share: float
) -> float:
    """Share out a chance among the bids, and return how likely the likeliest is to be true."""
    held = bluffs = likeliest = 0.0
    for face in range(1, book.faces + 1):
        bid = book.least[view.bids[view.turn], face]
        if quantity_of(bid) > view.total:
            continue
        if view.turn == 0:
            bid = _opening(book, view, hand, player, bid)
        chance = chance_true(book, view, hand, bid)
        if view.turn == 0:
            chance = max(chance, 1e-9)  # a high minimum may leave only hopeless openings
        if chance > 0 and not (player.honest and is_lie(book, view, hand, bid)):
            offer(menu, bid, chance**2)
            likeliest = max(likeliest, chance)
            holds = support(hand, bid) > 0
            held += chance**2 * holds
            bluffs += chance**2 * (not holds)
    bluffing = player.lie_rate if held > 0 and bluffs > 0 else 1.0 * (bluffs > 0)
    on_held, on_bluffs = share * (1 - bluffing) / held, share * bluffing / bluffs
    for item in range(menu.length):
        menu.weights[item] *= on_held if support(hand, menu.moves[item]) > 0 else on_bluffs
    return likeliest


@inlined
def _opening(book: Record, view: Record, hand: Ints, player: Record, bid: int) -> int:
    """As many dice as are safe, or for a player who must be sure, as they hold."""
    hoped = 0 if player.honest and book.strict else book.safe[wild_in(bid), unseen(view)]
    return int(bid + max(hoped - shortfall(hand, bid), 0))

"""The rules of a round, from the roll to the reveal. Only the referee sees every hand."""

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Ints, Record
from bgb_analyse.common.chance import Streams, below, uniform
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.models.dice_bidding.rulebook import (
    BY_DIFFERENCE,
    CALZA,
    EXACT,
    IN_ROTATION,
    LOSER_OPENS,
    PALIFICO,
    WINNER_SHEDS,
    quantity_of,
)
from bgb_analyse.models.dice_bidding.view import support

POSITION = np.dtype([("dice", "i8", (limits.PLAYERS,)), ("opener", "i8"), ("palifico", "i8")])
"""All that one round hands on to the next."""

ALL_HANDS = limits.PLAYERS
"""The row of `hands` that counts every die on the table. The others are by seat."""

NOBODY = -1


def empty_hands() -> Ints:
    """Room for `deal`."""
    return np.zeros((ALL_HANDS + 1, limits.FACES + 1), np.int64)


@inlined
def deal(book: Record, position: Record, view: Record, hands: Ints, streams: Streams) -> None:
    """Start a round. Each seat rolls from its own lane, so others' losses leave its dice alone."""
    view.players = view.total = view.turn = 0
    for face in range(limits.FACES + 1):
        hands[ALL_HANDS, face] = 0
    for seat in range(view.seats):
        view.dice[seat] = position.dice[seat]
        view.left_of[seat] = _first_in(position, view.seats, seat + 1)
        view.total += position.dice[seat]
        view.players += position.dice[seat] > 0
        for face in range(limits.FACES + 1):
            hands[seat, face] = 0
        for _ in range(position.dice[seat]):
            face = 1 + below(streams, seat, book.faces)
            hands[seat, face] += 1
            hands[ALL_HANDS, face] += 1
    view.bids[0] = book.opening[view.players, view.total] + PALIFICO * position.palifico
    view.movers[0] = position.opener


@inlined
def draw(view: Record, menu: Record, streams: Streams) -> int:
    """The index of a move on the mover's menu, drawn by weight from their lane for decisions."""
    if menu.length == 1:
        return 0
    total = 0.0
    for item in range(menu.length):
        total += menu.weights[item]
    target = total * uniform(streams, view.seats + view.movers[view.turn])
    chosen, total = 0, 0.0
    for item in range(menu.length - 1):
        total += menu.weights[item]
        chosen += total <= target
    return chosen


@inlined
def make_move(view: Record, move: int) -> None:
    """Write the move down and pass the turn. Setting `view.turn` back undoes it."""
    view.bids[view.turn + 1] = move
    view.movers[view.turn + 1] = view.left_of[view.movers[view.turn]]
    view.turn += 1


@compiled
def reveal(book: Record, view: Record, hands: Ints, after: Record) -> None:
    """Settle the call that was just made, and write the next round's position."""
    call, bid = view.bids[view.turn], view.bids[view.turn - 1]
    caller, bidder = view.movers[view.turn - 1], view.movers[view.turn - 2]
    spare = support(hands[ALL_HANDS], bid) - quantity_of(bid)
    for seat in range(view.seats):
        after.dice[seat] = view.dice[seat]
    if call == EXACT:
        _settle_exact_call(book, view, after, caller, spare)
        opener = caller
    else:
        winner, loser = (bidder, caller) if spare >= 0 else (caller, bidder)
        _settle_call(book, view, after, winner, loser, spare)
        opener = loser if book.next_opener == LOSER_OPENS else winner
        if book.next_opener == IN_ROTATION:
            opener = view.movers[0] + 1
    after.opener = _first_in(after, view.seats, opener)
    after.palifico = 0
    if book.palifico:
        _start_palifico(view, after)


@inlined
def winner_of(book: Record, position: Record, seats: int) -> int:
    """The seat that has won the match, or `NOBODY`."""
    found = winner = 0
    for seat in range(seats):
        if (position.dice[seat] == 0) == (book.loss == WINNER_SHEDS):
            found, winner = found + 1, seat
    return winner if found == 1 else NOBODY


@inlined
def _settle_call(
    book: Record, view: Record, after: Record, winner: int, loser: int, spare: int
) -> None:
    if book.loss != BY_DIFFERENCE:
        after.dice[winner if book.loss == WINNER_SHEDS else loser] -= 1
    elif spare == 0:
        _cost_the_others_a_die(view, after, winner)
    else:
        after.dice[loser] = max(after.dice[loser] - abs(spare), 0)


@inlined
def _settle_exact_call(book: Record, view: Record, after: Record, caller: int, spare: int) -> None:
    if spare != 0:
        after.dice[caller] -= 1
    elif book.exact_call == CALZA:
        after.dice[caller] = min(after.dice[caller] + 1, view.full[caller])
    else:
        _cost_the_others_a_die(view, after, caller)


@compiled
def _cost_the_others_a_die(view: Record, after: Record, spared: int) -> None:
    for seat in range(view.seats):
        if seat != spared and after.dice[seat] > 0:
            after.dice[seat] -= 1


@compiled
def _start_palifico(view: Record, after: Record) -> None:
    """The first player from the opener on who has just dropped to one die opens a special round."""
    players, dropped = 0, NOBODY
    for step in range(view.seats):
        seat = (after.opener + step) % view.seats
        players += after.dice[seat] > 0
        if dropped == NOBODY and after.dice[seat] == 1 and view.dice[seat] > 1:
            dropped = seat
    if dropped != NOBODY and players > 2:
        after.opener, after.palifico = dropped, 1


@inlined
def _first_in(position: Record, seats: int, seat: int) -> int:
    """This seat if it is still in, or else the next that is."""
    while seat == seats or position.dice[seat] == 0:
        seat = 0 if seat == seats else seat + 1
    return seat

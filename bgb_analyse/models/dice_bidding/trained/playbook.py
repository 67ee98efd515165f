"""The solver's strategy for rounds between the last two players, as a tree that kernels walk.

Two players read each other so closely that a network stays open to attack, while the solver's
strategy comes with a proof of how little can be won against it.
"""

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Ints, Record, Records
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.models.dice_bidding.rulebook import CALL
from bgb_analyse.models.dice_bidding.view import offer

_MOST_HANDS = 256

NODE = np.dtype([("move", "i8"), ("span", "i8"), ("weights", "u1", (_MOST_HANDS,))])
"""In depth-first order, `span` counting a node and all below it. A top node is a position."""

NO_PLAYBOOK = np.zeros(0, NODE)


@inlined
def position_key(opener_dice: int, other_dice: int, opener_honest: bool, other_honest: bool) -> int:
    """The move of a position's top node."""
    return (
        4 * (opener_dice * (limits.DICE_EACH + 1) + other_dice) + 2 * opener_honest + other_honest
    )


@compiled
def by_playbook(
    book: Record, view: Record, hand: Ints, honest_seat: int, playbook: Records, menu: Record
) -> None:
    """Offer the solver's moves: a call once the bids leave its tree, and none in a position that
    it did not solve."""
    opener = view.movers[0]
    other = view.left_of[opener]
    move = position_key(
        view.dice[opener], view.dice[other], opener == honest_seat, other == honest_seat
    )
    node, end = 0, len(playbook)
    for turn in range(view.turn + 1):
        while node < end and playbook[node].move != move:
            node += playbook[node].span
        if node == end and turn == 0:
            return
        if node < end:
            node, end = node + 1, node + playbook[node].span
        move = view.bids[turn + 1]
    lane = _lane(hand, view.dice[view.movers[view.turn]], book.faces)
    while node < end:
        if playbook[node].weights[lane]:
            offer(menu, playbook[node].move, 1.0 * playbook[node].weights[lane])
        node += playbook[node].span
    if menu.length == 0:
        offer(menu, CALL, 1.0)


@inlined
def _lane(hand: Ints, dice: int, faces: int) -> int:
    """A hand's place among `all_hands`, where those with more of a lower face come first."""
    lane = 0
    for face in range(1, faces):
        dice -= hand[face]
        earlier = min(dice, 1)
        for die in range(1, dice):
            earlier = earlier * (faces - face + die) // die
        lane += earlier
    return lane

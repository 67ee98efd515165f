"""A count of every move in some matches, by what kind it was and what came of it."""

import numpy as np

from bgb_analyse.analysis.figure import BATCHES
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Ints, Record
from bgb_analyse.common.kernels import compiled
from bgb_analyse.models.dice_bidding.referee import ALL_HANDS
from bgb_analyse.models.dice_bidding.rulebook import CALL
from bgb_analyse.models.dice_bidding.view import shortfall

HONEST, LIE, CHALLENGE = range(3)
OPENS, ANSWERS = range(2)
PASSED, UPHELD, CAUGHT = range(3)
MOST_SHORT = 4
"""A bid that needs more dice than this from the other hands counts as needing this many."""


def blank_census(batches: int = BATCHES) -> Ints:
    """`[batch, kind of move, dice held, opens or answers, dice short, fate]`"""
    return np.zeros((batches, 3, limits.DICE_EACH + 1, 2, MOST_SHORT + 1, 3), np.int64)


@compiled
def count_moves(view: Record, hands: Ints, lies: Ints, census: Ints, match: int) -> None:
    """Count a round that has been played to its call."""
    for turn in range(view.turn):
        seat, move = view.movers[turn], view.bids[turn + 1]
        kind, short, fate = CHALLENGE, 0, PASSED
        if move >= 0:
            kind = LIE if lies[turn] else HONEST
            short = min(max(shortfall(hands[seat], move), 0), MOST_SHORT)
            if view.bids[turn + 2] == CALL:
                fate = CAUGHT if shortfall(hands[ALL_HANDS], move) > 0 else UPHELD
        census[match % BATCHES, kind, view.dice[seat], min(turn, ANSWERS), short, fate] += 1

"""Ways of playing, and the one function through which each is asked for its move."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.kernels import compiled
from bgb_analyse.models.dice_bidding.habits import at_random, by_habit
from bgb_analyse.models.dice_bidding.rulebook import Record
from bgb_analyse.models.dice_bidding.view import Ints

RANDOM, HABIT = range(2)

SEAT = np.dtype([("kind", "i8"), ("honest", "i8"), ("call_below", "f8"), ("lie_rate", "f8")])


@dataclass(frozen=True)
class Player:
    """A way of playing. It can sit in any seat."""

    kind: int
    honest: bool = False
    call_below: float = 0
    lie_rate: float = 0


def habitual(call_below: float, lie_rate: float) -> Player:
    """A player of fixed habit. At a rate of 0 they do not lie even when nothing else is left."""
    return Player(HABIT, lie_rate == 0, call_below, lie_rate)


def seat_players(players: Sequence[Player]) -> NDArray[Any]:
    """The players as kernels take them."""
    return np.array([(p.kind, p.honest, p.call_below, p.lie_rate) for p in players], SEAT)


@compiled
def ask(book: Record, view: Record, hand: Ints, player: Record, menu: Record) -> None:
    """Fill the menu with the moves that this player might make."""
    menu.length = 0
    if player.kind == HABIT:
        by_habit(book, view, hand, player, menu)
    else:
        at_random(book, view, menu)

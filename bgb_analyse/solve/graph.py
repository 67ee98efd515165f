"""Every state of a game and every move between them, as arrays."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.arrays import Floats

CHANCE, END = -1, -2
"""The movers that are no seat."""


@dataclass(frozen=True)
class StateGraph:
    """States are numbered breadth first. State 0 is the start: a throw with one outcome."""

    players: int
    mover: NDArray[np.int8]
    """By state: the seat that chooses, `CHANCE` or `END`."""
    winners: NDArray[np.int16]
    """By state: at an end, a bit for each seat that shares the win. With none, all have lost."""
    public: NDArray[np.bool_]
    """By state: whether no secret is still needed, so that everyone knows the whole state."""
    first: NDArray[np.int64]
    """The moves from state s are `first[s]` up to `first[s + 1]`. An end has none."""
    target: NDArray[np.int32]
    chance: Floats
    """By move: at a throw its chance, and at a choice its chance for a random player."""
    label: NDArray[np.int32]
    """By move: its index in each of `counts`."""
    counts: Mapping[str, NDArray[np.int64]]
    """By label: how many of each thing a move adds to the match. A choice is a claim if it adds to
    `claims`, and a lie if it adds to `lies`."""
    seen: NDArray[np.uint64]
    """`[move, seat]`: a hash of all that the seat sees happen on this move, its own choice among
    it. Everyone always knows whose move it is. Only a game for two with secrets has any rows."""

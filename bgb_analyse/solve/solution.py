"""What every solver of perfect play gives, and why it may give nothing."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from bgb_analyse.analysis.figure import Figure, exact
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.solve.keys import Keys

NO_GAP = 1e-9
"""Bounds this close have met, but for rounding."""

ENDLESS = "a match can go on for ever"


class UnsolvableGameError(Exception):
    """Why a game cannot be solved, as a clause."""

    @property
    def note(self) -> str:
        """The reason, as a sentence."""
        return f"Perfect play is not solved: {self}."


class TooMuchHiddenError(UnsolvableGameError):
    """The stages have more histories than the solver has room or time for."""

    def __init__(self) -> None:
        super().__init__("too much of it is played with something hidden")


@dataclass(frozen=True)
class Strategy:
    """How every seat plays a state graph."""

    stage: Ints
    """By state: the stage that it is the root of, or -1."""
    keys: Keys
    """Those of the slots that are ever played, sorted."""
    plan: Floats
    """By key: its chance."""
    hidden: bool
    """If so, a choice that has no key gets its last move: the bounds were proved for that. If not,
    each choice is a stage of its own, and has no key only where its seat has no hope."""

    @classmethod
    def of(cls, stage: Ints, keys: Keys, plan: Floats, *, hidden: bool) -> "Strategy":
        """From slots in any order."""
        played = np.flatnonzero(plan > 0)
        order = played[np.argsort(keys[played])]
        return cls(stage, keys[order], plan[order], hidden)


@dataclass(frozen=True)
class Solution:
    """A game under perfect play."""

    first_wins: Figure
    """Seat 1's chance."""
    counts: Mapping[str, float]
    """The mean `claims`, `lies` and perhaps `false` claims in a match. Empty if not wanted."""
    strategy: Strategy | None = None
    """For a state graph in which all are free to lie. Each seat is sure of its bound by it."""


def between(low: float, high: float) -> Figure:
    """A chance that is proved to lie within these bounds."""
    low, high, middle = float(low), float(high), float(low + high) / 2
    figure = exact(middle) if high - low < NO_GAP else Figure(middle, low, high, "bounded")
    return figure.within(0, 1)

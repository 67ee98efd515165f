"""What every solver of perfect play gives, and why it may give nothing."""

from collections.abc import Mapping
from dataclasses import dataclass

from bgb_analyse.analysis.figure import Figure, exact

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
class Solution:
    """A game under perfect play."""

    first_wins: Figure
    """Seat 1's chance."""
    counts: Mapping[str, float]
    """The mean `claims`, `lies` and perhaps `false` claims in a match. Empty if not wanted."""


def between(low: float, high: float) -> Figure:
    """A chance that is proved to lie within these bounds."""
    low, high, middle = float(low), float(high), float(low + high) / 2
    figure = exact(middle) if high - low < NO_GAP else Figure(middle, low, high, "bounded")
    return figure.within(0, 1)

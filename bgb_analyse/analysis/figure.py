"""A figure that knows how far it can be trusted, and arithmetic that keeps that knowledge.

A sampled figure carries `batches`: the same estimate from each of a fixed number of equal shares
of the matches. Share k holds the same dice under any rules, so subtracting share by share gives a
paired interval for a difference, far narrower than the two intervals side by side.
"""

from collections.abc import Sequence
from math import sqrt
from statistics import stdev
from typing import Literal, get_args

from msgspec import Struct

Method = Literal["exact", "bounded", "simulated", "chain", "approximate"]
"""From the most trustworthy to the least."""

Unit = Literal["chance", "points", "minutes", "count"]
"""`points` is a difference of chances. Both are stored from 0 to 1."""

BATCHES = 40
T_95 = 2.0227
"""Student's t for a 95% interval from `BATCHES` estimates."""

METHODS: tuple[Method, ...] = get_args(Method)


class Figure(Struct, frozen=True):
    """A number with its method. `low` and `high` are proved bounds or a 95% interval."""

    value: float
    low: float
    high: float
    method: Method
    batches: tuple[float, ...] = ()

    @property
    def sampled(self) -> bool:
        """Whether more matches would narrow it."""
        return self.method in ("simulated", "chain")

    def __sub__(self, other: "Figure") -> "Figure":
        value = self.value - other.value
        method = max(self.method, other.method, key=METHODS.index)
        if method == "approximate":
            return approximate(value)
        if self.batches and other.batches:
            pairs = zip(self.batches, other.batches, strict=True)
            return from_batches(value, [mine - theirs for mine, theirs in pairs], method)
        return Figure(value, self.low - other.high, self.high - other.low, method)

    def within(self, least: float, most: float) -> "Figure":
        """Cut the figure to the range in which its true value must lie."""
        value, low, high = (min(max(x, least), most) for x in (self.value, self.low, self.high))
        return Figure(value, low, high, self.method, self.batches)


def exact(value: float) -> Figure:
    """A figure with no error beyond rounding."""
    return Figure(float(value), float(value), float(value), "exact")


def approximate(value: float) -> Figure:
    """A figure of a simplified game. It has no interval and never gates CI."""
    return Figure(float(value), float(value), float(value), "approximate")


def from_batches(value: float, batches: Sequence[float], method: Method = "simulated") -> Figure:
    """A sampled figure, with the 95% interval that its `BATCHES` independent estimates give."""
    estimates = tuple(map(float, batches))
    margin = T_95 * stdev(estimates) / sqrt(BATCHES)
    return Figure(float(value), float(value - margin), float(value + margin), method, estimates)


def most_trustworthy(*figures: Figure) -> Figure:
    """Of several figures for one metric, the one to report."""
    return min(figures, key=lambda figure: METHODS.index(figure.method))

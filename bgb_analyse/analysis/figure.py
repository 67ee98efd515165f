"""A figure that knows how far it can be trusted, and arithmetic that keeps that knowledge.

A sampled figure carries `batches`: the same estimate from each of a fixed number of equal shares
of the matches. Share k holds the same dice under any rules, so subtracting share by share gives a
paired interval for a difference, far narrower than the two intervals side by side.

Where the players were trained K times over, share k was played by training k % K. What the shares
differ by between trainings, beyond what they differ by within one, is the luck of training.
"""

from collections.abc import Sequence
from math import gcd, hypot, sqrt
from statistics import fmean, stdev, variance
from typing import Literal, get_args

from msgspec import Struct
from msgspec.structs import replace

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
    trainings: int = 1
    """How many trainings of the players it rests on. With several, the range covers their luck."""
    doubt: str = ""
    """Why it is not settled, and what may settle it. Such a figure is never shown as a number."""

    @property
    def sampled(self) -> bool:
        """Whether more matches would narrow it."""
        return self.method in ("simulated", "chain")

    def __sub__(self, other: "Figure") -> "Figure":
        value = self.value - other.value
        method = max(self.method, other.method, key=METHODS.index)
        if method == "approximate":
            return replace(approximate(value), doubt=self.doubt or other.doubt)
        trainings = shared_trainings(self.trainings, other.trainings)
        if self.batches and other.batches:
            pairs = zip(self.batches, other.batches, strict=True)
            return from_batches(value, [mine - theirs for mine, theirs in pairs], method, trainings)
        return Figure(value, self.low - other.high, self.high - other.low, method, (), trainings)

    @property
    def luck(self) -> float:
        """The part of its margin that training adds."""
        if self.trainings == 1 or not self.batches:
            return 0
        return luck_of_training(*_by_training(self.batches, self.trainings))

    def within(self, least: float, most: float) -> "Figure":
        """Cut the figure to the range in which its true value must lie."""
        value, low, high = (min(max(x, least), most) for x in (self.value, self.low, self.high))
        return replace(self, value=value, low=low, high=high)

    def scaled(self, factor: float, plus: float = 0) -> "Figure":
        """The figure times a number, plus another."""
        value, *ends = (factor * x + plus for x in (self.value, self.low, self.high))
        batches = tuple(factor * batch + plus for batch in self.batches)
        return replace(self, value=value, low=min(ends), high=max(ends), batches=batches)

    def by_training(self) -> list["Figure"]:
        """What each training alone gave, with a range that covers only the luck of its matches."""
        if self.trainings == 1 or not self.batches:
            return [self]
        means, error = _by_training(self.batches, self.trainings)
        return [Figure(x, x - T_95 * error, x + T_95 * error, self.method) for x in means]


def exact(value: float) -> Figure:
    """A figure with no error beyond rounding."""
    return Figure(float(value), float(value), float(value), "exact")


def approximate(value: float) -> Figure:
    """A figure of a simplified game. It has no interval and never gates CI."""
    return Figure(float(value), float(value), float(value), "approximate")


def unsettled(figure: Figure, doubt: str) -> Figure:
    """A figure from players who cannot be trusted. It keeps its value for JSON alone."""
    return replace(approximate(figure.value), doubt=doubt)


def from_batches(
    value: float, batches: Sequence[float], method: Method = "simulated", trainings: int = 1
) -> Figure:
    """A sampled figure, with the 95% interval that its `BATCHES` estimates give."""
    estimates = tuple(map(float, batches))
    if trainings == 1:
        margin = T_95 * stdev(estimates) / sqrt(BATCHES)
    else:
        means, error = _by_training(estimates, trainings)
        margin = hypot(T_95 * error / sqrt(trainings), luck_of_training(means, error))
    low, high = float(value - margin), float(value + margin)
    return Figure(float(value), low, high, method, estimates, trainings)


def shared_trainings(*counts: int) -> int:
    """Players trained twice, among others trained four times, make only two independent tables."""
    return gcd(*(count for count in counts if count > 1)) or 1


def luck_of_training(means: Sequence[float], error: float) -> float:
    """The 95% margin that training adds to the average of the trainings' means, each of which was
    sampled with this standard error."""
    if len(means) == 1:
        return 0
    from scipy.special import stdtrit  # too slow a start for commands that measure nothing

    # On one degree of freedom t is 12.7, and no range from two trainings would say anything.
    t = float(stdtrit(max(len(means) - 1, 2), 0.975))
    return t * sqrt(max(variance(means) - error**2, 0) / len(means))


def _by_training(batches: Sequence[float], trainings: int) -> tuple[list[float], float]:
    """Each training's mean, and the standard error that sampling gives one of them."""
    shares = [batches[training::trainings] for training in range(trainings)]
    return list(map(fmean, shares)), sqrt(fmean(map(variance, shares)) / len(shares[0]))


def most_trustworthy(*figures: Figure) -> Figure:
    """Of several figures for one metric, the one to report."""
    return min(figures, key=lambda figure: METHODS.index(figure.method))

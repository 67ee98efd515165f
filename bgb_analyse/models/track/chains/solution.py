"""What any chain of a track game gives, and how that becomes figures."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from math import gcd, inf

import numpy as np

from bgb_analyse.analysis.evidence import Distribution
from bgb_analyse.analysis.figure import Method
from bgb_analyse.analysis.lengths import QUANTILES, distribution, quantile
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.models.track.chains.graph import Positions

NEGLIGIBLE = 1e-9
"""A chance that an exact figure may leave out."""

_NEARLY_ALL = 0.999
_THOUSANDTHS = 1000


@dataclass(frozen=True)
class Spread:
    """The chance of each multiple of `unit` among matches that finish. It may stop short."""

    chances: Floats
    unit: float = 1

    @property
    def values(self) -> Floats:
        return np.arange(len(self.chances), dtype=np.float64) * self.unit


@dataclass(frozen=True)
class Occupancy:
    """By square, for an average match: the goes that begin there and the seconds spent there."""

    goes: Floats
    seconds: Floats


class Solution(ABC):
    """A solved chain, at one size of table."""

    states: int
    wins: Floats
    """By seat."""
    unfinished: float
    means: dict[str, float]
    """`turns`, `rounds`, `seconds` and any `cards`; empty if no match finishes."""
    goes_afforded: float = inf
    """How many positions `win_chances` can take in reasonable time."""
    overflow: float
    """At most this chance lies past the ceilings."""

    @abstractmethod
    def spread(self, length: str) -> Spread | None:
        """The distribution of one of `means`, unless that is too much work."""

    @abstractmethod
    def occupancy(self) -> Occupancy:
        """Where play goes on, counting a match that cannot end only until that is certain."""

    @abstractmethod
    def stuck_at(self) -> Positions:
        """The likeliest position from which a match cannot be won, given that there is one."""

    @abstractmethod
    def win_chances(self, goes: Positions) -> Floats:
        """`[position, seat]` at the start of some goes, or NaN where the chain cannot say."""


def in_ticks(costs: Floats) -> tuple[Ints, float] | None:
    """Costs as whole multiples of the largest unit that allows it, down to a thousandth."""
    scaled = costs * _THOUSANDTHS
    whole = scaled.round().astype(np.int64)
    if np.abs(scaled - whole).max() > 1e-6:
        return None
    unit = gcd(*np.unique(whole).tolist()) or 1
    return whole // unit, unit / _THOUSANDTHS


def seconds_per_turn(costs: dict[str, Floats]) -> float | None:
    """The time that every go takes, if there is one."""
    each = float(costs["seconds"].max())
    return each if np.array_equal(costs["seconds"], costs["turns"] * each) else None


def length_figures(
    solution: Solution, method: Method
) -> tuple[dict[str, float], dict[str, Distribution], dict[str, Spread]]:
    """Means and quantiles by metric id, distributions by length, and the spreads behind them."""
    values, distributions, spreads = {}, {}, {}
    for length, mean in solution.means.items():
        name, scale = ("length.minutes", 60) if length == "seconds" else (f"length.{length}", 1)
        values[f"{name}.mean"] = mean / scale
        if (spread := solution.spread(length)) is None:
            continue
        spreads[length] = spread
        lengths, chances = spread.values / scale, spread.chances
        for statistic, share in QUANTILES.items():
            if chances.sum() >= share:
                values[f"{name}.{statistic}"] = quantile(lengths, chances, share)
        if (rest := 1 - chances.sum()) <= 1 - _NEARLY_ALL:
            if rest > 10 * NEGLIGIBLE:  # the longest few make one last bar, at their own mean
                far = max(
                    (mean / scale - lengths @ chances) / rest, lengths[-1] + spread.unit / scale
                )
                lengths, chances = np.append(lengths, far), np.append(chances, rest)
            distributions[name] = distribution(lengths, chances, method)
    return values, distributions, spreads

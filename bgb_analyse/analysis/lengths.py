"""Figures of length and of seats that follow from known chances."""

from collections.abc import Sequence

import numpy as np

from bgb_analyse.analysis.evidence import Distribution
from bgb_analyse.analysis.figure import Method
from bgb_analyse.common.arrays import Floats

QUANTILES = {"median": 0.5, "p90": 0.9}
_MOST_BARS = 400


def quantile(values: Floats, chances: Floats, share: float) -> float:
    """The least value that at least `share` of matches stay within."""
    index = np.searchsorted(np.cumsum(chances), share - 1e-12)
    return float(values[min(int(index), len(values) - 1)])


def distribution(values: Floats, chances: Floats, method: Method) -> Distribution:
    """A distribution small enough to keep: neighbouring values merge when there are many."""
    values, chances = values[chances > 1e-12], chances[chances > 1e-12]
    if len(values) > _MOST_BARS:
        span = quantile(values, chances, 0.999) - values[0]
        step = max(np.diff(values).min(), 1e-9)
        width = step * max(1, np.ceil(span / step / _MOST_BARS))
        bars = np.minimum((values - values[0]) / width + 1e-6, _MOST_BARS).astype(int)
        merged, weighted = np.bincount(bars, chances), np.bincount(bars, chances * values)
        chances = merged[merged > 0].astype(float)
        values = weighted[merged > 0] / chances
    return Distribution(tuple(values.tolist()), tuple(chances.tolist()), method)


def seat_chances(wins: Sequence[float] | Floats) -> dict[str, float]:
    """`seat.N.win` and `seat.gap`."""
    seats = {f"seat.{seat}.win": float(win) for seat, win in enumerate(wins, 1)}
    return {**seats, "seat.gap": float(max(wins) - min(wins))}

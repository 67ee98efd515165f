"""Distributions of length, drawn on one set of steps so that they can be compared."""

from collections.abc import Mapping
from itertools import accumulate, count
from math import floor

from bgb_analyse.analysis.evidence import Chart, Distribution, Mark, Series
from bgb_analyse.analysis.figure import METHODS

_MOST_STEPS = 45
_SHOWN = 0.995


class LengthChart(Chart, frozen=True, kw_only=True):
    """A chart whose lines are distributions, so the area under each is shaded."""


def length_chart(
    title: str, length: str, distributions: Mapping[str, Distribution], marks: tuple[Mark, ...] = ()
) -> Chart:
    """Overlay named distributions of a length such as `length.minutes`."""
    noun = length.removeprefix("length.")
    longest = max(map(_far_end, distributions.values()))
    step = _step(longest / _MOST_STEPS, whole=noun != "minutes")
    steps = floor(longest / step) + 2
    xs = tuple(round(step * index, 6) for index in range(steps))
    cut = any(max(found.values) > xs[-1] for found in distributions.values())
    nearest = f"{step:,g} {noun}" if step != 1 else noun.removesuffix("s")
    return LengthChart(
        section="length",
        title=title,
        method=max((found.method for found in distributions.values()), key=METHODS.index),
        caption=f"Matches that finish, to about the nearest {nearest}."
        + " The longest few run off to the right." * cut,
        kind="lines",
        x_label=f"{noun.capitalize()} in a match",
        y_label="Share of matches",
        unit="chance",
        series=tuple(
            Series(name, xs, _shares(found, step, steps)) for name, found in distributions.items()
        ),
        marks=marks,
    )


def _far_end(found: Distribution) -> float:
    shares = zip(found.values, accumulate(found.chances), strict=True)
    return next((value for value, share in shares if share >= _SHOWN), found.values[-1])


def _step(least: float, *, whole: bool) -> float:
    rounded = (digit * 10.0**power for power in count(0 if whole else -1) for digit in (1, 2, 5))
    return next(step for step in rounded if step >= least)


def _shares(found: Distribution, step: float, steps: int) -> tuple[float, ...]:
    """A length between two steps is shared between them. Rounding it to one would draw false teeth
    wherever lengths come in multiples, as they do at a fixed pace."""
    shares = [0.0] * (steps + 1)
    for value, chance in zip(found.values, found.chances, strict=True):
        below, part = divmod(value / step, 1)
        if below < steps:
            shares[int(below)] += chance * (1 - part)
            shares[int(below) + 1] += chance * part
    return tuple(shares[:steps])

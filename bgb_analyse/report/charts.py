"""Figures as charts: their series, bars of win chances, and distributions of length."""

from collections.abc import Iterable, Mapping
from itertools import accumulate, count
from math import floor
from typing import Any

from bgb_analyse.analysis.evidence import Chart, Distribution, Mark, Section, Series
from bgb_analyse.analysis.figure import METHODS, Figure, Method

_MOST_STEPS = 45
_SHOWN = 0.995

Bars = Mapping[str, Mapping[Any, Figure]]
"""By series, then by place on the axis."""


def series_of(name: str, figures: Mapping[float | str, Figure]) -> Series:
    """A line or a set of bars, with its intervals."""
    parts = (tuple(getattr(f, part) for f in figures.values()) for part in ("value", "low", "high"))
    return Series(name, tuple(figures), *parts)


def weakest_method(figures: Iterable[Figure]) -> Method:
    """The method by which to label a picture of these figures."""
    return max((figure.method for figure in figures), key=METHODS.index)


def win_bars(
    section: Section,
    title: str,
    caption: str,
    x_label: str,
    bars: Bars,
    players: int,
) -> Chart:
    """Win chances against the fair share."""
    return Chart(
        section=section,
        title=title,
        method=weakest_method(win for wins in bars.values() for win in wins.values()),
        caption=caption,
        kind="bars",
        x_label=x_label,
        y_label="Win chance",
        unit="chance",
        series=tuple(series_of(name, wins) for name, wins in bars.items()),
        marks=(Mark("fair share", "y", 1 / players),),
    )


class LengthChart(Chart, frozen=True, kw_only=True):
    """A chart whose lines are distributions, so the area under each is shaded."""


def length_chart(
    title: str, length: str, distributions: Mapping[str, Distribution], marks: tuple[Mark, ...] = ()
) -> Chart:
    """Overlay named distributions of a length such as `length.minutes`, on one set of steps."""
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

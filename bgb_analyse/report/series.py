"""Figures as the points of a chart."""

from collections.abc import Iterable, Mapping

from bgb_analyse.analysis.evidence import Series
from bgb_analyse.analysis.figure import METHODS, Figure, Method


def series_of(name: str, figures: Mapping[float | str, Figure]) -> Series:
    """A line or a set of bars, with its intervals."""
    parts = (tuple(getattr(f, part) for f in figures.values()) for part in ("value", "low", "high"))
    return Series(name, tuple(figures), *parts)


def weakest_method(figures: Iterable[Figure]) -> Method:
    """The method by which to label a picture of these figures."""
    return max((figure.method for figure in figures), key=METHODS.index)

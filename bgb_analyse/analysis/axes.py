"""What a sweep is asked: the values of each setting, and the goal."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal
from typing import Any, Literal

from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.metrics import Metric
from bgb_analyse.analysis.requirements import Amount, parse_amount
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import shortened
from bgb_analyse.rules.overrides import parse_value

_NUMBER = r" ?(-?\d{1,12}(?:\.\d{1,12})?|-?\.\d{1,12})(%?) ?"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")
_PIECE = re.compile(r""""[^"]*+"?|'[^']*+'?|.""", re.DOTALL)
_STEPS = 4
"""A range of fractions that names no step is cut into this many."""

TOO_MANY = (
    f"A sweep has a limit of {limits.SWEEP_POINTS} points. Take fewer values or longer steps."
)


@dataclass(frozen=True)
class Target:
    """A value for a metric to come near, or the way to push it."""

    metric: str
    goal: Amount | Literal["min", "max"]

    def value(self, metric: Metric) -> float | None:
        """The goal in the metric's unit, if it is a number."""
        return self.goal.of(metric) if isinstance(self.goal, Amount) else None

    def misses(self, figure: Figure, metric: Metric) -> Figure:
        """How far a figure is from the goal: the less, the better."""
        if self.goal == "min":
            return figure
        goal = self.value(metric) or 0
        sign = -1 if self.goal == "max" or figure.value < goal else 1
        return figure.scaled(sign, -sign * goal)


def parse_target(text: str) -> Target:
    """Read `METRIC=NUMBER`, `METRIC=min` or `METRIC=max`."""
    name, _, goal = (part.strip() for part in text.lower().partition("="))
    if goal in ("min", "max"):
        return Target(name, "min" if goal == "min" else "max")
    if not (amount := parse_amount(goal)):
        raise InputError(
            f"Cannot read the target '{shortened(text, 80)}'. "
            "Write METRIC=NUMBER, METRIC=min or METRIC=max, as in length.minutes.mean=10."
        )
    return Target(name, amount)


def parse_values(text: str) -> list[Any]:
    """Read values and ranges parted by commas: `false,true`, `2..5`, `0..1:0.25`, `[3,2],[2,3]`."""
    values: list[Any] = []
    for item in _items(text):
        if not item.strip():
            raise InputError(f"'{shortened(text, 80)}' lacks a value. Write 2..5, or false,true.")
        found = _RANGE.fullmatch(item)
        values += _range(found) if found else [parse_value(item)]
        if len(values) > limits.SWEEP_POINTS:
            raise InputError(TOO_MANY)
    return values


def _items(text: str) -> Iterator[str]:
    """Split at the commas that are outside brackets and quotes."""
    start = depth = 0
    for piece in _PIECE.finditer(text):
        depth += (piece[0] in "[{") - (piece[0] in "]}")
        if piece[0] == "," and not depth:
            yield text[start : piece.start()]
            start = piece.end()
    yield text[start:]


def _range(found: re.Match[str]) -> list[int | float]:
    first, last, *given = (
        Decimal(found[n]) / (100 if found[n + 1] else 1) for n in (1, 3, 5) if found[n]
    )
    whole = not re.search(r"%|(?<!\.)\.\d", found[0])
    step = given[0] if given else Decimal(1) if whole else (last - first) / _STEPS or Decimal(1)
    if last < first or step <= 0:
        raise InputError(f"The range '{found[0]}' must rise, as in 2..5 or 0..1:0.25.")
    if (last - first) / step >= limits.SWEEP_POINTS:
        raise InputError(TOO_MANY)
    numbers = (first + n * step for n in range(int((last - first) / step) + 1))
    return [int(number) if number == int(number) else float(number) for number in numbers]

"""Figures over a grid of settings, and the settings that come nearest to a goal."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from typing import Any, Literal

from msgspec import structs

from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.executor import executor
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.judgement import sign_of
from bgb_analyse.analysis.metrics import Metric
from bgb_analyse.analysis.requirements import Amount, parse_amount
from bgb_analyse.analysis.result import Table, featured_size
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.progress import tracked
from bgb_analyse.common.text import shortened
from bgb_analyse.rules.overrides import parse_value
from bgb_analyse.rules.settle import Rules

_NUMBER = r" ?(-?\d{1,12}(?:\.\d{1,12})?|-?\.\d{1,12})(%?) ?"
_RANGE = re.compile(rf"{_NUMBER}\.\.{_NUMBER}(?::{_NUMBER})?")
_PIECE = re.compile(r""""[^"]*+"?|'[^']*+'?|.""", re.DOTALL)
_STEPS = 4
"""A range of fractions that names no step is cut into this many."""

_CLOSE = 0.1
"""A runner-up trails by no more than this share of the goal, or than the winner misses it by."""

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


@dataclass(frozen=True)
class Point:
    """One combination of the varied settings."""

    settings: Mapping[str, Any]
    rules: Rules | None
    problem: str = ""
    """Why it has no rules: these values cannot go together."""
    tables: Mapping[int, Table] = field(default_factory=dict)

    def figure(self, metric: str, players: int | None) -> Figure | None:
        """The figure at a table size; with no size, at the one size that the point has."""
        table = self.tables.get(players or next(iter(self.tables), 0))
        return table.metrics.get(metric) if table else None

    def settled(self, metric: str, players: int | None) -> Figure | None:
        """The same, if it is fit to draw or to choose by."""
        figure = self.figure(metric, players)
        return None if figure and figure.doubt else figure


@dataclass(frozen=True)
class Nearest:
    """The point that came nearest to the goal at one table size."""

    players: int | None
    point: Point
    figure: Figure
    again: Figure | None
    """On fresh seeds: the best of many sampled figures tends to have been lucky."""
    rivals: tuple[Point, ...]
    """Those that are not clearly further from the goal."""
    runner_up: Point | None = None
    """The next nearest, if it is close."""


@dataclass(frozen=True)
class Sweep:
    """Some metrics over one or two settings."""

    rules: Rules
    """Those of the first point that can be played."""
    budget: Budget
    axes: Mapping[str, Sequence[Any]]
    metrics: Sequence[Metric]
    points: Sequence[Point]
    """In the order of the axes' values, the last axis changing fastest."""
    target: Target | None = None
    nearest: Sequence[Nearest] = ()
    command: str = ""

    @property
    def sizes(self) -> list[int | None]:
        """The table sizes, the featured one first; `None` alone when `players` is being varied."""
        sizes = tuple(sorted({size for point in self.points for size in point.tables}))
        if "players" in self.axes:
            return [None]
        return [*sorted(sizes, key=lambda size: size != featured_size(sizes))]


def measure_points(
    analyst: Analyst, points: Sequence[Point], metrics: Sequence[Metric]
) -> list[Point]:
    """Make only the studies that these metrics need. Each is cached as soon as it is done."""
    studies = list(dict.fromkeys(study for metric in metrics for study in metric.studies))
    jobs = [(n, p.rules, size) for n, p in enumerate(points) if p.rules for size in p.rules.sizes]
    done = executor().map(lambda job: analyst.table(job[1], job[2], studies), jobs)
    tables: list[dict[int, Table]] = [{} for _ in points]
    for (index, _, size), table in zip(jobs, tracked(done, len(jobs), "Sweeping"), strict=True):
        # A sweep draws no point's own pictures, and hundreds of them would add up.
        bare = {n: structs.replace(e, exhibits=(), clock=None) for n, e in table.studies.items()}
        tables[index][size] = replace(table, studies=bare)
    return [replace(point, tables=own) for point, own in zip(points, tables, strict=True)]


def find_nearest(analyst: Analyst, sweep: Sweep, target: Target) -> list[Nearest]:
    """For each table size the point nearest to the goal, measured again on fresh seeds."""
    metric = analyst.model.declared[target.metric]
    fresh = replace(analyst, budget=replace(analyst.budget, seed=fresh_seed(analyst.budget.seed)))

    def nearest(players: int | None) -> Nearest | None:
        found = [
            (target.misses(figure, metric), point, point.rules, figure)
            for point in sweep.points
            if point.rules and (figure := point.settled(metric.id, players))
        ]
        if not found:
            return None
        (least, point, rules, figure), *others = sorted(found, key=lambda each: each[0].value)
        rivals = tuple(other for miss, other, *_ in others if sign_of(miss - least) != "gains")
        again = None
        if figure.sampled:
            again = fresh.table(rules, players or rules.sizes[0], metric.studies).metrics.get(
                metric.id
            )
        goal = target.value(metric)
        slack = max(_CLOSE * abs(goal or figure.value), 0 if goal is None else least.value)
        close = (
            p for miss, p, *_ in others[:1] if p in rivals or miss.value - least.value <= slack
        )
        return Nearest(players, point, figure, again, rivals, next(close, None))

    sizes = sweep.sizes
    return list(
        filter(None, tracked(executor().map(nearest, sizes), len(sizes), "Measuring again"))
    )


def fresh_seed(seed: int) -> int:
    """A seed as far as can be from this one."""
    return seed ^ (1 << 31)

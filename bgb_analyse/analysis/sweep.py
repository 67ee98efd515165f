"""Figures over a grid of settings, and the settings that come nearest to a goal."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.axes import Target
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.judgement import sign_of
from bgb_analyse.analysis.metrics import Metric
from bgb_analyse.analysis.result import Table, featured_size
from bgb_analyse.common.progress import tracked
from bgb_analyse.common.threads import in_parallel
from bgb_analyse.rules.settle import Rules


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
    done = in_parallel(lambda job: analyst.table(job[1], job[2], studies), jobs)
    tables: list[dict[int, Table]] = [{} for _ in points]
    for (index, _, size), table in zip(jobs, tracked(done, len(jobs), "Sweeping"), strict=True):
        tables[index][size] = table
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
        return Nearest(players, point, figure, again, rivals)

    sizes = sweep.sizes
    return list(filter(None, tracked(in_parallel(nearest, sizes), len(sizes), "Measuring again")))


def fresh_seed(seed: int) -> int:
    """A seed as far as can be from this one."""
    return seed ^ (1 << 31)

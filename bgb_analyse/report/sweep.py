"""A sweep as text, a page, CSV and JSON."""

import csv
import io
from collections.abc import Callable, Iterator
from typing import Any

from bgb_analyse.analysis.comparison import unit_of_change
from bgb_analyse.analysis.evidence import Cell, Chart, HeatMap, Mark
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.fit_wording import playtest_notes
from bgb_analyse.analysis.metrics import Metric
from bgb_analyse.analysis.rounding import SCALES, Rounded, clear_of, like, step_of
from bgb_analyse.analysis.sweep import Nearest, Point, Sweep, fresh_seed
from bgb_analyse.analysis.wording import about, count_of, show, show_fully
from bgb_analyse.common.text import shortened
from bgb_analyse.common.toml import as_toml
from bgb_analyse.report.charts import series_of, weakest_method
from bgb_analyse.report.comparison import doubts
from bgb_analyse.report.document import SCHEMA_VERSION, Document, figure_document
from bgb_analyse.report.explanation import columns
from bgb_analyse.report.page import render
from bgb_analyse.report.tables import Rows
from bgb_analyse.report.text import for_csv

_MOST_RIVALS = 3


def sweep_lines(sweep: Sweep) -> Iterator[str]:
    """For the terminal: the goal's winners, then every point at the featured table size."""
    yield f"Swept: {sweep.rules.title} ({sweep.rules.basis})"
    if sweep.target:
        yield ""
        yield f"{_goal(sweep)}:"
        yield from (f"  {_winner(sweep, nearest)}" for nearest in sweep.nearest)
    yield ""
    players = sweep.sizes[0]
    if players:
        yield f"With {count_of(players, 'player')}:"
    table = _rows(sweep, players)
    shown = (
        [c if isinstance(c, str) else show_fully(c.figure, c.unit) for c in row]
        for row in table.rows
    )
    yield from columns([[*sweep.axes, *(metric.label for metric in sweep.metrics)], *shown], 60)
    yield ""
    yield from (f"Note: {caution}" for caution in _cautions(sweep))


def render_sweep(sweep: Sweep) -> str:
    """One offline HTML page: lines for one setting, and heat maps for two."""
    draw = _lines if len(sweep.axes) == 1 else _heat_maps
    return render(
        "sweep.html",
        sweep=sweep,
        goal=_goal(sweep),
        winners=[_winner(sweep, nearest) for nearest in sweep.nearest],
        cautions=list(_cautions(sweep)),
        pictures={metric.label: list(draw(sweep, metric)) for metric in sweep.metrics},
        listings={_size(players): _rows(sweep, players) for players in sweep.sizes},
    )


def sweep_csv(sweep: Sweep) -> str:
    """A row for each point, table size and metric. Chances run from 0 to 1."""
    names = [name for name in sweep.axes if name != "players"]
    rows: list[list[Any]] = [[*names, "players", "metric", "value", "low", "high", "method"]]
    for point in sweep.points:
        for players in point.tables:
            rows += [
                [
                    *(_typed(point.settings[name]) for name in names),
                    players,
                    name,
                    *(figure.value, figure.low, figure.high, figure.method),
                ]
                for name, figure in _figures(sweep, point, players).items()
            ]
    text = io.StringIO()
    csv.writer(text, lineterminator="\n").writerows(
        [for_csv(str(cell)) for cell in row] for row in rows
    )
    return text.getvalue()


def sweep_document(sweep: Sweep) -> Document:
    """What `sweep --json` gives."""

    def point_document(point: Point) -> Document:
        tables = {
            str(players): {
                "metrics": {
                    name: figure_document(f) for name, f in _figures(sweep, point, players).items()
                }
            }
            for players in point.tables
        }
        return {
            "settings": dict(point.settings),
            "tables": tables,
            "problem": point.problem or None,
        }

    def nearest_document(nearest: Nearest) -> Document:
        return {
            "players": nearest.players or nearest.point.settings["players"],
            "settings": dict(nearest.point.settings),
            "figure": figure_document(nearest.figure),
            "again": figure_document(nearest.again) if nearest.again else None,
            "rivals": [dict(rival.settings) for rival in nearest.rivals],
            "runner_up": dict(nearest.runner_up.settings) if nearest.runner_up else None,
        }

    target = sweep.target and {
        "metric": sweep.target.metric,
        "goal": _goal_value(sweep) if _goal_value(sweep) is not None else sweep.target.goal,
        "fresh_seed": fresh_seed(sweep.budget.seed),
        "nearest": [nearest_document(nearest) for nearest in sweep.nearest],
    }
    return {
        "schema_version": SCHEMA_VERSION,
        "title": sweep.rules.title,
        "model": sweep.rules.model,
        "basis": sweep.rules.basis,
        "seed": sweep.budget.seed,
        "vary": dict(sweep.axes),
        "notes": list(_cautions(sweep)),
        "target": target,
        "points": [point_document(point) for point in sweep.points],
    }


def _typed(value: Any) -> str:
    return value if isinstance(value, str) else as_toml(value)


def _settings(point: Point) -> str:
    return " and ".join(
        f"{name}={shortened(_typed(value), 60)}" for name, value in point.settings.items()
    )


def _size(players: int | None) -> str:
    return count_of(players, "player") if players else ""


def _figures(sweep: Sweep, point: Point, players: int) -> dict[str, Figure]:
    return {m.id: figure for m in sweep.metrics if (figure := point.figure(m.id, players))}


def _goal_value(sweep: Sweep) -> float | None:
    return sweep.target.value(sweep.metrics[0]) if sweep.target else None


def _goal(sweep: Sweep) -> str:
    metric, goal = sweep.metrics[0], _goal_value(sweep)
    if goal is not None:
        return f"Nearest to {_as_asked(goal, metric)} ({about(metric)})"
    way = "highest" if sweep.target and sweep.target.goal == "max" else "lowest"
    return f"The {way} figure for {about(metric)}"


def _as_asked(goal: float, metric: Metric) -> str:
    """The goal is the user's own number, so it is never rounded."""
    return show(_goal_figure(goal, metric), metric.unit)


def _goal_figure(goal: float, metric: Metric) -> Figure:
    shown = round(goal * SCALES[metric.unit], 6)
    step = 10.0 ** -len(f"{shown:f}".rstrip("0").partition(".")[2])
    return Rounded(goal, goal, goal, "exact", shown=shown, step=step)


def _against_goal(sweep: Sweep, figure: Figure) -> tuple[str, Figure]:
    """With the figure as rounded. Such as "9.3 minutes (…), 0.7 minutes under the target"."""
    metric, goal = sweep.metrics[0], _goal_value(sweep)
    if goal is None:
        return show_fully(figure, metric.unit), figure
    if figure.low - 1e-9 <= goal <= figure.high + 1e-9:
        on = "on target" if figure.low == figure.high else "on target as far as can be told"
        return f"{show_fully(figure, metric.unit)}, {on}", figure
    scale, asked = SCALES[metric.unit], _goal_figure(goal, metric)
    step = min(step_of(figure, metric.unit), step_of(asked, metric.unit))
    shown, step = clear_of([goal], figure.value, step, metric.unit)
    found = Rounded(figure.value, figure.low, figure.high, figure.method, shown=shown, step=step)
    miss = abs(shown - goal * scale)
    size = miss / scale
    by = Rounded(size, size, size, "exact", shown=miss, step=step)
    side = "over" if figure.value > goal else "under"
    missed = f"{show(by, unit_of_change(metric.unit))} {side} the target"
    return f"{show_fully(found, metric.unit)}, {missed}", found


def _winner(sweep: Sweep, nearest: Nearest) -> str:
    metric, second = sweep.metrics[0], nearest.runner_up
    told, shown = _against_goal(sweep, nearest.figure)
    text = f"{_settings(nearest.point)} gives {told}"
    if nearest.again:
        again = like(nearest.again, shown, metric.unit)
        text += f"; on fresh seeds, {show_fully(again, metric.unit)}"
    if second and (figure := second.figure(metric.id, nearest.players)):
        text += f". Close behind{', and not clearly worse' * (second in nearest.rivals)}: "
        text += f"{_settings(second)} gives {_against_goal(sweep, figure)[0]}"
    if others := [rival for rival in nearest.rivals if rival is not second]:
        more = len(others) - _MOST_RIVALS
        rivals = [*map(_settings, others[:_MOST_RIVALS]), *[f"{more} more"] * (more > 0)]
        text += f". Also not clearly worse: {'; '.join(rivals)}"
    return f"With {_size(nearest.players)}, {text}." if nearest.players else f"{text}."


def _cautions(sweep: Sweep) -> Iterator[str]:
    yield from doubts(sweep.rules)
    yield from playtest_notes(sweep.rules, "every variant")
    for point in sweep.points:
        if point.problem:
            yield f"{_settings(point)} cannot be played. {point.problem}"
    labels = {metric.id: about(metric) for metric in sweep.metrics}
    in_doubt = [
        f"Not settled at {_settings(point)} with {_size(players)}: {labels[name]}. {figure.doubt}"
        for point in sweep.points
        for players in point.tables
        for name, figure in _figures(sweep, point, players).items()
        if figure.doubt
    ]
    if in_doubt:
        yield f"{in_doubt[0]} What is not settled is neither drawn nor chosen."
    endless = [
        point
        for point in sweep.points
        if any(
            (chance := point.figure("unfinished", n)) and chance.value > 1e-9 for n in point.tables
        )
    ]
    if endless:
        yield (
            f"Some matches do not finish in {count_of(len(endless), 'variant')}, such as "
            f"{_settings(endless[0])}. Lengths count only those that finish; "
            "--metric unfinished shows the rest."
        )


def _rows(sweep: Sweep, players: int | None) -> Rows:
    rows = [
        (
            *(shortened(_typed(value), 60) for value in point.settings.values()),
            *(
                Cell(_as_told(sweep, m, figure), m.unit)
                if (figure := point.figure(m.id, players))
                else "none"
                for m in sweep.metrics
            ),
        )
        for point in sweep.points
    ]
    return Rows((*sweep.axes, *(metric.label for metric in sweep.metrics)), rows)


def _as_told(sweep: Sweep, metric: Metric, figure: Figure) -> Figure:
    """Rounded as it is beside the goal, so that it has one value throughout."""
    is_judged = metric is sweep.metrics[0] and not figure.doubt
    return _against_goal(sweep, figure)[1] if is_judged else figure


def _found(sweep: Sweep, metric: Metric, players: int | None) -> list[tuple[Point, Figure]]:
    return [(p, figure) for p in sweep.points if (figure := p.settled(metric.id, players))]


def _finding(found: list[tuple[Point, Figure]], metric: Metric, players: int | None) -> str:
    """Names the extremes only when their intervals part, as they were picked after the fact."""
    (low_point, low), (high_point, high) = (
        pick(found, key=lambda each: each[1].value) for pick in (min, max)
    )
    opening = f"With {_size(players)} it" if players else "It"
    if high.low <= low.high + 1e-9:
        return f"{opening} shows no clear change, at about {show(low, metric.unit)}"
    return (
        f"{opening} runs from {show(low, metric.unit)} at {_settings(low_point)} "
        f"to {show(high, metric.unit)} at {_settings(high_point)}"
    )


def _lines(sweep: Sweep, metric: Metric) -> Iterator[Chart]:
    [(name, values)] = sweep.axes.items()
    numeric = all(type(value) in (int, float) for value in values)
    place: Callable[[Any], float | str] = float if numeric else _typed
    by_size = {n: found for n in sweep.sizes if (found := _found(sweep, metric, n))}
    if not by_size:
        return
    lines = []
    for players in sorted(by_size, key=lambda n: n or 0):
        drawn = {place(point.settings[name]): figure for point, figure in by_size[players]}
        drawn = dict(sorted(drawn.items())) if numeric else drawn
        lines.append(series_of(_size(players) or metric.label, drawn))
    featured, goal = next(iter(by_size)), _goal_value(sweep)
    yield Chart(
        section="assumptions",
        title=_finding(by_size[featured], metric, featured),
        method=weakest_method(figure for found in by_size.values() for _, figure in found),
        kind="lines",
        x_label=name,
        y_label=metric.label,
        unit=metric.unit,
        series=tuple(lines),
        marks=(Mark("goal", "y", goal),) if goal is not None and metric is sweep.metrics[0] else (),
    )


def _heat_maps(sweep: Sweep, metric: Metric) -> Iterator[HeatMap]:
    (x_name, xs), (y_name, ys) = sweep.axes.items()
    for players in sweep.sizes:
        if found := _found(sweep, metric, players):
            figures = [point.settled(metric.id, players) for point in sweep.points]
            cells = [figure.value if figure else None for figure in figures]
            yield HeatMap(
                section="assumptions",
                title=_finding(found, metric, players),
                method=weakest_method(figure for _, figure in found),
                x_label=x_name,
                y_label=y_name,
                z_label=metric.label,
                unit=metric.unit,
                x=tuple(map(_typed, xs)),
                y=tuple(map(_typed, ys)),
                z=tuple(tuple(cells[row :: len(ys)]) for row in range(len(ys))),
                middle=_goal_value(sweep) if metric is sweep.metrics[0] else None,
            )

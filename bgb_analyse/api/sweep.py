"""Try one or two settings over lists or ranges."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice, product
from math import prod
from pathlib import Path
from typing import Any

from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.checking import confirm_present
from bgb_analyse.analysis.cluster import on_cluster
from bgb_analyse.analysis.metrics import USUAL_METRICS, find_metric
from bgb_analyse.analysis.sweep import (
    TOO_MANY,
    Point,
    Sweep,
    find_nearest,
    measure_points,
    parse_target,
    parse_values,
)
from bgb_analyse.api.options import DEFAULTS, Options, StrPath, one_or_many
from bgb_analyse.api.understand import analyst_for, fitted, load, understand
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.toml import as_toml
from bgb_analyse.design.links import as_typed
from bgb_analyse.rules.settle import Rules


def sweep(
    path: StrPath,
    vary: Mapping[str, str | Iterable[Any]],
    options: Options = DEFAULTS,
    *,
    metrics: str | Iterable[str] = (),
    target: str | None = None,
) -> Sweep:
    """Measure some metrics at every combination of values.

    `vary` gives each setting's values, or text such as "2..5". `target` is text such as
    "length.minutes.mean=10". With neither metrics nor a target, length and fairness are measured.
    """
    axes, metrics = _axes(vary, options), one_or_many(metrics)
    goal = parse_target(target) if target is not None else None
    points = _points(Path(path), axes, options)
    rules = next(point.rules for point in points if point.rules)
    if any(point.rules.model != rules.model for point in points if point.rules):
        raise InputError("These values make games of different models. Use compare for those.")
    analyst = analyst_for(rules, options)
    names = dict.fromkeys([*([goal.metric] if goal else []), *metrics] or _usual(analyst, rules))
    wanted = [find_metric(name, analyst.model.declared) for name in names]
    if goal:
        goal.value(wanted[0])
    flags = [("--vary", f"{name}={_as_typed(vary[name], values)}") for name, values in axes.items()]
    flags += [("--metric", name) for name in metrics] + ([("--target", target)] if target else [])
    command = options.command("sweep", as_typed(Path(path)), *chain(*flags))
    with on_cluster(options.cluster):
        points = measure_points(analyst, points, wanted)
        tables = [table for point in points for table in point.tables.values()]
        for name in names:
            if not any(name in table.metrics for table in tables):
                confirm_present(
                    name, [*tables, analyst.table(rules, rules.sizes[0], ["matches"])], rules
                )
        swept = Sweep(rules, options.budget, axes, wanted, points, goal, command=command)
        return replace(swept, nearest=find_nearest(analyst, swept, goal)) if goal else swept


def _usual(analyst: Analyst, rules: Rules) -> Sequence[str]:
    aim, sides = analyst.aims(rules)
    length, gap = USUAL_METRICS
    return length, *{"together": ["success"], "sides": sides, "none": []}.get(aim, [gap])


def _axes(vary: Mapping[str, str | Iterable[Any]], options: Options) -> dict[str, list[Any]]:
    if not 1 <= len(vary) <= 2:
        raise InputError("Vary one setting or two, as in --vary dice=2..5.")
    axes = {}
    for name, given in vary.items():
        if name in options.flags:
            raise InputError(f"{name} is both set and varied. Leave out one of the two.")
        values = parse_values(given) if isinstance(given, str) else given
        axes[name] = list({as_toml(v): v for v in islice(values, limits.SWEEP_POINTS + 1)}.values())
        if not axes[name]:
            raise InputError(f"{name} has no values. Give at least one.")
    if not all(type(size) is int for size in axes.get("players", ())):
        raise InputError("Vary players by single table sizes, as in players=2..6.")
    if prod(map(len, axes.values())) > limits.SWEEP_POINTS:
        raise InputError(TOO_MANY)
    return axes


def _points(path: Path, axes: Mapping[str, list[Any]], options: Options) -> list[Point]:
    """A pair of values that clash is a gap in the grid; a value that never plays is an error."""
    design, points, errors = load(path, options), [], []
    fit = options.playtests and fitted(understand(design, options), options).playtests
    for values in product(*axes.values()):
        settings = dict(zip(axes, values, strict=True))
        try:
            rules = understand(design, replace(options, settings={**options.settings, **settings}))
        except InputError as error:
            points.append(Point(settings, None, error.message))
            errors.append((settings, error))
        else:
            points.append(Point(settings, rules.at_pace(fit or None)))
    for settings, problem in errors:
        for name, value in settings.items():
            if not any(point.rules and point.settings[name] is value for point in points):
                problem.details += (f"Leave {as_toml(value)} out of the values of {name}.",)
                raise problem
    return points


def _as_typed(given: str | Iterable[Any], values: list[Any]) -> str:
    return given if isinstance(given, str) else ",".join(map(as_toml, values))

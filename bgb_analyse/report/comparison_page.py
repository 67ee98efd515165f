"""The page of a comparison: both sides overlaid in each chart."""

from collections.abc import Iterable, Iterator, Mapping
from difflib import SequenceMatcher, unified_diff

from msgspec.structs import replace

from bgb_analyse.analysis.checking import widened
from bgb_analyse.analysis.comparison import Comparison
from bgb_analyse.analysis.evidence import Cell, Chart, Mark, Section
from bgb_analyse.analysis.figure import METHODS, Figure, Unit
from bgb_analyse.analysis.metrics import TABLES, is_of_a_square
from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.rounding import add_up
from bgb_analyse.analysis.wording import count_of, from_to
from bgb_analyse.common.toml import as_toml
from bgb_analyse.report import comparison as words
from bgb_analyse.report.charts import length_chart, series_of, weakest_method
from bgb_analyse.report.page import render
from bgb_analyse.report.tables import Rows

_MINUTES = "length.minutes.mean"
_MOST_LINES = 6
_MOST_WORDS = 1000
"""Past this, words are matched roughly, as matching them well takes quadratic time."""

Places = Mapping[float | str, tuple[int, str]]
"""The table size and the metric to draw at each x."""


def render_comparison(comparison: Comparison) -> str:
    """One offline HTML page."""
    headlines = words.headline_metrics(comparison)
    old, new = (side.rules.sentences for side in (comparison.before, comparison.after))
    scripts = comparison.before.rules.script_text or comparison.after.rules.script_text
    return render(
        "comparison.html",
        comparison=comparison,
        words=words,
        settings=Rows(
            ("Setting", *comparison.names),
            [(c.name, as_toml(c.before), as_toml(c.after)) for c in comparison.rule_changes],
        ),
        script_edits=[*unified_diff(old, new, *comparison.names, lineterm="")] if scripts else [],
        reworded=[]
        if scripts
        else _marked([s for s in old if s not in new], [s for s in new if s not in old]),
        charts=[]
        if comparison.same_game
        else [
            *_length(comparison),
            *_lying(comparison),
            *_seats(comparison),
            *_own_charts(comparison),
        ],
        headlines={n: _rows(comparison, n, headlines) for n in comparison.changes},
        everything={
            n: _rows(comparison, n, [m for m in comparison.declared if not is_of_a_square(m)])
            for n in comparison.changes
        },
    )


def _marked(*sides: list[str]) -> list[list[tuple[str, bool]]]:
    """Each side's sentences as runs of words, and whether the other side lacks each run."""
    old, new = (" ".join(sentences).split() for sentences in sides)
    edits = SequenceMatcher(None, old, new, autojunk=len(old) > _MOST_WORDS).get_opcodes()
    return [
        [(" ".join(old[a:b]), kind != "equal") for kind, a, b, _, _ in edits if a < b],
        [(" ".join(new[a:b]), kind != "equal") for kind, _, _, a, b in edits if a < b],
    ]


def _sides(comparison: Comparison) -> dict[str, Result]:
    return dict(zip(comparison.names, (comparison.before, comparison.after), strict=True))


def _rows(comparison: Comparison, players: int, names: Iterable[str]) -> Rows:
    rows = []
    for metric in map(comparison.declared.__getitem__, names):
        old, new = comparison.figures(metric.id, players)
        change = ""
        if old and new:
            old, new, by = add_up(old, new, metric.unit, comparison.changes[players][metric.id])
            change = words.change_in_words(by, metric.unit)
        if old or new:
            cells = (Cell(figure, metric.unit) if figure else "none" for figure in (old, new))
            rows.append((metric.label, *cells, change))
    return Rows(("Figure", *comparison.names, "Change"), rows)


def _overlay(
    comparison: Comparison,
    places: Places,
    section: Section,
    labels: tuple[str, str],
    unit: Unit,
    marks: tuple[Mark, ...] = (),
) -> Iterator[Chart]:
    """Bars for both sides, titled by the greatest clear change among them."""
    figures: dict[str, dict[float | str, Figure]] = {
        side: {
            x: result.tables[n].metrics[name]
            for x, (n, name) in places.items()
            if name in result.tables[n].metrics and not result.tables[n].metrics[name].doubt
        }
        for side, result in _sides(comparison).items()
    }
    changes = {
        x: comparison.changes[n][name]
        for x, (n, name) in places.items()
        if name in comparison.changes[n] and not comparison.changes[n][name].doubt
    }
    if len(changes) < 2:
        return
    if section == "fairness":  # of several seats, one is apt to move by chance
        changes = {x: widened(change, "points") for x, change in changes.items()}
    clear = [x for x, change in changes.items() if words.is_clear(change)]
    title = f"{labels[1]}: {words.NO_CLEAR_CHANGE}"
    if clear:
        most = max(clear, key=lambda x: abs(changes[x].value))
        first, second = figures.values()
        span = from_to(first[most], second[most], unit, changes[most]).span
        title = f"{labels[1]} moves most for {most}: {span}"
    yield Chart(
        section=section,
        title=title,
        method=weakest_method(figure for side in figures.values() for figure in side.values()),
        caption=""
        if labels[0] == "Table size"
        else f"With {count_of(comparison.featured, 'player')}.",
        kind="bars",
        x_label=labels[0],
        y_label=labels[1],
        unit=unit,
        series=tuple(series_of(side, found) for side, found in figures.items()),
        marks=marks,
    )


def _length(comparison: Comparison) -> Iterator[Chart]:
    players, stated = comparison.featured, comparison.after.rules.minutes
    spreads = {
        side: spread
        for side, result in _sides(comparison).items()
        if (spread := result.tables[players].distribution("length.minutes"))
    }
    if change := comparison.changes[players].get(_MINUTES):
        way = (
            f"runs {'longer' if change.value > 0 else 'shorter'}"
            if words.is_clear(change)
            else "shows no clear change in length"
        )
        marks = tuple(Mark("stated", "x", at) for at in sorted(set(stated or ())))
        if len(spreads) == 2:
            yield length_chart(f"A {players}-player match {way}", "length.minutes", spreads, marks)
    places: Places = {count_of(n, "player"): (n, _MINUTES) for n in comparison.changes}
    yield from _overlay(comparison, places, "length", ("Table size", "Average length"), "minutes")


def _lying(comparison: Comparison) -> Iterator[Chart]:
    kinds = {"strong": "strong players"} | {table: f"a {table} table" for table in TABLES}
    for metric, label in (
        ("value", "What lying gains a strong player"),
        ("habit", "What everyday lying gains"),
    ):
        places: Places = {
            place: (comparison.featured, f"lying.{metric}.{table}")
            for table, place in kinds.items()
        }
        yield from _overlay(comparison, places, "lying", ("Kind of table", label), "points")


def _seats(comparison: Comparison) -> Iterator[Chart]:
    players = comparison.featured
    places: Places = {
        f"seat {seat}": (players, f"seat.{seat}.win") for seat in range(1, players + 1)
    }
    fair = (Mark("fair share", "y", 1 / players),)
    yield from _overlay(comparison, places, "fairness", ("Seat", "Win chance"), "chance", fair)


def _own_charts(comparison: Comparison) -> Iterator[Chart]:
    """Charts that both sides drew on the same axes. Of many lines, each side's first is kept."""
    old, new = (
        {
            (n, chart.x_label, chart.y_label): chart
            for n, chart in side.exhibits
            if isinstance(chart, Chart)
        }
        for side in _sides(comparison).values()
    )
    for key in (key for key in new if key in old and _alike(old[key], new[key])):
        pair = dict(zip(comparison.names, (old[key], new[key]), strict=True))
        kept = None if len(old[key].series) + len(new[key].series) < _MOST_LINES else 1
        yield replace(
            new[key],
            title=f"{comparison.names[1]}: {new[key].title}",
            caption=f"{comparison.names[0]}: {old[key].title}. {new[key].caption}",
            method=max(old[key].method, new[key].method, key=METHODS.index),
            series=tuple(
                replace(series, name=f"{side}: {series.name}")
                for side, chart in pair.items()
                for series in chart.series[:kept]
            ),
        )


def _alike(old: Chart, new: Chart) -> bool:
    """Bars can stand side by side only where they count the same things."""
    places = [{x for series in chart.series for x in series.x} for chart in (old, new)]
    return new.kind == "lines" or places[0] <= places[1] or places[1] <= places[0]

"""Gather a result's figures into listings and bar charts."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, TypeVar

from bgb_analyse.analysis.evidence import (
    Cell,
    Chart,
    Listing,
    Mark,
    Section,
)
from bgb_analyse.analysis.figure import Figure, Unit
from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.wording import NOT_SETTLED, count_of, show
from bgb_analyse.report.series import series_of, weakest_method
from bgb_analyse.report.tables import Rows
from bgb_analyse.report.verdict import fair_share

Key = TypeVar("Key")

Column = str | Mapping[int, str | Cell]
"""A metric's id, or a cell for each table size."""

Bars = Mapping[str, Mapping[Any, Figure]]
"""By series, then by place on the axis."""


def across(result: Result, metric: str) -> dict[int, Figure]:
    """A metric at each table size that has it."""
    figures = {players: table.metrics.get(metric) for players, table in result.tables.items()}
    return {players: figure for players, figure in figures.items() if figure}


def settled(figures: Mapping[Key, Figure]) -> dict[Key, Figure]:
    """Those that are fit to draw."""
    return {key: figure for key, figure in figures.items() if not figure.doubt}


def fair_shares(sizes: Iterable[int]) -> dict[int, str]:
    """A column of fair shares."""
    return {players: fair_share(players) for players in sizes}


def span(figures: Iterable[Figure], unit: Unit, limits: Sequence[float] = ()) -> str:
    """Such as "4.2 to 16 minutes"."""
    known = sorted((figure for figure in figures if not figure.doubt), key=lambda f: f.value)
    shown = [show(figure, unit, limits=limits) for figure in known] or [NOT_SETTLED]
    least, most = shown[0], shown[-1]
    bare = least if unit == "chance" else least.split(" ")[0]
    return most if least == most else f"{bare} to {most}"


def by_size(
    result: Result, section: Section, title: str, caption: str, columns: Mapping[str, Column]
) -> Iterator[Listing]:
    """A row for each table size. Whatever was not measured is left out."""

    def cells(column: Column) -> Mapping[int, str | Cell]:
        if not isinstance(column, str):
            return column
        return {n: Cell(f, result.declared[column].unit) for n, f in across(result, column).items()}

    filled = {heading: found for heading, column in columns.items() if (found := cells(column))}
    rows = [
        (str(players), *(column.get(players, "") for column in filled.values()))
        for players in result.tables
        if any(players in column for column in filled.values())
    ]
    if rows:
        yield listing(section, title, caption, Rows(("Players", *filled), rows))


def by_metric(result: Result, names: Iterable[str], *, ids: bool = False) -> Rows:
    """A row for each of these metrics that was measured, and a column for each table size."""
    tables = [table.metrics for table in result.tables.values()]
    rows = [
        (
            result.declared[name].label + f" ({name})" * ids,
            *(Cell(t[name], result.declared[name].unit) if name in t else "" for t in tables),
        )
        for name in names
        if any(name in table for table in tables)
    ]
    return Rows(("Figure", *(count_of(players, "player") for players in result.tables)), rows)


def listing(section: Section, title: str, caption: str, table: Rows) -> Listing:
    """Rows as an exhibit."""
    rows = tuple(map(tuple, table.rows))
    figures = [cell.figure for row in rows for cell in row if isinstance(cell, Cell)]
    return Listing(
        section=section,
        title=title,
        method=weakest_method(figures) if figures else "exact",
        caption=caption,
        columns=tuple(table.columns),
        rows=rows,
    )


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

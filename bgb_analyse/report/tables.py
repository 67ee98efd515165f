"""Figures in rows: the table behind each picture, and listings across a result's table sizes."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import TypeVar

from bgb_analyse.analysis.evidence import BoardMap, Cell, Chart, HeatMap, Listing, Section, Series
from bgb_analyse.analysis.figure import Figure, Method, Unit
from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.wording import (
    NOT_SETTLED,
    count_of,
    fair_share,
    show,
    show_range,
    show_value,
)
from bgb_analyse.report.charts import LengthChart, weakest_method

Key = TypeVar("Key")

Column = str | Mapping[int, str | Cell]
"""A metric's id, or a cell for each table size."""


@dataclass(frozen=True)
class Rows:
    """Headed rows, as in a `Listing`."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]


class FigureSeries(Series, frozen=True):
    """A series that keeps its figures, so that each reads as it does on the rest of the page."""

    figures: tuple[Figure, ...] = ()


def methods_in(table: Rows | Listing) -> list[Method]:
    """The methods of a table's figures, the commonest first."""
    cells = (cell for row in table.rows for cell in row if isinstance(cell, Cell))
    methods = Counter(cell.figure.method for cell in cells if not cell.figure.doubt)
    return [method for method, _ in methods.most_common()]


def without_empty_columns(columns: Sequence[str], rows: Sequence[Sequence[str | Cell]]) -> Rows:
    """A heading over nothing would only puzzle."""
    kept = [n for n in range(len(columns)) if n == 0 or any(row[n] != "" for row in rows)]
    return Rows([columns[n] for n in kept], [[row[n] for n in kept] for row in rows])


def point_label(x: float | str) -> str:
    """A place on the x axis."""
    return x if isinstance(x, str) else f"{x:,.6g}"


def points(chart: Chart, series: Series) -> list[str]:
    """Each y of a series in words, with its interval if it has one."""
    if not series.low:
        return [show_value(y, chart.unit, chart.method) for y in series.y]
    ends = zip(series.y, series.low, series.high, strict=True)
    own = series.figures if isinstance(series, FigureSeries) else ()
    figures = own or [Figure(*y, chart.method) for y in ends]
    return [
        f"{show(figure, chart.unit)} ({show_range(figure, chart.unit)})".removesuffix(" ()")
        for figure in figures
    ]


def chart_rows(chart: Chart) -> Rows:
    """A row for each x, and a column for each series."""
    columns = [dict(zip(series.x, points(chart, series), strict=True)) for series in chart.series]
    xs = list(dict.fromkeys(x for column in columns for x in column))
    if not any(isinstance(x, str) for x in xs):
        xs.sort()
    if isinstance(chart, LengthChart):  # its axis starts at nothing, long before any match ends
        xs = [x for x in xs if any(column[x] != "0%" for column in columns)]
    names = [series.name for series in chart.series] if len(columns) > 1 else [chart.y_label]
    rows = [(point_label(x), *(column.get(x, "") for column in columns)) for x in xs]
    return Rows((chart.x_label, *names), rows)


def heat_rows(heat: HeatMap) -> Rows:
    """The grid as it is drawn."""
    rows = [
        (y, *("" if z is None else show_value(z, heat.unit, heat.method) for z in row))
        for y, row in zip(heat.y, heat.z, strict=True)
    ]
    return Rows((heat.y_label, *heat.x), rows[::-1])


def board_rows(board: BoardMap) -> Rows:
    """A row for each square."""
    leads: dict[int, list[str]] = {}
    for start, end in board.jumps:
        leads.setdefault(start, []).append(board.squares[end].name)
    rows = [
        (
            square.name,
            "" if square.value is None else show_value(square.value, board.unit, board.method),
            "; ".join(leads.get(index, ())),
        )
        for index, square in enumerate(board.squares)
    ]
    return Rows(("Square", board.value_label, "Leads to"), rows)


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
    bare = least if unit == "chance" else least.partition(" ")[0]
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

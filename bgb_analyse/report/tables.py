"""The table behind each picture, which reads with scripts off."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

from bgb_analyse.analysis.evidence import BoardMap, Cell, Chart, HeatMap, Listing, Series
from bgb_analyse.analysis.figure import Figure, Method
from bgb_analyse.analysis.wording import show, show_range, show_value


@dataclass(frozen=True)
class Rows:
    """Headed rows, as in a `Listing`."""

    columns: Sequence[str]
    rows: Sequence[Sequence[str | Cell]]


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
    figures = (
        Figure(*y, chart.method) for y in zip(series.y, series.low, series.high, strict=True)
    )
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
    names = [series.name for series in chart.series] if len(columns) > 1 else [chart.y_label]
    rows = [(point_label(x), *(column.get(x, "") for column in columns)) for x in xs]
    return Rows((chart.x_label, *names), rows)


def heat_rows(heat: HeatMap) -> Rows:
    """The grid as it is drawn."""
    rows = [
        (y, *("" if z is None else show_value(z, heat.unit, heat.method) for z in row))
        for y, row in zip(heat.y, heat.z, strict=True)
    ]
    return Rows((f"{heat.y_label} (down) and {heat.x_label} (across)", *heat.x), rows[::-1])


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

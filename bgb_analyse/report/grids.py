"""Heat maps and gains as plain HTML, so that their figures are text at any width."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import ceil

from bgb_analyse.analysis.evidence import Chart, HeatMap
from bgb_analyse.analysis.figure import Figure, Method, Unit
from bgb_analyse.analysis.wording import show, show_range, show_value
from bgb_analyse.report.colours import AMOUNT, BASELINE, SHORTFALL, Shading

_LETTERS_ACROSS = 32
"""Of the labels along a heat map, on a phone."""


@dataclass(frozen=True)
class Bar:
    """A gain or a loss. Places are percentages of the width."""

    label: str
    figure: str
    range: str
    colour: str
    """Grey where its range includes nothing."""
    zero: float
    bar: tuple[float, float]
    whisker: tuple[float, float]


def bars_of(chart: Chart) -> Iterator[Bar]:
    """A bar for each point of each series, all on one scale."""
    figures = [
        (f"{series.name}: {x}" if chart.series[1:] else str(x), Figure(y, low, high, chart.method))
        for series in chart.series
        for x, y, low, high in zip(
            series.x, series.y, series.low or series.y, series.high or series.y, strict=True
        )
    ]
    least, most = min(0, *(f.low for _, f in figures)), max(0, *(f.high for _, f in figures))

    def span(*ends: float) -> tuple[float, float]:
        left, right = sorted(100 * (end - least) / (most - least or 1) for end in ends)
        return round(left, 1), round(right - left, 1)

    for label, figure in figures:
        texts = (
            say(figure, chart.unit, signed=True, tail="none" if chart.unit == "points" else "unit")
            for say in (show, show_range)
        )
        colour = AMOUNT if figure.low > 0 else SHORTFALL if figure.high < 0 else BASELINE
        places = span(0, figure.value), span(figure.low, figure.high)
        yield Bar(label, next(texts), next(texts), colour, span(0, 0)[0], *places)


def shading_of(heat: HeatMap) -> Shading:
    """Over all its cells."""
    return Shading.of((z for row in heat.z for z in row), heat.middle)


def label_stride(heat: HeatMap) -> int:
    """Where columns are narrow, only every so many are labelled."""
    return ceil(len(heat.x) * (1 + max(map(len, heat.x))) / _LETTERS_ACROSS)


def short_value(value: float | None, unit: Unit, method: Method) -> str:
    """With no word after it, to fit in a cell."""
    text = "" if value is None else show_value(value, unit, method)
    return text.replace("under ", "<").replace("over ", ">").split(" ")[0]

"""Charts as plain Plotly data.

The stylesheet colours text and axes, and the series' colours read on light and dark alike, so a
chart never needs redrawing for a theme or for paper. Hover text is written out in full: there is no
template for users' text to get into.
"""

from textwrap import wrap
from typing import Any

from bgb_analyse.analysis.evidence import Chart, Mark, Series
from bgb_analyse.analysis.figure import Unit
from bgb_analyse.analysis.wording import SCALES
from bgb_analyse.report.charts import LengthChart
from bgb_analyse.report.colours import BASELINE, colours_of
from bgb_analyse.report.tables import point_label, points
from bgb_analyse.report.text import for_chart

Plot = dict[str, Any]

_DASHES = ("solid", "dash", "dot", "dashdot", "longdash")
_SYMBOLS = ("circle", "square", "diamond", "triangle-up", "x", "triangle-down", "star")
_PATTERNS = ("", "/", ".", "\\", "x", "-", "+")
_CLEAR = "rgba(0,0,0,0)"
_MOST_MARKERS = 16
_TITLE_LETTERS = 40


def chart_plot(chart: Chart) -> Plot:
    """Lines or bars, told apart by dash, marker or pattern as well as by colour."""
    xs = list(dict.fromkeys(x for series in chart.series for x in series.x))
    named = any(isinstance(x, str) for x in xs)
    x_axis = _axis(chart.x_label) | {"type": "category" if named else "linear", "showgrid": False}
    x_axis["zeroline"] = False
    if not named and len(xs) <= 12 and all(float(x).is_integer() for x in xs):
        x_axis["tickvals"] = xs
    upright = [mark for mark in chart.marks if mark.axis == "x"]
    layout = _layout(x_axis, _axis(chart.y_label, chart.unit) | {"rangemode": "tozero"}) | {
        "showlegend": len(chart.series) > 1 or len(upright) < len(chart.marks),
        "legend": {"orientation": "h", "x": 0, "y": 1.02, "yanchor": "bottom"},
        "bargroupgap": 0.06,
        "bargap": 0.4 if len(xs) <= 12 else 0.08,
        "shapes": [_rule(mark, chart.unit) for mark in chart.marks],
        "annotations": [_flag(mark, index) for index, mark in enumerate(upright)],
    }
    traces = [_trace(chart, series, index, named) for index, series in enumerate(chart.series)]
    return {"data": traces, "layout": layout}


def _trace(chart: Chart, series: Series, index: int, named: bool) -> Plot:
    def nth(choices: tuple[str, ...]) -> str:
        return choices[index % len(choices)]

    colour = colours_of([each.name for each in chart.series])[index]
    trace: Plot = {
        "name": for_chart(series.name),
        "x": [_folded(point_label(x), 18) if named else x for x in series.x],
        "y": [_scaled(y, chart.unit) for y in series.y],
        "hovertext": [
            _hover(series.name, f"{chart.x_label}: {x}", text)
            for x, text in zip(map(point_label, series.x), points(chart, series), strict=True)
        ],
        "hoverinfo": "text",
    }
    if series.low and (series.low, series.high) != (series.y, series.y):
        trace["error_y"] = {
            "array": [
                _scaled(b - a, chart.unit) for a, b in zip(series.y, series.high, strict=True)
            ],
            "arrayminus": [
                _scaled(b - a, chart.unit) for a, b in zip(series.low, series.y, strict=True)
            ],
            "color": BASELINE if chart.kind == "bars" else colour,
            "thickness": 1.2,
            "width": 3 if len(series.x) <= _MOST_MARKERS else 0,
        }
    if chart.kind == "bars":
        pattern = {
            "shape": nth(_PATTERNS),
            "fillmode": "overlay",
            "fgcolor": "#fff",
            "size": 8,
            "solidity": 0.15,
        }
        return trace | {"type": "bar", "marker": {"color": colour, "pattern": pattern}}
    if isinstance(chart, LengthChart):
        trace |= {"fill": "tozeroy", "fillcolor": f"{colour}22"}
    return trace | {
        "type": "scatter",
        "mode": "lines+markers" if len(series.x) <= _MOST_MARKERS else "lines",
        "line": {"color": colour, "dash": nth(_DASHES), "width": 2.2},
        "marker": {"symbol": nth(_SYMBOLS), "size": 7},
    }


def _rule(mark: Mark, unit: Unit) -> Plot:
    """A reference line. A level one is named in the legend, where no bar can hide its name."""
    line = {"type": "line", "line": {"color": BASELINE, "width": 1.5, "dash": "dot"}}
    if mark.axis == "x":
        return line | {"x0": mark.at, "x1": mark.at, "y0": 0, "y1": 1, "yref": "paper"}
    at = _scaled(mark.at, unit)
    named = {"name": for_chart(mark.label), "showlegend": True}
    return line | named | {"y0": at, "y1": at, "x0": 0, "x1": 1, "xref": "paper"}


def _flag(mark: Mark, index: int) -> Plot:
    """An upright line's label. Each is lower than the last, so that they cannot collide."""
    place = {"x": mark.at, "y": 1, "yref": "paper", "yshift": -20 * index}
    return place | {"text": for_chart(mark.label), "showarrow": False, "bgcolor": "#fff"}


def _layout(x_axis: Plot, y_axis: Plot) -> Plot:
    return {
        "height": 320,
        # Room for the usual ticks, or the margins and a legend's wrapping can chase each other.
        "margin": {"l": 68, "r": 14, "t": 12, "b": 8},
        "paper_bgcolor": _CLEAR,
        "plot_bgcolor": _CLEAR,
        "font": {"family": "system-ui, sans-serif", "size": 12},
        "hovermode": "closest",
        "dragmode": False,
        "xaxis": x_axis,
        "yaxis": y_axis,
    }


def _axis(label: str, unit: Unit = "count") -> Plot:
    # A fixed range leaves a finger on the chart free to scroll the page.
    return {
        "title": {"text": _title(label, unit), "standoff": 10},
        "ticksuffix": "%" if unit == "chance" else "",
        "exponentformat": "none",
        "automargin": True,
        "fixedrange": True,
    }


def _title(label: str, unit: Unit) -> str:
    words = {"points": "in 100", "minutes": "minutes"}.get(unit, "")
    unsaid = words not in label.lower()
    return _folded(f"{label} ({words})" if unsaid else label, _TITLE_LETTERS)


def _folded(text: str, letters: int) -> str:
    return "<br>".join(map(for_chart, wrap(text, letters)))


def _hover(*lines: str) -> str:
    return "<br>".join(for_chart(line) for line in lines if line)


def _scaled(value: float, unit: Unit) -> float:
    return float(f"{value * SCALES[unit]:.6g}")

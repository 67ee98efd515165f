"""The board as an exhibit."""

from collections.abc import Iterable
from math import isnan
from typing import Any

from bgb_analyse.analysis.evidence import BoardMap, Square
from bgb_analyse.models.track.describe import spelt_out, told
from bgb_analyse.models.track.rules import TrackRules

MOST_DRAWN = 20_000
"""Naming each square of a longer board would take more time than its picture is worth."""


def board_map(rules: TrackRules, values: Iterable[float], **fields: Any) -> BoardMap:
    """Shade each square, from 0 to the finish, by its value; NaN leaves it blank."""
    layout = rules.layout
    on_board = range(layout.length + (rules.finish != "wrap"))
    squares = tuple(
        _square(rules, square, value) for square, value in zip(on_board, values, strict=False)
    )
    return BoardMap(squares=squares, jumps=tuple(sorted(layout.jumps.items())), **fields)


def _square(rules: TrackRules, square: int, value: float) -> Square:
    layout = rules.layout
    kind, name = layout.labels[layout.kind_of[square]], layout.name(square).capitalize()
    label, level = str(square), 0
    if len(layout.starts) > 1:
        level = sum(square >= start for start in (*layout.starts[1:], layout.length))
        label = "top" if square == layout.length else kind[:4]
    shade = None if isnan(value) else float(value)
    effects = spelt_out(rules, layout.kind_of[square])
    return Square(f"{name}: {told(effects)}" if effects else name, label, level, shade)

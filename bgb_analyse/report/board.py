"""Where each square of a board is drawn: on a spiral if it has levels, else on a winding grid."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from math import ceil, cos, dist, pi, sin, sqrt
from statistics import fmean

from msgspec.structs import replace

from bgb_analyse.analysis.evidence import BoardMap, Square
from bgb_analyse.report.colours import Shading
from bgb_analyse.report.grids import short_value

Point = tuple[float, float]

WIDTH = 600
TYPE_SIZES = {"wide": 12, "narrow": 21}
"""In the board's units. The stylesheet shows the one that comes to about 11 pixels or more."""
_LETTER, _LEADING = 0.68, 1.05
_MOST_TILES = 2_500
_MOST_ARROWS = 60
_MOST_TURNS = 12
"""A spiral of more levels than this would be too thin to read."""


@dataclass(frozen=True)
class Tile:
    """A square's place. `room` is the side of the largest box of text that fits on it."""

    outline: str
    centre: Point
    room: float


@dataclass(frozen=True)
class Arrow:
    """A jump, as two SVG paths."""

    shaft: str
    head: str
    forward: bool


@dataclass(frozen=True)
class Caption:
    """The text on a tile, and the box that it takes."""

    centre: Point
    lines: Sequence[str]
    box: Point
    colour: str


@dataclass(frozen=True)
class Drawing:
    """All that the template needs to draw a board."""

    board: BoardMap
    tiles: Sequence[Tile]
    shading: Shading
    arrows: Sequence[Arrow]
    height: float
    caption: str


def draw_board(whole: BoardMap) -> Drawing:
    """Lay a board out. A very long one is drawn with several squares to a tile."""
    run = max(1, ceil(len(whole.squares) / _MOST_TILES))
    board = whole if run == 1 else _merged(whole, run)
    levels = [len(list(level)) for _, level in groupby(square.level for square in board.squares)]
    spiral = 1 < len(levels) <= _MOST_TURNS
    tiles = list(_spiral(levels) if spiral else _grid(len(board.squares)))
    longest = sorted(board.jumps, key=lambda jump: -abs(jump[1] - jump[0]))[:_MOST_ARROWS]
    arrows = [_arrow(tiles[a], tiles[b], forward=b > a) for a, b in longest if a != b]
    notes = [
        "Play runs from the outside to the centre, and each ring is a level."
        if spiral
        else "Play starts at the bottom and winds upwards.",
        "Solid arrows lead forward, and dashed ones back." * bool(arrows),
        f"Only the {_MOST_ARROWS} longest jumps are drawn." * (len(board.jumps) > _MOST_ARROWS),
        f"Each tile is the average of {run:,} squares." * (run > 1),
    ]
    height = WIDTH if spiral else max((t.centre[1] + t.room / 2 for t in tiles), default=0)
    shading = Shading.of((square.value for square in board.squares), board.middle)
    return Drawing(board, tiles, shading, arrows, height, " ".join(filter(None, notes)))


def key_to_labels(board: BoardMap) -> dict[str, str]:
    """What each mark stands for, where its squares' names all end with the same words."""
    meanings: dict[str, set[str]] = {}
    for square in board.squares:
        meanings.setdefault(square.mark, set()).add(square.name.partition(": ")[2])
    return {
        label: words
        for label, (words, *others) in meanings.items()
        if words not in ("", label) and not others and label
    }


def captions(drawing: Drawing, width: str) -> Iterator[Caption]:
    """What fits on the tiles at a size that can be read. The table behind has the rest."""
    board, size = drawing.board, TYPE_SIZES[width]
    squares, rooms = board.squares, [tile.room for tile in drawing.tiles]

    def fits(text: str, room: float) -> bool:
        return len(text) * size * _LETTER <= room

    marks = [square.mark for square in squares]
    values = [short_value(square.value, board.unit, board.method) for square in squares]
    # A line is written on every tile or on none. Arrows pass behind it, so they need room too.
    extras = [line for line in (marks, values) if any(line) and all(map(fits, line, rooms))]
    most = 1 if drawing.arrows and width == "narrow" else int(min(rooms) / size / _LEADING)
    for index, (square, tile) in enumerate(zip(squares, drawing.tiles, strict=True)):
        if most and square.label and fits(square.label, tile.room):
            lines = [*filter(None, (square.label, *(line[index] for line in extras[: most - 1])))]
            box = max(map(len, lines)) * size * _LETTER + 2, len(lines) * size * _LEADING + 2
            yield Caption(tile.centre, lines, box, drawing.shading.colour(square.value))


def _merged(board: BoardMap, run: int) -> BoardMap:
    def merge(squares: Sequence[Square]) -> Square:
        values = [square.value for square in squares if square.value is not None]
        name = f"{squares[0].name} to {squares[-1].name}"
        return Square(name, "", squares[0].level, fmean(values) if values else None)

    starts = range(0, len(board.squares), run)
    return replace(
        board,
        squares=tuple(merge(board.squares[start : start + run]) for start in starts),
        jumps=tuple(dict.fromkeys((a // run, b // run) for a, b in board.jumps)),
    )


def _grid(count: int) -> Iterator[Tile]:
    columns = 10 * max(1, round(sqrt(count) / 10))
    side = WIDTH / columns
    # A start square that would push every row out of step gets a row of its own.
    skipped = columns - 1 if count % columns == 1 else 0
    rows = ceil((count + skipped) / columns)
    for place in range(skipped, count + skipped):
        row, column = divmod(place, columns)
        backwards = row % 2 != bool(skipped)
        x, y = (columns - 1 - column if backwards else column) * side, (rows - 1 - row) * side
        outline = f"M{x:.1f} {y:.1f}h{side:.1f}v{side:.1f}h{-side:.1f}z"
        yield Tile(outline, (x + side / 2, y + side / 2), side)


def _spiral(levels: Sequence[int]) -> Iterator[Tile]:
    """Each level is one turn. A last level of one square is the centre."""
    rings = levels[:-1] if levels[-1] == 1 else levels
    band = WIDTH / 2 / (len(rings) + 1.7)

    def at(turns: float, inwards: float) -> Point:
        radius = WIDTH / 2 - band * (turns + inwards)
        return WIDTH / 2 + radius * sin(2 * pi * turns), WIDTH / 2 - radius * cos(2 * pi * turns)

    def edge(start: float, span: float, inwards: float) -> list[Point]:
        steps = ceil(span * 90)
        return [at(start + span * step / steps, inwards) for step in range(steps + 1)]

    for ring, count in enumerate(rings):
        for place in range(count):
            start, span = ring + place / count, 1 / count
            corners = edge(start, span, 0) + edge(start, span, 0.92)[::-1]
            centre = at(start + span / 2, 0.46)
            room = min(band * 0.92, 2 * pi * span * dist(centre, (WIDTH / 2, WIDTH / 2)))
            yield Tile(_outline(corners), centre, room)
    if rings is not levels:
        yield Tile(_outline(edge(len(rings), 1, 0)), (WIDTH / 2, WIDTH / 2), band)


def _outline(corners: Sequence[Point]) -> str:
    return "M" + "L".join(f"{x:.1f} {y:.1f}" for x, y in corners) + "z"


def _arrow(start: Tile, end: Tile, *, forward: bool) -> Arrow:
    """A gentle curve that stops short of both labels. Complex numbers do the turning."""
    origin, target = complex(*start.centre), complex(*end.centre)
    way = target - origin
    trim = way * min(0.33, 0.36 * min(start.room, end.room) / abs(way))
    tail, bend, tip = origin + trim, origin + way * (0.5 + 0.1j), target - trim
    barb = 10 * (bend - tip) / abs(bend - tip)
    head = (tip, tip + barb * (1 + 0.45j), tip + barb * (1 - 0.45j))
    shaft = "M{} Q{} {}".format(
        *(f"{z.real:.1f} {z.imag:.1f}" for z in (tail, bend, tip + barb / 2))
    )
    return Arrow(shaft, _outline([(z.real, z.imag) for z in head]), forward)

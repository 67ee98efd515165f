"""What a study finds: figures, findings, and exhibits that the report can draw unaided."""

from typing import Literal

from msgspec import Struct, field, structs

from bgb_analyse.analysis.figure import Figure, Method, Unit

Section = Literal["length", "lying", "progress", "fairness", "blocks", "assumptions", "method"]


class Finding(Struct, frozen=True):
    """Something that needs the designer's eye."""

    kind: str
    """Findings of one kind at several table sizes are told once."""
    headline: str
    detail: str = ""
    serious: bool = False


class Distribution(Struct, frozen=True):
    """The chance of each length, among matches that finish."""

    values: tuple[float, ...]
    chances: tuple[float, ...]
    method: Method


class _Exhibit(Struct, frozen=True, tag=True, kw_only=True):
    section: Section
    title: str
    """States the finding, as a sentence."""
    method: Method
    caption: str = ""
    timed: bool = False
    """Whether it rests on the pace. A page says once what the pace is, so captions do not."""


class Series(Struct, frozen=True):
    """One line or one set of bars."""

    name: str
    x: tuple[float | str, ...]
    y: tuple[float, ...]
    low: tuple[float, ...] = ()
    high: tuple[float, ...] = ()


class Mark(Struct, frozen=True):
    """A labelled reference line, such as the fair share."""

    label: str
    axis: Literal["x", "y"]
    at: float


class Chart(_Exhibit, frozen=True, kw_only=True):
    """Lines or bars. `unit` is that of y. `gains` are a few bars, each read by its sign."""

    kind: Literal["lines", "bars", "gains"]
    x_label: str
    y_label: str
    unit: Unit
    series: tuple[Series, ...]
    marks: tuple[Mark, ...] = ()


class HeatMap(_Exhibit, frozen=True, kw_only=True):
    """A value for each pair of x and y: `z[row of y][column of x]`."""

    x_label: str
    y_label: str
    z_label: str
    unit: Unit
    x: tuple[str, ...]
    y: tuple[str, ...]
    z: tuple[tuple[float | None, ...], ...]
    middle: float | None = None
    """A neutral value, such as the fair share, from which the colours part."""


class Square(Struct, frozen=True):
    """One square of a drawn board."""

    name: str
    """For hover text and the table, such as "Square 45 on level 2: Risk It"."""
    label: str
    """Its number, as the rules give it."""
    level: int = 0
    value: float | None = None
    mark: str = ""
    """At most four characters for what it does, drawn where there is room."""


class BoardMap(_Exhibit, frozen=True, kw_only=True):
    """A board shaded by a value: a spiral if it has levels, else a grid."""

    value_label: str
    unit: Unit
    squares: tuple[Square, ...]
    jumps: tuple[tuple[int, int], ...] = ()
    """From and to, as indices of `squares`."""
    middle: float | None = None


class Cell(Struct, frozen=True):
    """A figure in a listing."""

    figure: Figure
    unit: Unit
    signed: bool = False


class Listing(_Exhibit, frozen=True, kw_only=True):
    """A plain table."""

    columns: tuple[str, ...]
    rows: tuple[tuple[str | Cell, ...], ...]


Exhibit = Chart | HeatMap | BoardMap | Listing


class Clock(Struct, frozen=True):
    """The counts behind a study's figures of time. They give those figures at any other pace."""

    pace: tuple[float, ...]
    """What each part of a time was multiplied by."""
    trainings: int
    sums: dict[str, list[list[float]]]
    """By metric id, as a `Tally` holds them."""
    matches: bytes
    """Compressed: the parts of each finished match's length, and its training."""


class Evidence(Struct, frozen=True):
    """The outcome of one study at one table size."""

    figures: dict[str, Figure] = field(default_factory=dict)
    """By metric id."""
    distributions: dict[str, Distribution] = field(default_factory=dict)
    """By `length.turns`, `length.rounds`, `length.minutes` or `length.cards`."""
    exhibits: tuple[Exhibit, ...] = ()
    findings: tuple[Finding, ...] = ()
    notes: tuple[str, ...] = ()
    """For the report's Method section: how the figures were got, or why some are missing."""
    clock: Clock | None = None
    paying_lies: str = ""
    """From `lies`: which lies pay and which lose, in a sentence. The first exhibit shows it."""

    def followed_by(self, other: "Evidence") -> "Evidence":
        """With the other's exhibits and notes after its own."""
        exhibits, notes = self.exhibits + other.exhibits, self.notes + other.notes
        sentence = self.paying_lies or other.paying_lies
        return structs.replace(self, exhibits=exhibits, notes=notes, paying_lies=sentence)

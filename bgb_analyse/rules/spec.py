"""What a model tells this package about itself, and what it makes of a design."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal

from bgb_analyse.common import limits
from bgb_analyse.design.design import Design
from bgb_analyse.rules.presets import Preset
from bgb_analyse.rules.setting import Setting, SettingError, Values
from bgb_analyse.rules.shared import SHARED_SETTINGS

Source = Literal["stated", "answer", "preset", "assumed", "override", "fitted"]
Basis = Literal["as-written", "partial", "configured", "sketch"]

SCRIPT = "script"
"""The model of every rule script."""
PLAY = "play"
"""The model of a canvas as the builder's Play screen plays it."""


@dataclass(frozen=True)
class ScriptText:
    """A rule script, and where it was found."""

    text: str
    path: Path
    origin: str
    """The place in words, such as "mia.rules" or "the bgb-rules fence"."""
    first_line: int = 1

    @property
    def lines(self) -> list[str]:
        """Its lines, with no tabs and no space at their ends."""
        return [line.rstrip() for line in self.text.rstrip().expandtabs(4).split("\n")]

    @property
    def numbered(self) -> list[str]:
        """Its lines, each after the number that messages give it."""
        width = len(str(self.first_line + len(self.lines) - 1))
        numbers = enumerate(self.lines, self.first_line)
        return [f"{number:>{width}}  {line}".rstrip() for number, line in numbers]


@dataclass(frozen=True)
class Settled:
    """A setting's value and where it came from."""

    value: Any
    source: Source
    line: int | None = None
    """In the design file."""
    origin: str = ""
    """The quoted words, the answer, or the name of the preset, file or flag."""
    assumed: tuple[str, ...] = ()
    """The dotted parts that are only a preset's guess, whatever the source of the rest."""


@dataclass(frozen=True)
class Omission:
    """Something in the design that the analysis leaves out."""

    text: str
    reason: str
    line: int | None = None


@dataclass(frozen=True)
class Reading:
    """A model's understanding of a design."""

    basis: Basis
    settings: Mapping[str, Settled] = field(default_factory=dict)
    preset: str | None = None
    """A preset that the text confirms. It supplies what the text does not state."""
    not_modelled: tuple[Omission, ...] = ()
    notes: tuple[str, ...] = ()
    optional_blocks: tuple[str, ...] = ()
    """For a sketch: blocks with a rule that can be taken off and still leave a game."""
    warnings: tuple[str, ...] = ()
    """Added to the design's own."""
    spec: "ModelSpec | None" = None
    """Stands in for the model's, where each game of a model has settings of its own."""
    too_bare: str = ""
    """For a sketch: why it says so little of the design that it must be asked for by name."""


@dataclass(frozen=True)
class Mismatch:
    """Why a design whose blocks suggest a model is not that model's game."""

    reason: str
    """One sentence."""
    details: tuple[str, ...] = ()
    """What was found and what is missing, a line each."""
    is_near: bool = False
    """Given its settings, the model may yet play it."""
    way_out: str = ""
    """For a game that is known for certain: what to do instead. No other model is then heard."""


class ConflictError(SettingError):
    """Settings that are wrong, alone or together. Their sources are added to the message."""

    def __init__(self, message: str, *names: str, key: str = "") -> None:
        super().__init__(message, key)
        self.names = names


Reader = Callable[[Design], Reading | Mismatch | None]
"""Gives `None` when the design's blocks do not even suggest the model."""


@dataclass(frozen=True)
class ModelSpec:
    """A model's settings and how it reads a design. Nothing here may import numpy or numba."""

    name: str
    summary: str
    settings: Sequence[Setting]
    """Its own, `table.*` and `pace.*` among them."""
    read: Reader
    describe: Callable[[Values], Sequence[str]]
    """The rules as sentences that people could play from."""
    sketch: Reader = lambda design: None
    presets: Mapping[str, Preset] = field(default_factory=dict)
    read_preset: Callable[[str], Reading] = lambda name: Reading("configured")
    why_no_preset: Callable[[str], str] = lambda name: ""
    """For a game that it knows by this name and cannot play: the reason, and the way out."""
    check: Callable[[Values], object] = lambda values: None
    """Raises `ConflictError` for values that cannot be played."""
    sizes: Callable[[Values], range] = lambda values: range(1, limits.PLAYERS + 1)
    """The table sizes at which the game can be played."""
    blocks: Mapping[str, str] = field(default_factory=dict)
    """The rule that a sketch gives each block, in a few words."""
    notes: Sequence[str] = ()
    """Said of every game of this model."""
    caveats: Sequence[str] = ()
    """How its players fall short. Comparisons and sweeps say so too."""
    remarks: Callable[[Values], Iterable[str]] = lambda values: ()
    """Notes that hold only for some settings."""
    boards: Callable[[Values], Iterable[Values]] = lambda values: ()
    """Where the text leaves the board open: any number that fit it, each as some settings."""
    script: ScriptText | None = None
    """The rule script that it plays."""

    @property
    def declared(self) -> dict[str, Setting]:
        """Every setting that this model takes, by name."""
        return {setting.name: setting for setting in (*SHARED_SETTINGS, *self.settings)}

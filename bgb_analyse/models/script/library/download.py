"""What the library knows of each download: its data file and its script."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any

from bgb_analyse.rules.spec import ScriptText

_FOLDER = Path(__file__).with_name("games")


@dataclass(frozen=True)
class KnownStep:
    """One step of a download."""

    says: str
    """In our own words, for when it is missing."""
    title: Sequence[str]
    sentences: Sequence[str]
    """Each is a digest, then what each of its numbers is: `6`, `goal` or `4*ranks`."""


@dataclass(frozen=True)
class Download:
    """A game of the library. All fields but `id` are the keys of its data file."""

    id: str
    """The builder's."""
    summary: str
    steps: Sequence[KnownStep]
    elsewhere: Sequence[str] = ()
    """Sentences outside the steps, written as those of a step are."""
    notes: Sequence[str] = ()
    """What the text leaves open and no setting decides."""
    guesses: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Each setting that the text leaves open, with its other plausible values."""

    @property
    def script(self) -> ScriptText:
        """Its rules."""
        path = _FOLDER / f"{self.id}.rules"
        return ScriptText(path.read_text(encoding="utf-8"), path, f"the library's {path.name}")


@cache
def downloads() -> tuple[Download, ...]:
    """Every game. No script is read, as few are ever needed."""
    found = []
    for path in sorted(_FOLDER.glob("*.toml")):
        data = tomllib.loads(path.read_text(encoding="utf-8"))
        steps = [KnownStep(**step) for step in data.pop("steps")]
        found.append(Download(path.stem, steps=steps, **data))
    return tuple(found)

"""Known games, each a rules file with an `[about]` table."""

import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from bgb_analyse.common.text import bare_words


@dataclass(frozen=True)
class Preset:
    """A preset file. All fields but `name` and `table` are the keys of its `[about]`."""

    name: str
    table: Mapping[str, Any]
    """The settings, nested as in a rules file."""
    summary: str
    phrases: Sequence[str] = ()
    """A text that holds all of these is this game."""
    notes: Sequence[str] = ()
    """Shown at the top of every report that rests on the preset."""
    notes_on: Mapping[str, str] = field(default_factory=dict)
    """By setting: a note that is shown only while the preset's value, or guess, stands."""
    assumed: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """Settings, or dotted parts of them, that are the preset's own guess. Each has other plausible
    values of the setting, by label."""
    stands_for: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By the title of a library game that it resembles: its own names for that game's settings."""

    def identifies(self, text: str) -> bool:
        """Whether the text holds every phrase, whatever its case, spacing and punctuation."""
        words = bare_words(text)
        return bool(self.phrases) and all(bare_words(phrase) in words for phrase in self.phrases)


def load_presets(folder: Path) -> dict[str, Preset]:
    """Load each `<name>.toml` of a model's folder of presets."""
    presets = {}
    for path in sorted(folder.glob("*.toml")):
        table = tomllib.loads(path.read_text(encoding="utf-8"))
        presets[path.stem] = Preset(path.stem, table, **table.pop("about"))
    return presets

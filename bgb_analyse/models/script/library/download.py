"""What the library knows of each download: its data file and its script."""

import re
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, partial
from itertools import count
from pathlib import Path
from random import Random
from typing import Any

from bgb_analyse.analysis.wording import listed
from bgb_analyse.common.toml import as_toml
from bgb_analyse.models.script.spec import script_spec
from bgb_analyse.rules.setting import Values
from bgb_analyse.rules.spec import ModelSpec, ScriptText

_FOLDER = Path(__file__).with_name("games")
_DIGEST = re.compile(r"[0-9a-f]{12}")


@dataclass(frozen=True)
class KnownStep:
    """One step of a download."""

    sentences: Sequence[str]
    """Each is a digest, then what each of its numbers is: `6`, `goal` or `4*ranks`."""
    title: Sequence[str] = ()
    says: str = ""
    """In our own words, for when it is missing."""


@dataclass(frozen=True)
class Download:
    """A game of the library. All fields but `id` are the keys of its data file."""

    id: str
    """The builder's."""
    summary: str
    steps: Sequence[KnownStep]
    refused: str = ""
    """Why it cannot be played as written. It then has no script."""
    instead: str = ""
    """What its designer can do about that."""
    open_board: bool = False
    """Its players draw the board: see `random_boards`."""
    outside: Sequence[str] = ()
    """Sentences outside the steps, written as those of a step are."""
    notes: Sequence[str] = ()
    """What the text leaves open and no setting decides."""
    notes_on: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """By setting: notes that hold only while it has the download's value."""
    guesses: Mapping[str, Sequence[Any]] = field(default_factory=dict)
    """Each setting that the text leaves open, with its other plausible values."""

    @property
    def script(self) -> ScriptText:
        """Its rules."""
        path = _FOLDER / f"{self.id}.rules"
        return ScriptText(path.read_text(encoding="utf-8"), path, f"the library's {path.name}")

    @property
    def spec(self) -> ModelSpec:
        """The model that plays it."""
        spec = script_spec(self.script, self.guesses)
        spec = replace(spec, remarks=partial(self._remarks, spec))
        return replace(spec, boards=random_boards) if self.open_board else spec

    def _remarks(self, spec: ModelSpec, values: Values) -> Iterator[str]:
        for name, notes in self.notes_on.items():
            yield from notes if values[name] == spec.declared[name].default else ()
        if self.open_board and not values["jumps"]:
            yield (
                "The text leaves the board to the players, so each match is played on a new random "
                "one, with no two ends on one square and none on the first or last. The figures "
                "are averages over boards. Give your own board as "
                "--set 'jumps={4 = 14, 17 = 7}', or in a rules file."
            )
        kept = [n for n in self.guesses if {} != values[n] == spec.declared[n].default]
        if assumed := [f"{name} = {as_toml(values[name])}" for name in kept]:
            yield (
                "The text leaves some things open. Unless you set them, these are assumed: "
                f"{listed(assumed)}."
            )


def playable() -> list[Download]:
    """The games that have a script."""
    return [game for game in downloads() if not game.refused]


def downloads() -> list[Download]:
    """Every game."""
    return [download(name) for name in _data_files()]


def downloads_with(digests: set[str]) -> list[Download]:
    """The games that have any of these sentences. Searching is far quicker than parsing."""
    files = _data_files().items()
    return [download(name) for name, text in files if digests & {*_DIGEST.findall(text)}]


@cache
def download(name: str) -> Download:
    """One game. Its script is not read, as few are ever needed."""
    data = tomllib.loads(_data_files()[name])
    return Download(name, steps=[KnownStep(**step) for step in data.pop("steps")], **data)


@cache
def _data_files() -> dict[str, str]:
    return {path.stem: path.read_text(encoding="utf-8") for path in sorted(_FOLDER.glob("*.toml"))}


def random_boards(values: Values) -> Iterator[Values]:
    """Snakes and ladders, drawn as the script draws them, unless the designer gave one."""
    ladders, pairs = values["ladders"], values["ladders"] + values["snakes"]
    for seed in count() if pairs and not values["jumps"] else ():
        ends = Random(seed).sample(range(2, values["squares"]), 2 * pairs)
        jumps = (sorted(ends[n::pairs], reverse=n >= ladders) for n in range(pairs))
        yield {"jumps": {str(start): end for start, end in jumps}}

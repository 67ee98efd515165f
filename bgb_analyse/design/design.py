"""What a design file says, with no opinion on what it means."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

Shape = Literal["known-game", "saved", "draft", "script", "plain"]
"""A known-game download, a Save game file, blocks with no saved state, a rule script on its own, or
any other text."""


@dataclass(frozen=True)
class Passage:
    """Some text of the file, and the line on which it starts."""

    text: str
    line: int


@dataclass(frozen=True)
class Step:
    """One item, or one loose paragraph, under "How to play"."""

    title: str
    text: str
    line: int

    def __str__(self) -> str:
        stop = "" if self.title.endswith(("?", "!")) else "."
        return f"{self.title}{stop} {self.text}".strip() if self.title else self.text


@dataclass(frozen=True)
class Design:
    """A design file, read."""

    path: Path
    shape: Shape
    title: str
    text: str = ""
    """The whole file, with LF line ends."""
    header: Mapping[str, Passage] = field(default_factory=dict)
    """Rows such as `- Players: 2`, by lower-case name."""
    introduction: tuple[Passage, ...] = ()
    needs: tuple[Passage, ...] = ()
    steps: tuple[Step, ...] = ()
    blocks: tuple[str, ...] = ()
    """Known block ids, in the order of their slots."""
    answers: Mapping[str, Mapping[str, str]] = field(default_factory=dict)
    """By block id, then question key."""
    narrative: Passage | None = None
    """The designer's "How our game plays" text, less any fence of ours."""
    fence: Passage | None = None
    """The TOML inside a `bgb-analyse` fence."""
    notes: tuple[str, ...] = ()
    """Harmless surprises, such as a block from a newer builder."""
    warnings: tuple[str, ...] = ()
    """Things that the designer should check, such as listed blocks that the state overrules."""
    added: tuple[Step, ...] = ()
    """Text under headings that the builder does not write, each piece titled by its heading."""
    unknown_blocks: tuple[str, ...] = ()
    """Blocks that the vocabulary lacks, as the file names them."""
    script: Passage | None = None
    """The rule script inside a `bgb-rules` fence, or the whole file if it is one."""
    link: str = ""
    """The share link that it came from. `path` is then only a name."""
    margins: tuple[Step, ...] = field(default=(), compare=False)
    """The rest: the builder's own paragraph, headings with no text, and the builder's other
    sections, each piece titled by the plain name of its heading."""

    @property
    def as_typed(self) -> str | Path:
        """What a command calls it."""
        return self.link or self.path

    @property
    def name(self) -> str:
        """The game's name. A Save game file has none, so it goes by the file's."""
        return self.path.stem if self.shape == "saved" else self.title

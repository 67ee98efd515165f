"""Markdown to sections of items.

Only the block structure is parsed. Text stays as it was typed, so it can be quoted back; only
tables are reworded.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from typing import TYPE_CHECKING

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.design.design import Passage

if TYPE_CHECKING:
    from markdown_it import MarkdownIt
    from markdown_it.token import Token


BUILDER_HEADINGS = frozenset(
    {
        "what it shows a designer",
        "what you need",
        "how to play",
        "after playing talk about",
        "where the rules are written down",
        "its blocks",
        "what we want our game to feel like",
        "our game",
        "how our blocks work",
        "how our game plays",
        "what we tested",
        "feedback",
        "saved state",
    }
)
_PUNCTUATION = tuple(".,;:!?*_")
_RULER_CELL = re.compile(r":?-+:?")
_LONGEST_COLUMN_NAME = 40


@dataclass
class Section:
    """A heading, and the list items, paragraphs and lesser headings under it."""

    heading: str
    level: int
    line: int
    items: list[Passage] = field(default_factory=list)

    @property
    def name(self) -> str:
        return plain_name(self.heading)


def plain_name(name: str) -> str:
    """A name without its letter case, punctuation or emphasis."""
    return " ".join(re.findall(r"[^\W_]+", name.lower()))


def heading_of(line: str) -> str | None:
    """The plain name of a `#` heading, if the line is one."""
    return plain_name(line) if line.lstrip().startswith("#") else None


def outline(lines: Sequence[str]) -> list[Section]:
    """Split a file at its headings. The first section is the top: the title and what follows it."""
    if sum(1 for line in lines if line) > limits.DESIGN_LINES:
        raise InputError(
            f"The design is over the limit of {limits.DESIGN_LINES:,} lines. Shorten it."
        )
    sections = [Section("", 1, 1)]
    for level, item in _items(lines):
        current = sections[-1]
        known = plain_name(item.text) in BUILDER_HEADINGS
        if not level:
            current.items.append(item)
        elif len(sections) == 1 and not current.heading and not known:
            current.heading, current.line = item.text, item.line
        elif known or level <= current.level or len(sections) == 1:
            sections.append(Section(item.text, level, item.line))
        else:
            current.items.append(Passage(f"**{item.text}**", item.line))
    return sections


@cache
def _parser() -> "MarkdownIt":
    from markdown_it import MarkdownIt

    # Left out: the rules that would hide text, or take more than linear time.
    parser = MarkdownIt("zero", {"maxNesting": limits.NESTING + 2})
    return parser.enable(["heading", "lheading", "list", "fence", "hr"]).disable("inline")


def _items(lines: Sequence[str]) -> Iterator[tuple[int, Passage]]:
    """Yield each heading with its level, and each outermost item or paragraph with level 0."""
    parts: list[str] = []
    opening: Token | None = None
    for token in _parser().parse("\n".join(lines) + "\n"):
        _check(token)
        if token.type.endswith(("_list_open", "_list_close")) or token.type == "hr":
            continue
        opening = opening or token
        if token.type == "list_item_open" and parts and not parts[-1].endswith(_PUNCTUATION):
            parts[-1] += ";"  # on one line, the items of an inner list must not run together
        if token.content:
            parts.append("\n".join(_tables_as_sentences(token.content.strip())))
        if token.level == opening.level and token.nesting <= 0:
            level = int(opening.tag[1]) if opening.type == "heading_open" else 0
            if parts and opening.map:
                yield level, Passage("\n".join(parts), opening.map[0] + 1)
            parts, opening = [], None


def _check(token: "Token") -> None:
    """Refuse what would make the parser pass over part of the file."""
    start, stop = token.map or (0, 0)
    if token.level >= limits.NESTING:
        raise InputError(
            f"Lists are nested over the limit of {limits.NESTING // 2} deep. Flatten them.",
            line=start + 1,
        )
    if token.type == "fence" and any(
        heading_of(line) in ("how to play", "its blocks") for line in token.content.split("\n")
    ):
        unclosed = token.content.count("\n") == stop - start - 1
        if unclosed:
            raise InputError(
                f"The fence on line {start + 1} hides the rest of the design. "
                f"Close it with a line of {token.markup[:9]}.",
                line=start + 1,
            )


def _tables_as_sentences(text: str) -> Iterator[str]:
    """The lines, with each row of a table as a sentence such as "From: 4, To: 14."."""
    lines = text.split("\n")
    names: list[str] = []
    for line, following in zip(lines, [*lines[1:], ""], strict=True):
        if "|" not in line:
            names = []
            yield line
        elif _is_ruler(following) and not names:
            names = [name[:_LONGEST_COLUMN_NAME] for name in _cells(line)]
        elif not names:
            yield line
        elif not _is_ruler(line):
            yield _sentence(names, _cells(line))


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.strip().removeprefix("|").removesuffix("|").split("|")]


def _is_ruler(line: str) -> bool:
    return "|" in line and all(map(_RULER_CELL.fullmatch, _cells(line)))


def _sentence(names: list[str], cells: list[str]) -> str:
    named = [f"{name}: {cell}" for name, cell in zip(names, cells, strict=False) if cell]
    return ", ".join(named + cells[len(names) :]).removesuffix(".") + "."

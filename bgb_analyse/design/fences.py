"""Find fenced text line by line.

A Markdown parser cannot do this job: one unclosed fence in the designer's own text would hide every
fence after it.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

_FENCE = re.compile(r"\s*+(?:`{3,}+|~{3,}+)\s*+([^`~\s]*+)[^`~]*+")


@dataclass(frozen=True)
class Fence:
    """A fence with a language tag. It takes up `lines[start:stop]`."""

    start: int
    stop: int
    body: str
    closed: bool

    @property
    def line(self) -> int:
        """The number of the body's first line."""
        return self.start + 2


def unfenced(text: str) -> str:
    """Text that may have been pasted with its Markdown fence. Its lines keep their numbers."""
    return "\n".join("" if _FENCE.fullmatch(line) else line for line in text.split("\n"))


def fences(lines: Sequence[str], *tags: str) -> Iterator[Fence]:
    """Yield the fences with one of these tags. No JSON, TOML or script holds a fence itself."""
    marks = [
        (index, mark[1].lower().replace("–", "-"))
        for index, line in enumerate(lines)
        if (mark := _FENCE.fullmatch(line))
    ]
    for (start, tag), (end, end_tag) in pairwise([*marks, (len(lines), "unclosed")]):
        if tag in tags:
            closed = not end_tag
            yield Fence(start, end + closed, "\n".join(lines[start + 1 : end]), closed)

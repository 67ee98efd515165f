"""Markdown tables as prose, so that what reads sentences can read them too."""

import re
from collections.abc import Iterator

_RULER_CELL = re.compile(r":?-+:?")
_LONGEST_COLUMN_NAME = 40


def tables_as_sentences(text: str) -> str:
    """Write each row of a table as a sentence such as "From: 4, To: 14."."""
    return "\n".join(_lines(text.split("\n")))


def _lines(lines: list[str]) -> Iterator[str]:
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

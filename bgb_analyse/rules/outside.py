"""Every passage of a design outside its steps, and how much is asked of it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

from bgb_analyse.common import limits
from bgb_analyse.common.text import shortened
from bgb_analyse.design.canvas import listed_canvas
from bgb_analyse.design.design import Design, Passage, Step
from bgb_analyse.design.loader import SAVED_TITLE
from bgb_analyse.design.outline import plain_name
from bgb_analyse.rules.flavour import Place, is_harmless, terms_of, words_of_play

Part = Literal["step", "title", "version", "needs", "introduction", "added", "aside"]
"""A step's `title` and an `aside`, such as the game's name or commentary, settle nothing."""

OVER_THE_LIMIT = f"It takes the rules over the limit of {limits.RULE_TEXT:,} characters."
IF_NO_RULE = "If it is no rule, put it in a <!-- comment -->."

_SUBTITLE = re.compile(r"\s-+\s|[–—:;,(]")
_ROW = re.compile(r"[*_]*((?:[^\s:.,*_]{1,30} ?){1,3})[*_]*:")
_VERSION_OR_LINK = re.compile(r"(?<=boardgameBuilder)\s+v?\d(?:[.+-]?\w)*|https?://\S+", re.I)
_SECTIONS: dict[str, Place] = {
    "what it shows a designer": "commentary",
    "after playing talk about": "discussion",
    "where the rules are written down": "credit",
}
_FROM_THE_STATE = ("how our blocks work", "how our game plays", "what we tested", "feedback")


@dataclass(frozen=True)
class Piece:
    """A step, or some text outside the steps."""

    step: Step
    """Its title is the heading of an added section."""
    part: Part
    place: Place | None
    """Where it may be flavour. With none it counts as rules, and must be understood whole."""

    def why_listed(self, doubts: Sequence[str]) -> str:
        """The reason that is given for these doubtful words of it, if there are any."""
        if not doubts:
            return ""
        words = shortened(", ".join(f"“{doubt}”" for doubt in doubts))
        if self.part == "step":
            return f"Not understood: {words}"
        if self.place and self.part != "version":
            return f"It may be a rule, as it has {words}. {IF_NO_RULE}"
        return f"It counts as rules here, and this was not understood: {words}. {IF_NO_RULE}"


@dataclass(frozen=True)
class Outside:
    """What a design says outside its steps."""

    design: Design

    def __iter__(self) -> Iterator[Piece]:
        """The pieces that state rules most plainly come first."""
        design = self.design
        if version := design.header.get("this version"):
            yield _piece(version, "version", "prose")
        yield from (_piece(each, "needs", "prose") for each in design.needs)
        for each in design.introduction:
            is_rule = (row := _ROW.match(each.text)) and not is_harmless(row[1])
            yield _piece(each, "introduction", None if is_rule else "prose")
        for step in design.added:
            yield Piece(step, "added", "prose" if is_harmless(step.title) else None)
        if design.narrative:
            yield _piece(design.narrative, "added", None)
        yield from self._names()
        yield from self._rows()
        yield from self._margins()

    def words_of_play(self, text: str, place: Place) -> list[str]:
        """The words for which some text of this design is not plainly flavour."""
        return words_of_play(text, place, self._familiar) if text.strip(" ,.") else []

    @cached_property
    def _familiar(self) -> frozenset[str]:
        return terms_of([" ".join(map(str, self.design.steps))[: limits.RULE_TEXT]])

    def _names(self) -> Iterator[Piece]:
        design = self.design
        if design.title != design.path.stem or design.text.lstrip("# \n").startswith(design.title):
            line = design.text.count("\n", 0, max(design.text.find(design.title), 0)) + 1
            for name in _SUBTITLE.split(design.title, maxsplit=1):
                yield _piece(Passage(name.strip(), line), "aside", "name")
        firsts = {step.title: step for step in reversed(design.added)}
        for heading, step in firsts.items():
            yield _piece(Passage(heading, step.line), "title", "heading")

    def _rows(self) -> Iterator[Piece]:
        for label, row in self.design.header.items():
            if label in ("players", "time"):
                for text in re.split(r"(?=\()", row.text):
                    yield _piece(replace(row, text=text), "aside", "figure")
            elif label != "this version":
                yield _piece(row, "aside", "credit")

    def _margins(self) -> Iterator[Piece]:
        is_saved = plain_name(self.design.title) == SAVED_TITLE
        for each in self.design.margins:
            if is_saved and (each.title in _FROM_THE_STATE or each.text.startswith("Saved ")):
                continue
            lines = (line for line in each.text.split("\n") if not _lists_blocks(line))
            passage = Passage(_VERSION_OR_LINK.sub("", " ".join(lines)), each.line)
            yield _piece(passage, "aside", _SECTIONS.get(each.title, "prose"))


def _piece(passage: Passage, part: Part, place: Place | None) -> Piece:
    return Piece(Step("", passage.text, passage.line), part, place)


def _lists_blocks(line: str) -> bool:
    canvas = listed_canvas([Passage(line, 0)])
    return bool(canvas.placed) and not canvas.unknown

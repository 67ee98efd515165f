"""Put a file's state, blocks and prose together as a `Design`."""

import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from pathlib import Path

from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import read_text, shortened, tidy_line_ends
from bgb_analyse.design.canvas import (
    Canvas,
    disagreement,
    listed_canvas,
    saved_canvas,
    sift_answers,
)
from bgb_analyse.design.design import Design, Passage, Step
from bgb_analyse.design.links import as_typed, is_link, linked_state, place_of
from bgb_analyse.design.narrative import (
    SCRIPT_TAG,
    SETTINGS_TAG,
    fenced,
    find_narrative,
    our_fences,
)
from bgb_analyse.design.outline import BUILDER_HEADINGS, Section, heading_of, outline, plain_name
from bgb_analyse.design.scripts import is_script_name, looks_like_a_script, opens_like_a_script
from bgb_analyse.design.state import State, find_state

SAVED_TITLE = "a board game designed in boardgamebuilder"
_FRONT_MATTER = re.compile(r"\s*+(---|\+\+\+)[ \t]*+\n(?:.*+\n)*?(?:\1|\.\.\.)[ \t]*+\n")
_COMMENT = re.compile(r"<!--(?:(?!<!--|-->|\n\s?#|```json).)*+-->", re.DOTALL)
_BUILDER_LINE = re.compile(r"made with boardgamebuilder|saved (?:\d|.*to carry on)", re.IGNORECASE)
_STEP_TITLE = re.compile(r"(\*\*|__)(.{1,200}?)\1[.:]?(?: [-–—]{1,2} )?")
_ROWS = ("from", "players", "time", "credits", "made by", "rules from", "this version", "added")


def load_design(path: Path) -> Design:
    """Read a design file or a share link. Text in none of the builder's shapes loads as "plain"."""
    if is_link(path):
        state = json.dumps(linked_state(path))
        text = f"# {SAVED_TITLE}\n\n## Saved state\n\n```json\n{state}\n```\n"
        return replace(parse_design(text, place_of(path)), link=str(as_typed(path)))
    return parse_design(read_text(path), path)


def parse_design(text: str, path: Path) -> Design:
    """As `load_design`, for text that is already in hand."""
    try:
        return _parse(tidy_line_ends(text), path)
    except InputError as error:
        error.path = path
        raise


def _parse(text: str, path: Path) -> Design:
    as_script = Design(path, "script", path.stem, text, script=Passage(text, 1))
    if opens_like_a_script(text) or (is_script_name(path) and looks_like_a_script(text)):
        return as_script
    lines = text.split("\n")
    state = find_state(lines)
    end = state.fence.start if state else len(lines)
    saved = state.narrative if state and "narrative" in state.data else None
    narrative = find_narrative(lines, saved, end)
    if state:
        _blank(lines, state.fence.start, state.fence.stop)
    lines = _without_asides(lines)
    fence, overruled = fenced(SETTINGS_TAG, lines, narrative)
    script, script_overruled = fenced(SCRIPT_TAG, lines, narrative)
    for each in our_fences(lines):
        _blank(lines, each.start, each.stop)
    warnings = [
        f"{what} in the file differs from that in the saved state, which is used. "
        "Edit it in boardgameBuilder and save again."
        for what, differs in (
            ("The bgb-analyse fence", overruled),
            ("The bgb-rules fence", script_overruled),
            ("The text of 'How our game plays'", narrative.edited),
        )
        if differs
    ]
    title = _first_line(lines) or path.stem
    design = Design(
        path, "plain", title, text, fence=fence, script=script, warnings=tuple(warnings)
    )
    headings = {plain_name(line) for line in lines}
    if not state and not headings & {"how to play", "its blocks", SAVED_TITLE}:
        return as_script if path.suffix.lower() == ".rules" else design
    _blank(lines, narrative.start, narrative.stop)
    sections = outline(lines)
    design = _with_prose(replace(design, narrative=narrative.passage()), sections)
    return _with_blocks(design, sections, state)


def _blank(lines: list[str], start: int, stop: int) -> None:
    """Take lines out of the reading, leaving the others their numbers."""
    lines[start:stop] = [""] * len(lines[start:stop])


def _without_asides(lines: Sequence[str]) -> list[str]:
    """Blank the front matter and the comments, which no reader of the page sees."""

    def line_ends(aside: re.Match[str]) -> str:
        return "\n" * aside[0].count("\n")

    text = "\n".join(lines).replace("\xa0", " ")
    front = _FRONT_MATTER.match(text)
    if front and not BUILDER_HEADINGS & {heading_of(line) for line in front[0].split("\n")}:
        text = line_ends(front) + text[front.end() :]
    return [line.rstrip() for line in _COMMENT.sub(line_ends, text).split("\n")]


def _first_line(lines: Sequence[str]) -> str:
    return shortened(next(filter(None, lines), "").lstrip("# "))


def _under(sections: Sequence[Section], *names: str) -> list[Passage]:
    return [item for section in sections[1:] if section.name in names for item in section.items]


def _on_one_line(passages: Iterable[Passage]) -> tuple[Passage, ...]:
    return tuple(Passage(" ".join(each.text.split()), each.line) for each in passages)


def _with_prose(design: Design, sections: Sequence[Section]) -> Design:
    header, introduction, builders = _split_top(sections[0].items)
    margins = [Step("", each.text, each.line) for each in builders]
    margins += [
        Step(name, item.text, item.line)
        for name in sorted(BUILDER_HEADINGS - {"what you need", "how to play"})
        for item in _under(sections, name)
    ]
    margins += [
        Step("", section.heading, section.line)
        for section in sections[1:]
        if not section.items and section.name not in BUILDER_HEADINGS
    ]
    added = [
        Step(section.heading, item.text, item.line)
        for section in sections[1:]
        if section.name not in BUILDER_HEADINGS
        for item in _on_one_line(section.items)
    ]
    return replace(
        design,
        title=shortened(sections[0].heading) or design.path.stem,
        header=header,
        introduction=_on_one_line(introduction),
        needs=_on_one_line(_under(sections, "what you need")),
        steps=tuple(map(_step, _on_one_line(_under(sections, "how to play")))),
        added=tuple(added),
        margins=tuple(margins),
    )


def _split_top(items: Iterable[Passage]) -> tuple[dict[str, Passage], list[Passage], list[Passage]]:
    """Tell apart the header rows, the introduction and the builder's own paragraph."""
    header: dict[str, Passage] = {}
    introduction, builders = [], []
    for item in items:
        name, prose, lines = "", [], item.text.split("\n")
        for number, line in enumerate(lines, item.line):
            label, colon, value = line.partition(":")
            if colon and plain_name(label) in _ROWS:
                name, row = plain_name(label), Passage(value.lstrip("*_ "), number)
                if header.setdefault(name, row).text != row.text:
                    raise InputError(
                        f"There are two '{name.capitalize()}' rows. Keep one.",
                        *(f"line {r.line}: {shortened(r.text)}" for r in (header[name], row)),
                        line=number,
                    )
            elif _BUILDER_LINE.match(line):
                builders.append(Passage("\n".join(lines[number - item.line :]), number))
                break
            elif name:
                header[name] = replace(header[name], text=f"{header[name].text} {line.strip()}")
            else:
                prose.append(line)
        if prose:
            introduction.append(Passage(" ".join(prose), item.line))
    return header, introduction, builders


def _step(item: Passage) -> Step:
    title = _STEP_TITLE.match(item.text)
    if not title:
        return Step("", item.text, item.line)
    return Step(title[2].strip().rstrip(".:"), item.text[title.end() :].strip(), item.line)


def _with_blocks(design: Design, sections: Sequence[Section], state: State | None) -> Design:
    names = {section.name: section for section in sections}
    is_saved = sections[0].name == SAVED_TITLE
    if state:
        is_saved = is_saved or "our game" in names or "savedAt" in state.data
    listing = "our game" if is_saved and "its blocks" not in names else "its blocks"
    listed = listed_canvas(_under(sections, listing))
    if state:
        canvas = saved_canvas(state.data.get("mechanics", {}))
        if listing in names and (warning := disagreement(listed, canvas)):
            canvas.warnings[warning] = None
        answers, strange = sift_answers(state.data.get("answers", {}), canvas.blocks)
        notes = _noted("keys of the saved state", state.unknown_keys) + _noted("answers", strange)
        design = replace(design, answers=answers, notes=notes)
        return _with_canvas(replace(design, shape="saved" if is_saved else "known-game"), canvas)
    if listing not in names:
        return design
    if "saved state" in names:
        line = names["saved state"].line
        raise InputError(
            f"The saved state is missing: no json fence follows its heading on line {line}. "
            "Save the game again from boardgameBuilder, or delete that heading.",
            line=line,
        )
    return _with_canvas(replace(design, shape="draft"), listed)


def _with_canvas(design: Design, canvas: Canvas) -> Design:
    return replace(
        design,
        blocks=canvas.blocks,
        unknown_blocks=tuple(canvas.unknown),
        notes=_noted("blocks", canvas.unknown) + design.notes,
        warnings=(*design.warnings, *canvas.warnings),
    )


def _noted(kind: str, names: Iterable[str]) -> tuple[str, ...]:
    listed = shortened(", ".join(f"'{name}'" for name in names))
    return (f"Unknown {kind}, perhaps from a newer builder, are left out: {listed}.",) * bool(
        listed
    )

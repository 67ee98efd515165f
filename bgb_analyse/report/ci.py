"""A check in the forms that CI systems read: JUnit, a Markdown summary and GitHub's annotations."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import count
from os.path import relpath
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from bgb_analyse.analysis.checking import STATUSES, Check, DesignCheck, Remark
from bgb_analyse.report.check import (
    brief_remarks,
    every_remark,
    heading,
    overall,
    what_changed,
    worst_first,
)
from bgb_analyse.report.text import for_markdown, for_terminal, visible

SUMMARY_BYTES = 1_000_000
"""GitHub drops a step's whole summary when it is over 1 MiB."""

# JUnit knows no warnings, and a warning must not read as a pass.
_JUNIT_TAGS = {"error": "error", "failed": "failure", "warning": "skipped", "skipped": "skipped"}
_JUNIT_COUNTS = {"failures": "failure", "errors": "error", "skipped": "skipped"}
_ANNOTATION_KINDS = {"error": "error", "failed": "error", "warning": "warning"}
_CUT_SHORT = "\nThe rest does not fit here. See the index page.\n"


def junit(check: Check) -> str:
    """A suite for each design, and a case for each requirement at each table size."""
    root = Element("testsuites", name="bgb-analyse")
    files = [visible(design.path.as_posix()) for design in check.designs]
    # Viewers split a class name at its dots, and merge cases whose names are the same.
    classes = _distinct(file.replace(".", "_") for file in files)
    for design, file, classname in zip(check.designs, files, classes, strict=True):
        suite = SubElement(root, "testsuite", name=file)
        remarks = every_remark(design)
        for remark, name in zip(remarks, _distinct(map(_case_name, remarks)), strict=True):
            case = SubElement(suite, "testcase", classname=classname, name=name)
            case.attrib |= {"file": file, "line": str(remark.line or 1)}
            tag, text = _JUNIT_TAGS.get(remark.status), visible(remark.text)
            if remark.outcome and tag:
                text += f" [{visible(remark.outcome.requirement.origin)}]"
            SubElement(case, tag or "system-out", {"message": text} if tag else {}).text = text
    for element in (root, *root):
        tags = Counter(inner.tag for inner in element.iter())
        element.set("tests", str(tags["testcase"]))
        element.attrib |= {total: str(tags[tag]) for total, tag in _JUNIT_COUNTS.items()}
    indent(root)
    return f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, encoding="unicode")}\n'


def summary(check: Check, room: int = SUMMARY_BYTES) -> str:
    """Markdown of at most `room` bytes, the worst designs first."""
    text = f"## bgb-analyse checked {overall(check)}\n"
    room -= len(text) + len(_CUT_SHORT)
    for design in worst_first(check):
        section = "".join(f"{line}\n" for line in _section(design, check.against or ""))
        room -= len(section.encode())
        if room < 0:
            return text + _CUT_SHORT
        text += section
    return text


def annotations(check: Check, top: Path) -> Iterator[str]:
    """Workflow commands with paths from the `top` folder, the worst first, as only ten show."""
    found = [(design, remark) for design in check.designs for remark in every_remark(design)]
    for design, remark in sorted(found, key=lambda pair: _rank(pair[1])):
        if kind := _ANNOTATION_KINDS.get(remark.status):
            file = Path(relpath(design.path, top)).as_posix()
            place = (
                f"file={_property(file)},line={remark.line or 1},title={_property(remark.subject)}"
            )
            yield f"::{kind} {place}::{_encoded(f'{remark.subject}: {remark.text}')}"


def _case_name(remark: Remark) -> str:
    """The same whether it passes or fails, as a viewer follows a case's history by its name."""
    if not (outcome := remark.outcome):
        return visible(remark.subject)
    rule = outcome.requirement
    sized = replace(rule, sizes=(outcome.players,)) if outcome.players else rule
    return visible(str(sized)) + " (warning)" * (rule.level == "warning")


def _distinct(names: Iterable[str]) -> list[str]:
    """Number each name that has come before."""
    taken: dict[str, None] = {}
    for name in names:
        numbered = (f"{name} ({number})" if number > 1 else name for number in count(1))
        taken[next(each for each in numbered if each not in taken)] = None
    return list(taken)


def _section(design: DesignCheck, against: str) -> Iterator[str]:
    yield f"\n### {design.status.capitalize()}: {for_markdown(heading(design))}\n"
    yield "| Status | What | Found |\n|---|---|---|"
    for remark in brief_remarks(design):
        status = f"**{remark.status}**" if remark.status in ("error", "failed") else remark.status
        yield f"| {status} | {for_markdown(remark.subject)} | {for_markdown(remark.text)} |"
    if changes := what_changed(design):
        yield f"\nChanged since {for_markdown(against)}:\n"
        yield from (f"- {for_markdown(change)}" for change in changes)


def _rank(remark: Remark) -> tuple[int, bool]:
    unsure = bool(remark.outcome and remark.outcome.verdict != "missed")
    return STATUSES.index(remark.status), unsure


def _encoded(text: str) -> str:
    """`for_terminal` leaves no line ends, so only the percent sign needs it."""
    return for_terminal(text).replace("%", "%25")


def _property(text: str) -> str:
    return _encoded(text).replace(":", "%3A").replace(",", "%2C")

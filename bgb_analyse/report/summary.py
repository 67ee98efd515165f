"""What the terminal says of a result: the gist within a budget of words, or else all of it."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from bgb_analyse.analysis.evidence import Finding
from bgb_analyse.analysis.findings import beyond_the_verdicts
from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.wording import count_of
from bgb_analyse.common.text import shortened
from bgb_analyse.report.explanation import (
    BASIS_NAMES,
    basis_in_short,
    basis_sentence,
    left_out,
    reading_notes,
)
from bgb_analyse.report.verdicts import untrained_note, verdicts
from bgb_analyse.report.verdicts.verdict import Tone, Verdict
from bgb_analyse.rules.settle import Rules
from bgb_analyse.rules.spec import Omission

MOST_WORDS = 120
_OPENING_WORDS = 60
"""The opening is printed before the rest is known, so it must leave room."""
_TITLE_WORDS, _QUOTED_WORDS, _HEADLINE_WORDS = 7, 10, 16
_MOST_QUOTED, _MOST_FINDINGS, _MOST_OMISSIONS = 2, 3, 6


@dataclass(frozen=True)
class Entry:
    """A label, some words in bold, and the rest."""

    label: str
    tone: Tone | None
    lead: str = ""
    rest: str = ""
    to_copy: bool = False
    """A command, which a line break would spoil."""


Forms = Sequence[Entry | None]
"""Ways to say one thing, the fullest first. None is to leave it unsaid."""


def title(rules: Rules, *, verbose: bool) -> str:
    """The first line. A long title loses its subtitle first."""
    if verbose or len(rules.title.split()) <= _TITLE_WORDS:
        return rules.title
    return _clipped(rules.title.partition(" — ")[0], _TITLE_WORDS)


def opening(result: Result) -> list[Entry]:
    """The basis and the length: what is known before anyone is trained."""
    rules, omissions = result.rules, left_out(result.rules)
    basis = [_basis(rules, words) for words in (basis_in_short(rules), "")]
    passages = count_of(len(omissions), "passage")
    quotes = (
        "; ".join(_quoted(each, _QUOTED_WORDS) for each in omissions[:most])
        + f"; and {len(omissions) - most:,} more" * (len(omissions) > most)
        for most in range(_MOST_QUOTED, 0, -1)
    )
    omitted = [Entry("Left out", "warn", "", words) for words in (*quotes, f"{passages}.")]
    warned: Forms = []
    if warnings := rules.design.warnings:
        more = f" And {len(warnings) - 1:,} more." * (len(warnings) > 1)
        clips = (_clipped(warnings[0], most) + more for most in (25, _QUOTED_WORDS, 5))
        warned = [Entry("Warning", "warn", "", words) for words in clips]
    length = next((_forms(v) for v in verdicts(result) if v.topic == "Length"), [])
    things = [basis, omitted * bool(omissions), warned, length]
    room = _OPENING_WORDS - len(title(rules, verbose=False).split())
    return _fitted(things, [basis, length, warned, things[1]], room)


def closing(result: Result, reserved: int) -> list[Entry]:
    """The rest, leaving room for `reserved` words after it."""
    said = len(title(result.rules, verbose=False).split()) + sum(map(_words, opening(result)))
    answers = [_forms(verdict) for verdict in verdicts(result) if verdict.topic != "Length"]
    news = beyond_the_verdicts(result)[:_MOST_FINDINGS]
    found: list[Forms] = [[_finding(finding), None] for finding in news]
    grave = sum(finding.serious for finding in news)
    if grave:
        found[0] = [_finding(news[0], most) for most in (2 * _HEADLINE_WORDS, _HEADLINE_WORDS)]
    lies = result.featured.paying_lies
    which: Forms = [Entry("", None, "", lies), None] if lies else []
    advice: Forms = [*(Entry("Next", "good", "", a.headline) for a in result.advice[:1]), None]
    things = [*answers[:-1], which, *answers[-1:], *found, advice]
    first, *others = found[grave:] or [[]]
    by_worth = [*found[:grave], *answers[:1], first, which, *answers[1:], advice, *others]
    room, told = MOST_WORDS - said - reserved, news
    while True:  # the last line counts what is left untold, so its own length is not known at first
        more = _more(result, told)
        entries = _fitted(things, by_worth, room - _words(more))
        fitted = [f for f, forms in zip(news, found, strict=True) if {*forms} & {*entries}]
        if _words(_more(result, fitted)) <= _words(more):
            return [*entries, _more(result, fitted)]
        told = fitted


def opening_in_full(result: Result) -> Iterator[Entry]:
    """`opening`, for --verbose."""
    rules, omissions = result.rules, left_out(result.rules)
    yield _basis(rules, basis_sentence(rules))
    for omission in omissions[:_MOST_OMISSIONS]:
        yield Entry("Left out", "warn", "", f"{_quoted(omission)} ({omission.reason})")
    if more := omissions[_MOST_OMISSIONS:]:
        where = f"and {len(more):,} more: see `{rules.command('explain')}`."
        yield Entry("Left out", "warn", "", where)
    yield from (Entry("Warning", "warn", "", warning) for warning in rules.design.warnings)
    yield from (Entry("Note", None, "", note) for note in reading_notes(rules))
    yield from (_in_full(verdict) for verdict in verdicts(result) if verdict.topic == "Length")


def closing_in_full(result: Result) -> Iterator[Entry]:
    """`closing`, for --verbose."""
    for verdict in verdicts(result):
        if verdict.topic != "Length":
            yield _in_full(verdict)
        if verdict.topic == "Lying" and (lies := result.featured.paying_lies):
            yield Entry("", None, "", lies)
    for finding in result.findings:
        entry = _finding(finding)
        yield Entry(entry.label, entry.tone, entry.lead, f"{entry.rest} {finding.detail}".strip())
    for advice in result.advice:
        yield Entry("Next", "good", advice.headline, advice.detail)
        if advice.command:
            yield Entry("", None, "", advice.command, to_copy=True)
    if note := untrained_note(result):
        yield Entry("Note", None, "", note)


def _fitted(things: Sequence[Forms], by_worth: Sequence[Forms], room: int) -> list[Entry]:
    """Each thing gets its shortest form. Then each in turn gets its fullest that still fits."""
    chosen = {id(forms): forms[-1] for forms in things if forms}
    for forms in filter(None, by_worth):
        spare = room - sum(map(_words, chosen.values())) + _words(forms[-1])
        chosen[id(forms)] = next((form for form in forms if _words(form) <= spare), forms[-1])
    return [entry for entry in chosen.values() if entry]


def _words(entry: Entry | None) -> int:
    return len(f"{entry.label} {entry.lead} {entry.rest}".split()) if entry else 0


def _clipped(text: str, most: int) -> str:
    words = shortened(text).split()
    return " ".join(words[:most]) + "…" * (len(words) > most)


def _quoted(omission: Omission, most: int = 200) -> str:
    return f"{f'line {omission.line}: ' if omission.line else ''}“{_clipped(omission.text, most)}”"


def _basis(rules: Rules, words: str) -> Entry:
    tone: Tone = "good" if rules.basis == "as-written" else "warn"
    return Entry("Basis", tone, f"{BASIS_NAMES[rules.basis]}.", words)


def _forms(verdict: Verdict) -> Forms:
    gists = (verdict.gist, verdict.gist.partition(";")[0], "")
    lines = (*(replace(verdict, gist=gist).line for gist in gists), verdict.brief)
    parts = (line.removeprefix(verdict.answer).partition(" ") for line in lines)
    return [
        Entry(verdict.topic, verdict.tone, verdict.answer + stop, rest) for stop, _, rest in parts
    ]


def _in_full(verdict: Verdict) -> Entry:
    return Entry(verdict.topic, verdict.tone, f"{verdict.answer}.", verdict.text)


def _finding(finding: Finding, most: int = 200) -> Entry:
    headline = _clipped(finding.headline, most)
    if finding.serious:
        return Entry("Serious", "bad", headline)
    return Entry("Also", "warn", "", headline)


def _more(result: Result, told: Sequence[Finding]) -> Entry:
    untold = [finding for finding in beyond_the_verdicts(result) if finding not in told]
    notes, grave = len(reading_notes(result.rules)), sum(finding.serious for finding in untold)
    findings = count_of(len(untold), "finding") + f" ({grave} serious)" * bool(grave)
    rest = findings if untold else count_of(notes, "note") if notes else "the detail"
    return Entry("More", None, "", f"-v adds {rest}.")

"""Read a design's prose with a grammar, and account for every word of its steps.

The text is covered with matches of the grammar's `Rule`. A sentence is understood when only joining
words are left over. What a match says is *firm* when it is a whole clause and nothing left over can
qualify it: "ones are wild" is not firm in "if you like, ones are wild". A match that is not firm
shows that a step is there, and settles nothing.

A grammar names what must not be passed over outside the steps: `RuleWord` in the "This version"
row and in added sections, and the narrower `Alarm` in the introduction and "What you need".
"""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby
from typing import Literal

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import shortened
from bgb_analyse.design.design import Design, Step
from bgb_analyse.rules.grammar import Facts, Grammar, Text, Value
from bgb_analyse.rules.spec import Basis, Mismatch, Omission, Settled
from bgb_analyse.rules.words import STOP, words_of

Part = Literal["step", "version", "needs", "introduction", "added"]

_WATCHED = {"version": "RuleWord", "added": "RuleWord", "needs": "Alarm", "introduction": "Alarm"}
_JOINING = frozenset({STOP, "and", "so", "but"})
_LONGEST_LABEL = 6
_MOST_QUOTED = 4


@dataclass(frozen=True)
class Statement:
    """One fact, and the sentence that gives it."""

    name: str
    value: Value
    quote: str
    line: int
    part: Part
    firm: bool

    @property
    def settled(self) -> Settled:
        """This statement as the source of a setting."""
        return Settled(self.value, "stated", self.line, self.quote)

    def __str__(self) -> str:
        return f"line {self.line}: “{self.quote}”"


@dataclass
class Evidence:
    """All that a grammar makes of a design."""

    design: Design
    statements: list[Statement] = field(default_factory=list)
    unread: dict[int, Omission] = field(default_factory=dict)
    """By line."""

    @property
    def basis(self) -> Basis:
        """The basis of a game whose required steps are all there."""
        return "partial" if self.unread else "as-written"

    @property
    def omissions(self) -> tuple[Omission, ...]:
        """What was not understood, in the file's order."""
        return tuple(self.unread[line] for line in sorted(self.unread))

    def all(self, *names: str) -> list[Statement]:
        """Every statement of these facts, firm or not, in the file's order."""
        found = (each for each in self.statements if each.name in names)
        return sorted(found, key=lambda each: each.line)

    def in_steps(self, name: str) -> Statement | None:
        """The first statement of a fact in a step, firm or not."""
        return next((each for each in self.all(name) if each.part == "step"), None)

    def agreed(self, name: str, topic: str) -> Statement | None:
        """The firm statement of a fact. Two that differ are an error; a doubtful one is unread."""
        statements = self.all(name)
        first = next((each for each in statements if each.firm), None)
        for other in statements:
            if first and other.value == first.value:
                continue
            if first and other.firm:
                raise self.contradiction(topic, first, other)
            self.leave_out(other, f"It speaks of {topic} in a way that was not understood.")
        return first

    def contradiction(self, topic: str, *statements: Statement) -> InputError:
        """The error for statements that cannot all hold."""
        ordered = sorted(statements, key=lambda each: each.line)
        return InputError(
            f"The text contradicts itself about {topic}. Make these agree.",
            *map(str, ordered),
            path=self.design.path,
            line=ordered[0].line,
        )

    def leave_out(self, statement: Statement, reason: str) -> None:
        """List a sentence as not modelled."""
        self.unread.setdefault(statement.line, Omission(statement.quote, reason, statement.line))

    def mismatch(self, reason: str, required: dict[str, str]) -> Mismatch:
        """Say which of the `required` facts, each with its description, were found."""
        firm = {each.name for each in self.statements if each.firm and each.part == "step"}
        found = [words for name, words in required.items() if name in firm]
        missing = [words for name, words in required.items() if not self.in_steps(name)]
        details = [
            f"{label}: {'; '.join(rules)}."
            for label, rules in (("Found", found), ("Missing", missing))
            if rules
        ]
        details += [
            f"Not understood, line {each.line}: “{shortened(each.text, 140)}”"
            for each in self.omissions[:_MOST_QUOTED]
        ]
        if more := self.omissions[_MOST_QUOTED:]:
            lines = shortened(", ".join(str(each.line) for each in more))
            details.append(f"Also not understood: {'lines' if more[1:] else 'line'} {lines}.")
        return Mismatch(reason, tuple(details))


def gather(design: Design, grammar: Grammar) -> Evidence:
    """Read every part of a design that can state a rule."""
    version = [design.header["this version"]] if "this version" in design.header else []
    passages: dict[Part, Sequence[Step]] = {
        "step": design.steps,
        "version": [Step("", each.text, each.line) for each in version],
        "needs": [Step("", each.text, each.line) for each in design.needs],
        "introduction": [Step("", each.text, each.line) for each in design.introduction],
        "added": design.added,
    }
    evidence, room = Evidence(design), limits.RULE_TEXT
    for part, steps in passages.items():
        heading = ""  # a title with no text stands over the steps that follow it
        for step in steps:
            heading = heading if step.text else step.title[:200]
            if len(str(step)) > room:
                reason = f"It takes the rules over the limit of {limits.RULE_TEXT:,} characters."
                evidence.unread[step.line] = Omission(shortened(str(step)), reason, step.line)
            else:
                room -= len(str(step))
                _read(evidence, grammar, step, part, heading)
    return evidence


@dataclass(frozen=True)
class _Match:
    start: int
    end: int
    facts: Facts
    whole: bool
    """It starts and ends where clauses do."""


def _read(evidence: Evidence, grammar: Grammar, step: Step, part: Part, heading: str) -> None:
    is_label = part == "added" or _is_label(grammar, step.title)
    typed = step.text if is_label and step.text else str(step)
    watched = "Alarm" if is_label and not step.text else _WATCHED.get(part)
    text = grammar.text(typed)
    matches = _matches(grammar, text)
    covered = _covered(matches)
    # Under a title such as "Optional", nothing is known to be a rule of this game.
    qualified = optional = grammar.finds("Optional", grammar.text(f"{heading}. {step.title}"))
    doubts = []
    for start, stop in _sentences(text, covered):
        gaps = list(_gaps(text, range(start, stop), covered))
        qualifies = any(_qualifies(grammar, text, gap) for gap in gaps)
        qualified = qualifies or optional or (qualified and part == "step")
        quote = _sentence_around(typed, text.words[start].start, text.words[stop - 1].end)
        evidence.statements += [
            Statement(name, value, quote, step.line, part, match.whole and not qualified)
            for match in matches
            if start <= match.start < stop
            for name, value in match.facts
        ]
        doubts += [
            typed[text.words[gap.start].start : text.words[gap.stop - 1].end]
            for gap in gaps
            if not watched or grammar.finds(watched, text, gap.start, gap.stop)
        ]
    if doubts:
        words = shortened(", ".join(f"“{doubt}”" for doubt in doubts))
        evidence.unread[step.line] = Omission(str(step), f"Not understood: {words}", step.line)


def _is_label(grammar: Grammar, title: str) -> bool:
    """Whether a step's title only names it, as "Reveal" does and "Sixes are wild" does not."""
    words = [word.text for word in words_of(title)]
    states = not title.endswith("?") and bool({"is", "are"} & set(words))
    long = len(words) > _LONGEST_LABEL
    return not (long or states or grammar.finds("Telling", grammar.text(title)))


def _is_break(text: Text, at: int) -> bool:
    words = text.words
    if at in (0, len(words)):
        return True
    return words[at].after_pause or bool({words[at - 1].text, words[at].text} & _JOINING)


def _matches(grammar: Grammar, text: Text) -> list[_Match]:
    """Cover the text, looking inside clauses only where no whole one is understood."""
    breaks = {at for at in range(len(text.words)) if _is_break(text, at)}
    covered = _covered(_cover(grammar, text, breaks))
    loose = {at for at, word in enumerate(text.words) if grammar.knows(word)} - covered
    return _cover(grammar, text, breaks | loose)


def _covered(matches: Iterable[_Match]) -> set[int]:
    return {at for match in matches if match.whole for at in range(match.start, match.end)}


def _cover(grammar: Grammar, text: Text, starts: set[int]) -> list[_Match]:
    """Choose the matches that put most words in whole clauses, then in any, in fewest pieces."""
    size = len(text.words)
    scores = [(0, 0, 0)] * (size + 1)
    choices: list[_Match | None] = [None] * size
    for start in reversed(range(size)):
        scores[start] = scores[start + 1]
        for end, facts in grammar.ends("Rule", text, start).items() if start in starts else ():
            whole = _is_break(text, start) and _is_break(text, end)
            length = sum(word.text not in _JOINING for word in text.words[start:end])
            in_whole, in_any, pieces = scores[end]
            score = (in_whole + length * whole, in_any + length, pieces - 1)
            if length and score >= scores[start]:
                scores[start], choices[start] = score, _Match(start, end, facts, whole)
    matches: list[_Match] = []
    for match in filter(None, choices):
        if not matches or match.start >= matches[-1].end:
            matches.append(match)
    return matches


def _sentences(text: Text, covered: set[int]) -> Iterator[tuple[int, int]]:
    """Yield each sentence's span. Sentences that one match runs through count as one."""
    start = 0
    for at, word in enumerate(text.words):
        if (word.text == STOP and at not in covered) or at + 1 == len(text.words):
            yield start, at + 1
            start = at + 1


def _gaps(text: Text, span: Iterable[int], covered: set[int]) -> Iterator[range]:
    """Yield each run of words that no whole clause accounts for, less joining words at its ends."""
    for is_covered, run in groupby(span, covered.__contains__):
        loose = [at for at in run if text.words[at].text not in _JOINING]
        if loose and not is_covered:
            yield range(loose[0], loose[-1] + 1)


def _qualifies(grammar: Grammar, text: Text, gap: range) -> bool:
    return grammar.finds("Hedge", text, gap.start, gap.stop) or any(
        grammar.ends("Scope", text, at) for at in gap if _is_break(text, at)
    )


def _sentence_around(typed: str, start: int, end: int) -> str:
    """Widen a slice over the small words that the grammar passed over."""
    before = max(typed.rfind(mark, 0, start) for mark in (". ", "! ", "? "))
    after = min(at for mark in ".!?" if (at := (typed + mark).find(mark, end - 1)) >= 0)
    return shortened(typed[before + 1 : after + 1], 300)

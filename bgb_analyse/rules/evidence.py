"""Read a design's prose with a grammar, and account for every word of its steps.

The text is covered with matches of the grammar's `Rule`. A sentence is understood when only joining
words are left over. What a match says is *firm* when it is a whole clause and nothing left over can
qualify it: "ones are wild" is not firm in "if you like, ones are wild". A match that is not firm
shows that a step is there, and settles nothing.

A grammar names what must not be passed over outside the steps: `RuleWord` in the "This version"
row and in added sections, and the narrower `Alarm` in the introduction and "What you need".
"This version" is there to say what differs, so its odd words must also be plainly `Cosmetic`.
Titles settle nothing, but one that says what the text does not is listed.
"""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Literal

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import shortened
from bgb_analyse.design.design import Design, Step
from bgb_analyse.rules.grammar import Grammar, Text, Value, is_break, sentences
from bgb_analyse.rules.spec import Basis, Mismatch, Omission, Settled
from bgb_analyse.rules.words import words_of

Part = Literal["step", "version", "needs", "introduction", "added", "title"]

_WATCHED = {"version": "RuleWord", "added": "RuleWord", "needs": "Alarm", "introduction": "Alarm"}
_LEAD_IN = re.compile(r"\*\*.{1,200}\*\*|[^.]{1,200}:[*_]*")
_LONGEST_LABEL = 6
_MOST_QUOTED = 4


@dataclass(frozen=True)
class Required:
    """A rule that a game cannot do without."""

    description: str
    wording: str
    """One way of saying it that is understood."""


@dataclass(frozen=True)
class Statement:
    """One fact, and the sentence that gives it."""

    name: str
    value: Value
    quote: str
    line: int
    part: Part
    firm: bool
    heading: str = ""
    """The titles that it stands under."""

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

    def mismatch(self, reason: str, required: Mapping[str, Required]) -> Mismatch:
        """Say which of the `required` facts were found, and how to word those that were not."""
        firm = {each.name for each in self.statements if each.firm and each.part == "step"}
        found = [rule for name, rule in required.items() if name in firm]
        missing = [rule for name, rule in required.items() if not self.in_steps(name)]
        details = [
            f"{label}: {'; '.join(rule.description for rule in rules)}."
            for label, rules in (("Found", found), ("Missing", missing))
            if rules
        ]
        details += [
            f"Line {each.line}: “{shortened(each.text, 140)}” {each.reason}"
            for each in self.omissions[:_MOST_QUOTED]
        ]
        if more := self.omissions[_MOST_QUOTED:]:
            lines = shortened(", ".join(str(each.line) for each in more))
            details.append(f"Also not understood: {'lines' if more[1:] else 'line'} {lines}.")
        if 0 < len(missing) <= len(found):
            wordings = " ".join(dict.fromkeys(rule.wording for rule in missing))
            details.append(f"If it is that game, a step could say: “{wordings}”")
        return Mismatch(reason, tuple(details), is_near=2 * len(missing) <= len(found))


def gather(design: Design, grammar: Grammar) -> Evidence:
    """Read every part of a design that can state a rule."""
    evidence, room = Evidence(design), limits.RULE_TEXT
    for part, steps in _parts(design).items():
        for step, lead_in in _with_lead_ins(steps, part):
            size = len(lead_in) + len(str(step))
            if size > room:
                reason = f"It takes the rules over the limit of {limits.RULE_TEXT:,} characters."
                evidence.unread[step.line] = Omission(shortened(str(step)), reason, step.line)
            else:
                room -= size
                _read(evidence, grammar, step, part, lead_in)
    line = design.text.count("\n", 0, max(design.text.find(design.title), 0)) + 1
    evidence.statements += _in_title(grammar, design.title, line)
    return evidence


def _parts(design: Design) -> dict[Part, Sequence[Step]]:
    version = [design.header["this version"]] if "this version" in design.header else []
    narrative = [design.narrative] if design.narrative else []
    return {
        "step": design.steps,
        "version": [Step("", each.text, each.line) for each in version],
        "needs": [Step("", each.text, each.line) for each in design.needs],
        "introduction": [Step("", each.text, each.line) for each in design.introduction],
        "added": [*design.added, *(Step("", each.text, each.line) for each in narrative)],
    }


def _with_lead_ins(steps: Sequence[Step], part: Part) -> Iterator[tuple[Step, str]]:
    """Pair each step with the line that stands over it, such as "Ladders:" or a lesser heading."""
    lead_in = section = ""
    for step in steps:
        if part == "added" and step.title != section:
            lead_in, section = "", step.title
        if not step.text:
            lead_in = step.title[:200]
        elif step.title == section and _LEAD_IN.fullmatch(step.text):
            lead_in = step.text
        yield step, lead_in


def _read(evidence: Evidence, grammar: Grammar, step: Step, part: Part, lead_in: str) -> None:
    is_label = part == "added" or _is_label(grammar, step.title)
    text = grammar.text(step.text if is_label and step.text else str(step))
    watched = "Alarm" if is_label and not step.text else _WATCHED.get(part)
    heading = f"{lead_in}. {step.title}"
    titles = grammar.text(heading)
    qualified = optional = not _is_binding(grammar, titles, part)
    advises = _is_all(grammar, "Advice", grammar.text(step.title))
    said: list[Statement] = []
    doubts = []
    for sentence in sentences(grammar, text):
        quote = _sentence_around(text, sentence.span)
        qualifies = any(_qualifies(grammar, text, gap, part) for gap in sentence.gaps)
        qualified = qualifies or optional or (qualified and part == "step")
        firm = not qualified and not quote.endswith("?")
        said += [
            Statement(name, value, quote, step.line, part, firm and match.whole, heading)
            for match in sentence.matches
            for name, value in match.facts
        ]
        is_tip = advises or grammar.ends("Tip", text, sentence.span.start)
        alarm = "Caveat" if is_tip else watched
        doubts += [
            text.quote(gap)
            for gap in sentence.gaps
            if not alarm
            or grammar.finds(alarm, text, gap.start, gap.stop)
            or (part == "version" and not _is_cosmetic(grammar, text, gap))
        ]
    if is_label and step.text:
        # "Wild ones" may well head a step which says that there are none.
        answered = {each.name for each in said if isinstance(each.value, bool)}
        said += [e for e in _in_title(grammar, step.title, step.line) if e.name not in answered]
    evidence.statements += said
    if doubts:
        words = shortened(", ".join(f"“{doubt}”" for doubt in doubts))
        evidence.unread[step.line] = Omission(str(step), f"Not understood: {words}", step.line)


def _in_title(grammar: Grammar, title: str, line: int) -> list[Statement]:
    return [
        Statement(name, value, title, line, "title", firm=False)
        for sentence in sentences(grammar, grammar.text(title[:200]))
        for match in sentence.matches
        for name, value in match.facts
    ]


def _is_label(grammar: Grammar, title: str) -> bool:
    """Whether a step's title only names it, as "Reveal" does and "Sixes are wild" does not."""
    words = [word.text for word in words_of(title)]
    states = not title.endswith("?") and bool({"is", "are"} & set(words))
    long = len(words) > _LONGEST_LABEL
    return not (long or states or grammar.finds("Telling", grammar.text(title)))


def _is_binding(grammar: Grammar, titles: Text, part: Part) -> bool:
    """Whether rules under these titles are in play, as they are not under "Optional" or "Notes"."""
    if part == "added":
        return _is_all(grammar, "Binding", titles)
    return not grammar.finds("Optional", titles)


def _is_all(grammar: Grammar, pattern: str, text: Text) -> bool:
    return len(text.words) in grammar.ends(pattern, text, 0)


def _is_cosmetic(grammar: Grammar, text: Text, gap: range) -> bool:
    return gap.stop in grammar.ends("Cosmetic", text, gap.start)


def _qualifies(grammar: Grammar, text: Text, gap: range, part: Part) -> bool:
    """Whether words that were not understood may turn the meaning of the rest of the sentence."""
    if part == "version" and _is_cosmetic(grammar, text, gap):
        return False
    if part not in ("step", "needs"):
        # Here odd words may go unlisted, so a remark as in "Wild ones: scrapped" must cast doubt.
        around = text.before(gap.start) + text.before(gap.stop)
        if len(gap) == 1 or set(around) & set(":(–—"):
            return True
    return grammar.finds("Hedge", text, gap.start, gap.stop) or any(
        grammar.ends("Scope", text, at) for at in gap if is_break(text, at)
    )


def _sentence_around(text: Text, span: range) -> str:
    """Widen a sentence over the small words that the grammar passed over."""
    typed, start, end = text.typed, text.words[span.start].start, text.words[span.stop - 1].end
    before = max(typed.rfind(mark, 0, start) for mark in (". ", "! ", "? "))
    after = min(at for mark in ".!?" if (at := (typed + mark).find(mark, end - 1)) >= 0)
    return shortened(typed[before + 1 : after + 1], 300)

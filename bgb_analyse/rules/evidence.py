"""Read a design's prose with a grammar, and account for every word of its steps.

The text is covered with matches of the grammar's `Rule`. A sentence is understood when only joining
words are left over. What a match says is *firm* when it is a whole clause and nothing left over can
qualify it: "ones are wild" is not firm in "if you like, ones are wild". A match that is not firm
shows that a step is there, and settles nothing.

Outside the steps, what is left over must be plainly flavour (`flavour.py`). "This version" is there
to say what differs, so its odd words must also be `Cosmetic`. Titles and asides settle nothing, but
one that says what the text does not is listed.
"""

import re
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import shortened
from bgb_analyse.design.design import Design
from bgb_analyse.rules.digests import sentences_of
from bgb_analyse.rules.flavour import Place, is_harmless
from bgb_analyse.rules.grammar import Grammar, Sentence, Text, Value, is_break, sentences
from bgb_analyse.rules.outside import OVER_THE_LIMIT, Outside, Part, Piece
from bgb_analyse.rules.spec import Basis, Mismatch, Omission, Settled
from bgb_analyse.rules.words import words_of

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
            reason = f"It speaks of {topic} in a way that was not understood."
            if first and other.part == "aside":
                reason = f"It disagrees about {topic} with line {first.line}, which is played."
            self.leave_out(other, reason)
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


def gather(design: Design, grammar: Grammar, known: Collection[str] = ()) -> Evidence:
    """Read all of a design's prose, but for remarks of the builder's whose digests are `known`."""
    evidence, outside, room = Evidence(design), Outside(design), limits.RULE_TEXT
    steps = [Piece(step, "step", None if step.text else "heading") for step in design.steps]
    for piece, lead_in in _with_lead_ins([*steps, *outside]):
        step = piece.step
        size = len(lead_in) + len(str(step))
        if size > room:
            evidence.unread[step.line] = Omission(shortened(str(step)), OVER_THE_LIMIT, step.line)
            continue
        room -= size
        text = step.text
        for sentence in sentences_of(text) if piece.place and known else ():
            text = text.replace(sentence.quote, "") if sentence.digest in known else text
        reader = _Reader(grammar, outside, replace(piece, step=replace(step, text=text)), lead_in)
        said, reason = reader.read()
        evidence.statements += said
        if reason:
            evidence.unread.setdefault(step.line, Omission(str(step), reason, step.line))
    return evidence


def _with_lead_ins(pieces: Iterable[Piece]) -> Iterator[tuple[Piece, str]]:
    """Pair each piece with the line that stands over it, such as "Ladders:" or a lesser heading."""
    lead_in, section = "", ("", "")
    for piece in pieces:
        step = piece.step
        here = (piece.part, step.title if piece.part == "added" else "")
        if here != section or piece.part in ("aside", "title"):
            lead_in, section = "", here
        if not step.text:
            lead_in = step.title[:200]
        elif step.title == here[1] and _LEAD_IN.fullmatch(step.text):
            lead_in = step.text
        yield piece, lead_in


@dataclass
class _Reader:
    """Reads one piece."""

    grammar: Grammar
    outside: Outside
    piece: Piece
    lead_in: str

    def read(self) -> tuple[list[Statement], str]:
        """Its statements, and why it is listed, if it is."""
        grammar, step, part = self.grammar, self.piece.step, self.piece.part
        is_label = part == "added" or _is_label(grammar, step.title)
        text = grammar.text(step.text if is_label and step.text else str(step))
        heading = f"{self.lead_in}. {step.title}"
        qualified = optional = not _is_binding(grammar, grammar.text(heading), part)
        advises = _is_all(grammar, "Advice", grammar.text(step.title))
        said: list[Statement] = []
        doubts: list[str] = []
        for sentence in sentences(grammar, text):
            quote = _sentence_around(text, sentence.span)
            qualifies = any(_qualifies(grammar, text, gap, part) for gap in sentence.gaps)
            qualified = qualifies or optional or (qualified and part == "step")
            sure = not qualified and not quote.endswith("?")
            firm = sure and part != "aside"
            is_mere_talk = part == "title" or (part == "aside" and not sure)
            said += [
                Statement(name, value, quote, step.line, part, firm and match.whole, heading)
                for match in sentence.matches
                for name, value in match.facts
                if not is_mere_talk and (match.whole or part != "aside")
            ]
            is_tip = advises or grammar.ends("Tip", text, sentence.span.start)
            place = "commentary" if is_tip else self.piece.place if is_label else None
            doubts += self._doubts(text, sentence, place, sure=sure)
        if is_label and step.text:
            # "Wild ones" may well head a step which says that there are none.
            answered = {each.name for each in said if isinstance(each.value, bool)}
            said += [e for e in _in_title(grammar, step.title, step.line) if e.name not in answered]
        if doubts and text.has_long_list:
            return said, f"It lists more than the limit of {limits.LISTED}. Split the sentence."
        return said, self.piece.why_listed(doubts)

    def _doubts(self, text: Text, sentence: Sentence, place: Place | None, sure: bool) -> list[str]:
        """The words of a sentence that are neither understood nor plainly flavour."""
        gaps = sentence.gaps
        if self.piece.part == "version":
            gaps = [gap for gap in gaps if not _is_cosmetic(self.grammar, text, gap)]
        if gaps and (not place or self.piece.part == "version"):
            return [text.quote(gap) for gap in gaps]
        heads_rules = self.piece.part == "title" and _is_all(self.grammar, "Binding", text)
        if not place or heads_rules or (sure and not gaps):
            return []
        words, span = text.words, sentence.span
        at = words[span.start - 1].end if span.start else 0
        stop = words[span.stop - 1].end if span.stop < len(words) else len(text.typed)
        rest = []
        for match in (each for each in sentence.matches if each.whole and sure):
            rest.append(text.typed[at : words[match.start].start])
            at = words[match.end - 1].end
        return self.outside.words_of_play(", ".join([*rest, text.typed[at:stop]]), place)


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
    return gap.stop in grammar.ends("Cosmetic", text, gap.start) or is_harmless(text.quote(gap))


def _qualifies(grammar: Grammar, text: Text, gap: range, part: Part) -> bool:
    """Whether words that were not understood may turn the meaning of the rest of the sentence."""
    if part == "version" and _is_cosmetic(grammar, text, gap):
        return False
    if part not in ("step", "needs", "aside"):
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

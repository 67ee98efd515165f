"""Small grammars of the ways in which people word a rule.

A `.grammar` file holds two kinds of entry. An indented line continues the entry above it.

    roll ~ throw, threw, toss     these words, in any regular form, are read as `roll`
    ~ the, a                      these words are passed over
    Name = pattern                a pattern that others can use by its capitalised name

In a pattern:

    a | b     either               #         any whole number
    [a]       optional             #dice     a number, which is the fact `dice`
    {a}       any number of times  <roll>    the fact `roll`, taking no words
    (a b)     a group              <loss=x>  the fact `loss`, with the value `x`
    .         a full stop          *         any word that no pattern uses
    ^         a sentence starts    $         a sentence ends
    :         a colon was typed    '         a quotation opens
    !         no "a" was typed, as it is in "on a 6", which is a throw and not a square
    &         "that", "the" or "their" was typed, and so not "your"
    _         no comma, semicolon or bracket was typed

A pattern is matched at a position by listing every position where it could end. There is no
backtracking, and repeats are capped, so the time is linear in the length of the text.
"""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby
from pathlib import Path

from bgb_analyse.common import limits
from bgb_analyse.rules.words import STOP, Word, words_of

Value = int | str | bool
Facts = tuple[tuple[str, Value], ...]
Ends = dict[int, Facts]
"""Each position where a match can end, with the facts of the first way found to get there."""

_SYMBOL = re.compile(r"<[^>]*>|[()\[\]{}|]|[^\s()\[\]{}|<]+")
_ENDINGS = (("s", ""), ("es", ""), ("ed", "e"), ("ed", ""), ("ing", "e"), ("ing", ""))
_JOINING = frozenset({STOP, "and", "so", "but"})


@dataclass
class Text:
    """Words in a grammar's own terms, and the matches found in them so far."""

    typed: str
    words: Sequence[Word]
    found: dict[tuple[str, int], Ends] = field(default_factory=dict)
    has_long_list: bool = False
    """Some pattern was repeated up to the limit."""

    def before(self, at: int) -> str:
        """What was typed between the word at a position and the one before it."""
        end = self.words[at].start if at < len(self.words) else len(self.typed)
        return self.typed[self.words[at - 1].end if at else 0 : end]

    def quote(self, span: range) -> str:
        """A run of words as they were typed."""
        return self.typed[self.words[span.start].start : self.words[span.stop - 1].end]


Pattern = Callable[[Text, int], Ends]


class Grammar:
    """The patterns of some grammar files, as a rule on top of those of plain English."""

    def __init__(self, *paths: Path, english: bool = True) -> None:
        self.terms: set[str] = set()
        """The words that the patterns use."""
        self._patterns: dict[str, Pattern] = {}
        self._synonyms: dict[tuple[str, ...], list[str]] = {}
        for path in (*[Path(__file__).with_name("english.grammar")] * english, *paths):
            source = re.sub(r"(?m)^ *//.*\n", "", path.read_text(encoding="utf-8"))
            for entry in filter(None, re.split(r"\n+(?=\S)", source.strip())):
                self._add(entry)
        self._known = self.terms.union(*self._synonyms, *self._synonyms.values())
        self._longest = max(map(len, self._synonyms))

    def text(self, typed: str) -> Text:
        """Put text into this grammar's terms."""
        words = [replace(word, text=self._stem(word.text)) for word in words_of(typed)]
        return Text(typed, list(self._reworded(words)))

    def knows(self, word: Word) -> bool:
        """Whether any pattern could match this word."""
        return word.text in self.terms or word.number is not None

    def ends(self, name: str, text: Text, start: int) -> Ends:
        """Match the named pattern at a position."""
        key = (name, start)
        if key not in text.found:
            text.found[key] = self._patterns[name](text, start)
        return text.found[key]

    def finds(self, name: str, text: Text, start: int = 0, stop: int | None = None) -> bool:
        """Whether the named pattern matches anywhere between two positions."""
        last = len(text.words) if stop is None else stop
        return any(end <= last for at in range(start, last) for end in self.ends(name, text, at))

    def _add(self, entry: str) -> None:
        if "~" in entry:
            term, _, others = entry.partition("~")
            self._synonyms |= {tuple(other.split()): term.split() for other in others.split(",")}
        else:
            name, _, pattern = entry.partition("=")
            self._patterns[name.strip()] = self._choice(iter(_SYMBOL.findall(pattern)))

    def _choice(self, symbols: Iterator[str]) -> Pattern:
        """Parse up to the closing bracket."""
        options: list[tuple[str, list[Pattern]]] = []
        parts: list[Pattern] = []
        for symbol in symbols:
            if symbol in ")]}":
                break
            if symbol == "|":
                parts = []
                continue
            parts.append(self._part(symbol, symbols))
            if len(parts) == 1:
                options.append((symbol if symbol in self.terms else "", parts))
        return _either([(opening, _in_order(parts)) for opening, parts in options])

    def _part(self, symbol: str, symbols: Iterator[str]) -> Pattern:
        match symbol[0]:
            case "(":
                return self._choice(symbols)
            case "[":
                return _repeated(self._choice(symbols), 1)
            case "{":
                return _repeated(self._choice(symbols), limits.LISTED)
            case "<":
                return _fact(*symbol[1:-1].split("="))
            case "#":
                return _number(symbol[1:])
            case first if first in _PLACES:
                return _PLACES[first]
            case "*":
                return self._strange_word
            case first if first.isupper():
                return lambda text, at: self.ends(symbol, text, at)
        self.terms.add(symbol)
        return _word(symbol)

    def _strange_word(self, text: Text, at: int) -> Ends:
        return {at + 1: ()} if at < len(text.words) and not self.knows(text.words[at]) else {}

    def _stem(self, word: str) -> str:
        if word in self._known or word[0].isdecimal():
            return word
        stems = [word.removesuffix(end) + tail for end, tail in _ENDINGS if word.endswith(end)]
        stems += [stem[:-1] for stem in stems if stem[-2:] == stem[-1:] * 2]  # as in "bidding"
        return next((stem for stem in stems if stem in self._known and len(stem) > 1), word)

    def _reworded(self, words: Sequence[Word]) -> Iterator[Word]:
        index, paused = 0, False
        while index < len(words):
            run = words[index : index + self._longest]
            while len(run) > 1 and not self._is_synonym(run):
                run = run[:-1]
            paused = paused or run[0].after_pause
            for term in self._synonyms.get(tuple(word.text for word in run), [run[0].text]):
                yield Word(term, run[0].start, run[-1].end, paused)
                paused = False
            index += len(run)

    def _is_synonym(self, run: Sequence[Word]) -> bool:
        listed = tuple(word.text for word in run) in self._synonyms
        return listed and not any(word.after_pause for word in run[1:])


def _word(term: str) -> Pattern:
    return lambda text, at: (
        {at + 1: ()} if at < len(text.words) and text.words[at].text == term else {}
    )


def _number(name: str) -> Pattern:
    def match(text: Text, at: int) -> Ends:
        value = text.words[at].number if at < len(text.words) else None
        return {} if value is None else {at + 1: ((name, value),) if name else ()}

    return match


def _fact(name: str, typed: str = "true") -> Pattern:
    value = int(typed) if typed.isdecimal() else {"true": True, "false": False}.get(typed, typed)
    return lambda text, at: {at: ((name, value),)}


def _sentence_start(text: Text, at: int) -> Ends:
    return {at: ()} if at == 0 or text.words[at - 1].text == STOP else {}


def _sentence_end(text: Text, at: int) -> Ends:
    return {at: ()} if at == len(text.words) or text.words[at].text == STOP else {}


def _after(typed: str) -> Pattern:
    """Match where a regular expression is found in what was passed over before a word."""
    mark = re.compile(typed)
    return lambda text, at: {at: ()} if mark.search(text.before(at)) else {}


_PLACES: dict[str, Pattern] = {
    "^": _sentence_start,
    "$": _sentence_end,
    ":": _after(":"),
    "'": _after(r"(?<!\w)['\"‘“]"),
    "&": _after(r"(?i)\b(?:that|the|this|their)\s+$"),
    "_": _after(r"^[^,;(]*$"),
    "!": _after(r"(?is)^(?!.*\ban?\b)"),
}


def _then(reached: Ends, pattern: Pattern, text: Text) -> Ends:
    further: Ends = {}
    for at, facts in reached.items():
        for end, more in pattern(text, at).items():
            further.setdefault(end, facts + more)
    return further


def _in_order(parts: Sequence[Pattern]) -> Pattern:
    def match(text: Text, at: int) -> Ends:
        reached = parts[0](text, at)
        for part in parts[1:]:
            if not reached:
                break
            reached = _then(reached, part, text)
        return reached

    return match if len(parts) > 1 else parts[0]


def _either(options: Sequence[tuple[str, Pattern]]) -> Pattern:
    """Each option comes with the word that must open it, if any, so that most are never tried."""

    def match(text: Text, at: int) -> Ends:
        word = text.words[at].text if at < len(text.words) else ""
        ends: Ends = {}
        for opening, option in options:
            if (not opening or opening == word) and (found := option(text, at)):
                ends = found | ends
        return ends

    return match if len(options) > 1 else options[0][1]


def _repeated(pattern: Pattern, most: int) -> Pattern:
    def match(text: Text, at: int) -> Ends:
        ends: Ends = {at: ()}
        newest = ends
        for _ in range(most):
            newest = {end: f for end, f in _then(newest, pattern, text).items() if end not in ends}
            if not newest:
                break
            ends = ends | newest
        else:
            text.has_long_list |= most > 1
        return ends

    return match


@dataclass(frozen=True)
class Match:
    """A run of words that is one rule, and what it says."""

    start: int
    end: int
    facts: Facts
    whole: bool
    """It starts and ends where clauses do."""


@dataclass(frozen=True)
class Sentence:
    """One sentence, or several that a match runs through."""

    span: range
    matches: list[Match]
    gaps: list[range]
    """Each run of words that no whole clause accounts for, less joining words at its ends."""


def sentences(grammar: Grammar, text: Text) -> Iterator[Sentence]:
    """Split a text into sentences, each with what was and was not understood in it."""
    matches = _matches(grammar, text)
    covered = _covered(matches)
    start = 0
    for at, word in enumerate(text.words):
        if (word.text == STOP and at not in covered) or at + 1 == len(text.words):
            span = range(start, at + 1)
            inside = [match for match in matches if match.start in span]
            yield Sentence(span, inside, list(_gaps(text, span, covered)))
            start = at + 1


def is_break(text: Text, at: int) -> bool:
    """Whether a clause may start or end at a position."""
    words = text.words
    if at in (0, len(words)):
        return True
    return words[at].after_pause or bool({words[at - 1].text, words[at].text} & _JOINING)


def _matches(grammar: Grammar, text: Text) -> list[Match]:
    """Cover the text, looking inside clauses only where no whole one is understood."""
    breaks = {at for at in range(len(text.words)) if is_break(text, at)}
    covered = _covered(_cover(grammar, text, breaks))
    loose = {at for at, word in enumerate(text.words) if grammar.knows(word)} - covered
    return _cover(grammar, text, breaks | loose)


def _covered(matches: Iterable[Match]) -> set[int]:
    return {at for match in matches if match.whole for at in range(match.start, match.end)}


def _cover(grammar: Grammar, text: Text, starts: set[int]) -> list[Match]:
    """Choose the matches that put most words in whole clauses, then in any, in fewest pieces."""
    size = len(text.words)
    scores = [(0, 0, 0)] * (size + 1)
    choices: list[Match | None] = [None] * size
    for start in reversed(range(size)):
        scores[start] = scores[start + 1]
        for end, facts in grammar.ends("Rule", text, start).items() if start in starts else ():
            whole = is_break(text, start) and is_break(text, end)
            length = sum(word.text not in _JOINING for word in text.words[start:end])
            in_whole, in_any, pieces = scores[end]
            score = (in_whole + length * whole, in_any + length, pieces - 1)
            if length and score >= scores[start] and _is_one_person(facts):
                said = tuple(fact for fact in facts if fact[0] != "who")
                scores[start], choices[start] = score, Match(start, end, said, whole)
    matches: list[Match] = []
    for match in filter(None, choices):
        if not matches or match.start >= matches[-1].end:
            matches.append(match)
    return matches


def _is_one_person(facts: Facts) -> bool:
    """It is another rule if the subject changes, as in "If you roll a 6, anyone rolls again"."""
    first, *others = [value for name, value in facts if name == "who"] or [""]
    return all(other == ("you" if first == "you" else "same") for other in others)


def _gaps(text: Text, span: range, covered: set[int]) -> Iterator[range]:
    for is_covered, run in groupby(span, covered.__contains__):
        loose = [at for at in run if text.words[at].text not in _JOINING]
        if loose and not is_covered:
            yield range(loose[0], loose[-1] + 1)

"""Whether text that was not understood is plainly no rule.

The burden is on the text. Each number, piece and word of play in `flavour.grammar` counts against
its sentence, by a weight that depends on where it stands: a title may name the game's own pieces,
and commentary is there to speak of play.
"""

import re
from calendar import month_abbr, month_name
from collections.abc import Iterable, Iterator
from functools import cache
from itertools import groupby
from pathlib import Path
from typing import Literal, NamedTuple

from bgb_analyse.rules.grammar import Grammar, Text
from bgb_analyse.rules.words import STOP

Place = Literal["prose", "commentary", "discussion", "name", "credit", "figure", "heading"]

_ENOUGH = 4


class _Weights(NamedTuple):
    """What a word counts. A sentence is doubted once they come to `_ENOUGH`, as any twist does."""

    number: int = _ENOUGH
    foreign: int = _ENOUGH
    """A piece, act or role that the steps do not have."""
    familiar: int = _ENOUGH
    loose: int = 1


_WEIGHTS: dict[Place, _Weights] = {
    "prose": _Weights(),
    "figure": _Weights(),
    "commentary": _Weights(familiar=3),
    "discussion": _Weights(familiar=2),
    "name": _Weights(familiar=2),
    "credit": _Weights(familiar=2),
    "heading": _Weights(foreign=1, familiar=0, loose=0),
}
_EXPECTED: dict[Place, list[str]] = {"figure": ["Figure"], "heading": ["Heading"]}
_TALKING = _Weights(foreign=2, familiar=0, loose=0)
_RECALLING = _Weights(foreign=2, familiar=2, loose=0)

_MONTH = "|".join([*month_name[1:], *month_abbr[1:]])
_DAY = r"\d{1,2}(?:st|nd|rd|th)?"
_YEAR = r"\b(?:1[1-9]|20)\d\d(?:s|[-–]\d\d(?:\d\d)?)?\b"
_REFERENCE = re.compile(
    r"https?://\S+|www\.\S+|\S{1,64}@\S+|\bv?\d+\.\d[.\w+-]*+|\bpp?\. ?\d+(?:[-–]\d+)?"
    rf"|\b(?:{_DAY} (?:{_MONTH})|(?:{_MONTH}) {_DAY}|\d+[-/]\d+[-/]\d+)\b(?:,? {_YEAR})?"
    rf"|(?:(?i:\b(?:in|since|circa|the|early|late)|©)|{_MONTH})[ ,]+{_YEAR}|\({_YEAR}\)"
)
"""Links, versions, pages, dates and years: their numbers are not those of play."""
_PAST = re.compile(r"\b(?:[a-z]{3,}ed|was|were|had|won|lost|went|taught|told|said|came|ago)\b")
_PROPER_NAME = re.compile(r"[A-Z][\w’']*+(?! (?!(?:and|or|of|the|from|in|by|for|at)\b)[a-z])")
_LEAST_FOREIGN = 4
_LONGEST_HEADING = 80


@cache
def _grammar() -> Grammar:
    return Grammar(Path(__file__).with_suffix(".grammar"), english=False)


def is_harmless(heading: str) -> bool:
    """Whether a heading or a label, such as "Story" or "Age", promises that no rule follows."""
    is_topic = len(heading) <= _LONGEST_HEADING and _grammar().finds(
        "Topic", _grammar().text(heading)
    )
    return is_topic and not words_of_play(heading, "prose", frozenset())


def terms_of(texts: Iterable[str]) -> frozenset[str]:
    """The words that some texts use, in the form in which `words_of_play` takes them."""
    return frozenset(word.text for text in texts for word in _grammar().text(text).words)


def words_of_play(typed: str, place: Place, familiar: frozenset[str]) -> list[str]:
    """The words for which some sentence of a text may be a rule. None, if it is plainly not."""
    typed = _REFERENCE.sub(",", typed)
    text = _grammar().text(re.sub(f"(?<!to ){_YEAR}", ",", typed) if place == "credit" else typed)
    runs = groupby(range(len(text.words)), lambda at: text.words[at].text == STOP)
    spans = (list(run) for stops, run in runs if not stops)
    found = (_against(text, range(span[0], span[-1] + 1), place, familiar) for span in spans)
    return list(dict.fromkeys(word for words in found for word in words))


def _weights(text: Text, span: range, place: Place) -> _Weights | None:
    """By what kind of sentence it is. One that only supposes is not weighed at all."""

    def has(pattern: str) -> bool:
        return _grammar().finds(pattern, text, span.start, span.stop)

    if span.stop < len(text.words) and text.quote(range(span.stop, span.stop + 1)) == "?":
        asking = _TALKING._replace(number=1) if place == "discussion" else _TALKING
        return None if has("Supposing") else asking
    if place == "commentary" and has("Lesson"):
        return _TALKING
    if has("Teller") and _PAST.search(text.quote(span)) and not has("Deciding"):
        return _RECALLING
    return _WEIGHTS[place]._replace(loose=0) if has("Builder") else _WEIGHTS[place]


def _against(text: Text, span: range, place: Place, familiar: frozenset[str]) -> list[str]:
    if place not in ("name", "credit") and _is_another_language(text, span):
        return [text.quote(span)]
    if not (weights := _weights(text, span, place)):
        return []
    counted = {}
    for kind, words in _marked(text, span, place):
        if (
            kind != "Number"
            and place == "credit"
            and len(words) == 1
            and _is_proper_name(text, words)
        ):
            continue
        is_familiar = text.words[words[-1]].text in familiar
        in_play = weights.familiar if is_familiar else weights.foreign
        weight = {
            "Number": weights.number,
            "Play": in_play,
            "Mention": min(in_play, 2) if is_familiar else in_play,
            "Faint": 2 * weights.loose,
            "Loose": weights.loose,
        }
        counted[text.quote(words).lower()] = weight.get(kind, _ENOUGH)
    # "Everyone goes back" has few words of rules, and nothing else.
    is_bare = all(_grammar().knows(text.words[at]) for at in span) and place == "prose"
    if sum(counted.values()) + is_bare < _ENOUGH:
        return []
    weighty = [words for words, weight in counted.items() if weight > 1]
    return weighty or [text.quote(span)]


def _marked(text: Text, span: range, place: Place) -> Iterator[tuple[str, range]]:
    """Each run of words that counts, with its kind. The longest wins, and then the first kind."""
    passed_over = ("Saying", *_EXPECTED.get(place, ()))
    twists = ("Twist", "Granted") if place == "discussion" else ("Twist",)
    kinds, at = (*passed_over, "Number", *twists, "Play", "Mention", "Faint", "Loose"), span.start
    while at < span.stop:
        ends = ((kind, max(_grammar().ends(kind, text, at), default=at)) for kind in kinds)
        kind, end = max(ends, key=lambda pair: pair[1])
        if end > at and kind not in passed_over:
            yield kind, range(at, end)
        at = max(end, at + 1)


def _is_proper_name(text: Text, words: range) -> bool:
    return bool(_PROPER_NAME.match(text.typed, text.words[words.start].start))


def _is_another_language(text: Text, span: range) -> bool:
    """Nothing can be plain in words that we do not know at all."""
    typed = [text.quote(range(at, at + 1)) for at in span]
    if any(ord(word[0]) > ord("ɏ") and word[0].isalpha() for word in typed):  # past Latin letters
        return True
    is_known = any(_grammar().knows(text.words[at]) for at in span)
    return not is_known and sum(word.islower() for word in typed) >= _LEAST_FOREIGN

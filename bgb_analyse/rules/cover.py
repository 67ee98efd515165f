"""Cover a text with matches of a grammar's `Rule`, and find the words that are left over."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import groupby

from bgb_analyse.rules.grammar import Facts, Grammar, Text
from bgb_analyse.rules.words import STOP

_JOINING = frozenset({STOP, "and", "so", "but"})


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
            if length and score >= scores[start]:
                scores[start], choices[start] = score, Match(start, end, facts, whole)
    matches: list[Match] = []
    for match in filter(None, choices):
        if not matches or match.start >= matches[-1].end:
            matches.append(match)
    return matches


def _gaps(text: Text, span: range, covered: set[int]) -> Iterator[range]:
    for is_covered, run in groupby(span, covered.__contains__):
        loose = [at for at in run if text.words[at].text not in _JOINING]
        if loose and not is_covered:
            yield range(loose[0], loose[-1] + 1)

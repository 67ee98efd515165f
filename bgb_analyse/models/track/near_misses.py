"""Mend a phrase that was not understood, a word at a time, until it is.

So a suggestion always reads, and keeps the designer's numbers and names. Only spelling, small words
and words of the same sense are changed, so a phrase that is far from any gets none.
"""

from collections.abc import Callable, Collection, Iterator
from itertools import combinations

from bgb_analyse.common.errors import nearest

_MOST_CHANGES, _MOST_WORDS = 2, 12
_SMALL = ("a", "the", "to", "is", "on", "by", "square", "with", "from", "have", "of", "places")
"""Easily left out."""
_SAME_SENSE = {
    "move": "go advance jump step walk hop slide proceed",
    "moves": "goes advances jumps steps",
    "move back": "retreat back reverse",
    "back": "down backward backwards",
    "go": "move advance jump return teleport play turn",
    "goes": "moves returns turns rounds",
    "gain": "get take collect earn receive add",
    "gains": "gets takes collects earns receives",
    "lose": "discard drop forfeit subtract",
    "miss": "skip lose",
    "misses": "skips loses",
    "take": "steal",
    "swap": "switch trade exchange",
    "places": "place position positions",
    "choose": "pick select",
    "throw": "roll dice die",
    "throw again": "reroll",
    "go again": "another_turn another_go extra_turn extra_go",
    "squares": "space spaces step steps places fields tiles",
    "square": "space tile field",
    "start": "beginning",
    "have": "own got",
    "leading": "first winning",
    "is": "= == equals",
    "at least": ">=",
    "at most": "<=",
    "a": "next",
    "the": "your",
    "": "a an the your to by of on is ahead forward forwards up one more extra another "
    "take have card game please must immediately",
}
"""What is understood, and what may be written for it."""

Words = tuple[str, ...]


def meant(text: str, known: Collection[str], reads: Callable[[str], bool]) -> str | None:
    """The phrase that `reads` after the fewest changes. `known` are the words of such phrases."""
    words = tuple(text.split())
    usual = {*known, *" ".join(_SAME_SENSE.values()).split()}
    if len(words) > _MOST_WORDS:
        return None
    spellings = {
        word: [each for each in sorted(known, key=len, reverse=True) if nearest(word, [each])]
        for word in words
        if word.isalpha() and word not in usual
    }
    tries = [words]
    for _ in range(_MOST_CHANGES):
        tries = list(dict.fromkeys(new for old in tries for new in _changed(old, spellings)))
        whole = (" ".join(each) for each in tries if each and each[-1] not in _SMALL)
        if found := next(filter(reads, whole), None):
            return found
    return None


def _changed(words: Words, spellings: dict[str, list[str]]) -> Iterator[Words]:
    """The likeliest first."""
    for at, word in enumerate(words):
        for spelt in spellings.get(word, ()):
            yield *words[:at], spelt, *words[at + 1 :]
    for proper, others in _SAME_SENSE.items():
        for at, end in combinations(range(len(words) + 1), 2):
            if "_".join(words[at:end]) in others.split():
                yield *words[:at], *proper.split(), *words[end:]
    for at in range(1, len(words)):
        yield *words[: at - 1], words[at], words[at - 1], *words[at + 1 :]
    for at in range(len(words)):
        yield from ((*words[:at], small, *words[at:]) for small in _SMALL)

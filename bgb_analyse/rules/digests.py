"""A design's sentences as digests, so that a text can be known again without being stored."""

import hashlib
from dataclasses import dataclass
from itertools import groupby, pairwise

from bgb_analyse.rules.words import STOP, Word, words_of


@dataclass(frozen=True)
class Sentence:
    """A sentence of a design."""

    digest: str
    """Of its words with the numbers masked. Case, quotes and punctuation leave no trace."""
    numbers: tuple[int, ...]
    quote: str
    stop: str
    """The mark that ends it."""


def sentences_of(text: str) -> list[Sentence]:
    """Each sentence, with numbers read alike in digits and in words."""
    runs = groupby(words_of(text), lambda word: word.text == STOP)
    return [_sentence(text, list(words)) for is_stop, words in runs if not is_stop]


def _sentence(text: str, words: list[Word]) -> Sentence:
    masked = [
        word.text if word.number is None else "#"
        for word, following in pairwise([*words, words[-1]])
        if word.text != "a" or following.number is None  # "a hundred" is 100
    ]
    return Sentence(
        hashlib.sha256(" ".join(masked).encode(errors="replace")).hexdigest()[:12],
        tuple(word.number for word in words if word.number is not None),
        text[words[0].start : words[-1].end],
        "?" if text[words[-1].end :].lstrip("*_)")[:1] == "?" else STOP,
    )

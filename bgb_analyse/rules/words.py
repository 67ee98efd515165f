"""English text as a row of plain words, with numbers in digits and clause breaks marked."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, replace

STOP = "."
"""The word that ends a sentence."""

_SMALL = (
    "zero one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen "
    "sixteen seventeen eighteen nineteen"
)
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_NUMBERS = {name: value for value, name in enumerate(_SMALL.split())} | {
    name: 10 * value for value, name in enumerate(_TENS.split(), 2)
}
_SCALES = {"dozen": 12, "hundred": 100, "thousand": 1000}
_PIECE = re.compile(
    r"""(?P<struck>~~[^~]++~~)
    | (?P<word>(?:e\.g|i\.e)\b\.?
        | \d{1,3}(?:,\d{3}){1,2}(?![,\d])
        | \d{1,9}\.\d{1,9}
        | [^\W_]++(?:['’‘`\u00b4\u02bc][^\W_]++)?
        | [-=]>|[+=<>%~&×→]
        | (?<![\w-])[-−](?=\d))
    | (?P<range>(?<=\d)(?:[-−\u2010-\u2014]|\ [-–]\ |\.\.)(?=\d))
    | (?P<stop>[.!?])
    | (?P<pause>[,;:()\[\]–—…]|(?<=\s)-|--)""",
    re.VERBOSE,
)
_SPELT_OUT = {
    "can't": "can not",
    "cannot": "can not",
    "won't": "will not",
    "e.g": "for example",
    "eg": "for example",
    "i.e": "meaning",
    "&": "and",
    "->": "to",
    "→": "to",
    "=>": "to",
    "−": "-",
}


@dataclass(frozen=True)
class Word:
    """A word in lower case, and the slice of the text that it stands for."""

    text: str
    start: int
    end: int
    after_pause: bool = False
    """A comma, bracket or the like comes before it."""

    @property
    def number(self) -> int | None:
        """Its value, if it is a whole number of a sane size."""
        return int(self.text) if self.text.isdecimal() and len(self.text) < 10 else None


def words_of(text: str) -> list[Word]:
    """Split text into words. Quotes, emphasis, hyphens and struck-out text leave no trace."""
    words: list[Word] = []
    for word in _pieces(text):
        if word.text == STOP and (not words or words[-1].text == STOP):
            continue
        words.append(word)
    return list(_with_digits(words))


def _pieces(text: str) -> Iterator[Word]:
    paused = False
    for piece in _PIECE.finditer(text):
        match piece.lastgroup:
            case "struck":
                continue
            case "pause":
                paused = True
                continue
            case "stop" if piece[0] != STOP and text[piece.end() : piece.end() + 1] in set("'’\"”"):
                continue  # as in: calls 'Liar!' or raises
            case "stop":
                spelt = STOP
            case "range":
                spelt = "to"
            case _:
                spelt = _spelt_out(piece[0])
        for part in spelt.split():
            yield Word(part, piece.start(), piece.end(), paused)
            paused = False


def _spelt_out(typed: str) -> str:
    word = re.sub("[’‘`\u00b4\u02bc]", "'", unicodedata.normalize("NFC", typed).lower())
    word = word.rstrip(".").replace(",", "")
    if word in _SPELT_OUT:
        return _SPELT_OUT[word]
    if word.endswith("n't"):
        return f"{word[:-3]} not"
    if dice := re.fullmatch(r"(\d*+)d(\d++)('?s)?", word):
        single = dice[1] in ("", "1") and not dice[3]
        return f"{dice[1]} {dice[2]} sided {'die' if single else 'dice'}"
    if glued := re.fullmatch(r"(\d++)([a-z]{3,}|[hmpx]|hr)", word):
        return f"{glued[1]} {glued[2]}"
    stem, _, ending = word.partition("'")
    if stem.isdecimal() and ending == "s":
        return f"{stem}s"
    plural = _NUMBERS.get("six" if word == "sixes" else word[:-1]) if word.endswith("s") else None
    return f"{plural}s" if plural else stem


def _with_digits(words: list[Word]) -> Iterator[Word]:
    index = 0
    while index < len(words):
        value, end = _number_at(words, index)
        if end == index:
            yield words[index]
        else:
            yield replace(words[index], text=str(value), end=words[end - 1].end)
        index = max(end, index + 1)


def _number_at(words: list[Word], start: int) -> tuple[int, int]:
    """Read a number in words, such as "a hundred and twenty-one", and say where it ends."""
    value, end, room = 0, start, 100  # the next part must be less than `room`
    for index, word in enumerate(words[start : start + 8], start):
        if index > start and word.after_pause:
            break
        if [each.text for each in words[index : index + 3]] == ["half", "a", "dozen"]:
            return (6, index + 3) if index == start else (value, end)
        if _NUMBERS.get(word.text, room) < room:
            part = _NUMBERS[word.text]
            value, room = value + part, 10 if part >= 20 else 0
        elif word.text in _SCALES and value < _SCALES[word.text]:
            value, room = (value or 1) * _SCALES[word.text], 0 if word.text == "dozen" else 100
        elif word.text == "and" and value and room == 100:
            continue
        else:
            break
        end = index + 1
    return value, end

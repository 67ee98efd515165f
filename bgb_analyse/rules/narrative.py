"""Plain numbers in the "How our game plays" box, where they name a setting of a sketch.

A number that is read wrongly changes the game, so a sentence with any sign of a condition is
passed over. A wording that could be one player's special case must be all that its sentence says.
"""

import re
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from itertools import groupby
from typing import Any, NamedTuple

from bgb_analyse.common import limits
from bgb_analyse.common.text import shortened
from bgb_analyse.design.design import Design
from bgb_analyse.rules.blocks import tags_of
from bgb_analyse.rules.setting import Setting, SettingError, whole
from bgb_analyse.rules.shared import MINUTES, PLAYERS, sizes_value
from bgb_analyse.rules.spec import Omission, Settled
from bgb_analyse.rules.words import STOP, Word, words_of

_N = r"(\d{1,6})"
_FIRST = (
    r"first (?:player |1 |person )?(?:to|past|with|who)(?: reach(?:es)?| gets?(?: to)?| scores?)?"
)
_WINS = r" (?:wins|is the winner)\b"
_SQUARE, _TRACK = "(?:square|space|step|cell)s?", "(?:track|board|path|course|road|trail)"
_LENGTH = rf"(?:{_TRACK} (?:of|has|is|with) {_N} {_SQUARE}(?: long)?|{_N} {_SQUARE} {_TRACK})"
_ANYWHERE = {
    "goal": rf"{_FIRST} {_N}(?: points?)?{_WINS}",
    "finish": rf"{_FIRST} (?:{_SQUARE} )?{_N}{_WINS}",
    "squares": rf"(?:races?|runs?|moves?|plays?) (?:on|along|down|a?round) (?:a|the) {_LENGTH}$",
}
_EACH = "each everyone player players all"
_TO_START = f"{_EACH} start starts begin begins with"
_ALONE = {
    "goal": (rf"(?:{_FIRST}|play (?:up )?to) {_N}(?: points?)?$|{_N} points to win", "race"),
    "finish": (rf"{_FIRST} (?:{_SQUARE} )?{_N}$", "race"),
    "squares": (_LENGTH, "on along with use race"),
    "dice": (
        rf"{_N} (?:6 sided )?(?:dice|die)",
        f"{_EACH} on turn roll rolls throw throws use uses with to move moves that many far "
        "forward total squares spaces",
    ),
    "rounds": (rf"{_N} rounds?", "last lasts over for of long"),
    "laps": (rf"{_N} laps?", "race over of long"),
    "lives": (rf"{_N} (?:lives|life)", _TO_START),
    "coins": (rf"{_N} coins?", _TO_START),
    "hand": (
        rf"hands? of {_N}(?: cards)?|{_N} cards in hand|(?:dealt|holds?) {_N} cards",
        _TO_START,
    ),
    "players": (rf"{_N}(?: to {_N})? players", "for with"),
    "minutes": (rf"{_N}(?: to {_N})? (?:minutes|mins?)", "last lasts take takes about for long"),
}
"""Each wording, and the words that its sentence may hold besides the usual ones."""
_USUAL = (
    "a an the our your we you it there game match is are has have play plays played should will"
)
_DOUBT = re.compile(
    r"if|when|whenever|unless|until|once|not|no|never|except|instead|but|or|maybe|perhaps|might"
    r"|could|would|was|were|used|tried|old|extra|more|another|also|only|sometimes|bonus|second"
    r"|may|can"
)
WAY_TO_PLAY = "To play it as you describe, start from"
TO_PLAY_IT = f"{WAY_TO_PLAY} init --script."


@dataclass(frozen=True)
class Quantity:
    """The setting that a kind of number gives."""

    setting: Setting
    value: Callable[..., Any] = lambda number: number


class Narrated(NamedTuple):
    """What the box gave, and the rest of it."""

    settings: dict[str, Settled]
    unread: tuple[Omission, ...]


class _Sentence(NamedTuple):
    text: str
    line: int
    values: list[tuple[str, Any]]
    whole: bool
    """It says nothing else."""


def table_quantities(sizes: range = range(1, limits.PLAYERS + 1)) -> dict[str, Quantity]:
    """Those that every sketch has."""

    def players(*ends: int) -> object:
        fits = ends[0] <= ends[-1] and {*ends} <= {*sizes}
        return sizes_value(range(ends[0], ends[-1] + 1)) if fits else None

    return {
        "players": Quantity(PLAYERS, players),
        "minutes": Quantity(MINUTES, lambda *ends: sorted(ends) if ends[1:] else ends[0]),
    }


def tags_with_goal(design: Design) -> set[str]:
    """The design's tags. "First to 30" says how a game for points ends, if no answer does."""
    tags, any_goal = tags_of(design), {"goal": Quantity(Setting("goal", whole(1, 1000), None, ""))}
    is_open = "most-points" in tags and "endgame" not in design.answers.get("most-points", {})
    stated = is_open and read_narrative(design, any_goal).settings
    return tags | {"most-points.endgame=target"} if stated else tags


def read_narrative(design: Design, quantities: Mapping[str, Quantity]) -> Narrated:
    """A setting that is given two values is not read at all."""
    sentences = list(_sentences(design, quantities))
    said = [(name, value, each) for each in sentences for name, value in each.values]
    settings = {
        name: Settled(value, "stated", sentence.line, shortened(sentence.text))
        for name, value, sentence in reversed(said)
        if all(other == value for its_name, other, _ in said if its_name == name)
    }
    rest = [s for s in sentences if not s.whole or any(n not in settings for n, _ in s.values)]
    if not design.narrative or not (rest or len(design.narrative.text) > limits.RULE_TEXT):
        return Narrated(settings, ())
    if not settings or not rest:
        left = f"Your own description was not read{', but for its first numbers' * (not rest)}."
        return Narrated(
            settings,
            (Omission(design.narrative.text, f"{left} {TO_PLAY_IT}", design.narrative.line),),
        )
    left = f"Your description gave {' and '.join(sorted(settings))}, and this was not read."
    quote = " … ".join(sentence.text for sentence in rest)
    return Narrated(settings, (Omission(quote, f"{left} {TO_PLAY_IT}", rest[0].line),))


def _sentences(design: Design, quantities: Mapping[str, Quantity]) -> Iterator[_Sentence]:
    if not design.narrative:
        return
    lines = design.narrative.text[: limits.RULE_TEXT].split("\n")
    shown = design.text.split("\n")
    number, is_led_in = design.narrative.line, False
    for line in filter(str.strip, lines):
        # The narrative has lost our fences, so its lines are looked up in the file.
        later = enumerate(shown[number - 1 :], number)
        number = next((n for n, text in later if text.strip() == line.strip()), number)
        for stops, run in groupby(words_of(line), lambda word: word.text == STOP):
            if not stops:
                words = list(run)
                text = re.match(r".*?\S*", line[words[-1].end :])
                quote = line[words[0].start : words[-1].end] + (text[0] if text else "")
                read = ([], False) if is_led_in else _read(words, quote, quantities)
                yield _Sentence(quote, number, *read)
        if line.rstrip(" *_").endswith(":"):  # such as "When you land on red:" or "Old rules:"
            is_led_in = any(_DOUBT.fullmatch(word.text) for word in words_of(line))


def _read(
    words: list[Word], quote: str, quantities: Mapping[str, Quantity]
) -> tuple[list[tuple[str, Any]], bool]:
    if quote.endswith("?") or any(_DOUBT.fullmatch(word.text) for word in words):
        return [], False
    sure, alone = list[tuple[str, Any]](), list[tuple[str, Any]]()
    allowed, others = set(_USUAL.split()), set[str]()
    text = " ".join(f"{', ' * word.after_pause}{word.text}" for word in words)
    for clause in filter(None, map(str.strip, re.split(r",|\band\b", text))):
        for name, quantity in quantities.items():
            wording, company = _ALONE[name]
            for pattern, values in ((_ANYWHERE.get(name), sure), (wording, alone)):
                found = re.search(rf"\b(?:{pattern})\b", clause) if pattern else None
                if found and (value := _value(quantity, found)) is not None:
                    values.append((quantity.setting.name, value))
                    allowed |= {*company.split()}
                    clause = clause.replace(found[0], "").strip()
        others |= {*clause.split()}
    is_all = others <= allowed and bool(sure or alone)
    return sure + alone * is_all, is_all


def _value(quantity: Quantity, found: re.Match[str]) -> Any:
    try:
        return quantity.setting.accept(quantity.value(*map(int, filter(None, found.groups()))))
    except SettingError:
        return None

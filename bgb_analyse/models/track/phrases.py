"""Read effects as designers write them: "if behind: move 2, go again"."""

import re
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cache, partial

from bgb_analyse.models.track.near_misses import meant
from bgb_analyse.rules.spec import ConflictError

LONGEST = 500
MOST = 10**9
"""Stands for "no bound"; no number in a board is larger."""
YOU, TARGET, EVERYONE, EVERYONE_ELSE, LEADER, LAST = range(6)
"""Whom a phrase names."""


class BoardError(ConflictError):
    """A fault in one setting of a track game. `where` is its dotted key."""

    def __init__(self, where: str, message: str) -> None:
        super().__init__(f"In {where}: {message}", _setting_of(where), key=where)


def _setting_of(where: str) -> str:
    parts = where.split(".")
    return ".".join(parts[: 2 if parts[0] in ("table", "push") else 1])


@dataclass(frozen=True)
class Phrase:
    """One effect or condition: its kind, whom it names, and the words that fill its gaps."""

    kind: str
    text: str
    who: int = YOU
    amount: int = 1
    source: str = ""
    """The number of a go that is the amount, if one is: a value of `NUMBERS`."""
    name: str = ""
    word: str = ""
    negated: bool = False


@dataclass(frozen=True)
class Line:
    """Effects that happen if all the conditions hold, or only if the lines before did not."""

    effects: tuple[Phrase, ...]
    conditions: tuple[Phrase, ...] = ()
    otherwise: bool = False


@dataclass(frozen=True)
class Effects:
    """A list of effects, and the key under which the designer wrote it."""

    where: str
    lines: tuple[Line, ...] = ()

    def __bool__(self) -> bool:
        return bool(self.lines)

    def phrases(self) -> Iterator[Phrase]:
        for line in self.lines:
            yield from line.effects


_SUBJECTS = {
    "you": YOU,
    "everyone else": EVERYONE_ELSE,
    "everyone": EVERYONE,
    "leader": LEADER,
    "last player": LAST,
    **dict.fromkeys(("listener", "target", "caller", "challenger"), TARGET),
}
_SUBJECT = re.compile(rf"(?:the )?({'|'.join(_SUBJECTS)}) ")
_COUNTS = {"a": 1, "an": 1, "one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "six": 6}
_COUNTS |= {"no": 0, "all": MOST}
NUMBERS = {"the throw": "throw", "the total": "total", "the claim": "said"}
_GAPS = {
    "AMOUNT": rf"(?P<amount>\d{{1,9}}|{'|'.join([*_COUNTS, *NUMBERS])})",
    "COUNT": rf"(?P<amount>\d{{1,9}}|{'|'.join(_COUNTS)})",
    "NUMBER": rf"(?P<name>{'|'.join(NUMBERS)})",
    "COUNTER": r"(?:(?:in|as|your|their) )?(?P<name>.+?)",
    "OTHER": r"(?:the )?(?P<whom>" + "|".join(_SUBJECTS) + ")",
    "BOUND": r"(?:(?P<word>at least|at most|exactly) )?",
}

# The kind of phrase, an example of it, and its pattern. The first that fits wins.
_FOR_ANYONE = (
    (
        "move",
        "move 3",
        r"moves? (?:(?P<word>back)(?:wards?)? |forwards? |on )?AMOUNT(?: squares?)?",
    ),
    ("go to", "go to 12", r"go(?:es)? (?:back |on )?to (?:square )?COUNT"),
    ("start", "go to the start", r"go(?:es)? (?:back )?to (?:the )?start"),
    ("origin", "go to where you came from", r"go(?:es)? (?:back )?to where you came from"),
    (
        "level start",
        "go to the start of the level",
        r"go(?:es)? (?:back )?to the start of (?:the|your|their) level",
    ),
    ("climb", "climb a level", r"climbs? COUNT levels?"),
    ("matching", "climb to the matching square", r"climbs? to the matching (?:square|corner)"),
    ("drop", "drop a level", r"drops? COUNT levels?"),
    ("miss", "miss a go", r"miss(?:es)? COUNT (?:go|goes|turns?)"),
    ("free", "the target is freed", r"(?:is|are) freed"),
    ("gain", "gain 2 points", r"(?:gain|win|score)s? AMOUNT COUNTER"),
    ("lose", "lose a life", r"(?:lose|spend|pay)s? AMOUNT COUNTER"),
    ("win", "win", r"wins?"),
    ("drop out", "drop out", r"drops? out"),
)
_FOR_THE_MOVER = (
    ("nothing", "nothing", r"(?:do )?nothing|\."),
    ("throw", "throw", r"(?:throw|roll)(?: the di(?:c?e))?"),
    (
        "re-roll",
        "may spend a token to throw again",
        r"may spend an? COUNTER to (?:throw|roll) again",
    ),
    ("push", "push", r"push(?: your luck)?"),
    ("add", "add 1 to the throw", r"add COUNT to NUMBER"),
    ("subtract", "take 1 from the throw", r"(?:take|subtract) COUNT from NUMBER"),
    ("repeat", "repeat the throw", r"repeat the throw"),
    ("take", "take 2 points from the target", r"take AMOUNT COUNTER from OTHER"),
    ("swap", "swap places with the target", r"swap places with OTHER"),
    ("hold", "wait to be freed", r"wait to be freed"),
    ("again", "go again", r"(?:go|throw|roll) again"),
    ("end", "end the go", r"end (?:the|your) (?:go|turn)"),
    ("stay", "stay there", r"stay there"),
    ("choose", "choose a target", r"choose a (?:target|player|listener)"),
    ("claim", "claim NAME", r"claim (?P<name>.+?)(?: to (?:the )?(?P<word>left|right|anyone))?"),
    ("draw", "draw from DECK", r"draw (?:from )?(?:the )?(?P<name>.+)"),
)
_CONDITIONS = (
    ("choice", "you choose", r"chooses?(?: (?P<name>.+))?"),
    ("double", "the throw is a double", r"the throw is a double"),
    ("dice", "the throw is 4 with 5", r"the throw is (?P<name>\d{1,2}(?: with \d{1,2})+)"),
    ("number", "the throw is at least 5", r"NUMBER is BOUNDCOUNT"),
    ("square", "on square 0", r"on square COUNT"),
    ("past", "past square 10", r"past square COUNT"),
    ("level", "on level 2", r"on level COUNT"),
    ("level start", "on the start of a level", r"on the start of (?:a|the|your|their) level"),
    ("top", "on the top", r"on (?:the )?(?:top|finish)"),
    ("seat", "in seat 1", r"in seat COUNT"),
    ("leading", "leading by 3", r"(?:leading|ahead)(?: by COUNT)?"),
    ("behind", "behind by 3", r"behind(?: by COUNT)?"),
    ("last", "last", r"last"),
    ("holds", "you have no cards", r"(?:have|has|holds?) BOUND(?:COUNT )?COUNTER"),
)
OF_COUNTERS = ("gain", "lose", "take", "re-roll", "holds")
"""The kinds of phrase whose name is a counter's."""
_Forms = tuple[tuple[str, str, str], ...]


def plain(text: str) -> str:
    """A name or phrase, without the case and punctuation that do not tell it from another."""
    return " ".join(re.sub(r"(?<=[^\W\d])-|_", " ", text.lower()).split())


def titled(name: str) -> str:
    """A plain name as it stands within a sentence, such as "Truth or Lie"."""
    small = ("a", "and", "of", "or", "the", "to")
    return " ".join(word if word in small else word.capitalize() for word in name.split())


def singular(name: str) -> str:
    """The form in which "lives" and "life", or "re-rolls" and "reroll", are the same counter."""
    word = plain(name).replace(" ", "")
    return re.sub(r"(ie|y|e)$", "", word.removesuffix("s")).replace("liv", "lif")


def read_effects(
    where: str, written: object, names: Collection[str], counters: Collection[str] = ()
) -> Effects:
    """Read a phrase or a list of them. `names` are the designer's own effects, in plain form."""
    texts = [written] if isinstance(written, str) else written
    if not isinstance(texts, list | tuple) or not all(isinstance(text, str) for text in texts):
        raise BoardError(where, 'write an effect in quotes, such as "move 3", or a list of them.')
    lines = [
        _line(where, text, names, {*map(singular, counters)}) for text in texts if text.strip()
    ]
    for before, line in zip([Line(()), *lines], lines, strict=False):
        if line.otherwise and not before.conditions:
            raise BoardError(where, "'otherwise' must follow a line that starts with 'if'.")
    return Effects(where, tuple(line for line in lines if line.effects or line.conditions))


def _line(where: str, text: str, names: Collection[str], held: set[str]) -> Line:
    if len(text) > LONGEST:
        raise BoardError(where, f"an effect is over {LONGEST} letters long. Make it a list.")
    head, colon, tail = plain(text).rpartition(":")
    opening = re.fullmatch(r"(otherwise)?,? ?(?:if (.+))?", head.strip())
    if colon and not (opening and head):
        raise BoardError(where, f"'{text}' must start with 'if' or 'otherwise', as it has a colon.")
    otherwise, tests = opening.groups() if opening else (None, None)
    effects = [_phrase(where, "effect", part.strip(), names, held) for part in tail.split(",")]
    return Line(
        tuple(effect for effect in effects if effect.kind != "nothing"),
        tuple(_phrase(where, "condition", part, (), held) for part in tests.split(" and "))
        if tests
        else (),
        bool(otherwise),
    )


def _phrase(where: str, kind: str, text: str, names: Collection[str], held: set[str]) -> Phrase:
    """An effect or a condition. An unknown counter is left to whoever checks the names, unless
    the phrase is a near miss of another, as "lose a turn" is."""
    read = partial(_as_effect, names=names) if kind == "effect" else _as_condition

    def reads(text: str) -> bool:
        found = read(text)
        return bool(found and (found.kind not in OF_COUNTERS or singular(found.name) in held))

    found = read(text)
    if found and (found.name not in ("go", "goes", "turn", "turns") or reads(text)):
        return found
    forms = _FOR_ANYONE + _FOR_THE_MOVER if kind == "effect" else _CONDITIONS
    known = " ".join([*names, *_SUBJECTS, *_COUNTS, *(example for _, example, _ in forms)])
    spelt = {*known.split(), *re.findall("[a-z]{3,}", " ".join(form for *_, form in forms))}
    nearest = meant(text, spelt, reads)
    way_out = f"Did you mean '{nearest}'?" if nearest else "See docs/your-own-game.md."
    raise BoardError(where, f"unknown {kind} '{text[:80]}'. {way_out}")


def _as_effect(text: str, names: Collection[str]) -> Phrase | None:
    if text in names:
        return Phrase("named", text, name=text)
    who, rest = _subject(re.sub(r"^(?:and |then )+|(?<=.)\.$", "", text))
    if rest in names and who == YOU:
        return Phrase("named", rest, name=rest)
    forms = _FOR_ANYONE + _FOR_THE_MOVER if who == YOU else _FOR_ANYONE
    return _fit(forms, text, rest, who)


def _as_condition(text: str) -> Phrase | None:
    who, rest = _subject(text)
    rest, negations = re.subn(r"\bnot ", "", rest, count=1)
    rest = re.sub(r"^(?:is|are|do|does) ", "", rest)
    rest = re.sub(r"^(?=throw|total|claim)", "the ", rest)
    return _fit(_CONDITIONS, text, rest, who, bool(negations)) if who in (YOU, TARGET) else None


def _subject(text: str) -> tuple[int, str]:
    found = _SUBJECT.match(text)
    return (_SUBJECTS[found[1]], text[found.end() :]) if found else (YOU, text)


def _fit(forms: _Forms, text: str, rest: str, who: int, negated: bool = False) -> Phrase | None:
    for kind, _, form in forms:
        found = _pattern(form).fullmatch(rest)
        if found:
            parts = {key: value for key, value in found.groupdict().items() if value}
            amount = parts.get("amount", "1")
            return Phrase(
                kind,
                text,
                _SUBJECTS[parts["whom"]] if "whom" in parts else who,
                int(amount) if amount.isdigit() else _COUNTS.get(amount, 1),
                NUMBERS.get(amount, ""),
                parts.get("name", ""),
                parts.get("word", ""),
                negated,
            )
    return None


@cache
def _pattern(form: str) -> re.Pattern[str]:
    gaps = "|".join(sorted(_GAPS, key=len, reverse=True))
    return re.compile(re.sub(gaps, lambda found: _GAPS[found[0]], form))

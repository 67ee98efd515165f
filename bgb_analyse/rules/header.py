"""The free-text `Players` and `Time` rows, which mean the same for every model."""

import re

from bgb_analyse.common import limits
from bgb_analyse.common.text import shortened
from bgb_analyse.design.design import Design
from bgb_analyse.rules.spec import Settled
from bgb_analyse.rules.words import words_of

OPEN_ENDED_PLAYERS = 6
"""The largest table analysed for a game that names no largest."""

_ASIDE = re.compile(r"\(|;|\b(?:best|better|ideal|recommended|age[sd]?|but|plus)\b", re.IGNORECASE)

_NOT_A_COUNT = re.compile(r"(?:in )?\d+ (?:teams?|pairs?|sides?|groups?|years?)\b.*|teams? of \d+")
_COUNTS = re.compile(r"(?:\d+ (?:or |and )?)+")
_RANGE = re.compile(r"(?:between (\d+) and|(\d+) (?:players )?(?:up )?to) (\d+)")
_AT_MOST = re.compile(r"(?:up to|at most|max|maximum(?: of)?|no more than) (\d+)")
_AT_LEAST = re.compile(
    r"(?:at least|min|minimum(?: of)?) (\d+)|(\d+) (?:players )?(?:\+|or more|and up|upwards)"
)
_ANY = re.compile(r"\b(?:any|as many|unlimited|whole class)\b")
_ALONE = re.compile(r"\b(?:solo|solitaire|alone|single player)\b")

_MINUTES_IN = {"h": 60, "m": 1, "s": 1 / 60}
_FIGURE = r"(\d+(?:\.\d+)?)"
_DURATION = re.compile(
    rf"(?<!\S){_FIGURE} (?:\+ )?(?:(h(?:ours?|rs?)?|m(?:inutes?|ins?)?|s(?:econds?|ecs?)?) )?"
)
_SHORTHAND = {
    r"(?<=\d)h(?:rs?)?(?=\d)": " h ",
    r"(?<=\d),(?=\d\b)": ".",
    r"(?<=\d) ?½": ".5",
    "½": "0.5",
    r"(?<=[a-z]) ?[-–—] ?(?=\d)": " to ",
}
_TABLE_SIZE = re.compile(r"(?:\d+ (?:to|or) )?\d+ (?:\+ )?p(?:layers?|eople)? ")
_FRACTIONS = {
    r"(?:an|1) hour and a half|1 and a half hours": "90 min",
    r"3 quarters of an hour": "45 min",
    r"(?:a )?quarter (?:of an )?hour": "15 min",
    r"half (?:an )?hour": "30 min",
    r"\ban hour": "1 hour",
}
_JOINED = re.compile(rf"{_DURATION.pattern}(?:up )?(?:to|or|and) (?:about )?\d")
_NO_LONGER = re.compile(r"<|\b(?:under|less|no more than|up to|at most|max(?:imum)?|within|tops)\b")
_NO_SHORTER = re.compile(r"(?:\b(?:over|more than|at least|minimum)|>) \d|\+|\bor (?:more|longer)")
_NOT_A_MATCH = re.compile(
    r"\b(?:a|per|each|every) (?:round|player|turn|hand|deal|person|go|day)\b"
    r"|\b(?:days?|weeks?|months?|years?|rounds|turns)\b|\beach $"
)
_WAY_OUT = "Set minutes to compare against one."
# A dash that was saved in one encoding and opened in another: "2â€“6" would be read as 6.
_GARBLED = "is garbled, so it was not read. Type it again, and save the file as UTF-8."


def read_header(design: Design) -> tuple[dict[str, Settled], list[str]]:
    """The settings `players` and `minutes` where the header states them, and notes on doubts."""
    settings, notes = {}, []
    for name, label, read in (("players", "players", _players), ("minutes", "time", _minutes)):
        if row := design.header.get(label):
            quote = shortened(row.text)
            value, doubt = (None, _GARBLED) if "â€" in quote else read(quote)
            if value is not None:
                settings[name] = Settled(value, "stated", row.line, quote)
            if doubt:
                notes.append(f"{label.capitalize()}: “{quote}” {doubt}")
    return settings, notes


def _gist(text: str) -> str:
    """The words before any aside, each followed by a space."""
    parts = _ASIDE.split(text.replace("/", " per " if re.search(r"/\s?\D", text) else "/"))
    main = next((part for part in parts if part.strip()), "")
    return "".join(f"{word.text} " for word in words_of(main) if word.text != ".")


def _players(text: str) -> tuple[object, str]:
    gist = _NOT_A_COUNT.sub("", _gist(text))
    most = _AT_MOST.search(gist)
    least = _AT_LEAST.search(gist)
    fewest = 1 if _ALONE.search(gist) else 2
    if span := _RANGE.search(gist):
        low, high = sorted((int(span[1] or span[2]), int(span[3])))
        alone = fewest == 1 or "1 or " in gist[: span.start()]
        return _within_limit(range(1 if alone else low, high + 1))
    if least:
        fewest = int(least[1] or least[2])
    if most:
        return _within_limit(range(min(fewest, int(most[1])), int(most[1]) + 1))
    if least or _ANY.search(gist):
        cap = min(max(fewest + 2, OPEN_ENDED_PLAYERS), limits.PLAYERS)
        value, doubt = _within_limit(range(fewest, max(cap, fewest) + 1))
        return value, doubt or (
            f"names no largest table, so sizes up to {cap} are analysed. Set --players for others."
        )
    counts = _COUNTS.search(gist)
    sizes = {int(size) for size in re.findall(r"\d+", counts[0] if counts else "")}
    return _within_limit(sorted(sizes | ({1} if fewest == 1 else set())))


def _within_limit(sizes: range | list[int]) -> tuple[object, str]:
    kept = [size for size in range(1, limits.PLAYERS + 1) if size in sizes]
    if not sizes or sizes[-1] == 0:
        return None, "gives no number of players, so they are assumed. Set --players to choose."
    doubt = f"goes over the limit of {limits.PLAYERS} players, so no larger table is analysed."
    kept = kept or [limits.PLAYERS]
    value: object = kept
    if kept[-1] - kept[0] + 1 == len(kept):
        value = f"{kept[0]}-{kept[-1]}" if kept[1:] else kept[0]
    return value, doubt if sizes[-1] > limits.PLAYERS else ""


def _minutes(text: str) -> tuple[object, str]:
    for shorthand, spelt in _SHORTHAND.items():
        text = re.sub(shorthand, spelt, text, flags=re.IGNORECASE)
    gist = _TABLE_SIZE.sub("", _gist(text))
    for words, figure in _FRACTIONS.items():
        gist = re.sub(words, figure, gist)
    figures = [] if _NOT_A_MATCH.search(gist) or re.search(r"\d[:/]\d", text) else _figures(gist)
    if not figures or not 0.1 <= min(figures) <= max(figures) <= 10_000:
        return None, f"gives no length for a whole match. {_WAY_OUT}"
    if figures[1:] and not _JOINED.search(gist):
        return None, f"gives more than one length. {_WAY_OUT}"
    if not figures[1:] and _NO_LONGER.search(gist):
        figures.append(0.0)
    elif not figures[1:] and _NO_SHORTER.search(gist):
        return None, f"gives no longest time. {_WAY_OUT}"
    low, high = (int(f) if f.is_integer() else round(f, 2) for f in (min(figures), max(figures)))
    return low if low == high else [low, high], ""


def _figures(gist: str) -> list[float]:
    """The durations named, in minutes. In "1 to 2 hours" the 1 takes the unit that follows it."""
    found = list(_DURATION.finditer(gist))
    figures: list[float] = []
    for index, each in enumerate(found):
        before = found[index - 1] if index else None
        after_hours = before and before.end() == each.start() and (before[2] or "m")[0] == "h"
        if after_hours and (each[2] or "m")[0] == "m":
            figures[-1] += float(each[1])  # as in "1 h 30"
        elif each[2] or re.match(r"$|(?:(?:up )?to|or|and) \d", gist[each.end() :]):
            unit = next((later[2] for later in found[index:] if later[2]), "m")
            figures.append(float(each[1]) * _MINUTES_IN[unit[0]])
        else:  # a number with some other part to play, as in "3 x 10 min"
            return []
    return figures

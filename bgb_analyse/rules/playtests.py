"""A CSV of real matches, read as spreadsheets save it."""

import csv
import io
import re
import unicodedata
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import bare_words, read_text, shortened

MOST_MINUTES = 24 * 60
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_THE_HEADER = 50

_HEADINGS = {
    "players": re.compile(r"((number|num|no|n) (of )?)?players|player count"),
    "minutes": re.compile(r"((\w+ )?(length|time|duration) (in )?)?(minutes|mins?)"),
    "winner": re.compile(r"winners?( seat)?|winning seat"),
}
_PLAYERS = re.compile(r"(\d{1,9})(?:[.,]0*)?(?: ?(?:p|players?))?")
_MINUTES = re.compile(
    r"\+?((?:\d+[.,]?\d*|[.,]\d+)(?:e[-+]?\d{1,2})?)(?: ?(?:m|mins?|minutes?)\.?)?"
)
_CLOCK = re.compile(r"(\d{1,3}):([0-5]?\d):([0-5]?\d(?:[.,]\d+)?)")
_SEAT = re.compile(r"(?:(?:seat|player|[sp]) ?)?#?(\d{1,9})(?:[.,]0*)?")
_SUMMARY = re.compile(r"((grand |sub)?totals?|sum|averages?|avg|mean|median):?", re.IGNORECASE)
_NO_WINNER = re.compile(r"[-–—?]*|#?n/?a|null|none|nobody|no one|tied?|drawn?|unknown")


@dataclass(frozen=True)
class Playtest:
    """One real match."""

    row: int
    """As a spreadsheet numbers it."""
    players: int
    minutes: float
    winner: int | None = None


def read_playtests(path: Path) -> list[Playtest]:
    """Every match in the file. No row that holds any of a match's figures is passed over."""
    if path.suffix.lower() in (".xlsx", ".xls", ".ods", ".numbers"):
        raise InputError(
            "This is a spreadsheet's own file. Save it as CSV, and give that.", path=path
        )
    try:
        matches = list(_matches(read_text(path)))
    except InputError as error:
        error.path = path
        raise
    if not matches:
        raise InputError("There is no match under the header. Add a row for each.", path=path)
    return matches


def _matches(text: str) -> Iterator[Playtest]:
    named = re.match(r'"?sep=(.)"?[^\w\n]*\n', text, re.IGNORECASE)
    text = text[named.end() :] if named else text
    separator, top, header = _find_header(text, named[1] if named else _SEPARATORS)
    columns = _columns(header)
    for number, cells in _rows(text, separator):
        found = {name: "".join(cells[at : at + 1]) for name, at in columns.items()}
        if number <= top or cells == header or not any(found.values()):
            continue
        try:
            if _SUMMARY.fullmatch(next(filter(None, cells))):
                raise InputError("it sums up the others, and is no match. Delete it.")
            if any(cells[len(header) :]):
                hint = " Write decimals with a point, as in 12.5." * (separator == ",")
                raise InputError(
                    f"it has more cells than the header.{hint or ' Name every column.'}"
                )
            yield _match(number, found)
        except InputError as error:
            raise InputError(f"Row {number}: {error.message}") from None


def _rows(text: str, separator: str) -> Iterator[tuple[int, list[str]]]:
    number, unpaired = 0, text.count('"') % 2
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        for number, cells in enumerate(reader, 1):
            # A quote that is never closed would swallow every row after it, unseen.
            if unpaired and any("\n" in cell for cell in cells):
                raise InputError(f"Row {number}: a quotation mark is never closed. Take it out.")
            yield number, [unicodedata.normalize("NFKC", cell).strip() for cell in cells]
    except csv.Error:
        raise InputError(f"Row {number + 1}: a cell is too long. Check its quotes.") from None


def _find_header(text: str, separators: str) -> tuple[str, int, list[str]]:
    """The separator is the one that parts `players` from `minutes`."""
    nearest: Sequence[str] = ()
    for separator in separators:
        with suppress(InputError):
            for number, cells in _rows(text, separator):
                if number > _ROWS_ABOVE_THE_HEADER:
                    break
                has = [bool(_named(name, cells)) for name in ("players", "minutes")]
                if all(has):
                    return separator, number, cells
                nearest = nearest or (cells if any(has) else ())
    seen = f" The nearest has: {shortened(', '.join(nearest), 120)}." if nearest else ""
    raise InputError(
        f"No row names the columns players and minutes.{seen} "
        "Start the file with the row players,minutes,winner."
    )


def _named(name: str, header: Sequence[str]) -> list[int]:
    """The columns of this very name, or else of one that means the same."""
    words = [bare_words(cell).strip() for cell in header]
    same = [at for at, each in enumerate(words) if each == name]
    return same or [at for at, each in enumerate(words) if _HEADINGS[name].fullmatch(each)]


def _columns(header: Sequence[str]) -> dict[str, int]:
    found = {name: _named(name, header) for name in _HEADINGS}
    for name, places in found.items():
        if places[1:]:
            both = " and ".join(str(at + 1) for at in places[:2])
            raise InputError(f"Columns {both} could each be the {name}. Rename one of them.")
    return {name: places[0] for name, places in found.items() if places}


def _match(row: int, cells: Mapping[str, str]) -> Playtest:
    def bad(name: str, way_out: str) -> InputError:
        given = f"“{shortened(cells[name], 40)}”" if cells[name] else "empty"
        return InputError(f"{name} is {given}. {way_out}")

    if not (size := _PLAYERS.fullmatch(cells["players"].lower())):
        raise bad("players", "Give how many played, such as 4, or delete the row.")
    players, winner = int(size[1]), cells.get("winner", "").lower()
    try:
        minutes = _minutes(cells["minutes"].lower())
    except InputError as error:
        raise bad("minutes", error.message) from None
    if _NO_WINNER.fullmatch(winner):
        return Playtest(row, players, minutes)
    if not (seat := _SEAT.fullmatch(winner)) or not 1 <= int(seat[1]) <= players:
        raise bad(
            "winner",
            f"Give the winner's seat, from 1 (who started) to {players}. Leave it empty for a tie.",
        )
    return Playtest(row, players, minutes, int(seat[1]))


def _minutes(cell: str) -> float:
    if two := re.fullmatch(r"(\d{1,3}):(\d\d)", cell):
        first, second = map(int, two.groups())
        raise InputError(
            f"That could be {first + second / 60:.3g} minutes or {60 * first + second}. "
            "Write the minutes as a number, or as h:mm:ss."
        )
    if re.fullmatch(r"1[.,][0-4]\d\d", cell):
        raise InputError("That could be one minute or a thousand. Write it with fewer digits.")
    if clock := _CLOCK.fullmatch(cell):
        minutes = 60 * int(clock[1]) + int(clock[2]) + float(clock[3].replace(",", ".")) / 60
    elif number := _MINUTES.fullmatch(cell):
        minutes = float(number[1].replace(",", "."))
    else:
        raise InputError(
            "Give how long the match took, such as 12.5 or 0:12:30, or delete the row."
        )
    if not 0 < minutes <= MOST_MINUTES:
        raise InputError(f"Give more than 0 minutes, and at most {MOST_MINUTES:,}.")
    return minutes

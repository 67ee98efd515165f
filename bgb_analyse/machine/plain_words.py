"""Tell a script's match to one who plays it.

A replay tells every variable as the script spells it. A player is told only those that make up
the position, with no brackets or underscores.
"""

import re
from functools import lru_cache

from bgb_analyse.analysis.seating import capital
from bgb_analyse.language.emitter import Node, Note
from bgb_analyse.machine import memory
from bgb_analyse.machine.machine import Machine
from bgb_analyse.machine.memory import Memory
from bgb_analyse.machine.reading import SECRET, Reader
from bgb_analyse.machine.telling import Teller
from bgb_analyse.machine.values import secrecy

_PLAIN = {"True": "yes", "False": "no", "None": "none"}
_MOST_TOLD = 6
"""Items of a list on the table, such as a deck, beyond which its changes go untold."""
_A_SEAT = re.compile(r"seat \d+")
SEATS = re.compile(r"seat \d+(, seat \d+)*")
_UNTOLD = re.compile(rf"{SEATS.pattern}|(\d+ unseen|a pile of \d+)( \(.*\))?")
"""Changes that a player need not hear of: whom a variable points to, and the size of a stock."""
_ALL_ALIKE = re.compile(r"seat 1: ([^,]*)(, seat \d+: \1)+")
_A_PLACE = re.compile(r"(\w+)((\[[^][]*\])*)")
_A_TEST = re.compile(r"\s*(if|elif|while) ")
_A_GUESS = re.compile(r"\w+ (==|in) [a-z].*")
_TAKER = re.compile(r"\s*(?:for )?(\w\w+)(?:\[.*\])?(?: = \[?| in |(\.\w+\())")
"""The start of a line, up to a choice that goes straight into a variable, or onto a list."""


def spaced(name: str) -> str:
    """A variable's name as words."""
    return name.replace("_", " ").strip()


class PlainReader(Reader):
    """Gives yes for `True`, and a list with no brackets round it."""

    def text(self, word: int, *, quote: bool = False, depth: int = 0) -> str:
        """A value as a player would say it."""
        text, kind = super().text(word, depth=depth), word & memory.KIND
        if kind == memory.WORD:
            return text or "-" * bool(depth)
        if kind >= memory.LIST and not depth and text.startswith("["):
            items = text[1:-1].split(", ")
            return f"{len(items)} unseen" if set(items) == {SECRET} else text[1:-1] or "none"
        if kind == memory.THING and text != SECRET:
            text = self._thing(int(word) >> 32)
            return f"({text})" if depth and ", " in text else text
        return _PLAIN.get(text, text)

    def _thing(self, number: int) -> str:
        """Such as "red 2", where its fields need no names, or else "row 1, column 2"."""
        row = self.mem[memory.THINGS + number * len(self.fields) :]
        given = zip(self.fields, row, strict=False)
        fields = {name: word for name, word in given if word not in (memory.UNSET, memory.NONE)}
        if len(fields) > 1 >= sum(word & memory.KIND != memory.WORD for word in fields.values()):
            return " ".join(map(self.text, fields.values()))
        return ", ".join(f"{spaced(name)} {self.text(word)}" for name, word in fields.items())

    def parts(self, word: int, kind: int) -> list[int]:
        """The items of a value, if it is of this kind and the seat can see into it."""
        if self.hides(word) or word & memory.KIND != kind:
            return []
        if self.hides(memory.veil(self.mem, word)):
            return []
        start = memory.data(self.mem, word)
        return list(self.mem[start : start + memory.length(self.mem, word)].tolist())


class PlainTeller(Teller):
    """Leaves out the script's working, and keeps what a seat would remember."""

    def __init__(self, machine: Machine, mem: Memory, seat: int | None, worth: set[str]) -> None:
        super().__init__(machine, mem, seat)
        self._reader = PlainReader(machine.words, machine.program.draft.fields, mem, seat)
        self._worth, self._as_told = worth, dict[str, str]()
        self._boxes = _boxes_in(machine.script.text)
        self.begun: set[str] = set()
        """The variables that have been given a value."""
        self.own_throws: dict[str, str] = {}
        """By variable, the last throw or draw, if this seat saw it and some other did not."""

    def _tell(self, note: Note, values: list[int]) -> None:
        name = note.texts[0].rstrip("[") if note.event == "change" else note.name
        is_new = name not in self.begun
        self.begun.add(name)
        if note.event in ("roll", "draw", "change"):
            self.own_throws.pop(name, None)
        if note.event in ("roll", "draw") and name and self._is_private(values[-1]):
            self.own_throws[name] = self._reader.text(values[-1])
        is_set_up = is_new and not self._mem[memory.MOVES]
        if note.event != "change" or (name in self._worth and not is_set_up):
            super()._tell(note, values)

    @property
    def _noted(self) -> Node:
        """The part of the script that is being told."""
        return self._machine.program.steps[int(self._mem[memory.PC]) - 1].node

    def _is_private(self, value: int) -> bool:
        hidden = secrecy(self._mem, value)
        return bool(hidden) and not self._reader.hides(hidden)

    def _said(self, note: Note, texts: list[str]) -> str:
        return super()._said(note, ["(unseen)" if text == SECRET else text for text in texts])

    def _shown(self, place: str, text: str) -> str:
        before, place = _before(self._machine, self._noted), self._unboxed(place)
        if not _A_PLACE.fullmatch(place) and (taker := _TAKER.fullmatch(before)):
            place = taker[1]
        if _A_PLACE.fullmatch(place):
            return f"{_label(place)} is shown: {text}."
        if text not in ("yes", "no") or "choose(" in place:
            return f"Shown: {text}."
        if text == "no" and _A_TEST.match(before) and not _A_GUESS.fullmatch(place):
            return ""  # it shows in that nothing comes of it
        return f"Shown: {spaced(place).replace(' == ', ' is ')}? {capital(text)}."

    def _unboxed(self, place: str) -> str:
        return re.sub(r"\b(\w+)\[0\]", lambda box: box[1 if box[1] in self._boxes else 0], place)

    def _changed(self, place: str, text: str) -> str:
        place = self._unboxed(place)
        before, self._as_told[place] = self._as_told.get(place), text
        if alike := _ALL_ALIKE.fullmatch(text):
            self._as_told.clear()
            return f"{_label(place)}: now {alike[1]} for each seat."
        is_bulky = text.count(",") >= _MOST_TOLD or "[" in text
        is_noise = "[" not in place and (is_bulky or _UNTOLD.fullmatch(text))
        return "" if is_noise or text == before else f"{_label(place)}: now {text}."

    def _moved(self, event: str, who: str, text: str, name: str) -> str:
        if event not in ("choose", "claim"):
            return super()._moved(event, who, text, spaced(name))
        # Cards that are laid for a claim are not what is claimed.
        is_several = any(each.arg == "how_many" for each in getattr(self._noted, "keywords", ()))
        if is_several or (event == "choose" and text[:1].isdigit()):
            purpose = f" for {spaced(name)}" * bool(name[1:])
            return f"{who} {'picks' if is_several else 'chooses'} {text}{purpose}"
        return super()._moved(event, who, f"“{text}”" if text in self._machine.words else text, "")


def taker_of(machine: Machine, node: Node) -> tuple[str, bool]:
    """The variable that a call's result is for, if its line names one, and whether it is a list."""
    taker = _TAKER.fullmatch(_before(machine, node))
    return (spaced(taker[1]), bool(taker[2])) if taker else ("", False)


def _before(machine: Machine, node: Node) -> str:
    """What its line has before a part of the script."""
    return machine.script.text.split("\n")[node.lineno - 1].encode()[: node.col_offset].decode()


@lru_cache(maxsize=16)
def _boxes_in(script: str) -> set[str]:
    """The lists that hold just one value, so that functions can change it."""
    return {*re.findall(r"\b(\w+)\[0\]", script)} - {*re.findall(r"\b(\w+)\[(?!0\])", script)}


def _label(place: str) -> str:
    """Such as "Seat 2's score" for `score[seat 2]`."""
    name, *indexes = place.replace("]", "").split("[")
    owner = f"{indexes.pop(0)}'s " if indexes and _A_SEAT.fullmatch(indexes[0]) else ""
    return capital(f"{owner}{spaced(name)} {', '.join(indexes)}".strip())

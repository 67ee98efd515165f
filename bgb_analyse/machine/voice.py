"""A script's match in a player's words: what they can see, and what they are asked.

A replay tells every variable as the script spells it. A player is told only those that make up
the position, with no brackets or underscores.
"""

import ast
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from bgb_analyse.analysis.seating import by_seat, capital
from bgb_analyse.analysis.wording import listed
from bgb_analyse.common import limits
from bgb_analyse.language.emitter import Node, Note
from bgb_analyse.language.instructions import CHOICES, Instruction, Op
from bgb_analyse.machine import memory
from bgb_analyse.machine.machine import Machine
from bgb_analyse.machine.memory import Memory
from bgb_analyse.machine.reading import SECRET, Reader
from bgb_analyse.machine.telling import Teller
from bgb_analyse.machine.values import find, secrecy

Known = Iterator[tuple[str, str]]

_CHOOSER, _OPTIONS, _HONEST, _INSTEAD, _AUDIENCE = range(5)
"""The operands of a choice."""
_PLAIN = {"True": "yes", "False": "no", "None": "none"}
_SHORT = 12
"""Letters, up to which what each seat has goes on one line."""
_BLANKS = ("none", "no", "-", "[]")
_A_SEAT = re.compile(r"seat \d+")
_SEATS = re.compile(r"seat \d+(, seat \d+)*")
_UNTOLD = re.compile(rf"{_SEATS.pattern}|(\d+ unseen|a pile of \d+)( \(.*\))?")
"""Changes that a player need not hear of: whom a variable points to, and the size of a stock."""
_ALL_ALIKE = re.compile(r"seat 1: ([^,]*)(, seat \d+: \1)+")
_A_PLACE = re.compile(r"(\w+)((\[[^][]*\])*)")
_A_TEST = re.compile(r"\s*(if|elif|while) ")
_TAKER = re.compile(r"\s*(?:for )?(\w\w+)(?:\[.*\])?(?: = \[?| in |(\.\w+\())")
"""The start of a line, up to a choice that goes straight into a variable, or onto a list."""


class Asked(NamedTuple):
    """As a `Position` has them."""

    question: str
    options: tuple[str, ...]
    lies: tuple[bool, ...] = ()


def _spaced(name: str) -> str:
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
        return ", ".join(f"{_spaced(name)} {self.text(word)}" for name, word in fields.items())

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
        return self._machine.program.steps[self._mem[memory.PC] - 1].node

    def _is_private(self, value: int) -> bool:
        hidden = secrecy(self._mem, value)
        return bool(hidden) and not self._reader.hides(hidden)

    def _said(self, note: Note, texts: list[str]) -> str:
        return super()._said(note, ["(unseen)" if text == SECRET else text for text in texts])

    def _shown(self, place: str, text: str) -> str:
        if _A_PLACE.fullmatch(place):
            return f"{_label(place)} is shown: {text}."
        if text == "no" and _A_TEST.match(_before(self._machine, self._noted)):
            return ""  # it shows in that nothing comes of it
        # A bare yes or no would say nothing.
        return f"Shown: {place}? {capital(text)}." if text in ("yes", "no") else f"Shown: {text}."

    def _changed(self, place: str, text: str) -> str:
        before, self._as_told[place] = self._as_told.get(place), text
        if text == before or ("[" not in place and _UNTOLD.fullmatch(text)):
            return ""
        alike = _ALL_ALIKE.fullmatch(text)
        return f"{_label(place)}: now {f'{alike[1]} for each seat' if alike else text}."

    def _moved(self, event: str, who: str, text: str, name: str) -> str:
        if event not in ("choose", "claim"):
            return super()._moved(event, who, text, _spaced(name))
        # Cards that are laid for a claim are not what is claimed.
        is_several = any(each.arg == "how_many" for each in getattr(self._noted, "keywords", ()))
        if is_several or (event == "choose" and text[:1].isdigit()):
            purpose = f" for {_spaced(name)}" * bool(name[1:])
            return f"{who} {'picks' if is_several else 'chooses'} {text}{purpose}"
        return super()._moved(event, who, f"“{text}”" if text in self._machine.words else text, "")


def _before(machine: Machine, node: Node) -> str:
    """What its line has before a part of the script."""
    return machine.script.text.split("\n")[node.lineno - 1].encode()[: node.col_offset].decode()


def _label(place: str) -> str:
    """Such as "Seat 2's score" for `score[seat 2]`."""
    name, *indexes = place.replace("]", "").split("[")
    owner = f"{indexes.pop(0)}'s " if indexes and _A_SEAT.fullmatch(indexes[0]) else ""
    return capital(f"{owner}{_spaced(name)} {', '.join(indexes)}".strip())


@dataclass(frozen=True)
class Scene:
    """A match that stands at one seat's choice, or at its end."""

    machine: Machine
    mem: Memory
    seat: int
    teller: PlainTeller

    @cached_property
    def reader(self) -> PlainReader:
        """For what this seat can see."""
        fields = self.machine.program.draft.fields
        return PlainReader(self.machine.words, fields, self.mem, self.seat, limits.SCRIPT_ITEMS)

    @property
    def row(self) -> int:
        """Where the program stands. Below 0 once the match has ended."""
        return int(self.mem[memory.PC])

    @property
    def step(self) -> Instruction:
        """The choice in hand."""
        return self.machine.program.steps[self.row]

    @property
    def menu(self) -> list[int]:
        """Its options."""
        return list(self.mem[memory.MENU :][: self.mem[memory.OPTIONS]].tolist())

    @property
    def claims(self) -> int:
        """How many of them, from the first, claim something."""
        return 0 if self.step.op is Op.CHOOSE else int(self.mem[memory.CLAIMS_OFFERED])

    def operand(self, index: int) -> int:
        """A value that the choice was given."""
        return int(self.mem[self.step.operands[index]])

    def variable(self, name: str) -> int:
        """The value of one that is watched."""
        return int(self.mem[self.machine.program.draft.variables[name]])

    def lies(self) -> tuple[bool, ...]:
        """By option, if any of them claims something."""
        honest, claims = self.operand(_HONEST), self.claims
        menu = enumerate(self.menu if claims else ())
        return tuple(at < claims and bool(find(self.mem, honest, item)[0] < 0) for at, item in menu)

    def owned_by(self, seat: int, label: str) -> str:
        """Such as "Your hand"."""
        return f"Your {label}" if seat == self.seat else f"Seat {seat + 1}'s {label}"

    def who_is_out(self) -> Known:
        """A line, if anyone is."""
        seats = range(self.machine.players)
        if gone := [seat + 1 for seat in seats if not self.mem[memory.STILL_IN] >> seat & 1]:
            yield "Out", f"Seat{'s' * bool(gone[1:])} {listed(gone)}"


class Voice:
    """Takes its words from the script's own names. A model that writes scripts knows better."""

    def __init__(self, machine: Machine, watched: tuple[str, ...] | None = None) -> None:
        self._counters = tuple(
            each.name for each in machine.script.counters if not each.name.isupper()
        )
        watched = self._counters if watched is None else watched
        self.machine = replace(machine, telling=True, watched=watched)

    def teller(self, mem: Memory, seat: int | None) -> PlainTeller:
        """For one match."""
        return PlainTeller(self.machine, mem, seat, self._position)

    def known(self, scene: Scene) -> Known:
        """The counters, all that the rules still need, and the seat's own secret throws."""
        variables, begun = self.machine.program.draft.variables, scene.teller.begun
        registers = {name: variables[name] for name in self._counters if name in begun}
        if scene.row >= 0:
            chooser = scene.step.operands[_CHOOSER]
            live = set(self.machine.program.live_at(scene.row)) - {chooser}
            live -= {variables[name] for name in self._counters}
            names = self._names.items()
            registers |= {name: at for at, name in names if at in live and name in self._position}
        for name, at in registers.items():
            yield from self._lines(scene, name, int(scene.mem[at]))
        for name, text in scene.teller.own_throws.items():
            if name not in registers and scene.row >= 0:
                yield f"Your {_spaced(name)}", text
        yield from scene.who_is_out()

    def ask(self, scene: Scene) -> Asked:
        """The choice in hand."""
        step, menu, claims = scene.step, scene.menu, scene.claims
        texts = [scene.reader.text(item) or "nothing" for item in menu]
        name, is_a_list = self._taker(step)
        in_secret = ", in secret" * (scene.operand(_AUDIENCE) != scene.mem.item(memory.ALL_WORD))
        if step.within:
            return self._ask_for_several(scene, texts, f" for {name}" * bool(name), in_secret)
        noun = name if name and not is_a_list else "choose"
        is_number = [item & memory.KIND == memory.NUMBER for item in menu]
        options = [
            f"claim {text}" if at < claims else f"{noun} {text}" if number else text
            for at, (text, number) in enumerate(zip(texts, is_number, strict=True))
        ]
        if claims == len(menu):
            question = "What do you claim"
        elif claims or not name:
            question = "What do you choose"
        else:
            question = f"What do you choose for {name}"
        return Asked(f"{question}{in_secret}?", tuple(map(capital, options)), scene.lies())

    def _ask_for_several(
        self, scene: Scene, texts: list[str], purpose: str, in_secret: str
    ) -> Asked:
        """`how_many` is two choices: of a number, and then of each item in turn."""
        earlier = self.machine.program.steps[: scene.row]
        if sum(step.op in CHOICES and step.node is scene.step.node for step in earlier) % 2:
            picks = tuple(f"Pick {text}" for text in texts)
            return Asked(f"Which do you pick{purpose}{in_secret}?", picks, scene.lies())
        return Asked(f"How many do you pick{purpose}?", tuple(map(capital, texts)), scene.lies())

    def _taker(self, step: Instruction) -> tuple[str, bool]:
        """The variable that a choice is for, if its line names one, and whether that is a list."""
        taker = _TAKER.fullmatch(_before(self.machine, step.node))
        return (_spaced(taker[1]), bool(taker[2])) if taker else ("", False)

    def _lines(self, scene: Scene, name: str, value: int) -> Known:
        reader, label = scene.reader, _spaced(name)
        if not (parts := reader.parts(value, memory.EACH)):
            text = self._text(scene, name, value, 0)
            is_working = value == memory.UNSET or (_SEATS.fullmatch(text) and "," in text)
            if text != SECRET and not is_working:
                yield capital(label), text
            return
        texts = [self._text(scene, name, part, 1) for part in parts]
        if max(map(len, texts)) <= _SHORT and not any("," in text for text in texts):
            if line := by_seat([None if text == SECRET else text for text in texts], scene.seat):
                yield capital(label), line
            return
        for seat, text in sorted(enumerate(texts), key=lambda each: each[0] != scene.seat):
            if text != SECRET:
                yield scene.owned_by(seat, label), text

    def _text(self, scene: Scene, name: str, value: int, depth: int) -> str:
        """A list that is changed by index is a board, whose empty places go unsaid."""
        reader = scene.reader
        parts = reader.parts(value, memory.LIST)
        if not parts or self._indexes.get(name, 0) <= depth:
            return reader.text(value)
        texts = enumerate(reader.text(part, depth=1) for part in parts)
        return "; ".join(f"{at}: {text}" for at, text in texts if text not in _BLANKS) or "empty"

    @cached_property
    def _names(self) -> dict[int, str]:
        """Of the variables, by register: first those of the top level, then those of functions."""
        program = self.machine.program
        copies = {step.out for step in program.steps if step.within or step.op is Op.SNAPSHOT}
        return {at: name for name, at in program.draft.variables.items()} | {
            at: node.id
            for at, node in program.draft.sources.items()
            if isinstance(node, ast.Name) and at not in copies and node.id != "players"
        }

    @cached_property
    def _position(self) -> set[str]:
        """The variables that some choice or throw waits on, less constants and lists of options."""
        program, names = self.machine.script.program, self._names
        stops = CHOICES if self.machine.script.chooses else (Op.ROLL, Op.DRAW)
        rows = [row for op in stops for row in program.rows_of(op)]
        needed = {names.get(at, "") for row in rows for at in program.live_at(row)}
        offered = {names.get(program.steps[row].operands[_OPTIONS], "") for row in rows}
        return {name for name in needed - offered if not name.isupper()} | set(self._counters)

    @cached_property
    def _indexes(self) -> dict[str, int]:
        """By variable, the most indexes through which it is ever changed."""
        notes = sorted(self.machine.program.draft.notes, key=lambda note: len(note.texts))
        changes = (note.texts for note in notes if note.event == "change")
        return {texts[0].rstrip("["): len(texts) - 2 for texts in changes}

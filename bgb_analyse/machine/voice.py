"""A script's match in a player's words: what they can see, and what they are asked."""

import ast
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

from bgb_analyse.analysis.seating import by_seat, capital
from bgb_analyse.analysis.wording import listed
from bgb_analyse.common import limits
from bgb_analyse.language.instructions import CHOICES, HABIT, Instruction, Op
from bgb_analyse.machine import memory
from bgb_analyse.machine.machine import Machine
from bgb_analyse.machine.memory import Memory
from bgb_analyse.machine.plain_words import SEATS, PlainReader, PlainTeller, spaced, taker_of
from bgb_analyse.machine.reading import SECRET
from bgb_analyse.machine.values import find

Known = Iterator[tuple[str, str]]

_CHOOSER, _OPTIONS, _HONEST, _INSTEAD, _AUDIENCE = range(5)
"""The operands of a choice."""
_SHORT = 12
"""Letters, up to which what each seat has goes on one line."""
_BLANKS = ("none", "no", "-", "[]")


class Asked(NamedTuple):
    """As a `Position` has them."""

    question: str
    options: tuple[str, ...]
    lies: tuple[bool, ...] = ()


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
                yield f"Your {spaced(name)}", text
        yield from scene.who_is_out()

    def ask(self, scene: Scene) -> Asked:
        """The choice in hand."""
        step, menu, claims = scene.step, scene.menu, scene.claims
        texts = [scene.reader.text(item) or "nothing" for item in menu]
        name, is_a_list = taker_of(self.machine, step.node)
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
            # Once a claim is a lie, no further item is marked, and none must pass for honest.
            lies = scene.lies() * any(scene.lies())
            return Asked(f"Which do you pick{purpose}{in_secret}?", picks, lies)
        return Asked(f"How many do you pick{purpose}?", tuple(map(capital, texts)), scene.lies())

    def _lines(self, scene: Scene, name: str, value: int) -> Known:
        reader, label = scene.reader, spaced(name)
        if not (parts := reader.parts(value, memory.EACH)):
            text = self._text(scene, name, value, 0)
            is_working = value == memory.UNSET or (SEATS.fullmatch(text) and "," in text)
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
        if len(parts) < 2 or self._indexes.get(name, 0) <= depth:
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
        given = (step.operands for step in program.steps if step.op in CHOICES)
        offered = {names.get(each[at], "") for each in given for at in (_OPTIONS, HABIT)}
        return {name for name in needed - offered if not name.isupper()} | set(self._counters)

    @cached_property
    def _indexes(self) -> dict[str, int]:
        """By variable, the most indexes through which it is ever changed."""
        notes = sorted(self.machine.program.draft.notes, key=lambda note: len(note.texts))
        changes = (note.texts for note in notes if note.event == "change")
        return {texts[0].rstrip("["): len(texts) - 2 for texts in changes}

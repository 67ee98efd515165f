"""Tell a match in the script's own names, from the notes that its program stops at."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from bgb_analyse.analysis.metrics import is_side, side_name
from bgb_analyse.analysis.story import MatchError, Move, Told, Which
from bgb_analyse.analysis.wording import listed
from bgb_analyse.common.errors import InputError
from bgb_analyse.language.emitter import Note
from bgb_analyse.language.instructions import SHADOW
from bgb_analyse.machine import memory
from bgb_analyse.machine.interpreter import ASKING, NOTING
from bgb_analyse.machine.machine import Machine, resume, start
from bgb_analyse.machine.memory import Memory
from bgb_analyse.machine.moves import is_real_choice
from bgb_analyse.machine.reading import SECRET, Reader
from bgb_analyse.machine.values import secrecy

_LAST_MOVES, _PILE_TOLD_WHOLE = 6, 12
_SENTENCES = {
    "roll": "Rolled {value}",
    "draw": "Drawn: {value}",
    "choose": "{who} chooses {value}",
    "claim": "{who} claims {value}",
    "turn": "{who}'s turn",
    "out": "{who} is out",
    "miss": "{who} will miss a turn",
}


def tell(machine: Machine, which: Which, seat: int | None = None, *, stop: bool = False) -> Told:
    """With a `seat`, counting from 0, only what it saw. With `stop`, only the given moves."""
    machine = replace(machine, telling=True)
    mem, streams = machine.new_memory(memory.AT_MOVES | memory.AT_NOTES)
    teller, given = Teller(machine, mem, seat), iter(which.moves or which.choices)
    start(mem, streams, which.seed, which.number)
    try:
        with machine.blaming(mem, which):
            while (status := resume(mem, machine.code, streams)) in (ASKING, NOTING):
                if status == NOTING:
                    teller.take_note()
                elif which.choices and not is_real_choice(mem):
                    mem[memory.ANSWER] = memory.AT_RANDOM
                elif (move := next(given, None)) is not None:
                    mem[memory.ANSWER] = _checked(move, int(mem[memory.OPTIONS]))
                elif stop:
                    break
                else:
                    mem[memory.ANSWER] = memory.AT_RANDOM
    except MatchError as error:
        error.told = teller.told()
        raise
    return teller.told()


def last_moves(told: Told) -> str:
    """The end of a match, on one line."""
    return " ".join([move.text for move in told.moves if not move.heading][-_LAST_MOVES:])


def _filled(around: Sequence[str], texts: Sequence[str]) -> str:
    """A text in each gap."""
    return "".join(chain(*zip(around[:-1], texts, strict=False), around[-1:]))


def _checked(move: int, options: int) -> int:
    if not 0 <= move < options:
        raise InputError("These moves do not fit this game. Give them as an error printed them.")
    return move


class Teller:
    """Gathers the lines of one match. With a `seat`, only those that it saw."""

    def __init__(self, machine: Machine, mem: Memory, seat: int | None) -> None:
        self._machine, self._mem, self._seat = machine, mem, seat
        self._reader = Reader(machine.words, machine.program.draft.fields, mem, seat)
        self._moves: list[Move] = []
        self._values: list[int] = []
        self._registers: list[int] = []
        self._just_said: tuple[Note, list[int], list[str]] | None = None
        """The last line, with its registers and their texts, if it has a secret in it."""
        self._changes: dict[str, str] = {}
        """Since the last line, so that only the last change of each is told."""
        self._last_told: dict[str, str] = {}
        self._rounds = self._claims = self._lies = 0

    def told(self) -> Told:
        """The match so far."""
        self._tell_changes()
        seats = range(self._machine.players)
        winners = tuple(seat + 1 for seat in seats if self._mem[memory.WINNERS] >> seat & 1)
        counted = zip(self._machine.script.tallies, self._mem[memory.TALLIES :], strict=False)
        side = next((side_name(name) for name, count in counted if count and is_side(name)), "")
        return Told(tuple(self._moves), int(self._mem[memory.TURNS]), winners, side)

    def take_note(self) -> None:
        """For when the machine has stopped at a note."""
        mem, program = self._mem, self._machine.program
        number, register = program.steps[mem.item(memory.PC) - 1].operands
        note = program.draft.notes[mem.item(number) >> 32]
        self._values.append(mem.item(register))
        self._registers.append(register)
        if len(self._values) < len(note.texts) - 1:
            return
        values, registers, self._values, self._registers = self._values, self._registers, [], []
        if mem[memory.ROUNDS] != self._rounds:
            self._rounds = int(mem[memory.ROUNDS])
            self._add(Move(f"Round {self._rounds}", heading=True))
        if note.event == "round" or self._reader.hides(mem.item(SHADOW)):
            return
        if note.event == "say":
            self._say(note, registers, [self._reader.text(value) for value in values])
        elif not self._machine.script.narrated:
            self._tell(note, values)
        elif note.event == "show":
            self._say_again(note.texts[0], values[-1])
        elif note.event == "change" or note.name:
            self._just_said = None

    def _say(self, note: Note, registers: list[int], texts: list[str]) -> None:
        lies, self._lies = self._lies, int(self._mem[memory.LIES])
        self._add(Move(self._said(note, texts), lie=self._lies > lies and self._seat is None))
        self._just_said = (note, registers, texts) if SECRET in texts else None

    def _say_again(self, name: str, value: int) -> None:
        """A secret that is shown as soon as it is said was as good as said aloud."""
        shown = self._machine.program.draft.variables.get(name)
        if self._just_said and shown in self._just_said[1]:
            note, registers, texts = self._just_said
            texts[registers.index(shown)] = self._reader.text(value)
            self._moves[-1] = Move(self._said(note, texts))

    def _said(self, note: Note, texts: list[str]) -> str:
        said = _filled(note.texts, texts)
        return said if note.texts[0] else said[:1].upper() + said[1:]

    def _tell(self, note: Note, values: list[int]) -> None:
        texts = [self._reader.text(value) for value in values]
        if note.event not in ("change", "show"):
            self._tell_move(note, values, texts)
        elif SECRET not in texts:
            place = _filled(note.texts[:-1], texts)
            is_stock = not values[1:] and values[0] & memory.KIND == memory.PILE
            if note.event == "show":
                if line := self._shown(place, texts[-1] + self._audience(values[-1])):
                    self._add(Move(line))
                return
            if is_stock and (size := memory.length(self._mem, values[0])) > _PILE_TOLD_WHOLE:
                texts[-1] = f"a pile of {size}"
            self._changes.pop(place, None)
            self._changes[place] = texts[-1] + self._audience(values[-1])

    def _shown(self, place: str, text: str) -> str:
        """Empty if it is not worth telling."""
        return f"Shown: {place} is {text}."

    def _changed(self, place: str, text: str) -> str:
        """Likewise."""
        return f"{place} is now {text}."

    def _moved(self, event: str, who: str, text: str, name: str) -> str:
        """A variable of this `name`, if any, takes what was thrown or chosen."""
        purpose = f" for {name}" * bool(name and event in ("roll", "draw"))
        return _SENTENCES[event].format(who=who, value=text + purpose)

    def _tell_move(self, note: Note, values: list[int], texts: list[str]) -> None:
        lies, self._lies = self._lies, int(self._mem[memory.LIES])
        event, value = note.event, texts[-1]
        # Whether a secret move claimed anything is part of the secret.
        if event == "claim" and (self._mem[memory.CLAIMS] == self._claims or value == SECRET):
            event = "choose"
        self._claims = int(self._mem[memory.CLAIMS])
        value = "something unseen" if value == SECRET else value
        self._last_told.pop(note.name, None)
        words = self._moved(event, texts[0].capitalize(), value, note.name)
        own = self._seat in (None, values[0] >> 32)
        self._add(Move(f"{words}{self._audience(values[-1])}.", lie=own and self._lies > lies))

    def _audience(self, value: int) -> str:
        hidden = secrecy(self._mem, value)
        if self._seat is not None or not hidden:
            return ""
        seats = [seat + 1 for seat in range(self._machine.players) if not hidden >> seat & 1]
        return (
            f" (seen only by seat{'s' * bool(seats[1:])} {listed(seats)})" if seats else " (secret)"
        )

    def _add(self, move: Move) -> None:
        self._tell_changes()
        self._moves.append(move)
        self._just_said = None

    def _tell_changes(self) -> None:
        self._moves += (Move(line) for line in self._news())
        self._changes.clear()

    def _news(self) -> Iterator[str]:
        for place, text in self._changes.items():
            line, variable = self._changed(place, text), place.partition("[")[0]
            if line and self._last_told.get(variable) != line:
                self._last_told[variable] = line
                yield line

"""Tell a match in the script's own names, from the notes that its program stops at."""

from collections.abc import Iterator
from dataclasses import replace
from itertools import chain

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
    teller, given = _Teller(machine, mem, seat), iter(which.moves or which.choices)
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


def _checked(move: int, options: int) -> int:
    if not 0 <= move < options:
        raise InputError("These moves do not fit this game. Give them as an error printed them.")
    return move


class _Teller:
    def __init__(self, machine: Machine, mem: Memory, seat: int | None) -> None:
        self._machine, self._mem, self._seat = machine, mem, seat
        self._reader = Reader(machine.words, machine.program.draft.fields, mem, seat)
        self._moves: list[Move] = []
        self._values: list[int] = []
        self._changes: dict[str, str] = {}
        """Since the last line, so that only the last change of each is told."""
        self._last_told: dict[str, str] = {}
        self._rounds = self._claims = self._lies = 0

    def told(self) -> Told:
        self._tell_changes()
        seats = range(self._machine.players)
        winners = tuple(seat + 1 for seat in seats if self._mem[memory.WINNERS] >> seat & 1)
        return Told(tuple(self._moves), int(self._mem[memory.TURNS]), winners)

    def take_note(self) -> None:
        mem, program = self._mem, self._machine.program
        number, value = (int(mem[at]) for at in program.steps[mem[memory.PC] - 1].operands)
        note = program.draft.notes[number >> 32]
        self._values.append(value)
        if len(self._values) < len(note.texts) - 1:
            return
        values, self._values = self._values, []
        if mem[memory.ROUNDS] != self._rounds:
            self._rounds = int(mem[memory.ROUNDS])
            self._add(Move(f"Round {self._rounds}", heading=True))
        wanted = note.event == "say" if self._machine.script.narrated else note.event != "round"
        if wanted and not self._reader.hides(mem[SHADOW]):
            self._tell(note, values)

    def _tell(self, note: Note, values: list[int]) -> None:
        texts = [self._reader.text(value) for value in values]
        before = "".join(chain(*zip(note.texts[:-2], texts, strict=False), note.texts[-2:-1]))
        if note.event == "say":
            said = before + texts[-1] + note.texts[-1] if note.texts[1:] else note.texts[0]
            lies, self._lies = self._lies, int(self._mem[memory.LIES])
            is_lie = self._lies > lies and self._seat is None
            self._add(Move(said if note.texts[0] else said[:1].upper() + said[1:], lie=is_lie))
        elif note.event in ("change", "show"):
            if SECRET in texts:
                return
            if note.event == "show":
                self._add(Move(f"Shown: {before} is {texts[-1]}{self._audience(values[-1])}."))
            else:
                is_stock = not values[1:] and values[0] & memory.KIND == memory.PILE
                if is_stock and (size := memory.length(self._mem, values[0])) > _PILE_TOLD_WHOLE:
                    texts[-1] = f"a pile of {size}"
                self._changes.pop(before, None)
                self._changes[before] = texts[-1] + self._audience(values[-1])
        else:
            self._tell_move(note, values, texts)

    def _tell_move(self, note: Note, values: list[int], texts: list[str]) -> None:
        lies, self._lies = self._lies, int(self._mem[memory.LIES])
        event, value = note.event, texts[-1]
        if event == "claim" and self._mem[memory.CLAIMS] == self._claims:
            event = "choose"
        self._claims = int(self._mem[memory.CLAIMS])
        value = "something unseen" if value == SECRET else value
        if note.name and event in ("roll", "draw"):
            value = f"{value} for {note.name}"
        self._last_told.pop(note.name, None)
        words = _SENTENCES[event].format(who=texts[0].capitalize(), value=value)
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

    def _tell_changes(self) -> None:
        self._moves += (Move(line) for line in self._news())
        self._changes.clear()

    def _news(self) -> Iterator[str]:
        for place, text in self._changes.items():
            line, variable = f"{place} is now {text}.", place.partition("[")[0]
            if self._last_told.get(variable) != line:
                self._last_told[variable] = line
                yield line

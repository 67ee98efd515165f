"""Play one match on the machine and in plain Python at once, and compare them at every move."""

import traceback
from functools import cached_property
from itertools import combinations_with_replacement
from pathlib import Path

from bgb_analyse.common.errors import InputError
from bgb_analyse.language import instructions
from bgb_analyse.language.instructions import WIDTH
from bgb_analyse.language.script import read_script
from bgb_analyse.machine import memory
from bgb_analyse.machine.exploring import COUNTS
from bgb_analyse.machine.interpreter import ASKING, OVER
from bgb_analyse.machine.machine import Machine, resume
from bgb_analyse.solve.graph import CHANCE
from tests.machine.plain_python import Player, Table, Thing, as_data

EXAMPLES = Path(__file__).parents[2] / "examples" / "scripts"
GAMES = {path.stem: path.read_text(encoding="utf-8") for path in sorted(EXAMPLES.glob("*.rules"))}
UNKNOWN_TO_PYTHON = ("limit", "secret", "is hidden from")
MOST_PASSED_OVER = 12
"""Forced moves in a row, before the machine asks anyway."""


def machine_for(text, players=2, settings=None, telling=False):
    return Machine(read_script(text, Path("test.rules")), players, settings or {}, telling=telling)


class Stopped(BaseException):
    """The match goes no further, and the two have agreed so far."""


class Lockstep:
    """`pick` is given each move, and answers as a source does."""

    def __init__(self, machine, settings=None, packing=False):
        self.machine, self.settings, self.packing = machine, settings or {}, packing
        self.mem, self.streams = machine.new_memory(memory.AT_MOVES)

    def play(self, pick, most_moves=400):
        """How it ended: "over", "failed" in both, "refused" by the machine alone, or "long"."""
        self.pick, self.moves_left, self.error = pick, most_moves, None
        self.table = Table(self.machine.players, self.settings, self._source)
        self.passed_over = 0
        memory.begin_match(self.mem)
        try:
            self._resume()
            self.table.play(self.machine.script.text)
        except Stopped:
            return "refused" if self.error else "long"
        except (ArithmeticError, LookupError, NameError, TypeError, ValueError) as error:
            assert self.error, f"only Python fails: {error!r}"
            frames = traceback.extract_tb(error.__traceback__)
            lines = [frame.lineno for frame in frames if frame.filename == "<script>"]
            assert lines[-1:] in ([], [self.error.line]), (error, self.error)
            return "failed"
        assert not self.error, f"only the machine fails: {self.error}"
        assert self.status == OVER
        self._compare_ends()
        return "over"

    def _resume(self):
        try:
            with self.machine.blaming(self.mem):
                if self.packing and self.mem[memory.ANSWER] != memory.UNASKED:
                    self._repack()
                self.status = resume(self.mem, self.machine.code, self.streams)
        except InputError as error:
            self.error = error
            if any(words in error.message for words in UNKNOWN_TO_PYTHON):
                raise Stopped from None

    def _repack(self):
        """Nothing but the packed state survives, as when states are listed."""
        mem, code = self.mem, self.machine.code
        end = memory.pack(mem, code)
        mem[self._changing] = mem[mem[memory.FLOOR] : mem[memory.TOP]] = 12345 << 32
        memory.unpack(mem, code, end)

    @cached_property
    def _changing(self):
        fixed = self.machine.script.checked.fixed
        return [at for at in range(self.machine.program.draft.registers) if not fixed >> at & 1]

    def column(self, which):
        return int(self.machine.code[self.mem[memory.PC] * WIDTH + which])

    @property
    def unordered(self):
        return bool(self.column(instructions.MODE) & instructions.UNORDERED)

    def _source(self, move):
        sides = len(move.options)
        forced = sides == 1 and not move.is_claim and not self.machine.program.secretive
        passes = forced and self.passed_over < MOST_PASSED_OVER
        self.passed_over = self.passed_over + 1 if passes else 0
        if passes:
            return [0] * move.dice if move.dice else 0
        assert not self.error, f"only the machine fails: {self.error}"
        assert self.status == ASKING
        assert self.mem[memory.MOVER] == (CHANCE if move.seat is None else move.seat)
        self.moves_left -= 1
        if self.moves_left < 0:
            raise Stopped
        answer = number = self.pick(move)
        count = sides
        if move.dice and self.unordered:
            handfuls = list(combinations_with_replacement(range(sides), move.dice))
            count, number = len(handfuls), handfuls.index(tuple(sorted(answer)))
        elif move.dice:
            count, number = sides**move.dice, sum(n * sides**die for die, n in enumerate(answer))
        assert self.mem[memory.OPTIONS] == count
        if move.seat is not None:
            assert self.menu() == [as_data(option) for option in move.options]
        self.mem[memory.ANSWER] = number
        self._resume()
        return answer

    def menu(self):
        """The options of the choice in hand."""
        return [self._data(word) for word in self.mem[memory.MENU :][: self.mem[memory.OPTIONS]]]

    def _data(self, word):
        kind, number = word & memory.KIND, int(word) >> 32
        if kind == memory.WORD:
            return self.machine.words[number]
        if kind < memory.LIST:
            others = {memory.NONE: None, memory.PLAYER: Player(number)}
            return Thing(number, {}) if kind == memory.THING else others.get(kind, number)
        start, count = memory.data(self.mem, word), memory.length(self.mem, word)
        items = [self._data(item) for item in self.mem[start : start + count]]
        if kind == memory.EACH:
            return "Each", *(("list", Player(seat), item) for seat, item in enumerate(items))
        return "pile" if kind == memory.PILE else "list", *items

    def _compare_ends(self):
        mem, table = self.mem, self.table
        assert mem[memory.WINNERS] == sum(1 << player.seat for player in table.winners)
        counts = dict(zip(COUNTS, mem[memory.TURNS : memory.TALLIES].tolist(), strict=True))
        assert counts == {name: table.counts[name] for name in COUNTS}
        for index, name in enumerate(self.machine.script.tallies):
            assert mem[memory.TALLIES + index] == table.tallies[name]


def at_random(rng):
    def pick(move):
        picks = [rng.randrange(len(move.options)) for _ in range(move.dice or 1)]
        return picks if move.dice else picks[0]

    return pick

"""A script on the machine, at one table size: play many matches, or step through one."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, field
from functools import cache, cached_property, lru_cache
from typing import Any, Protocol

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.analysis.story import MatchError, Which
from bgb_analyse.common import limits
from bgb_analyse.common.chance import Streams, start_streams
from bgb_analyse.common.kernels import by_address, inlined, kernel, pointer
from bgb_analyse.language.assembler import Program
from bgb_analyse.language.flow import bits
from bgb_analyse.language.instructions import Instruction, Kind, Op
from bgb_analyse.language.mistakes import Mistake, described, wrong_index, wrong_kind
from bgb_analyse.language.script import Script
from bgb_analyse.machine import memory
from bgb_analyse.machine.interpreter import run
from bgb_analyse.machine.memory import Memory, MistakeError, Rows, begin_match
from bgb_analyse.machine.reading import Reader

_KNOWN_WORDS = {
    "all": memory.ALL_WORD,
    "nobody": memory.NOBODY_WORD,
    "owner": memory.OWNER_WORD,
    "others": memory.OTHERS_WORD,
    "challenge": memory.CHALLENGE_WORD,
}
_ANY_MATCH = Which()

Resume = Callable[[Memory, Rows, Streams], int]
_MISTAKEN = -1


Habits = Mapping[str, Sequence[int]]
"""By the name of an `each` that never changes: numbers in place of those in one seat's part."""


class Sitter(Protocol):
    """A player for whom the machine can play."""

    @property
    def by_habit(self) -> bool: ...

    @property
    def habits(self) -> Habits: ...


@dataclass(frozen=True)
class Machine:
    """Threads may share one, as each piece of work has a memory of its own."""

    script: Script
    players: int
    settings: Mapping[str, Any] = field(hash=False)
    _: KW_ONLY
    telling: bool = False
    watched: tuple[str, ...] = ()
    """Variables to keep even where the rules no longer need them."""
    seats: tuple[Sitter, ...] = ()
    """Who answers where no driver does. With none, choices are random."""
    lists: Mapping[str, Sequence[int | str]] = field(default_factory=dict, repr=False, hash=False)
    """What some lists that never change really hold, which may be more than a script can."""
    patience: int = 0
    """Steps with no throw or choice that end a match with no winner. With 0 they are a mistake."""
    most_moves: int = limits.SCRIPT_MOVES
    """Throws and choices, after which a match is left unfinished."""

    def __post_init__(self) -> None:
        object.__setattr__(self, "script", self.script.with_tables(self.settings))

    @cached_property
    def program(self) -> Program:
        """What it runs."""
        return self.script.assembled(self.watched, telling=self.telling)

    @cached_property
    def code(self) -> Rows:
        """The program, as kernels take it."""
        return _code_of(self.program)

    @cached_property
    def words(self) -> list[str]:
        """In order, so that words compare as their numbers do, and only 0 is empty."""
        words = {value for value in self._given.values() if isinstance(value, str)}
        return sorted(words | {"", *_KNOWN_WORDS})

    def new_memory(self, stops: int = 0) -> tuple[Memory, Streams]:
        """A memory in which a match can begin, and its random streams."""
        size = memory.SIZE + sum(map(len, self.lists.values()))
        mem, streams = np.zeros(size, np.int64), np.zeros(memory.LANES, np.uint64)
        mem[list(self._given)] = self._encoded(self._given.values())
        mem[list(_KNOWN_WORDS.values())] = self._encoded(_KNOWN_WORDS)
        mem[memory.LIVE_LISTS :][: len(self.program.live)] = self.program.live
        mem[memory.SEATS], mem[memory.SECRETIVE] = self.players, self.program.secretive
        mem[memory.FIELDS], mem[memory.FLOOR] = len(self.program.draft.fields), memory.HEAP
        mem[memory.ROUNDS_FROM_TURNS] = not self.script.uses(Op.NEW_ROUND)
        mem[memory.ASKS_THE_OUT], mem[memory.MOST_MOVES] = self.script.asks_the_out, self.most_moves
        begin_match(mem)
        with self.blaming(mem):
            resume(mem, self.code, streams)
        for name, items in self._lists.items():
            size -= len(items)
            if header := self._fixed(mem, name) >> 32:
                mem[size:][: len(items)], mem[header + memory.DATA] = items, size << 32
                mem[header + memory.LENGTH] = len(items) << 32
        names = {name for seat in self.seats for name in seat.habits}
        addresses, numbers = self.habits_of(mem, self.seats, names)
        mem[addresses] = numbers
        mem[memory.HABITUAL] = bits(at for at, seat in enumerate(self.seats) if seat.by_habit)
        mem[memory.STOPS], mem[memory.PATIENCE] = stops, self.patience
        return mem, streams

    def habits_of(self, mem: Memory, seats: Sequence[Sitter], names: Iterable[str]) -> Memory:
        """Two rows: where these tables keep their numbers, and what each seat has there.

        A habit of one number stands for them all.
        """
        found = [np.zeros((2, 0), np.int64)]
        for name in names:
            for seat, sitter in enumerate(seats if (each := self._fixed(mem, name)) else ()):
                own, count = memory.data(mem, each) + seat, 1
                if (part := int(mem[own])) & memory.KIND >= memory.LIST:
                    count = memory.length(mem, part)
                    own = memory.data(mem, part) + count * (part & memory.KIND == memory.DICT)
                addresses = np.arange(own, own + count)
                numbers = np.array(sitter.habits.get(name, mem[addresses] >> 32)) << 32
                found.append(np.stack(np.broadcast_arrays(addresses, numbers)))
        return np.concatenate(found, axis=1)

    def _fixed(self, mem: Memory, name: str) -> int:
        """The value of a variable that no match changes, or 0 if no match reads it."""
        register = self.program.draft.variables.get(name)
        kept = self.program.live_at(int(mem[memory.MATCH_STARTS]) - 1)
        return int(mem[register]) if register in kept else 0

    @cached_property
    def _given(self) -> dict[int, object]:
        draft = self.program.draft
        return {at: value for (_, value), at in draft.constants.items()} | {
            draft.settings[each.name]: self.settings.get(each.name, each.default)
            for each in self.script.settings
            if not each.is_table
        }

    @cached_property
    def _lists(self) -> dict[str, Memory]:
        return {name: np.array(self._encoded(items)) for name, items in self.lists.items()}

    def _encoded(self, values: Iterable[object]) -> list[int]:
        numbers = {word: number << 32 | memory.WORD for number, word in enumerate(self.words)}
        return [numbers[each] if isinstance(each, str) else _word_for(each) for each in values]

    def play(self, seed: int, numbers: range) -> "Totals":
        """Whole matches of its `seats`."""
        mem, streams = self.new_memory()
        totals = np.empty((len(numbers), KEPT), np.int64)
        try:
            with self.blaming(mem):
                _play(mem, self.code, streams, seed, numbers.start, totals)
        except MatchError as error:
            style = "typical" if mem[memory.HABITUAL] else "random"
            error.which = Which(seed, int(mem[memory.MATCH]), style=style)
            raise
        return Totals(totals)

    @contextmanager
    def blaming(self, mem: Memory, which: Which = _ANY_MATCH) -> Iterator[None]:
        """Turn a mistake that the machine meets into an error at the script's line."""
        try:
            yield
        except MistakeError:
            step = self.program.steps[mem[memory.PC]]
            step, operand = step.guards or (step, int(mem[memory.BLAMED_OPERAND]))
            line, caller = (
                getattr(node, "lineno", 1) + self.script.first_line - 1
                for node in (step.node, step.caller)
            )
            calls = [f"This function was reached from line {caller}."] * bool(step.caller)
            message = self._message(mem, step, operand)
            error = MatchError(message, *calls, path=self.script.path, line=line)
            error.players, error.which = self.players, which
            raise error from None

    def _message(self, mem: Memory, step: Instruction, operand: int) -> str:
        mistake, value = int(mem[memory.MISTAKE]), int(mem[memory.BLAMED_VALUE])
        sources = [*map(self.program.draft.sources.get, step.operands), None, None]
        kind = 1 << _kind(value)
        if mistake == Mistake.WRONG_KIND:
            return wrong_kind(step, operand, sources[operand], kind)
        if mistake == Mistake.WRONG_INDEX:
            return wrong_index(
                step, sources[0], sources[1], 1 << _kind(mem[step.operands[0]]), kind
            )
        text = Reader(self.words, self.program.draft.fields, mem).text(value, quote=True)
        return described(Mistake(mistake), step, sources[operand], text, kind)


@lru_cache(maxsize=64)
def _code_of(program: Program) -> Rows:
    return np.array(program.rows, np.uint32).ravel()


_FIRST_KEPT = memory.PC
KEPT = memory.SEEN - _FIRST_KEPT


@dataclass(frozen=True)
class Totals:
    """The machine's own registers, as each of some matches ended, or at each moment of one."""

    rows: NDArray[np.int64]

    def __getitem__(self, address: int) -> NDArray[np.int64]:
        return self.rows[:, address - _FIRST_KEPT]

    @property
    def wins(self) -> NDArray[np.float64]:
        """`[match, seat]`: the seat's share of the win."""
        won = self[memory.WINNERS][:, None] >> np.arange(self[memory.SEATS][0]) & 1
        return np.asarray(won / won.sum(1, keepdims=True).clip(1))

    @property
    def claims(self) -> NDArray[np.int64]:
        """`[match, seat]`: its claims, and the lies among them."""
        seats = self[memory.SEATS][0]
        return self.rows[:, memory.CLAIMED - _FIRST_KEPT :][:, : 2 * seats].reshape(-1, seats, 2)


def _word_for(value: object) -> int:
    if isinstance(value, int):
        return value << 32 | memory.TRUTH * isinstance(value, bool)
    return memory.NONE if value is None else memory.UNSET


def _kind(word: int) -> Kind:
    return Kind((word & memory.KIND) >> 16)


@kernel
def start(mem: Memory, streams: Streams, seed: int, number: int) -> None:
    """Begin one of a seed's matches."""
    start_streams(streams, seed, number)
    begin_match(pointer(mem))
    mem[memory.MATCH] = number


@kernel
def resume(mem: Memory, code: Rows, streams: Streams) -> int:
    """Run until the machine stops, and say why it did."""
    return run(pointer(mem), pointer(code), pointer(streams))


@kernel
def _resume_quietly(mem: Memory, code: Rows, streams: Streams) -> int:
    try:
        return run(pointer(mem), pointer(code), pointer(streams))
    except Exception:  # which cannot pass through a call by address
        return _MISTAKEN


@cache
def resume_by_address() -> Resume:
    """`resume` as an argument for kernels. What it gives must be `checked`."""
    arrays = (np.zeros(0, kind) for kind in (np.int64, np.uint32, np.uint64))
    return by_address(_resume_quietly, *arrays)


@inlined
def checked(status: int) -> int:
    """What `resume_by_address` gave, unless that was a mistake."""
    if status == _MISTAKEN:
        raise MistakeError
    return status


@kernel
def _play(mem: Memory, code: Rows, streams: Streams, seed: int, first: int, totals: Memory) -> None:
    for match in range(len(totals)):
        start(mem, streams, seed, first + match)
        run(pointer(mem), pointer(code), pointer(streams))
        for index in range(KEPT):
            totals[match, index] = mem[_FIRST_KEPT + index]

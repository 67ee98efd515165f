"""Follow the matches that players play, noting something at every throw and choice."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from bgb_analyse.analysis.story import Which
from bgb_analyse.common import limits
from bgb_analyse.common.chance import Streams
from bgb_analyse.common.kernels import compiled, kernel, pointer
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.machine import memory
from bgb_analyse.machine.interpreter import ASKING, run
from bgb_analyse.machine.machine import Machine, Totals, start
from bgb_analyse.machine.memory import Memory, Rows, data, fingerprint, length, pack, unpack
from bgb_analyse.machine.moves import is_real_choice

NO_SIZE = -(1 << 30)
_NOTED = memory.TALLIES - memory.PC


class Followed(NamedTuple):
    """One match: a row for each stop, and one for its end. The next match overwrites them."""

    registers: Totals
    """Up to the tallies. At a stop, `ANSWER` holds any answer that was given."""
    values: Memory
    """`[moment, variable, seat]`: a number, a seat, the size of a list or pile, or `NO_SIZE`."""
    keys: Memory
    """The fingerprints of its states, if no variable is noted."""

    @property
    def winners(self) -> int:
        """A bit for each."""
        return int(self.registers[memory.WINNERS][-1])


def follow(
    machine: Machine,
    matches: Iterable[Which],
    names: Sequence[str] = (),
    *,
    boxed: Sequence[str] = (),
    stops: int = 0,
) -> Iterator[Followed]:
    """Note the variables of these `names`. Of a `boxed` one, the first item is noted.

    A match that is given by its `moves` is followed only that far.
    """
    machine = replace(machine, watched=tuple(names)) if names else machine
    mem, streams = machine.new_memory(memory.AT_MOVES | stops)
    variables = machine.program.draft.variables
    watched = [variables[name] * (-1 if name in boxed else 1) for name in names]
    registers = np.array(watched, np.int64)
    most = machine.most_moves + limits.TURNS + 2
    noted = np.zeros((most, _NOTED + 1), np.int64)
    values = np.zeros((most, len(watched), machine.players), np.int64)
    for which in matches:
        stop_if_abandoned()
        with machine.blaming(mem, which):
            start(mem, streams, which.seed, which.number)
            answers, in_full = np.array(which.moves or which.choices, np.int64), bool(which.moves)
            moments = _follow(
                mem, machine.code, streams, answers, in_full, registers, noted, values
            )
        yield Followed(Totals(noted[:moments]), values[:moments], noted[:moments, _NOTED])


@kernel
def _follow(
    words: Memory,
    rows: Rows,
    dice: Streams,
    answers: Memory,
    in_full: bool,
    watched: Memory,
    noted: Memory,
    values: Memory,
) -> int:
    mem, code, streams, made = pointer(words), pointer(rows), pointer(dice), 0
    for moment in range(len(noted)):
        status = run(mem, code, streams)
        for column, register in enumerate(watched):
            value = mem[abs(register)]
            if register < 0 and value & memory.KIND == memory.LIST and length(mem, value):
                value = mem[data(mem, value)]
            for seat in range(values.shape[2]):
                values[moment, column, seat] = size_of(mem, value, seat)
        if not len(watched):
            end = pack(mem, code)
            noted[moment, _NOTED] = fingerprint(mem, end)[0]
            if status == ASKING:
                unpack(mem, code, end)
        mem[memory.ANSWER], left = memory.AT_RANDOM, len(answers) - made
        if left and (in_full or is_real_choice(mem)):
            mem[memory.ANSWER], made = answers[made], made + 1
        for column in range(_NOTED):
            noted[moment, column] = mem[memory.PC + column]
        if status != ASKING or (in_full and not left):
            break
    return moment + 1


@compiled
def size_of(mem: Memory, value: int, seat: int) -> int:
    """A value as one number, for one seat if it is an `each`."""
    if value & memory.KIND == memory.EACH:
        value = mem[data(mem, value) + seat]
    if value & memory.KIND in (memory.LIST, memory.PILE):
        return length(mem, value)
    return value >> 32 if value & memory.KIND in (memory.NUMBER, memory.PLAYER) else NO_SIZE

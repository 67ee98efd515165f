"""The machine stays within its memory. Its source runs as plain Python, on one that checks."""

from contextlib import suppress
from random import Random
from types import SimpleNamespace

import numpy as np
import pytest

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.machine import machine as machines
from bgb_analyse.machine import memory, piles, quick, values
from bgb_analyse.machine.interpreter import ASKING, run
from tests.language.mutating import spoilt
from tests.language.refusing import whole
from tests.machine.generated import script
from tests.machine.lockstep import GAMES, machine_for


class Guarded:
    """Refuses to read what was never written, and to write where the program has no business."""

    def __init__(self, words, program):
        self.words, self.written, self.registers = words, set(), range(program.draft.registers)
        self.live = range(memory.LIVE_LISTS, memory.LIVE_LISTS + len(program.live))

    def _always_open(self, at):
        return at in self.registers or memory.PC <= at < memory.STACK

    def __getitem__(self, at):
        at = int(at)
        assert at in self.written or self._always_open(at) or at in self.live, f"reads {at}"
        return int(self.words[at])

    def __setitem__(self, at, word):
        at = int(at)
        in_work = memory.STACK <= at < memory.LIVE_LISTS or memory.THINGS <= at < memory.SIZE
        assert in_work or self._always_open(at), f"writes {at}"
        self.written.add(at)
        self.words[at] = word


def play_guarded(text, steps):
    """One match, packed at every move, until it ends or has used these steps."""
    guard = None

    def resume(mem, code, streams):
        nonlocal guard
        guard = guard or Guarded(mem, machine.program)
        if not mem[memory.STEPS]:
            mem[memory.STEPS] = mem[memory.STEPS_AT_LAST_MOVE] = limits.SCRIPT_MATCH_STEPS - steps
        return run(guard, code, streams)

    with pytest.MonkeyPatch.context() as patch, np.errstate(over="ignore"), suppress(InputError):
        patch.setattr(machines, "resume", resume)
        # Python's own numbers do not wrap round.
        patch.setattr(
            quick, "np", SimpleNamespace(int64=int, uint32=int, uint64=lambda n: n % 2**64)
        )
        for module in (piles, values):
            patch.setattr(module, "mixed", lambda *words: hash(words) >> 16)
        machine = machine_for(text, 3, telling=len(text) % 2)
        mem, streams = machine.new_memory(memory.AT_MOVES)
        memory.begin_match(guard)
        with machine.blaming(mem):
            while resume(mem, machine.code, streams) == ASKING:
                memory.unpack(guard, machine.code, memory.pack(guard, machine.code))
                mem[memory.ANSWER] = memory.AT_RANDOM
    return guard


@pytest.mark.parametrize("game", GAMES)
def test_the_example_games(game):
    assert play_guarded(GAMES[game], steps=2_000)[memory.MOVES] > 3


@pytest.mark.parametrize(
    "lines",
    [
        "x = [1, 2]\ny = x[-1000000000:1000000000:-1000000000] + x[1000000000::-1]\nx.pop(-3)",
        "x = {1: 2, 1: 3, 2: 4}\nroll(2)\ny = each(x)[players[2]][2]",
        "x = things(a=[], b=[1]) + things(b=[1, 2])\ny = x[1].a",
        "x = []\nx.append(x)\nroll(2)\nshow(x)",
        "x = roll([], times=0) + roll(1000000000, times=3)",
        "x = [1, 2]\nfor k in x:\n    x.clear()\n    roll(2)",
        "x = [1, 2]\ny = [k for k in x if k in roll([x, 1000000000, None])]",
        "x = [1, 2]\ndef f():\n    x.clear()\n    return players\nshow(x[1], to=f())",
        "lose()\nx = 1000000000\ny = len(x)",
        "while True:\n    win(roll(players))\nx = 1000000000\ny = x[0]",
        "a = 1\nn = 1000000000\nif a > 1:\n    y = [1]\nroll(y)\nz = [[].append(n), y[0]]",
        # None, but hidden from the others, where a list may be left out
        "a = []\nn = roll([1000000000])\ns = roll([None], seen_by=players[0])\na.append(n)\n"
        "claim(players[0], [1], honest=s)",
    ],
)
def test_a_hostile_script(lines):
    play_guarded(whole(lines), steps=limits.SCRIPT_STEPS)


@pytest.mark.slow
def test_generated_and_spoilt_scripts():
    texts = [script(Random(seed), secrets=seed % 2) for seed in range(25)]
    guards = [play_guarded(text, steps=2_000) for text in [*texts, *map(spoilt, range(250))]]
    assert sum(guard is not None for guard in guards) > 70

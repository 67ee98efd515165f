"""Play the solver's strategy on the machine.

A *trail* keeps each seat's key as the match goes on, just as the solver made them. A key takes in
only what its seat has seen, and starts afresh at a root, which is a state that everyone knows.
"""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.arrays import Floats
from bgb_analyse.common.kernels import compiled
from bgb_analyse.machine.exploring import Explored
from bgb_analyse.machine.memory import (
    MOVER,
    SEEN,
    Memory,
    Rows,
    fingerprint,
    pack,
    unpack,
)
from bgb_analyse.machine.moves import offer_again
from bgb_analyse.solve.graph import CHANCE
from bgb_analyse.solve.solution import Keys, Strategy, bisect, choice_key, key_after, root_key

_BEGUN, _MOVER, _KEYS = range(3)
TRAIL = _KEYS + 2
"""The length of a trail."""


class Playbook(NamedTuple):
    """A strategy for one player or two. It fits only the program whose states were listed."""

    roots: Keys
    """Their fingerprints, sorted."""
    stage: NDArray[np.int32]
    """By root."""
    keys: Keys
    plan: Floats
    hidden: bool
    """As for a `Strategy`."""


NO_PLAYBOOK = Playbook(
    np.zeros(0, np.uint64), np.zeros(0, np.int32), np.zeros(0, np.uint64), np.zeros(0), False
)


def playbook_of(explored: Explored, strategy: Strategy) -> Playbook:
    """The strategy that was solved on this graph, by the machine's own states."""
    states = np.flatnonzero(strategy.stage >= 0)
    roots = explored.keys[states].view(np.uint64)
    order = np.argsort(roots)
    stage = strategy.stage[states[order]].astype(np.int32)
    return Playbook(roots[order], stage, strategy.keys, strategy.plan, strategy.hidden)


@compiled
def follow(mem: Memory, code: Rows, playbook: Playbook, trail: Memory, last_answer: int) -> None:
    """Take in what has happened since the last stop. This clears `SEEN`, and moves the heap."""
    mover = mem[MOVER]
    if not len(playbook.roots) or (mover == CHANCE and not playbook.hidden):
        return
    stage = _stage(mem, code, playbook)
    for seat in range(2):
        key = trail[_KEYS + seat] if trail[_BEGUN] else np.int64(root_key(0, seat))
        own = trail[_BEGUN] != 0 and trail[_MOVER] == seat
        key = np.int64(key_after(key, mem[SEEN + seat], own, last_answer, mover))
        trail[_KEYS + seat] = np.int64(root_key(stage, seat)) if stage >= 0 else key
        mem[SEEN + seat] = 0
    trail[_BEGUN], trail[_MOVER] = 1, mover


@compiled
def _stage(mem: Memory, code: Rows, playbook: Playbook) -> int:
    """The stage of which the machine stands at the root, or -1."""
    end = pack(mem, code)
    state = np.uint64(fingerprint(mem, end)[0])
    unpack(mem, code, end)
    if mem[MOVER] != CHANCE:
        offer_again(mem, code)
    at = bisect(playbook.roots, state)
    return (
        int(playbook.stage[at]) if at < len(playbook.roots) and playbook.roots[at] == state else -1
    )


@compiled
def solved_weights(
    playbook: Playbook, trail: Memory, options: int, weights: NDArray[np.float32]
) -> float:
    """At a choice, write each option's chance and give their total, which is 0 if it has none."""
    for option in range(options):
        weights[option] = 0
    key, total = choice_key(trail[_KEYS + trail[_MOVER]], options), 0.0
    at = bisect(playbook.keys, key)
    while at < len(playbook.keys) and playbook.keys[at] - key < np.uint64(options):
        weights[playbook.keys[at] - key] = playbook.plan[at]
        total += weights[playbook.keys[at] - key]
        at += 1
    if playbook.hidden and not total:
        weights[options - 1] = total = 1.0
    return total

"""What every solver of perfect play gives, and why it may give nothing.

A strategy names a seat's choice by a *key*: the hash of all that it has seen and done in this
stage. A slot's key is its choice's plus the number of its move. So keys name the same things in
every unfolding, and in a match that is being played. From Python, the hashes take whole arrays.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.analysis.figure import Figure, exact
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.kernels import compiled, inlined

Keys = NDArray[np.uint64]

NO_GAP = 1e-9
"""Bounds this close have met, but for rounding."""

ENDLESS = "a match can go on for ever"


class UnsolvableGameError(Exception):
    """Why a game cannot be solved, as a clause, and any state of its graph that shows it."""

    def __init__(self, why: str, state: int | None = None) -> None:
        super().__init__(why)
        self.state = state

    @property
    def note(self) -> str:
        """The reason, as a sentence."""
        return f"Perfect play is not solved: {self}."

    def shown(self, describe: Callable[[int], str]) -> "UnsolvableGameError":
        """With a sentence on its state, if it has one."""
        if self.state is None:
            return self
        return UnsolvableGameError(f"{self}. {describe(self.state)}")


class TooMuchHiddenError(UnsolvableGameError):
    """The stages have more histories than the solver has room or time for."""

    def __init__(self) -> None:
        super().__init__("too much of it is played with something hidden")


@dataclass(frozen=True)
class Strategy:
    """How every seat plays a state graph."""

    stage: Ints
    """By state: the stage that it is the root of, or -1."""
    keys: Keys
    """Those of the slots that are ever played, sorted."""
    plan: Floats
    """By key: its chance."""
    hidden: bool
    """If so, a choice that has no key gets its last move: the bounds were proved for that. If not,
    each choice is a stage of its own, and has no key only where its seat has no hope."""

    @classmethod
    def of(cls, stage: Ints, keys: Keys, plan: Floats, *, hidden: bool) -> "Strategy":
        """From slots in any order."""
        played = np.flatnonzero(plan > 0)
        order = played[np.argsort(keys[played])]
        return cls(stage, keys[order], plan[order], hidden)


@dataclass(frozen=True)
class Solution:
    """A game under perfect play."""

    first_wins: Figure
    """Seat 1's chance."""
    counts: Mapping[str, float]
    """The mean `claims`, `lies` and perhaps `false` claims in a match. Empty if not wanted."""
    strategy: Strategy | None = None
    """For a state graph in which all are free to lie. Each seat is sure of its bound by it."""


def between(low: float, high: float) -> Figure:
    """A chance that is proved to lie within these bounds."""
    low, high, middle = float(low), float(high), float(low + high) / 2
    figure = exact(middle) if high - low < NO_GAP else Figure(middle, low, high, "bounded")
    return figure.within(0, 1)


def looked_up(keys: Keys, values: Floats, wanted: Keys) -> Floats:
    """Given values by sorted keys, those of some other keys, with 0 for any that is missing."""
    found = np.searchsorted(keys, wanted)
    return np.where(np.append(keys, np.uint64(0))[found] == wanted, np.append(values, 0)[found], 0)


@inlined
def mix(key: Any, word: Any) -> Any:
    """A hash, taking in one more word."""
    key = (np.uint64(key) ^ np.uint64(word)) * np.uint64(0x9E3779B97F4A7C15)
    key = (key ^ key >> np.uint64(32)) * np.uint64(0xD6E8FEB86659FD93)
    return key ^ key >> np.uint64(32)


@inlined
def root_key(stage: Any, seat: Any) -> Any:
    """What a seat knows as a stage begins."""
    return mix(stage + 1, np.int64(seat) << 32)


@inlined
def key_after(key: Any, seen: Any, own: Any, option: Any, next_mover: Any) -> Any:
    """What a seat knows after one more move. The `option` counts only if the move was its `own`."""
    return mix(mix(key, seen), own * (option + 1) * 4 + next_mover + 1)


@inlined
def choice_key(key: Any, options: Any) -> Any:
    """The choice of a seat that knows this much."""
    return mix(key, options)


@compiled
def bisect(keys: Keys, key: np.uint64) -> int:
    """Where a key is, or would go, among sorted ones."""
    low, high = 0, len(keys)
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if keys[middle] < key else (low, middle)
    return low

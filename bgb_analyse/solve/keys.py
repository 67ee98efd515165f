"""Name a seat's choice by a *key*: the hash of all that it has seen and done in this stage.

A slot's key is its choice's plus the number of its move. So keys name the same things in every
unfolding, and in a match that is being played. From Python, the hashes take whole arrays.
"""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.kernels import compiled, inlined

Keys = NDArray[np.uint64]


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

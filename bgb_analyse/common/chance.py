"""Random numbers for kernels (SplitMix64).

Every match draws from streams of its own, fixed by the seed and the match's number. So figures do
not depend on how matches are shared among cores, any match can be played again alone, and two
rule sets can be compared on the same dice.
"""

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.kernels import compiled

Streams = NDArray[np.uint64]
"""The states of a few independent streams. A lane is an index into it."""

_GOLDEN = np.uint64(0x9E3779B97F4A7C15)


@compiled
def _mix(z: np.uint64) -> np.uint64:
    z = (z ^ (z >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return z ^ (z >> np.uint64(31))


@compiled
def start_streams(streams: Streams, seed: int, match: int) -> None:
    """Set every lane to its start for this match."""
    origin = _mix(_mix(np.uint64(seed) + _GOLDEN) + np.uint64(match))
    for lane in range(len(streams)):
        streams[lane] = _mix(origin + np.uint64(lane))


@compiled
def uniform(streams: Streams, lane: int) -> float:
    """Draw from [0, 1)."""
    streams[lane] += _GOLDEN
    return float(np.int64(_mix(streams[lane]) >> np.uint64(11))) * 2.0**-53


@compiled
def below_at_once(streams: Streams, lane: int, count: int) -> int:
    """As `below`, for a count under 2³⁰, from bits that wait in the next lane.

    A branch on the result then need not wait for the mixing, which matters to an interpreter.
    """
    bits = np.int64(streams[lane + 1] >> np.uint64(31))
    streams[lane] += _GOLDEN
    streams[lane + 1] = _mix(streams[lane])
    return int(bits * count >> 33)


@compiled
def below(streams: Streams, lane: int, count: int) -> int:
    """Draw a whole number from 0 to `count - 1`."""
    return int(uniform(streams, lane) * count)

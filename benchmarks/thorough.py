"""What `--effort thorough` proves, in what time and memory, and how strong its players are."""

from collections.abc import Iterator

from benchmarks.dice import strength
from benchmarks.measuring import Row
from benchmarks.solver import proof


def rows() -> Iterator[Row]:
    """Each takes minutes."""
    yield proof("thorough", wild_ones=False, points=0.2)
    yield proof("thorough", wild_ones=True, points=3)
    yield from strength(5, "thorough")

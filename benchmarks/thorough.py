"""What `--effort thorough` proves, and in what time and memory."""

from collections.abc import Iterator

from benchmarks.measuring import Row
from benchmarks.solver import proof


def rows() -> Iterator[Row]:
    """Each takes minutes."""
    yield proof("thorough", wild_ones=False, points=0.2)
    yield proof("thorough", wild_ones=True, points=3)

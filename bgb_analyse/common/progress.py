"""Tell whoever is watching how long work is going."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from itertools import repeat
from typing import TypeVar

T = TypeVar("T")

Watcher = Callable[[str, int, int], None]
"""Told what is being done, how much more of it is done, and how much more there is to do."""

watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def tracked(
    steps: Iterable[T], total: int, label: str, sizes: Iterable[int] | None = None
) -> Iterator[T]:
    """Yield the steps, and report each as done. Each counts for one, or for its size."""
    tell = watcher.get() or (lambda label, done, added: None)
    tell(label, 0, total)
    for step, size in zip(steps, sizes or repeat(1), strict=False):
        tell(label, size, 0)
        yield step

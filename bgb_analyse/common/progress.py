"""Tell whoever is watching how long work is going."""

from collections.abc import Callable, Iterable, Iterator
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

Watcher = Callable[[str, int, int], None]
"""Told what is being done, how many steps are done, and how many there are."""

watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)


def tracked(steps: Iterable[T], total: int, label: str) -> Iterator[T]:
    """Yield the steps, and report each as done."""
    tell = watcher.get() or (lambda label, done, total: None)
    tell(label, 0, total)
    for done, step in enumerate(steps, 1):
        tell(label, done, total)
        yield step

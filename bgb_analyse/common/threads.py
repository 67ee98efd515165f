"""Work on all cores. Kernels release the GIL, so threads are enough."""

import os
import threading
from collections import deque
from collections.abc import Callable, Hashable, Iterable, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from contextvars import ContextVar, copy_context
from functools import partial, wraps
from typing import Any, TypeVar, cast

T = TypeVar("T")
R = TypeVar("R")
F = TypeVar("F", bound=Callable[..., Any])

_abandoned: ContextVar[tuple[threading.Event, ...]] = ContextVar("abandoned", default=())


class AbandonedError(Exception):
    """Ends a worker whose result nobody is waiting for any longer."""


def cores() -> int:
    """How many cores this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def stop_if_abandoned() -> None:
    """Call between the steps of long work, so that Ctrl-C or an error elsewhere ends it."""
    if any(event.is_set() for event in _abandoned.get()):
        raise AbandonedError


@contextmanager
def workers(count: int) -> Iterator[Callable[[Callable[[], Any]], Future[Any]]]:
    """A way to start work on other threads. What is unfinished when the block ends is abandoned."""
    abandoned = threading.Event()

    def run(work: Callable[[], R]) -> R:
        _abandoned.set((*_abandoned.get(), abandoned))
        stop_if_abandoned()
        return work()

    pool = ThreadPoolExecutor(count)
    try:
        yield lambda work: pool.submit(copy_context().run, run, work)
    finally:
        abandoned.set()
        pool.shutdown(wait=False, cancel_futures=True)


def in_parallel(
    work: Callable[[T], R], items: Iterable[T], *, ahead: int = 4, spare: int = 0
) -> Iterator[R]:
    """Yield `work(item)` in order, holding at most `ahead` results for each thread.

    `spare` threads keep the cores busy when work may wait, as for the compiler.
    """
    pending: deque[Future[R]] = deque()
    with workers(cores() + spare) as start:
        for item in items:
            pending.append(start(partial(work, item)))
            if len(pending) >= ahead * (cores() + spare):
                yield pending.popleft().result()
        while pending:
            yield pending.popleft().result()


class _Answers(dict[Hashable, Any]):
    """What `once` holds. A copy that goes to another process starts afresh, as locks cannot go."""

    def __reduce__(self) -> tuple[type, tuple[()]]:
        return _Answers, ()


def once(method: F) -> F:
    """Compute a method once for each instance and arguments, even when threads ask together."""

    @wraps(method)
    def remembered(self: object, *args: Hashable, **keywords: Hashable) -> object:
        key = (method.__name__, args, tuple(sorted(keywords.items())))
        answers = vars(self).setdefault("_once", _Answers())
        lock, found = answers.setdefault(key, (threading.Lock(), []))
        with lock:
            if not found:
                found.append(method(self, *args, **keywords))
        return found[0]

    return cast(F, remembered)

"""Send a page the parts of some long work as they come. When it stops listening, the work stops."""

import json
import threading
from collections.abc import Callable, Iterable, Iterator
from queue import Empty, SimpleQueue
from typing import Any

from bgb_analyse.common.progress import watcher
from bgb_analyse.common.threads import stop_if_abandoned, workers

Message = dict[str, Any]

_HEARTBEAT = 0.1
"""Seconds. Only a failed write tells that the page has gone."""


class _Progress:
    """Of the work that began last and is not yet done."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._counts: dict[str, tuple[int, int]] = {}

    def tell(self, label: str, done: int, added: int) -> None:
        with self._lock:
            steps, of = self._counts.get(label, (0, 0))
            self._counts[label] = steps + done, of + added
            if steps + done >= of + added:
                del self._counts[label]

    def now(self) -> list[tuple[str, int, int]]:
        with self._lock:
            return [(label, *counts) for label, counts in self._counts.items()]


def streamed(
    messages: Iterable[Message], on_error: Callable[[Exception], Message]
) -> Iterator[str]:
    """A line of JSON for each message, with lines of progress between them."""
    progress = _Progress()
    ready: SimpleQueue[Message | None] = SimpleQueue()

    def work() -> None:
        watcher.set(progress.tell)
        try:
            for message in messages:
                ready.put(message)
                stop_if_abandoned()
        except Exception as error:
            stop_if_abandoned()
            ready.put(on_error(error))
        finally:
            ready.put(None)

    with workers(1) as start:
        start(work)
        while True:
            try:
                message = ready.get(timeout=_HEARTBEAT)
            except Empty:
                message = {"progress": progress.now()}
            yield json.dumps(message or {"done": True}) + "\n"
            if message is None:
                return

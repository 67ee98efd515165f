"""Progress on a terminal: a line for each kind of work under way, on however many threads."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import (
    BarColumn,
    MofNCompleteColumn,
    Progress,
    TaskID,
    TextColumn,
    TimeElapsedColumn,
)


class Bars:
    """Work that shares a label shares a line, which goes when all of it is done."""

    def __init__(self, console: Console) -> None:
        self._console = console
        self._lock = threading.RLock()
        self._counts: dict[str, tuple[int, int]] = {}
        self._lines: dict[str, TaskID] = {}
        self._shown: Progress | None = None

    def tell(self, label: str, done: int, added: int) -> None:
        """A `Watcher`. Each piece of work tells of its start, and then of every step."""
        with self._lock:
            steps, of = self._counts.get(label, (0, 0))
            self._counts[label] = (steps + done, of + added)
            self._draw(label)

    def start(self) -> None:
        """Draw afresh: a display that was started again would rub out what came between."""
        columns = (
            TextColumn("{task.description}", markup=False),
            BarColumn(),
            MofNCompleteColumn(),
            TimeElapsedColumn(),
        )
        with self._lock:
            self._shown, self._lines = Progress(*columns, console=self._console, transient=True), {}
            for label in list(self._counts):
                self._draw(label)
            self._shown.start()

    def stop(self) -> None:
        """Rub the lines out."""
        with self._lock:
            if self._shown:
                self._shown.stop()
            self._shown = None

    @contextmanager
    def aside(self) -> Iterator[None]:
        """Make way for something else to be printed."""
        with self._lock:
            was_shown = self._shown is not None
            self.stop()
            yield
            if was_shown:
                self.start()

    def _draw(self, label: str) -> None:
        steps, of = self._counts[label]
        if steps >= of:
            del self._counts[label]
        if not self._shown:
            return
        if label not in self._lines:
            self._lines[label] = self._shown.add_task(label, total=of)
        self._shown.update(self._lines[label], completed=steps, total=of)
        if steps >= of:
            self._shown.remove_task(self._lines.pop(label))

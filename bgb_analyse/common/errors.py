"""The error that users are meant to read."""

from collections.abc import Iterable
from difflib import get_close_matches
from pathlib import Path


class InputError(Exception):
    """Bad input. The message is one line that names the cause and the way out.

    `details` are further lines, such as quoted steps. `path` and `line` say where, when known.
    """

    def __init__(
        self, message: str, *details: str, path: Path | None = None, line: int | None = None
    ) -> None:
        super().__init__(message)
        self.message = message
        self.details = details
        self.path = path
        self.line = line

    def __str__(self) -> str:
        place = ":".join(str(part) for part in (self.path, self.line) if part is not None)
        cause = f"{place}: {self.message}" if self.path else self.message
        return "\n  ".join((cause, *self.details))


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `kind`, and offer the nearest one."""
    names = sorted(known)
    nearest = get_close_matches(name[:80], names, n=1, cutoff=0.5)
    way_out = f"Did you mean '{nearest[0]}'?" if nearest else f"Choose from: {', '.join(names)}."
    return f"Unknown {kind} '{name[:80]}'. {way_out}"

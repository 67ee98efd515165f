"""The error that users are meant to read."""

import os
import re
import traceback
from collections.abc import Iterable
from itertools import product
from pathlib import Path

_WORD = re.compile(r"[^\W_]+")
_LETTERS_FOR_A_SLIP = 3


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


def internal(error: Exception) -> InputError:
    """A fault of our own, in words."""
    if os.environ.get("BGB_DEBUG"):
        traceback.print_exception(error)
    cause = f"Internal error ({type(error).__name__}: {error})."
    return InputError(f"{cause} Please report it; BGB_DEBUG=1 shows where it arose.")


def unknown(kind: str, name: str, known: Iterable[str]) -> str:
    """Say that `name` is no known `kind`, and offer one that is near, or else the choice."""
    names = sorted(known)
    if meant := nearest(name, names):
        return f"Unknown {kind} '{name[:80]}'. Did you mean '{meant}'?"
    family = [each for each in names if each.startswith(f"{name.partition('.')[0]}.")]
    return f"Unknown {kind} '{name[:80]}'. Choose from: {', '.join(family or names)}."


def nearest(name: str, known: Iterable[str]) -> str | None:
    """The known name of which this is a slip or a part, if there is one."""
    typed = name[:80].lower()

    def distance(each: str) -> int:
        return min(_slips(typed, part[:80].lower()) for part in (each, each.rpartition(".")[2]))

    near = (each for each in sorted(known) if _is_near(typed, each[:80].lower()))
    return min(near, key=distance, default=None)


def _is_near(typed: str, known: str) -> bool:
    """Words in common are set aside, or `table.pizza` would be near every `table.*`."""
    if len(known) > 2 and _slips(typed, known) <= 1:
        return True
    ours, theirs = _WORD.findall(typed), _WORD.findall(known)
    left = [word for word in ours if word not in theirs]
    right = [word for word in theirs if word not in ours]
    if not left:
        return bool(ours)
    if not right:  # a word too many, as in `num_dice`
        return len(left) == 1 and bool(theirs)
    # With no family named, as in `lie_rat`, only the last part of a dotted name can be meant.
    last = [word for word in _WORD.findall(known.rpartition(".")[2]) if word in right]
    meanings = [right] if "." in typed else [right, last]
    pairs = (("".join(left), "".join(words)) for words in meanings)
    return any(_slips(*pair) <= max(map(len, pair)) // _LETTERS_FOR_A_SLIP for pair in pairs)


def _slips(one: str, other: str) -> int:
    """The fewest letters dropped, added, mistyped or swapped that turn one into the other."""
    costs = [[i + j for j in range(len(other) + 1)] for i in range(len(one) + 1)]
    for i, j in product(range(len(one)), range(len(other))):
        ways = [costs[i][j] + (one[i] != other[j]), costs[i][j + 1] + 1, costs[i + 1][j] + 1]
        if i and j and (one[i - 1], one[i]) == (other[j], other[j - 1]):
            ways.append(costs[i - 1][j - 1] + 1)
        costs[i + 1][j + 1] = min(ways)
    return costs[-1][-1]

"""The squares of a board: its levels, what each square does, and its jumps."""

import re
from bisect import bisect_right
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, cycle, islice

from bgb_analyse.common import limits
from bgb_analyse.models.track.phrases import BoardError, Effects
from bgb_analyse.rules.setting import Values

Reader = Callable[[str, object], Effects]


@dataclass(frozen=True)
class Layout:
    """Squares are numbered from 0, the start, to `length`, the finish. No board has length 0."""

    length: int
    starts: Sequence[int]
    """The first square of each level."""
    kinds: Sequence[Effects]
    labels: Sequence[str]
    """Each kind as the designer wrote it. Kind 0 is a plain square."""
    kind_of: Sequence[int]
    """By square."""
    jumps: Mapping[int, int]
    shared: frozenset[int]

    def name(self, square: int) -> str:
        """Such as "square 12", or "square 45 on level 2". Numbers run right through the levels."""
        if len(self.starts) == 1:
            return f"square {square}"
        if square == self.length:
            return "the top"
        return f"square {square} on level {bisect_right(self.starts, square)}"


def read_layout(values: Values, read: Reader) -> Layout:
    """Lay out the board from `length` or `levels`, then `pattern`, `squares` and `jumps`."""
    levels = values["levels"] or [values["length"] or 0]
    sizes = [len(level.split()) if isinstance(level, str) else level for level in levels]
    length = sum(sizes)
    if values["levels"] and values["length"] not in (None, length):
        raise BoardError("length", f"the levels make it {length}. Change levels instead.")
    if length > limits.SQUARES or (values["levels"] and 0 in sizes):
        raise BoardError("levels", f"each needs a square, and the limit is {limits.SQUARES:,}.")
    kinds, labels = [Effects("squares")], [""]
    known = {".": 0}

    def kind(where: str, written: str | list[str]) -> int:
        label = written if isinstance(written, str) else "; ".join(written)
        if label not in known:
            known[label] = len(kinds)
            kinds.append(read(where, written))
            labels.append(label)
        return known[label]

    kind_of = [*_fill(values, levels, kind), 0]
    last = length - 1
    written_on = set()
    for key, written in values["squares"].items():
        for square in _numbers("squares", key, last):
            kind_of[square] = kind(f"squares.{key}", written)
            written_on.add(square)
    jumps = _jumps(values["jumps"], length, last if values["finish"] == "wrap" else length)
    for square in jumps:
        if square in written_on:
            raise BoardError(f"jumps.{square}", f"square {square} is in squares too. Keep one.")
        kind_of[square] = 0
    shared = frozenset(n for key in values["shared"] for n in _numbers("shared", key, length))
    starts = [0, *accumulate(sizes[:-1])]
    return Layout(length, starts, kinds, labels, kind_of, jumps, shared)


def _fill(
    values: Values, levels: Sequence[int | str], kind: Callable[[str, str], int]
) -> list[int]:
    """A level is written out, or has its corners evenly spaced and the pattern between them."""
    corners = [kind("corners", name) for name in (values["corners"] or "").split()]
    pattern = cycle([kind("pattern", name) for name in (values["pattern"] or "").split()] or [0])
    squares: list[int] = []
    for number, level in enumerate(levels, 1):
        if isinstance(level, str):
            squares += [kind(f"levels.{number}", name) for name in level.split()]
        elif not corners:
            squares += [0] if level and number == 1 else []
            squares += islice(pattern, max(level - (number == 1), 0))
        elif level % len(corners):
            message = f"{level} squares cannot have {len(corners)} corners evenly spaced."
            raise BoardError("corners", f"{message} Use a multiple of {len(corners)}.")
        elif level:
            for corner in corners:
                squares += [corner, *islice(pattern, level // len(corners) - 1)]
    return squares


def _numbers(setting: str, key: object, last: int) -> Iterator[int]:
    where = setting if setting == "shared" else f"{setting}.{key}"[:60]
    if not (words := str(key).replace(",", " ").split()):
        raise BoardError(setting, "a key names no square. Write its number.")
    for word in words:
        if not re.fullmatch(r"-?[0-9]{1,9}", word):
            raise BoardError(where, f"'{word[:40]}' is not the number of a square.")
        if not 0 <= int(word) <= last:
            allowed = f"Use squares 0 to {last}." if last >= 0 else "Set length or levels."
            raise BoardError(where, f"square {word} is off the board, or its finish. {allowed}")
        yield int(word)


def _jumps(written: Mapping[str, int], length: int, furthest: int) -> dict[int, int]:
    jumps = {}
    for key, end in written.items():
        for start in _numbers("jumps", key, length - 1):
            if not 0 <= end <= furthest:
                message = f"square {start} jumps to {end}, off the board. Use 0 to {furthest}."
                raise BoardError(f"jumps.{key}", message)
            jumps[start] = end
    return jumps


def find_loop(leads_to: Mapping[int, int]) -> list[int]:
    """Squares that send a piece round for ever, the first repeated at the end; or none."""
    reached_from: dict[int, int] = {}
    for first in leads_to:
        path, square = [], first
        while square in leads_to and square not in reached_from:
            reached_from[square] = first
            path.append(square)
            square = leads_to[square]
        if path and reached_from.get(square) == first:
            return [*path[path.index(square) :], square]
    return []

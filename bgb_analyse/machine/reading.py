"""Read values out of the machine's memory, as everyone or as one seat may see them."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from bgb_analyse.machine import memory
from bgb_analyse.machine.memory import Memory, data, length, length_veil, veil

SECRET = "?"
_MOST_ITEMS, _DEEPEST = 60, 3
_LIST_LETTERS = 40
"""A hand is told whole, but a long list is mostly a working note."""


@dataclass(frozen=True)
class Reader:
    """Puts values into words. With a `seat`, what is hidden from it reads as `SECRET`."""

    words: Sequence[str]
    fields: Sequence[str]
    mem: Memory
    seat: int | None = None
    most_items: int = _MOST_ITEMS

    def hides(self, word: int) -> bool:
        """Whether a word's hidden bits include the seat's."""
        return self.seat is not None and bool(word >> self.seat & 1)

    def text(self, word: int, *, quote: bool = False, depth: int = 0) -> str:
        """A value as a designer would write it."""
        kind, number = word & memory.KIND, int(word) >> 32
        if self.hides(word):
            return SECRET
        if kind >= memory.LIST:
            return "…" if depth == _DEEPEST else self._items(int(word), depth + 1)
        if kind == memory.NUMBER:
            return str(bool(number) if word & memory.TRUTH else number)
        if kind == memory.WORD:
            return f'"{self.words[number]}"' if quote else self.words[number]
        if kind == memory.THING:
            row = self.mem[memory.THINGS + number * len(self.fields) :]
            fields = zip(self.fields, row, strict=False)
            parts = (
                f"{name} {self.text(value)}" for name, value in fields if value != memory.UNSET
            )
            return f"({', '.join(parts)})"
        return f"seat {number + 1}" if kind == memory.PLAYER else "None"

    def _items(self, whole: int, depth: int) -> str:
        start, count, kind = data(self.mem, whole), length(self.mem, whole), whole & memory.KIND
        if self.hides(length_veil(self.mem, whole)):
            return SECRET
        if self.hides(veil(self.mem, whole)):
            return f"{count} unseen"
        shown = range(start, start + min(count, self.most_items))
        items = [self.text(self.mem[at], depth=depth) for at in shown]
        if kind == memory.EACH:
            items = [f"seat {seat}: {item}" for seat, item in enumerate(items, 1)]
        elif kind == memory.DICT:
            values = (self.text(self.mem[at + count], depth=depth) for at in shown)
            items = [f"{key}: {value}" for key, value in zip(items, values, strict=True)]
        if kind == memory.LIST and self.most_items == _MOST_ITEMS:
            del items[sum(end <= _LIST_LETTERS for end in accumulate(map(len, items))) + 1 :]
        rest = [f"and {count - len(items)} more"] * (count > len(items))
        return f"[{', '.join(items + rest)}]"

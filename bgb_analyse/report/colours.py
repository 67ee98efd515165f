"""What each colour in a picture means. All read on light and dark alike.

Green, amber and red are kept for a verdict's tone. Colour is never the only signal: series also
differ by dash, marker or pattern, and a shade has its figure on it or in the table behind.
"""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

AMOUNT, SHORTFALL = "#2f7fc1", "#c9509b"
"""Any measured amount; and a loss, or less than the fair share or the goal."""
STRONG, CASUAL, BASELINE = "#8463d9", "#149aa0", "#858b93"
"""Strong players; players of fixed habit; and what a figure is set against."""

_BY_NAME = (
    (r"^(before|never lies)\b", BASELINE),
    (r"\b(strong|perfect)\b", STRONG),
    (r"\b(typical|trusting|suspicious)\b", CASUAL),
)
_AMOUNTS = (AMOUNT, "#7ab3e6", "#456f9c")
"""Shades of one blue, which only keep neighbouring series apart."""
_FAINTEST, _DEEPEST = 0.04, 0.7


def colours_of(names: Sequence[str]) -> list[str]:
    """For the series of one chart."""
    meant = [
        next((colour for words, colour in _BY_NAME if re.search(words, name, re.IGNORECASE)), "")
        for name in names
    ]
    return [
        colour or _AMOUNTS[meant[:index].count("") % len(_AMOUNTS)]
        for index, colour in enumerate(meant)
    ]


@dataclass(frozen=True)
class Shading:
    """`AMOUNT` deepens above `middle`, and `SHORTFALL` below. Ink reads over both."""

    least: float
    middle: float
    most: float

    @classmethod
    def of(cls, values: Iterable[float | None], middle: float | None) -> "Shading":
        """A shading that spans these values. With no middle, the least value is the faintest."""
        known = [value for value in (*values, middle) if value is not None] or [0]
        return cls(min(known), min(known) if middle is None else middle, max(known))

    def colour(self, value: float | None) -> str:
        """The CSS colour of a value."""
        if value is None:
            return "transparent"
        reach = max(self.most - self.middle, self.middle - self.least) or 1
        depth = _FAINTEST + (_DEEPEST - _FAINTEST) * abs(value - self.middle) / reach
        return f"{AMOUNT if value >= self.middle else SHORTFALL}{round(255 * depth):02x}"

    @property
    def stops(self) -> list[tuple[float, str]]:
        """The colours from the least value, at 0, to the most, at 1."""
        if self.least == self.most:
            return [(0, self.colour(self.least)), (1, self.colour(self.most))]
        span = self.most - self.least
        below = [self.least, self.middle - span * 1e-6] if self.least < self.middle else []
        values = sorted({*below, self.middle, self.most})
        return [(max(0, (value - self.least) / span), self.colour(value)) for value in values]

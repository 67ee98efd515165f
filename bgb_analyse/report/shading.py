"""Values as shades. They are see-through, so that ink reads over them on light and dark alike."""

from collections.abc import Iterable
from dataclasses import dataclass

_BLUE, _ORANGE = "47,127,193", "224,123,26"
_FAINTEST, _DEEPEST = 0.04, 0.8


@dataclass(frozen=True)
class Shading:
    """Blue deepens above `middle`, and orange below it."""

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
        return f"rgba({_BLUE if value >= self.middle else _ORANGE},{depth:.2f})"

    @property
    def stops(self) -> list[tuple[float, str]]:
        """The colours from the least value, at 0, to the most, at 1."""
        if self.least == self.most:
            return [(0, self.colour(self.least)), (1, self.colour(self.most))]
        span = self.most - self.least
        below = [self.least, self.middle - span * 1e-6] if self.least < self.middle else []
        values = sorted({*below, self.middle, self.most})
        return [(max(0, (value - self.least) / span), self.colour(value)) for value in values]

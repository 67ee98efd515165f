"""What the solver finds, as plain data."""

from dataclasses import dataclass

_WIDEST_USEFUL = 0.25


@dataclass(frozen=True)
class Bounds:
    """A chance that is proved to lie from `low` to `high`. `value` is what self-play gives."""

    value: float
    low: float
    high: float


@dataclass(frozen=True)
class Habits:
    """How the solved strategy plays. Not proved, and other perfect strategies may differ."""

    bluffs: float
    """The share of bids that are lies."""
    false_bids: float
    """The share of bids that the dice would not bear out."""
    calls: float
    """The share of bids that are called."""


@dataclass(frozen=True)
class Position:
    """One round with both players free."""

    dice: tuple[int, int]
    """The opener's, then the other's."""
    opener_wins: Bounds
    habits: Habits
    """Of the two players together."""
    habits_by_player: tuple[Habits, Habits]
    """The opener's, then the other's. Here `calls` is the share of the bids that they face."""


@dataclass(frozen=True)
class Solution:
    """A two-player match under perfect play."""

    first_seat_wins: Bounds
    honest_wins: Bounds
    """A player who never lies, against one who knows it, averaged over the seats."""
    free_wins: Bounds
    """A player who may lie, averaged over the seats: exactly a half."""
    lying_value: Bounds
    habits: Habits
    """Over a whole match with both players free."""
    positions: tuple[Position, ...]
    """Every position that a match can reach, in order of `dice`."""

    @property
    def too_loose(self) -> bool:
        """Whether play is still so far from perfect that the values and habits would mislead."""
        return self.first_seat_wins.high - self.first_seat_wins.low > _WIDEST_USEFUL

"""One match, told move by move."""

from dataclasses import dataclass
from typing import Literal

from bgb_analyse.rules.settle import Rules

Pick = Literal["first", "longest", "typical"]


@dataclass(frozen=True)
class Move:
    """One line of a replay, in the game's own words."""

    text: str
    lie: bool = False
    heading: bool = False
    """Starts a round or a go."""


@dataclass(frozen=True)
class Story:
    """A replayed match."""

    rules: Rules
    players: int
    style: str
    seed: int
    number: int
    """Which of the seed's matches it is, counting from 0."""
    moves: tuple[Move, ...]
    turns: int
    winners: tuple[int, ...]
    """Seats, counting from 1. Empty when the match did not finish."""

"""One match, told move by move."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Move:
    """One line of a replay, in the game's own words."""

    text: str
    lie: bool = False
    heading: bool = False
    """Starts a round or a go."""

"""One match, told move by move."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from bgb_analyse.common.errors import InputError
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
class Which:
    """One match: the first moves as given, and the rest from the seed and the match's number."""

    seed: int = 0
    number: int = 0
    moves: Sequence[int] = ()
    choices: Sequence[int] = ()
    """In place of `moves`: the first choices among several, with the throws left to the seed."""
    style: str = "random"
    """Who makes the choices, if none are given."""


@dataclass(frozen=True)
class Told:
    """What happened in a match."""

    moves: tuple[Move, ...]
    turns: int
    winners: tuple[int, ...]


class MatchError(InputError):
    """A mistake in the rules that one match ran into."""

    players: int
    which: Which
    told = Told((), 0, ())
    """The match up to the mistake, if it was being told."""
    story: "Story | None" = None
    """The same, if it was being replayed."""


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
    seat: int | None = None
    """The seat whose view this is, or `None` for one who sees every secret."""

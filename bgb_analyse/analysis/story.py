"""One match, told move by move."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Literal

from bgb_analyse.common.errors import InputError

if TYPE_CHECKING:  # kernels are compiled again when any module that they import is edited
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
    side: str = ""
    """The winners' team or role, if the rules name it."""


@dataclass(frozen=True)
class Position:
    """A match as the person in one seat has it: at their next choice, or at its end."""

    moves: tuple[Move, ...]
    """What the seat has seen so far. No lie is marked."""
    known: tuple[tuple[str, str], ...] = ()
    """What it can see now, each thing with its label."""
    question: str = ""
    options: tuple[str, ...] = ()
    """Every legal one. There are none once the match is over."""
    lies: tuple[bool, ...] = ()
    """Whether each option would be a lie. Empty where the choice claims nothing."""
    ending: str = ""
    """Who won. This and the rest are empty until the match is over."""
    revealed: tuple[Move, ...] = ()
    """The whole match, with every secret told and each lie marked."""
    liars: tuple[tuple[int, int], ...] = ()
    """By seat: its claims, and the lies among them. Empty for a game with no claims."""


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

    rules: "Rules"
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
    side: str = ""
    """The winners' team or role, if the rules name it."""

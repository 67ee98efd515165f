"""What the analysis asks of a game. Each model implements `Game`."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.figure import Method
from bgb_analyse.analysis.result import Aim
from bgb_analyse.analysis.story import Move, Position, Told, Which
from bgb_analyse.common.arrays import Floats
from bgb_analyse.common.errors import InputError

Player = TypeVar("Player")
"""A model's own type for a way of playing. It can sit in any seat."""


@dataclass(frozen=True)
class Matches:
    """What happened in some matches. The first axis of each array is the match.

    A game with `paces` gives every time, in `lengths` or `averages`, as `[match, part]`: first what
    no pace bears on, and then what each of `paces` is to be multiplied by.
    """

    wins: Floats
    """By seat. Tied winners share 1, and a match that nobody won is all zeros."""
    lengths: Mapping[str, NDArray[Any]]
    """`turns`, `rounds`, `seconds` and, where a game has them, `cards`."""
    averages: Mapping[str, NDArray[Any]] = field(default_factory=dict)
    """Further metrics by id, each the mean of its array. NaN leaves a match out. An id that does
    not end in `.mean` is a chance."""
    claims: NDArray[Any] | None = None
    """`[match, seat]` counts claims made, lies among them and, if the game can tell, false ones."""
    trainings: int = 1
    """A player who was trained several times over plays match m as training `m % trainings` left
    them. It divides `BATCHES`, so that batches show the luck of training."""
    ended: NDArray[np.bool_] | None = None
    """Which matches finished, where one can do so with no winner."""

    @property
    def won(self) -> NDArray[np.bool_]:
        """Which matches somebody won."""
        return np.asarray(self.wins @ np.ones(self.wins.shape[1]) > 0)

    @property
    def finished(self) -> NDArray[np.bool_]:
        """Which matches have a length."""
        return self.won if self.ended is None else self.ended

    @property
    def capped(self) -> NDArray[np.bool_]:
        """Which matches were neither won nor lost."""
        return np.asarray(~self.finished & (self.averages.get("lost", 0) == 0))


@dataclass(frozen=True)
class WinChances:
    """How the seats' chances moved through some matches that finished."""

    paths: Sequence[Floats]
    """For each match `[moment, seat]`, from the start to the result."""
    method: Method
    """`approximate` when the chances are those of a simplified game."""


class Game(ABC, Generic[Player]):
    """One set of rules at one table size.

    Making one must be cheap, as its studies may all be cached. Threads share it: guard what is
    computed on demand with `threads.once`.
    """

    styles: Mapping[str, str]
    """Named players and how they play, in plain words: `random`, `typical`, and `strong` if the
    game has decisions. A game with claims adds `honest` (`typical`, never lying) and its tables."""

    tables: Sequence[str] = ()
    """The styles against which lying is valued."""

    what_is_a_lie: str = ""
    """A sentence for the report. Empty when there is nothing to lie about."""

    aim: Aim = "win"

    usual_matches: int = 40_000
    """Matches for each figure at normal effort."""

    chunk: int = 2_000
    """Matches to ask of `play` at a time: enough to be efficient, and well under a second."""

    paces: Mapping[str, float] = {}
    """The `pace.*` settings that `play` counts and does not apply: see `Matches`. Another value
    for one of these plays no match again."""

    timed: frozenset[str] = frozenset({"chain", "insights"})
    """Its own studies that tell of time, and so are made again for another pace."""

    costly: frozenset[str] = frozenset()
    """Studies that must train. Unless asked for, they are made at only two table sizes."""

    heeds_solver: bool = True
    """Whether strong play is perfect play where that is solved. `table.strong` can say no."""

    def __init__(self, players: int, style: str, budget: Budget) -> None:
        self.players = players
        self.style = style
        """`table.style`: who sits in every seat for the figures of length and fairness."""
        self.budget = budget

    @property
    def matches(self) -> int:
        """How many matches a figure rests on."""
        usual = self.usual_matches
        return self.budget.matches or self.budget.by_effort(usual // 5, usual, usual * 10)

    @property
    def trial_matches(self) -> int:
        """How many a trial of one player against a table rests on. A report makes many trials."""
        return self.matches

    @property
    def adapts(self) -> bool:
        """Whether it has `adapted` players. Asking must train nobody."""
        return "strong" in self.styles and type(self).adapted is not Game.adapted

    @abstractmethod
    def player(self, style: str) -> Player:
        """One of `styles`."""

    @abstractmethod
    def play(self, seats: Sequence[Player], seed: int, numbers: range) -> Matches:
        """Play the real rules. A match depends on the seed and its number alone."""

    @abstractmethod
    def tell(self, seats: Sequence[Player], seed: int, number: int) -> Sequence[Move]:
        """The very match that `play` plays, move by move."""

    def tell_to(
        self, seat: int | None, seats: Sequence[Player], seed: int, number: int
    ) -> Sequence[Move]:
        """As `tell`, but with a `seat`, counting from 0, only what that seat saw."""
        if seat is not None:
            raise InputError("This game does not say which moves a seat sees. Leave out --seat.")
        return self.tell(seats, seed, number)

    def recount(self, seats: Sequence[Player], which: Which, seat: int | None = None) -> Told:
        """A match with its outcome. With a `seat`, counting from 0, only what that seat saw."""
        if which.moves or which.choices:
            raise InputError(
                "--moves and --choices work only for a rule script or a track game. Leave them out."
            )
        played = self.play(seats, which.seed, range(which.number, which.number + 1))
        winners = tuple(seat for seat, share in enumerate(played.wins[0], 1) if share)
        moves = tuple(self.tell_to(seat, seats, which.seed, which.number))
        return Told(moves, int(played.lengths["turns"][0]), winners)

    def sit(
        self, seats: Sequence[Player], seat: int, seed: int, choices: Sequence[int]
    ) -> Position:
        """The seed's first match, with a person in one `seat`, counting from 0.

        `choices` are theirs so far, each an index into the options that they were given. One who
        chooses as `seats[seat]` would have gets the very match that `play` plays.
        """
        raise InputError("This game does not say what each seat sees, so nobody can sit at it.")

    def best_replies(self, table: str, *, honest: bool) -> Sequence[Player]:
        """Candidates for the best player against a table, found on `budget.training_seed`.

        The analysis picks among them and measures its pick, both on other seeds. With none, the
        game has no expert.
        """
        return [self.player("honest" if honest else "typical")]

    def strongest_among_typical(self) -> Player:
        """Who shows what skill is worth."""
        return self.player("strong")

    def adapted(self, honest_seat: int | None = None) -> Sequence[Player]:
        """Strong players by seat, who have adapted to each other and to any seat that they know to
        be honest. With none, the game has no such players."""
        return []

    def rival(self) -> Player | None:
        """A player trained only to beat the free `adapted` table, from any seat: the audit."""
        return None

    def adapted_to(self, player: Player) -> Player | None:
        """A strong player who has practised at tables where one seat is this player."""
        return None

    def can_try(self, table: Player) -> bool:
        """Whether the budget runs to trials at a table of this player."""
        return True

    def chunk_for(self, seats: Sequence[Player]) -> int:
        """`chunk`, for these players."""
        return self.chunk

    def trial_matches_for(self, seats: Sequence[Player]) -> int:
        """How many matches a trial of one of these players rests on."""
        return self.trial_matches

    def matches_for(self, seats: Sequence[Player]) -> int:
        """How many matches a figure on these players rests on. Some tables take far longer."""
        return self.matches

    def lies(self) -> Evidence:
        """When `adapted` players lie, by how much, and how often they are caught."""
        return Evidence()

    def typical_lies(self) -> Evidence:
        """Which lies pay at a typical table, for when `lies` cannot say."""
        return Evidence()

    def simple_liars(self) -> Sequence[Player]:
        """Those whom `typical_lies` gives a full trial, which other studies must not contradict."""
        return ()

    def with_habits(self, lie_rate: float, challenge_rate: float | None) -> Player | None:
        """The typical player with other rates; a `challenge_rate` of `None` keeps their own."""
        return None

    challenge_rates: Sequence[float] = ()
    """Rates worth trying in `with_habits`, where challenging is a matter of a rate."""

    def simple_players(self) -> Mapping[str, Player]:
        """Players who follow a rule that takes no thought, by a phrase such as "always call"."""
        return {}

    def chain(self) -> Evidence:
        """What the Markov chain says of length, seats and progress at a table of `style`."""
        return Evidence()

    def perfect(self) -> Evidence:
        """The `*.perfect` figures where the game is solved, or a note that says why not."""
        return Evidence()

    def insights(self) -> Evidence:
        """The model's own exhibits. Asked for at one table size only."""
        return Evidence()

    def win_chances(self, seed: int, numbers: range) -> WinChances | None:
        """Each seat's chance to win as these matches unfold at a table of `style`."""
        return None

"""What every model needs to seat a person: their choices so far, and the words for an ending."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from bgb_analyse.analysis.story import Move
from bgb_analyse.analysis.wording import capital as capital
from bgb_analyse.analysis.wording import count_of, listed
from bgb_analyse.common.errors import InputError

UNFINISHED = "Nobody wins: the match has reached the limit on its length."


class Choices:
    """Hands out a person's choices in turn, and refuses any that does not fit."""

    def __init__(self, choices: Sequence[int]) -> None:
        self._choices, self._used = choices, 0

    def next_among(self, options: int) -> int | None:
        """The next one, or `None` if the person must now be asked. A lone option needs none."""
        if options == 1:
            return 0
        if self._used == len(self._choices):
            return None
        choice, self._used = self._choices[self._used], self._used + 1
        if not 0 <= choice < options:
            raise InputError(
                f"Choice {self._used} of this match has only {options} options. "
                "Take it back, or start a new match."
            )
        return choice

    def check_all_used(self) -> None:
        """For when the match is over."""
        if self._used < len(self._choices):
            raise InputError(
                f"This match is over after {count_of(self._used, 'choice')} of yours. "
                "Take back the rest, or start a new match."
            )


def unmarked(moves: Iterable[Move]) -> tuple[Move, ...]:
    """With no lie marked, as they are while a match runs."""
    return tuple(replace(move, lie=False) if move.lie else move for move in moves)


def by_seat(amounts: Sequence[object], own: int) -> str:
    """One line of what each seat has, for the person in seat `own`. `None` leaves a seat out."""
    names = ("You" if seat == own else f"Seat {seat + 1}" for seat in range(len(amounts)))
    seen = (each for each in zip(names, amounts, strict=True) if each[1] is not None)
    return " · ".join(f"{name}: {amount}" for name, amount in seen)


def ending(winners: Sequence[int], players: int, side: str = "", aim: str = "win") -> str:
    """How a match that finished came out. Seats count from 1."""
    losers = [seat for seat in range(1, players + 1) if seat not in winners]
    if aim == "none":
        return "The match is over. This game has no winners."
    if not winners:
        return "Everyone loses together." if aim == "together" else "Nobody wins."
    if aim == "together":
        return "Everyone wins together."
    if aim == "escape" and len(losers) == 1:
        return f"Seat {losers[0]} loses, and the others share the win."
    if not winners[1:]:
        return f"Seat {winners[0]} wins{f', as {side}' * bool(side)}."
    return f"Seats {listed(winners)} {f'win, as {side}' if side else 'share the win'}."

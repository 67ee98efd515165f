"""A replay tells the match that the kernel played."""

import pytest

from bgb_analyse.models.track import codes
from tests.track.games import game_of
from tests.track.test_effects import BLUFF


def told(settings, number=0, players=2):
    game = game_of(settings, players)
    seats = [game.player("typical")] * players
    [account] = game.accounts(seats, 1, range(number, number + 1))
    return game.tell(seats, 1, number), account


@pytest.mark.parametrize("settings", [{"preset": "liar-liar"}, {"preset": "pig"}, BLUFF])
def test_it_has_the_goes_the_lies_and_the_winner_of_the_match(settings):
    moves, account = told(settings, 3, 3)
    assert sum(move.heading for move in moves) == account.turns
    assert sum(move.lie for move in moves) == account.lies.sum()
    assert moves[-1].text == f"Seat {int(account.winners).bit_length()} wins."


def test_it_can_be_checked_by_hand():
    squares = {"2": "gain a coin, miss a go"}
    settings = {"length": 6, "throw": [2], "start": [0, 1], "jumps": {"3": 4}, "squares": squares}
    moves, _ = told(settings | {"counters.coins": 0})
    assert [move.text for move in moves] == [
        "Round 1: Seat 1 (on square 0; coins: 0)",
        "Seat 1 throws 2.",
        "Seat 1 moves to square 2 [gain a coin, miss a go].",
        "Seat 1 gains 1 (coins: 1).",
        "Seat 1 will miss a go.",
        "Round 1: Seat 2 (on square 1; coins: 0)",
        "Seat 2 throws 2.",
        "Seat 2 moves to square 3.",
        "Seat 2 jumps to square 4.",
        "Seat 1 misses a go.",
        "Round 2: Seat 2 (on square 4; coins: 0)",
        "Seat 2 throws 2.",
        "Seat 2 moves to square 6.",
        "Seat 2 wins.",
    ]


def test_a_deadlock_is_told_as_one():
    moves, account = told(
        {"length": 9, "throw": [2], "squares": {"2": "wait to be freed"}}, players=1
    )
    assert account.ending == codes.DEADLOCK
    assert "never ends" in moves[-1].text

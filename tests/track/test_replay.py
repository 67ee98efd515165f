"""A replay tells the match that the kernel played."""

import pytest

from bgb_analyse.analysis.story import Which
from tests.track.games import game_of
from tests.track.test_effects import BLUFF


def told(settings, number=0, players=2, seat=None):
    game = game_of(settings, players)
    played = game.play(game.seats, 1, range(number, number + 1))
    return game.recount(game.seats, Which(1, number), seat), played


@pytest.mark.parametrize("settings", [{"preset": "liar-liar"}, {"preset": "pig"}, BLUFF])
def test_it_has_the_goes_the_lies_and_the_winner_of_the_match(settings):
    story, played = told(settings, 3, 3)
    assert sum("'s go (" in move.text for move in story.moves) == played.lengths["turns"]
    assert sum(move.heading for move in story.moves) == played.lengths["rounds"]
    lies = 0 if played.claims is None else played.claims[..., 1].sum()
    assert sum(move.lie for move in story.moves) == lies
    assert story.winners == (played.wins.argmax() + 1,)


def test_a_seat_is_not_told_a_hidden_throw():
    texts = {move.text for move in told(BLUFF, seat=1)[0].moves if " throws " in move.text}
    assert {text for text in texts if text.startswith("Seat 1")} == {"Seat 1 throws ?."}
    assert "Seat 2 throws ?." not in texts


def test_a_designers_words_stay_words():
    name = 'x") {win(player)} \\ %s'
    settings = {"length": 4, "throw": [2], "legend": {name: "miss a go"}, "squares": {"2": name}}
    story, _ = told(settings | {"counters": {"if {": 1}})
    texts = [move.text for move in story.moves]
    assert texts[1:5:3] == [
        "Seat 1's go (on square 0; if {: 1).",
        f"The square ({name}): miss a go.",
    ]


def test_it_can_be_checked_by_hand():
    squares = {"2": "gain a coin, miss a go"}
    settings = {"length": 6, "throw": [2], "start": [0, 1], "jumps": {"3": 4}, "squares": squares}
    story, _ = told(settings | {"counters.coins": 0})
    assert [move.text for move in story.moves] == [
        "Round 1",
        "Seat 1's go (on square 0; coins: 0).",
        "Seat 1 throws 2.",
        "Seat 1 moves to square 2.",
        "The square: gain a coin and miss a go.",
        "Seat 1 gains 1 (coins: 1).",
        "Seat 1 will miss 1 go.",
        "Seat 2's go (on square 1; coins: 0).",
        "Seat 2 throws 2.",
        "Seat 2 moves to square 3.",
        "Seat 2 jumps to square 4.",
        "Round 2",
        "Seat 1 misses a go.",
        "Seat 2's go (on square 4; coins: 0).",
        "Seat 2 throws 2.",
        "Seat 2 moves to square 6.",
    ]
    assert story.winners == (2,)


def test_a_deadlock_is_told_as_one():
    story, _ = told({"length": 9, "throw": [2], "squares": {"2": "wait to be freed"}}, players=1)
    assert (story.winners, "never ends" in story.moves[-1].text) == ((), True)

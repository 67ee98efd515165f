"""A person at a track game."""

import re
from itertools import chain

import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from tests.seating.person import at_random, play, seated, texts
from tests.track.games import game_of
from tests.track.test_any_game import GAMES, playable
from tests.track.test_effects import BLUFF

LIAR_LIAR = {"preset": "liar-liar"}
ANSWERS = {
    r"a truth\.$": "Tell the truth",
    r"a lie\.$": "Tell a lie",
    "makes no claim": "Make no claim",
    "that the throw is 6": "Claim a 6",
    "believes it": "Believe it",
    "challenges": "Challenge",
    "pushes on": "Throw again",
    "banks it": "Bank it",
}


@pytest.mark.parametrize("rules", [LIAR_LIAR, {"preset": "pig"}, {"preset": "chutes-and-ladders"}])
@pytest.mark.parametrize("seat", [0, 1])
def test_one_who_copies_the_typical_player_gets_the_match_that_is_analysed(rules, seat):
    game = game_of(rules)
    told, played = game.tell(game.seats, 5, 0), game.play(game.seats, 5, range(1))

    def pick(position):
        line = told[len(position.moves)].text
        [answer] = (words for said, words in ANSWERS.items() if re.search(said, line))
        return answer

    *before, end = play(seated(game, "typical", seat, 5), pick)
    assert bool(before) == game.usage.decides
    assert end.revealed == tuple(told)
    assert end.ending == f"Seat {played.wins.argmax() + 1} wins."
    claims = [] if played.claims is None else played.claims[0, :, :2].tolist()
    assert [*map(list, end.liars)] == claims
    assert sum(move.lie for move in end.revealed) == sum(lies for _, lies in claims)


def test_a_listener_cannot_tell_a_lie_from_the_truth():
    game, compared = game_of(LIAR_LIAR), 0
    liars = [game.habits.at_rate(game.player("typical"), "lie", rate) for rate in (0, 1)]
    for seed in range(30):
        truth, lie = (seated(game, each, 1, seed)([]) for each in liars)
        # Only where nothing has been settled before can the two be expected to agree.
        if "do you believe" in truth.question and " ".join(texts(truth.moves)).count("tells") == 1:
            assert truth == lie
            compared += 1
    assert compared >= 5


@pytest.mark.slow
def test_the_words_are_the_games_and_the_places_are_those_told():
    game = game_of(LIAR_LIAR, 3)
    matches = (play(seated(game, "typical", 1, seed), at_random(), most=20) for seed in range(4))
    positions = [position for match in matches for position in match]
    options = {option for each in positions for option in each.options}
    assert options == {*ANSWERS.values(), "Seat 1", "Seat 3"} - {"Throw again", "Bank it"}
    for position in positions:
        log = " ".join(texts(position.moves))
        assert not re.search(r"[?_\[]|unseen", log + str(dict(position.known)))
        places = re.findall(r"Seat 2(?: moves to|'s go \(on) ([\w ]+)", log)
        assert not places or dict(position.known)["Your place"] == places[-1]
    assert re.search(r"Seat 1 throws \d\. Seat 1 moves", log)


def test_a_lie_about_a_throw_names_a_higher_one():
    game = game_of(BLUFF | {"throw": [1, 2, 3]})
    sit = seated(game, "typical", 0, 3)
    first = sit([])
    assert first.options == ("Tell the truth", "Tell a lie") and first.lies == (False, True)
    assert "you threw a 1" in first.question
    assert (sit([1]).options, sit([1]).lies) == (("Claim a 2", "Claim a 3"), (True, True))


def test_a_choice_on_a_square_is_asked_in_the_designers_words():
    squares = {"2": "if you choose to take the ferry: move 3"}
    sit = seated(game_of({"length": 20, "throw": [2], "squares": squares}), "typical")
    assert (sit([]).question, sit([]).options) == (
        "Do you choose to take the ferry?",
        ("Yes", "No"),
    )
    assert "Seat 1 moves to square 5." in texts(sit([0]).moves)
    assert "Seat 1 moves to square 5." not in texts(sit([1]).moves)


@pytest.mark.slow
def test_a_match_that_nobody_can_win_stops_at_the_cap():
    game = game_of({"length": 9, "throw": [1], "squares": {"2": "move back 2"}})
    assert "limit" in seated(game, "typical")([]).ending


@pytest.mark.slow
@settings(max_examples=25)
@given(GAMES, st.integers(1, 3))
def test_any_track_game_asks_in_words(rules, players):
    game = playable(rules | {"rounds": 6}, players)
    assume(game)
    for position in play(seated(game, "typical"), at_random(), most=15):
        words = [position.question, *position.options, *chain(*position.known)]
        assert not re.search(r"[_\[]|unseen|None|\?.", "\n".join(words + texts(position.moves)))
        assert not position.options or position.question.endswith("?")

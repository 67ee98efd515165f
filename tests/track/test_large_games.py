"""Games that strain a script's limits. The figures are the first release's, from its own engine."""

import pytest

from tests.track.games import game_of

PUSH = {"target": 20, "turn": ["push", "gain the total points"], "table.hold_at": 25}
BLUFF = {"form": "roll", "lie_challenged": "end the go"}
DECK = {"luck": [f"move {n % 7}" for n in range(52)]}
LONG = ["throw", "if on square 0: move 1"]
LONG += [f"otherwise if on square {n}: move {1 + n % 3}" for n in range(1, 98)]
GAMES = {
    "a score that is spent within a push": PUSH
    | {"counters.points": 5, "push.throw": ["throw", "may spend a point to throw again"]},
    "a score that rises within a push": PUSH
    | {"counters.points": 0, "push.throw": ["throw", "if the throw is 6: gain 5 points"]},
    "random lies about two dice": {
        "length": 20,
        "throw": "2d6",
        "turn": ["throw", "claim c", "move the throw"],
        "claims.c": BLUFF,
        "table.style": "random",
    },
    "a full deck on many kinds of square": {
        "length": 40,
        "decks": DECK,
        "squares": {str(4 * n): f"miss {n} goes, draw from luck" for n in range(1, 9)},
    },
    "a full deck, and then more": {
        "length": 40,
        "decks": DECK,
        "squares": {str(4 * n): f"draw from luck, miss {n} goes" for n in range(1, 6)},
    },
    "a long run of otherwise": {"length": 98, "turn": LONG},
    "vast levels": {
        "levels": [60_000, 30_000],
        "start": 59_980,
        "squares": {"59990": "climb to the matching square"},
        "jumps": {"60000 60001 60002 60003 60004 60005": 90_000},
    },
}
TURNS = {
    "a score that is spent within a push": 1.1296213031397846,
    "a score that rises within a push": 2.222407357752567,
    "random lies about two dice": 5.948748044398529,
    "a full deck on many kinds of square": 17.228795875503884,
    "a full deck, and then more": 17.93898134089061,
    "a long run of otherwise": 131,
    "vast levels": 9.506751475439838,
}


@pytest.mark.parametrize("name", GAMES)
def test_the_length_is_as_released(name):
    chain = game_of(GAMES[name], effort="quick").chain_study.choice().solution
    turns = chain.evidence("exact").figures["length.turns.mean"].value
    assert turns == pytest.approx(TURNS[name], rel=1e-9)


def test_a_match_of_over_a_hundred_thousand_throws_finishes():
    game = game_of({"length": 1_200, "throw": "d2", "turn": [*["throw"] * 50, "move 1"]})
    assert game.play(game.seats, 1, range(2)).lengths["turns"].tolist() == [2_399] * 2

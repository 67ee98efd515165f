"""Any mix of the vocabulary is refused in words, or played and studied without a fault."""

from contextlib import suppress

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bgb_analyse.analysis import drama, lying
from bgb_analyse.common.errors import InputError
from bgb_analyse.models.track.describe import describe
from bgb_analyse.models.track.phrases import read_effects
from bgb_analyse.models.track.settings import FINISHES
from tests.track.games import game_of, rules_of

WHO = ["", "", "the target ", "the leader ", "the last player ", "everyone ", "everyone else "]
FOR_ANYONE = [
    *("move 2", "move back 3", "move the throw", "go to 4", "go to the start", "miss a go"),
    *("climb a level", "drop a level", "climb to the matching square", "are freed"),
    *("go to the start of the level", "go to where you came from", "gain 2 points", "gain a key"),
    *("lose a key", "lose a life", "lose all points", "gain the throw in points", "drop out"),
]
FOR_THE_MOVER = [
    *("throw", "repeat the throw", "go again", "end the go", "stay there", "choose a target"),
    *("take a key from the target", "take a life from the leader", "swap places with the target"),
    *("add 1 to the throw", "take 2 from the throw", "may spend a key to throw again"),
]
QUESTIONS = ["claim a", "claim b to anyone", "claim c to the left", "draw from d", "push"]
CONDITIONS = ["", "", "if behind: ", "if you choose: ", "if you have keys: ", "if the throw is 2: "]
TURNS = [
    "throw, move the throw",
    "throw, claim b, move the throw, gain the throw in points",
    "push, move the total, gain the total in points",
]


def lines(*more):
    effect = st.one_of(
        st.tuples(st.sampled_from(WHO), st.sampled_from(FOR_ANYONE)).map("".join),
        st.sampled_from(FOR_THE_MOVER),
        *map(st.sampled_from, more),
    )
    effects = st.lists(effect, min_size=1, max_size=2).map(", ".join)
    return st.lists(st.tuples(st.sampled_from(CONDITIONS), effects).map("".join), max_size=2)


def claims(outcomes, **parts):
    return st.fixed_dictionaries(parts | dict.fromkeys(outcomes, lines()))


CHALLENGED = ["truth_challenged", "lie_believed", "lie_challenged"]
GAMES = st.fixed_dictionaries(
    {
        "levels": st.sampled_from([[12], [6, 4], [5, 4, 3]]),
        "turn": st.sampled_from(TURNS),
        "squares": st.dictionaries(
            st.sampled_from("12345678"), lines(QUESTIONS) | st.just("wait to be freed"), max_size=4
        ),
        "counters": st.just(
            {"points": 0, "lives": 3, "keys": {"start": 1, "most": 2, "supply": 5}}
        ),
        "decks.d": st.lists(lines(), min_size=1, max_size=2),
        "claims.a": claims(CHALLENGED),
        "claims.b": claims(CHALLENGED, form=st.just("roll")),
        "claims.c": claims(["fooled"], form=st.just("options")),
    },
    optional={
        "finish": st.sampled_from(FINISHES),
        "landing": st.sampled_from(["swap", "cancel", "send-back"]) | lines(),
        "throw": st.sampled_from(["2d3", [0, 1, 3], "d2"]),
        "target": st.just(12),
        "rounds": st.just(5),
        "gate": st.just("keys"),
        "top": st.just(["spend a key", "throw", "if the throw is 1: win"]),
    },
)


def playable(rules, players):
    try:
        return game_of(rules, players, effort="quick", matches=40)
    except InputError:
        return None


@settings(max_examples=30)
@given(GAMES, st.integers(1, 4))
def test_pieces_stay_on_the_board_and_counters_add_up(rules, players):
    if not (game := playable(rules, players)):
        return
    sample = game.chain_study.sample(1, range(3), 5_000)
    squares, held = sample.all.values["square"], sample.all["keys"]
    assert 0 <= squares.min() <= squares.max() <= game.usage.rules.layout.length
    if "supply_of_keys" in sample.all.values:
        assert set(held.sum(axis=1) + sample.all["supply_of_keys"][:, 0]) == {5}
    assert held.max() <= 2
    played = game.play(game.seats, 1, range(len(sample.wins)))
    assert np.array_equal(sample.wins, played.wins)
    assert describe(rules_of(rules).values)


@pytest.mark.slow
@settings(max_examples=25)
@given(GAMES, st.integers(1, 3))
def test_every_study_and_a_replay_can_be_made(rules, players):
    if not (game := playable(rules, players)):
        return
    studies = (game.insights(), game.perfect(), drama.skill(game), lying.expert(game, "typical"))
    assert bool(game.typical_lies().paying_lies) == bool(game.tables)
    assert all(0 <= abs(f.value) <= 1 for study in studies for f in study.figures.values())
    if game.work_in_a_match(*game.seats) < 50_000:
        seats = [game.strongest_among_typical() if game.usage.decides else game.seats[0]] * players
        assert game.tell(seats, 1, 0)[-1].text.endswith(".")


@given(
    st.lists(
        st.sampled_from(" ".join(FOR_ANYONE + FOR_THE_MOVER + CONDITIONS).split())
        | st.text(max_size=3)
    )
)
def test_any_words_are_read_or_refused(words):
    with suppress(InputError):
        assert read_effects("turn", " ".join(words), ()).where == "turn"

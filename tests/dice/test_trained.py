"""Best replies and the strong player."""

from dataclasses import replace

import pytest

from benchmarks.best_response import match_value
from bgb_analyse.analysis.trial import trial
from bgb_analyse.models.dice_bidding.learner import Learner
from bgb_analyse.models.dice_bidding.school import School
from tests.dice.games import BLUFF, HOUSE_RULES, PERUDO, game_of
from tests.dice.plain_referee import check_matches

NAMED = ("random", "honest", "typical", "trusting", "suspicious")
slow = pytest.mark.slow


def test_the_oracle_agrees_with_matches():
    game = game_of(2, dice=2)
    hero, table = game.player("honest"), game.player("suspicious")
    win = trial(game, hero, table, matches=40_000).win
    assert win.low <= match_value(game.rules, table, hero) <= win.high


@pytest.mark.parametrize("honest", [True, False])
@pytest.mark.parametrize(
    ("table", "rules"),
    [
        ("suspicious", {}),
        pytest.param("typical", {}, marks=slow),
        pytest.param("trusting", {}, marks=slow),
        pytest.param("typical", {"wild_ones": True, "faces": 4}, marks=slow),
        pytest.param("typical", {"lie": "unsure"}, marks=slow),
    ],
)
def test_a_trained_reply_is_within_a_point_of_the_exact_best_response(table, rules, honest):
    game = game_of(2, rules, dice=2, effort="normal")
    (reply,), opponent = game.best_replies(table, honest=honest), game.player(table)
    best = match_value(game.rules, opponent, "honest" if honest else "free")
    assert best - 0.01 <= match_value(game.rules, opponent, reply) <= best + 1e-5


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_trained_replies_keep_every_house_rule(name):
    game = game_of(3, HOUSE_RULES[name])
    honest, free = (game.best_replies("typical", honest=h)[0] for h in (True, False))
    lies = check_matches(game.rules, [honest, free, game.player("typical")], 15)
    assert lies[0] == 0 < min(lies[1], lies[2])
    assert trial(game, honest, game.player("typical"), matches=1200).win.low > 1 / 3


@slow
@pytest.mark.parametrize("name", HOUSE_RULES)
def test_the_strong_player_keeps_every_house_rule(name):
    game = game_of(3, HOUSE_RULES[name])
    seen = check_matches(game.rules, [game.player(s) for s in ("strong", "strong", "random")], 40)
    assert (seen["exact"] > 0) == (game.rules.exact_call != "none")


@slow
@pytest.mark.parametrize("rules", [{}, {"dice": 5}, {"wild_ones": True}, PERUDO, BLUFF])
def test_the_strong_player_beats_every_named_style_at_every_size(rules):
    for players in range(2, 7):
        game = game_of(players, rules, effort="normal", matches=3000)
        for style in NAMED:
            assert trial(game, game.player("strong"), game.player(style)).win.low > 1 / players


@slow
@pytest.mark.parametrize("players", range(2, 7))
def test_little_can_be_won_against_the_strong_player(players):
    game = game_of(players, effort="normal")
    assert trial(game, game.rival(), game.adapted()[0]).win.value <= 1 / players + 0.03
    openings, raises, calls = game.lies().exhibits[1].series
    assert openings.x == raises.x == calls.x == ("1", "2", "3")
    assert all(0.02 < share < 0.8 for share in openings.y + raises.y + calls.y)


@slow
def test_an_exact_best_response_gains_little_against_the_strong_player():
    game = game_of(2, dice=2, effort="normal")
    assert 0.5 <= match_value(game.rules, game.player("strong"), "free") < 0.515


def test_training_repeats_and_does_not_depend_on_what_else_was_trained():
    game = game_of(3, dice=2)
    shared = game.best_replies("typical", honest=False)[0]
    school = School(game_of(1, dice=2).rules, replace(game.budget, cache=False))
    assert school.reply(game.player("typical"), False, 4).minds[:2] == shared.minds


def test_a_mind_is_recalled_only_for_the_very_same_training(monkeypatch, tmp_path):
    monkeypatch.setenv("BGB_CACHE_DIR", str(tmp_path))
    terms, practise = [], Learner.practise
    monkeypatch.setattr(Learner, "practise", lambda *a: terms.append(practise(*a)))

    def trains(table="typical", honest=False, cache=True, **changes):
        game, before = game_of(1, dice=1, **changes), len(terms)
        school = School(game.rules, replace(game.budget, cache=cache))
        return school.reply(game.player(table), honest, 2).minds, len(terms) > before

    minds, trained = trains()
    assert trained
    assert trains() == (minds, False)
    assert trains(cache=False) == (minds, True)
    changes = {"table": "trusting", "honest": True, "seed": 2, "faces": 5, "effort": "normal"}
    for name, value in changes.items():
        assert trains(**{name: value})[1], name


def test_perfect_play_gives_bounds_or_says_why_not():
    first = game_of(2, dice=1).perfect().figures["seat.1.win.perfect"]
    assert first.method == "bounded"
    assert first.low <= 4 / 9 <= first.high <= first.low + 0.005
    unsolved = game_of(2, exact_call="calza").perfect()
    assert not unsolved.figures
    assert "exact calls" in unsolved.notes[0]

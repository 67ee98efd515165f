"""Sampled matches against published figures, and the promises that every match keeps."""

import tomllib
from pathlib import Path

import numpy as np
import pytest

from bgb_analyse.analysis.studies import matches
from bgb_analyse.analysis.trial import trial
from bgb_analyse.api.options import Options
from bgb_analyse.api.understand import explain
from bgb_analyse.machine import memory
from tests.track.games import game_of, rules_of
from tests.track.script import Script

BOARDS = Path(__file__).parents[2] / "examples" / "boards"
LIAR_LIAR = {"preset": "liar-liar"}


def figures(settings, players, count=40_000):
    return matches(game_of(settings, players, matches=count)).figures


def near(figure, value):
    """Within about four standard errors."""
    return abs(figure.value - value) <= figure.high - figure.low


@pytest.mark.parametrize(
    ("settings", "players", "known"),
    [
        ({"preset": "chutes-and-ladders"}, 1, {"length.turns.mean": 39.2251223}),
        (
            {"preset": "chutes-and-ladders", "finish": "bounce"},
            2,
            {"length.turns.mean": 55.5203, "seat.1.win": 0.5069818},
        ),
        ({"preset": "goose"}, 2, {"seat.1.win": 0.39362514, "unfinished": 0.22638955}),
        ({"preset": "goose"}, 3, {"seat.1.win": 0.3459598, "seat.3.win": 0.32114079}),
        ({"preset": "pig"}, 1, {"length.turns.mean": 12.636769}),
        ({"preset": "pig"}, 2, {"seat.1.win": 0.534698}),
    ],
)
def test_matches_meet_exact_answers(settings, players, known):
    found = figures(settings, players)
    assert all(near(found[name], value) for name, value in known.items()), found


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "turns", "cards", "seats", "dry"),
    [
        (2, (21.86, 20, 36), (74.85, 69, 120), (52.95, 47.05), 0.14),
        (4, (32.19, 30, 52), (115.12, 109, 177), (28.13, 25.59, 24.22, 22.07), 0.49),
        (6, (41.49, 39, 67), (151.25, 143, 234), (19.62, 17.91, 17.03, 16.13, 15.36, 13.94), 0.74),
    ],
)
def test_liar_liar_meets_a_separate_simulation(players, turns, cards, seats, dry):
    found = {name: figure.value for name, figure in figures(LIAR_LIAR, players, 20_000).items()}
    for length, known in (("turns", turns), ("cards", cards)):
        statistics = [found[f"length.{length}.{name}"] for name in ("mean", "median", "p90")]
        if (players, length) == (2, "turns"):  # 90.04% end within 36, so a sample may say 37
            statistics[2] -= statistics[2] == 37
        assert statistics == pytest.approx(known, rel=0.02)
    wins = [100 * found[f"seat.{seat + 1}.win"] for seat in range(players)]
    assert wins == pytest.approx(seats, abs=1)
    assert found["supply.dry"] == pytest.approx(dry, abs=0.015)


SECOND_EDITION = {
    "claims.question.truth_believed": "end the go",
    "claims.multiple_choice.fooled": "gain 2 lie cards, go again",
}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("settings", "lying_on", "win"),
    [
        ({}, [], 0.341),
        ({}, ["risk it"], 0.617),
        ({}, ["risk it", "question", "truth or lie"], 0.07),
        ({"table.challenge_rate.risk_it": 1}, ["risk it"], 0.30),
        ({"table.fooled": 0.1}, [], 0.17),
        (SECOND_EDITION, ["risk it", "question", "truth or lie"], 0.47),
    ],
)
def test_one_of_four_with_a_fixed_habit(settings, lying_on, win):
    game = game_of(LIAR_LIAR | settings, 4, matches=40_000)
    player = game.habits.at_rate(game.player("honest"), "challenge", 0.25)
    for name in lying_on:
        player = game.habits.at_rate(player, "lie", 1, [game.usage.claims[name]])
    assert trial(game, player, game.player("typical")).win.value == pytest.approx(win, abs=0.012)


def test_on_a_board_half_the_size_never_lying_loses():
    game = game_of(LIAR_LIAR | {"levels": [20, 16, 12, 8]}, 4, matches=4_000)
    assert trial(game, game.player("honest"), game.player("typical")).win.high < 0.25


@pytest.mark.slow
@pytest.mark.parametrize(
    ("reading", "change"),
    [
        ("a small board, 36/28/20/12", -0.21),
        ("a large board, 48/40/32/24", 0.59),
        ("challenging a true six costs nothing", 0),
        ("a false six wins no card", 0.02),
        ("a false six does not climb", 0.12),
        ("a climb lands on the matching corner", -0.09),
        ("a climb ends the go", 0.13),
        ("the top needs an exact throw", 0.19),
        ("Lie Cards never run out", -0.01),
        ("a wrong challenge from the top costs nothing", -0.03),
    ],
)
def test_other_readings_change_the_cards_read(reading, change):
    [guess] = [guess for guess in rules_of(LIAR_LIAR).guesses() if guess.label == reading]
    cards = figures(LIAR_LIAR | {guess.name: guess.value}, 4)["length.cards.mean"]
    assert cards.value / 115.12 - 1 == pytest.approx(change, abs=0.015)


def test_cards_that_leave_the_game_deadlock_about_one_match_in_a_hundred():
    game = game_of(LIAR_LIAR | {"counters.lie_cards.returned": False}, 4)
    totals = game.played(game.seats, 1, range(5_000)).totals
    assert np.mean((totals[memory.PC] < 0) & (totals[memory.WINNERS] == 0)) == pytest.approx(
        0.01, abs=0.006
    )


@pytest.mark.parametrize(
    "settings",
    [
        LIAR_LIAR | {"table.final_fooled": 0},
        {"length": 20, "jumps": {"10 11 12 13 14 15": 0}},
        {"length": 20, "turn": "throw, go again"},
    ],
    ids=["no attempt succeeds", "a wall of snakes", "a go that never ends"],
)
def test_a_game_that_cannot_end_is_unfinished_and_gets_few_matches(settings):
    game = game_of(settings, effort="quick")
    assert matches(game).figures["unfinished"].value == 1
    assert game.matches * game.work_in_a_match(*game.seats) <= 250_000_000


def test_the_machine_alone_and_the_players_kernel_play_habits_alike():
    game = game_of(LIAR_LIAR, 3)
    seats = [game.player(style) for style in ("suspicious", "honest", "typical")]
    alone = game.played(seats, 1, range(4_000)).totals
    driven = game.school.table.sit(seats).play(2, range(4_000)).totals
    assert alone.wins.mean(0) == pytest.approx(driven.wins.mean(0), abs=0.035)
    assert alone.claims.mean(0) == pytest.approx(driven.claims.mean(0), rel=0.04)


def test_a_board_too_long_for_a_script_is_played_as_a_short_one_is():
    def turns(length):
        board = {"length": length, "start": length - 30, "squares": {str(length - 9): "miss a go"}}
        jumps = {str(length - 5): length - 20}
        return game_of(board | {"jumps": jumps}, 2).chain().figures["length.rounds.mean"].value

    assert turns(50_000) == pytest.approx(turns(50))


def test_waits_run_from_the_end_of_one_go_to_the_start_of_the_next():
    wait = figures({"length": 30, "pace.throw": 6}, 4, 200)["waiting.minutes.mean"]
    assert wait.value == pytest.approx(3 * 6 / 60)


def test_the_first_player_out_waits_for_the_rest():
    settings = {"turn": "throw, lose a life", "counters.lives": [2, 4, 5], "pace.throw": 60}
    found = figures(settings, 3, 200)
    times = [found[f"first_out.{name}.mean"].value for name in ("minutes", "wait", "rounds")]
    assert times == pytest.approx([4, 5, 2], abs=1e-12)


class TestTheRoyalGoose:
    settings = tomllib.loads((BOARDS / "royal_goose.rules.toml").read_text())

    def test_a_player_who_is_landed_on_goes_where_the_other_came_from(self):
        assert Script(self.settings, at=[10, 13]).play("3").squares == [13, 10]

    def test_a_throw_past_the_end_starts_again(self):
        assert Script(self.settings, at=[60, 13]).play("5").squares == [0, 13]

    def test_whoever_lands_on_the_prison_or_the_well_frees_its_holder(self):
        game = Script(self.settings, at=[49, 45]).play("3 3 4")
        assert (game.squares, game.next) == ([48, 52], (0, "go"))
        game = Script(self.settings, at=[28, 24]).play("3 7")
        assert (game.squares, game.next) == ([24, 31], (0, "go"))

    def test_unlike_the_preset_it_never_deadlocks(self):
        assert figures(self.settings, 2, 2_000)["unfinished"].value == 0

    def test_the_rules_file_plays_the_builder_file(self, corpus):
        options = Options(rules=BOARDS / "royal_goose.rules.toml")
        rules = explain(corpus / "known" / "royal-game-of-goose.md", options)
        assert (rules.preset, rules.values["landing"]) == (None, "swap")

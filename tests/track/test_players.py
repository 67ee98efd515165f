"""Strong players, what they may see, and the exhibits on how to play."""

from functools import cache
from math import ceil

import numpy as np
import pytest

from bgb_analyse.analysis import adapted, lying, studies
from bgb_analyse.analysis.evidence import BoardMap, Evidence
from bgb_analyse.analysis.findings import gather_findings
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.analysis.trial import trial
from bgb_analyse.models.track.compiling import usual_hold
from bgb_analyse.models.track.habits import holding_at
from bgb_analyse.report.verdicts import verdicts
from tests.track.games import game_of, rules_of
from tests.track.script import Script
from tests.track.test_effects import BLUFF

LIAR_LIAR = {"preset": "liar-liar"}
DARE = "if the target chooses to dare you: add 1 to the throw"


@pytest.mark.slow
def test_perfect_pig_meets_the_published_value_and_earns_it_in_real_matches():
    game = game_of({"preset": "pig"})
    assert game.perfect().figures["seat.1.win.perfect"].value == pytest.approx(0.53059273, abs=1e-8)
    [banking] = game.perfect().exhibits
    assert (banking.x[0], banking.z[0][0]) == ("0", 21)  # Neller and Presser
    wins = game.play([game.player("strong")] * 2, 1, range(100_000)).wins[:, 0]
    assert wins.mean() == pytest.approx(0.53059273, abs=0.005)


def test_perfect_play_is_the_same_whether_the_score_is_squares_or_points():
    points = {"target": 30, "counters.points": 0, "turn": "push, gain the total in points"}
    squares = {"preset": "pig", "length": 30}
    one, other = (
        game_of(each).perfect().figures["seat.1.win.perfect"] for each in (points, squares)
    )
    assert (one.method, one.value) == ("exact", pytest.approx(other.value, abs=1e-9))


def test_a_push_whose_total_has_no_bound_is_not_called_solved():
    assert not game_of({"preset": "pig", "finish": "stay"}).perfect().figures


TWO_DICE_PIG = {
    "target": 100,
    "throw": "2d6",
    "turn": ["push", "gain the total in points"],
    "counters.points": 0,
    "push.bust_on": 2,
    "push.throw": [
        "throw",
        "if the throw is 1 with 1: lose all points, end the go",
        *(f"if the throw is 1 with {face}: end the go" for face in range(2, 7)),
    ],
}


def test_break_even_banking_counts_every_way_to_lose():
    """Of 36 throws, 25 add 8 on average, 11 lose the total, and one of those the score too."""
    game = game_of(TWO_DICE_PIG, 1)
    holds = usual_hold(game.usage)
    assert holds == [ceil((200 - score) / 11) for score in range(len(holds))]
    assert holds[-1] == ceil((200 - 99) / 11)

    @cache
    def ends(score, total):
        """The chance of each score after a go."""
        if total and (11 * total + score >= 200 or score + total >= 100):
            return np.eye(101)[min(score + total, 100)]
        safe = sum(ends(score, total + a + b) for a in range(2, 7) for b in range(2, 7))
        return (np.eye(101)[0] + 10 * np.eye(101)[score] + safe) / 36

    goes = np.array([ends(score, 0)[:100] for score in range(100)])
    turns = np.linalg.solve(np.eye(100) - goes, np.ones(100))[0]
    assert game.chain().figures["length.turns.mean"].value == pytest.approx(turns, abs=1e-9)
    assert 17.1 < turns < 17.2


def test_break_even_banking_counts_what_a_bust_costs():
    holds = usual_hold(game_of({"preset": "pig", "push.bust": "move back 5"}).usage)
    assert holds == [20, 19, 18, 17, 16, 15]


def test_the_typical_pig_player_holds_at_20_or_at_the_goal():
    def pushes(square, script):
        return Script({"preset": "pig"}, at=[square]).play(script).odds()["push"]

    nineteen = "6 push 6 push 5 push 2"
    assert (pushes(0, nineteen), pushes(0, "6 push 6 push 6 push 2")) == (1, 0)
    assert (pushes(80, nineteen), pushes(81, nineteen)) == (1, 0)


@pytest.mark.parametrize(
    ("settings", "scripts"),
    [
        (LIAR_LIAR, ["4 truth", "4 lie"]),
        (LIAR_LIAR | {"start": [9, 0]}, ["1 6 seat:1", "1 2 seat:1 lie", "1 5 seat:1 lie"]),
        (BLUFF, ["5 truth", "1 lie says:5", "4 lie says:5"]),
        (BLUFF | {"turn": "throw, dare, claim bluff", "effects.dare": DARE}, ["1", "6"]),
    ],
)
def test_no_listener_can_tell_a_lie_from_the_truth(settings, scripts):
    """The players are handed the live values that are not hidden from their seat, and no more."""
    views = set()
    for script in scripts:
        game = Script(settings).play(script)
        game = game.play("guesses") if game.asks == "knows" else game
        assert game.asks in ("challenge", "choice")
        views.add((game.line, *game.seen_by(1)))
    assert len(views) == 1


@pytest.mark.slow
def test_the_best_players_of_liar_liar_beat_the_known_simple_ones():
    found = lying.expert(game_of(LIAR_LIAR, 4, effort="quick", matches=4_000), "typical").figures
    assert found["lying.honest_win.typical"].low > 0.341
    assert found["lying.free_win.typical"].low > 0.617


def test_the_best_honest_player_never_lies():
    game = game_of(LIAR_LIAR, 3, effort="quick", matches=300)
    [honest] = game.best_replies("trusting", honest=True)
    assert trial(game, honest, game.player("trusting")).lie_rate.value == 0


def test_always_claiming_a_six_is_found_to_be_a_dull_winner():
    [finding] = lying.dull_winner(game_of(LIAR_LIAR, 4, matches=1_600), Evidence).findings
    assert "always claim a 6 on Risk It, and otherwise tell the truth" in finding.headline


@pytest.mark.slow
@pytest.mark.parametrize(
    "settings",
    [
        BLUFF,
        BLUFF | {"finish": "wrap", "laps": 2},
        {
            "rounds": 8,
            "counters.points": 0,
            "turn": ["throw", "claim bluff", "gain the throw in points"],
            "claims.bluff": {"form": "roll", "lie_challenged": "lose 3 points, end the go"},
        },
    ],
    ids=["a race", "laps", "points"],
)
def test_a_strong_bluffer_beats_every_rule_of_thumb(settings):
    game = game_of(settings, 3, matches=6_000, effort="quick")
    typical = game.player("typical")
    strong = trial(game, game.strongest_among_typical(), typical).win
    best = max(trial(game, simple, typical).win.value for simple in game.simple_players().values())
    assert strong.low > best > 1 / 3


@pytest.mark.slow
def test_a_strong_pusher_beats_every_fixed_total():
    game = game_of({"preset": "pig", "length": 40, "push.bust": "move back 5"}, 3, matches=12_000)
    typical = game.player("typical")
    strong = trial(game, game.strongest_among_typical(), typical).win
    best = max(trial(game, holding_at(total), typical).win.value for total in (8, 12, 16, 20, 30))
    assert strong.value - 0.02 > best > 1 / 3


def test_a_lone_player_who_misses_the_goal_is_told_from_one_who_is_stuck():
    timed = game_of({"length": 7, "rounds": 2}, 1, matches=40_000)
    played = studies.matches(timed)
    assert played.figures["lost"].value == pytest.approx(15 / 36, abs=0.01)
    result = Result(rules_of({"length": 7}), timed.budget, {1: Table(1, {"matches": played})}, {})
    [finding] = gather_findings(result)
    assert finding.headline == "With 1 player, the goal can be missed."
    assert played.figures["stuck"].value == 0
    length = verdicts(result)[0]
    assert ("is lost is 4" in length.text, length.tone) == (True, "plain")


def test_the_total_at_which_a_table_banks_is_shown_as_a_guess():
    guesses = {guess.label for guess in rules_of({"preset": "pig"}).guesses()}
    assert {"table.hold_at = 10", "pace.throw = 10"} <= guesses


def test_a_game_won_by_the_first_move_has_no_pictures_of_progress():
    exhibits = game_of({"preset": "pig", "length": 20}, 2, effort="quick").chain().exhibits
    assert [each.section for each in exhibits] == ["length"]


def test_the_insights_of_liar_liar():
    evidence = game_of(LIAR_LIAR, 4, effort="quick").insights()
    by_columns = {e.columns[0]: e for e in evidence.exhibits if hasattr(e, "columns")}
    source, share, challenged = by_columns["Won on"].rows[0]
    assert (source, challenged) == ("Multiple Choice", "no")
    assert share.figure.value == pytest.approx(0.45, abs=0.02)
    assert {finding.kind for finding in evidence.findings} == {"supply"}
    assert evidence.findings[0].headline == "With 4 players, the supply of lie cards can run dry."


@pytest.mark.slow
def test_always_claiming_a_six_stops_winning_once_the_table_has_adapted():
    game = game_of(LIAR_LIAR, 4)
    found = adapted.adapted(game, Evidence)
    assert not found.figures["lying.value.strong"].doubt
    [finding] = lying.dull_winner(game, lambda: found).findings
    assert finding.headline.startswith("A dull strategy beats typical players: always claim a 6")
    assert not finding.serious
    listing, _, challenges = game.lies().exhibits
    rates = {title: challenged.figure.value for title, _, challenged in listing.rows}
    assert rates["Risk It"] > 0.25 > rates["Question"]
    assert isinstance(challenges, BoardMap)


def test_short_waits_are_drawn_in_the_seconds_of_their_title():
    chart = game_of({"length": 20, "squares": {"3": "miss a go"}}, 3).chain().exhibits[-1]
    assert chart.title == "One wait in ten between goes lasts 10 seconds or more"
    assert chart.x_label.startswith("Seconds")
    assert max(chart.series[0].x) > 10

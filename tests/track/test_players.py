"""Strong players, what they may see, and the exhibits on how to play."""

import numpy as np
import pytest

from bgb_analyse.analysis import lying, studies
from bgb_analyse.analysis.evidence import BoardMap, Evidence
from bgb_analyse.analysis.findings import gather_findings
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.analysis.trial import trial
from bgb_analyse.models.track.observations import observe
from bgb_analyse.models.track.plans import hold_at, seat_plans
from bgb_analyse.models.track.program import Decision
from bgb_analyse.report.verdicts import verdicts
from tests.track.games import game_of, rules_of
from tests.track.script import Script
from tests.track.test_effects import BLUFF

LIAR_LIAR = {"preset": "liar-liar"}
DARE = "if the target chooses to dare you: add 1 to the throw"


def test_perfect_pig_meets_the_published_value_and_earns_it_in_real_matches():
    game = game_of({"preset": "pig"})
    assert game.perfect().figures["seat.1.win.perfect"].value == pytest.approx(0.53059273, abs=1e-8)
    wins = game.play([game.player("strong")] * 2, 1, range(100_000)).wins[:, 0]
    assert wins.mean() == pytest.approx(0.53059273, abs=0.005)


def test_perfect_play_is_the_same_whether_the_score_is_squares_or_points():
    points = {"target": 30, "counters.points": 0, "turn": "push, gain the total in points"}
    squares = {"preset": "pig", "length": 30}
    assert game_of(points).perfect().figures == game_of(squares).perfect().figures != {}


@pytest.mark.parametrize(
    "change",
    [{"jumps": {"5": 1}}, {"push.bust": "move back 1"}, {"finish": "stay"}, {"push.at_least": 2}],
)
def test_a_push_race_with_any_other_rule_is_not_called_solved(change):
    assert not game_of({"preset": "pig", **change}).perfect().figures


def test_the_typical_pig_player_holds_at_20_or_at_the_goal():
    def pushes(square, script):
        return Script({"preset": "pig"}, at=[square]).play(script).odds()[1]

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
    """Every view has a chance of its own, so any leak would change the odds."""
    table = np.random.default_rng(1).random((120, 120, 3, 8))
    odds = set()
    for script in scripts:
        game = Script(settings).play(script)
        if game.asks == "knows":
            game.walk.answer(0)
        assert game.asks in ("challenge", "choice")
        plan = dict.fromkeys(game.program.decisions, table)
        odds.add(tuple(game.walk.odds(seat_plans(game.program, [plan, plan]))))
    assert len(odds) == 1


def test_the_best_players_of_liar_liar_beat_the_known_simple_ones():
    found = lying.expert(game_of(LIAR_LIAR, 4), "typical").figures
    assert found["lying.honest_win.typical"].low > 0.341
    assert found["lying.free_win.typical"].low > 0.617


def test_the_best_honest_player_never_lies():
    game = game_of(LIAR_LIAR, 3, matches=300)
    [honest] = game.best_replies("trusting", honest=True)
    assert trial(game, honest, game.player("trusting")).lie_rate.value == 0


def test_always_claiming_a_six_is_found_to_be_a_dull_winner():
    [finding] = lying.dull_rules(game_of(LIAR_LIAR, 4, matches=1_600), Evidence).findings
    assert "always claim a 6 on Risk It, and otherwise tell the truth" in finding.headline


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
def test_a_strong_bluffer_does_as_well_as_any_rule_of_thumb(settings):
    game = game_of(settings, 3, matches=6_000)
    typical = game.player("typical")
    strong = trial(game, game.player("strong"), typical).win
    assert all(
        (strong - trial(game, simple, typical).win).high > 0
        for simple in game.simple_players().values()
    )


def test_a_strong_pusher_does_as_well_as_any_fixed_total():
    game = game_of({"preset": "pig", "length": 40, "push.bust": "move back 5"}, 3, matches=12_000)
    typical = game.player("typical")
    strong = trial(game, game.player("strong"), typical).win
    for total in (8, 12, 16, 20, 30):
        fixed = {Decision("push"): hold_at(game.program, total)}
        assert (strong - trial(game, fixed, typical).win).high > 0


def test_no_advice_is_tabled_for_a_vast_race_of_few_states():
    vast = {"preset": "pig", "length": 30_000, "throw": [1, 999]}
    assert game_of(vast, 3).adviser("typical") is None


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
    assert not game_of({"preset": "pig", "length": 20}, 2, effort="quick").chain().exhibits


def test_the_insights_of_liar_liar():
    evidence = game_of(LIAR_LIAR, 4, effort="quick").insights()
    by_columns = {e.columns[0]: e for e in evidence.exhibits if hasattr(e, "columns")}
    assert by_columns["Claim"].rows[0][0] == "Risk It"
    source, share, challenged = by_columns["Won on"].rows[0]
    assert (source, challenged) == ("Multiple Choice", "no")
    assert share.figure.value == pytest.approx(0.45, abs=0.02)
    assert {finding.kind for finding in evidence.findings} == {"supply"}
    assert evidence.findings[0].headline == "With 4 players, the supply of lie cards can run dry."

    no_card, a_card, challenging, _ = (e for e in evidence.exhibits if isinstance(e, BoardMap))
    assert no_card.squares[2].value is None  # Multiple Choice offers no choice to lie
    assert no_card.squares[20].name == "Square 20 of level 1: lose a lie card and go again"
    assert no_card.squares[97].value > 0 > a_card.squares[111].value
    assert a_card.squares[10].value > 0
    assert challenging.squares[41].value > 0 > challenging.squares[71].value


def test_short_waits_are_drawn_in_the_seconds_of_their_title():
    [chart] = observe(game_of({"length": 20, "squares": {"3": "miss a go"}}, 3)).exhibits
    assert chart.title == "One wait in ten between goes lasts 10 seconds or more"
    assert chart.x_label.startswith("Seconds")
    assert max(chart.series[0].x) > 10

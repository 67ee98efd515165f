"""Which chain is used, and what it says of traps, progress and win chances."""

import numpy as np
import pytest

from bgb_analyse.analysis.evidence import BoardMap, Chart
from bgb_analyse.analysis.story import Which
from bgb_analyse.analysis.studies import matches
from bgb_analyse.models.track.chains import interactions
from bgb_analyse.models.track.forecast import Forecast
from tests.track.games import game_of

RACE = {"length": 20}
POINTS = {"rounds": 5, "counters": {"points": 0}, "turn": ["throw", "gain the throw in points"]}
CATCH_UP = POINTS | {"turn": ["throw", "if behind: add 1 to the throw", "gain the throw in points"]}
BRAWL = {
    "counters": {"lives": 8},
    "turn": ["throw", "choose a target, the target loses the throw in lives"],
}
GEMS = {"squares": {"3 7": "gain a gem", "12": "if you have gems: move 4"}}


@pytest.mark.parametrize(
    ("more", "way"),
    [
        ({"landing": "swap"}, "pieces meet"),
        ({"squares": {"3": "the leader misses a go"}}, "effects fall on other players"),
        ({"squares": {"3": "wait to be freed"}}, "one player frees another"),
        ({"squares": {"3": "if last: move 2"}}, "rules look at the other players"),
        (GEMS | {"counters": {"gems": {"supply": 2}}}, "the supply of gems is shared"),
        (GEMS | {"counters": {"gems": {"supply": 3, "most": 1}}}, None),
        ({"start": [0, 3], "squares": {"4": "miss a go"}}, None),
        (
            {"counters": {"lives": 1}, "squares": {"4": "lose a life, throw"}},
            "a player who is out finishes their go",
        ),
    ],
)
def test_how_players_interact(more, way):
    game = game_of(RACE | more, 3)
    assert list(interactions(game.usage, 3)) == [way] * bool(way)


def test_a_counter_that_nothing_reads_adds_no_states():
    idle = {"counters": {"gems": 0}, "squares": {"3 7": "gain a gem"}, "jumps": {"9": 1}}
    with_gems, without = (
        game_of(RACE | more, 1).chain_study.choice().solution.states
        for more in (idle, {"jumps": {"9": 1}})
    )
    assert with_gems == without


def test_a_counter_with_no_bound_is_still_exact():
    hoard = RACE | GEMS | {"jumps": {"9": 1}}
    free, capped = (
        game_of(hoard | {"counters": {"gems": gems}}).chain().figures for gems in (0, {"most": 1})
    )
    assert free["length.turns.mean"].method == "exact"
    assert free["length.turns.mean"].value == pytest.approx(capped["length.turns.mean"].value)
    assert free["unfinished"].value == pytest.approx(0, abs=1e-9)


def test_ties_share_the_win():
    figures = game_of(POINTS | {"rounds": 1, "counters": {"points": [0, 1]}}).chain().figures
    assert figures["seat.1.win"].value == pytest.approx((10 + 5 / 2) / 36)


@pytest.mark.parametrize("players", [1, 3])
@pytest.mark.parametrize(
    ("more", "chance", "words"),
    [
        ({"length": 21, "finish": "stay", "throw": [2, 4]}, 1, "square 20. No finish"),
        ({"turn": ["throw", "go again"]}, 1, "square 0. No finish"),
        (
            {"throw": [5], "squares": {"5": "repeat the throw", "10": "go to 5"}},
            1,
            "round for ever",
        ),
    ],
)
def test_a_game_that_never_ends_is_a_finding(more, chance, words, players):
    evidence = game_of(RACE | more, players).chain()
    [finding] = evidence.findings
    assert evidence.figures["unfinished"].value == chance
    assert "no match ends" in finding.headline
    assert words in finding.detail
    assert not evidence.distributions


def test_a_table_is_stuck_only_when_every_player_is():
    rules = RACE | {"finish": "stay", "throw": "2d6"}
    one, three = (game_of(rules, n).chain().figures["unfinished"].value for n in (1, 3))
    assert 0 < three == pytest.approx(one**3)


@pytest.mark.slow
def test_a_rule_that_cannot_end_is_exact_even_without_a_chain():
    game = game_of({"preset": "liar-liar", "table.final_fooled": 0}, 4)
    evidence = game.chain()
    assert evidence.figures["unfinished"].method == "exact"
    assert evidence.findings[0].headline == "With 4 players, no match ends."
    assert game.win_chances(1, range(50)) is None


def test_a_deadlock_beyond_the_chain_is_found_in_matches():
    rules = {"preset": "liar-liar", "counters.lie_cards.returned": False}
    game = game_of(rules, 4, matches=4_000)
    [finding] = game.chain().findings
    assert "deadlock" in finding.headline
    assert "the supply of lie cards is empty" in finding.detail
    assert f"{matches(game).figures['unfinished'].value:.0%} (sampled" in finding.detail


def test_matches_past_the_cap_keep_their_exact_length():
    evidence = game_of({"length": 36_000}, 1).chain()
    assert evidence.figures["length.turns.mean"].value == pytest.approx(36_000 / 3.5, abs=1)
    assert "unfinished" not in evidence.figures
    assert [finding.kind for finding in evidence.findings] == ["cut-off"]


def test_the_budget_decides_whether_the_joint_chain_is_used():
    rules = RACE | {"length": 34, "landing": "send-back"}
    methods = [
        game_of(rules, 3, effort=effort).chain_study.choice().method
        for effort in ("quick", "normal")
    ]
    assert methods == ["approximate", "exact"]


@pytest.mark.parametrize(
    "rules",
    [
        {"preset": "goose", "squares.31": "nothing"},
        RACE | {"turn": ["push", "move the total"], "push.bust_on": 1},
    ],
)
def test_time_per_square_is_that_of_matches(rules):
    game = game_of(rules, 2)
    solution = game.chain_study.choice().solution
    exact, seen = solution.occupancy(), game.chain_study.sample(1, range(10_000), 1e7).occupancy()
    minutes = solution.evidence("exact").figures["length.minutes.mean"].value
    assert exact[1:].sum(axis=1) @ [*game.paces.values()] == pytest.approx(60 * minutes)
    assert exact == pytest.approx(seen, rel=0.05, abs=0.03)


@pytest.mark.parametrize(
    ("rules", "boards"), [({"preset": "chutes-and-ladders"}, 1), (POINTS, 0), (BRAWL, 0)]
)
def test_every_kind_of_game_shows_its_progress(rules, boards):
    exhibits = [each for each in game_of(rules, 3).chain().exhibits if each.section == "progress"]
    assert [type(exhibit) for exhibit in exhibits] == [BoardMap] * boards + [Chart, Chart]
    for board in exhibits[:boards]:
        assert len(board.jumps) == 19
        assert sum(square.value for square in board.squares) == pytest.approx(1)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "players", "method"),
    [
        (RACE, 4, "exact"),
        (POINTS, 3, "exact"),
        (BRAWL, 3, "exact"),
        (BRAWL, 6, "approximate"),
        (CATCH_UP, 5, "approximate"),
        ({"preset": "liar-liar"}, 3, "approximate"),
    ],
)
def test_win_chances_come_true_as_often_as_they_say(rules, players, method):
    found = game_of(rules, players).win_chances(3, range(1_000))
    assert found.method == method
    said = np.concatenate([path[:-1] for path in found.paths])
    won = np.concatenate([path[[-1] * (len(path) - 1)] for path in found.paths])
    assert said.sum(axis=1) == pytest.approx(1)
    for low, high in ((0, 0.15), (0.15, 0.5), (0.5, 1)):
        band = (said > low) & (said <= high)
        assert won[band].mean() == pytest.approx(said[band].mean(), abs=0.05)


@pytest.mark.slow
@pytest.mark.parametrize(
    ("rules", "players", "within"),
    [({"preset": "chutes-and-ladders"}, 2, 0.02), (CATCH_UP, 2, 0.03), (BRAWL, 3, 0.05)],
)
def test_the_forecast_is_near_the_exact_chances(rules, players, within):
    game = game_of(rules, players)
    study = game.chain_study
    seen, other = study.sample(1, range(3_000), 1e6), study.sample(2, range(200), 1e6)
    forecast = Forecast(game.context, study.chains().rounds_to_finish(), seen)
    exact = study.choice().solution.win_chances(other, (Which(2, n) for n in range(200)))
    error = forecast.win_chances(other.goes) - np.concatenate(exact)
    assert np.abs(error).mean() < within


def test_the_board_names_its_busiest_square_beyond_the_start():
    board = game_of({"length": 30, "jumps": {"1": 9, "2": 9}}, 1).chain().exhibits[0]
    assert board.title == "The start aside, more time is spent on square 9 than anywhere else"

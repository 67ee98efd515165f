"""What every model owes the analysis."""

from pathlib import Path

import numpy as np
import pytest

from bgb_analyse import Options, explain
from bgb_analyse.analysis.judgement import agree
from bgb_analyse.api.understand import analyst_for
from tests.peeking import ANSWERS, WATCHED, peeking, track_answers
from tests.track.games import game_of

EXAMPLES = Path(__file__).parents[1] / "examples"
DICE = EXAMPLES / "liars_dice.md"
GAMES = {
    "liars-dice": (DICE, {"players": 3}),
    "perudo": (DICE, {"preset": "perudo", "players": 3, "settings": {"dice": 2}}),
    "bluff": (DICE, {"preset": "bluff", "players": 3, "settings": {"dice": 2}}),
    # Quick effort has no room for the chain of its full board.
    "liar-liar": (EXAMPLES / "liar_liar.md", {"players": 3, "settings": {"levels": [8, 8, 4, 4]}}),
    "chutes-and-ladders": (DICE, {"preset": "chutes-and-ladders", "players": 3}),
    "goose": (DICE, {"preset": "goose", "players": 2}),
    "pig": (EXAMPLES / "pig.md", {"players": 2}),
    "liars-die": (
        EXAMPLES / "plugins/liars_die.md",
        {"plugins": [EXAMPLES / "plugins/liars_die.py"], "players": 2},
    ),
}


@pytest.fixture(scope="module", params=GAMES)
def setup(request):
    path, given = GAMES[request.param]
    options = Options(**{"effort": "quick", **given})
    rules = explain(path, options)
    return analyst_for(rules, options), rules


@pytest.fixture(scope="module")
def game(setup):
    analyst, rules = setup
    return analyst.game(rules, rules.sizes[0])


@pytest.fixture(scope="module")
def table(setup):
    analyst, rules = setup
    return analyst.measure(rules, ["seat.gap"]).featured


def test_seats_and_unfinished_sum_to_one(table):
    for figures in [*(evidence.figures for evidence in table.studies.values()), table.metrics]:
        if "seat.1.win" in figures:
            # A chain that is rough or sampled may leave `unfinished` to the matches.
            unfinished = figures.get("unfinished", table.metrics["unfinished"]).value
            seats = sum(figures[f"seat.{n + 1}.win"].value for n in range(table.players))
            assert seats + unfinished == pytest.approx(1)


def test_distributions_sum_to_one(table):
    distributions = [
        d for evidence in table.studies.values() for d in evidence.distributions.values()
    ]
    assert distributions
    assert [sum(d.chances) for d in distributions] == pytest.approx(
        [1] * len(distributions), abs=1e-4
    )


def test_every_figure_is_declared_and_lies_in_its_interval(setup, table):
    for name, figure in table.metrics.items():
        assert name in setup[0].model.declared
        assert figure.low <= figure.value <= figure.high, name


def test_the_chain_agrees_with_the_matches_unless_it_says_that_it_is_rough(table):
    chain, matches = (table.studies[name].figures for name in ("chain", "matches"))
    assert "length.turns.mean" in chain
    for name in chain.keys() & matches.keys():
        if chain[name].method != "approximate" and not name.endswith(("median", "p90")):
            assert agree(chain[name], matches[name]), name


def test_a_match_depends_on_its_seed_and_number_alone(game):
    for style in game.styles:
        seats = [game.player(style)] * game.players
        whole, part = game.play(seats, 3, range(60)), game.play(seats, 3, range(20, 60))
        assert np.array_equal(whole.wins[20:], part.wins), style
        assert np.array_equal(whole.lengths["seconds"][20:], part.lengths["seconds"]), style
    seats = [game.player("typical")] * game.players
    assert not np.array_equal(*(game.play(seats, seed, range(60)).wins for seed in (3, 4)))


def test_a_replay_marks_the_lies_that_the_match_counted(game):
    seats = [game.player("typical")] * game.players
    claims = game.play(seats, 3, range(10)).claims
    counted = [0] * 10 if claims is None else claims[:, :, 1].sum(axis=1).tolist()
    assert [sum(move.lie for move in game.tell(seats, 3, n)) for n in range(10)] == counted


def test_honest_players_never_lie(game):
    if not game.tables:
        assert "honest" not in game.styles
        return
    for player in (game.player("honest"), *game.best_replies("typical", honest=True)):
        seats = [player, *[game.player("typical")] * (game.players - 1)]
        claims = game.play(seats, 3, range(300)).claims
        assert claims[:, 0, 1].sum() == 0 < claims[:, 1, 1].sum()


def test_no_strategy_can_see_what_is_hidden(game):
    if not game.tables:
        return
    players = {style: game.player(style) for style in game.styles}
    players["best"] = game.best_replies("suspicious", honest=False)[0]
    for name, player in players.items():
        seats = [player if n == WATCHED else game.player("random") for n in range(game.players)]
        assert abs(peeking(ANSWERS[type(game).__name__](game, seats))) < 4, name


def test_a_listener_who_knows_would_be_caught_peeking():
    game = game_of({"preset": "liar-liar"})
    assert peeking(track_answers(game, [game.player("typical")] * 2, knowing=True)) > 4


def test_win_chances_sum_to_at_most_one_and_end_on_the_winner(game):
    paths = game.win_chances(3, range(30)).paths
    assert paths
    for path in paths:
        assert path.min() >= -1e-9
        assert path.sum(axis=1).max() <= 1 + 1e-6
        assert path[-1].sum() == pytest.approx(1)

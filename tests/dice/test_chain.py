"""The chain of dice counts, against matches and against itself."""

import numpy as np
import pytest

from bgb_analyse.analysis.studies import matches
from bgb_analyse.models.dice_bidding.chain import DiceChain
from bgb_analyse.models.dice_bidding.steps import Lumping, Sampler, explore
from tests.dice.games import HOUSE_RULES, PERUDO, game_of, overlap


def assert_agree(game):
    chain, played = game.chain(), matches(game)
    for name, figure in chain.figures.items():
        assert overlap(figure, played.figures[name], widen=1.7), name
    for name, spread in chain.distributions.items():
        assert sum(spread.chances) == pytest.approx(1)
        assert np.dot(spread.values, spread.chances) == pytest.approx(
            chain.figures[f"{name}.mean"].value
        )
    return chain


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_the_chain_agrees_with_matches(name):
    chain = assert_agree(game_of(3, HOUSE_RULES[name], matches=10_000))
    assert chain.figures["length.turns.mean"].method == "chain"


@pytest.mark.parametrize("style", ["typical", "random"])
@pytest.mark.parametrize("name", HOUSE_RULES)
def test_a_small_game_for_two_is_exact_and_agrees_with_matches(name, style):
    game = game_of(2, HOUSE_RULES[name] | {"table.style": style, "dice": [2, 1]}, matches=20_000)
    assert {figure.method for figure in assert_agree(game).figures.values()} == {"exact"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("players", "rules"), [(6, {}), (5, PERUDO), (3, {"table.style": "strong"})]
)
def test_the_chain_agrees_with_matches_at_full_size(players, rules):
    assert_agree(game_of(players, rules, effort="normal"))


def test_a_game_that_can_be_worked_out_by_hand():
    """Each holds one coin, bids only on its face, and calls what that coin does not make true.
    Coins differ: the opening is called, and stands. Coins match: the other bids two, and wins."""
    game = game_of(2, {"table.style": "honest", "table.call_below": 1}, dice=1, faces=2)
    figures = game.chain().figures
    assert figures["seat.1.win"].value == pytest.approx(0.5)
    assert figures["length.turns.mean"].value == pytest.approx(2.5)
    assert figures["length.minutes.p90"].value == pytest.approx((3 * 8 + 20) / 60)


def test_sampled_intervals_cover_the_exact_answer():
    game = game_of(2, dice=2, exact_call="calza")
    known, lumping, covered = game.chain().figures, Lumping(game.rules), []
    for seed in range(60):
        sampler = Sampler(lumping, game.player("typical"), seed, 1000)
        figures = DiceChain(lumping, explore(lumping, sampler), 1000).evidence(game.pace).figures
        names = ("seat.1.win", "length.turns.mean", "length.rounds.mean")
        covered += [overlap(figures[name], known[name]) for name in names]
    assert 0.89 <= np.mean(covered) < 1


def test_calza_puts_cycles_in_the_chain():
    chain = game_of(2, dice=2, exact_call="calza").chain()
    assert max(chain.distributions["length.rounds"].values) > 10


def test_two_players_who_may_not_call_calza_play_the_game_without_it():
    barred, without = (game_of(2, PERUDO, dice=2, exact_call=call) for call in ("calza", "none"))
    assert barred.chain().figures == without.chain().figures


def test_a_table_too_large_falls_back_to_matches_and_says_so():
    game = game_of(12, dice=10)
    chain = game.chain()
    assert "length.turns.mean" not in chain.figures
    assert "matches alone" in chain.notes[0]
    assert game.win_chances(1, range(3)).method == "approximate"


@pytest.mark.parametrize(("bid", "reveal"), [(0, 0), (0, 20), (8, 0), (7.33, 19.1)])
def test_any_pace_gives_minutes(bid, reveal):
    figures = game_of(2, {"pace.bid": bid, "pace.reveal": reveal}, dice=2).chain().figures
    turns, rounds, minutes = (
        figures[f"length.{x}.mean"].value for x in ("turns", "rounds", "minutes")
    )
    assert minutes == pytest.approx((turns * bid + rounds * reveal) / 60)


@pytest.mark.parametrize("name", ["reference", "perudo", "uneven calza", "winner sheds"])
def test_win_chances_come_true_as_often_as_they_say(name):
    paths = game_of(3, HOUSE_RULES[name], matches=20_000).win_chances(2, range(4000)).paths
    said = np.concatenate([path[1:-1] for path in paths])
    came = np.concatenate([np.broadcast_to(path[-1], path[1:-1].shape) for path in paths])
    assert said.sum(axis=1) == pytest.approx(1)
    for band in (said < 0.2, (said >= 0.2) & (said < 0.6), said >= 0.6):
        assert came[band].mean() == pytest.approx(said[band].mean(), abs=0.02)

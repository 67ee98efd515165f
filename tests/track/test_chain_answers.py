"""Chains against published figures, and figures worked out by other programs."""

import numpy as np
import pytest

from bgb_analyse.analysis.studies import matches
from tests.track.games import game_of

CHUTES = {"preset": "chutes-and-ladders"}


def exact_figures(settings, players):
    figures = game_of(settings, players).chain().figures
    assert {figure.method for figure in figures.values()} == {"exact"}
    return {name: figure.value for name, figure in figures.items()}


def near(value, within=1e-6):
    return pytest.approx(value, abs=within)


@pytest.mark.parametrize(
    ("finish", "alone", "first", "together"),
    [
        ("stay", 39.2251223082, 0.50791159, 52.1540),
        ("reach", 35.8349384137, 0.50878441, 47.4280),
        ("bounce", 43.3245974417, 0.50698180, 55.5203),
    ],
)
def test_chutes_and_ladders(finish, alone, first, together):
    one, two = (exact_figures({**CHUTES, "finish": finish}, players) for players in (1, 2))
    assert one["length.turns.mean"] == near(alone, 1e-9)
    assert two["seat.1.win"] == near(first, 1e-8)
    assert two["length.turns.mean"] == near(together, 5e-5)
    assert two["unfinished"] == 0


def test_the_spread_of_chutes_and_ladders():
    evidence = game_of(CHUTES, 1).chain()
    turns = evidence.distributions["length.turns"]
    assert evidence.figures["length.turns.median"].value == 32
    assert turns.values[0] == 7
    assert np.dot(turns.values, turns.chances) == near(39.2251223082)


@pytest.mark.parametrize(
    ("settings", "turns"),
    [({**CHUTES, "jumps.79": 81}, 41.9487422), ({"length": 100, "finish": "stay"}, 33.3333333)],
)
def test_other_boards(settings, turns):
    assert exact_figures(settings, 1)["length.turns.mean"] == near(turns)


def test_two_geese_can_deadlock():
    evidence = game_of({"preset": "goose"}, 2).chain()
    found = [evidence.figures[name].value for name in ("seat.1.win", "seat.2.win", "unfinished")]
    assert found == near([0.39362514, 0.37998531, 0.22638955], 1e-8)
    [finding] = evidence.findings
    assert (finding.kind, finding.serious) == ("unfinished", True)
    for words in ("22.6% (exact)", "square 31 (well)", "square 52 (prison)", "nobody can move"):
        assert words in finding.detail


@pytest.mark.slow
def test_three_geese():
    figures = exact_figures({"preset": "goose"}, 3)
    seats = [figures[f"seat.{seat}.win"] for seat in (1, 2, 3)]
    assert seats == near([0.34595980, 0.33289941, 0.32114079], 1e-8)
    assert figures["unfinished"] == 0


def test_pig_holding_at_20():
    assert exact_figures({"preset": "pig"}, 1)["length.turns.mean"] == near(12.636769)
    assert exact_figures({"preset": "pig"}, 2)["seat.1.win"] == near(0.534698)


def test_one_turn_of_pig():
    one_turn = {"rounds": 1, "target": 1_000, "counters": {"points": 0}, "push.bust_on": 1}

    def reaches(score):
        turn = ["push", f"if the total is at least {score}: win"]
        game = game_of({**one_turn, "turn": turn}, 1)
        return game.chain_study.choice().solution.chain.endings[0]

    assert 1 - reaches(1) == near(0.62454083, 1e-8)
    assert sum(reaches(score) for score in range(1, 27)) == near(8.14179489, 1e-8)


@pytest.mark.slow
def test_the_chain_of_perfect_pig():
    figures = exact_figures({"preset": "pig", "table.style": "strong"}, 2)
    assert figures["seat.1.win"] == near(0.53059273)


def test_liar_liar_alone_reads_too_few_cards():
    game = game_of({"preset": "liar-liar"}, 4, matches=4_000)
    chain = game.chain()
    methods = {(name.startswith("square."), each.method) for name, each in chain.figures.items()}
    assert methods == {(False, "approximate"), (True, "simulated")}
    cards = [study.figures["length.cards.mean"].value for study in (chain, matches(game))]
    assert 1 - cards[0] / cards[1] == near(0.18, 0.02)
    assert "one player's" in chain.notes[0]
    assert [exhibit.method for exhibit in chain.exhibits] == ["simulated"] * 5


def test_a_long_board():
    # Renewal theory: n / μ + E[X(X - 1)] / 2μ², up to a term that vanishes exponentially.
    turns = exact_figures({"length": 5_000}, 1)["length.turns.mean"]
    assert turns == near(5_000 / 3.5 + (70 / 6) / (2 * 3.5**2))

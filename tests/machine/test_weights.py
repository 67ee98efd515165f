"""Rolls and habits that go by weights, and the machine playing habits unaided."""

from dataclasses import replace

import pytest

from bgb_analyse.machine import memory
from bgb_analyse.players.table import Player
from tests.language.refusing import refused_in_play, whole
from tests.machine.lockstep import machine_for
from tests.machine.test_habits import chance_that

CASES = [
    ('roll({"a": 1, "b": 0, "c": 6})', 'x == "a"', 1 / 7),
    ('roll({"a": 0, "b": 2}, seen_by=p)', 'x == "b"', 1),
    ('choose(p, ["a", "b"], usually={"a": 2, "b": 5, "z": 9})', 'x == "a"', 2 / 7),
    ('choose(p, ["a", "b"], usually={"a": 0, "z": 9})', 'x == "a"', 1 / 2),
    ('choose(p, ["a", "b"], usually="b")', 'x == "b"', 1),
]


@pytest.mark.parametrize(("move", "test", "chance"), CASES)
def test_the_chain_and_the_matches_keep_to_the_weights(move, test, chance):
    assert chance_that(move, test) == pytest.approx(chance)
    text = whole(f"p = players[0]\nx = {move}\nif not show({test}):\n    win(players[1])")
    machine = replace(machine_for(text, 2, {}), seats=(Player(by_habit=True),) * 2)
    assert machine.play(1, range(20_000)).wins[:, 0].mean() == pytest.approx(chance, abs=0.012)


@pytest.mark.parametrize("faces", ["{1: 0}", "{1: 2, 2: -1}", '{1: "a"}', "{1: 1}, times=2"])
def test_weights_that_make_no_sense_are_refused(faces):
    assert "a whole number for its weight" in refused_in_play(whole(f"x = roll({faces})")).message


def test_a_player_who_is_out_chooses_if_the_game_says_so():
    text = """game("Last words", players=3, ask_the_out=True)
first = players[0]
out(first)
win(choose(first, players))
"""
    totals = machine_for(text, 3, {}).play(1, range(50))
    assert set(totals[memory.WINNERS].tolist()) == {0b010, 0b100}

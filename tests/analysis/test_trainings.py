"""Ranges cover the luck of training as well as that of the matches."""

from dataclasses import replace

import numpy as np
import pytest

from bgb_analyse.analysis import studies
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.checking import widened
from bgb_analyse.analysis.comparison import differences
from bgb_analyse.analysis.figure import from_batches
from bgb_analyse.analysis.interface import Matches
from bgb_analyse.analysis.result import Table
from bgb_analyse.analysis.trial import trial
from tests.analysis.coins import Coins


class Lucky(Coins):
    """Each training leaves seat 1's chance, and the length, a little off."""

    def __init__(self, seed, trainings, first=0.6, luck=0.03):
        super().__init__({"heads": 0.5, "table.bonus": 0.5}, 2, Budget(seed, matches=2000))
        own = np.random.default_rng([seed, round(first * 100)])
        self.first = first + luck * own.normal(size=trainings)
        self.turns = 1000 + 1000 * luck * own.normal(size=trainings)

    def play(self, seats, seed, numbers):
        dice = np.random.default_rng([seed, numbers.start])
        training = np.array(numbers) % len(self.first)
        won = dice.random(len(numbers)) < self.first[training]
        turns = (self.turns[training] + 100 * dice.normal(size=len(numbers))).round()
        return Matches(1.0 * np.c_[won, ~won], {"turns": turns}, trainings=len(self.first))


class Unaware(Lucky):
    def play(self, seats, seed, numbers):
        return replace(super().play(seats, seed, numbers), trainings=1)


def coverage(figures, truth):
    return np.mean([figure.low <= truth <= figure.high for figure in figures])


@pytest.mark.parametrize(("trainings", "least"), [(2, 0.8), (4, 0.9)])
def test_ranges_cover_the_truth_only_if_they_know_of_the_trainings(trainings, least):
    aware, unaware = (
        [studies.matches(kind(seed, trainings)).figures for seed in range(200)]
        for kind in (Lucky, Unaware)
    )
    truths = {"seat.1.win": 0.6, "seat.gap": 0.2, "length.turns.median": 1000}
    for name, truth in truths.items():
        assert least <= coverage([run[name] for run in aware], truth) <= 0.99, name
        assert coverage([run[name] for run in unaware], truth) < least, name


def test_a_change_covers_the_luck_of_both_sides():
    def change(seed):
        old, new = (Table(2, {"": studies.matches(Lucky(seed, 4, p))}) for p in (0.6, 0.7))
        return differences(old, new)

    changes = [change(seed) for seed in range(150)]
    assert coverage([each["seat.1.win"] for each in changes], 0.1) >= 0.9
    assert coverage([each["seat.gap"] for each in changes], 0.2) >= 0.9
    assert changes[0]["seat.gap"].trainings == 4


def test_luck_that_happens_to_fall_alike_on_both_sides_does_not_cancel():
    old, new = Lucky(1, 2), Lucky(1, 2)
    old.first, new.first = np.array([0.5, 0.6]), np.array([0.55, 0.65])
    sides = [Table(2, {"": studies.matches(game)}) for game in (old, new)]
    change, own = differences(*sides)["seat.1.win"], sides[0].metrics["seat.1.win"]
    assert change.high - change.low > own.high - own.low


def test_a_difference_rests_on_the_fewer_trainings():
    batches = np.random.default_rng(1).normal(size=40)
    fixed, twice, often = (from_batches(0, batches, trainings=k) for k in (1, 2, 4))
    assert [(often - other).trainings for other in (fixed, twice, often)] == [4, 2, 4]


def test_a_gate_covers_the_truth_even_with_two_trainings():
    found = (studies.matches(Lucky(seed, 2)).figures["seat.1.win"] for seed in range(200))
    assert coverage([widened(figure, "chance") for figure in found], 0.6) >= 0.95


def test_trainings_that_agree_add_nothing():
    batches = np.repeat(np.random.default_rng(1).normal(size=20), 2)
    once, twice = (from_batches(0, batches, trainings=k) for k in (1, 2))
    assert twice.high == pytest.approx(once.high, rel=0.02)


def test_a_rare_event_that_only_one_training_meets_has_a_wider_range():
    game = Lucky(1, 2)
    game.first = np.array([0.03, 0])
    rare = studies.matches(game).figures["seat.1.win"]
    assert rare.low == 0
    assert rare.high > max(game.first)


def test_a_trial_knows_of_the_trainings():
    assert trial(Lucky(1, 4), 0, 0).win.trainings == 4

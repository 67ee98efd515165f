"""Differences and verdicts against a game worked by hand.

With a chance h of a head, a match lasts 1/h turns, and of n seats the first wins h/(1 - (1-h)^n).
"""

from collections import Counter

import pytest

from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.checking import Judge
from bgb_analyse.analysis.comparison import compare_rules
from bgb_analyse.analysis.requirements import parse_requirement
from tests.analysis.coins import COINS, coin_rules


def truth(heads, players):
    first = heads / (1 - (1 - heads) ** players)
    gap = first * (1 - (1 - heads) ** (players - 1))
    return {"length.turns.mean": 1 / heads, "seat.1.win": first, "seat.gap": gap}


def analyst(seed, matches):
    return Analyst(COINS, Budget(seed, matches=matches, cache=False))


def changes(seed, before, after, players):
    sides = [(analyst(seed, 800), coin_rules(heads=h, players=players)) for h in (before, after)]
    return compare_rules(*sides, ["seat.gap"])


@pytest.mark.slow
@pytest.mark.parametrize(("before", "after"), [(0.3, 0.35), (0.08, 0.06)])
def test_intervals_of_differences_cover_the_truth(before, after):
    old, new, covered, runs = truth(before, 3), truth(after, 3), Counter(), 200
    for seed in range(runs):
        found = changes(seed, before, after, 3).changes[3]
        covered.update(n for n in old if found[n].low <= new[n] - old[n] <= found[n].high)
    assert 0.91 <= covered["length.turns.mean"] / runs <= 0.99
    assert 0.91 <= covered["seat.1.win"] / runs <= 0.99
    assert covered["seat.gap"] / runs >= 0.95  # it allows for picking the extremes


@pytest.mark.parametrize("metric", ["length.turns.mean", "seat.gap"])
def test_shared_dice_narrow_a_difference(metric):
    comparison = changes(1, 0.5, 0.51, 2)
    alone, change = comparison.before.tables[2].metrics[metric], comparison.changes[2][metric]
    assert change.high - change.low < (alone.high - alone.low) / 2


def verdict(rule, seed):
    measuring = analyst(seed, 200)
    result = measuring.measure(coin_rules(players=2), ["length.turns.mean"])
    [outcome] = Judge((measuring, result), None).outcomes(parse_requirement(rule))
    return outcome


def test_a_near_figure_gets_more_matches():
    outcome = verdict("length.turns.mean <= 2.15", seed=2)
    assert (outcome.verdict, outcome.matches in (800, 3200)) == ("met", True)
    assert verdict("length.turns.mean <= 3", seed=1).matches is None


@pytest.mark.slow
def test_further_looks_add_no_errors():
    """The figure lies on its limit, where either verdict is as wrong as one can be."""
    verdicts = Counter(verdict(f"seat.1.win <= {2 / 3}", seed).verdict for seed in range(1000))
    assert max(verdicts["met"], verdicts["missed"]) <= 25
    assert verdicts["too close to call"] >= 950

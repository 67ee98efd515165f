"""The fit, against playtests that are made up from a known pace and known seats."""

import numpy as np
import pytest
from scipy.stats import binomtest

from bgb_analyse.analysis.figure import Figure, approximate, exact, from_batches
from bgb_analyse.analysis.fitting import Prediction, compare_winners, fit_pace
from bgb_analyse.analysis.pace import carried
from bgb_analyse.common.errors import InputError
from bgb_analyse.rules.fit import Fit
from bgb_analyse.rules.playtests import Playtest

TRUE = 1.6


def coverage(count, spread, tables_differ, fixed=0, trials=400):
    """How often the interval holds the true factor, and how wide it is."""
    random = np.random.default_rng(count)
    predicted = {n: Prediction(3 * n, fixed, spread * (1.5 if n == 2 else 1)) for n in (2, 4, 5)}

    def played(size):
        game = predicted[size]
        luck = random.gamma(game.spread**-2, game.spread**2)
        tempo = random.lognormal(-(tables_differ**2) / 2, tables_differ)
        return Playtest(0, size, luck * (fixed + TRUE * tempo * game.paced))

    fits = [
        fit_pace("made up", [played(int(n)) for n in random.choice([2, 4, 5], count)], predicted, 1)
        for _ in range(trials)
    ]
    held = np.mean([fit.low <= TRUE <= fit.high for fit in fits])
    return held, np.median([fit.high / fit.low for fit in fits])


@pytest.mark.slow
@pytest.mark.parametrize("count", [1, 2, 5, 30])
@pytest.mark.parametrize(("spread", "tables_differ"), [(0.1, 0), (0.1, 0.2), (0.4, 0.2)])
def test_the_interval_holds_the_true_pace_19_times_in_20(count, spread, tables_differ):
    assert coverage(count, spread, tables_differ)[0] >= 0.93  # two errors of 400 trials under 95%


@pytest.mark.parametrize(("tables_differ", "fixed"), [(0.4, 0), (0.2, 10)])
def test_many_matches_give_an_interval_that_is_neither_narrow_nor_wide(tables_differ, fixed):
    held, width = coverage(60, 0.2, tables_differ, fixed)
    assert 0.92 <= held <= 0.98
    assert width < 1.3


def test_only_the_paced_time_is_scaled():
    predicted = {2: Prediction(4, 6, 0.1), 3: Prediction(10, 5, 0.3)}
    fit = fit_pace("", [Playtest(2, 2, 6 + 4 * 2), Playtest(3, 3, 5 + 10 * 2)], predicted, 1)
    assert fit.factor == pytest.approx(2)


@pytest.mark.parametrize(
    ("prediction", "minutes", "said"),
    [
        (Prediction(10, 0, 0.1), 600, "not seconds or hours"),
        (Prediction(10, 0, 0.1), 0.2, "not seconds or hours"),
        (Prediction(5, 20, 0.1), 15, "take 20 by themselves"),
        (Prediction(0.1, 20, 0.1), 25, "no pace to fit"),
    ],
)
def test_what_no_pace_explains_is_refused(prediction, minutes, said):
    with pytest.raises(InputError, match=said):
        fit_pace("", [Playtest(2, 2, minutes)], {2: prediction}, 1)


def test_a_likely_slip_is_pointed_out():
    matches = [Playtest(row, 2, 120 if row == 5 else 12) for row in range(2, 9)]
    [(headline, _)] = fit_pace("", matches, {2: Prediction(10, 0, 0.1)}, 1).notes
    assert "row 5, at 120 minutes" in headline


SEATS = {2: Prediction(1, 0, 0, (0.5, 0.5)), 3: Prediction(1, 0, 0, (0.5, 0.3, 0.2))}


def test_between_two_even_seats_the_test_is_the_binomial():
    matches = [Playtest(0, 2, 1, 1 if n < 15 else 2) for n in range(20)] + [Playtest(0, 2, 1)]
    winners = compare_winners(matches, SEATS, 1)
    assert (winners.matches, winners.won, winners.seat, winners.agree) == (20, (15, 5), 1, False)
    assert winners.p_value == pytest.approx(binomtest(15, 20).pvalue, abs=0.005)


@pytest.mark.slow
def test_true_seats_are_seldom_doubted_and_an_error_of_the_stated_reach_is_mostly_seen():
    random = np.random.default_rng(1)

    def trial(lead):
        def winner(size):
            first, *rest = SEATS[size].seats
            chances = [first + lead, *(each * (1 - lead / (1 - first)) for each in rest)]
            return 1 + int(random.choice(size, p=chances))

        return compare_winners([Playtest(0, n, 1, winner(n)) for n in (2, 3) * 30], SEATS, 1)

    fair = [trial(0) for _ in range(200)]
    assert np.mean([not each.agree for each in fair]) <= 0.08
    assert np.mean([not trial(fair[0].reach).agree for _ in range(200)]) >= 0.72


FIT = Fit("", 5, (2,), 2, 1.5, 3)


def test_an_exact_time_takes_the_interval_of_the_pace():
    time = carried(exact(10), FIT, share=0.5)
    assert (time.value, time.low, time.high, time.method) == (10, 8.75, 12.5, "simulated")
    assert carried(approximate(10), FIT) == approximate(10)
    assert carried(exact(10), FIT, share=0) == exact(10)


def test_the_pace_scales_a_difference_and_does_not_hide_it():
    change = carried(exact(11), FIT) - carried(exact(10), FIT)
    assert (change.value, change.low, change.high) == pytest.approx((1, 0.75, 1.5))
    noise = np.random.default_rng(1).normal(size=40)
    before, after = (carried(from_batches(x, x + noise), FIT) for x in (11, 10))
    assert ((after - before).low, (after - before).high) == pytest.approx((-1.5, -0.75))


def test_a_plain_figure_less_a_paced_one_keeps_the_interval():
    miss = Figure(12, 12, 12, "exact") - carried(exact(10), FIT)
    assert (miss.low, miss.high) == pytest.approx((-3, 4.5))
    assert carried(exact(10), FIT).scaled(-1, 12) == miss

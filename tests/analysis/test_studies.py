from dataclasses import replace

import numpy as np
import pytest

from bgb_analyse.analysis import drama, variants
from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.figure import exact
from bgb_analyse.analysis.findings import gather_findings
from bgb_analyse.analysis.result import Table
from bgb_analyse.api.replay import pick_match
from bgb_analyse.common import threads
from bgb_analyse.report.verdicts import verdicts
from bgb_analyse.rules.spec import ConflictError
from tests.analysis.coins import COINS, coin_rules


def measure(metrics=None, seed=1, matches=None, **settings):
    analyst = Analyst(COINS, Budget(seed, matches=matches, cache=False))
    return analyst.measure(coin_rules(**{"players": 2, **settings}), metrics)


def covers(figure, truth):
    return figure.low <= truth <= figure.high


def test_figures_of_the_geometric_distribution():
    metrics = measure(heads=0.25).featured.metrics
    assert metrics["length.turns.mean"].value == pytest.approx(4, rel=0.03)
    assert metrics["length.minutes.mean"].value == pytest.approx(2, rel=0.03)
    assert metrics["length.turns.median"].value == 3
    assert covers(metrics["length.turns.p90"], 9)
    assert metrics["seat.1.win"].value == pytest.approx(4 / 7, abs=0.015)


def test_intervals_cover_the_truth_95_times_in_100():
    truths = {"length.turns.mean": 2, "seat.1.win": 2 / 3, "seat.gap": 1 / 3}
    runs = [measure(truths, seed, 400).featured.metrics for seed in range(400)]
    for name, truth in truths.items():
        assert 0.92 <= np.mean([covers(run[name], truth) for run in runs]) <= 0.98, name


def test_the_gap_allows_for_picking_the_extremes():
    truth = 0.02 * (1 - 0.98**5) / (1 - 0.98**6)
    runs = [measure(["seat.gap"], seed, 400, players=6, heads=0.02) for seed in range(100)]
    gaps = [run.featured.metrics["seat.gap"] for run in runs]
    assert np.mean([gap.value for gap in gaps]) > 2 * truth
    assert np.mean([covers(gap, truth) for gap in gaps]) >= 0.93


def test_an_event_never_seen_keeps_an_interval():
    unfinished = measure(["unfinished"], matches=1000).featured.metrics["unfinished"]
    assert (unfinished.value, unfinished.high) == (0, pytest.approx(1 - 0.025 ** (1 / 1000)))


def test_a_game_that_never_ends_is_a_finding_with_no_lengths():
    result = measure(heads=0)
    assert result.featured.metrics["unfinished"].value == 1
    assert not [name for name in result.featured.metrics if name.startswith("length")]
    headlines = [each.headline for each in gather_findings(result)]
    assert "With 2 players, no match was seen to end." in headlines


def test_a_handful_of_finished_matches_give_no_interval():
    result = measure(["seat.gap"], matches=400, heads=3e-5)
    metrics = result.featured.metrics
    assert gather_findings(result)[0].headline == "With 2 players, some matches do not finish."
    assert 0 < 400 * (1 - metrics["unfinished"].value) < 10
    assert {f.method for name, f in metrics.items() if name.startswith("length")} == {"approximate"}
    assert metrics["unfinished"].method == "simulated"


def test_a_long_wait_between_goes_is_a_finding():
    result = measure(["seat.gap"])
    waits = {2: Table(2, {"matches": Evidence({"waiting.minutes.mean": exact(6)})})}
    assert [f.kind for f in gather_findings(replace(result, tables=waits))] == ["waiting"]


def test_shared_dice_narrow_a_difference():
    before, after = (
        measure(["seat.gap"], heads=p).featured.metrics["length.turns.mean"] for p in (0.5, 0.49)
    )
    change = after - before
    assert covers(change, 1 / 0.49 - 2)
    assert change.high - change.low < (before.high - before.low) / 3


def test_the_worth_of_lying_averages_over_seats():
    metrics = measure(matches=40_000, **{"table.bonus": 0.7}).featured.metrics
    never = (0.5 + 0.3 * 0.5) / (1 - 0.5 * 0.3) / 2
    assert metrics["lying.never_win.typical"].value == pytest.approx(never, abs=0.006)
    assert metrics["lying.habit.typical"].value == pytest.approx(0.5 - never, abs=0.006)


def test_a_habit_can_lose_but_the_freedom_to_lie_cannot():
    result = measure(**{"table.bonus": 0.3})
    metrics = result.featured.metrics
    assert metrics["lying.habit.typical"].high < 0
    assert metrics["lying.value.typical"].value == metrics["lying.value.typical"].low == 0
    assert metrics["lying.value.typical"].method == "approximate"
    assert metrics["lying.free_win.typical"].value < metrics["lying.honest_win.typical"].low
    assert "the search fell short" in metrics["lying.free_win.typical"].doubt
    [lying] = (verdict for verdict in verdicts(result) if verdict.topic == "Lying")
    assert lying.answer == "Not settled"
    assert "everyday lying wins 16 fewer" in lying.text
    [dull] = (finding for finding in gather_findings(result) if finding.kind == "dull")
    assert not dull.serious
    assert "no players who adapt" in dull.detail
    assert {"honesty-wins", "dull", "unfair"} <= {f.kind for f in gather_findings(result)}


def test_only_the_studies_that_a_metric_needs_are_made():
    assert list(measure(["lying.habit.typical"]).featured.studies) == ["habit:typical"]


def test_figures_do_not_depend_on_the_cores(monkeypatch):
    def with_cores(count):
        monkeypatch.setattr(threads, "cores", lambda: count)
        return measure().featured.metrics

    assert with_cores(1) == with_cores(5)


def test_assumptions_are_ranked_and_a_flip_is_flagged():
    rules = coin_rules(players=2)
    settings = {**rules.settings, "table.bonus": type(rules.settings["heads"])(0.6, "assumed")}
    rules = type(rules)(rules.design, rules.spec, rules.basis, settings)
    evidence = variants.assumptions(Analyst(COINS, Budget(matches=8000)), rules, 2)
    assert [row[0] for row in evidence.exhibits[0].rows] == ["table.bonus = 0.3", "heads = 0.45"]
    assert [finding.kind for finding in evidence.findings] == ["flip:lying.habit.typical"]
    # The terminal shows only the headline.
    assert evidence.findings[0].headline.endswith("with “table.bonus = 0.3”, lying loses.")


def test_a_guess_that_breaks_the_designers_own_rules_is_passed_over():
    def check(values):
        if values["heads"] < 0.5:
            raise ConflictError("Too few heads.", "heads")

    rules = coin_rules(players=2)
    rules = replace(rules, spec=replace(rules.spec, check=check))
    evidence = variants.assumptions(Analyst(COINS, Budget(matches=8000)), rules, 2)
    assert [row[0] for row in evidence.exhibits[0].rows] == ["table.bonus = 0.3"]


def test_a_setting_that_the_designer_gave_is_no_assumption():
    assert [guess.name for guess in coin_rules(heads=0.4).guesses()] == ["table.bonus"]


@pytest.mark.parametrize(("pick", "expected"), [("longest", np.max), ("typical", np.median)])
def test_the_match_picked_for_replay(pick, expected):
    game = COINS.game(coin_rules(heads=0.25).values, 2, Budget())
    turns = game.play([0.25] * 2, 1, range(game.matches)).lengths["turns"]
    assert turns[pick_match(game, pick)] == expected(turns)


def test_lead_changes_ignore_a_wobble_and_comebacks_need_a_real_deficit():
    def path(*first):
        return np.array([[chance, 1 - chance] for chance in first])

    assert drama.lead_changes(path(0.5, 0.505, 0.495, 0.505, 1)) == 0
    assert drama.lead_changes(path(0.5, 0.7, 0.4, 0.6, 0)) == 3
    assert drama.came_from_behind(path(0.5, 0.2, 1))
    assert not drama.came_from_behind(path(0.5, 0.3, 1))

import threading
from collections import Counter

import pytest
from jsonschema import validate

from bgb_analyse.analysis import variants
from bgb_analyse.analysis.checking import DesignCheck, Judge, first_look
from bgb_analyse.analysis.comparison import compare_rules
from bgb_analyse.analysis.figure import Figure, exact
from bgb_analyse.analysis.findings import gather_findings
from bgb_analyse.analysis.requirements import parse_requirement, read_requirement
from bgb_analyse.analysis.shown import as_shown
from bgb_analyse.analysis.tune_tries import at_a_glance, judged
from bgb_analyse.common.files import schema
from bgb_analyse.report.check import _remark
from bgb_analyse.report.comparison import cautions, verdict_sentences
from bgb_analyse.report.comparison_page import render_comparison
from bgb_analyse.report.document import result_document
from bgb_analyse.report.page import render_page
from bgb_analyse.report.sections import parts
from bgb_analyse.report.verdicts import untrained_note, verdicts
from tests.analysis.adapting import Adapting, Plan, analysed, analyst_of
from tests.analysis.coins import coin_rules

WORTH = "lying.value.strong"


def on(topic, result):
    return next(verdict for verdict in verdicts(result) if verdict.topic == topic)


def finding(kind, result):
    return next((each for each in result.findings if each.kind == kind), None)


def solved(margin=0.01):
    def bounded(value):
        return Figure(value, value - margin, value + margin, "bounded")

    return {
        "seat.1.win.perfect": bounded(0.5),
        "seat.2.win.perfect": bounded(0.5),
        "lying.value.perfect": bounded(0.09),
        "lying.free_win.perfect": exact(0.5),
        "lying.honest_win.perfect": bounded(0.41),
    }


def test_the_figures_are_those_planted_and_lead_the_verdict():
    result = analysed(first=(0.03, 0.03))
    metrics = result.featured.metrics
    planted = {
        WORTH: 0.06,
        "lying.free_win.strong": 0.25,
        "lying.honest_win.strong": 0.19,
        "lying.rate.strong": 0.3,
        "seat.1.win.strong": 0.28,
        "seat.gap.strong": 0.04,
        "unfinished.strong": 0,
        "skill.strong_weakness": 0.01,
    }
    for name, truth in planted.items():
        assert metrics[name].value == pytest.approx(truth, abs=0.008), name
        assert (metrics[name].method, metrics[name].trainings) == ("simulated", 2)
    assert "lying.false_rate.strong" not in metrics
    assert metrics.keys() <= result.declared.keys()
    verdict = on("Lying", result)
    assert verdict.answer == "Lying pays"
    assert verdict.sentences[0].startswith("Among 4 strong players, one who is free to lie wins")
    assert "A fair share is 25%" in verdict.sentences[0]
    assert "never adapt" in verdict.sentences[1]
    worth, lies, *_ = (each.exhibit.title for each in parts(as_shown(result), {})["lying"].exhibits)
    assert worth.startswith("With 4 players, lying pays a strong player among strong")
    assert lies.startswith("Big lies get ")


@pytest.mark.parametrize(
    ("plan", "why", "seats_too"),
    [
        ({"rival": 0.15}, "A rival trained against the strong players gains 15 in 100", True),
        ({"worth": (0.02, -0.02)}, "trainings disagree", False),
        ({"worth": (0.03, 0.11)}, "trainings disagree", False),
        ({"stalls": (0.1, 0.1)}, "of matches hit the cap", True),
        ({"over_random": 0}, "do not clearly beat random ones", True),
        ({"rival": (0.15, 0)}, "so they have more to learn", True),
        ({"rival": (0.05, -0.1)}, "failed to learn", True),
        ({"honest_stalls": 0.2}, "of whom one is honest", False),
        ({"worth": (-0.03, -0.03), "players": 2}, "cannot be true with two players", True),
    ],
)
def test_each_cause_of_doubt_stands_in_place_of_the_number(plan, why, seats_too):
    result = analysed(**plan)
    metrics, verdict = result.featured.metrics, on("Lying", result)
    assert {metrics[f"lying.{n}.strong"].method for n in ("value", "rate")} == {"approximate"}
    assert (metrics["seat.gap.strong"].method == "approximate") == seats_too
    assert metrics["skill.strong_weakness"].method == "simulated"
    assert verdict.answer == "Not settled"
    assert why in verdict.text
    assert "everyday lying" in verdict.text
    page = render_page(result)
    assert "Not settled: big lies get caught" in page
    assert "strong players, what lying is worth is not settled" in page
    document = result_document(result)
    validate(document, schema("result"))
    assert why in document["tables"][str(result.featured.players)]["metrics"][WORTH]["not_settled"]


@pytest.mark.parametrize(
    ("effort", "advice"),
    [("quick", "--effort normal"), ("normal", "--effort thorough"), ("thorough", "No greater")],
)
def test_doubt_names_the_next_effort(effort, advice):
    assert advice in on("Lying", analysed(effort=effort, rival=0.2)).text


def test_matches_that_are_lost_raise_no_doubt_and_shrink_the_share():
    metrics = analysed(lost=0.2).featured.metrics
    assert metrics[WORTH].method == "simulated"
    assert metrics["lying.free_win.strong"].value == pytest.approx(0.2, abs=0.003)


def test_with_more_than_two_a_loss_is_told_with_a_caution():
    result = analysed(worth=(-0.03, -0.03))
    assert result.featured.metrics[WORTH].high < 0
    assert "3 fewer matches in 100" in on("Lying", result).text
    assert "too little training" in on("Lying", result).text


@pytest.mark.parametrize(
    ("change", "the_games"),
    [
        ({}, True),
        ({"stalls": (0.9, 0)}, False),
        ({"rival": 0.2}, False),
        ({"over_random": 0}, False),
        ({"random_stalls": 0.5}, False),
    ],
)
def test_a_stall_is_blamed_on_the_game_only_when_the_learner_is_cleared(change, the_games):
    result = analysed(**{"stalls": (0.9, 0.9), **change})
    assert bool(finding("stalls", result)) == the_games
    assert ("fault of the training" in on("Lying", result).text) != the_games


def test_a_game_without_claims_still_gets_seats_and_the_audit():
    result = analysed(claims=False, first=(0.1, -0.1))
    assert not [name for name in result.featured.metrics if name.startswith("lying")]
    assert "skill.strong_weakness" in result.featured.metrics
    assert "not settled. Separate trainings disagree on the seats" in on("Fairness", result).text


def test_tight_bounds_stand_in_for_training_and_are_found_once():
    asked = Counter()
    result = analysed(2, perfect=solved(), asked=asked)
    assert result.featured.metrics[WORTH] == solved()["lying.value.perfect"]
    assert result.featured.metrics["seat.gap.strong"].high == pytest.approx(0.02)
    assert (asked["perfect", 2], asked["adapted", 2]) == (1, 0)
    assert on("Lying", result).text.count("perfect") == 1


@pytest.mark.parametrize(
    "plan", [{"perfect": solved(0.05)}, {"perfect": solved(), "heeds_solver": False}]
)
def test_loose_bounds_or_a_setting_leave_it_to_training(plan):
    assert analysed(2, **plan).featured.metrics[WORTH].method == "simulated"


def test_costly_studies_are_made_at_two_sizes_unless_asked_for():
    def sizes(result, study):
        return [players for players, table in result.tables.items() if study in table.studies]

    usual = analysed("2-5")
    assert sizes(usual, "adapted") == sizes(usual, "expert:typical") == [2, 4]
    assert (sizes(usual, "lies"), sizes(usual, "matches")) == ([4], [2, 3, 4, 5])
    assert "for 3 and 5 players. Use --players 3" in untrained_note(usual)
    for result in (analysed("2-5", "thorough"), analysed("2-5", metrics=[WORTH])):
        assert (sizes(result, "adapted"), untrained_note(result)) == ([2, 3, 4, 5], "")


def test_variants_train_nobody():
    class Untrainable(Adapting):
        def best_replies(self, table, *, honest):
            raise AssertionError

    variants.assumptions(analyst_of(Plan(), kind=Untrainable), coin_rules(players=2), 2)


@pytest.mark.parametrize(
    ("plan", "answer"),
    [
        ({"casual_first": 0.15, "first": (0.15, 0.15)}, "Unfair seats"),
        ({"casual_first": 0.15}, "Depends on how people play"),
        ({"first": (0.15, 0.15)}, "Depends on how people play"),
        ({"casual_first": 0.15, "first": (0.15, 0.15), "rival": 0.2}, "May be unfair"),
        ({}, "Near fair"),
    ],
)
def test_seats_are_unfair_only_for_both_kinds_of_player(plan, answer):
    result = analysed(**plan)
    assert on("Fairness", result).answer == answer
    assert bool(finding("unfair", result)) == (answer == "Unfair seats")


def test_a_proved_gap_leads_where_the_casual_one_is_unclear():
    proved = solved() | {"seat.1.win.perfect": exact(1), "seat.2.win.perfect": exact(0)}
    result = analysed(2, casual_first=0.025, perfect=proved)
    assert on("Fairness", result).answer == "Unfair in perfect play"


@pytest.mark.parametrize("adapts", [True, False])
def test_a_duel_proved_fair_is_never_called_unfair(adapts):
    class Duel(Adapting):
        def _table(self, seats):
            return super()._table(seats) if self.players == 2 else (0, 0, 0)

    Duel.adapts = adapts
    verdict = on("Fairness", analysed("2-4", kind=Duel, casual_first=0.1, perfect=solved()))
    assert verdict.answer == "Near fair"
    assert "With 2 players, fairness depends on how people play" in verdict.text


def test_a_size_with_no_strong_players_is_not_called_unfair():
    verdict = on("Fairness", analysed("3-4", casual_first=0.15))
    assert "With 3 players the seats may be unfair" in verdict.text


@pytest.mark.parametrize(
    ("plan", "serious", "trains"),
    [
        ({"dull": (0.3, 0, 0)}, False, 0),
        ({"dull": (0.3, 0.2, 0)}, False, 1),
        ({"dull": (0.3, 0.2, 0.2)}, True, 1),
        ({"dull": (0.3, 0.2, 0.2), "rival": 0.2}, False, 0),
    ],
)
def test_a_dull_strategy_is_serious_only_if_it_outlasts_practice(plan, serious, trains):
    asked = Counter()
    assert finding("dull", analysed(asked=asked, **plan)).serious == serious
    assert asked["adapted_to"] == trains


def test_asking_for_the_dull_strategys_figure_gives_its_finding_too():
    assert finding("dull", analysed(metrics=["lying.dull_win"], dull=(0.3, 0.2, 0.2))).serious
    analyst = analyst_of(Plan(dull=(0.3, 0.2, 0.2)))
    checked = first_look(analyst, coin_rules(players=4), ["lying.dull_win"], [4])
    assert "dull" in [each.kind for each in gather_findings(checked)]


def test_a_search_on_the_dull_strategys_figure_trains_nobody():
    asked, condition = Counter(), (parse_requirement("lying.dull_win <= 30%"), 4)
    analyst = analyst_of(Plan(asked=asked, dull=(0.3, 0.2, 0.2)))
    [(_, outcome)] = judged(analyst, coin_rules(players=4), [condition], at_a_glance)
    assert outcome.figure.value == pytest.approx(0.55, abs=0.02)
    assert not asked


def compared(**after):
    sides = ((analyst_of(Plan()), 0.5), (analyst_of(Plan(**after)), 0.4))
    return compare_rules(*((each, coin_rules(players=4, heads=p)) for each, p in sides), None)


def test_compare_leads_lying_with_adapted_players():
    comparison = compared(worth=(0.12, 0.12))
    assert verdict_sentences(comparison)[1].startswith(
        "What lying gains among strong players rises by 6 matches in 100"
    )
    assert "luck of training. With only two trainings" in " ".join(cautions(comparison))


def test_compare_gives_no_change_that_is_not_settled():
    comparison = compared(worth=(0.12, 0.12), rival=0.2)
    assert verdict_sentences(comparison)[1].startswith("Not settled: the change in what lying")
    assert "Kind of table: strong players" not in render_comparison(comparison)


def test_what_is_not_settled_never_gates():
    analyst = analyst_of(Plan(rival=0.2))
    result = analyst.measure(coin_rules(players=4), [WORTH])
    [outcome] = Judge((analyst, result), None).outcomes(
        read_requirement(f"{WORTH} >= 0.5", "a test")
    )
    assert (outcome.verdict, outcome.status(strict=True)) == ("not judged", "warning")
    assert "not settled. A rival" in _remark(DesignCheck(result.rules.design.path), outcome).text


def test_the_length_comes_before_the_training_or_the_solver_ends():
    previews, seen = [], threading.Event()

    class Slow(Adapting):
        def perfect(self):
            assert self.players > 2 or seen.wait(20)
            return super().perfect()

        def rival(self):
            assert seen.wait(20)
            return super().rival()

    def preview(early):
        previews.append(early)
        seen.set()

    result = analyst_of(Plan(), kind=Slow).measure(coin_rules(players="2-4"), preview=preview)
    assert [on("Length", early) for early in previews] == [on("Length", result)]

"""What to try, in a full report."""

import shlex
from dataclasses import replace

import pytest

import bgb_analyse as bgb_api
from bgb_analyse.analysis.advice import Commands, advise
from bgb_analyse.analysis.evidence import Evidence, Finding
from bgb_analyse.analysis.figure import exact
from bgb_analyse.api.analyse import _commands
from bgb_analyse.api.understand import analyst_for
from bgb_analyse.common.commands import program
from tests.tweaks.test_schemas import validator
from tests.tweaks.test_tune import OPTIONS
from tests.tweaks.test_tune import laps as laps


def advice_for(path, **settings):
    return bgb_api.analyse(path, replace(OPTIONS, settings=settings, players=2)).advice


def words_of(advice):
    return shlex.split(advice.command.removeprefix(program()))


def test_a_long_game_is_told_a_measured_change(bgb, laps):
    [advice] = advice_for(laps, minutes=30)
    # 13 squares, twice round, with the detour and two players: 35, within a fifth of 30.
    assert advice.headline == "Try 13 in place of 40 for “Squares in a lap”."
    assert advice.detail == (
        "With 2 players, the average length of a match goes from 90 minutes to 35 minutes "
        "(sampled)."
    )
    assert words_of(advice)[0] == "compare"
    assert bgb(*words_of(advice)).code == 0


def test_a_change_that_only_helps_says_so(laps):
    [advice] = advice_for(laps, minutes=10)
    assert advice.headline.startswith("Try 10 in place of 40")
    assert advice.detail.endswith("That is not enough alone.")


def test_compare_is_not_offered_where_it_would_undo_the_readers_own_settings(laps):
    [advice] = advice_for(laps, minutes=30, detour=False)
    assert "compare" not in words_of(advice)
    assert {"detour=false", "goal=17"} <= {*words_of(advice)}


def test_matches_that_do_not_end_come_first(bgb, laps):
    first = advice_for(laps, jam=True, minutes=30)[0]
    assert first.headline == "Look for a change that makes matches end."
    done = bgb(*words_of(first))
    assert done.code == 0
    assert "1. Try dropping the rule that it jams" in done.out
    assert "from 50% to 0%" in done.out


def test_a_sound_game_is_told_the_next_step(bgb, laps):
    result = bgb_api.analyse(laps, replace(OPTIONS, settings={"minutes": 90}))
    timing, replay = result.advice
    assert ("--playtests" in timing.detail, timing.command) == (True, "")
    assert bgb(*words_of(replay)).code == 0
    document = bgb_api.result_document(result)
    validator("result").validate(document)
    assert document["advice"][1]["command"] == replay.command
    assert not bgb_api.analyse(laps, OPTIONS, metrics="seat.gap").advice


@pytest.mark.parametrize(
    ("figures", "finding", "headline", "rule"),
    [
        ({"lying.value.strong": 0}, "", "makes lying clearly pay", "lying.value.strong > 0"),
        ({}, "dull", "stops the dull strategy", "lying.dull_win <= 1.25 fair shares"),
        ({"first_out.wait.mean": 9}, "", "shortens the wait", "first_out.wait.mean <= 5"),
        ({"seat.gap": 0.3, "seat.gap.strong": 0.3}, "", "evens the seats", "seat.gap <= 5%"),
        ({}, "flip:length.minutes.mean", "Time a few real matches", ""),
    ],
)
def test_what_would_need_training_is_offered_as_a_search(laps, figures, finding, headline, rule):
    result = bgb_api.analyse(laps, replace(OPTIONS, players=2))
    added = Evidence({name: exact(value) for name, value in figures.items()})
    table = replace(result.featured, studies={**result.featured.studies, "added": added})
    result = replace(result, tables={2: table}, findings=(Finding(finding, "", serious=True),))
    analyst = analyst_for(result.rules, OPTIONS)
    slow = replace(analyst, model=replace(analyst.model, version="a plugin"))
    [advice] = advise(slow, result, Commands(str, str, str))
    assert headline in advice.headline
    assert advice.command == (rule and f"{rule} for 2 players")
    assert "goes from" not in advice.detail


@pytest.mark.slow
@pytest.mark.parametrize("aim", ["makes lying clearly pay", "stops the dull strategy"])
def test_the_searches_that_are_offered_on_lying_run(bgb, examples, aim):
    options = bgb_api.Options(settings={"dice": 1, "faces": 3}, players=2, effort="quick")
    result = bgb_api.analyse(examples / "liars_dice.md", options, metrics="seat.gap")
    added = Evidence({"lying.value.strong": exact(0)})
    table = replace(result.featured, studies={**result.featured.studies, "added": added})
    result = replace(
        result,
        rules=result.rules.changed({"minutes": 1}),
        tables={2: table},
        findings=(Finding("dull", "", serious=True),) * ("dull" in aim),
    )
    analyst = analyst_for(result.rules, options)
    slow = replace(analyst, model=replace(analyst.model, version="a plugin"))
    offered = advise(slow, result, _commands(result.rules, options))
    [advice] = (each for each in offered if aim in each.headline)
    done = bgb(*words_of(advice), "--tries", 2, "--vary", "faces=2,4")
    assert done.code in (0, 1)
    assert words_of(advice)[words_of(advice).index("--also") + 1].split(" for ")[0] in done.out
    assert "Met: unfinished <= 0.1%" in done.out


@pytest.mark.slow
def test_advice_on_a_real_game_holds_up(examples):
    options = bgb_api.Options(settings={"minutes": 5}, players=2, effort="quick")
    advice = bgb_api.analyse(examples / "snakes.md", options).advice[0]
    length = int(advice.headline.removeprefix("Try putting the finish at ").rstrip("."))
    changed = replace(options, settings={"length": length})
    result = bgb_api.analyse(examples / "snakes.md", changed, metrics="length.minutes.mean")
    minutes = result.tables[2].metrics["length.minutes.mean"]
    assert minutes.method == "exact"
    assert 5 / 1.2 <= minutes.value <= 5 * 1.2


@pytest.mark.slow
def test_advice_and_its_finding_give_one_figure_one_value(examples):
    options = bgb_api.Options(players=6, effort="quick")
    result = bgb_api.analyse(examples / "liars_dice.md", options)
    [wait] = (finding.detail for finding in result.findings if finding.kind == "long-wait")
    [advice] = (each.detail for each in result.advice if "the wait" in each.detail)
    assert wait.split("watch for ")[1].split()[0] == advice.split("from ")[1].split()[0]

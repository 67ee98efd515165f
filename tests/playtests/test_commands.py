"""--playtests with each command, on a race whose length is known without the analyser."""

import json
from dataclasses import replace
from pathlib import Path
from types import SimpleNamespace

import pytest
from jsonschema import validate

from bgb_analyse import Options, analyse, compare, explain, sweep
from bgb_analyse.api.analyse import command_to_show
from bgb_analyse.api.understand import analyst_for
from bgb_analyse.cli import run
from bgb_analyse.common.files import schema

# Every match has `laps` throws for each player, at 5 seconds each until it is fitted.
LAPS = """\
game("Laps", players=(2, 4))
laps = setting(12, "Throws for each player", between=(1, 60))
for lap in range(laps):
    for p in players:
        turn(p)
        roll(2)
win(players[roll(len(players)) - 1])
"""
FEW = {"players": 2, "effort": "quick", "matches": 2000}
FLAGS = "--players", 2, "--effort", "quick", "--matches", 2000, "--playtests", "real.csv"
MEAN = "length.minutes.mean"


def minutes(players, seconds, laps=12):
    return (players * laps + 1) * seconds / 60


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("laps.rules").write_text(LAPS)
    Path("laps.rules.toml").write_text("minutes = 4")
    rows = (f"{n},{minutes(n, 10)},{winner}" for n in (2, 3) for winner in (1, 2, 1, 2))
    Path("real.csv").write_text("\n".join(["players,minutes,winner", *rows]))


@pytest.fixture
def bgb(capsys):
    def command(*words):
        code = run([str(word) for word in words])
        out, err = capsys.readouterr()
        return SimpleNamespace(code=code, out=out, err=err)

    return command


def test_the_pace_is_recovered_and_minutes_alone_are_no_longer_exact():
    result = analyse("laps.rules", Options(**FEW | {"players": 4}, playtests="real.csv"))
    metrics, fit = result.featured.metrics, result.rules.playtests
    assert result.rules.fitted_paces == {"pace.throw": 10}
    assert (fit.matches, fit.sizes) == (8, (2, 3))
    for name in (MEAN, "length.minutes.p90"):
        time = metrics[name]
        assert (time.value, time.method) == (pytest.approx(minutes(4, 10)), "simulated")
        assert time.high / time.low == pytest.approx(fit.high / fit.low)
    assert metrics["length.turns.mean"].method == "exact"


def test_every_output_says_that_it_is_fitted_and_cites_no_agreement(bgb):
    done = bgb("laps.rules", *FLAGS, "-v", "-o", "page.html", "--json", "result.json")
    short = bgb("laps.rules", *FLAGS, "-o", "page.html").out
    page = Path("page.html").read_text().partition("<main")[2].partition("</main>")[0]
    for text in (done.out, short, page):
        assert "fitted to 8 playtests" in text
        assert "The winners of 8 playtests fit the predicted seats, but so few show little" in text
        assert not any(
            words in text for words in ("assumed pace", "near enough the", "which is near")
        )
    explained = " ".join(bgb("explain", "laps.rules", *FLAGS).out.split())
    assert "pace.throw 10.0 fitted to 8 matches in real.csv" in explained
    document = json.loads(Path("result.json").read_text())
    validate(document, schema("result"))
    assert document["settings"]["pace.throw"]["source"] == "fitted"
    assert document["playtests"]["factor"]["value"] == pytest.approx(2)
    assert document["playtests"]["winners"]["won"] == [4, 4, 0]


def test_winners_that_do_not_fit_are_a_finding(bgb):
    Path("real.csv").write_text("players,minutes,winner\n" + "2,4,Seat 2\n" * 12)
    assert "The winners of 12 playtests do not fit" in bgb("laps.rules", *FLAGS).out


def test_a_fitted_pace_is_no_longer_a_guess(examples):
    options = Options(**FEW, playtests=examples / "playtests.csv")
    guessed, fitted = (
        {guess.name for guess in explain(examples / "snakes.md", each).guesses()}
        for each in (options.unfitted, options)
    )
    assert guessed - fitted == {"pace.throw"}


def test_a_pace_that_the_designer_set_is_kept(examples):
    dice = examples / "liars_dice.md"
    paces = {"pace.bid": 12, "pace.reveal": 30}
    real = analyse(dice, Options(**FEW, settings=paces), metrics=MEAN).featured.metrics[MEAN]
    Path("real.csv").write_text(f"players,minutes\n2,{real.value}")
    rules = explain(dice, Options(**FEW, settings={"pace.reveal": 30}, playtests="real.csv"))
    assert rules.values["pace.reveal"] == 30
    assert rules.fitted_paces == {"pace.bid": pytest.approx(12, rel=0.05)}


@pytest.mark.slow
def test_the_minutes_of_a_real_game_hold_the_true_ones_19_times_in_20(examples):
    """Five matches of a race with a long tail, played on another seed at 9 seconds a throw."""
    snakes, options = examples / "snakes.md", Options(**FEW | {"players": 3})
    truth = explain(snakes, replace(options, settings={"pace.throw": 9}))
    analyst = analyst_for(truth, options)
    true = analyst.table(truth, 3, ["chain"]).metrics[MEAN].value
    game = analyst.game(truth, 2)
    parts = game.play([game.player("typical")] * 2, 99, range(1000)).lengths["seconds"]
    held = []
    for real in (parts @ [1, *game.paces.values()] / 60).reshape(-1, 5):
        Path("real.csv").write_text("players,minutes\n" + "".join(f"2,{x:.2f}\n" for x in real))
        rules = explain(snakes, replace(options, playtests="real.csv"))
        time = analyst.table(rules, 3, ["matches"]).metrics[MEAN]
        held.append(time.low <= true <= time.high)
    assert sum(held) >= 0.93 * len(held)


def test_a_tweak_keeps_the_pace_of_the_game_that_was_played():
    options = Options(**FEW, playtests="real.csv", settings={"laps": 13})
    comparison = compare("laps.rules", options=options, metrics=MEAN)
    before, after = (side.featured.metrics[MEAN] for side in (comparison.before, comparison.after))
    assert (before.value, after.value) == pytest.approx((minutes(2, 10), minutes(2, 10, 13)))
    assert after.low < before.value and (after - before).low > 0.25  # a third of a minute
    swept = sweep("laps.rules", {"laps": [6, 24]}, Options(**FEW, playtests="real.csv"))
    found = [point.tables[2].metrics[MEAN].value for point in swept.points]
    assert found == pytest.approx([minutes(2, 10, 6), minutes(2, 10, 24)])


@pytest.mark.parametrize("words", [["compare", "--set", "laps=3"], ["sweep", "--vary", "laps=3,4"]])
def test_a_comparison_and_a_sweep_say_that_the_pace_is_fitted(bgb, words):
    done = bgb(*words, "laps.rules", *FLAGS, "-o", "page.html")
    assert "The pace is fitted to 8 matches in real.csv" in done.out
    assert "assumed pace" not in Path("page.html").read_text()


def test_a_printed_command_never_fits_the_pace_to_the_change_that_it_shows():
    options = Options(**FEW, playtests="real.csv", settings={"laps": 12})
    command = command_to_show(explain("laps.rules", options), options, {"laps": 6})
    assert "--set pace.throw=10" in command and "--playtests" not in command


def test_a_setting_on_the_command_line_is_said_to_count_as_played(bgb):
    assert "used your --set of laps" in bgb("laps.rules", *FLAGS, "--set", "laps=6").out


def test_check_and_tune_judge_the_fitted_minutes(bgb):
    rule = "--require", f"{MEAN}<=3"
    assert bgb("check", "laps.rules", *FLAGS[:-2], *rule).code == 0
    assert bgb("check", "laps.rules", *FLAGS, *rule).code == 1
    assert "More playtests" in bgb("check", "laps.rules", *FLAGS, "--require", f"{MEAN}<=4.2").out
    tuned = bgb("tune", "laps.rules", *FLAGS, *rule, "--vary", "laps=6,10")
    assert tuned.code == 0 and "laps=6" in tuned.out and "laps=10" not in tuned.out


@pytest.mark.parametrize(
    ("words", "said"),
    [
        (["laps.rules", "--set", "pace.throw=7"], "Every pace is set"),
        (["laps.rules", "laps.rules"], "just one design"),
        (["check", "."], "just one design"),
        (["laps.rules", "-o", "real.csv"], "never overwritten"),
        (["explain", "laps.rules", "--json", "real.csv"], "never overwritten"),
        (["compare", "laps.rules", "--set", "laps=3", "-o", "real.csv"], "never overwritten"),
        (["sweep", "laps.rules", "--vary", "laps=1,2", "-o", "real.html"], "never overwritten"),
        (["check", "laps.rules", "--junit", "real.csv"], "never overwritten"),
        (["tune", "laps.rules", "-o", "real.csv"], "never overwritten"),
    ],
)
def test_misuse_is_refused_and_the_playtests_are_kept(bgb, words, said):
    kept = Path("real.csv").read_bytes()
    done = bgb(*words, *FLAGS)
    assert (done.code, said in done.err) == (2, True), done.err
    assert Path("real.csv").read_bytes() == kept


def test_a_table_size_that_the_rules_forbid_is_a_bad_row(bgb):
    Path("real.csv").write_text("players,minutes\n2,4\n5,9\n")
    assert "Row 3: players is 5, but these rules are for 2 to 4" in bgb("laps.rules", *FLAGS).err

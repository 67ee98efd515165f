import json
import re

import pytest

from bgb_analyse.analysis.figure import Figure, approximate
from bgb_analyse.api.compare import compare
from bgb_analyse.api.options import Options
from bgb_analyse.report.comparison import change_in_words


def test_a_tweak_is_told_in_sentences_and_as_json(bgb, coins, tmp_path):
    done = bgb("compare", coins(), "--set", "heads=0.25", "--players", 2, "--json", "-")
    document = json.loads(done.out)
    change = document["changes"]["2"]["length.turns.mean"]
    assert done.code == 0
    assert change["low"] < 4 - 2 < change["high"]
    assert document["rule_changes"] == [{"setting": "heads", "before": 0.5, "after": 0.25}]
    assert list(document["before"]["tables"]) == list(document["after"]["tables"]) == ["2"]
    assert document["schema_version"] == 1
    assert re.search(r"A 2-player match is (1\.0|0\.9\d) minutes longer \(sampled: ", done.err)
    assert "<code>heads: 0.5 → 0.25" in (tmp_path / "reports/coins.compare.html").read_text("utf-8")


def test_a_design_does_not_differ_from_itself(bgb, coins):
    done = bgb("compare", coins(), coins(), "--json", "-")
    changes = [c for table in json.loads(done.out)["changes"].values() for c in table.values()]
    assert {(c["value"], c["low"], c["high"], c["clear"]) for c in changes} == {(0, 0, 0, False)}
    assert "No change" in done.err


def test_a_difference_inside_the_noise_is_no_clear_change(bgb, coins):
    done = bgb("compare", coins(), "--set", "heads=0.50001", "--metric", "seat.gap")
    assert "No clear change in the average length of a match" in done.out
    assert "longer" not in done.out
    assert "shorter" not in done.out


def test_with_two_files_settings_apply_to_both(coins):
    files = coins("old.md"), coins("new.md", "table.bonus = 0.6\nplayers = '3-4'")
    comparison = compare(*files, options=Options(settings={"heads": 0.2}), metrics=["seat.gap"])
    assert [change.name for change in comparison.rule_changes] == ["table.bonus"]
    assert list(comparison.changes) == [3]
    assert "2 and 4 players" in comparison.notes[0]
    assert "applies to both" in comparison.notes[1]


def test_a_rules_file_is_the_tweak_when_there_is_no_other(coins, tmp_path):
    (tmp_path / "try.toml").write_text("heads = 0.4")
    comparison = compare(
        coins(), options=Options(rules=tmp_path / "try.toml"), metrics=["seat.gap"]
    )
    assert [(c.before, c.after) for c in comparison.rule_changes] == [(0.5, 0.4)]


@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        ([], "nothing to compare"),
        (["--set", "head=0.2"], "Did you mean 'heads'"),
        (["--set", "heads=0.2", "--metric", "seat.gpa"], "Did you mean 'seat.gap'"),
        (
            ["--set", "heads=0.2", "--metric", "length.cards.mean"],
            "Choose from: length.minutes.mean, ",
        ),
        (["--set", "heads=0.2", "-o", "coins.md"], "never overwritten"),
        (["other.md"], "no table size in common"),
    ],
)
def test_bad_input_exits_2(bgb, coins, words, complaint):
    coins("other.md", "players = 5")
    done = bgb("compare", coins(), *words)
    assert (done.code, complaint in done.err) == (2, True), done.err


@pytest.mark.slow
def test_a_changed_meaning_of_honest_is_said(bgb, examples):
    quick = ["--players", 2, "--effort", "quick", "--metric", "length.minutes.mean"]
    wild = bgb("compare", examples / "liars_dice.md", "--set", "wild_ones=true", *quick).out
    assert "alters what counts as honest" in wild
    assert "claims that are in fact false" in wild.split("Note:")[0]
    assert "honest" not in bgb("compare", examples / "liars_dice.md", "--set", "dice=2", *quick).out


def test_exact_figures_differ_exactly(tmp_path):
    """Alone, with a coin that moves one square or none, each square takes two turns."""
    (tmp_path / "walk.md").write_text("A walk")
    (tmp_path / "walk.rules.toml").write_text('model = "track"\nlength = 5\nthrow = [0, 1]')
    options = Options(settings={"length": 8}, players=1, effort="quick")
    comparison = compare(tmp_path / "walk.md", options=options, metrics=["length.turns.mean"])
    change = comparison.changes[1]["length.turns.mean"]
    assert (change.value, change.method) == (pytest.approx(6), "exact")


def test_words_never_contradict_the_verdict():
    tiny = Figure(0.0004, 0.0001, 0.0007, "simulated")
    assert change_in_words(tiny, "minutes").startswith("+0.0004 minutes (sampled: +0.0001 to ")
    assert change_in_words(Figure(0.02, -0.01, 0.05, "bounded"), "chance").startswith("no clear")
    assert change_in_words(approximate(0.2), "chance") == "+20 in 100 (rough estimate)"


@pytest.mark.parametrize(
    ("tweak", "words", "said"),
    [
        (
            "table.bonus = 0.6",
            [],
            "on the second side, so this also measures the loss of its settings: heads.",
        ),
        ("table.bonus = 0.6", ["--set", "table.bonus=0.4"], "on both sides"),
        ("table.bonus = 0.6", ["other.md"], "so the figures are without its settings: heads."),
        ("table.bonus = 0.6\nheads = 0.3", [], ""),
        ("head = 0.3", [], "on the second side"),
    ],
)
def test_a_rules_file_that_puts_another_aside_says_so(bgb, coins, tmp_path, tweak, words, said):
    (tmp_path / "try.toml").write_text(tweak)
    design, _ = coins(rules="heads = 0.25"), coins("other.md")
    cheap = ["--metric", "seat.gap", "--matches", 400, "--players", 2]
    done = bgb("compare", design, *words, "--rules", "try.toml", *cheap)
    assert ("try.toml replaces coins.rules.toml" in done.out + done.err) == bool(said)
    assert said in done.out + done.err


def test_findings_that_appear_or_go_are_told(bgb, coins, tmp_path):
    """A loaded coin is no gain where every coin is as good."""
    files = coins("even.md", "heads = 0.95"), coins("dull.md", "heads = 0.2")
    cheap = ["--players", 2, "--effort", "quick", "--matches", 400, "--json", "-", "-o", "out.html"]
    for sides, key, word in ((files, "appeared", "New"), (files[::-1], "gone", "Gone")):
        done = bgb("compare", *sides, *cheap)
        assert "dull" in [each["kind"] for each in json.loads(done.out)["findings"][key]]
        assert f"{word}: A dull strategy" in done.err
        assert f"{word}</span> <strong>A dull" in (tmp_path / "out.html").read_text("utf-8")

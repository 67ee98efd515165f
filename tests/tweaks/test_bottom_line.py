"""What `compare` and `sweep` conclude, on games whose answers are known."""

import json
import re
from decimal import Decimal

import pytest

from bgb_analyse.analysis.aims import judged_aims
from bgb_analyse.api.compare import compare
from bgb_analyse.api.options import Options
from bgb_analyse.report.comparison import bottom_line, cautions, comparison_lines
from bgb_analyse.report.comparison_page import render_comparison

LENGTH = "length.minutes.mean"


def ways(design, heads):
    """A match takes half a minute for each toss until the first head."""
    options = Options(settings={"heads": heads}, players=2, matches=4_000)
    comparison = compare(design, options=options, metrics=[LENGTH])
    return {aim.words: way for aim, way in judged_aims(comparison)}


@pytest.mark.parametrize(
    ("minutes", "heads", "way"),
    [
        (4, 0.25, "nearer"),  # from 1 minute to 2
        (4, 0.1, "nearer"),  # to 5: past it, but by less
        (2, 0.1, "further"),  # past it, and by more
        (4, 0.9, "further"),
        (4, 0.50001, "unclear"),
    ],
)
def test_length_is_judged_by_the_stated_minutes(coins, minutes, heads, way):
    found = ways(coins(rules=f"minutes = {minutes}"), heads)
    assert found[f"the stated {minutes} minutes"] == way


@pytest.mark.parametrize(
    ("heads", "heading", "both_fit"),
    [(0.47, "Still met, or unchanged", True), (0.38, "Further", True), (0.25, "Further", False)],
)
def test_lengths_that_both_fit_the_time_are_said_to(coins, heads, heading, both_fit):
    """From 1 minute to 1.06, 1.32 and 2."""
    options = Options(settings={"heads": heads}, players=2, matches=20_000)
    comparison = compare(coins(rules="minutes = 1"), options=options, metrics=[LENGTH])
    assert comparison.changes[2][LENGTH].low > 0
    [line] = (line for line in dict(bottom_line(comparison))[heading] if "stated" in line)
    assert line.endswith("; both are near enough.") == both_fit


def test_a_designs_own_rules_are_its_aims(coins):
    rules = {
        "length.turns.mean >= 5": "nearer",  # from 2 to 4
        "length.turns.mean <= 3": "further",
        "length.turns.mean <= 9": "same",
        "change(length.turns.mean) <= 10%": "further",
        "seat.gap <= 0.01": "nearer",  # from 1/3 to 1/7
    }
    found = ways(coins(rules=f"require = {json.dumps([*rules, 'seat.gpa < 1'])}"), 0.25)
    assert found == rules | {"seat.gpa < 1, which `check` refuses": "unclear"}


def test_the_terminal_the_page_and_the_json_end_alike(bgb, coins, tmp_path):
    words = ["--set", "heads=0.25", "--players", 2, "--metric", LENGTH, "--json", "-"]
    done = bgb("compare", coins(rules="minutes = 0.5"), *words)
    found = json.loads(done.out)["bottom_line"]
    [nearer], [further] = found["nearer"], found["further"]
    assert re.search(r"from 3\d to 1\d in 100 \(sampled\)\. Aim: fair seats\.$", nearer)
    assert further.endswith("Aim: the stated 0.5 minutes.")
    ending = done.err.partition("Bottom line")[2].splitlines()
    assert [line.strip() for line in ending[1:-1]] == ["Nearer:", nearer, "Further:", further]
    assert further in (tmp_path / "reports/coins.compare.html").read_text("utf-8")
    sums = re.findall(r"(?:is|by) ([\d.]+) [^(]*\([^)]*\), from ([\d.]+)\D+([\d.]+)", done.err)
    assert len(sums) == 2
    assert all(abs(Decimal(a) - Decimal(b)) == Decimal(by) for by, a, b in sums)


@pytest.mark.slow
def test_a_game_that_is_never_won_has_no_gap_and_no_doubt_about_it(tmp_path):
    """Throws of 2 alone never land on square 5."""
    (tmp_path / "walk.md").write_text("A walk")
    rules = 'model = "track"\nlength = 4\nthrow = [0, 2]\nfinish = "stay"'
    (tmp_path / "walk.rules.toml").write_text(rules)
    options = Options(settings={"length": 5}, players=2, effort="quick", matches=40)
    comparison = compare(tmp_path / "walk.md", options=options, metrics=[LENGTH])
    groups = dict(bottom_line(comparison))
    assert groups["Further"] == [
        "The chance that a match does not finish: from 0% to 100% (exact). Aim: matches finish."
    ]
    assert all("to no figure" in line for line in groups["Unclear"]) and "Nearer" not in groups
    assert any("New, serious" in line for line in comparison_lines(comparison))
    assert not any("by chance" in caution for caution in cautions(comparison))
    [row, *_] = re.findall(
        r"Gap between the best seat.*?</tr>", render_comparison(comparison), re.S
    )
    assert 'data-column="After">none<' in row


@pytest.mark.parametrize(("goal", "second"), [("3.6", True), ("4.5", False)])
def test_a_sweep_says_how_far_it_misses_and_who_is_close(bgb, coins, tmp_path, goal, second):
    """Matches average 1 / heads turns: 3.85, 3.33 and 2, or 4 and 2."""
    heads = "0.26,0.3,0.5" if second else "0.25,0.5"
    words = ["--vary", f"heads={heads}", "--players", 2, "--target", f"length.turns.mean={goal}"]
    text = bgb("sweep", coins(), *words, "--matches", 40_000).out
    told = re.search(r"gives ([\d.]+) \([^)]*\), ([\d.]+) (\w+) the target", text)
    assert abs(Decimal(told[1]) - Decimal(goal)) == Decimal(told[2])
    assert float(told[2]) == pytest.approx(0.25 if second else 0.5, abs=0.06)
    if second:
        assert re.search(r"Close behind.*: heads=0\.(3|26) gives", text)
    else:
        assert told[3] == "under" and "Close behind" not in text
    page = (tmp_path / "reports/coins.sweep.html").read_text("utf-8").partition("<main>")[2]
    assert "length.turns.mean" not in text + page.partition("<h2>Method")[0]
    assert "verage turns in a match" in text

import re
from dataclasses import replace
from itertools import pairwise
from math import dist

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from markupsafe import escape
from msgspec import structs

from bgb_analyse.analysis.evidence import Distribution, Evidence, Square
from bgb_analyse.analysis.figure import METHODS, Figure, approximate, exact
from bgb_analyse.analysis.result import Advice, Table
from bgb_analyse.api.options import Options
from bgb_analyse.api.understand import explain
from bgb_analyse.models import MODELS
from bgb_analyse.report.board import WIDTH, draw_board, key_to_labels
from bgb_analyse.report.charts import length_chart
from bgb_analyse.report.page import render_page
from bgb_analyse.report.verdicts import verdicts
from tests.report.made_up import AS_TYPED, HOSTILE, board, exhibits, full_result, result_of, sampled


def body(result):
    return render_page(result).partition("<main>")[2].partition("</main>")[0]


def test_the_sections_come_in_the_readers_order():
    sections = re.findall(r'<section id="(\w+)"', body(full_result()))
    assert " ".join(sections) == "verdicts findings length lying fairness progress rules method"


def test_what_was_not_read_comes_before_the_verdicts():
    top = body(full_result()).partition('id="verdicts"')[0]
    assert "Partly understood" in top
    assert "line 12: not understood" in top
    assert "Our game: Bluff" in top


def test_the_page_opens_with_the_gravest_finding_and_the_first_advice():
    advice = (Advice("Try 4 dice.", "It is shorter.", "run this"), Advice("Read one match."))
    top = body(replace(full_result(), advice=advice)).partition('id="length"')[0]
    findings, tips = (top.partition(f'id="{name}"')[2] for name in ("findings", "advice"))
    assert "serious" in findings.partition("1 more finding")[0]
    assert "<pre>run this</pre>" in tips.partition("1 more idea")[0]
    assert "Read one match." in tips.partition("1 more idea")[2]


def test_which_lies_pay_leads_its_section_and_says_where_it_was_studied():
    result, picture = full_result(), structs.replace(exhibits()[1], title="Small lies pay")
    lies = Evidence(exhibits=(picture,), paying_lies="Only small lies pay (sampled).")
    table = replace(result.featured, studies={**result.featured.studies, "lies": lies})
    page = body(replace(result, tables={**result.tables, 4: table}))
    top = page.partition('id="findings"')[0]
    assert (top.count(lies.paying_lies), top.count("Studied with 4 players.")) == (5, 4)
    lead = page.partition('id="lying"')[2].partition("<details")[0]
    assert "<h3>Small lies pay</h3>" in lead
    assert "studied with 4 players only" in lead


def test_a_page_has_one_good_player():
    wins = {"lying.free_win.typical": 0.78, "skill.strong_win": 0.46, "skill.random_win": 0.03}
    figures = {name: sampled(win) for name, win in (wins | {"skill.edge": 0.43}).items()}
    page = body(result_of(figures))
    assert "a strong player wins 75 more matches in 100 than a random one" in page
    assert "46%" not in page
    del figures["lying.free_win.typical"]
    assert "wins 43 more matches in 100" in body(result_of(figures))


def test_a_figure_that_gains_a_digit_has_it_everywhere():
    seats = {"seat.1.win": sampled(0.5238, 0.0004), "seat.2.win": sampled(0.4748, 0.0004)}
    figures = {"seat.gap": sampled(0.049, 0.0008), "length.minutes.mean": exact(6.55)}
    page = body(result_of(seats | figures, players=2, minutes=10))
    assert {*re.findall(r"\b6(?:\.\d+)? minutes", page)} == {"6.6 minutes"}
    assert {*re.findall(r"(?<!to )\b5[23][\d.]*%", page)} == {"52.4%"}


def test_settings_carry_their_quoted_line_and_a_models_own_metrics_show():
    page = body(full_result())
    assert "stated on line 7: “The board is Bluff”" in page
    assert "Chance that the supply runs dry" in page.partition('id="rules"')[0]
    assert page.count("Noted: Bluff") == 1


def test_hostile_text_is_escaped_everywhere():
    page = body(full_result(HOSTILE))
    assert str(escape(AS_TYPED)) in page
    assert not any(raw in page for raw in ("<b>", "<img", "<script>", "\x1b"))


def test_plotly_is_embedded_once_and_only_for_a_chart():
    assert render_page(full_result()).count("* plotly.js v") == 1
    assert "<script" not in render_page(result_of({}))


@pytest.mark.parametrize(
    ("chain", "words"),
    [(exact(30.05), "agree on"), (exact(33), "differ on"), (approximate(25), "simplifies")],
)
def test_the_chain_stands_beside_the_matches(chain, words):
    figures = {"matches": sampled(30, 0.1), "chain": chain}
    studies = {name: Evidence({"length.turns.mean": figure}) for name, figure in figures.items()}
    assert words in body(replace(result_of({}), tables={4: Table(4, studies)}))


@pytest.mark.parametrize(("minutes", "words"), [(0.25, "15 seconds"), (12.3, "12 minutes")])
def test_a_short_wait_is_told_in_seconds(minutes, words):
    assert f"waits {words} between" in body(result_of({"waiting.minutes.mean": exact(minutes)}))


def test_an_exact_spread_is_drawn_in_place_of_a_sampled_one():
    p90 = {"length.minutes.p90": exact(5)}
    studies = {
        name: Evidence(p90, {"length.minutes": Distribution((4, 5), (0.5, 0.5), method)})
        for name, method in (("matches", "simulated"), ("chain", "exact"))
    }
    page = body(replace(result_of({}), tables={4: Table(4, studies)}))
    assert "badge exact" in re.search(r"nine matches in ten.*?</figcaption>", page, re.DOTALL)[0]


@settings(max_examples=60)
@given(st.data(), st.integers(1, 4))
def test_any_set_of_figures_gives_a_page(data, players):
    names = [*full_result().tables[2].metrics, "seat.3.win", "seat.4.win", "waiting.minutes.mean"]
    ends = st.lists(st.floats(0, 1), min_size=3, max_size=3).map(sorted)
    figures = st.builds(
        lambda x, how: Figure(x[1], x[0], x[2], how), ends, st.sampled_from(METHODS)
    )
    result = result_of(data.draw(st.dictionaries(st.sampled_from(names), figures)), players)
    page = body(result)
    assert all(str(escape(verdict.answer)) in page for verdict in verdicts(result))
    assert not re.search(r"\b(None|nan)\b", page)


def test_drawn_lengths_keep_their_total_and_their_mean():
    found = Distribution((3.1, 7.75, 20.4), (0.5, 0.3, 0.2), "exact")
    (series,) = length_chart("", "length.minutes", {"": found}).series
    assert sum(series.y) == pytest.approx(1)
    assert sum(x * y for x, y in zip(series.x, series.y, strict=True)) == pytest.approx(7.955)


@pytest.mark.parametrize(
    "levels", [(2,), (11,), (64,), (101,), (40, 32, 24, 16, 1), (30, 30), (5,) * 40]
)
def test_each_square_is_drawn_next_to_the_last_and_inside_the_picture(levels):
    drawing = draw_board(board(levels))
    centres = [tile.centre for tile in drawing.tiles]
    assert len(set(centres)) == sum(levels)
    assert all(0 < x < WIDTH and 0 < y < drawing.height for x, y in centres)
    assert all(dist(a, b) < 90 for a, b in pairwise(centres))


def test_the_key_explains_only_labels_with_one_meaning():
    named = [("1: Risk", "R"), ("2: Risk", "R"), ("3: Up", "J"), ("4: Down", "J"), ("5: Inn", "")]
    squares = tuple(Square(name, "1", mark=mark) for name, mark in named)
    assert key_to_labels(structs.replace(board((5,)), squares=squares)) == {"R": "Risk"}


def test_a_huge_board_is_drawn_in_runs_and_says_so():
    drawing = draw_board(board((20_000,), tuple((n, n + 900) for n in range(0, 9000, 30))))
    assert len(drawing.tiles) == 2_500
    assert "average of 8 squares" in drawing.caption
    assert "longest jumps" in drawing.caption


def test_a_name_in_a_settings_help_is_set_as_code(examples):
    rules = explain(examples / "liar_liar.md", Options(settings={"require": ["seat.gap<=0.1"]}))
    page = body(replace(result_of({}), rules=rules))
    assert "What <code>check</code> holds this design to" in page
    assert "`" not in page


def test_no_preset_has_markup_in_its_notes():
    notes = [note for model in MODELS for p in model.spec.presets.values() for note in p.notes]
    assert notes
    assert "`" not in "".join(notes)

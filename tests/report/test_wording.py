import pytest
from hypothesis import given
from hypothesis import strategies as st

from bgb_analyse.analysis.figure import Figure, approximate, exact
from bgb_analyse.analysis.judgement import seats_fair, sign_of
from bgb_analyse.analysis.wording import show, show_alike, show_range, show_value, sizes_of
from tests.report.made_up import sampled


def number(text):
    return float(text.split(" ")[0].replace("−", "-").replace(",", "").rstrip("%"))


@pytest.mark.parametrize(
    ("figure", "unit", "text"),
    [
        (sampled(0.52912, 0.004), "chance", "52.9%"),
        (sampled(0.52912, 0.03), "chance", "53%"),
        (sampled(1234.5, 60), "count", "1,230"),
        (sampled(-0.031, 0.02), "points", "−3 points"),
        (sampled(0.011, 0.02), "points", "1 point"),
        (Figure(12, 12, 13, "simulated"), "count", "12"),
        (approximate(71.63), "minutes", "72 minutes"),
        (exact(0), "chance", "0%"),
        (exact(1e-7), "chance", "under 0.01%"),
        (exact(0.99999), "chance", "over 99.9%"),
        (exact(0.0504), "points", "5.04 points"),
        (exact(0.00002), "points", "0.002 points"),
    ],
)
def test_digits_suit_the_interval(figure, unit, text):
    assert show(figure, unit) == text


@given(st.floats(-1, 1), st.floats(0, 0.2))
def test_rounding_never_contradicts_a_verdict(value, margin):
    figure = sampled(value, margin)
    shown = number(show(figure, "points"))
    assert {"gains": shown > 0, "loses": shown < 0, "unclear": True}[sign_of(figure)]
    if abs(abs(value - 0.05) - margin) > 1e-8:
        assert {"fair": shown < 5, "unfair": shown > 5, "unclear": True}[seats_fair(figure)]


@given(st.floats(0, 5000), st.floats(1e-4, 500), st.sampled_from(["minutes", "count"]))
def test_a_range_is_rounded_outwards(value, margin, unit):
    low, high = map(number, show_range(sampled(value, margin), unit).split(" to "))
    assert low - 1e-6 <= value - margin <= value + margin <= high + 1e-6


def test_a_limit_adds_digits_only_where_it_must():
    assert show(exact(15.04), "minutes", limits=[15]) == "15.04 minutes"
    assert show(sampled(15.04, 0.3), "minutes", limits=[15]) == "15.0 minutes"


def test_an_end_of_a_range_keeps_clear_of_a_limit():
    assert show_range(Figure(0.08, 0.053, 0.11, "simulated"), "points") == "5.3 to 11 points"
    change = Figure(-5, -9.6, -0.4, "simulated")
    assert show_range(change, "minutes", signed=True) == "−10 to −0.4 minutes"
    assert show_range(sampled(13.5, 1.4), "minutes", limits=[15]) == "12 to 14.9 minutes"


@pytest.mark.parametrize(
    ("ends", "unit", "limits", "text"),
    [
        ((0.02, 0.04995), "points", [], "2 to just under 5 points"),
        ((0.0503, 0.11), "points", [], "just over 5 to 11 points"),
        ((0, 0.000999), "chance", [0.001], "0 to just under 0.1%"),
        ((0.02, 0.05), "points", [], "2 to 5 points"),
        ((0.0002, 0.06), "points", [], "0.02 to 6 points"),
    ],
)
def test_an_end_a_hair_from_a_limit_is_told_in_words(ends, unit, limits, text):
    assert show_range(Figure(sum(ends) / 2, *ends, "simulated"), unit, limits=limits) == text


def test_compared_figures_are_rounded_alike():
    assert show_alike([sampled(0.291, 0.012), sampled(0.221, 0.009)], "chance") == ["29%", "22%"]


def test_a_sampled_point_with_no_interval_gets_two_digits():
    assert [show_value(x, "chance", "simulated") for x in (0.965, 0.0187)] == ["96%", "1.9%"]
    assert show_value(0.965, "chance") == "96.5%"


def test_table_sizes():
    assert [sizes_of(sizes) for sizes in ([1], [2, 3], [2, 3, 4], [2, 4, 6])] == [
        "1 player",
        "2 and 3 players",
        "2 to 4 players",
        "2, 4 and 6 players",
    ]

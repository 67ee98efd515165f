import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bgb_analyse.analysis.figure import Figure, approximate, exact
from bgb_analyse.analysis.judgement import FAIR_GAP, fits_time, seats_fair, sign_of, time_limits
from bgb_analyse.analysis.rounding import add_up
from bgb_analyse.analysis.wording import (
    from_to,
    fully_more,
    show,
    show_fully,
    show_range,
    show_value,
    sizes_of,
)
from tests.report.made_up import sampled


def number(text):
    return float(text.split(" ")[0].replace("−", "-").replace(",", "").rstrip("%"))


@pytest.mark.parametrize(
    ("figure", "unit", "text"),
    [
        (sampled(0.52912, 0.004), "chance", "53%"),
        (sampled(0.52912, 0.03), "chance", "53%"),
        (sampled(1234.5, 60), "count", "1,230"),
        (sampled(-0.031, 0.02), "points", "−3 in 100"),
        (sampled(0.011, 0.02), "points", "1 in 100"),
        (Figure(12, 12, 13, "simulated"), "count", "12"),
        (approximate(71.63), "minutes", "70 minutes"),
        (sampled(88.4, 0.3), "minutes", "90 minutes"),
        (exact(8.1), "minutes", "8 minutes"),
        (exact(1.26), "minutes", "1.3 minutes"),
        (exact(0.5291), "chance", "52.9%"),
        (exact(0), "chance", "0%"),
        (exact(1e-7), "chance", "under 0.01%"),
        (exact(0.99999), "chance", "over 99.9%"),
        (exact(0.0504), "points", "5.04 in 100"),
        (exact(0.00002), "points", "0.002 in 100"),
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
    assert show(sampled(15.04, 0.3), "minutes", limits=[15]) == "15 minutes"


def test_an_end_of_a_range_keeps_clear_of_a_limit():
    assert show_range(Figure(0.08, 0.053, 0.11, "simulated"), "points") == "5.3 to 11 in 100"
    change = Figure(-5, -9.6, -0.4, "simulated")
    assert show_range(change, "minutes", signed=True) == "−10 to −0.4 minutes"
    assert show_range(sampled(13.5, 1.4), "minutes", limits=[15]) == "12 to 14.9 minutes"


@pytest.mark.parametrize(
    ("ends", "unit", "limits", "text"),
    [
        ((0.02, 0.04995), "points", [], "2 to just under 5 in 100"),
        ((0.0503, 0.11), "points", [], "just over 5 to 11 in 100"),
        ((0, 0.000999), "chance", [0.001], "0 to just under 0.1%"),
        ((0.02, 0.05), "points", [], "2 to 5 in 100"),
        ((0.0002, 0.06), "points", [], "0.02 to 6 in 100"),
    ],
)
def test_an_end_a_hair_from_a_limit_is_told_in_words(ends, unit, limits, text):
    assert show_range(Figure(sum(ends) / 2, *ends, "simulated"), unit, limits=limits) == text


@pytest.mark.parametrize(
    ("unit", "value", "tails"),
    [
        ("points", 0.01, ["1 in 100", "1", "1 match in 100"]),
        ("points", 0.08, ["8 in 100", "8", "8 matches in 100"]),
        ("minutes", 9, ["9 minutes", "9", "9 minutes"]),
        ("chance", 0.3, ["30%"] * 3),
    ],
)
def test_what_follows_a_number(unit, value, tails):
    figure = sampled(value, value / 20) if value > 0.01 else sampled(0.011, 0.01)
    assert [show(figure, unit, tail=tail) for tail in ("unit", "none", "matches")] == tails


def test_a_sampled_point_with_no_interval_gets_two_digits():
    assert [show_value(x, "chance", "simulated") for x in (0.965, 0.0187)] == ["96%", "1.9%"]
    assert show_value(0.965, "chance") == "96.5%"


@given(
    st.sampled_from([("chance", 1), ("points", 1), ("minutes", 300), ("count", 2000)]),
    st.lists(st.floats(0.02, 0.98), min_size=2, max_size=2),
    st.lists(st.sampled_from([0, 0.0003, 0.004, 0.019]), min_size=3, max_size=3),
)
@settings(max_examples=500)
def test_a_change_is_the_difference_of_its_ends_as_shown(scale, values, margins):
    unit, most = scale
    before, after, change = (
        sampled(most * x, most * margin) if margin else exact(most * x)
        for x, margin in zip((*values, values[1] - values[0]), margins, strict=True)
    )
    shift = from_to(before, after, unit, change)
    first, last, by = map(number, (*shift.span.removeprefix("from ").split(" to "), shift.by))
    assert by == pytest.approx(abs(last - first), abs=1e-9)
    assert {"gains": last > first, "loses": last < first, "unclear": True}[sign_of(change)]
    truth = abs(change.value) * (100 if most == 1 else 1)
    assert abs(by - truth) <= max(truth / 3, margins[2] * (100 if most == 1 else most)) + 1e-6


@given(st.floats(0.1, 0.5), st.floats(0, 0.1), st.floats(0.0001, 0.02))
@settings(max_examples=500)
def test_seats_that_add_up_never_contradict_their_verdict(worst, apart, margin):
    ends, gap = (sampled(worst, margin), sampled(worst + apart, margin)), sampled(apart, margin)
    *_, shown = add_up(*ends, "chance", gap, change_limits=[FAIR_GAP])
    by = number(show(shown, "points"))
    assert {"fair": by <= 5, "unfair": by >= 5, "unclear": True}[seats_fair(gap)]
    assert by > 5 or gap.low < FAIR_GAP + 1e-8


@given(st.floats(0.2, 400), st.floats(0, 0.02), st.integers(1, 200))
def test_rounded_minutes_are_near_and_keep_their_verdict(minutes, margin, aim):
    figure = sampled(minutes, minutes * margin)
    shown = number(show(figure, "minutes", limits=time_limits((aim, aim))))
    assert shown == pytest.approx(minutes, rel=0.25)
    assert fits_time(figure, (aim, aim)) in ("unclear", fits_time(exact(shown), (aim, aim)))


def test_a_change_in_words():
    shift = from_to(sampled(0.08), sampled(0.095, 0.003), "points")
    assert (shift.span, shift.by) == ("from 8 to 10 in 100", "2 matches in 100")
    shift = from_to(exact(8.4), exact(8.6), "minutes")
    assert (shift.span, shift.by) == ("from 8.4 minutes to 8.6 minutes", "0.2 minutes")
    assert from_to(sampled(0.08), None, "points").span == "from 8 in 100 to no figure"
    assert fully_more(sampled(-0.012, 0.005)) == "1 fewer match in 100 (sampled: 0.7 to 2)"


def test_table_sizes():
    assert [sizes_of(sizes) for sizes in ([1], [2, 3], [2, 3, 4], [2, 4, 6])] == [
        "1 player",
        "2 and 3 players",
        "2 to 4 players",
        "2, 4 and 6 players",
    ]


@pytest.mark.parametrize(
    ("value", "limits", "words"),
    [
        (2.22, [2], "2.2 minutes (sampled: 2.2 to 2.3 minutes)"),
        (2.68, [2], "2.7 minutes (sampled: 2.6 to 2.7 minutes)"),
        (88.4, [60], "90 minutes (sampled: 85 to 90 minutes)"),
    ],
)
def test_minutes_and_their_range_are_rounded_alike(value, limits, words):
    minutes = Figure(value, value * 0.995, value * 1.005, "simulated")
    assert show_fully(minutes, "minutes", limits=limits) == words

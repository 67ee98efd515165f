from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bgb_analyse.analysis.checking import judge
from bgb_analyse.analysis.figure import Figure, approximate, exact
from bgb_analyse.analysis.metrics import METRICS, expand
from bgb_analyse.analysis.requirements import parse_requirement, read_requirement
from bgb_analyse.analysis.sweep import parse_target, parse_values
from bgb_analyse.common.errors import InputError

DECLARED = expand(METRICS)


def bounds(requirement, before=0):
    metric = DECLARED[requirement.metric]
    return [requirement.bound(limit, metric, before) for limit in requirement.limits]


@pytest.mark.parametrize(
    ("text", "allowed"),
    [
        ("seat.gap<=0.05", {"most": 0.05}),
        ("  Seat.Gap ≤ 5% ", {"most": 0.05}),
        ("seat.gap < 5 points", {"most": 0.05}),
        ("seat.gap < 5 in 100", {"most": 0.05}),
        ("0.05 >= seat.gap", {"most": 0.05}),
        ("lying.habit.typical > −.02", {"least": -0.02}),
        ("unfinished == 0", {"least": 0, "most": 0}),
        ("unfinished<=1e-3", {"most": 0.001}),
        ("8 <= length.minutes.mean <= 12 min", {"least": 8, "most": 12}),
        ("12 > length.minutes.p90 > 8", {"least": 8, "most": 12}),
        ("change(length.minutes.mean) <= 2", {"most": 2}),
        ("abs(change(length.turns.mean)) <= 10%", {"least": -3, "most": 3}),
        ("change( seat.1.win ) >= -10%", {"least": -0.1}),
    ],
)
def test_rules_are_read_as_meant(text, allowed):
    requirement = parse_requirement(text)
    sides = [limit.side for limit in requirement.limits]
    assert dict(zip(sides, bounds(requirement, before=30), strict=True)) == pytest.approx(allowed)
    assert requirement.of_change == ("change" in text)


@pytest.mark.parametrize(
    ("entry", "sizes"),
    [
        ("seat.gap <= 0.05 for 4 players", (4,)),
        ("seat.gap <= 0.05 with 2–4 players", (2, 3, 4)),
        ("seat.gap <= 0.05 at 2, 5 to 6 players", (2, 5, 6)),
        ({"rule": "seat.gap <= 0.05", "players": "2-3"}, (2, 3)),
        ({"rule": "seat.gap <= 0.05", "players": [6, 2], "level": "warn"}, (2, 6)),
    ],
)
def test_table_sizes(entry, sizes):
    assert read_requirement(entry).sizes == sizes


@pytest.mark.parametrize(
    ("entry", "complaint"),
    [
        ("seat.gap", "Cannot read"),
        ("", "Cannot read"),
        ("1 < 2", "Cannot read"),
        ("seat.gap <= seat.1.win", "Cannot read"),
        ("seat.gap <= nan", "Cannot read"),
        ("seat.gap <= 0.1 <= 0.2", "Cannot read"),
        ("change(seat.gap <= 0.1", "Cannot read"),
        ("print(1) <= 1", "Cannot read"),
        ("0.1 <= seat.gap >= 0.2", "disagree"),
        ("0.2 <= seat.gap <= 0.1", "Nothing can meet"),
        ("abs(change(seat.gap)) >= 0.1", "only cap"),
        ("seat.gap <= 5", "0.05 or 5%"),
        ("length.minutes.mean <= 5%", "not measured in %"),
        ("seat.gpa <= 0.05", "Did you mean 'seat.gap'"),
        ("seat.gap <= 0.05 for 99 players", "players must be"),
        ("seat.gap <= " + "1" * 1000, "limit of 300"),
        ({"rule": "seat.gap <= 0.05", "levl": "error"}, "Did you mean 'level'"),
        ({"rule": "seat.gap <= 0.05", "level": "eror"}, "Did you mean 'error'"),
        ({"rule": "seat.gap <= 0.05 for 2 players", "players": 3}, "twice"),
        ({"players": 3}, "needs a rule"),
    ],
)
def test_refusals_name_the_cause(entry, complaint):
    with pytest.raises(InputError, match=complaint):
        read_requirement(entry).confirm(DECLARED)


@pytest.mark.parametrize(
    ("rule", "figure", "verdict"),
    [
        ("seat.gap <= 0.3", exact(0.1 + 0.2), "met"),
        ("seat.gap < 0.3", exact(0.3), "missed"),
        ("unfinished == 0", exact(0), "met"),
        ("seat.gap <= 0.05", Figure(0.04, 0.03, 0.06, "bounded"), "too close to call"),
        ("seat.gap <= 0.05", Figure(0.04, 0.03, 0.05, "bounded"), "met"),
        ("seat.gap <= 0.05", Figure(0.07, 0.06, 0.08, "simulated"), "missed"),
        ("0.1 <= seat.gap <= 0.2", Figure(0.15, 0, 0.3, "chain"), "too close to call"),
        ("seat.gap <= 0.05", approximate(0.9), "not judged"),
        ("seat.gap <= 0.05", approximate(0), "not judged"),
    ],
)
def test_a_figure_is_judged_by_its_whole_interval(rule, figure, verdict):
    requirement = parse_requirement(rule)
    assert judge(figure, requirement, bounds(requirement)) == verdict


@pytest.mark.parametrize(
    ("text", "values"),
    [
        ("2..5", [2, 3, 4, 5]),
        ("10..30:10,100", [10, 20, 30, 100]),
        ("0..0.3:0.1", [0, 0.1, 0.2, 0.3]),
        ("0%..100%", [0, 0.25, 0.5, 0.75, 1]),
        ("-1..1", [-1, 0, 1]),
        ("false, true", [False, True]),
        ("d6,2d6", ["d6", "2d6"]),
        ("[3,2],[2,3]", [[3, 2], [2, 3]]),
        ('"move 1, go again",nothing', ["move 1, go again", "nothing"]),
    ],
)
def test_values_of_a_sweep(text, values):
    assert parse_values(text) == values


PIECES = "seat.gap length.minutes.mean change( abs( ) <= < >= == % points min for players 0 2 0.5"
RULES = st.lists(
    st.sampled_from([*PIECES.split(), *"-,.:e[]'\" ", "..", "1e99", "٣"]) | st.text(max_size=3),
    max_size=10,
).map("".join)


@given(RULES | st.builds("seat.gap<={} for {} players".format, RULES, RULES))
def test_any_text_is_read_or_refused(text):
    for read in (parse_values, parse_target):
        with suppress(InputError):
            assert read(text)
    with suppress(InputError):
        requirement = parse_requirement(text)
        assert parse_requirement(str(requirement)) == requirement

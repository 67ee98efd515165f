"""Each block and answer changes a scripted match in the way that its rule says."""

import pytest

from bgb_analyse.models.track.sketch import _ROWS
from tests.sketch.canvas import sketch_of
from tests.track.script import Script

RACE = "roll-and-move race-to-finish"
POINTS = "chance-alone-decides most-points"
LIVES = "chance-alone-decides last-standing"
PUSH = "push-your-luck most-points"

# The canvas, where the seats start, the script, and what must then be so.
CASES = [
    (RACE, {}, "3 5", {"squares": [3, 5]}),
    (RACE, {"at": [19]}, "5", {"winners": []}),
    (RACE, {"at": [22]}, "6", {"winners": [0]}),
    (f"{RACE}.length=short", {"at": [9, 9]}, "5 6", {"winners": [1]}),
    (f"{RACE}.length=medium", {"at": [19, 19]}, "5 6", {"winners": [1]}),
    (f"{RACE}.length=long", {"at": [34, 34]}, "5 6", {"winners": [1]}),
    (
        "roll-and-move finish-on-exact-number",
        {"at": [22, 22]},
        "5 3",
        {"squares": [23, 25], "winners": [1]},
    ),
    (POINTS, {}, "3 5", {"held": [3, 5]}),
    (POINTS, {}, "6 5 " * 7 + "6", {"winners": []}),
    (POINTS, {}, "6 5 " * 8, {"winners": [0]}),
    (f"{POINTS}.endgame=timed", {}, "2 2 " * 8, {"winners": [0, 1]}),
    (f"{POINTS}.endgame=target", {}, "4 1 " * 9 + "4", {"held": [40, 9], "winners": [0]}),
    (LIVES, {}, "6 1 4", {"held": [9, 0], "winners": [0]}),
    (f"{RACE} special-squares", {"at": [0, 2]}, "4 6", {"squares": [7, 5]}),
    (f"{RACE} roll-and-move.events=none", {"at": [0, 2]}, "4 6", {"squares": [4, 8]}),
    (f"{RACE} roll-and-move.events=some", {}, "2 4", {"squares": [2, 7]}),
    (f"{RACE} roll-and-move.events=all", {}, "2 4", {"squares": [5, 1]}),
    ("special-squares most-points", {}, "4 3", {"squares": [4, 3], "held": [7, 3]}),
    (f"{RACE} landing-sends-back", {}, "3 3", {"squares": [0, 3]}),
    (f"{RACE} wraparound-board", {"at": [23]}, "4", {"squares": [2, 0], "winners": []}),
    (f"{RACE} roll-and-move.path=loop", {"at": [24]}, "2 1 6 1 6 1 6 1 6", {"winners": [0]}),
    ("wraparound-board most-points", {"at": [23]}, "4", {"squares": [2, 0], "held": [6, 0]}),
    (f"{RACE} roll-and-move.path=branching", {}, "3 yes 3 no 1", {"squares": [7, 4]}),
    (
        f"{RACE} chance-with-mitigation",
        {},
        "1 re-roll 2 5 keep 1 re-roll 3 1 keep 1",
        {"squares": [6, 6], "held": [0, 2], "next": (1, "go")},
    ),
    (f"{RACE} bluffing", {}, "1 lie says:6 believed", {"squares": [6, 0]}),
    (f"{RACE} bluffing", {"at": [9, 9]}, "1 lie says:6 challenged", {"squares": [6, 11]}),
    (f"{RACE} bluffing", {"at": [9, 9]}, "4 truth challenged", {"squares": [13, 7]}),
    (f"{POINTS} bluffing", {"holding": [9, 9]}, "1 lie says:6 challenged", {"held": [6, 11]}),
    (f"{LIVES} bluffing", {}, "1 lie says:5 believed", {"held": [10, 5]}),
    (f"{PUSH} bluffing", {}, "1 lie says:4 believed bank", {"held": [4, 0]}),
    (PUSH, {}, "3 push 4 bank 5 push 1", {"held": [7, 0]}),
    ("push-your-luck race-to-finish", {}, "3 push 4 bank", {"squares": [7, 0]}),
    (f"{PUSH} push-your-luck.stakes=small", {"holding": [9]}, "1", {"held": [9, 0]}),
    (f"{PUSH} push-your-luck.stakes=medium", {"holding": [9]}, "1", {"held": [6, 0]}),
    (f"{PUSH} push-your-luck.stakes=big", {"holding": [9]}, "1", {"held": [0, 0]}),
    (f"{RACE} push-your-luck.stakes=big", {"at": [9]}, "1", {"squares": [0, 0]}),
    (f"{PUSH} push-your-luck.timing=forced", {}, "3 4 bank", {"held": [7, 0]}),
    (f"{RACE} extra-turn", {}, "6 2 1", {"squares": [8, 1]}),
    (
        f"{RACE} events-and-shocks",
        {"at": [9, 5]},
        "card:3 1 card:4 1 card:5 1",
        {"squares": [8, 4]},
    ),
    (f"{RACE} catch-up-help", {}, "3 1", {"squares": [3, 2]}),
    (f"{RACE}.comeback=none", {}, "3 1", {"squares": [3, 1]}),
    (f"{RACE}.comeback=some", {}, "3 1", {"squares": [3, 2]}),
    (f"{RACE}.comeback=strong", {}, "3 2", {"squares": [3, 4]}),
    (f"{RACE} handicap", {}, "3 1 3", {"squares": [5, 1]}),
    (f"{RACE} unequal-starting-positions", {"players": 3}, "", {"squares": [0, 2, 4]}),
    (f"{POINTS} unequal-starting-positions", {"players": 3}, "", {"held": [0, 2, 4]}),
    (f"{LIVES} unequal-starting-positions", {"players": 3}, "", {"held": [10, 12, 14]}),
    (f"{RACE} direct-confrontation", {}, "4 5", {"squares": [2, 5]}),
    (f"{RACE} direct-confrontation.form=take", {}, "4 5", {"squares": [2, 7]}),
    (f"{POINTS} direct-confrontation.form=take", {}, "4 5", {"held": [2, 7]}),
    (f"{RACE} direct-confrontation.form=block", {}, "5 1", {"squares": [6, 0]}),
    (
        f"{RACE} direct-confrontation.defence=defend",
        {"at": [9, 9]},
        "5 card:1 5 card:0",
        {"squares": [12, 14]},
    ),
    (
        f"{RACE} choose-your-target",
        {"players": 3, "at": [9, 9, 9]},
        "5 seat:2",
        {"squares": [14, 9, 7]},
    ),
    (f"{LIVES} choose-your-target", {"players": 3}, "seat:2 4", {"held": [10, 10, 6]}),
]


@pytest.mark.parametrize(("tags", "start", "script", "expected"), CASES)
def test_the_rule_is_played(tags, start, script, expected):
    values = {name: value for name, value in sketch_of(tags).values.items() if value is not None}
    played = Script(values, **start).play(script)
    assert {name: getattr(played, name) for name in expected} == expected
    assert (played.asks == "won") == bool(expected.get("winners"))


def test_playing_alone_seats_one_and_leaves_out_what_needs_a_rival():
    rules = sketch_of(f"{RACE} playing-alone catch-up-help bluffing")
    assert rules.sizes == (1,)
    assert [left.text for left in rules.not_modelled] == ["catch-up help", "bluffing"]


def test_every_row_with_a_rule_has_a_case():
    tags = {tag for case in CASES for tag in case[0].split()} | {"playing-alone"}
    tags |= {tag.partition(".")[0] for tag in tags} | {
        trait for row in _ROWS for trait in row.get("is", ())
    }
    assert [
        row["if"] for row in _ROWS[1:] if row.keys() - {"if", "says"} and row["if"][0] not in tags
    ] == []


@pytest.mark.parametrize(
    "block",
    [
        "take-turns",
        "full-information",
        "solo-in-parallel",
        "mostly-chance",
        "chance-alone-decides",
        "fantasy",
    ],
)
def test_a_default_or_a_theme_changes_nothing_and_is_not_left_out(block):
    rules = sketch_of(f"{RACE} {block}")
    assert (rules.values, rules.not_modelled) == (sketch_of(RACE).values, ())

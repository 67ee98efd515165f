"""`tune`, against brute force and against answers worked out by hand."""

import json
import shlex
from dataclasses import replace
from itertools import product

import numpy as np
import pytest

import bgb_analyse as bgb_api
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.interface import Game, Matches
from bgb_analyse.analysis.model import Model
from bgb_analyse.analysis.tune_dials import find_dials
from bgb_analyse.api import understand
from bgb_analyse.common.commands import program
from bgb_analyse.common.progress import watcher
from bgb_analyse.rules.setting import FLAG, Setting, whole
from bgb_analyse.rules.shared import SECONDS
from bgb_analyse.rules.spec import ConflictError, ModelSpec, Reading
from tests.tweaks.test_schemas import validator

OPTIONS = bgb_api.Options(cache=False, matches=4000)
PLAYED = []


def turns_of(values, players):
    return values["goal"] * values["laps"] + 7 * values["detour"] + players


class Laps(Game):
    """Its length is a formula. `lucky` shortens it on seed 1 alone, and `jam` stops it ending."""

    styles = dict.fromkeys(("typical", "random"), "")

    def __init__(self, values, players, budget):
        super().__init__(players, "typical", budget)
        self.values = values

    def player(self, style):
        return style

    def play(self, seats, seed, numbers):
        values, matches = self.values, np.asarray(numbers)
        cut = (values["lucky"] and seed == 1) or values["jam"]
        turns = np.full(len(matches), 1 if cut else turns_of(values, self.players))
        wins = np.eye(self.players)[matches // 40 % self.players]
        wins *= (matches % 2 >= values["jam"])[:, None]
        return Matches(wins, {"turns": turns, "seconds": turns * values["pace.turn"]})

    def perfect(self):
        PLAYED.append(dict(self.values))
        return Evidence({"seat.1.win.perfect": bgb_api.Figure(0.5, 0.5, 0.5, "exact")})

    def tell(self, seats, seed, number):
        return []


def refuse_a_clash(values):
    if values["laps"] == 1 and values["detour"]:
        raise ConflictError("A detour needs two laps.", "laps", "detour")


SETTINGS = [
    Setting("goal", whole(1, 500), 40, "Squares in a lap"),
    Setting("laps", whole(1, 4), 2, "Laps"),
    Setting("detour", FLAG, True, "Whether there is a detour"),
    Setting("lucky", FLAG, False, "Whether it is lucky"),
    Setting("jam", FLAG, False, "Whether it jams"),
    Setting("pace.turn", SECONDS, 60, "Time for a turn"),
]
SPEC = ModelSpec(
    "laps", "Laps", SETTINGS, lambda _: Reading("as-written"), lambda _: [], check=refuse_a_clash
)
VALUES = {each.name: each.default for each in SETTINGS}


@pytest.fixture
def laps(coins, monkeypatch):
    """Two laps of 40 and a detour: 89 minutes for two, and 90 for three."""
    monkeypatch.setattr(understand, "MODELS", (Model(SPEC, Laps),))
    return coins("laps.md")


def found(path, *require, options=OPTIONS, **rest):
    return [dict(t.settings) for t in bgb_api.tune(path, options, require=require, **rest).found]


@pytest.mark.parametrize(("least", "most"), [(0, 85), (0, 30), (120, 135), (200, 300)])
def test_it_finds_the_smallest_single_changes_that_brute_force_does(laps, least, most):
    best = {}
    for name, values in {"goal": range(10, 100), "laps": range(2, 5), "detour": [False]}.items():
        fitting = [
            value
            for value in values
            if all(least <= turns_of(VALUES | {name: value}, n) <= most for n in (2, 3))
        ]
        if fitting:
            best[name] = min(fitting, key=lambda value: abs(value - VALUES[name]))
    tweaks = found(laps, f"{least} <= length.turns.mean <= {most}")
    assert best
    assert sorted(map(str, tweaks)) == sorted(str({name: value}) for name, value in best.items())


def test_the_smallest_step_comes_first_and_a_wide_range_is_bisected(laps):
    tuning = bgb_api.tune(laps, OPTIONS, require="length.turns.mean >= 120")
    assert [tweak.settings for tweak in tuning.found] == [{"goal": 56}, {"laps": 3}]
    assert tuning.tried < 25 < len(tuning.dials[0].values)
    assert tuning.bisected == ("goal",)


def test_it_finds_the_pair_that_brute_force_does(laps):
    vary = {"goal": range(30, 46), "laps": range(1, 5)}
    fitting = [
        {"goal": goal, "laps": count}
        for goal, count in product(*vary.values())
        if all(135 <= turns_of(VALUES | {"goal": goal, "laps": count}, n) <= 141 for n in (2, 3))
    ]
    assert len(fitting) > 2
    smallest = min(
        fitting, key=lambda each: abs(np.log([each["goal"] / 40, each["laps"] / 2])).sum()
    )
    assert found(laps, "135 <= length.turns.mean <= 141", vary=vary) == [smallest]


def test_a_change_that_is_only_allowed_with_another_is_found(laps):
    tuning = bgb_api.tune(laps, OPTIONS, require="length.turns.mean <= 45", vary=["laps", "detour"])
    assert [tweak.settings for tweak in tuning.found] == [{"laps": 1, "detour": False}]
    assert tuning.unplayable == 1


def test_it_breaks_no_requirement_at_another_table_size(laps):
    shorter = "length.turns.mean <= 84 for 2 players"
    assert found(laps, shorter) == [{"goal": 37}, {"detour": False}]
    assert found(laps, shorter, "length.turns.mean >= 84 for 3 players") == [{"goal": 37}]


def test_what_fails_on_fresh_seeds_or_stops_the_game_ending_is_not_found(laps):
    tuning = bgb_api.tune(laps, OPTIONS, require="length.turns.mean <= 5", vary=["lucky", "jam"])
    assert (tuning.found, tuning.unconfirmed, tuning.exit_code) == ((), 1, 1)


def test_costly_figures_are_measured_only_once_the_cheap_ones_pass(laps):
    PLAYED.clear()
    rules = ["length.turns.mean <= 60", "seat.1.win.perfect <= 0.6"]
    assert found(laps, *rules, vary="goal") == [{"goal": 25}]
    assert all(turns_of(each, 3) <= 60 for each in PLAYED if each != VALUES)
    assert VALUES | {"goal": 25} in PLAYED


def test_by_default_it_meets_what_check_asks_and_leaves_the_aims_alone(laps):
    options = replace(OPTIONS, settings={"minutes": 30}, players=2)
    assert bgb_api.check(laps, options).exit_code == 1
    [tweak] = found(laps, options=options)
    assert tweak == {"goal": 18}
    assert bgb_api.check(laps, replace(options, settings={"minutes": 30, **tweak})).exit_code == 0


def test_also_keeps_the_usual_requirements_that_are_met(laps):
    options, rule = replace(OPTIONS, settings={"minutes": 90}), "length.turns.mean <= 50"
    assert found(laps, rule, options=options, vary="goal") == [{"goal": 20}]
    assert not found(laps, also=rule, options=options, vary="goal")  # 90 minutes allow 60 at least
    assert found(laps, also="length.turns.mean <= 70", options=options, vary="goal") == [
        {"goal": 30}
    ]


def test_under_also_a_usual_requirement_that_is_already_missed_does_not_block(bgb, laps):
    done = bgb("tune", laps, "--set", "minutes=10", "--also", "length.turns.mean <= 70")
    assert done.code == 0
    assert "(goal = 30)" in done.out
    assert "length.minutes.mean <= 15 for 3 players (it is not met now)." in done.out
    assert bgb("tune", laps, "--also", "seat.gpa < 1").code == 2


def test_default_rules_are_told_in_100_and_keep_their_text_in_json(bgb, laps):
    for command in ("tune", "check"):
        done = bgb(command, laps, "--json", "-")
        assert "seat.gap <= 15 in 100" in done.err
        assert "points" not in done.err
        assert '"rule": "seat.gap <= 15 points"' in done.out


@pytest.mark.parametrize(("rule", "quoted"), [("points", "in 100"), ("in 100", "points")])
def test_an_excuse_may_quote_either_wording(bgb, laps, rule, quoted):
    excuse = f'{{designs = "*.md", rule = "seat.gap >= 50 {quoted}", reason = "Meant"}}'
    policy = f'require = ["seat.gap >= 50 {rule}"]\nexcuse = [{excuse}]'
    laps.with_name("bgb-analyse.toml").write_text(policy)
    assert "excused in bgb-analyse.toml: Meant" in bgb("check", laps).out


def test_it_says_whose_pace_the_minutes_rest_on(bgb, laps):
    words = "tune", laps, "--require", "length.minutes.mean <= 900"
    assert "Minutes rest on an assumed pace." in bgb(*words).out
    assert "Minutes rest on the pace that you set." in bgb(*words, "--set", "pace.turn=30").out


def test_it_reads_the_repositorys_rules_and_tells_of_a_new_warning(bgb, laps):
    rules = '"length.turns.mean <= 85", {rule = "length.turns.mean >= 83", level = "warning"}'
    laps.with_name("bgb-analyse.toml").write_text(f"require = [{rules}]")
    out = bgb("tune", laps).out
    assert "1. Try 37 in place of 40 for “Squares in a lap” (goal = 37)." in out
    assert "2. Try dropping the rule that there is a detour (detour = false)." in out
    assert out.count("check would warn of length.turns.mean >= 83") == 1
    assert "the average length of a match goes from 90 minutes to 85 minutes (sampled)" in out


def test_with_no_answer_it_shows_the_nearest_and_by_how_much(bgb, laps):
    done = bgb("tune", laps, "--require", "length.turns.mean <= 60", "--vary", "goal=30..45")
    assert done.code == 1
    assert "The nearest is 30 in place of 40" in done.out
    assert "from 90 to 70 (sampled): about 10 over the limit of 60" in done.out
    assert "Not searched: laps, detour, lucky, jam." in done.out


def test_the_limit_holds_is_told_and_is_the_length_of_the_progress_bar(bgb, laps):
    steps = []
    token = watcher.set(lambda *step: steps.append(step))
    tuning = bgb_api.tune(
        laps, OPTIONS, require="length.turns.mean <= 2", vary=["goal", "laps"], tries=4
    )
    watcher.reset(token)
    assert (tuning.tried, tuning.cut_short) == (4, True)
    assert np.sum([step for label, *step in steps if label == "Trying changes"], 0).tolist() == [
        4,
        4,
    ]
    done = bgb("tune", laps, "--require", "length.turns.mean <= 2", "--tries", 4)
    assert "The limit of 4 tries cut the search short" in done.out


def test_a_failed_check_gives_the_tune_command(bgb, laps):
    out = bgb("check", laps, "--require", "length.turns.mean <= 85", "--no-reports").out
    [command] = [line.partition(program())[2] for line in out.splitlines() if "a fix:" in line]
    assert "(goal = 37)" in bgb(*shlex.split(command)).out


def test_more_matches_are_not_offered_for_a_sampled_minimum(bgb, laps):
    out = bgb("check", laps, "--require", "length.turns.min >= 5", "--no-reports").out
    assert "cannot show that none is shorter" in out
    assert "--matches" not in out


def test_a_design_that_is_well_says_so(bgb, laps):
    done = bgb("tune", laps, "--require", "length.turns.mean <= 100")
    assert (done.code, "already meets" in done.out, "Tried" in done.out) == (0, True, False)


@pytest.mark.parametrize("most", [100, 85, 2])
def test_the_json_fits_its_schema_and_its_commands_give_its_figures(bgb, laps, most):
    done = bgb(
        "tune", laps, "--require", f"length.turns.mean <= {most}", "--tries", 12, "--json", "-"
    )
    document = json.loads(done.out)
    validator("tune").validate(document)
    assert not validator("tune").is_valid(document | {"found": [{"settings": {}}]})
    assert document["exit_code"] == done.code == (most == 2)
    for tweak in filter(None, (*document["found"], document["nearest"])):
        words = shlex.split(tweak["command"].removeprefix(program()))
        compared = json.loads(bgb(*words, "--metric", "length.turns.mean", "--json", "-").out)
        for each in tweak["requirements"]:
            again = compared["after"]["tables"][str(each["players"])]["metrics"]
            if not {"lucky", "jam"} & tweak["settings"].keys() and each["metric"] in again:
                assert again[each["metric"]]["value"] == each["figure"]["value"]


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--vary", "pace.turn"], "tune changes only the rules"),
        (["--vary", "minutes=1..3"], "tune changes only the rules"),
        (["--vary", "gaol"], "Did you mean 'goal'?"),
        (["--vary", "goal=0..3"], "goal must be a whole number"),
        (["--vary", "goal=40"], "is 40 already"),
        (["--vary", "goal", "--vary", "goal"], "a setting of its own"),
        (["--tries", "0"], "from 1 to"),
        (["--require", "change(seat.gap) <= 0"], "limits a change"),
        (["--require", "seat.gapp <= 0"], "Did you mean 'seat.gap'?"),
        (["--require", "first_out.wait.mean <= 1"], "has no figure for"),
        (["--require", "seat.gap <= 0 for 9 players"], "No requirement applies"),
        (["-o", "laps.md"], "laps.md"),
    ],
)
def test_bad_input_is_refused_in_words(bgb, laps, words, message):
    done = bgb("tune", laps, *words)
    assert (done.code, done.out) == (2, "")
    assert message in done.err


def test_only_rules_are_dials(examples):
    def dials(name, **options):
        rules = bgb_api.explain(examples / name, bgb_api.Options(**options))
        return {dial.name: dial for dial in find_dials(rules)}

    dice = dials("liars_dice.md")
    assert {"dice", "faces", "wild_ones", "loss"} <= dice.keys()
    assert not [name for name in dice if "." in name or name in ("lie", "minutes", "players")]
    assert dice["dice"].ways == [[2, 1], [4, 5, 6, 7, 8, 9, 10]]
    assert dice["dice"].in_words(4) == "4 dice each"
    assert {"levels", "counters.lie_cards.supply"} <= dials("liar_liar.md").keys()
    assert dials("scripts/pig.rules")["goal"].ways[1][:2] == [105, 110]
    assert dials("scripts/mia.rules").keys() == {"start", "mia_costs"}
    cheat = dials("liars_dice.md", preset="cheat")
    assert "ranks" in cheat
    assert "seconds_to_doubt" not in cheat


PEOPLE = """game("Race", players=2)
goal = setting(10, "Squares to go", between=(2, 200))
stride = setting(2, "Squares in a run", between=(2, 5))
think = setting(10, "Thinking", between=(0, 60))
nerve = setting(3, "Boldness", between=(0, 9))
slip = setting(3, "Chance that a player bluffs", between=(0, 9))
place = each(0)
def habit(player):
    return stride if place[player] < nerve else 1
for player in turns():
    pause = think * 2
    step = choose(player, [1, stride], seconds=pause, usually=habit(player))
    if roll(10) > slip:
        place[player] += step
    if place[player] >= goal:
        win(player)
"""


def test_a_scripts_paces_and_habits_are_known_by_their_use(tmp_path):
    (script := tmp_path / "race.rules").write_text(PEOPLE)
    assert [dial.name for dial in find_dials(bgb_api.explain(script))] == ["goal", "stride"]
    with pytest.raises(bgb_api.InputError, match="think is an aim or an assumption"):
        bgb_api.tune(script, vary="think")


RACE = """game("Race", players=2)
goal = {}
place = each(0)
for player in turns():
    place[player] += roll(6)
    if place[player] >= goal:
        win(player)
"""


@pytest.mark.slow
def test_a_scripts_own_setting_agrees_with_a_sweep_of_every_value(tmp_path):
    script = tmp_path / "race.rules"
    script.write_text(RACE.format('setting(10, "Squares to go", between=(2, 200))'))
    swept = bgb_api.sweep(script, {"goal": "10..40"}, OPTIONS, metrics="seat.gap")
    least = next(p.settings for p in swept.points if p.figure("seat.gap", 2).value <= 0.22)
    assert least["goal"] > 12
    assert found(script, "seat.gap <= 0.22") == [least]


@pytest.mark.slow
def test_a_game_with_no_settings_gets_a_way_out(bgb, tmp_path):
    (tmp_path / "race.rules").write_text(RACE.format(10))
    done = bgb("tune", "race.rules")
    assert done.code == 1
    assert "declares no settings" in done.out
    assert "= setting(" in done.out


@pytest.mark.slow
def test_a_plugins_setting_is_searched(examples):
    options = replace(OPTIONS, plugins=examples / "plugins/beetle.py", matches=80, players=2)
    options = replace(options, settings={"legs": 4}, effort="quick")
    design, rule = examples / "plugins/beetle.md", "length.turns.mean <= 50"
    assert found(design, rule, options=options, vary={"legs": [0, 8]}) == [{"legs": 0}]
    assert {dial.name for dial in find_dials(bgb_api.explain(design, options))} == {
        "legs",
        "head_first",
    }

"""Every command takes a script, wherever it lies, and none is passed over in silence."""

import json
import re
import subprocess
import sys
import tomllib
from html import unescape
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from jsonschema import ValidationError, validate

from bgb_analyse import InputError, Options, explain, init
from bgb_analyse.api.check import files_to_check
from bgb_analyse.api.understand import analyst_for
from bgb_analyse.common import limits
from bgb_analyse.common.files import schema
from tests.cli.conftest import bgb as bgb
from tests.tweaks.conftest import commit as commit
from tests.tweaks.conftest import git as git
from tests.tweaks.conftest import off_github as off_github

CHEAP = ("--players", "2", "--effort", "quick", "--matches", "200")
RACE = """\
game("Race <b>", players=(2, 3))
goal = setting(12, "Squares to go", between=(1, 99))

square = each(0)
for player in turns():
    die = roll(6)
    if die == 6:
        tally("sixes")
    square[player] += die
    if square[player] >= goal:
        win(player)
"""
DASH = RACE.replace("goal", "line").replace("12", "30").replace("sixes", "tops")
DESIGN = "# Ours\n\n{}\n\n## How to play\n\n1. Shout.\n\n## Its blocks\n\n- Timing: take turns\n"
TRACK = 'model = "track"\nlength = 20\nplayers = 3\n[pace]\nthrow = 2\ncard = 9\n'
NO_SCRIPTS = {
    "firestore": b"rules_version = '2';\nservice cloud.firestore {\n  allow read: if ok();\n}",
    "udev": b'SUBSYSTEM=="usb", MODE="0666"\n',
    "toml": TRACK.encode(),
    "prose": b"Game (2 players)\nEach player\nroll(s) dice, and the best\nwin(s).\n",
    "empty": b"",
    "binary": bytes(range(256)),
}
FAULTY = {
    "misspelt": RACE.replace("game(", "gmae("),
    "headless": RACE.partition("\n")[2],
    "chatty": f"Here is your script:\n\n{RACE}",
    "capital": 'Game("Race")',
    "unbracketed": 'game "Race", players=2',
    "unfinished": "game(",
    "damaged": f"{RACE}\0",
    "huge": RACE + "#" * limits.FILE_BYTES,
}


@pytest.fixture(autouse=True)
def in_an_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def turns_in_a_race(goal):
    """Of two players, on average: a turn is taken if both are short of the goal before it."""
    short, squares = [], np.ones(1)
    for _ in range(goal + 1):
        short.append(squares[:goal].sum())
        squares = np.convolve(squares, [0] + [1 / 6] * 6)
    return sum(now * now + later * now for now, later in pairwise(short))


def write(name, text):
    Path(name).write_text(text, encoding="utf-8")
    return Path(name)


def design(*parts):
    return write("ours.md", DESIGN.format("\n\n".join(parts)))


def fence(text, tag="bgb-rules"):
    return f"```{tag}\n{text}```"


def saved(narrative, shown=None):
    state = json.dumps({"mechanics": {}, "narrative": narrative, "savedAt": "2026"})
    return write(
        "saved.md",
        "# A board game designed in boardgameBuilder\n\n## How our game plays\n\n"
        f"{shown or narrative}\n\n## Saved state\n\n```json\n{state}\n```\n",
    )


def line_of(path, words):
    lines = path.read_text(encoding="utf-8").split("\n")
    return next(number for number, line in enumerate(lines, 1) if words in line)


class TestPlaces:
    def test_alone(self, bgb):
        rules = explain(write("race.rules", RACE))
        assert (rules.model, rules.basis, rules.title) == ("script", "configured", "Race <b>")
        assert (rules.sizes, rules.settings["goal"].line) == ((2, 3), 2)
        assert "   7      if die == 6:\n" in bgb("explain", "race.rules").out
        validate(json.loads(bgb("explain", "race.rules", "--json", "-").out), schema("result"))

    def test_beside_a_design(self, bgb):
        write("ours.rules", RACE)
        told = bgb("explain", design()).out
        assert "from the script in ours.rules, so the text of ours.md was not read" in told
        assert "stated in ours.rules, line 2" in told

    def test_given_to_rules_with_the_toml_beside_the_design(self):
        write("ours.rules.toml", "goal = 40")
        rules = explain(design(), Options(rules=write("any name.txt", RACE)))
        assert (rules.script_text, rules.values["goal"]) == (RACE, 40)

    @pytest.mark.parametrize("place", [design, lambda text: saved(f"We race.\n\n{text}")])
    def test_a_fence_counts_the_lines_of_its_file(self, place):
        path = place(fence(RACE) + "\n\n" + fence("pace.throw = 1\n", "bgb-analyse"))
        rules = explain(path)
        assert rules.settings["goal"].line == line_of(path, "goal = ")
        assert rules.values["pace.throw"] == 1
        assert "square" not in str((rules.design.narrative, rules.design.introduction))
        path = place(fence(RACE.replace("+= die", "+= dye")))
        with pytest.raises(InputError) as caught:
            explain(path)
        assert (caught.value.path, caught.value.line) == (path, line_of(path, "dye"))

    @pytest.mark.parametrize(
        ("name", "data"),
        [
            ("ours.rules", RACE.encode("utf-8-sig")),
            ("ours.rules", RACE.replace("\n", "\r\n").encode("utf-16")),
            ("ours.rules", fence(RACE, "python").encode()),
            ("ours.rules", RACE.replace("\n", "\n  ").join(("  ", "")).encode()),
            ("ours.RULES", RACE.encode()),
            ("ours.rules.txt", RACE.encode()),
        ],
    )
    def test_as_people_save_it(self, name, data):
        Path(name).write_bytes(data)
        beside = explain(design())
        given = explain(write("other.md", DESIGN), Options(rules=name))
        for rules in (explain(name), beside, given):
            assert "\n".join(rules.sentences).strip() == RACE.strip()

    def test_toml_may_still_go_by_any_name(self):
        assert explain(design(), Options(rules=write("ours.rules", TRACK))).model == "track"

    @pytest.mark.parametrize("kind", NO_SCRIPTS)
    @pytest.mark.parametrize("name", ["ours.rules", "ours.rules.txt"])
    def test_a_namesake_that_is_no_script_gets_only_a_note(self, name, kind):
        Path(name).write_bytes(NO_SCRIPTS[kind])
        rules = explain(design(fence(TRACK, "bgb-analyse")))
        assert (rules.model, rules.design.warnings) == ("track", ())
        assert f"{name} was not read" in " ".join(rules.notes)

    @pytest.mark.parametrize("kind", FAULTY)
    def test_a_faulty_script_beside_a_design_is_an_error(self, kind):
        write("ours.rules", FAULTY[kind])
        with pytest.raises(InputError) as caught:
            explain(design(fence(TRACK, "bgb-analyse")))
        assert caught.value.path.name == "ours.rules"

    @pytest.mark.parametrize("name", ["snakes.rules", "snakes.rules.txt"])
    def test_a_design_may_go_by_any_name(self, examples, name):
        assert explain(write(name, (examples / "snakes.md").read_text("utf-8"))).model == "track"

    def test_explain_loads_no_numpy(self):
        code = "import sys, bgb_analyse; bgb_analyse.explain('r.rules'); print(*sys.modules)"
        write("r.rules", RACE)
        loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
        assert not {"numpy", "numba"} & {*loaded}


class TestPrecedence:
    def test_the_later_script_wins_and_the_others_are_named(self):
        path = design(fence(RACE))
        write("ours.rules", DASH)
        rules = explain(path)
        assert rules.script_text == DASH
        assert "bgb-rules fence was not used" in rules.design.warnings[0]
        rules = explain(path, Options(rules=write("x.rules", RACE + "# another\n")))
        assert (rules.spec.script.origin, len(rules.design.warnings)) == ("x.rules", 2)

    @pytest.mark.parametrize(
        "flags", [("--preset", "pig"), ("--set", "model=track", "--set", "length=9"), ("--sketch",)]
    )
    def test_a_flag_beats_a_designs_script_but_not_a_named_one(self, bgb, examples, flags):
        path = write("ours.md", (examples / "canvas.md").read_text(encoding="utf-8"))
        write("ours.rules", RACE)
        told = bgb("explain", path, *flags).out
        assert "Model: track" in told and "script in ours.rules was not used" in told
        for named in (["ours.rules"], [path, "--rules", "ours.rules"]):
            done = bgb("explain", *named, *flags)
            assert done.code == 2 and "Leave out one of them" in done.err

    def test_a_script_replaces_the_game_of_the_toml_and_keeps_the_rest(self):
        write("ours.rules.toml", TRACK)
        write("ours.rules", RACE)
        rules = explain(design())
        assert (rules.model, rules.sizes, rules.values["pace.throw"]) == ("script", (3,), 2)
        assert "model, length, pace.card" in rules.design.warnings[0]

    def test_a_rules_file_beats_a_fence_unless_a_flag_asks_for_the_script(self):
        write("ours.rules.toml", TRACK)
        path = design(fence(RACE))
        assert explain(path).model == "track" and explain(path).design.warnings
        assert explain(path, Options(settings={"model": "script"})).model == "script"

    def test_settings_of_a_replaced_script_are_set_aside_but_a_slip_is_an_error(self):
        write("ours.rules", RACE)
        write("ours.rules.toml", "goal = 5")
        options = Options(rules=write("dash.rules", DASH))
        assert "goal" in explain(design(), options).design.warnings[-1]
        write("ours.rules.toml", "gaol = 5")
        with pytest.raises(InputError, match="Did you mean 'goal'"):
            explain(design())

    def test_two_in_one_place_are_an_error(self):
        with pytest.raises(InputError, match="two bgb-rules fences"):
            explain(design(fence(RACE), fence(RACE.replace("    square[", "        square["))))
        write("ours.rules", RACE)
        write("ours.rules.txt", DASH)
        with pytest.raises(InputError, match="two scripts"):
            explain(design())

    def test_the_saved_state_beats_an_edited_fence_and_says_so(self):
        rules = explain(saved(fence(RACE), shown=fence(DASH)))
        assert "goal" in rules.values and "bgb-rules fence" in rules.design.warnings[0]

    def test_the_model_with_no_script_says_how_to_get_one(self):
        with pytest.raises(InputError, match="init --script"):
            explain(design(), Options(settings={"model": "script"}))

    def test_the_designs_players_win_and_a_clash_is_told(self):
        write("ours.rules", RACE)
        assert explain(design("- Players: 3")).sizes == (3,)
        assert "for 2 to 3 players" in explain(design("- Players: 3-5")).notes[0]
        with pytest.raises(InputError, match=r"ours\.rules is for 2 to 3 players, not 5") as caught:
            explain(design("- Players: 5"))
        assert caught.value.line == 3


class TestSettings:
    def test_each_kind_is_checked(self):
        more = 'fast = setting(False, "Fast")\nside = setting("Left", "Side", among=["Left", "no"])'
        path = write("race.rules", f'{RACE}{more}\nstep = setting(2, "Step", among=[2, 4])')
        given = {"goal": "7", "fast": "yes", "side": "no", "step": 4}
        values = explain(path, Options(settings=given)).values
        assert [values[name] for name in given] == [7, True, "no", 4]
        for name, value in (("goal", 100), ("fast", 2), ("side", "up"), ("step", 3)):
            with pytest.raises(InputError, match=f"{name} must be"):
                explain(path, Options(settings={name: value}))

    def test_init_shows_the_script_and_pins_the_flags(self, bgb):
        bgb("init", write("race.rules", RACE), "--set", "goal=9")
        text = Path("race.rules.toml").read_text(encoding="utf-8")
        assert "##  7      if die == 6:" in text
        assert tomllib.loads(text) == {"model": "script", "goal": 9}
        assert explain("race.rules").values["goal"] == 9

    def test_the_model_that_init_writes_gives_way_as_the_script_does(self, examples):
        path = write("ours.md", (examples / "canvas.md").read_text(encoding="utf-8"))
        write("ours.rules", RACE)
        init(path)
        assert (explain(path).model, explain(path).design.warnings) == ("script", ())
        for options in (Options(preset="pig"), Options(sketch=True)):
            assert explain(path, options).model == "track"

    def test_the_schema_takes_unknown_keys_only_for_a_script(self):
        validate({"goal": 9, "model": "script", "pace": {"throw": 2}}, schema("rules"))
        validate({"table": {"style": "random"}, "pace": {"decision": 2}}, schema("rules"))
        for typo in ({"dise": 3}, {"wild": True}, {"model": "track", "lenght": 9}):
            with pytest.raises(ValidationError):
                validate(typo, schema("rules"))

    def test_cache_keys_follow_the_text(self):
        texts = (RACE, RACE.replace("roll(6)", "roll(8)"))
        models = [analyst_for(explain(write("r.rules", t)), Options()).model for t in texts]
        assert models[0].version != models[1].version
        assert "tally.sixes.mean" in models[0].declared

    @pytest.mark.parametrize("command", ["analyse", "explain", "replay", "check"])
    @pytest.mark.parametrize("output", ["ours.rules", "other.RULES", "link"])
    def test_no_output_replaces_a_script(self, bgb, command, output):
        Path("link").symlink_to(write("ours.rules", RACE))
        write("other.RULES", RACE)
        assert bgb(command, design(), "--json", output).code == 2
        assert Path(output).read_text(encoding="utf-8") == RACE


class TestCheck:
    def test_a_script_beside_a_design_is_checked_once(self):
        paths = [design(), write("ours.rules", RACE), write("lone.RULES", RACE)]
        for given in (".", paths):
            assert {path.name for path in files_to_check(given)} == {"ours.md", "lone.RULES"}
        assert [*files_to_check("ours.rules")] == [Path("ours.rules")]

    @pytest.mark.parametrize("kind", FAULTY)
    @pytest.mark.parametrize("name", ["broken.rules", "broken.rules.txt"])
    def test_a_broken_script_in_a_folder_is_an_error(self, bgb, name, kind):
        write(name, FAULTY[kind])
        done = bgb("check", ".", "--no-reports")
        assert done.code == 2 and f"ERROR {name}" in done.out

    def test_other_programs_rules_files_are_passed_over(self, bgb):
        design(fence(TRACK, "bgb-analyse"))
        write("firestore.md", "# How we store things")
        for kind, data in NO_SCRIPTS.items():
            for name in (f"{kind}.rules", f"{kind}.rules.txt"):
                Path(name).write_bytes(data)
        rule = ("--require", "unfinished <= 50%", "--strict", "--no-reports")
        assert bgb("check", ".", *rule, *CHEAP).code == 0

    def test_against_compares_toml_that_is_named_as_a_script_is(self, bgb, commit):
        design()
        write("ours.rules", TRACK)
        commit()
        write("ours.rules", TRACK.replace("20", "60"))
        rule = ("--require", "change(length.turns.mean) <= 1", "--against", "HEAD", "--no-reports")
        assert bgb("check", "ours.md", "--rules", "ours.rules", *rule, *CHEAP).code == 1


@pytest.mark.slow
class TestPlaying:
    def test_the_report_shows_the_script_as_typed(self, bgb):
        done = bgb(write("race.rules", RACE), *CHEAP, "--json", "-")
        assert "tally.sixes.mean" in json.loads(done.out)["tables"]["2"]["metrics"]
        page = Path("reports/race.html").read_text(encoding="utf-8")
        code = re.search(r'<pre class="code"[^>]*>\n(.*?)</pre>', page, re.S)[1]
        assert "<b>" not in code
        assert [line[4:] for line in unescape(code).splitlines()] == RACE.splitlines()

    def test_the_report_says_how_its_players_were_made(self, bgb, examples):
        pig = (examples / "scripts" / "pig.rules", *CHEAP, "--set", "goal=10")
        assert "among typical players" in bgb("analyse", *pig, "-v", "-o", "page.html").out
        assert "practised a little by self-play" in Path("page.html").read_text(encoding="utf-8")

    def test_compare_scripts_that_declare_different_things(self, bgb):
        sides = (write("race.rules", RACE), write("dash.rules", DASH), *CHEAP)
        metrics = ("--metric", "length.turns.mean", "--metric", "tally.tops.mean")
        found = json.loads(bgb("compare", *sides, *metrics, "--set=goal=9", "--json", "-").out)
        changes = {c["setting"]: (c["before"], c["after"]) for c in found["rule_changes"]}
        assert changes == {
            "script": ("race.rules", "dash.rules"),
            "goal": (9, None),
            "line": (None, 30),
        }
        change = found["changes"]["2"]["length.turns.mean"]
        assert change["value"] == pytest.approx(turns_in_a_race(30) - turns_in_a_race(9))
        assert found["notes"] == ["Only the first side has the setting goal."]
        assert "Did you mean 'goal'" in bgb("compare", *sides, "--set=gaol=9").err

    def test_compare_a_design_with_a_script_for_it(self, bgb, examples):
        words = ("compare", examples / "pig.md", "--rules", write("race.rules", RACE), *CHEAP)
        assert '"track" → "script"' in bgb(*words, "--metric", "length.turns.mean").out

    def test_sweep_a_setting_towards_a_tally(self, bgb):
        aim = ("--vary", "goal=10..30:10", "--target", "tally.sixes.mean=max", "--json", "-")
        found = json.loads(bgb("sweep", write("race.rules", RACE), *CHEAP, *aim).out)
        assert found["target"]["nearest"][0]["settings"] == {"goal": 30}

    @pytest.mark.parametrize(
        ("name", "words"),
        [("lone.rules", ["."]), ("ours.rules", ["."]), ("x.rules", ["ours.md", "--rules=x.rules"])],
    )
    def test_against_reads_the_script_as_it_was(self, bgb, commit, name, words):
        if name != "lone.rules":
            design()
        write(name, RACE)
        commit()
        rule = ("--require", "change(length.turns.mean) <= 1", "--against", "HEAD", "--no-reports")
        assert bgb("check", *words, *rule, *CHEAP).code == 0
        write(name, RACE.replace("roll(6)", "roll(2)"))
        done = bgb("check", *words, *rule, *CHEAP)
        assert done.code == 1 and f"{name}, edited" in done.out

    def test_mending_a_script_that_broke_in_play_passes(self, bgb, commit):
        write("race.rules", RACE.replace("+= die", "+= [1, 2][die]"))
        commit()
        write("race.rules", RACE)
        rule = ("--require", "unfinished <= 50%", "--against", "HEAD", "--no-reports")
        done = bgb("check", ".", *rule, *CHEAP)
        assert done.code == 0 and "not compared" in done.out

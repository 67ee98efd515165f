"""A plugin gets every command with no more work."""

import json
import re

import pytest
from pytest import approx

from bgb_analyse.cli import run
from tests.plugins.helpers import BEETLE, EXAMPLES, LIARS_DIE, edited, game_of, values


@pytest.fixture
def command(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)

    def command(name, design, *flags, code=0, plugin=None):
        plugin = plugin or design.with_suffix(".py")
        flags = flags if name == "explain" else (*flags, "--matches", "400")
        assert run([name, str(design), "--plugin", str(plugin), *flags]) == code
        return capsys.readouterr()

    return command


def test_analyse_writes_the_figures_and_the_page(command, tmp_path):
    document = json.loads(command("analyse", LIARS_DIE, "--json", "-").out)
    metrics = document["tables"]["2"]["metrics"]
    assert (document["model"], document["basis"]) == ("liars-die", "configured")
    assert metrics["seat.1.win.perfect"]["value"] == approx(41 / 60)
    assert {
        "lying.value.trusting",
        "lying.habit.typical",
        "skill.edge",
        "drama.comeback",
    } <= metrics.keys()
    assert "liars_die.py" in (tmp_path / "reports" / "liars_die.html").read_text("utf-8")


def test_compare_varies_a_setting(command):
    printed = command("compare", BEETLE, "--players", "1", "--set", "legs=4", "--json", "-").out
    shorter = values(game_of("beetle", 1, legs=4).chain())["length.turns.mean"]
    change = json.loads(printed)["changes"]["1"]["length.turns.mean"]
    assert change["value"] == approx(shorter - 44.2528375)


def test_sweep_varies_a_setting(command):
    printed = command(
        "sweep", LIARS_DIE, "--vary", "faces=4..7", "--target", "seat.1.win.perfect=0.68333"
    ).out
    assert re.search(r"faces ?= ?6", printed)


def test_check_passes_and_fails(command):
    for limit, code in ((45, 0), (44, 1)):
        command(
            "check", BEETLE, "--players", "1", "--require", f"length.turns.mean<={limit}", code=code
        )


def test_replay_uses_the_plugins_words(command):
    assert "Seat 1 secretly rolls a" in command("replay", LIARS_DIE).out


def test_a_setting_is_checked_like_any_other(command):
    assert "from 0 to 12" in command("explain", BEETLE, "--set", "legs=13", code=2).err
    assert "'legs'" in command("explain", BEETLE, "--set", "leg=4", code=2).err


def test_a_broken_plugin_exits_2_with_its_state(command, tmp_path):
    plugin = edited(tmp_path, "liars_die.py", "1 / self.faces)", "1 / 5)")
    said = command("analyse", LIARS_DIE, plugin=plugin, code=2).err
    assert "sum to 1.2" in said and "State(roller=0" in said and "Traceback" not in said


def test_the_plugin_in_the_manual_plays(tmp_path):
    page = (EXAMPLES.parents[1] / "docs" / "plugins.md").read_text("utf-8")
    plugin = tmp_path / "pebbles.py"
    plugin.write_text(re.findall(r"```python\n(.*?)```", page, re.S)[0])
    # With two pebbles, seat 1 takes both unless it throws a 1.
    figures = values(game_of("pebbles", plugins=[plugin], pile=2).perfect())
    assert figures["seat.1.win.perfect"] == approx(2 / 3)

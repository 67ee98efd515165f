"""Every command that a page or the terminal prints runs as printed, by its reader's own route."""

import base64
import html
import json
import os
import re
import runpy
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from bgb_analyse import Options, explain
from bgb_analyse.common.commands import command_line, program

ROOT = Path(__file__).parents[2]
INSTALLED = Path(sys.executable).with_name("bgb-analyse")
ROUTES = ("python3 run.py", "bgb-analyse")
QUICK = "--players 2 --effort quick --matches 400"
CANVAS = {"b": {"core-mechanic": ["roll-and-move"], "victory-condition": ["race-to-finish"]}}
LINK = "https://example.org/#play/" + base64.urlsafe_b64encode(json.dumps(CANVAS).encode()).decode()

FAULTY = 'game("Faulty", players=2)\nfor p in turns():\n    x = [1][roll(3)]\n    win(p)\n'
COIN = 'game("Coin", players=2)\ngoal = setting(2, "Heads", between=(1, 5))\nheads = each(0)\n' + (
    "for p in turns():\n    heads[p] += roll(2) - 1\n    if heads[p] >= goal:\n        win(p)\n"
)

# What the reader typed, and a word of each command that they must then be shown.
TYPED = {
    "'my games/dice game.md' --set dice=1 -v": ["init"],
    "./-snakes.md --rules 'my games/long.toml' --playtests 'my games/real.csv' -v": ["--playtests"],
    "'my games/ruled.md' -v": ["ruled.md"],
    "'my games/notes.md' --preset kayles -v": ["init --script"],
    "'my games/coin.rules' -v": ["coin.rules"],
    "'my games/beetle.md' --plugin 'my games/beetle.py' -v": ["--plugin"],
    f"'{LINK}' -v": ["init", f"'{LINK}' --players"],
    "compare 'my games/coin.rules' --set goal=3": ["compare"],
    "sweep 'my games/coin.rules' --vary goal=1..2 --target 'length.turns.mean=3'": ["sweep"],
    "check ./-snakes.md --require 'seat.gap<=0.5'": ["init"],
    "tune 'my games/coin.rules' --require 'length.turns.mean<=4'": ["compare"],
    "'my games/notes.md'": ["init --script"],
    "explain 'my games/market_day.md'": ["init --script"],
    "'my games/faulty.rules'": ["replay"],
}


@pytest.fixture
def checkout(tmp_path, monkeypatch):
    """A folder with run.py, set up as far as it can tell, and designs with awkward names."""
    monkeypatch.chdir(tmp_path)
    for name in ("run.py", "pyproject.toml"):
        shutil.copy(ROOT / name, name)
    for link, target in ((".venv/bin/bgb-analyse", INSTALLED), ("only/python3", sys.executable)):
        Path(link).parent.mkdir(parents=True)
        Path(link).symlink_to(target)
    with monkeypatch.context() as patch:
        patch.setattr("venv.create", lambda *_, **__: None)
        patch.setattr("subprocess.call", lambda *_, **__: 0)
        runpy.run_path("run.py")["install"]("")
    examples, games = ROOT / "examples", Path("my games")
    shutil.copytree(examples / "plugins", games)
    for name, copy in {
        "liars_dice.md": games / "dice game.md",
        "snakes.md": "-snakes.md",
        "market_day.md": games,
        "playtests.csv": games / "real.csv",
    }.items():
        shutil.copy(examples / name, copy)
    shutil.copy(examples / "snakes.md", games / "ruled.md")
    texts = {"long.toml": "length = 40", "ruled.rules.toml": "minutes = 1", "notes.md": "Ideas."}
    for name, text in (texts | {"faulty.rules": FAULTY, "coin.rules": COIN}).items():
        (games / name).write_text(text)
    return tmp_path


def shell(command, route):
    """With nothing on PATH but what that route's reader has."""
    folder = INSTALLED.parent if route == "bgb-analyse" else Path("only").resolve()
    kept = {name: value for name, value in os.environ.items() if name != "BGB_PROGRAM"}
    env = kept | {"PATH": str(folder)}
    return subprocess.run(command, shell=True, env=env, capture_output=True, text=True, timeout=300)


def printed(terminal, route):
    """The commands in the terminal's text and in every page. None may be told by halves."""
    pieces = [part.strip() for line in terminal.splitlines() for part in line.split("`")]
    for page in Path("reports").rglob("*.html"):
        text = re.sub(r"(?s)<(script|style)\b.*?</\1>|</?wbr>", "", page.read_text("utf-8"))
        pieces += [html.unescape(part).strip() for part in re.split("<[^>]+>|`", text)]
    commands = []
    for piece in pieces:
        words, _, command = piece.partition(f"{route} ")
        if command and not words.endswith(("Made by ", "## ")):
            commands.append(f"{route} {command}")
        assert not re.search(r"bgb-analyse (?!\d)|run\.py|init --script", words), piece
    return list(dict.fromkeys(commands))


def carry_out(commands, route):
    """`init` comes last, as the file that it writes would change the rules of the others."""
    for command in sorted(commands, key=lambda command: " init " in command):
        done = shell(command, route)
        if " replay " in command and "faulty" in command:
            assert "The script goes wrong here" in done.stdout, (command, done.stderr)
        else:
            assert done.returncode in ((0, 1) if " tune " in command else (0,)), (
                command,
                done.stderr,
            )


@pytest.mark.slow
@pytest.mark.parametrize("typed", TYPED, ids=lambda typed: re.sub(r"\W+", "-", typed)[:40])
def test_every_printed_command_runs(typed, checkout, bgb, monkeypatch):
    """Both routes print the same commands, and they take turns to run them."""
    found = {}
    for route in ROUTES:
        monkeypatch.setenv("BGB_PROGRAM", route)
        done = bgb(*shlex.split(f"{typed} {QUICK}"))
        found[route] = printed(done.out + done.err, route)
    bare = [[each.removeprefix(route) for each in found[route]] for route in ROUTES]
    assert bare[0] == bare[1]
    assert all(word in " ".join(bare[0]) for word in TYPED[typed]), (bare[0], done.err)
    assert str(checkout) not in " ".join(bare[0])
    route = ROUTES[list(TYPED).index(typed) % 2]
    carry_out(found[route], route)


@pytest.mark.slow
@pytest.mark.parametrize(
    "route", [*ROUTES, ".venv/bin/bgb-analyse", "env/bin/python -m bgb_analyse"]
)
def test_each_route_is_found_out(route, checkout):
    Path("env").symlink_to(sys.prefix)
    done = shell(f"{route} 'my games/notes.md'", route)
    [command] = re.findall("`(.*)`", done.stderr)
    assert command == f"{route} init --script 'my games/notes.md'"
    carry_out([command], route)
    assert Path("my games/notes.rules").exists()


def test_a_caller_from_python_gets_a_command_that_runs(checkout, monkeypatch):
    monkeypatch.delenv("BGB_PROGRAM")
    monkeypatch.setenv("PATH", str(INSTALLED.parent))
    assert program() == "bgb-analyse"
    monkeypatch.setenv("PATH", "")
    rules = explain(checkout / "-snakes.md", Options(settings={"length": 30}))
    assert rules.init_command.endswith(" -m bgb_analyse init ./-snakes.md --set length=30")
    carry_out([rules.init_command], "python")
    assert "\nlength = 30" in Path("-snakes.rules.toml").read_text()


def test_no_init_is_offered_where_it_would_fail(checkout):
    for design, options, own in (
        ("my games/ruled.md", Options(), "ruled.rules.toml"),
        ("-snakes.md", Options(rules="my games/long.toml"), "long.toml"),
        ("my games/coin.rules", Options(), "coin.rules"),
    ):
        rules = explain(design, options)
        assert (rules.init_command, rules.file_to_edit.name) == ("", own)


@pytest.mark.parametrize(
    ("here", "file", "word"),
    [
        ("home/ada/a", "home/ada/a/b c/game.md", "'b c/game.md'"),
        ("home/ada/a", "home/ada/game.md", "../game.md"),
        ("home", "home/ada/b c/game.md", "~/'b c/game.md'"),
        ("home/ada", "home/ada/check", "./check"),
        ("home/ada", "home/ada/~game.md", "'./~game.md'"),
    ],
)
def test_the_home_folder_is_never_named(here, file, word, tmp_path, monkeypatch):
    (tmp_path / here).mkdir(parents=True)
    monkeypatch.chdir(tmp_path / here)
    monkeypatch.setenv("HOME", str(tmp_path / "home" / "ada"))
    assert command_line(tmp_path / file) == f"bgb-analyse {word}"

import json
import os
import re
import shlex
import shutil
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from jsonschema import validate

import bgb_analyse
from bgb_analyse.common.files import schema
from bgb_analyse.report.verdicts import verdicts

QUICK = ("--effort", "quick", "--players", "2", "--matches", "400", "--set", "dice=1")


@pytest.fixture
def design(examples, tmp_path):
    return shutil.copy(examples / "liars_dice.md", tmp_path / "my dés.md")


def python(*words, **options):
    return subprocess.run([sys.executable, *map(str, words)], capture_output=True, **options)


def test_the_main_job_writes_verdicts_a_report_and_json(bgb, design):
    done = bgb(design, *QUICK, "--json", "out.json")
    assert (done.code, done.err) == (0, "")
    assert "Length    Under a minute." in done.out
    assert (
        Path("reports/my dés.html")
        .read_text(encoding="utf-8")
        .lower()
        .startswith("<!doctype html>")
    )
    document = json.loads(Path("out.json").read_text())
    validate(document, schema("result"))
    perfect = document["tables"]["2"]["metrics"]["seat.1.win.perfect"]
    assert perfect["low"] <= 4 / 9 <= perfect["high"]


def test_json_on_standard_output_stands_alone_and_matches_the_library(bgb, design):
    printed = json.loads(bgb(design, *QUICK, "--json", "-").out)
    options = bgb_analyse.Options(effort="quick", players=2, matches=400, settings={"dice": 1})
    assert printed == bgb_analyse.result_document(bgb_analyse.analyse(design, options))
    explained = json.loads(bgb("explain", design, *QUICK, "--json", "-").out)
    validate(explained, schema("result"))
    assert "tables" not in explained
    assert explained.items() <= printed.items()


def test_the_reports_own_command_gives_the_same_bytes_without_the_cache(bgb, design):
    options = bgb_analyse.Options(effort="quick", players=2, seed=5, settings={"dice": 1})
    result = bgb_analyse.analyse(design, options)
    assert bgb(*shlex.split(result.command)[1:], "--no-cache", "-o", "again.html").code == 0
    assert Path("again.html").read_bytes() == bgb_analyse.render_page(result).encode()


@pytest.mark.parametrize(
    ("content", "flags", "cause"),
    [
        (None, [], "no such file|not exist|not found|no file"),
        (b"", [], "empty"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0", [], "binary|not.* text"),
        (b"# Shopping\n\n- eggs\n", [], "not a boardgameBuilder design"),
        ("design", ["--set", "dise=4"], "Did you mean 'dice'"),
        ("design", ["--set", "dice"], "KEY=VALUE"),
        ("design", ["--set", "faces=1000"], "from 2 to 20"),
        ("design", ["--players", "99"], "players must be"),
        ("design", ["--matches", "1000000000000"], "number of matches"),
        ("design", ["--seed", "-1"], "seed"),
        ("design", ["--effort", "heroic"], "quick"),
        ("design", ["--rules", "absent.toml"], "absent.toml"),
        ("design", ["-o", "game.md"], "never overwritten"),
        ("design", ["--json", "./game.md"], "never overwritten"),
        ("design", ["--json", "x", "-o", "x"], "Two outputs"),
        ("design", ["--frobnicate"], "No such option"),
    ],
)
def test_bad_input_gives_one_line_and_exit_2(bgb, examples, content, flags, cause):
    if content == "design":
        content = (examples / "liars_dice.md").read_bytes()
    if content is not None:
        Path("game.md").write_bytes(content)
    done = bgb("game.md", *flags)
    assert (done.code, done.out, len(done.err.splitlines())) == (2, "", 1)
    assert re.search(cause, done.err, re.IGNORECASE)
    assert [path.read_bytes() for path in Path().iterdir()] == [content] * (content is not None)


@pytest.mark.parametrize(("flags", "cached"), [([], True), (["--no-cache"], False)])
def test_the_cache_is_on_unless_it_is_turned_off(bgb, design, monkeypatch, flags, cached):
    monkeypatch.setenv("BGB_CACHE_DIR", "cache")
    assert bgb("compare", design, *QUICK, *flags, "--set=faces=3", "--metric=seat.gap").code == 0
    assert any(Path().glob("cache/*")) == cached


def test_a_mistyped_command_suggests_the_nearest(bgb, design):
    assert "Did you mean 'compare'" in bgb("compair", design).err


def test_an_internal_error_is_exit_2_with_no_traceback(bgb, design, monkeypatch):
    monkeypatch.setattr("bgb_analyse.api.understand.explain", lambda *_: 1 / 0)
    done = bgb("explain", design)
    assert (done.code, len(done.err.splitlines())) == (2, 1)
    assert "Internal error (ZeroDivisionError" in done.err


def test_replay_repeats_by_seed_and_the_longest_is_longest(bgb, design):
    def story(*flags):
        return json.loads(
            bgb("replay", design, "--players", 2, "--matches", 400, *flags, "--json", "-").out
        )

    assert story("--seed", 7) == story("--seed", 7)
    assert story("--seed", 7)["moves"] != story("--seed", 8)["moves"]
    assert story("--longest")["turns"] > story("--typical")["turns"]
    assert "[LIE]" in bgb("replay", design, "--longest", "--matches", 400).out


def test_list_gives_every_block_a_status(bgb):
    listed = json.loads(bgb("list", "blocks", "--json", "-").out)
    blocks = {row["block"]: row["status"] for row in listed["blocks"]}
    assert len(blocks) == 219
    assert [blocks[name] for name in ("bluffing", "fantasy", "dexterity")] == [
        "modelled",
        "no bearing",
        "not modelled",
    ]
    assert "chutes-and-ladders" in bgb("list", "presets").out
    assert "lying.value.T" in bgb("list", "metrics").out


@pytest.mark.parametrize("example", [None, "liars_dice.md", "liar_liar.md"])
def test_help_and_explain_load_nothing_heavy(examples, example):
    words = ["explain", examples / example] if example else ["--help"]
    done = python("-X", "importtime", "-m", "bgb_analyse", *words, text=True)
    assert done.returncode == 0
    assert not re.findall(r"\| +(numpy|numba|scipy|plotly)$", done.stderr, re.MULTILINE)


def test_ctrl_c_inside_a_kernel_leaves_the_last_report_whole(design, tmp_path):
    report = tmp_path / "report.html"
    report.write_text("the last report")
    announce_play = (
        # A suite started in the background inherits an ignored SIGINT, which a terminal does not.
        "import signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
        "from bgb_analyse.analysis import tally; from bgb_analyse.cli import main\n"
        "tally._tally = lambda *args, add=tally._tally: print(flush=True) or add(*args); main()"
    )
    words = [design, "-o", report, "--matches", "100000000", "--players", "6"]
    with subprocess.Popen(
        [sys.executable, "-c", announce_play, *words], stdout=-1, stderr=-1
    ) as process:
        process.stdout.readline()
        process.send_signal(signal.SIGINT)
        try:
            _, complaint = process.communicate(timeout=120)  # against a hang, not a speed test
        finally:
            process.kill()
    assert (process.returncode, report.read_text()) == (130, "the last report")
    assert b"Traceback" not in complaint


@pytest.mark.parametrize(
    ("words", "written"),
    [
        (["-o", "report.html"], "report.html"),
        (["check", "--require", "seat.gap < 1", "--junit", "junit.xml"], "junit.xml"),
    ],
)
def test_a_closed_pipe_costs_neither_the_files_nor_the_exit_code(design, tmp_path, words, written):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "bgb_analyse", *words, design, *QUICK]
    with os.fdopen(writer) as pipe:
        done = subprocess.run(command, stdout=pipe, stderr=pipe, cwd=tmp_path)
    assert done.returncode == 0
    assert (tmp_path / written).exists()


def test_a_game_that_never_ends_gets_no_verdict_on_lying_and_no_variants(examples):
    stuck = {"throw": [0], "turn": ["throw", "claim my throw"]}
    stuck["claims.my_throw.lie_challenged"] = "nothing"
    options = bgb_analyse.Options(settings=stuck, players=2, effort="quick", matches=40)
    result = bgb_analyse.analyse(examples / "canvas.md", options)
    answers = [verdict.answer for verdict in verdicts(result)]
    assert answers == ["No match ends", "Cannot be judged", "Nobody wins"]
    assert not {"assumptions", "blocks"} & result.featured.studies.keys()


def test_every_public_name_loads():
    assert all(getattr(bgb_analyse, name) for name in bgb_analyse.__all__)


def test_a_game_too_large_to_train_for_falls_back_to_habits(bgb, design):
    huge = ("--players", 3, "--set", "dice=10", "--set", "faces=20", "--effort", "quick")
    done = bgb(design, *huge, "--matches", 40, "-o", "huge.html", "--json", "-")
    metrics = json.loads(done.out)["tables"]["3"]["metrics"]
    assert "lying.habit.typical" in metrics
    assert "lying.value.typical" not in metrics
    assert "No player is trained" in Path("huge.html").read_text(encoding="utf-8")
    assert "table.style" in bgb(design, *huge, "--set", "table.style=strong").err


def test_init_can_print_the_rules_file(bgb, design):
    printed = bgb("init", design, "-o", "-").out
    assert list(Path().iterdir()) == [Path(design.name)]
    assert printed == bgb_analyse.init(design).read_text(encoding="utf-8")


@pytest.mark.slow
@pytest.mark.parametrize(
    ("example", "flags", "code"),
    [
        ("liars_dice.md", "--players 13", 2),
        ("liars_dice.md", "--set dice=1000000000", 2),
        ("liars_dice.md", "--set faces=1000000000", 2),
        ("liars_dice.md", "--matches 100000001", 2),
        ("liars_dice.md", "--set dice=" + "[" * 5_000, 2),
        ("liars_dice.md", "--vary dice=1..1000000000000", 2),
        ("snakes.md", "--set length=1000000000", 2),
        ("snakes.md", "--set throw=1000000d1000000", 2),
        ("huge.md", "", 2),
        ("liars_dice.md", "--players 12 --set dice=10 --set faces=20 --matches 100", 0),
        ("snakes.md", "--players 2 --set length=1000000 --matches 40", 0),
    ],
    ids=lambda value: str(value)[:40],
)
def test_each_limit_holds_under_a_cap_on_memory(examples, tmp_path, example, flags, code):
    shutil.copytree(examples, tmp_path, dirs_exist_ok=True)
    with (tmp_path / "huge.md").open("wb") as file:
        file.truncate(2**34)  # sparse, so it takes no room
    words = ["sweep"] * ("--vary" in flags) + [example, *flags.split(), "--effort", "quick"]
    capped = (
        "import resource; resource.setrlimit(resource.RLIMIT_DATA, (2**31, 2**31))\n"
        "from bgb_analyse.cli import main; main()"
    )
    done = python("-c", capped, *words, cwd=tmp_path, text=True)
    assert done.returncode == code, done.stderr
    assert not re.search("Internal error|memory", done.stderr, re.IGNORECASE)


@pytest.mark.parametrize("typed", ["2,4", "2, 4", "[2,4]"])
def test_table_sizes_may_be_listed_with_commas(bgb, examples, typed):
    done = bgb("explain", examples / "liars_dice.md", "--players", typed, "--json", "-")
    assert json.loads(done.out)["settings"]["players"]["value"] == [2, 4]

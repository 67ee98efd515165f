"""The real process, with streams that are full, closed or not UTF-8, and with Ctrl-C."""

import json
import os
import shlex
import subprocess
import sys

import pytest

QUICK = "--effort quick --players 2 --matches 400 --set dice=1"
TITLE = "Dés 🎲 骰子"
COMMAND = f"{shlex.quote(sys.executable)} -m bgb_analyse"

slow = pytest.mark.slow


@pytest.fixture
def shell(examples, tmp_path):
    text = (examples / "liars_dice.md").read_text("utf-8").replace("Liar's Dice", TITLE, 1)
    (tmp_path / "骰.md").write_text(text, "utf-8")

    def run(line, **variables):
        options = {"cwd": tmp_path, "env": os.environ | variables, "capture_output": True}
        return subprocess.run(f"{COMMAND} {line}", shell=True, **options)

    return run


@pytest.mark.parametrize(
    ("redirection", "cause"), [(">/dev/full", "No space left"), (">&-", "Bad file descriptor")]
)
def test_lost_output_is_an_error_that_costs_no_file(shell, tmp_path, redirection, cause):
    done = shell(f"explain 骰.md --json out.json {redirection}")
    [complaint] = done.stderr.decode().splitlines()
    assert done.returncode == 2
    assert f"Cannot write standard output: {cause}" in complaint
    assert json.loads((tmp_path / "out.json").read_text())["model"] == "dice-bidding"


@pytest.mark.parametrize(("line", "code"), [("--version 2>&-", 0), ("--what 2>/dev/full", 2)])
def test_lost_complaints_change_no_exit_code(shell, line, code):
    assert shell(line).returncode == code


@pytest.mark.parametrize("encoding", ["cp1252", pytest.param("ascii", marks=slow)])
@pytest.mark.parametrize(
    "line",
    [
        "explain 骰.md",
        *(
            pytest.param(line, marks=slow)
            for line in (
                "list metrics",
                f"骰.md {QUICK}",
                f"replay 骰.md {QUICK}",
                f"compare 骰.md {QUICK} --set faces=3 --metric seat.gap",
                f"sweep 骰.md {QUICK} --vary faces=2,3 --metric seat.gap",
                f"check 骰.md {QUICK} --require 'seat.gap<=1' --annotations",
            )
        ),
    ],
)
def test_every_command_can_be_piped_in_a_narrow_encoding(shell, line, encoding):
    text = shell(line, PYTHONIOENCODING=encoding)
    assert (text.returncode, text.stderr) == (0, b"")
    # Only the designer's own letters are spelt out, and never our signs.
    assert "\\u2" not in text.stdout.decode(encoding)
    data = shell(f"{line} --json -", PYTHONIOENCODING=encoding)
    assert data.returncode == 0
    assert json.loads(data.stdout.decode("ascii"))


@pytest.mark.parametrize("line", ["init 骰.md", pytest.param(f"骰.md {QUICK}", marks=slow)])
def test_a_file_sent_to_standard_output_is_the_same_file(shell, tmp_path, line):
    assert shell(f"{line} -o file", PYTHONIOENCODING="cp1252").returncode == 0
    piped = shell(f"{line} -o -", PYTHONIOENCODING="cp1252").stdout
    assert piped == (tmp_path / "file").read_bytes()
    assert not piped.isascii()


INTERRUPTER = """
import signal, sys
signal.signal(signal.SIGINT, signal.default_int_handler)  # a suite in the background ignores it
def ctrl_c():
    signal.raise_signal(signal.SIGINT)
class Finaliser:
    def __del__(self):
        ctrl_c()
def disguised():
    try:
        ctrl_c()
    except KeyboardInterrupt:
        raise ImportError from None
sys.addaudithook(lambda event, args: event == "import" and args[0] == {module!r} and {how}())
from bgb_analyse.cli import main
main()
"""


@pytest.mark.parametrize(
    ("module", "how"),
    [("click", "ctrl_c"), *(("numpy", how) for how in ("ctrl_c", "Finaliser", "disguised"))],
)
def test_ctrl_c_while_a_library_loads(examples, module, how):
    program = INTERRUPTER.format(module=module, how=how)
    command = [sys.executable, "-c", program, "replay", examples / "liars_dice.md"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr.strip()) == (130, "Stopped. Finished work is cached.")

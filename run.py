"""Run bgb-analyse or its tests from a checkout, with nothing installed but Python.

    python3 run.py examples/liars_dice.md    # any bgb-analyse command line
    python3 run.py test                      # further words go to pytest
    python3 run.py lint

The first run makes a virtual environment in .venv and installs what is needed.
"""

import hashlib
import os
import shlex
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
BIN = VENV / ("Scripts" if os.name == "nt" else "bin")

TASKS = {
    "test": [["pytest", "-n", "auto", "--dist", "loadfile"]],
    "lint": [["ruff", "check"], ["ruff", "format", "--check"], ["mypy"], ["lint-imports"]],
}


def install(extra: str) -> None:
    """Install the project with one extra, unless that was done since pyproject.toml changed."""
    recipe = str(ROOT).encode() + (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / f"installed-{extra}-{hashlib.sha256(recipe).hexdigest()[:12]}"
    if stamp.exists():
        return
    import compileall
    import venv

    print("Setting up .venv; this takes a minute, once.", file=sys.stderr)
    venv.create(VENV, with_pip=True, symlinks=os.name != "nt")
    pip = [BIN / "python", "-m", "pip", "install", "--quiet", "--disable-pip-version-check"]
    pip.append("--prefer-binary")  # a newer release with no wheel here would need a compiler
    if subprocess.call([*pip, "-e", f".[{extra}]" if extra else "."], cwd=ROOT, stdout=sys.stderr):
        sys.exit("Installing failed; pip says why above.")
    compileall.compile_dir(ROOT / "bgb_analyse", quiet=2)  # as pip does for all but this checkout
    stamp.touch()


def route() -> str:
    """How this file was started, for the commands that are printed. Reports get passed on, so the
    home folder is not named."""
    if os.name == "nt":
        return subprocess.list2cmdline([sys.orig_argv[0], sys.argv[0]])
    home = os.path.expanduser("~/")  # noqa: PTH111, as Path.home() can fail
    return " ".join(
        f"~/{shlex.quote(word.removeprefix(home))}" if word.startswith(home) else shlex.quote(word)
        for word in (sys.orig_argv[0], sys.argv[0])
    )


def main(words: list[str]) -> int:
    """Run a task, or else the command."""
    task = words[0] if words and words[0] in TASKS else ""
    install(task)
    if not task:
        return subprocess.call(
            [BIN / "bgb-analyse", *words], env={"BGB_PROGRAM": route(), **os.environ}
        )
    commands = ([BIN / tool, *args, *words[1:]] for tool, *args in TASKS[task])
    return max(subprocess.call(command, cwd=ROOT) for command in commands)


if __name__ == "__main__":
    if sys.hexversion < 0x030B0000:
        sys.exit("bgb-analyse needs Python 3.11 or later.")
    try:
        sys.exit(main(sys.argv[1:]))
    except KeyboardInterrupt:
        sys.exit(130)

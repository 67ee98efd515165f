"""Command lines that run as printed: by the reader's own route, and from the folder they are in."""

import os
import shlex
import shutil
import sys
import sysconfig
from pathlib import Path

NAME = "bgb-analyse"
ROUTE = "BGB_PROGRAM"
"""The variable in which a wrapper, such as run.py, says how it was started."""

Word = str | Path


def program() -> str:
    """What starts this program, such as `bgb-analyse` or `python3 run.py`."""
    if route := os.environ.get(ROUTE):
        return route
    started = Path(sys.argv[0])
    if started.stem == NAME:
        return NAME if _is_on_path(started) else _executable(started)
    installed = Path(sysconfig.get_path("scripts"), NAME)
    return NAME if _is_on_path(installed) else f"{python()} -m bgb_analyse"


def python() -> str:
    """What starts the Python that this program is installed in."""
    return _executable(Path(sys.executable))


def command_line(*words: Word) -> str:
    """The program and these words, quoted for a shell. Give each file as a `Path`."""
    return " ".join([program(), *(_file(w) if isinstance(w, Path) else _quoted(w) for w in words)])


def _is_on_path(script: Path) -> bool:
    found = shutil.which(NAME)
    return bool(found) and Path(found or "").resolve().parent == script.resolve().parent


def _executable(path: Path) -> str:
    text = _file(path)
    return text if os.sep in text else f".{os.sep}{text}"


def _file(path: Path) -> str:
    """As it was typed, but without the home folder's name: reports get passed on."""
    if path.is_absolute():
        # The last part stays, as a link's name finds its rules file, and a Python its packages.
        place, here = path.parent.resolve() / path.name, Path.cwd()
        home = Path(os.path.expanduser("~")).resolve()  # noqa: PTH111, as Path.home() can fail
        at_home = place.is_relative_to(home) and home != home.parent
        if at_home and not here.is_relative_to(home):
            return f"~{os.sep}{_quoted(str(place.relative_to(home)))}"
        if path.is_relative_to(here) and here != here.parent:
            path = path.relative_to(here)
        elif at_home:
            path = Path(os.path.relpath(place))
    text = str(path)
    mistaken = text.startswith(("-", "~")) or text.isalpha()  # for an option, a home or a command
    return _quoted(f".{os.sep}{text}" if mistaken else text)


def _quoted(word: str) -> str:
    if os.name != "nt":
        return shlex.quote(word)
    plain = word.replace("\\", "/")
    return word if shlex.quote(plain) == plain else '"' + word.replace('"', '\\"') + '"'

"""Ask git about a repository. Nothing here writes to it."""

import os
import subprocess
from pathlib import Path
from unicodedata import normalize

from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import shortened

# Git sets these for its hooks, and with them any folder would be taken for the top of the tree.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


def git(folder: Path, *words: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    """Run git in a folder."""
    environment = {key: value for key, value in os.environ.items() if key not in _HOOK_VARIABLES}
    # `git commit --all` stages in an index of its own, and runs its hooks at the top of the tree.
    if (index := os.environ.get("GIT_INDEX_FILE")) and folder == Path.cwd().resolve():
        environment["GIT_INDEX_FILE"] = index
    try:
        return subprocess.run(
            ["git", "-C", folder, *words], input=given, capture_output=True, env=environment
        )
    except OSError:
        raise InputError(
            "--against and --tracked need git, which cannot be run. Install it."
        ) from None


def top_of(folder: Path, flag: str) -> Path:
    """The top of the repository that holds a folder, which a flag needs."""
    found = git(folder, "rev-parse", "--show-toplevel")
    if found.returncode:
        cause = shortened(os.fsdecode(found.stderr).partition("\n")[0].removeprefix("fatal: "))
        raise InputError(f"{flag} needs a git repository here, and git says: {cause}", path=folder)
    return Path(os.fsdecode(found.stdout.rstrip(b"\r\n"))).resolve()


def listed(top: Path, command: str, *words: str) -> frozenset[Path]:
    """The files that a command such as `ls-files` names."""
    found = git(top, command, "-z", *words)
    if found.returncode:
        raise InputError(
            f"git cannot list the files: {shortened(os.fsdecode(found.stderr))}", path=top
        )
    return frozenset(top / os.fsdecode(name) for name in found.stdout.split(b"\0") if name)


def located(path: Path) -> Path:
    """A file's full path. A linked file belongs to the folder that holds the link."""
    return path.parent.resolve() / path.name


class Index:
    """The files that git tracks, staged ones included, in whichever repositories are asked of."""

    def __init__(self) -> None:
        self._tops: dict[Path, Path] = {}
        self._files: dict[Path, set[str]] = {}

    def __contains__(self, path: Path) -> bool:
        place = located(path)
        if place.parent not in self._tops:
            self._tops[place.parent] = top_of(place.parent, "--tracked")
        if (top := self._tops[place.parent]) not in self._files:
            self._files[top] = set(map(_spelling, listed(top, "ls-files")))
        return _spelling(place) in self._files[top]


def _spelling(path: Path) -> str:
    """macOS and Windows may give a name another case, or other accents, than git has."""
    return normalize("NFC", str(path)).casefold()

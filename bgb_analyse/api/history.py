"""Designs as they were at a commit, read from git's objects. The working tree is never touched."""

import os
import subprocess
from dataclasses import dataclass, replace
from difflib import get_close_matches
from pathlib import Path
from tempfile import TemporaryDirectory

from bgb_analyse.api.options import Options
from bgb_analyse.api.understand import explain
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.files import write_whole
from bgb_analyse.common.text import shortened
from bgb_analyse.design.scripts import script_names
from bgb_analyse.models.plugin.loading import from_files
from bgb_analyse.rules.overrides import rules_file_for
from bgb_analyse.rules.settle import Rules

# Git sets these for its hooks, and with them any folder would be taken for the top of the tree.
_HOOK_VARIABLES = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE")


@dataclass(frozen=True)
class Commit:
    """One commit of one repository."""

    top: Path
    id: str

    def read(self, path: Path) -> bytes | None:
        """A file as it was then, if it was there."""
        if not (name := self._name_of(path)):
            return None
        asked = os.fsencode(f"{self.id}:{name}\n")
        answer = _git(self.top, "cat-file", "--batch-check", "--follow-symlinks", given=asked)
        match answer.stdout.split():
            case [blob, b"blob", size] if size.isdigit():
                if int(size) > limits.FILE_BYTES:
                    raise InputError(f"It was over the size limit of {limits.FILE_BYTES:,} bytes.")
                return _git(self.top, "cat-file", "blob", blob.decode()).stdout
        return None

    def rules(self, path: Path, options: Options) -> Rules | None:
        """A design with the rules file and script that it had then, or `None` if it is new."""
        with TemporaryDirectory() as folder:
            if not (copy := self._copy(path, Path(folder))):
                return None
            given = self._name_of(Path(options.rules)) if options.rules else None
            for beside in (rules_file_for(path), *script_names(path)):
                if self._name_of(beside) != given:  # two copies would pass for two files
                    self._copy(beside, Path(folder))
            if given:
                options = replace(
                    options, rules=self._copy(self.top / given, Path(folder, "given"))
                )
            rules = explain(copy, options)
        for plugin in map(Path, options.plugins):
            if self._has_changed(plugin) and any(
                model.spec.name == rules.model for model in from_files([plugin])
            ):
                raise InputError(f"{plugin.name} has changed since, and old code is never run.")
        return replace(rules, design=replace(rules.design, path=path))

    def _copy(self, path: Path, folder: Path) -> Path | None:
        """Put a file, as it was then, in a folder."""
        if (data := self.read(path)) is None:
            return None
        write_whole(folder / path.name, data)
        return folder / path.name

    def _name_of(self, path: Path) -> str | None:
        """What git calls a file, if it lies in this repository."""
        place = path.parent.resolve() / path.name
        inside = place.is_relative_to(self.top) and "\n" not in str(place)
        return place.relative_to(self.top).as_posix() if inside else None

    def _has_changed(self, path: Path) -> bool:
        then, now = (text.splitlines() for text in (self.read(path) or b"", path.read_bytes()))
        return bool(self._name_of(path)) and then != now


def find_commit(ref: str, folder: Path) -> Commit:
    """The commit that a ref names, in the repository that holds a folder."""
    found = _git(folder, "rev-parse", "--show-toplevel")
    if found.returncode:
        cause = shortened(os.fsdecode(found.stderr).partition("\n")[0].removeprefix("fatal: "))
        raise InputError(
            f"--against needs a git repository here, and git says: {cause}", path=folder
        )
    top = Path(os.fsdecode(found.stdout.rstrip(b"\r\n"))).resolve()
    # Asked on standard input, where no ref can be taken for an option.
    asked = os.fsencode(f"{' '.join(ref.split())}^{{commit}}\n")
    match _git(top, "cat-file", "--batch-check", given=asked).stdout.split():
        case [commit, b"commit", size] if size.isdigit():
            return Commit(top, commit.decode())
    refs = os.fsdecode(_git(top, "for-each-ref", "--format=%(refname:short)").stdout).split()
    nearest = get_close_matches(ref[:80], {"HEAD", *refs}, n=1, cutoff=0.5)
    raise InputError(
        f"Unknown git ref '{ref[:80]}'. "
        + (f"Did you mean '{nearest[0]}'? " if nearest else "")
        + "In a shallow clone, fetch it first."
    )


def _git(folder: Path, *words: str, given: bytes = b"") -> subprocess.CompletedProcess[bytes]:
    environment = {key: value for key, value in os.environ.items() if key not in _HOOK_VARIABLES}
    try:
        return subprocess.run(
            ["git", "-C", folder, *words], input=given, capture_output=True, env=environment
        )
    except OSError:
        raise InputError("--against needs git, which cannot be run. Install it.") from None

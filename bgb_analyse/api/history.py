"""Designs as they were at a commit, read from git's objects. The working tree is never touched."""

import os
import re
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from tempfile import TemporaryDirectory

from bgb_analyse.api.companions import companion_names
from bgb_analyse.api.git import git, listed, located, top_of
from bgb_analyse.api.options import Options
from bgb_analyse.api.understand import explain
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError, nearest
from bgb_analyse.common.files import write_whole
from bgb_analyse.models.plugin.loading import from_files
from bgb_analyse.rules.settle import Rules


@dataclass(frozen=True)
class Commit:
    """One commit of one repository."""

    top: Path
    id: str | None
    """`None` before the first commit, when every file is new."""

    @cached_property
    def files(self) -> frozenset[Path]:
        """The full path of each file that it holds."""
        return listed(self.top, "ls-tree", "-r", "--name-only", self.id) if self.id else frozenset()

    def read(self, path: Path) -> bytes | None:
        """A file as it was then, if it was there, with LF line ends."""
        if not (name := self._name_of(path)) or located(path) not in self.files:
            return None
        asked = os.fsencode(f"{self.id}:{name}\n")
        answer = git(self.top, "cat-file", "--batch-check", "--follow-symlinks", given=asked)
        match answer.stdout.split():
            case [blob, b"blob", size] if size.isdigit():
                if int(size) > limits.FILE_BYTES:
                    raise InputError(f"It was over the size limit of {limits.FILE_BYTES:,} bytes.")
                return _with_lf(git(self.top, "cat-file", "blob", blob.decode()).stdout)
        return None

    def rules(self, path: Path, options: Options) -> Rules | None:
        """A design with the rules file and script that it had then, or `None` if it is new."""
        with TemporaryDirectory() as folder:
            if not (copy := self._copy(path, Path(folder))):
                return None
            given = self._name_of(Path(options.rules)) if options.rules else None
            for beside in companion_names(path):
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
        place = located(path)
        inside = place.is_relative_to(self.top) and "\n" not in str(place)
        return place.relative_to(self.top).as_posix() if inside else None

    def _has_changed(self, path: Path) -> bool:
        then, now = (text.splitlines() for text in (self.read(path) or b"", path.read_bytes()))
        return bool(self._name_of(path)) and then != now


def read_now(path: Path) -> bytes | None:
    """As `Commit.read`, from the working tree."""
    try:
        readable = path.is_file() and path.stat().st_size <= limits.FILE_BYTES
        return _with_lf(path.read_bytes()) if readable else None
    except OSError:
        return None


def find_commit(ref: str, folder: Path) -> Commit:
    """The commit that a ref names, in the repository that holds a folder."""
    top = top_of(folder, "--against")
    # Asked on standard input, where no ref can be taken for an option.
    asked = os.fsencode(f"{' '.join(ref.split())}^{{commit}}\n")
    match git(top, "cat-file", "--batch-check", given=asked).stdout.split():
        case [commit, b"commit", size] if size.isdigit():
            return Commit(top, commit.decode())
    branch = os.fsdecode(git(top, "symbolic-ref", "--quiet", "--short", "HEAD").stdout).strip()
    refs = os.fsdecode(git(top, "for-each-ref", "--format=%(refname:short)").stdout).split()
    if branch and branch not in refs and ref in ("HEAD", branch):
        return Commit(top, None)
    known, start = {"HEAD", *refs}, re.split(r"[~^:@]", ref)[0]
    meant = None if start in known else nearest(ref, known)
    raise InputError(
        f"Unknown git ref '{ref[:80]}'. "
        + (f"Did you mean '{meant}'? " if meant else "")
        + "In a shallow clone, fetch it first."
    )


def _with_lf(data: bytes) -> bytes:
    """Git may change line ends on the way in or out, and that is no edit."""
    return data if b"\0" in data else data.replace(b"\r\n", b"\n")

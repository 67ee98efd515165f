"""Which design, of those that have gone since a commit, each new file was.

Git's own search will not do. It sees no untracked file, and it goes by likeness alone, by which
any two of the builder's saves are much the same.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from bgb_analyse.api.companions import DESIGN_SUFFIXES, companion_names, owner_names, save_family
from bgb_analyse.api.history import Commit, read_now
from bgb_analyse.common.errors import InputError
from bgb_analyse.design.loader import parse_design
from bgb_analyse.design.scripts import is_script_name
from bgb_analyse.design.vocabulary import BLOCKS

_ALIKE, _NEARLY_THE_SAME = 0.5, 0.9


@dataclass(frozen=True)
class Rename:
    """A file's earlier name, and the evidence for it."""

    former: Path
    evidence: str
    """Completes "which has gone and ..."."""
    guessed: bool = False


@dataclass(frozen=True)
class Renames:
    """All paths are full ones."""

    found: dict[Path, Rename]
    """By the present name."""
    deleted: list[Path]
    """Designs that have gone, and were paired with nothing."""


@dataclass(frozen=True)
class _File:
    path: Path
    text: str
    companions: tuple[bytes, ...]

    @cached_property
    def core_mechanics(self) -> set[str]:
        with suppress(InputError):
            blocks = parse_design(self.text, self.path).blocks
            return {block for block in blocks if BLOCKS[block].slot == "core-mechanic"}
        return set()

    @cached_property
    def phrases(self) -> set[tuple[str, ...]]:
        words = re.findall(r"\w+", self.text)
        return set(zip(words, words[1:], words[2:], strict=False))


_SIGNS: list[tuple[str, Callable[[_File], Hashable]]] = [
    ("had the same name and text", lambda file: (file.path.name, file.text)),
    ("had the same text and rules", lambda file: file.companions and (file.text, file.companions)),
    ("had the same text", lambda file: file.text),
    ("had the same name", lambda file: file.path.name),
    ("had the same rules file or script", lambda file: file.companions),
    ("was a save with the same core mechanics", lambda file: save_family(file.path)),
]
"""The strongest first. Each pairs two files only if no third shares it."""


def find_renames(commit: Commit, new: Iterable[Path], is_here: Callable[[Path], bool]) -> Renames:
    """Pair files that the commit lacks with its designs that are no longer here."""
    lost = (p for p in commit.files if p.suffix.lower() in DESIGN_SUFFIXES and not is_here(p))
    gone = [file for file in _read(sorted(lost), commit.read) if _was_design(file, commit)]
    come = list(_read(new, read_now)) if gone else []
    found = {}

    def pair(old: _File, now: _File, evidence: str, *, guessed: bool = False) -> None:
        found[now.path] = Rename(old.path, evidence, guessed)
        gone.remove(old)
        come.remove(now)

    for evidence, sign in _SIGNS:
        before, after = _alone_by(sign, gone), _alone_by(sign, come)
        for key in before.keys() & after.keys():
            pair(before[key], after[key], evidence)
    while closest := _closest(gone, come):
        for likeness, old, now in closest:
            evidence = f"is the most like it ({int(100 * likeness)}% of the wording)"
            pair(old, now, evidence, guessed=likeness < _NEARLY_THE_SAME)
    return Renames(found, [file.path for file in gone])


def _read(paths: Iterable[Path], read: Callable[[Path], bytes | None]) -> Iterator[_File]:
    for path in paths:
        with suppress(InputError):  # too large to be a design
            text = (read(path) or b"").decode(errors="replace")
            beside = filter(None, map(read, companion_names(path)))
            yield _File(path, text, tuple(dict.fromkeys(beside)))


def _was_design(file: _File, commit: Commit) -> bool:
    if is_script_name(file.path) and not commit.files.isdisjoint(owner_names(file.path)):
        return False
    try:
        design = parse_design(file.text, file.path)
    except InputError:
        return True
    return design.shape != "plain" or bool(file.companions or design.fence or design.script)


def _alone_by(sign: Callable[[_File], Hashable], files: list[_File]) -> dict[Hashable, _File]:
    groups = defaultdict(list)
    for file in files:
        groups[sign(file)].append(file)
    return {key: group[0] for key, group in groups.items() if key and len(group) == 1}


def _closest(gone: list[_File], come: list[_File]) -> list[tuple[float, _File, _File]]:
    """The pairs in which each is more like the other than it is like any third."""
    pairs = [(_likeness(old, now), old, now) for old in gone for now in come]
    pairs = [each for each in pairs if each[0] >= _ALIKE or _may_be_later_save(*each[1:])]
    scores = defaultdict(list)
    for likeness, *files in pairs:
        for file in files:
            scores[file.path].append(likeness)
    best = {path: max(each) for path, each in scores.items() if each.count(max(each)) == 1}
    return [each for each in pairs if best.get(each[1].path) == best.get(each[2].path) == each[0]]


def _may_be_later_save(old: _File, now: _File) -> bool:
    """Save game drops a download's text, and a new core mechanic changes the name."""
    if not save_family(now.path) or old.path.parent != now.path.parent:
        return False
    return not old.core_mechanics.isdisjoint(now.core_mechanics)


def _likeness(old: _File, now: _File) -> float:
    return 2 * len(old.phrases & now.phrases) / (len(old.phrases) + len(now.phrases) or 1)

"""A design's companions, the rules file and script beside it, and those that have lost theirs.

They are found by the design's name, and the builder gives every save a new one.
"""

import re
from contextlib import suppress
from pathlib import Path

from bgb_analyse.design.scripts import holds_script, is_script_name, script_names, scripts_beside
from bgb_analyse.design.vocabulary import BLOCKS
from bgb_analyse.rules.overrides import rules_file_for

MARKDOWN = (".md", ".markdown")
DESIGN_SUFFIXES = (*MARKDOWN, ".txt", ".rules")

_ENDING = re.compile(r"\.rules(?:\.toml|\.txt)?$", re.IGNORECASE)
# A word such as "expert" is no hash. A browser numbers a download whose name is taken.
_HASH = r"(?:[a-f]{6}|(?![a-z]{6})[a-z0-9]{6})"
_SAVE = re.compile(rf"(?:(boardgame-design)|([a-z0-9-]+)-{_HASH})(?: ?\(\d+\))?")


def is_rules_file(path: Path) -> bool:
    """Whether a file is named as a design's TOML is."""
    return path.name.endswith(".rules.toml")


def companion_names(design: Path) -> list[Path]:
    """Each name that a companion may have. Those of any two designs are in the same order."""
    return [path for path in (rules_file_for(design), *script_names(design)) if path != design]


def companions(design: Path) -> list[Path]:
    """Those that are there."""
    return [*filter(Path.exists, [rules_file_for(design)]), *scripts_beside(design)]


def owner_names(companion: Path) -> list[Path]:
    """The usual names of a design that would read this file."""
    stem = _stem(companion)
    names = (stem + each for suffix in DESIGN_SUFFIXES for each in (suffix, suffix.upper()))
    paths = map(companion.with_name, names)
    return [path for path in paths if is_rules_file(companion) or not is_script_name(path)]


def save_family(path: Path) -> str | None:
    """For a file that the builder named, the core mechanics: what its saves' names share."""
    found = _SAVE.fullmatch(_stem(path))
    family = found and (found[1] or found[2])
    return family if family and family.startswith(("boardgame-design", *BLOCKS)) else None


def left_behind(companion: Path, design: Path) -> str:
    """The warning that a design does not read what may be its own."""
    wanted = rules_file_for(design) if is_rules_file(companion) else script_names(design)[0]
    return (
        f"{companion.name} is not read, as it bears another name. If it is this game's, put it "
        f"beside the design as {wanted.name}."
    )


def strays(design: Path) -> list[str]:
    """Warnings of what an earlier save of this design seems to have left in its folder."""
    if not (family := save_family(design)) or is_script_name(design):
        return []
    has = {is_rules_file(path) for path in companions(design)}
    with suppress(OSError):
        return [
            left_behind(path, design)
            for path in sorted(design.parent.iterdir())
            if _ENDING.search(path.name) and save_family(path) and is_rules_file(path) not in has
            if save_family(path) == family or not any(map(Path.exists, owner_names(path)))
            if is_rules_file(path) or holds_script(path)
        ]
    return []


def _stem(path: Path) -> str:
    return _ENDING.sub("", path.name) if _ENDING.search(path.name) else path.stem

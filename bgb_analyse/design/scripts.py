"""Which files are rule scripts, and where a design's own script lies."""

import os
import re
from pathlib import Path

# Notepad adds .txt to a name without showing it.
_ENDINGS = (".rules", ".RULES", ".Rules", ".rules.txt")
_OPENING = re.compile(r"(?:\s*+#.*+)*+\s*+game ?\(")


def is_script_name(path: Path) -> bool:
    """Whether a file is named as a script is."""
    return path.name.lower().endswith(_ENDINGS)


def opens_like_a_script(text: str) -> bool:
    """Whether `game(` is the first thing after any comments, as it is in no design or TOML."""
    return bool(_OPENING.match(text))


def script_names(design: Path) -> list[Path]:
    """Each name that a design's script may have, the usual one first."""
    return [design.parent / f"{design.stem}{ending}" for ending in _ENDINGS]


def scripts_beside(design: Path) -> list[Path]:
    """The scripts that bear a design's name. Where case does not count, one may come twice."""
    return [] if is_script_name(design) else list(filter(os.path.lexists, script_names(design)))

"""Which files are rule scripts, and where a design's own script lies."""

import os
import re
from pathlib import Path

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import read_text

# Notepad adds .txt to a name without showing it.
_ENDINGS = (".rules", ".RULES", ".Rules", ".rules.txt")
_OPENING = re.compile(r"(?:\s*+#.*+)*+\s*+game ?\(")
# Any one line will do, so that no single mistake can hide a script.
_SCRIPT_LINE = re.compile(
    r"""^[ \t]*+(?:
        game[ ]?\((?:["'“‘]|title\b|$)
        | \w++[ (]*+["'“‘][^,\n]*+,[ ]*+players[ ]?=
        | [\w\[\]]++[ ]?[-+]?=[ ]?(?:setting|each|pile|things|roll|draw|choose|claim)\(
        | for[ ]\w++[ ]in[ ]turns\(
        | (?:win|lose|out|tally)\((?!s\))
    )""",
    re.IGNORECASE | re.MULTILINE | re.VERBOSE,
)


def is_script_name(path: Path) -> bool:
    """Whether a file is named as a script is."""
    return path.name.lower().endswith(_ENDINGS)


def opens_like_a_script(text: str) -> bool:
    """Whether `game(` is the first thing after any comments, as it is in no design or TOML."""
    return bool(_OPENING.match(text))


def looks_like_a_script(text: str) -> bool:
    """Whether text was meant as a script, however faulty. Other programs use `.rules` too."""
    return opens_like_a_script(text) or bool(_SCRIPT_LINE.search(text))


def holds_script(path: Path) -> bool:
    """As `looks_like_a_script`. A file that cannot be opened may be one, and so counts."""
    try:
        if path.exists() and not path.is_file():  # a pipe can be read only once
            return False
        try:
            return looks_like_a_script(read_text(path))
        except InputError:  # too large or damaged, but its start may tell
            with path.open(encoding="latin-1") as file:
                return looks_like_a_script(file.read(limits.FILE_BYTES))
    except (OSError, ValueError):
        return True


def script_names(design: Path) -> list[Path]:
    """Each name that a design's script may have, the usual one first."""
    return [design.parent / f"{design.stem}{ending}" for ending in _ENDINGS]


def namesakes(design: Path) -> list[Path]:
    """What bears the name of a design's script. Where case does not count, one may come twice."""
    return [] if is_script_name(design) else list(filter(os.path.lexists, script_names(design)))


def scripts_beside(design: Path) -> list[Path]:
    """The namesakes that are scripts."""
    return list(filter(holds_script, namesakes(design)))

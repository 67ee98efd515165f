"""Write a value as a designer would type it in TOML, and find where a key was typed."""

import re
from collections.abc import Iterator
from typing import Any

Key = tuple[str, ...]
"""The parts of a dotted key, without the case and punctuation that names here ignore."""

_DOTTED = r"""((?:[\w. \t-]++|"[^"\n]*+"|'[^'\n]*+')++)"""
_HEADER_OR_KEY = re.compile(rf"[ \t]*+(?:\[\[?{_DOTTED}\]|{_DOTTED}=)")


def as_toml(value: Any) -> str:
    """The value on one line. TOML has no word for `None`, so that is "unset"."""
    import tomlkit  # slow to load, and `--help` writes no TOML

    # tomlkit's own inline table takes quadratic time, and a board may have thousands of jumps.
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml_key(k)} = {as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    plain = value if isinstance(value, int | float) else str(value)
    return "unset" if value is None else tomlkit.item(plain).as_string()


def toml_key(key: object) -> str:
    """A key, quoted if it has to be."""
    import tomlkit

    return tomlkit.key(str(key)).as_string()


def split_key(dotted: str) -> Key:
    """Such as `("claims", "risk it")` for `claims."Risk-It"`."""
    return tuple(
        " ".join(re.sub("[\"'_-]", " ", part).split()) for part in dotted.lower().split(".")
    )


def keys_by_line(text: str) -> Iterator[tuple[int, Key, Key]]:
    """Each line from 0 that is a header or sets a key: the table it is in, and its own key."""
    table: Key = ()
    for number, line in enumerate(text.split("\n")):
        if found := _HEADER_OR_KEY.match(line):
            table = split_key(found[1]) if found[1] else table
            yield number, table, split_key(found[2]) if found[2] else ()

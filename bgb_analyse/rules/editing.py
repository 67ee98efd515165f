"""Change some settings in the text of a rules file, and keep its comments and all else."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import tomlkit

from bgb_analyse.common.errors import InputError
from bgb_analyse.common.toml import as_toml
from bgb_analyse.rules.overrides import strict_toml


def with_settings(text: str, settings: Mapping[str, Any], path: Path) -> str:
    """The text, with each dotted name set to its value. `path` is only for a message."""
    for name, value in settings.items():
        try:
            document = tomlkit.parse(strict_toml(text).rstrip("\n") + "\n" * bool(text))
            _put(document, name.split("."), tomlkit.value(as_toml(value)))
        except (ValueError, TypeError):
            message = f"{name} cannot be written into this file. Set it there yourself."
            raise InputError(message, path=path) from None
        text = tomlkit.dumps(document)
    return text


def _put(table: Any, parts: Sequence[str], value: object) -> None:
    """In the place that the file has for it, or else as one dotted key."""
    whole, (first, *rest) = ".".join(parts), parts
    if whole in table or not rest:
        if isinstance(table.get(whole), dict):
            del table[whole]  # else the old table's header would stay, above the lines that follow
        table[whole] = value
    elif isinstance(table.get(first), dict):
        _put(table[first], rest, value)
    elif isinstance(table, tomlkit.TOMLDocument):
        table.append(tomlkit.key(parts), value)
    else:
        table[first] = tomlkit.inline_table()
        _put(table[first], rest, value)

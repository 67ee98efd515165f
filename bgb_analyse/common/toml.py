"""Write a value as a designer would type it in TOML."""

import json
import re
from typing import Any


def as_toml(value: Any) -> str:
    """The value on one line."""
    if isinstance(value, dict):
        return "{" + ", ".join(f"{toml_key(k)} = {as_toml(v)}" for k, v in value.items()) + "}"
    if isinstance(value, list | tuple):
        return "[" + ", ".join(map(as_toml, value)) + "]"
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")


def toml_key(key: object) -> str:
    """A key, quoted if it has to be."""
    return str(key) if re.fullmatch(r"[A-Za-z0-9_-]+", str(key)) else as_toml(key)

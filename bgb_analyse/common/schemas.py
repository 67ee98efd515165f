"""The JSON Schemas that ship with the package."""

import json
from functools import cache
from pathlib import Path
from typing import Any

_PACKAGE = Path(__file__).parents[1]


@cache
def schema(name: str) -> dict[str, Any]:
    """Load `schemas/<name>.schema.json`, which lies inside a wheel and beside a checkout."""
    root = _PACKAGE if (_PACKAGE / "schemas").is_dir() else _PACKAGE.parent
    loaded: dict[str, Any] = json.loads((root / "schemas" / f"{name}.schema.json").read_bytes())
    return loaded

"""A setting, declared once: its checks, schema, `init` line and reference row all come from it."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from jsonschema import Draft202012Validator
from jsonschema.exceptions import ValidationError, best_match

from bgb_analyse.common.errors import InputError, unknown

Values = Mapping[str, Any]
"""Settings by name, as plain TOML data."""

Schema = Mapping[str, Any]

FLAG: Schema = {"type": "boolean", "description": "true or false"}
TEXT: Schema = {"type": "string", "description": "text"}
CHANCE: Schema = {
    "type": "number",
    "minimum": 0,
    "maximum": 1,
    "description": "a chance from 0 to 1",
}

_TRUTHS = {"true": True, "yes": True, "on": True, "false": False, "no": False, "off": False}
_NUMBER = re.compile(r"(-?\d{0,12}\.?\d{1,12}) ?(%?)")


class SettingError(InputError):
    """A fault at one dotted key, which lies within a setting or is one."""

    def __init__(self, message: str, key: str = "") -> None:
        super().__init__(message)
        self.key = key


def whole(low: int, high: int) -> Schema:
    """The schema of a whole number in a range."""
    return {
        **number(low, high),
        "type": "integer",
        "description": f"a whole number from {low:,} to {high:,}",
    }


def number(low: float, high: float) -> Schema:
    """The schema of a number in a range."""
    words = f"a number from {low:,} to {high:,}"
    return {"type": "number", "minimum": low, "maximum": high, "description": words}


def one_of(*words: str | int) -> Schema:
    """The schema of a choice of words."""
    return {"enum": list(words), "description": "one of " + ", ".join(map(str, words))}


def list_of(item: Schema, fewest: int, most: int) -> Schema:
    """The schema of a list."""
    words = f"a list, each {item['description']}"
    shape = {"type": "array", "items": item, "minItems": fewest, "maxItems": most}
    return {**shape, "description": words}


def table_of(item: Schema) -> Schema:
    """The schema of a TOML table with any keys."""
    words = f"a table, each entry {item['description']}"
    return {"type": "object", "additionalProperties": item, "description": words}


def either(*schemas: Schema) -> Schema:
    """The schema of a value with several forms."""
    return {"anyOf": list(schemas), "description": "; or ".join(s["description"] for s in schemas)}


@dataclass(frozen=True)
class Setting:
    """One thing that a designer can set."""

    name: str
    schema: Schema
    """JSON Schema. Its `description` completes the sentence "It must be ..."."""
    default: Any
    """`None` leaves it unset."""
    help: str
    guesses: tuple[Any, ...] = ()
    """Other plausible values. While the setting is only assumed, the report tries these too."""
    applies: Callable[[Values], bool] = lambda values: True
    """Whether it has any bearing on this game."""
    merges: bool = False
    """For a table of named parts: a later table edits the earlier one and does not replace it."""
    why_idle: str = "no rule of this game uses it"
    """For whoever sets it where it does not apply."""
    is_rule: bool = True
    """False for one that only says how the game is measured, which `tune` must leave alone."""
    tweaks: Callable[[Any, int], Iterable[Any]] | None = None
    """Given its value and the largest table, what `tune` tries in place of the schema's range."""
    words: Callable[[Any], str | None] | None = None
    """A value as a designer would say it, such as "4 dice each"."""

    @property
    def is_pace(self) -> bool:
        """Whether it says only how long something takes, and so cannot change how a match goes.
        No script or plugin may have a setting of its own under `pace`."""
        return self.name.startswith("pace.")

    def accept(self, value: Any) -> Any:
        """Return the value in its proper type, or say what it should have been."""
        validator = Draft202012Validator(self.schema)
        tidy = _as_meant(value, leave_text=False)
        try:
            shown = json.dumps(value, allow_nan=False, ensure_ascii=False)
        except (TypeError, ValueError):
            shown = str(value)
        else:
            for candidate in (_as_meant(value, leave_text=True), tidy):
                if validator.is_valid(candidate):
                    return candidate
            errors = list(validator.iter_errors(tidy))
            for error, key, known in _strange_keys(errors):
                part = self._key_of(error)
                raise SettingError(f"In {part}: {unknown('key', key, known)}", f"{part}.{key}")
            if (worst := best_match(errors)) and worst.absolute_path:
                part = self._key_of(worst)
                expected = isinstance(worst.schema, Mapping) and worst.schema.get("description")
                wrong = f" must be {expected}, not {str(worst.instance)[:60]}"
                raise SettingError(
                    f"{part}{wrong if expected else f': {worst.message[:200]}'}.", part
                )
        message = f"{self.name} must be {self.schema['description']}, not {shown[:60]}."
        raise SettingError(message, self.name)

    def _key_of(self, error: ValidationError) -> str:
        return ".".join(str(key) for key in (self.name, *error.absolute_path))


def _strange_keys(errors: Iterable[Any]) -> Iterator[tuple[ValidationError, str, list[str]]]:
    """Each key that its table does not take, with those that it does."""
    for error in errors:
        if error.validator == "additionalProperties":
            known = list(error.schema["properties"])
            yield from ((error, str(key), known) for key in error.instance if key not in known)
        yield from _strange_keys(error.context)


def _as_meant(value: Any, *, leave_text: bool) -> Any:
    """Read 3.0 as 3 and, unless `leave_text`, words such as `yes`, `True` and `25%` as typed."""
    match value:
        case dict():
            return {key: _as_meant(item, leave_text=leave_text) for key, item in value.items()}
        case list() | tuple():
            return [_as_meant(item, leave_text=leave_text) for item in value]
        case float() if value.is_integer():
            return int(value)
        case str() if not leave_text:
            word = value.strip().lower()
            if found := _NUMBER.fullmatch(word):
                return _as_meant(float(found[1]) / (100 if found[2] else 1), leave_text=True)
            return _TRUTHS.get(word, word)
    return value

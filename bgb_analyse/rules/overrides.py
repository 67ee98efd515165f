"""Settings that the designer gives outright: in a fence, a rules file, or flags."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError, unknown
from bgb_analyse.common.text import read_text
from bgb_analyse.common.toml import Key, keys_by_line, split_key
from bgb_analyse.design.design import Design
from bgb_analyse.rules.setting import Setting, SettingError

_STRAIGHT = str.maketrans("“”„‘’\N{NO-BREAK SPACE}", '"""\'\' ')
_BARE_VALUE = re.compile(
    r"^([\w.\- \t]{1,80}=[ \t]{0,40})([\w.%\-–]{1,40})(?=[ \t]*+(?:#|$))", re.M
)
_FENCE_LINE = re.compile(r"^(?:```|~~~).*", re.M)
_PLACE = re.compile(r" \(at (?:line (\d+), column (\d+)|end of document)\)")


class UnknownSettingError(SettingError):
    """A key that this game does not take."""


@dataclass(frozen=True)
class Layer:
    """TOML from one place. Keys may be nested or dotted."""

    table: Mapping[str, Any]
    origin: str
    path: Path | None = None
    text: str = ""
    first_line: int = 1

    def line_of(self, key: str) -> int | None:
        """The line that sets a key, or else the first that sets most of its parts."""
        wanted = split_key(key)
        alike = {n: _parts_alike(table + own, wanted) for n, table, own in self._keys}
        line = max(alike, key=alike.__getitem__, default=0)
        return self.first_line + line if alike.get(line) else None

    def sets(self, key: str) -> bool:
        """Whether this layer gives a key, any part of it, or a value that holds it."""
        wanted = split_key(key)
        return any(own[: len(wanted)] == wanted[: len(own)] for own in _leaves(self.table))

    @cached_property
    def _keys(self) -> list[tuple[int, Key, Key]]:
        return list(keys_by_line(self.text))

    def _dots_into(self, setting: str) -> bool:
        """TOML reads `jumps.79 = 81` as a whole table, but whoever types it means one entry."""
        wanted = split_key(setting)
        return any(
            len(table) < len(wanted) < len(table + own) and (table + own)[: len(wanted)] == wanted
            for _, table, own in self._keys
        )

    def error(self, message: str, key: str) -> InputError:
        """An error that points at a key of this layer."""
        return InputError(message, path=self.path, line=self.line_of(key))

    def entries(self, declared: Mapping[str, Setting]) -> Iterator[tuple[Setting, Any, bool]]:
        """Each setting named here, its value, and whether that edits the earlier value."""
        waiting = list(self.table.items())
        while waiting:
            key, value = waiting.pop(0)
            owner = next((name for name in declared if key.startswith(f"{name}.")), None)
            if key in declared:
                yield declared[key], value, declared[key].merges or self._dots_into(key)
            elif owner:
                for part in reversed(key.removeprefix(f"{owner}.").split(".", limits.NESTING)):
                    value = {part: value}
                yield declared[owner], value, True
            elif isinstance(value, dict) and value:
                waiting[:0] = [(f"{key}.{part}", item) for part, item in value.items()]
            elif value != {} or not any(name.startswith(f"{key}.") for name in declared):
                error = UnknownSettingError(unknown("setting", key, declared), key)
                error.path, error.line = self.path, self.line_of(key)
                raise error


def _parts_alike(one: Key, other: Key) -> int:
    return max(count for count in range(len(other) + 1) if one[:count] == other[:count])


def _leaves(table: Mapping[str, Any]) -> Iterator[Key]:
    for key, value in table.items():
        below = _leaves(value) if isinstance(value, dict) and value else [()]
        yield from (split_key(str(key)) + rest for rest in below)


def edited(earlier: Any, edit: Any) -> Any:
    """Edit a table's entries. A number or list that becomes a table stays as its entry `other`."""
    if not isinstance(edit, dict) or not edit:
        return edit
    if not isinstance(earlier, dict):
        earlier = {"other": earlier} if isinstance(earlier, int | float | list) else {}
    return earlier | {key: edited(earlier.get(key), item) for key, item in edit.items()}


def rules_file_for(design: Path) -> Path:
    """The rules file that is read with a design when none is named."""
    return design.parent / f"{design.stem}.rules.toml"


def gather_layers(design: Design, rules_file: Path | None, flags: Mapping[str, Any]) -> list[Layer]:
    """The fence, the rules file and the flags, weakest first."""
    layers = []
    if fence := design.fence:
        table = parse_toml(fence.text, design.path, fence.line)
        layers.append(Layer(table, "the bgb-analyse fence", design.path, fence.text, fence.line))
    path = rules_file or rules_file_for(design.path)
    if rules_file or path.exists():
        text = "" if path.is_file() and not path.stat().st_size else read_text(path)
        layers.append(Layer(parse_toml(text, path), path.name, path, text))
    return [*layers, Layer(flags, "the command line")]


def parse_toml(text: str, path: Path, first_line: int = 1) -> dict[str, Any]:
    """Parse TOML as people type it: curly quotes are quotes, and a bare word is a string."""
    try:
        return _read_leniently(text)[1]
    except ValueError as error:
        place = _PLACE.search(str(error))
        line = first_line + int(place[1]) - 1 if place and place[1] else None
        column = f" at column {place[2]}" if place and place[2] else ""
        message = f"This is not valid TOML{column}: {_PLACE.sub('', str(error))[:200]}."
        raise InputError(f"{message} Write each as key = value.", path=path, line=line) from None


def strict_toml(text: str) -> str:
    """The text that `parse_toml` takes this one to mean."""
    return _read_leniently(text)[0]


def _read_leniently(text: str) -> tuple[str, dict[str, Any]]:
    text = _FENCE_LINE.sub("", text)  # it may have been pasted with its Markdown fence
    try:
        return text, _loads(text)
    except tomllib.TOMLDecodeError:
        text = _BARE_VALUE.sub(_quote_if_bare, text.translate(_STRAIGHT))
        return text, _loads(text)


def parse_value(text: str) -> Any:
    """Read one TOML value; anything else is a string."""
    try:
        [value] = _loads(f"value = {text.translate(_STRAIGHT)}").values()
    except ValueError:
        return text.strip()
    return value


def parse_assignment(text: str) -> tuple[str, Any]:
    """Read `KEY=VALUE`."""
    key, equals, value = text.partition("=")
    if not equals or not key.strip():
        raise InputError(f"'{text[:80]}' is not a setting. Write KEY=VALUE, as in dice=5.")
    return key.strip(), parse_value(value)


def _quote_if_bare(line: re.Match[str]) -> str:
    return f'{line[1]}"{line[2]}"' if isinstance(parse_value(line[2]), str) else line[0]


def _loads(text: str) -> dict[str, Any]:
    too_deep = ValueError(f"it nests more than {limits.NESTING} deep")
    # tomllib takes quadratic time over a long dotted key.
    if re.search(
        rf"(?:\.[ \t]*+(?:[\w-]++|\"[^\"\n]*+\"|'[^'\n]*+')[ \t]*+){{{limits.NESTING}}}", text
    ):
        raise too_deep
    try:
        table = tomllib.loads(text + "\n")
    except RecursionError:
        raise too_deep from None
    level: list[Any] = [table]
    for _ in range(limits.NESTING):
        nests = (nest for nest in level if isinstance(nest, dict | list))
        level = [
            item for nest in nests for item in (nest.values() if isinstance(nest, dict) else nest)
        ]
    if level:
        raise too_deep
    return table

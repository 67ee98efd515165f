"""A control for each setting, made from its declaration."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from bgb_analyse.common.toml import as_toml
from bgb_analyse.rules.overrides import parse_value
from bgb_analyse.rules.setting import Schema, Setting
from bgb_analyse.rules.settle import Rules, where

_RULES, _UNUSED, _HABITS, _TIME = "Rules", "Rules not in use", "How people play", "Time"
_NO_CONTROL = ("model", "preset", "players", "require")
_STEPS_OF_A_SLIDER = 30
_REACH = 3
"""Where the declared range is vast, a slider runs to this many times the saved value."""


@dataclass(frozen=True)
class Control:
    """Values are text, as they would be typed after `--set`."""

    name: str
    kind: Literal["switch", "choice", "number", "text"]
    saved: str
    help: str = ""
    source: str = ""
    takes: str = ""
    choices: tuple[str, ...] = ()
    slider: tuple[float, float, float] | None = None
    """The least, the most and the step."""


def controls(saved: Rules, edited: Rules) -> dict[str, list[Control]]:
    """By heading: those that bear on the game, either as it is saved or as it is edited."""
    groups: dict[str, list[Control]] = {_RULES: []}
    for name, setting in saved.spec.declared.items():
        if name not in _NO_CONTROL and any(map(setting.applies, (saved.values, edited.values))):
            settled = saved.settings[name]
            if setting.merges and settled.value:
                groups[setting.help] = list(_entries(name, settled.value))
            else:
                control = _control(setting, settled.value, where(settled))
                groups.setdefault(_heading(setting, settled.value), []).append(control)
    groups[_RULES].sort(key=lambda control: control.kind == "text")  # the easy ones first
    last = (_UNUSED, _HABITS, _TIME)
    order = sorted(groups, key=lambda heading: last.index(heading) if heading in last else -1)
    return {heading: groups[heading] for heading in order if groups[heading]}


def _heading(setting: Setting, value: object) -> str:
    if setting.is_pace or setting.name == "minutes":
        return _TIME
    return _HABITS if setting.name.startswith("table.") else _UNUSED if value is None else _RULES


def _control(setting: Setting, value: Any, source: str) -> Control:
    schema, typed = setting.schema, _typed(value)
    about = setting.help, source * (value is not None), schema["description"]
    if schema.get("type") == "boolean":
        return Control(setting.name, "switch", typed, *about)
    if "enum" in schema:
        return Control(setting.name, "choice", typed, *about, (*map(_typed, schema["enum"]),))
    ranges = [form for form in schema.get("anyOf", [schema]) if "maximum" in form]
    if ranges and isinstance(value, int | float):
        return Control(setting.name, "number", typed, *about, slider=_slider(ranges[0], value))
    return Control(setting.name, "text", typed, *about)


def _slider(schema: Schema, value: float) -> tuple[float, float, float]:
    least, most = schema["minimum"], schema["maximum"]
    if most <= 1 and schema["type"] == "number":
        return least, most, 0.05
    if most - least > _STEPS_OF_A_SLIDER:
        least = max(least, min(_REACH * value, 0))
        most = min(most, max(_REACH * value, least + 10))
    return -(-least // 1), most // 1, 1


def _entries(name: str, table: dict[str, Any]) -> Iterator[Control]:
    """A table of named parts is edited part by part, as its settings merge."""
    for key, value in table.items():
        if isinstance(value, dict) and value:
            yield from _entries(f"{name}.{key}", value)
        else:
            kind: Literal["switch", "text"] = "switch" if isinstance(value, bool) else "text"
            yield Control(f"{name}.{key}", kind, _typed(value))


def _typed(value: object) -> str:
    if value is None:
        return ""
    return value if isinstance(value, str) and parse_value(value) == value else as_toml(value)

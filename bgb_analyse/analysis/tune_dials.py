"""The rules of a game that a search may change, the values that each may take, and how far."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import floor, inf, log1p, log10
from typing import Any

from bgb_analyse.common.errors import InputError, unknown
from bgb_analyse.common.text import shortened
from bgb_analyse.common.toml import as_toml
from bgb_analyse.rules.setting import FLAG, Schema, Setting
from bgb_analyse.rules.settle import Rules

REACH = 4
"""A number goes up to this many times what it is, and down to this part of it."""

SWITCH = 0.5
"""The size of a change that is not of a number. Doubling or halving a number is 0.69."""

_ABOUT_PEOPLE = re.compile(
    r"\bseconds\b|\btypical players?\b"
    r"|\b(chance|how often|how likely)\b.*\bplayers? (is to |are to |will )?"
    r"(bluff|lie|call|doubt|challenge)s?\b",
    re.IGNORECASE,
)
"""The help of a pace or a habit that its use does not give away, as in a plugin."""


@dataclass(frozen=True)
class Dial:
    """A setting, or one entry of it, and the other values that it may take."""

    name: str
    setting: Setting
    now: Any
    values: tuple[Any, ...]

    @property
    def ways(self) -> list[list[Any]]:
        """Its values as runs that lead away from the present one: down, up, and each word alone."""
        here = _amount(self.now)
        down, up, words = list[Any](), list[Any](), list[list[Any]]()
        for value in sorted(self.values, key=self.distance):
            there = _amount(value)
            if here is None or there is None or here == there:
                words.append([value])
            else:
                (down if there < here else up).append(value)
        return [way for way in (down, up, *words) if way]

    def distance(self, value: Any) -> float:
        """How large a change it is: for a number, by ratio."""
        here, there = _amount(self.now), _amount(value)
        if here is None or there is None or here == there:
            return SWITCH
        least = 1 if isinstance(here, int) and isinstance(there, int) else 0.05
        return log1p(abs(there - here) / max(min(abs(here), abs(there)), least))

    def in_words(self, value: Any) -> str:
        """Such as "4 dice each": it completes "Try ..."."""
        if self.name == self.setting.name:
            if self.setting.words and (words := self.setting.words(value)):
                return words
            about = shortened(self.setting.help.rstrip("."), 90)
            if isinstance(value, bool) and about.startswith("Whether ") and ", or " not in about:
                rule = about.removeprefix("Whether ")
                return f"{'a' if value else 'dropping the'} rule that {rule}"
        else:
            about = " ".join(re.split("[._]", self.name)[1:])
        old, new = (shortened(as_toml(each), 60).strip('"') for each in (self.now, value))
        return f"{new} in place of {old} for “{about or self.name}”"


def find_dials(rules: Rules) -> list[Dial]:
    """Every rule of the game whose declaration says what else it could be."""
    return [
        dial
        for dial in _every_dial(rules)
        if dial.values and not _ABOUT_PEOPLE.search(dial.setting.help)
    ]


def left_alone(rules: Rules, dials: Iterable[Dial]) -> list[str]:
    """The rules of the game that none of these dials turns."""
    turned = {dial.setting.name for dial in dials}
    declared = rules.spec.declared
    return [
        name for name in rules.in_force if _is_rule(rules, declared[name]) if name not in turned
    ]


def named_dials(rules: Rules, vary: Mapping[str, Sequence[Any] | None]) -> list[Dial]:
    """Only these, each with the values given or else its usual ones."""
    usual, declared = {dial.name: dial for dial in _every_dial(rules)}, rules.spec.declared
    dials = []
    for name, values in vary.items():
        owner = next((each for each in declared if f"{name}.".startswith(f"{each}.")), None)
        if not owner:
            names = (each for each in declared if _is_rule(rules, declared[each]))
            raise InputError(unknown("setting", name, {*usual, *names}))
        if not _is_rule(rules, setting := declared[owner]):
            raise InputError(
                f"{name} is an aim or an assumption, and tune changes only the rules of the game. "
                "Give it one value with --set, or try several with sweep."
            )
        now = _entry(rules, owner, name)
        if values is None and not (name in usual and usual[name].values):
            raise InputError(f"Say which values of {name} to try, as in --vary {name}=A,B.")
        if values is not None and name == owner:
            values = [setting.accept(value) for value in values]
        others = {as_toml(v): v for v in (usual[name].values if values is None else values)}
        others.pop(as_toml(now), None)
        if not others:
            raise InputError(f"{name} is {as_toml(now)} already. Give it other values to try.")
        dials.append(Dial(name, setting, now, tuple(others.values())))
    return dials


def _is_rule(rules: Rules, setting: Setting) -> bool:
    about_people = setting.is_pace or setting.name.startswith("table.")
    return setting.name in rules.values and setting.is_rule and not about_people


def _entry(rules: Rules, owner: str, name: str) -> Any:
    value = rules.settings[owner].value
    for part in name.removeprefix(owner).split(".")[1:]:
        value = value.get(part) if isinstance(value, dict) else None
    return value


def _every_dial(rules: Rules) -> Iterator[Dial]:
    for name, settled in rules.in_force.items():
        setting, now = rules.spec.declared[name], settled.value
        if not _is_rule(rules, setting):
            continue
        if setting.merges:
            yield from _entries(setting, name, now)
            continue
        tweaks = setting.tweaks
        values = tweaks(now, rules.sizes[-1]) if tweaks else _allowed(setting.schema, now)
        yield Dial(name, setting, now, tuple(value for value in values if value != now))


def _entries(setting: Setting, name: str, now: Any) -> Iterator[Dial]:
    """The numbers and switches within a table. What it does not allow is refused when tried."""
    if isinstance(now, dict):
        for key, item in now.items():
            yield from _entries(setting, f"{name}.{key}", item)
    elif isinstance(now, int):
        schema = FLAG if isinstance(now, bool) else {"type": "integer", "minimum": 0}
        yield Dial(name, setting, now, tuple(v for v in _allowed(schema, now) if v != now))


def _allowed(schema: Schema, now: Any) -> list[Any]:
    if "anyOf" in schema:
        return [value for form in schema["anyOf"] for value in _allowed(form, now)]
    if "enum" in schema or schema.get("type") == "boolean":
        return list(schema.get("enum", (False, True)))
    if schema.get("type") not in ("integer", "number") or not isinstance(now, int | float):
        return []
    least, most = schema.get("minimum", -inf), schema.get("maximum", inf)
    if schema["type"] == "number":
        step = 10.0 ** floor(log10(abs(now) or min(most - least, 1) or 1)) / 2
        numbers = [round(n * step, 12) for n in _round_numbers(round(now / step))]
    else:
        numbers = [*_round_numbers(int(now))]
    return [number for number in numbers if least <= number <= most]


def _round_numbers(now: int) -> Iterator[int]:
    """Those within reach, and always a few steps each way. Past 100 they go in fives, and so on."""
    size = abs(now)
    number, last = min(size // REACH, size - REACH), max(size * REACH, size + REACH)
    while number <= last:
        step = 1 if number < 100 else 5 * 10 ** (len(str(number)) - 3)
        if number % step == 0:
            yield -number if now < 0 else number
        number += step - number % step


def _amount(value: Any) -> float | None:
    """A number, or what a list of numbers comes to."""
    items = value if isinstance(value, list) else [value]
    return sum(items) if all(type(item) in (int, float) for item in items) else None

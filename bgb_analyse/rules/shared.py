"""The settings that every model has."""

import re
from typing import Any

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.rules.setting import TEXT, Schema, Setting, either, list_of, number, one_of, whole

SECONDS = number(0, 3600)

_SIZE = whole(1, limits.PLAYERS)
_RANGE = r"^(\d{1,3}) ?(?:-|–|\.\.|to) ?(\d{1,3})$"
_SIZES: Schema = {"type": "string", "pattern": _RANGE, "description": 'a range such as "2-6"'}
_MINUTES = number(0.1, 10_000)
_REQUIREMENT = either(
    {**TEXT, "description": 'text such as "seat.gap <= 0.05"'},
    {"type": "object", "description": "a table with `rule`, `players`, `level` and `if_present`"},
)

PLAYERS = Setting(
    "players",
    either(_SIZE, _SIZES, list_of(_SIZE, 1, limits.PLAYERS)),
    "2-4",
    "The table sizes to analyse",
)
MINUTES = Setting(
    "minutes",
    either(_MINUTES, {**list_of(number(0, 10_000), 2, 2), "not": {"const": [0, 0]}}),
    None,
    "How long a match is meant to last: a figure, or the least and the most",
)
STRONG = Setting(
    "table.strong",
    one_of("best", "learnt"),
    "best",
    "Whether strong players use the solver where it reaches (best), or only what they learnt",
)
"""For the models that have players who adapt."""

SHARED_SETTINGS = (
    Setting("model", TEXT, None, "The kind of game, when the text does not say it"),
    Setting("preset", TEXT, None, "A known game to start from, such as perudo or pig"),
    PLAYERS,
    MINUTES,
    Setting("require", list_of(_REQUIREMENT, 0, 200), None, "What `check` holds this design to"),
)


def sizes_value(sizes: range) -> int | str:
    """The value of `players` that stands for these sizes."""
    return f"{sizes[0]}-{sizes[-1]}" if sizes[1:] else sizes[0]


def table_sizes(players: Any) -> tuple[int, ...]:
    """The sizes that a value of `players` stands for."""
    if not isinstance(players, str):
        return tuple(sorted(set(players))) if isinstance(players, list) else (players,)
    fewest, most = map(int, re.findall(_RANGE, players)[0])
    if not 1 <= fewest <= most <= limits.PLAYERS:
        raise InputError(f"players must rise from 1 to at most {limits.PLAYERS}, not {players}.")
    return tuple(range(fewest, most + 1))

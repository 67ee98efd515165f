"""Requirements, and the small language in which they are written. Nothing here is evaluated.

seat.gap <= 0.05
8 <= length.minutes.mean <= 12 for 3-4 players
change(lying.value.typical) >= -2 in 100
abs(change(length.minutes.mean)) <= 10%
lying.dull_win <= 1.25 fair shares
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from math import inf
from typing import Any, Literal

from bgb_analyse.analysis.figure import Unit
from bgb_analyse.analysis.judgement import FAIR_GAP, TIME_SLACK
from bgb_analyse.analysis.metrics import Metric, find_metric
from bgb_analyse.analysis.result import Aim, featured_size
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError, unknown
from bgb_analyse.common.text import shortened
from bgb_analyse.rules.settle import Rules
from bgb_analyse.rules.shared import SHARED_SETTINGS, table_sizes

Level = Literal["error", "warning"]

ENDLESS = 0.001
"""A game ends when no more than this share of its matches fail to. Sampling cannot show none."""

LOPSIDED = 3 * FAIR_GAP
"""The gap between seats that fails a design. In so sound a game as Pig it is 10 in 100."""

_LEVELS: dict[str, Level] = {"error": "error", "warning": "warning", "warn": "warning"}
_KEYS = ("rule", "players", "level", "if_present")
_PLAYERS = next(setting for setting in SHARED_SETTINGS if setting.name == "players")
_PLAIN = str.maketrans({"≤": "<=", "≥": ">=", "−": "-", "–": "-"})
_SIZES = re.compile(r" (?:for|at|with) (\d[\d ,.to-]*?) ?players?$")
_SIGN = re.compile(r" ?(<=|>=|==|<|>|=) ?")
_AMOUNT = re.compile(
    r"([+-]?(?:\d+\.?\d*|\.\d+)(?:e[+-]?\d\d?)?) ?(%|points?|in 100|min(?:utes?)?|fair shares?)?"
)
_SUBJECT = re.compile(r"(abs ?\( ?(?=change))?(change ?\( ?)?([a-z_][\w.-]*)((?: ?\))*)")
_POINTS = re.compile(r"(?<=[\d.]) ?points?\b")
_REVERSED = str.maketrans("<>", "><")


@dataclass(frozen=True)
class Amount:
    """A number as it was written."""

    number: float
    suffix: str = ""

    def of(self, metric: Metric) -> float:
        """The number in the metric's own unit."""
        is_chance = metric.unit in ("chance", "points")
        fitting = (
            ("%", "point", "in 100") if is_chance else ("min",) if metric.unit == "minutes" else ()
        )
        if self.suffix and not self.suffix.startswith(fitting):
            raise InputError(f"{metric.id} is not measured in {self.suffix}. Give a plain number.")
        number = self.number / 100 if is_chance and self.suffix else self.number
        if is_chance and abs(number) > 1:
            raise InputError(
                f"{metric.id} never passes 1, which is 100%. Write a limit such as 0.05 or 5%."
            )
        return number


@dataclass(frozen=True)
class Limit:
    """One side of what is allowed."""

    side: Literal["least", "most"]
    amount: Amount
    strict: bool = False
    """Whether the limit itself is not allowed."""


@dataclass(frozen=True)
class Requirement:
    """What a metric, or its change since a commit, is held to."""

    text: str
    metric: str
    limits: tuple[Limit, ...]
    of_change: bool = False
    sizes: tuple[int, ...] = ()
    """Empty for every size."""
    level: Level = "error"
    origin: str = ""
    """Where it was given or, for a default, what it means."""
    if_present: bool = False
    """Whether a game that has no such figure is skipped, and not refused."""
    excuse: str = ""
    """Why this design is not held to it."""

    def __str__(self) -> str:
        return f"{self.text} for {sizes_in_words(self.sizes)}" if self.sizes else self.text

    @property
    def as_told(self) -> "Requirement":
        """For a reader. Programs know a default by its `text`, which says "points"."""
        is_default = self.origin.startswith("default: ")
        return replace(self, text=self.in_100) if is_default else self

    @property
    def in_100(self) -> str:
        """Its text, the same whether it was written "5 points" or "5 in 100"."""
        return _POINTS.sub(" in 100", self.text)

    def is_share(self, limit: Limit, unit: Unit) -> bool:
        """Whether a limit is a share of the earlier figure, as one on a change of length can be."""
        return self.of_change and limit.amount.suffix == "%" and unit in ("minutes", "count")

    def bound(self, limit: Limit, metric: Metric, before: float = 0, players: int = 1) -> float:
        """A limit in the metric's unit."""
        if limit.amount.suffix.startswith("fair") and metric.unit in ("chance", "points"):
            return limit.amount.number / players
        if self.is_share(limit, metric.unit):
            return limit.amount.number / 100 * abs(before)
        return limit.amount.of(metric)

    def confirm(self, declared: dict[str, Metric]) -> None:
        """Refuse an unknown metric, or a limit that does not suit it."""
        metric = find_metric(self.metric, declared)
        bounds = {limit.side: self.bound(limit, metric, before=1) for limit in self.limits}
        suffixes = [limit.amount.suffix for limit in self.limits]
        one_unit = len({(s == "%", s.startswith("fair")) for s in suffixes}) == 1
        if one_unit and bounds.get("least", -inf) > bounds.get("most", inf):
            raise InputError(f"Nothing can meet '{self}'. Write LEAST <= metric <= MOST.")


def sizes_in_words(sizes: tuple[int, ...]) -> str:
    """Such as "4 players", "2-6 players" or "2, 4 players"."""
    unbroken = len(sizes) > 1 and sizes[-1] - sizes[0] == len(sizes) - 1
    numbers = f"{sizes[0]}-{sizes[-1]}" if unbroken else ", ".join(map(str, sizes))
    return f"{numbers} player{'' if sizes == (1,) else 's'}"


def read_requirement(given: Any, origin: str = "") -> Requirement:
    """Read one entry of `require`: a rule, or a table that has one as `rule`."""
    table = given if isinstance(given, Mapping) else {"rule": given}
    for key in table:
        if key not in _KEYS:
            raise InputError(unknown("key of a requirement", str(key), _KEYS))
    if not isinstance(table.get("rule"), str):
        raise InputError('A requirement needs a rule in quotes, as in rule = "seat.gap <= 0.05".')
    level = str(table.get("level", "error")).lower()
    if level not in _LEVELS:
        raise InputError(unknown("level", level, _LEVELS))
    if not isinstance(if_present := table.get("if_present", False), bool):
        raise InputError("A requirement's if_present must be true or false.")
    requirement = replace(
        parse_requirement(table["rule"]), level=_LEVELS[level], origin=origin, if_present=if_present
    )
    if "players" not in table:
        return requirement
    if requirement.sizes:
        raise InputError(f"'{requirement}' names its table sizes twice. Drop the key `players`.")
    return replace(requirement, sizes=table_sizes(_PLAYERS.accept(table["players"])))


def parse_requirement(text: str) -> Requirement:
    """Read a rule such as `seat.gap <= 0.05 for 2-4 players`."""
    if len(text) > limits.REQUIREMENT_LETTERS:
        raise InputError(
            f"A requirement is over the limit of {limits.REQUIREMENT_LETTERS} characters."
        )
    rule, sizes = " ".join(text.translate(_PLAIN).lower().split()), set[int]()
    if found := _SIZES.search(rule):
        rule = rule[: found.start()]
        for part in found[1].split(","):
            sizes.update(table_sizes(_PLAYERS.accept(part)))
    parts = _SIGN.split(rule)
    place = 2 if parse_amount(parts[0]) else 0
    subject = _SUBJECT.fullmatch(parts[place]) if len(parts) in (3, place + 3) else None
    amounts = [
        parse_amount(part) for index, part in enumerate(parts) if index in {0, 2, 4} - {place}
    ]
    if not subject or not all(amounts) or subject[4].count(")") != subject[0].count("("):
        raise InputError(
            f"Cannot read the requirement '{shortened(text, 80)}'. "
            "Write a metric, a sign and a number, as in 'seat.gap <= 0.05'."
        )
    signs = [parts[1].translate(_REVERSED) if place else parts[1], *parts[3:4]]
    allowed = [
        limit
        for sign, amount in zip(signs, amounts, strict=True)
        if amount
        for limit in _limits(sign, amount)
    ]
    if len({limit.side for limit in allowed}) < len(allowed):
        raise InputError(f"The signs of '{rule}' disagree. Write LEAST <= metric <= MOST.")
    if subject[1]:
        allowed = _either_way(allowed, rule)
    return Requirement(
        " ".join(parts), subject[3], tuple(allowed), bool(subject[2]), tuple(sorted(sizes))
    )


def parse_amount(text: str) -> Amount | None:
    """Read a number such as `0.05`, `5%`, `2 in 100`, `2 points` or `10 min`."""
    found = _AMOUNT.fullmatch(text) if len(text) < 40 else None
    return Amount(float(found[1]), found[2] or "") if found else None


def default_requirements(rules: Rules, aim: Aim, sides: Sequence[str]) -> list[Requirement]:
    """What a design is held to when nothing else is asked of it. `sides` are their metrics."""

    def default(meaning: str, rule: str, **rest: Any) -> Requirement:
        return read_requirement({"rule": rule, **rest}, f"default: {meaning}")

    defaults = []
    if 1 in rules.sizes:  # losing is a proper ending too
        defaults.append(default("the game ends", f"stuck <= {ENDLESS:.1%}", players=1))
        defaults.append(default("it can be won", "seat.1.win > 0", players=1))
    if tables := [size for size in rules.sizes if size > 1]:
        defaults.append(default("the game ends", f"unfinished <= {ENDLESS:.1%}", players=tables))
    if rules.minutes:
        least, most = rules.minutes[0] / TIME_SLACK, rules.minutes[1] * TIME_SLACK
        within = f"length.minutes.mean <= {most:g}"
        # One stated time cannot fit every table, so only the usual one can fail it.
        usual = featured_size(rules.sizes)
        fits = f"{least:.3g} <= {within}" if least else within
        defaults.append(default("it fits its stated time", fits, players=usual))
        if others := [size for size in rules.sizes if size != usual]:
            defaults.append(
                default("no other table runs far over", within, players=others, level="warning")
            )
    if tables and aim == "together":
        defaults.append(default("it can be won", "success > 0", players=tables))
    for side in sides if tables and aim == "sides" else ():
        defaults.append(default("each side can win", f"{side} > 0", players=tables))
        if len(sides) == 2:  # roles are often uneven on purpose, so this only warns
            even = f"{side} <= {(1 + LOPSIDED) / 2:.1%}"
            defaults.append(default("no side is far ahead", even, players=tables, level="warning"))
    # Where all but one share the win, a gap in losing shows in the shares divided among them.
    groups = {"win": {1: tables}, "escape": {size - 1: [size] for size in tables}}
    for winners, sizes in groups.get(aim, {}).items() if tables else ():
        far, fair = (f"seat.gap <= {100 * g / winners:.3g} points" for g in (LOPSIDED, FAIR_GAP))
        defaults.append(default("no seat is far ahead", far, players=sizes))
        defaults.append(default("the seats are near fair", fair, players=sizes, level="warning"))
    return defaults


def _limits(sign: str, amount: Amount) -> list[Limit]:
    if sign.startswith("="):
        return [Limit("least", amount), Limit("most", amount)]
    return [Limit("most" if sign.startswith("<") else "least", amount, strict="=" not in sign)]


def _either_way(allowed: list[Limit], rule: str) -> list[Limit]:
    most = allowed[0]
    if len(allowed) > 1 or most.side != "most":
        raise InputError(f"'{rule}' can only cap a change. Write abs(change(metric)) <= MOST.")
    return [Limit("least", replace(most.amount, number=-most.amount.number), most.strict), most]

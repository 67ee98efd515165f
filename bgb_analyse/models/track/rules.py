"""A track game's settings, read and checked."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from bgb_analyse.common.errors import unknown
from bgb_analyse.models.track.dice import Dice, read_dice
from bgb_analyse.models.track.layout import Layout, Reader, read_layout
from bgb_analyse.models.track.phrases import (
    MOST,
    BoardError,
    Effects,
    plain,
    read_effects,
    singular,
    titled,
)
from bgb_analyse.rules.setting import Values

_MOST_COUNTERS = 8
_CHALLENGED = ("truth_believed", "truth_challenged", "lie_believed", "lie_challenged")
OUTCOMES = {
    "statement": _CHALLENGED,
    "roll": (*_CHALLENGED, "declined"),
    "options": ("right", "wrong", "fooled"),
    "final": ("right", "fooled"),
}
"""What can come of each form of claim."""

LANDINGS = {
    "share": "nothing",
    "swap": "the target goes to where you came from, the target is freed",
    "send-back": "the target goes to the start, the target is freed",
    "cancel": "go back to where you came from, stay there",
}


@dataclass(frozen=True)
class Counter:
    """Something that each player holds a number of."""

    name: str
    start: Sequence[int]
    """By seat; later seats get the last."""
    most: int = MOST
    supply: int | None = None
    returned: bool = True


@dataclass(frozen=True)
class Claim:
    """Something said that may be false, and what follows from each outcome."""

    name: str
    form: str
    outcomes: Mapping[str, Effects]
    card: bool
    needs: int | None
    """The throw that a `roll` must be claimed to reach; without it, any number may be claimed."""

    @property
    def title(self) -> str:
        return titled(self.name)

    @property
    def optional(self) -> bool:
        """Whether the speaker chooses to lie, and the listener to challenge."""
        return self.form in ("statement", "roll")


@dataclass(frozen=True)
class Push:
    """Throwing again and again for a total that a bust wipes out."""

    throw: Effects
    bust_on: Sequence[int]
    bust: Effects
    at_least: int
    at_most: int | None


@dataclass(frozen=True)
class TrackRules:
    """A whole game. The settings of the same names say what each part means."""

    values: Values
    layout: Layout
    dice: Dice
    finish: str
    laps: int
    rounds: int
    target: int
    start: Sequence[int]
    counters: Sequence[Counter]
    gate: Counter | None
    turn: Effects
    top: Effects
    lap: Effects
    landing: Effects
    push: Push
    named: Mapping[str, Effects]
    """`legend` and `effects`, by plain name."""
    claims: Mapping[str, Claim]
    decks: Mapping[str, Sequence[Effects]]

    def counter(self, name: str) -> Counter | None:
        return _find(self.counters, name)

    @property
    def is_race(self) -> bool:
        """Whether travelling far enough ends the match."""
        return self.layout.length > 0 and (self.finish != "wrap" or self.laps > 0)

    @property
    def ranked_by(self) -> Counter | None:
        """The counter that says who leads: points, else lives. In a race none does."""
        if self.is_race and not self.target:
            return None
        points, lives = self.counter("points"), self.counter("lives")
        return points or lives if self.target or self.rounds else lives or points

    @property
    def goal(self) -> int:
        """The standing that ends the match, or 0."""
        return self.target or self.is_race * self.layout.length * max(self.laps, 1)


def read_rules(values: Values) -> TrackRules:
    """Read every setting, or raise a `BoardError` that names the one at fault."""
    own = {table: _by_name(table, values[table]) for table in ("legend", "effects")}
    names = {*own["legend"], *own["effects"]}
    for name in own["legend"].keys() & own["effects"].keys():
        raise BoardError("legend", f"'{name}' is in effects too. Keep one.")

    counters = _counters(values)

    def read(where: str, written: object) -> Effects:
        return read_effects(
            where, [] if written is None else written, names, [c.name for c in counters]
        )

    gate = _find(counters, values["gate"]) if values["gate"] else None
    if values["gate"] and not gate:
        raise BoardError("gate", no_such_counter(values["gate"], counters))
    landing = values["landing"]
    rules = TrackRules(
        values=values,
        layout=read_layout(values, read),
        dice=read_dice(values["throw"]),
        finish=values["finish"],
        laps=values["laps"] or 0,
        rounds=values["rounds"] or 0,
        target=values["target"] or 0,
        start=_listed(values["start"]),
        counters=counters,
        gate=gate,
        turn=read("turn", values["turn"]),
        top=read("top", values["top"]),
        lap=read("lap", values["lap"]),
        landing=read("landing", LANDINGS.get(str(landing).lower().replace(" ", "-"), landing)),
        push=Push(
            read("push.throw", values["push.throw"]),
            sorted(set(_listed(values["push.bust_on"]))),
            read("push.bust", values["push.bust"]),
            values["push.at_least"],
            values["push.at_most"],
        ),
        named={
            name: read(f"{table}.{key}", written)
            for table, entries in own.items()
            for name, (key, written) in entries.items()
        },
        claims={name: _claim(name, values, read) for name in _by_name("claims", values["claims"])},
        decks={
            name: [read(f"decks.{key}", card) for card in cards]
            for name, (key, cards) in _by_name("decks", values["decks"]).items()
        },
    )
    _check(rules)
    return rules


def no_such_counter(name: str, counters: Sequence[Counter]) -> str:
    """Say that a counter is not declared, and how to mend that."""
    if counters:
        return unknown("counter", name, [counter.name for counter in counters])
    return f"there is no counter '{name[:80]}'. Add it under [counters]."


def _by_name(setting: str, table: Mapping[str, Any]) -> dict[str, tuple[str, Any]]:
    """Each entry's key and value, by its plain name."""
    entries: dict[str, tuple[str, Any]] = {}
    for key, value in table.items():
        if plain(key) in entries:
            first = entries[plain(key)][0]
            raise BoardError(setting, f"'{key}' and '{first}' are one name. Write it as '{first}'.")
        entries[plain(key)] = key, value
    return entries


def _listed(written: Any) -> list[int]:
    return written if isinstance(written, list) else [written]


def _find(counters: Sequence[Counter], name: str) -> Counter | None:
    return next((each for each in counters if singular(each.name) == singular(name)), None)


def _counters(values: Values) -> list[Counter]:
    counters: list[Counter] = []
    for name, (key, written) in _by_name("counters", values["counters"]).items():
        table = written if isinstance(written, Mapping) else {"start": written}
        supply = table.get("supply")
        counter = Counter(
            name,
            _listed(table.get("start", table.get("other", 0))),
            table.get("most", MOST),
            None if supply == "unlimited" else supply,
            table.get("returned", True),
        )
        if _find(counters, name):
            raise BoardError(f"counters.{key}", "another counter has this name. Keep one.")
        if max(counter.start) > counter.most:
            raise BoardError(f"counters.{key}", "start is more than most. Change one.")
        if singular(name) == singular("lives") and min(counter.start) == 0:
            raise BoardError(f"counters.{key}", "players must start with a life. Set start.")
        counters.append(counter)
    if len(counters) > _MOST_COUNTERS:
        raise BoardError("counters", f"a game can have at most {_MOST_COUNTERS}.")
    return counters


def _claim(name: str, values: Values, read: Reader) -> Claim:
    claims = _by_name("claims", values["claims"])
    key, written = claims[name]
    parts = {part: (f"claims.{key}.{part}", value) for part, value in written.items()}
    if "like" in written:
        model = plain(written["like"])
        if model not in claims or "like" in claims[model][1]:
            message = f"like must name a claim that is written out, not '{model[:80]}'."
            raise BoardError(f"claims.{key}", message)
        other, inherited = claims[model]
        parts = {part: (f"claims.{other}.{part}", v) for part, v in inherited.items()} | parts
    given = {part: value for part, (_, value) in parts.items()}
    form = given.get("form", "statement")
    allowed = {"form", "like", "card", *OUTCOMES[form], *(["needs"] if form == "roll" else [])}
    if "declined" in written and "needs" not in given and form == "roll":
        raise BoardError(
            f"claims.{key}.declined", "only a claim with needs can be declined. Add it."
        )
    for part in sorted(given.keys() - allowed):
        raise BoardError(parts[part][0], unknown(f"part of the form '{form}':", part, allowed))
    outcomes = {part: read(*parts.get(part, (f"claims.{key}", None))) for part in OUTCOMES[form]}
    return Claim(name, form, outcomes, given.get("card", form != "roll"), given.get("needs"))


def _check(rules: TrackRules) -> None:
    """Refuse settings that cannot go together, or that would be silently ignored."""
    length, wraps = rules.layout.length, rules.finish == "wrap"
    points = rules.counter("points")
    faults = {
        "start": max(rules.start) >= max(length, 1) and "players must start before the finish.",
        "laps": rules.laps and not wraps and 'laps need finish = "wrap".',
        "lap": rules.lap and not wraps and 'a lap needs finish = "wrap".',
        "top": rules.top and (wraps or not length) and "this board has no finish to stand on.",
        "gate": rules.gate and (wraps or not length) and "there is no finish to bar.",
        "finish": rules.finish != "reach" and not length and "there is no board. Set length.",
        **{
            name: rules.values[name] and not length and "there is no board. Set length."
            for name in ("pattern", "corners")
        },
        "target": rules.target
        and not (points and max(points.start) < rules.target)
        and "a target needs counters.points, starting below it.",
        "push.at_most": (rules.push.at_most or MOST) < rules.push.at_least
        and "it is less than push.at_least.",
    }
    for setting, fault in faults.items():
        if fault:
            raise BoardError(setting, fault)
    for setting in ("table.lie_rate", "table.challenge_rate"):
        kinds = ["other", *(name for name, claim in rules.claims.items() if claim.optional)]
        for kind in rates if isinstance(rates := rules.values[setting], Mapping) else ():
            if plain(kind) not in kinds:
                message = unknown("claim with a choice to lie:", kind, kinds)
                raise BoardError(f"{setting}.{kind}"[:80], message)

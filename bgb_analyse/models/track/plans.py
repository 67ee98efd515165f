"""Ways of playing, as tables, and the habits of everyday players."""

from collections.abc import Mapping, Sequence
from math import ceil

import numpy as np
from numpy.typing import ArrayLike

from bgb_analyse.common.arrays import Floats
from bgb_analyse.models.track.machine import Plans
from bgb_analyse.models.track.phrases import plain
from bgb_analyse.models.track.program import Decision, Kind, Program
from bgb_analyse.models.track.settings import DEFAULT_RATE, MOST_HELD

Plan = Mapping[Decision, Floats]
"""For each decision, the chance to say yes by `[to go, rival, held, number]`; see odds.py."""

_CHALLENGE_SCALES = {"trusting": 0.5, "suspicious": 2.0}


def seat_plans(program: Program, seats: Sequence[Plan]) -> Plans:
    """Pack a plan for each seat into the arrays that kernels read."""
    layout = np.zeros((len(seats), len(program.decisions), 6), np.int64)
    tables, starts, size = [np.zeros(0)], {}, 0
    for seat, plan in enumerate(seats):
        for index, decision in enumerate(program.decisions):
            table = plan[decision]
            if id(table) not in starts:
                starts[id(table)], size = size, size + table.size
                tables.append(table.ravel())
            layout[seat, index] = starts[id(table)], *table.shape, table.size
    return Plans(layout, np.concatenate(tables))


def always(chance: float) -> Floats:
    """A table that ignores the view."""
    return np.full((1, 1, 1, 1), float(chance))


def by_number(chances: ArrayLike) -> Floats:
    """A table that looks only at the throw, the total or the claim."""
    return np.array(chances, float).reshape(1, 1, 1, -1)


def with_rate(program: Program, plan: Plan, kind: Kind, rate: float, *names: str) -> Plan:
    """The plan with one rate for the decisions of a kind: those named, or else all."""
    chosen = [Decision(kind, name) for name in names or program.named(kind)]
    return {**plan, **{decision: at_rate(program, decision, rate) for decision in chosen}}


def at_rate(program: Program, decision: Decision, rate: float) -> Floats:
    """Say yes at a rate, but never challenge a claim of the lowest throw: it cannot be a lie."""
    claim = program.rules.claims.get(decision.name)
    if decision.kind == "challenge" and claim and claim.form == "roll" and claim.needs is None:
        return by_number([0] * (min(program.rules.dice.chances) + 1) + [rate])
    return always(rate)


def hold_at(program: Program, total: int) -> Floats:
    """Push on below a total, unless banking now would reach the goal."""
    totals = np.arange(total + 1)
    to_go = np.arange(total + 1)[:, None] if program.rules.goal else np.array([[total]])
    return (totals < to_go).astype(float)[:, None, None, :]


def usual_hold(program: Program) -> int:
    """`table.hold_at`, or else the total at which one more throw risks as much as it adds."""
    rules = program.rules
    chances, busts = rules.dice.chances, rules.push.bust_on
    risk = sum(chances.get(face, 0) for face in busts)
    gain = sum(face * chance for face, chance in chances.items() if face not in busts)
    even = min(ceil(gain / risk - 1e-9), MOST_HELD) if risk else MOST_HELD
    held = rules.values["table.hold_at"]
    return held if isinstance(held, int) else max(even, 1)


def habits(program: Program, style: str) -> Plan:
    """A style that needs no training."""
    if style == "random":
        return {d: always(0 if d.kind in ("aim", "boast") else 0.5) for d in program.decisions}
    return {decision: _habit(program, decision, style) for decision in program.decisions}


def table_rate(program: Program, decision: Decision) -> float:
    """How often a typical player lies, or challenges, on one kind of claim."""
    rates = program.rules.values[f"table.{decision.kind}_rate"]
    if not isinstance(rates, Mapping):
        return float(rates)
    by_name = {plain(name): rate for name, rate in rates.items()}
    return float(by_name.get(decision.name, by_name.get("other", DEFAULT_RATE)))


def _habit(program: Program, decision: Decision, style: str) -> Floats:
    rules = program.rules
    match decision:
        case ("lie", _):
            return always(0 if style == "honest" else table_rate(program, decision))
        case ("challenge", _):
            rate = table_rate(program, decision) * _CHALLENGE_SCALES.get(style, 1)
            return at_rate(program, decision, min(rate, 1))
        case ("push", _):
            return hold_at(program, usual_hold(program))
        case ("re-roll", where):
            faces = range(max(rules.dice.chances) + 2)
            poor = rules.push.bust_on if where else range(ceil(rules.dice.mean - 1e-9))
            return by_number([face in poor for face in faces])
        case ("aim", ""):
            return always(rules.values["table.leader_rate"])
    return always(0.5 if decision.kind == "choice" else 0)

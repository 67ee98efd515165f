"""Find a good reply to a table: start from the best advice, then try changes in real matches."""

from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import combinations
from math import ceil

import numpy as np

from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.wording import listed
from bgb_analyse.models.track.advice import Adviser
from bgb_analyse.models.track.plans import (
    Plan,
    always,
    at_rate,
    by_number,
    hold_at,
    usual_hold,
    with_rate,
)
from bgb_analyse.models.track.program import Decision, Program
from bgb_analyse.models.track.settings import MOST_HELD

_HOLD_SCALES = (1.25, 0.75, 1.5, 0.5, 2.0, 0.25)
_MOST_THRESHOLDS = 6
_MOST_COMBINED = 3
_CONVINCING = 0.5
"""A change is kept if it gains this share of its 95% margin, which is one standard error."""


def first_guess(
    program: Program, table: Plan, adviser: Adviser | None, lying_on: Collection[str]
) -> Plan:
    """The plan that tuning starts from. It lies only on the claims named."""
    plan = with_rate(program, with_rate(program, table, "lie", 0), "aim", 1)
    if adviser:
        return {**adviser.best(lying_on).plan, **adviser.challenges(), **_only(plan, "aim")}
    return plan


def changes(program: Program, adviser: Adviser | None, lying_on: Collection[str]) -> list[Plan]:
    """Parts of plans worth trying, the likeliest to matter first."""
    found: list[Plan] = []
    if program.named("lie"):
        found += [adviser.challenges(spite=2)] if adviser else []
        found += [with_rate(program, {}, "challenge", 1)]
    order = ("lie", "boast", "challenge", "push", "re-roll", "choice", "aim")
    for decision in sorted(program.decisions, key=lambda decision: order.index(decision.kind)):
        if decision.kind not in ("lie", "boast") or decision.name in lying_on:
            found += _alternatives(program, decision)
    return found


def tuned(plan: Plan, trying: Sequence[Plan], score: Callable[[Plan], Figure]) -> Plan:
    """Try each change in turn, on the same dice, and keep those that convince."""
    if not trying:
        return plan
    best = score(plan)
    for change in trying:
        if all(np.array_equal(plan[key], change[key]) for key in change):
            continue
        won = score({**plan, **change})
        gain = won - best
        if gain.value > _CONVINCING * (gain.high - gain.value):
            plan, best = {**plan, **change}, won
    return plan


def rules_of_thumb(program: Program, typical: Plan) -> dict[str, Plan]:
    """Plans that treat each kind of claim in one way, by a phrase that says how."""
    claims = program.named("lie")
    honest = with_rate(program, typical, "lie", 0)
    sizes = range(1, len(claims)) if len(claims) <= _MOST_COMBINED else (1,)
    plans = {"never lie": honest, "always lie": with_rate(program, typical, "lie", 1)}
    for chosen in (chosen for size in sizes for chosen in combinations(claims, size)):
        lies = listed([_lying(program, name) for name in chosen])
        phrase = f"always {lies}, and otherwise tell the truth"
        plans[phrase] = with_rate(program, honest, "lie", 1, *chosen)
    if program.named("boast"):
        plans["always claim the highest throw"] = with_rate(
            program, plans["always lie"], "boast", 1
        )
    plans["never challenge"] = with_rate(program, typical, "challenge", 0)
    plans["always challenge"] = with_rate(program, typical, "challenge", 1)
    return plans


def _lying(program: Program, name: str) -> str:
    claim = program.rules.claims[name]
    return f"{'lie' if claim.needs is None else f'claim a {claim.needs}'} on {claim.title}"


def _only(plan: Plan, kind: str) -> Plan:
    return {decision: table for decision, table in plan.items() if decision.kind == kind}


def _alternatives(program: Program, decision: Decision) -> Iterator[Plan]:
    """Simple ways to make one decision."""
    if decision.kind == "push":
        totals = (ceil(usual_hold(program) * scale) for scale in _HOLD_SCALES)
        yield from ({decision: hold_at(program, min(n, MOST_HELD))} for n in dict.fromkeys(totals))
        return
    faces = list(program.rules.dice.chances)
    numbers = np.arange(faces[-1] + 1)
    cuts = faces[1 :: ceil(len(faces) / _MOST_THRESHOLDS)]
    free_number = Decision("boast", decision.name) in program.decisions
    if decision.kind == "lie" and free_number:  # it may be that only a bold lie pays
        for cut in cuts:
            yield {decision: by_number(numbers < cut), Decision("boast", decision.name): always(1)}
    elif decision.kind in ("re-roll", "choice"):
        yield from ({decision: by_number(numbers < cut)} for cut in cuts)
    elif decision.kind == "challenge" and free_number:
        yield from ({decision: by_number(numbers >= cut)} for cut in cuts)
    yield from ({decision: at_rate(program, decision, rate)} for rate in (1, 0))
    if decision.kind == "lie" and program.rules.counters:
        yield {decision: np.array([1.0, 0.0]).reshape(1, 1, 2, 1)}  # only while holding none

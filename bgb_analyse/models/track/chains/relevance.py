"""What a program can depend on: which parts of a match matter, and whether players interact."""

from collections.abc import Iterator

import numpy as np

from bgb_analyse.common.arrays import Ints
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.machine import Plans
from bgb_analyse.models.track.program import Program

_ABOUT_OTHERS = (codes.LEAD, codes.OVER_LAST, codes.SEAT)
_RIVAL, _HELD, _TO_GO = 2, 3, 1
"""Columns of `Plans.layout`."""


def live_numbers(program: Program) -> Ints:
    """For each instruction, a bit for each number that may yet be read before it is replaced."""
    live = [1 << codes.ONE] * len(program.steps)
    replaced = [sum(step.sets(n) << n for n in range(codes.NUMBERS)) for step in program.steps]
    before = None
    while live != before:
        before = list(live)
        for at, step in enumerate(program.steps[1:], 1):
            for after in program.following(at):
                live[at] |= live[after] & ~replaced[at]
            live[at] |= 1 << step.source
            if step.op == codes.TEST and step.what == codes.A_PATTERN:
                live[at] |= 1 << codes.DICE
    return np.array(live)


def live_counters(program: Program, plans: Plans) -> list[int]:
    """The counters that can bear on play. One that is only ever added to cannot."""
    rules = program.rules
    live = {codes.POSITION, codes.MISSES, rules.ranked_by, rules.gate, rules.counter("lives")}
    live |= {step.what for step in program.steps if step.op in (codes.TEST, codes.TAKE)}
    live |= {rules.counter(c.name) for c in rules.counters if c.supply is not None}
    if rules.laps:
        live.add(codes.LAPS)
    if (plans.layout[:, :, _HELD] > 1).any():
        live.add(rules.watched)
    return sorted(counter for counter in live if counter >= 0)


def interactions(program: Program, plans: Plans, players: int) -> Iterator[str]:
    """The ways in which one player's goes may depend on another's. If none, they cannot."""
    steps, rules = program.steps, program.rules
    if program.landing != codes.NONE and steps[program.landing].op != codes.SETTLE:
        yield "pieces meet"
    elif any(step.op > codes.LAST_FLOW and step.who != codes.YOU for step in steps):
        yield "effects fall on other players"
    if program.holding:
        yield "one player frees another"
    tests = (step for step in steps if step.op == codes.TEST)
    if any(step.who != codes.YOU or step.what in _ABOUT_OTHERS for step in tests):
        yield "rules look at the other players"
    for counter in rules.counters:
        ample = counter.supply is None or (
            counter.returned and counter.supply >= counter.most * players
        )
        if not ample:
            yield f"the supply of {counter.name} is shared"
    heard = [s.what for s in steps if s.op == codes.DECIDE and s.who != codes.YOU]
    sizes = plans.layout
    if (sizes[:, :, _RIVAL] > 1).any() or (sizes[:, heard][:, :, [_TO_GO, _HELD]] > 1).any():
        yield "players watch one another"
    if players > 2 and _asks_after_dropping_out(program):
        yield "a player who is out finishes their go"


def _asks_after_dropping_out(program: Program) -> bool:
    """Such a go takes time at a table, whereas a lone player's match is over."""
    asks = [False] * len(program.steps)
    lives = program.rules.counter("lives")
    # An instruction comes after all that follow it, but for the loop of a push, which throws.
    for at, step in enumerate(program.steps[2:], 2):
        later = any(after > at or asks[after] for after in program.following(at))
        asks[at] = later or step.op <= codes.LAST_QUESTION
        if later and (step.op == codes.DROP_OUT or (step.op == codes.LOSE and step.what == lives)):
            return True
    return False

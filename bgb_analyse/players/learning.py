"""Learn from a run of play, by policy gradient with a critic.

A *step* is a learner's choice, or a *root*: a throw at which no secret is still needed. A choice is
credited with how far it moved its seat's chance, by the critic's word at the steps that follow
(Schulman's generalised advantage). At a root the critic has only the open position to judge, so it
is trusted almost wholly, and the luck of all later rounds stays out of the lesson.
"""

from math import exp, log, sqrt

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Record
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.players.network import (
    BIAS,
    CRITIC,
    ENTRIES,
    NOBODY,
    OPTION,
    OUTPUTS,
    POLICY,
    ROOM,
    ROWS,
    SECRET,
    SEEN,
    score,
    sloped,
    summed,
    think,
)
from bgb_analyse.players.vectors import WIDTH, Vector, differing, dot, load, lowest_bit, store, where_positive

MOST_STEPS = 2048
OUTCOMES = NOBODY + 1

STEP = np.dtype(
    [
        ("starts", "i8", (2,)),  # of its inputs, seen and secret
        ("ends", "i8", (2,)),
        ("place", "i1", (16,)),  # by seat
        ("chances", "f8", (OUTCOMES,)),  # by seat, as the critic has them
        ("errors", "f8", (OUTCOMES,)),
        ("seat", "i8"),  # that chooses, or -1
        ("first", "i8"),  # of its options
        ("options", "i8"),
        ("picked", "i8"),
        ("gain", "f8"),
        ("is_root", "i8"),
        ("is_last", "i8"),  # nothing follows it, so it is only a result
        ("moves", "i8"),  # choices since the step before
        ("lied", "i8"),
    ]
)

LESSON = np.dtype(
    [
        ("units", "f4", (4 * MOST_STEPS + 8, WIDTH)),  # by step: two layers of each network
        ("gradient", "f4", (ROWS, WIDTH)),
        ("magnet", "f4", (ROWS, WIDTH)),
        ("turned", "f4", (2 * WIDTH, WIDTH)),  # each second layer, transposed
        ("square", "f4", (ROWS,)),  # the running mean of a row's squared gradient
        ("uses", "f4", (ROWS,)),
        ("touched", "i1", (ROWS,)),
        ("option_start", "i4", (ROOM,)),  # by option: of its inputs
        ("option_chance", "f4", (ROOM,)),
        ("pulls", "f4", (ROOM,)),
        ("steps", STEP, (MOST_STEPS + 2,)),
        ("count", "i8"),
        ("options", "i8"),
        ("batch", "i8"),
        ("rate", "f8"),
        ("doubt", "f8"),  # the weight of entropy
        ("impatience", "f8"),  # the chance, at each choice, that the table gives up
        ("spread", "f8"),  # the running mean square of gains
        ("knobs", "f8", (15,)),
    ]
)


@compiled
def appraise(mind: Record, inputs: Record, lesson: Record, step: Record, seats: int) -> None:
    """Have the critic give each seat's chance at the newest step."""
    at = 4 * lesson.count + 2
    seen = summed(mind.weights, CRITIC, inputs, SEEN, step.starts[SEEN], step.ends[SEEN])
    secret = summed(mind.weights, CRITIC, inputs, SECRET, step.starts[SECRET], step.ends[SECRET])
    store(lesson.units, at, seen + secret)
    think(mind.weights, CRITIC, lesson.units, at)
    total = 0.0
    for seat in range(-1, seats):
        logit = dot(load(lesson.units, at + 1), load(mind.weights, _output(step, seat)))
        step.chances[seat] = exp(min(max(logit - 3.0 * (seat < 0), -30.0), 30.0))
        total += step.chances[seat]
    for seat in range(-1, seats):
        step.chances[seat] /= total


@inlined
def _output(step: Record, seat: int) -> int:
    """The critic's row for a seat. Seat -1 is nobody."""
    return int(2 * (OUTPUTS + (NOBODY if seat < 0 else step.place[seat])) + CRITIC)


@compiled
def learn(mind: Record, inputs: Record, lesson: Record, seats: int) -> None:
    """Take one step of the weights on all that has been noted, and forget it."""
    _credit(lesson, seats)
    for network in range(2):
        for unit in range(WIDTH):
            for other in range(WIDTH):
                lesson.turned[network * WIDTH + other, unit] = mind.weights[2 * unit + network, other]
    for index in range(lesson.count):
        step = lesson.steps[index]
        if not step.is_last:
            _teach_critic(mind, inputs, lesson, index, seats)
            if step.seat >= 0:
                _teach_policy(mind, inputs, lesson, index)
    _climb(mind, lesson)
    lesson.count = lesson.options = 0


@inlined
def _credit(lesson: Record, seats: int) -> None:
    """Work out each choice's gain, and the critic's errors."""
    squares = choices = 0.0
    for seat in range(-1, seats):
        far = near = 0.0
        for index in range(lesson.count - 1, -1, -1):
            step = lesson.steps[index]
            now = step.chances[seat]
            if step.is_last:
                far = near = now
            step.errors[seat] = far - now
            if seat < 0:
                step.gain = -lesson.knobs[3] * (near - now)
            elif seat == step.seat and not step.is_last:
                step.gain += near - now
                squares, choices = squares + step.gain**2, choices + 1
            far = now + lesson.knobs[0] * (far - now)
            near = now + (lesson.knobs[1] if step.is_root else lesson.knobs[2]) * (near - now)
            given_up = min(lesson.impatience * step.moves, 1.0)
            far, near = far + given_up * ((seat < 0) - far), near + given_up * ((seat < 0) - near)
    if choices:
        lesson.spread += (0.02 if lesson.spread else 1) * (squares / choices - lesson.spread)


@inlined
def _add(lesson: Record, row: int, pull: Vector) -> None:
    store(lesson.gradient, row, load(lesson.gradient, row) + pull)
    lesson.touched[np.uint64(row)] = 1


@compiled
def _teach_critic(mind: Record, inputs: Record, lesson: Record, index: int, seats: int) -> None:
    step, at = lesson.steps[index], 4 * index + 2
    layer, pull = load(lesson.units, at + 1), where_positive(0, 0)
    for seat in range(-1, seats):
        pull += step.errors[seat] * load(mind.weights, _output(step, seat))
        _add(lesson, _output(step, seat), step.errors[seat] * layer)
    store(lesson.units, at + 1, sloped(layer, pull))
    _back(inputs, lesson, step, CRITIC, at)


@compiled
def _teach_policy(mind: Record, inputs: Record, lesson: Record, index: int) -> None:
    step, at = lesson.steps[index], 4 * index
    gain, mean, spare = step.gain / sqrt(lesson.spread + 1e-12), 0.0, 4 * MOST_STEPS + 4
    gain = min(max(gain, -lesson.knobs[6]), lesson.knobs[6])
    magnetism = lesson.knobs[8]
    if magnetism:
        store(lesson.units, spare, summed(lesson.magnet, POLICY, inputs, SEEN, step.starts[SEEN], step.ends[SEEN]))
        think(lesson.magnet, POLICY, lesson.units, spare)
    for option in range(step.options):
        chance = lesson.option_chance[step.first + option]
        lesson.pulls[option] = 0
        if chance:
            lesson.pulls[option] = -(lesson.doubt + magnetism) * log(chance)
            if magnetism:
                start, end = lesson.option_start[step.first + option], lesson.option_start[step.first + option + 1]
                own = summed(lesson.magnet, POLICY, inputs, OPTION, start, end)
                lesson.pulls[option] += magnetism * score(mind, lesson.magnet, load(lesson.units, spare + 1), own)
            mean += chance * lesson.pulls[option]
    local = 1 - lesson.knobs[9] + lesson.knobs[9] * abs(gain)
    for option in range(step.options):
        chance = lesson.option_chance[step.first + option]
        by = gain * ((option == step.picked) - chance) + local * chance * (lesson.pulls[option] - mean)
        lesson.pulls[option] = by + lesson.knobs[10] * ((chance > 0) / step.options - chance)
    layer, pull = load(lesson.units, at + 1), where_positive(0, 0)
    scorer = load(mind.weights, 2 * OUTPUTS + POLICY)
    for option in range(step.first, step.first + step.options):
        by = lesson.pulls[option - step.first]
        if abs(by) < 3e-4 / step.options:
            continue
        start, end = lesson.option_start[option], lesson.option_start[option + 1]
        own = summed(mind.weights, POLICY, inputs, OPTION, start, end)
        through = sloped(layer + own, by * mind.knobs[1] * scorer)
        _add(lesson, 2 * OUTPUTS + POLICY, by * mind.knobs[1] * sloped(layer + own, layer + own))
        pull += by * mind.knobs[0] * own + through
        _spread(inputs, lesson, POLICY, OPTION, start, end, by * mind.knobs[0] * layer + through)
    if step.lied >= 0 and lesson.knobs[4]:
        believer = load(mind.weights, 2 * OUTPUTS + 2)
        by = lesson.knobs[4] * (step.lied - 1 / (1 + exp(-dot(believer, layer))))
        pull += by * believer
        _add(lesson, 2 * OUTPUTS + 2, by * layer)
    store(lesson.units, at + 1, sloped(layer, pull))
    _back(inputs, lesson, step, POLICY, at)


@compiled
def _back(inputs: Record, lesson: Record, step: Record, network: int, at: int) -> None:
    """Carry the pull on the second layer, which has taken its row, back to the inputs."""
    second, first, row = load(lesson.units, at + 1), where_positive(0, 0), np.uint64(at)
    _add(lesson, 2 * BIAS + network, second)
    lit = differing(load(lesson.units, at), 0)
    while lit:
        unit, lit = lowest_bit(lit), lit & lit - 1
        _add(lesson, 2 * np.int64(unit) + network, lesson.units[row, unit] * second)
    lit = differing(second, 0)
    while lit:
        unit, lit = lowest_bit(lit), lit & lit - 1
        first += lesson.units[row + np.uint64(1), unit] * load(lesson.turned, network * WIDTH + np.int64(unit))
    first = sloped(load(lesson.units, at), first)
    for kind in range(network + 1):
        _spread(inputs, lesson, network, kind, step.starts[kind], step.ends[kind], first)


@inlined
def _spread(
    inputs: Record, lesson: Record, network: int, kind: int, start: int, end: int, pull: Vector
) -> None:
    for at in range(np.uint64(start), np.uint64(end)):
        _add(lesson, 2 * inputs.entry[kind, at] + network, inputs.amount[kind, at] * pull)


@inlined
def _climb(mind: Record, lesson: Record) -> None:
    """RMSprop, with one scale for each row. A row that was not used stays as it is."""
    for row in range(2 * mind.entries):
        if lesson.touched[row]:
            pull = load(lesson.gradient, row)
            lesson.uses[row] += 1
            share = max(1 / lesson.uses[row], 0.01)
            lesson.square[row] += share * (dot(pull, pull) / WIDTH - lesson.square[row])
            rate = lesson.rate * (lesson.knobs[5] if row & 1 else 1.0)
            rate *= lesson.knobs[7] if row < 2 * BIAS else 1.0
            rate /= sqrt(lesson.square[row]) + 1e-9
            store(mind.weights, row, load(mind.weights, row) + rate * pull)
            store(lesson.gradient, row, where_positive(0, 0))
            lesson.touched[row] = 0

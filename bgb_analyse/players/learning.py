"""Learn from a run of play, by policy gradient with a critic.

A *step* is a learner's choice, or a *root*: a throw at which no secret is still needed. A choice is
credited with how far it moved its seat's chance, by the critic's word at the steps that follow
(Schulman's generalised advantage). At a root the critic has only an open position to judge, so it
is trusted almost wholly, and the luck of later rounds stays out of the lesson.
"""

from math import exp, log, sqrt

import numpy as np

from bgb_analyse.common.arrays import Record
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.common.vectors import (
    Vector,
    bits,
    blank_row,
    load,
    lowest_bit,
    store,
    total,
    where,
)
from bgb_analyse.machine.memory import PC, SEATS, WINNERS, Memory
from bgb_analyse.players.network import (
    BIAS,
    CRITIC,
    NOBODY,
    OPTION,
    OUTPUTS,
    POLICY,
    ROOM,
    ROWS,
    SCALE,
    SECRET,
    SEEN,
    WIDTH,
    add_pull,
    climb,
    gradient_fields,
    score,
    summed,
    think,
)

_BEYOND_A_ROOT, _BEYOND_A_CHOICE = 0.15, 0.88
"""How much of what follows a step is looked to, and not the critic's word at it (lambda)."""
_SECOND_LAYER = 0.4
"""Its share of the rate, as all inputs pass through it."""
_RARE, _NOW_AND_THEN = 0.05, 7
"""An option with under this share of an even chance is attended to at one step in so many, and
then counts for all of them."""

_LONG_MENU = 22
"""Each option of a longer one is seldom tried. So the floor is not spread thinner there, and the
magnet holds less, or early mistakes would never be undone."""

MOST_STEPS = 1024
SPARE = 4 * MOST_STEPS
"""Two rows of units that belong to no step."""

_STEP = np.dtype(
    [
        ("starts", "i8", (2,)),  # of its inputs, seen and secret
        ("ends", "i8", (2,)),
        ("place", "i1", (16,)),  # by seat
        ("chances", "f8", (NOBODY + 1,)),  # by seat, as the critic has them; seat -1 is nobody
        ("errors", "f8", (NOBODY + 1,)),
        ("seat", "i8"),  # that chooses, or -1
        ("first", "i8"),  # of its options
        ("options", "i8"),
        ("picked", "i8"),
        ("gain", "f8"),
        ("is_root", "i8"),
        ("is_last", "i8"),  # nothing follows it, so it is only a result
        ("moves", "i8"),  # choices since the step before
    ]
)

LESSON = np.dtype(
    [
        ("units", "f4", (SPARE + 2, WIDTH)),  # by step: two layers of each network
        *gradient_fields(ROWS, WIDTH),
        ("magnet", "f4", (ROWS, WIDTH)),  # the recent weights
        ("turned", "f4", (2 * WIDTH, WIDTH)),  # each second layer, transposed
        ("option_start", "i4", (ROOM,)),  # by option: of its inputs
        ("option_chance", "f4", (ROOM,)),
        ("pulls", "f4", (ROOM,)),
        ("steps", _STEP, (MOST_STEPS,)),
        ("count", "i8"),
        ("options", "i8"),
        ("batch", "i8"),
        ("rates", "f8", (2,)),  # by network
        ("outlook", "f8"),  # for the critic: how much it looks beyond its own word (lambda)
        ("doubt", "f8"),  # the weight of entropy
        ("magnetism", "f8"),
        ("floor", "f8"),
        ("impatience", "f8"),  # the chance, at each choice, that the table gives up
        ("stalemate", "f8"),  # what a match that nobody wins is worth to each seat
        ("spread", "f8"),  # the running mean square of gains
    ]
)


@compiled
def appraise(mind: Record, inputs: Record, lesson: Record, step: Record, seats: int) -> None:
    """Have the critic give each seat's chance at the next step."""
    at, weights, whole = 4 * lesson.count + 2, mind.weights, 0.0
    seen = summed(weights, CRITIC, inputs, SEEN, step.starts[SEEN], step.ends[SEEN])
    secret = summed(weights, CRITIC, inputs, SECRET, step.starts[SECRET], step.ends[SECRET])
    store(lesson.units, at, seen + secret)
    think(weights, CRITIC, lesson.units, at)
    for seat in range(-1, seats):
        logit = total(load(lesson.units, at + 1) * load(weights, _output(step, seat)))
        step.chances[seat] = exp(min(max(logit - 3.0 * (seat < 0), -30.0), 30.0))
        whole += step.chances[seat]
    for seat in range(-1, seats):
        step.chances[seat] /= whole


@inlined
def _output(step: Record, seat: int) -> int:
    return int(2 * (OUTPUTS + (NOBODY if seat < 0 else step.place[seat])) + CRITIC)


@compiled
def note_winners(mem: Memory, step: Record) -> None:
    """Put the result of a match in place of the critic's chances."""
    winners = 0
    for seat in range(mem[SEATS]):
        winners += mem[WINNERS] >> seat & 1
    for seat in range(mem[SEATS]):
        step.chances[seat] = (mem[WINNERS] >> seat & 1) / max(winners, 1)
    step.chances[-1] = not winners


@inlined
def end_match(mem: Memory, lesson: Record, moves: int) -> None:
    """One that was cut off ends at its last step, on the critic's word."""
    if lesson.count and not lesson.steps[lesson.count - 1].is_last:
        if mem[PC] < 0:
            step = lesson.steps[lesson.count]
            note_winners(mem, step)
            step.seat, step.moves, lesson.count = -1, moves, lesson.count + 1
        lesson.steps[lesson.count - 1].is_last = True


@compiled
def learn(mind: Record, inputs: Record, lesson: Record, seats: int) -> None:
    """Take one step of the weights on all that has been noted, and forget it."""
    _credit(lesson, seats)
    for row in range(2 * WIDTH):
        for unit in range(WIDTH):
            lesson.turned[2 * unit + (row & 1), row >> 1] = mind.weights[row, unit]
    # One network at a time, so that its second layer stays in the processor's cache.
    for index in range(lesson.count):
        if not lesson.steps[index].is_last:
            _teach_critic(mind, inputs, lesson, index, seats)
    for index in range(lesson.count):
        if not lesson.steps[index].is_last and lesson.steps[index].seat >= 0:
            _teach_policy(mind, inputs, lesson, index)
    for row in range(2 * mind.entries):
        rate = lesson.rates[row & 1] * (_SECOND_LAYER if row < 2 * BIAS else 1.0)
        climb(mind.weights, lesson, row, rate)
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
            elif seat < 0:
                step.gain = lesson.stalemate * (near - now)
            elif step.seat == seat:
                step.gain += near - now
                squares, choices = squares + step.gain**2, choices + 1
            step.errors[seat] = far - now
            far = now + lesson.outlook * (far - now)
            near = now + (_BEYOND_A_ROOT if step.is_root else _BEYOND_A_CHOICE) * (near - now)
            given_up = min(lesson.impatience * step.moves, 1.0)
            far, near = far + given_up * ((seat < 0) - far), near + given_up * ((seat < 0) - near)
    if choices:
        lesson.spread += (0.02 if lesson.spread else 1) * (squares / choices - lesson.spread)


@compiled
def _teach_critic(mind: Record, inputs: Record, lesson: Record, index: int, seats: int) -> None:
    step, at = lesson.steps[index], 4 * index + 2
    layer, pull = load(lesson.units, at + 1), blank_row(lesson.units)
    for seat in range(-1, seats):
        pull += step.errors[seat] * load(mind.weights, _output(step, seat))
        add_pull(lesson, _output(step, seat), step.errors[seat] * layer)
    store(lesson.units, at + 1, where(layer > 0, pull, 0))
    _back(inputs, lesson, step, CRITIC, at)


@compiled
def _teach_policy(mind: Record, inputs: Record, lesson: Record, index: int) -> None:
    step, at = lesson.steps[index], 4 * index
    _pull_on_logits(inputs, lesson, step, index % _NOW_AND_THEN == 0)
    layer, pull = load(lesson.units, at + 1), blank_row(lesson.units)
    for option in range(step.options):
        by = SCALE * lesson.pulls[option]
        if by:
            start, end = _inputs_of(lesson, step, option)
            pull += by * summed(mind.weights, POLICY, inputs, OPTION, start, end)
            _spread(inputs, lesson, POLICY, OPTION, start, end, by * layer)
    store(lesson.units, at + 1, where(layer > 0, pull, 0))
    _back(inputs, lesson, step, POLICY, at)


@compiled
def _pull_on_logits(inputs: Record, lesson: Record, step: Record, heeds_the_rare: bool) -> None:
    """From the gain, entropy, the magnet and the floor.

    The pulls must add up to 0. A pull on all logits alike would change no move, so nothing would
    resist it, and it would grow the weights until the mind could no longer mix its moves.
    """
    magnet, all_pulls, all_chances = lesson.magnet, 0.0, 0.0
    counted = min(step.options, _LONG_MENU)
    magnetism = lesson.magnetism * counted / step.options
    if magnetism:
        seen = summed(magnet, POLICY, inputs, SEEN, step.starts[SEEN], step.ends[SEEN])
        store(lesson.units, SPARE, seen)
        think(magnet, POLICY, lesson.units, SPARE)
    for option in range(step.options):
        chance = lesson.option_chance[step.first + option]
        heed = 1 if chance * step.options > _RARE else _NOW_AND_THEN * heeds_the_rare
        pull = step.gain / sqrt(lesson.spread + 1e-12) if option == step.picked else 0.0
        if heed and chance:
            worth = -(lesson.doubt + magnetism) * log(chance)
            if magnetism:
                start, end = _inputs_of(lesson, step, option)
                own = summed(magnet, POLICY, inputs, OPTION, start, end)
                worth += magnetism * score(load(lesson.units, SPARE + 1), own)
            pull += heed * (chance * worth + lesson.floor / counted)
        lesson.pulls[option], lesson.option_chance[step.first + option] = pull, heed * chance
        all_pulls, all_chances = all_pulls + pull, all_chances + heed * chance
    for option in range(step.options):
        lesson.pulls[option] -= lesson.option_chance[step.first + option] * all_pulls / all_chances


@inlined
def _inputs_of(lesson: Record, step: Record, option: int) -> tuple[int, int]:
    return lesson.option_start[step.first + option], lesson.option_start[step.first + option + 1]


@compiled
def _back(inputs: Record, lesson: Record, step: Record, network: int, at: int) -> None:
    """Carry the pull on the second layer, which has taken that layer's row, back to the inputs."""
    second, first, row = load(lesson.units, at + 1), blank_row(lesson.units), np.uint64(at)
    add_pull(lesson, 2 * BIAS + network, second)
    lit = bits(load(lesson.units, at) != 0)
    while lit:
        unit, lit = lowest_bit(lit), lit & lit - 1
        add_pull(lesson, 2 * unit + network, lesson.units[row, np.uint64(unit)] * second)
    lit, row = bits(second != 0), np.uint64(at + 1)
    while lit:
        unit, lit = lowest_bit(lit), lit & lit - 1
        first += lesson.units[row, np.uint64(unit)] * load(lesson.turned, 2 * unit + network)
    first = where(load(lesson.units, at) > 0, first, 0)
    for kind in range(network + 1):  # the policy took in only what was seen
        _spread(inputs, lesson, network, kind, step.starts[kind], step.ends[kind], first)


@inlined
def _spread(
    inputs: Record, lesson: Record, network: int, kind: int, start: int, end: int, pull: Vector
) -> None:
    for at in range(np.uint64(start), np.uint64(end)):
        add_pull(lesson, 2 * inputs.entry[kind, at] + network, inputs.amount[kind, at] * pull)

"""One seat at one choice: the chance of each option and, for a learner, the notes to learn from."""

from math import exp, log

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Record
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.common.vectors import load, store
from bgb_analyse.language.instructions import WIDTH, G
from bgb_analyse.machine.memory import MOVER, OPTIONS, PC, SEATS, WEIGHTS, Memory, Rows
from bgb_analyse.machine.moves import weigh_habit
from bgb_analyse.players.learning import LESSON, SPARE, appraise, learn
from bgb_analyse.players.menu import (
    CHALLENGE,
    CHOICE,
    LIE,
    MOST_OPTIONS,
    PASSED_OVER,
    describe_menu,
    describe_option,
)
from bgb_analyse.players.network import (
    INPUTS,
    OPTION,
    POLICY,
    ROOM,
    SECRET,
    SEEN,
    score,
    summed,
    think,
)
from bgb_analyse.players.solved import TRAIL
from bgb_analyse.players.view import VIEW, Hints, describe

_WHOLE = ("mind", "thinks", "solved", "by_habit", "learns", "looks_ahead", "known_as", "honest")
SEAT = np.dtype(
    [(name, "i8") for name in _WHOLE]
    + [(name, "f8") for name in ("sharpness", "lying", "challenging")]
)
"""A `table.Player`, as kernels take it."""

NODES, EDGES = 512, 2 * MOST_OPTIONS
_EDGE = np.dtype([(name, "f8") for name in ("prior", "visits", "wins")])
_TREE = np.dtype(
    [
        ("keys", "i8", (NODES,)),
        ("first", "i8", (NODES,)),  # by node: its first edge
        ("path", "i8", (NODES, 2)),  # an edge, and the seat that took it
        ("edge", _EDGE, (EDGES,)),
        ("nodes", "i8"),
        ("edges", "i8"),
    ]
)

DESK = np.dtype(
    [
        ("lesson", LESSON),
        ("inputs", INPUTS),
        ("table", VIEW),
        ("choice", CHOICE),
        ("tree", _TREE),
        ("trail", "i8", (TRAIL,)),
        ("weights", "f4", (MOST_OPTIONS,)),
        ("log", "i4", (limits.SCRIPT_MOVES,)),  # each choice among several, and its sort
        ("logged", "i8"),
        ("noted", "i8"),  # choices that had been logged at the last step
        ("choices", "i8"),  # in all matches
        ("roots", "i8"),  # that came after a choice
        ("learning", "i8"),
        ("patience", "i8"),  # choices, after which a match is left unfinished
        ("most_turns", "i8"),
        ("work", "i8"),
    ]
)
"""Room for one thread to play in. A unit of work is about one instruction of the machine."""

_NEVER = -30.0
"""The logit of a move that is against a habit."""
_LONGEST_WAIT = 32
"""Steps by which a lesson may run over, to end at a root."""


@inlined
def barred(seat: Record, desk: Record, options: int) -> int:
    """How many options a seat may not take. An honest one lies only when every move is a lie."""
    return int(desk.choice.lies) if seat.honest and desk.choice.lies < options else 0


@compiled
def weigh(mem: Memory, code: Rows, hints: Hints, mind: Record, seat: Record, desk: Record) -> None:
    """Leave the chance of each option in `desk.weights`. A learner has just noted its step."""
    inputs, lesson, options = desk.inputs, desk.lesson, mem[OPTIONS]
    if seat.by_habit and weigh_habit(mem, mem[code[mem[PC] * WIDTH + G]], options):
        for option in range(options):
            desk.weights[option] = log(mem[WEIGHTS + option]) if mem[WEIGHTS + option] else _NEVER
    elif options - barred(seat, desk, options) == 1 or not seat.thinks:
        for option in range(options):
            desk.weights[option] = 0
    elif seat.learns:
        step = lesson.steps[lesson.count - 1]
        _score(mem, mind, seat, desk, step.starts[SEEN], 4 * (lesson.count - 1))
        step.seat, step.first, step.options = mem[MOVER], lesson.options, options
        _temper(seat, desk, options)
        for option in range(options):
            lesson.option_chance[step.first + option] = desk.weights[option]
        lesson.options += options
        desk.work += 150 + 3 * (inputs.end[OPTION] - lesson.option_start[step.first])
        return
    else:
        seen, secret, described = inputs.end[SEEN], inputs.end[SECRET], inputs.end[OPTION]
        inputs.grows = inputs.surveys
        _look(mem, code, hints, mind, desk, mem[MOVER], inputs.surveys != 0)
        desk.work += 3 * (inputs.end[SEEN] - seen)
        _score(mem, mind, seat, desk, seen, SPARE)
        inputs.end[SEEN], inputs.end[SECRET], inputs.end[OPTION] = seen, secret, described
    _temper(seat, desk, options)


@compiled
def _score(mem: Memory, mind: Record, seat: Record, desk: Record, seen: int, at: int) -> None:
    """The logits, given the inputs from `seen` on. The policy's layers go in row `at`."""
    inputs, lesson, options = desk.inputs, desk.lesson, mem[OPTIONS]
    store(lesson.units, at, summed(mind.weights, POLICY, inputs, SEEN, seen, inputs.end[SEEN]))
    think(mind.weights, POLICY, lesson.units, at)
    unwanted, first = PASSED_OVER | LIE * (barred(seat, desk, options) > 0), inputs.end[OPTION]
    for option in range(options):
        start = lesson.option_start[lesson.options + option] = inputs.end[OPTION]
        desk.weights[option] = -np.inf
        if not desk.choice.sorts[option] & unwanted:
            describe_option(mem, mind, desk.table, inputs, desk.choice, option)
            own = summed(mind.weights, POLICY, inputs, OPTION, start, inputs.end[OPTION])
            desk.weights[option] = seat.sharpness * score(load(lesson.units, at + 1), own)
    lesson.option_start[lesson.options + options] = inputs.end[OPTION]
    desk.work += 80 + 4 * (inputs.end[OPTION] - first)


@compiled
def _temper(seat: Record, desk: Record, options: int) -> None:
    """Turn logits into chances, as the seat's style has it."""
    sorts, weights, best, total = desk.choice.sorts, desk.weights, -np.inf, 0.0
    lying = -np.inf if barred(seat, desk, options) else seat.lying
    for option in range(options):
        weights[option] += lying if sorts[option] & LIE else 0
        weights[option] += seat.challenging if sorts[option] & CHALLENGE else 0
        best = max(best, weights[option])
    for option in range(options):
        weights[option] = exp(np.float32(weights[option] - best))
        total += weights[option]
    for option in range(options):
        weights[option] /= total


@compiled
def _look(
    mem: Memory, code: Rows, hints: Hints, mind: Record, desk: Record, viewer: int, secrets: bool
) -> None:
    describe(mem, code, hints, mind, desk.table, desk.inputs, viewer, secrets)
    if mem[MOVER] == viewer:
        describe_menu(mem, mind, desk.inputs, desk.choice)


@compiled
def judge(mem: Memory, code: Rows, hints: Hints, mind: Record, desk: Record, viewer: int) -> None:
    """Put the critic's chances in the lesson's next step. Only a learner's inputs are kept."""
    inputs, step = desk.inputs, desk.lesson.steps[desk.lesson.count]
    inputs.grows = desk.learning
    step.starts[SEEN], step.starts[SECRET] = inputs.end[SEEN], inputs.end[SECRET]
    _look(mem, code, hints, mind, desk, viewer, True)
    step.ends[SEEN], step.ends[SECRET] = inputs.end[SEEN], inputs.end[SECRET]
    for seat in range(mem[SEATS]):
        step.place[seat] = desk.table.place[seat]
    appraise(mind, inputs, desk.lesson, step, mem[SEATS])
    listed = step.ends[SEEN] - step.starts[SEEN] + step.ends[SECRET] - step.starts[SECRET]
    desk.work += (80 + 3 * listed) * (1 + desk.learning)
    if not desk.learning:
        inputs.end[SEEN], inputs.end[SECRET] = step.starts[SEEN], step.starts[SECRET]


@compiled
def note(
    mem: Memory, code: Rows, hints: Hints, mind: Record, desk: Record, viewer: int, is_root: bool
) -> None:
    """Add a step to the lesson. If that makes it long enough, learn, and begin the next with it."""
    inputs, lesson = desk.inputs, desk.lesson
    while True:
        judge(mem, code, hints, mind, desk, viewer)
        step = lesson.steps[lesson.count]
        listed = max(inputs.end[SEEN], inputs.end[SECRET], inputs.end[OPTION])
        full = max(listed, lesson.options) > ROOM // 2
        step.is_last = full or lesson.count >= lesson.batch + _LONGEST_WAIT * (not is_root)
        step.seat, step.is_root, step.moves = -1, is_root, desk.logged - desk.noted
        lesson.count, desk.noted = lesson.count + 1, desk.logged
        if not step.is_last:
            return
        learn(mind, inputs, lesson, mem[SEATS])
        inputs.end[SEEN] = inputs.end[SECRET] = inputs.end[OPTION] = 0
        desk.work += 20 * mind.entries

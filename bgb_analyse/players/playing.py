"""The kernel that plays a script's matches between any players, and lets one mind learn from them."""

from math import exp

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Record, Records
from bgb_analyse.common.chance import Streams, uniform
from bgb_analyse.common.kernels import compiled, inlined, kernel, pointer
from bgb_analyse.language.instructions import OP, WIDTH, Op
from bgb_analyse.machine import memory
from bgb_analyse.machine.interpreter import ASKING
from bgb_analyse.machine.machine import resume, start
from bgb_analyse.machine.memory import ANSWER, MOVER, OPTIONS, STOPS, Memory, Rows, mixed
from bgb_analyse.players import learning, menu, network
from bgb_analyse.players.learning import LESSON, MOST_STEPS, appraise, learn
from bgb_analyse.players.menu import CHALLENGE, CHOICE, CLAIM, LIE, MOST_OPTIONS
from bgb_analyse.players.network import INPUTS, OPTION, POLICY, ROOM, SEEN, summed, think
from bgb_analyse.players.vectors import load, store
from bgb_analyse.players.view import (
    NO_ONE,
    VIEW,
    Hints,
    describe,
    flag,
    nothing_hidden,
    player_in_hand,
)
from bgb_analyse.solve.graph import CHANCE

SEAT = np.dtype(
    [
        ("mind", "i8"),  # the mind that learns, if one does, is the first
        ("thinks", "i8"),  # or else picks at random
        ("learns", "i8"),
        ("honest", "i8"),
        ("company", "i8"),  # an input of its own, for a mind that meets several kinds of table
        ("sharpness", "f8"),  # times the logits
        ("lying", "f8"),  # added to the logit of a lie
        ("challenging", "f8"),
    ]
)

CLAIMS, LIES, FREE_CLAIMS, FREE_LIES, COUNTS = range(5)
"""Counted for each seat. A claim is free when it could have been honest."""
_COMPANY = 41 << 40
SORT_BITS = 3

DESK = np.dtype(
    [
        ("lesson", LESSON),
        ("inputs", INPUTS),
        ("table", VIEW),
        ("choice", CHOICE),
        ("weights", "f4", (MOST_OPTIONS,)),
        ("log", "i4", (limits.SCRIPT_MOVES + 1,)),  # each real choice of the match, and its sort
        ("logged", "i8"),
        ("counts", "i8", (limits.PLAYERS, COUNTS)),
        ("learning", "i8"),
        ("patience", "i8"),  # choices, after which a match is left unfinished
        ("work", "i8"),
        ("unnoted", "i8"),  # choices since the last step
        ("head_start", "i8"),
        ("wild", "f8"),
        ("decisions", "i8"),
    ],
    align=True,
)


@kernel
def play_matches(
    words: Memory,
    rows: Rows,
    streams: Streams,
    hints: Hints,
    minds: Records,
    tables: Records,
    desk: Record,
    seed: int,
    first: int,
    given: Memory,
    most_work: int,
    totals: Memory,
    counts: Memory,
) -> int:
    """Play matches from the `first`, at each table in turn, and say how many there was work for."""
    for index in range(len(totals)):
        seats = tables[(first + index) % len(tables)]
        start(words, streams, seed, first + index)
        _match(words, rows, streams, hints, minds, seats, desk, given)
        desk.work += words[memory.STEPS]
        for column in range(totals.shape[1]):
            totals[index, column] = words[memory.PC + column]
        for seat in range(len(seats)):
            for column in range(COUNTS):
                counts[index, seat, column] = desk.counts[seat, column]
        if desk.work >= most_work:
            return index + 1
    return len(totals)


@inlined
def _match(
    words: Memory,
    rows: Rows,
    streams: Streams,
    hints: Hints,
    minds: Records,
    seats: Records,
    desk: Record,
    given: Memory,
) -> None:
    mem, code, view, learner = pointer(words), pointer(rows), desk.table, _begin(seats, desk)
    mem[STOPS] = memory.AT_CHOICES | memory.AT_MOVES * (len(given) > 0)
    after_choice = memory.AT_THROWS if desk.learning or mem[memory.SECRETIVE] else 0
    stop = answer = question = shown = 0
    wild = desk.head_start and uniform(streams, memory.WHIMS) < 0.5
    head_start = uniform(streams, memory.WHIMS) * desk.head_start * wild
    while desk.logged < desk.patience:
        status = resume(words, rows, streams)
        _count_answer(minds[0], answer, question, mem[memory.SECRETS_SHOWN] > shown)
        answer, question, shown = 0, 0, mem[memory.SECRETS_SHOWN]
        if status != ASKING:
            break
        mover, is_root = mem[MOVER], nothing_hidden(mem, code)
        if is_root:
            view.recalled, view.claimant, view.lied = 0, NO_ONE, 0
        mem[ANSWER] = memory.AT_RANDOM
        if mover != CHANCE:
            seat, mind = seats[mover], minds[seats[mover].mind]
            menu.sort_options(mem, code, mind, view, desk.choice)
            if desk.logged < head_start or (desk.wild and uniform(streams, memory.WHIMS) < desk.wild):
                if desk.logged >= head_start and desk.learning:
                    _note(mem, code, hints, minds[0], seats, desk, mover, is_root)
                    desk.lesson.steps[desk.lesson.count - 1].is_last = True
                _evenly(mem, seat, desk)
                mem[ANSWER] = _pick(desk, mem[OPTIONS], uniform(streams, memory.WHIMS))
            else:
                _weigh(mem, code, hints, mind, seats, desk, is_root)
                mem[ANSWER] = _pick(desk, mem[OPTIONS], uniform(streams, memory.WHIMS))
                if seat.learns and desk.lesson.count:
                    step = desk.lesson.steps[desk.lesson.count - 1]
                    step.picked = mem[ANSWER] if step.picked < 0 else step.picked
        elif is_root and mem[STOPS] & memory.AT_THROWS:
            mem[STOPS] &= ~memory.AT_THROWS
            if desk.learning and desk.logged >= head_start:
                viewer = player_in_hand(mem, code, learner)
                _note(mem, code, hints, minds[0], seats, desk, viewer, True)
        if stop < len(given):
            if given[stop] < 0:
                return
            mem[ANSWER], stop = given[stop], stop + 1
        if mover != CHANCE:
            if desk.inputs.surveys:
                answer, question = menu.answer_entries(mem, minds[0], view, desk.choice, mem[ANSWER])
            _make(mem, code, desk)
            mem[STOPS] |= after_choice
    if desk.learning:
        _note_result(mem, desk.lesson, desk.unnoted)


@inlined
def _begin(seats: Records, desk: Record) -> int:
    """Clear the desk, and give a seat that learns."""
    view, learner = desk.table, 0
    view.recalled, view.claimant, view.lied, view.honest = 0, NO_ONE, 0, 0
    desk.logged = desk.unnoted = 0
    for seat in range(len(seats)):
        view.honest |= seats[seat].honest << seat
        learner = seat if seats[seat].learns else learner
        for column in range(COUNTS):
            desk.counts[seat, column] = 0
    return learner


@inlined
def _count_answer(mind: Record, answer: int, question: int, showed: bool) -> None:
    if question:
        for entry in (answer, question):
            mind.tried[entry, 0] += 1
            mind.tried[entry, 1] += showed


@compiled
def _make(mem: Memory, code: Rows, desk: Record) -> None:
    """Keep the records of the move that is about to be made."""
    choice, option, view = desk.choice, mem[ANSWER], desk.table
    sort, counts, lied = choice.sorts[option], desk.counts[mem[MOVER]], view.lied
    menu.recall_move(mem, code, view, choice, option)
    desk.work += 40 + 2 * mem[OPTIONS]
    if mem[OPTIONS] > 1:
        desk.log[desk.logged] = option << SORT_BITS | sort
        desk.logged, desk.unnoted = desk.logged + 1, desk.unnoted + 1
        desk.decisions += 1
    if sort & CLAIM:
        opens = code[mem[memory.PC] * WIDTH + OP] == Op.CLAIM.value
        counts[CLAIMS] += opens
        counts[LIES] += sort & LIE != 0
        counts[FREE_CLAIMS] += opens and choice.truths > 0
        counts[FREE_LIES] += sort & LIE != 0 and choice.truths > 0


@inlined
def _pick(desk: Record, options: int, luck: float) -> int:
    picked = 0
    for option in range(options):
        if desk.weights[option]:
            picked = option
            luck -= desk.weights[option]
            if luck < 0:
                break
    return picked


@compiled
def _evenly(mem: Memory, seat: Record, desk: Record) -> None:
    for option in range(mem[OPTIONS]):
        desk.weights[option] = 0
    _temper(mem, seat, desk)


@compiled
def _weigh(
    mem: Memory, code: Rows, hints: Hints, mind: Record, seats: Records, desk: Record, is_root: bool
) -> None:
    """Leave the chance of each option in `desk.weights`."""
    mover, options, inputs, lesson = mem[MOVER], mem[OPTIONS], desk.inputs, desk.lesson
    seat, choice = seats[mover], desk.choice
    barred = choice.lies if seat.honest and choice.lies < options else 0
    if options - barred == 1 or not (seat.thinks or inputs.surveys):
        _evenly(mem, seat, desk)
        return
    if seat.learns:
        _note(mem, code, hints, mind, seats, desk, mover, is_root)
        step, at = lesson.steps[lesson.count - 1], 4 * (lesson.count - 1)
        begin = step.starts[SEEN]
    else:
        inputs.grows, begin, at = inputs.surveys, inputs.end[SEEN], 4 * MOST_STEPS + 4
        _look(mem, code, hints, mind, seats, desk, mover, inputs.surveys != 0)
    store(lesson.units, at, summed(mind.weights, POLICY, inputs, SEEN, begin, inputs.end[SEEN]))
    think(mind.weights, POLICY, lesson.units, at)
    desk.work += 60 + 3 * (inputs.end[SEEN] - begin)
    first = inputs.end[OPTION]
    for option in range(options):
        own = inputs.end[OPTION]
        if not (barred and choice.sorts[option] & LIE):
            menu.describe_option(mem, mind, desk.table, inputs, choice, option)
        lesson.option_start[lesson.options + option] = own
        rows = summed(mind.weights, POLICY, inputs, OPTION, own, inputs.end[OPTION])
        desk.weights[option] = network.score(mind, mind.weights, load(lesson.units, at + 1), rows)
    desk.work += 3 * (inputs.end[OPTION] - first)
    _temper(mem, seat, desk)
    if seat.learns:
        step = lesson.steps[lesson.count - 1]
        step.seat, step.first, step.options, step.picked = mover, lesson.options, options, -1
        step.lied = desk.table.lied if desk.table.claimant not in (NO_ONE, mover) else -1
        for option in range(options):
            lesson.option_chance[lesson.options + option] = desk.weights[option]
        lesson.options += options
        lesson.option_start[lesson.options] = inputs.end[OPTION]
        desk.work += 150 + 2 * (inputs.end[OPTION] - first)
    else:
        inputs.end[SEEN], inputs.end[OPTION] = begin, first


@inlined
def _temper(mem: Memory, seat: Record, desk: Record) -> None:
    """Turn logits into chances, as the seat's style has it."""
    options, sorts, weights = mem[OPTIONS], desk.choice.sorts, desk.weights
    lying = -np.inf if seat.honest and desk.choice.lies < options else seat.lying
    best, total = -np.inf, 0.0
    for option in range(options):
        weights[option] *= seat.sharpness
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
    mem: Memory,
    code: Rows,
    hints: Hints,
    mind: Record,
    seats: Records,
    desk: Record,
    viewer: int,
    secrets: bool,
) -> None:
    describe(mem, code, hints, mind, desk.table, desk.inputs, viewer, secrets)
    if seats[viewer].company:
        flag(mind, desk.inputs, SEEN, mixed(_COMPANY, seats[viewer].company), 2.0)
    if mem[MOVER] == viewer:
        menu.describe_menu(mem, mind, desk.inputs, desk.choice)


@compiled
def _note(
    mem: Memory,
    code: Rows,
    hints: Hints,
    mind: Record,
    seats: Records,
    desk: Record,
    viewer: int,
    is_root: bool,
) -> None:
    """Add a step to the lesson. If that makes it long enough, learn, and begin the next with it."""
    inputs, lesson = desk.inputs, desk.lesson
    inputs.grows = True
    while True:
        step = lesson.steps[lesson.count]
        step.starts[0], step.starts[1] = inputs.end[0], inputs.end[1]
        _look(mem, code, hints, mind, seats, desk, viewer, True)
        step.ends[0], step.ends[1] = inputs.end[0], inputs.end[1]
        for seat in range(len(seats)):
            step.place[seat] = desk.table.place[seat]
        appraise(mind, inputs, lesson, step, len(seats))
        full = max(inputs.end[0], inputs.end[1], inputs.end[2], lesson.options) > ROOM // 2
        step.is_last = full or lesson.count >= lesson.batch + (not is_root) * 32
        step.seat, step.is_root, step.moves, desk.unnoted = -1, is_root, desk.unnoted, 0
        lesson.count += 1
        desk.work += 220 + 5 * (step.ends[0] - step.starts[0] + step.ends[1] - step.starts[1])
        if not step.is_last:
            return
        learn(mind, inputs, lesson, len(seats))
        inputs.end[0] = inputs.end[1] = inputs.end[2] = 0
        desk.work += 10 * mind.entries


@inlined
def _note_result(mem: Memory, lesson: Record, moves: int) -> None:
    """A match that was cut off ends at its last step, on the critic's word."""
    if not lesson.count or lesson.steps[lesson.count - 1].is_last:
        return
    if mem[memory.PC] < 0:
        step, winners = lesson.steps[lesson.count], 0
        for seat in range(mem[memory.SEATS]):
            winners += mem[memory.WINNERS] >> seat & 1
        for seat in range(mem[memory.SEATS]):
            step.chances[seat] = (mem[memory.WINNERS] >> seat & 1) / max(winners, 1)
        step.chances[-1], step.seat, step.moves = not winners, -1, moves
        lesson.count += 1
    lesson.steps[lesson.count - 1].is_last = True

"""The kernel that plays a script's matches between any players, while one mind may learn."""

from typing import NamedTuple

from bgb_analyse.common.arrays import Record, Records
from bgb_analyse.common.chance import Streams, uniform
from bgb_analyse.common.kernels import compiled, inlined, kernel, pointer
from bgb_analyse.machine import memory
from bgb_analyse.machine.interpreter import ASKING
from bgb_analyse.machine.machine import Resume, checked, start
from bgb_analyse.machine.memory import ANSWER, MOVER, OPTIONS, STOPS, Memory, Rows
from bgb_analyse.players import menu
from bgb_analyse.players.deciding import barred, note, weigh
from bgb_analyse.players.learning import end_match
from bgb_analyse.players.search import search
from bgb_analyse.players.solved import Playbook, follow, solved_weights
from bgb_analyse.players.view import Hints, forget, nothing_hidden, player_in_hand
from bgb_analyse.solve.graph import CHANCE

FREE_CLAIMS, FREE_LIES, COUNTS = range(3)
"""Counted for each seat. A claim is free when it could have been honest."""


class Room(NamedTuple):
    """A machine to play on, and a spare one to look ahead on."""

    words: Memory
    streams: Streams
    spare: Memory
    spare_streams: Streams
    rows: Rows
    hints: Hints
    habits: Memory
    """By line-up: the addresses of the script's own habits, and what each holds at that table."""


@kernel
def play_matches(
    resume: Resume,
    room: Room,
    minds: Records,
    line_ups: Records,
    playbook: Playbook,
    desk: Record,
    seed: int,
    first: int,
    moves: Memory,
    most_work: int,
    totals: Memory,
    counts: Memory,
) -> int:
    """Play matches from the `first`, by each line-up in turn, and say how many there was work for.

    Any `moves` answer the first throws and choices. At one of -1 the match is left standing.
    """
    for index in range(len(totals)):
        line_up = (first + index) % len(line_ups)
        seats, habits = line_ups[line_up], room.habits[line_up]
        for each in range(habits.shape[1]):
            room.words[habits[0, each]] = habits[1, each]
        start(room.words, room.streams, seed, first + index)
        _match(resume, room, minds, seats, playbook, desk, moves, counts[index])
        desk.work += room.words[memory.STEPS]
        for column in range(totals.shape[1]):
            totals[index, column] = room.words[memory.PC + column]
        if desk.work >= most_work:
            return index + 1
    return len(totals)


@inlined
def _match(
    resume: Resume,
    room: Room,
    minds: Records,
    seats: Records,
    playbook: Playbook,
    desk: Record,
    moves: Memory,
    counts: Memory,
) -> None:
    mem, code = pointer(room.words), pointer(room.rows)
    _begin(seats, desk)
    mem[STOPS] = memory.AT_CHOICES | memory.AT_MOVES * (len(moves) + len(playbook.roots) > 0)
    # After a choice, throws are stopped at until one of them is a root.
    after_a_choice = memory.AT_THROWS if desk.learning or mem[memory.SECRETIVE] else 0
    stop = answer = 0
    while desk.logged < desk.patience and mem[memory.TURNS] <= desk.most_turns:
        status = checked(resume(room.words, room.rows, room.streams))
        menu.count_answer(mem, minds[0], desk.choice)
        if status != ASKING:
            break
        follow(mem, code, playbook, desk.trail, answer)
        is_root, answer = _reach(mem, code, desk), memory.AT_RANDOM
        if mem[MOVER] != CHANCE:
            answer = _decide(resume, room, minds, seats, playbook, desk, is_root)
        elif is_root and mem[STOPS] & memory.AT_THROWS:
            mem[STOPS] &= ~memory.AT_THROWS
            if desk.learning:
                note(mem, code, room.hints, minds[0], desk, player_in_hand(mem, code), True)
        if stop < len(moves):
            answer, stop = moves[stop], stop + 1
            if answer < 0:
                return
        mem[ANSWER] = answer
        if mem[MOVER] != CHANCE:
            _keep_records(mem, code, minds[0], desk, counts[mem[MOVER]])
            mem[STOPS] |= after_a_choice
    if desk.learning:
        end_match(mem, desk.lesson, desk.logged - desk.noted)


@inlined
def _reach(mem: Memory, code: Rows, desk: Record) -> bool:
    """Whether this stop is a root, at which the past is forgotten."""
    is_root = nothing_hidden(mem, code)
    if is_root:
        desk.roots += desk.table.recalled > 0
        forget(desk.table)
    return is_root


@inlined
def _begin(seats: Records, desk: Record) -> None:
    forget(desk.table)
    desk.logged = desk.noted = desk.trail[0] = 0
    for seat in range(len(seats)):
        desk.table.known_as[seat] = seats[seat].known_as


@inlined
def _decide(
    resume: Resume,
    room: Room,
    minds: Records,
    seats: Records,
    playbook: Playbook,
    desk: Record,
    is_root: bool,
) -> int:
    mem, code, hints = pointer(room.words), pointer(room.rows), room.hints
    seat, options = seats[mem[MOVER]], mem[OPTIONS]
    mind, total = minds[seat.mind], 0.0
    menu.sort_options(mem, code, mind, desk.table, desk.choice)
    is_choice = options - barred(seat, desk, options) > 1
    if seat.solved:
        total = solved_weights(playbook, desk.trail, options, desk.weights)
    if seat.looks_ahead and is_choice:
        search(
            resume,
            mem,
            room.streams,
            room.spare,
            room.spare_streams,
            room.rows,
            hints,
            mind,
            seat,
            desk,
        )
    elif not total:
        if seat.learns and is_choice:
            note(mem, code, hints, mind, desk, mem[MOVER], is_root)
        menu.thin_out(desk.choice, uniform(room.streams, memory.WHIMS))
        weigh(mem, code, hints, mind, seat, desk)
    picked, luck = 0, uniform(room.streams, memory.WHIMS) * (total or 1.0)
    for option in range(options):
        if desk.weights[option] and luck >= 0:
            picked, luck = option, luck - desk.weights[option]
    if seat.learns and is_choice:
        desk.lesson.steps[desk.lesson.count - 1].picked = picked
    return picked


@compiled
def _keep_records(mem: Memory, code: Rows, mind: Record, desk: Record, counts: Memory) -> None:
    """Of the choice that is about to be made."""
    choice, option = desk.choice, mem[ANSWER]
    sort, is_free = choice.sorts[option], choice.truths > 0
    if desk.inputs.surveys:
        menu.await_answer(mem, mind, desk.table, choice, option)
    menu.recall_move(mem, code, desk.table, choice, option)
    desk.work += 40 + 4 * mem[OPTIONS]
    if mem[OPTIONS] > 1:
        desk.log[desk.logged] = option << menu.SORT_BITS | sort
        desk.logged, desk.choices = desk.logged + 1, desk.choices + 1
    is_new, is_lie = sort & menu.CLAIM and menu.opens_a_claim(mem, code), sort & menu.LIE != 0
    counts[FREE_CLAIMS] += is_new and is_free
    counts[FREE_LIES] += is_lie and is_free

"""What the options of a choice are: claims, lies or challenges, and as a network's inputs.

A *challenge* is an answer to another player's claim that has a secret shown at once, where other
answers do not. Random play finds those. So is any move that is called "challenge".
"""

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Record, Records
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.language.instructions import OP, WIDTH, B, C, D, E, Op
from bgb_analyse.machine import memory
from bgb_analyse.machine.memory import (
    KIND,
    LIST,
    MENU,
    NONE,
    NUMBER,
    OPTIONS,
    PC,
    THING,
    UNSET,
    Memory,
    Rows,
    data,
    length,
    mixed,
)
from bgb_analyse.machine.values import clear_marks, digest, find, marked, secrecy
from bgb_analyse.players.network import FIRST_INPUT, OPTION, SEEN, entry_of
from bgb_analyse.players.view import (
    NO_ONE,
    RECALLED,
    echoes_of,
    field_of,
    fields_of,
    flag,
    flag_gap,
    key_of,
    number,
)

CLAIM, LIE, CHALLENGE, PASSED_OVER = 1, 2, 4, 8
"""Bits that say what an option is."""
SORT_BITS = 4
MOST_OPTIONS = 2 * limits.SCRIPT_ITEMS
CHOICE = np.dtype(
    [
        ("sorts", "i1", (MOST_OPTIONS,)),
        ("truths", "i8"),
        ("lies", "i8"),
        ("question", "i8"),  # in a survey, the entries that count the last move
        ("answer", "i8"),
    ]
)

_SELF, _ANSWERS, _PLACE, _RUN, _LIE, _FIELD, _HELD, _GAP, _ECHO, _TRUTHS, _SIZE = (
    number << 40 for number in range(21, 32)
)
_NEAR, _MANY, _LONG_LADDER, _SAMPLED = 8, 24, 96, 12
_ALWAYS = 0.9


@compiled
def sort_options(mem: Memory, code: Rows, mind: Record, view: Record, choice: Record) -> None:
    """Say of each option what it is."""
    row = mem[PC] * WIDTH
    honest, is_plain = mem[code[row + C]], code[row + OP] == Op.CHOOSE.value
    claims, choice.truths = 0 if is_plain else mem[memory.CLAIMS_OFFERED], 0
    if claims:
        _sort_claims(mem, choice, honest, claims)
    choice.lies = claims - choice.truths
    answers = view.claimant not in (NO_ONE, mem[memory.MOVER])
    answers = answers and not _shows(mind, mixed(_ANSWERS, mem[PC]))
    for option in range(claims, mem[OPTIONS]):
        by_name = mem[MENU + option] >> 16 == mem[memory.CHALLENGE_WORD] >> 16
        shows = answers and _shows(mind, _key(mem, view, option))
        choice.sorts[option] = CHALLENGE * (by_name or shows)


@inlined
def _sort_claims(mem: Memory, choice: Record, honest: int, claims: int) -> None:
    start, count, ahead = data(mem, honest), length(mem, honest), 0
    clear_marks(mem)
    for at in range(start, start + count):
        marked(mem, mem[at], True)
    for option in range(claims):
        item = mem[MENU + option]
        found = marked(mem, item, False)
        # Honest options mostly come in the order of the menu.
        if found and not (ahead < count and mem[start + ahead] >> 16 == item >> 16):
            at = find(mem, honest, item)[0]
            found, ahead = at >= 0, ahead if at < 0 else at
        ahead += found
        choice.sorts[option] = CLAIM if found else CLAIM | LIE
        choice.truths += found


@inlined
def thin_out(choice: Record, luck: float) -> None:
    """Of a long ladder of claims, weigh the lowest, those near the truth, and a sample."""
    claims, truth = choice.truths + choice.lies, 0
    if claims > _LONG_LADDER:
        stride = claims // _SAMPLED
        for option in range(claims):
            truth = truth if choice.sorts[option] & LIE else option
        for option in range(_MANY, claims):
            if abs(option - truth) > 3 and option % stride != int(luck * stride):
                choice.sorts[option] |= PASSED_OVER


@inlined
def _shows(mind: Record, key: int) -> bool:
    entry = entry_of(mind, key, False)
    return bool(entry and mind.tried[entry, 1] > _ALWAYS * mind.tried[entry, 0])


def any_challenge(mind: Records) -> bool:
    """Whether a survey found an answer that shows a secret, where others do not."""
    tried, showed = mind["tried"][0, FIRST_INPUT:].T
    always = showed > _ALWAYS * tried
    return bool(always.any() and (~always & (tried > 0) & (showed > 0)).any())


@inlined
def _key(mem: Memory, view: Record, option: int) -> int:
    item, key = mem[MENU + option], mixed(_SELF, mem[PC])
    return mixed(key, digest(mem, item, 0)) if item & KIND >= LIST else key_of(view, key, item)


@inlined
def await_answer(mem: Memory, mind: Record, view: Record, choice: Record, option: int) -> None:
    """In a survey, watch whether this move has a secret shown, if it answers a claim."""
    if view.claimant not in (NO_ONE, mem[memory.MOVER]):
        is_claim = choice.sorts[option] & CLAIM
        choice.answer = 0 if is_claim else entry_of(mind, _key(mem, view, option), True)
        choice.question = entry_of(mind, mixed(_ANSWERS, mem[PC]), True)
        mem[memory.SECRETS_SHOWN] = 0


@inlined
def count_answer(mem: Memory, mind: Record, choice: Record) -> None:
    """At the next stop, note what came of it."""
    if choice.question:
        for entry in (choice.answer, choice.question):
            mind.tried[entry, 0] += 1
            mind.tried[entry, 1] += mem[memory.SECRETS_SHOWN] > 0
        choice.question = 0


@inlined
def opens_a_claim(mem: Memory, code: Rows) -> bool:
    """Whether the question is a claim's, and not one of the items that follow it."""
    return bool(code[mem[PC] * WIDTH + OP] == Op.CLAIM.value)


@compiled
def describe_menu(mem: Memory, mind: Record, inputs: Record, choice: Record) -> None:
    """Add what the chooser sees of the menu as a whole."""
    if choice.truths + choice.lies:
        number(mind, inputs, SEEN, mixed(_TRUTHS, mem[PC]), choice.truths)
        number(mind, inputs, SEEN, mixed(_SIZE, mem[PC]), choice.truths + choice.lies)


@compiled
def describe_option(
    mem: Memory, mind: Record, view: Record, inputs: Record, choice: Record, option: int
) -> None:
    """List an option's inputs. Most are shared, so that one move teaches of others like it."""
    item, line, sort = mem[MENU + option], mem[PC], choice.sorts[option]
    flag(mind, inputs, OPTION, _key(mem, view, option), 1.0)
    if sort & CLAIM:
        # The first lie, the second, ...; or the last truth, the last but one, ...
        way, run = -1 if sort & LIE else 1, 1
        while run < _NEAR and 0 <= option + way * run < choice.truths + choice.lies:
            if (choice.sorts[option + way * run] ^ sort) & LIE:
                break
            run += 1
        flag(mind, inputs, OPTION, mixed(mixed(_RUN, line), way * run), 1.0)
        flag(mind, inputs, OPTION, mixed(mixed(_LIE, line), sort), 1.0)
    if item & KIND in (NUMBER, THING) or sort & CLAIM:
        flag(mind, inputs, OPTION, mixed(mixed(_PLACE, line), min(option, _NEAR)), 1.0)
    if item & KIND in (NUMBER, THING):
        _describe_fields(mem, mind, view, inputs, item)
    if item & KIND == NUMBER and mem[OPTIONS] > _MANY:
        # A ladder of claims may be in any order of numbers, but always ends at the same one.
        size = choice.truths + choice.lies - option if sort & CLAIM else item >> 32
        number(mind, inputs, OPTION, mixed(_SIZE, -line), size)
    for index in range(min(length(mem, item), _NEAR) if item & KIND == LIST else 0):
        if mem[data(mem, item) + index] & KIND < LIST:
            key = mixed(mixed(_FIELD, line), index)
            flag(mind, inputs, OPTION, key_of(view, key, mem[data(mem, item) + index]), 1.0)


@inlined
def _describe_fields(mem: Memory, mind: Record, view: Record, inputs: Record, item: int) -> None:
    for field in range(fields_of(mem, item)):
        value, key = field_of(mem, item, field), mixed(mem[PC] << 8, field)
        if value == UNSET:
            continue
        if item & KIND == THING:
            flag(mind, inputs, OPTION, key_of(view, key + _FIELD, value), 1.0)
        if view.holds:
            held = 0
            for index in range(view.holds):
                held += field_of(mem, view.held[index], field) == value
            flag(mind, inputs, OPTION, mixed(key + _HELD, held), 1.0)
            flag_gap(mind, view, inputs, OPTION, key + _GAP, item, 1)
        if view.claimant != NO_ONE and item & KIND == THING == view.claim & KIND:
            step = min(max((value >> 32) - (field_of(mem, view.claim, field) >> 32), -1), 3)
            echoes = echoes_of(mem, view, field, value)
            flag(mind, inputs, OPTION, mixed(key + _ECHO, 8 * echoes + step), 1.0)


@compiled
def recall_move(mem: Memory, code: Rows, view: Record, choice: Record, option: int) -> None:
    """Note the move that is about to be made, as far as everyone sees it."""
    row, item, sort = mem[PC] * WIDTH, mem[MENU + option], choice.sorts[option]
    public, instead = mem[code[row + E]] == mem[memory.ALL_WORD], mem[code[row + D]]
    known = not secrecy(mem, instead)
    value = item & -1 << 16 if public and item & KIND < LIST else NONE
    if opens_a_claim(mem, code) and known and (public or not length(mem, instead)):
        if find(mem, instead, item)[0] < 0:
            view.claimant, view.claim, view.lied = mem[memory.MOVER], value, 0
    elif public and sort & CHALLENGE:
        view.claimant = NO_ONE
    view.lied = view.claimant != NO_ONE and (view.lied or sort & LIE != 0)
    if public:
        for age in range(RECALLED - 1, 0, -1):
            view.moves[age] = view.moves[age - 1]
        move, view.recalled = view.moves[0], min(view.recalled + 1, RECALLED)
        move.row, move.seat, move.value = mem[PC], mem[memory.MOVER], value
        known = known and not secrecy(mem, mem[code[row + B]])
        move.before, move.after = known * option, known * (mem[OPTIONS] - 1 - option)

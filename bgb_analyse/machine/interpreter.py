"""The interpreter: one loop, compiled once, that runs any program.

It trusts the compiler for registers and jumps. An operand's kind is checked before it is used,
unless the checker has proved it, and every index is checked before it is followed.
"""

import numpy as np

from bgb_analyse.common.chance import Streams
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.language.instructions import (
    EQUAL,
    MODE,
    OP,
    OUT,
    PEEK,
    QUICK,
    RANKED,
    SHADOW,
    TARGET,
    WIDTH,
    A,
    B,
    C,
    D,
    E,
    F,
    G,
    Op,
)
from bgb_analyse.language.mistakes import Mistake
from bgb_analyse.machine import lists, moves, table
from bgb_analyse.machine.memory import (
    AT_NOTES,
    ENDED,
    FLOOR,
    KIND,
    LOOPED,
    MATCH_STARTS,
    MOST_MOVES,
    MOVES,
    PATIENCE,
    PAUSES,
    PC,
    STEPS,
    STEPS_AT_LAST_MOVE,
    STOPS,
    TIDY_AT,
    TOP,
    UNSET,
    Memory,
    Rows,
    fail,
    pack,
    push,
    spend,
    unpack,
    veil,
)
from bgb_analyse.machine.quick import run_quickly
from bgb_analyse.machine.values import (
    find,
    order,
    secrecy,
    slot_of,
    truth,
)

GOING, READY, ASKING, NOTING, OVER, CUT_OFF = range(6)
"""Why `run` came back. `READY`: what is the same in every match has been worked out."""

_STEPS_FOR_A_NOTE = 50
"""Python reads each note, which is slow, and a loop that never ends must still be caught soon."""


@compiled
def run(mem: Memory, code: Rows, streams: Streams) -> int:
    """Run on from `PC`, until there is a reason to come back."""
    while True:
        if not code[mem[PC] * WIDTH + QUICK] or run_quickly(mem, code, streams):
            status = _step(mem, code, streams)
            if status != GOING:
                return status
        spend(mem, 1)
        if 0 < mem[PATIENCE] < mem[STEPS] - mem[STEPS_AT_LAST_MOVE]:
            mem[PC] = LOOPED
            return OVER


@inlined
def _step(mem: Memory, code: Rows, streams: Streams) -> int:  # noqa: C901
    """Run one instruction in full."""
    row = mem[PC] * WIDTH
    op, mode = int(np.int64(code[row + OP])), int(np.int64(code[row + MODE]))
    if mem[TOP] > mem[TIDY_AT]:
        unpack(mem, code, pack(mem, code))
    if mem[SHADOW] and Op.NEW_PILE <= op <= Op.LOSE:
        fail(mem, Mistake.UNDER_A_SECRET, 0, 0)
    a, b, c, d = mem[code[row + A]], mem[code[row + B]], mem[code[row + C]], mem[code[row + D]]
    if op < Op.PLUS:
        result = _test(mem, op, mode, a, b)
        if op == Op.JUMP_IF_COMPARE and result >> 32:
            mem[PC] = code[row + TARGET] // WIDTH
    elif Op.ROLL <= op <= Op.CLAIM_ITEM:
        if mem[MOVES] >= mem[MOST_MOVES]:
            return CUT_OFF
        if op == Op.ROLL:
            result = moves.roll(mem, streams, mode, a, b, c, d)
        elif op == Op.DRAW:
            lists.may_change(mem, a, mode)
            result = moves.draw(mem, streams, a, b, c)
        else:
            e, f, g = mem[code[row + E]], mem[code[row + F]], mem[code[row + G]]
            result = moves.choose(mem, streams, op, a, b, c, d, e, f, g)
        if result == moves.STOPPED:
            return ASKING
    elif Op.STORE <= op <= Op.CLEAR or (op == Op.GROW and a & KIND and b & KIND):
        result = lists.change(mem, op, mode, a, b, c)
    elif op <= Op.POWER:
        result = lists.arithmetic(mem, op, a, b)
    elif op <= Op.UNPACK:
        result = lists.read(mem, op, a, b)
    elif op == Op.SIFT:
        result = lists.sift(mem, mode, a, b, c)
    elif op <= Op.NEW_EACH:
        result = lists.make(mem, op, a, b, c, d)
    elif op <= Op.BEFORE:
        result = table.seating(mem, op, a)
    elif op <= Op.TALLY:
        if mem[STOPS] & PAUSES and moves.pauses(mem, op):
            return ASKING
        result = table.act(mem, op, a, b, c)
    else:
        return _stop(mem, code, op, a)
    mem[code[row + OUT]] = result
    mem[PC] += 1
    return GOING


@inlined
def _test(mem: Memory, op: int, mode: int, a: int, b: int) -> int:
    """Conditions and look-ups, and whatever stopped the quick loop at one of its own."""
    if op == Op.IN:
        index, hidden = find(mem, b, a)
        return truth((index >= 0) == (mode & EQUAL != 0), hidden)
    if op == Op.INDEX:
        slot, hidden = slot_of(mem, a, b)
        return int(mem[slot] | hidden | veil(mem, a))
    if op in (Op.COMPARE, Op.JUMP_IF_COMPARE):
        outcome, hidden = order(mem, a, b, mode & RANKED != 0)
        if op == Op.JUMP_IF_COMPARE:
            if hidden and not mode & PEEK:
                fail(mem, Mistake.NOT_SHOWN, 0 if secrecy(mem, a) else 1, 0)
            mem[SHADOW] |= hidden
        return truth(outcome & mode != 0, hidden)
    if op == Op.COLLECT:
        push(mem, a, b)
    elif op == Op.FIELD:
        fail(mem, Mistake.NO_FIELD, 0, a)
    elif op == Op.EXPECT:
        fail(mem, Mistake.NO_VALUE if a == UNSET else Mistake.WRONG_KIND, 0, a)
    elif op != Op.EXPECT_SHOWN or secrecy(mem, a):
        fail(mem, Mistake.NOT_SHOWN, 0, 0)
    return a


@compiled
def _stop(mem: Memory, code: Rows, op: int, a: int) -> int:
    """The instructions at which `run` may come back without a question."""
    status = GOING
    if op <= Op.LOSE and table.leave(mem, op, a):
        mem[PC] = ENDED
        return OVER
    if op == Op.END:
        fail(mem, Mistake.NO_WINNER, 0, 0)
    elif op == Op.FREEZE:
        unpack(mem, code, pack(mem, code))
        mem[FLOOR], mem[MATCH_STARTS], status = mem[TOP], mem[PC] + 1, READY
    elif op == Op.NOTE and mem[STOPS] & AT_NOTES:
        spend(mem, _STEPS_FOR_A_NOTE)
        status = NOTING
    mem[PC] += 1
    return status

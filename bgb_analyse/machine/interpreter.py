"""The interpreter: one loop, compiled once, that runs any program.

It trusts the compiler for registers and jumps. An operand's kind is checked before it is used,
unless the checker has proved it, and every index is checked before it is followed.
"""

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.chance import Streams
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.language.instructions import (
    DOUBTS,
    EQUAL,
    MODE,
    MUST_BE_SHOWN,
    OP,
    OUT,
    PEEK,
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
    Op,
)
from bgb_analyse.language.mistakes import Mistake
from bgb_analyse.machine import lists, moves, table
from bgb_analyse.machine.memory import (
    AT_NOTES,
    FLOOR,
    KIND,
    MATCH_STARTS,
    MOVES,
    PC,
    STOPS,
    TIDY_AT,
    TOP,
    TURNS,
    UNSET,
    VEIL,
    Memory,
    Rows,
    data,
    fail,
    length,
    length_veil,
    pack,
    push,
    spend,
    unpack,
    veil,
)
from bgb_analyse.machine.values import (
    field_of,
    find,
    is_true,
    number,
    order,
    secrecy,
    slot_of,
    truth,
)

GOING, READY, ASKING, NOTING, OVER, CUT_OFF = range(6)
"""Why `run` came back. `READY`: what is the same in every match has been worked out."""

_TAKES = np.array([[*op.takes, *[0] * (WIDTH - A - len(op.takes))] for op in Op])
_SHOWN = np.array([sum(1 << n for n in MUST_BE_SHOWN.get(op, ())) for op in Op])
_STEPS_AT_ONCE = 1024
_STEPS_FOR_A_NOTE = 50
"""Python reads each note, which is slow, and a loop that never ends must still be caught soon."""


@compiled
def run(mem: Memory, code: Rows, streams: Streams) -> int:  # noqa: C901
    """Run on from `PC`. The hot instructions are here, as one flat switch."""
    pc, steps = int(mem[PC]), 0
    while True:
        mem[PC], row, steps = pc, pc * WIDTH, steps + 1
        op, out, mode = code[row + OP], code[row + OUT], np.int64(code[row + MODE])
        a, b, pc = mem[code[row + A]], mem[code[row + B]], pc + 1
        if steps == _STEPS_AT_ONCE:
            spend(mem, steps)
            steps = 0
        if code[row + DOUBTS]:
            _check(mem, code, row)
        if op == Op.MOVE:
            mem[out] = a
        elif op == Op.JUMP:
            pc = code[row + TARGET]
        elif op == Op.JUMP_IF_COMPARE:
            outcome, hidden = order(mem, a, b, mode & RANKED != 0)
            if hidden:
                _peek(mem, hidden, mode, 0 if secrecy(mem, a) else 1)
            if outcome & mode:
                pc = code[row + TARGET]
        elif op == Op.COMPARE:
            outcome, hidden = order(mem, a, b, mode & RANKED != 0)
            mem[out] = truth(outcome & mode != 0, hidden)
        elif op == Op.JUMP_IF:
            holds, hidden = is_true(mem, a)
            _peek(mem, hidden, mode, 0)
            if holds == (mode & EQUAL != 0):
                pc = code[row + TARGET]
        elif op == Op.NOT:
            holds, hidden = is_true(mem, a)
            mem[out] = truth(not holds, hidden)
        elif op == Op.INDEX:
            slot, hidden = slot_of(mem, a, b)
            mem[out] = mem[slot] | hidden | veil(mem, a)
        elif op == Op.FIRST:
            _peek(mem, length_veil(mem, a), mode, 0)
            if length(mem, a):
                mem[out], mem[code[row + B]] = mem[data(mem, a)] | veil(mem, a), 1 << 32
            else:
                pc = code[row + TARGET]
        elif op == Op.NEXT:
            if b >> 32 < length(mem, a):
                mem[out] = mem[data(mem, a) + (b >> 32)] | veil(mem, a)
                mem[code[row + B]], pc = b + (1 << 32), code[row + TARGET]
        elif op == Op.COLLECT:
            push(mem, a, b)
        elif op == Op.FIELD:
            mem[out] = field_of(mem, a, b)
        elif op == Op.IN:
            index, hidden = find(mem, b, a)
            mem[out] = truth((index >= 0) == (mode & EQUAL != 0), hidden)
        elif op == Op.SEAL:
            mem[out], mem[SHADOW] = a | mem[SHADOW], b
        elif op == Op.SEAL_LENGTH:
            mem[(a >> 32) + VEIL] |= mem[SHADOW]
            mem[out], mem[SHADOW] = a, b
        elif op == Op.DEFINED:
            if a == UNSET:
                fail(mem, Mistake.NO_VALUE, 0, a)
        elif op == Op.FORGET:
            mem[out] = UNSET
        elif op == Op.MINUS:
            mem[out] = number(mem, (a >> 32) - (b >> 32), a | b)
        elif op <= Op.GROW and not (a | b) & KIND:
            mem[out] = number(mem, (a >> 32) + (b >> 32), a | b)
        else:
            status = _cold(mem, code, streams, row)
            if status != GOING:
                spend(mem, steps)
                return status


@inlined
def _peek(mem: Memory, hidden: int, mode: int, operand: int) -> None:
    """Take a branch on a value. On a secret, only what works something out may."""
    if hidden:
        if not mode & PEEK:
            fail(mem, Mistake.NOT_SHOWN, operand, 0)
        mem[SHADOW] |= hidden


@compiled
def _check(mem: Memory, code: Rows, row: int) -> None:
    op, doubts, operand = code[row + OP], code[row + DOUBTS], 0
    while doubts >> operand:
        if doubts >> operand & 1:
            value = mem[code[row + A + operand]]
            if not _TAKES[op, operand] >> ((value & KIND) >> 16) & 1:
                fail(mem, Mistake.WRONG_KIND, operand, value)
            if _SHOWN[op] >> operand & 1 and secrecy(mem, value):
                fail(mem, Mistake.NOT_SHOWN, operand, 0)
        operand += 1


@inlined
def _cold(mem: Memory, code: Rows, streams: Streams, row: int) -> int:  # noqa: C901
    """Run any other instruction."""
    op, mode = np.int64(code[row + OP]), np.int64(code[row + MODE])
    if mem[TOP] > mem[TIDY_AT]:
        unpack(mem, code, pack(mem, code))
    if mem[SHADOW] and Op.NEW_PILE <= op <= Op.LOSE:
        fail(mem, Mistake.UNDER_A_SECRET, 0, 0)
    a, b, c, d = mem[code[row + A]], mem[code[row + B]], mem[code[row + C]], mem[code[row + D]]
    if Op.ROLL <= op <= Op.CLAIM_ITEM:
        if mem[TURNS] > limits.TURNS or mem[MOVES] >= limits.SCRIPT_MOVES:
            return CUT_OFF
        if op == Op.ROLL:
            result = moves.roll(mem, streams, mode, a, b, c, d)
        elif op == Op.DRAW:
            lists.may_change(mem, a, mode)
            result = moves.draw(mem, streams, a, b, c)
        else:
            e, f = mem[code[row + E]], mem[code[row + F]]
            result = moves.choose(mem, streams, op, mode, a, b, c, d, e, f)
        if result == moves.ASKING:
            return ASKING
    elif Op.TURN <= op <= Op.TURN_AFTER:
        result = table.take_turn(mem, op, a)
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
        result = table.act(mem, op, a, b, c)
    elif op <= Op.LOSE:
        table.leave(mem, op, a)
        return OVER if mem[PC] < 0 else GOING
    else:
        return _housekeeping(mem, code, op)
    mem[code[row + OUT]] = result
    return GOING


@compiled
def _housekeeping(mem: Memory, code: Rows, op: int) -> int:
    if op == Op.END:
        fail(mem, Mistake.NO_WINNER, 0, 0)
    if op == Op.FREEZE:
        unpack(mem, code, pack(mem, code))
        mem[FLOOR], mem[MATCH_STARTS] = mem[TOP], mem[PC] + 1
        return READY
    if not mem[STOPS] & AT_NOTES:
        return GOING
    spend(mem, _STEPS_FOR_A_NOTE)
    mem[PC] += 1
    return NOTING

"""The interpreter: one loop, compiled once, that runs any program.

It trusts the compiler for registers and jumps, and nobody for values: every operand's kind is
checked before it is used, and every index before it is followed.
"""

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.chance import Streams
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.language.instructions import (
    ABOVE,
    BELOW,
    EQUAL,
    MODE,
    MUST_BE_SHOWN,
    OP,
    OUT,
    PEEK,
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
    DICT,
    EACH,
    FIELDS,
    FLOOR,
    HIDDEN,
    KIND,
    LIST,
    MATCH_STARTS,
    MOVES,
    PC,
    PILE,
    PLAYER,
    SECRETIVE,
    STOPS,
    THING,
    THINGS,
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
from bgb_analyse.machine.values import find, number, order, secrecy, slot_of, truth

GOING, READY, ASKING, NOTING, OVER, CUT_OFF = range(6)
"""Why `run` came back. `READY`: what is the same in every match has been worked out."""

_TAKES = np.array([[*op.takes, *[0] * (WIDTH - A + 1 - len(op.takes))] for op in Op])
_SHOWN = np.array([sum(1 << n for n in MUST_BE_SHOWN.get(op, ())) for op in Op])
_STEPS_AT_ONCE = 1024
_STEPS_FOR_A_NOTE = 50
"""Python reads each note, which is slow, and a loop that never ends must still be caught soon."""


@compiled
def run(mem: Memory, code: Rows, streams: Streams) -> int:  # noqa: C901
    """Run on from `PC`. The hot instructions are here, as one flat switch."""
    pc, steps = mem[PC], 0
    while True:
        mem[PC], step, steps = pc, code[pc], steps + 1
        op, out, mode, a, b = step[OP], step[OUT], step[MODE], mem[step[A]], mem[step[B]]
        pc += 1
        if steps == _STEPS_AT_ONCE:
            spend(mem, steps)
            steps = 0
        if op == Op.MOVE:
            mem[out] = a
        elif op == Op.JUMP:
            pc = step[TARGET]
        elif op in (Op.JUMP_IF_COMPARE, Op.COMPARE):
            outcome, hidden = order(mem, a, b, bool(mode & BELOW) != bool(mode & ABOVE))
            if op == Op.COMPARE:
                mem[out] = truth(outcome & mode != 0, hidden)
            else:
                _look(mem, hidden, mode, 0 if a & HIDDEN or not b & HIDDEN else 1)
                pc = step[TARGET] if outcome & mode else pc
        elif op in (Op.JUMP_IF, Op.TRUTH):
            holds, hidden = a >> 32 != 0 or a & KIND in (PLAYER, THING), a & HIDDEN
            if a & KIND >= LIST:
                _expect(mem, a & KIND != EACH, a)
                holds, hidden = length(mem, a) > 0, length_veil(mem, a)
            if op == Op.TRUTH:
                mem[out] = truth(not holds, hidden)
            else:
                _look(mem, hidden, mode, 0)
                pc = step[TARGET] if holds == bool(mode & EQUAL) else pc
        elif op == Op.INDEX:
            _expect(mem, a & KIND in (LIST, EACH, DICT), a)
            slot, hidden = slot_of(mem, a, b)
            mem[out] = mem[slot] | hidden | veil(mem, a)
        elif op in (Op.FIRST, Op.NEXT):
            index = b >> 32
            if op == Op.FIRST:
                _expect(mem, a & KIND in (LIST, PILE, DICT), a)
                _look(mem, length_veil(mem, a), mode, 0)
                index = 0
            more = index < length(mem, a)
            if more:
                mem[out], mem[step[B]] = mem[data(mem, a) + index] | veil(mem, a), index + 1 << 32
            pc = step[TARGET] if more == (op == Op.NEXT) else pc
        elif op == Op.COLLECT:
            push(mem, a, b)
        elif op == Op.FIELD:
            _expect(mem, a & KIND == THING, a)
            value = mem[THINGS + (a >> 32) * mem[FIELDS] + (b >> 32)]
            if value == UNSET:
                fail(mem, Mistake.NO_FIELD, 0, a)
            mem[out] = value | a & HIDDEN
        elif op == Op.IN:
            if b & KIND not in (LIST, PILE, DICT):
                fail(mem, Mistake.WRONG_KIND, 1, b)
            index, hidden = find(mem, b, a)
            mem[out] = truth((index >= 0) == bool(mode & EQUAL), hidden)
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
        elif op <= Op.MINUS and not (a | b) & KIND:
            mem[out] = number(mem, (a >> 32) + (-(b >> 32) if op == Op.MINUS else b >> 32), a | b)
        else:
            status = _cold(mem, code, streams)
            if status != GOING:
                spend(mem, steps)
                return status


@inlined
def _expect(mem: Memory, right_kind: bool, value: int) -> None:
    if not right_kind:
        fail(mem, Mistake.WRONG_KIND, 0, value)


@inlined
def _look(mem: Memory, hidden: int, mode: int, operand: int) -> None:
    """Take a branch on a value. On a secret, only what works something out may."""
    if hidden:
        if not mode & PEEK:
            fail(mem, Mistake.NOT_SHOWN, operand, 0)
        mem[SHADOW] |= hidden


@inlined
def _check(mem: Memory, step: Rows) -> None:
    op, operand = step[OP], 0
    while _TAKES[op, operand]:
        value = mem[step[A + operand]]
        if not _TAKES[op, operand] >> ((value & KIND) >> 16) & 1:
            fail(mem, Mistake.WRONG_KIND, operand, value)
        if mem[SECRETIVE] and _SHOWN[op] >> operand & 1 and secrecy(mem, value):
            fail(mem, Mistake.NOT_SHOWN, operand, 0)
        operand += 1
    if mem[SHADOW] and Op.NEW_PILE <= op <= Op.LOSE:
        fail(mem, Mistake.UNDER_A_SECRET, 0, 0)


@inlined
def _cold(mem: Memory, code: Rows, streams: Streams) -> int:  # noqa: C901
    """Run any other instruction."""
    step = code[mem[PC]]
    op, mode, result = np.int64(step[OP]), np.int64(step[MODE]), 0
    if mem[TOP] > mem[TIDY_AT] or op == Op.FREEZE:
        unpack(mem, code, pack(mem, code))
    _check(mem, step)
    a, b, c, d = mem[step[A]], mem[step[B]], mem[step[C]], mem[step[D]]
    if Op.STORE <= op <= Op.CLEAR or op == Op.DRAW or (op == Op.GROW and a & KIND and b & KIND):
        lists.may_change(mem, a, mode)
    if Op.ROLL <= op <= Op.CLAIM_ITEM:
        if mem[TURNS] > limits.TURNS or mem[MOVES] >= limits.SCRIPT_MOVES:
            return CUT_OFF
        if op == Op.ROLL:
            result = moves.roll(mem, streams, mode, a, b, c, d)
        elif op == Op.DRAW:
            result = moves.draw(mem, streams, a, b, c)
        else:
            result = moves.choose(mem, streams, op, a, b, c, d, mem[step[E]], mem[step[F]])
        if result == moves.ASKING:
            return ASKING
    elif Op.TURN <= op <= Op.TURN_AFTER:
        result = table.take_turn(mem, op, a)
    elif Op.STORE <= op <= Op.CLEAR or (op == Op.GROW and a & KIND and b & KIND):
        result = lists.change(mem, op, a, b, c)
    elif op <= Op.POWER:
        result = lists.arithmetic(mem, op, a, b)
    elif op <= Op.UNPACK:
        result = lists.read(mem, op, a, b)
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
        return _housekeeping(mem, op)
    mem[step[OUT]] = result
    return GOING


@compiled
def _housekeeping(mem: Memory, op: int) -> int:
    if op == Op.END:
        fail(mem, Mistake.NO_WINNER, 0, 0)
    if op == Op.FREEZE:
        mem[FLOOR], mem[MATCH_STARTS] = mem[TOP], mem[PC] + 1
        return READY
    if not mem[STOPS] & AT_NOTES:
        return GOING
    spend(mem, _STEPS_FOR_A_NOTE)
    mem[PC] += 1
    return NOTING

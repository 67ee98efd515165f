"""The inner loop: the commonest instructions, where nothing unusual happens.

It calls nothing and never fails. At anything else it stops, and `interpreter.py` runs that one
instruction in full.
"""

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.chance import Streams, below_at_once
from bgb_analyse.common.kernels import compiled
from bgb_analyse.language.instructions import (
    EQUAL,
    MODE,
    OUT,
    PEEK,
    QUICK,
    SHADOW,
    TARGET,
    WIDTH,
    A,
    B,
    C,
    G,
    Quick,
)
from bgb_analyse.machine.memory import (
    ASKS,
    DECISIONS,
    DICE,
    FIELDS,
    HABITUAL,
    HEADER,
    HIDDEN,
    KIND,
    LENGTH,
    LIST,
    MOST_MOVES,
    MOVES,
    NONE,
    PAUSES,
    PC,
    ROOM,
    ROUNDS,
    STAND_IN,
    STEPS,
    STILL_IN,
    STOPS,
    TALLIES,
    THINGS,
    THROWS,
    UNSET,
    VEIL,
    WHIMS,
    Memory,
    Rows,
    data,
    length,
    length_veil,
    veil,
)
from bgb_analyse.machine.table import next_in, take_turn
from bgb_analyse.machine.values import contains, is_true, truth

_AT_A_TIME = 4096
_SHORT_LIST = 16
"""Searching a longer one counts as more than one step."""
_ONE, _NUMBER_BITS = 1 << 32, -1 << 32
_LARGEST = limits.SCRIPT_NUMBER << 32


@compiled
def run_quickly(mem: Memory, code: Rows, streams: Streams) -> bool:  # noqa: C901
    """Run on from `PC`, and say whether the instruction now in hand must be run in full."""
    row, left = mem[PC] * WIDTH, _AT_A_TIME
    most_moves = 0 if mem[STOPS] & ASKS else mem[MOST_MOVES]
    while left:
        op, a, b = code[row + QUICK], mem[code[row + A]], mem[code[row + B]]
        if op == Quick.MOVE:
            mem[code[row + OUT]] = a
        elif op == Quick.JUMP:
            row = np.int64(code[row + TARGET])
        elif op == Quick.PLUS:
            total = (a & _NUMBER_BITS) + (b & _NUMBER_BITS)
            if np.uint64(total + _LARGEST) > np.uint64(2 * _LARGEST):
                break
            mem[code[row + OUT]] = total | (a | b) & HIDDEN
        elif op == Quick.MINUS:
            total = (a & _NUMBER_BITS) - (b & _NUMBER_BITS)
            if np.uint64(total + _LARGEST) > np.uint64(2 * _LARGEST):
                break
            mem[code[row + OUT]] = total | (a | b) & HIDDEN
        elif op == Quick.JUMP_IF_EQUAL:
            if (a ^ b) >> 16 == 0:
                row = np.int64(code[row + TARGET])
        elif op == Quick.JUMP_IF_UNEQUAL:
            if (a ^ b) >> 16:
                row = np.int64(code[row + TARGET])
        elif op == Quick.JUMP_IF_BELOW:
            if a >> 32 < b >> 32:
                row = np.int64(code[row + TARGET])
        elif op == Quick.JUMP_UNLESS_BELOW:
            if a >> 32 >= b >> 32:
                row = np.int64(code[row + TARGET])
        elif op == Quick.JUMP_IF_COMPARE:
            if (a | b) & HIDDEN:
                if not code[row + MODE] & PEEK:
                    break
                mem[SHADOW] |= (a | b) & HIDDEN
            if code[row + MODE] >> (a >> 16 >= b >> 16) + (a >> 16 > b >> 16) & 1:
                row = np.int64(code[row + TARGET])
        elif op == Quick.COMPARE:
            holds = code[row + MODE] >> (a >> 16 >= b >> 16) + (a >> 16 > b >> 16) & 1
            mem[code[row + OUT]] = truth(holds != 0, a | b)
        elif op == Quick.JUMP_IF:
            holds, hidden = is_true(mem, a)
            if hidden and not code[row + MODE] & PEEK:
                break
            mem[SHADOW] |= hidden
            if holds == (code[row + MODE] & EQUAL != 0):
                row = np.int64(code[row + TARGET])
        elif op == Quick.NOT:
            holds, hidden = is_true(mem, a)
            mem[code[row + OUT]] = truth(not holds, hidden)
        elif op == Quick.IN:
            if length(mem, b) > _SHORT_LIST:
                break
            holds, hidden = contains(mem, b, a)
            mem[code[row + OUT]] = truth(holds == (code[row + MODE] & EQUAL != 0), hidden)
        elif op == Quick.LEN:
            mem[code[row + OUT]] = length(mem, a) << 32 | length_veil(mem, a)
        elif op == Quick.AFTER:
            mem[code[row + OUT]] = next_in(mem, a >> 32, 1) << 32 | a & (KIND | HIDDEN)
        elif op == Quick.INDEX_EACH:
            mem[code[row + OUT]] = mem[(a >> 32) + HEADER + (b >> 32)] | (a | b) & HIDDEN
        elif op == Quick.STORE_EACH:
            if (a | b | mem[SHADOW]) & (HIDDEN | STAND_IN):
                break
            mem[(a >> 32) + HEADER + (b >> 32)] = mem[code[row + C]]
        elif op == Quick.INDEX_LIST:
            if not 0 <= b >> 32 < length(mem, a):
                break
            mem[code[row + OUT]] = mem[data(mem, a) + (b >> 32)] | veil(mem, a) | b & HIDDEN
        elif op == Quick.FIRST:
            if length_veil(mem, a) and not code[row + MODE] & PEEK:
                break
            mem[SHADOW] |= length_veil(mem, a)
            if length(mem, a):
                mem[code[row + OUT]], mem[code[row + B]] = mem[data(mem, a)] | veil(mem, a), _ONE
            else:
                row = np.int64(code[row + TARGET])
        elif op == Quick.NEXT:
            if b >> 32 < length(mem, a):
                mem[code[row + OUT]] = mem[data(mem, a) + (b >> 32)] | veil(mem, a)
                mem[code[row + B]], row = b + _ONE, np.int64(code[row + TARGET])
        elif op == Quick.COLLECT:
            if length(mem, a) >= min(mem[(a >> 32) + ROOM] >> 32, limits.SCRIPT_ITEMS):
                break
            mem[data(mem, a) + length(mem, a)] = b
            mem[(a >> 32) + LENGTH] += _ONE
        elif op == Quick.FIELD:
            value = mem[THINGS + (a >> 32) * mem[FIELDS] + (b >> 32)]
            if value == UNSET:
                break
            mem[code[row + OUT]] = value | a & HIDDEN
        elif op == Quick.SEAL:
            mem[code[row + OUT]], mem[SHADOW] = a | mem[SHADOW], b
        elif op == Quick.SEAL_LENGTH:
            mem[(a >> 32) + VEIL] |= mem[SHADOW]
            mem[code[row + OUT]], mem[SHADOW] = a, b
        elif op == Quick.FORGET:
            mem[code[row + OUT]] = UNSET
        elif op == Quick.EXPECT:
            if not code[row + MODE] >> ((a & KIND) >> 16) & 1:
                break
        elif op == Quick.EXPECT_SHOWN:
            if a & HIDDEN or a & KIND >= LIST:
                break
        elif op == Quick.ROLL:
            if mem[SHADOW] or mem[MOVES] >= most_moves or a < _ONE or a & HIDDEN:
                break
            mem[code[row + OUT]] = below_at_once(streams, DICE, a >> 32) + 1 << 32
            mem[MOVES], mem[THROWS] = mem[MOVES] + 1, mem[THROWS] + 1
        elif op == Quick.CHOOSE:
            if mem[SHADOW] or mem[MOVES] >= most_moves or not mem[STILL_IN] >> (a >> 32) & 1:
                break
            picked = mem[code[row + G]]
            if picked == NONE or not mem[HABITUAL] >> (a >> 32) & 1:
                picked = mem[data(mem, b) + below_at_once(streams, WHIMS, length(mem, b))]
            elif picked & KIND >= LIST or not contains(mem, b, picked)[0]:
                break
            mem[code[row + OUT]] = picked
            mem[MOVES], mem[DECISIONS] = mem[MOVES] + 1, mem[DECISIONS] + 1
        elif op == Quick.TURN_AFTER and not mem[SHADOW]:
            mem[code[row + OUT]] = take_turn(mem, True, True, a)
        elif op == Quick.TURN and not mem[SHADOW] | mem[STOPS] & PAUSES:
            take_turn(mem, False, False, a)
        elif op == Quick.NEW_ROUND and not mem[SHADOW] | mem[STOPS] & PAUSES:
            mem[ROUNDS] += 1
        elif op == Quick.TALLY and not mem[SHADOW]:
            mem[TALLIES + (a >> 32)] += b >> 32
        else:
            break
        row += WIDTH
        left -= 1
    mem[PC], mem[STEPS] = np.uint32(row) // np.uint32(WIDTH), mem[STEPS] + _AT_A_TIME - left
    return left > 0

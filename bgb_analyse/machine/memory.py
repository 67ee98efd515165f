"""The one array in which a match is played: its layout, its values, and how it is packed.

A value is one 64-bit word: a number in the top half, then its `Kind`, then a bit for each seat
from which it is hidden. Whatever is worked out from values takes on their hidden bits, so secrecy
needs no bookkeeping of its own.

The number of a list, pile, each or dictionary is the address of a header on the heap. The heap is
only ever added to. *Packing* copies the live registers and all that they hold into one short run of
words, the same for equal states. That run is the state of the match, and unpacking it again is
how the heap is tidied.
"""

from itertools import accumulate

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common import limits
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.language.assembler import LIVE_WORDS
from bgb_analyse.language.instructions import LIVE, WIDTH, Kind
from bgb_analyse.language.mistakes import Mistake

Memory = NDArray[np.int64]
Rows = NDArray[np.uint32]
"""A program, row after row."""

HIDDEN = (1 << limits.PLAYERS) - 1
TRUTH = 1 << 15
"""Marks a number as `True` or `False`, for a replay alone."""
STAND_IN = 1 << 14
"""Marks the copy that was shown of a list, when it is a secret which list that is."""
KIND = 15 << 16
NUMBER, NONE, WORD, PLAYER, THING, UNSET, LIST, PILE, EACH, DICT = (kind << 16 for kind in Kind)

VEIL, LENGTH, ROOM, DATA, HEADER = range(5)
"""A header. Its veil hides a list's length and items, but only a pile's items; the number in a
pile's veil is the seats that never see it. A dictionary's values follow its keys."""

_REGISTERS = 2 * limits.SCRIPT_LETTERS
(
    PC,  # the row in hand, or else `ENDED` or `LOOPED`
    STILL_IN,  # a bit for each seat
    MISSING,  # the seats that miss their next turn
    HAD_A_TURN,  # in this round, if rounds are counted from turns
    WINNERS,
    # Fixed for a game
    SEATS,
    SECRETIVE,
    ASKS_THE_OUT,
    HABITUAL,  # the seats that follow the script's habits, where no driver answers for them
    MOST_MOVES,
    PATIENCE,  # if not 0: steps with no throw or choice, after which a match has `LOOPED`
    ROUNDS_FROM_TURNS,
    FIELDS,
    THINGS_MADE,
    ALL_WORD,
    NOBODY_WORD,
    OWNER_WORD,
    OTHERS_WORD,
    CHALLENGE_WORD,
    FLOOR,  # below it lies what no match changes
    MATCH_STARTS,
    # The heap, and work done
    TOP,
    TIDY_AT,
    STEPS,
    STEPS_AT_LAST_MOVE,
    MOVES_AT_LAST_LOOK,
    FORCED,  # moves passed over since the last question
    # Talking to whoever drives the machine
    STOPS,
    ANSWER,
    MOVER,
    OPTIONS,
    CLAIMS_OFFERED,  # the options that are claims come first
    SECRETS_SHOWN,  # counted only for a driver that stops at choices
    WAYS,  # the last throw came up in this many ways
    ALL_WAYS,  # of this many
    MATCH,
    MISTAKE,
    BLAMED_OPERAND,
    BLAMED_VALUE,
    # What a match adds up
    TURNS,
    ROUNDS,
    THROWS,
    DECISIONS,
    SECONDS,
    CLAIMS,
    LIES,
    MOVES,
    TALLIES,
) = range(_REGISTERS, _REGISTERS + 48)

ENDED, LOOPED = -1, -2

PACKED_SYSTEM = WINNERS + 1 - PC
CLOCK = SECONDS + 1 - THROWS
"""How many counts, from `THROWS` on, make up the time that has passed."""
MARK_WORDS = 64
SCRATCH_WORDS = 2 * limits.SCRIPT_MEMORY
(
    _,
    FIRST_OUT,  # the counts from TURNS to SECONDS, as the first player left
    WAITS,  # from one turn of a player's to their next: how many, and their counts of `CLOCK`
    CLAIMED,  # by seat, its `CLAIMS` and its `LIES`
    HAVE_PLAYED,  # a bit for each seat that has had a turn, and then the last to have one
    SEEN,  # by seat, a hash of all that it has seen happen
    STACK,
    RESTED,  # by seat, the counts of `CLOCK` as its last turn ended
    MENU,
    WEIGHTS,  # by option of the menu, those of its habit
    MARKS,
    LIVE_LISTS,
    THINGS,
    SCRATCH,
    STATE,
    HEAP,
    SIZE,
) = accumulate(
    (
        TALLIES,
        limits.SCRIPT_NAMES,
        SECONDS + 1 - TURNS,
        1 + CLOCK,
        2 * limits.PLAYERS,
        2,
        limits.PLAYERS,
        3 * limits.SCRIPT_DEPTH,
        CLOCK * limits.PLAYERS,
        *[2 * limits.SCRIPT_ITEMS] * 2,
        MARK_WORDS,
        LIVE_WORDS,
        limits.SCRIPT_ITEMS * limits.SCRIPT_NAMES,
        SCRATCH_WORDS,
        _REGISTERS + limits.SCRIPT_MEMORY,
        6 * limits.SCRIPT_MEMORY,
    )
)

AT_MOVES, AT_NOTES, AT_CHOICES, AT_THROWS = 1, 2, 4, 8
"""Bits of `STOPS`. The first stops at both of the last two, and also hashes what each seat sees.
Whoever stops `AT_CHOICES` must leave the menu as it stands, or else have the question put again."""
AT_TURNS, AT_ROUNDS = 16, 32
"""More bits: stop before a `turn` or a `new_round`, as at a throw with one outcome."""
PAUSES = AT_TURNS | AT_ROUNDS
ASKS = AT_MOVES | AT_CHOICES
UNASKED, AT_RANDOM = -2, -1
"""Values of `ANSWER` that pick no option."""
DICE, WHIMS, LANES = 0, 2, 4
"""The random streams. Throws and choices draw apart, so that other players meet the same dice."""

_SPREAD = 0x2545F4914F6CDD1D
_FIRST_TIDY = 16_000
"""Small enough for the heap to stay in the processor's cache."""


class MistakeError(Exception):
    """The script did something wrong. The memory says what, and where."""


@compiled
def fail(mem: Memory, mistake: Mistake, operand: int, value: int) -> None:
    """Stop the match."""
    mem[MISTAKE], mem[BLAMED_OPERAND], mem[BLAMED_VALUE] = mistake.value, operand, value
    raise MistakeError


@compiled
def spend(mem: Memory, steps: int) -> None:
    """Count work towards the limits."""
    if mem[MOVES] != mem[MOVES_AT_LAST_LOOK]:
        mem[MOVES_AT_LAST_LOOK], mem[STEPS_AT_LAST_MOVE] = mem[MOVES], mem[STEPS]
    mem[STEPS] += steps
    if mem[STEPS] - mem[STEPS_AT_LAST_MOVE] > limits.SCRIPT_STEPS:
        fail(mem, Mistake.ASKS_NOTHING, 0, 0)
    if mem[STEPS] > limits.SCRIPT_MATCH_STEPS:
        if mem[PATIENCE]:
            mem[MOVES] = mem[MOST_MOVES]  # so the next throw or choice cuts the match off
            return
        fail(mem, Mistake.TOO_MUCH_WORK, 0, 0)


@compiled
def mixed(so_far: int, word: int) -> int:
    """A hash, taking in one more word."""
    z = np.uint64(so_far + word + 1) * np.uint64(0xBF58476D1CE4E5B9)
    z = (z ^ (z >> np.uint64(32))) * np.uint64(0x94D049BB133111EB)
    return int(np.int64(z ^ (z >> np.uint64(29))))


@inlined
def length(mem: Memory, whole: int) -> int:
    """How many items a list holds."""
    return int(mem[(whole >> 32) + LENGTH] >> 32)


@inlined
def data(mem: Memory, whole: int) -> int:
    """The address of its first item."""
    return int(mem[(whole >> 32) + DATA] >> 32)


@inlined
def veil(mem: Memory, whole: int) -> int:
    """The seats from which all its items are hidden."""
    return int((whole | mem[(whole >> 32) + VEIL]) & HIDDEN)


@inlined
def length_veil(mem: Memory, whole: int) -> int:
    """The seats from which its length is hidden."""
    return whole & HIDDEN if whole & KIND == PILE else veil(mem, whole)


@compiled
def reserve(mem: Memory, words: int) -> int:
    """The address of some unused words."""
    if mem[TOP] + words > SIZE:
        fail(mem, Mistake.TOO_MUCH_MEMORY, 0, 0)
    mem[TOP] += words
    return int(mem[TOP] - words)


@compiled
def new(mem: Memory, kind: int, room: int, hidden: int) -> int:
    """An empty list, or the like, with room for some items."""
    at = reserve(mem, HEADER + room)
    mem[at + VEIL], mem[at + LENGTH] = hidden, 0
    mem[at + ROOM], mem[at + DATA] = room << 32, at + HEADER << 32
    return at << 32 | kind


@inlined
def push(mem: Memory, whole: int, item: int) -> None:
    """Put an item on the end."""
    header, count = whole >> 32, length(mem, whole)
    if count >= min(mem[header + ROOM] >> 32, limits.SCRIPT_ITEMS):
        _make_room(mem, header, count)
    mem[data(mem, whole) + count], mem[header + LENGTH] = item, count + 1 << 32


@compiled
def _make_room(mem: Memory, header: int, count: int) -> None:
    if count >= limits.SCRIPT_ITEMS:
        fail(mem, Mistake.TOO_MANY_ITEMS, 0, 0)
    old, start = mem[header + DATA] >> 32, reserve(mem, 2 * count + 8)
    for index in range(count):
        mem[start + index] = mem[old + index]
    mem[header + ROOM], mem[header + DATA] = 2 * count + 8 << 32, start << 32


@compiled
def copy_held(mem: Memory, scan: int, end: int, limit: int, shift: int) -> int:
    """Copy all that the words from `scan` to `end` hold to just after them, and give the new end.

    With a `shift` the copies are bound for that much further on, and a list that is held twice is
    copied once, the original being spoilt. Without, they stay, and share nothing. (Cheney's way.)
    """
    first = scan
    while scan < end:
        whole = mem[scan]
        if whole & KIND >= LIST and (not shift or whole >> 32 >= mem[FLOOR]):
            header, moved = whole >> 32, end + shift
            if mem[header + ROOM] < 0:
                moved = -mem[header + ROOM]
            else:
                start = data(mem, whole)
                count = length(mem, whole) * (2 if whole & KIND == DICT else 1)
                if end + HEADER + count > limit:
                    fail(mem, Mistake.TOO_MUCH_MEMORY, 0, 0)
                mem[end + VEIL], mem[end + LENGTH] = mem[header + VEIL], mem[header + LENGTH]
                mem[end + ROOM], mem[end + DATA] = count << 32, moved + HEADER << 32
                for index in range(count):
                    mem[end + HEADER + index] = mem[start + index]
                end += HEADER + count
                if shift:
                    mem[header + ROOM] = -moved
            mem[scan] = moved << 32 | whole & 0xFFFFFFFF
        scan += 1
    mem[STEPS] += (end - first) // 4
    return end


@compiled
def pack(mem: Memory, code: Rows) -> int:
    """Write the state at `STATE`, and give its end. The match goes on only after `unpack`."""
    if mem[PC] < 0:
        mem[STATE], mem[STATE + 1] = mem[PC] << 32, mem[WINNERS] << 32
        return STATE + 2
    live, end = LIVE_LISTS + code[mem[PC] * WIDTH + LIVE], STATE + PACKED_SYSTEM
    for index in range(PACKED_SYSTEM):
        mem[STATE + index] = mem[PC + index] << 32
    for index in range(mem[live]):
        mem[end + index] = mem[mem[live + 1 + index]]
    end += mem[live]
    return copy_held(mem, STATE, end, end + limits.SCRIPT_MEMORY, mem[FLOOR] - end)


@compiled
def unpack(mem: Memory, code: Rows, end: int) -> None:
    """Take up the state that is written at `STATE`."""
    for index in range(PACKED_SYSTEM):
        mem[PC + index] = mem[STATE + index] >> 32
    live, start, floor = (
        LIVE_LISTS + code[mem[PC] * WIDTH + LIVE],
        STATE + PACKED_SYSTEM,
        mem[FLOOR],
    )
    for index in range(mem[live]):
        mem[mem[live + 1 + index]] = mem[start + index]
    start += mem[live]
    for index in range(end - start):
        mem[floor + index] = mem[start + index]
    mem[TOP] = floor + end - start
    mem[TIDY_AT] = mem[TOP] + end - start + _FIRST_TIDY


@compiled
def fingerprint(mem: Memory, end: int) -> tuple[int, int]:
    """Two hashes of the packed state: 128 bits, so that no two of millions will share them."""
    one = other = 0
    for at in range(STATE, end):
        hashed = mixed(at * _SPREAD, mem[at])
        one, other = one + hashed, other + hashed * (hashed >> 29)
    return one, other


@compiled
def begin_match(mem: Memory) -> None:
    """Clear the table."""
    for at in range(TURNS, STACK):
        mem[at] = 0
    mem[PC], mem[STILL_IN], mem[HAD_A_TURN] = mem[MATCH_STARTS], (1 << mem[SEATS]) - 1, 0
    mem[MISSING] = mem[WINNERS] = mem[STEPS] = mem[STEPS_AT_LAST_MOVE] = mem[FORCED] = 0
    mem[TOP], mem[TIDY_AT], mem[ANSWER] = mem[FLOOR], mem[FLOOR] + _FIRST_TIDY, UNASKED

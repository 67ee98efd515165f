"""Compare, search and sort values, noting from whom the answer is hidden."""

from bgb_analyse.common import limits
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.language.instructions import ABOVE, BELOW, EQUAL
from bgb_analyse.language.mistakes import Mistake
from bgb_analyse.machine.memory import (
    DICT,
    EACH,
    HIDDEN,
    KIND,
    LIST,
    MARK_WORDS,
    MARKS,
    NUMBER,
    PLAYER,
    SCRATCH,
    SCRATCH_WORDS,
    STACK,
    STEPS,
    TRUTH,
    UNSET,
    VEIL,
    Memory,
    data,
    fail,
    length,
    length_veil,
    mixed,
    spend,
    veil,
)

_CLOSE = UNSET
"""Ends the items of a flattened list."""


@inlined
def number(mem: Memory, value: int, hidden: int) -> int:
    """The word for a number."""
    if abs(value) > limits.SCRIPT_NUMBER:
        fail(mem, Mistake.NUMBER_TOO_LARGE, 0, 0)
    return value << 32 | hidden & HIDDEN


@inlined
def truth(holds: bool, hidden: int) -> int:
    """The word for `True` or `False`."""
    return int(holds) << 32 | TRUTH | hidden & HIDDEN


@inlined
def is_true(mem: Memory, value: int) -> tuple[bool, int]:
    """Whether a value counts as true, and from whom that is hidden."""
    if value & KIND >= LIST:
        return length(mem, value) > 0, length_veil(mem, value)
    return value >> 32 != 0 or value & KIND >= PLAYER, value & HIDDEN


@compiled
def flatten(mem: Memory, value: int, at: int, shown_to: int) -> int:
    """Write out a value with all that it holds, and give the end. It is shown on the way."""
    first, frame, keep = at, STACK, ~shown_to
    value &= keep
    while True:
        mem[at] = value
        if value & KIND >= LIST:
            if frame == STACK + 3 * limits.SCRIPT_DEPTH:
                fail(mem, Mistake.TOO_DEEP, 0, 0)
            mem[(value >> 32) + VEIL] &= keep
            start = data(mem, value)
            end = start + length(mem, value) * (2 if value & KIND == DICT else 1)
            mem[frame], mem[frame + 1], mem[frame + 2] = start, end, veil(mem, value)
            mem[at] = value & KIND | mem[frame + 2]
            frame += 3
        at += 1
        while frame > STACK and mem[frame - 3] == mem[frame - 2]:
            mem[at], at, frame = _CLOSE, at + 1, frame - 3
        if at > SCRATCH + SCRATCH_WORDS - 2 * limits.SCRIPT_DEPTH:
            fail(mem, Mistake.TOO_MUCH_MEMORY, 0, 0)
        if frame == STACK:
            spend(mem, (at - first) // 2)
            return at
        slot = mem[frame - 3]
        mem[slot] &= keep
        value, mem[frame - 3] = mem[slot] | mem[frame - 1], slot + 1


@compiled
def digest(mem: Memory, value: int, shown_to: int) -> int:
    """A hash of a value's meaning. It is shown on the way."""
    hashed = 0
    for at in range(SCRATCH, flatten(mem, value, SCRATCH, shown_to)):
        hashed = mixed(hashed, mem[at] >> 16)
    return hashed


@compiled
def secrecy(mem: Memory, value: int) -> int:
    """The seats from which any part of a value is hidden."""
    if value & KIND < LIST:
        return value & HIDDEN
    mem[STEPS] += length(mem, value) // 4
    hidden, flat = veil(mem, value), value & KIND != DICT
    for at in range(data(mem, value), data(mem, value) + length(mem, value)):
        hidden, flat = hidden | mem[at], flat & (mem[at] & KIND < LIST)
    for at in range(SCRATCH, SCRATCH if flat else flatten(mem, value, SCRATCH, 0)):
        hidden |= mem[at]
    return hidden & HIDDEN


@inlined
def order(mem: Memory, left: int, right: int, ranked: bool) -> tuple[int, int]:
    """`BELOW`, `EQUAL` or `ABOVE`, and from whom that is hidden. Only like can be `ranked`."""
    hidden = (left | right) & HIDDEN
    if left & KIND >= LIST or (ranked and (left ^ right) & KIND):
        left, right, hidden = _first_difference(mem, left, right, ranked)
    left, right = left >> 16, right >> 16
    return (BELOW if left < right else EQUAL if left == right else ABOVE), hidden


@compiled
def _first_difference(mem: Memory, left: int, right: int, ranked: bool) -> tuple[int, int, int]:
    middle, hidden = flatten(mem, left, SCRATCH, 0), 0
    flatten(mem, right, middle, 0)
    for index in range(middle - SCRATCH):
        left, right = mem[SCRATCH + index], mem[middle + index]
        hidden |= (left | right) & HIDDEN
        if (left ^ right) >> 16:
            if _CLOSE in (left, right):
                return int(left != _CLOSE) << 32, int(right != _CLOSE) << 32, hidden
            if ranked and (left ^ right) & KIND:
                fail(mem, Mistake.NO_ORDER, 0, left & KIND)
            break
    return left, right, hidden


@inlined
def contains(mem: Memory, whole: int, item: int) -> tuple[bool, int]:
    """Whether a list holds an item that is no list, and from whom that is hidden."""
    found, hidden = False, veil(mem, whole) | item
    for at in range(data(mem, whole), data(mem, whole) + length(mem, whole)):
        found, hidden = found | (mem[at] >> 16 == item >> 16), hidden | mem[at]
    return found, hidden & HIDDEN


@inlined
def clear_marks(mem: Memory) -> None:
    """Begin a set of values (a Bloom filter), which spares most searches of a long list."""
    for at in range(MARKS, MARKS + MARK_WORDS):
        mem[at] = 0


@inlined
def marked(mem: Memory, value: int, mark: bool) -> bool:
    """Whether a value may be in the set. With `mark`, it is from now on."""
    hashed = mixed(0, value >> 16)
    at, bit = MARKS + (hashed & MARK_WORDS - 1), 1 << (hashed >> 32 & 63)
    found = mem[at] & bit != 0 or value & KIND >= LIST
    mem[at] |= bit * mark
    return bool(found)


@compiled
def find(mem: Memory, whole: int, item: int) -> tuple[int, int]:
    """The index of an item or -1, and from whom that is hidden."""
    start, count, hidden = data(mem, whole), length(mem, whole), veil(mem, whole) | item & HIDDEN
    if count > 16:
        spend(mem, count // 4)
    for index in range(count):
        outcome, veiled = order(mem, item, mem[start + index], False)
        hidden |= veiled
        if outcome == EQUAL:
            return index, hidden
    return -1, hidden


@inlined
def slot_of(mem: Memory, whole: int, index: int) -> tuple[int, int]:
    """The address of `whole[index]`, and from whom it is hidden which that is."""
    count, at = length(mem, whole), index >> 32
    if whole & KIND == DICT:
        at, hidden = _key(mem, whole, index)
        return data(mem, whole) + count + at, hidden
    if index & KIND != (PLAYER if whole & KIND == EACH else NUMBER):
        fail(mem, Mistake.WRONG_INDEX, 1, index)
    if not -count <= at < count:
        fail(mem, Mistake.OUT_OF_RANGE, 0, index)
    return data(mem, whole) + (at + count if at < 0 else at), index & HIDDEN


@compiled
def _key(mem: Memory, whole: int, key: int) -> tuple[int, int]:
    at, hidden = find(mem, whole, key)
    if at < 0:
        fail(mem, Mistake.NO_KEY, 0, key)
    return at, hidden


@compiled
def hide_items(mem: Memory, whole: int, hidden: int) -> None:
    """Whoever does not know where a list changed knows none of it."""
    if hidden:
        spend(mem, length(mem, whole) // 4)
        for at in range(data(mem, whole), data(mem, whole) + length(mem, whole)):
            mem[at] |= hidden


@compiled
def sort(mem: Memory, whole: int, unsorted: int, ranked: bool) -> None:
    """Shell's sort, of a list that is in order but for its last few items."""
    start, count, gap = data(mem, whole), length(mem, whole), 1
    while gap < unsorted // 3:
        gap = 3 * gap + 1
    while gap:
        moved = 0
        for index in range(start + (gap if unsorted > 1 else max(count - 1, 1)), start + count):
            item, at = mem[index], index
            while at - gap >= start and order(mem, mem[at - gap], item, ranked)[0] == ABOVE:
                mem[at], at, moved = mem[at - gap], at - gap, moved + 1
            mem[at] = item
        spend(mem, (count + moved) // 4)
        gap //= 3

"""The instructions that work something out, make a list, or change one."""

from bgb_analyse.common import limits
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.language.instructions import ABOVE, AMONG, BELOW, EQUAL, PEEK, RANKED, SHADOW, Op
from bgb_analyse.language.mistakes import Mistake
from bgb_analyse.machine.memory import (
    DICT,
    EACH,
    FIELDS,
    FLOOR,
    HIDDEN,
    KIND,
    LENGTH,
    LIST,
    NONE,
    NUMBER,
    PILE,
    SEATS,
    SIZE,
    STAND_IN,
    THING,
    THINGS,
    THINGS_MADE,
    TOP,
    TRUTH,
    UNSET,
    VEIL,
    Memory,
    copy_held,
    data,
    fail,
    length,
    length_veil,
    new,
    push,
    spend,
    veil,
)
from bgb_analyse.machine.piles import put_in_pile, take_from_pile
from bgb_analyse.machine.values import (
    find,
    hide_items,
    number,
    order,
    secrecy,
    slot_of,
    sort,
)

_NOT_SMALL = ~(31 << 32 | TRUTH | HIDDEN)


@compiled
def arithmetic(mem: Memory, op: int, left: int, right: int) -> int:
    """Of numbers, and `+` and `*` of lists."""
    if (left | right) & KIND:
        return _joined(mem, op, left, right)
    one, other, result = left >> 32, right >> 32, 1
    if op <= Op.MINUS:
        result = one - other if op == Op.MINUS else one + other
    elif op == Op.PRODUCT:
        result = one * other
    elif op == Op.POWER:
        if other < 0:
            fail(mem, Mistake.NEGATIVE, 1, right)
        # Past 32 only the sign of a power can change without passing the limit.
        for _ in range(min(other, 32 + other % 2)):
            result = number(mem, result * one, 0) >> 32
    elif other == 0:
        fail(mem, Mistake.ZERO, 1, right)
    else:
        result = one // other if op == Op.QUOTIENT else one % other
    return number(mem, result, left | right)


@compiled
def _joined(mem: Memory, op: int, left: int, right: int) -> int:
    if op == Op.PRODUCT and left & KIND == NUMBER:
        left, right = right, left
    if left & KIND == NUMBER or (right & KIND == NUMBER) != (op == Op.PRODUCT):
        fail(mem, Mistake.MISMATCH, 1, right)
    result = new(mem, LIST, length(mem, left), right & HIDDEN | length_veil(mem, left))
    for _ in range((right >> 32) * min(length(mem, left), 1) if op == Op.PRODUCT else 1):
        extend(mem, result, left)
    if op != Op.PRODUCT:
        extend(mem, result, right)
    return result


@compiled
def read(mem: Memory, op: int, whole: int, other: int) -> int:
    """What a list says: its length, its sum, its best, or where it holds an item."""
    start, count, hidden = data(mem, whole), length(mem, whole), veil(mem, whole)
    if op == Op.UNPACK and count != other >> 32:
        fail(mem, Mistake.UNPACKING, 0, count << 32)
    if op in (Op.LEN, Op.UNPACK):
        return count << 32 | length_veil(mem, whole)
    if op == Op.FIND:
        at, hidden = find(mem, whole, other)
        if at < 0:
            fail(mem, Mistake.NOT_IN_IT, 0, other)
        return at << 32 | hidden
    spend(mem, count // 2)
    if op in (Op.MIN, Op.MAX):
        return _best(mem, whole, other, BELOW if op == Op.MIN else ABOVE)
    total = 0
    for at in range(start, start + count):
        if op == Op.COUNT:
            outcome, veiled = order(mem, other, mem[at], False)
            total, hidden = total + (outcome == EQUAL), hidden | veiled
        elif mem[at] & KIND == NUMBER:
            total, hidden = total + (mem[at] >> 32), hidden | mem[at]
        else:
            fail(mem, Mistake.WRONG_ITEM, 0, mem[at])
    return number(mem, total, hidden)


@compiled
def _best(mem: Memory, whole: int, default: int, better: int) -> int:
    start, count, hidden = data(mem, whole), length(mem, whole), veil(mem, whole)
    best = mem[start] if count else default
    if best == UNSET:
        fail(mem, Mistake.EMPTY, 0, 0)
    for at in range(start + 1, start + count):
        outcome, veiled = order(mem, mem[at], best, True)
        best, hidden = mem[at] if outcome == better else best, hidden | veiled
    return int(best | hidden)


@compiled
def extend(mem: Memory, whole: int, more: int) -> None:
    """Put one list's items on the end of another."""
    count, hidden = length(mem, more), veil(mem, more)
    spend(mem, count)
    mem[(whole >> 32) + VEIL] |= length_veil(mem, more)
    for index in range(count):
        push(mem, whole, mem[data(mem, more) + index] | hidden)


@compiled
def make(mem: Memory, op: int, a: int, b: int, c: int, d: int) -> int:
    """A new list, dictionary or each."""
    if op == Op.NEW_LIST:
        return new(mem, LIST, a >> 32, 0)
    if op in (Op.RANGE, Op.SLICE):
        return _range(mem, a, b, c) if op == Op.RANGE else _slice(mem, a, b, c, d)
    if op in (Op.NEW_DICT, Op.THINGS):
        return _dictionary(mem, a, b) if op == Op.NEW_DICT else _things(mem, a, b)
    if op == Op.NEW_EACH:
        result = new(mem, EACH, mem[SEATS], 0)
        for _ in range(mem[SEATS]):
            push(mem, result, a)
        mem[TOP] = copy_held(mem, data(mem, result), mem[TOP], SIZE, 0)
        return result
    result, count = new(mem, LIST, length(mem, a), 0), length(mem, a)
    extend(mem, result, a)
    if op == Op.SORTED:
        hidden, start = secrecy(mem, result) | b & HIDDEN, data(mem, result)
        sort(mem, result, count, True)
        for index in range(count // 2 if b >> 32 else 0):
            last = start + count - 1 - index
            mem[start + index], mem[last] = mem[last], mem[start + index]
        hide_items(mem, result, hidden)
    return result


@compiled
def sift(mem: Memory, mode: int, whole: int, field: int, other: int) -> int:
    """The items that pass a test, of themselves or of a field, against another value."""
    start, count, veiled = data(mem, whole), length(mem, whole), veil(mem, whole)
    if count and mode & AMONG and other & KIND not in (LIST, PILE, DICT):
        fail(mem, Mistake.NOT_A_LIST, 2, other)
    result, like = new(mem, LIST, count, 0), 0 if mode & AMONG else other
    hidden, unlike = veiled | secrecy(mem, other), 0
    end = first = data(mem, result)
    column, fields = THINGS + (field >> 32), mem[FIELDS]
    for index in range(count):
        item = tested = mem[start + index]
        if field != NONE:
            tested = mem[column + (item >> 32) * fields] if item & KIND == THING else UNSET
            if tested == UNSET:
                fail(mem, Mistake.NO_FIELD, 0, item)
        mem[first + index], hidden, unlike = tested, hidden | item, unlike | tested ^ like
    small = _small_numbers(mem, other) if count and mode & AMONG and not unlike & _NOT_SMALL else -1
    plain = not mode & AMONG and not unlike & KIND and other & KIND < LIST
    if plain or small >= 0:
        for index in range(count):
            value, bound = mem[first + index] >> 32, other >> 32
            above = (value >= bound) + (value > bound) if plain else small >> value & 1
            mem[end], end = mem[start + index], end + (mode >> above & 1)
    else:
        for index in range(count):
            outcome, veiled = _weighed(mem, mode, mem[first + index], other)
            mem[end], end, hidden = mem[start + index], end + (outcome & mode != 0), hidden | veiled
    spend(mem, count)
    mem[(result >> 32) + VEIL], mem[(result >> 32) + LENGTH] = hidden & HIDDEN, end - first << 32
    return result


@compiled
def _weighed(mem: Memory, mode: int, tested: int, other: int) -> tuple[int, int]:
    if mode & AMONG:
        index, hidden = find(mem, other, tested)
        return EQUAL if index >= 0 else BELOW, hidden
    return order(mem, tested, other, mode & RANKED != 0)


@inlined
def _small_numbers(mem: Memory, whole: int) -> int:
    """A list of numbers from 0 to 31, such as dice, as a set of bits. For any other list, -1."""
    bits = 0
    for at in range(data(mem, whole), data(mem, whole) + length(mem, whole)):
        bits |= -1 if mem[at] & _NOT_SMALL else 1 << (mem[at] >> 32)
    return bits


@compiled
def _range(mem: Memory, first: int, stop: int, step: int) -> int:
    if stop & KIND == NONE:
        first, stop = stop & HIDDEN, first
    if step >> 32 == 0:
        fail(mem, Mistake.ZERO, 2, step)
    result = new(mem, LIST, 8, (first | stop | step) & HIDDEN)
    for value in range(first >> 32, stop >> 32, step >> 32):
        push(mem, result, value << 32)
    spend(mem, length(mem, result))
    return result


@compiled
def _slice(mem: Memory, whole: int, first: int, stop: int, step: int) -> int:
    count, stride = length(mem, whole), 1 if step & KIND == NONE else step >> 32
    if stride == 0:
        fail(mem, Mistake.ZERO, 3, step)
    low, high = (0, count) if stride > 0 else (-1, count - 1)
    begin, end = (low, high) if stride > 0 else (high, low)
    if first & KIND == NUMBER:
        begin = min(max((first >> 32) + count * (first < 0), low), high)
    if stop & KIND == NUMBER:
        end = min(max((stop >> 32) + count * (stop < 0), low), high)
    result = new(mem, LIST, count, veil(mem, whole) | (first | stop | step) & HIDDEN)
    for index in range(begin, end, stride):
        push(mem, result, mem[data(mem, whole) + index])
    spend(mem, length(mem, result))
    return result


@compiled
def _dictionary(mem: Memory, keys: int, values: int) -> int:
    count = length(mem, keys)
    result = new(mem, DICT, 2 * count, veil(mem, keys))
    start = data(mem, result)
    for index in range(count):
        key = mem[data(mem, keys) + index]
        at, hidden = find(mem, result, key)
        if at < 0:
            at = length(mem, result)
            push(mem, result, key)
        mem[start + count + at] = mem[data(mem, values) + index]
        mem[(result >> 32) + VEIL] |= hidden
    for index in range(length(mem, result)):
        mem[start + length(mem, result) + index] = mem[start + count + index]
    return result


@compiled
def _things(mem: Memory, lists: int, fields: int) -> int:
    """A thing is a row of a table, which has a column for every field of the script."""
    count, result = 1, new(mem, LIST, 8, 0)
    for field in range(length(mem, lists)):
        count = min(count * length(mem, mem[data(mem, lists) + field]), limits.SCRIPT_ITEMS + 1)
    if mem[THINGS_MADE] + count > limits.SCRIPT_ITEMS:
        fail(mem, Mistake.TOO_MANY_ITEMS, 0, 0)
    for combination in range(count):
        row, rest = THINGS + mem[THINGS_MADE] * mem[FIELDS], combination
        for at in range(row, row + mem[FIELDS]):
            mem[at] = UNSET
        for field in range(length(mem, lists) - 1, -1, -1):
            options = mem[data(mem, lists) + field]
            value = mem[data(mem, options) + rest % length(mem, options)]
            if value & KIND >= LIST:
                fail(mem, Mistake.WRONG_ITEM, 0, value)
            mem[row + (mem[data(mem, fields) + field] >> 32)] = value
            rest //= length(mem, options)
        push(mem, result, mem[THINGS_MADE] << 32 | THING)
        mem[THINGS_MADE] += 1
    return result


@compiled
def may_change(mem: Memory, whole: int, mode: int) -> None:
    """Everyone sees which list is changed, and when, unless a function is working on its own."""
    if mode & PEEK:
        mem[SHADOW] |= whole & HIDDEN
    elif mem[SHADOW]:
        fail(mem, Mistake.UNDER_A_SECRET, 0, 0)
    elif whole & HIDDEN:
        fail(mem, Mistake.WHICH_IS_SECRET, 0, 0)
    if whole & STAND_IN:
        fail(mem, Mistake.WHICH_IS_SECRET, 0, 0)
    if whole >> 32 < mem[FLOOR]:
        fail(mem, Mistake.FIXED, 0, 0)


@compiled
def change(mem: Memory, op: int, mode: int, whole: int, b: int, c: int) -> int:
    """Change a list or a pile. Gives the item, if one was taken out."""
    may_change(mem, whole, mode)
    if op == Op.STORE:
        slot, hidden = slot_of(mem, whole, b)
        mem[slot] = c
        hide_items(mem, whole, hidden | (veil(mem, whole) if b < 0 else 0))
    elif op == Op.CLEAR:
        mem[(whole >> 32) + LENGTH] = 0
        mem[(whole >> 32) + VEIL] &= ~HIDDEN
    elif op in (Op.POP, Op.REMOVE):
        return _take_out(mem, op, whole, b)
    elif whole & KIND == PILE:
        put_in_pile(mem, whole, b, 1)
    elif op == Op.APPEND:
        push(mem, whole, b)
    else:
        extend(mem, whole, b)
    return whole


@compiled
def _take_out(mem: Memory, op: int, whole: int, which: int) -> int:
    start, count = data(mem, whole), length(mem, whole)
    if op == Op.REMOVE:
        at, hidden = find(mem, whole, which)
        if at < 0:
            fail(mem, Mistake.NOT_IN_IT, 0, which)
        if whole & KIND == PILE:
            return take_from_pile(mem, whole, at, which & HIDDEN)
        slot = start + at
    else:
        if count == 0:
            fail(mem, Mistake.EMPTY, 0, 0)
        slot, hidden = slot_of(mem, whole, which)
    item = mem[slot] | hidden | veil(mem, whole)
    for at in range(slot, start + count - 1):
        mem[at] = mem[at + 1]
    spend(mem, (start + count - slot) // 4)
    mem[(whole >> 32) + LENGTH] = count - 1 << 32
    hide_items(mem, whole, hidden)
    return int(item)

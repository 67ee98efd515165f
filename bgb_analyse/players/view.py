"""Turn what a seat sees into a network's inputs.

The compiler says which registers are live at the question, and the machine from whom each value is
hidden. Seats are told by their place from the viewer, so that one mind serves them all. The rules
keep only what they still need, so the last few public moves are recalled as well.
"""

from functools import reduce
from math import floor
from operator import or_

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Record
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.language.instructions import LIVE, WIDTH, Op
from bgb_analyse.language.script import Script
from bgb_analyse.machine import memory
from bgb_analyse.machine.memory import (
    EACH,
    HIDDEN,
    KIND,
    LIST,
    NUMBER,
    PILE,
    PLAYER,
    THING,
    UNSET,
    Memory,
    Rows,
    data,
    length,
    length_veil,
    mixed,
    veil,
)
from bgb_analyse.machine.table import next_in
from bgb_analyse.machine.values import secrecy
from bgb_analyse.players.network import SECRET, SEEN, add_input, entry_of

Hints = NDArray[np.int8]
_NAMED, _CHANGED, _INDEXED = 1, 2, 4

RECALLED = 4
NO_ONE = -1
HONEST, TRUSTING, SUSPICIOUS, DULL, SHARP = range(1, 6)
"""Reputations. A mind takes no notice of one that it never met in training."""
_MOST_SUBJECTS, _MOST_HELD, _MOST_PARTS = 4, 64, 256
_KNOTS, _FEW_VALUES, _WIDEST_GAP = 12, 24, 13
_SHORT, _HANDFUL = 4, 8

MOVE = np.dtype([(name, "i8") for name in ("row", "seat", "value", "before", "after")])
"""A public move. If its menu was public too, `before` and `after` count the other options."""
VIEW = np.dtype(
    [
        ("moves", MOVE, (RECALLED,)),  # the latest first
        ("recalled", "i8"),
        ("claimant", "i8"),  # of the claim that stands
        ("claim", "i8"),
        ("lied", "i8"),  # a secret
        ("known_as", "i8", (limits.PLAYERS,)),  # by seat: its reputation, if it has one
        # The rest is worked out for each viewer.
        ("place", "i8", (limits.PLAYERS,)),  # by seat
        ("held", "i8", (_MOST_HELD,)),  # the items in piles that others cannot see
        ("holds", "i8"),
        ("subjects", "i8", (_MOST_SUBJECTS, 3)),  # key, field and value: piles are counted for it
        ("subject_count", "i8"),
        ("parts", "i8", (_MOST_PARTS, 3)),  # a stack of key, value and hints
    ]
)

(_LINE, _REGISTER, _MOVE, _KNOWN, _OUT, _CLAIM, _LIED, _SIZE, _GAP, _BAG, _COUNT, _FIELD, _SUM) = (
    number << 40 for number in range(1, 14)
)


def hints_for(script: Script) -> Hints:
    """By register: what the compiler knows of how its value is best read."""
    draft, types, code = script.checked.draft, script.checked.types, script.checked.code
    changed = reduce(or_, map(types.changed_by, code), 0)
    indexed = reduce(or_, (types.changed_by(step) for step in code if step.op is Op.STORE), 0)
    hints = np.zeros(draft.registers, np.int8)
    for register in draft.variables.values():
        lists = types.boxes(register)
        if types.of[register] & 1 << (EACH >> 16):
            lists = types.inside(lists)
        lists = types.reach(lists)
        hints[register] = (
            _NAMED | _CHANGED * bool(lists & changed) | _INDEXED * bool(lists & indexed)
        )
    return hints


@inlined
def live_registers(mem: Memory, code: Rows) -> range:
    """The addresses at which the live registers are listed."""
    start = memory.LIVE_LISTS + code[mem[memory.PC] * WIDTH + LIVE]
    return range(start + 1, start + 1 + mem[start])


@compiled
def nothing_hidden(mem: Memory, code: Rows) -> bool:
    """Whether no secret is still needed, so that the past has ceased to matter."""
    if not mem[memory.SECRETIVE]:
        return True
    for at in live_registers(mem, code):  # most secrets lie near the top
        value = mem[mem[at]]
        hidden = value
        for seat in range(mem[memory.SEATS] if value & KIND == EACH else 0):
            item = mem[data(mem, value) + seat]
            hidden |= veil(mem, item) if item & KIND >= LIST else item
        if hidden & HIDDEN:
            return False
    hidden = 0
    for at in live_registers(mem, code):
        hidden = hidden or secrecy(mem, mem[mem[at]])
    return not hidden


@inlined
def forget(view: Record) -> None:
    """Let go of the past."""
    view.recalled, view.claimant, view.lied = 0, NO_ONE, 0


@compiled
def player_in_hand(mem: Memory, code: Rows) -> int:
    """The seat in the first variable that holds a player, such as whoever is about to throw."""
    for at in live_registers(mem, code):
        value = mem[mem[at]]
        if value & KIND == PLAYER and mem[memory.STILL_IN] >> (value >> 32) & 1:
            return int(value >> 32)
    return next_in(mem, mem[memory.SEATS] - 1, 1)


@compiled
def flag(mind: Record, inputs: Record, kind: int, key: int, amount: float) -> None:
    """An input that is there or not."""
    if not inputs.surveys:
        add_input(inputs, kind, entry_of(mind, key, inputs.grows), amount)


@compiled
def number(mind: Record, inputs: Record, kind: int, key: int, value: int) -> None:
    """A number as its size, and as one of its values or, if it has many, between two knots."""
    entry = entry_of(mind, key, inputs.grows)
    if inputs.surveys:
        mind.largest[entry] = max(mind.largest[entry], abs(value) * (entry != 0))
        return
    largest = max(mind.largest[entry], 2.0)
    size = min(max(value / largest, -3.0), 3.0)
    add_input(inputs, kind, entry, 2 * size)
    if largest <= _FEW_VALUES:
        flag(mind, inputs, kind, mixed(key, min(max(value, -_FEW_VALUES), 2 * _FEW_VALUES)), 1.0)
    else:
        knot = floor(size * _KNOTS)
        flag(mind, inputs, kind, mixed(key, knot), knot + 1 - size * _KNOTS)
        flag(mind, inputs, kind, mixed(key, knot + 1), size * _KNOTS - knot)


@inlined
def fields_of(mem: Memory, value: int) -> int:
    """A value that is no thing is its own one field."""
    return int(mem[memory.FIELDS]) if value & KIND == THING else 1


@inlined
def field_of(mem: Memory, value: int, field: int) -> int:
    """Without the bits that say from whom it is hidden."""
    if value & KIND == THING:
        value = mem[memory.THINGS + (value >> 32) * mem[memory.FIELDS] + field]
    return value & -1 << 16


@inlined
def key_of(view: Record, key: int, value: int) -> int:
    """The key of one value that is no list. A player counts by their place."""
    return mixed(key, -1 - view.place[value >> 32] if value & KIND == PLAYER else value >> 16)


@compiled
def describe(
    mem: Memory,
    code: Rows,
    hints: Hints,
    mind: Record,
    view: Record,
    inputs: Record,
    viewer: int,
    secrets: bool,
) -> None:
    """List what the viewer sees and, if they are wanted, the secrets apart from it."""
    _seat_round(mem, mind, view, inputs, viewer)
    flag(mind, inputs, SEEN, mixed(_LINE, mem[memory.PC]), 1.0)
    parts = view.holds = view.subject_count = 0
    for at in live_registers(mem, code):
        key, value, hint = mixed(_REGISTER, mem[at]), mem[mem[at]], hints[mem[at]]
        parts = _push(view, parts, key, value, hint)
        if hint and not value >> viewer & 1 and value & KIND in (NUMBER, THING):
            _add_subjects(mem, view, key, value)
    while parts:
        parts -= 1
        key, value, hint = view.parts[parts, 0], view.parts[parts, 1], view.parts[parts, 2]
        kind = value >> viewer & 1
        if value & KIND == UNSET or (kind == SECRET and not secrets):
            continue
        if value & KIND < LIST:
            _simple(mem, mind, view, inputs, kind, key, value)
        elif value & KIND == EACH:
            parts = _each(mem, mind, view, inputs, viewer, secrets, parts)
        else:
            parts = _items(mem, mind, view, inputs, viewer, secrets, parts)
    _recall(mem, mind, view, inputs)
    if secrets and view.lied:
        flag(mind, inputs, SECRET, mixed(_LIED, 0), 1.0)


@inlined
def _push(view: Record, parts: int, key: int, value: int, hint: int) -> int:
    view.parts[parts, 0], view.parts[parts, 1], view.parts[parts, 2] = key, value, hint
    return min(parts + 1, _MOST_PARTS - 1)


@compiled
def _seat_round(mem: Memory, mind: Record, view: Record, inputs: Record, viewer: int) -> None:
    """Places run from the viewer, but the last one in has the last, whoever has left."""
    seats, place, last = mem[memory.SEATS], 0, viewer
    for out in range(2):
        for further in range(viewer, viewer + seats):
            seat = further - seats if further >= seats else further
            if (further > viewer and not mem[memory.STILL_IN] >> seat & 1) == out:
                view.place[seat], place, last = place, place + 1, last if out else seat
        if not out and place > 2:
            view.place[last], place = seats - 1, place - 1
    flag(mind, inputs, SEEN, mixed(_OUT, view.place[last] * 16 + _count_in(mem)), 1.0)
    for seat in range(seats):
        if mem[memory.STILL_IN] >> seat & 1:
            _repute(mind, view, inputs, mixed(_KNOWN, view.place[seat]), seat)
        if mem[memory.MISSING] >> seat & 1:
            flag(mind, inputs, SEEN, mixed(_OUT, -1 - view.place[seat]), 1.0)


@inlined
def _repute(mind: Record, view: Record, inputs: Record, key: int, seat: int) -> None:
    if view.known_as[seat]:
        flag(mind, inputs, SEEN, mixed(key, view.known_as[seat]), 2.0)


@inlined
def _count_in(mem: Memory) -> int:
    count = 0
    for seat in range(mem[memory.SEATS]):
        count += mem[memory.STILL_IN] >> seat & 1
    return count


@inlined
def _add_subjects(mem: Memory, view: Record, key: int, value: int) -> None:
    for field in range(fields_of(mem, value)):
        at = view.subject_count
        if at < _MOST_SUBJECTS and field_of(mem, value, field) != UNSET:
            view.subjects[at, 0] = mixed(key, field)
            view.subjects[at, 1] = field if value & KIND == THING else NO_ONE
            view.subjects[at, 2] = field_of(mem, value, field)
            view.subject_count += 1


@compiled
def _simple(
    mem: Memory, mind: Record, view: Record, inputs: Record, kind: int, key: int, value: int
) -> None:
    for field in range(fields_of(mem, value)):
        part, its_key = field_of(mem, value, field), mixed(key + _FIELD, field)
        if part & KIND == NUMBER:
            number(mind, inputs, kind, its_key, part >> 32)
        elif part != UNSET:
            flag(mind, inputs, kind, key_of(view, its_key, part), 1.0)


@compiled
def _each(
    mem: Memory, mind: Record, view: Record, inputs: Record, viewer: int, secrets: bool, parts: int
) -> int:
    """Every seat's part by its place, how it stands to the viewer's, and the claimant's again."""
    key, whole, hint = view.parts[parts, 0], view.parts[parts, 1], view.parts[parts, 2]
    start, hidden = data(mem, whole), veil(mem, whole)
    mine, mine_hidden = _size(mem, mem[start + viewer] | hidden)
    for seat in range(mem[memory.SEATS]):
        if mem[memory.STILL_IN] >> seat & 1:
            value = mem[start + seat] | hidden
            parts = _push(view, parts, mixed(key, view.place[seat]), value, hint)
            size, size_hidden = _size(mem, value)
            kind = (size_hidden | mine_hidden) >> viewer & 1
            if seat != viewer and value & KIND in (NUMBER, LIST, PILE) and kind <= secrets:
                number(mind, inputs, kind, mixed(key + _GAP, view.place[seat]), size - mine)
                if seat == view.claimant:
                    number(mind, inputs, kind, mixed(key + _CLAIM, 0), size)
    _add_up(mem, mind, view, inputs, viewer, secrets, key, whole)
    return parts


@inlined
def _add_up(
    mem: Memory,
    mind: Record,
    view: Record,
    inputs: Record,
    viewer: int,
    secrets: bool,
    key: int,
    whole: int,
) -> None:
    """Where a throw or a claim would take whoever is moving, and what all the piles hold."""
    start, hidden = data(mem, whole), veil(mem, whole)
    actor = mem[start + (viewer if view.claimant == NO_ONE else view.claimant)] | hidden
    if not actor >> viewer & 1 and actor & KIND == NUMBER:
        for subject in range(view.subject_count):
            if view.subjects[subject, 1] == NO_ONE:
                its_key = mixed(key + _SUM, view.subjects[subject, 0] + (view.claimant == NO_ONE))
                total = (actor >> 32) + (view.subjects[subject, 2] >> 32)
                number(mind, inputs, SEEN, its_key, total)
    for subject in range(view.subject_count * secrets):
        total = piles = 0
        for seat in range(mem[memory.SEATS]):
            if mem[start + seat] & KIND == PILE:
                total, piles = total + _count(mem, view, mem[start + seat], subject), piles + 1
        if piles:
            number(mind, inputs, SECRET, mixed(key + _COUNT, view.subjects[subject, 0]), total)


@inlined
def _size(mem: Memory, value: int) -> tuple[int, int]:
    if value & KIND >= LIST:
        return length(mem, value), length_veil(mem, value)
    return value >> 32, value & HIDDEN


@compiled
def _items(
    mem: Memory, mind: Record, view: Record, inputs: Record, viewer: int, secrets: bool, parts: int
) -> int:
    """A board or a short list is read by position, a pile or a hand by what it holds, and a list
    that was only worked out by its length."""
    key, whole, hint = view.parts[parts, 0], view.parts[parts, 1], view.parts[parts, 2]
    start, count, hidden = data(mem, whole), length(mem, whole), veil(mem, whole)
    if length_veil(mem, whole) >> viewer & 1 <= secrets:
        number(mind, inputs, length_veil(mem, whole) >> viewer & 1, mixed(key + _SIZE, 0), count)
    kind = hidden >> viewer & 1
    if kind > secrets:
        return parts
    if whole & KIND == LIST and (hint & _INDEXED or (hint and count <= _SHORT)):
        for index in range(count):
            parts = _push(view, parts, mixed(key, index), mem[start + index] | hidden, hint)
    elif whole & KIND == PILE or hint & _CHANGED or count <= _HANDFUL * (hint or hidden != 0):
        _bag(mem, mind, view, inputs, viewer, secrets, key, whole)
    for subject in range(view.subject_count if whole & KIND == PILE else 0):
        its_key = mixed(key + _COUNT, view.subjects[subject, 0])
        number(mind, inputs, kind, its_key, _count(mem, view, whole, subject))
    return parts


@inlined
def _bag(
    mem: Memory,
    mind: Record,
    view: Record,
    inputs: Record,
    viewer: int,
    secrets: bool,
    key: int,
    whole: int,
) -> None:
    start, hidden, alike = data(mem, whole), veil(mem, whole), 0
    end = start + length(mem, whole)
    for at in range(start, end):
        item, alike = mem[at] | hidden, alike + 1
        kind = item >> viewer & 1
        if whole & KIND == PILE and hidden and kind == SEEN and view.holds < _MOST_HELD:
            view.held[view.holds] = item
            view.holds += 1
        if whole & KIND == PILE and at + 1 < end and mem[at + 1] == mem[at]:
            continue
        if item & KIND < LIST and kind <= secrets:
            flag(mind, inputs, kind, key_of(view, key + _BAG, item), alike)
            flag_gap(mind, view, inputs, kind, key + _GAP, item, alike)
            for field in range(mem[memory.FIELDS] if item & KIND == THING else 0):
                its_key = mixed(key + _FIELD, field)
                flag(mind, inputs, kind, key_of(view, its_key, field_of(mem, item, field)), alike)
        alike = 0


@inlined
def flag_gap(
    mind: Record, view: Record, inputs: Record, kind: int, key: int, item: int, amount: int
) -> None:
    """How far a number is from the first in a variable, as a card is from the rank to play."""
    if view.subject_count and item & KIND == NUMBER and view.subjects[0, 1] == NO_ONE:
        gap = (item >> 32) - (view.subjects[0, 2] >> 32)
        flag(mind, inputs, kind, mixed(key, min(max(gap, -_WIDEST_GAP), _WIDEST_GAP)), amount)


@inlined
def _count(mem: Memory, view: Record, pile: int, subject: int) -> int:
    field, value, count = view.subjects[subject, 1], view.subjects[subject, 2], 0
    for at in range(data(mem, pile), data(mem, pile) + length(mem, pile)):
        count += field_of(mem, mem[at], max(field, 0)) == value
    return count


@compiled
def _recall(mem: Memory, mind: Record, view: Record, inputs: Record) -> None:
    if view.claimant != NO_ONE:
        flag(mind, inputs, SEEN, mixed(_CLAIM, view.place[view.claimant]), 1.0)
        _repute(mind, view, inputs, mixed(_KNOWN, NO_ONE), view.claimant)
        for field in range(fields_of(mem, view.claim)):
            echoes = echoes_of(mem, view, field, field_of(mem, view.claim, field))
            flag(mind, inputs, SEEN, mixed(mixed(_CLAIM + _FIELD, field), echoes), 1.0)
    for age in range(view.recalled):
        move = view.moves[age]
        key = mixed(mixed(_MOVE, age), move.row)
        flag(mind, inputs, SEEN, mixed(key + _OUT, view.place[move.seat]), 1.0)
        _repute(mind, view, inputs, key + _KNOWN, move.seat)
        _simple(mem, mind, view, inputs, SEEN, key, move.value)
        if move.before + move.after > 1:
            number(mind, inputs, SEEN, mixed(key + _GAP, 0), min(move.before, _FEW_VALUES))
            number(mind, inputs, SEEN, mixed(key + _SIZE, 0), move.before + move.after)


@inlined
def echoes_of(mem: Memory, view: Record, field: int, value: int) -> int:
    """A bit for each recalled move that had this value in this field."""
    echoes = 0
    for age in range(view.recalled):
        echoes |= (field_of(mem, view.moves[age].value, field) == value) << age
    return echoes

"""Piles, and who sees what happen. A pile is kept sorted, so that it has no order to remember."""

from bgb_analyse.common.kernels import compiled
from bgb_analyse.language.mistakes import Mistake
from bgb_analyse.machine.memory import (
    ALL_WORD,
    AT_MOVES,
    HIDDEN,
    KIND,
    LENGTH,
    LIST,
    NOBODY_WORD,
    OTHERS_WORD,
    OWNER_WORD,
    PILE,
    PLAYER,
    SEATS,
    SEEN,
    STOPS,
    TRUTH,
    VEIL,
    Memory,
    data,
    fail,
    length,
    mixed,
    new,
    push,
    spend,
    veil,
)
from bgb_analyse.machine.values import sort


@compiled
def seats_of(mem: Memory, who: int, operand: int) -> int:
    """A bit for a player, or for each of a list of them."""
    if who & KIND == PLAYER:
        return 1 << (who >> 32)
    seats = 0
    spend(mem, length(mem, who) // 4)
    for at in range(data(mem, who), data(mem, who) + length(mem, who)):
        if mem[at] & KIND != PLAYER:
            fail(mem, Mistake.WRONG_ITEM, operand, mem[at])
        seats |= 1 << (mem[at] >> 32)
    return seats


@compiled
def unseen_by(mem: Memory, audience: int, operand: int, owner: int) -> int:
    """The seats that a `seen_by` leaves out. `owner` is a seat's bit, or 0 outside an each."""
    everyone = (1 << int(mem[SEATS])) - 1
    if audience == mem[ALL_WORD]:
        return 0
    if audience == mem[NOBODY_WORD]:
        return everyone
    if owner and audience in (mem[OWNER_WORD], mem[OTHERS_WORD]):
        return owner if audience == mem[OTHERS_WORD] else everyone & ~owner
    if audience & KIND not in (PLAYER, LIST):
        fail(mem, Mistake.NO_AUDIENCE, operand, audience)
    return everyone & ~seats_of(mem, audience, operand)


@compiled
def observe(mem: Memory, event: int, hidden: int) -> None:
    """Let the seats from which it is not hidden remember an event. Random players need not."""
    if mem[STOPS] & AT_MOVES:
        for seat in range(mem[SEATS]):
            mem[SEEN + seat] = mixed(mem[SEEN + seat], 0 if hidden >> seat & 1 else 2 * event + 1)


@compiled
def new_pile(mem: Memory, items: int, unseen: int) -> int:
    """A pile that some seats never see into."""
    pile = new(mem, PILE, length(mem, items), unseen << 32)
    put_in_pile(mem, pile, items, 0)
    return pile


@compiled
def put_in_pile(mem: Memory, pile: int, more: int, operand: int) -> None:
    """Add an item, or those of a list. All see how many, and those who see the pile see which."""
    several, event = more & KIND >= LIST, 0
    count, hidden = (length(mem, more), veil(mem, more)) if several else (1, 0)
    for index in range(count):
        item = mem[data(mem, more) + index] if several else more
        if item & KIND >= LIST:
            fail(mem, Mistake.WRONG_ITEM, operand, item)
        event, hidden = event + mixed(0, item >> 16), hidden | item & HIDDEN
        push(mem, pile, item & ~(HIDDEN | TRUTH))
    sort(mem, pile, count, False)
    observe(mem, count, 0)
    _changed(mem, pile, event, hidden)


@compiled
def take_from_pile(mem: Memory, pile: int, index: int, hidden: int) -> int:
    """Take out an item. It is hidden from these seats, unless they see the pile."""
    start, count = data(mem, pile), length(mem, pile)
    item = mem[start + index]
    for at in range(start + index, start + count - 1):
        mem[at] = mem[at + 1]
    spend(mem, count // 4)
    mem[(pile >> 32) + LENGTH] = count - 1 << 32
    return int(item | _changed(mem, pile, item >> 16, hidden))


@compiled
def _changed(mem: Memory, pile: int, event: int, hidden: int) -> int:
    header = pile >> 32
    hidden &= int(mem[header + VEIL] >> 32)
    observe(mem, event, hidden)
    mem[header + VEIL] |= hidden
    if length(mem, pile) == 0:
        mem[header + VEIL] &= ~HIDDEN
    return int(hidden)

"""The instructions that concern the players: seating, turns, showing, and the end of a match."""

from bgb_analyse.common import limits
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.language.instructions import Op
from bgb_analyse.language.mistakes import Mistake
from bgb_analyse.machine.memory import (
    AT_CHOICES,
    AT_MOVES,
    CLOCK,
    EACH,
    FIRST_OUT,
    FLOOR,
    HAD_A_TURN,
    HAVE_PLAYED,
    HIDDEN,
    KIND,
    LIST,
    MISSING,
    MOST_MOVES,
    MOVES,
    NONE,
    PLAYER,
    RESTED,
    ROUNDS,
    ROUNDS_FROM_TURNS,
    SCRATCH,
    SEATS,
    SECONDS,
    SECRETS_SHOWN,
    SIZE,
    STAND_IN,
    STILL_IN,
    STOPS,
    THROWS,
    TOP,
    TURNS,
    WAITS,
    WINNERS,
    Memory,
    copy_held,
    fail,
    new,
    push,
    reserve,
)
from bgb_analyse.machine.piles import new_pile, observe, seats_of, unseen_by
from bgb_analyse.machine.values import digest, flatten, secrecy, slot_of


@compiled
def seating(mem: Memory, op: int, player: int) -> int:
    """Who is still in, and who sits next to whom."""
    seats, seat, hidden = mem[SEATS], player >> 32, player & HIDDEN
    if op in (Op.AFTER, Op.BEFORE):
        return next_in(mem, seat, 1 if op == Op.AFTER else -1) << 32 | PLAYER | hidden
    if op == Op.PLAYERS:
        seat = hidden = 0
    result = new(mem, LIST, seats, hidden)
    for further in range(seat + (op == Op.OTHERS), seat + seats):
        other = further - seats if further >= seats else further
        if mem[STILL_IN] >> other & 1:
            push(mem, result, other << 32 | PLAYER)
    return result


@inlined
def next_in(mem: Memory, seat: int, step: int) -> int:
    """The next seat that is still in, going one way or the other."""
    while True:
        seat += step
        seat = 0 if seat == mem[SEATS] else mem[SEATS] - 1 if seat < 0 else seat
        if mem[STILL_IN] >> seat & 1:
            return seat


@inlined
def take_turn(mem: Memory, in_order: bool, passes_on: bool, player: int) -> int:
    """Count a turn, and give whose it is. Turns `in_order` skip those who are out or miss one."""
    seat = player >> 32
    if in_order:
        if passes_on or not mem[STILL_IN] >> seat & 1:
            seat = next_in(mem, seat, 1)
        while mem[MISSING] >> seat & 1:
            mem[MISSING] ^= 1 << seat
            _pass_round(mem, seat)
            seat = next_in(mem, seat, 1)
    _count_wait(mem, seat)
    mem[TURNS] += 1
    if mem[TURNS] > limits.TURNS:
        mem[MOVES] = mem[MOST_MOVES]  # so the next throw or choice cuts the match off
    _pass_round(mem, seat)
    return seat << 32 | PLAYER


@inlined
def _count_wait(mem: Memory, seat: int) -> None:
    """One turn ends as the next begins."""
    waited = mem[HAVE_PLAYED] >> seat & 1
    for count in range(CLOCK):
        now = mem[RESTED + CLOCK * mem[HAVE_PLAYED + 1] + count] = mem[THROWS + count]
        if waited:
            mem[WAITS + 1 + count] += now - mem[RESTED + CLOCK * seat + count]
    mem[WAITS] += waited
    mem[HAVE_PLAYED], mem[HAVE_PLAYED + 1] = mem[HAVE_PLAYED] | 1 << seat, seat


@inlined
def _pass_round(mem: Memory, seat: int) -> None:
    """A round lasts until everyone who is still in has had a turn, or missed one."""
    if mem[ROUNDS_FROM_TURNS]:
        had = mem[HAD_A_TURN] if mem[STILL_IN] & ~mem[HAD_A_TURN] else 0
        mem[ROUNDS], mem[HAD_A_TURN] = mem[ROUNDS] + (had == 0), had | 1 << seat


@compiled
def act(mem: Memory, op: int, a: int, b: int, c: int) -> int:
    """Whatever else happens at the table without a throw or a choice."""
    if op in (Op.TURN, Op.TURN_FROM):
        return take_turn(mem, op == Op.TURN_FROM, False, a)
    if op == Op.NEW_ROUND:
        mem[ROUNDS] += 1
    elif op == Op.MISS_TURN:
        mem[MISSING] |= 1 << (a >> 32) & mem[STILL_IN]
    elif op == Op.SHOW:
        return _show(mem, a, b)
    elif op == Op.KNOW:
        # What was shown stays known where it is kept, unless the place itself is a secret.
        plain = a != b and not (a | b) & HIDDEN and not c & STAND_IN
        if plain and a & KIND in (LIST, EACH) and a >> 32 >= mem[FLOOR]:
            slot, _ = slot_of(mem, a, b)
            mem[slot] &= c | ~HIDDEN
        return c
    elif op == Op.NEW_PILE:
        return new_pile(mem, a, unseen_by(mem, b, 1, 0))
    elif op == Op.NEW_EACH_PILE:
        result = new(mem, EACH, mem[SEATS], 0)
        for seat in range(mem[SEATS]):
            push(mem, result, new_pile(mem, a, unseen_by(mem, b, 1, 1 << seat)))
        return result
    return NONE


@inlined
def _show(mem: Memory, value: int, audience: int) -> int:
    if value & KIND >= LIST and value & HIDDEN:
        slot = reserve(mem, 1)
        mem[slot] = value
        mem[TOP] = copy_held(mem, slot, slot + 1, SIZE, 0)
        value = mem[slot] | STAND_IN
    shown_to = HIDDEN & ~unseen_by(mem, audience, 1, 0)
    if mem[STOPS] & AT_CHOICES and secrecy(mem, value) & shown_to:
        mem[SECRETS_SHOWN] += 1
    if mem[STOPS] & AT_MOVES:
        observe(mem, digest(mem, value, shown_to), secrecy(mem, value & ~shown_to))
    elif value & KIND >= LIST:
        flatten(mem, value, SCRATCH, shown_to)
    return value & ~shown_to


@compiled
def leave(mem: Memory, op: int, who: int) -> bool:
    """Put a player out or name the winners, and say whether the match is over."""
    winners = seats_of(mem, who, 0) if op != Op.LOSE else 0
    if op == Op.WIN and not winners:
        fail(mem, Mistake.EMPTY, 0, 0)
    if op == Op.OUT:
        if mem[STILL_IN] == (1 << mem[SEATS]) - 1:
            for index in range(SECONDS + 1 - TURNS):
                mem[FIRST_OUT + index] = mem[TURNS + index]
        mem[STILL_IN] &= ~winners
        mem[MISSING] &= ~winners
        winners = mem[STILL_IN]
        if winners & winners - 1:
            return False
    mem[WINNERS] = winners
    return True

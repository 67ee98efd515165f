"""Throws and choices: the only instructions with more than one way on.

Each first works out its options. It then takes the driver's `ANSWER`, or picks at random, or stops
to ask and is run again from its start. Options are numbered from 0.
"""

from bgb_analyse.common import limits
from bgb_analyse.common.chance import Streams, below, below_at_once
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.language.instructions import EQUAL, HABIT, UNORDERED, WIDTH, B, D, Op
from bgb_analyse.language.mistakes import Mistake
from bgb_analyse.machine.memory import (
    ALL_WAYS,
    ANSWER,
    ASKS,
    ASKS_THE_OUT,
    AT_CHOICES,
    AT_MOVES,
    AT_ROUNDS,
    AT_THROWS,
    AT_TURNS,
    CLAIMED,
    CLAIMS,
    CLAIMS_OFFERED,
    DECISIONS,
    DICE,
    DICT,
    FORCED,
    HABITUAL,
    HIDDEN,
    KIND,
    LIES,
    LIST,
    MENU,
    MOVER,
    MOVES,
    NONE,
    NUMBER,
    OPTIONS,
    PC,
    SECONDS,
    SECRETIVE,
    STEPS,
    STILL_IN,
    STOPS,
    THROWS,
    UNASKED,
    UNSET,
    WAYS,
    WEIGHTS,
    WHIMS,
    Memory,
    Rows,
    data,
    fail,
    length,
    new,
    push,
    spend,
    veil,
)
from bgb_analyse.machine.piles import observe, take_from_pile, unseen_by
from bgb_analyse.machine.values import (
    clear_marks,
    digest,
    find,
    hide_items,
    marked,
    order,
    secrecy,
    sort,
)
from bgb_analyse.solve.graph import CHANCE

STOPPED = UNSET
"""What a move gives when it has stopped to ask."""
_MOST_FORCED = 12
"""In a row, so that a game in which all must pass for ever is a loop of states."""
_SHORT_MENU = 12
TOO_MANY = 1 << 55
"""Stands for the options of a throw that has this many or more."""


@inlined
def _must_ask(mem: Memory, mover: int, options: int, is_claim: bool) -> bool:
    wanted = AT_MOVES | AT_THROWS if mover == CHANCE else ASKS
    if not mem[STOPS] & wanted or mem[ANSWER] != UNASKED:
        return False
    mem[MOVER], mem[OPTIONS] = mover, options
    # Passing over a forced move keeps a graph small, but might tell others that it was forced.
    asks = options > 1 or is_claim or mem[SECRETIVE] != 0 or mem[FORCED] == _MOST_FORCED
    asks = asks or mem[STOPS] & AT_ROUNDS != 0  # so that what a move costs is its state's alone
    mem[FORCED] = 0 if asks else mem[FORCED] + 1
    return asks


@inlined
def pauses(mem: Memory, op: int) -> bool:
    """Whether to stop before this instruction, for a driver that follows turns or rounds."""
    if not mem[STOPS] & (AT_TURNS * (op == Op.TURN) | AT_ROUNDS * (op == Op.NEW_ROUND)):
        return False
    is_new = mem[ANSWER] == UNASKED
    mem[MOVER], mem[OPTIONS], mem[ANSWER] = CHANCE, 1, UNASKED
    return bool(is_new)


@inlined
def is_real_choice(mem: Memory) -> bool:
    """Whether the machine is asking a player to pick one of several options."""
    return bool(mem[MOVER] != CHANCE and mem[OPTIONS] > 1)


@inlined
def _pick(mem: Memory, streams: Streams, lane: int, options: int) -> int:
    answer = int(mem[ANSWER])
    return answer if 0 <= answer < options else below_at_once(streams, lane, options)


@inlined
def _made(mem: Memory, counter: int, seconds: int, operand: int) -> None:
    if seconds == NONE:
        mem[counter] += 1
    elif seconds < 0:
        fail(mem, Mistake.NEGATIVE, operand, seconds)
    mem[SECONDS] += seconds >> 32
    mem[MOVES] += 1
    mem[ANSWER] = UNASKED


@compiled
def roll(
    mem: Memory, streams: Streams, mode: int, faces: int, times: int, audience: int, seconds: int
) -> int:
    """One face, or a list of them."""
    if faces & KIND == DICT:
        return _roll_by_weights(mem, streams, faces, times, audience, seconds)
    sides = faces >> 32 if faces & KIND == NUMBER else length(mem, faces)
    dice, hidden = 1 if times == NONE else times >> 32, unseen_by(mem, audience, 2, 0)
    if dice < 0:
        fail(mem, Mistake.NEGATIVE, 1, times)
    if sides < 1 and dice:
        fail(mem, Mistake.NEGATIVE if faces & KIND == NUMBER else Mistake.EMPTY, 0, faces)
    if times != NONE:
        return _roll_several(mem, streams, mode, faces, sides, dice, hidden, seconds)
    if _must_ask(mem, CHANCE, sides, False):
        return STOPPED
    if mem[ANSWER] >= 0:
        mem[WAYS], mem[ALL_WAYS] = 1, sides
    face = _face(mem, faces, _pick(mem, streams, DICE, sides), hidden)
    _made(mem, THROWS, seconds, 3)
    return _seen(mem, face, hidden)


@compiled
def _roll_by_weights(
    mem: Memory, streams: Streams, faces: int, times: int, audience: int, seconds: int
) -> int:
    """The options are the faces that weigh anything."""
    count, total, options = length(mem, faces), 0, 0
    weights, hidden = data(mem, faces) + count, unseen_by(mem, audience, 2, 0)
    for at in range(weights, weights + count):
        if mem[at] & KIND != NUMBER or mem[at] < 0:
            fail(mem, Mistake.NO_WEIGHTS, 0, 0)
        total, options = total + (mem[at] >> 32), options + (mem[at] >> 32 > 0)
    if not total or times != NONE:
        fail(mem, Mistake.NO_WEIGHTS, 0, 0)
    if _must_ask(mem, CHANCE, options, False):
        return STOPPED
    given = 0 <= mem[ANSWER] < options
    index, left = -1, mem[ANSWER] if given else below(streams, DICE, total)
    while left >= 0:
        index += 1
        left -= min(mem[weights + index] >> 32, 1 if given else total)
    if given:
        mem[WAYS], mem[ALL_WAYS] = mem[weights + index] >> 32, total
    _made(mem, THROWS, seconds, 3)
    return _seen(mem, _face(mem, faces, index, hidden), hidden)


@inlined
def _face(mem: Memory, faces: int, index: int, hidden: int) -> int:
    if faces & KIND == NUMBER:
        return index + 1 << 32 | hidden
    return int(mem[data(mem, faces) + index] | veil(mem, faces) | hidden)


@inlined
def _seen(mem: Memory, value: int, hidden: int) -> int:
    """What was thrown or chosen is shown to all but these seats."""
    if mem[SECRETIVE] and (mem[STOPS] & AT_MOVES or value & KIND >= LIST):
        observe(mem, digest(mem, value, HIDDEN & ~hidden), hidden)
    return value & ~HIDDEN | hidden


@compiled
def _roll_several(
    mem: Memory,
    streams: Streams,
    mode: int,
    faces: int,
    sides: int,
    dice: int,
    hidden: int,
    seconds: int,
) -> int:
    if dice > limits.SCRIPT_ITEMS:
        fail(mem, Mistake.TOO_MANY_ITEMS, 1, 0)
    unordered, all_ways = mode & UNORDERED, 1
    for _ in range(dice if mem[STOPS] & AT_MOVES else 0):
        all_ways = all_ways * sides if all_ways < TOO_MANY // sides else TOO_MANY
    options = _handfuls(sides, dice) if unordered and 1 < all_ways < TOO_MANY else all_ways
    if dice and _must_ask(mem, CHANCE, options, False):
        return STOPPED
    result = new(mem, LIST, dice, 0)
    if dice and 0 <= mem[ANSWER] < options:
        mem[WAYS], mem[ALL_WAYS] = _set_dice(mem, result, unordered, faces, sides, dice), all_ways
    for _ in range(dice - length(mem, result)):
        push(mem, result, _face(mem, faces, below_at_once(streams, DICE, sides), 0))
    hide_items(mem, result, hidden)
    if unordered and mem[STOPS] & ASKS:
        sort(mem, result, dice, False)
    if dice:
        spend(mem, dice)
        _made(mem, THROWS, seconds, 3)
    if mem[STOPS] & AT_MOVES or faces & KIND != NUMBER:
        _seen(mem, result, hidden)
    return result


@compiled
def _set_dice(mem: Memory, result: int, unordered: int, faces: int, sides: int, dice: int) -> int:
    """Lay out the throw that `ANSWER` numbers, and give the ways in which it can fall."""
    rest, ways, index, alike = mem[ANSWER], 1, 0, 0
    for die in range(dice):
        if unordered:  # count off the handfuls whose lowest remaining die is this face
            while rest >= _handfuls(sides - index, dice - die - 1):
                rest -= _handfuls(sides - index, dice - die - 1)
                index, alike = index + 1, 0
            alike += 1
            ways = ways * (die + 1) // alike
        else:
            index, rest = rest % sides, rest // sides
        push(mem, result, _face(mem, faces, index, 0))
    return ways


@compiled
def _handfuls(sides: int, dice: int) -> int:
    """The ways in which dice can fall, when their order does not count."""
    count = 1
    for die in range(1, dice + 1):
        count = count * (sides + die - 1) // die
    return count


@compiled
def draw(mem: Memory, streams: Streams, pile: int, audience: int, seconds: int) -> int:
    """A random item, taken out of its pile."""
    count = length(mem, pile)
    if count == 0:
        fail(mem, Mistake.EMPTY, 0, 0)
    if _must_ask(mem, CHANCE, count, False):
        return STOPPED
    if mem[ANSWER] >= 0:
        mem[WAYS], mem[ALL_WAYS] = 1, count
    index = _pick(mem, streams, DICE, count)
    _made(mem, THROWS, seconds, 2)
    return take_from_pile(mem, pile, index, unseen_by(mem, audience, 1, 0))


@compiled
def choose(
    mem: Memory,
    streams: Streams,
    op: int,
    player: int,
    options: int,
    honest: int,
    instead: int,
    audience: int,
    seconds: int,
    habit: int,
) -> int:
    """One of the options, or of the moves that claim nothing."""
    seat = player >> 32
    if not (mem[STILL_IN] >> seat & 1 or mem[ASKS_THE_OUT]):
        fail(mem, Mistake.IS_OUT, 0, player)
    claims, count = mem[CLAIMS_OFFERED], mem[OPTIONS]
    if mem[ANSWER] < 0 or not mem[STOPS] & AT_CHOICES:
        if mem[SECRETIVE]:
            _must_know(mem, player, options, honest, instead)
            if habit != NONE and secrecy(mem, habit) >> seat & 1:
                fail(mem, Mistake.HABIT_NOT_KNOWN, HABIT, player)
        claims = mem[CLAIMS_OFFERED] = _offer(mem, options, 0)
        count = _offer(mem, instead, claims) if length(mem, instead) else claims
    if count == 0:
        fail(mem, Mistake.NO_OPTION, 1, player)
    if _must_ask(mem, seat, count, op != Op.CHOOSE):
        return STOPPED
    usual = weigh_habit(mem, habit, count) if mem[HABITUAL] >> seat & 1 else 0
    index = _by_habit(mem, streams, usual) if usual else _pick(mem, streams, WHIMS, count)
    picked = mem[MENU + index]
    if op != Op.CHOOSE and index < claims:
        lie = find(mem, honest, picked)[0] < 0
        for counts in (CLAIMS, CLAIMED + 2 * seat):
            mem[counts] += op == Op.CLAIM
            mem[counts + LIES - CLAIMS] += lie
    _made(mem, DECISIONS, seconds, 5)
    return _seen(mem, picked, unseen_by(mem, audience, 4, 0) & ~(1 << seat))


@compiled
def weigh_habit(mem: Memory, habit: int, options: int) -> int:
    """Write at `WEIGHTS` what a habit gives each option of the menu, and give their total."""
    for option in range(options):
        mem[WEIGHTS + option] = 0
    # A list that is itself an option, such as a pair of squares, is one move.
    total = 0 if habit & KIND in (NONE, DICT) else _weigh(mem, habit, 1, options)
    if not total and habit & KIND >= LIST:
        count = length(mem, habit)
        for at in range(data(mem, habit), data(mem, habit) + count):
            weight = mem[at + count] if habit & KIND == DICT else 1 << 32
            total += _weigh(mem, mem[at], max(weight >> 32, 0) * (weight & KIND == NUMBER), options)
    return total


@inlined
def _weigh(mem: Memory, move: int, weight: int, options: int) -> int:
    for option in range(options):
        if order(mem, mem[MENU + option], move, False)[0] == EQUAL:
            mem[WEIGHTS + option] += weight
            return weight
    return 0


@inlined
def _by_habit(mem: Memory, streams: Streams, total: int) -> int:
    """A habit of one move draws no random number, here or in the quick loop."""
    if mem[ANSWER] >= 0:
        mem[WAYS], mem[ALL_WAYS] = mem[WEIGHTS + mem[ANSWER]], total
        return int(mem[ANSWER])
    index, left = 0, below(streams, WHIMS, total) if total > 1 else 0
    while left >= mem[WEIGHTS + index]:
        index, left = index + 1, left - mem[WEIGHTS + index]
    return index


@compiled
def _must_know(mem: Memory, player: int, options: int, honest: int, instead: int) -> None:
    for operand, offered in enumerate((options, honest, instead), 1):
        if secrecy(mem, offered) >> (player >> 32) & 1:
            fail(mem, Mistake.NOT_KNOWN, operand, player)


@compiled
def offer_again(mem: Memory, code: Rows) -> None:
    """Lay out the menu of the choice in hand, which unpacking a state leaves stale."""
    row = mem[PC] * WIDTH
    mem[OPTIONS] = _offer(mem, mem[code[row + D]], _offer(mem, mem[code[row + B]], 0))


@compiled
def _offer(mem: Memory, items: int, count: int) -> int:
    """Add to the menu each item that is not on it yet."""
    start, end, highest = data(mem, items), MENU + count, TOO_MANY if count else -TOO_MANY
    marking = False
    for at in range(start, start + length(mem, items)):
        item, earlier = mem[at], end - 1
        if item >> 16 > highest and item & KIND < LIST and not marking:  # as most options are
            highest, earlier = item >> 16, MENU - 1
        elif end - MENU > _SHORT_MENU and not count:
            if not marking:
                clear_marks(mem)
                for listed in range(MENU, end):
                    marked(mem, mem[listed], True)
            marking, earlier = True, earlier if marked(mem, item, True) else MENU - 1
        while earlier >= MENU and order(mem, item, mem[earlier], False)[0] != EQUAL:
            earlier -= 1
            mem[STEPS] += earlier & 3 == 0
        if earlier < MENU:
            mem[end], end = item, end + 1
    spend(mem, length(mem, items) // 4)
    return end - MENU

"""What can happen to one player: the moves of a piece, and the gain and loss of counters."""

from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.codes import LAPS, NONE, POSITION
from bgb_analyse.models.track.machine import Match, Setup


@inlined
def is_in(setup: Setup, match: Match, seat: int) -> bool:
    """Whether a player sits here and is still in the match."""
    return seat < setup.players and not match.out >> seat & 1


@inlined
def standing(setup: Setup, match: Match, seat: int) -> int:
    """How well a player is doing: squares travelled, points or lives."""
    held: int = match.counters[seat, setup.ranked_by]
    if setup.ranked_by == POSITION:
        held += match.counters[seat, LAPS] * setup.length
    return held


@compiled
def rivals(setup: Setup, match: Match, seat: int) -> tuple[int, int]:
    """The worst and best standing of the others; a lone player is level with themselves."""
    worst, best = codes.MOST, -1
    for rival in range(setup.players):
        if rival != seat and is_in(setup, match, rival):
            theirs = standing(setup, match, rival)
            worst, best = min(worst, theirs), max(best, theirs)
    if best < 0:
        worst = best = standing(setup, match, seat)
    return worst, best


@compiled
def neighbour(setup: Setup, match: Match, way: int) -> int:
    """The next player in playing order (1) or against it (-1).

    A lone player gets seat 1, where a stand-in listens and nothing can happen to it.
    """
    seat = match.mover
    for _ in range(setup.players - 1):
        seat += way
        seat = 0 if seat == setup.players else setup.players - 1 if seat < 0 else seat
        if not match.out >> seat & 1:
            return seat
    return 1


@compiled
def level_of(setup: Setup, square: int) -> int:
    """The level of a square, from 0. The finish is a level of its own."""
    level = 0
    while level < setup.levels and square >= setup.starts[level + 1]:
        level += 1
    return level


@inlined
def win(match: Match, seat: int) -> None:
    match.ending = codes.WON
    match.winners |= 1 << seat


@inlined
def barred(setup: Setup, match: Match, seat: int) -> bool:
    """Whether a player lacks the counter that the finish asks for."""
    return setup.gate != NONE and match.counters[seat, setup.gate] == 0


@compiled
def place(setup: Setup, match: Match, seat: int, square: int) -> None:
    """Put a piece on a square. Only the mover's piece goes on to play it."""
    if square == setup.length:
        if setup.finish == codes.WRAP or barred(setup, match, seat):
            return
        if setup.top == NONE:
            win(match, seat)
    match.counters[seat, POSITION] = square
    if seat == match.mover:
        match.moved = 1


@compiled
def move(setup: Setup, match: Match, seat: int, steps: int) -> None:
    """Count a piece along the track, as far back as the start or on past the end."""
    square = max(match.counters[seat, POSITION] + steps, 0)
    past = square - setup.length
    if steps == 0:
        return
    if past >= 0 and setup.finish == codes.WRAP:
        _complete_laps(setup, match, seat, square // setup.length)
        square %= setup.length
    elif past >= 0 and barred(setup, match, seat):
        start = setup.starts[setup.levels - 1]
        square = start + past % (setup.length - start)
    elif past > 0:
        if setup.finish == codes.STAND:
            return
        square = 0 if setup.finish == codes.RESTART else setup.length
        if setup.finish == codes.BOUNCE:
            square = max(setup.length - past, 0)
            match.backwards |= seat == match.mover
    place(setup, match, seat, square)


@inlined
def _complete_laps(setup: Setup, match: Match, seat: int, laps: int) -> None:
    if seat == match.mover and setup.lap != NONE:
        match.lapped += laps
    if setup.laps:
        match.counters[seat, LAPS] += laps
        if match.counters[seat, LAPS] >= setup.laps:
            win(match, seat)


@compiled
def square_on_level(setup: Setup, square: int, levels_up: int, matching: bool) -> int:
    """The start of another level, or the square that lies as far round it as this one."""
    level = level_of(setup, square)
    new = min(max(level + levels_up, 0), setup.levels)
    start: int = setup.starts[new]
    if matching:
        size = setup.starts[level + 1] - setup.starts[level]
        start += (square - setup.starts[level]) * (setup.starts[new + 1] - start) // size
    return start


@compiled
def receive(setup: Setup, match: Match, seat: int, counter: int, amount: int) -> int:
    """Add to a counter, up to the most that a player may hold. Return what was added."""
    amount = min(amount, setup.most[counter] - match.counters[seat, counter])
    match.counters[seat, counter] += amount
    if counter == setup.ranked_by and 0 < setup.target <= match.counters[seat, counter]:
        win(match, seat)
    return amount


@compiled
def give_up(setup: Setup, match: Match, seat: int, counter: int, amount: int) -> int:
    """Take from a counter, down to none. Return what was taken."""
    amount = min(amount, match.counters[seat, counter])
    match.counters[seat, counter] -= amount
    if counter == setup.lives and match.counters[seat, counter] == 0:
        match.out |= 1 << seat
    return amount


@inlined
def gain(setup: Setup, match: Match, seat: int, counter: int, amount: int) -> None:
    """Award counters, as far as their supply lasts."""
    if setup.limited[counter] and amount > match.supply[counter]:
        amount = match.supply[counter]
        match.refused |= 1 << counter
    match.supply[counter] -= receive(setup, match, seat, counter, amount) * setup.limited[counter]


@inlined
def lose(setup: Setup, match: Match, seat: int, counter: int, amount: int) -> None:
    """Hand in counters, to the supply or out of play."""
    match.supply[counter] += give_up(setup, match, seat, counter, amount) * setup.returned[counter]


@inlined
def take(setup: Setup, match: Match, seat: int, counter: int, amount: int) -> None:
    """Pass counters from another player to the mover."""
    if seat == match.mover:  # "the leader" may be the mover, who must not lose a last life by it
        return
    room = setup.most[counter] - match.counters[match.mover, counter]
    taken = give_up(setup, match, seat, counter, min(amount, room))
    receive(setup, match, match.mover, counter, taken)

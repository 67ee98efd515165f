"""The rules of play: what each instruction does to a match.

A match rests at a *question*: the start of a go, a throw, a draw or a decision. `advance` gives it
an option and runs on to the next. Nothing here is random and nothing chooses, so sampled matches,
scripted tests, replays and chains all play by these same functions; `odds.py` weighs the options.

The effects of a list run in order. When it runs out, the mover plays the square that they moved
to, if any; then goes again, if told to; and otherwise passes the dice.
"""

from bgb_analyse.common.arrays import Records
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.models.track import codes, pieces
from bgb_analyse.models.track.codes import MISSES, NONE, POSITION
from bgb_analyse.models.track.machine import Board, Instruction, Match, Setup
from bgb_analyse.models.track.pieces import is_in, rivals, standing


@inlined
def advance(board: Board, match: Match, option: int) -> None:
    """Answer the present question, and play on to the next one or to the end of the match."""
    line = board.code[match.at]
    answer(board.setup, match, line, option)
    while match.ending == codes.PLAYING:
        line = board.code[match.at]
        if line.op <= codes.LAST_QUESTION:
            break
        perform(board.setup, board.squares, match, line)


@inlined
def answer(setup: Setup, match: Match, line: Instruction, option: int) -> None:
    """Carry out a question with one of its options."""
    match.at = line.then
    match.hops = 0
    if line.op == codes.THROW:
        match.numbers[codes.THROWN] = setup.faces[option]
        match.numbers[codes.DICE] = setup.patterns[option]
        match.backwards = 0
    elif line.op == codes.DECIDE or line.op == codes.LUCK:
        match.at = line.then if option else line.otherwise
    elif line.op == codes.TURN:
        _begin(setup, match)
    elif line.op == codes.DRAW:
        match.at += option
    elif line.op == codes.SAY:
        match.numbers[codes.SAID] = setup.faces[option]
    else:
        match.other = option
        if line.amount:
            _nominate(setup, match)


@inlined
def perform(setup: Setup, squares: Records, match: Match, line: Instruction) -> None:
    """Carry out an instruction that asks nothing."""
    if line.op == codes.SETTLE:
        _settle(setup, squares, match)
        return
    match.at = line.then
    amount = line.amount * match.numbers[line.source]
    if line.op == codes.TEST:
        if not line.low <= _measure(setup, match, line) <= line.high:
            match.at = line.otherwise
    elif line.op == codes.ADD:
        match.numbers[line.what] = max(match.numbers[line.what] + amount, 0)
    elif line.op > codes.LAST_FLOW:
        _affect_all(setup, match, line, amount)
    else:
        _steer(setup, match, line, amount)


@inlined
def _steer(setup: Setup, match: Match, line: Instruction, amount: int) -> None:
    if line.op == codes.SET:
        match.numbers[line.what] = amount
    elif line.op == codes.GO_AGAIN:
        match.again = 1
    elif line.op == codes.FACE:
        match.other = pieces.neighbour(setup, match, amount)
    elif line.op == codes.STAY:
        match.moved = match.landed = 0
    elif line.op == codes.END_GO:
        match.moved = match.landed = match.again = 0


@inlined
def _measure(setup: Setup, match: Match, line: Instruction) -> int:
    """The quantity that a test holds between two bounds."""
    seat = match.mover if line.who == codes.YOU else match.other
    found: int = seat
    if line.what == codes.A_NUMBER:
        found = match.numbers[line.source]
    elif line.what >= 0:
        found = match.counters[seat, line.what]
    elif line.what == codes.A_PATTERN:
        found = match.numbers[codes.DICE] >> line.amount & 1
    elif line.what == codes.ON_LEVEL or line.what == codes.INTO_LEVEL:
        found = pieces.level_of(setup, match.counters[seat, POSITION])
        if line.what == codes.INTO_LEVEL:
            found = match.counters[seat, POSITION] - setup.starts[found]
    elif line.what != codes.SEAT:
        worst, best = rivals(setup, match, seat)
        found = standing(setup, match, seat) - (best if line.what == codes.LEAD else worst)
    return found


@compiled
def _affect_all(setup: Setup, match: Match, line: Instruction, amount: int) -> None:
    """Apply an effect to all whom it names, as if at once."""
    out_before = match.out
    named = named_by(setup, match, line.who)
    seat = match.mover if line.who == codes.YOU else 0
    while named >> seat:
        if named >> seat & 1:
            if line.op <= codes.SWAP:
                _shift(setup, match, line, seat, amount)
            else:
                _count(setup, match, line, seat, amount)
        seat += 1
    if match.out != out_before and match.ending == codes.PLAYING:
        _look_for_last_standing(setup, match, out_before)


@inlined
def named_by(setup: Setup, match: Match, who: int) -> int:
    """A bit for each player whom an effect names. In a tie nobody leads, or is last."""
    still_in = ((1 << setup.players) - 1) & ~match.out
    if who <= codes.OTHER:
        return still_in & 1 << (match.mover if who == codes.YOU else match.other)
    if who <= codes.EVERYONE_ELSE:
        return still_in if who == codes.EVERYONE else still_in & ~(1 << match.mover)
    named = 0
    for seat in range(setup.players):
        worst, best = rivals(setup, match, seat)
        own = standing(setup, match, seat)
        if own > best if who == codes.LEADER else own < worst:
            named |= 1 << seat
    return still_in & named


@inlined
def _shift(setup: Setup, match: Match, line: Instruction, seat: int, amount: int) -> None:
    if line.op <= codes.REPEAT:
        backwards = line.op == codes.REPEAT and match.backwards
        pieces.move(setup, match, seat, -amount if backwards else amount)
        return
    here, square = match.counters[seat, POSITION], amount
    if line.op == codes.SWAP:
        for counter in (POSITION, codes.LAPS):
            own = match.counters[match.mover, counter]
            match.counters[match.mover, counter] = match.counters[seat, counter]
            match.counters[seat, counter] = own
        match.moved = match.landed = 0
        return
    if line.op != codes.GO_TO:
        square = pieces.square_on_level(setup, here, amount, line.op == codes.MATCHING)
    pieces.place(setup, match, seat, square)


@inlined
def _count(setup: Setup, match: Match, line: Instruction, seat: int, amount: int) -> None:
    if line.op == codes.GAIN:
        pieces.gain(setup, match, seat, line.what, amount)
    elif line.op == codes.LOSE:
        pieces.lose(setup, match, seat, line.what, amount)
    elif line.op == codes.TAKE:
        pieces.take(setup, match, seat, line.what, amount)
    elif line.op == codes.MISS:  # missed goes do not pile up, and missing none is being freed
        match.counters[seat, MISSES] = max(match.counters[seat, MISSES], amount) if amount else 0
    elif line.op == codes.WIN:
        pieces.win(match, seat)
    else:
        match.out |= 1 << seat


@inlined
def _look_for_last_standing(setup: Setup, match: Match, out_before: int) -> None:
    """The last player in wins. The last ones to go out together share the win."""
    everyone = (1 << setup.players) - 1
    still_in = everyone & ~match.out
    if setup.players == 1 and (setup.can_be_won or setup.rounds):
        match.ending = codes.LOST
    elif still_in & (still_in - 1) == 0:
        match.ending = codes.WON
        match.winners = still_in if still_in else everyone & ~out_before


@inlined
def _nominate(setup: Setup, match: Match) -> None:
    """Nobody is nominated again in a go until all the others have been."""
    match.nominated |= 1 << match.other
    if ((1 << setup.players) - 1) & ~(match.nominated | match.out | 1 << match.mover) == 0:
        match.nominated = 0


@compiled
def _settle(setup: Setup, squares: Records, match: Match) -> None:
    """Go on from the end of a list of effects."""
    match.hops += 1
    square = squares[match.counters[match.mover, POSITION]]
    if match.hops > setup.patience:
        match.ending = codes.ENDLESS
    elif not is_in(setup, match, match.mover):
        _pass_the_dice(setup, squares, match)
    elif match.lapped:
        match.lapped -= 1
        match.at = setup.lap
    elif match.moved and square.jump != NONE:
        match.moved = 0
        pieces.place(setup, match, match.mover, square.jump)
    elif match.moved or match.landed:
        met = NONE
        if match.moved and setup.landing != NONE and not square.shared:
            met = _company(setup, match)
        match.moved = match.landed = 0
        match.at = square.entry
        if met != NONE:
            match.other, match.landed, match.at = met, 1, setup.landing
    elif match.again:
        _begin(setup, match)
    else:
        _pass_the_dice(setup, squares, match)


@compiled
def _company(setup: Setup, match: Match) -> int:
    """The next player in playing order who stands on the mover's square, if any."""
    square = match.counters[match.mover, POSITION]
    for step in range(1, setup.players):
        seat = (match.mover + step) % setup.players
        if match.counters[seat, POSITION] == square and is_in(setup, match, seat):
            return seat
    return NONE


@inlined
def _forget(match: Match) -> None:
    """Drop what a throw leaves behind, so that equal positions are equal records."""
    for number in range(codes.ONE + 1, codes.NUMBERS):
        match.numbers[number] = 0
    match.moved = match.landed = match.lapped = match.again = match.backwards = match.other = 0


@compiled
def _begin(setup: Setup, match: Match) -> None:
    """Start a go, or a further throw in the same go."""
    _forget(match)
    square = match.counters[match.mover, POSITION]
    match.numbers[codes.ORIGIN] = square
    match.other = pieces.neighbour(setup, match, 1)
    match.at = setup.top if square == setup.length and setup.top != NONE else setup.turn


@compiled
def _pass_the_dice(setup: Setup, squares: Records, match: Match) -> None:
    """Find the next player who can have a go."""
    _forget(match)
    match.at = match.nominated = match.hops = stuck = 0
    if setup.gate_can_shut and match.supply[setup.gate] == 0 and _all_shut_out(setup, match):
        stuck = setup.players
    while stuck < setup.players or setup.rounds:
        match.mover += 1
        if match.mover == setup.players:
            match.mover = 0
            if 0 < setup.rounds <= match.rounds_begun:
                _end_on_standings(setup, match)
                return
            match.rounds_begun += 1
        seat = match.mover
        if not is_in(setup, match, seat):
            stuck += 1
        elif match.counters[seat, MISSES]:
            match.counters[seat, MISSES] -= 1
            stuck = 0
        elif squares[match.counters[seat, POSITION]].holds and _company(setup, match) == NONE:
            stuck += 1
        else:
            return
    match.ending = codes.DEADLOCK


@inlined
def _all_shut_out(setup: Setup, match: Match) -> bool:
    shut_out = 0
    for seat in range(setup.players):
        below = match.counters[seat, POSITION] < setup.length
        shut_out += below and pieces.barred(setup, match, seat)
    return shut_out == setup.players


@inlined
def _end_on_standings(setup: Setup, match: Match) -> None:
    """The best standing wins when the rounds run out, but a lone player has missed any goal."""
    if setup.players == 1 and setup.can_be_won:
        match.ending = codes.LOST
        return
    for seat in range(setup.players):
        _, best = rivals(setup, match, seat)
        if is_in(setup, match, seat) and standing(setup, match, seat) >= best:
            pieces.win(match, seat)

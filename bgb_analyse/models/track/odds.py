"""The chance of each option at a question. Matches sample these odds; chains list them.

A strategy is a table that is looked up by a player's *view*, and `inclination` is the only code
that reads one. So a strategy sees these four things and nothing else:

    to go    how far the player is from the goal; with a fixed number of rounds, the rounds left
    rival    how far the best rival, or the player who speaks to them, is from the goal; with no
             goal, how far ahead that rival is
    held     how many the player holds of the watched counter
    number   the player's own throw or running total, or the number claimed to them

Each is cut to the table's size, so a dimension of 1 is ignored.
"""

from bgb_analyse.common.arrays import Floats
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.machine import Instruction, Match, Plans, Setup
from bgb_analyse.models.track.pieces import is_in, rivals, standing


@inlined
def weigh(setup: Setup, plans: Plans, match: Match, line: Instruction, odds: Floats) -> int:
    """Fill `odds` with the chance of each option, some perhaps 0, and return their number."""
    if line.op == codes.THROW:
        for outcome in range(setup.outcomes):
            odds[outcome] = setup.chances[outcome]
        return setup.outcomes
    if line.op == codes.TURN or line.op == codes.DRAW:
        for card in range(line.amount):
            odds[card] = 1 / line.amount
        return line.amount
    yes = line.chance if line.op == codes.LUCK else inclination(setup, plans, match, line)
    if line.op == codes.PICK:
        return _weigh_seats(setup, match, line, yes, odds)
    if line.op == codes.SAY:
        return _weigh_lies(setup, match, yes, odds)
    odds[0], odds[1] = 1 - yes, yes
    return 2


@inlined
def decider(match: Match, line: Instruction) -> int:
    """The seat to whom a question is put."""
    return match.mover if line.who == codes.YOU else match.other


@inlined
def inclination(setup: Setup, plans: Plans, match: Match, line: Instruction) -> float:
    """The chance that the deciding player says yes."""
    seat, decision, layout = decider(match, line), line.what, plans.layout
    if layout[seat, decision, 5] == 1:
        return float(plans.chances[layout[seat, decision, 0]])
    own = standing(setup, match, seat)
    to_go = setup.goal - own if setup.goal else setup.rounds - match.rounds_begun
    cell = _cut(to_go, layout[seat, decision, 1])
    size = layout[seat, decision, 2]
    if size > 1:
        best = standing(setup, match, match.mover)
        if line.who == codes.YOU:
            _, best = rivals(setup, match, seat)
        cell = cell * size + _cut(setup.goal - best if setup.goal else best - own, size)
    size = layout[seat, decision, 3]
    cell = cell * size + _cut(match.counters[seat, setup.watched], size)
    size = layout[seat, decision, 4]
    cell = cell * size + _cut(match.numbers[line.source], size)
    chance: float = plans.chances[layout[seat, decision, 0] + cell]
    return chance


@inlined
def _cut(index: int, size: int) -> int:
    return min(max(index, 0), size - 1)


@compiled
def _weigh_seats(setup: Setup, match: Match, line: Instruction, aim: float, odds: Floats) -> int:
    """With chance `aim` pick the best placed of those who may be picked; else any of them."""
    if setup.players == 1:
        odds[0], odds[1] = 0.0, 1.0
        return 2
    barred = 1 << match.mover
    if line.amount and ((1 << setup.players) - 1) & ~(match.nominated | match.out | barred):
        barred |= match.nominated
    free, best, leaders = 0, -1, 0
    for seat in range(setup.players):
        odds[seat] = -1.0
        if is_in(setup, match, seat) and not barred >> seat & 1:
            theirs = standing(setup, match, seat)
            odds[seat] = theirs
            free += 1
            leaders = 1 if theirs > best else leaders + (theirs == best)
            best = max(best, theirs)
    for seat in range(setup.players):
        aimed = aim / leaders if odds[seat] == best else 0.0
        odds[seat] = (1 - aim) / free + aimed if odds[seat] >= 0 else 0.0
    return setup.players


@compiled
def _weigh_lies(setup: Setup, match: Match, boast: float, odds: Floats) -> int:
    """With chance `boast` claim the highest throw; else a higher one, as often as dice give it."""
    higher = 0.0
    for outcome in range(setup.outcomes):
        is_higher = setup.faces[outcome] > match.numbers[codes.THROWN]
        odds[outcome] = setup.chances[outcome] if is_higher else 0.0
        higher += odds[outcome]
    for outcome in range(setup.outcomes):
        odds[outcome] *= (1 - boast) / higher
    odds[setup.outcomes - 1] += boast
    return setup.outcomes

"""A program as the arrays that kernels run, for one size of table."""

from collections.abc import Sequence

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Ints, Records
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.machine import Board, Instruction, Match, Setup, Square, records
from bgb_analyse.models.track.program import Program

_TURNS_SHOWN = 50
"""How long to play a match that cannot end."""


def make_board(program: Program, players: int) -> Board:
    """Lay the program out in records."""
    code = records(Instruction, len(program.steps))
    for field in code.dtype.names or ():
        code[field] = [getattr(step, field) for step in program.steps]
    return Board(_setup(program, players), code, _squares(program))


def opening(program: Program, players: int) -> Records:
    """An array that holds one `Match`, at the start of the first go."""
    rules = program.rules
    matches = records(Match, 1)
    match: Match = matches[0]
    match.rounds_begun = match.numbers[codes.ONE] = 1
    match.counters[:players, codes.POSITION] = _by_seat(rules.start, players)
    for index, counter in enumerate(rules.counters, codes.FIRST_COUNTER):
        match.counters[:players, index] = dealt = _by_seat(counter.start, players)
        match.supply[index] = max((counter.supply or 0) - sum(dealt), 0)
    return matches


def as_cells(matches: Records) -> Ints:
    """The same memory as a table of whole numbers, with a row for each match."""
    return matches.view(np.int64).reshape(len(matches), -1)


def cells_of(field: str) -> Ints:
    """The columns of `as_cells` that hold a field of `Match`, in the field's own shape."""
    numbered = records(Match, 1)
    as_cells(numbered)[0] = np.arange(numbered.itemsize // 8)
    return np.asarray(numbered[field][0])


def _by_seat(amounts: Sequence[int], players: int) -> list[int]:
    return [amounts[min(seat, len(amounts) - 1)] for seat in range(players)]


def _setup(program: Program, players: int) -> Setup:
    rules, layout = program.rules, program.rules.layout
    setup: Setup = records(Setup, 1)[0]
    setup.players, setup.length, setup.finish = players, layout.length, codes.FINISHES[rules.finish]
    setup.laps, setup.rounds, setup.target = rules.laps, rules.rounds, rules.target
    setup.goal, setup.ranked_by, setup.gate = rules.goal, rules.ranked_by, rules.gate
    setup.can_be_won = bool(rules.goal) or program.uses(codes.WIN)
    setup.lives, setup.watched = rules.counter("lives"), rules.watched
    setup.turn, setup.top = program.turn, program.top
    setup.lap, setup.landing = program.lap, program.landing
    setup.patience = 1000 + 4 * layout.length
    setup.most_turns = limits.TURNS if program.can_end else _TURNS_SHOWN
    setup.levels = len(layout.starts)
    setup.starts[: setup.levels + 2] = [*layout.starts, layout.length, layout.length + 1]
    setup.outcomes = len(program.outcomes)
    setup.even_chances = len({outcome.chance for outcome in program.outcomes}) == 1
    for index, outcome in enumerate(program.outcomes):
        setup.faces[index], setup.chances[index] = outcome.face, outcome.chance
        setup.patterns[index] = outcome.patterns
    for index, counter in enumerate(rules.counters, codes.FIRST_COUNTER):
        setup.most[index] = counter.most
        setup.limited[index] = counter.supply is not None
        setup.returned[index] = counter.supply is not None and counter.returned
    if rules.gate != codes.NONE and setup.limited[rules.gate]:
        setup.gate_can_shut = program.ends_only_at_the_finish
    return setup


def _squares(program: Program) -> Records:
    layout = program.rules.layout
    kinds = np.array(layout.kind_of)
    squares = records(Square, len(kinds))
    squares["entry"] = np.array(program.entries)[kinds]
    squares["holds"] = np.isin(kinds, list(program.holding))
    squares["jump"] = codes.NONE
    squares["jump"][list(layout.jumps)] = list(layout.jumps.values())
    squares["shared"][[*layout.shared, layout.length]] = 1
    if program.top != codes.NONE:
        squares["entry"][layout.length] = program.top
    return squares

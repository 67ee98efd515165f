"""Every question that a lone player can meet, with all its options: a decision process.

It only suggests ways of playing, so it may simplify: supplies never run out, and nobody holds
more than a few spare counters.
"""

from dataclasses import dataclass

import numpy as np

from bgb_analyse.common.arrays import Floats, Ints, Records
from bgb_analyse.common.kernels import kernel
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.board import as_cells, make_board, opening
from bgb_analyse.models.track.chains.relevance import live_numbers
from bgb_analyse.models.track.engine import advance
from bgb_analyse.models.track.machine import Board, Plans
from bgb_analyse.models.track.odds import weigh
from bgb_analyse.models.track.plans import Plan, always, seat_plans
from bgb_analyse.models.track.program import Program

SPARE = 3
"""How many of a counter, beyond their start, a lone player may hold."""

_MOST_STATES = 40_000
_MOST_STEPS = 400_000
_MOST_VIEWS = 500_000
"""Advice is a table by distance and number, however few of those views can arise."""


@dataclass(frozen=True)
class Process:
    """States, each a `Match` at a question or an ending, and the steps between them."""

    program: Program
    board: Board
    states: Records
    sources: Ints
    options: Ints
    targets: Ints

    def chances(self, player: Plan, table: Plan) -> Floats:
        """The chance of each step, when a stand-in with the table's plan listens."""
        plans = seat_plans(self.program, [player, table])
        odds = step_all(self.board, plans, self.states, np.full(len(self.states), codes.NONE))
        return odds[self.sources, self.options]


def explore(program: Program) -> Process | None:
    """List the states breadth first, or give `None` if there are too many."""
    board, found = make_board(program, 1), [opening(program, 1)]
    spare = np.arange(codes.COUNTERS) != board.setup.ranked_by
    most = np.minimum(board.setup.most, found[0]["counters"][0, 0] + SPARE)
    board.setup.most[spare] = most[spare]
    board.setup.limited[:] = board.setup.returned[:] = board.setup.gate_can_shut = 0
    plans = seat_plans(program, [dict.fromkeys(program.decisions, always(0.5))] * 2)
    live, odds = live_numbers(program), np.ones((1, 1))
    numbers = {_keys(found[0])[0]: 0}
    steps: list[Ints] = []
    while odds.any():
        stop_if_abandoned()
        parents, options = np.nonzero(odds)
        if (
            len(numbers) > _MOST_STATES
            or len(parents) + sum(s.shape[1] for s in steps) > _MOST_STEPS
        ):
            return None
        children, known = found[-1][parents], len(numbers)
        odds = step_all(board, plans, children, options)
        _tidy(children, live, program)
        targets = np.array([numbers.setdefault(key, len(numbers)) for key in _keys(children)])
        steps.append(np.stack([known - len(found[-1]) + parents, options, targets]))
        distinct, first = np.unique(targets, return_index=True)
        new = first[distinct >= known]
        found.append(children[new])
        odds = odds[new]
    states = np.concatenate([as_cells(part) for part in found if len(part)]).view(found[0].dtype)
    states = states[:, 0]
    looked_at = states["numbers"][np.arange(len(states)), board.code["source"][states["at"]]]
    if (program.rules.goal + 1) * (looked_at.max() + 1) > _MOST_VIEWS:
        return None
    return Process(program, board, states, *np.concatenate(steps, axis=1))


def step_all(board: Board, plans: Plans, matches: Records, options: Ints) -> Floats:
    """Give each match its option, unless that is NONE, and weigh the question that follows."""
    width = max(
        2,
        board.setup.outcomes,
        board.setup.players,
        board.code["amount"][board.code["op"] == codes.DRAW].max(initial=0),
    )
    odds = np.zeros((len(matches), width))
    _step_all(board, plans, matches, np.ascontiguousarray(options), odds)
    return odds


@kernel
def _step_all(board: Board, plans: Plans, matches: Records, options: Ints, odds: Floats) -> None:
    for index in range(len(matches)):
        match = matches[index]
        if options[index] != codes.NONE:
            advance(board, match, options[index])
        if match.ending == codes.PLAYING:
            weigh(board.setup, plans, match, board.code[match.at], odds[index])


def _tidy(matches: Records, live: Ints, program: Program) -> None:
    """Forget all that has no bearing on what is to come."""
    matches["hops"] = matches["rounds_begun"] = 0
    matches["numbers"] *= live[matches["at"], None] >> np.arange(codes.NUMBERS) & 1
    totals = matches["numbers"][:, codes.TOTAL]
    np.minimum(totals, program.rules.goal + 1, out=totals)


def _keys(matches: Records) -> list[int]:
    cells = as_cells(matches)
    mixers = np.random.default_rng(0).integers(-(2**62), 2**62, cells.shape[1])
    keys: list[int] = (cells @ mixers).tolist()
    return keys

"""One stage for two as a linear programme (Koller, Megiddo and von Stengel).

The payoffs A are seat 1's win chances at the exits. There is a variable x for each of seat 1's
slots, and v for each of seat 2's choices and for the root. Maximise the root's v, subject to:

- at each of seat 1's choices, the slots' x add up to at most the x before, which is 1 at the root;
- at each of seat 2's slots, its choice's v is at most Aᵀx plus the v of the choices that follow.

Inequalities will do because no payoff is negative. The duals of the second kind are seat 2's play.
"""

from typing import NamedTuple

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.kernels import compiled, kernel
from bgb_analyse.solve.simplex import GOAL, UNIT, Programme, Tableau, simplex
from bgb_analyse.solve.solution import UnsolvableGameError
from bgb_analyse.solve.stages import NO_MOVE, ROUNDING, Play, Stages

_MOST_CELLS = 100_000
"""Of a tableau. Beyond about this many, HiGHS is faster."""
_TOLERANCES = {"primal_feasibility_tolerance": 1e-10, "dual_feasibility_tolerance": 1e-10}
_LEFT_OUT = -1


class Workspace(NamedTuple):
    """Room for the programme of any one stage."""

    line: Ints
    """By slot: its column if it is seat 1's, or else its row."""
    programme: Programme
    tableau: Tableau


def workspace(stages: Stages) -> Workspace:
    """Enough for the largest stage."""
    slots = stages.first_slot[stages.first_choice]
    lines = 2 + np.diff(slots + stages.first_choice).max(initial=0)
    entries = lines + np.diff(stages.first_exit).max(initial=0)
    row, column = np.empty((2, entries), np.int32)
    basic, resting = np.empty((2, lines), np.int32)
    return Workspace(
        np.zeros(len(stages.lie), np.int32),
        Programme(row, column, np.empty(entries), np.empty(lines), np.empty(lines)),
        Tableau(np.empty(_MOST_CELLS), basic, resting),
    )


@compiled
def by_simplex(stages: Stages, stage: int, play: Play, wins: Floats, room: Workspace) -> bool:
    """Write what should be the stage's equilibrium into the plan, if the stage is small."""
    rows, columns, entries = _write(stages, stage, play, wins, room)
    solved = simplex(room.programme, rows, columns, entries, room.tableau)
    if solved:
        _adopt(stages, stage, play, room)
    return solved


def by_highs(stages: Stages, stage: int, play: Play, wins: Floats) -> None:
    """Write the stage's equilibrium into the plan."""
    room = workspace(stages)
    rows, columns, entries = _write(stages, stage, play, wins, room)
    row, column, entry, primal, dual = room.programme
    matrix = sparse.csr_array((entry[:entries], (row[:entries], column[:entries])), (rows, columns))
    goal, bounds = np.eye(1, columns, GOAL)[0], np.eye(1, rows, UNIT)[0]
    answer = linprog(-goal, matrix, bounds, options=_TOLERANCES)
    if not answer.success:
        raise UnsolvableGameError("its linear programme could not be solved")
    primal[:columns], dual[:rows] = answer.x, -answer.ineqlin.marginals
    _adopt(stages, stage, play, room)


@kernel
def _write(
    stages: Stages, stage: int, play: Play, wins: Floats, room: Workspace
) -> tuple[int, int, int]:
    """Fill in the programme, and count its rows, columns and entries."""
    line, programme = room.line, room.programme
    entries = _put(programme, 0, UNIT, line[NO_MOVE], 1.0)
    entries = _put(programme, entries, line[NO_MOVE], GOAL, 1.0)
    rows = columns = 2
    for choice in range(stages.first_choice[stage], stages.first_choice[stage + 1]):
        slots = range(stages.first_slot[choice], stages.first_slot[choice + 1])
        if stages.seat[choice] == 0:
            entries = _put(programme, entries, rows, line[stages.before[choice]], -1.0)
            for slot in slots:
                line[slot] = _LEFT_OUT if play.barred[slot] else columns
                entries = _put(programme, entries, rows, line[slot], 1.0)
                columns += not play.barred[slot]
            rows += 1
        else:
            entries = _put(programme, entries, line[stages.before[choice]], columns, -1.0)
            for slot in slots:
                line[slot] = _LEFT_OUT if play.barred[slot] else rows
                entries = _put(programme, entries, line[slot], columns, 1.0)
                rows += not play.barred[slot]
            columns += 1
    # Stretching the payoffs to run from 0 to 1 changes no equilibrium, and keeps their precision.
    exits = range(stages.first_exit[stage], stages.first_exit[stage + 1])
    least, most = 1.0, 0.0
    for way_out in exits:
        win = wins[stages.place[way_out]]
        least, most = min(least, win), max(most, win)
    for way_out in exits:
        payoff = (wins[stages.place[way_out]] - least) / max(most - least, ROUNDING)
        row, column = line[stages.last[way_out, 1]], line[stages.last[way_out, 0]]
        entries = _put(programme, entries, row, column, -stages.chance[way_out] * payoff)
    return rows, columns, entries


@compiled
def _put(programme: Programme, index: int, row: int, column: int, entry: float) -> int:
    programme.row[index], programme.column[index], programme.entry[index] = row, column, entry
    return index + (row != _LEFT_OUT and column != _LEFT_OUT)


@kernel
def _adopt(stages: Stages, stage: int, play: Play, room: Workspace) -> None:
    """Turn the answer into chances. A choice that it never reaches is played as it was."""
    for choice in range(stages.first_choice[stage], stages.first_choice[stage + 1]):
        answer = room.programme.dual if stages.seat[choice] else room.programme.primal
        slots = range(stages.first_slot[choice], stages.first_slot[choice + 1])
        total = 0.0
        for slot in slots:
            play.reach[slot] = 0 if play.barred[slot] else max(answer[room.line[slot]], 0.0)
            total += play.reach[slot]
        if total > ROUNDING:
            for slot in slots:
                play.plan[slot] = play.reach[slot] / total

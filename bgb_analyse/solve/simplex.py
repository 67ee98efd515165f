"""The simplex method on a dense tableau, for programmes so small that calling HiGHS would cost
a hundred times as much as solving them.

It maximises one variable subject to Ax ≤ b and x ≥ 0, where b is 1 in one row and 0 in the rest.
So the origin is a vertex to start from, and a very degenerate one. Pivots are therefore chosen by a
slightly perturbed b, and the answer is read from the true one. The caller must check that answer.
"""

from typing import NamedTuple

from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.kernels import compiled

GOAL = UNIT = 1
"""The variable to maximise, and the row in which b is 1."""

_NUDGE = 1e-10
_GOLDEN = 0.6180339887498949
_LEAST_GAIN, _LEAST_PIVOT = 1e-13, 1e-9
_PIVOTS_A_LINE = 5


class Programme(NamedTuple):
    """Room for the matrix A, as entries that add up where they repeat, and for the answer."""

    row: Ints
    column: Ints
    entry: Floats
    primal: Floats
    dual: Floats


class Tableau(NamedTuple):
    """Room to pivot in. A variable is named by its column of A, and a slack by `~row`."""

    cells: Floats
    """A, then b and the perturbed b as two more columns, and the costs as one more row."""
    basic: Ints
    """By row: a name."""
    resting: Ints
    """By column: a name."""


@compiled
def simplex(programme: Programme, rows: int, columns: int, entries: int, room: Tableau) -> bool:
    """Fill in `primal` and `dual`, unless the room is too small or the pivots run astray."""
    width = columns + 2
    if (rows + 1) * width > len(room.cells):
        return False
    _lay_out(programme, rows, columns, entries, room)
    cells = room.cells
    for _ in range(_PIVOTS_A_LINE * (rows + columns)):
        entering, gain = -1, _LEAST_GAIN
        for column in range(columns):
            if -cells[rows * width + column] > gain:
                entering, gain = column, -cells[rows * width + column]
        if entering < 0:
            _read_off(programme, rows, columns, room)
            return True
        leaving, step = -1, 1 / _LEAST_GAIN
        for row in range(rows):
            pivot, slack = cells[row * width + entering], cells[row * width + columns + 1]
            if pivot > _LEAST_PIVOT and slack < step * pivot:
                leaving, step = row, slack / pivot
        if leaving < 0:
            break
        _pivot(cells, rows, width, leaving, entering)
        room.basic[leaving], room.resting[entering] = room.resting[entering], room.basic[leaving]
    return False


@compiled
def _lay_out(programme: Programme, rows: int, columns: int, entries: int, room: Tableau) -> None:
    cells, width = room.cells, columns + 2
    for cell in range((rows + 1) * width):
        cells[cell] = 0
    for index in range(entries):
        cells[programme.row[index] * width + programme.column[index]] += programme.entry[index]
    for row in range(rows):
        room.basic[row] = ~row
        cells[row * width + columns] = row == UNIT
        cells[row * width + columns + 1] = (row == UNIT) + _NUDGE * (1 + row * _GOLDEN % 1)
    for column in range(columns):
        room.resting[column] = column
    cells[rows * width + GOAL] = -1


@compiled
def _pivot(cells: Floats, rows: int, width: int, leaving: int, entering: int) -> None:
    lead = cells[leaving * width : (leaving + 1) * width]
    scale, lead[entering] = 1 / lead[entering], 1
    for column in range(width):
        lead[column] *= scale
    for row in range(rows + 1):
        factor = cells[row * width + entering]
        if factor and row != leaving:
            line = cells[row * width : (row + 1) * width]
            line[entering] = 0
            for column in range(width):
                line[column] -= factor * lead[column]


@compiled
def _read_off(programme: Programme, rows: int, columns: int, room: Tableau) -> None:
    width = columns + 2
    for row in range(rows):
        name = room.basic[row]
        if name >= 0:
            programme.primal[name] = room.cells[row * width + columns]
        else:
            programme.dual[~name] = 0
    for column in range(columns):
        name = room.resting[column]
        if name >= 0:
            programme.primal[name] = 0
        else:
            programme.dual[~name] = room.cells[rows * width + column]

"""Solve (I - Q) x = b for the steps Q of a chain, by the method that suits its graph.

Sparse LU is best when the graph is small, has only short loops, or is long and thin like one piece
on a track. On a wide graph, like several pieces together, its factors fill in. There the states are
put in an order in which most steps lead forwards, and a Gauss-Seidel sweep in that order
preconditions BiCGSTAB. If every step leads forwards, one sweep is the answer. A huge graph is first
tried with plain sweeps, one loop at a time, since many loops then stay in the processor's cache.
"""

from collections.abc import Callable
from functools import cache
from typing import Any

import numpy as np
from scipy import sparse
from scipy.sparse.csgraph import breadth_first_order, connected_components
from scipy.sparse.linalg import LinearOperator, bicgstab, splu

from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.kernels import kernel
from bgb_analyse.common.threads import stop_if_abandoned

Solver = Callable[[Floats, str], Floats]
"""Given b, or several as columns, and "N" for the system or "T" for its transpose."""

_TINY, _SMALL = 4_000, 40_000
"""Steps that LU takes in a moment, and in under a second, however they are joined."""
_SHORT_LOOP = 200
"""In a forward order, factors fill in only around loops."""
_HUGE = 3_000_000
"""Steps beyond which BiCGSTAB spends its time waiting for memory."""
_LOOP_SWEEPS = 200
_LONG = 400
"""A graph is long and thin if some state is this many steps from the first."""
_RESIDUAL = 1e-11
_ITERATIONS = 150
_RESTARTS = 4
_PLAIN_SWEEPS = 3


class UnsolvedError(InputError):
    """A chain that comes so near to never ending that floating point cannot solve it."""

    def __init__(self) -> None:
        super().__init__("Matches are too long for the chain to be solved. Shorten the game.")


def solver(steps: Any, *, often: bool = False) -> Solver:
    """Prepare to solve for a CSR array of steps, which must hold no trap. Factors that take longer
    to find are worth it if they will be used `often`."""
    order, loops = forward_order(steps)
    largest_loop = np.diff(loops).max()
    small = steps.nnz <= (_SMALL if often else _TINY)
    if largest_loop > _SHORT_LOOP and (small or _is_long(steps)):
        return _by_factors(steps, "COLAMD")
    ordered = steps[order][:, order]
    factored = largest_loop <= _SHORT_LOOP and (largest_loop > 1 or steps.nnz <= _SMALL)
    in_order = _by_factors(ordered, "NATURAL") if factored else _by_sweeps(ordered)
    if not factored and steps.nnz > _HUGE:
        in_order = _by_loops(ordered, loops, in_order)

    def solve(right: Floats, how: str) -> Floats:
        found = np.empty(right.shape)
        found[order] = in_order(right[order], how)
        return found

    return solve


def forward_order(steps: Any) -> tuple[Ints, Ints]:
    """An order in which only steps within a loop lead backwards, and where in it each loop begins
    and the last ends. A loop is a strongly connected component, so it may be a single state."""
    # Components are numbered as a depth-first search leaves them, so the last comes first.
    _, component = connected_components(steps, connection="strong")
    states = np.arange(len(component))
    if steps.nnz > _HUGE:
        # In reverse postorder few steps lead backwards even within a loop, which saves sweeps.
        path, cursor = np.empty_like(states), np.full_like(states, -1)
        _reverse_postorder(steps.indptr, steps.indices, path, cursor, states)
    order = states[np.argsort(-component[states], kind="stable")]
    return order, np.append(0, np.bincount(component)[::-1].cumsum())


def _is_long(steps: Any) -> bool:
    reached, before = breadth_first_order(steps, 0)
    state = reached[-1]
    for _ in range(_LONG):
        if state == 0:
            return False
        state = before[state]
    return True


def _by_factors(steps: Any, ordering: str) -> Solver:
    # I - Q is diagonally dominant, so its own diagonal makes stable pivots.
    matrix = (sparse.eye_array(steps.shape[0], format="csr") - steps).T
    try:
        factors = splu(matrix, ordering, diag_pivot_thresh=0, relax=1, panel_size=2)
    except RuntimeError:
        raise UnsolvedError from None
    return lambda right, how: np.asarray(factors.solve(right, "N" if how == "T" else "T"))


def _by_loops(steps: Any, loops: Ints, otherwise: Solver) -> Solver:
    too_slow = False

    def solve(right: Floats, how: str) -> Floats:
        nonlocal too_slow
        if how == "T":
            matrix, rows, bounds = steps.T.tocsr(), np.arange(loops[-1]), loops
        else:
            matrix, rows, bounds = steps, np.arange(loops[-1])[::-1], loops[-1] - loops[::-1]
        indices = (each.astype(np.uint32) for each in (rows, matrix.indptr, matrix.indices))
        system = *indices, matrix.data
        columns = np.array(right.T, float, order="C", ndmin=2)
        found = np.zeros(columns.shape)
        for column, solution in zip(columns, found, strict=True):
            stop_if_abandoned()
            too_slow = too_slow or not _settle(system, bounds, column, solution)
        return otherwise(right, how) if too_slow else found.T.reshape(right.shape)

    return solve


def _by_sweeps(steps: Any) -> Solver:
    @cache
    def system(how: str) -> Callable[[Floats], Floats]:
        return _iteration(steps.T.tocsr() if how == "T" else steps, upwards=how == "T")

    def solve(right: Floats, how: str) -> Floats:
        try:
            return np.apply_along_axis(system(how), 0, right)
        except UnsolvedError:
            if steps.nnz > _SMALL:
                raise
        return _by_factors(steps, "COLAMD")(right, how)

    return solve


def _iteration(steps: Any, *, upwards: bool) -> Callable[[Floats], Floats]:
    """With S the steps that a sweep follows and B the rest, solve (I - B (I - S)⁻¹) y = b."""
    swept = sparse.tril(steps, -1, "csr") if upwards else sparse.triu(steps, 1, "csr")
    rest = steps - swept
    rows = np.arange(steps.shape[0])[:: 1 if upwards else -1].astype(np.uint32)
    starts, columns = swept.indptr.astype(np.uint32), swept.indices.astype(np.uint32)

    def sweep(right: Floats) -> Floats:
        stop_if_abandoned()
        found = np.array(right, float)
        _sweep(rows, starts, columns, swept.data, found)
        return found

    operator = LinearOperator(steps.shape, lambda y: y - rest @ sweep(y), dtype=float)

    def solve(right: Floats) -> Floats:
        if not rest.nnz:
            return sweep(right)
        found = right
        for _ in range(_RESTARTS):
            # BiCGSTAB breaks down on a residual with few entries, so plain sweeps spread it first.
            for _ in range(_PLAIN_SWEEPS):
                found = right + rest @ sweep(found)
            size = float(np.linalg.norm(found)) or 1
            found = (
                size
                * bicgstab(
                    operator,
                    right / size,
                    found / size,
                    rtol=0,
                    atol=_RESIDUAL,
                    maxiter=_ITERATIONS,
                )[0]
            )
            solution = sweep(found)
            if np.linalg.norm(right + rest @ solution - found) <= 10 * _RESIDUAL * np.linalg.norm(
                found
            ):
                return solution
        raise UnsolvedError

    return solve


@kernel
def _sweep(rows: Ints, starts: Ints, columns: Ints, chances: Floats, found: Floats) -> None:
    """Unsigned indices spare numba its check for negative ones."""
    for row in rows:
        total = found[row]
        for entry in range(starts[row], starts[row + 1]):
            total += chances[entry] * found[columns[entry]]
        found[row] = total


@kernel
def _settle(system: tuple[Any, ...], loops: Ints, right: Floats, found: Floats) -> bool:
    """Sweep each loop in turn until it stands still. Returns whether they all did in time."""
    rows, starts, columns, chances = system
    for loop in range(len(loops) - 1):
        for _ in range(_LOOP_SWEEPS):
            change = size = 0.0
            for row in rows[loops[loop] : loops[loop + 1]]:
                total = right[row]
                for entry in range(starts[row], starts[row + 1]):
                    total += chances[entry] * found[columns[entry]]
                change += abs(total - found[row])
                size += abs(total)
                found[row] = total
            if change <= size * _RESIDUAL / 100:
                break
        else:
            return False
    return True


@kernel
def _reverse_postorder(starts: Ints, columns: Ints, path: Ints, cursor: Ints, order: Ints) -> None:
    """`cursor` is by state: its next step, or -1 until the search meets it."""
    left = len(order)
    for root in range(len(order)):
        if cursor[root] >= 0:
            continue
        depth, path[0], cursor[root] = 0, root, starts[root]
        while depth >= 0:
            state = path[depth]
            if cursor[state] == starts[state + 1]:
                left, depth = left - 1, depth - 1
                order[left] = state
                continue
            target = columns[cursor[state]]
            cursor[state] += 1
            if cursor[target] < 0:
                depth += 1
                path[depth], cursor[target] = target, starts[target]

"""Perfect play for two players.

Each stage is a zero-sum game whose payoffs are seat 1's win chances at its exits. With x and y the
chances of the two seats' sequences, Ex = e and Fy = f their consistency, and A the payoffs, it is
the linear programme: maximise fᵀv subject to Fᵀv ≤ Aᵀx, Ex = e and x ≥ 0. Its duals are y (Koller,
Megiddo and von Stengel). One sweep of the stages solves a game without loops. With loops, the chain
revalues the states between sweeps.

None of that is trusted. The bounds come from each seat's best reply to the other's strategy.
They hold only if neither seat can make the match last for ever, so that is checked too.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from bgb_analyse.analysis.figure import Figure, exact
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.plugin.graph import Graph, Plan
from bgb_analyse.models.plugin.players import at_random, never_lying
from bgb_analyse.models.plugin.replies import (
    ROUNDING,
    adopt,
    best_in_stage,
    best_reply,
    endless_root,
)
from bgb_analyse.models.plugin.source import quoted
from bgb_analyse.models.plugin.stages import NO_MOVE, Stage, UnsolvableGameError

_MOST_SWEEPS = 12
_NO_GAP = 1e-9


@dataclass(frozen=True)
class Equilibrium:
    """How both seats play, and seat 1's win chance."""

    plan: Plan
    first_wins: Figure


def solve(
    graph: Graph, stages: Sequence[Stage], most_contested: int, honest_seat: int | None = None
) -> Equilibrium:
    """Perfect play, if need be with one seat that is known never to lie."""
    if sum(len(_choosers(stage)) == 2 for stage in stages) > most_contested:
        raise UnsolvableGameError(
            f"it has over {most_contested:,} different stretches of hidden play"
        )
    plan: list[float] = graph.plan(never_lying(at_random()).odds).tolist()
    solved_for: dict[int, Any] = {}
    for _ in range(_MOST_SWEEPS):
        wins = graph.chain(np.array(plan)).outcome_chances.T.tolist()
        changed = False
        for stage in stages:
            stop_if_abandoned()
            payoffs = [wins[0][node] for node, _, _ in stage.exits]
            if stage.root not in solved_for or _differ(payoffs, solved_for[stage.root]):
                win = _solve_stage(stage, plan, wins, honest_seat)
                wins[0][stage.root], wins[1][stage.root] = win, 1 - win
                solved_for[stage.root], changed = payoffs, True
        if not changed:
            break
    found = np.array(plan)
    if node := endless_root(graph, stages, found, 0) or endless_root(graph, stages, found, 1):
        raise UnsolvableGameError(
            f"a match can go on for ever. {quoted('It can from', node.state)}"
        )
    first, second = (
        best_reply(graph, stages, found, seat, honest=seat == honest_seat)[1] for seat in (0, 1)
    )
    low, high = 1 - second, first
    middle = (low + high) / 2
    figure = exact(middle) if high - low < _NO_GAP else Figure(middle, low, high, "bounded")
    return Equilibrium(found, figure.within(0, 1))


def _choosers(stage: Stage) -> set[int]:
    return {view.seat for view in stage.views}


def _differ(these: Sequence[float], those: Sequence[float]) -> bool:
    return any(abs(this - that) > ROUNDING for this, that in zip(these, those, strict=True))


def _solve_stage(
    stage: Stage, plan: list[float], wins: Sequence[Sequence[float]], honest_seat: int | None
) -> float:
    """Write the stage's equilibrium into the plan, and return seat 1's win chance."""
    if len(choosers := _choosers(stage)) == 2:
        return _linear_programme(stage, plan, wins[0], honest_seat)
    seat = max(choosers, default=0)
    win, moves = best_in_stage(stage, plan, wins[seat], seat, honest=seat == honest_seat)
    adopt(plan, moves)
    return 1 - win if seat else win


def _linear_programme(
    stage: Stage, plan: list[float], wins: Sequence[float], honest_seat: int | None
) -> float:
    (rows, first), (columns, second) = (_sequences(stage, s, s == honest_seat) for s in (0, 1))
    payoffs = _matrix(
        [
            (chance * wins[node], columns[theirs], rows[mine])
            for node, chance, (mine, theirs) in stage.exits
            if mine in rows and theirs in columns
        ],
        (len(columns), len(rows)),
    )
    values = second.shape[0]
    answer = linprog(
        -np.eye(1, len(rows) + values, len(rows))[0],
        A_ub=sparse.hstack([-payoffs, second.T]),
        b_ub=np.zeros(len(columns)),
        A_eq=sparse.hstack([first, sparse.csr_array((first.shape[0], values))]),
        b_eq=np.eye(1, first.shape[0])[0],
        bounds=[(0, None)] * len(rows) + [(None, None)] * values,
    )
    if not answer.success:
        raise UnsolvableGameError("its linear programme could not be solved")
    reach = dict(zip(rows, answer.x, strict=False))
    reach |= dict(zip(columns, -answer.ineqlin.marginals, strict=True))
    for view in stage.views:
        weights = [max(reach.get(slot, 0), 0) for slot in view.slots]
        if (total := sum(weights)) > ROUNDING:
            plan[view.slots.start : view.slots.stop] = [weight / total for weight in weights]
    return float(-answer.fun)


def _sequences(stage: Stage, seat: int, honest: bool) -> tuple[dict[int, int], Any]:
    """A number for each sequence open to a seat, and the matrix that keeps them consistent."""
    numbers, entries, row = {NO_MOVE: 0}, [(1.0, 0, 0)], 0
    for view, before in stage.views.items():
        if view.seat == seat and before in numbers:
            row += 1
            entries.append((-1, row, numbers[before]))
            for move in view.allowed(honest=honest):
                entries.append((1, row, len(numbers)))
                numbers[view.slots[move]] = len(numbers)
    return numbers, _matrix(entries, (row + 1, len(numbers)))


def _matrix(entries: list[tuple[float, int, int]], shape: tuple[int, int]) -> Any:
    values, rows, columns = zip(*entries, strict=True)
    return sparse.csr_array((values, (rows, columns)), shape=shape, dtype=float)

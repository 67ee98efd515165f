"""Perfect play for two, stage by stage.

Each stage is a zero-sum game whose payoffs are seat 1's win chances at its exits. One sweep of the
stages, the last first, solves a game without loops. With loops, the chain revalues the places
between sweeps, which is Newton's method (Pollatschek and Avi-Itzhak).

None of that is trusted. The bounds come from each seat's best reply to the other's plan. They hold
only if neither seat can make the match last for ever, so that is checked too.
"""

from collections.abc import Callable

import numpy as np

from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.kernels import compiled, kernel
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.solve.best_reply import adopt_best, best_in_stage, best_reply, endless_stage
from bgb_analyse.solve.sequence_form import Workspace, by_highs, by_simplex, workspace
from bgb_analyse.solve.solution import ENDLESS, Solution, UnsolvableGameError, between
from bgb_analyse.solve.stages import (
    ROUNDING,
    Play,
    Stages,
    at_the_ends,
    backwards,
    chain_of,
    mean_counts,
    revalue,
    start_play,
)

StageSolver = Callable[[Stages, int, Play, Floats], None]
"""Writes one stage's part of the plan, given seat 1's win chances by place."""

_MOST_SWEEPS = 20
_BOTH_SEATS = 0b11


def solve_stages(stages: Stages, roots: Ints) -> tuple[Solution, Floats]:
    """Perfect play and its plan. `roots` are by stage, to say from where play can be endless."""
    play = start_play(stages, np.where(stages.lie, 0.0, 1.0), None)
    equilibrate(stages, play, _MOST_SWEEPS, by_highs)
    most_won = []
    for seat in (0, 1):
        if (stage := endless_stage(stages, play, seat)) is not None:
            raise UnsolvableGameError(ENDLESS, int(roots[stage]))
        most_won.append(best_reply(stages, play._replace(plan=play.plan.copy()), seat))
    return Solution(between(1 - most_won[1], most_won[0]), mean_counts(stages, play)), play.plan


def equilibrate(stages: Stages, play: Play, most_sweeps: int, solve_large: StageSolver) -> None:
    """Bring a plan towards an equilibrium. `solve_large` gets what is too much for the simplex."""
    wins, room = at_the_ends(stages), workspace(stages)
    solved_for = np.full(len(stages.place), -1.0)
    for _ in range(most_sweeps):
        chain, before = chain_of(stages, play), solved_for.copy()
        for seat in (0, 1):
            revalue(chain, wins[seat])
        for stage, stop in backwards(stages):
            while (stage := _sweep(stages, stage, stop, play, wins, solved_for, room)) > stop:
                stop_if_abandoned()
                solve_large(stages, stage, play, wins[0])
                _appraise(stages, stage, play, wins)
        if (solved_for == before).all():
            return


@kernel
def _sweep(
    stages: Stages,
    start: int,
    stop: int,
    play: Play,
    wins: Floats,
    solved_for: Floats,
    room: Workspace,
) -> int:
    """Solve each stage whose payoffs have changed. Returns the first that it cannot, or `stop`."""
    for stage in range(start, stop, -1):
        if not _take_payoffs(stages, stage, wins[0], solved_for):
            continue
        seats = 0
        for choice in range(stages.first_choice[stage], stages.first_choice[stage + 1]):
            seats |= 1 << stages.seat[choice]
        if seats != _BOTH_SEATS:
            seat = seats >> 1
            win = best_in_stage(stages, stage, play, wins[seat], seat)
            adopt_best(stages, stage, play, seat)
            wins[seat, stage], wins[1 - seat, stage] = win, 1 - win
        elif (
            not by_simplex(stages, stage, play, wins[0], room)
            or _appraise(stages, stage, play, wins) > 50 * ROUNDING
        ):
            return stage
    return stop


@compiled
def _take_payoffs(stages: Stages, stage: int, wins: Floats, solved_for: Floats) -> bool:
    """Whether a stage's payoffs have changed since it was solved. If so, note the new ones."""
    exits = range(stages.first_exit[stage], stages.first_exit[stage + 1])
    changed = False
    for way_out in exits:
        changed |= abs(wins[stages.place[way_out]] - solved_for[way_out]) > 10 * ROUNDING
    if changed:
        for way_out in exits:
            solved_for[way_out] = wins[stages.place[way_out]]
    return changed


@kernel
def _appraise(stages: Stages, stage: int, play: Play, wins: Floats) -> float:
    """Value a stage midway between the two best replies, and return the gap between them."""
    high = best_in_stage(stages, stage, play, wins[0], 0)
    low = 1 - best_in_stage(stages, stage, play, wins[1], 1)
    wins[0, stage], wins[1, stage] = (low + high) / 2, 1 - (low + high) / 2
    return high - low

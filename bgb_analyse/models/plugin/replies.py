"""A seat's best reply to fixed players, by policy iteration over the stages.

The chain gives the seat's win chance at every state. A sweep then finds the best play in each
stage by backward induction over the seat's sequences, and adopts it only where it is strictly
better. When no stage can be bettered, the win chances are the least solution of Bellman's
equation, so no player does better, whatever it remembers of earlier stages.
"""

from collections import defaultdict
from collections.abc import Sequence
from math import prod

import numpy as np

from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.plugin.graph import Graph, Plan
from bgb_analyse.models.plugin.players import following, never_lying
from bgb_analyse.models.plugin.referee import Node, View
from bgb_analyse.models.plugin.stages import NO_MOVE, Stage, UnsolvableGameError

ROUNDING = 1e-12
_MOST_SWEEPS = 100


def best_reply(
    graph: Graph, stages: Sequence[Stage], others: Plan, seat: int, *, honest: bool
) -> tuple[Plan, float]:
    """The plan with one seat's moves replaced by its best, and that seat's win chance."""
    own = np.array([view.seat == seat for view in graph.views for _ in view.slots], dtype=bool)
    at_first = graph.plan(never_lying(following(others)).odds)
    plan: list[float] = np.where(own, at_first, others).tolist()
    for _ in range(_MOST_SWEEPS):
        wins = graph.chain(np.array(plan)).outcome_chances[:, seat].tolist()
        bettered = False
        for stage in stages:
            stop_if_abandoned()
            win, moves = best_in_stage(stage, plan, wins, seat, honest=honest)
            if win > wins[stage.root] + ROUNDING:
                wins[stage.root], bettered = win, True
                adopt(plan, moves)
        if not bettered:
            return np.array(plan), wins[0]
    raise UnsolvableGameError("the search for a best reply did not settle")


def best_in_stage(
    stage: Stage, plan: Sequence[float], wins: Sequence[float], seat: int, *, honest: bool
) -> tuple[float, dict[View, int]]:
    """The seat's best win chance at the root, and its move at each view. Ties go to honesty."""
    reach = {NO_MOVE: 1.0}
    for view, before in stage.views.items():
        for slot in view.slots:
            reach[slot] = 1 if view.seat == seat else reach[before] * plan[slot]
    worth: dict[int, float] = defaultdict(float)
    for node, chance, sequences in stage.exits:
        worth[sequences[seat]] += chance * prod(map(reach.__getitem__, sequences)) * wins[node]
    moves = {}
    for view, before in reversed(stage.views.items()):
        if view.seat == seat:
            options = {move: worth[view.slots[move]] for move in view.allowed(honest=honest)}
            enough = max(options.values()) * (1 - ROUNDING)
            moves[view] = next(move for move, win in options.items() if win >= enough)
            worth[before] += options[moves[view]]
    return worth[NO_MOVE], moves


def endless_root(graph: Graph, stages: Sequence[Stage], others: Plan, seat: int) -> Node | None:
    """A state from which the seat can keep the match going for ever against these players."""
    # Cross off each stage whose best chance of staying among those that are left is under 1.
    plan, stays, left = others.tolist(), [float(bool(node.moves)) for node in graph.nodes], stages
    while left:
        for stage in left:
            stop_if_abandoned()
            if best_in_stage(stage, plan, stays, seat, honest=False)[0] < 1 - ROUNDING:
                stays[stage.root] = 0
        if all(stays[stage.root] for stage in left):
            return graph.nodes[left[-1].root]
        left = [stage for stage in left if stays[stage.root]]
    return None


def adopt(plan: list[float], moves: dict[View, int]) -> None:
    """Always make these moves."""
    for view, move in moves.items():
        for slot in view.slots:
            plan[slot] = float(slot == view.slots[move])

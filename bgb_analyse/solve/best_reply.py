"""A seat's best reply to fixed players, by policy iteration over the stages.

The chain gives the seat's win chance at every place. A sweep then finds the best play in each
stage by backward induction over the seat's sequences, and adopts it only where it is strictly
better. When no stage can be bettered, the win chances are the least solution of Bellman's
equation, so no player does better, whatever it remembers of earlier stages.
"""

from dataclasses import replace

import numpy as np

from bgb_analyse.common.arrays import Floats
from bgb_analyse.common.kernels import compiled, kernel
from bgb_analyse.solve.graph import CHANCE, END, StateGraph
from bgb_analyse.solve.solution import Strategy, UnsolvableGameError
from bgb_analyse.solve.stages import (
    NO_MOVE,
    ROUNDING,
    Play,
    Stages,
    at_the_ends,
    backwards,
    chain_of,
    revalue,
    start_play,
    weigh_slots,
)
from bgb_analyse.solve.unfolding import cut_at_public_states, unfold_in_full
from bgb_analyse.solve.views import chances_by_move

_MOST_SWEEPS = 100


def best_reply_to_table(graph: StateGraph, seat: int, *, honest: bool) -> Floats:
    """By move of a graph with views: the seat's best play when all others keep to its chances.

    They are then no more than dice, so this holds for any number of players.
    """
    mover = np.select([graph.mover == seat, graph.mover == END], [0, END], CHANCE)
    alone = replace(graph, mover=mover.astype(np.int8))
    cut = cut_at_public_states(alone)
    stages, keys = unfold_in_full(cut._replace(shares=cut.shares[:, [seat]].copy()))
    # Starting from honest play, it takes up a lie only where that gains something.
    play = start_play(stages, np.where(stages.lie, 0.0, 1.0), 0 if honest else None)
    best_reply(stages, play, 0)
    return chances_by_move(alone, Strategy.of(cut.place, keys[1:], play.plan[1:], hidden=True))


def best_reply(stages: Stages, play: Play, seat: int) -> float:
    """Make one seat's part of the plan its best, and return its win chance."""
    wins = at_the_ends(stages)[seat]
    for _ in range(_MOST_SWEEPS):
        revalue(chain_of(stages, play), wins)
        if not sum(_better(stages, *batch, play, wins, seat) for batch in backwards(stages)):
            return float(wins[0])
    raise UnsolvableGameError("the search for a best reply did not settle")


def endless_stage(stages: Stages, play: Play, seat: int) -> int | None:
    """A stage from which the seat can keep the match going for ever against the others' plan."""
    # Cross off each stage whose best chance of staying among those that are left is under 1.
    stays = np.append(np.ones(stages.size), np.zeros(len(stages.shares)))
    while sum(_cross_off(stages, *batch, play, stays, seat) for batch in backwards(stages)):
        pass
    return int(stays.argmax()) if stays.any() else None


@compiled
def best_in_stage(stages: Stages, stage: int, play: Play, wins: Floats, seat: int) -> float:
    """The seat's best win chance at the root. Sets its `best` slots, with ties going to honesty."""
    weigh_slots(stages, stage, play, wins, seat)
    for choice in range(stages.first_choice[stage + 1] - 1, stages.first_choice[stage] - 1, -1):
        if stages.seat[choice] == seat:
            most = best_bid = -1.0
            for slot in range(stages.first_slot[choice], stages.first_slot[choice + 1]):
                bid = play.worth[slot] * (1 - ROUNDING / 10 * stages.lie[slot])
                if not play.barred[slot] and bid > best_bid:
                    play.best[choice], most, best_bid = slot, play.worth[slot], bid
            play.worth[stages.before[choice]] += most
    return float(play.worth[NO_MOVE])


@compiled
def adopt_best(stages: Stages, stage: int, play: Play, seat: int) -> None:
    """Have the seat always make its `best` moves in a stage."""
    for choice in range(stages.first_choice[stage], stages.first_choice[stage + 1]):
        if stages.seat[choice] == seat:
            for slot in range(stages.first_slot[choice], stages.first_slot[choice + 1]):
                play.plan[slot] = slot == play.best[choice]


@kernel
def _better(stages: Stages, start: int, stop: int, play: Play, wins: Floats, seat: int) -> int:
    bettered = 0
    for stage in range(start, stop, -1):
        win = best_in_stage(stages, stage, play, wins, seat)
        if win > wins[stage] + ROUNDING:
            wins[stage] = win
            adopt_best(stages, stage, play, seat)
            bettered += 1
    return bettered


@kernel
def _cross_off(stages: Stages, start: int, stop: int, play: Play, stays: Floats, seat: int) -> int:
    crossed = 0
    for stage in range(start, stop, -1):
        if stays[stage] and best_in_stage(stages, stage, play, stays, seat) < 1 - 100 * ROUNDING:
            stays[stage] = 0
            crossed += 1
    return crossed

"""One large stage for two by predictive CFR+ (Farina, Kroer and Sandholm).

In turn, each seat plays each move in proportion to its regret: how much more it would have won so
far by always making it, never let fall below 0, with the latest gain counted twice as a forecast
of the next. The average play, weighted towards the end, tends to an equilibrium. It never gets
there exactly, but it costs only a pass over the exits a step, and can start from earlier regrets.
"""

import numpy as np

from bgb_analyse.common.arrays import Floats
from bgb_analyse.common.kernels import compiled, kernel
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.solve.stages import Play, Stages, weigh_slots

_STEPS = 50
_FAINT = 1e-4
"""A sequence this unlikely is a trace of early steps, which best replies would have to unfold."""


def by_regrets(stages: Stages, stage: int, play: Play, wins: Floats, regret: Floats) -> None:
    """Write nearly the stage's equilibrium into the plan. `regret` is by slot, and is updated."""
    average, payoffs = np.zeros(len(regret)), (wins, 1 - wins)
    weights = np.arange(1, _STEPS + 1) ** 2
    for weight in weights / weights.sum():
        stop_if_abandoned()
        for seat in (0, 1):
            _learn(stages, stage, play, payoffs[seat], seat, regret, average, weight)
    first = stages.first_slot[stages.first_choice[stage] : stages.first_choice[stage + 1] + 1]
    slots = slice(first[0], first[-1])
    reach = average[slots] * (average[slots] > _FAINT)
    starts, stops = first[:-1] - first[0], first[1:] - first[0]
    # A choice that is all but never reached gets its last move.
    reach[stops - 1] += np.add.reduceat(reach, starts) == 0
    play.plan[slots] = reach / np.repeat(np.add.reduceat(reach, starts), stops - starts)


@kernel
def _learn(
    stages: Stages,
    stage: int,
    play: Play,
    wins: Floats,
    seat: int,
    regret: Floats,
    average: Floats,
    weight: float,
) -> None:
    """Update one seat's play, and add the other's to the average."""
    weigh_slots(stages, stage, play, wins, seat)
    for choice in range(stages.first_choice[stage + 1] - 1, stages.first_choice[stage] - 1, -1):
        start, stop = stages.first_slot[choice], stages.first_slot[choice + 1]
        if stages.seat[choice] == seat:
            play.worth[stages.before[choice]] += _match_regrets(play, regret, start, stop)
        else:
            for slot in range(start, stop):
                average[slot] += weight * play.reach[slot]


@compiled
def _match_regrets(play: Play, regret: Floats, start: int, stop: int) -> float:
    """Update the regrets and the plan at one choice, and return what the old plan was worth."""
    usual = total = 0.0
    for slot in range(start, stop):
        usual += play.plan[slot] * play.worth[slot]
    for slot in range(start, stop):
        gain = play.worth[slot] - usual
        regret[slot] = max(regret[slot] + gain, 0.0)
        play.worth[slot] = max(regret[slot] + gain, 0.0)
        total += play.worth[slot]
    if total > 0:
        for slot in range(start, stop):
            play.plan[slot] = play.worth[slot] / total
    return usual

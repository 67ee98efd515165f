"""A game cut into stages that can be solved one at a time, all in one set of arrays.

A stage runs from one root to the next ones, a root being a state at which all that is past has
ceased to matter. Within a stage each seat has perfect recall, so a way of playing is linear in the
chances of a seat's sequences of moves (the sequence form). The words are:

- a *choice*: all the histories that look alike to the seat that must move (an information set);
- a *slot*: one move at a choice, which also names the sequence that ends with it;
- an *exit*: one history from a stage's root to a place;
- a *place*: a stage, or one of the ends, which are numbered after the stages;
- a *plan*: the chance of each slot at its choice. It says how every seat plays.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from bgb_analyse.common.arrays import Flags, Floats, Ints
from bgb_analyse.common.kernels import compiled, kernel
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.solve.absorbing import Chain
from bgb_analyse.solve.graph import barred_moves

NO_MOVE = 0
"""The slot of a seat that has not yet moved in this stage. It belongs to no choice."""
COUNTED = ("claims", "lies", "false")
ROUNDING = 1e-12

_STAGES_AT_A_TIME = 1_000


class Stages(NamedTuple):
    """Stage 0 is the start, and stages lead to later ones as far as loops allow. Each `first_`
    array has one more entry, to mark the end. Every whole number is an `int32`."""

    first_choice: Ints
    """By stage. Within it, earlier choices come first."""
    first_exit: Ints
    """By stage."""
    seat: Ints
    """By choice."""
    before: Ints
    """By choice: the slot of its seat's last move."""
    first_slot: Ints
    """By choice."""
    lie: Flags
    """By slot."""
    place: Ints
    """By exit: where it leads."""
    chance: Floats
    """By exit: the chance of the throws on the way."""
    last: Ints
    """`[exit, seat]`: the slot of the seat's last move."""
    counts: Ints
    """`[exit, k]`: how many of `COUNTED[k]` are made on the way. The last may be left out."""
    shares: Floats
    """`[end, seat]`: the seat's share of the win."""

    @property
    def size(self) -> int:
        """How many stages there are."""
        return len(self.first_exit) - 1


class Play(NamedTuple):
    """A plan that is being bettered, and the room to do it in."""

    plan: Floats
    barred: Flags
    """By slot: the lies that an honest seat must not tell."""
    reach: Floats
    """By slot: the chance that its seat plays the whole sequence."""
    worth: Floats
    """By slot: its seat's win chance, times the chance that the dice and the others get there."""
    best: Ints
    """By choice: a slot."""


def start_play(stages: Stages, plan: Floats, honest_seat: int | None) -> Play:
    """Begin from a copy of a plan, less its barred moves. A choice that is left with no chances
    is played evenly."""
    barred = barred_moves(stages.seat, stages.first_slot, stages.lie, honest_seat)
    choice = choice_of(stages)
    plan = np.where(barred, 0.0, plan)
    plan[1:] += ~barred[1:] & (np.bincount(choice, plan[1:])[choice] == 0)
    plan[1:] /= np.bincount(choice, plan[1:])[choice]
    slots, choices = len(plan), len(stages.seat)
    return Play(plan, barred, np.ones(slots), np.zeros(slots), np.zeros(choices, np.int32))


def choice_of(stages: Stages) -> Ints:
    """The choice of each slot but `NO_MOVE`."""
    return np.repeat(np.arange(len(stages.seat)), np.diff(stages.first_slot))


def backwards(stages: Stages) -> Iterator[tuple[int, int]]:
    """The stages in batches, the last first, each as the start and stop of a range by -1."""
    for start in range(stages.size - 1, -1, -_STAGES_AT_A_TIME):
        stop_if_abandoned()
        yield start, max(start - _STAGES_AT_A_TIME, -1)


def at_the_ends(stages: Stages) -> Floats:
    """`[seat, place]`: the seat's share at each end, and 0 at each stage."""
    return np.ascontiguousarray(np.pad(stages.shares.T, ((0, 0), (stages.size, 0))))


def chain_of(stages: Stages, play: Play) -> Chain:
    """The chain over the places that a plan makes. This also brings `play.reach` up to date."""
    ends, room = len(stages.shares), len(stages.place) + len(stages.shares)
    sources, targets, chances = np.empty(room, np.int32), np.empty(room, np.int32), np.empty(room)
    sources[:ends], targets[:ends], chances[:ends] = stages.size + np.arange(ends), ~0, 1
    latest = np.full(stages.size + ends, -1)
    steps = _list_steps(stages, play, latest, ends, sources, targets, chances)
    return Chain(sources[:steps], targets[:steps], chances[:steps], 1)


def revalue(chain: Chain, wins: Floats) -> None:
    """Turn a guess at a seat's win chances by place, right at the ends, into the chain's.

    Solving for the guess's error keeps the solver's own error far below `ROUNDING`.
    """
    wins[chain.trapped] = 0
    wins += chain.to_come((wins[chain.targets] - wins[chain.sources]) * (chain.targets >= 0))


def mean_counts(stages: Stages, play: Play) -> dict[str, float]:
    """How many of each of `COUNTED` a match has."""
    visits = np.repeat(chain_of(stages, play).visits[: stages.size], np.diff(stages.first_exit))
    taken = visits * stages.chance * play.reach[stages.last].prod(axis=1)
    return dict(zip(COUNTED, (taken @ stages.counts).tolist(), strict=False))


@compiled
def weigh_slots(stages: Stages, stage: int, play: Play, wins: Floats, seat: int) -> None:
    """Set each slot's `worth` to what the seat wins at the exits that it leads straight to."""
    _follow(stages, stage, play, seat)
    for way_out in range(stages.first_exit[stage], stages.first_exit[stage + 1]):
        won = stages.chance[way_out] * wins[stages.place[way_out]]
        for other in range(stages.last.shape[1]):
            won *= play.reach[stages.last[way_out, other]]
        play.worth[stages.last[way_out, seat]] += won


@compiled
def _follow(stages: Stages, stage: int, play: Play, free_seat: int) -> None:
    """Clear `worth`, and set `reach` as if one seat made every move at once."""
    play.worth[NO_MOVE] = 0
    for choice in range(stages.first_choice[stage], stages.first_choice[stage + 1]):
        free, reach = stages.seat[choice] == free_seat, play.reach[stages.before[choice]]
        for slot in range(stages.first_slot[choice], stages.first_slot[choice + 1]):
            play.reach[slot] = 1 if free else reach * play.plan[slot]
            play.worth[slot] = 0


@kernel
def _list_steps(
    stages: Stages, play: Play, latest: Ints, steps: int, sources: Ints, targets: Ints, odds: Floats
) -> int:
    """Add a step for each stage and place that it can lead to. `latest` is by place."""
    for stage in range(len(stages.first_exit) - 1):
        _follow(stages, stage, play, -1)
        first_step = steps
        for way_out in range(stages.first_exit[stage], stages.first_exit[stage + 1]):
            place, chance = stages.place[way_out], stages.chance[way_out]
            for seat in range(stages.last.shape[1]):
                chance *= play.reach[stages.last[way_out, seat]]
            if latest[place] >= first_step:
                odds[latest[place]] += chance
            elif chance:
                sources[steps], targets[steps], odds[steps] = stage, place, chance
                latest[place] = steps
                steps += 1
    return steps

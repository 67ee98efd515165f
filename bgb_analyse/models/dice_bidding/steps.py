"""The steps of the Markov chain: what one round does to who holds how many dice.

With one style in every seat, only the playing order matters. So positions are lumped: a state lists
the cups that are not empty, from the opener on. That leaves 1,089 states of the 18,000 or so
positions of six players with three dice.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.analysis.figure import BATCHES
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.dice_bidding.matches import ROUNDS, TURNS, Sitting
from bgb_analyse.models.dice_bidding.players import Player
from bgb_analyse.models.dice_bidding.referee import POSITION
from bgb_analyse.models.dice_bidding.rules import DiceRules

Positions = NDArray[Any]

_BASE = limits.DICE_EACH + 1
_DIGITS = _BASE ** np.arange(limits.PLAYERS)
_PILOT_MATCHES = 500
_CHUNK = 250 * BATCHES


class Rounds(NamedTuple):
    """Ways in which a round may go, a row each."""

    before: Ints
    """The state, packed."""
    after: Ints
    """The position that follows, packed, with the seats of `before`."""
    turns: Ints
    chance: Floats
    batch: Ints


def pack(positions: Positions) -> Ints:
    """Each position as one number."""
    flags = 2 * positions["opener"] + positions["palifico"]
    return np.asarray(positions["dice"] @ _DIGITS * 2 * limits.PLAYERS + flags)


def unpack(numbers: Ints) -> Positions:
    """Undo `pack`."""
    positions = np.zeros(len(numbers), POSITION)
    dice, flags = np.divmod(numbers, 2 * limits.PLAYERS)
    positions["dice"] = dice[:, None] // _DIGITS % _BASE
    positions["opener"], positions["palifico"] = np.divmod(flags, 2)
    return positions


@dataclass(frozen=True)
class Lumping:
    """Which positions are one state."""

    rules: DiceRules

    @property
    def seats_differ(self) -> bool:
        """Under calza a seat's starting dice matter all match long."""
        return self.rules.exact_call == "calza" and len(set(self.rules.dice)) > 1

    @property
    def most_states(self) -> int:
        """A bound on the states, palifico aside."""
        dice = self.rules.dice
        positions = len(dice) * prod(cup + 1 for cup in dice)
        lumped = sum(max(dice) ** players for players in range(2, len(dice) + 1))
        return positions if self.seats_differ else min(positions, int(lumped))

    @property
    def start(self) -> Ints:
        """The first state, alone in an array."""
        position = np.zeros(1, POSITION)
        position["dice"][0, : len(self.rules.dice)] = self.rules.dice
        return pack(position)

    def winners(self, packed: Ints) -> NDArray[np.bool_]:
        """`[position, seat]`: who has won. A cup that was never filled has not been emptied."""
        dice = unpack(packed)["dice"][:, : len(self.rules.dice)]
        contenders = dice == 0 if self.rules.loss == "winner" else dice > 0
        return np.asarray(contenders & (contenders.sum(axis=1, keepdims=True) == 1))

    def states(self, packed: Ints) -> tuple[Ints, Ints]:
        """Each position's state, and `[position, seat]`: the place that each seat takes in it."""
        positions, seats = unpack(packed), len(self.rules.dice)
        dice = positions["dice"][:, :seats]
        if self.seats_differ:
            return packed, np.broadcast_to(np.arange(seats), dice.shape)
        order = (
            (np.arange(seats) - positions["opener"][:, None]) % seats + seats * (dice == 0)
        ).argsort(axis=1)
        positions["dice"][:, :seats] = np.take_along_axis(dice, order, axis=1)
        positions["opener"] = 0
        return pack(positions), order.argsort(axis=1)


def explore(lumping: Lumping, rounds_from: Callable[[Ints], Rounds]) -> Rounds:
    """The rounds from every state that they lead to."""
    known = fresh = lumping.start
    found = []
    while len(fresh):
        found.append(rounds_from(fresh))
        after = np.unique(found[-1].after)
        reached, _ = lumping.states(after[~lumping.winners(after).any(axis=1)])
        fresh = np.setdiff1d(reached, known)
        known = np.concatenate([known, fresh])
    return Rounds(*map(np.concatenate, zip(*found, strict=True)))


def follow(sitting: Sitting) -> Iterator[tuple[Ints, Ints]]:
    """Play matches a round at a time: after each, those that played it and their positions."""
    played = 0
    while sitting.play(rounds=1):
        stop_if_abandoned()
        played += 1
        matches = np.flatnonzero(sitting.scores["now"][:, ROUNDS] == played)
        yield matches, pack(sitting.positions[matches])


class Sampler:
    """Samples rounds, from each state about as many as `matches` matches would play there."""

    def __init__(self, lumping: Lumping, player: Player, seed: int, matches: int) -> None:
        self._rules, self._seed, self._played = lumping.rules, seed, _PILOT_MATCHES
        self._seats = [player] * len(self._rules.dice)
        pilot = Sitting(self._rules, self._seats, seed, range(_PILOT_MATCHES))
        met = [lumping.start.repeat(_PILOT_MATCHES), *(after for _, after in follow(pilot))]
        states, counts = np.unique(lumping.states(np.concatenate(met))[0], return_counts=True)
        batches = np.ceil(counts * matches / _PILOT_MATCHES / BATCHES).astype(int)
        self._per_batch = dict(zip(states.tolist(), batches.tolist(), strict=True))

    def __call__(self, states: Ints) -> Rounds:
        each = BATCHES * np.array([self._per_batch.get(state, 1) for state in states.tolist()])
        source, positions = np.arange(len(states)).repeat(each), unpack(states)
        parts = [
            self._play(positions[source[at : at + _CHUNK]]) for at in range(0, len(source), _CHUNK)
        ]
        after, turns = map(np.concatenate, zip(*parts, strict=True))
        return Rounds(
            states[source], after, turns, 1 / each[source], np.arange(len(source)) % BATCHES
        )

    def _play(self, positions: Positions) -> tuple[Ints, Ints]:
        stop_if_abandoned()
        numbers = range(self._played, self._played + len(positions))
        self._played = numbers.stop
        sitting = Sitting(self._rules, self._seats, self._seed, numbers)
        sitting.positions = positions
        sitting.play(rounds=1)
        return pack(positions), sitting.scores["now"][:, TURNS].astype(np.int64)

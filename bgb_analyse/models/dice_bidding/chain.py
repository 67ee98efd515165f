"""The Markov chain over who holds how many dice: length, seats, and the chance from any position.

Where the steps are sampled, each figure carries their error by the delta method. If h is what is
still to come from each state and v the expected visits, then a batch of rounds moves the figure by
the sum over states of v · (the batch's mean of cost + h[after], less h[before]).
"""

from fractions import Fraction
from functools import cached_property
from math import sqrt

import numpy as np

from bgb_analyse.analysis.evidence import Distribution, Evidence
from bgb_analyse.analysis.figure import BATCHES, Figure, Method, exact, from_batches
from bgb_analyse.analysis.lengths import QUANTILES, distribution, quantile, seat_chances
from bgb_analyse.analysis.tally import seat_gap
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.models.dice_bidding.steps import Lumping, Rounds, unpack
from bgb_analyse.solve.absorbing import Chain

_MOST_TICKS = 60
"""A turn and a reveal together are at most this many ticks of the clock that minutes count in."""


class DiceChain:
    """The chain that some rounds make. `matches` is what their sample is worth; `None` if exact."""

    def __init__(self, lumping: Lumping, rounds: Rounds, matches: int | None) -> None:
        self.lumping, self._rounds, self._matches = lumping, rounds, matches
        self.method: Method = "chain" if matches else "exact"
        self.seats = len(lumping.rules.dice)
        others = np.setdiff1d(rounds.before, lumping.start)
        self.states = np.concatenate([lumping.start, others])
        self.dice = unpack(self.states)["dice"][:, : self.seats]
        """`[state, place]`"""

        # An edge is a state and the position after it; a step is an edge and a number of turns.
        afters, after = np.unique(rounds.after, return_inverse=True)
        edges, self._edge = np.unique(
            self._index(rounds.before) * len(afters) + after, return_inverse=True
        )
        self._source, after = np.divmod(edges, len(afters))
        self._afters = afters[after]
        self._target = np.where(
            lumping.winners(self._afters).any(axis=1),
            -1,
            self._index(lumping.states(self._afters)[0]),
        )
        steps, step = np.unique(self._edge * limits.TURNS + rounds.turns, return_inverse=True)
        edge, self._turns = np.divmod(steps, limits.TURNS)
        self._lengths = Chain(
            self._source[edge],
            self._target[edge],
            np.bincount(step, rounds.chance).astype(float),
            1,
        )

    @property
    def visits(self) -> Floats:
        """Expected rounds of a match that are played from each state."""
        return self._lengths.visits

    @cached_property
    def wins(self) -> Floats:
        """`[state, place]`: the chance to win from there."""
        return self._places.outcome_chances[:, 1].reshape(-1, self.seats).clip(0, 1)

    def seconds_in(self, pace: Floats) -> Floats:
        """Expected seconds of a match that are spent in each state."""
        chain = self._lengths
        return self.visits * np.bincount(
            chain.sources, chain.chances * (self._turns * pace[0] + pace[1])
        )

    def chances_at(self, packed: Ints) -> Floats:
        """`[position, seat]`: the chance to win, or NaN at a position that no sample reached."""
        states, places = self.lumping.states(packed)
        index = self._index(states)[:, None]
        return np.where(index < 0, np.nan, self.wins[index, places])

    def evidence(self, pace: Floats) -> Evidence:
        """The figures and distributions of length, and the seats' chances."""
        figures, spreads = self._seat_figures(), {}
        if not self._matches:
            figures["unfinished"] = exact(self._lengths.unfinished)
        costs = {"turns": (1, 0), "rounds": (0, 1), "minutes": (pace[0] / 60, pace[1] / 60)}
        for length, (turn, reveal) in costs.items():
            name = f"length.{length}"
            figures[f"{name}.mean"] = self._mean(turn, reveal)
            spreads[name], quantiles = self._spread(turn, reveal)
            figures |= {f"{name}.{statistic}": figure for statistic, figure in quantiles.items()}
        return Evidence(figures, spreads)

    def _index(self, states: Ints) -> Ints:
        """Where each state is in `self.states`, or -1."""
        order = self.states.argsort()
        index = order[np.searchsorted(self.states, states, sorter=order).clip(max=len(order) - 1)]
        return np.where(self.states[index] == states, index, -1)

    @cached_property
    def _places(self) -> Chain:
        """The chain as one player lives it, with a state for each state and place in it. Its steps
        are `[edge, place]`, and its outcomes are losing and winning."""
        won, place = self.lumping.winners(self._afters), self.lumping.states(self._afters)[1]
        over = (self._target < 0)[:, None] | (unpack(self._afters)["dice"][:, : self.seats] == 0)
        targets = np.where(over, ~won.astype(int), self._target[:, None] * self.seats + place)
        sources = self._source[:, None] * self.seats + np.arange(self.seats)
        chances = np.bincount(self._edge, self._rounds.chance).astype(float).repeat(self.seats)
        return Chain(sources.ravel(), targets.ravel(), chances, 2)

    def _seat_figures(self) -> dict[str, Figure]:
        if not self._matches:
            return {name: exact(chance) for name, chance in seat_chances(self.wins[0]).items()}
        chain, wins = self._places, self.wins.ravel()
        gains = (
            np.where(chain.targets < 0, ~chain.targets, wins[chain.targets.clip(0)])
            - wins[chain.sources]
        )
        seats = []
        for seat in range(self.seats):
            moves = (
                (chain.visits_from(seat)[chain.sources] * gains).reshape(-1, self.seats).sum(axis=1)
            )
            seats.append(self._figure(wins[seat], moves[self._edge]).within(0, 1))
        return {
            **{f"seat.{n}.win": win for n, win in enumerate(seats, 1)},
            "seat.gap": seat_gap(seats),
        }

    def _mean(self, turn: float, reveal: float) -> Figure:
        to_come = np.append(self._lengths.to_come(self._turns * turn + reveal), 0)
        gains = (
            (to_come[self._target] - to_come[self._source])[self._edge]
            + self._rounds.turns * turn
            + reveal
        )
        return self._figure(to_come[0], self.visits[self._source][self._edge] * gains)

    def _figure(self, value: float, moves: Floats) -> Figure:
        """`moves` says how far each round, were it certain, would move the value."""
        if not self._matches:
            return exact(value)
        by_batch = np.bincount(self._rounds.batch, moves * self._rounds.chance, BATCHES)
        return from_batches(value, (value + BATCHES * by_batch).tolist(), "chain")

    def _spread(self, turn: float, reveal: float) -> tuple[Distribution, dict[str, Figure]]:
        """A length's distribution and, unless its costs had to be rounded, its quantiles."""
        share = turn / (turn + reveal) if turn else 0
        ticks, of = Fraction(share).limit_denominator(_MOST_TICKS).as_integer_ratio()
        chances = self._lengths.distribution(self._turns * ticks + of - ticks, of * limits.TURNS)
        values = (np.arange(len(chances)) * (turn + reveal) / of).round(12)
        if abs(share - ticks / of) > 1e-12:
            return distribution(values, chances, "approximate"), {}
        quantiles = {}
        for statistic, within in QUANTILES.items():
            # The chain is at least as precise as the matches that would have played its rounds.
            margin = 1.96 * sqrt(within * (1 - within) / self._matches) if self._matches else 0
            value, low, high = (quantile(values, chances, within + d) for d in (0, -margin, margin))
            quantiles[statistic] = Figure(value, low, high, self.method)
        return distribution(values, chances, self.method), quantiles

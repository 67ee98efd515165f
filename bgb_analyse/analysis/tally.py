"""Running totals of matches, and the figures that they give. Memory does not grow with matches."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from math import comb, hypot, sqrt
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

from bgb_analyse.analysis.evidence import Distribution
from bgb_analyse.analysis.figure import (
    BATCHES,
    T_95,
    Figure,
    approximate,
    exact,
    from_batches,
    luck_of_training,
    shared_trainings,
)
from bgb_analyse.analysis.interface import Game, Matches, Player
from bgb_analyse.analysis.lengths import QUANTILES, distribution, quantile
from bgb_analyse.common.arrays import Floats
from bgb_analyse.common.threads import in_parallel

WORKINGS = ("won", "capped", "lies", "false")
"""What a table's tally holds beside metrics."""

_FEWEST = 20
"""An average of fewer matches than this gives no interval that could be trusted."""


class Tally:
    """For each name, the sums of a ratio's top and bottom in each batch of matches."""

    def __init__(self, trainings: int = 1) -> None:
        self.trainings = trainings
        self.sums: dict[str, Floats] = defaultdict(lambda: np.zeros((2, BATCHES)))
        self.histograms: dict[str, Counter[tuple[float, int]]] = defaultdict(Counter)
        """Counts by value and training."""

    def add(
        self, name: str, numbers: range, top: NDArray[Any], bottom: NDArray[Any] | None = None
    ) -> None:
        """Add a value for each of these matches. With no `bottom` it is a mean, less NaNs."""
        if bottom is None:
            bottom = ~np.isnan(top)
            top = np.where(bottom, top, 0)
        batches = np.arange(numbers.start, numbers.stop) % BATCHES
        self.sums[name] += [np.bincount(batches, part, BATCHES) for part in (top, bottom)]

    def add_claims(self, numbers: range, claims: NDArray[Any]) -> None:
        """Add `lies` and, where it is known, `false`, as shares of each match's claims."""
        made, *kinds = claims.T
        for name, counts in zip(("lies", "false"), kinds, strict=False):
            self.add(name, numbers, counts, made)

    def merge(self, other: "Tally") -> None:
        """Take in another tally."""
        self.trainings = shared_trainings(self.trainings, other.trainings)
        for name, sums in other.sums.items():
            self.sums[name] += sums
        for name, histogram in other.histograms.items():
            self.histograms[name].update(histogram)

    def count(self, name: str) -> int:
        """How many observations the ratio rests on."""
        return int(self.sums[name][1].sum()) if name in self.sums else 0

    def mean(self, name: str) -> Figure:
        """The ratio. Batches are linearised (the delta method), so some may be empty."""
        top, bottom = self.sums[name]
        value = top.sum() / bottom.sum()
        batches = value + (top - value * bottom) / bottom.mean()
        return from_batches(value, batches, trainings=self.trainings)

    def chance(self, name: str) -> Figure:
        """A ratio that is a chance. Rare events get Clopper and Pearson's wider interval."""
        figure = self.mean(name)
        hits, tries = self.sums[name].sum(axis=1)
        if min(hits, tries - hits) >= 50:
            return figure.within(0, 1)
        low = betaincinv(hits, tries - hits + 1, 0.025) if hits > 0 else 0
        high = betaincinv(hits + 1, tries - hits, 0.975) if hits < tries else 1
        if luck := figure.luck:
            low = figure.value - hypot(figure.value - low, luck)
            high = figure.value + hypot(high - figure.value, luck)
        return replace(figure, low=float(low), high=float(high)).within(0, 1)

    def estimate(self, name: str) -> Figure:
        """A mean or a chance, as its name says."""
        figure = self.mean(name) if name.endswith(".mean") else self.chance(name)
        return self._if_enough(name, figure)

    def quantiles(self, name: str) -> dict[str, Figure]:
        """The median and p90, with intervals from the order statistics."""
        values, chances = self._shares(name)
        figures = {}
        for statistic, share in QUANTILES.items():
            value = quantile(values, chances, share)
            margin = 1.96 * sqrt(share * (1 - share) / self.histograms[name].total())
            margin = hypot(margin, self._luck_of_rank(name, value))
            low, high = (quantile(values, chances, share + d) for d in (-margin, margin))
            figure = Figure(value, low, high, "simulated", trainings=self.trainings)
            figures[f"{name}.{statistic}"] = self._if_enough(f"{name}.mean", figure)
        return figures

    def distribution(self, name: str) -> Distribution:
        """The histogram as chances."""
        return distribution(*self._shares(name), "simulated")

    def _if_enough(self, name: str, figure: Figure) -> Figure:
        return figure if self.count(name) >= _FEWEST else approximate(figure.value)

    def _shares(self, name: str) -> tuple[Floats, Floats]:
        every, _, counts = self._counts(name)
        values, places = np.unique(every, return_inverse=True)
        return values, np.asarray(np.bincount(places, counts) / counts.sum(), float)

    def _counts(self, name: str) -> Floats:
        """Rows of values, trainings and counts."""
        return np.array([(*key, count) for key, count in self.histograms[name].items()], float).T

    def _luck_of_rank(self, name: str, value: float) -> float:
        """The margin that training adds to the share of matches on either side of a value."""
        values, trainings, counts = self._counts(name)
        own = [counts * (trainings == training) for training in np.unique(trainings)]
        margins = []
        for side in (values < value, values > value):
            shares = np.array([part[side].sum() / part.sum() for part in own])
            error = sqrt(np.mean(shares * (1 - shares) / [part.sum() for part in own]))
            margins.append(luck_of_training(shares.tolist(), error))
        return max(margins)


def seat_gap(seats: Sequence[Figure]) -> Figure:
    """Best seat minus worst. The interval holds for all pairs at once (Bonferroni), since the
    extremes are picked after the fact and even fair seats never come out level."""
    if len(seats) == 1:
        return exact(0)
    pairs = [ahead - behind for ahead, behind in permutations(seats, 2)]
    margins = [for_all_pairs(len(seats)) * (pair.high - pair.value) for pair in pairs]
    value, low, high = (
        float(max(pair.value + side * margin for pair, margin in zip(pairs, margins, strict=True)))
        for side in (0, -1, 1)
    )
    return Figure(value, low, high, seats[0].method, (), seats[0].trainings).within(0, 1)


def for_all_pairs(players: int) -> float:
    """How much wider a margin must be to hold for every pair of seats at once."""
    return float(stdtrit(BATCHES - 1, 1 - 0.025 / comb(players, 2))) / T_95


def chunks(numbers: range, size: int) -> Iterator[range]:
    """Split a range of match numbers."""
    return (numbers[start : start + size] for start in range(0, len(numbers), size))


def tally_table(game: Game[Player], seats: Sequence[Player], seed: int, matches: int) -> Tally:
    """Play matches on all cores, and tally their lengths, winners and other averages."""
    total = Tally()
    parts = chunks(range(matches), game.chunk_for(seats))
    for part in in_parallel(
        lambda numbers: _tally(game.play(seats, seed, numbers), numbers), parts
    ):
        total.merge(part)
    return total


def _tally(matches: Matches, numbers: range) -> Tally:
    tally = Tally(matches.trainings)
    every = np.ones(len(numbers))
    finished = matches.finished
    tally.add("unfinished", numbers, ~finished, every)
    tally.add("won", numbers, matches.won, every)
    tally.add("capped", numbers, matches.capped, every)
    if matches.wins.shape[1] == 1:
        tally.add("stuck", numbers, matches.capped, every)
    if matches.claims is not None:
        tally.add_claims(numbers, matches.claims.sum(axis=1))
    for seat, wins in enumerate(matches.wins.T, 1):
        tally.add(f"seat.{seat}.win", numbers, wins, every)
    for length, totals in matches.lengths.items():
        name, scale = ("length.minutes", 60) if length == "seconds" else (f"length.{length}", 1)
        tally.add(f"{name}.mean", numbers, totals * finished / scale, finished)
        for training in range(matches.trainings):
            own = finished & (
                np.arange(numbers.start, numbers.stop) % matches.trainings == training
            )
            values, counts = np.unique(totals[own].round(), return_counts=True)
            keys = ((value, training) for value in (values / scale).tolist())
            tally.histograms[name].update(dict(zip(keys, counts.tolist(), strict=True)))
    for name, values in matches.averages.items():
        tally.add(name, numbers, values)
    return tally

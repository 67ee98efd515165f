"""Running totals of matches, and the figures that they give. Memory does not grow with matches.

A time is a sum of counts times paces. Where a game gives the counts, they are totalled apart and
the pace comes in last, so a study's `Clock` gives to the last digit what playing again would.
"""

import zlib
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from itertools import permutations
from math import comb, hypot, sqrt
from typing import Any

import numpy as np
from msgspec.structs import replace
from numpy.typing import NDArray
from scipy.special import betaincinv, stdtrit

from bgb_analyse.analysis.chunks import in_chunks
from bgb_analyse.analysis.evidence import Clock, Distribution, Evidence
from bgb_analyse.analysis.figure import (
    BATCHES,
    T_95,
    Figure,
    approximate,
    exact,
    from_batches,
    luck_of_training,
    shared_trainings,
    unsettled,
)
from bgb_analyse.analysis.interface import Game, Matches, Player
from bgb_analyse.analysis.lengths import QUANTILES, distribution, quantile
from bgb_analyse.common.arrays import Floats

WORKINGS = ("won", "capped", "lies", "false")
"""What a table's tally holds beside metrics."""

MINUTES = "length.minutes"

_FEWEST = 20
"""An average of fewer matches than this gives no interval that could be trusted."""


class Tally:
    """For each name, the sums of a ratio's top, or of its parts, and its bottom in each batch."""

    def __init__(self, trainings: int = 1, pace: Sequence[float] = (1,)) -> None:
        self.trainings, self.pace = trainings, pace
        self.sums: dict[str, Floats] = {}
        self.histograms: dict[str, Counter[tuple[float, int]]] = defaultdict(Counter)
        """Counts by value and training."""
        self.matches: list[Floats] = []
        """Where they are kept: rows of the parts of a match's seconds, and its training."""

    def add(
        self, name: str, numbers: range, top: NDArray[Any], bottom: NDArray[Any] | None = None
    ) -> None:
        """Add a value for each of these matches. With no `bottom` it is a mean, less NaNs."""
        parts = np.atleast_2d(top.T)
        if bottom is None:
            bottom = ~np.isnan(parts).any(axis=0)
            parts = np.where(bottom, parts, 0)
        batches = np.arange(numbers.start, numbers.stop) % BATCHES
        sums = np.array([np.bincount(batches, part, BATCHES) for part in (*parts, bottom)], float)
        self.sums[name] = self.sums.get(name, 0) + sums

    def add_lengths(self, name: str, totals: NDArray[Any], trainings: NDArray[Any]) -> None:
        """Add finished matches to a histogram. Minutes are given as seconds."""
        whole = self._whole(np.atleast_2d(totals.T)).round() / (60 if name == MINUTES else 1)
        for training in range(self.trainings):
            values, counts = np.unique(whole[trainings == training], return_counts=True)
            keys = ((value, training) for value in values.tolist())
            self.histograms[name].update(dict(zip(keys, counts.tolist(), strict=True)))

    def add_claims(self, numbers: range, claims: NDArray[Any]) -> None:
        """Add `lies` and, where it is known, `false`, as shares of each match's claims."""
        made, *kinds = claims.T
        for name, counts in zip(("lies", "false"), kinds, strict=False):
            self.add(name, numbers, counts, made)

    def merge(self, other: "Tally") -> None:
        """Take in another tally."""
        self.trainings = shared_trainings(self.trainings, other.trainings)
        for name, sums in other.sums.items():
            self.sums[name] = self.sums.get(name, 0) + sums
        for name, histogram in other.histograms.items():
            self.histograms[name].update(histogram)
        self.matches += other.matches

    def count(self, name: str) -> int:
        """How many observations the ratio rests on."""
        return int(self.sums[name][-1].sum()) if name in self.sums else 0

    def mean(self, name: str) -> Figure:
        """The ratio. Batches are linearised (the delta method), so some may be empty."""
        top, bottom = self._whole(self.sums[name][:-1]), self.sums[name][-1]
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
        figure = self.mean(name) if name.endswith((".mean", ".mean.strong")) else self.chance(name)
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

    def clock(self, names: Mapping[str, str]) -> Clock | None:
        """For those of these figures that are times in parts. Each id leads to its name here."""
        sums = {id_: self.sums[n].tolist() for id_, n in names.items() if len(self.sums[n]) > 2}
        matches = zlib.compress(b"".join(rows.tobytes() for rows in self.matches), 1)
        return Clock(tuple(self.pace), self.trainings, sums, matches) if sums else None

    def _whole(self, parts: NDArray[Any]) -> NDArray[Any]:
        # No matrix product, whose last digits may depend on how many matches there are.
        return parts[0] if len(parts) == 1 else np.asarray(sum(map(np.multiply, self.pace, parts)))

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


def at_pace(evidence: Evidence, game: Game[Any]) -> Evidence:
    """The evidence as it would have been at this game's pace, with no clock."""
    clock, pace = evidence.clock, _pace(game)
    figures, distributions = dict(evidence.figures), dict(evidence.distributions)
    if clock and clock.pace != pace:
        tally = Tally(clock.trainings, pace)
        for name, sums in clock.sums.items():
            tally.sums[name] = np.array(sums)
            figure, doubt = tally.estimate(name), figures[name].doubt
            figures[name] = unsettled(figure, doubt) if doubt else figure
        if len(rows := np.frombuffer(zlib.decompress(clock.matches)).reshape(-1, len(pace) + 1)):
            tally.add_lengths(MINUTES, rows[:, :-1], rows[:, -1])
            figures |= tally.quantiles(MINUTES)
            distributions[MINUTES] = tally.distribution(MINUTES)
    return replace(evidence, figures=figures, distributions=distributions, clock=None)


def _pace(game: Game[Any]) -> tuple[float, ...]:
    return 1, *game.paces.values()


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


def tally_table(
    game: Game[Player], seats: Sequence[Player], seed: int, matches: int, *, keep: bool = False
) -> Tally:
    """Play matches on all cores, and tally their lengths, winners and other averages.

    `keep` keeps each match's counts, from which the histogram of minutes can be made again.
    """

    def play(numbers: range) -> Tally:
        return _tally(game.play(seats, seed, numbers), numbers, _pace(game), keep)

    total = Tally(pace=_pace(game))
    for part in in_chunks(play, [range(matches)], game.chunk_for(seats)):
        total.merge(part)
    return total


def _tally(matches: Matches, numbers: range, pace: Sequence[float], keep: bool) -> Tally:
    tally = Tally(matches.trainings, pace)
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
    trainings = (np.arange(numbers.start, numbers.stop) % matches.trainings)[finished]
    for length, totals in matches.lengths.items():
        name, scale = (MINUTES, 60) if length == "seconds" else (f"length.{length}", 1)
        tally.add(f"{name}.mean", numbers, (totals.T * finished / scale).T, finished)
        tally.add_lengths(name, totals[finished], trainings)
        if keep and totals.ndim > 1:
            tally.matches.append(np.column_stack([totals[finished], trainings]).astype(float))
    for name, values in matches.averages.items():
        tally.add(name, numbers, values)
    return tally

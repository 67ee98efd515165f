"""A table of players who do not interact, from each one's own chain.

The sums of products in `race_endings.py` still hold if each path's chance is multiplied by z to the
power of its cost, and then give the generating function G(z) of the whole table's cost. At the
roots of unity an inverse Fourier transform turns that into the distribution. At z = exp(iε), for a
tiny ε, its imaginary part is ε times the mean, with no cancellation.
"""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from math import inf, prod

import numpy as np
from msgspec.structs import replace
from scipy.fft import irfft

from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.figure import Method, approximate, exact
from bgb_analyse.analysis.lengths import seat_chances
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.solve.chain_figures import (
    LENGTHS,
    MAY_PASS_THE_CAP,
    NEGLIGIBLE,
    Spread,
    counted,
    in_ticks,
    length_evidence,
)
from bgb_analyse.solve.linear import UnsolvedError
from bgb_analyse.solve.race_endings import (
    Array,
    Outlook,
    endings,
    goes_on,
    outlook_of,
    rivals_at,
    several_last,
    shares_on_standings,
)
from bgb_analyse.solve.racer import ALIVE, BLOCK, DROP, FINISH, Complexes, Racer

_EPSILON = 1e-30
_LEFT_PLAYING = 1e-13
_LEAST_WORK = 4_000
"""However small the chain, a round costs as much as this many steps."""
_WORK_OF_A_CELL = 25
_LONGEST_IN_MEANS = 14
"""Even if lengths were exponential, only one match in a million would pass this many means."""
_COLUMNS = 32
_CELLS_AT_A_TIME = 60_000


class Race:
    """`seats` may share a chain. `work` is the steps that a spread may take."""

    def __init__(self, seats: Sequence[Racer], last_round: int, work: float) -> None:
        self._seats, self._last_round, self._work = seats, last_round, work
        self._racers = list(dict.fromkeys(seats))
        self.states = sum(racer.states for racer in self._racers)
        lengths = list(seats[0].costs)
        outlooks, self._waiting, self.reached, self._spent = self._play(lengths)
        self._outlooks = [Outlook(*(part[:, :1].real for part in outlook)) for outlook in outlooks]
        self._rounds = len(outlooks[0].finish)
        self.wins = self._wins()
        finishes = float(self.wins.sum())
        self.unfinished = max(1 - finishes, 0) if any(seat.stuck.any() for seat in seats) else 0
        self.unfinished *= self.unfinished > 10 * _LEFT_PLAYING * len(seats)
        """The chance that nobody wins."""
        # A position may be further from the end than the opening is.
        self._horizon = self._last_round or self._rounds * 5 // 4
        self._depth = self._horizon + len(self._levels) * len(seats) // 2
        cells = work / _WORK_OF_A_CELL - self.states * (4 * self._horizon + len(self._levels))
        self.goes_afforded = cells / self._depth / len(seats)
        """How many positions `win_chances` can take in reasonable time."""
        self.means = {}
        if finishes > 0:
            totals = self._total(outlooks).imag / _EPSILON / finishes
            self.means = dict(zip(lengths, totals.tolist(), strict=True))
            by_round = self._by_go.sum(axis=1) / finishes
            self.means["rounds"] = float(by_round @ np.arange(1, self._rounds + 1))

    def evidence(self, method: Method) -> Evidence:
        """An approximate race says nothing of how often the real one finishes, nor of time."""
        names = [n for n in LENGTHS if n in self.means and (method == "exact" or n != "seconds")]
        spreads = {length: spread for length in names if (spread := self.spread(length))}
        lengths, values = length_evidence({n: self.means[n] for n in names}, spreads, method), {}
        if method != "exact":
            values = seat_chances(self.wins / self.wins.sum())
        elif not self.means or not _may_be_cut_off(self.means["turns"], spreads.get("turns")):
            values = seat_chances(self.wins) | {"unfinished": min(self.unfinished, 1)}
        if method == "exact" and self.means:
            # What a tally costs at a state is its average over the moves, some of which may stick.
            counts = counted(self._seats[0].costs).items()
            values |= {id_: self.means[n] for n, id_ in counts if n != id_ or not self.unfinished}
            values |= self._shortest()
        figure = exact if method == "exact" else approximate
        figures = {name: figure(value) for name, value in values.items()}
        return replace(lengths, figures=figures | dict(lengths.figures))

    def _shortest(self) -> Iterator[tuple[str, float]]:
        """From the graphs, as playing rounds drops the unlikeliest paths. That is simple only if
        nobody can drop out or block and, for turns, if nobody misses a go."""
        players = len(self._seats)
        if not any(np.isin(racer.kinds, (DROP, BLOCK)).any() for racer in self._racers):
            finishes = ((racer.fewest_rounds, n) for n, racer in enumerate(self._seats, 1))
            rounds, seat = min(*finishes, (self._last_round or inf, players))
            yield "length.rounds.min", rounds
            if all(racer.takes_every_turn for racer in self._racers):
                yield "length.turns.min", (rounds - 1) * players + seat

    def _play(
        self, lengths: list[str]
    ) -> tuple[list[Outlook], dict[Racer, Floats], dict[Racer, Floats], int]:
        """Play rounds until a match is all but sure to be over, or unable to end."""
        players = {}
        for racer in self._racers:
            costs = np.stack([racer.costs[length] for length in lengths], axis=1)
            players[racer] = racer.rounds(1 + 1j * _EPSILON * costs, np.arange(racer.states))
        history: dict[Racer, list[Complexes]] = {racer: [] for racer in players}
        visits = {racer: np.zeros(racer.states) for racer in players}
        out, spent = dict.fromkeys(players, 0.0), 0
        while True:
            played = {racer: next(rounds) for racer, rounds in players.items()}
            for racer, this in played.items():
                history[racer].append(this.outcomes)
                visits[racer] += this.visits
                out[racer] += this.outcomes[DROP, 0].real
                spent += max(this.work, _LEAST_WORK)
                if this.work < 0 or spent > self._work / 4:
                    raise UnsolvedError
            left = {
                racer: out[racer] + this.outcomes[ALIVE, 0].real for racer, this in played.items()
            }
            hope = {racer: this.waiting[~racer.hopeless].sum() for racer, this in played.items()}
            open_still = prod(left[s] for s in self._seats) - prod(
                left[s] - hope[s] for s in self._seats
            )
            count = len(history[self._seats[0]])
            if count == self._last_round or (not self._last_round and open_still < _LEFT_PLAYING):
                waiting = {racer: this.waiting for racer, this in played.items()}
                return self._seated(history), waiting, visits, spent

    def _seated(self, history: dict[Racer, list[Complexes]]) -> list[Outlook]:
        outlooks = {}
        for racer, rounds in history.items():
            by_kind = np.stack(rounds, axis=1)
            outlooks[racer] = outlook_of(by_kind[FINISH], by_kind[DROP], by_kind[ALIVE])
        return [outlooks[racer] for racer in self._seats]

    @cached_property
    def _levels(self) -> Ints:
        return np.unique(np.concatenate([racer.standings[racer.lasted] for racer in self._racers]))

    def _wins(self) -> Floats:
        wins = np.zeros(len(self._seats))
        for _, winner, chances in endings(self._outlooks):
            wins[winner] += chances.sum()
        if self._levels.size:
            standings = np.zeros((len(wins), len(self._levels), 1))
            for seat, racer in enumerate(self._seats):
                levels = self._levels.searchsorted(racer.standings[racer.lasted])
                np.add.at(standings[seat, :, 0], levels, self._waiting[racer][racer.lasted])
            out = np.array([outlook.out[-1] for outlook in self._outlooks])
            wins += shares_on_standings(standings, out)[:, 0]
        return wins

    def _total(self, outlooks: Sequence[Outlook]) -> Array:
        """By column, the chance that the match is won."""
        total = sum(chances.sum(axis=0) for _, _, chances in endings(outlooks))
        return np.asarray(total + (several_last(outlooks) if self._last_round else 0))

    @cached_property
    def _by_go(self) -> Floats:
        """`[round, seat]`: the chance that the match is won in that go."""
        chances = np.zeros((self._rounds, len(self._seats)))
        for mover, _, by_round in endings(self._outlooks):
            chances[:, mover] += by_round[:, 0]
        if self._last_round:
            chances[-1, -1] += several_last(self._outlooks)[0]
        return chances

    def spread(self, length: str) -> Spread | None:
        """The distribution of one of `means`, unless that is too much work."""
        by_go = self._by_go / self.wins.sum()
        if length == "rounds":
            return Spread(np.append(0, by_go.sum(axis=1)))
        whole = in_ticks(np.concatenate([racer.costs[length] for racer in self._racers]))
        if not whole:
            return None
        unit = whole[1]
        if length != "turns" and not all(r.pays_once_a_turn(length, unit) for r in self._racers):
            return self._transformed(length, unit)
        always_play = all(racer.takes_every_turn for racer in self._racers)
        if always_play and not any(outlook.drop.any() for outlook in self._outlooks):
            return Spread(np.append(0, by_go.ravel()), unit)
        return self._transformed(length, unit)

    def _transformed(self, length: str, unit: float) -> Spread | None:
        """Too few roots would fold long matches on to short ones, which shows in the mean."""
        mean = self.means[length] / unit
        size = 2 * int(max(0.6 * mean * self._rounds / self.means["rounds"], 1.5 * mean) + 16)
        while size / 2 * self._spent <= self._work:
            angles = -2 * np.pi * np.arange(size // 2 + 1) / size / unit
            parts = np.array_split(angles, -(-len(angles) // _COLUMNS))
            values = np.concatenate([self._generating(length, part) for part in parts])
            chances = irfft(values, size) / self.wins.sum()
            if abs(chances @ np.arange(size) - mean) <= NEGLIGIBLE * size:
                return Spread(chances.clip(0), unit)
            size *= 2
        return None

    def _generating(self, length: str, angles: Floats) -> Array:
        history = {}
        for racer in self._racers:
            costs, of_state = np.unique(racer.costs[length], return_inverse=True)
            rounds = racer.rounds(np.exp(1j * np.outer(costs, angles)), of_state)
            history[racer] = [this.outcomes for this in islice(rounds, self._rounds)]
        return self._total(self._seated(history))

    def visits(self, racer: Racer) -> Floats:
        """By state: how often all who share this chain are there, in an average match."""
        seats = (seat for seat, own in enumerate(self._seats) if own is racer)
        weights = np.sum([goes_on(rivals_at(self._outlooks, seat)) for seat in seats], axis=0)
        rounds = racer.rounds(np.ones((1, 1), complex), np.zeros(racer.states, np.int64))
        return np.asarray(
            sum(weight * each.visits for weight, each in zip(weights, rounds, strict=False))
        )

    def win_chances(self, movers: Ints, is_in: Ints, states: Ints) -> Floats:
        """`[position, seat]`, or NaN where the chain cannot say.

        `states` are by `[position, seat]`: where each rests before its next go, or -1 if unknown.
        """
        players, rounds, depth = len(self._seats), self._horizon, self._depth
        prospects = {racer: racer.prospects(rounds) for racer in self._racers}
        finals = {
            racer: racer.final_standings(self._levels)
            for racer in self._racers
            if self._levels.size
        }
        positions = np.column_stack([movers, is_in @ (1 << np.arange(players)), states * is_in])
        distinct, which = np.unique(positions, axis=0, return_inverse=True)
        wins = np.zeros((len(distinct), players))
        for mover in range(players):
            order = [*range(mover, players), *range(mover)]
            rows = np.flatnonzero(distinct[:, 0] == mover)
            for part in np.array_split(rows, len(rows) * depth // _CELLS_AT_A_TIME + 1):
                stop_if_abandoned()
                seated = [
                    (self._seats[seat], distinct[part, 2 + seat], distinct[part, 1] >> seat & 1)
                    for seat in order
                ]
                wins[part[:, None], order] = _wins_from(seated, prospects, finals).T
        wins[(distinct[:, 2:] < 0).any(axis=1)] = np.nan
        if not self.unfinished:
            wins[abs(wins.sum(axis=1) - 1) > 100 * NEGLIGIBLE] = np.nan
        return wins[which.ravel()].clip(0, 1)


def _wins_from(
    seated: list[tuple[Racer, Ints, Ints]],
    prospects: dict[Racer, Floats],
    finals: dict[Racer, Floats],
) -> Floats:
    """`[place, position]`, given each player's chain, state and being in, from the mover on."""
    outlooks = []
    for racer, states, is_in in seated:
        finish, drop, alive = prospects[racer][:, states].transpose(0, 2, 1) * is_in
        outlooks.append(outlook_of(finish, drop, alive, is_in))
    wins = np.zeros((len(seated), len(seated[0][1])))
    for _, winner, chances in endings(outlooks):
        wins[winner] += chances.sum(axis=0)
    if finals:
        standings = np.array([finals[racer][states].T * is_in for racer, states, is_in in seated])
        wins += shares_on_standings(standings, np.array([outlook.out[-1] for outlook in outlooks]))
    return wins


def _may_be_cut_off(mean: float, turns: Spread | None) -> bool:
    """Whether matches that would finish are stopped at the cap often enough to show."""
    if turns is None:
        return mean * _LONGEST_IN_MEANS > limits.TURNS
    return bool(1 - turns.chances[: limits.TURNS + 1].sum() > MAY_PASS_THE_CAP)

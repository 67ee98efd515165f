"""A table of players who do not interact, from each one's own chain.

The sums of products in `fates.py` still hold if each path's chance is multiplied by z to the power
of its cost, and then give the generating function G(z) of the whole table's cost. At the roots of
unity an inverse Fourier transform turns that into the distribution. At z = exp(iε), for a tiny ε,
its imaginary part is ε times the mean, with no cancellation.
"""

from collections.abc import Sequence
from functools import cached_property
from itertools import islice
from math import prod

import numpy as np
from scipy.fft import irfft

from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.threads import once, stop_if_abandoned
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.chains.fates import (
    Array,
    Fate,
    endings,
    fate_of,
    goes_on,
    rivals_at,
    several_last,
    shares_on_standings,
)
from bgb_analyse.models.track.chains.graph import Positions
from bgb_analyse.models.track.chains.lone import ALIVE, BLOCK, DROP, FINISH, Complexes, Lone
from bgb_analyse.models.track.chains.solution import (
    NEGLIGIBLE,
    Occupancy,
    Solution,
    Spread,
    in_ticks,
    seconds_per_turn,
)
from bgb_analyse.solve.linear import UnsolvedError

_EPSILON = 1e-30
_LEFT_PLAYING = 1e-13
_LEAST_WORK = 4_000
"""However small the chain, a round costs as much as this many steps."""
_WORK_OF_A_CELL = 25
_COLUMNS = 32
_CELLS_AT_A_TIME = 60_000


class Apart(Solution):
    """`seats` may share a chain. `work` is the steps that a spread may take."""

    def __init__(self, seats: Sequence[Lone], counters: list[int], work: float) -> None:
        self._seats, self._counters, self._work = seats, counters, work
        self._lones = list(dict.fromkeys(seats))
        self._last_round = int(seats[0].graph.board.setup.rounds)
        self.states = sum(lone.states for lone in self._lones)
        lengths = list(seats[0].costs)
        fates, self._waiting, self._visits, self._spent = self._play(lengths)
        self._fates = [Fate(*(part[:, :1].real for part in fate)) for fate in fates]
        self._rounds = len(fates[0].finish)
        self.wins = self._wins()
        finishes = float(self.wins.sum())
        stuck = {lone: lone.hopeless | (lone.kinds == BLOCK) for lone in self._lones}
        self.unfinished = max(1 - finishes, 0) if any(s.any() for s in stuck.values()) else 0
        self.unfinished *= self.unfinished > 10 * _LEFT_PLAYING * len(seats)
        self.overflow = sum(self._overflow(lone) for lone in seats)
        # A position may be further from the end than the opening is.
        self._horizon = self._last_round or self._rounds * 5 // 4
        self._depth = self._horizon + len(self._levels) * len(seats) // 2
        cells = work / _WORK_OF_A_CELL - self.states * (4 * self._horizon + len(self._levels))
        self.goes_afforded = cells / self._depth / len(seats)
        self.means = {}
        if finishes > 0:
            totals = self._total(fates).imag / _EPSILON / finishes
            self.means = dict(zip(lengths, totals.tolist(), strict=True))
            by_round = self._by_go.sum(axis=1) / finishes
            self.means["rounds"] = float(by_round @ np.arange(1, self._rounds + 1))

    def _play(
        self, lengths: list[str]
    ) -> tuple[list[Fate], dict[Lone, Floats], dict[Lone, Floats], int]:
        """Play rounds until a match is all but sure to be over, or unable to end."""
        players = {}
        for lone in self._lones:
            costs = np.stack([lone.costs[length] for length in lengths], axis=1)
            players[lone] = lone.rounds(1 + 1j * _EPSILON * costs, np.arange(lone.states))
        history: dict[Lone, list[Complexes]] = {lone: [] for lone in players}
        visits = {lone: np.zeros(lone.states) for lone in players}
        out, spent = dict.fromkeys(players, 0.0), 0
        while True:
            played = {lone: next(rounds) for lone, rounds in players.items()}
            for lone, this in played.items():
                history[lone].append(this.fates)
                visits[lone] += this.visits
                out[lone] += this.fates[DROP, 0].real
                spent += max(this.work, _LEAST_WORK)
                if this.work < 0 or spent > self._work / 4:
                    raise UnsolvedError
            left = {lone: out[lone] + this.fates[ALIVE, 0].real for lone, this in played.items()}
            hope = {lone: this.waiting[~lone.hopeless].sum() for lone, this in played.items()}
            open_still = prod(left[s] for s in self._seats) - prod(
                left[s] - hope[s] for s in self._seats
            )
            count = len(history[self._seats[0]])
            if count == self._last_round or (not self._last_round and open_still < _LEFT_PLAYING):
                waiting = {lone: this.waiting for lone, this in played.items()}
                return self._seated(history), waiting, visits, spent

    def _seated(self, history: dict[Lone, list[Complexes]]) -> list[Fate]:
        fates = {}
        for lone, rounds in history.items():
            by_kind = np.stack(rounds, axis=1)
            fates[lone] = fate_of(by_kind[FINISH], by_kind[DROP], by_kind[ALIVE])
        return [fates[lone] for lone in self._seats]

    def _overflow(self, lone: Lone) -> float:
        capped = np.flatnonzero(lone.graph.endings == codes.CAPPED)
        return float(self._visits[lone][capped].sum())

    @cached_property
    def _levels(self) -> Ints:
        return np.unique(np.concatenate([lone.standings[lone.lasted] for lone in self._lones]))

    def _wins(self) -> Floats:
        wins = np.zeros(len(self._seats))
        for _, winner, chances in endings(self._fates):
            wins[winner] += chances.sum()
        if self._levels.size:
            standings = np.zeros((len(wins), len(self._levels), 1))
            for seat, lone in enumerate(self._seats):
                levels = self._levels.searchsorted(lone.standings[lone.lasted])
                np.add.at(standings[seat, :, 0], levels, self._waiting[lone][lone.lasted])
            out = np.array([fate.out[-1] for fate in self._fates])
            wins += shares_on_standings(standings, out)[:, 0]
        return wins

    def _total(self, fates: Sequence[Fate]) -> Array:
        """By column, the chance that the match is won."""
        total = sum(chances.sum(axis=0) for _, _, chances in endings(fates))
        return np.asarray(total + (several_last(fates) if self._last_round else 0))

    @cached_property
    def _by_go(self) -> Floats:
        """`[round, seat]`: the chance that the match is won in that go."""
        chances = np.zeros((self._rounds, len(self._seats)))
        for mover, _, by_round in endings(self._fates):
            chances[:, mover] += by_round[:, 0]
        if self._last_round:
            chances[-1, -1] += several_last(self._fates)[0]
        return chances

    @once
    def spread(self, length: str) -> Spread | None:
        by_go = self._by_go / self.wins.sum()
        if length == "rounds":
            return Spread(np.append(0, by_go.sum(axis=1)))
        costs = {
            name: np.concatenate([s.costs[name] for s in self._lones])
            for name in self._seats[0].costs
        }
        if length == "seconds" and (each := seconds_per_turn(costs)) is not None:
            turns = self.spread("turns")
            return turns and Spread(turns.chances, each)
        no_misses = all(lone.states == len(lone.graph.asked) for lone in self._lones)
        if length == "turns" and no_misses and not any(fate.drop.any() for fate in self._fates):
            return Spread(np.append(0, by_go.ravel()))
        whole = in_ticks(costs[length])
        return whole and self._transformed(length, whole[1])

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
        for lone in self._lones:
            costs, of_state = np.unique(lone.costs[length], return_inverse=True)
            rounds = lone.rounds(np.exp(1j * np.outer(costs, angles)), of_state)
            history[lone] = [this.fates for this in islice(rounds, self._rounds)]
        return self._total(self._seated(history))

    def occupancy(self) -> Occupancy:
        goes, seconds = np.zeros((2, len(self._seats[0].graph.board.squares)))
        for lone in self._lones:
            seats = (seat for seat, own in enumerate(self._seats) if own is lone)
            weights = np.sum([goes_on(rivals_at(self._fates, seat)) for seat in seats], axis=0)
            rounds = lone.rounds(np.ones((1, 1), complex), np.zeros(lone.states, np.int64))
            visits = np.zeros(lone.states)
            for (weight,), this in zip(weights, rounds, strict=False):
                visits += weight * this.visits
            graph = lone.graph
            visits = visits[: len(graph.asked)]
            begun_on = graph.states.counter(codes.POSITION, 1)[:, 0]
            goes += np.bincount(begun_on, visits * graph.costs["turns"], len(goes))
            seconds += np.bincount(graph.squares, visits * graph.costs["seconds"], len(goes))
        return Occupancy(goes, seconds)

    def stuck_at(self) -> Positions:
        def likeliest(lone: Lone) -> tuple[float, int]:
            chances = self._visits[lone] * (lone.hopeless | (lone.kinds == BLOCK))
            return chances.max(), int(lone.origin[chances.argmax()])

        lone = max(self._lones, key=likeliest)
        return lone.graph.at_rest(likeliest(lone)[1])

    def win_chances(self, goes: Positions) -> Floats:
        players, rounds, depth = len(self._seats), self._horizon, self._depth
        prospects = {lone: lone.prospects(rounds) for lone in self._lones}
        finals = {
            lone: lone.final_standings(self._levels) for lone in self._lones if self._levels.size
        }
        is_in = ~goes["out"][:, None] >> np.arange(players) & 1
        located = [lone.locate(goes, seat, self._counters) for seat, lone in enumerate(self._seats)]
        states = np.where(is_in, np.transpose(located), 0)
        distinct, which = np.unique(
            np.column_stack([goes["mover"], goes["out"], states]), axis=0, return_inverse=True
        )
        wins = np.zeros((len(distinct), players))
        for mover in range(players):
            order = [*range(mover, players), *range(mover)]
            rows = np.flatnonzero(distinct[:, 0] == mover)
            for part in np.array_split(rows, len(rows) * depth // _CELLS_AT_A_TIME + 1):
                stop_if_abandoned()
                seated = [
                    (self._seats[seat], distinct[part, 2 + seat], ~distinct[part, 1] >> seat & 1)
                    for seat in order
                ]
                wins[part[:, None], order] = _wins_from(seated, prospects, finals).T
        wins[(distinct[:, 2:] == codes.NONE).any(axis=1)] = np.nan
        if not self.unfinished:
            wins[abs(wins.sum(axis=1) - 1) > 100 * NEGLIGIBLE] = np.nan
        return wins[which.ravel()].clip(0, 1)


def _wins_from(
    seated: list[tuple[Lone, Ints, Ints]], prospects: dict[Lone, Floats], finals: dict[Lone, Floats]
) -> Floats:
    """`[place, position]`, given each player's chain, state and being in, from the mover on."""
    fates = []
    for lone, states, is_in in seated:
        finish, drop, alive = prospects[lone][:, states].transpose(0, 2, 1) * is_in
        fates.append(fate_of(finish, drop, alive, is_in))
    wins = np.zeros((len(seated), len(seated[0][1])))
    for _, winner, chances in endings(fates):
        wins[winner] += chances.sum(axis=0)
    if finals:
        standings = np.array([finals[lone][states].T * is_in for lone, states, is_in in seated])
        wins += shares_on_standings(standings, np.array([fate.out[-1] for fate in fates]))
    return wins

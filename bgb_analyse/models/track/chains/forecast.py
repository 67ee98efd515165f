"""Win chances where no exact chain fits: a conditional logit, fitted to real matches.

Each seat gets a score, a weighted sum of what it holds, and its chance is proportional to the
exponential of that. A lead counts for more as the end nears, so every feature also appears divided
by the root of the time left, as for the difference of two random walks. A duel between the last
two gets weights of its own. The weights maximise the likelihood of the real winners, which makes
the chances right on average in matches like these.
"""

import numpy as np

from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.chains.graph import Positions
from bgb_analyse.models.track.chains.watching import Watched
from bgb_analyse.models.track.machine import Board

_MOST_POSITIONS = 8_000
_NEWTON_STEPS = 12
_SHRINKAGE = 3e-4
"""Keeps weights finite when a feature always tells the winner, and steady when two are alike."""


class Forecast:
    """`to_finish` is a lone player's mean rounds from each square, where that is known."""

    def __init__(
        self, board: Board, counters: list[int], to_finish: Floats | None, watched: Watched
    ) -> None:
        self._board, self._counters, self._to_finish = board, counters, to_finish
        rows = np.flatnonzero(watched.finished)
        rows = np.random.default_rng(0).permutation(rows)[:_MOST_POSITIONS]
        goes = watched.goes.only(rows)
        self._players_drop_out = goes["out"].any()
        features = self._features(goes)
        self._scales = np.maximum(np.sqrt((features**2).mean(axis=(0, 1))), 1e-9)
        wins = watched.wins[watched.match_of[rows]]
        self._weights = _fit(features / self._scales, self._is_in(goes), wins)

    def win_chances(self, goes: Positions) -> Floats:
        """`[position, seat]`"""
        return _chances(self._features(goes) @ (self._weights / self._scales), self._is_in(goes))

    def _is_in(self, goes: Positions) -> Ints:
        return ~goes["out"][:, None] >> np.arange(self._board.setup.players) & 1

    def _features(self, goes: Positions) -> Floats:
        """`[position, seat, feature]`, each measured from the table's average."""
        setup, players = self._board.setup, self._board.setup.players
        squares, standings = goes.counter(codes.POSITION, players), goes.standings(setup)
        is_in, places = self._is_in(goes), (np.arange(players) - goes["mover"][:, None]) % players
        waits = ((places[:, None, :] < places[:, :, None]) * is_in[:, None, :]).sum(axis=2)
        amounts: list[Floats | Ints] = [standings]
        amounts += [goes.counter(c, players) for c in self._counters if c >= codes.FIRST_COUNTER]
        distance = (setup.goal - standings).clip(0)
        if setup.goal:
            amounts.append(distance)
        if self._to_finish is not None:
            amounts.append(distance := self._to_finish[squares])
        plain = [*amounts, *map(np.log1p, amounts), waits, goes.counter(codes.MISSES, players)]
        plain.append(self._board.squares["holds"][squares])
        if setup.rounds:
            gone = np.arange(players) < goes["mover"][:, None]
            left = setup.rounds - goes["rounds_begun"] + 1 - gone.mean(axis=1)
            plain.append(gone)
        elif setup.goal:
            left = distance.min(axis=1)
        else:
            left = np.sort(standings * is_in, axis=1)[:, -2]
        features = np.stack(plain, axis=2).astype(float)
        features -= features.mean(axis=1, keepdims=True)
        stages = [np.ones(len(left)), 1 / np.sqrt(left + 0.5)]
        if self._players_drop_out:
            stages += [stage * (is_in.sum(axis=1) == 2) for stage in stages]
        return np.concatenate([features * stage[:, None, None] for stage in stages], axis=2)


def _chances(scores: Floats, is_in: Ints) -> Floats:
    scores = np.where(is_in, scores, -np.inf)
    odds = np.exp(scores - scores.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def _fit(features: Floats, is_in: Ints, wins: Floats) -> Floats:
    """Newton's method, halving any step that would make the fit worse."""
    positions, _, size = features.shape
    flat, weights = features.reshape(-1, size), np.zeros(size)

    def loss(tried: Floats) -> float:
        surprise = -np.log(_chances(features @ tried, is_in).clip(1e-300))
        return float((wins * surprise).sum() / positions + _SHRINKAGE * tried @ tried / 2)

    for _ in range(_NEWTON_STEPS):
        chances, before = _chances(features @ weights, is_in), loss(weights)
        slope = (chances - wins).ravel() @ flat / positions + _SHRINKAGE * weights
        expected = np.einsum("ps,psf->pf", chances, features)
        curve = ((flat.T * chances.ravel()) @ flat - expected.T @ expected) / positions
        step = np.linalg.solve(curve + _SHRINKAGE * np.eye(size), slope)
        if slope @ step < 1e-5:
            break
        while loss(weights - step) > before:
            step /= 2
        weights -= step
    return weights

"""Win chances where no exact chain fits: a conditional logit, fitted to real matches.

Each seat gets a score, a weighted sum of what it holds, and its chance is proportional to the
exponential of that. A lead counts for more as the end nears, so every feature also appears divided
by the root of the time left, as for the difference of two random walks. A duel between the last
two gets weights of its own. The weights maximise the likelihood of the real winners, which makes
the chances right on average in matches like these.
"""

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.models.track.sample import Moments, Sample
from bgb_analyse.models.track.writing.context import Context

_MOST_POSITIONS = 8_000
_SHRINKAGE = 3e-4
"""Keeps weights finite when a feature always tells the winner, and steady when two are alike."""
_NO_CHANCE = -1e6


class Forecast:
    """`to_finish` is a lone player's mean rounds from each square, where that is known."""

    def __init__(self, context: Context, to_finish: Floats | None, sample: Sample) -> None:
        self._context, self._to_finish, won = context, to_finish, sample.goes_of_the_won
        goes = won.only(np.random.default_rng(0).permutation(len(won.match))[:_MOST_POSITIONS])
        self._players_drop_out = not goes.is_in.all()
        features = self._features(goes)
        scales = np.maximum(np.sqrt((features**2).mean(axis=(0, 1))), 1e-9)
        self._weights = _fit(features / scales, goes.is_in, sample.wins[goes.match]) / scales

    def win_chances(self, goes: Moments) -> Floats:
        """`[position, seat]`"""
        return np.exp(_log_chances(self._features(goes) @ self._weights, goes.is_in))

    def _features(self, goes: Moments) -> Floats:
        """`[position, seat, feature]`, each measured from the table's average."""
        context, rules = self._context, self._context.rules
        squares, standings, is_in = goes["square"], goes.standings, goes.is_in
        seats = np.arange(is_in.shape[1])
        places = (seats - goes.mover[:, None]) % len(seats)
        waits = ((places[:, None, :] < places[:, :, None]) * is_in[:, None, :]).sum(axis=2)
        amounts: list[Floats | Ints] = [standings]
        amounts += [goes[context.name(counter)] for counter in context.usage.counters_that_matter]
        distance = (rules.goal - standings).clip(0)
        if rules.goal:
            amounts.append(distance)
        if self._to_finish is not None:
            amounts.append(distance := self._to_finish[squares])
        holds = np.isin(rules.layout.kind_of, list(context.usage.holding))
        plain = [*amounts, *map(np.log1p, amounts), waits, goes["misses"], holds[squares]]
        if rules.rounds:
            gone = seats < goes.mover[:, None]
            left = rules.rounds - goes.rounds + 1 - gone.mean(axis=1)
            plain.append(gone)
        elif rules.goal:
            left = distance.min(axis=1)
        else:
            left = np.sort(standings * is_in, axis=1)[:, -2]
        features = np.stack(plain, axis=2).astype(float)
        features -= features.mean(axis=1, keepdims=True)
        stages = [np.ones(len(left)), 1 / np.sqrt(left + 0.5)]
        if self._players_drop_out:
            stages += [stage * (is_in.sum(axis=1) == 2) for stage in stages]
        return np.concatenate([features * stage[:, None, None] for stage in stages], axis=2)


def _log_chances(scores: Floats, is_in: Ints) -> Floats:
    return np.asarray(log_softmax(np.where(is_in, scores, _NO_CHANCE), axis=1))


def _fit(features: Floats, is_in: Ints, wins: Floats) -> Floats:
    flat, wins = features.reshape(-1, features.shape[2]), wins * is_in / len(wins)

    def loss_and_slope(weights: Floats) -> tuple[float, Floats]:
        logs = _log_chances((flat @ weights).reshape(wins.shape), is_in)
        errors = np.exp(logs) * wins.sum(axis=1, keepdims=True) - wins
        loss = _SHRINKAGE * weights @ weights / 2 - (wins * logs).sum()
        return loss, errors.ravel() @ flat + _SHRINKAGE * weights

    start = np.zeros(flat.shape[1])
    return np.asarray(minimize(loss_and_slope, start, jac=True, method="L-BFGS-B", tol=1e-6).x)

"""Fit the pace to real matches, and hold their winners against the predicted seats.

A total time cannot tell one pace from another, so one factor scales them all. A match of n players
is expected to take `fixed[n] + factor * paced[n]` minutes, and the factor is the one at which real
over expected minutes averages 1.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from math import exp, sqrt

import numpy as np
from scipy.optimize import brentq
from scipy.special import ndtri, stdtrit

from bgb_analyse.common.arrays import Floats
from bgb_analyse.common.errors import InputError
from bgb_analyse.rules.fit import Fit, Winners
from bgb_analyse.rules.playtests import Playtest

TABLES_DIFFER = 0.2
"""Until real matches say otherwise, pace is taken to differ by this share from match to match."""
_WORTH = 3
"""How many matches that guess, with the game's own spread, counts for. One match alone gives no
spread, and two give a wild one."""

MOST_FACTOR = 15
"""Beyond it the file is likelier to hold seconds or hours, or another game's matches."""

_LEAST_PACED = 0.02
_DRAWS = 20_000


@dataclass(frozen=True)
class Prediction:
    """What the rules say of one table size, at the assumed pace."""

    paced: float
    """Average minutes that the fitted paces bear on."""
    fixed: float
    """The rest: a script's own seconds, and paces that the designer set."""
    spread: float
    """The standard deviation of a match's minutes, as a share of their average."""
    seats: tuple[float, ...] = ()
    """Each seat's chance, where seats win."""
    error: float = 0
    """The standard error of our own average, as a share of it."""


def fit_pace(
    file: str, matches: Sequence[Playtest], predicted: Mapping[int, Prediction], seed: int
) -> Fit:
    """The factor and its 95% interval, and the winners' test if any are given."""
    minutes = np.array([match.minutes for match in matches])
    each = (predicted[match.players] for match in matches)
    paced, fixed, spread = np.array([(p.paced, p.fixed, p.spread) for p in each]).T
    if paced.sum() < _LEAST_PACED * (paced + fixed).sum():
        raise InputError(
            "The rules fix nearly all of this game's time, so there is no pace to fit. "
            "Change the seconds that they give, and leave out --playtests."
        )
    weights = 1 / (spread**2 + TABLES_DIFFER**2)

    def ratios(factor: float) -> Floats:
        return np.asarray(minutes / (fixed + factor * paced))

    def factor_for(ratio: float, least: float = 1e-6, most: float = 1e6) -> float:
        def excess(factor: float) -> float:
            return float(np.average(ratios(factor), weights=weights)) - ratio

        if excess(least) <= 0:
            return least
        return most if excess(most) >= 0 else float(brentq(excess, least, most))

    factor = factor_for(1)
    if not 1 / MOST_FACTOR <= factor <= MOST_FACTOR:
        raise InputError(_too_far(minutes.mean(), (fixed + paced).mean(), fixed.mean()))
    freedom = _WORTH + len(matches) - 1
    scatter = (_WORTH + weights @ (ratios(factor) - 1) ** 2) / freedom
    ours = np.average([predicted[match.players].error for match in matches], weights=weights)
    margin = float(stdtrit(freedom, 0.975)) * sqrt(scatter / weights.sum() + ours**2)
    low, high = factor_for(exp(margin)), factor_for(exp(-margin))
    far = np.log(ratios(factor) / np.median(ratios(factor))) * np.sqrt(weights) > 5
    notes = [
        (
            f"The playtest in row {match.row}, at {match.minutes:g} minutes, is oddly long.",
            f"It is counted: check in {file} that it is no slip.",
        )
        for match, is_far in zip(matches, far, strict=True)
        if is_far
    ]
    sizes, winners = tuple(sorted(predicted)), compare_winners(matches, predicted, seed)
    return Fit(file, len(matches), sizes, factor, low, high, winners, tuple(notes[:3]))


def _too_far(real: float, assumed: float, fixed: float) -> str:
    lead = f"These matches average {real:.3g} minutes"
    if real <= fixed + (assumed - fixed) / MOST_FACTOR and fixed > assumed / MOST_FACTOR:
        return (
            f"{lead}, but the paces that you set and the rules' own seconds take {fixed:.3g} by "
            "themselves. Lower those, or check that the matches are of this game."
        )
    return (
        f"{lead}, and the assumed pace gives {assumed:.3g}: too far apart to be a matter of pace. "
        "Check that they are minutes, not seconds or hours, and of this game."
    )


def compare_winners(
    matches: Sequence[Playtest], predicted: Mapping[int, Prediction], seed: int
) -> Winners | None:
    """A Monte Carlo test of the seat that is furthest from its prediction, over all table sizes."""
    known = [m for m in matches if m.winner and len(predicted[m.players].seats) > 1]
    if not known:
        return None
    sizes, random = Counter(match.players for match in known), np.random.default_rng(seed)
    seats = max(sizes)
    won = np.bincount([match.winner or 0 for match in known], minlength=seats + 1)[1:]
    expected, variance, drawn = np.zeros(seats), np.zeros(seats), np.zeros((_DRAWS, seats))
    for size, count in sorted(sizes.items()):
        chances = np.array(predicted[size].seats) + 1e-6  # a win that was never seen may yet happen
        chances /= chances.sum()
        expected[:size] += count * chances
        variance[:size] += count * chances * (1 - chances)
        drawn[:, :size] += random.multinomial(count, chances, _DRAWS)
    errors = np.sqrt(variance)
    out, by_luck = abs(won - expected) / errors, (abs(drawn - expected) / errors).max(axis=1)
    p_value = (1 + np.sum(by_luck >= out.max() - 1e-9)) / (1 + _DRAWS)
    reach = (np.quantile(by_luck, 0.95) + ndtri(0.8)) * errors.max() / len(known)
    counts = tuple(won.tolist()), tuple(expected.tolist())
    furthest = int(np.argmax(out + 1e-9 * (won > expected)))  # of two alike, the one that wins
    return Winners(len(known), *counts, furthest + 1, float(p_value), float(min(reach, 1)))

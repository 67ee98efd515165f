"""How the outlooks of players who do not interact decide a match.

Write A and O for a player's chances to be still in, and to be out, at some moment. A go is played
only if the others have not finished and are not all out, which has chance Π(A + O) - Π O over
them. Times the mover's chance to finish in that round, that is the chance of that ending. Likewise
for the last but one dropping out, and for the standings when the rounds run out.
"""

from collections.abc import Iterator, Sequence
from math import prod
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.arrays import Floats

Array = NDArray[Any]
"""Chances, real or weighted by a complex factor. Each column is a separate case."""


class Outlook(NamedTuple):
    """A player's chances by `[round, column]`. `alive` and `out` begin before the first round."""

    finish: Array
    drop: Array
    alive: Array
    out: Array


def outlook_of(finish: Array, drop: Array, alive: Array, is_in: Any = 1) -> Outlook:
    """From what happens in each round, and whether the player is in before the first."""
    start = np.ones_like(alive[:1]) * is_in
    out = np.concatenate([1 - start, drop]).cumsum(axis=0)
    return Outlook(finish, drop, np.concatenate([start, alive]), out)


def rivals_at(outlooks: Sequence[Outlook], mover: int) -> dict[int, tuple[Array, Array]]:
    """By seat, the chances to be in and to be out at the mover's go of each round."""
    when = {True: slice(1, None), False: slice(None, -1)}
    return {
        seat: (outlook.alive[when[seat < mover]], outlook.out[when[seat < mover]])
        for seat, outlook in enumerate(outlooks)
        if seat != mover
    }


def goes_on(others: dict[int, tuple[Array, Array]]) -> Any:
    """The chance that the others let the match last until the mover's go."""
    return prod(a + o for a, o in others.values()) - prod(o for _, o in others.values())


def endings(outlooks: Sequence[Outlook]) -> Iterator[tuple[int, int, Array]]:
    """The seat in whose go a match ends, the winner, and the chance by `[round, column]`."""
    for mover, outlook in enumerate(outlooks):
        others = rivals_at(outlooks, mover)
        yield mover, mover, outlook.finish * goes_on(others)
        for winner in others if outlook.drop.any() else ():
            rest = prod(out for seat, (_, out) in others.items() if seat != winner)
            yield mover, winner, outlook.drop * others[winner][0] * rest


def several_last(outlooks: Sequence[Outlook]) -> Array:
    """By column, the chance that two or more are still in after the last round."""
    none, one, several = 1, 0, 0
    for outlook in outlooks:
        alive, out = outlook.alive[-1], outlook.out[-1]
        none, one, several = (
            none * out,
            one * out + none * alive,
            several * (alive + out) + one * alive,
        )
    return np.asarray(several)


def shares_on_standings(standings: Array, out: Array) -> Floats:
    """`[seat, column]` from `[seat, level, column]`: the best standing wins, and ties share.

    Breaking a tie by a uniform draw t, a seat beats a rival with chance P(below) + t P(level). The
    product is a polynomial in t, which Gauss-Legendre quadrature integrates exactly.
    """
    below = standings.cumsum(axis=1) - standings + out[:, None]
    shares = np.zeros(out.shape)
    draws, weights = np.polynomial.legendre.leggauss(len(out) // 2 + 1)
    for draw, weight in zip((draws + 1) / 2, weights / 2, strict=True):
        beaten = below + draw * standings
        for seat in range(len(out)):
            rest = np.arange(len(out)) != seat
            beats_all = beaten[rest].prod(axis=0) - out[rest].prod(axis=0)
            shares[seat] += weight * (standings[seat] * beats_all).sum(axis=0)
    return shares

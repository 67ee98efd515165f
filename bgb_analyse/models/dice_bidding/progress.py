"""How a match unfolds: where its time goes, and the chance to win from behind."""

from collections.abc import Iterator

import numpy as np

from bgb_analyse.analysis.evidence import Chart, Exhibit, HeatMap, Series
from bgb_analyse.analysis.interface import WinChances
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.models.dice_bidding.chain import DiceChain
from bgb_analyse.models.dice_bidding.learner import strengths
from bgb_analyse.models.dice_bidding.matches import Sitting
from bgb_analyse.models.dice_bidding.referee import NOBODY
from bgb_analyse.models.dice_bidding.steps import Lumping, follow, unpack

_SEEN = 0.002
"""Positions met less often than this in a match rest on too few sampled rounds to show."""


def exhibits(chain: DiceChain, pace: Floats) -> Iterator[Exhibit]:
    """What the chain says of progress."""
    yield _comebacks(chain)
    if chain.seats > 2 and chain.lumping.rules.loss != "winner" and pace.any():
        yield _time_by_players(chain, pace)


def _comebacks(chain: DiceChain) -> HeatMap:
    own = chain.dice
    others = own.sum(axis=1, keepdims=True) - own
    visits, wins = np.zeros((2, own.max() + 1, others.max() + 1))
    np.add.at(visits, (own, others), chain.visits[:, None] * (own > 0))
    np.add.at(wins, (own, others), chain.visits[:, None] * chain.wins)
    seen = visits > (0 if chain.method == "exact" else _SEEN)
    chances = np.divide(wins, visits, out=np.full_like(wins, np.nan), where=seen)
    rows, columns = np.flatnonzero(seen.any(axis=1)), np.flatnonzero(seen.any(axis=0))
    held, against = np.unravel_index(np.nanargmin(chances), chances.shape)
    worst = chances[held, against]
    return HeatMap(
        section="progress",
        title=f"At worst, with {held} {'die' if held == 1 else 'dice'} against {against}, a player "
        f"wins {f'{worst:.0%}' if worst >= 0.01 else 'under 1%'} of the time",
        method=chain.method,
        caption=f"With {chain.seats} players, at the start of a round. Each cell averages the ways "
        "of reaching it; a blank one never or hardly ever comes up.",
        x_label="Dice that the others hold",
        y_label="Dice that the player holds",
        z_label="Win chance",
        unit="chance",
        x=tuple(map(str, columns)),
        y=tuple(map(str, rows)),
        z=tuple(tuple(chances[y, x] if seen[y, x] else None for x in columns) for y in rows),
        middle=1 / chain.seats,
    )


def _time_by_players(chain: DiceChain, pace: Floats) -> Chart:
    minutes = np.bincount((chain.dice > 0).sum(axis=1), chain.seconds_in(pace)) / 60
    left = range(chain.seats, 1, -1)
    return Chart(
        section="progress",
        title=f"Nobody is out for the first {minutes[-1] / minutes.sum():.0%} of a match",
        method=chain.method,
        caption="On average.",
        timed=True,
        kind="bars",
        x_label="Players still in",
        y_label="Minutes",
        unit="minutes",
        series=(Series("Minutes", tuple(map(str, left)), tuple(minutes[left].tolist())),),
    )


def win_chances(sitting: Sitting, lumping: Lumping, chain: DiceChain | None) -> WinChances:
    """Play the sitting's matches, and look up every seat's chance after each round."""
    everyone = np.arange(len(sitting.scores))
    moments = [(everyone, lumping.start.repeat(len(everyone))), *follow(sitting)]
    matches, packed = map(np.concatenate, zip(*moments, strict=True))
    distinct, which = np.unique(packed, return_inverse=True)
    chances = _guessed_chances(lumping, distinct)
    if chain:
        known = chain.chances_at(distinct)
        chances = np.where(np.isnan(known), chances, known)
    won = lumping.winners(distinct)
    chances = np.where(won.any(axis=1, keepdims=True), won, chances)
    in_order = chances[which[matches.argsort(kind="stable")]]
    paths = np.split(in_order, np.bincount(matches).cumsum()[:-1])
    finished = np.flatnonzero(sitting.scores["winner"] != NOBODY)
    return WinChances(
        [paths[match] for match in finished], chain.method if chain else "approximate"
    )


def _guessed_chances(lumping: Lumping, packed: Ints) -> Floats:
    """Without a chain: each seat's share of the strength at the table."""
    dice = unpack(packed)["dice"][:, : len(lumping.rules.dice)]
    weights = strengths(lumping.rules)[dice]
    return np.asarray(weights / weights.sum(axis=1, keepdims=True))

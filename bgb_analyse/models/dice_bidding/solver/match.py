"""Solve every round that a match can need, spending the budget where it narrows the answer most."""

from collections import defaultdict
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.threads import in_parallel
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.chain import Chain, State
from bgb_analyse.models.dice_bidding.solver.game import Round
from bgb_analyse.models.dice_bidding.solver.rounds import RoundSolver
from bgb_analyse.models.dice_bidding.solver.selfplay import Play, self_play
from bgb_analyse.models.dice_bidding.solver.solution import Bounds, Habits, Position, Solution

_STAGE = 0.2
"""Each stage adds this share to the work done so far."""
_LEAST_STAGE = 200_000
_HALF = 0.5


class Allowance(NamedTuple):
    """What a solve may spend, in the units of `RoundSolver`, and the width at which it stops."""

    work: int
    rows: int
    enough: float


class _Share(NamedTuple):
    """The work and the size that one round may have reached by the end of a stage."""

    solver: RoundSolver
    work: float
    rows: int


def solve_within(rules: DiceRules, allowance: Allowance) -> Solution:
    """Solve the match with both players free, and with each seat in turn honest."""
    first, second = rules.dice
    free = Chain(rules, State(first, second, opens=True), honest=False)
    honest = [
        Chain(rules, start, honest=True) for start in (free.start, State(second, first, False))
    ]
    rounds = dict.fromkeys(round_ for chain in (free, *honest) for round_ in chain.rounds.values())
    solvers = {round_: RoundSolver(rules, round_) for round_ in rounds}
    _spend(allowance, solvers, {free: 1.0, honest[0]: _HALF, honest[1]: _HALF})

    played = in_parallel(lambda solver: self_play(solver.game, solver.tree), solvers.values())
    plays = dict(zip(solvers, played, strict=True))
    wins = {
        round_: Bounds(min(max(plays[round_].opener_wins, s.low), s.high), s.low, s.high)
        for round_, s in solvers.items()
    }
    honest_wins = _over_seats(honest[0].wins(wins), honest[1].wins(wins))
    counts = [
        chance * plays[free.rounds[state]].counts for state, chance in free.visits(wins).items()
    ]
    return Solution(
        first_seat_wins=free.wins(wins),
        honest_wins=honest_wins,
        free_wins=Bounds(_HALF, _HALF, _HALF),
        lying_value=Bounds(
            _HALF - honest_wins.value, _HALF - honest_wins.high, _HALF - honest_wins.low
        ),
        habits=_habits(np.sum(counts, axis=(0, 1))),
        positions=tuple(
            _position(round_, wins[round_], plays[round_])
            for round_ in sorted(set(free.rounds.values()))
        ),
    )


def _spend(
    allowance: Allowance, solvers: Mapping[Round, RoundSolver], chains: Mapping[Chain, float]
) -> None:
    """In each stage, share out work and memory by what each round adds to the answers' width."""
    granted = dict.fromkeys(solvers, 0.0)
    while (spent := sum(solver.work for solver in solvers.values())) < allowance.work:
        doubt = _doubt(solvers, chains)
        whole = sum(doubt.values())
        if whole <= allowance.enough:
            return
        work = min(max(_LEAST_STAGE, _STAGE * spent), allowance.work - spent + _LEAST_STAGE)
        rows = allowance.rows - sum(solver.rows for solver in solvers.values())
        shares = []
        for round_ in sorted(solvers, key=doubt.__getitem__, reverse=True):
            solver, part = solvers[round_], doubt[round_] / whole
            granted[round_] += work * part
            shares.append(_Share(solver, granted[round_], solver.rows + int(rows * part)))
        list(in_parallel(_advance, shares, ahead=len(shares)))


def _advance(share: _Share) -> None:
    while share.solver.work <= share.work:
        share.solver.step(share.rows)


def _doubt(
    solvers: Mapping[Round, RoundSolver], chains: Mapping[Chain, float]
) -> dict[Round, float]:
    wins = {round_: Bounds((s.low + s.high) / 2, s.low, s.high) for round_, s in solvers.items()}
    doubt: dict[Round, float] = defaultdict(float)
    for chain, weight in chains.items():
        for state, stake in chain.stakes(wins).items():
            round_ = chain.rounds[state]
            doubt[round_] += weight * stake * (wins[round_].high - wins[round_].low)
    return doubt


def _over_seats(first: Bounds, second: Bounds) -> Bounds:
    """An honest player's mean chance. A free one has a half, and could have played honestly."""
    return Bounds(
        min((first.value + second.value) / 2, _HALF),
        (first.low + second.low) / 2,
        min((first.high + second.high) / 2, _HALF),
    )


def _position(round_: Round, wins: Bounds, play: Play) -> Position:
    by_player = _habits(play.counts[0], play.counts[1]), _habits(play.counts[1], play.counts[0])
    return Position(round_.dice, wins, _habits(play.counts.sum(axis=0)), by_player)


def _habits(own: NDArray[np.float64], faced: NDArray[np.float64] | None = None) -> Habits:
    bids, lies, false, _ = own.tolist()
    heard, _, _, called = (own if faced is None else faced).tolist()
    return Habits(_ratio(lies, bids), _ratio(false, bids), _ratio(called, heard))


def _ratio(part: float, whole: float) -> float:
    return min(part / whole, 1.0) if whole else 0.0

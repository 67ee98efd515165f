"""Solve every round that a match can need, spending the budget where it narrows the answer most."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.analysis.budget import Effort
from bgb_analyse.common.threads import in_parallel
from bgb_analyse.models.dice_bidding.ladder import count_hands
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.chain import Bounds, Chain, State
from bgb_analyse.models.dice_bidding.solver.layout import Round
from bgb_analyse.models.dice_bidding.solver.rounds import Play, RoundSolver, self_play

MOST_HANDS = 256
_WIDEST_USEFUL = 0.25
_STAGE = 0.2
"""Each stage adds this share to the work done so far."""
_LEAST_STAGE = 200_000
_HALF = 0.5


@dataclass(frozen=True)
class Habits:
    """How the solved strategy plays. Not proved, and other perfect strategies may differ."""

    bluffs: float
    """The share of bids that are lies."""
    false_bids: float
    """The share of bids that the dice would not bear out."""
    calls: float
    """The share of bids that are called."""


@dataclass(frozen=True)
class Position:
    """One round with both players free."""

    dice: tuple[int, int]
    """The opener's, then the other's."""
    opener_wins: Bounds
    habits: Habits
    """Of the two players together."""
    habits_by_player: tuple[Habits, Habits]
    """The opener's, then the other's. Here `calls` is the share of the bids that they face."""


@dataclass(frozen=True)
class Solution:
    """A two-player match under perfect play."""

    first_seat_wins: Bounds
    honest_wins: Bounds
    """A player who never lies, against one who knows it, averaged over the seats."""
    free_wins: Bounds
    """A player who may lie, averaged over the seats: exactly a half."""
    lying_value: Bounds
    habits: Habits
    """Over a whole match with both players free."""
    positions: tuple[Position, ...]
    """Every position that a match can reach, in order of `dice`."""

    @property
    def too_loose(self) -> bool:
        """Whether play is still so far from perfect that the values and habits would mislead."""
        return self.first_seat_wins.high - self.first_seat_wins.low > _WIDEST_USEFUL


class Allowance(NamedTuple):
    """What a solve may spend, in the units of `RoundSolver`, and the width at which it stops."""

    work: int
    rows: int
    enough: float


_ALLOWANCES = {
    "quick": Allowance(work=10_000_000, rows=150_000, enough=0.005),
    "normal": Allowance(work=50_000_000, rows=170_000, enough=0.0005),
    "thorough": Allowance(work=1_500_000_000, rows=2_200_000, enough=0.0004),
}


class _Share(NamedTuple):
    """The work and the size that one round may have reached by the end of a stage."""

    solver: RoundSolver
    work: float
    rows: int


def why_unsolved(rules: DiceRules) -> str | None:
    """Why perfect play cannot be found under these rules, or None if it can."""
    if len(rules.dice) != 2:
        return "Perfect play is solved only for two players."
    if rules.has_exact_calls:
        return (
            "Perfect play is not solved with exact calls: a round then has more than two outcomes, "
            "so it cannot be solved apart from the rest of the match."
        )
    if rules.loss == "difference":
        return (
            "Perfect play is not solved when a round can cost several dice: it then has more than "
            "two outcomes, so it cannot be solved apart from the rest of the match."
        )
    hands = count_hands(max(rules.dice), rules.faces)
    if hands > MOST_HANDS:
        return (
            f"Perfect play is not solved at this size: {max(rules.dice)} dice of {rules.faces} "
            f"faces make {hands:,} different hands, and the solver stops at {MOST_HANDS}."
        )
    return None


def solve_match(rules: DiceRules, effort: Effort) -> Solution:
    """Solve a match for which `why_unsolved` gives no reason. More effort narrows the bounds."""
    if reason := why_unsolved(rules):
        raise ValueError(reason)
    return solve_within(rules, _ALLOWANCES[effort])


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

    played = in_parallel(lambda solver: self_play(solver.layout, solver.tree), solvers.values())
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

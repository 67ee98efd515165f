"""A match as a chain of rounds, seen by one player, and what bounds on rounds say about it.

If winning a round leads to a match chance W and losing it to L, a player who wins it with chance p
has L + p (W - L). They can make p at least its lower bound, and the other can keep it below its
upper bound. That is all that is used, so the bounds hold even where losing a round would be better.
"""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import NamedTuple

from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.layout import Round


@dataclass(frozen=True)
class Bounds:
    """A chance that is proved to lie from `low` to `high`. `value` is what self-play gives."""

    value: float
    low: float
    high: float


_WON, _LOST = Bounds(1.0, 1.0, 1.0), Bounds(0.0, 0.0, 0.0)


class State(NamedTuple):
    """The player's dice, the other's, and whether the player opens."""

    mine: int
    theirs: int
    opens: bool


class Chain:
    """The match of a player who starts at `start`, and who may be bound to honesty."""

    def __init__(self, rules: DiceRules, start: State, *, honest: bool) -> None:
        self.rules, self.start = rules, start
        self.rounds: dict[State, Round] = {}
        """Every state that has a round to play, each before those that follow it."""
        states = {start}
        while states := {state for state in states if state.mine and state.theirs}:
            for state in sorted(states):
                dice = (state.mine, state.theirs) if state.opens else (state.theirs, state.mine)
                self.rounds[state] = Round(dice, int(not state.opens) if honest else None)
            states = {self._after(state, won) for state in states for won in (True, False)}

    def wins(self, opener_wins: Mapping[Round, Bounds]) -> Bounds:
        """The player's chance to win the match."""
        return self._prospects(opener_wins)[self.start]

    def visits(self, opener_wins: Mapping[Round, Bounds]) -> dict[State, float]:
        """The chance that each state's round is played."""
        chances = defaultdict(float, {self.start: 1.0})
        for state in self.rounds:
            win = self._round_wins(state, opener_wins).value
            chances[self._after(state, True)] += chances[state] * win
            chances[self._after(state, False)] += chances[state] * (1 - win)
        return {state: chances[state] for state in self.rounds}

    def stakes(self, opener_wins: Mapping[Round, Bounds]) -> dict[State, float]:
        """About how far the match's bounds move with those of each state's round."""
        prospects = self._prospects(opener_wins)
        stakes = self.visits(opener_wins)
        for state in stakes:
            won, lost = (prospects[self._after(state, won)] for won in (True, False))
            stakes[state] *= abs(won.high - lost.low)
        return stakes

    def _after(self, state: State, won: bool) -> State:
        sheds = won == (self.rules.loss == "winner")
        opens = {"loser": not won, "winner": won, "rotation": not state.opens}
        return State(state.mine - sheds, state.theirs - (not sheds), opens[self.rules.next_opener])

    def _round_wins(self, state: State, opener_wins: Mapping[Round, Bounds]) -> Bounds:
        opener = opener_wins[self.rounds[state]]
        return opener if state.opens else Bounds(1 - opener.value, 1 - opener.high, 1 - opener.low)

    def _prospects(self, opener_wins: Mapping[Round, Bounds]) -> dict[State, Bounds]:
        found: dict[State, Bounds] = {}
        for state in reversed(self.rounds):
            won = found.setdefault(self._after(state, True), _WON)
            lost = found.setdefault(self._after(state, False), _LOST)
            win = self._round_wins(state, opener_wins)
            found[state] = Bounds(
                lost.value + win.value * (won.value - lost.value),
                min(won.low, lost.low + win.low * (won.low - lost.low)),
                max(lost.high, lost.high + win.high * (won.high - lost.high)),
            )
        return found

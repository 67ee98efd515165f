"""Perfect play for two, with proved bounds. `docs/solver.md` gives the method."""

from typing import Literal

from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.game import count_hands
from bgb_analyse.models.dice_bidding.solver.match import Allowance, solve_within
from bgb_analyse.models.dice_bidding.solver.solution import Bounds, Habits, Position, Solution

__all__ = ["Bounds", "Habits", "Position", "Solution", "solve_match", "why_unsolved"]

_MOST_HANDS = 256
_ALLOWANCES = {
    "quick": Allowance(work=10_000_000, rows=150_000, enough=0.005),
    "normal": Allowance(work=50_000_000, rows=170_000, enough=0.0005),
    "thorough": Allowance(work=1_500_000_000, rows=2_200_000, enough=0.0004),
}


def why_unsolved(rules: DiceRules) -> str | None:
    """Why perfect play cannot be found under these rules, or None if it can."""
    if len(rules.dice) != 2:
        return "Perfect play is solved only for two players."
    if rules.exact_call != "none":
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
    if hands > _MOST_HANDS:
        return (
            f"Perfect play is not solved at this size: {max(rules.dice)} dice of {rules.faces} "
            f"faces make {hands:,} different hands, and the solver stops at {_MOST_HANDS}."
        )
    return None


def solve_match(rules: DiceRules, effort: Literal["quick", "normal", "thorough"]) -> Solution:
    """Solve a match for which `why_unsolved` gives no reason. More effort narrows the bounds."""
    if reason := why_unsolved(rules):
        raise ValueError(reason)
    return solve_within(rules, _ALLOWANCES[effort])

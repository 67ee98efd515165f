"""The solver's findings as evidence."""

from bgb_analyse.analysis.budget import Effort
from bgb_analyse.analysis.evidence import Cell, Evidence, Listing
from bgb_analyse.analysis.figure import Figure, approximate, exact
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.chain import Bounds
from bgb_analyse.models.dice_bidding.solver.match import Solution, solve_match, why_unsolved


def perfect_play(rules: DiceRules, effort: Effort) -> Evidence:
    """The `*.perfect` figures, or a note that says why there are none."""
    if reason := why_unsolved(rules):
        return Evidence(notes=(reason,))
    solution = solve_match(rules, effort)
    if solution.too_loose:
        more = "" if effort == "thorough" else " --effort thorough gets closer."
        return Evidence(
            notes=(f"Perfect play for two is too hard to pin down at this size.{more}",)
        )
    first = _proved(solution.first_seat_wins)
    figures = {
        "seat.1.win.perfect": first,
        "seat.2.win.perfect": exact(1) - first,
        "lying.value.perfect": _proved(solution.lying_value),
        "lying.free_win.perfect": exact(solution.free_wins.value),
        "lying.honest_win.perfect": _proved(solution.honest_wins),
        "lying.rate.perfect": approximate(solution.habits.bluffs),
        "lying.false_rate.perfect": approximate(solution.habits.false_bids),
    }
    note = (
        "The bounds on perfect play for two are proved by best responses that remember every bid. "
        "How often that play lies and calls is not proved: other perfect strategies may differ."
    )
    return Evidence(figures, exhibits=(_by_position(solution),), notes=(note,))


def _proved(bounds: Bounds) -> Figure:
    return Figure(bounds.value, bounds.low, bounds.high, "bounded")


def _by_position(solution: Solution) -> Listing:
    return Listing(
        section="lying",
        title=f"In the solved game for two, about {solution.habits.bluffs:.0%} of bids are lies",
        method="approximate",
        caption="One round, by the dice left. The opener's chance is proved within bounds. The "
        "habits are those of the strategy that the solver found; other strong ones may differ.",
        columns=(
            "Opener's dice against the other's",
            "Opener wins the round",
            "Opener lies",
            "Other lies",
            "Opener calls",
            "Other calls",
        ),
        rows=tuple(
            (
                "{} against {}".format(*position.dice),
                Cell(_proved(position.opener_wins), "chance"),
                *(Cell(approximate(h.bluffs), "chance") for h in position.habits_by_player),
                *(Cell(approximate(h.calls), "chance") for h in position.habits_by_player),
            )
            for position in reversed(solution.positions)
        ),
    )

"""The few sentences on length, lying and fairness that the page, terminal and Markdown share."""

from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.wording import sizes_of
from bgb_analyse.report.verdicts.fairness import fairness_verdict, outcome_verdict
from bgb_analyse.report.verdicts.length import length_verdict
from bgb_analyse.report.verdicts.lying import lying_verdict
from bgb_analyse.report.verdicts.verdict import Verdict


def verdicts(result: Result) -> list[Verdict]:
    """A verdict on each topic that was measured, led by the featured table size."""
    on_seats = fairness_verdict if result.featured.aim == "win" else outcome_verdict
    judges = (length_verdict, lying_verdict, on_seats)
    return [verdict for judge in judges if (verdict := judge(result))]


def untrained_note(result: Result) -> str:
    """How to get the figures that were left out to save time; empty if none was."""
    sizes = [players for players, table in result.tables.items() if table.left_out]
    if not sizes:
        return ""
    return (
        f"To save time, no adapted players were trained for {sizes_of(sizes)}. "
        f"Use --players {sizes[0]} for one size, or --effort thorough for all."
    )

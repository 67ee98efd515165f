"""The few sentences on length, lying and fairness that the page, terminal and Markdown share."""

from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.shown import as_shown
from bgb_analyse.analysis.wording import sizes_of
from bgb_analyse.report.verdicts.fairness import fairness_verdict
from bgb_analyse.report.verdicts.length import length_verdict
from bgb_analyse.report.verdicts.lying import lying_verdict
from bgb_analyse.report.verdicts.outcomes import outcome_verdict
from bgb_analyse.report.verdicts.verdict import Verdict


def verdicts(result: Result, players: int | None = None) -> list[Verdict]:
    """A verdict on each topic that was measured, at one table size or else the featured one."""
    shown = as_shown(result, players)
    on_seats = fairness_verdict if shown.featured.aim == "win" else outcome_verdict
    judges = (length_verdict, lying_verdict, on_seats)
    return [verdict for judge in judges if (verdict := judge(shown))]


def untrained_note(result: Result) -> str:
    """How to get the figures that were left out to save time; empty if none was."""
    sizes = [players for players, table in result.tables.items() if table.left_out]
    if not sizes:
        return ""
    return (
        f"To save time, no table of strong players was trained for {sizes_of(sizes)}. "
        f"Use --players {sizes[0]} for one size, or --effort thorough for all."
    )

"""The thresholds behind every verdict. A figure whose interval straddles one is "unclear"."""

from math import hypot
from typing import Literal

from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.result import Table

Fairness = Literal["fair", "unfair", "depends", "may be unfair", "unclear"]
"""`depends`: fair for one kind of player and unfair for the other. `may be unfair`: unfair for one
kind, and not known for the other."""

LONG_WAIT_MINUTES = 5
"""A longer wait, between goes or once out, is a finding."""

FAIR_GAP = 0.05
"""Seats are near fair when the best and the worst differ by no more than this."""

TIME_SLACK = 1.5
"""A match fits its stated time when its average is within this factor of it."""

_AGREEMENT = 2.0
"""Margins that two methods may differ by: about four standard errors, as many pairs are checked."""


def fits_time(
    minutes: Figure, stated: tuple[float, float]
) -> Literal["short", "fits", "long", "unclear"]:
    """How the average length stands to the least and the most minutes intended."""
    least, most = stated[0] / TIME_SLACK, stated[1] * TIME_SLACK
    if minutes.high < least:
        return "short"
    if minutes.low > most:
        return "long"
    return "fits" if least <= minutes.low and minutes.high <= most else "unclear"


def time_limits(stated: tuple[float, float] | None) -> tuple[float, ...]:
    """The lengths at which the verdict on time changes."""
    return (stated[0] / TIME_SLACK, stated[1] * TIME_SLACK) if stated else ()


def seats_fair(gap: Figure) -> Literal["fair", "unfair", "unclear"]:
    """Whether the seats are near fair."""
    if gap.doubt:
        return "unclear"
    if gap.high <= FAIR_GAP:
        return "fair"
    return "unfair" if gap.low > FAIR_GAP else "unclear"


def duel_gap(first: Figure) -> Figure:
    """The gap between two seats, given proved bounds on the first one's chance."""
    lead = first.scaled(2, -1)
    least = max(lead.low, -lead.high, 0)
    return Figure(abs(lead.value), least, max(lead.high, -lead.low), first.method)


def sign_of(difference: Figure) -> Literal["gains", "loses", "unclear"]:
    """Whether a difference is clearly above nothing, or clearly below."""
    if difference.doubt:
        return "unclear"
    if difference.low > 1e-9:
        return "gains"
    return "loses" if difference.high < -1e-9 else "unclear"


def agree(first: Figure, second: Figure) -> bool:
    """Whether two methods gave the same answer, as far as sampling lets one tell."""
    margin = hypot(first.high - first.low, second.high - second.low) / 2
    return abs(first.value - second.value) <= _AGREEMENT * margin + 1e-6


def strong_gap(table: Table) -> Figure | None:
    """The gap between seats among strong players, or else between two perfect ones."""
    metrics = table.metrics
    first = metrics.get("seat.1.win.perfect") if table.players == 2 else None
    return metrics.get("seat.gap.strong") or (duel_gap(first) if first else None)


def fairness(table: Table) -> Fairness:
    """Seats are unfair only if they are so however people play."""
    gap = strong_gap(table)
    casual, strong = seats_fair(table.metrics["seat.gap"]), seats_fair(gap) if gap else "unclear"
    if (casual, strong) == ("unfair", "fair"):
        return "depends"
    if not table.adapts or casual == strong or "unfair" not in (casual, strong):
        return casual
    return "depends" if casual == "fair" else "may be unfair"

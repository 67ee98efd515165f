"""Reasons to doubt figures that rest on trained players. Each is a sentence, or empty."""

from collections.abc import Iterable
from math import hypot

from bgb_analyse.analysis.budget import EFFORTS, Budget
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.judgement import sign_of
from bgb_analyse.analysis.wording import show_value

MOST_WEAKNESS = 0.10
"""What a rival may gain on players who are fit to judge by."""
MOST_CAPPED = 0.05
"""The share of their matches that may hit the cap on turns."""
MOST_SPREAD = 0.05
"""How far apart two trainings may be, beyond the luck of their matches."""


def too_weak(gain: Figure | None) -> str:
    """A rival who gains much shows that the players had more to learn."""
    if not gain:
        return ""
    clear = [each for each in gain.by_training() if each.low > MOST_WEAKNESS]
    if (most := max(each.value for each in (gain, *clear))) <= MOST_WEAKNESS:
        return ""
    more = show_value(gain.value if gain.value > MOST_WEAKNESS else most, "points", gain.method)
    return f"A rival trained against the strong players gains {more}, so they have more to learn."


def untested(gain: Figure | None) -> str:
    """A rival could win a fair share just by copying the players."""
    failed = gain and any(each.high < -MOST_SPREAD for each in gain.by_training())
    return "The rival that should have tested the strong players failed to learn." * bool(failed)


def stalled(capped: Figure, where: str = "") -> str:
    """Matches that do not end say nothing of who wins."""
    if capped.value <= MOST_CAPPED:
        return ""
    share = show_value(capped.value, "chance", capped.method)
    return f"Among strong players{where}, {share} of matches hit the cap on turns."


def impossible(worth: Figure, players: int) -> str:
    """In a duel, whoever may lie may also play as if they could not."""
    if players != 2 or sign_of(worth) != "loses":
        return ""
    return (
        "Lying came out as a loss, which cannot be true with two players who have trained enough."
    )


def split_on_lying(worth: Figure) -> str:
    """Trainings that give different verdicts."""
    signs = {sign_of(each) for each in worth.by_training()}
    opposed = {"gains", "loses"} <= signs
    return "Separate trainings disagree on what lying is worth." * (opposed or _far_apart(worth))


def split_on_seats(seats: Iterable[Figure]) -> str:
    """Trainings that favour different seats."""
    return "Separate trainings disagree on the seats' chances." * any(map(_far_apart, seats))


def way_to_settle(budget: Budget) -> str:
    """The effort that may remove a doubt."""
    if more := EFFORTS[EFFORTS.index(budget.effort) + 1 :]:
        return f"--effort {more[0]} may settle it."
    return "No greater effort is left to try."


def _far_apart(figure: Figure) -> bool:
    each = sorted(figure.by_training(), key=lambda own: own.value)
    least, most = each[0], each[-1]
    sampling = hypot(least.high - least.value, most.value - most.low)
    return most.value - least.value - sampling > MOST_SPREAD

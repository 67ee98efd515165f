"""How the strong player plays, and how far a player trained against them can get."""

import numpy as np

from bgb_analyse.analysis.evidence import Chart, Evidence, Series
from bgb_analyse.analysis.figure import Figure, exact
from bgb_analyse.analysis.tally import Tally
from bgb_analyse.analysis.wording import show, show_fully
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.dice_bidding.matches import Sitting

_HABITS = {"lies": "Bids that are lies", "calls": "Bids faced that are called"}
_FEWEST = 200
"""A share of fewer bids than this is not shown."""


def weakness(rival_wins: Figure, players: int) -> Evidence:
    """What the best reply found gains at a table of strong players."""
    gain = rival_wins - exact(1 / players)
    note = (
        f"The strong player is trained, not proved. Among {players - 1} of them, a player trained "
        f"to beat them wins {show_fully(gain, 'points', signed=True)} beyond a fair share; "
        "a cleverer one might win more."
    )
    return Evidence({"skill.strong_weakness": gain}, notes=(note,))


def habits_by_dice(sitting: Sitting) -> Chart | None:
    """Play matches between strong players, and chart their lies and calls by the dice they hold."""
    tally, cups = _count_habits(sitting), range(1, sitting.view.full.max() + 1)
    shares = {
        habit: {
            dice: tally.chance(f"{habit}{dice}")
            for dice in cups
            if tally.count(f"{habit}{dice}") >= _FEWEST
        }
        for habit in _HABITS
    }
    if not (lies := shares["lies"]):
        return None
    ends = (
        f"{show(lies[dice], 'chance')} with {dice} {'die' if dice == 1 else 'dice'}"
        for dice in sorted({min(lies), max(lies)})
    )
    return Chart(
        section="lying",
        title=f"The share of a strong player's bids that are lies: {', '.join(ends)}",
        method="simulated",
        caption=f"At a table of {sitting.view.seats} strong players. They are trained by playing "
        "each other, so this is an estimate of good play, not a proof of the best.",
        kind="bars",
        x_label="Dice that the player has left",
        y_label="Share of bids",
        unit="chance",
        series=tuple(
            Series(
                label,
                tuple(map(str, shares[habit])),
                *(
                    tuple(getattr(share, part) for share in shares[habit].values())
                    for part in ("value", "low", "high")
                ),
            )
            for habit, label in _HABITS.items()
        ),
    )


def _count_habits(sitting: Sitting) -> Tally:
    tally, numbers = Tally(), range(len(sitting.scores))
    positions, scores = sitting.positions.copy(), sitting.scores.copy()
    while sitting.play(rounds=1):
        stop_if_abandoned()
        bids, lies, _ = (sitting.scores["claims"] - scores["claims"]).transpose(2, 0, 1)
        goes = sitting.scores["goes"] - scores["goes"]
        opened = (np.arange(goes.shape[1]) == positions["opener"][:, None]) & (goes > 0)
        for dice in range(1, positions["dice"].max() + 1):
            for habit, counts in {
                "lies": (lies, bids),
                "calls": (goes - bids, goes - opened),
            }.items():
                top, bottom = (np.einsum("ms,ms->m", n, positions["dice"] == dice) for n in counts)
                tally.add(f"{habit}{dice}", numbers, top, bottom)
        positions, scores = sitting.positions.copy(), sitting.scores.copy()
    return tally

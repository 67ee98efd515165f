"""Which lies pay; and when strong players lie, by how much, and what comes of it."""

from typing import NamedTuple

import numpy as np

from bgb_analyse.analysis.evidence import Cell, Chart, Evidence, Listing
from bgb_analyse.analysis.figure import BATCHES, Figure
from bgb_analyse.analysis.paying import Kind, paying_lies, series_of
from bgb_analyse.analysis.tally import Tally
from bgb_analyse.analysis.wording import show
from bgb_analyse.common.arrays import Ints, Records
from bgb_analyse.models.dice_bidding.matches import (
    ANSWERS,
    CAUGHT,
    CHALLENGE,
    HONEST,
    LIE,
    MOST_SHORT,
    OPENS,
    UPHELD,
)

_FEWEST = 200
"""A share of fewer moves than this is not shown."""
_ODDS = (
    (0.5, "Likely: evens or better", "when the bid is likely to come true anyway"),
    (0.25, "Unlikely: 1 in 4 up to evens", "when the bid has an outside chance"),
    (0.0, "A long shot: under 1 in 4", "when the bid is a long shot"),
)
"""Kinds of lie, by the least chance that the bid comes true."""


class Moves(NamedTuple):
    """The census of a table of strong players."""

    census: Ints
    players: int
    trainings: int

    def share(self, part: Ints, whole: Ints) -> Figure:
        """Of two slices of the census that keep its batches."""
        tally = Tally(self.trainings)
        tally.add("", range(BATCHES), *(n.reshape(BATCHES, -1).sum(axis=1) for n in (part, whole)))
        return tally.chance("")


def what_lies_gain(tries: Records, trainings: int, who: str, *, sheds: bool) -> Evidence:
    """From `trying.TRY`s among these players. `sheds` is for a game that is won by losing dice."""
    kinds, above = [], np.inf
    for least, label, phrase in _ODDS:
        these = tries[(least <= (likely := tries["likely"].round(9))) & (likely < above)]
        above = least
        if len(these) >= _FEWEST:
            batches, tally = these["match"] % BATCHES, Tally(trainings)
            sums = (np.bincount(batches, each, BATCHES) for each in (these["dice"], None))
            tally.add("", range(BATCHES), *sums)
            kinds.append(Kind(label, phrase, tally.mean("").scaled(-100 if sheds else 100)))
    return paying_lies(
        kinds,
        f"Among {who} players",
        (
            "The bid's chance",
            f"Dice {'shed' if sheds else 'saved'} in 100 such lies",
        ),
        "count",
        f"Each of {len(tries):,} turns was played to the end of its round twice, on the same dice: "
        "with a lie, and with an honest bid or a call. A bid's chance is judged by the liar's own "
        "dice.",
    )


def which_lies(moves: Moves) -> Evidence:
    """Two exhibits, or a note where there are too few lies to tell."""
    if moves.census[:, LIE].sum() < _FEWEST:
        return Evidence(notes=("Strong players lie too seldom to say which lies they tell.",))
    return Evidence(exhibits=(_when(moves), _what_follows(moves)))


def _when(moves: Moves) -> Chart:
    lies, bids = moves.census[:, LIE], moves.census[:, [HONEST, LIE]].sum(axis=1)
    calls = moves.census[:, CHALLENGE]
    counts = {
        "Openings that are lies": (lies[:, :, OPENS], bids[:, :, OPENS]),
        "Raises that are lies": (lies[:, :, ANSWERS], bids[:, :, ANSWERS]),
        "Bids faced that are called": (calls, (calls + bids)[:, :, ANSWERS]),
    }
    openings, raises, _ = (
        show(moves.share(*pair), "chance") if pair[1].any() else "none" for pair in counts.values()
    )
    cups = [
        dice
        for dice in range(lies.shape[1])
        if all(whole[:, dice].sum() >= _FEWEST for _, whole in counts.values())
    ]
    return Chart(
        section="lying",
        title=f"A strong player lies in {openings} of their openings and {raises} of their raises",
        method="simulated",
        caption=f"At a table of {moves.players} strong players. They are trained by playing each "
        "other, so this is an estimate of good play, not a proof of the best.",
        kind="bars",
        x_label="Dice that the player has left",
        y_label="Share of bids",
        unit="chance",
        series=tuple(
            series_of(
                name, {str(dice): moves.share(part[:, dice], whole[:, dice]) for dice in cups}
            )
            for name, (part, whole) in counts.items()
        ),
    )


def _what_follows(moves: Moves) -> Listing:
    lies, honest = moves.census[:, LIE], moves.census[:, HONEST]
    kinds = {"Honest bids": honest, "Lies": lies}
    for short in range(1, MOST_SHORT + 1):
        dice = "1 die" if short == 1 else f"{short}{' or more' * (short == MOST_SHORT)} dice"
        kinds[f"Lies that are {dice} short"] = lies[..., short, :]
    rows = {
        name: (
            moves.share(bids, lies + honest),
            moves.share(bids[..., [UPHELD, CAUGHT]], bids),
            moves.share(bids[..., CAUGHT], bids),
        )
        for name, bids in kinds.items()
        if bids.sum() >= _FEWEST
    }
    _, called, caught = (show(share, "chance") for share in rows["Lies"])
    title = f"Of a strong player's lies, {called} are called and {caught} are caught"
    if "Honest bids" in rows:
        _, called, caught = (show(share, "chance") for share in rows["Honest bids"])
        title += f"; of honest bids, {called} and {caught}"
    return Listing(
        section="lying",
        title=title,
        method="simulated",
        caption="A bid is short by the dice that it needs from the other hands. It is caught when "
        "it is called and they are not there, which can happen to an honest bid too.",
        columns=("Kind of bid", "Share of bids", "Called", "Caught"),
        rows=tuple((name, *(Cell(s, "chance") for s in shares)) for name, shares in rows.items()),
    )

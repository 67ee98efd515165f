"""When strong players lie, by how much, and what comes of it."""

from collections.abc import Mapping
from typing import NamedTuple

from bgb_analyse.analysis.evidence import Cell, Chart, Evidence, Listing, Series
from bgb_analyse.analysis.figure import BATCHES, Figure
from bgb_analyse.analysis.tally import Tally
from bgb_analyse.analysis.wording import show
from bgb_analyse.common.arrays import Ints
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


def which_lies(moves: Moves) -> Evidence:
    """Two exhibits, or a note where there are too few lies to tell."""
    if moves.census[:, LIE].sum() < _FEWEST:
        return Evidence(notes=("The adapted players lie too seldom to say which lies pay.",))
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
            _series(name, {str(dice): moves.share(part[:, dice], whole[:, dice]) for dice in cups})
            for name, (part, whole) in counts.items()
        ),
    )


def _series(name: str, shares: Mapping[str, Figure]) -> Series:
    parts = (tuple(getattr(s, part) for s in shares.values()) for part in ("value", "low", "high"))
    return Series(name, tuple(shares), *parts)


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

"""The rules of one game of dice bidding, as plain data."""

from dataclasses import dataclass
from typing import Literal


@dataclass(frozen=True)
class DiceRules:
    """Each field is the setting of the same name; `settings.py` says what it means."""

    dice: tuple[int, ...]
    """How many dice each seat starts with."""
    faces: int = 6
    wild_ones: bool = False
    lie: Literal["unheld", "unsure"] = "unheld"
    ones_bids: Literal["lowest", "barred", "highest", "perudo"] = "lowest"
    wilds_end: bool = False
    palifico: bool = False
    exact_call: Literal["none", "calza", "spot-on"] = "none"
    loss: Literal["loser", "winner", "difference"] = "loser"
    next_opener: Literal["loser", "winner", "rotation"] = "loser"
    raise_order: Literal["quantity", "face"] = "quantity"
    min_opening: int | Literal["players"] = 1

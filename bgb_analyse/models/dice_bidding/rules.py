"""The rules of one game of dice bidding, as plain data."""

from dataclasses import dataclass, fields
from typing import Literal

from bgb_analyse.rules.setting import Values

Lie = Literal["unheld", "unsure"]
OnesBids = Literal["lowest", "barred", "highest", "perudo", "bluff"]
ExactCall = Literal["none", "calza", "spot-on"]
Loss = Literal["loser", "winner", "difference"]
NextOpener = Literal["loser", "winner", "rotation"]
RaiseOrder = Literal["quantity", "face", "both"]

DOUBLE_ONES = ("perudo", "bluff")
"""The `ones_bids` under which a bid of ones is worth about twice as many of another face."""


@dataclass(frozen=True)
class DiceRules:
    """Each field is the setting of the same name; `settings.py` says what it means."""

    dice: tuple[int, ...]
    """How many dice each seat starts with."""
    faces: int = 6
    wild_ones: bool = False
    lie: Lie = "unheld"
    ones_bids: OnesBids = "lowest"
    wilds_end: bool = False
    palifico: bool = False
    exact_call: ExactCall = "none"
    loss: Loss = "loser"
    next_opener: NextOpener = "loser"
    raise_order: RaiseOrder = "quantity"
    min_opening: int | Literal["players"] = 1
    exact_call_in_palifico: bool = True
    exact_call_with_two: bool = True

    @property
    def has_exact_calls(self) -> bool:
        """Whether any round of a match at this table size may have one."""
        return self.exact_call != "none" and (self.exact_call_with_two or len(self.dice) > 2)


def rules_from(values: Values, players: int) -> DiceRules:
    """The rules that these settings give at one table size."""
    given = {field.name: values[field.name] for field in fields(DiceRules)}
    dice = given.pop("dice")
    return DiceRules(tuple(dice) if isinstance(dice, list) else (dice,) * players, **given)

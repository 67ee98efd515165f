"""The settings of dice bidding, and which of them cannot go together."""

from collections.abc import Iterator
from pathlib import Path
from typing import get_args

from bgb_analyse.common import limits
from bgb_analyse.common.toml import as_toml
from bgb_analyse.models.dice_bidding.reading import BLOCKS, read, sketch
from bgb_analyse.models.dice_bidding.rules import (
    DOUBLE_ONES,
    ExactCall,
    Lie,
    Loss,
    NextOpener,
    OnesBids,
    RaiseOrder,
)
from bgb_analyse.models.dice_bidding.wording import describe_rules
from bgb_analyse.rules.presets import load_presets
from bgb_analyse.rules.setting import CHANCE, FLAG, Setting, Values, either, list_of, one_of, whole
from bgb_analyse.rules.shared import SECONDS, STRONG
from bgb_analyse.rules.spec import ConflictError, ModelSpec

_CUP = whole(1, limits.DICE_EACH)

_SETTINGS = (
    Setting(
        "dice",
        either(_CUP, list_of(_CUP, 2, limits.PLAYERS)),
        3,
        "The dice that each player starts with, or a list by seat",
        guesses=(2, 5),
        words=lambda n: f"{n} {'die' if n == 1 else 'dice'} each" if isinstance(n, int) else None,
    ),
    Setting(
        "faces",
        whole(2, limits.FACES),
        6,
        "The faces of a die",
        tweaks=lambda *_: (4, 6, 8, 10, 12, 20),  # dice that can be bought
        words="{}-sided dice".format,
    ),
    Setting(
        "wild_ones",
        FLAG,
        False,
        "Whether ones count as any face",
        words=lambda on: "making ones wild" if on else "playing without wild ones",
    ),
    Setting(
        "lie",
        one_of(*get_args(Lie)),
        "unheld",
        "What counts as a lie: a bid on a face that you do not hold (unheld), "
        "or any bid that your own dice do not make true (unsure)",
        is_rule=False,
    ),
    Setting(
        "ones_bids",
        one_of(*get_args(OnesBids)),
        "lowest",
        "How a bid of ones ranks: as the lowest face, barred, as the highest face, "
        "or at about half the quantity: q ones lie just above 2q of a face (perudo) "
        "or just below (bluff)",
        words={
            "lowest": "making ones the lowest face",
            "barred": "barring bids of ones",
            "highest": "making ones the highest face",
            "perudo": "Perudo's rule for bidding ones",
            "bluff": "Bluff's rule for bidding ones",
        }.get,
    ),
    Setting("wilds_end", FLAG, False, "Whether a bid of ones makes them plain for that round"),
    Setting(
        "palifico",
        FLAG,
        False,
        "Whether a drop to one die makes the next round special: ones plain and the face locked",
        words=lambda on: f"{'a' if on else 'no'} special round when a player drops to one die",
    ),
    Setting(
        "exact_call",
        one_of(*get_args(ExactCall)),
        "none",
        "Calling a bid exactly right regains a die (calza) or costs the others one each (spot-on)",
        words={
            "none": "dropping the exact call",
            "calza": "an exact call that wins back a die",
            "spot-on": "an exact call that costs everyone else a die",
        }.get,
    ),
    Setting(
        "exact_call_in_palifico",
        FLAG,
        True,
        "Whether calza or spot-on may be called in a palifico round",
        applies=lambda values: values["exact_call"] != "none" and values["palifico"],
    ),
    Setting(
        "exact_call_with_two",
        FLAG,
        True,
        "Whether calza or spot-on may be called when only two players are in",
        applies=lambda values: values["exact_call"] != "none",
    ),
    Setting(
        "loss",
        one_of(*get_args(Loss)),
        "loser",
        "After a call the loser drops a die, the winner sheds one and an empty cup wins, "
        "or the loser drops the difference between the bid and the count",
        words={
            "loser": "having the loser of a call give up one die",
            "winner": "having the winner of a call shed a die, so that an empty cup wins",
            "difference": "having the loser give up as many dice as the bid was off by",
        }.get,
    ),
    Setting(
        "next_opener",
        one_of(*get_args(NextOpener)),
        "loser",
        "Who opens the next round",
        words={
            "loser": "letting the loser of a call open the next round",
            "winner": "letting the winner of a call open the next round",
            "rotation": "passing the opening bid to the left each round",
        }.get,
    ),
    Setting(
        "raise_order",
        one_of(*get_args(RaiseOrder)),
        "quantity",
        "What a raise may never lower: the quantity, the face, or both",
        words={
            "quantity": "raises that never lower the quantity",
            "face": "raises that never lower the face",
            "both": "raises that lower neither the quantity nor the face",
        }.get,
    ),
    Setting(
        "min_opening",
        either(whole(1, limits.PLAYERS * limits.DICE_EACH), one_of("players")),
        1,
        "The least quantity that may open a round, or the number of players still in",
        words=lambda n: f"an opening bid of at least {'one die a player' if n == 'players' else n}",
    ),
    Setting(
        "table.style",
        one_of("typical", "trusting", "suspicious", "honest", "random", "strong"),
        "typical",
        "Who sits in every seat for the figures of length and fairness",
    ),
    STRONG,
    Setting(
        "table.call_below",
        CHANCE,
        0.4,
        "A typical player calls a bid whose chance, given their own dice, is under this",
        guesses=(0.3, 0.5),
    ),
    Setting(
        "table.lie_rate",
        CHANCE,
        0.15,
        "How often a typical player chooses to bid on a face that they do not hold",
        guesses=(0.05, 0.3),
    ),
    Setting("pace.bid", SECONDS, 8, "Seconds for a bid or a call", guesses=(5, 12)),
    Setting("pace.reveal", SECONDS, 20, "Seconds for a reveal and a new roll", guesses=(12, 30)),
)


def _clashes(values: Values) -> Iterator[tuple[str, str, str]]:
    """Pairs of settings that cannot go together, and why."""
    ones, wild = values["ones_bids"], values["wild_ones"]
    if not wild and ones in ("barred", *DOUBLE_ONES):
        yield "ones_bids", "wild_ones", "that rule is for wild ones"
    if not wild and values["wilds_end"]:
        yield "wilds_end", "wild_ones", "there are no wilds to end"
    if ones == "barred" and values["wilds_end"]:
        yield "wilds_end", "ones_bids", "wilds end on a bid of ones, which nobody may make"
    if ones in DOUBLE_ONES and values["raise_order"] == "face":
        yield "ones_bids", "raise_order", "that switch to and from ones goes by quantity"
    if values["loss"] == "winner" and values["exact_call"] != "none":
        yield "exact_call", "loss", "an exact call counts dice as good to have, not to shed"


def _check(values: Values) -> None:
    for first, second, reason in _clashes(values):
        both = " and ".join(f"{name} = {as_toml(values[name])}" for name in (first, second))
        raise ConflictError(f"{both} cannot go together: {reason}. Change one.", first, second)


def _sizes(values: Values) -> range:
    dice = values["dice"]
    if isinstance(dice, list):
        return range(len(dice), len(dice) + 1)
    return range(2, limits.PLAYERS + 1)


SPEC = ModelSpec(
    name="dice-bidding",
    summary="Players bid on dice that they cannot all see, until someone calls a bid a lie",
    settings=_SETTINGS,
    read=read,
    sketch=sketch,
    describe=describe_rules,
    presets=load_presets(Path(__file__).with_name("presets")),
    check=_check,
    sizes=_sizes,
    blocks=BLOCKS,
)

"""The rules and the players in plain words."""

from collections.abc import Iterator

from bgb_analyse.models.dice_bidding.rules import DOUBLE_ONES
from bgb_analyse.rules.setting import Values

_TEMPER = 0.15
"""How far a trusting or a suspicious table's `call_below` lies from the typical one's."""

_RAISES = {
    "quantity": "more dice of any face, or as many of a higher face",
    "face": "more dice of the same face, or any number of a higher face",
    "both": "more dice, a higher face or both, with neither ever lower",
}
_ONES_BIDS = {
    "lowest": "Ones may be bid, and are the lowest face.",
    "barred": "Nobody may bid ones.",
    "highest": "Ones may be bid, and are the highest face.",
    "perudo": "Nobody may open on ones. A switch to ones needs at least half the quantity, "
    "rounded up; a switch back needs double and one more.",
    "bluff": "Ones may be bid, even to open. A switch to ones needs more than half the quantity; "
    "a switch back needs at least double.",
}
_LOSSES = {
    "loser": "The loser gives up a die.",
    "winner": "The winner sheds a die.",
    "difference": "The loser gives up as many dice as the bid was off by; if it was exactly right, "
    "everyone but the bidder gives up one.",
}
_EXACT_REWARDS = {
    "calza": "they regain a die, up to the number that they started with",
    "spot-on": "everyone else gives up a die",
}
_OPENERS = {
    "loser": "The loser of the call opens the next round, or if they are out the next player in.",
    "winner": "The winner of the call opens the next round.",
    "rotation": "The opening bid passes one player to the left each round.",
}


def describe_rules(values: Values) -> list[str]:
    """The rules as sentences that people could play from."""
    return [*_bidding(values), *_settling(values)]


def _bidding(values: Values) -> Iterator[str]:
    dice, least = values["dice"], values["min_opening"]
    kind = f"{'die' if dice == 1 else 'dice'} with {values['faces']} faces"
    if isinstance(dice, list):
        yield f"In playing order, the seats start with {', '.join(map(str, dice))} {kind}."
    else:
        yield f"Each player starts with {dice} {kind}."
    yield "Each round everyone rolls in secret. Seat 1 opens the first round."
    yield "A bid claims that the whole table holds at least so many dice of one face."
    yield "Ones are wild: they count as any face." if values["wild_ones"] else "Nothing is wild."
    if values["wild_ones"] or values["ones_bids"] != "lowest":
        yield _ONES_BIDS[values["ones_bids"]]
    if values["raise_order"] == "both" and values["ones_bids"] in DOUBLE_ONES:
        yield "Only such a switch may lower a number, and the switch back may be to any face."
    if values["wilds_end"]:
        yield "Once ones have been bid, they are not wild for the rest of the round."
    if least == "players":
        yield "The opening bid is of at least as many dice as there are players still in."
    elif least > 1:
        yield f"The opening bid is of at least {least} dice, or of all if fewer are left."
    yield (
        f"In turn, each player calls the last bid a lie or raises it: "
        f"{_RAISES[values['raise_order']]}. Nobody may pass, or bid more dice than are in play."
    )


def _settling(values: Values) -> Iterator[str]:
    yield (
        "A call shows all dice. The bidder wins it if there are at least as many as they bid, "
        f"and otherwise the caller does. {_LOSSES[values['loss']]}"
    )
    yield _OPENERS[values["next_opener"]]
    if values["exact_call"] != "none":
        yield (
            "On their turn a player may instead call the bid exactly right. If it is, "
            f"{_EXACT_REWARDS[values['exact_call']]}; if not, they give up a die. "
            "Either way they open the next round."
        )
        if values["palifico"] and not values["exact_call_in_palifico"]:
            yield "Nobody may call a bid exactly right in a palifico round."
        if not values["exact_call_with_two"]:
            yield "Nobody may call a bid exactly right when only two players are in."
    if values["palifico"]:
        yield (
            "Whenever a player drops to one die and more than two are still in, that player opens "
            "a palifico round, in which ones are plain and nobody may change the face."
        )
    if values["loss"] == "winner":
        yield "The first player to have no dice wins."
    else:
        yield "A player with no dice is out. The last player with dice wins."


def describe_lie(values: Values) -> str:
    """What counts as a lie under these settings."""
    wild = " A wild one counts as any face." if values["wild_ones"] else ""
    if values["lie"] == "unsure":
        return f"A lie is any bid that the bidder's own dice do not make true.{wild}"
    return f"A lie is a bid on a face that the bidder does not hold.{wild}"


def call_thresholds(values: Values) -> dict[str, float]:
    """The chance below which each kind of table calls a bid."""
    typical = values["table.call_below"]
    return {
        "typical": typical,
        "trusting": max(round(typical - _TEMPER, 9), 0),
        "suspicious": min(round(typical + _TEMPER, 9), 1),
    }


def describe_styles(values: Values) -> dict[str, str]:
    """How each named player plays."""
    below = {style: f"{chance:.0%}" for style, chance in call_thresholds(values).items()}
    return {
        "random": "Makes any legal bid or call, each as likely as the next.",
        "honest": "Plays as the typical player does, but never lies: with no honest bid, calls.",
        "typical": "Judges a bid by their own dice alone, and calls when its chance is under about "
        f"{below['typical']}. Otherwise makes a small, likely raise, bluffing on a face that they "
        f"do not hold {values['table.lie_rate']:.0%} of the time.",
        "trusting": f"A typical player who calls only under about {below['trusting']}.",
        "suspicious": f"A typical player who calls anything under about {below['suspicious']}.",
        "strong": "Trained by self-play, and by the solver where it can: reads the bids before "
        "them for what others hold, and mixes in bluffs. The best found, not proved the best.",
    }

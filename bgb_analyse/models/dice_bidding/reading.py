"""Read dice bidding from a design's text, or sketch it from the blocks.

The wordings are in `reading.grammar`. Here the facts that they give are weighed against each other.
"""

from dataclasses import replace
from functools import cache
from pathlib import Path

from bgb_analyse.common import limits
from bgb_analyse.common.text import shortened
from bgb_analyse.design.design import Design
from bgb_analyse.rules.blocks import left_out_of_sketch
from bgb_analyse.rules.digests import sentences_of
from bgb_analyse.rules.evidence import Evidence, Required, Statement, gather
from bgb_analyse.rules.grammar import Grammar, sentences
from bgb_analyse.rules.narrative import TO_PLAY_IT, Quantity, read_narrative, table_quantities
from bgb_analyse.rules.outside import Outside
from bgb_analyse.rules.setting import Setting, whole
from bgb_analyse.rules.spec import Mismatch, Reading, Settled

BLOCKS = {
    "bidding": "With bluffing and last standing: bid on the dice under everyone's cups",
    "bluffing": "A bid need not be true, and may be called",
    "last-standing": "A lost call costs a die, and the last player with dice wins",
    "wild-cards": "In dice bidding, ones are wild",
    "direct-confrontation": "A call is against the player before you",
    "chance-with-mitigation": "The dice are random; the bids are chosen",
    "take-turns": "Players bid in turn",
}
"""The rule that a sketch gives each block, in a few words."""

_DEFINING_BLOCKS = ("bidding", "bluffing", "last-standing")
_DOWNLOAD = ("10657853fea0", "00c4aa048607", "df455dcbea41", "0135cbe1eb10")
"""Digests of what the builder's download of this game says of it, outside its steps."""
_TURN = "In turn, each player raises the bid or calls."
_LOSS = "If the bid is false, the bidder loses a die; otherwise the caller loses a die."
REQUIRED = {
    "roll": Required("everyone rolls their dice", "Everyone rolls their dice in secret."),
    "bid": Required("a bid names a quantity and a face", "A bid is a quantity and a face."),
    "raise": Required("a player may raise the bid", _TURN),
    "call": Required("a player may call the bid a lie", _TURN),
    "short": Required("a false bid goes against the bidder", _LOSS),
    "enough": Required("a true bid goes against the caller", _LOSS),
    "loss": Required("a call costs a die", _LOSS),
    "win": Required("the match ends as the dice run out", "The last player left wins."),
}
_TOPICS = {
    "dice": "the number of dice",
    "faces": "the faces of the dice",
    "wild_ones": "wild ones",
    "ones_bids": "bids on ones",
    "wilds_end": "when ones stop being wild",
    "palifico": "palifico",
    "exact_call": "exact calls",
    "loss": "who loses dice",
    "next_opener": "who opens the next round",
    "raise_order": "what counts as a raise",
    "min_opening": "the smallest opening bid",
}
_WHOLE_RULES = {
    ("ones_bids", "perudo"): {
        "to_ones": "a switch to ones halves the quantity, rounding up",
        "from_ones": "a switch back doubles it and adds one",
        "no_opening_ones": "nobody opens on ones",
    },
    ("exact_call", "calza"): {"exact_wrong": "a wrong exact call costs the caller a die"},
    ("exact_call", "spot-on"): {"exact_wrong": "a wrong exact call costs the caller a die"},
    ("loss", "difference"): {"exact_bid": "an exact bid costs everyone but the bidder a die"},
}
"""House rules that are only played whole, with the facts that make up each."""


@cache
def _grammar() -> Grammar:
    return Grammar(Path(__file__).with_suffix(".grammar"))


def read(design: Design) -> Reading | Mismatch | None:
    """Confirm from the steps that a design tagged with bidding is dice bidding."""
    if not design.steps or not {"bidding", "bluffing"} & set(design.blocks):
        return None
    evidence = gather(design, _grammar(), _DOWNLOAD)
    if not all(map(evidence.in_steps, REQUIRED)):
        if "bidding" not in design.blocks:
            return None
        reason = (
            "The blocks suggest bidding on hidden dice, but the steps do not confirm that game."
        )
        return evidence.mismatch(reason, REQUIRED)
    _name_the_opener(evidence)
    _count_loose_dice(evidence)
    _check_order(evidence)
    agreed = {name: evidence.agreed(name, topic) for name, topic in _TOPICS.items()}
    for name in ("dice", "faces"):  # a count in a step that is only half understood beats a default
        agreed[name] = agreed[name] or evidence.in_steps(name)
    stated = {name: statement for name, statement in agreed.items() if statement}
    _check_goal(evidence, stated.get("loss"))
    notes = _completed_rules(evidence, stated)
    settings: dict[str, Settled] = {name: each.settled for name, each in stated.items()}
    if "wild-cards" in design.blocks and "wild_ones" not in stated:
        notes.append("The blocks include wild cards, but the text makes nothing wild.")
    return Reading(evidence.basis, settings, not_modelled=evidence.omissions, notes=tuple(notes))


def _name_the_opener(evidence: Evidence) -> None:
    """The player who lost a die is the loser, unless it is the winner who sheds one."""
    sheds = any(each.value == "winner" for each in evidence.all("loss"))
    evidence.statements = [
        replace(each, value="winner" if sheds else "loser") if each.value == "dropper" else each
        for each in evidence.statements
    ]


def _count_loose_dice(evidence: Evidence) -> None:
    """A bare "five dice" is each player's, unless it could be the whole box's."""
    counts = (each for each in evidence.all("dice") if each.part not in ("title", "aside"))
    each_has = next((int(each.value) for each in counts), 0)
    for loose in evidence.all("loose_dice"):
        least_total = 2 * each_has if loose.part == "needs" else limits.DICE_EACH + 1
        is_meant = loose.firm or loose.part in ("version", "title", "aside")
        if is_meant and int(loose.value) < least_total:
            evidence.statements.append(replace(loose, name="dice"))


def _check_order(evidence: Evidence) -> None:
    """A familiar rule in an unfamiliar place, such as a reveal before the call, is another game."""
    for late, early in (("show", "call"), ("again", "short")):
        due = min(each.line for each in evidence.all(early) if each.part == "step")
        for each in evidence.all(late):
            if each.part == "step" and each.line < due:
                evidence.leave_out(each, "It comes earlier in the round than the model has it.")
    new_rounds = {each.line for each in evidence.all("again")}
    for starter in evidence.all("starter"):
        if starter.part == "step" and starter.line in new_rounds:
            evidence.leave_out(
                starter, "Later rounds are opened by the loser, the winner or in turn."
            )


def _check_goal(evidence: Evidence, loss: Statement | None) -> None:
    """An empty cup wins only where winners shed dice."""
    goal = evidence.agreed("goal", "who wins")
    if goal and loss and (goal.value == "first") != (loss.value == "winner"):
        raise evidence.contradiction("whether running out of dice wins or loses", goal, loss)


def _completed_rules(evidence: Evidence, stated: dict[str, Statement]) -> list[str]:
    """Flag each house rule that the text gives only in part."""
    notes = []
    for (name, value), parts in _WHOLE_RULES.items():
        missing = [words for part, words in parts.items() if not evidence.all(part)]
        if missing and name in stated and stated[name].value == value:
            notes.append(
                f"The rule on line {stated[name].line} is played in its usual whole form, "
                f"which adds that {' and '.join(missing)}."
            )
    if "ones_bids" not in stated or stated["ones_bids"].value not in ("perudo", "barred"):
        for alone in evidence.all("no_opening_ones"):
            evidence.leave_out(alone, "This is modelled only as part of Perudo's bids on ones.")
    return notes


def sketch(design: Design) -> Reading | Mismatch:
    """Bidding with bluffing and last standing is dice bidding."""
    if not set(_DEFINING_BLOCKS) <= set(design.blocks):
        return Mismatch(
            "The model dice-bidding needs the blocks bidding, bluffing and last standing."
        )
    wild = "wild-cards" in design.blocks
    settings = {"wild_ones": Settled(True, "answer", origin="the block wild cards")} if wild else {}
    dice = Quantity(Setting("dice", whole(1, limits.DICE_EACH), None, ""))
    narrated = read_narrative(
        design, {"dice": dice, **table_quantities(range(2, limits.PLAYERS + 1))}
    )
    return Reading(
        "sketch",
        settings | narrated.settings,
        not_modelled=(*left_out_of_sketch(design, BLOCKS), *narrated.unread),
        optional_blocks=("wild-cards",) if wild else (),
        warnings=tuple(filter(None, (_other_game(design, each.text) for each in narrated.unread))),
    )


def _other_game(design: Design, unread: str) -> str:
    """Many games have these three blocks, and only a description can tell them apart."""
    outside = Outside(design)
    for sentence in sentences_of(unread[: limits.RULE_TEXT]):
        is_ours = not any(
            each.gaps for each in sentences(_grammar(), _grammar().text(sentence.quote))
        )
        if not is_ours and outside.words_of_play(sentence.quote + sentence.stop, "prose"):
            return (
                "These blocks are played as Liar's Dice, but your description says otherwise, or "
                f"more: “{shortened(sentence.quote)}”. The figures may be those of another game. "
                + TO_PLAY_IT
            )
    return ""

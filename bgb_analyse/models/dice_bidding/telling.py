"""A match in the game's own words. Every fact in it is read from the kernel, round by round."""

from collections.abc import Iterator

from bgb_analyse.analysis.story import Move
from bgb_analyse.analysis.wording import count_of
from bgb_analyse.models.dice_bidding.matches import ROUNDS, Sitting
from bgb_analyse.models.dice_bidding.referee import ALL_HANDS, NOBODY
from bgb_analyse.models.dice_bidding.rulebook import (
    CALL,
    PALIFICO,
    compile_rules,
    face_of,
    quantity_of,
    wild_in,
)
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.view import is_backed, support

_NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905


def tell_match(rules: DiceRules, sitting: Sitting) -> Iterator[Move]:
    """Play the sitting's one match, and tell it."""
    while sitting.play(rounds=1):
        yield from _roll(sitting)
        yield from _bidding(rules, sitting)
        yield from _reveal(rules, sitting)
    winner = sitting.scores["winner"][0]
    ending = "The match is stopped unfinished" if winner == NOBODY else f"Seat {winner + 1} wins"
    yield Move(f"{ending}.", heading=True)


def _roll(sitting: Sitting) -> Iterator[Move]:
    view = sitting.view
    special = ", palifico: ones are plain and the face is locked" * bool(view.bids[0] & PALIFICO)
    number = sitting.scores["now"][0, ROUNDS]
    yield Move(f"Round {number}, {view.total} dice{special}", heading=True)
    for seat in view.dice.nonzero()[0]:
        faces = (str(face) for face, count in enumerate(sitting.hands[seat]) for _ in range(count))
        yield Move(f"Seat {seat + 1} rolls {' '.join(faces)}.")


def _bidding(rules: DiceRules, sitting: Sitting) -> Iterator[Move]:
    view = sitting.view
    for turn in range(view.turn - 1):
        seat, bid, lie = view.movers[turn], view.bids[turn + 1], bool(sitting.lies[turn])
        hand = sitting.hands[seat]
        forced = not lie and not is_backed(compile_rules(rules), hand, bid)
        held = f", holding {support(hand, bid) or 'none'}" if lie else ""
        remark = ", having no honest opening" if forced else held
        yield Move(f"Seat {seat + 1} bids {_dice(quantity_of(bid), face_of(bid))}{remark}.", lie)
    exact = "calza" if rules.exact_call == "calza" else "spot on"
    call = "liar" if view.bids[view.turn] == CALL else exact
    yield Move(f"Seat {view.movers[view.turn - 1] + 1} calls “{call}”.")


def _reveal(rules: DiceRules, sitting: Sitting) -> Iterator[Move]:
    view, after = sitting.view, sitting.positions["dice"][0]
    bid = view.bids[view.turn - 1]
    count = support(sitting.hands[ALL_HANDS], bid)
    wilds = count_of(sitting.hands[ALL_HANDS, 1] * wild_in(bid), "wild one")
    counting = f", counting {wilds}" if not wilds.startswith("0") else ""
    if count == quantity_of(bid):
        verdict = "exactly right"
    elif count > quantity_of(bid):
        verdict = "true" if view.bids[view.turn] == CALL else "too low to be exact"
    else:
        verdict = "false"
    yield Move(f"The table shows {_dice(count, face_of(bid))}{counting}: the bid is {verdict}.")
    for seat in (after != view.dice).nonzero()[0]:
        lost = view.dice[seat] - after[seat]
        verb = "regains" if lost < 0 else "sheds" if rules.loss == "winner" else "loses"
        empty = "has none left" if rules.loss == "winner" else "is out"
        left = f"has {after[seat]}" if after[seat] else empty
        yield Move(f"Seat {seat + 1} {verb} {f'{lost} dice' if lost > 1 else 'a die'} and {left}.")
    if (after == view.dice).all():
        yield Move("The caller has a full cup already, so nothing changes.")


def _dice(count: int, face: int) -> str:
    return f"{_NUMBERS[count] if count < len(_NUMBERS) else count} {face}{'s' * int(count != 1)}"

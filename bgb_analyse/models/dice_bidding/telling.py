"""A match in the game's own words. Every fact in it is read from the referee, round by round."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from bgb_analyse.analysis.story import Move
from bgb_analyse.analysis.wording import count_of
from bgb_analyse.common.arrays import Ints, Record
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


def tell_match(rules: DiceRules, sitting: Sitting, seat: int | None = None) -> Iterator[Move]:
    """Play the sitting's one match, and tell it. With a `seat`, from 0, only what that seat saw."""
    while sitting.play(rounds=1):
        number, after = sitting.scores["now"][0, ROUNDS], sitting.positions["dice"][0]
        lies = sitting.lies[: sitting.view.turn - 1].astype(bool).tolist()
        yield from Round(rules, number, sitting.view, sitting.hands, lies, after).told(seat)
    winner = sitting.scores["winner"][0]
    ending = "The match is stopped unfinished" if winner == NOBODY else f"Seat {winner + 1} wins"
    yield Move(f"{ending}.", heading=True)


@dataclass(frozen=True)
class Round:
    """One round, as the referee has it."""

    rules: DiceRules
    number: int
    view: Record
    hands: Ints
    lies: Sequence[bool]
    """For each bid."""
    after: Ints
    """The dice that each seat is left with."""

    def so_far(self, viewer: int | None) -> Iterator[Move]:
        """The roll and the bids."""
        view = self.view
        special = ", palifico: ones are plain and the face is locked"
        special *= bool(view.bids[0] & PALIFICO)
        yield Move(f"Round {self.number}, {view.total} dice{special}", heading=True)
        for seat in view.dice.nonzero()[0]:
            if viewer in (None, seat):
                yield Move(f"Seat {seat + 1} rolls {faces_in(self.hands[seat])}.")
        for turn, lie in enumerate(self.lies):
            seat, bid = view.movers[turn], view.bids[turn + 1]
            is_own = viewer in (None, seat)
            remark = self._remark(self.hands[seat], bid, lie) * is_own
            yield Move(f"Seat {seat + 1} bids {bid_in_words(bid)}{remark}.", lie and is_own)

    def told(self, viewer: int | None = None) -> Iterator[Move]:
        """The whole of a round that has been called and settled."""
        view = self.view
        yield from self.so_far(viewer)
        call = call_in_words(self.rules, view.bids[view.turn])
        yield Move(f"Seat {view.movers[view.turn - 1] + 1} calls “{call}”.")
        for seat in view.dice.nonzero()[0]:
            if viewer not in (None, seat):
                yield Move(f"Seat {seat + 1} shows {faces_in(self.hands[seat])}.")
        yield self._count()
        yield from self._losses()

    def _remark(self, hand: Ints, bid: int, lie: bool) -> str:
        if lie:
            return f", holding {support(hand, bid) or 'none'}"
        return (
            "" if is_backed(compile_rules(self.rules), hand, bid) else ", having no honest opening"
        )

    def _count(self) -> Move:
        view, table = self.view, self.hands[ALL_HANDS]
        bid = view.bids[view.turn - 1]
        count, wilds = support(table, bid), count_of(table[1] * wild_in(bid), "wild one")
        counting = f", counting {wilds}" if not wilds.startswith("0") else ""
        if count == quantity_of(bid):
            verdict = "exactly right"
        elif count > quantity_of(bid):
            verdict = "true" if view.bids[view.turn] == CALL else "too low to be exact"
        else:
            verdict = "false"
        return Move(
            f"The table shows {_dice(count, face_of(bid))}{counting}: the bid is {verdict}."
        )

    def _losses(self) -> Iterator[Move]:
        before, after, sheds = self.view.dice, self.after, self.rules.loss == "winner"
        for seat in (after != before).nonzero()[0]:
            lost = before[seat] - after[seat]
            verb = "regains" if lost < 0 else "sheds" if sheds else "loses"
            left = f"has {after[seat]}" if after[seat] else "has none left" if sheds else "is out"
            dice = f"{lost} dice" if lost > 1 else "a die"
            yield Move(f"Seat {seat + 1} {verb} {dice} and {left}.")
        if (after == before).all():
            yield Move("The caller has a full cup already, so nothing changes.")


def faces_in(hand: Ints) -> str:
    """Such as "2 2 5"."""
    return " ".join(str(face) for face, count in enumerate(hand.tolist()) for _ in range(count))


def bid_in_words(bid: int) -> str:
    """Such as "three 4s"."""
    return _dice(quantity_of(bid), face_of(bid))


def call_in_words(rules: DiceRules, call: int) -> str:
    """What the caller says."""
    return "liar" if call == CALL else "calza" if rules.exact_call == "calza" else "spot on"


def _dice(count: int, face: int) -> str:
    return f"{_NUMBERS[count] if count < len(_NUMBERS) else count} {face}{'s' * int(count != 1)}"

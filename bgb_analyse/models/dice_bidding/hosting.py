"""A match with a person in one seat.

The kernel cannot stop in the middle of a round, so here Python takes its place: it calls the same
referee and asks the same players, with the same random numbers.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from bgb_analyse.analysis.seating import UNFINISHED, Choices, by_seat, ending, unmarked
from bgb_analyse.analysis.story import Move, Position
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Record
from bgb_analyse.common.chance import start_streams
from bgb_analyse.models.dice_bidding import referee
from bgb_analyse.models.dice_bidding.habits import at_random
from bgb_analyse.models.dice_bidding.players import Player, ask, seat_players
from bgb_analyse.models.dice_bidding.rulebook import (
    PALIFICO,
    blank,
    compile_rules,
    face_of,
    quantity_of,
    wild_in,
)
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.telling import Round, bid_in_words, call_in_words, faces_in
from bgb_analyse.models.dice_bidding.trained.mind import THOUGHT
from bgb_analyse.models.dice_bidding.view import MENU, VIEW, is_lie


class Hosted:
    """The seed's first match, played from its start with the person's choices so far."""

    def __init__(self, rules: DiceRules, players: Sequence[Player], seat: int) -> None:
        self._rules, self._book, self._seat = rules, compile_rules(rules), seat
        self._players, self._minds, self._playbook = seat_players(players)
        self._menu, self._thought = blank(MENU), blank(THOUGHT)
        self._view, self._hands = blank(VIEW), referee.empty_hands()
        self._after, self._seats = blank(referee.POSITION), len(players)
        self._view.seats = self._seats
        self._view.full[: self._seats] = self._after.dice[: self._seats] = rules.dice
        self._streams = np.zeros(2 * self._seats, np.uint64)
        self._claims = np.zeros((self._seats, 2), int)

    def position(self, seed: int, choices: Choices) -> Position:
        """See `Game.sit`."""
        book, view, hands, after = self._book, self._view, self._hands, self._after
        seen, revealed = list[Move](), list[Move]()
        turns, rounds, winner = 0, 0, referee.NOBODY
        while winner == referee.NOBODY and turns < limits.TURNS:
            with np.errstate(over="ignore"):  # a stream wraps round
                start_streams(self._streams, seed, rounds)
                referee.deal(book, after, view, hands, self._streams)
                lies = list(self._bidding(choices))
            played = Round(self._rules, rounds + 1, view, hands, lies, after.dice)
            if view.bids[view.turn] >= 0:
                return self._asking(unmarked([*seen, *played.so_far(self._seat)]))
            referee.reveal(book, view, hands, after)
            seen += played.told(self._seat)
            revealed += played.told()
            turns, rounds = turns + view.turn, rounds + 1
            winner = referee.winner_of(book, after, self._seats)
        choices.check_all_used()
        return Position(
            unmarked(seen),
            (self._dice_left(after),),
            ending=UNFINISHED if winner == referee.NOBODY else ending([winner + 1], self._seats),
            revealed=tuple(revealed),
            liars=tuple(map(tuple, self._claims.tolist())),
        )

    def _bidding(self, choices: Choices) -> Iterator[bool]:
        """Play up to the call, or until the person must be asked. Gives which bids were lies."""
        book, view, menu = self._book, self._view, self._menu
        while view.bids[view.turn] >= 0:
            seat = view.movers[view.turn]
            hand, player = self._hands[seat], self._players[seat]
            if seat != self._seat:
                ask(book, view, hand, player, self._minds, self._playbook, menu, self._thought)
                move = menu.moves[referee.draw(view, menu, self._streams)]
            elif (choice := choices.next_among(len(legal := self._legal()))) is not None:
                move = legal[choice]
            else:
                return
            if move >= 0:
                yield (lie := bool(is_lie(book, view, hand, move)))
                self._claims[seat] += 1, lie
            referee.make_move(view, move)

    def _legal(self) -> list[int]:
        """The calls, and then the bids by quantity and face."""
        menu = self._menu
        menu.length = 0
        at_random(self._book, self._view, menu)
        moves = menu.moves[: menu.length].tolist()
        return sorted(moves, key=lambda m: (quantity_of(m), face_of(m)) if m >= 0 else (0, -m))

    def _asking(self, seen: tuple[Move, ...]) -> Position:
        view, hand, legal = self._view, self._hands[self._seat], self._legal()
        known = [("Your dice", faces_in(hand)), self._dice_left(view)]
        question = "You open the round. What do you bid?"
        if view.turn:
            bid, bidder = bid_in_words(view.bids[view.turn]), view.movers[view.turn - 1] + 1
            known += [("Standing bid", f"{bid}, by seat {bidder}")]
            question = f"Seat {bidder} bids {bid}. Do you raise or call?"
        if self._rules.wild_ones:
            are_wild = any(wild_in(move) for move in (*legal, view.bids[view.turn]) if move >= 0)
            known += [("Ones", "wild" if are_wild else "count only as ones")]
        if view.bids[0] & PALIFICO:
            known += [("Palifico", "the face that opens is locked")]
        options = (
            f"Bid {bid_in_words(move)}" if move >= 0 else f"Call {call_in_words(self._rules, move)}"
            for move in legal
        )
        lies = (move >= 0 and bool(is_lie(self._book, view, hand, move)) for move in legal)
        return Position(seen, tuple(known), question, tuple(options), tuple(lies))

    def _dice_left(self, table: Record) -> tuple[str, str]:
        counts = table.dice[: self._seats].tolist()
        return f"Dice left, {sum(counts)} in all", by_seat(counts, self._seat)

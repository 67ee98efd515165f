"""The kernel that plays matches, and can take a census of their moves.

A round's random numbers depend only on the seed, the match and the round. So a match can be played
at one go or a round at a time, with the same result, and a replay or a chain needs no code of its
own: it stops the kernel between rounds and looks.
"""

from collections.abc import Sequence

import numpy as np

from bgb_analyse.analysis.figure import BATCHES
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Ints, Record, Records
from bgb_analyse.common.chance import Streams, start_streams
from bgb_analyse.common.kernels import compiled, inlined, kernel
from bgb_analyse.models.dice_bidding.habits import by_habit
from bgb_analyse.models.dice_bidding.players import HABIT, Ask, Player, ask_by_address, seat_players
from bgb_analyse.models.dice_bidding.referee import (
    ALL_HANDS,
    NOBODY,
    POSITION,
    deal,
    draw,
    empty_hands,
    make_move,
    reveal,
    winner_of,
)
from bgb_analyse.models.dice_bidding.rulebook import CALL, MOST_BIDS, blank, compile_rules
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.trained.mind import THOUGHT
from bgb_analyse.models.dice_bidding.view import MENU, VIEW, is_lie, shortfall

HONEST, LIE, CHALLENGE = range(3)
OPENS, ANSWERS = range(2)
PASSED, UPHELD, CAUGHT = range(3)
MOST_SHORT = 4
"""A bid that needs more dice than this from the other hands counts as needing this many."""


def blank_census(batches: int = BATCHES) -> Ints:
    """`[batch, kind of move, dice held, opens or answers, dice short, outcome]`"""
    return np.zeros((batches, 3, limits.DICE_EACH + 1, 2, MOST_SHORT + 1, 3), np.int64)


@compiled
def count_moves(view: Record, hands: Ints, lies: Ints, census: Ints, match: int) -> None:
    """Count a round that has been played to its call."""
    for turn in range(view.turn):
        seat, move = view.movers[turn], view.bids[turn + 1]
        kind, short, outcome = CHALLENGE, 0, PASSED
        if move >= 0:
            kind = LIE if lies[turn] else HONEST
            short = min(max(shortfall(hands[seat], move), 0), MOST_SHORT)
            if view.bids[turn + 2] == CALL:
                outcome = CAUGHT if shortfall(hands[ALL_HANDS], move) > 0 else UPHELD
        census[match % BATCHES, kind, view.dice[seat], min(turn, ANSWERS), short, outcome] += 1


TURNS, ROUNDS = range(2)
"""A moment of a match is the turns and the rounds before it."""

SCORE = np.dtype(
    [
        ("now", "i4", (2,)),
        ("first_out", "i4", (2,)),
        ("waited", "i4", (2,)),  # from each go to the same seat's next, all added up
        ("waits", "i4"),
        ("last_go", "i4", (limits.PLAYERS, 2)),
        ("goes", "i4", (limits.PLAYERS,)),
        ("claims", "i4", (limits.PLAYERS, 3)),  # bids, lies, and bids that were false
        ("winner", "i4"),
    ]
)


class Sitting:
    """Some matches in play at one table. `view`, `hands` and `lies` show the last round played."""

    def __init__(
        self, rules: DiceRules, players: Sequence[Player], seed: int, numbers: range
    ) -> None:
        seats = len(rules.dice)
        self.positions = np.zeros(len(numbers), POSITION)
        self.positions["dice"][:, :seats] = rules.dice
        self.scores = np.zeros(len(numbers), SCORE)
        self.scores["winner"] = NOBODY
        self.view = blank(VIEW)
        self.view.seats, self.view.full[:seats] = seats, rules.dice
        self.hands = empty_hands()
        self.lies = np.zeros(MOST_BIDS + 2, np.int64)
        """For each turn, whether its bid was a lie."""
        self.census = blank_census(0)
        """Moves are counted into it, if it is given batches."""
        self._table = (
            ask_by_address(habits_only=all(player.kind == HABIT for player in players)),
            compile_rules(rules),
            *seat_players(players),
            seed,
            numbers.start,
            numbers.step,
        )

    def play(self, rounds: int = limits.TURNS) -> bool:
        """Play on for at most so many rounds of each match, and say whether there were any."""
        streams = np.zeros(2 * self.view.seats, np.uint64)
        room = self.view, self.hands, self.lies, self.census, blank(MENU), blank(THOUGHT), streams
        return _play(*self._table, rounds, self.positions, self.scores, *room)


@kernel
def _play(
    ask: Ask,
    book: Record,
    players: Records,
    minds: Records,
    playbook: Records,
    seed: int,
    first: int,
    step: int,
    rounds: int,
    positions: Records,
    scores: Records,
    view: Record,
    hands: Ints,
    lies: Ints,
    census: Ints,
    menu: Record,
    thought: Record,
    streams: Streams,
) -> bool:
    played = False
    for index in range(len(scores)):
        position, score, match = positions[index], scores[index], first + index * step
        for _ in range(rounds):
            if score.winner != NOBODY or score.now[TURNS] >= limits.TURNS:
                break
            start_streams(streams, seed, match * limits.TURNS + score.now[ROUNDS])
            deal(book, position, view, hands, streams)
            while view.bids[view.turn] >= 0:
                seat = view.movers[view.turn]
                hand, player, menu.length = hands[seat], players[seat], 0
                if player.kind == HABIT:  # as `ask` would, but these take less time than the call
                    by_habit(book, view, hand, player, menu)
                else:
                    ask(book, view, hand, player, minds, playbook, menu, thought)
                move = menu.moves[draw(view, menu, streams)]
                _count_go(score, seat)
                if move >= 0:
                    lies[view.turn] = is_lie(book, view, hand, move)
                    _count_claim(score, seat, lies[view.turn], shortfall(hands[ALL_HANDS], move))
                make_move(view, move)
            reveal(book, view, hands, position)
            if len(census):
                count_moves(view, hands, lies, census, match)
            _count_round(score, position, view.seats)
            score.winner = winner_of(book, position, view.seats)
            played = True
    return played


@inlined
def _count_go(score: Record, seat: int) -> None:
    again = score.goes[seat] > 0
    score.waits += again
    for clock in range(2):
        score.waited[clock] += again * (score.now[clock] - score.last_go[seat, clock])
        score.last_go[seat, clock] = score.now[clock]
    score.goes[seat] += 1
    score.now[TURNS] += 1


@inlined
def _count_claim(score: Record, seat: int, lie: int, missing: int) -> None:
    score.claims[seat, 0] += 1
    score.claims[seat, 1] += lie
    score.claims[seat, 2] += missing > 0


@inlined
def _count_round(score: Record, position: Record, seats: int) -> None:
    score.now[ROUNDS] += 1
    for seat in range(seats):
        if position.dice[seat] == 0 and score.first_out[ROUNDS] == 0:
            score.first_out[TURNS], score.first_out[ROUNDS] = score.now[TURNS], score.now[ROUNDS]

"""The exact chances of a round between two players of fixed habit.

A habit looks only at its own hand and the standing bid. So the chance of each pair of hands and
standing bid can be carried forward a turn at a time, until every pair has called.
"""

from collections import defaultdict
from collections.abc import Sequence
from itertools import count, product

import numpy as np

from bgb_analyse.common.arrays import Floats, Ints, Record
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.dice_bidding.ladder import all_hands, count_hands
from bgb_analyse.models.dice_bidding.matches import Sitting
from bgb_analyse.models.dice_bidding.players import HABIT, Player, ask, ask_habit, seat_players
from bgb_analyse.models.dice_bidding.referee import ALL_HANDS, POSITION, reveal
from bgb_analyse.models.dice_bidding.rulebook import (
    CALL,
    EXACT,
    FACE,
    blank,
    compile_rules,
    legal_bids,
)
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.steps import Rounds, pack, unpack
from bgb_analyse.models.dice_bidding.trained.mind import THOUGHT
from bgb_analyse.models.dice_bidding.view import MENU, shortfall, support


class Asker:
    """Asks one player about rounds that start from one position."""

    def __init__(self, rules: DiceRules, player: Player, position: Record) -> None:
        sitting = Sitting(rules, [player] * len(rules.dice), 0, range(1))
        sitting.positions[0] = position
        sitting.play(rounds=1)  # sets the view up, as the referee does
        self._book, self._view = compile_rules(rules), sitting.view
        self._seats, self._minds, self._playbook = seat_players([player])
        self._ask = ask_habit if player.kind == HABIT else ask
        self._menus, self._thought = np.zeros(1, MENU), blank(THOUGHT)

    def chances(self, hands: Ints, bids: Sequence[int], moves: Sequence[int]) -> Floats:
        """`[hand, move]` for whoever moves after these bids. `moves` must hold every legal one."""
        view, menus = self._view, self._menus
        view.turn = len(bids)
        for turn, bid in enumerate(bids):
            view.bids[turn + 1], view.movers[turn + 1] = bid, view.left_of[view.movers[turn]]
        length, offered, weights = menus["length"], menus["moves"][0], menus["weights"][0]
        by_move = np.zeros((len(hands), max(moves) + 3))
        for row, hand in zip(by_move, hands, strict=True):
            self._ask(
                self._book,
                view,
                hand,
                self._seats[0],
                self._minds,
                self._playbook,
                menus[0],
                self._thought,
            )
            items = weights[: length[0]].nonzero()
            row[offered[items]] = weights[items]
        chances = by_move[:, moves]
        return np.asarray(chances / chances.sum(axis=1, keepdims=True))


_MOST_HANDS = 60
_CALLS = (CALL, EXACT)


def is_small_duel(rules: DiceRules) -> bool:
    """Whether there are two players, with few enough hands to list them all."""
    return len(rules.dice) == 2 and count_hands(max(rules.dice), rules.faces) <= _MOST_HANDS


def hands_of(dice: int, faces: int) -> tuple[Ints, Floats]:
    """`all_hands`, with each hand as players take it."""
    hands, chances = all_hands(dice, faces)
    return np.pad(hands, ((0, 0), (1, 0))), chances


def exact_rounds(rules: DiceRules, player: Player, states: Ints) -> Rounds:
    """Every way in which a round may go from these states."""
    rows = [
        (state, after, turns, chance, 0)
        for state in states.tolist()
        for (after, turns), chance in _outcomes(rules, player, state).items()
    ]
    return Rounds(*map(np.array, zip(*rows, strict=True)))


def _outcomes(rules: DiceRules, player: Player, state: int) -> dict[tuple[int, int], float]:
    stop_if_abandoned()
    position = unpack(np.array([state]))[0]
    movers = [int(position["opener"]), 1 - int(position["opener"])]
    dice = position["dice"][movers].tolist()
    bids = legal_bids(compile_rules(rules), sum(dice))
    hands, chances = zip(*(hands_of(cup, rules.faces) for cup in dice), strict=True)
    asker = Asker(rules, player, position)
    moves = [*bids, *_CALLS]
    openings = asker.chances(hands[0], [], moves)[:, : len(bids)]
    replies = [
        np.stack([asker.chances(hands[side], [bid] * (2 - side), moves) for bid in bids], axis=1)
        for side in range(2)
    ]
    # [opener's hand, other's hand, bid]
    spare = np.stack(
        [
            np.subtract.outer(
                [support(hand, bid) for hand in hands[0]],
                [shortfall(hand, bid) for hand in hands[1]],
            )
            for bid in bids
        ],
        axis=2,
    )
    standing = np.outer(*chances)[:, :, None] * openings[:, None]
    afters = _settlements(rules, state, sum(dice))
    outcomes: dict[tuple[int, int], float] = defaultdict(float)
    for turn in count(1):
        side = turn % 2
        standing, spare = standing.swapaxes(0, 1), spare.swapaxes(0, 1)  # the mover's hand first
        for index, call in enumerate(_CALLS, len(bids)):
            called = standing * replies[side][:, None, :, index]
            by_spare = np.bincount(spare.ravel() + sum(dice), called.ravel())
            for at in np.flatnonzero(by_spare).tolist():
                outcomes[afters[call, movers[side], at - sum(dice)], turn + 1] += by_spare[at]
        standing = standing @ replies[side][:, :, : len(bids)]
        if not standing.any():
            break
    return outcomes


def _settlements(rules: DiceRules, state: int, dice: int) -> dict[tuple[int, int, int], int]:
    """The position after a call, by the call, the caller and the dice to spare over the bid."""
    room, after = Sitting(rules, [], 0, range(0)), np.zeros(1, POSITION).view(np.recarray)
    view, position = room.view, unpack(np.array([state]))[0]
    view.dice, view.turn = position["dice"], 3
    settled = {}
    for call, caller, spare in product(_CALLS, range(2), range(-dice, dice)):
        view.movers[:3] = position["opener"], 1 - caller, caller
        view.bids[2:4] = FACE + dice, call
        room.hands[ALL_HANDS, 1] = dice + spare
        reveal(compile_rules(rules), view, room.hands, after[0])
        settled[call, caller, spare] = int(pack(after)[0])
    return settled

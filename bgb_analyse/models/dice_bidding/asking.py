"""Ask a player, outside any match, how likely they are to make each move."""

from collections.abc import Sequence

import numpy as np

from bgb_analyse.common.arrays import Floats, Ints, Record
from bgb_analyse.models.dice_bidding.matches import Sitting
from bgb_analyse.models.dice_bidding.players import Player, ask, seat_players
from bgb_analyse.models.dice_bidding.rulebook import blank, compile_rules
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.trained.mind import THOUGHT
from bgb_analyse.models.dice_bidding.view import MENU


class Asker:
    """Asks one player about rounds that start from one position."""

    def __init__(self, rules: DiceRules, player: Player, position: Record) -> None:
        sitting = Sitting(rules, [player] * len(rules.dice), 0, range(1))
        sitting.positions[0] = position
        sitting.play(rounds=1)  # sets the view up, as the referee does
        self._book, self._view = compile_rules(rules), sitting.view
        self._seats, self._minds, self._playbook = seat_players([player])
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
            ask(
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

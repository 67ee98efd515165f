"""An oracle: exact play over the whole tree of bids in a two-player round, with full memory."""

from functools import cache
from itertools import product

import numpy as np

from bgb_analyse.models.dice_bidding.duel import Asker, hands_of
from bgb_analyse.models.dice_bidding.ladder import OPENING, build_ladder, support
from bgb_analyse.models.dice_bidding.referee import POSITION
from bgb_analyse.models.dice_bidding.rulebook import CALL, pack_bids


class Round:
    """The hero has seat 0. Branches less likely than `tiny` are cut short: the hero calls."""

    def __init__(self, rules, table, dice, opener, tiny, asker):
        self.ladder = ladder = build_ladder(rules, sum(dice), 2)
        self.bids = pack_bids(ladder).tolist()
        self.hands, self.chances = zip(*(hands_of(cup, rules.faces) for cup in dice), strict=True)
        own, other = (support(ladder, hands[:, 1:]).T for hands in self.hands)
        self.true = 1.0 * (own[:, :, None] + other[:, None] >= ladder.quantity[:, None, None])
        self.backed = own >= (ladder.quantity[:, None] if rules.lie == "unsure" else 1)
        self.rules, self.table, self.opener, self.tiny = rules, table, opener, tiny
        self.position = np.array([((*dice, *[0] * 10), opener, 0)], POSITION)[0]
        self.asker = cache(lambda player: asker(rules, player, self.position))
        self.ask = cache(self._ask)

    def _ask(self, player, seat, path):
        bids = [self.bids[rung] for rung in path]
        return self.asker(player).chances(self.hands[seat], bids, [*self.bids, CALL])

    def value(self, hero):
        """The hero's chance to win. They are a player, or the best "free" or "honest" reply."""
        turn = self._hero if self.opener == 0 else self._table
        return float(self.chances[0] @ turn(hero, (), self.chances[1]))

    def _hero(self, hero, path, reach):
        call = (1 - self.true[path[-1]]) @ reach if path else np.zeros(len(self.hands[0]))
        if path and reach.sum() < self.tiny:
            return call
        rungs = np.flatnonzero(self.ladder.legal[path[-1] if path else OPENING]).tolist()
        if hero in ("free", "honest"):
            for rung in rungs:
                allowed = self.backed[rung] | (hero == "free")
                call = np.maximum(call, allowed * self._table(hero, (*path, rung), reach))
            return call
        moves = self.ask(hero, 0, path)
        made = (rung for rung in rungs if moves[:, rung].max() > self.tiny)
        raises = (moves[:, rung] * self._table(hero, (*path, rung), reach) for rung in made)
        return moves[:, -1] * call + sum(raises)

    def _table(self, hero, path, reach):
        remembered = path if self.table.minds else path[-1:] * (1 + self.opener)
        moves = reach[:, None] * self.ask(self.table, 1, remembered)
        called = self.true[path[-1]] @ moves[:, -1] if path else 0
        raised = np.flatnonzero(moves[:, :-1].sum(axis=0)).tolist()
        return called + sum(self._hero(hero, (*path, rung), moves[:, rung]) for rung in raised)


def match_value(rules, table, hero, tiny=1e-7, asker=Asker):
    """The hero's chance, over both seats, in a match where the loser drops a die and opens."""
    most = rules.dice[0]
    wins = {}
    for own, other, opener in product(range(most + 1), range(most + 1), range(2)):
        if not own or not other:
            wins[own, other, opener] = float(own > 0)
        elif (own, other)[opener] < most or own == other:
            chance = Round(rules, table, (own, other), opener, tiny, asker).value(hero)
            won, lost = wins[own, other - 1, 1], wins[own - 1, other, 0]
            wins[own, other, opener] = chance * won + (1 - chance) * lost
    return (wins[most, most, 0] + wins[most, most, 1]) / 2

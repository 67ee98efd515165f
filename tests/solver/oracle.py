"""Exact answers for tiny games by the sequence-form linear programme. Shares only the ladder."""

from collections import Counter
from functools import cache
from itertools import product

import numpy as np
from scipy import sparse
from scipy.optimize import linprog

from bgb_analyse.models.dice_bidding.ladder import OPENING, build_ladder


class _Sequences:
    """One player's realisation plan: the flow into each decision equals the flow out."""

    def __init__(self):
        self.count, self.entries, self.decisions = 1, [(0, 0, 1.0)], 1

    def decide(self, before, moves):
        after = {move: self.count + place for place, move in enumerate(moves)}
        self.entries += [(self.decisions, before, -1.0)]
        self.entries += [(self.decisions, sequence, 1.0) for sequence in after.values()]
        self.count += len(after)
        self.decisions += 1
        return after


def _matrix(entries, shape):
    rows, columns, values = zip(*entries, strict=True)
    return sparse.csr_array((values, (rows, columns)), shape=shape)


def _held(ladder, hand, rung):
    return sum(die == ladder.face[rung] or (die == 1 and ladder.wild[rung]) for die in hand)


def _bids(rules, ladder, hand, last, honest):
    legal = np.flatnonzero(ladder.legal[last]).tolist()
    if not honest:
        return legal
    short = {rung: ladder.quantity[rung] - _held(ladder, hand, rung) for rung in legal}
    if rules.lie == "unsure":
        true = [rung for rung in legal if short[rung] <= 0]
    else:
        true = [rung for rung in legal if _held(ladder, hand, rung)]
    if true or last != OPENING:
        return true
    return [rung for rung in legal if short[rung] == min(short.values())]


@cache
def opener_wins(rules, dice, honest=None):
    ladder = build_ladder(rules, sum(dice), 2)
    sides = range(1, rules.faces + 1)
    deals = [Counter(tuple(sorted(throw)) for throw in product(sides, repeat=n)) for n in dice]
    plans, payoff = (_Sequences(), _Sequences()), [(0, 0, 0.0)]

    def visit(last, mover, own, other):
        """`own` and `other` give the latest sequence of each hand that can be here."""
        call = [] if last == OPENING else ["call"]
        moves = {
            hand: plans[mover].decide(at, call + _bids(rules, ladder, hand, last, mover == honest))
            for hand, at in own.items()
        }
        for mine, theirs in product(own, other) if call else ():
            true = _held(ladder, mine + theirs, last) >= ladder.quantity[last]
            if true == (mover == 1):
                pair = (moves[mine]["call"], other[theirs])[:: -1 if mover else 1]
                ways = deals[mover][mine] * deals[1 - mover][theirs]
                payoff.append((*pair, ways / rules.faces ** sum(dice)))
        for rung in range(len(ladder.quantity)):
            if bidders := {hand: after[rung] for hand, after in moves.items() if rung in after}:
                visit(rung, 1 - mover, other, bidders)

    visit(OPENING, 0, *(dict.fromkeys(deal, 0) for deal in deals))
    first, second = (_matrix(plan.entries, (plan.decisions, plan.count)) for plan in plans)
    wins = _matrix(payoff, (plans[0].count, plans[1].count))
    found = linprog(
        -np.eye(1, plans[0].count + plans[1].decisions, plans[0].count)[0],
        A_ub=sparse.hstack([-wins.T, second.T]),
        b_ub=np.zeros(plans[1].count),
        A_eq=sparse.hstack([first, sparse.csr_array((plans[0].decisions, plans[1].decisions))]),
        b_eq=np.eye(1, plans[0].decisions)[0],
        bounds=[(0, None)] * plans[0].count + [(None, None)] * plans[1].decisions,
    )
    assert found.success
    return -found.fun


def first_seat_wins(rules, honest_seat=None):
    def from_(dice, opener):
        if 0 in dice:
            return float((dice[0] == 0) == (rules.loss == "winner"))
        honest = None if honest_seat is None else int(honest_seat != opener)
        chance = opener_wins(rules, (dice[opener], dice[1 - opener]), honest)
        result = 0.0
        for winner, share in ((opener, chance), (1 - opener, 1 - chance)):
            left = list(dice)
            left[winner if rules.loss == "winner" else 1 - winner] -= 1
            opens = {"loser": 1 - winner, "winner": winner, "rotation": 1 - opener}
            result += share * from_(tuple(left), opens[rules.next_opener])
        return result

    return from_(rules.dice, 0)

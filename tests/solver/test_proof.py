"""The compiled best response and self-play against plain recursion over every history."""

from functools import cache

import numpy as np
import pytest

from bgb_analyse.models.dice_bidding.ladder import OPENING
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.layout import Round, bid_row
from bgb_analyse.models.dice_bidding.solver.proof import TRACE, blank_response, respond, rounding
from bgb_analyse.models.dice_bidding.solver.rounds import RoundSolver, self_play

CALL = "call"
CASES = [
    (DiceRules((2, 2), faces=4), Round((2, 2))),
    (DiceRules((3, 2), faces=3, wild_ones=True, lie="unsure", min_opening=2), Round((3, 2), 0)),
    (DiceRules((2, 2), faces=4, wild_ones=True, wilds_end=True), Round((1, 2), 1)),
    (DiceRules((3, 3), wild_ones=True, ones_bids="perudo"), Round((3, 3))),
]


class Plain:
    """A solver's average strategies by history, in double precision."""

    def __init__(self, solver):
        self.layout, tree = solver.layout, solver.tree
        self.chance = self.layout.chance.array.astype(float)
        self.moves, histories = {}, [()]
        for node in range(1, len(tree.rung)):
            before, rung = histories[tree.parent[node]], int(tree.rung[node])
            histories.append((*before, rung))
            move = CALL if before[-1:] == (rung,) else rung
            weight = tree.average.array[node].astype(float) + TRACE * (move == CALL or not before)
            self.moves.setdefault(before, {})[move] = weight * self.allowed(before, move)

    def allowed(self, history, move):
        return move == CALL or self.layout.allowed[bid_row(self.layout, len(history), move)]

    def strategy(self, history):
        moves = self.moves.get(history, {CALL: 1.0})
        whole = np.maximum(sum(moves.values()), 1e-300)
        return {move: weight / whole for move, weight in moves.items()}

    def truth(self, rung):
        """By the opener's hand, then the other's."""
        held = self.layout.support
        return held[2 * rung][:, None] + held[2 * rung + 1] >= self.layout.quantity[rung]

    def best(self, player):
        @cache
        def wins(rung, bidder):
            won = self.truth(rung) == (bidder == player)
            return (won.T if player else won).astype(float)

        def after(history, move, reach):
            if move == CALL:
                return wins(history[-1], 1 - len(history) % 2) @ reach
            return value((*history, move), reach)

        def value(history, reach):
            if len(history) % 2 != player:
                moves = self.strategy(history).items()
                return sum(after(history, move, reach * share) for move, share in moves)
            bids = np.flatnonzero(self.layout.legal[history[-1] if history else OPENING]).tolist()
            moves = bids + [CALL] * bool(history)
            return np.max([after(history, m, reach) * self.allowed(history, m) for m in moves], 0)

        return self.chance[player] @ value((), self.chance[1 - player])

    def play(self):
        counts, endings = np.zeros((2, 4)), []

        def visit(history, deals):
            player = len(history) % 2
            for move, share in self.strategy(history).items():
                taken = deals * np.expand_dims(share + 0 * self.chance[0], 1 - player)
                if move == CALL:
                    counts[1 - player, 3] += taken.sum()
                    endings.append(taken[self.truth(history[-1]) == player].sum())
                    continue
                lying = 1 - self.layout.honest[bid_row(self.layout, len(history), move)]
                lies = taken.sum(axis=1 - player) @ lying
                counts[player, :3] += taken.sum(), lies, taken[~self.truth(move)].sum()
                visit((*history, move), taken)

        visit((), np.outer(*self.chance))
        return sum(endings), counts


@pytest.fixture(params=[(case, steps) for case in CASES for steps in (1, 9)], scope="module")
def solver(request):
    (rules, round_), steps = request.param
    solver = RoundSolver(rules, round_)
    for _ in range(steps):
        solver.step(most_rows=1500)
    return solver


@pytest.mark.parametrize("player", [0, 1])
def test_the_best_response_is_exact_to_within_its_allowance(solver, player):
    layout, tree = solver.layout, solver.tree
    found, _ = respond(layout, tree, player, blank_response(layout, tree))
    assert found == pytest.approx(Plain(solver).best(player), abs=rounding(tree))
    assert rounding(tree) < 1e-4


def test_self_play_counts_every_bid_lie_and_call(solver):
    opener_wins, counts = Plain(solver).play()
    played = self_play(solver.layout, solver.tree)
    assert played.opener_wins == pytest.approx(opener_wins, abs=1e-5)
    assert played.counts == pytest.approx(counts, abs=1e-5)
    assert played.counts[:, 3].sum() == pytest.approx(1, abs=1e-5)


def test_the_tree_keeps_to_its_room_and_to_the_ladder(solver):
    tree = solver.tree
    before, rung = tree.rung[tree.parent[1:]], tree.rung[1:]
    assert len(tree.rung) <= 1500
    assert (solver.layout.legal[before, rung] | (before == rung)).all()
    assert len(set(zip(tree.parent[1:], rung, strict=True))) == len(rung)

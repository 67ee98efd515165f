"""The solver's strategy for rounds between the last two players, as a tree that kernels walk.

Two players read each other so closely that a network stays open to attack, while the solver's
strategy comes with a proof of how little can be won against it.
"""

from dataclasses import replace
from itertools import product

import numpy as np

from bgb_analyse.analysis.budget import Effort
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Ints, Record, Records
from bgb_analyse.common.kernels import compiled, inlined
from bgb_analyse.models.dice_bidding.ladder import build_ladder
from bgb_analyse.models.dice_bidding.rulebook import CALL, pack_bids
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.layout import Round
from bgb_analyse.models.dice_bidding.solver.match import MOST_HANDS, Allowance, why_unsolved
from bgb_analyse.models.dice_bidding.solver.proof import TRACE
from bgb_analyse.models.dice_bidding.solver.rounds import RoundSolver
from bgb_analyse.models.dice_bidding.solver.tree import calls
from bgb_analyse.models.dice_bidding.view import offer

NODE = np.dtype([("move", "i8"), ("span", "i8"), ("weights", "u1", (MOST_HANDS,))])
"""In depth-first order, `span` counting a node and all below it. A top node is a position."""

NO_PLAYBOOK = np.zeros(0, NODE)


@inlined
def position_key(opener_dice: int, other_dice: int, opener_honest: bool, other_honest: bool) -> int:
    """The move of a position's top node."""
    return (
        4 * (opener_dice * (limits.DICE_EACH + 1) + other_dice) + 2 * opener_honest + other_honest
    )


@compiled
def by_playbook(
    book: Record, view: Record, hand: Ints, honest_seat: int, playbook: Records, menu: Record
) -> None:
    """Offer the solver's moves: a call once the bids leave its tree, and none in a position that
    it did not solve."""
    opener = view.movers[0]
    other = view.left_of[opener]
    move = position_key(
        view.dice[opener], view.dice[other], opener == honest_seat, other == honest_seat
    )
    node, end = 0, len(playbook)
    for turn in range(view.turn + 1):
        while node < end and playbook[node].move != move:
            node += playbook[node].span
        if node == end and turn == 0:
            return
        if node < end:
            node, end = node + 1, node + playbook[node].span
        move = view.bids[turn + 1]
    lane = _lane(hand, view.dice[view.movers[view.turn]], book.faces)
    while node < end:
        if playbook[node].weights[lane]:
            offer(menu, playbook[node].move, 1.0 * playbook[node].weights[lane])
        node += playbook[node].span
    if menu.length == 0:
        offer(menu, CALL, 1.0)


@inlined
def _lane(hand: Ints, dice: int, faces: int) -> int:
    """A hand's place among `all_hands`, where those with more of a lower face come first."""
    lane = 0
    for face in range(1, faces):
        dice -= hand[face]
        earlier = min(dice, 1)
        for die in range(1, dice):
            earlier = earlier * (faces - face + die) // die
        lane += earlier
    return lane


_ALLOWANCES = {
    "quick": Allowance(work=800_000, rows=20_000, enough=0.02),
    "normal": Allowance(work=2_000_000, rows=40_000, enough=0.01),
    "thorough": Allowance(work=40_000_000, rows=100_000, enough=0.002),
}
"""For each position."""
_TOO_LOOSE = 0.2
"""Best responses gain about this much in a round against the network, the two added together."""


def solve_playbook(rules: DiceRules, effort: Effort, *, honest: bool) -> tuple[Records, bool]:
    """The positions that this effort solves well, and whether that is all of them: those with one
    `honest` player, or those with none."""
    sides = (0, 1) if honest else (None,)
    full, allowance = max(rules.dice), _ALLOWANCES[effort]
    most = next((n for n in range(full, 0, -1) if not why_unsolved(replace(rules, dice=(n, n)))), 0)
    pages = [NO_PLAYBOOK]
    for dice, side in product(sorted(product(range(1, most + 1), repeat=2), key=sum), sides):
        solver = RoundSolver(replace(rules, dice=(most, most)), Round((dice[0], dice[1]), side))
        while solver.work < allowance.work and solver.gap > allowance.enough:
            solver.step(allowance.rows)
        if solver.gap > _TOO_LOOSE:  # and more dice only make it harder
            break
        pages.append(_page(rules, solver, side))
    return np.concatenate(pages), len(pages) > len(sides) * full**2


def _page(rules: DiceRules, solver: RoundSolver, honest: int | None) -> Records:
    tree, dice = solver.tree, solver.layout.dice
    nodes = np.zeros(len(tree.rung), NODE)
    nodes["move"] = np.where(
        calls(tree), CALL, pack_bids(build_ladder(rules, sum(dice), 2))[tree.rung]
    )
    nodes["move"][0] = position_key(*dice, honest == 0, honest == 1)
    nodes["span"] = tree.end - np.arange(len(nodes))
    weights, stems = tree.average.array[1:].copy(), tree.parent[1:]
    weights[calls(tree)[1:] | (stems == 0)] += TRACE  # as in the proof, no hand is without a move
    heaviest = np.zeros_like(tree.average.array)
    np.maximum.at(heaviest, stems, weights)
    nodes["weights"][1:, : weights.shape[1]] = (weights / heaviest[stems] * 255).round()
    return nodes

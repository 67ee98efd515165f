"""Fill a playbook from the solver."""

from dataclasses import replace
from itertools import product

import numpy as np

from bgb_analyse.analysis.budget import Effort
from bgb_analyse.common.arrays import Records
from bgb_analyse.models.dice_bidding.ladder import build_ladder
from bgb_analyse.models.dice_bidding.rulebook import CALL, pack_bids
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver import why_unsolved
from bgb_analyse.models.dice_bidding.solver.game import Round
from bgb_analyse.models.dice_bidding.solver.match import Allowance
from bgb_analyse.models.dice_bidding.solver.proof import TRACE
from bgb_analyse.models.dice_bidding.solver.rounds import RoundSolver
from bgb_analyse.models.dice_bidding.solver.tree import calls
from bgb_analyse.models.dice_bidding.trained.playbook import NO_PLAYBOOK, NODE, position_key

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
    tree, dice = solver.tree, solver.game.dice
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

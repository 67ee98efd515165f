"""Solve one round a step at a time: regrow the tree, learn inside it, then prove bounds."""

from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.game import Round, build_game
from bgb_analyse.models.dice_bidding.solver.growth import appraise, blank_appraisal, tend
from bgb_analyse.models.dice_bidding.solver.lanes import Rows
from bgb_analyse.models.dice_bidding.solver.learning import learn
from bgb_analyse.models.dice_bidding.solver.proof import blank_response, respond, rounding
from bgb_analyse.models.dice_bidding.solver.tree import plant

_ROWS_A_CALL = 2_000_000
_WORK_A_NODE = 11
_WORK_A_STEP = 10_000


class RoundSolver:
    """The opener's chance under perfect play always lies from `low` to `high`."""

    def __init__(self, rules: DiceRules, round_: Round) -> None:
        self.game = build_game(rules, round_)
        self.tree = plant(self.game)
        self.low, self.high = 0.0, 1.0
        self.gap = 1.0
        """What best responses gain against the present strategies, the two added together."""
        self.iterations = 0
        self.work = 0
        """The cost so far, in visits to a row of 64 lanes."""
        self._appraisal = blank_appraisal(self.game, self.tree)
        self._rows_a_node = max(1, self.game.chance.width // 64)

    @property
    def rows(self) -> int:
        """The size of the tree, counting a node once for each 64 lanes."""
        return len(self.tree.rung) * self._rows_a_node

    def step(self, most_rows: int) -> None:
        """Narrow the bounds a little, without growing the tree past `most_rows`."""
        self.tree = tend(self.tree, self._appraisal, self.gap, most_rows // self._rows_a_node)
        # A wide gap is mostly bids that the tree lacks, so it is better to regrow than to learn.
        self._learn(int(min(4 + 0.03 * self.iterations, 2 + 0.5 / self.gap)))
        self._prove()
        self.work += _WORK_A_NODE * self.rows + _WORK_A_STEP

    def _learn(self, iterations: int) -> None:
        reach, value = (Rows(len(self.game.quantity) + 2, self.game.chance.width) for _ in range(2))
        goal = self.iterations + iterations
        # The toll stays well under the error that is left, and fades even if that does not.
        toll = min(0.3 * self.gap, 20 / goal)
        while self.iterations < goal:
            stop_if_abandoned()
            count = min(goal - self.iterations, max(1, _ROWS_A_CALL // self.rows))
            visits = learn(self.game, self.tree, self.iterations, count, toll, reach, value)
            self.iterations += count
            self.work += visits * self._rows_a_node

    def _prove(self) -> None:
        game, tree = self.game, self.tree
        found, self._appraisal = blank_response(game, tree), blank_appraisal(game, tree)
        error, best = rounding(tree), []
        for player in (0, 1):
            stop_if_abandoned()
            chance, visits = respond(game, tree, player, found)
            appraise(game, tree, player, found, visits, self._appraisal)
            best.append(chance + error)
        self.low, self.high = max(self.low, 1 - best[1]), min(self.high, best[0])
        self.gap = sum(best) - 1

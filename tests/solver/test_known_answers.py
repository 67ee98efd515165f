"""Published and separately computed figures for perfect play."""

import pytest

from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.layout import Round
from bgb_analyse.models.dice_bidding.solver.match import solve_match
from bgb_analyse.models.dice_bidding.solver.rounds import RoundSolver

PLAIN = DiceRules(dice=(3, 3))
ROUNDS = {
    Round((1, 1)): (4 / 9, 4 / 9),
    Round((1, 1), 0): (4 / 9, 4 / 9),
    Round((1, 1), 1): (4 / 9, 4 / 9),
    Round((1, 2)): (59 / 162, 59 / 162),
    Round((1, 2), 0): (0.33332, 0.33334),
    Round((1, 2), 1): (0.37962, 0.37965),
    Round((2, 1)): (0.63740, 0.63741),
    Round((2, 1), 0): (0.60184, 0.60187),
    Round((2, 1), 1): (0.66360, 0.66363),
    Round((2, 2)): (0.4914, 0.4918),
    Round((2, 2), 0): (0.4197, 0.4198),
    Round((2, 2), 1): (0.5342, 0.5344),
    Round((3, 3)): (0.4991, 0.5016),
    Round((3, 3), 0): (0.4737, 0.4743),
    Round((3, 3), 1): (0.5255, 0.5260),
}
WIDTH_BY_DICE = {2: 0.00005, 3: 0.0001, 4: 0.0005, 6: 0.002}


def assert_narrows_on(rules, round_, known, width):
    """The bounds meet the known range after every step, from the very first."""
    solver = RoundSolver(rules, round_)
    while solver.high - solver.low > width:
        assert solver.iterations < 20_000
        solver.step(most_rows=200_000)
        assert solver.low <= known[1]
        assert solver.high >= known[0]


@pytest.mark.parametrize(
    "round_",
    [pytest.param(r, marks=[pytest.mark.slow] * (r.dice == (3, 3)), id=str(r)) for r in ROUNDS],
)
def test_one_round(round_):
    assert_narrows_on(PLAIN, round_, ROUNDS[round_], WIDTH_BY_DICE[sum(round_.dice)])


@pytest.mark.parametrize(
    ("ones_bids", "exact"), [("lowest", 160 / 327), ("barred", 160 / 327), ("highest", 251 / 516)]
)
def test_one_die_each_with_wild_ones(ones_bids, exact):
    rules = DiceRules(dice=(1, 1), wild_ones=True, ones_bids=ones_bids)
    assert_narrows_on(rules, Round((1, 1)), (exact, exact), 0.0001)


@pytest.mark.parametrize(
    ("dice", "effort", "first_seat", "lying", "width"),
    [
        (1, "normal", (4 / 9, 4 / 9), (0, 0), 0.0005),
        (2, "normal", (0.4948, 0.4952), (0.0474, 0.0475), 0.0005),
        (3, "quick", (0.4991, 0.5012), (0.0565, 0.0570), 0.05),
        pytest.param(3, "normal", (0.4991, 0.5012), (0.0565, 0.0570), 0.01, marks=pytest.mark.slow),
    ],
)
def test_a_whole_match(dice, effort, first_seat, lying, width):
    solution = solve_match(DiceRules(dice=(dice, dice)), effort)
    for found, (low, high) in (
        (solution.first_seat_wins, first_seat),
        (solution.lying_value, lying),
    ):
        assert 0 <= found.low <= found.value <= found.high <= found.low + width
        assert found.low <= high
        assert found.high >= low

"""The entry point, and the chain that joins rounds into a match."""

from dataclasses import replace

import pytest

from bgb_analyse.common import threads
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.chain import Bounds, Chain, State
from bgb_analyse.models.dice_bidding.solver.match import (
    Allowance,
    solve_match,
    solve_within,
    why_unsolved,
)

SMALL = Allowance(work=2_000_000, rows=20_000, enough=0.001)


@pytest.mark.parametrize(
    ("rules", "reason"),
    [
        (DiceRules((3, 3), exact_call="calza"), "exact calls"),
        (DiceRules((3, 3), exact_call="spot-on"), "exact calls"),
        (DiceRules((3, 3), loss="difference"), "several dice"),
        (DiceRules((3, 3, 3)), "two players"),
        (DiceRules((1, 6)), "462 different hands"),
        (DiceRules((10, 10), faces=20), "20,030,010 different hands"),
    ],
)
def test_what_cannot_be_solved_says_why(rules, reason):
    assert reason in why_unsolved(rules)
    with pytest.raises(ValueError, match=reason):
        solve_match(rules, "quick")


@pytest.mark.slow
@pytest.mark.parametrize(
    "rules",
    [
        DiceRules((5, 5), wild_ones=True, wilds_end=True),
        DiceRules((1, 4), wild_ones=True),
        DiceRules((10, 10), faces=3),
        DiceRules((10, 9), faces=2, wild_ones=True),
        DiceRules((2, 2), faces=20, wild_ones=True, wilds_end=True),
    ],
    ids=lambda rules: f"{rules.dice}d{rules.faces}",
)
def test_the_largest_games_get_bounds(rules):
    assert why_unsolved(rules) is None
    solution = solve_match(rules, "quick")
    for found in (solution.first_seat_wins, solution.honest_wins, solution.lying_value):
        assert 0 <= found.low <= found.value <= found.high <= 1
    # The last round, solved on this game's wide rows, against the same round solved on its own.
    last = solution.positions[0].opener_wins
    alone = solve_within(replace(rules, dice=(1, 1)), SMALL).first_seat_wins
    assert last.low <= alone.value <= last.high < last.low + 1 / 3


def test_a_solution_knows_when_it_says_nothing():
    rules = DiceRules((2, 2), faces=3)
    assert solve_within(rules, SMALL._replace(work=1, rows=1)).too_loose
    assert not solve_within(rules, SMALL).too_loose


def test_the_figures_do_not_depend_on_the_cores(monkeypatch):
    solutions = set()
    for cores in (1, 3):
        monkeypatch.setattr(threads, "cores", lambda cores=cores: cores)
        solutions.add(solve_within(DiceRules((2, 2), faces=4, wild_ones=True), SMALL))
    assert len(solutions) == 1


def test_positions_are_those_that_a_match_can_reach():
    solution = solve_within(DiceRules((3, 2), faces=2, next_opener="winner"), SMALL)
    assert [at.dice for at in solution.positions] == [
        (1, 1),
        (1, 2),
        (2, 1),
        (2, 2),
        (3, 1),
        (3, 2),
    ]


def test_a_forced_opening_is_no_bluff():
    # The only bid is two 2s, so the opener makes it, the other calls, and it is true 1 time in 4.
    rules = DiceRules((1, 1), faces=2, ones_bids="barred", min_opening=2)
    solution = solve_within(rules, SMALL)
    opener, other = solution.positions[0].habits_by_player
    assert solution.first_seat_wins.value == pytest.approx(1 / 4)
    assert (opener.bluffs, opener.false_bids, other.calls) == pytest.approx((0, 3 / 4, 1))
    assert solution.habits == solution.positions[0].habits


@pytest.mark.parametrize("loss", ["loser", "winner"])
@pytest.mark.parametrize("next_opener", ["loser", "winner", "rotation"])
def test_a_match_of_even_rounds_is_the_problem_of_points(loss, next_opener):
    rules = DiceRules((3, 2), loss=loss, next_opener=next_opener)
    chain = Chain(rules, State(3, 2, opens=True), honest=False)
    even = dict.fromkeys(chain.rounds.values(), Bounds(0.5, 0.5, 0.5))
    exact = 11 / 16 if loss == "loser" else 5 / 16
    assert chain.wins(even) == Bounds(exact, exact, exact)


def test_the_bounds_allow_for_throwing_a_round():
    # Winning the first round leads to a certain loss, and losing it to a certain win.
    chain = Chain(DiceRules((2, 2)), State(2, 2, opens=True), honest=True)
    wins = {}
    for state, round_ in chain.rounds.items():
        mine = {State(2, 2, True): 0.5, State(1, 2, True): 1, State(1, 1, False): 1}.get(state, 0)
        wins[round_] = Bounds(*[mine if state.opens else 1 - mine] * 3)
    assert chain.wins(wins) == Bounds(0.5, 0, 1)

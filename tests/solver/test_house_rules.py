"""The solver against a linear programme, on games small enough for one."""

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.match import Allowance, solve_within
from tests.solver import oracle

AMPLE = Allowance(work=20_000_000, rows=100_000, enough=0.001)
SCANT = Allowance(work=1, rows=1, enough=0.001)
LP_ERROR = 1e-7
WILD = {"wild_ones": True}
HOUSE_RULES = [
    {},
    {"lie": "unsure"},
    {"raise_order": "face"},
    {"raise_order": "both"},
    {"exact_call": "calza", "exact_call_with_two": False},
    {"min_opening": "players", "lie": "unsure"},
    {"min_opening": 3},
    {"next_opener": "winner"},
    {"next_opener": "rotation"},
    {"loss": "winner"},
    {"loss": "winner", "next_opener": "winner", "dice": (1, 2)},
    {"palifico": True},
    {"ones_bids": "barred"},
    {"dice": (2, 2), "faces": 2},
    WILD,
    WILD | {"ones_bids": "barred"},
    WILD | {"ones_bids": "highest"},
    WILD | {"ones_bids": "perudo"},
    WILD | {"ones_bids": "bluff"},
    WILD | {"ones_bids": "perudo", "raise_order": "both"},
    WILD | {"wilds_end": True},
    WILD | {"wilds_end": True, "ones_bids": "perudo", "lie": "unsure", "min_opening": 2},
]


def check(rules, allowance):
    """Assert that every bound holds the oracle's answer, and return the largest miss in value."""
    solution = solve_within(rules, allowance)
    honest = (oracle.first_seat_wins(rules, 0) + 1 - oracle.first_seat_wins(rules, 1)) / 2
    pairs = [
        (solution.first_seat_wins, oracle.first_seat_wins(rules)),
        (solution.honest_wins, honest),
        (solution.lying_value, 0.5 - honest),
        *((at.opener_wins, oracle.opener_wins(rules, at.dice)) for at in solution.positions),
    ]
    for found, exact in pairs:
        assert found.low - LP_ERROR <= exact <= found.high + LP_ERROR
        assert 0 <= found.low <= found.value <= found.high <= 1
    return max(found.high - found.low for found, _ in pairs[:3])


@pytest.mark.parametrize("changes", HOUSE_RULES, ids=str)
def test_bounds_close_on_the_exact_answer(changes):
    rules = DiceRules(**{"dice": (2, 1), "faces": 3} | changes)
    assert check(rules, AMPLE) <= AMPLE.enough


@pytest.mark.parametrize("changes", HOUSE_RULES, ids=str)
def test_bounds_hold_after_one_step_with_no_room_to_grow(changes):
    check(DiceRules(**{"dice": (2, 1), "faces": 3} | changes), SCANT)


@st.composite
def tiny_rules(draw):
    dice, faces = draw(st.sampled_from([((1, 1), 5), ((1, 2), 3), ((2, 2), 2), ((3, 2), 2)]))
    wild = draw(st.booleans())
    return DiceRules(
        dice=dice,
        faces=faces,
        wild_ones=wild,
        wilds_end=wild and draw(st.booleans()),
        ones_bids=draw(st.sampled_from(["lowest", "barred", "highest", "perudo", "bluff"])),
        lie=draw(st.sampled_from(["unheld", "unsure"])),
        loss=draw(st.sampled_from(["loser", "winner"])),
        next_opener=draw(st.sampled_from(["loser", "winner", "rotation"])),
        raise_order=draw(st.sampled_from(["quantity", "face", "both"])),
        min_opening=draw(st.sampled_from([1, 2, 4, "players"])),
    )


@pytest.mark.slow
@settings(max_examples=100, deadline=None)
@given(tiny_rules(), st.sampled_from([1, 300_000, 3_000_000]))
def test_bounds_hold_for_any_mix_of_rules_and_any_budget(rules, work):
    check(rules, AMPLE._replace(work=work))

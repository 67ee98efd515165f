"""Settings, presets and the rules in words."""

import pytest

from bgb_analyse.api.options import Options
from bgb_analyse.api.understand import explain
from bgb_analyse.common.errors import InputError
from bgb_analyse.models.dice_bidding.settings import SPEC
from tests.dice.games import DEFAULTS, HOUSE_RULES


@pytest.mark.parametrize(
    ("settings", "names"),
    [
        ({"ones_bids": "perudo"}, ("ones_bids", "wild_ones")),
        ({"ones_bids": "barred"}, ("ones_bids", "wild_ones")),
        ({"ones_bids": "bluff"}, ("ones_bids", "wild_ones")),
        (
            {"wild_ones": True, "ones_bids": "bluff", "raise_order": "face"},
            ("ones_bids", "raise_order"),
        ),
        ({"wilds_end": True}, ("wilds_end", "wild_ones")),
        ({"wild_ones": True, "wilds_end": True, "ones_bids": "barred"}, ("wilds_end", "ones_bids")),
        (
            {"wild_ones": True, "ones_bids": "perudo", "raise_order": "face"},
            ("ones_bids", "raise_order"),
        ),
        ({"loss": "winner", "exact_call": "calza"}, ("loss", "exact_call")),
    ],
)
def test_rules_that_cannot_go_together_are_both_named(examples, settings, names):
    with pytest.raises(InputError, match="cannot go together") as caught:
        explain(examples / "liars_dice.md", Options(settings=settings))
    assert all(name in caught.value.message for name in names)


def test_bluff_says_what_it_leaves_out(examples):
    rules = explain(examples / "liars_dice.md", Options(preset="bluff"))
    assert rules.values["loss"] == "difference"
    assert any("show-and-reroll is left out" in note for note in rules.notes)


def test_only_the_preset_limits_calza(examples):
    limits = ("exact_call_in_palifico", "exact_call_with_two")
    for options, allowed in [
        (Options(preset="perudo"), False),
        (Options(settings={"exact_call": "calza", "palifico": True}), True),
    ]:
        values = explain(examples / "liars_dice.md", options).values
        assert [values[name] for name in limits] == [allowed] * 2
        assert " ".join(SPEC.describe(values)).count("Nobody may call") == 2 * (not allowed)


def test_a_list_of_dice_fixes_the_table_size(examples):
    assert explain(examples / "liars_dice.md", Options(settings={"dice": [3, 2, 2]})).sizes == (3,)


def test_every_house_rule_changes_the_words():
    texts = {tuple(SPEC.describe(DEFAULTS | rules)) for rules in HOUSE_RULES.values()}
    assert len(texts) == len(HOUSE_RULES)

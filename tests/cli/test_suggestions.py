"""A name is offered for a slip, and not for something else altogether."""

import pytest

from bgb_analyse.common.errors import nearest, unknown
from bgb_analyse.models.dice_bidding.settings import SPEC
from bgb_analyse.models.script.library.download import downloads

GAMES = [game.id for game in downloads() if not game.refused]
SETTINGS = list(SPEC.declared)


def slips(name):
    """Every letter dropped, doubled, mistyped or swapped with the next."""
    for at, letter in enumerate(name):
        before, after = name[:at], name[at + 1 :]
        yield from (before + typed + after for typed in ("", letter * 2, "q"))
        yield before + after[:1] + letter + after[1:]


@pytest.mark.slow
@pytest.mark.parametrize("known", [GAMES, SETTINGS], ids=["games", "settings"])
def test_any_one_slip_is_put_right(known):
    for name in known[::3]:
        assert {nearest(slip, known) for slip in slips(name)} == {name}


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("wild", "wild_ones"),
        ("WildOnes", "wild_ones"),
        ("num_dice", "dice"),
        ("lie_rate", "table.lie_rate"),
        ("stile", "table.style"),
        *((far, None) for far in ("table.pizza", "pace.card", "rounds", "cards", "x", "", "..")),
        *((far, None) for far in ("chess", "spoons", "catan", "monopoly", "go", "risk")),
    ],
)
def test_parts_of_a_name_are_near_and_other_words_are_not(typed, meant):
    assert nearest(typed, GAMES + SETTINGS) == meant


def test_a_far_name_gets_the_choices_of_its_family():
    assert unknown("key", "pace.card", SETTINGS).endswith("Choose from: pace.bid, pace.reveal.")


@pytest.mark.parametrize(("flag", "way_out"), [("--seeed", "'--seed'?"), ("--speak", "--help.")])
def test_options_are_held_to_the_same_nearness(bgb, flag, way_out):
    assert bgb("explain", "game.md", flag).err.endswith(f"{way_out}\n")


def test_a_refused_download_named_as_a_preset_gives_its_reason(bgb, examples):
    refused = [game for game in downloads() if game.refused]
    assert "spoons" in [game.id for game in refused]
    for game in refused:
        done = bgb("explain", examples / "canvas.md", "--preset", game.id)
        assert done.code == 2
        assert game.refused in done.err
        assert game.instead in done.err

"""An edit outside the steps is played, refused or quoted, unless it is plainly flavour."""

from pathlib import Path

import pytest

from bgb_analyse import InputError, Options
from bgb_analyse.api.understand import understand
from bgb_analyse.design import parse_design
from tests.reading.designs import EXAMPLES

INTRODUCTION = {
    "pig.md": "Greed pays, right up to the moment when it doesn't.",
    "snakes.md": "Nobody is safe until they are home.",
    "liars_dice.md": "The bids climb until somebody stops believing them.",
}
ROW = "- Made by: Traditional"


def edited(example, old, new):
    text = (EXAMPLES / example).read_text(encoding="utf-8")
    assert old in text
    return understand(parse_design(text.replace(old, new, 1), Path("game.md")), Options())


@pytest.mark.parametrize(
    ("example", "old", "new", "quoted"),
    [
        ("pig.md", "- a six-sided die", "- a die numbered 1, 1, 2, 2, 3, 3", "numbered"),
        ("pig.md", "- a six-sided die", "- a red die and a blue die", "blue"),
        (
            "pig.md",
            "## Its blocks",
            "## House rules\n\n- Sixes score double.\n\n## Its blocks",
            "Six",
        ),
        ("pig.md", "## Its blocks", "## Oh, and\n\nThe tallest sings.\n\n## Its blocks", "sings"),
        ("pig.md", "## Its blocks", "## Evens are free\n\nHave fun!\n\n## Its blocks", "Evens"),
        ("pig.md", "Pig — quit while you are ahead", "Pig to 100", "100"),
        ("pig.md", "Pig — quit while you are ahead", "Team Pig", "Team"),
        ("pig.md", "when it doesn't.", "when it doesn't. Two sixes wipe out your score.", "wipe"),
        ("pig.md", ROW, f"{ROW}\n- Twist: a 6 also ends your turn", "Twist"),
        ("pig.md", ROW, f"{ROW}\n- Forfeit: sing", "sing"),
        ("pig.md", ROW, f"{ROW}\n- Note: we play to 80", "80"),
        ("pig.md", "2–4 players", "4 players in two teams", "teams"),
        ("pig.md", "10 min", "10 min, then the leader wins", "leader"),
        ("pig.md", "game for one die", "game for two dice", "two dice"),
        ("snakes.md", "Nobody is safe until they are", "Three sixes running send you", "sixes"),
        ("snakes.md", "Nobody is safe", "I made the snakes harmless. Nobody is safe", "harmless"),
        ("snakes.md", "Nobody is safe", "My snakes are harmless. Nobody is safe", "harmless"),
        ("pig.md", "Greed pays", "I played until 80. Greed pays", "80"),
        ("pig.md", "Greed pays", "First past 1500. Greed pays", "1500"),
        ("pig.md", "Greed pays", "Stop after 10 minutes. Greed pays", "10"),
        ("pig.md", ROW, f"{ROW}\n- Note: No Banking", "Banking"),
        ("pig.md", "2–4 players", "4 players (2 + 2)", "2 + 2"),
        ("pig.md", "## Its blocks", "## Our game\n\nSixes score double.\n\n## Its blocks", "Sixes"),
        ("pig.md", "## Its blocks", "## Feedback\n\nPlay to 200.\n\n## Its blocks", "200"),
        ("liars_dice.md", "You know", "Nobody may lie. You know", "lie"),
        ("liars_dice.md", "You know", "Lying is not permitted. You know", "Lying"),
        ("snakes.md", "Nobody is safe until they are home", "Nobody may dawdle", "dawdle"),
        ("snakes.md", "Nobody is safe until they are home", "Everyone goes back", "back"),
        ("liars_dice.md", "A bid is both a move and a message", "Cups are see-through", "Cups"),
        ("liars_dice.md", "A bid is both a move and a message", "Everybody must be frank", "frank"),
        ("snakes.md", "Garden Snakes", "Race to 40", "40"),
        ("snakes.md", "a counter each", "a counter and a shield each", "shield"),
        ("snakes.md", "Nobody is safe", "Les échelles marchent vers le bas. Nobody is safe", "bas"),
        ("liars_dice.md", "per player", "per player\n- a peek card each", "peek"),
        ("liars_dice.md", "A bid is both a move and", "Here a call wins a die back, and", "back"),
        ("liars_dice.md", "about your cup?", "about your cup? Was the extra die fair?", "extra"),
        ("liars_dice.md", "0.26.0.", "0.26.0. The loser rerolls.", "rerolls"),
    ],
)
def test_a_rule_is_quoted(example, old, new, quoted):
    rules = edited(example, old, new)
    [omission] = rules.not_modelled
    assert rules.basis == "partial" and quoted in omission.text


def test_the_dice_that_are_needed_must_be_those_that_are_thrown():
    with pytest.raises(InputError, match="contradicts itself about the number of dice"):
        edited("pig.md", "a six-sided die", "a pair of dice")


@pytest.mark.parametrize("title", ["Pig to 50", "Dice Duel", "लालची सूअर"])
def test_a_title_may_agree_with_the_steps_or_be_a_name(title):
    assert edited("pig.md", "Pig — quit while you are ahead", title).basis == "as-written"


def test_a_piece_of_the_game_may_be_spoken_of():
    assert edited("pig.md", "Greed pays", "Good luck with the dice! Greed pays").not_modelled == ()


def test_a_saved_game_that_was_given_steps_is_read_without_the_builders_feedback(corpus):
    steps = (EXAMPLES / "liars_dice.md").read_text(encoding="utf-8").split("\n## ")[3]
    text = (corpus / "saved" / "bidding-bluffing-oldest.md").read_text(encoding="utf-8")
    design = parse_design(text.replace("## Feedback", f"## {steps}\n## Feedback"), Path("game.md"))
    assert understand(design, Options()).basis == "as-written"


FLAVOUR = [
    ("INTRODUCTION", "Sailors loved this one in the 1800s. Trust no one!"),
    ("INTRODUCTION", "A quick dice game for all the family, ages 7 and up."),
    ("INTRODUCTION", "My aunt taught it to me, and she always won."),
    ("INTRODUCTION", "Roll up, roll up! Perfect for a day when you have nothing else to do."),
    ("INTRODUCTION", "<!-- Sixes once counted double. -->"),
    (ROW, "- Made by: Team Rocket (the Card Club), Group 4, 3 March 2026"),
    (ROW, f"{ROW}\n- Age: 8+\n- Theme: a farmyard at dusk"),
    ("## Its blocks", "## Story\n\nLong ago, there lived a greedy king.\n\n## Its blocks"),
    (
        "## Its blocks",
        "## After playing, talk about\n\n- What if sixes were wild?\n\n## Its blocks",
    ),
    ("## How to play", "- snacks, and a pad to keep score\n\n## How to play"),
]


@pytest.mark.parametrize("example", INTRODUCTION)
@pytest.mark.parametrize(("old", "new"), FLAVOUR)
def test_flavour_changes_nothing(example, old, new):
    rules = edited(example, old.replace("INTRODUCTION", INTRODUCTION[example]), new)
    assert (rules.basis, rules.values) == ("as-written", edited(example, ROW, ROW).values)


@pytest.mark.parametrize(("old", "new"), FLAVOUR)
def test_flavour_changes_nothing_in_a_download(corpus, old, new):
    text = (corpus / "builtin" / "nim.md").read_text(encoding="utf-8")
    before = "## What it shows" if old in ("INTRODUCTION", ROW) else old
    text = text.replace(before, f"{new.removeprefix(ROW).removesuffix(old)}\n\n{before}")
    text = text.replace("- Made by:", "- Credits:", 1) if "Made by: Team" in new else text
    rules = understand(parse_design(text, Path("game.md")), Options())
    assert (rules.model, rules.basis) == ("script", "as-written")

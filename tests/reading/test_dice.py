from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bgb_analyse.common.errors import InputError
from bgb_analyse.design import Passage, load_design
from bgb_analyse.models.dice_bidding.reading import REQUIRED, read, sketch
from bgb_analyse.rules.spec import Mismatch
from tests.reading.designs import EXAMPLES, design_of, values
from tests.reading.dice_wordings import HOUSE_RULES, REMARKS, TWISTS, WORDINGS

STEPS = {
    "roll": "Each player rolls three dice in secret.",
    "bid": "The first player bids a quantity and a face: 'two 5s' means at least two 5s in all.",
    "turn": "In turn, each player raises the bid or calls.",
    "reveal": "On a call, show all dice. If the bid is false, the bidder loses a die; "
    "otherwise the caller does.",
    "again": "Everyone rolls again.",
    "win": "The last player with dice wins.",
}
PLAIN = {"dice": 3, "loss": "loser"}


def game(*extra, steps=None, **parts):
    all_steps = [*{**STEPS, **(steps or {})}.values(), *extra]
    return design_of(filter(None, all_steps), "bidding", "last standing", **parts)


def test_the_example_is_the_reference_game(corpus):
    example = read(load_design(EXAMPLES / "liars_dice.md"))
    reference = read(load_design(corpus / "reference" / "liars_dice.md"))
    assert example.basis == reference.basis == "as-written"
    standard = {"wild_ones": False, "next_opener": "loser", "raise_order": "quantity"}
    assert values(example) == values(reference) == PLAIN | standard
    assert reference.settings["dice"].line == 7


def test_the_game_of_poker_hands_is_another_game(corpus):
    outcome = read(load_design(corpus / "made" / "liars_dice_poker_hands.md"))
    assert "Missing: a bid names a quantity and a face" in " ".join(outcome.details)


@pytest.mark.parametrize("index", range(max(map(len, WORDINGS))))
def test_the_same_game_in_other_words(index):
    steps = [wordings[index % len(wordings)] for wordings in WORDINGS]
    reading = read(design_of(steps, "bidding", "last standing"))
    assert (reading.basis, reading.not_modelled) == ("as-written", ())
    assert values(reading).items() >= {"dice": 4, "loss": "loser", "next_opener": "loser"}.items()


@pytest.mark.parametrize(("text", "stated"), HOUSE_RULES.items())
def test_a_house_rule_is_read_from_a_step(text, stated):
    reading = read(game(text))
    assert (reading.basis, values(reading)) == ("as-written", PLAIN | stated)
    assert {reading.settings[name].line for name in stated} == {20}


@pytest.mark.parametrize(
    ("steps", "stated"),
    [
        ({"roll": "Everyone rolls five dice rather than three."}, {"dice": 5}),
        ({"roll": "Each player rolls a single die under a cup."}, {"dice": 1}),
        ({"roll": "Everyone secretly rolls 2d8."}, {"dice": 2, "faces": 8}),
        (
            {
                "reveal": "Whoever wins the challenge gets rid of one die.",
                "again": "The player who lost a die starts the next round.",
                "win": "The first player with no dice wins.",
            },
            {"loss": "winner", "next_opener": "winner"},
        ),
        (
            {
                "reveal": "The loser loses as many dice as the bid was off by. "
                "If the bid is exact, everyone but the bidder loses a die."
            },
            {"loss": "difference"},
        ),
    ],
)
def test_editing_a_step_changes_the_game(steps, stated):
    reading = read(game(steps=steps))
    assert (reading.basis, values(reading), reading.notes) == ("as-written", PLAIN | stated, ())


@pytest.mark.parametrize("text", REMARKS)
def test_a_known_remark_changes_nothing(text):
    reading = read(game(text))
    assert (reading.basis, values(reading)) == ("as-written", PLAIN)


@pytest.mark.parametrize("text", TWISTS)
def test_a_step_that_is_not_understood_is_listed_and_settles_nothing(text):
    reading = read(game(text))
    assert (reading.basis, values(reading)) == ("partial", PLAIN)
    assert [each.line for each in reading.not_modelled] == [20]


@pytest.mark.parametrize(
    ("step", "old", "new"),
    [
        ("roll", "in secret", "in the open"),
        ("roll", "in secret", "and everyone shows their dice"),
        ("roll", "in secret", "and looks at all the dice"),
        ("roll", "in secret", "and may re-roll one die"),
        ("bid", "at least", "exactly"),
        ("bid", "at least", "at most"),
        ("turn", "raises", "lowers"),
        ("turn", "or calls", "or passes or calls"),
        ("turn", "calls.", "calls. Everyone rolls again."),
        ("reveal", "a die", "two dice"),
        ("reveal", "a die", "their dice"),
        ("reveal", "a die", "a die unless it is a six"),
        ("reveal", "loses", "never loses"),
        ("reveal", "caller does", "caller does not"),
        ("reveal", "otherwise the caller does", "otherwise nobody does"),
        ("again", "Everyone", "Nobody"),
        ("win", "wins", "loses"),
        ("win", "last", "first"),
    ],
)
def test_a_familiar_step_with_a_twist_is_never_standard(step, old, new):
    outcome = read(game(steps={step: STEPS[step].replace(old, new)}))
    assert isinstance(outcome, Mismatch) or outcome.basis == "partial"


@pytest.mark.parametrize("step", ["roll", "bid", "turn", "reveal", "win"])
def test_a_game_without_a_required_step_is_refused(step):
    assert "Missing" in " ".join(read(game(steps={step: ""})).details)


def test_a_refusal_suggests_wordings_that_are_read():
    details = read(game(steps={"win": "The richest pirate wins."})).details
    assert "Not understood: “richest pirate wins”" in details[-2]
    assert REQUIRED["win"].wording in details[-1]
    suggested = dict.fromkeys(rule.wording for rule in REQUIRED.values())
    assert read(design_of(suggested, "bidding", "last standing")).basis == "as-written"


def test_a_title_or_a_narrative_is_not_passed_over():
    titled = read(replace(game(), title="Cups, with wild ones"))
    assert (titled.basis, values(titled)) == ("partial", PLAIN)
    narrated = read(replace(game(), narrative=Passage("Aces are wild.", 30)))
    assert (narrated.basis, values(narrated)) == ("as-written", PLAIN | {"wild_ones": True})


def test_the_items_of_an_inner_list_are_separate_rules():
    reading = read(game("**More.**\n   - Ones are wild\n   - No passing"))
    assert (reading.basis, values(reading)) == ("as-written", PLAIN | {"wild_ones": True})


def test_a_count_is_kept_from_a_step_that_is_half_understood():
    reading = read(game(steps={"roll": "Everyone rolls five dice into a sombrero."}))
    assert (reading.basis, values(reading)["dice"]) == ("partial", 5)


@pytest.mark.parametrize(
    ("extra", "parts", "lines"),
    [
        ([], {"version": "Five dice rather than three"}, (4, 14)),
        ([], {"version": "Cups, and six dice"}, (4, 14)),
        ([], {"needs": "5 dice for each player"}, (10, 14)),
        ([], {"needs": "5 red dice per player"}, (10, 14)),
        ([], {"introduction": "Dice: 5"}, (6, 14)),
        ([], {"needs": "five dice"}, (10, 14)),
        ([], {"introduction": "Each player has five dice and a poker face."}, (6, 14)),
        (["Aces are wild."], {"version": "No wild ones"}, (4, 20)),
        (["The first player with no dice wins."], {}, (19, 20)),
        ([], {"steps": {"reveal": STEPS["reveal"].replace("false", "true")}}, (17, 19)),
        (["The loser opens.", "The winner opens."], {}, (20, 21)),
    ],
)
def test_a_contradiction_quotes_both_lines(extra, parts, lines):
    design = game(*extra, **parts)
    with pytest.raises(InputError, match="contradicts itself") as error:
        read(design)
    for line, detail in zip(lines, error.value.details, strict=True):
        assert detail.startswith(f"line {line}: ")
        assert detail.split("“")[1][:-1] in design.text.split("\n")[line - 1]


@pytest.mark.parametrize(
    ("parts", "basis", "stated"),
    [
        (
            {"version": "Mugs from the kitchen, and aces are wild"},
            "as-written",
            {"wild_ones": True},
        ),
        ({"more": "## House rules\n\n- Ones are wild."}, "as-written", {"wild_ones": True}),
        ({"more": "## Notes\n\nAsk about buying cups."}, "as-written", {}),
        ({"more": "## Our rules\n\nOnes are wild."}, "as-written", {"wild_ones": True}),
        ({"version": "Pirate theme, with no jokers"}, "as-written", {"wild_ones": False}),
        ({"version": "Classroom edition"}, "as-written", {}),
        ({"needs": "3 × d8 each"}, "as-written", {"faces": 8}),
        ({"version": "Sudden death"}, "partial", {}),
        ({"version": "Wild ones: shelved"}, "partial", {}),
        ({"version": "Formerly, ones were wild"}, "partial", {}),
        ({"needs": "octahedral dice"}, "partial", {}),
        ({"needs": "5 poker dice each"}, "partial", {}),
        ({"introduction": "Fives count twice here."}, "partial", {}),
        (
            {"introduction": "Dice are shown and the loser gives a die to the winner."},
            "partial",
            {},
        ),
        ({"introduction": "You may pass once per game."}, "partial", {}),
        ({"needs": "2 extra dice, hidden in the middle of the table"}, "partial", {}),
        ({"more": "## History\n\n- Ones are wild."}, "partial", {}),
        ({"more": "## House rules\n\n### Optional\n\n- Ones are wild."}, "partial", {}),
        ({"more": "## House rules\n\nFor a crowd:\n\n- Ones are wild."}, "partial", {}),
        ({"needs": "18 dice"}, "as-written", {}),
        ({"introduction": "Say 'four 3s' and keep a straight face."}, "as-written", {}),
        ({"version": "A wrong call costs two dice"}, "partial", {}),
        ({"introduction": "In Perudo, ones are wild."}, "partial", {}),
        ({"more": "## Variants\n\n- Ones are wild."}, "partial", {}),
        ({"more": "### Optional\n\n- Ones are wild."}, "partial", {}),
        ({"more": "## House rules\n\nSixes count double."}, "partial", {}),
    ],
)
def test_text_outside_the_steps_is_read_too(parts, basis, stated):
    reading = read(game(**parts))
    assert (reading.basis, values(reading)) == (basis, PLAIN | stated)


def test_half_a_house_rule_says_what_is_added():
    reading = read(game("To switch to ones, halve the quantity, rounding up."))
    assert values(reading)["ones_bids"] == "perudo"
    assert "nobody opens on ones" in reading.notes[0]


def test_an_endless_step_is_listed_unread():
    reading = read(game("Ones are wild. " * 20_000))
    assert "over the limit" in reading.not_modelled[0].reason


def test_a_canvas_is_a_sketch_that_names_what_it_leaves_out():
    blocks = ("bidding", "drafting", "wild-cards", "last-standing", "fantasy", "bluffing")
    canvas = replace(
        game(),
        steps=(),
        blocks=blocks,
        answers={"bidding": {"currency": "money"}},
        narrative=Passage("Five dice each. Aces are wild.", 9),
    )
    reading = sketch(canvas)
    assert (reading.basis, values(reading)) == ("sketch", {"wild_ones": True, "dice": 5})
    left_out = [each.text for each in reading.not_modelled]
    assert left_out == ["bidding: currency = money", "drafting", "Aces are wild."]
    assert "needs the blocks" in sketch(replace(canvas, blocks=blocks[:-1])).reason


@pytest.mark.parametrize(
    ("description", "quoted"),
    [
        ("Shake the cup. Claim a higher throw and pass the cup on.", "Claim a higher throw"),
        ("Five dice each. If you are caught, you lose a life.", "you lose a life"),
        ("Five dice each. On your turn, raise the bid or call.", None),
        ("A noisy evening in a harbour inn.", None),
    ],
)
def test_a_canvas_whose_description_is_another_game_is_warned_of(description, quoted):
    blocks = ("bidding", "last-standing", "bluffing")
    reading = sketch(replace(game(), steps=(), blocks=blocks, narrative=Passage(description, 9)))
    assert ["Liar's Dice" in w and quoted in w for w in reading.warnings] == [True] * bool(quoted)


WORDS = sorted({word for text in (*STEPS.values(), *HOUSE_RULES) for word in text.split()})


@settings(max_examples=40)
@given(st.lists(st.sampled_from(WORDS) | st.text("a1,.'", max_size=3), max_size=12), st.data())
def test_a_foreign_word_anywhere_is_noticed(words, data):
    words.insert(data.draw(st.integers(0, len(words))), "unless Tuesday")
    try:
        assert read(game("**Extra.** " + " ".join(words))).basis == "partial"
    except InputError as error:
        assert "contradicts" in error.message

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.design import load_design
from bgb_analyse.models.dice_bidding import reading as dice_bidding
from bgb_analyse.models.track import reading as track
from bgb_analyse.models.track.reading import read
from bgb_analyse.rules.spec import Mismatch, Reading
from tests.reading.designs import EXAMPLES, design_of, values

RACE = [
    "The board has 40 squares.",
    "Roll one die and move forward that many squares.",
    "First to the last square wins.",
]
PLAIN = {"length": 40, "throw": "d6"}
JUMPS = {"jumps": {"4": 14, "9": 31, "16": 6}}
PIG = {
    "roll": "Roll the die as many times as you like, adding each roll to your turn total.",
    "bust": "If you roll a 1, you score nothing and your turn ends.",
    "bank": "You may stop at any time and add your turn total to your score.",
    "win": "First to 30 wins.",
}


def race(*extra, steps=RACE, **parts):
    return read(design_of([*steps, *extra], "roll and move", "race to finish", **parts))


def pig(*extra, **steps):
    return read(design_of([*(PIG | steps).values(), *extra], "push your luck", "race to finish"))


def test_the_examples_are_read_as_written():
    snakes, greedy = (read(load_design(EXAMPLES / name)) for name in ("snakes.md", "pig.md"))
    assert snakes.basis == greedy.basis == "as-written"
    jumps = {"3": 12, "8": 17, "19": 26, "14": 5, "22": 10, "28": 16}
    assert values(snakes) == {"length": 30, "throw": "d6", "jumps": jumps, "finish": "stay"}
    assert (greedy.preset, values(greedy)["length"]) == ("pig", 50)


def test_the_short_pig_is_played_to_20(corpus):
    reading = read(load_design(corpus / "made" / "pig.md"))
    assert (reading.basis, reading.preset, values(reading)["length"]) == ("as-written", "pig", 20)


def test_no_known_game_is_taken_for_one_of_ours(corpus):
    reasons = {
        "nyout": "several pieces",
        "diceless-dice-race": "no chance",
        "royal-game-of-goose": "rules file",
        "dice-twenty-one": "not a game of roll or bank",
    }
    for path in corpus.glob("known/*.md"):
        design = load_design(path)
        assert not isinstance(dice_bidding.read(design), Reading)
        assert not isinstance(read(design), Reading)
        if path.stem in reasons:
            assert reasons.pop(path.stem) in read(design).reason
    assert not reasons


@pytest.mark.parametrize(
    "text",
    [
        "Ladders: 4 to 14, 9 to 31. Snakes: 16 to 6.",
        "Ladders 4>14, 9>31. Chutes 16>6.",
        "**Snakes and ladders.** 4→14, 9→31 and 16→6.",
        "There are ladders from 4 to 14 and from 9 to 31, and a snake from sixteen to six.",
        "If you land on 4, climb to 14. Landing on 9 takes you up to 31. On 16, slide down to 6.",
        "Ladders:\n   - 4–14\n   - 9–31\n\n   Snakes:\n   - 16–6",
        "Land on 4 and climb to 14. Land on 9 and climb to 31. Land on 16 and slide to 6.",
        "Square 4 moves you forward 10. From 9, go up 22. Square 16 sends you back 10 squares.",
        "A ladder joins 14 and 4, and another joins 9 and 31. A snake joins 6 and 16.",
        "Geysers carry you from 4 to 14 and 9 to 31. Whirlpools drop you from 16 to 6.",
        "4 → 14 (ladder), 9 → 31 (ladder), 16 → 6 (snake)",
    ],
)
def test_jumps_in_other_words(text):
    reading = race(text)
    assert reading.basis == "as-written"
    assert values(reading) == PLAIN | JUMPS


def table(names, *rows):
    return "".join(f"| {row} |\n" for row in (names, "--- | :-:", *rows))


@pytest.mark.parametrize(
    "text",
    [
        table("From | To", "4 | 14", "9 | 31", "16 | 6"),
        table("To | From", "14 | 4", "31 | 9", "6 | 16"),
        table("Ladders | Snakes", "4 → 14 | 16 → 6", "9 → 31 | "),
        table("Square | Effect", "4 | Ladder to 14", "9 | Go up to 31", "16 | Move back 10"),
        table("Kind | Top | Bottom", "ladder | 14 | 4", "ladder | 31 | 9", "snake | 16 | 6"),
        "## The board\n\nLadders:\n\n- 4 to 14\n- 9 to 31\n\nSnakes:\n\n- 16 to 6",
    ],
)
def test_jumps_in_tables_and_lists(text):
    reading = race(more=text)
    assert (reading.basis, values(reading)) == ("as-written", PLAIN | JUMPS)


def test_a_grid_gives_the_length():
    assert values(race(steps=["Draw a 5 by 8 grid.", *RACE[1:]])) == PLAIN


@pytest.mark.parametrize(
    ("required", "mechanic"), [(track.PIG, "push your luck"), (track.RACE, "roll and move")]
)
def test_the_wordings_that_a_refusal_suggests_are_read(required, mechanic):
    suggested = dict.fromkeys(rule.wording for rule in required.values())
    assert read(design_of(suggested, mechanic, "race to finish")).basis == "as-written"


@pytest.mark.parametrize(
    ("who", "basis"),
    [
        ("On their turn, each player rolls", "as-written"),
        ("On your turn, everyone rolls", "partial"),
        ("Anyone rolls", "partial"),
    ],
)
def test_only_the_player_whose_turn_it_is_throws(who, basis):
    assert race(steps=[RACE[0], RACE[1].replace("Roll", who), RACE[2]]).basis == basis


@pytest.mark.parametrize(
    ("text", "stated"),
    [
        ("You must land exactly on 40. If you roll too high, you don't move.", {"finish": "stay"}),
        ("You need an exact roll to finish.", {"finish": "stay"}),
        ("If you would go past 40, count the extra steps backwards.", {"finish": "bounce"}),
        ("If you overshoot, go back to the start.", {"finish": "restart"}),
        ("You do not need an exact roll.", {"finish": "reach"}),
        ("Each player puts a counter on square 1.", {"start": 1}),
        ("Use a spinner numbered 1 to 4.", {"throw": "d4"}),
        ("Use an eight-sided die.", {"throw": "d8"}),
        ("If you land on another player, send them back to the start.", {"landing": "send-back"}),
        (
            "If you land on 13 or 21, miss a turn.",
            {"squares": {"13": "miss a go", "21": "miss a go"}},
        ),
        (
            "Rolling a six gives you another turn.",
            {"turn": ["throw", "move the throw", "if the throw is 6: go again"]},
        ),
    ],
)
def test_a_rule_of_a_race_is_read(text, stated):
    reading = race(text)
    assert (reading.basis, values(reading)) == ("as-written", PLAIN | stated)


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("If you land on a ladder, climb to the top.", "whole board"),
        ("Ladders: 4 to 14. On 20, swap with the leader.", "whole board"),
        ("If you like, ladders go from 4 to 14.", "whole board"),
        ("**Players.** 2 to 4.", "whole board"),
        ("Ladders: 4 to 14. If you land on a snake, slide down.", "whole board"),
        ("**Board.** Start: 1, End: 40.", "whole board"),
        ("On a 1, miss a turn.", "whole board"),
        ("On a 6, move forward 10.", "whole board"),
        ("Each player has four pawns.", "several pieces"),
    ],
)
def test_a_race_that_cannot_be_read_whole_is_refused(text, reason):
    assert reason in race(text).reason


@pytest.mark.parametrize(
    ("effect", "is_the_others"),
    [
        ("they go back to the start", True),
        ("that player returns to the start", True),
        ("their counter goes back to the start", True),
        ("knock the other piece back to the start", True),
        ("go back to the start", False),
        ("you go back to the start", False),
        ("your piece goes back to the start", False),
        ("send your piece back to the start", False),
    ],
)
@pytest.mark.parametrize("other", ["another player,", "another player", "an opponent's piece,"])
def test_only_the_other_piece_is_read_as_sent_back(other, effect, is_the_others):
    reading = race(f"If you land on {other} {effect}.")
    expected = ("as-written", PLAIN | {"landing": "send-back"}) if is_the_others else None
    assert (reading.basis, values(reading)) == (expected or ("partial", PLAIN))


@pytest.mark.parametrize(
    "text",
    [
        "If you roll a 6, anyone may roll again.",
        "If anyone rolls a 6, you roll again.",
        "If a player lands on another player, they go back to the start.",
        "If you land on 13, one player misses a turn.",
        "If someone lands on 13, you miss a turn.",
        "If you land on 4, any player moves forward 3.",
        "If you overshoot, a player wins.",
    ],
)
def test_a_known_rule_that_befalls_someone_else_is_not_read(text):
    outcome = race(text)
    assert isinstance(outcome, Mismatch) or (outcome.basis, values(outcome)) == ("partial", PLAIN)


@pytest.mark.parametrize("jump", ["{} to {}", "a ladder from {} to {}", "{} → {} (ladder)"])
def test_a_long_list_of_jumps_is_read_or_the_limit_is_named(jump):
    def board(count):
        jumps = ", ".join(jump.format(n, n + 500) for n in range(1, count + 1))
        lead_in = "Ladders: " * ("ladder" not in jump)
        return race(f"{lead_in}{jumps}.", steps=["The board has 999 squares.", *RACE[1:]])

    assert len(values(board(limits.LISTED))["jumps"]) == limits.LISTED
    longer = board(limits.LISTED + 50)
    if "ladder" in jump:  # each is a list of its own
        assert len(values(longer)["jumps"]) == limits.LISTED + 50
    else:
        assert f"limit of {limits.LISTED}. Split the sentence" in longer.details[0]


def test_a_race_without_chance_is_refused():
    assert "no chance" in race(steps=[RACE[0], "Move one or two squares.", RACE[2]]).reason


@pytest.mark.parametrize(
    "text", ["Three sixes in a row send you home.", "**Die.** 1: miss a turn."]
)
def test_an_odd_rule_makes_a_race_partial(text):
    reading = race(text)
    assert (reading.basis, values(reading)) == ("partial", PLAIN)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("The first player to reach 50 wins.", "the length of the track"),
        ("Ladders: 4 to 14, 4 to 20.", "where square 4 leads"),
        ("Snakes: 6 to 16.", "goes the wrong way"),
        ("16 to 6 (ladder).", "goes the wrong way"),
        ("Roll two dice.", "the number of dice"),
        ("You must land exactly on 40. You do not need an exact roll.", "an exact finish"),
    ],
)
def test_a_race_that_contradicts_itself_is_an_error(text, cause):
    with pytest.raises(InputError, match=cause):
        race(text)


@pytest.mark.parametrize(
    "text",
    [
        "You need thirty points to win.",
        "When a player's score reaches 30, they win.",
        "Be the first to 30!",
        "Whoever reaches 30 or more first is the winner.",
    ],
)
def test_the_target_of_pig_in_other_words(text):
    reading = pig(win=text)
    assert (reading.basis, values(reading)["length"]) == ("as-written", 30)


def test_pig_may_bust_on_another_face():
    reading = pig(bust="A 6 wipes out your turn score and ends your turn.")
    assert reading.basis == "as-written"
    assert values(reading) == {"length": 30, "throw": "d6", "push.bust_on": 6}
    with pytest.raises(InputError, match="which throws add"):
        pig("If you roll 1 to 5, add it to your turn total.")


@pytest.mark.parametrize(
    "steps",
    [
        {"roll": PIG["roll"].replace("the die", "two dice")},
        {"roll": PIG["roll"].replace("as many times as you like", "up to three times")},
        {"bust": PIG["bust"].replace("a 1", "a 1 or a 2")},
        {"bust": "If you roll a 1, you lose all your points and your turn ends."},
        {"bust": "If you roll a 1, you lose your score and your turn ends."},
        {"win": "The first to land exactly on 30 wins."},
        {"win": "The first to 30 loses."},
        {"extra": "If you roll a 6, roll again."},
        {"extra": "Everyone starts on ten."},
        {"extra": "Draw a 5 by 6 grid."},
        {"extra": "Ladders go up."},
        {"win": "**First to 50.** " + PIG["win"]},
    ],
)
def test_pig_with_a_twist_is_never_standard(steps):
    outcome = pig(**steps)
    assert isinstance(outcome, Mismatch) or outcome.basis == "partial"


WORDS = "ladders snakes from to 4 14 0 999999999 and if you land on roll die , . miss a turn add"


@settings(max_examples=60)
@given(st.lists(st.sampled_from(WORDS.split()), max_size=12).map(" ".join))
def test_no_wording_breaks_the_reader(text):
    for reader in (race, pig):
        try:
            assert isinstance(reader(text), Reading | Mismatch)
        except InputError as error:
            assert error.details

"""A bad board is refused, in words that name its fault."""

import pytest

from bgb_analyse.common.errors import InputError
from tests.track.games import rules_of

TRACK = {"length": 20}
CLAIM = TRACK | {"turn": "throw, claim it, move the throw"}


@pytest.mark.parametrize(
    ("settings", "words"),
    [
        (TRACK | {"jumps": {"5": 21}}, "square 5 jumps to 21, off the board"),
        (TRACK | {"jumps": {"5": -1}}, "square 5 jumps to -1"),
        (TRACK | {"jumps": {"20": 1}}, "square 20 is off the board"),
        (TRACK | {"jumps": {"five": 1}}, "'five' is not the number of a square"),
        (TRACK | {"jumps": {"5": 9, "9": 7, "7": 5}}, "5 → 9 → 7 → 5 make a loop"),
        (TRACK | {"jumps": {"5": 5}}, "5 → 5 make a loop"),
        (TRACK | {"jumps": {"5": 9}, "squares": {"9": "move back 4"}}, "5 → 9 → 5"),
        (TRACK | {"jumps": {"5": 9}, "squares": {"5": "miss a go"}}, "square 5 is in squares too"),
        (TRACK | {"throw": {"1": 0.5, "2": 0.4}}, "sum to 0.9, not 1"),
        (TRACK | {"throw": "two dice"}, "is no throw"),
        (TRACK | {"throw": "0d6"}, "up to 10 dice"),
        (
            TRACK | {"squares": {"7": "mis a go"}},
            "squares.7: unknown effect 'mis a go'. Did you mean 'miss a go'?",
        ),
        (TRACK | {"squares": {"7": "go to 30"}}, "squares.7: 'go to 30' leads off the board"),
        (TRACK | {"squares": {"7": "gain a coin"}}, "no counter 'coin'"),
        (TRACK | {"squares": {"7": "if lucky: win"}}, "unknown condition 'lucky'"),
        (TRACK | {"squares": {"7": "otherwise: win"}}, "must follow a line"),
        (TRACK | {"squares": {"7": "when last: win"}}, "must start with 'if'"),
        (TRACK | {"squares": {"7": "if last: wait to be freed"}}, "belongs on a square"),
        (TRACK | {"squares": {"7": "draw from luck"}}, "no deck 'luck'"),
        (TRACK | {"squares": {"7": "if the throw is a double: win"}}, "the dice cannot show"),
        (
            TRACK | {"squares": {"7": "take 2 coins from you"}, "counters.coins": 1},
            "another player",
        ),
        (TRACK | {"levels": ["A . B"]}, "the levels make it 3"),
        ({"levels": [". B ."]}, "levels.1: unknown effect 'b'"),
        ({"levels": [10], "corners": ". . . ."}, "a multiple of 4"),
        (
            TRACK | {"effects": {"a": "b", "b": "a"}, "squares": {"3": "a"}},
            "leads back to effects.a",
        ),
        (TRACK | {"effects": {"unused": "gain a coin"}}, "effects.unused: there is no counter"),
        (CLAIM, "no claim 'it'"),
        (CLAIM | {"claims.it": {"form": "roll", "needs": 7}}, "the best throw is 6"),
        (CLAIM | {"claims.it": {"fooled": "win"}}, "In claims.it"),
        (CLAIM | {"claims.it": {"like": "it"}}, "written out"),
        (CLAIM | {"claims.it": {"form": "roll"}, "table.lie_rate.that": 1}, "'that'"),
        (TRACK | {"start": [0, 20]}, "before the finish"),
        (TRACK | {"finish": "wrap"}, "nothing ends a match"),
        (TRACK | {"laps": 2}, "wrap"),
        (TRACK | {"target": 10}, "needs counters.points"),
        (TRACK | {"turn": "move 1"}, "no one ever throws"),
        (TRACK | {"turn": "move the throw, throw"}, "uses the throw before"),
        (TRACK | {"turn": "throw, move the total"}, "uses the total before"),
        (TRACK | {"turn": "push, move the total", "push.bust_on": 9}, "no throw is a bust"),
        (TRACK | {"counters.lives": 0}, "start with a life"),
        ({"target": 9, "counters.points": 0}, "needs a board"),
        ({}, "needs a length"),
        (TRACK | {"counters": {"coins": 0, "rounds": 8}}, "rounds is a setting. Move it above"),
        (TRACK | {"counters": {"players": 4}}, "players is a setting"),
        (TRACK | {"legend": {"turn": "throw, move 2"}}, "In legend.turn: turn is a setting"),
        ({"preset": "liar-liar", "counters.lie_cardds.supply": 5}, "mean 'lie cards'"),
        (TRACK | {"finish": "wrap", "rounds": 8}, "nothing says who has won"),
        (TRACK | {"squares": {"7": "if in seat 0: win"}}, "names no seat. Use 1 to 12"),
        (TRACK | {"squares": {"7": "if on level 0: win"}}, "names no level. Use 1 to 1"),
        (TRACK | {"squares": {"": "win"}}, "names no square"),
        (CLAIM | {"claims.it": {"form": "roll", "declined": "win"}}, "only a claim with needs"),
        (CLAIM | {"claims.it": {"form": "roll", "needs": 0}}, "needs must be"),
        ({"target": 9, "counters.points": 0, "pattern": ". win"}, "there is no board"),
        ({"preset": "liar-liar", "effects.wrong_chalenge": "win"}, "mean 'wrong challenge'"),
        ({"preset": "liar-liar", "claims.qestion.lie_believed": "win"}, "mean 'question'"),
        ({"preset": "liar-liar", "length": 50}, "Change levels"),
    ],
)
def test_the_fault_is_named(settings, words):
    with pytest.raises(InputError) as refusal:
        rules_of(settings)
    assert words in refusal.value.message


def test_effects_that_double_at_every_step_are_refused_and_not_written_out():
    effects = {f"e{n}": f"e{n + 1}, e{n + 1}" for n in range(30)} | {"e30": "nothing"}
    with pytest.raises(InputError, match="over 100,000 steps"):
        rules_of(TRACK | {"effects": effects, "squares": {"3": "e0"}})


def test_a_name_in_use_may_be_that_of_a_setting():
    own = {"counters.minutes": 0, "legend.start": "gain 2 minutes", "squares.3": "start"}
    assert "Each player starts with 0 minutes." in rules_of(TRACK | own).sentences


def test_the_rules_say_whose_each_effect_is():
    own = {"squares": {"3": "the target moves 2, move back 1, end the go"}}
    told = "If you land on square 3: the target moves 2, you move back 1 and end the go."
    assert told in rules_of(TRACK | own).sentences

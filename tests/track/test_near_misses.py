"""A phrase that is nearly right is mended, and one that is not gets no suggestion."""

import pytest

from bgb_analyse.models.track.phrases import BoardError, read_effects


def refusal(text):
    with pytest.raises(BoardError) as error:
        read_effects("turn", text, ["wrong challenge"], ["gems"])
    return error.value.message


@pytest.mark.parametrize(
    ("text", "meant"),
    [
        ("go back 5", "move back 5"),
        ("advance 14 spaces", "move 14 squares"),
        ("move 3 back", "move back 3"),
        ("move down 2", "move back 2"),
        ("slide down 4", "move back 4"),
        ("mvoe 7", "move 7"),
        ("jump to 17", "go to 17"),
        ("the target goes back 4", "the target moves back 4"),
        ("skip 2 turns", "miss 2 turns"),
        ("lose a turn", "miss a turn"),
        ("take another turn", "go again"),
        ("collect 9 gems", "gain 9 gems"),
        ("swap with the leader", "swap places with the leader"),
        ("wrong chalenge", "wrong challenge"),
        ("if the roll is 6: win", "the throw is 6"),
        ("if behind 8: win", "behind by 8"),
    ],
)
def test_a_near_miss_points_to_the_phrase(text, meant):
    assert refusal(text).endswith(f"Did you mean '{meant}'?")


@pytest.mark.parametrize(
    "text", ["do a dance", "win the lottery", "get lost", "go to jail", "if it rains: win", "move"]
)
def test_a_far_one_gets_no_suggestion(text):
    assert "Did you mean" not in refusal(text)

"""Each rule of Liar Liar, with its dice and choices scripted.

The levels start on squares 0, 40, 72 and 96, and the top is 112.
"""

import pytest

from tests.track.script import Script

TOP = 112


def table(players=3, settings=None, **position):
    return Script({"preset": "liar-liar", **(settings or {})}, players, **position)


def any_of(*seats):
    return {f"seat {seat + 1}": 1 / len(seats) for seat in seats}


def test_the_board_has_its_corners_evenly_spaced_and_its_cards_in_rotation():
    layout = table().rules.layout
    labels = [layout.labels[kind] for kind in layout.kind_of]
    assert (layout.starts, layout.length) == ([0, 40, 72, 96], TOP)
    assert labels[:12] == ["S", "QL", "MR", "T?", "QR", "M?", "TL", "Q?", "ML", "TR", "R", "QL"]
    assert labels[96:TOP] == [
        "S",
        "QR",
        "M?",
        "TL",
        "R",
        "Q?",
        "ML",
        "TR",
        "X",
        "QL",
        "MR",
        "T?",
        "R",
        "QR",
        "M?",
        "TL",
    ]


@pytest.mark.parametrize("throw", ["4", "6"], ids=["question", "truth or lie"])
class TestTheFourOutcomes:
    def heard(self, throw, script):
        return table(at=[0, 50, 50]).play(f"{throw} {script}"), 1 if throw == "4" else 2

    def test_a_believed_truth_goes_on(self, throw):
        game, _ = self.heard(throw, "truth believed")
        assert (game.squares, game.held, game.next) == ([int(throw), 50, 50], [0] * 3, (0, "throw"))

    def test_a_challenged_truth_sends_the_challenger_to_the_start_of_their_level(self, throw):
        game, listener = self.heard(throw, "truth challenged")
        assert (game.squares[listener], game.squares[3 - listener]) == (40, 50)
        assert (game.squares[0], game.next) == (int(throw), (0, "throw"))

    def test_a_believed_lie_wins_a_card_and_goes_on(self, throw):
        game, _ = self.heard(throw, "lie believed")
        assert (game.held, game.next) == ([1, 0, 0], (0, "throw"))

    def test_a_challenged_lie_goes_back_and_ends_the_go(self, throw):
        game, _ = self.heard(throw, "lie challenged")
        assert (game.squares, game.next) == ([0, 50, 50], (1, "go"))

    def test_a_listener_who_knows_is_always_right(self, throw):
        assert self.heard(throw, "lie knows")[0].next == (1, "go")
        assert self.heard(throw, "truth knows")[0].squares == [int(throw), 50, 50]


def test_a_caught_liar_stays_on_the_same_level_and_keeps_their_cards():
    game = table(at=[50], holding=[2]).play("1 lie challenged")
    assert (game.squares[0], game.held[0]) == (40, 2)


@pytest.mark.parametrize(("throw", "listener"), [("1", 3), ("4", 1), ("2", 1), ("6", 3)])
def test_right_is_the_next_to_play_and_left_the_one_before(throw, listener):
    assert table(4).play(throw).value("target") == listener


def test_landing_on_a_start_square_throws_again():
    game = table(at=[37]).play("3")
    assert (game.squares[0], game.next) == (40, (0, "throw"))


def test_spare_pips_carry_on_into_the_next_level():
    assert table(at=[38]).play("6").squares[0] == 44


def test_a_wrong_challenge_from_a_start_square_drops_a_level():
    assert table(at=[0, 72]).play("4 truth challenged").squares[1] == 40


def test_a_wrong_challenge_from_the_very_start_misses_one_go_however_often_it_is_made():
    game = table().play("4 truth challenged 5 truth challenged 2 lie challenged")
    assert game.next == (2, "go")
    assert game.play("1 lie challenged 1 lie challenged").next == (1, "go")


def test_a_wrong_challenge_from_the_top_goes_to_level_4_and_keeps_the_cards():
    game = table(at=[0, TOP], holding=[0, 2]).play("4 truth challenged")
    assert (game.squares[1], game.held[1]) == (96, 2)


@pytest.mark.parametrize(
    ("script", "cards", "then"),
    [
        ("right", 0, (1, "go")),
        ("wrong", 0, (0, "throw")),
        ("fooled", 1, (0, "throw")),
    ],
)
def test_multiple_choice_sends_nobody_back(script, cards, then):
    game = table(at=[0, 50, 50]).play(f"2 {script}")
    assert (game.squares, game.held[0], game.next) == ([2, 50, 50], cards, then)


def test_a_true_six_climbs_to_the_next_start_and_throws_again():
    game = table(at=[9]).play("1 6 seat:1 believed")
    assert (game.squares[0], game.held[0], game.next) == (40, 0, (0, "throw"))


def test_a_true_six_climbs_even_if_challenged_and_the_challenger_goes_back():
    assert table(at=[9, 50, 50]).play("1 6 seat:2 challenged").squares == [40, 50, 40]


def test_a_false_six_believed_climbs_and_wins_a_card():
    game = table(at=[9]).play("1 2 seat:1 lie believed")
    assert (game.squares[0], game.held[0], game.next) == (40, 1, (0, "throw"))


def test_a_false_six_challenged_goes_back():
    game = table(at=[47]).play("1 2 seat:1 lie challenged")
    assert (game.squares[0], game.next) == (40, (1, "go"))


def test_declining_risk_it_ends_the_go_and_the_next_is_an_ordinary_throw():
    game = table(2, at=[9]).play("1 2 seat:1 pass")
    assert (game.squares[0], game.next) == (10, (1, "go"))
    assert game.play("1 lie challenged 1").squares[0] == 11


def test_nobody_can_know_a_hidden_throw():
    assert table(at=[9]).play("1 6 seat:1").asks == "challenge"


def test_risk_it_on_level_4_with_no_card_advances_six_and_plays_that_square():
    game = table(at=[99]).play("1 6 seat:1 believed")
    assert (game.squares[0], game.line.split("# ")[1]) == (106, "multiple_choice")


def test_the_second_risk_it_on_level_4_passes_the_entrance_even_with_a_card_just_won():
    game = table(at=[107]).play("1 2 seat:1 lie believed")
    assert (game.squares[0], game.held[0]) == (98, 1)


def test_risk_it_on_level_4_with_a_card_climbs_to_the_top():
    game = table(at=[99], holding=[1]).play("1 6 seat:1 believed")
    assert (game.squares[0], game.asks) == (TOP, "pick")


@pytest.mark.parametrize(("before", "after"), [(2, 1), (0, 0)])
def test_lose_a_lie_card_returns_it_and_the_go_continues(before, after):
    game = table(at=[19], holding=[before]).play("1")
    assert (game.held[0], game.next) == (after, (0, "throw"))
    assert game.supply == 18 - after


def test_no_card_is_awarded_when_all_eighteen_are_held():
    game = table(holding=[0, 9, 9]).play("4 lie believed")
    assert (game.held, game.next) == ([0, 9, 9], (0, "throw"))
    assert game.tallied("tally.short_supplies.mean") == 1


def test_nobody_is_nominated_twice_in_a_go_until_all_have_been():
    game = table(4).play("3")
    assert game.odds() == any_of(1, 2, 3)
    assert game.play("seat:2 truth believed 4").odds() == any_of(1, 3)
    assert game.play("seat:1 truth believed 6").odds() == any_of(3)
    assert game.play("seat:3 truth believed 4").odds() == any_of(1, 2, 3)


def test_only_free_choices_count_as_nominations_and_each_go_starts_afresh():
    assert table().play("4 truth believed 3").odds() == any_of(1, 2)
    game = table().play("3 seat:2 lie challenged 3")
    assert game.odds() == any_of(0, 2)


def test_without_a_card_spare_pips_carry_on_round_level_4():
    assert table(at=[110]).play("3").squares[0] == 97
    assert table(at=[110]).play("2").squares[0] == 96


def test_arriving_on_the_top_needs_no_exact_throw_and_hands_in_a_card_for_an_attempt():
    game = table(at=[110], holding=[2]).play("6")
    assert (game.squares[0], game.held[0], game.asks) == (TOP, 1, "pick")
    assert '{"right": 13, "invented": 7}' in game.line
    assert game.play("fooled").winners == [0]


def test_a_failed_attempt_ends_the_go_and_each_later_go_buys_another():
    game = table(2, at=[110], holding=[2]).play("6 right")
    assert game.next == (1, "go")
    game.play("1 lie challenged right")
    assert (game.squares[0], game.held[0], game.next) == (TOP, 0, (1, "go"))


def test_on_the_top_with_no_card_the_next_go_throws_from_the_start_of_level_4():
    game = table(2, at=[110], holding=[1]).play("6 right 1 lie challenged")
    assert game.squares[0] == TOP
    assert game.play("1").squares[0] == 97


def test_the_second_edition_is_two_edits():
    edits = {
        "claims.question.truth_believed": "end the go",
        "claims.multiple_choice.fooled": "gain 2 lie cards, go again",
    }
    assert table(settings=edits).play("6 truth believed").next == (1, "go")
    assert table(settings=edits).play("2 fooled").held[0] == 2

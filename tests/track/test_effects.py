"""Each phrase of the vocabulary does what the manual says."""

import pytest

from tests.track.script import Script

BLUFF = {
    "length": 25,
    "turn": ["throw", "claim bluff", "move the throw"],
    "claims.bluff": {
        "form": "roll",
        "truth_challenged": "the listener moves back 2",
        "lie_challenged": "move back the claim, the caller moves 2, end the go",
    },
}
POINTS = {"turn": ["throw", "gain the throw in points"], "counters.points": 0}


def on_square_3(effect, players=3, at=(0, 5, 9), **settings):
    return Script({"length": 20, "squares": {"3": effect}, **settings}, players, at).play("3")


@pytest.mark.parametrize(
    ("effect", "squares"),
    [
        ("move 4", [7, 5, 9]),
        ("Move back 9.", [0, 5, 9]),
        ("go to square 12", [12, 5, 9]),
        ("go back to the start", [0, 5, 9]),
        ("repeat the throw", [6, 5, 9]),
        ("the target moves back 2", [3, 3, 9]),
        ("the leader moves back the throw", [3, 5, 6]),
        ("the last player moves 1", [4, 5, 9]),
        ("everyone moves 1", [4, 6, 10]),
        ("everyone else goes to the start", [3, 0, 0]),
        ("swap places with the leader", [9, 5, 3]),
        ("if behind by 6: move 1", [4, 5, 9]),
        ("if behind by 7: move 1", [3, 5, 9]),
        ("if last and in seat 1: move 1", [4, 5, 9]),
        ("if the target is past square 4: move 1", [4, 5, 9]),
        ("if the throw is not at least 3: move 1", [3, 5, 9]),
        (
            ["if leading: move 1", "otherwise if last: move 3", "otherwise: move 7", "move 1"],
            [7, 5, 9],
        ),
    ],
)
def test_effects_move_the_pieces_that_they_name(effect, squares):
    assert on_square_3(effect).squares == squares


def test_nobody_leads_in_a_tie():
    assert on_square_3("the leader goes to the start", at=(0, 9, 9)).squares == [3, 9, 9]


@pytest.mark.parametrize(
    ("effect", "square"), [("move 1", 15), ("move 1, stay there", 4), ("move 1, end the go", 4)]
)
def test_the_square_that_an_effect_moves_to_is_played_unless_it_says_not(effect, square):
    assert on_square_3(effect, jumps={"4": 10, "10": 15}).squares[0] == square


@pytest.mark.parametrize(
    ("finish", "square"), [("reach", 20), ("stay", 18), ("bounce", 17), ("restart", 0), ("wrap", 3)]
)
def test_a_throw_past_the_end(finish, square):
    settings = {"length": 20, "finish": finish, "counters.lives": 1}
    assert Script(settings, at=[18]).play("5").squares[0] == square


def test_a_jump_applies_where_a_bounce_lands():
    game = Script({"length": 20, "finish": "bounce", "jumps": {"17": 2}}, at=[18])
    assert game.play("5").squares[0] == 2


@pytest.mark.parametrize(
    ("landing", "squares"),
    [("share", [5, 5]), ("swap", [5, 2]), ("send-back", [5, 0]), ("cancel", [2, 5])],
)
def test_landing_on_a_piece(landing, squares):
    settings = {"length": 20, "landing": landing}
    assert Script(settings, at=[2, 5]).play("3").squares == squares
    assert Script({**settings, "shared": [5]}, at=[2, 5]).play("3").squares == [5, 5]


def test_laps_pay_and_win():
    settings = {
        "length": 8,
        "finish": "wrap",
        "laps": 2,
        "lap": "gain 2 coins",
        "counters.coins": 0,
    }
    game = Script(settings, 1).play("6 6")
    assert (game.squares, game.held, game.winners) == ([4], [2], [])
    assert game.play("4").winners == [0]


def test_starts_by_seat_give_later_seats_the_last():
    game = Script({"length": 20, "start": [0, 2], "counters.coins": [1, 2, 3]}, 4)
    assert (game.squares, game.held) == ([0, 2, 2, 2], [1, 2, 3, 3])


def test_counters_keep_within_their_bounds():
    coins = {"counters.coins": {"start": 2, "most": 4}}
    assert on_square_3("gain 9 coins, the target loses 9 coins", **coins).held == [4, 0, 2]
    assert on_square_3("take all coins from everyone else", **coins).held == [4, 0, 2]
    assert on_square_3("take a coin from the leader", **coins).held == [3, 2, 1]


def test_spent_counters_can_leave_the_game():
    coins = {"counters.coins": {"start": 1, "supply": 3, "returned": False}}
    assert on_square_3("lose a coin, gain a coin", **coins).held == [0, 1, 1]


def test_a_double_can_give_another_throw():
    turn = ["throw", "if the throw is a double: go again", "move the throw"]
    game = Script({"length": 40, "throw": "2d6", "turn": turn})
    assert game.play("3+3").next == (0, "throw")
    assert (game.play("2+4").next, game.squares) == ((1, "go"), [12, 0])
    doubles = [chance for (_, faces), chance in game.rules.dice.outcomes([()]).items() if faces]
    assert doubles == pytest.approx([1 / 36] * 6)


def test_a_re_roll_costs_a_token_and_needs_one():
    turn = ["throw", "may spend a re-roll to throw again", "move the throw"]
    game = Script({"length": 20, "turn": turn, "counters.rerolls": 1}, 1).play("1 re-roll 4 2")
    assert (game.squares, game.held) == ([6], [0])


def test_a_deck_a_choice_and_a_target():
    assert (
        on_square_3("draw from luck", **{"decks.luck": ["move 1", "move 4"]})
        .play("card:1")
        .squares[0]
        == 7
    )
    assert on_square_3(["if you choose: move 1", "otherwise: move 4"]).play("no").squares[0] == 7
    game = on_square_3("choose a target, the target misses a go")
    assert game.odds() == {"seat 2": 0.125, "seat 3": 0.875}
    assert game.play("seat:1").next == (2, "go")


@pytest.mark.parametrize(
    ("script", "squares"),
    [
        ("2 truth believed", [12, 10]),
        ("2 truth challenged", [12, 8]),
        ("2 lie says:5 believed", [15, 10]),
        ("2 lie says:5 challenged", [5, 12]),
        ("6 believed", [16, 10]),
    ],
)
def test_a_bluffed_throw(script, squares):
    game = Script(BLUFF, at=[10, 10]).play(script)
    assert (game.squares, game.next) == (squares, (1, "go"))


def test_a_lie_about_a_throw_is_a_higher_number():
    assert Script(BLUFF).play("4 lie").odds() == {"5": 0.5, "6": 0.5}


def test_pig_banks_busts_and_wins_only_on_banking():
    game = Script({"preset": "pig", "length": 10}).play("3 push 4 bank 6 push 1")
    assert (game.squares, game.next) == ([7, 0], (0, "go"))
    assert game.play("5").winners == []
    assert game.play("bank").winners == [0]


def test_a_push_can_be_forced_limited_and_costly():
    push = {"at_least": 2, "at_most": 3, "bust": "move back 4"}
    game = Script({"preset": "pig", "push": push}, 1).play("2 3 push 4")
    assert (game.squares, game.asks) == ([9], "go")
    assert game.play("2 1").squares == [5]


def test_a_believed_lie_saves_a_push_from_a_bust():
    settings = {**BLUFF, "turn": ["push", "move the total"], "push.throw": ["throw", "claim bluff"]}
    assert Script(settings).play("1 lie says:6 believed bank").squares == [6, 0]


def test_points_end_at_a_target_or_after_the_rounds_and_ties_share():
    assert Script({**POINTS, "target": 8}).play("4 6 4").winners == [0]
    assert Script({**POINTS, "rounds": 2}, 3).play("4 6 1 4 2 6").winners == [0, 1]


def test_a_lone_player_who_misses_the_target_loses():
    assert Script({**POINTS, "rounds": 2, "target": 9}, 1).play("4 4").asks == "lost"


def test_a_lone_player_who_could_have_won_loses_by_going_out():
    settings = {"turn": ["throw", "if the throw is 6: win", "lose a life"], "counters.lives": 1}
    assert Script(settings, 1).play("2").asks == "lost"


def test_a_leader_takes_nothing_from_themselves():
    settings = {"turn": "throw, take 3 lives from the leader", "counters.lives": [3, 2]}
    game = Script(settings).play("1")
    assert (game.held, game.next) == ([3, 2], (1, "go"))


def test_a_counter_keeps_its_start_by_seat_when_it_is_given_a_limit():
    settings = {**POINTS, "rounds": 2, "counters.points": [1, 4], "counters.points.most": 5}
    assert Script(settings).held == [1, 4]


def test_the_last_with_a_life_wins_and_those_who_are_out_are_passed_over():
    settings = {"turn": "throw, the target loses the throw in lives", "counters.lives": 3}
    game = Script(settings, 3).play("3")
    assert (game.next, game.held) == ((2, "go"), [3, 0, 3])
    assert game.play("1 4").winners == [0]


def test_the_last_to_go_out_together_share_the_win():
    settings = {"turn": "throw, everyone loses a life", "counters.lives": [1, 2]}
    assert Script(settings, 3).play("1 1").winners == [1, 2]


class TestTheGoose:
    def goose(self, *at):
        return Script({"preset": "goose"}, len(at), at)

    @pytest.mark.parametrize(
        ("start", "throw", "end"),
        [
            (0, "4+5", 53),
            (0, "3+6", 26),
            (1, "4+5", 10),
            (1, "4", 13),
            (0, "6", 12),
            (60, "7", 52),
            (60, "8", 0),
        ],
    )
    def test_moves(self, start, throw, end):
        assert self.goose(start, 2).play(throw).squares[0] == end

    def test_a_move_onto_the_inn_is_cancelled_when_it_is_taken(self):
        game = self.goose(15, 19).play("4")
        assert (game.squares, game.value("misses")) == ([15, 19], 0)

    def test_the_well_holds_a_player_until_a_second_arrives(self):
        game = self.goose(29, 25).play("2 3")
        assert game.next == (1, "go")
        assert game.play("3").next == (0, "go")

    def test_one_in_the_well_and_one_in_prison_is_a_deadlock(self):
        assert self.goose(29, 49).play("2 3").asks == "deadlock"


def test_squares_that_loop_on_some_throws_end_the_match_as_endless():
    squares = {"2": "repeat the throw", "4": "move back the throw"}
    assert Script({"length": 9, "squares": squares}).play("2").asks == "looped"

"""The match kernel, against a plain referee and the faults that other implementations have had."""

import re
from itertools import pairwise, product

import numpy as np
import pytest
from hypothesis import assume, given, settings
from hypothesis import strategies as st

from bgb_analyse.models.dice_bidding.duel import Asker, hands_of
from bgb_analyse.models.dice_bidding.matches import Sitting
from bgb_analyse.models.dice_bidding.referee import ALL_HANDS, POSITION
from bgb_analyse.models.dice_bidding.rulebook import (
    CALL,
    EXACT,
    FACE,
    WILD,
    compile_rules,
    face_of,
    legal_bids,
    quantity_of,
)
from bgb_analyse.models.dice_bidding.settings import SPEC
from bgb_analyse.models.dice_bidding.view import shortfall
from bgb_analyse.rules.spec import ConflictError
from tests.dice.games import BLUFF, DEFAULTS, HOUSE_RULES, PERUDO, game_of
from tests.dice.plain_referee import Referee, check_matches, record


def mixed_table(game):
    styles = ("honest", "random", "typical", "trusting", "suspicious") * 3
    return [game.player(style) for style in styles[: game.players]]


def asker_for(game, player):
    position = np.zeros(1, POSITION)
    position["dice"][0, : game.players] = game.rules.dice
    return Asker(game.rules, player, position[0])


def moves_of(game):
    return [*legal_bids(compile_rules(game.rules), sum(game.rules.dice)), CALL, EXACT]


def bid(quantity, face):
    return quantity + FACE * face


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_the_plain_referee_agrees_and_the_honest_player_never_lies(name):
    game = game_of(3, HOUSE_RULES[name])
    seen = check_matches(game.rules, mixed_table(game), 30)
    assert seen[0] == 0 < seen[1]


@pytest.mark.parametrize(
    ("rules", "event"),
    [
        ({}, "called on the count"),
        (BLUFF | {"dice": 2}, "several out"),
        (PERUDO | {"dice": 2}, "palifico"),
        (PERUDO | {"dice": 2}, "regained"),
        (HOUSE_RULES["strict openings"], "forced"),
    ],
)
def test_rare_events_come_up_and_are_refereed(rules, event):
    game = game_of(5, rules)
    assert check_matches(game.rules, mixed_table(game), 40)[event] > 0


@pytest.mark.parametrize(("in_palifico", "with_two"), list(product([False, True], repeat=2)))
def test_each_limit_on_exact_calls_bars_those_calls_and_no_others(in_palifico, with_two):
    limits = {"exact_call_in_palifico": in_palifico, "exact_call_with_two": with_two}
    game = game_of(3, PERUDO | limits, dice=2)
    for style in ("random", "typical"):
        seen = check_matches(game.rules, [game.player(style)] * 3, 40)
        assert (seen["exact in palifico"] > 0, seen["exact with two"] > 0) == (
            in_palifico,
            with_two,
        )
        assert seen["exact"] > seen["exact in palifico"] + seen["exact with two"]


FLAGS = [s.name for s in SPEC.settings if isinstance(s.default, bool)]
CHOICES = {s.name: s.schema["enum"] for s in SPEC.settings if "enum" in s.schema}
ANY_RULES = st.fixed_dictionaries(
    {
        **{name: st.sampled_from(words) for name, words in CHOICES.items()},
        **{name: st.booleans() for name in FLAGS},
        "dice": st.lists(st.integers(1, 4), min_size=2, max_size=6),
        "faces": st.integers(2, 8),
        "min_opening": st.sampled_from([1, 2, 7, "players"]),
        "table.call_below": st.sampled_from([0, 0.4, 1]),
        "table.lie_rate": st.sampled_from([0, 0.15, 1]),
    }
)


@settings(max_examples=60)
@given(ANY_RULES)
def test_any_rules_that_go_together_are_played_as_written(rules):
    try:
        SPEC.check(DEFAULTS | rules)
    except ConflictError:
        assume(False)
    game = game_of(len(rules["dice"]), rules)
    assert check_matches(game.rules, mixed_table(game), 3)[0] == 0


def test_the_largest_table_is_played_as_written():
    game = game_of(12, PERUDO, dice=10, faces=20, wilds_end=True)
    assert check_matches(game.rules, mixed_table(game), 1)["palifico"] > 0


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_the_random_player_is_offered_exactly_the_legal_moves(name):
    game = game_of(3, HOUSE_RULES[name], dice=2)
    referee, asker = Referee(game.rules), asker_for(game, game.player("random"))
    moves, hand = moves_of(game), hands_of(2, game.rules.faces)[0][:1]
    for history in [[], *([standing] for standing in moves[:-2])]:
        *chances, call, exact = asker.chances(hand, history, moves)[0]
        offered = [(quantity_of(m), face_of(m)) for m, p in zip(moves, chances, strict=False) if p]
        last = (quantity_of(history[0]), face_of(history[0])) if history else None
        bids = product(range(1, 8), range(1, game.rules.faces + 1))
        assert sorted(offered) == [other for other in bids if referee.legal(last, other)]
        assert (call > 0) == bool(history)
        assert (exact > 0) == (bool(history) and referee.allows_exact())


def test_the_smallest_raise_and_more_of_a_lower_face_are_legal():
    least = compile_rules(game_of(2).rules).least[bid(2, 4)]
    assert least[1:7].tolist() == [bid(3, 1), bid(3, 2), bid(3, 3), bid(3, 4), bid(2, 5), bid(2, 6)]


def test_four_stars_lie_between_seven_and_eight_of_a_face_and_may_open():
    book = compile_rules(game_of(2, BLUFF).rules)
    least = book.least
    assert [quantity_of(least[bid(n, 6) + WILD, 1]) for n in (6, 7, 8)] == [4, 4, 5]
    assert {quantity_of(each) for each in least[bid(4, 1), 2:7]} == {8}
    assert least[book.opening[2, 10], 1] == bid(1, 1)


def test_bids_reach_every_die_of_a_large_table_and_the_top_bid_forces_a_call():
    game = game_of(6)
    asker, moves = asker_for(game, game.player("random")), moves_of(game)
    hand = hands_of(3, 6)[0][:1]
    assert asker.chances(hand, [bid(18, 5)], moves)[0, moves.index(bid(18, 6))] == 0.5
    assert asker.chances(hand, [bid(18, 6)], moves)[0, moves.index(CALL)] == 1


def test_the_loser_opens_and_after_an_elimination_the_next_player_does():
    game = game_of(4)
    rounds, _ = record(game.rules, mixed_table(game), 1, 0)
    for played, following in pairwise(rounds):
        (loser,) = (seat for seat in range(4) if played.after[seat] < len(played.hands[seat]))
        onwards = [(loser + step) % 4 for step in range(4)]
        assert following.moves[0][0] == next(seat for seat in onwards if played.after[seat])


def test_the_caller_loses_to_a_bid_that_is_exactly_right():
    game = game_of(2)
    rounds = (
        r for number in range(20) for r in record(game.rules, mixed_table(game), 1, number)[0]
    )
    on_the_count = [
        played
        for played in rounds
        if sum(hand.count(played.moves[-2][1][1]) for hand in played.hands)
        == played.moves[-2][1][0]
    ]
    assert on_the_count
    for played in on_the_count:
        caller = played.moves[-1][0]
        assert played.after[caller] == len(played.hands[caller]) - 1


@pytest.mark.parametrize(("players", "dice"), [(2, 3), (4, 2), (6, 3)])
def test_rounds_stay_within_their_bounds(players, dice):
    game = game_of(players, dice=dice)
    rounds = game.play([game.player("typical")] * players, 1, range(2000)).lengths["rounds"]
    assert (rounds.min(), rounds.max()) == (dice * (players - 1), dice * players - 1)


def test_calza_removes_the_bound_on_rounds():
    game = game_of(2, exact_call="calza")
    assert game.play([game.player("typical")] * 2, 1, range(2000)).lengths["rounds"].max() > 5


@pytest.mark.parametrize("style", ["typical", "strong"])
def test_a_player_does_the_same_whatever_the_others_hold(style):
    game = game_of(3, dice=2)
    player, moves = game.player(style), moves_of(game)
    asker = asker_for(game, player)  # it is shown one hand, and no other
    answers = []
    for number in range(200):
        sitting = Sitting(game.rules, [player] * 3, 1, range(number, number + 1))
        sitting.play(rounds=1)
        made = sitting.view.bids[1 : sitting.view.turn + 1].tolist()
        for turn, move in enumerate(made):
            [chances] = asker.chances(sitting.hands[turn % 3][None], made[:turn], moves)
            assert chances[moves.index(move)] > 0
            if turn and shortfall(sitting.hands[ALL_HANDS], made[turn - 1]) > 0:
                answers.append((move == CALL, chances[moves.index(CALL)]))
    # One who peeked would call false bids more often than their own hand accounts for.
    called, chance = np.array(answers).T
    assert called.sum() == pytest.approx(chance.sum(), abs=3 * (chance @ (1 - chance)) ** 0.5)


@pytest.mark.parametrize(
    ("style", "calls"), [("trusting", 0), ("typical", 0.3935), ("suspicious", 1)]
)
def test_tables_call_by_the_chance_of_the_bid(style, calls):
    game = game_of(2)  # one 6 among three unseen dice has a chance of 91/216
    hand, moves = np.bincount([2, 2, 3], minlength=21)[None], moves_of(game)
    chances = asker_for(game, game.player(style)).chances(hand, [bid(1, 6)], moves)[0]
    assert chances[moves.index(CALL)] == pytest.approx(calls, abs=1e-4)


def test_the_typical_player_lies_at_about_the_stated_rate():
    game = game_of(4)
    bids, lies, _ = game.play([game.player("typical")] * 4, 1, range(2000)).claims.sum(axis=(0, 1))
    assert lies / bids == pytest.approx(0.15, abs=0.01)


def test_the_reading_of_a_lie_does_not_change_how_a_table_plays():
    games = game_of(3), game_of(3, lie="unsure")
    usual, strict = (game.play([game.player("typical")] * 3, 1, range(200)) for game in games)
    assert (usual.lengths["turns"] == strict.lengths["turns"]).all()
    assert usual.claims[..., 1].sum() < strict.claims[..., 1].sum()


def test_a_match_depends_on_its_number_alone_and_other_rules_share_its_dice():
    plain, wild = game_of(3), game_of(3, wild_ones=True)
    seats = [plain.player("typical")] * 3
    whole, part = (plain.play(seats, 4, numbers) for numbers in (range(50), range(30, 50)))
    assert (whole.lengths["turns"][30:] == part.lengths["turns"]).all()
    for one, other in zip(*(record(g.rules, seats, 4, 7)[0] for g in (plain, wild)), strict=False):
        for mine, theirs in zip(one.hands, other.hands, strict=True):
            assert len(mine) != len(theirs) or mine == theirs


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_a_replay_is_the_match_that_was_played(name):
    game = game_of(3, HOUSE_RULES[name])
    seats = mixed_table(game)
    played, story = game.play(seats, 3, range(9, 10)), game.tell(seats, 3, 9)
    turns = [move for move in story if re.match(r"Seat \d (bids|calls)", move.text)]
    assert len(turns) == played.lengths["turns"][0]
    assert sum(move.heading for move in story) - 1 == played.lengths["rounds"][0]
    assert sum(move.lie for move in story) == played.claims[0, :, 1].sum()
    assert story[-1].text == f"Seat {played.wins[0].argmax() + 1} wins."


def test_waits_and_the_first_player_out_follow_from_the_moves():
    game = game_of(4)
    seats = [game.player("typical")] * 4
    clock, last_go, waits, first_out = 0, {}, [], None
    for played in record(game.rules, seats, 2, 0)[0]:
        for seat, *_ in played.moves:
            waits += [clock - last_go[seat]] if seat in last_go else []
            last_go[seat] = clock = clock + 8
        clock += 20
        first_out = first_out or (clock if 0 in played.after else None)
    seconds = {
        name: 60 * parts[0] @ [1, *game.paces.values()]
        for name, parts in game.play(seats, 2, range(1)).averages.items()
        if parts.ndim == 2
    }
    assert seconds["waiting.minutes.mean"] == pytest.approx(np.mean(waits))
    assert seconds["first_out.minutes.mean"] == pytest.approx(first_out)
    assert seconds["first_out.wait.mean"] == pytest.approx(clock - first_out)

"""A person at a game of dice bidding, held to the kernel and to the plain referee."""

from itertools import product

import pytest

from bgb_analyse.analysis.story import Which
from bgb_analyse.models.dice_bidding import referee
from tests.dice.games import HOUSE_RULES, PERUDO, game_of
from tests.dice.plain_referee import Referee, record
from tests.seating.person import at_random, play, seated, texts

NUMBERS = "no one two three four five six seven eight nine ten eleven twelve".split()  # noqa: SIM905


def in_words(rules, move):
    if isinstance(move, str):
        return "Call liar" if move == "call" else f"Call {rules.exact_call.replace('-', ' ')}"
    count, face = move
    return f"Bid {NUMBERS[count] if count <= 12 else count} {face}{'s' * (count > 1)}"


def own_turns(rules, rounds, seat):
    """By the plain referee: the hand, each legal move with whether it lies, and the move made."""
    oracle = Referee(rules)
    for played in rounds:
        bids, hand = [], played.hands[seat]
        for mover, move, _ in played.moves:
            every = product(range(1, sum(oracle.dice) + 1), range(1, rules.faces + 1))
            calls = (["call"] + ["exact"] * oracle.allows_exact()) * bool(bids)
            legal = dict.fromkeys(calls, False) | {
                bid: oracle.is_lie(hand, bid, bids)
                for bid in every
                if mover == seat and oracle.legal(bids[-1] if bids else None, bid)
            }
            if mover == seat and len(legal) > 1:
                options = {in_words(rules, each): lie for each, lie in legal.items()}
                yield " ".join(map(str, hand)), options, in_words(rules, move)
            bids.append(move)
        oracle.check(played)


def copy_the_kernel(game, style, seat, seed):
    seats = [game.player(style)] * game.players
    rounds, score = record(game.rules, seats, seed, 0)
    turns = own_turns(game.rules, rounds, seat)

    def pick(position):
        hand, options, made = next(turns)
        assert list(zip(position.options, position.lies, strict=True)) == list(options.items())
        assert position.known[0] == ("Your dice", hand)
        return made

    *before, end = play(seated(game, style, seat, seed), pick)
    assert next(turns, None) is None
    assert (*texts(end.revealed), end.ending) == tuple(texts(game.tell(seats, seed, 0)))
    assert texts(end.moves) == texts(game.recount(seats, Which(seed), seat).moves[:-1])
    assert [*map(list, end.liars)] == score["claims"][: game.players, :2].tolist()
    assert sum(move.lie for move in end.revealed) == score["claims"][:, 1].sum()
    return before


@pytest.mark.parametrize("name", HOUSE_RULES)
def test_one_who_copies_a_player_has_the_legal_options_and_gets_the_kernels_match(name):
    game = game_of(3, HOUSE_RULES[name])
    assert copy_the_kernel(game, "typical", 0, 1) + copy_the_kernel(game, "random", 2, 2)


@pytest.mark.slow
def test_so_it_is_among_strong_players():
    assert copy_the_kernel(game_of(3, dice=1), "strong", 0, 1)


def test_a_seat_is_told_of_a_palifico_round_and_whether_ones_are_wild():
    game = game_of(4, PERUDO | {"dice": 2})
    met = [each for seed in range(3) for each in copy_the_kernel(game, "typical", 1, seed)]
    seen = {(dict(each.known)["Ones"], "Palifico" in dict(each.known)) for each in met}
    assert seen == {("wild", False), ("count only as ones", True)}


def test_the_others_dice_change_nothing_until_the_call(monkeypatch):
    game, deal = game_of(3), referee.deal

    def all_sixes_for_the_others(book, position, view, hands, streams):
        deal(book, position, view, hands, streams)
        hands[:2], hands[:2, 6] = 0, 3

    def first_round(seed):
        positions = play(seated(game, "random", 2, seed), at_random(seed), most=3)
        return [each for each in positions if "calls" not in " ".join(texts(each.moves))]

    real = [first_round(seed) for seed in range(10)]
    monkeypatch.setattr(referee, "deal", all_sixes_for_the_others)
    assert [first_round(seed) for seed in range(10)] == real
    assert sum(map(len, real)) >= 5
    assert "Seat 1 rolls 6 6 6." in texts(play(seated(game, "random", 2), at_random())[-1].revealed)


def test_a_replay_for_one_seat_shows_other_hands_only_after_the_call():
    game = game_of(2)
    told = game.recount([game.player("random")] * 2, Which(1), 1).moves
    assert not any(text.startswith("Seat 1 rolls") for text in texts(told))
    assert not any(m.lie or "holding" in m.text for m in told if m.text.startswith("Seat 1"))
    shows = [at for at, text in enumerate(texts(told)) if text.startswith("Seat 1 shows")]
    assert shows and all("calls" in told[at - 1].text for at in shows)

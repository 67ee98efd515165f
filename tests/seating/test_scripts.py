"""A person at a script's game."""

import re
from dataclasses import replace
from itertools import product

import pytest

from bgb_analyse.analysis.story import MatchError, Which
from bgb_analyse.api.options import Options
from bgb_analyse.api.replay import replay
from bgb_analyse.api.sitting import opponents
from bgb_analyse.api.understand import explain
from bgb_analyse.common.errors import InputError
from bgb_analyse.machine import memory
from bgb_analyse.machine.following import follow
from bgb_analyse.players.table import Player
from bgb_analyse.report.terminal import telling
from tests.library.playing import SCRIPTS
from tests.play.canvases import saved
from tests.seating.person import at_random, game_at, play, seated, texts

BY_THE_KERNEL = Player(by_habit=True, most_turns=5_000)
"""The machine cannot play for one who would give up, and so leaves it to the players' kernel."""

SEALED = """game("Sealed", players=2, lie="naming a beast that you do not hold")
held = setting("zebra", "What seat 1 holds", among=["zebra", "okapi"])
move = setting("zebra", "What seat 1 says", among=["zebra", "okapi", "pass"])
first = players[0]
beast = each("none")
said = each("none")
cage = each(pile(seen_by="owner"))
for player in players:
    turn(player)
    beast[player] = choose(player, ["zebra", "okapi"], seen_by=player, usually=held)
    cage[player].add(beast[player])
    true = [beast[player]]
    word = claim(player, ["zebra", "okapi"], true, ["pass"], seen_by=player, usually=move)
    said[player] = word
    say(f"{player} has said {word}.")
choose(after(first), ["look", "look hard"], usually="look")
win(first if show(said[first] in cage[first]) else after(first), side="the keepers")
"""

PIG = """game("Pig", players=(2, 3))
score = each(0)
for player in turns():
    at_stake = 0
    while True:
        die = roll(6)
        at_stake = 0 if die == 1 else at_stake + die
        usual = "bank" if at_stake >= 9 else "push"
        if die == 1 or choose(player, ["push", "bank"], usually=usual) == "bank":
            break
    score[player] += at_stake
    if score[player] >= 40:
        win(player)
"""


@pytest.mark.parametrize("player", [Player(by_habit=True), BY_THE_KERNEL])
def test_matches_that_differ_only_in_secrets_look_the_same(script, player):
    def positions(held, move):
        game = game_at(script(SEALED), 2, held=held, move=move)
        return play(seated(game, player, 1), lambda position: 0)

    matches = [positions(h, m) for h in ("zebra", "okapi") for m in ("zebra", "okapi", "pass")]
    assert all(each[:-1] == matches[0][:-1] for each in matches) and len(matches[0]) == 4
    assert len({each[-1].revealed for each in matches}) == 6
    assert "okapi" not in repr([(each.moves, each.known) for each in matches[4][:-1]])
    assert [each[-1].liars[0] for each in matches[:3]] == [(1, 0), (1, 1), (0, 0)]
    assert matches[0][-1].ending == "Seat 1 wins, as the keepers."


@pytest.mark.slow
@pytest.mark.parametrize(
    ("name", "players", "settings"),
    [
        ("tall_fish", 2, {}),
        ("scripts/kuhn_poker", 2, {}),
        ("scripts/mia", 2, {}),
        ("scripts/wolf", 4, {}),
        ("scripts/cheat", 3, {"ranks": 3}),
    ],
)
def test_a_position_holds_no_more_than_the_seat_has_seen(examples, name, players, settings):
    """By the machine's hash of that, which `tests/machine` holds to a second reading."""
    game = game_at(examples / f"{name}.rules", players, **settings)
    seats, positions, behind = [game.player("random")] * players, {}, {}
    for seed, choices in product(range(100), ([], [0])):
        scene, is_over = game._host(*seats)._play(1, seed, choices, None)
        if not is_over:
            seen = (*scene.mem[[memory.SEEN + 1, memory.PC, memory.MOVES]], *choices)
            position = game.sit(seats, 1, seed, choices)
            assert positions.setdefault(seen, position) == position
            behind.setdefault(seen, set()).add(scene.teller.told().moves)
    assert sum(len(matches) > 1 for matches in behind.values()) >= 3


def test_a_replay_names_the_side(script):
    assert "Seat 1 wins, as the keepers, after 2 turns." in telling(replay(script(SEALED)))


def test_in_mia_the_options_and_lies_follow_from_the_dice_and_the_last_claim(examples):
    order = [31, 32, 41, 42, 43, 51, 52, 53, 54, 61, 62, 63, 64, 65, 11, 22, 33, 44, 55, 66, 21]
    game, claims = game_at(examples / "scripts/mia.rules", 3), 0
    for seed in range(4):
        *before, end = play(seated(game, "random", 1, seed), at_random(seed))
        for position in before:
            known, log = dict(position.known), " ".join(texts(position.moves))
            assert not re.search(r"Seat [13]'s turn\. Rolled \d, \d", log)
            if "Your dice" not in known:
                assert (position.options, position.lies) == (("Believe", "Call"), ())
                continue
            said = re.findall(r"claims (\d+)", log.rpartition("Round")[2])
            higher = order[order.index(int(said[-1])) + 1 if said else 0 :]
            rolled = order.index(int("".join(sorted(known["Your dice"].split(", "))[::-1])))
            assert position.options == tuple(f"Claim {each}" for each in higher)
            assert position.lies == tuple(order.index(each) > rolled for each in higher)
            claims += 1
        for seat, counts in enumerate(end.liars, 1):
            made = [move.lie for move in end.revealed if f"Seat {seat} claims" in move.text]
            assert counts == (len(made), sum(made))
    assert claims > 8


def test_in_cheat_a_seat_has_its_own_hand_and_only_the_size_of_the_others(examples):
    game = game_at(examples / "scripts/cheat.rules", 4)
    sit = seated(game, "random", 0, 2)
    known = dict(sit([]).known)
    hand = known["Your hand"].split(", ")
    assert [known[f"Seat {seat}'s hand"] for seat in (2, 3, 4)] == ["8 unseen"] * 3
    assert sit([]).question.startswith("How many")
    assert sit([]).lies == tuple(count > hand.count("1") for count in range(1, 5))
    assert sit([0]).options == tuple(f"Pick {card}" for card in dict.fromkeys(hand))


def test_the_kernels_players_answer_the_match_that_the_person_has_made(script):
    game = game_at(script(PIG), 3)
    *before, end = play(seated(game, BY_THE_KERNEL, 1), at_random())
    log = " ".join(texts(end.revealed))
    decided = re.findall(r"At stake: now (\d+)\. Seat (\d) chooses “(\w+)”", log)
    by_habit = [(seat, (int(total) >= 9) == (move == "bank")) for total, seat, move in decided]
    assert {*by_habit} - {("2", True)} == {("1", True), ("2", False), ("3", True)}
    assert sum(seat == "2" for seat, _ in by_habit) == len(before)


def test_a_position_depends_on_nothing_that_was_asked_before(script):
    rng, choices = at_random(), []
    sit = seated(game_at(script(PIG), 2), Player(most_turns=5_000))
    positions = play(sit, lambda position: choices.append(rng(position)) or choices[-1])
    afresh = seated(game_at(script(PIG), 2), Player(most_turns=5_000))
    assert [afresh(choices[:made]) for made in range(len(choices), -1, -1)] == positions[::-1]


@pytest.mark.slow
@pytest.mark.parametrize(("name", "players"), [("scripts/kuhn_poker", 2), ("tall_fish", 3)])
def test_one_who_copies_a_strong_player_gets_the_match_that_is_analysed(examples, name, players):
    game = game_at(examples / f"{name}.rules", players)
    seats = [game.player("strong")] * players
    for seed in range(12):
        machine, matches = game.to_follow(seats, seed, range(1))
        stops = next(follow(machine, matches)).registers
        seat = seed % players
        is_own = (stops[memory.MOVER] == seat) & (stops[memory.OPTIONS] > 1)
        end = game.sit(seats, seat, seed, stops[memory.ANSWER][:-1][is_own[:-1]].tolist())
        played, told = game.play(seats, seed, range(1)), game.recount(seats, Which(seed))
        assert end.ending == f"Seat {played.wins.argmax() + 1} wins."
        assert [*map(list, end.liars)] == played.claims[0].tolist()
        mine, theirs = (
            [(move.text.replace("“", "").replace("”", ""), move.lie) for move in moves]
            for moves in (end.revealed, told.moves)
        )
        moves = re.compile("Drawn|Rolled|Seat . (claims|chooses)").match
        assert [m for m in mine if moves(m[0])] == [m for m in theirs if moves(m[0])]


def play_to_the_end(game):
    """A long match is finished in one go, by choices that every question has."""
    sit, rng, choices = seated(game, "random", game.players - 1), at_random(), []
    *_, last = play(sit, lambda position: choices.append(rng(position)) or choices[-1], most=12)
    if last.options:
        choices += [rng(replace(last, options=("", ""))) for _ in range(20_000)]
        with pytest.raises(InputError, match="is over after") as refusal:
            sit(choices)
        last = sit(choices[: int(re.sub(r"\D", "", refusal.value.message))])
    assert re.search(" wins?|loses|share the win", last.ending) and "limit" not in last.ending
    assert last.revealed and not last.options


@pytest.mark.slow
@pytest.mark.parametrize("name", SCRIPTS)
def test_every_library_game_can_be_played_to_its_end(script, name):
    path = script(SCRIPTS[name].text)
    play_to_the_end(game_at(path, explain(path).sizes[0]))


@pytest.mark.parametrize("tags", ["deduction", "bidding hidden-hands everyone-at-once", "traitor"])
def test_a_play_sketch_can_be_played_to_its_end(tmp_path, tags):
    play_to_the_end(game_at(saved(tmp_path, tags), 3, model="play"))


def test_a_mistake_met_in_play_has_its_line(script):
    text = PIG.replace("    score[player] +=", "    [0, 1][at_stake // 12]\n    score[player] +=")
    game = game_at(script(text.replace("    [0, 1]", "    spare = [0, 1]")), 2)

    def greedily(position):
        return "Push" if int(dict(position.known)["At stake"]) < 24 else "Bank"

    for player in (Player(by_habit=True), BY_THE_KERNEL):
        with pytest.raises(MatchError) as error:
            for seed in range(10):
                play(seated(game, player, 0, seed), greedily)
        assert error.value.line == 11
        assert "Seat 1 chooses “bank”" in str(error.value)


def test_what_does_not_fit_is_refused(script):
    rules = explain(script(PIG))
    sit = opponents(rules, Options(), 2, "typical")
    for arguments, words in {
        (2, 1, ()): "no seat 3",
        (0, -1, ()): "seed must be",
        (0, 1, (0, 2)): "Choice 2 of this match has only 2 options",
        (0, 1, (-1,)): "Choice 1 of",
        (0, 1, (1,) * 999): "is over after",
    }.items():
        with pytest.raises(InputError, match=words):
            sit(*arguments)
    with pytest.raises(InputError, match="2 and 3 players, not 4"):
        opponents(rules, Options(), 4, "typical")
    with pytest.raises(InputError, match="Unknown kind of player"):
        opponents(rules, Options(), 2, "random")


def test_a_game_with_no_decisions_plays_to_its_end_against_either_table(examples):
    rules = explain(examples / "snakes.md")
    strong, typical = (opponents(rules, Options(), 2, s)(0, 1, []) for s in ("strong", "typical"))
    assert strong == typical and strong.ending.endswith("wins.") and not strong.liars


def test_typical_players_never_pass_for_strong_ones(examples):
    options = Options(players=12, settings={"dice": 10})
    with pytest.raises(InputError, match="too large for strong players"):
        opponents(explain(examples / "liars_dice.md", options), options, 12, "strong")

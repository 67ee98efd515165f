"""The learner is held to exact answers, and shown to see no secret."""

from dataclasses import replace

import numpy as np
import pytest
from pytest import approx

from benchmarks.exact import look_alikes
from benchmarks.players import exactly, game_of
from bgb_analyse.analysis.adapted import WEAKNESS, WORTH, adapted
from bgb_analyse.machine import memory
from bgb_analyse.players import school
from bgb_analyse.players.playing import FREE_LIES
from bgb_analyse.players.table import RANDOM
from bgb_analyse.players.view import HONEST
from tests.players.tables import learnt, table_of

slow = pytest.mark.slow

GUESS = """game("Guess", players=(2, 3))
bag = pile([1, 2, 3], seen_by="nobody")
hand = each(pile(seen_by="owner"))
stack = each([])
for player in players:
    deal(bag, hand[player])
coin = roll(2, seen_by=players[0])
for player in players:
    moves = [card for card in range(1, 5) if card not in hand[player]]
    stack[player].append(choose(player, moves, seen_by=player))
    said = claim(player, moves, honest=list(hand[player]), instead=["pass"], seen_by=player)
    aloud = choose(player, moves[:2])
guess = choose(players[1], [1, 2])
shown = show([coin, bag, hand, stack, said])
win(players[1] if guess == shown[0] else players[0])
"""


@slow
@pytest.mark.parametrize(
    ("name", "settings", "effort", "first", "worth", "gain"),
    [
        ("kuhn_poker", {}, "quick", 0.48611111, 0.01388889, 0.01),
        ("mia", {"start": 1}, "normal", 0.64793901, 0.03536785, 0.03),
        ("smugglers", {"length": 12}, "normal", 0.653938, 0.161611, 0.05),
        ("liars_dice", {"dice": 1}, "quick", 4 / 9, 0, 0.03),
        ("pig", {"goal": 20}, "quick", 0.61555855, 0, 0.02),
    ],
)
def test_it_finds_the_known_answers(name, settings, effort, first, worth, gain):
    game = game_of(f"scripts/{name}", 2, settings, effort=effort)
    audit = exactly(game.school.table, game.school.strong())
    assert audit.first_wins == approx(first, abs=0.01)
    assert audit.lying_value == approx(worth, abs=0.01)
    assert audit.reply_gain < gain


@pytest.mark.parametrize(
    ("game", "settings"),
    [(GUESS, {}), ("kuhn_poker", {}), ("mia", {"start": 1}), ("liars_dice", {"dice": 1})],
    ids=["guess", "kuhn", "mia", "dice"],
)
def test_it_plays_alike_in_histories_that_its_seat_cannot_tell_apart(game, settings):
    table = table_of(game, **settings)
    sitting, answers = table.sit([learnt(table, 10)] * 2), set()
    groups = list(look_alikes(table.machine))
    for group in groups[:: 1 + len(groups) // 300]:
        first, *others = (sitting.chances_after(history) for history in group[:30])
        assert all(np.array_equal(first, other) for other in others), group[:2]
        answers.add(tuple(first))
    assert len(answers) > 3  # and yet it does heed what it sees


@pytest.mark.parametrize(("audience", "wins"), [("players[0]", 0.5), ('"all"', 1)])
def test_it_cannot_learn_to_name_a_coin_that_only_its_critic_sees(audience, wins):
    table = table_of(GUESS.replace("seen_by=players[0]", f"seen_by={audience}"), 3)
    played = table.sit([RANDOM, learnt(table, 60), RANDOM]).play(2, range(4_000))
    assert played.totals.wins[:, 1].mean() == approx(wins, abs=0.03)


def test_a_seed_fixes_the_mind_and_another_seed_changes_it():
    table = table_of("mia", 3)
    first, again, other = (learnt(table, 5, seed).minds[0].tobytes() for seed in (1, 1, 2))
    assert first == again != other


def test_an_honest_player_lies_only_when_every_move_is_a_lie():
    table = table_of("cheat", 3)
    free = learnt(table, 10)
    played = table.sit([replace(free, known_as=HONEST), free, free]).play(1, range(40))
    counts, claims = played.counts.sum(0), played.totals.claims
    assert counts[0, FREE_LIES] == 0 < min(claims[:, 0, 1].sum(), counts[1, FREE_LIES])
    for count, register in enumerate((memory.CLAIMS, memory.LIES)):
        assert np.array_equal(claims[..., count].sum(1), played.totals[register])


def test_a_game_with_no_call_has_no_challenges():
    text = 'game("Boast", players=2)\nfor p in turns():\n    die = roll(6, seen_by=p)\n'
    text += "    if claim(p, [1, 6], honest=[die]) == show(die):\n        win(p)\n"
    assert not table_of(text).survey().has_challenges
    assert table_of("smugglers", 4).survey().has_challenges


def test_a_sabotaged_learner_is_not_settled(monkeypatch):
    monkeypatch.setattr(school, "_STRONG", replace(school._STRONG, work=1, rate=(0, 0)))
    game = game_of("scripts/mia", 3, {"start": 2}, effort="quick", seed=41)
    figures = adapted(game, game.perfect).figures
    assert figures[WEAKNESS].value > 0.1
    for name in (WORTH, "seat.1.win.strong"):
        assert figures[name].method == "approximate"
        assert "--effort normal may settle it" in figures[name].doubt


def test_a_learner_that_fails_its_rival_too_is_not_settled(monkeypatch):
    for course in ("_STRONG", "_RIVAL"):
        monkeypatch.setattr(school, course, replace(getattr(school, course), work=1, rate=(0, 0)))
    game = game_of("scripts/mia", 3, {"start": 2}, effort="quick", seed=43)
    figures = adapted(game, game.perfect).figures
    assert figures[WEAKNESS].value < 0.1
    assert "do not clearly beat random ones" in figures[WORTH].doubt


def test_a_menu_of_thousands_stays_within_the_lesson():
    text = 'game("Ladder", players=2)\nfor p in turns():\n    die = roll(6, seen_by=p)\n'
    text += "    if claim(p, range(5000), honest=[die]) > 800 * show(die):\n        win(p)\n"
    table = table_of(text)
    sitting = table.sit([replace(learnt(table, 1), learns=True)] * 2)
    sitting.desk.learning, sitting.desk.lesson.batch = True, 320
    for match in range(60):
        sitting.play(1, range(match, match + 1))
        assert sitting.desk.lesson.options < len(sitting.desk.lesson.option_chance)


@slow
def test_the_same_game_is_settled_by_a_sound_learner():
    game = game_of("scripts/mia", 3, {"start": 2}, effort="quick", seed=42)
    figures = adapted(game, game.perfect).figures
    assert figures[WORTH].method == "simulated" and figures[WORTH].trainings == 2

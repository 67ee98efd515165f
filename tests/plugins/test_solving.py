"""Perfect play and best replies, against published values and brute force."""

import re
from itertools import permutations, product

import pytest
from pytest import approx

from bgb_analyse.analysis import drama
from bgb_analyse.analysis.trial import trial
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.models.plugin import adaptor
from bgb_analyse.models.plugin.playing import Player
from bgb_analyse.solve import equilibrium
from tests.plugins.helpers import COIN_RACE, edited, game_of, values


@pytest.mark.parametrize(
    ("model", "settings", "known"),
    [
        ("liars-die", {}, 41 / 60),
        ("strict", {}, 41 / 60),
        ("detour", {}, 1 / 2),
        ("detour", {"marked": True}, 0),
        ("kuhn", {}, 1 / 2 - 1 / 18 / 4),
        pytest.param(
            "dudo", {"effort": "thorough", "wild": True}, 251 / 516, marks=pytest.mark.slow
        ),
    ],
)
def test_perfect_play_meets_the_known_value(model, settings, known):
    figures = game_of(model, **settings).perfect().figures
    first, second = figures["seat.1.win.perfect"], figures["seat.2.win.perfect"]
    assert first.low - 1e-9 <= known <= first.high + 1e-9
    assert first.high - first.low < 1e-6
    assert first.value + second.value == approx(1)


def pig_by_value_iteration(goal):
    wins = dict.fromkeys(product(range(goal), repeat=3), 0.5)

    def win(mine, theirs, pot):
        return 1 if mine + pot >= goal else wins[mine, theirs, pot]

    for _ in range(30):
        for mine, theirs, pot in reversed(wins):
            if mine + pot < goal:
                rolls = sum(win(mine, theirs, pot + face) for face in range(2, 7))
                roll = (1 - win(theirs, mine, 0) + rolls) / 6
                wins[mine, theirs, pot] = max(roll, pot and 1 - win(theirs, mine + pot, 0))
    return wins[0, 0, 0]


@pytest.mark.parametrize("may_pass", [False, True])
def test_a_game_with_loops_is_solved(may_pass):
    figure = (
        game_of("little-pig", goal=10, may_pass=may_pass).perfect().figures["seat.1.win.perfect"]
    )
    assert figure.value == approx(pig_by_value_iteration(10), abs=1e-9)


@pytest.mark.parametrize(("model", "turns"), [("liars-die", 533 / 225), ("kuhn", 22 / 9)])
def test_a_perfect_table_plays_the_equilibrium_that_it_always_has(model, turns):
    chain = game_of(model, table__style="perfect").chain()
    assert values(chain)["length.turns.mean"] == approx(turns)


def test_a_loop_through_hidden_play_is_solved():
    # With a tie worth v, a game whose payoffs less v go round in a cycle is worth v when the
    # product of the gains equals that of the losses: (1 - v)² (1/2 - v) = v³.
    v = values(game_of("hands").perfect())["seat.1.win.perfect"]
    assert (1 - v) ** 2 * (0.5 - v) == approx(v**3, abs=1e-8)


def test_the_bounds_hold_when_the_solver_stops_short(monkeypatch):
    true = values(game_of("hands").perfect())["seat.1.win.perfect"]
    monkeypatch.setattr(equilibrium, "_MOST_SWEEPS", 1)
    figure = game_of("hands").perfect().figures["seat.1.win.perfect"]
    assert figure.method == "bounded" and figure.low < true < figure.high


def test_the_worth_of_lying_in_a_game_worked_by_hand():
    # Two faces. Seat 1 claiming 1 is true, and seat 2 then wins on rolling a 2: half the time.
    # Claiming 2 must be challenged. So seat 1 wins 3/4, and no lie is ever believed.
    figures = values(game_of("liars-die", faces=2).perfect())
    assert figures["seat.1.win.perfect"] == approx(3 / 4)
    assert figures["lying.value.perfect"] == approx(0)


def test_an_honest_seat_wins_what_it_would_if_lies_were_illegal(tmp_path):
    wins = []
    for seat in (0, 1):
        top = f"(state.roll if state.roller == {seat} else self.faces) + 1)"
        plugin = edited(
            tmp_path,
            "liars_die.py",
            "state.to_beat + 1, self.faces + 1)",
            f"state.to_beat + 1, {top}",
        )
        wins.append(
            values(game_of("liars-die", plugins=[plugin]).perfect())[f"seat.{seat + 1}.win.perfect"]
        )
    figures = values(game_of("liars-die").perfect())
    assert figures["lying.honest_win.perfect"] == approx(sum(wins) / 2)
    assert figures["lying.value.perfect"] == approx(0.5 - sum(wins) / 2)
    assert figures["lying.value.perfect"] > 0.01


def test_the_best_reply_is_the_best_of_all_pure_strategies():
    def chips(cards, bets, seat, strategy):
        ahead = 1 if cards[0] > cards[1] else -1
        ends = {"pp": ahead, "bb": 2 * ahead, "pbb": 2 * ahead, "bp": 1, "pbp": -1}
        if bets in ends:
            return ends[bets] * (1 - 2 * seat)
        moves = strategy[cards[seat], bets] if len(bets) % 2 == seat else "pb"
        return sum(chips(cards, bets + move, seat, strategy) for move in moves) / len(moves)

    best = 0
    for seat, spots in enumerate((("", "pb"), ("p", "b"))):
        views = list(product(range(3), spots))
        strategies = (dict(zip(views, moves, strict=True)) for moves in product("pb", repeat=6))
        best += max(
            sum(chips(cards, "", seat, strategy) for cards in permutations(range(3), 2)) / 6
            for strategy in strategies
        )
    game = game_of("kuhn", matches=40_000)
    win = trial(game, game.player("strong"), game.player("typical")).win
    assert win.low < 0.5 + best / 2 / 4 < win.high


@pytest.mark.parametrize(
    ("model", "settings", "why"),
    [
        ("kuhn", {"forgetful": True}, "forgets .* seat 1 has the view: .None"),
        ("hands", {"tie_sticks": True}, "can go on for ever. That is where seat 1"),
        ("little-pig", {"players": 3, "goal": 4}, "only games for two"),
        ("little-pig", {"goal": 100}, "too many states"),
    ],
)
def test_an_unsolved_game_says_why(model, settings, why, monkeypatch):
    monkeypatch.setattr(limits, "PLUGIN_MOVES", 20_000)
    game = game_of(model, **settings)
    evidence = game.perfect()
    assert not evidence.figures and re.search(why, evidence.notes[0])
    with pytest.raises(InputError, match=why):
        game.player("perfect")


def test_a_listener_who_forgets_their_own_claim_is_not_solved(tmp_path):
    plugin = edited(tmp_path, "liars_die.py", "_replace(roll=0)", "_replace(roll=0, to_beat=0)")
    assert "perfect recall" in game_of("liars-die", plugins=[plugin]).perfect().notes[0]


@pytest.mark.slow
def test_where_the_best_reply_is_out_of_reach_a_good_one_is_learnt(monkeypatch):
    def strong_win():
        game = game_of("liars-die", effort="quick")
        table = game.player("typical")
        honest = game.best_replies("typical", honest=True)[0]
        assert trial(game, honest, table).lie_rate.value == 0
        return trial(game, game.player("strong"), table).win, " ".join(game.chain().notes)

    best, notes = strong_win()
    assert "trial and error" not in notes
    monkeypatch.setattr(limits, "PLUGIN_MOVES", 400)
    learnt, notes = strong_win()
    assert "trial and error" in notes
    assert 0.55 < learnt.low < best.high


@pytest.mark.slow
def test_the_learner_carries_over_to_views_that_it_never_met():
    # Pig to 100 has half a million views, and practice meets under a tenth of them.
    game = game_of("little-pig", goal=100, matches=400)
    assert trial(game, game.player("strong"), game.player("typical")).win.low > 0.7


@pytest.mark.slow
def test_the_learner_reads_dataclasses_and_sets(monkeypatch):
    monkeypatch.setattr(limits, "PLUGIN_MOVES", 2)
    game = game_of("detour", marked=True, effort="quick", matches=200)
    seats = [game.player("random"), game.player("strong")]
    assert game.play(seats, 1, range(200)).wins[:, 1].mean() > 0.95


def test_a_learner_that_fails_is_not_the_strong_player(monkeypatch):
    monkeypatch.setattr(limits, "PLUGIN_MOVES", 10)
    gives_up = Player(lambda view: tuple(float(move == view.moves[-1]) for move in view.moves))
    monkeypatch.setattr(adaptor, "learn_reply", lambda *_, honest: gives_up)
    game = game_of("liars-die", matches=400)
    assert game.player("strong") is game.player("typical")


@pytest.mark.slow
def test_the_coin_race_finds_and_plays_the_published_best_play():
    known = 0.83648556  # Project Euler 232
    game = game_of("coin-race", plugins=[COIN_RACE], matches=2000)
    figure = game.perfect().figures["seat.2.win.perfect"]
    assert (figure.method, figure.value) == ("exact", approx(known, abs=5e-9))
    for style in ("strong", "perfect"):
        wins = game.play([game.player(style)] * 2, 1, range(2000)).wins[:, 1]
        assert wins.mean() == approx(known, abs=0.025)  # three standard errors
    assert drama.skill(game).figures["skill.edge"].low > 0.15

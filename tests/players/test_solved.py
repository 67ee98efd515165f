"""The solver's strategy, played on the machine, is held to known values and to exact replies."""

from functools import cache

import numba
import numpy as np
import pytest

from benchmarks.exact import Auditor
from bgb_analyse.analysis.budget import Budget
from bgb_analyse.common.kernels import kernel, pointer
from bgb_analyse.machine import memory
from bgb_analyse.machine.exploring import explore
from bgb_analyse.machine.interpreter import ASKING
from bgb_analyse.machine.machine import resume, start
from bgb_analyse.players.solved import NO_PLAYBOOK, TRAIL, follow, playbook_of, solved_weights
from bgb_analyse.solve import double_oracle
from bgb_analyse.solve.figures import perfect_play
from tests.machine.lockstep import GAMES, machine_for

KNOWN = [
    ("kuhn_poker", {}, 1 / 2 - 1 / 72),
    ("mia", {"start": 1}, 0.64793901),
    ("pig", {"goal": 20}, 0.61555855),
    ("liars_dice", {"dice": 1}, 4 / 9),
]


@kernel
def _weigh(mem, code, playbook, trail, last_answer, weights):
    follow(pointer(mem), pointer(code), playbook, trail, last_answer)
    if mem[memory.MOVER] < 0:
        return 0.0
    return solved_weights(playbook, trail, mem[memory.OPTIONS], weights)


class Table:
    def __init__(self, text, players=2, **settings):
        self.machine = machine_for(text, players, settings)
        explored = explore(self.machine)
        evidence, strategy = perfect_play(explored.graph, Budget())
        self.value = evidence.figures["seat.1.win.perfect"]
        self.playbook = playbook_of(explored, strategy)
        self.mem, self.streams = self.machine.new_memory(memory.AT_MOVES)

    def stops(self, number):
        """The weights at each stop, to be answered in memory before the next."""
        mem, code, weights = self.mem, self.machine.code, np.zeros(100, np.float32)
        start(mem, self.streams, 1, number)
        trail, answer = np.zeros(TRAIL, np.int64), 0
        while resume(mem, code, self.streams) == ASKING:
            total = _weigh(mem, code, self.playbook, trail, answer, weights)
            yield weights[: mem[memory.OPTIONS]] if total else np.ones(mem[memory.OPTIONS])
            answer = mem[memory.ANSWER]

    def chances_after(self, moves, honest_seat):
        stops = self.stops(0)
        for move in moves:
            next(stops)
            self.mem[memory.ANSWER] = move
        return next(stops)

    def first_wins(self, solved_seats, matches):
        whims, won = np.random.default_rng(1), 0
        for number in range(matches):
            for weights in self.stops(number):
                answer = memory.AT_RANDOM
                if self.mem[memory.MOVER] in solved_seats:
                    answer = weights.cumsum().searchsorted(whims.random() * weights.sum(), "right")
                self.mem[memory.ANSWER] = answer
            won += self.mem[memory.WINNERS] == 1
        return won / matches


@cache
def table_of(game, **settings):
    return Table(GAMES[game], **settings)


@pytest.mark.parametrize("matches", [1_000, pytest.param(20_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("game", "settings", "known"), KNOWN)
def test_matches_give_the_value_and_random_players_do_no_better(game, settings, known, matches):
    table = table_of(game, **settings)
    margin = 1.5 / matches**0.5
    assert table.first_wins({0, 1}, matches) == pytest.approx(known, abs=margin)
    assert table.first_wins({0}, matches) > known - margin
    assert table.first_wins({1}, matches) < known + margin


@pytest.mark.parametrize(
    ("game", "settings", "known"),
    [*KNOWN[:3], pytest.param(*KNOWN[3], marks=pytest.mark.slow)],
)
def test_no_reply_gains_on_it(game, settings, known):
    table = table_of(game, **settings)
    audit = Auditor(table.machine).audit(table.chances_after)
    assert audit.first_wins == pytest.approx(known, abs=1e-6)
    assert audit.reply_gain == pytest.approx(0, abs=1e-6)


@pytest.mark.slow
@pytest.mark.parametrize(("small", "fits"), [(2_000, 10**6), (30, 0)], ids=["exact", "rough"])
def test_a_strategy_from_menus_keeps_its_bounds_against_every_reply(monkeypatch, small, fits):
    for name, value in (("_ALL_IN_FULL", 0), ("_SMALL", small), ("_FITS", fits)):
        monkeypatch.setattr(double_oracle, name, value)
    table = Table(GAMES["liars_dice"], dice=1)
    audit = Auditor(table.machine).audit(table.chances_after)
    assert table.value.low - 1e-6 <= audit.first_wins <= table.value.high + 1e-6
    assert 2 * audit.reply_gain <= table.value.high - table.value.low + 1e-6


CORRIDOR = """game("Corridor", players=1)
square = 0
for player in turns():
    step = claim(player, ["wait", "back", "on", "spin"], honest=["wait", "back", "spin"])
    if step == "spin":
        square = roll(7) * 0 + square
    square = square + 1 if step == "on" else 0 if step == "back" else square
    if square == 30:
        win(player if roll(3) > 1 else lose())
"""


def test_it_makes_progress_where_every_move_keeps_its_value():
    table = Table(CORRIDOR, 1)
    assert table.value.value == pytest.approx(2 / 3)
    table.first_wins({0}, 1)
    assert table.mem[memory.TURNS] == 30


def test_the_menu_is_still_good_after_following():
    text = """game("Pairs", players=2)
pairs = [[roll(2), n] for n in range(3)]
win(players[choose(players[0], pairs[1:] + pairs[:1])[1] % 2])
"""
    table, checked = Table(text), 0
    for _ in table.stops(0):
        mem = table.mem
        if mem[memory.MOVER] == 0:
            checked += 1
            menu = mem[memory.MENU :][:3]
            assert all(menu >> 32 < mem[memory.TOP])
            assert [mem[memory.data(mem, pair) + 1] >> 32 for pair in menu] == [1, 2, 0]
        mem[memory.ANSWER] = memory.AT_RANDOM
    assert checked == 1


@pytest.mark.parametrize(("game", "settings", "known"), KNOWN)
def test_no_playbook_is_of_the_same_type_and_knows_nothing(game, settings, known):
    table = table_of(game, **settings)
    assert numba.typeof(table.playbook) == numba.typeof(NO_PLAYBOOK)
    mem, trail, weights = table.mem, np.zeros(TRAIL, np.int64), np.ones(2, np.float32)
    mem[memory.MOVER], mem[memory.OPTIONS] = 0, 2
    assert _weigh(mem, table.machine.code, NO_PLAYBOOK, trail, 0, weights) == 0

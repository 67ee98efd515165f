"""Figures that separate programs worked out, or that are published."""

import numpy as np
import pytest

from bgb_analyse.machine import memory
from bgb_analyse.machine.exploring import explore
from tests.machine.lockstep import GAMES, machine_for

# Game, players, mean turns and its 95% range, rounds, seats, and the tally.
RANDOM_TABLES = [
    ("pig", 2, 36.25, 0.06, None, [0.533, 0.467], 10.19),
    ("smugglers", 3, 60.59, 0.29, None, [0.345, 0.331, 0.323], None),
    ("mia", 4, 15.45, 0.02, 8.80, [0.253, 0.217, 0.256, 0.274], None),
    ("cheat", 3, 60.65, 0.65, None, [0.341, 0.311, 0.348], None),
    ("liars_dice", 3, 30.67, 0.06, 7.31, None, None),
    ("ur", 2, 130.6, 0.4, None, [0.517, 0.483], 15.44),
    ("keep_and_reroll", 3, 13.99, 0.04, 4.66, None, None),
    ("wolf", 5, 4.00, 0.01, 1.75, None, None),
]


@pytest.mark.parametrize("matches", [2_000, pytest.param(20_000, marks=pytest.mark.slow)])
@pytest.mark.parametrize("row", RANDOM_TABLES, ids=lambda row: row[0])
def test_a_random_table(row, matches):
    game, players, turns, margin, rounds, seats, tally = row
    totals = machine_for(GAMES[game], players).play(1, range(matches))

    def agrees(sample, known, margin):
        return sample.mean() == pytest.approx(known, abs=margin + 3 * sample.std() / matches**0.5)

    won = totals[memory.WINNERS][:, None] >> np.arange(players) & 1
    assert won.any(axis=1).all()
    assert agrees(totals[memory.TURNS], turns, margin)
    assert not rounds or agrees(totals[memory.ROUNDS], rounds, 0.005 + rounds * margin / turns)
    assert not tally or agrees(totals[memory.TALLIES], tally, 0.005 + 2 * tally * margin / turns)
    for seat, chance in enumerate(seats or ()):
        assert agrees(won[:, seat] / won.sum(axis=1), chance, 0.01)


PENNEY = """game("Penney's game", players=2)
first = setting(0, "The first call, with heads as the binary digit 1", between=(0, 7))
second = setting(1, "The reply", between=(0, 7))

calls = [[call // 4, call // 2 % 2, call % 2] for call in [first, second]]
last = []
while last not in calls:
    last = last[-2:] + [roll([0, 1])]
win(players[calls.index(last)])
"""


@pytest.mark.parametrize(
    ("call", "reply", "chance"),
    [
        (0b111, 0b011, 7 / 8),
        (0b110, 0b011, 3 / 4),
        (0b101, 0b110, 2 / 3),
        (0b100, 0b110, 2 / 3),
        (0b011, 0b001, 2 / 3),
        (0b010, 0b001, 2 / 3),
        (0b001, 0b100, 3 / 4),
        (0b000, 0b100, 7 / 8),
    ],
)
def test_the_best_replies_in_penneys_game(call, reply, chance):
    def reply_wins(second):
        graph = explore(machine_for(PENNEY, 2, {"first": call, "second": second})).graph
        return graph.chain(graph.chance).endings[1]

    assert reply_wins(reply) == pytest.approx(chance, abs=1e-12)
    assert max(map(reply_wins, range(8))) == pytest.approx(chance, abs=1e-12)

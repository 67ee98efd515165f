"""Tree search, on games whose perfect play is known."""

from dataclasses import replace

import pytest
from pytest import approx

from bgb_analyse import Options, analyse, explain
from bgb_analyse.api.understand import analyst_for
from bgb_analyse.players.table import RANDOM
from tests.players.tables import learnt, table_of

pytestmark = pytest.mark.slow

NIM = """game("Nim", players=2)
heaps = [1, 2, 4]
for player in turns():
    heap = choose(player, [n for n in range(3) if heaps[n]])
    heaps[heap] -= choose(player, range(1, heaps[heap] + 1))
    if sum(heaps) == 0:
        win(player)
"""
CALL_THE_TOSS = """game("Toss", players=2)
call = choose(players[0], [1, 2])
win(players[0] if call == roll(2) else players[1])
"""
FOUR_IN_A_ROW = """game("Four in a row", players=2)
board = [0] * 64
heights = [0] * 7
for player in turns():
    column = choose(player, [n for n in range(7) if heights[n] < 6])
    cell = 7 * column + heights[column] + 8
    heights[column] += 1
    board[cell] = 1 if player == players[0] else 2
    for step in [1, 6, 7, 8]:
        run = 1
        for way in [step, -step]:
            at = cell + way
            while board[at] == board[cell]:
                run += 1
                at += way
        if run >= 4:
            win(player)
    if sum(heights) == 42:
        win(players)
"""


def test_it_wins_a_won_game_of_nim_that_its_mind_alone_does_not():
    table = table_of(NIM)
    novice = learnt(table, 0.01)
    searcher = replace(novice, looks_ahead=400)
    alone, searching = (table.sit([p, searcher]).play(1, range(60)) for p in (novice, searcher))
    assert alone.totals.wins[:, 0].mean() < 0.5
    assert searching.totals.wins[:, 0].mean() > 0.95


def test_it_cannot_see_the_dice_to_come():
    table = table_of(CALL_THE_TOSS)
    played = table.sit([replace(learnt(table, 1), looks_ahead=20), RANDOM]).play(1, range(3_000))
    assert played.totals.wins[:, 0].mean() == approx(0.5, abs=0.03)


def test_strong_players_search_where_that_beats_the_learner(tmp_path):
    (path := tmp_path / "four.rules").write_text(FOUR_IN_A_ROW)
    options = Options(effort="quick", settings={"table.strong": "learnt"})
    rules = explain(path, options)
    assert analyst_for(rules, options).game(rules, 2).player("strong").looks_ahead
    metrics = analyse(path, options, metrics="skill.strong_win").featured.metrics
    assert metrics["skill.strong_win"].low > 0.6

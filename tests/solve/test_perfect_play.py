"""Lone players, open claims, solvers that are cut short, and games that are not solved."""

import pytest
from pytest import approx

from bgb_analyse.solve import double_oracle, equilibrium, figures, unfolding
from tests.solve.graphs import example, first_wins, graph_of, perfect

# One may stop at any throw of three. Stopping on 5 or 6, then on 4 to 6, averages 14/3.
STOPPING = """
game("Stopping", players=1)
me = players[0]
for left in [2, 1, 0]:
    die = roll(6)
    if left == 0:
        break
    move = "wait"
    while move == "wait":
        move = choose(me, ["wait", "stop", "again"])
    if move == "stop":
        break
if roll(6) <= die:
    win(me)
lose()
"""

# Seat 1 wins with the chance that it names in sixths. An honest seat names no more than its roll.
BOASTING = """
game("Boasting", players=2, lie="naming more than you rolled")
die = roll(6)
said = claim(players[0], [3, 4, 5], honest=range(1, die + 1))
win(players[0] if roll(6) <= said else players[1])
"""

STANDOFF = """
game("Standoff", players=2)
for player in turns():
    if choose(player, ["wait", "draw"]) == "draw":
        win(player if roll(3) == 1 else after(player))
"""

SEALED_STANDOFF = """
game("Sealed standoff", players=2)
for player in turns():
    mine = choose(player, ["draw", "wait"], seen_by=player)
    theirs = choose(after(player), ["draw", "wait"])
    if show(mine) != theirs:
        win(player if theirs == "draw" else after(player))
"""

SHIPWRECK = """
game("Shipwreck", players=2)
if choose(players[0], ["sail", "stay"]) == "sail" and roll(2) == 1:
    lose()
win(players[roll(2) - 1])
"""

GUESSING = """
game("Guessing", players=(1, 2))
coin = roll(2, seen_by="nobody")
while roll(2) == 1:
    tally("delays")
guess = choose(players[0], [1, 2])
win(players[0] if show(coin) == guess else players[len(players) - 1])
"""


def test_a_lone_player_who_may_dither_gets_the_best_chance_exactly():
    evidence = perfect(graph_of(STOPPING, 1))
    [(name, figure)] = evidence.figures.items()
    assert (name, figure.method, figure.value) == ("seat.1.win.perfect", "exact", approx(14 / 18))


def test_an_honest_seat_in_an_open_game_lies_only_when_it_must():
    evidence = perfect(graph_of(BOASTING))
    found = {name: figure.value for name, figure in evidence.figures.items()}
    honest = (5 + 5 + 3 + 4 + 5 + 5) / 36
    assert found["seat.1.win.perfect"] == approx(5 / 6)
    assert found["lying.value.perfect"] == approx((5 / 6 - honest) / 2)
    assert found["lying.rate.perfect"] == approx(4 / 6)
    [listing] = evidence.exhibits
    assert listing.method == "exact" and listing.rows[0][2].figure.value == approx(honest)


def test_the_bounds_hold_when_value_iteration_is_cut_short(monkeypatch):
    graph = example("pig", goal=20)
    monkeypatch.setattr(figures, "_OPEN_MOVES", (3 * len(graph.target),) * 3)
    figure = first_wins(graph)
    assert figure.method == "bounded" and figure.low < 0.61555855 < figure.high


def test_the_bounds_hold_when_the_sweeps_are_cut_short(monkeypatch):
    monkeypatch.setattr(equilibrium, "_MOST_SWEEPS", 1)
    found = perfect(example("smugglers", length=12)).figures
    for name, known in (("seat.1.win.perfect", 0.653938), ("lying.value.perfect", 0.161611)):
        assert found[name].method == "bounded" and found[name].low < known < found[name].high


def test_menus_also_solve_a_game_with_loops(monkeypatch):
    graph = example("smugglers", length=7)
    in_full = first_wins(graph)
    monkeypatch.setattr(double_oracle, "_SMALL", 10)
    monkeypatch.setattr(double_oracle, "_ALL_IN_FULL", 0)
    in_part = first_wins(graph)
    assert (in_part.method, in_part.value) == ("exact", approx(in_full.value, abs=1e-9))


def test_roots_that_differ_only_in_stale_values_share_a_stage():
    # The first round, and then three dice or two in play with either seat opening.
    assert len(unfolding.cut_at_public_states(example("liars_dice", dice=2)).root) < 10


@pytest.mark.parametrize(
    ("text", "players", "why"),
    [
        (STANDOFF.replace("players=2", "players=3"), 3, "only games for one or two"),
        (SHIPWRECK, 2, "both players can lose"),
        (STANDOFF, 2, "can go on for ever"),
        (SEALED_STANDOFF, 2, "can go on for ever"),
        (GUESSING, 2, "round in a circle"),
        (GUESSING, 1, "only if nothing in it is hidden"),
    ],
    ids=lambda each: str(each).strip()[:24],
)
def test_an_unsolved_game_says_why(text, players, why):
    evidence = perfect(graph_of(text, players))
    assert not evidence.figures and why in evidence.notes[0]


@pytest.mark.parametrize(
    ("module", "limit", "value"),
    [
        (double_oracle, "_HOPELESS", 1000),
        (unfolding, "_ROOM", 100),
        (figures, "_ALLOWANCES", (double_oracle.Allowance(1000, 0),) * 3),
    ],
)
def test_too_much_that_is_hidden_is_not_solved(module, limit, value, monkeypatch):
    monkeypatch.setattr(module, limit, value)
    evidence = perfect(example("liars_dice", dice=1))
    assert not evidence.figures and "something hidden" in evidence.notes[0]

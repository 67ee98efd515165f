"""Perfect play in scripts, against values that were published or computed by other programs."""

import pytest
from pytest import approx

from tests.solve.graphs import example, first_wins, graph_of, perfect

SLOW = pytest.mark.slow

LEDUC = """
game("Leduc poker", players=2)

deck = pile([1, 1, 2, 2, 3, 3], seen_by="nobody")
card = each(0)
staked = each(1)
first = players[0]
second = players[1]


def pay(loser):
    chips = 13 - staked[first] if loser == first else 13 + staked[second]
    win(first if roll(26) <= chips else second)


def betting(size):
    raises = 0
    moves = 0
    for player in turns(first):
        owes = staked[after(player)] > staked[player]
        options = (["fold"] if owes else []) + (["raise"] if raises < 2 else []) + ["call"]
        move = choose(player, options)
        if move == "fold":
            pay(player)
        staked[player] = staked[after(player)]
        moves += 1
        if move == "raise":
            staked[player] += size
            raises += 1
        elif moves > 1:
            return


for player in players:
    card[player] = draw(deck, seen_by=player)
betting(2)
board = draw(deck)
betting(4)
mine = show(4 if card[first] == board else card[first])
theirs = show(4 if card[second] == board else card[second])
if mine == theirs:
    win(players)
pay(first if mine < theirs else second)
"""


@pytest.mark.parametrize(
    ("name", "settings", "wins", "lying", "within"),
    [
        ("kuhn_poker", {}, 0.48611111, 0.01388889, 1e-8),
        ("mia", {"start": 1}, 0.64793901, 0.03536785, 1e-8),
        ("mia", {}, 0.56056899, 0.06241917, 1e-8),
        ("smugglers", {"length": 12}, 0.653938, 0.161611, 1e-6),
        ("smugglers", {"length": 12, "penalty": 0}, 0.662324, 0.175889, 1e-6),
        ("liars_dice", {"dice": 1}, 4 / 9, 0, 1e-9),
        ("ur", {"count": 1}, 0.53004984, None, 1e-8),
        ("ur", {"count": 2}, 0.51857291, None, 1e-8),
        ("pig", {"goal": 20}, 0.61555855, None, 1e-8),
        pytest.param("pig", {}, 0.53059273, None, 1e-8, marks=SLOW),
    ],
)
def test_an_exact_value_is_found_exactly(name, settings, wins, lying, within):
    figures = perfect(example(name, **settings)).figures
    first, second = figures["seat.1.win.perfect"], figures["seat.2.win.perfect"]
    assert (first.method, first.value) == ("exact", approx(wins, abs=within))
    assert first.value + second.value == approx(1)
    if lying is None:
        assert len(figures) == 2
    else:
        worth = figures["lying.value.perfect"]
        assert (worth.method, worth.value) == ("exact", approx(lying, abs=within))


def test_leduc_poker():
    figure = first_wins(graph_of(LEDUC))
    assert (figure.method, 26 * figure.value - 13) == ("exact", approx(-0.085606424, abs=1e-8))


@SLOW
@pytest.mark.parametrize(("effort", "width"), [("quick", 0.02), ("normal", 0.003)])
def test_liars_dice_with_two_dice_each_is_bounded(effort, width):
    figures = perfect(example("liars_dice", dice=2), effort).figures
    known = {"seat.1.win.perfect": (0.4948, 0.4952), "lying.value.perfect": (0.0474, 0.0475)}
    for name, (low, high) in known.items():
        figure = figures[name]
        assert figure.method == "bounded" and figure.high - figure.low < width
        assert figure.low <= high and low <= figure.high


@SLOW
@pytest.mark.parametrize(("name", "settings"), [("smugglers", {}), ("ur", {"count": 3})])
def test_the_bounds_meet_in_a_large_game_with_loops(name, settings):
    figures = perfect(example(name, **settings)).figures
    assert all(each.method == "exact" for key, each in figures.items() if "rate" not in key)


def test_kuhn_poker_bluffs_no_more_than_theory_allows():
    # Seat 1 bets the lowest card with a chance a of up to 1/3, and the highest with 3a. After a
    # check, seat 2 bets the lowest a third of the time and the highest always.
    def rate(a):
        lies = a / 3 + (2 - 3 * a) / 6 / 3
        return lies / (lies + a + (2 - a) / 6)

    found = perfect(example("kuhn_poker")).figures["lying.rate.perfect"]
    least, most = sorted((rate(0), rate(1 / 3)))
    assert found.method == "approximate" and least - 1e-9 <= found.value <= most + 1e-9

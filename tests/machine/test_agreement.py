"""The machine plays as the plain-Python reading does."""

from collections import Counter
from itertools import product
from random import Random

import pytest
from hypothesis import Phase, given, reject, settings

from bgb_analyse.analysis.story import Which
from bgb_analyse.common.errors import InputError
from bgb_analyse.machine import memory
from bgb_analyse.machine.exploring import explore
from bgb_analyse.machine.following import follow
from bgb_analyse.machine.interpreter import ASKING
from bgb_analyse.machine.machine import resume, start
from tests.machine.generated import scripts
from tests.machine.lockstep import GAMES, Lockstep, at_random, machine_for
from tests.machine.plain_python import Table

WAYS = [(False, False), (True, False), (True, True)]
"""Whether the state is packed at every move, and whether the program is the one that tells."""
TABLES = [
    ("pig", 2, {"goal": 30}),
    ("pig", 6, {"goal": 1}),
    ("smugglers", 2, {"length": 12, "penalty": 0}),
    ("smugglers", 5, {"length": 8}),
    ("mia", 2, {"start": 1}),
    ("mia", 8, {"start": 2, "mia_costs": 1}),
    ("cheat", 3, {"ranks": 3}),
    ("cheat", 5, {"ranks": 4}),
    ("liars_dice", 2, {}),
    ("liars_dice", 5, {"dice": 2}),
    ("ur", 2, {"count": 3}),
    ("keep_and_reroll", 2, {"throws": 3}),
    ("keep_and_reroll", 6, {"goal": 2, "throws": 1}),
    ("wolf", 4, {}),
    ("wolf", 9, {}),
    ("kuhn_poker", 2, {}),
]


@pytest.mark.parametrize("matches", [1, pytest.param(8, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("game", "players", "chosen"), TABLES)
def test_the_example_games(game, players, chosen, matches):
    rng = Random(matches)
    for packing, telling in WAYS:
        match = Lockstep(machine_for(GAMES[game], players, chosen, telling), chosen, packing)
        assert {match.play(at_random(rng), 20_000) for _ in range(matches)} == {"over"}


def check_whole_matches(text, players, chosen=None):
    """Random players take short cuts, and must play the match that stops at each move."""
    kept = [memory.WINNERS, *range(memory.TURNS, memory.TALLIES + 2)]

    def at_once(machine):
        totals = machine.play(5, range(1))
        return [totals[at][0] for at in kept]

    def move_by_move(machine):
        mem, streams = machine.new_memory(memory.AT_MOVES)
        start(mem, streams, 5, 0)
        with machine.blaming(mem):
            while resume(mem, machine.code, streams) == ASKING:
                mem[memory.ANSWER] = memory.AT_RANDOM
        return mem[kept].tolist()

    results = []
    for way, telling in ((move_by_move, False), (at_once, False), (at_once, True)):
        try:
            results.append(way(machine_for(text, players, chosen, telling)))
        except InputError as error:
            results.append("limit" in error.message or error.line)
    assert results[0] == results[1] == results[2]


def endings(text, players):
    check_whole_matches(text, players)
    rng, found = Random(0), set()
    for packing, telling in WAYS:
        match = Lockstep(machine_for(text, players, telling=telling), packing=packing)
        found |= {match.play(at_random(rng), 100) for _ in range(2)}
    return found


def check_generated(text):
    players = 1 + len(text) % 4
    try:
        machine_for(text, players).new_memory()
    except InputError:
        reject()
    endings(text, players)


@settings(max_examples=15, phases=[Phase.generate])
@given(scripts() | scripts(secrets=True))
def test_generated_scripts(text):
    check_generated(text)


@pytest.mark.slow
@settings(max_examples=120, phases=[Phase.generate])
@given(scripts() | scripts(secrets=True))
def test_many_generated_scripts(text):
    check_generated(text)


# Each leaves in `x` what is to be compared.
CORNERS = [
    "x = [7 // -2, -7 // 2, 7 % -2, -7 % 2, 0**0, (-1) ** 999, 1**1000, True + True, --3]",
    "a = [1, 2, 3, 4, 5]\nr = [None, -9, -5, -1, 0, 2, 5, 9]\n"
    "x = [a[i:j:k] for i in r for j in r for k in [None, -2, -1, 3]]",
    "a = [1]\nb = a\na += [2]\na = a + [3]\nb.extend(b)\nx = [a, b]",
    "a = [[0]] * 2\nroll(2)\na[0].append(1)\nx = a",
    "a = [0]\ne = each([a, a])\nroll(2)\ne[players[0]][0].append(1)\nx = [a, e]",
    "a = [1, 2, 3]\nfor k in a:\n    a.remove(k)\n    a.append(k * 2)\nx = a",
    "a = [1, 2, 3]\nx = [a.pop() for k in a]",
    "a = [0, 0]\ni = 0\ni, a[i] = 1, 5\nx = a",
    "a = [1, 2]\na[0], a[1] = a[1], a[0]\n(p, q), r = a, 3\nx = [p, q, r]",
    "a = [[1, 2], 3]\na, b = a\nx = [a, b]",
    "a = [1, 2]\na[1], b = a\nx = [a, b]",
    "a = [3, 2, 1, 0]\na[a.pop()] = a.pop()\nx = a",
    "a = [1, 2]\nx = a + [a.pop()]",
    "a = [1, 2]\nx = [k for k in a if k in [a[0]]] + [k for k in [] if k == a[9]]",
    "k = 9\nx = [[k for k in range(k)] for k in range(3)] + [k]",
    "def f(a, b=2, *, c=3):\n    a += 1\n    return [a, b, c]\na = 1\nx = [f(a), f(c=a, a=5), a]",
    "def f(n):\n    return [n]\nx = [f(1), f(f(2)), [f(k) for k in f(3)]]",
    "def f():\n    return [0]\nx = []\nfor k in range(2):\n    x.append(f())\n    x[-1][0] += k",
    "def f(n):\n    for k in range(n):\n        if k:\n            return k\nx = [f(1), f(2)]",
    "for k in range(3):\n    if k == 0:\n        continue\n    elif k == 1:\n        pass\n"
    "    else:\n        break\nx = k",
    "x = [[choose(players[0], [1]) for k in range(n)] + [roll(2)] for n in [11, 12, 13, 30]]",
    "max = 3\nlen = [max]\nx = max(len)",
    "def roll(n):\n    return n + 1\nx = roll(1)",
    "def draw(n):\n    return 0\np = pile([1, 2])\nq = pile()\ndeal(p, q)\nx = [p, q]",
    "x = list({2: 0, 1: 0, 2: 1})",
    'x = sorted(["b", "B", "", "ab", "a"]) + [max("b", "c")]',
    "x = sorted([[2], [1, 5], [], [1], [1, 0, 9]], reverse=True)",
    "x = sorted([k * 37 % 101 for k in range(200)])",
    "a = [[1], [1]]\nmax(a).append(2)\nmin(a).append(0)\nx = a",
    "x = [[] == 0, [1] == [True], None == 0, [[]] < [[], []], [] or 0, [0] and None]",
    "x = [any([]), all([]), any([[0]]), all(players), not None, 3 > 2 > 2, 1 < 2 != 3]",
    "x = any(roll(2) == 1 for k in range(3))",
    "x = [roll(3, times=2), sum(roll(3, times=3)), roll(6, times=0)]",
    "d = roll(3, times=3)\nx = [max(d), d[0]]",
    "def f(d):\n    return d\nx = [f(roll(3, times=3))]",
    "d = roll(3, times=3)\nx = [] if d.count(1) else d",
    "x = sum(roll([3, 1, 1], times=3))",
    "p = pile([3, 1, 2])\np.extend(p)\nmove(p, p)\ndeal(p, p, 2)\nx = p",
    "x = choose(players[0], [[1], [1], [True], 2, 2, [2]])",
    'x = claim(players[0], [1, 2, 2], [2], ["pass", 1])',
    'x = claim(players[0], [1, 2, 2], [2], ["pass"], how_many=(0, 9))',
    "x = claim(players[0], [1, 2, 2], [2], [1, 7], how_many=(1, 2))",
    "x = claim(players[0], [1], honest=[])",
    "out(players[1])\nx = [after(players[0]), before(players[0]), players]",
    "p = players[1]\nout(p)\nout(p)\nx = [after(p), before(p), others(p)]",
    "x = []\nfor p in players:\n    miss_turn(p)\n    miss_turn(p)\n"
    "for p in turns():\n    x.append(p)\n    miss_turn(after(p))\n"
    "    if len(x) > 4:\n        break",
    "x = []\nfor p in turns(players[-1]):\n    x.append(p)\n    p = players[0]\n"
    "    if len(x) > 4:\n        break",
    "x = []\nfor k in range(400):\n    x.append([k] * 200)\n    x = x[-3:]\n"
    "    y = x[0]\n    y.append(roll(2) if k % 100 == 0 else 0)\nx = [row[-3:] for row in x]",
]


@pytest.mark.parametrize("lines", CORNERS)
def test_a_corner_of_the_language(lines):
    text = f'game("Corner", players=3)\n{lines}\nchoose(players[0], [x, "-"])\nwin(players)\n'
    assert endings(text, 3) == {"over"}


@pytest.mark.parametrize(
    "ending",
    [
        "lose()",
        "if n == 0:\n    lose()",
    ],
)
def test_lines_that_no_match_reaches_are_not_run(ending):
    assert endings(f'game("A", players=2)\nn = 0\n{ending}\nx = 1 // n\n', 2) == {"over"}


@pytest.mark.parametrize(
    ("before", "turns", "rounds"),
    [
        ("pass", 3, 1),
        ("pass", 4, 2),
        ("miss_turn(players[0])", 2, 1),
        ("miss_turn(players[0])", 3, 2),
        ("out(players[1])", 4, 2),
        ("out(players[1])", 5, 3),
        ("turn(players[2]); turn(players[2])", 1, 1),
        ("new_round()", 9, 1),
    ],
)
def test_a_round_lasts_until_everyone_has_had_a_turn_or_missed_one(before, turns, rounds):
    loop = f"for p in turns(players[-1]):\n    n += 1\n    if n == {turns}: win(p)"
    text = f'game("Rounds", players=3)\nn = 0\n{before}\n{loop}\n'
    assert machine_for(text, 3).play(0, range(1))[memory.ROUNDS] == rounds
    assert endings(text, 3) == {"over"}


@pytest.mark.parametrize("options", ["[1, 2]", "range(2)", "[1, 2], how_many=1"])
def test_a_player_who_is_out_cannot_choose(options):
    text = f'game("A", players=3)\np = players[1]\nout(p)\nchoose(p, {options})\nlose()\n'
    assert endings(text, 3) == {"failed"}
    with pytest.raises(InputError, match="Seat 2 is out"):
        machine_for(text, 3).play(0, range(1))


class _Unanswered(BaseException):
    pass


def enumerated(text, players, chosen):
    """Over every match of the plain reading: the chance of each set of winners, and mean counts."""
    winners, means, waiting = Counter(), Counter(), [([], 1.0)]
    while waiting:
        answers, chance = waiting.pop()
        rest = answers[::-1]

        def source(move, rest=rest):
            if not rest:
                raise _Unanswered(move)
            return rest.pop()

        table = Table(players, chosen, source)
        try:
            table.play(text)
        except _Unanswered as stop:
            move = stop.args[0]
            picks = range(len(move.options))
            ways = list(product(picks, repeat=move.dice) if move.dice else picks)
            waiting += [([*answers, way], chance / len(ways)) for way in ways]
        else:
            winners[sum(1 << player.seat for player in table.winners)] += chance
            means.update(
                {name: chance * n for name, n in {**table.counts, **table.tallies}.items()}
            )
    return winners, means


SMALL = """game("Small", players=(2, 3))
deck = pile([1, 1, 2, 3], seen_by="nobody")
hand = each(pile(seen_by="owner"))
score = each(0)
deal(deck, hand[players[0]], 2)
said = claim(players[0], hand[players[0]], [1], ["pass"], how_many=(1, 2), seen_by=players[0])
for player in players[:2]:
    turn(player)
    score[player] = max(roll([0, 1, 1], times=2 - (player == players[1])))
if show(said == [1]):
    tally("ones")
    lose()
win(most(score))
"""


@pytest.mark.parametrize(
    ("text", "players", "chosen"),
    [
        pytest.param(GAMES["kuhn_poker"], 2, {}, id="kuhn_poker"),
        pytest.param(SMALL, 2, {}, id="small"),
    ],
)
def test_the_listed_graph_has_the_chances_of_every_match_played_out(text, players, chosen):
    winners, means = enumerated(text, players, chosen)
    graph = explore(machine_for(text, players, chosen)).graph
    chain = graph.chain(graph.chance)
    listed = Counter()
    for end in graph.ends:
        listed[graph.winners[end]] += chain.visits[end]
    assert dict(listed) == pytest.approx(dict(winners))
    taken = chain.visits[graph.sources] * graph.chance
    found = {name: taken @ counts[graph.label] for name, counts in graph.counts.items()}
    assert found == pytest.approx({name: means[name] for name in found})


@pytest.mark.parametrize(("game", "players", "chosen"), TABLES)
def test_following_plays_the_same_matches(game, players, chosen):
    machine = machine_for(GAMES[game], players, chosen)
    matches = [Which(5, number) for number in range(20)]
    followed = [match.winners for match in follow(machine, matches)]
    assert followed == machine.play(5, range(20))[memory.WINNERS].tolist()
    check_whole_matches(GAMES[game], players, chosen)


@pytest.mark.parametrize(
    "grid",
    [
        "neighbours(3, 4)",
        "neighbours(4, 2, diagonals=True)",
        "lines(4, 5, 3)",
        "lines(3, 2, 3)",
        "lines(3, 4, 2, diagonals=False)",
    ],
)
def test_grids(grid):
    text = f'game("Grid", players=2)\nfor cells in {grid}:\n    choose(players[0], cells + [-1])\n'
    assert Lockstep(machine_for(f"{text}win(players)")).play(at_random(Random(0))) == "over"

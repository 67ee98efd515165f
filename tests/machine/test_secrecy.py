"""A seat's view changes with what it sees, and with nothing else."""

from pathlib import Path
from random import Random

import pytest
from hypothesis import Phase, given, settings

from bgb_analyse.common.errors import InputError
from bgb_analyse.language.script import read_script
from bgb_analyse.language.secrets import Secrets
from bgb_analyse.machine.machine import Machine
from tests.machine.generated import scripts
from tests.machine.lockstep import GAMES, machine_for
from tests.machine.views import Views

START = """game("Secrets", players=2)
me = players[0]
you = players[1]
s = roll(2, seen_by=me) - 1
"""
"""`s` is 0 or 1, and only `me` knows which."""
GIVEN_AWAY = "secret|is hidden from"

# Each makes `x` depend on `s`.
WORKED_OUT = [
    "x = s",
    "x = -s * 2 // 1 % 5 + 2 ** s - 1",
    "x = not s",
    "x = 1 if s else 0",
    "x = s and 1",
    "x = 0 or s",
    "x = 0 < s < 2",
    "x = abs(s)",
    "x = min(s, 1)",
    "x = max([], default=s)",
    "x, y = s, 0",
    "x, y = [0, 1] if s else [1, 0]",
    "x = [0, 1][s]",
    "x = [[0], [1]][s][0]",
    "x = [0, 1][s:][0]",
    "x = len([0, 1][:s])",
    "x = [0, 1][:: 2 * s - 1][0]",
    "x = len([7] * s)",
    "x = len(s * [7] + [])",
    "x = len(range(s))",
    "x = range(s, 3)[0]",
    "x = range(s)",
    "x = sum([s])",
    "x = any([s])",
    "x = all(k < s for k in [0])",
    "x = any(True for k in range(s))",
    "x = [s].count(1)",
    "x = [0, 1].index(s)",
    "x = [s, 1].index(1)",
    "x = s in [1]",
    "x = 1 in [s]",
    "x = [[s]] == [[1]]",
    "x = [1] * s < [1]",
    "x = sorted([s, 0])[1]",
    "x = sorted([0, 1], reverse=s)[0]",
    "x = sorted([[s, 1], [1, 0]])[0][1]",
    "x = max([[s, 1], [1, 0]])[1]",
    "x = [k for k in [1] if k == s]",
    "x = [k for k in [1] if k in [s]]",
    "x = [k for k in [1] if k in range(s + 1)]",
    "x = [k for k in [s] if k > 0]",
    "x = [1 for k in [1] if s]",
    "x = [1 for j in [1] for k in range(s)]",
    "x = {0: 0, 1: 1}[s]",
    "x = {0: 0, s: 1}[0]",
    "x = len({0: 0, s: 1}) - 1",
    "x = 1 in {s: 0}",
    "x = {k: 0 for k in range(s)}",
    "x = list({s: 0})[0]",
    "x = things(rank=[0, 1])[s].rank",
    "x = after(players[s]) == me",
    "x = others(players[s])[0] == me",
    "x = players.index(players[s])",
    "x = each(s)[me]",
    "x = each([0] * s)[me]",
    "e = each(0)\ne[players[s]] = 1\nx = e[you]",
    "e = each(0)\ne[me] += s\nx = len(most(e)) - 1",
    "a = [0, 0]\nb = a\nb[s] = 1\nx = a[1]",
    "a = [0]\nb = [a]\nb[0][0] = s\nx = a[0]",
    "a = [0, 1]\na.pop(s)\nx = a[0]",
    "a = [0, 1]\nx = a.pop(s)",
    "a = [0, 1]\na.remove(s)\nx = a[0]",
    "a = []\nb = a\nb += [1] * s\nx = len(a)",
    "a = []\na.extend(range(s))\na.append(1)\nx = a[0]",
    "a = [0]\nb = [a, [0]]\nb[s].append(1)\nx = len(a) - 1",
    "a = []\ns and a.append(1)\nx = len(a)",
    "a = []\n[a.append(1) for k in range(s)]\nx = len(a)",
    "a = [1]\ny = a.pop() if s else 0\nx = len(a)",
    "a = [1, 1]\ny = any(a.pop() == s for k in [0, 1])\nx = len(a)",
    "a = [1]\ny = 0 < s < a.pop()\nx = len(a)",
    'p = pile([s], seen_by="nobody")\nx = 1 in p',
    "p = pile([s], seen_by=me)\nx = sum(p)",
    "p = pile([0, 1], seen_by=me)\np.remove(s)\nx = max(p)",
    "p = pile([0, 1], seen_by=me)\ndraw(p, seen_by=me)\nx = list(p)[0]",
    "p = pile([s], seen_by=me)\nx = (p + [])[0]",
    "p = pile([s], seen_by=me)\nx = p == pile([1])",
    "p = pile([s], seen_by=me)\nq = pile(seen_by=me)\nmove(p, q)\nx = q.count(1)",
    "p = pile([s], seen_by=me)\nfor x in p:\n    pass",
    "p = pile([s], seen_by=me)\nshow(p)\np.add(1 - s)\np.remove(s)\nx = sum(p)",
    "p = pile()\nq = pile()\n[p, q][s].add(1)\nx = len(p)",
    "p = pile([1])\ndeal(p, pile(), s)\nx = len(p)",
    'x = show(s, to="nobody")',
    "x = show(s, to=me)",
    "a = [0, s]\nshow(a[0])\nx = a[1]",
    "a = [s, s]\nshow(a[0] * 0)\nx = a[0]",
    "a = [0]\ndef swap():\n    a[0] = s\n    return players\nshow(a[0], to=swap())\nx = a[0]",
    "def f(n):\n    if n:\n        return 1\n    return 0\nx = f(s)",
    "def f():\n    n = 0\n    while n < s:\n        n += 1\n    return n\nx = f()",
    "def f():\n    for k in range(s):\n        return 1\nx = f()",
    "def f():\n    a = []\n    if s:\n        a.append(1)\n    return a\nx = f()",
    "def f():\n    a = []\n    [a, []][s].append(1)\n    return len(a)\nx = f()",
    "def f(a):\n    if s:\n        a.append(1)\nb = []\nf(b)\nx = len(b)",
    "def f():\n    a = []\n    s and a.append(1)\n    return len(a)\nx = f()",
    "def f():\n    a = [1]\n    n = a.pop() if s else 0\n    return len(a)\nx = f()",
    "def f():\n    a = []\n    [a.append(1) for k in range(s)]\n    return len(a)\nx = f()",
    "def mark(a):\n    if s:\n        a.append(1)\n"
    "def f():\n    a = []\n    mark(a)\n    return len(a)\nx = f()",
    "def mark(a):\n    a.append(1)\n"
    "def f():\n    a = []\n    mark([a, []][s])\n    return len(a)\nx = f()",
    "a = [0]\nb = [0]\nshow([a, b][s]).append(1)\nx = len(a) - 1",
]
ACTED_ON = [
    "while s:\n    break",
    "for k in range(s):\n    pass",
    "if [s] == [1]:\n    pass",
    "win(players[s])",
    "win([players[s]])",
    "win(players[: s + 1])",
    "out(players[s])",
    "turn(players[s])",
    "miss_turn(players[s])",
    "for p in turns(players[s]):\n    break",
    's and tally("one")',
    "s and new_round()",
    "x = roll(6) if s else 0",
    "x = [roll(6) for k in range(s)]",
    "s and lose()",
    "s and show(1)",
    "roll(6, times=s)",
    "roll(6, seconds=s)",
    "roll(6, seen_by=players[s])",
    "show(1, to=players[s:])",
    "pile([1], seen_by=players[s])",
    "choose(players[s], [1, 2])",
    "choose(you, [s, 2])",
    "choose(you, range(s + 1))",
    "choose(you, [[s], [2]])",
    "choose(you, [1, 2], how_many=(0, s))",
    "choose(you, pile([s, 2], seen_by=me))",
    "claim(you, [0, 1], honest=[s])",
    "claim(you, [0, 1], honest=[s], how_many=1)",
    "claim(you, [2], honest=[2], instead=[s])",
    'def f():\n    if s:\n        tally("one")\nf()',
]
HARMLESS = [
    "show(s)\nif s:\n    pass",
    "a = [s]\nshow(a)\nif a[0]:\n    pass",
    "a = [s, s]\nshow(a[0])\nif a[0]:\n    pass",
    "a = [s, 1]\nif a[1]:\n    pass",
    "a = [1, s]\nshow(a[1])\nif a[1]:\n    pass",
    "a = [s]\na[0] = 1\nif a[0]:\n    pass",
    "a = [s]\na.clear()\na.append(1)\nif a[0]:\n    pass",
    "a = [s, s]\nif len(a) == 2 and a:\n    pass",
    "a = [k + s for k in range(3)]\nfor k in a:\n    pass",
    "a = roll(6, times=3, seen_by=me)\nif len(sorted(a)) == len(a[1:] + [0]):\n    pass",
    "bid, card = 1, s\nif bid:\n    pass",
    "log = [[me, s]]\nfor who, card in log:\n    turn(who)",
    "log = []\nlog.append([me, s])\nturn(log[0][0])",
    'd = {"open": 1, "shut": s}\nif d["open"]:\n    pass',
    'd = {"open": 1, "shut": s}\nfor key in d:\n    pass',
    "s = 1\nif s:\n    pass",
    "e = each(0)\nfor p in players:\n    e[p] = choose(p, [1, 2], seen_by=p)\n"
    "show(e)\nwin(most(e))",
    "e = each(0)\nfor p in players:\n    e[p] = choose(p, [1, 2], seen_by=p)\n"
    "for p in players:\n    show(e[p])\nwin(most(e))",
    "e = each(0)\nfor p in players:\n    e[p] = choose(p, [1, 2], seen_by=p)\n"
    "shown = [show(e[p]) for p in players]\nwin(most(e))",
    "e = each(0)\ne[players[s]] += 1\nwin(show(most(e)))",
    "x = show(s, to=you)\nchoose(you, [x, 2])",
    "show(s, to=you)\nchoose(you, [s, 2])",
    "if show(s, to=players):\n    pass",
    "if roll(2, seen_by=players) == 1:\n    pass",
    "choose(me, [1, 2, 3][s:])",
    "choose(me, [1, 2, 3], how_many=(1, s + 1))",
    "if choose(me, [s, 2]) == 2:\n    pass",
    "if roll([s, 2]) == 2:\n    pass",
    'if claim(me, [1, 2], honest=[s], instead=["pass"] * s) == "pass":\n    pass',
    'claim(me, [1, 2], honest=[1], instead=["pass"] * s, how_many=(1, 2))',
    "p = pile([s])\nif 1 in p:\n    pass",
    "p = pile([s], seen_by=me)\nif p and len(p) == 1:\n    pass",
    "p = pile([s], seen_by=me)\nif draw(p):\n    pass",
    "p = pile([s], seen_by=me)\nshow(p)\nif 1 in p:\n    pass",
    "p = pile([s], seen_by=me)\nq = pile()\ndeal(p, q)\nif 1 in q:\n    pass",
    "p = pile([s], seen_by=me)\nq = pile()\nmove(p, q)\nif 1 in q:\n    pass",
    "p = pile([s], seen_by=me)\nfor k in p:\n    p.remove(k)",
    "p = pile([s, 1], seen_by=me)\nfor k in show([k for k in p if k > 0]):\n    p.remove(k)",
    'h = each(pile([1, 2], seen_by="others"))\nchoose(you, h[me])',
    "def best(a):\n    top = 0\n    for k in a:\n        if k > top:\n            top = k\n"
    "    return top\nif show(best([s, 0])):\n    pass",
    "def legal(a):\n    found = []\n    for k in a:\n        if k >= s:\n"
    "            found.append(k)\n    return found\nchoose(me, legal([0, 1]))",
    "def legal(a):\n    found = []\n    for k in a:\n        if k >= s:\n"
    "            found.append(k)\n    return found\n"
    "left = [0, 1]\nfor k in range(2):\n    left = legal(left)\n    choose(me, left)",
    "def legal(a):\n    if s:\n        return list(a)\n    return [1]\n"
    'options = legal([0, 1])\nchoose(me, options + ["pass"])',
    "def legal(a):\n    return [k for k in a if k >= s]\n"
    'options = legal([0, 1])\noptions.append("pass")\nchoose(me, options)',
    'options = [k for k in [0, 1] if k >= s]\noptions.append("pass")\nchoose(me, options)',
    "def reveal(n):\n    return show(n)\nif reveal(s):\n    pass",
    "def double(n):\n    return 2 * n\nx = double(s)\nif double(1):\n    pass",
    'say(f"{s}")',
]


def secret_script(lines):
    return f"{START}{lines}\nroll(2)\nwin(me)\n"


@pytest.fixture(params=["with the check before play", "on the machine alone"])
def play(request, monkeypatch):
    if "alone" in request.param:
        monkeypatch.setattr(Secrets, "check", lambda self: None)

    def play(lines):
        script = read_script.__wrapped__(secret_script(lines), Path("test.rules"))
        Machine(script, 2, {}).play(0, range(20))

    return play


@pytest.mark.parametrize("lines", WORKED_OUT)
def test_whatever_is_worked_out_from_a_secret_is_secret(play, lines):
    with pytest.raises(InputError, match=GIVEN_AWAY):
        play(f'{lines}\nif x:\n    tally("leaks")')


@pytest.mark.parametrize("lines", ACTED_ON)
def test_the_rules_cannot_act_on_a_secret(play, lines):
    with pytest.raises(InputError, match=GIVEN_AWAY):
        play(lines)


@pytest.mark.parametrize("lines", HARMLESS)
def test_a_harmless_script_is_played_and_gives_nothing_away(lines):
    views = Views(machine_for(secret_script(lines)))
    views.machine.play(0, range(20))
    views.search(Random(0), 4, 2)


SECRETIVE = [
    ("kuhn_poker", 2, {}),
    ("cheat", 3, {"ranks": 3}),
    ("liars_dice", 2, {"dice": 2}),
    ("liars_dice", 3, {"dice": 1}),
    ("mia", 3, {}),
    ("smugglers", 2, {"length": 12}),
    ("wolf", 5, {}),
]


@pytest.mark.parametrize("matches", [3, pytest.param(15, marks=pytest.mark.slow)])
@pytest.mark.parametrize(("game", "players", "chosen"), SECRETIVE)
def test_views_in_the_example_games(game, players, chosen, matches):
    views = Views(machine_for(GAMES[game], players, chosen), chosen, most_moves=30)
    views.search(Random(0), matches, 4)
    assert views.pairs > 3 * matches


def check_views(text):
    try:
        views = Views(machine_for(text, 2 + len(text) % 2), most_moves=25)
    except InputError:
        return
    views.search(Random(0), 2, 3)


@settings(max_examples=12, phases=[Phase.generate])
@given(scripts(careless=True))
def test_views_in_generated_scripts(text):
    check_views(text)


@pytest.mark.slow
@settings(max_examples=80, phases=[Phase.generate])
@given(scripts(careless=True) | scripts(secrets=True))
def test_views_in_many_generated_scripts(text):
    check_views(text)

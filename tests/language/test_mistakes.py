"""Every mistake gives its line, its cause and a fix."""

import pytest

from bgb_analyse.common.errors import InputError
from bgb_analyse.language.script import read_script
from tests.language.refusing import PATH, played, refused_before_play, refused_in_play, says, whole

HEADINGS = [
    ("", 1, "must start with", "game("),
    ("# A note\n\nx = 1", 3, "must start with", "game("),
    ("game(3, players=2)", 1, "title", "in quotes"),
    ('game("A", players=2, lie=1)', 1, "lie", "in quotes"),
    ('game("A")', 1, "`players` is missing", "game(title, players, lie, one_loser, "),
    ('game("A", players=0)', 1, "from 1 to 12", "players=(2, 4)"),
    ('game("A", players=13)', 1, "from 1 to 12", "players=(2, 4)"),
    ('game("A", players=(4, 2))', 1, "the fewest and the most", "players=(2, 4)"),
    ('game("A", players=(2, 3, 4))', 1, "the fewest and the most", "players=(2, 4)"),
    ('game("A", players=range(2, 5))', 1, "cannot work out `range(2, 5)`", "the value itself"),
]
# The line at fault is the last, unless another ends in `#`.
BEFORE_PLAY = [
    # Settings
    ('minutes = setting(1, "M", between=(1, 2))', "already has a setting", "another name"),
    ("n = setting(1, 2, between=(1, 2))", "what the setting is", "in quotes"),
    ('n = setting(True, "N", between=(0, 1))', "is a switch", "Leave out"),
    ('n = setting(1, "N", among=[1, "two"])', "mixes words and numbers", "one kind"),
    ('n = setting(1, "N")', "needs its range", "between=(1, 10)"),
    ('n = setting(0, "N", between=(1, 2))', "default outside its range", "inside it"),
    ('n = setting("c", "N", among=["a", "b"])', "default outside its range", "inside it"),
    ('n = setting([1], "N")', "must be a whole number", "True or False"),
    ('n = setting(1 + 1, "N", between=(1, 2))', "cannot work out `1 + 1`", "the value itself"),
    ('n = setting(True, "N")\nn = setting(True, "N")', "already a setting `n`", "Keep one"),
    ('n = setting(True, "N")\nn = 1', "`n` is a setting", "Copy it"),
    ('if True:\n    n = setting(True, "N")', "a line of its own", "no indent"),
    ('game("Again", players=2)', "first line alone", "Delete"),
    # What is not Python, and what Python has but the language lacks
    ("if True", "cannot be read", "colon"),
    ("x = [1, 2", "cannot be read", "brackets"),
    ("x = 1\n  y = 2", "cannot be read", "Indent"),
    ("x = 1\0", "no text", "Retype"),
    ("import random", "imports nothing", "roll"),
    ("from os import path", "imports nothing", "Delete"),
    ("class Card: pass", "no classes", "things("),
    ("f = lambda: 1", "no lambda", "def"),
    ("assert True", "no exceptions", "if"),
    ("raise 1", "no exceptions", "if"),
    ("def f():\n    global x", "cannot set a variable outside", "Return"),
    ("x = {1, 2}", "no sets", "list"),
    ("x = 1 / 2", "whole numbers", "//"),
    ("x = 1 & 2", "not & or |", "`and`"),
    ("x = 1 << 2", "lacks this operator", "**"),
    ("x = 1\ndel x", "no del", ".remove"),
    ("(x := 1)", "no :=", "line of its own"),
    ("x = [*players]", "spread", "+"),
    ("x: int = 1", "annotations", "name = value"),
    ("match 1: #\n    case 1: pass", "no match", "elif"),
    ("with players: pass", "lacks this part", "Use if"),
    ("async def f(): pass", "no async", "Delete"),
    ("x = 0.5", "whole numbers", "roll(10)"),
    ('x = b"a"', "no such value", "a word"),
    ("x = ...", "no such value", "a word"),
    ("if True:\n    def f(): pass", "top level", "Move"),
    ("def f(*items): pass", "no *, ** or @", "Name each"),
    ("x = __import__", "cannot reach into Python", "__"),
    ('if choose(players[0], ["call", "pass"]) == "cal": pass', 'can be "cal"', "`call`"),
    ('x = f"{1}"', "Only say", "plain word"),
    ("x = {**{1: 2}}", "cannot work out", "plainly"),
    ("x = 1 is 1", "only with None", "=="),
    # Names
    ("score = 1\nx = scores", "Nothing gives `scores`", "`score`"),
    ("x = call", "Nothing gives `call`", '"call"'),
    ("x = true", "Nothing gives `true`", "`True`"),
    ("x += 1", "`x` has no value yet", "earlier line"),
    ("n = 0\ndef f():\n    n += 1 #\nf()", "`n` has no value yet", "its own"),
    ("n = 0\ndef f():\n    n = 1 #\nf()", "does not change the `n` outside", "in a list"),
    ("new_round", "until it is called", "new_round(…)"),
    ("players = 2", "built in", "another name"),
    ("def f(players): return players #\nf(1)", "built in", "another name"),
    ("players.remove(players[0])", "cannot be changed by hand", "out(player)"),
    ("players[0] = 1", "cannot be changed", "each(0)"),
    ("players[0].score = 1", "cannot be changed", "each(0)"),
    ("x = [1]\nx[:1] = []", "slice cannot be set", "+"),
    ("x = 1\nx == 2", "`x == 2` does nothing", "use ="),
    ("x = things(rank=[1])[0].rnak", "No thing has a field `rnak`", "`rank`"),
    ("x = players[0].score", "No thing has a field `score`", ""),
    ("x = [1].pop", "No thing has a field `pop`", ".pop(…)"),
    # Calls
    ("rol(6)", "no function `rol`", "`roll`"),
    ("print(1)", "no function `print`", "say("),
    ("explode()", "no function `explode`", "def"),
    ("_claim_item(1)", "no function `_claim_item`", ""),
    ("[1].sort()", "no method `sort`", "sorted(items)"),
    ("[1].insert(0, 1)", "no method `insert`", "append"),
    ("[1][0](2)", "`[1][0]` is no function", "brackets"),
    ("roll(1, 6)", "too many values", "times=2"),
    ("len(1, 2)", "too many values", "len(items)"),
    ("roll(6, time=2)", "no `time`", "`times`"),
    ("roll(6, faces=2)", "`faces` is given twice", "roll(faces"),
    ("claim(players[0], [1])", "`honest` is missing", "claim(player, options, honest"),
    ("choose(players[0], [1], how_many=(1, 2, 3))", "how_many=(fewest, most)", ""),
    ("x = turns()", "head of a loop", "for player in turns()"),
    ("things([1, 2])", "Name each field", "rank="),
    ("n = roll(6)\nthings(rank=range(n))", "only from settings", "pick some out"),
    ("tally(1)", "letters and digits", 'tally("captures")'),
    ('say(f"{roll(6)}")', "may only tell", "line of its own"),
    (
        'def f():\n    a = [1]\n    say(f"{a.pop()}") #\n    return a\nx = f()',
        "may only tell",
        "own",
    ),
    ("def f(): pass\ndef f(): pass", "already a function `f`", "Rename"),
    ("def f(a=[]): pass", "A default must be", "None"),
    ("def f():\n    f() #\nf()", "`f` calls itself", "while"),
    ("break", "`break` is outside any loop", "indent"),
    ("def f():\n    continue #\nfor p in players:\n    f()", "outside any loop", "indent"),
    ("return", "outside any function", "win("),
    # Kinds
    ('x = "a" - 1', '`"a"` is a word, but - needs a number', "Check"),
    ("s = each(0)\nx = max(s)", "`s` is one value for each player", "for player in players"),
    ("p = pile()\np.append(1)", "`p` is a pile", ".add(item)"),
    ("p = pile()\nx = p[0]", "`p` is a pile", "sorted(p)"),
    ("x = []\nx.add(1)", "`x` is a list", ".append(item)"),
    ("x = [1]\ndraw(x)", "`x` is a list, but draw needs a pile", "pile(…)"),
    ("x = [1]\ndeal(x, pile())", "`x` is a list", "pile(…)"),
    ("x = [1]\ndeal(pile(), x)", "`x` is a list", "pile(…)"),
    ("most([1, 2])", "`[1, 2]` is a list, but most needs", "each"),
    ("d = {1: 2}\nd[1] = 3", "dictionary", "change"),
    ("p = pile()\np += [1]", "`p` is a pile", ".extend("),
    ("p = pile([1])\np.pop()", "`p` is a pile", "draw("),
    ("out(1)", "out needs a player", "players[0]"),
    ('choose(players[0], "go")', "is a word", '["go"]'),
    ("for n in 3: pass", "`3` is a number", "range(3)"),
    ("x = [0, 0]\nx[players[0]] = 1", "is a player, but `x` is a list", "each(…)"),
    ("s = each(0)\nx = s[0]", "`0` is a number", "needs a player"),
    ("x = players[0] == 1", "A player is no number", "players[0]"),
    ("x = players == players[0]", "A list is never a player", "`player in`"),
    # Secrets
    ('s = roll(6, seen_by="nobody")\nif s > 3: pass', "`s` is secret", "show(s)"),
    ('s = roll(6, seen_by="nobody")\nfor n in range(s): pass', "is secret", "show(range(s))"),
    ('p = roll(players, seen_by="nobody")\nwin(p)', "`p` is secret, and win", "show(p)"),
    ('s = roll(6, seen_by="nobody")\nx = s > 3 and roll(6)', "depends on a secret", "show(…)"),
]
IN_PLAY = [
    ('x = roll([1, "a"]) - 1', "is a word, but - needs a number", "Check"),
    ("x = None\ny = x + 1", "`x` is None", "Check"),
    ('x = [1][roll([0, "a"])]', "is a word, but `[1]` is a list", "needs a number"),
    ('x = sum([1, "a"])', "holds a word, which sum cannot take", "Check"),
    ("p = pile([[1]])", "`[[1]]` holds a list, which pile cannot take", "Check"),
    ("win([1])", "`[1]` holds a number, which win cannot take", "Check"),
    ("x = [1] + 1", "cannot join a number with a list", "square brackets"),
    ("x = [n for n in [1] if n in 3]", "`3` is a number, but `in` needs", "=="),
    ("if roll(2) == 1:\n    x = 1\ny = x", "`x` has no value yet", "earlier line"),
    ("if 0 > 1:\n    y = [1]\nroll(y); z = len(y) // len(y)", "`y` has no value yet", "earlier"),
    ("x = (things(a=[1]) + things(b=[2]))[1].a", "(b 2), which has no such field", "Check"),
    ('d = {"a": 1}\nx = d["b"]', '`d` has no entry for "b"', "`in` first"),
    ('x = max([1, "a"])', "ranked against another kind", "numbers with numbers"),
    ("x = [1, 2]\ny = x[2]", "`x` has no item at index 2", "start at 0"),
    ("x = [1, 2]\nx[-3] = 0", "`x` has no item at index -3", "start at 0"),
    ("x = [1]\nx.remove(2)", "`x` does not hold 2", "`in` first"),
    ("x = [1]\ny = x.index(2)", "`x` does not hold 2", "`in` first"),
    ("deck = pile()\ndraw(deck)", "`deck` is empty, so draw", "`if` first"),
    ("x = []\nx.pop()", "`x` is empty, so pop", "`if` first"),
    ("x = []\ny = min(x)", "`x` is empty, so min", "`if` first"),
    ("x = []\nroll(x)", "`x` is empty, so roll", "`if` first"),
    ("x = []\nwin(x)", "`x` is empty, so win", "`if` first"),
    ("a, b = [1, 2, 3]", "holds 3 items", "one for each name"),
    ("n = 0\nx = 1 // n", "`n` is 0, which //", "`if` first"),
    ("n = 0\nx = range(1, 5, n)", "`n` is 0, which range", "`if` first"),
    ("n = 0\nx = [1][::n]", "`n` is 0", "`if` first"),
    ("n = -1\nx = 2**n", "`n` is -1, too small for **", "`if` first"),
    ("n = 0\nroll(n)", "`n` is 0, too small for roll", "`if` first"),
    ("n = -1\nroll(6, times=n)", "`n` is -1, too small for roll", "`if` first"),
    ("n = -1\nroll(6, seconds=n)", "`n` is -1, too small for roll", "`if` first"),
    ("choose(players[1], [])", "Seat 2 has no option", '"pass"'),
    ("choose(players[1], [1], how_many=2)", "Seat 2 has no option", '"pass"'),
    ('roll(6, seen_by="me")', 'seen by "me"', '"nobody"'),
    ('pile([1], seen_by="owner")', 'seen by "owner"', "each(pile(…))"),
    ('s = roll(6, seen_by="nobody")\nchoose(players[0], [s, 1])', "hidden from seat 1", "show("),
    (
        'h = each(pile([1], seen_by="owner"))\nh[players[0]].add(roll(6, seen_by="nobody"))\n'
        "show(h[players[1]])\nif 1 in h[players[0]]: pass",
        "`1 in h[players[0]]` is secret",
        "show(1 in h[players[0]])",
    ),
    (
        'rows = [[], []]\nrows[roll([0, 1], seen_by="nobody")].append(1)',
        "A secret decides which list",
        "show(…)",
    ),
]


def line_at_fault(lines):
    lines = lines.split("\n")
    return 2 + next((n for n, line in enumerate(lines) if line.endswith("#")), len(lines) - 1)


@pytest.mark.parametrize(("text", "line", "cause", "fix"), HEADINGS)
def test_a_mistake_in_the_first_line(text, line, cause, fix):
    says(refused_before_play(text), line, cause, fix)


@pytest.mark.parametrize(("lines", "cause", "fix"), BEFORE_PLAY)
def test_a_mistake_that_is_seen_before_play(lines, cause, fix):
    says(refused_before_play(whole(lines)), line_at_fault(lines), cause, fix)


@pytest.mark.parametrize(("lines", "cause", "fix"), IN_PLAY)
def test_a_mistake_that_is_met_in_play(lines, cause, fix):
    says(refused_in_play(whole(lines)), line_at_fault(lines), cause, fix)


@pytest.mark.parametrize(
    ("line", "phrase"),
    [
        ("choose(players[0], [1, 2], how_many=range(1, 3))", "how_many"),
        ("claim(players[0], [1, 2], honest=None)", "None"),
        ("claim(players[0], [1, 2], honest=None, how_many=1)", "None"),
    ],
)
def test_a_wrong_value_for_a_choice(line, phrase):
    with pytest.raises(InputError) as caught:
        played(whole(line))
    says(caught.value, 2, phrase)


def test_a_mistake_in_a_function_names_the_line_that_called_it():
    error = refused_in_play(whole("def f(n):\n    return 1 // n\nf(roll(2))\nf(roll([0]))"))
    says(error, 3, "is 0")
    assert "reached from line 5" in str(error)


def test_running_off_the_end():
    says(refused_in_play('game("A", players=2)\nroll(6)\nroll(6)\n'), 3, "nobody has won", "lose()")


def test_lines_are_counted_from_the_top_of_the_file_that_holds_the_script():
    with pytest.raises(InputError) as caught:
        read_script(whole("x = y"), PATH, first_line=40)
    assert caught.value.line == 41


@pytest.mark.parametrize(
    "text",
    [
        "game(“Curly”, players=2)\nwin(players[−1])\n",
        '    game("Curly", players=2)\n    win(players[0])\n',
        '"""A note."""\r\ngame("Curly", players=2)\r\nwin(players[0])',
    ],
)
def test_text_from_a_word_processor_is_read(text):
    assert read_script(text, PATH).title == "Curly"

"""Spoil real scripts at random, and make up text."""

import ast
import re
from random import Random

from bgb_analyse.language.prelude import words
from tests.machine.generated import script
from tests.machine.lockstep import GAMES

_TOKEN = re.compile(r'\w+|"[^"\n]*"|\n *| +|.')
_PIECES = """
    if else elif for in while def return break continue pass not and or is None True lambda
    players seen_by= how_many= times= default= to= 0 -1 1000000000 5000 [] () {} "" "all" "owner"
    ( ) [ ] { } , : ; . = == += *= **= < + - * ** // % # \\ ' " f"{ f"{players!r:>{1}}" ... @ é ² “
    async await yield print .pop() .append( .rank [0] [::] players[0] each(0) pile() {1:2}
"""
_BLANKS = ["\n", "\n    ", "\t", "\r", "\f", "\0", "\ufeff", "\ud800", "\u2028", " "]
_ODD = [*words(), *_PIECES.split(), *_BLANKS]
_OF_EVERY_KIND = """
    None 0 -1 5000 1000000000 True [] [[]] [None] "" "all" "owner" "nobody" players players[0]
    {} {1:[2]} each(0) each([]) each(pile()) pile() pile([1,None]) things(rank=[1]) range(5000)
    things(rank=[1])[0] roll([1,None,[2],players,each(0),{1:2},pile(),"all",players[0]])
    roll([0,None,[],players[0]],seen_by="nobody") roll([None,1,[1]],seen_by=players[0])
"""
_VALUES = _OF_EVERY_KIND.split()
_AUDIENCES = ['"all"', '"all"', '"nobody"', "players[0]"]


def _tokens_changed(text, rng):
    tokens = _TOKEN.findall(text)
    for _ in range(rng.choice([1, 1, 2, 4])):
        at = rng.randrange(len(tokens))
        tokens[at : at + rng.randint(0, 2)] = rng.choices(rng.choice([_ODD, tokens]), k=1)
    return "".join(tokens)


def _lines_changed(text, rng):
    lines = text.split("\n")
    line = lines.pop(rng.randrange(1, len(lines)))
    for _ in range(rng.randint(0, 2)):
        at = rng.randrange(1, len(lines))
        lines.insert(at, re.match(" *", lines[at])[0] + line.strip())
    return "\n".join(lines)


def _values_changed(text, rng):
    """Still Python, so that it gets past the parser, and often past the checker."""
    lines = text.split("\n")
    nodes = [node for node in ast.walk(ast.parse(text)) if isinstance(node, ast.expr)]
    node, other = (rng.choice([each for each in nodes if each.lineno > 1]) for _ in range(2))
    old, new = ast.unparse(node), rng.choice([ast.unparse(other), *rng.sample(_VALUES, 2)])
    new = rng.choice([new, f"{new} if roll(3) == 1 else {old}", f"[{old}, {new}][roll(2) - 1]"])
    line = lines[node.lineno - 1]
    lines[node.lineno - 1] = f"{line[: node.col_offset]}({new}){line[node.end_col_offset :]}"
    return "\n".join(lines)


def _made_up(text, rng):
    return 'game("A", players=2)\n' * rng.randint(0, 1) + " ".join(
        rng.choices(_ODD, k=rng.randint(1, 9))
    )


def _any_word_on_any_value(text, rng):
    def value(depth):
        if not depth or rng.random() < 0.4:
            return rng.choice([*_VALUES, *["x", "y"] * 6])
        name = rng.choice([word for word in words() if not word.endswith(("_several", "_item"))])
        most = len(words()[name].args.args)
        count = rng.randint(most - len(words()[name].args.defaults), most)
        given = [value(depth - 1) for _ in range(max(count, 1))]
        a, b = given[0], value(depth - 1)
        call = f"({a}).{name[1:]}({', '.join(given[1:])})" if name[0] == "_" else None
        others = [f"({a})[{b}]", f"({a})[{b}:]", f"({a}).rank", f"[k for k in {a} if k in {b}]"]
        others += [f"({a} {sign} {b})" for sign in ("+", "*", "<", "==", "in", "or")]
        return rng.choice(others) if rng.random() < 0.3 else call or f"{name}({', '.join(given)})"

    anything = f"roll([{', '.join(rng.sample(_VALUES, 4))}], seen_by={rng.choice(_AUDIENCES)})"
    forms = ["x = {}", "y = {}", "x += {}", "x[y] = {}", "for y in {}: roll(2)"]
    lines = [rng.choice(forms).format(value(rng.randint(1, 2))) for _ in range(rng.randint(1, 2))]
    start = ['game("A", players=2)', "things(rank=[])", f"x = {anything}", f"y = {anything}"]
    return "\n".join([*start, *lines, "roll(2)", "show([x, y])", "win(players)"])


_WAYS = [_tokens_changed, _lines_changed, _values_changed, _values_changed, _made_up]


def spoilt(seed):
    rng = Random(seed)
    text = script(rng, secrets=True) if seed % 16 == 0 else rng.choice(list(GAMES.values()))
    return rng.choice([*_WAYS, *[_any_word_on_any_value] * 4])(text, rng)

"""The built-in words, declared in the language itself.

One whose body is `...` is the instruction of that name, or is compiled by `calls.py`. A name with
an underscore in front is a method, or a part of another word.
"""

import ast
from functools import cache

from bgb_analyse.language.syntax import mistake, nearest

_SOURCE = """
def game(title, players, lie="", one_loser=False, ask_the_out=False, narrated=False): ...
def setting(default, help, between=None, among=()): ...

def len(items): ...
def sum(items): ...
def min(items, default=...): ...
def max(items, default=...): ...
def any(items): ...
def all(items): ...
def sorted(items, reverse=False): ...
def list(items=[]): ...
def range(start, stop=None, step=1): ...

def _append(whole, item): ...
def _add(whole, item): ...
def _extend(whole, more): ...
def _pop(whole, index=-1): ...
def _remove(whole, item): ...
def _index(items, item): ...
def _count(items, item): ...
def _clear(whole): ...

def after(player): ...
def before(player): ...
def others(player): ...
def around(player): ...
def each(value): ...
def things(): ...
def pile(items=[], seen_by="all"): ...
def roll(faces, *, times=None, seen_by="all", seconds=None): ...
def draw(pile, seen_by="all", seconds=None): ...
def choose(player, options, how_many=None, seen_by="all", seconds=None, usually=None): ...
def claim(
    player, options, honest, instead=[], how_many=None, seen_by="all", seconds=None, usually=None
): ...
def _claim_item(player, options, honest, instead, seen_by, seconds, usually): ...
def show(value, to="all"): ...
def turns(first=None): ...
def turn(player): ...
def miss_turn(player): ...
def new_round(): ...
def out(player): ...
def win(winners, side=None): ...
def lose(): ...
def nobody_wins(): ...
def tally(name, amount=1): ...
def say(text): ...

def abs(number):
    return 0 - number if number < 0 else number + 0

def most(counter):
    best = max(counter[player] for player in players)
    return [player for player in players if counter[player] == best]

def least(counter):
    best = min(counter[player] for player in players)
    return [player for player in players if counter[player] == best]

def neighbours(rows, columns, diagonals=False):
    return [
        [
            (row + down) * columns + column + right
            for down in [-1, 0, 1]
            for right in [-1, 0, 1]
            if (down or right) and (diagonals or not down or not right)
            if 0 <= row + down < rows and 0 <= column + right < columns
        ]
        for row in range(rows)
        for column in range(columns)
    ]

def lines(rows, columns, length, diagonals=True):
    return [
        [(row + down * step) * columns + column + right * step for step in range(length)]
        for down, right in [(0, 1), (1, 0), (1, 1), (1, -1)]
        if diagonals or not down or not right
        for row in range(rows - down * (length - 1))
        for column in range(columns)
        if 0 <= column + right * (length - 1) < columns
    ]

def deal(source, to, count=1):
    while count > 0 and source:
        to.add(draw(source, seen_by="nobody", seconds=0))
        count = count - 1

def move(source, to):
    items = list(source)
    source.clear()
    to.extend(items)

def _usual_size(usually, instead):
    if usually is None or usually in instead:
        return usually
    return [move for move in usually if move in instead] or len(usually)

def _usual_items(usually, instead, picked):
    if usually is None or usually in instead:
        return None
    return [item for item in usually if picked.count(item) < list(usually).count(item)]

def _choose_several(player, options, fewest, most, seen_by, seconds, usually):
    rest = list(options)
    sizes = range(max(fewest - 0, 0), min(most, len(rest)) + 1)
    size = choose(player, sizes, seconds=seconds, usually=_usual_size(usually, []))
    picked = []
    while len(picked) < size:
        picked.append(choose(player, rest, None, seen_by, 0, _usual_items(usually, [], picked)))
        rest.remove(picked[-1])
    return picked

def _claim_several(player, options, honest, instead, fewest, most, seen_by, seconds, usually):
    rest = list(options)
    true = len([item for item in rest if item in honest])
    sizes = range(max(fewest - 0, 0), min(most, len(rest)) + 1)
    size = claim(
        player, sizes, range(true + 1), instead, None, "all", seconds, _usual_size(usually, instead)
    )
    if show(size in instead):
        return size
    picked = []
    while len(picked) < size:
        # A claim is one lie at most, counted when it can no longer be honest.
        lied = size > true or any(item not in honest for item in picked)
        picked.append(_claim_item(
            player, rest, rest if lied else honest, [], seen_by, 0,
            _usual_items(usually, instead, picked),
        ))
        rest.remove(picked[-1])
    return picked
"""
_TOO_MANY = {
    "roll": "Write roll(6) for one die, or roll(6, times=2) for two.",
    "say": 'Write say(f"{player} takes {count}").',
}
_BY_KEY = " Use most(score) or least(score), or rank pairs such as (value, item)."


@cache
def words() -> dict[str, ast.FunctionDef]:
    """Every built-in word, by name."""
    tree = ast.parse(_SOURCE)
    for node in ast.walk(tree):
        vars(node).pop("lineno", None)  # a mistake is blamed on the line that uses the word
    return {word.name: word for word in tree.body if isinstance(word, ast.FunctionDef)}


def word_named(name: str) -> ast.FunctionDef:
    """One built-in word."""
    return words()[name]


def parameters(function: ast.FunctionDef) -> list[str]:
    """The names of all that a function takes, in order."""
    taken = function.args
    return [each.arg for each in (*taken.posonlyargs, *taken.args, *taken.kwonlyargs)]


def bind(function: ast.FunctionDef, call: ast.Call, *first: ast.expr) -> dict[str, ast.expr]:
    """What each parameter is given: in the order of the call, and then the defaults."""
    names, taken = parameters(function), function.args
    usage = f"{function.name.lstrip('_')}({', '.join(names[len(first) :])})"
    ordered = names[: len(names) - len(taken.kwonlyargs)]
    plainly = f"Write {usage}, with any list in [ ]."
    if len(first) + len(call.args) > len(ordered):
        raise mistake(
            call, f"This gives too many values. {_TOO_MANY.get(function.name) or plainly}"
        )
    given = dict(zip(ordered, (*first, *call.args), strict=False))
    for keyword in call.keywords:
        if (name := str(keyword.arg)) not in names:
            fix = _BY_KEY if name == "key" else nearest(name, names)
            raise mistake(call, f"There is no `{name}` in {usage}.{fix}")
        if given.setdefault(name, keyword.value) is not keyword.value:
            raise mistake(call, f"`{name}` is given twice. Write {usage}.")
    defaults = [*[None] * (len(ordered) - len(taken.defaults)), *taken.defaults, *taken.kw_defaults]
    for name, default in zip(names, defaults, strict=True):
        if not (value := given.get(name, default)):
            raise mistake(call, f"`{name}` is missing. Write {usage}.")
        given[name] = value
    return given

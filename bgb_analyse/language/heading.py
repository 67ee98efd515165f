"""What a script declares: its `game` line and its settings."""

import ast
from dataclasses import dataclass
from typing import Any

from bgb_analyse.common import limits
from bgb_analyse.language.prelude import bind, word_named
from bgb_analyse.language.syntax import mistake, quoted

_TAKEN = ("model", "preset", "players", "minutes", "require", "table", "pace")
_GAME = 'game("My game", players=(2, 4))'


class Pairs(tuple[tuple[int, int], ...]):
    """The entries of a dictionary."""


@dataclass(frozen=True)
class ScriptSetting:
    """A number, switch, word or table of numbers that can be set from outside the script."""

    name: str
    default: int | bool | str | Pairs
    help: str
    between: tuple[int, int | str] | None
    """For a table, the most may be the name of another setting."""
    among: tuple[int | str, ...]
    line: int

    @property
    def is_table(self) -> bool:
        """Whether it is a dictionary from numbers to numbers."""
        return isinstance(self.default, Pairs)


def called(node: ast.AST, name: str) -> ast.Call | None:
    """The node, if it is a call of this word."""
    match node:
        case ast.Call(func=ast.Name(id=found)) if found == name:
            return node
    return None


def read_game(first: ast.stmt) -> tuple[str, range, str, bool, bool, bool]:
    """The title, the table sizes, what a lie is, and its three switches."""
    if not isinstance(first, ast.Expr) or not (call := called(first.value, "game")):
        raise mistake(first, f"A script must start with a line like {_GAME}.")
    given = _literals(call, "game")
    if not isinstance(given["title"], str) or not isinstance(given["lie"], str):
        raise mistake(call, f"The title and the lie must be words in quotes, as in {_GAME}.")
    match given["players"] if isinstance(given["players"], tuple) else (given["players"],) * 2:
        case (int(fewest), int(most)) if 1 <= fewest <= most <= limits.PLAYERS:
            switches = bool(given["one_loser"]), bool(given["ask_the_out"]), bool(given["narrated"])
            return given["title"], range(fewest, most + 1), given["lie"], *switches
    raise mistake(
        call,
        f"players must be a number from 1 to {limits.PLAYERS}, or the fewest and the most, "
        f"as in {_GAME}.",
    )


def read_setting(statement: ast.stmt, first_line: int) -> ScriptSetting | None:
    """The setting that a line of the top level declares, if it declares one."""
    match statement:
        case ast.Assign(targets=[ast.Name(id=name)], value=value) if call := called(
            value, "setting"
        ):
            given = _literals(call, "setting")
        case _:
            return None
    if name in _TAKEN:
        raise mistake(call, f"Every game already has a setting `{name}`. Choose another name.")
    if not isinstance(given["help"], str):
        raise mistake(call, 'Say what the setting is in quotes, as in setting(3, "Lives each", …).')
    if why := _why_unsettable(given["default"], given["between"], given["among"]):
        raise mistake(call, f"The setting `{name}` {why}")
    line = statement.lineno + first_line - 1
    return ScriptSetting(name, line=line, **given)


def _why_unsettable(default: Any, between: Any, among: Any) -> str:
    match default, between, among:
        case Pairs(), (int(), int() | str()), () if all(
            type(number) is int for pair in default for number in pair
        ):
            return ""
        case Pairs(), _, _:
            return "is a table, so it needs whole numbers, and between=(least, most) for them."
        case bool(), None, ():
            return ""
        case bool(), _, _:
            return "is a switch, so it is True or False. Leave out between and among."
        case int(), (int(least), int(most)), () if least <= default <= most:
            return ""
        case int() | str(), None, (_, *_) if default in among:
            alike = all(type(each) is type(default) for each in among)
            return "" if alike else "mixes words and numbers. List only one kind in among."
        case int() | str(), None, ():
            return 'needs its range: between=(1, 10) for a number, or among=["this", "that"].'
        case int() | str(), _, _:
            return (
                "has a default outside its range. Give either between=(least, most) or among=[…], "
                "with the default inside it."
            )
    return "must be a whole number, a word in quotes, a dictionary, True or False."


def _literals(call: ast.Call, word: str) -> dict[str, Any]:
    """These are read before the script runs, so nothing in them can be worked out."""
    given = bind(word_named(word), call)
    match given:
        case {"default": ast.Dict(), "between": ast.Tuple(elts=[least, ast.Name(id=most)])}:
            given["between"] = ast.Tuple([least, ast.Constant(most)])
    return {name: _literal(node, word) for name, node in given.items()}


def _literal(node: ast.expr, word: str) -> Any:
    match node:
        case ast.Constant(value=value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int(number))):
            return -number
        case ast.List(elts=items) | ast.Tuple(elts=items):
            return tuple(_literal(item, word) for item in items)
        case ast.Dict(keys=keys, values=items) if all(keys):
            pairs = zip(filter(None, keys), items, strict=True)
            return Pairs((_literal(key, word), _literal(item, word)) for key, item in pairs)
    raise mistake(node, f"{word}(…) cannot work out `{quoted(node)}`. Write the value itself.")

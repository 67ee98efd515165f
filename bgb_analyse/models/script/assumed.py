"""Which of a script's names say how people play, and not what the rules are."""

import ast
from collections import defaultdict
from collections.abc import Mapping

_OF_PEOPLE = ("seconds", "usually")
_HARMLESS = ("abs", "len", "max", "min", "range", "roll", "sorted", "sum")
"""Calls that change nothing but the name that takes their value."""

_RULES, _PEOPLE = "the rules", "the people"  # no script can have these names


def paces_and_habits(tree: ast.Module) -> set[str]:
    """The names that reach only `seconds=` or `usually=`, if by way of variables and functions."""
    reads: dict[str, set[str]] = defaultdict(set)
    waiting: list[tuple[ast.AST, str]] = [(tree, _RULES)]
    while waiting:
        node, reader = waiting.pop()
        match node:
            case ast.Name(id=name, ctx=ast.Load()):
                reads[reader].add(name)
            case ast.keyword(arg=word) if word in _OF_PEOPLE:
                reader = _PEOPLE
            case ast.FunctionDef(name=name):
                reader = name
            case ast.Assign(targets=[ast.Name(id=name)], value=value) if _is_harmless(value):
                reader = name
        waiting += ((child, reader) for child in ast.iter_child_nodes(node))
    return _reached(_PEOPLE, reads) - _reached(_RULES, reads)


def _is_harmless(value: ast.expr) -> bool:
    calls = (node.func for node in ast.walk(value) if isinstance(node, ast.Call))
    return all(isinstance(call, ast.Name) and call.id in _HARMLESS for call in calls)


def _reached(start: str, reads: Mapping[str, set[str]]) -> set[str]:
    reached, waiting = set[str](), [start]
    while waiting:
        new = reads.get(waiting.pop(), set()) - reached
        reached |= new
        waiting += new
    return reached

"""Catch a misspelt word in `usually=`, which in play would only be passed over."""

import ast
from collections.abc import Iterator, Mapping

from bgb_analyse.language.syntax import mistake, nearest


def check_spelling(given: Mapping[str, ast.expr]) -> None:
    """Where a choice spells out all its options, its habit may name no other word."""
    offered: list[ast.expr] = []
    for options in (given[key] for key in ("options", "instead") if key in given):
        offered += _parts(options)
    if all(isinstance(option, ast.Constant) for option in offered):
        words = [word for option in offered if (word := _word(option))]
        for move in _parts(given["usually"]):
            if (word := _word(move)) and word not in words:
                fix = nearest(word, words) or " Add it to them, or name one of them."
                raise mistake(move, f'`usually` names "{word}", which is not an option.{fix}')


def _word(node: ast.expr) -> str | None:
    return node.value if isinstance(node, ast.Constant) and isinstance(node.value, str) else None


def _parts(node: ast.expr) -> Iterator[ast.expr]:
    """The expressions that may end up as this one's value, or among its items."""
    match node:
        case ast.List(elts=parts) | ast.Tuple(elts=parts):
            pass
        case ast.IfExp(body=one, orelse=other) | ast.BinOp(left=one, right=other):
            parts = [one, other]
        case _:
            yield node
            return
    for part in parts:
        yield from _parts(part)

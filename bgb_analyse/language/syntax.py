"""Parse a script, and refuse the parts of Python that the language lacks."""

import ast
import re
import textwrap
import warnings
from collections.abc import Iterator
from difflib import get_close_matches
from functools import cache

from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError

TOO_DEEP = (
    f"This nests more than {limits.SCRIPT_DEPTH} deep. Work out its parts on lines of their own, "
    "or put a long run of elifs in a dictionary."
)

_STRAIGHT = str.maketrans("“”„‘’−\N{NO-BREAK SPACE}", '"""\'\'- ')

_LACKING: dict[type | tuple[type, ...], str] = {
    (ast.Import, ast.ImportFrom): "A script imports nothing, since all its words are built in. "
    "Delete this line, and get chance from roll or draw.",
    ast.ClassDef: "A script has no classes. For cards or tiles, use things(rank=…, suit=…).",
    ast.Lambda: "A script has no lambda. Use a comprehension, or a function made with def.",
    (ast.Try, ast.TryStar, ast.Raise, ast.Assert): "A script has no exceptions. Test with an if.",
    (ast.Global, ast.Nonlocal): "A function cannot set a variable outside it. Return the new "
    "value, or keep it in a list or an each.",
    (ast.Set, ast.SetComp): "A script has no sets. Use a list, in square brackets.",
    ast.Div: "A script has only whole numbers. Divide with //, which rounds down.",
    (ast.BitAnd, ast.BitOr): "Write `and` or `or` here, and not & or |.",
    (ast.BitXor, ast.LShift, ast.RShift, ast.Invert, ast.MatMult): "A script lacks this operator. "
    "It has + - * // % and **.",
    ast.Delete: "A script has no del. Take an item out with .remove(item) or .pop(index).",
    ast.NamedExpr: "A script has no :=. Set the variable on a line of its own.",
    ast.Starred: "A script cannot spread a list with *. Join lists with +.",
    ast.AnnAssign: "A script has no type annotations. Write name = value.",
    ast.Match: "A script has no match. Use if and elif.",
    (ast.With, ast.Yield, ast.YieldFrom, ast.Await): "A script lacks this part of Python. "
    "Use if, for, while and def.",
    (ast.AsyncFor, ast.AsyncWith, ast.AsyncFunctionDef): "A script has no async. Delete the word.",
}


def mistake(node: ast.AST, message: str) -> InputError:
    """An error at a line of the script, which is counted from its own first."""
    return InputError(message, line=getattr(node, "lineno", None))


def quoted(node: ast.AST) -> str:
    """A part of the script, short enough for a message."""
    text = ast.unparse(node).partition("\n")[0].replace("'", '"')
    return text if len(text) <= 60 else text[:57] + "..."


def nearest(name: str, known: list[str]) -> str:
    """A sentence that offers the name that was probably meant, if there is one."""
    likely = [word for word in known if len(word) <= 30][:500]
    found = get_close_matches(name[:30].lower(), likely, n=1, cutoff=0.7)
    return f" Did you mean `{found[0]}`?" if found else ""


def parse(
    text: str, most_letters: int = limits.SCRIPT_LETTERS
) -> tuple[ast.Module, list[ast.Call]]:
    """The script's tree, and every call in it."""
    if len(text) > most_letters:
        raise InputError(f"The script is over {most_letters:,} characters. Shorten it.")
    if odd := re.search("[\0\ud800-\udfff]", text):
        line = text.count("\n", 0, odd.start()) + 1
        raise InputError("This line holds a character that is no text. Retype it.", line=line)
    try:
        try:
            tree = _python(text)
        except SyntaxError:  # as typed in a word processor, or pasted with an indent
            tree = _python(textwrap.dedent(text.translate(_STRAIGHT)))
    except SyntaxError as error:
        raise InputError(_explained(error), line=error.lineno or 1) from None
    except (RecursionError, MemoryError):
        longest = max(lines := text.split("\n"), key=len)
        raise InputError(TOO_DEEP, line=lines.index(longest) + 1) from None
    nodes = list(_checked_nodes(tree))
    _check_words(nodes)
    return tree, [node for node in nodes if isinstance(node, ast.Call)]


def _python(text: str) -> ast.Module:
    with warnings.catch_warnings(action="ignore"):
        return ast.parse(text)


def _explained(error: SyntaxError) -> str:
    cause = re.sub(r" (?:\(detected at|on) line \d+\)?", "", error.msg).rstrip(".")
    cause = cause.replace(" or ':='", "").partition("; use sys.")[0]
    if isinstance(error, IndentationError):
        fix = "Indent the lines under an if, for, while or def alike, by four spaces."
    else:
        fix = "Check its brackets, quotes and commas, and the colon after if, for, while or def."
    return f"This line cannot be read: {cause[:200]}{'.' * (not cause.endswith('?'))} {fix}"


def _checked_nodes(tree: ast.Module) -> Iterator[ast.AST]:
    waiting: list[tuple[ast.AST, ast.AST, int]] = [(tree, tree, 0)]
    while waiting:
        node, place, depth = waiting.pop()
        place = node if hasattr(node, "lineno") else place
        if depth > limits.SCRIPT_DEPTH:
            raise mistake(place, TOO_DEEP)
        if why := _why_not(node, depth):
            raise mistake(place, why)
        yield node
        waiting += [(child, place, depth + 1) for child in ast.iter_child_nodes(node)][::-1]


def _why_not(node: ast.AST, depth: int) -> str:
    match node:
        case ast.Constant(value=int() as number) if number > limits.SCRIPT_NUMBER:
            return f"This number is over the limit of {limits.SCRIPT_NUMBER:,}. Use a smaller one."
        case ast.Constant(value=float()):
            return "A script has only whole numbers. For a chance of 0.3, write roll(10) <= 3."
        case ast.Constant(value=value) if not isinstance(value, int | str | None):
            return "A script has no such value. Use a whole number, a word, True, False or None."
        case ast.FunctionDef(args=ast.arguments(vararg=None, kwarg=None), decorator_list=[]):
            return "" if depth == 1 else "Move this def out to the top level, with no indent."
        case ast.FunctionDef() | ast.keyword(arg=None):
            return "A script has no *, ** or @ for functions. Name each value."
        case ast.Name(id=name) if name.startswith("__"):
            return "A script cannot reach into Python. Use a name that does not start with __."
    return _why_lacking(type(node).__name__)


@cache
def _why_lacking(name: str) -> str:
    kind = getattr(ast, name)
    return next((why for kinds, why in _LACKING.items() if issubclass(kind, kinds)), "")


def _check_words(nodes: list[ast.AST]) -> None:
    """A misspelt word in a comparison would silently make another game."""
    compared = {
        side
        for node in nodes
        if isinstance(node, ast.Compare)
        for side in (node.left, *node.comparators)
    }
    words = {n: n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    offered = {word for node, word in words.items() if node not in compared}
    labels = {
        part
        for node in nodes
        if isinstance(node, ast.Call) and getattr(node.func, "id", "") in ("game", "say", "tally")
        for part in node.args
    }
    likely = sorted({words[node] for node in words.keys() - compared - labels})
    strangers = [node for node, word in words.items() if word not in offered]
    for node in strangers[: limits.SCRIPT_NAMES]:
        if hint := nearest(words[node], likely):
            raise mistake(node, f"Nothing in the script can be {quoted(node)}.{hint}")

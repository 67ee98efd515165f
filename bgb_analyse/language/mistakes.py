"""What a script did wrong, in a designer's words. The checker and the machine share them."""

import ast
from enum import IntEnum, auto

from bgb_analyse.common import limits
from bgb_analyse.language.flow import members
from bgb_analyse.language.instructions import (
    ANY,
    CHOICES,
    DICT,
    EACH,
    LIST,
    NONE,
    NUMBER,
    PILE,
    PLAYER,
    WORD,
    Instruction,
    Kind,
    Op,
)
from bgb_analyse.language.syntax import quoted


class Mistake(IntEnum):
    """Each is blamed on one operand of an instruction."""

    WRONG_KIND = auto()
    WRONG_INDEX = auto()
    WRONG_ITEM = auto()
    MISMATCH = auto()
    NOT_A_LIST = auto()
    NO_VALUE = auto()
    NO_FIELD = auto()
    NO_KEY = auto()
    NO_ORDER = auto()
    OUT_OF_RANGE = auto()
    NOT_IN_IT = auto()
    EMPTY = auto()
    UNPACKING = auto()
    ZERO = auto()
    NEGATIVE = auto()
    NO_WEIGHTS = auto()
    NO_OPTION = auto()
    IS_OUT = auto()
    NO_AUDIENCE = auto()
    NO_WINNER = auto()
    NOT_SHOWN = auto()
    NOT_KNOWN = auto()
    HABIT_NOT_KNOWN = auto()
    UNDER_A_SECRET = auto()
    WHICH_IS_SECRET = auto()
    FIXED = auto()
    NUMBER_TOO_LARGE = auto()
    TOO_MANY_ITEMS = auto()
    TOO_DEEP = auto()
    TOO_MUCH_MEMORY = auto()
    ASKS_NOTHING = auto()
    TOO_MUCH_WORK = auto()


OWN_NAMES = (
    "A name that a function sets is its own, whatever is outside it. To change a shared value, "
    "return the new one, or keep it in a list: pot = [0], and then pot[0] += 1."
)

_KINDS = {
    Kind.NUMBER: "a number",
    Kind.NONE: "None",
    Kind.WORD: "a word",
    Kind.PLAYER: "a player",
    Kind.THING: "a thing",
    Kind.LIST: "a list",
    Kind.PILE: "a pile",
    Kind.EACH: "one value for each player",
    Kind.DICT: "a dictionary",
}
_DOING = {
    **dict.fromkeys((Op.PLUS, Op.GROW), "+"),
    Op.MINUS: "-",
    Op.PRODUCT: "*",
    Op.QUOTIENT: "//",
    Op.REMAINDER: "%",
    Op.POWER: "**",
    **dict.fromkeys((Op.COMPARE, Op.JUMP_IF_COMPARE), "a comparison"),
    **dict.fromkeys((Op.JUMP_IF, Op.NOT), "a condition"),
    **dict.fromkeys((Op.FIRST, Op.NEXT, Op.SNAPSHOT, Op.SIFT), "a for"),
    **dict.fromkeys((Op.INDEX, Op.STORE, Op.SLICE), "[ ]"),
    **dict.fromkeys((Op.TURN_FROM, Op.TURN_AFTER), "turns"),
    Op.FIELD: "a field",
    Op.FIND: "index",
    Op.UNPACK: "unpacking",
    Op.IN: "`in`",
    **dict.fromkeys((Op.NEW_PILE, Op.NEW_EACH_PILE), "pile"),
    Op.CLAIM_ITEM: "claim",
    Op.NEW_DICT: "a dictionary",
    Op.NEW_EACH: "each",
    Op.COPY: "list",
}
_OF_AN_EACH = ("most", "least")
_INSTEAD = {
    (Op.APPEND, PILE): "Use .add(item).",
    (Op.GROW, PILE): "Use .add(item) or .extend(items).",
    (Op.POP, PILE): "Use draw({}), or .remove(item).",
    (Op.ADD, LIST): "Use .append(item).",
    (Op.SNAPSHOT, NUMBER): "Write range({}).",
    (Op.PLUS, WORD): 'To join words in a replay, write say(f"…").',
    (Op.PLUS, PLAYER): 'The next player is after({}). In a replay, write say(f"…").',
}
_TO_GET = {
    PILE: "Make it with pile(…).",
    EACH: "Make it with each(…).",
    PLAYER: "Give one such as players[0], or the one from `for player in turns()`.",
}
_MESSAGES = {
    Mistake.WRONG_ITEM: "{it} holds {kind}, which {doing} cannot take. Check what is put in it.",
    Mistake.MISMATCH: "{doing} cannot join a number with a list, or multiply two lists. To add one "
    "item to a list, put it in square brackets.",
    Mistake.NOT_A_LIST: "{it} is {kind}, but `in` needs a list or a pile. Compare with ==.",
    Mistake.NO_VALUE: "{it} has no value yet. Give it one on an earlier line.",
    Mistake.NO_FIELD: "This reads a field of {value}, which has no such field. "
    "Check what can be in {it}.",
    Mistake.NO_KEY: "{it} has no entry for {value}. Add one, or test with `in` first.",
    Mistake.NO_ORDER: "Here {kind} is ranked against another kind of value, or has no order. "
    "Rank numbers with numbers, and things with things.",
    Mistake.OUT_OF_RANGE: "{it} has no item at index {value}. Indexes start at 0, and must be "
    "less than its len.",
    Mistake.NOT_IN_IT: "{it} does not hold {value}. Test with `in` first.",
    Mistake.EMPTY: "{it} is empty, so {doing} has nothing to take. Test it with an `if` first, and "
    "say what happens then.",
    Mistake.UNPACKING: "{it} holds {value} items, and not one for each name. Match the two.",
    Mistake.ZERO: "{it} is 0, which {doing} cannot take. Test it with an `if` first.",
    Mistake.NEGATIVE: "{it} is {value}, too small for {doing}. Test it with an `if` first.",
    Mistake.NO_WEIGHTS: "To roll {it}, give each face a whole number for its weight, with none "
    "below 0 and some above, and leave out `times`.",
    Mistake.NO_OPTION: '{value} has no option to pick from. Offer one such as "pass", or test '
    "the options with an `if` first.",
    Mistake.IS_OUT: "{value} is out, and so cannot choose. Test `{text} in players` first.",
    Mistake.NO_AUDIENCE: 'Nothing can be seen by {value} here. Write "all", "nobody", a player or '
    'a list of players; "owner" and "others" go only in each(pile(…)).',
    Mistake.NO_WINNER: "The script has run to its end, and nobody has won. End every match with "
    "win(…) or lose().",
    Mistake.NOT_SHOWN: "{it} is secret, and {doing} may act only on what has been shown. Write "
    "show({text}) to make it known.",
    Mistake.NOT_KNOWN: "{it} is hidden from {value}, who must choose by it. Offer only what they "
    "can see, take an item blind with draw, or first write show({text}, to=that player).",
    Mistake.HABIT_NOT_KNOWN: "`usually` depends on something that is hidden from {value}, whose "
    "habit it is. Work it out from what they can see.",
    Mistake.UNDER_A_SECRET: "Whether this happens depends on a secret, which it would give away. "
    "Put show(…) round the condition.",
    Mistake.WHICH_IS_SECRET: "A secret decides which list or pile {it} is, so changing it would "
    "give that away. Put show(…) round the secret, or change a copy made with list(…).",
    Mistake.FIXED: "{it} cannot be changed. Change a copy made with list(…).",
    Mistake.NUMBER_TOO_LARGE: f"A number here passes the limit of {limits.SCRIPT_NUMBER:,}. "
    "Cap it with min(…), or count in larger units.",
    Mistake.TOO_MANY_ITEMS: f"This makes more than {limits.SCRIPT_ITEMS:,} items, which is the "
    "limit. Keep a count in place of a list, or split a large choice into two.",
    Mistake.TOO_DEEP: f"Lists here nest over {limits.SCRIPT_DEPTH} deep, or one holds itself. "
    "Keep them flat.",
    Mistake.TOO_MUCH_MEMORY: f"The match's lists hold over {limits.SCRIPT_MEMORY:,} items, which "
    "is the limit. Keep only what the rules still need.",
    Mistake.ASKS_NOTHING: f"The script took {limits.SCRIPT_STEPS:,} steps with no throw or "
    "choice, so this loop may never end. Give it a way out, or a roll or a choose.",
    Mistake.TOO_MUCH_WORK: f"One match took over {limits.SCRIPT_MATCH_STEPS:,} steps, which is the "
    "limit. See that matches end, and work out less in each turn.",
}


def described(
    mistake: Mistake, step: Instruction, source: ast.expr | None, value: str = "", kind: int = 0
) -> str:
    """The message. `source` is the operand to blame, and `value` what was at fault."""
    message = _MESSAGES[mistake].format(
        it=_name(source),
        text=quoted(source) if source else "…",
        doing=_doing(step),
        value=value,
        kind=_kinds(kind),
    )
    if mistake is Mistake.NO_OPTION and step.within:
        message += " There may be too few for how_many."
    return message[0].upper() + message[1:]


def wrong_kind(step: Instruction, operand: int, source: ast.expr | None, kind: int) -> str:
    """Say that an operand is not what its instruction takes."""
    op, taken = step.op, step.op.takes[operand] & ~NONE
    taken = NUMBER if op is Op.PRODUCT else EACH if step.within in _OF_AN_EACH else taken
    if op is Op.STORE and kind == DICT:
        return f"{_name(source)} is a dictionary, which can never change. Use a list or an each."
    if op is Op.MINUS and step.within in ("choose", "claim"):
        return f"{_name(source)} is {_kinds(kind)}. Write how_many=(fewest, most), or how_many=2."
    fix = _fix(step, taken, kind, quoted(source) if source else "it")
    message = f"{_name(source)} is {_kinds(kind)}, but {_doing(step)} needs {_kinds(taken)}. {fix}"
    return message[0].upper() + message[1:]


def _fix(step: Instruction, taken: int, kind: int, text: str) -> str:
    if fix := _INSTEAD.get((step.op, kind)) if not step.within else None:
        return fix.format(text)
    if kind == EACH:
        return f"Write {text}[player], or [{text}[player] for player in players]."
    if kind == PILE and taken & LIST:
        return f"It has no order: use sorted({text})."
    if taken & LIST and (step.op in CHOICES or step.within):
        return f"Put it in square brackets: [{text}]."
    return _TO_GET.get(taken, "Check what is given here.")


def wrong_index(
    step: Instruction, whole: ast.expr | None, index: ast.expr | None, whole_kind: int, kind: int
) -> str:
    """Say that a list was indexed by a player, or the like."""
    if step.within:
        return wrong_kind(step, 0, whole, whole_kind)
    needed = "a number. For one value a player, make it with each(…)"
    if whole_kind == EACH:
        needed = "a player, such as players[0]"
    found = f"{_name(index)} is {_kinds(kind)}, but {_name(whole)} is {_kinds(whole_kind)}"
    return f"The index {found}, so it needs {needed}."


def _name(source: ast.expr | None) -> str:
    return f"`{quoted(source)}`" if source else "a value here"


def _doing(step: Instruction) -> str:
    return step.within or _DOING.get(step.op, step.op.name.lower())


def _kinds(kinds: int) -> str:
    return " or ".join(_KINDS[Kind(kind)] for kind in members(kinds & ANY))

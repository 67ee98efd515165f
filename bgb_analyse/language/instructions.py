"""The machine's instructions, and the kinds of value that each takes.

The checker holds a script to this table before play, and the machine does so again during it.
"""

import ast
from dataclasses import dataclass
from enum import IntEnum, auto


class Kind(IntEnum):
    """What a value is. `True` and `False` are numbers. From `LIST` on, a value holds others."""

    NUMBER = 0
    NONE = auto()
    WORD = auto()
    PLAYER = auto()
    THING = auto()
    UNSET = auto()
    LIST = auto()
    PILE = auto()
    EACH = auto()
    DICT = auto()


NUMBER, NONE, WORD, PLAYER, THING, UNSET, LIST, PILE, EACH, DICT = (1 << kind for kind in Kind)
SIMPLE = NUMBER | NONE | WORD | PLAYER | THING
ITEMS = LIST | PILE | DICT
"""All that can be gone through, item by item."""
ANY = SIMPLE | ITEMS | EACH
AUDIENCE = WORD | PLAYER | LIST
_SECONDS = NUMBER | NONE
_QUESTION = (PLAYER, ITEMS, ITEMS, ITEMS, AUDIENCE, _SECONDS, SIMPLE | ITEMS)
HABIT = 6
"""The operand of a choice that says what is usually picked."""

BELOW, EQUAL, ABOVE = 1, 2, 4
"""Bits of an instruction's mode: the outcomes of a comparison that make it true."""
ANY_OUTCOME = BELOW | EQUAL | ABOVE
PEEK = 8
"""A bit of the mode: it only works something out, and so may depend on a secret."""
UNORDERED = 16
"""A bit of the mode: nothing depends on the order of these dice."""
SAID = 32
"""A bit of the mode: the script asked for this note itself."""
RANKED = 64
"""A bit of the mode: the comparison asks which is more, and not only whether they are equal."""
AMONG = 128
"""A bit of the mode: the test of a `SIFT` is `in`."""
DISTINCT = 256
"""A bit of the mode: the options are constants, all different."""
LISTED = 512
"""A bit of the mode: the item is one of those that a list spells out."""

OP, OUT, TARGET, MODE, LIVE, QUICK, A, B, C, D, E, F, G, WIDTH = range(14)
"""The columns of an assembled instruction. `A` to `G` are the registers of its operands.
`TARGET` is where the row *before* a jump's target starts, which spares the machine some sums."""

SHADOW = 0
"""The register that knows from whom the conditions now in force are hidden."""
NOWHERE = 1
"""The register that takes the result of an instruction that has none."""

NOBODY_WINS = "no_winner"
"""The metric that `nobody_wins` counts, which is all that tells it from `lose`."""


class Op(IntEnum):
    """An operation, and the kinds that it takes. The machine relies on their order."""

    _value_: int
    takes: tuple[int, ...]

    def __new__(cls, *takes: int) -> "Op":
        member = int.__new__(cls, len(cls.__members__))
        member._value_, member.takes = int(member), takes
        return member

    # Control, conditions and look-ups
    MOVE = ANY | UNSET
    FORGET = ()
    DEFINED = ANY
    EXPECT = ANY | UNSET
    EXPECT_SHOWN = ANY
    JUMP = ()
    JUMP_IF = ANY & ~EACH
    JUMP_IF_COMPARE = ANY & ~DICT, ANY & ~DICT
    COMPARE = ANY & ~DICT, ANY & ~DICT
    NOT = ANY & ~EACH
    IN = ANY, ITEMS
    INDEX = LIST | EACH | DICT, ANY
    FIELD = THING, NUMBER
    FIRST = ITEMS, ANY
    NEXT = ANY, ANY
    COLLECT = LIST, ANY
    SEAL = ANY, ANY
    SEAL_LENGTH = LIST, ANY

    # Arithmetic, and reading lists
    PLUS = NUMBER | LIST | PILE, NUMBER | LIST | PILE
    GROW = NUMBER | LIST, NUMBER | ITEMS
    MINUS = NUMBER, NUMBER
    PRODUCT = NUMBER | LIST, NUMBER | LIST
    QUOTIENT = NUMBER, NUMBER
    REMAINDER = NUMBER, NUMBER
    POWER = NUMBER, NUMBER
    LEN = ITEMS
    SUM = ITEMS
    MIN = ITEMS, ANY | UNSET
    MAX = ITEMS, ANY | UNSET
    COUNT = LIST | PILE, ANY
    FIND = LIST, ANY
    UNPACK = LIST, NUMBER

    # Making lists
    NEW_LIST = NUMBER
    COPY = ITEMS
    SNAPSHOT = ITEMS
    SIFT = ITEMS, NUMBER | NONE, ANY
    SORTED = ITEMS, NUMBER
    SLICE = LIST, _SECONDS, _SECONDS, _SECONDS
    RANGE = NUMBER, NUMBER | NONE, NUMBER
    NEW_DICT = LIST, LIST
    THINGS = LIST, LIST
    NEW_EACH = ANY

    # Changing them
    STORE = LIST | EACH, NUMBER | PLAYER, ANY
    APPEND = LIST, ANY
    ADD = PILE, SIMPLE
    EXTEND = LIST | PILE, ITEMS
    POP = LIST, NUMBER
    REMOVE = LIST | PILE, ANY
    CLEAR = LIST | PILE

    # The table
    PLAYERS = ()
    AROUND = PLAYER
    OTHERS = PLAYER
    AFTER = PLAYER
    BEFORE = PLAYER
    NEW_PILE = ITEMS, AUDIENCE
    NEW_EACH_PILE = ITEMS, AUDIENCE
    SHOW = ANY, AUDIENCE
    KNOW = ANY, ANY, ANY
    TURN = PLAYER
    TURN_FROM = PLAYER
    TURN_AFTER = PLAYER
    MISS_TURN = PLAYER
    NEW_ROUND = ()
    TALLY = NUMBER, NUMBER

    # Where the machine may stop
    ROLL = NUMBER | ITEMS, NUMBER | NONE, AUDIENCE, _SECONDS
    DRAW = PILE, AUDIENCE, _SECONDS
    CHOOSE = _QUESTION
    CLAIM = _QUESTION
    CLAIM_ITEM = _QUESTION
    OUT = PLAYER
    WIN = PLAYER | LIST | PILE
    LOSE = ()
    NOTE = NUMBER, ANY
    FREEZE = ()
    END = ()

    LABEL = ()


class Quick(IntEnum):
    """The form in which the machine's inner loop can run an instruction, given its types."""

    NONE = 0
    MOVE = auto()
    FORGET = auto()
    EXPECT = auto()
    EXPECT_SHOWN = auto()
    JUMP = auto()
    JUMP_IF = auto()
    JUMP_IF_COMPARE = auto()
    JUMP_IF_EQUAL = auto()
    JUMP_IF_UNEQUAL = auto()
    JUMP_IF_BELOW = auto()
    JUMP_UNLESS_BELOW = auto()
    COMPARE = auto()
    NOT = auto()
    IN = auto()
    LEN = auto()
    AFTER = auto()
    INDEX_EACH = auto()
    INDEX_LIST = auto()
    STORE_EACH = auto()
    FIELD = auto()
    FIRST = auto()
    NEXT = auto()
    COLLECT = auto()
    SEAL = auto()
    SEAL_LENGTH = auto()
    PLUS = auto()
    MINUS = auto()
    TURN = auto()
    TURN_AFTER = auto()
    NEW_ROUND = auto()
    TALLY = auto()
    ROLL = auto()
    CHOOSE = auto()


CHOICES = frozenset({Op.CHOOSE, Op.CLAIM, Op.CLAIM_ITEM})
MOVES = CHOICES | {Op.ROLL, Op.DRAW}
EFFECTS = frozenset(op for op in Op if Op.NEW_PILE <= op <= Op.LOSE)
"""What happens at the table, where everyone sees that it happens."""
CHANGES = frozenset(op for op in Op if Op.STORE <= op <= Op.CLEAR) | {Op.GROW, Op.DRAW}
"""These may change what their first operand holds."""
_LOOPS = frozenset({Op.FIRST, Op.NEXT})
BRANCHES = _LOOPS | {Op.JUMP_IF, Op.JUMP_IF_COMPARE}
ENDINGS = frozenset({Op.JUMP, Op.WIN, Op.LOSE, Op.END})
"""The next instruction is never reached from one of these."""

MUST_BE_SHOWN = {
    **dict.fromkeys((Op.TURN, Op.TURN_FROM, Op.MISS_TURN, Op.OUT, Op.WIN), (0,)),
    **dict.fromkeys((Op.NEW_PILE, Op.NEW_EACH_PILE, Op.SHOW), (1,)),
    **dict.fromkeys(CHOICES, (0, 4, 5)),
    Op.ROLL: (1, 2, 3),
    Op.DRAW: (1, 2),
}
"""The operands that everyone must know."""


@dataclass(eq=False, slots=True)
class Instruction:
    """One step, before it is assembled. Operands and `out` are registers."""

    op: Op
    out: int | None
    operands: tuple[int, ...]
    node: ast.expr | ast.stmt
    """The part of the script that it comes from."""
    target: "Instruction | None" = None
    mode: int = 0
    telling: bool = False
    """It runs only when a match is told."""
    habitual: bool = False
    """It works out a habit."""
    within: str = ""
    """The built-in word that it is a part of, if that is written in the language."""
    caller: ast.expr | ast.stmt | None = None
    """If it is in one of the script's functions, the call at the top level that leads there."""
    guards: "tuple[Instruction, int] | None" = None
    """For a check, the instruction and the operand that it is made for."""

    @property
    def writes(self) -> tuple[int, ...]:
        """The registers that it sets. A loop also sets its counter."""
        if self.op in _LOOPS:
            return self.operands[1], self.out or 0
        return () if self.out is None else (self.out,)

    @property
    def reads(self) -> tuple[int, ...]:
        """The registers whose values it needs."""
        return self.operands[:1] if self.target and self.op is Op.FIRST else self.operands

"""Infer what each register may hold, and refuse what can never be right.

A type is a set of bits: one for each `Kind`, and above those one for each *box*, which stands for
all the lists that one instruction makes. So types also say which names may share a list. What is
only sometimes wrong, the machine catches in play.
"""

from collections import defaultdict
from collections.abc import Iterator
from functools import reduce
from operator import or_

from bgb_analyse.language.emitter import Draft
from bgb_analyse.language.flow import TOO_TANGLED, Code, members
from bgb_analyse.language.instructions import (
    ANY,
    CHANGES,
    CHOICES,
    DICT,
    EACH,
    LIST,
    NONE,
    NUMBER,
    PILE,
    PLAYER,
    SIMPLE,
    THING,
    UNSET,
    WORD,
    Instruction,
    Kind,
    Op,
)
from bgb_analyse.language.mistakes import wrong_index, wrong_kind
from bgb_analyse.language.syntax import mistake

KINDS = (1 << len(Kind)) - 1
_MOST_WORK = 1_200_000
_FIELDS = 0
"""No box has this number, so it stands for the fields of all things."""
_OF_CONSTANT = {int: NUMBER, bool: NUMBER, str: WORD, type(None): NONE, type(...): UNSET}
_SAME = frozenset({Op.MOVE, Op.SEAL, Op.SEAL_LENGTH, Op.SHOW, Op.KNOW, Op.GROW})
_AN_ITEM = frozenset({Op.FIRST, Op.NEXT, Op.POP, Op.DRAW})
_COPIES = frozenset({Op.COPY, Op.SNAPSHOT, Op.SIFT, Op.SORTED, Op.SLICE, Op.NEW_LIST})
_LIST_OF = {
    Op.RANGE: NUMBER,
    Op.THINGS: THING,
    **dict.fromkeys((Op.PLAYERS, Op.AROUND, Op.OTHERS), PLAYER),
}
_GIVES = {
    Op.FORGET: 0,
    **dict.fromkeys((Op.AFTER, Op.BEFORE, Op.TURN_FROM, Op.TURN_AFTER), PLAYER),
}


class Types:
    """The types of a draft's registers, whatever the path that led to them."""

    def __init__(self, draft: Draft, code: Code, defaults: dict[str, object]) -> None:
        self.of: dict[int, int] = defaultdict(int)
        self.made_by: dict[Instruction, int] = defaultdict(int)
        """The boxes that each instruction makes."""
        self._boxes: dict[tuple[Instruction, int], int] = {}
        self._items: dict[int, int] = defaultdict(int)
        """By box. A dictionary's items are its keys."""
        self._values: dict[int, int] = {}
        self._draft, self._grew, self._blamed, self._work = draft, False, code[0], 0
        self.of |= {at: _OF_CONSTANT[kind] for (kind, _), at in draft.constants.items()}
        self.of |= {at: _OF_CONSTANT[type(defaults[name])] for name, at in draft.settings.items()}
        # A list, since `any` would end each pass at the first type that grew.
        while [step for step in code if self._learns_from(step)]:
            code = code[::-1]

    def boxes(self, register: int) -> int:
        """The boxes that a register may hold."""
        return self.of[register] & ~KINDS

    def changed_by(self, step: Instruction) -> int:
        """The boxes that an instruction may change."""
        return self.boxes(step.operands[0]) if step.op in CHANGES else 0

    def inside(self, whole: int) -> int:
        """The type of the items of a type."""
        return reduce(or_, map(self._items.__getitem__, self._boxes_in(whole)), 0)

    def reach(self, whole: int) -> int:
        """The boxes in a type, however deep."""
        found = 0
        while whole := whole & ~KINDS & ~found:
            found |= whole
            whole = self.inside(whole) | self._indexed(whole)
        return found

    def check(self, step: Instruction) -> None:
        """Refuse an operand that can never be of a kind that the instruction takes."""
        # A function may well test for `None` before it uses a value.
        kinds = [0 if self.of[at] == NONE else self.of[at] & ANY for at in step.operands]
        sources = [self._draft.sources.get(at) for at in step.operands]
        for index, (kind, taken) in enumerate(zip(kinds, step.op.takes, strict=False)):
            if kind and not kind & taken:
                raise mistake(step.node, wrong_kind(step, index, sources[index], kind))
        if step.op in (Op.INDEX, Op.STORE) and kinds[0] in (LIST, EACH) and kinds[1]:
            if not kinds[1] & (NUMBER if kinds[0] == LIST else PLAYER):
                raise mistake(
                    step.node, wrong_index(step, sources[0], sources[1], kinds[0], kinds[1])
                )
        elif step.op in (Op.COMPARE, Op.JUMP_IF_COMPARE) and set(kinds) == {NUMBER, PLAYER}:
            raise mistake(step.node, "A player is no number. For seat 1, write players[0].")
        elif step.op in (Op.COMPARE, Op.JUMP_IF_COMPARE) and set(kinds) == {LIST, PLAYER}:
            raise mistake(step.node, "A list is never a player. Write `player in` the list.")

    def spend(self, step: Instruction, work: int) -> None:
        """Count work on an instruction towards the limit."""
        self._blamed, self._work = step, self._work + work
        if self._work > _MOST_WORK:
            raise mistake(step.node, TOO_TANGLED)

    def _boxes_in(self, whole: int) -> Iterator[int]:
        self.spend(self._blamed, 2 + whole.bit_count())
        return members(whole & ~KINDS)

    def _learns_from(self, step: Instruction) -> bool:
        """Whether a type grew. Too much work is blamed on the last instruction at which one did."""
        self._grew = False
        self.spend(self._blamed, 3)
        given = [self.of[register] for register in step.operands]
        if step.op in (Op.COLLECT, Op.APPEND, Op.ADD, Op.STORE):
            self._put(given[0], given[-1])
        elif step.op in (Op.EXTEND, Op.GROW):
            self._put(given[0], self.inside(given[1]))
        elif step.op is Op.THINGS:
            self._widen(self._items, _FIELDS, self.inside(self.inside(given[0])))
        if step.out is not None:
            self._widen(self.of, step.out, self._result(step, given))
        if self._grew:
            self._blamed = step
        return self._grew

    def _result(self, step: Instruction, given: list[int]) -> int:
        op = step.op
        if op in _SAME:
            return given[0]
        if op in _AN_ITEM:
            return self.inside(given[0])
        if op in (Op.MIN, Op.MAX):
            return self.inside(given[0]) | given[1] & ~UNSET
        if op in CHOICES:
            return self.inside(given[1] | given[3])
        if op is Op.FIELD:
            return self._items[_FIELDS] & SIMPLE
        if op is Op.INDEX:
            return self._indexed(given[0])
        if op is Op.ROLL:
            face = given[0] & NUMBER | self.inside(given[0])
            several = self._box(step, LIST, face) if given[1] & NUMBER else 0
            return several | (face if given[1] & NONE else 0)
        return self._made(step, given) or _GIVES.get(op, NUMBER)

    def _made(self, step: Instruction, given: list[int]) -> int:
        match step.op:
            case Op.PLUS | Op.PRODUCT if (both := given[0] | given[1]) & (LIST | PILE):
                return self._box(step, LIST, self.inside(both)) | given[0] & given[1] & NUMBER
            case Op.NEW_DICT:
                made = self._box(step, DICT, self.inside(given[0]))
                self._widen(self._values, made.bit_length() - 1, self.inside(given[1]))
                return made
            case Op.NEW_EACH:
                return self._box(step, EACH, given[0])
            case Op.NEW_PILE | Op.NEW_EACH_PILE:
                pile = self._box(step, PILE, self.inside(given[0]))
                return pile if step.op is Op.NEW_PILE else self._box(step, EACH, pile)
            case op if op in _COPIES or op in _LIST_OF:
                return self._box(step, LIST, _LIST_OF.get(op) or self.inside(given[0]))
        return 0

    def _indexed(self, whole: int) -> int:
        found = (self._values.get(box, self._items[box]) for box in self._boxes_in(whole))
        return reduce(or_, found, 0)

    def _box(self, step: Instruction, kind: int, items: int) -> int:
        box = 1 << self._boxes.setdefault((step, kind), len(Kind) + len(self._boxes))
        self.made_by[step] |= box
        self._put(box, items)
        return box | kind

    def _put(self, whole: int, items: int) -> None:
        for box in self._boxes_in(whole):
            self._widen(self._items, box, items)

    def _widen(self, types: dict[int, int], key: int, more: int) -> None:
        self._grew |= bool(more & ~types.get(key, 0))
        types[key] = types.get(key, 0) | more

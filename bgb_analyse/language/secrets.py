"""Find, before play, where the rules act on something that has not been shown.

The machine is what guarantees secrecy: every value carries the seats from which it is hidden. This
check catches the plain cases at once, even on lines that few matches reach. It gives a script the
benefit of the doubt: showing one player's cards counts here as showing them all.

Its facts are bits: a register is secret; a box's items are secret; a box's length is secret.
"""

from bgb_analyse.language.emitter import Draft
from bgb_analyse.language.flow import Code, forwards
from bgb_analyse.language.instructions import (
    BRANCHES,
    CHOICES,
    EFFECTS,
    LISTED,
    MUST_BE_SHOWN,
    PEEK,
    PILE,
    PLAYER,
    SHADOW,
    Instruction,
    Op,
)
from bgb_analyse.language.kinds import Types
from bgb_analyse.language.mistakes import Mistake, described
from bgb_analyse.language.syntax import mistake

_AUDIENCE = {
    Op.ROLL: 2,
    Op.DRAW: 1,
    Op.NEW_PILE: 1,
    Op.NEW_EACH_PILE: 1,
    **dict.fromkeys(CHOICES, 4),
}
"""Which operand says who sees it."""
_PRIVATE = ("nobody", "owner", "others")
_NO_BEARING = frozenset({Op.LABEL, Op.JUMP, Op.NOTE, Op.DEFINED})
_ITEMS_UNREAD = frozenset({Op.LEN, Op.NOT, Op.JUMP_IF, Op.FIRST, Op.NEXT})


def has_secrets(draft: Draft, code: Code) -> bool:
    """Whether anything may ever be hidden. All see what is drawn from a pile that all see."""
    everyone = draft.constants.get((str, "all"))
    hiding = (step for step in code if step.op in _AUDIENCE and step.op is not Op.DRAW)
    return any(step.operands[_AUDIENCE[step.op]] != everyone for step in hiding)


class Secrets:
    """Follows secrets through a script."""

    def __init__(self, draft: Draft, code: Code, types: Types) -> None:
        self._draft, self._code, self._types = draft, code, types
        self._items_at = draft.registers
        self._length_at = draft.registers + max([0, *types.made_by.values()]).bit_length()
        self._private_words = {draft.constants.get((str, word)) for word in _PRIVATE}
        self._private_piles = 0
        for step in code:
            if step.op in (Op.NEW_PILE, Op.NEW_EACH_PILE) and self._hides(step):
                made = types.made_by[step]
                self._private_piles |= made & -made  # within an each, the pile is made first

    def check(self) -> None:
        """Refuse the first line that would give a secret away."""
        for index, facts in sorted(forwards(self._code, 0, self._after).items()):
            step = self._code[index]
            acts = step.op in EFFECTS or self._types.changed_by(step)
            if acts and facts >> SHADOW & 1 and not step.mode & PEEK:
                raise mistake(step.node, described(Mistake.UNDER_A_SECRET, step, None))
            branches = step.op in BRANCHES and not step.mode & PEEK
            shown = (0, 1)[: 1 + (step.op is Op.JUMP_IF_COMPARE)] if branches else ()
            for at in (step.operands[n] for n in shown or MUST_BE_SHOWN.get(step.op, ())):
                if self._secret(facts, at, items=step.op not in _ITEMS_UNREAD):
                    source = self._draft.sources.get(at)
                    raise mistake(step.node, described(Mistake.NOT_SHOWN, step, source))

    def _hides(self, step: Instruction) -> bool:
        audience = step.operands[1 if step.op is Op.SHOW else _AUDIENCE[step.op]]
        return audience in self._private_words or self._types.of[audience] == PLAYER

    def _secret(self, facts: int, register: int, *, items: bool = True) -> bool:
        if facts >> register & 1:
            return True
        boxes = self._types.boxes(register)
        return bool(boxes) and (
            facts >> self._length_at & boxes == boxes
            or (items and facts >> self._items_at & boxes == boxes)
        )

    def _after(self, step: Instruction, facts: int, sets: bool) -> int | None:
        if step.op in _NO_BEARING:
            return facts
        if step.op is Op.FIRST and not sets:
            return None  # a loop that shows each player's cards is taken to run
        if step.op in BRANCHES and step.mode & PEEK:
            reads = step.operands[: 1 + (step.op is Op.JUMP_IF_COMPARE)]
            items = step.op not in _ITEMS_UNREAD
            facts |= any(self._secret(facts, at, items=items) for at in reads) << SHADOW
        if not sets:
            return facts
        value, facts = self._result(step, facts), self._boxes_after(step, facts)
        if step.op in (Op.SEAL, Op.SEAL_LENGTH):
            facts = _with(facts, 1 << SHADOW, facts >> step.operands[1] & 1)
        return facts if step.out is None else _with(facts, 1 << step.out, value)

    def _result(self, step: Instruction, facts: int) -> bool:
        """Whether the register that an instruction sets is secret."""
        match step.op:
            case Op.MOVE | Op.SEAL_LENGTH:
                return bool(facts >> step.operands[0] & 1)
            case Op.SEAL:
                return bool((facts >> step.operands[0] | facts >> SHADOW) & 1)
            case Op.KNOW:
                return bool(facts >> step.operands[2] & 1)
            case Op.SHOW:
                return self._hides(step) and bool(facts >> step.operands[0] & 1)
            case Op.LEN | Op.NOT:
                return self._secret(facts, step.operands[0], items=False)
            case Op.FIRST | Op.NEXT:
                return self._secret(facts, step.operands[0])
            case Op.GROW if self._types.changed_by(step):
                return False
        if self._types.made_by.get(step):
            return False
        if step.op in _AUDIENCE:
            return self._hides(step)
        return any(self._secret(facts, at) for at in step.operands)

    def _boxes_after(self, step: Instruction, facts: int) -> int:
        types, op = self._types, step.op
        if op is Op.SHOW and not self._hides(step):
            shown = types.reach(types.of[step.operands[0]])
            return facts & ~(shown << self._items_at | shown << self._length_at)
        if op is Op.KNOW and step.out is None:
            shown = facts >> step.operands[2] & 1
            return facts if shown else facts & ~(types.boxes(step.operands[0]) << self._items_at)
        if op is Op.SEAL_LENGTH:
            return facts | (facts >> SHADOW & 1) * types.boxes(step.operands[0]) << self._length_at
        if made := types.made_by.get(step):
            return self._made(step, made, facts)
        changed = types.boxes(step.operands[0]) if op is Op.COLLECT else types.changed_by(step)
        if changed and types.of[step.operands[0]] & PILE:
            return _with(facts, (changed & self._private_piles) << self._items_at, op != Op.CLEAR)
        if step.mode & LISTED:
            return facts  # it may hold open values beside secret ones
        if changed and any(self._secret(facts, at) for at in step.operands[1:]):
            flat = not types.boxes(step.operands[-1]) or op in (Op.EXTEND, Op.GROW)
            return facts | flat * changed << self._items_at
        return facts & ~((op in (Op.STORE, Op.APPEND, Op.CLEAR)) * changed << self._items_at)

    def _made(self, step: Instruction, made: int, facts: int) -> int:
        facts &= ~(made << self._items_at | made << self._length_at)
        if step.op in (Op.NEW_PILE, Op.NEW_EACH_PILE):
            return facts | (made & self._private_piles) << self._items_at
        if step.op is Op.ROLL:
            return facts | self._hides(step) * made << self._items_at
        if step.op is Op.NEW_EACH:
            return facts | (facts >> step.operands[0] & 1) * made << self._items_at
        for at in step.operands:
            facts |= self._secret(facts, at) * made << self._items_at
            facts |= self._secret(facts, at, items=step.op is Op.SIFT) * made << self._length_at
        return facts


def _with(facts: int, these: int, hold: int) -> int:
    return facts | these if hold else facts & ~these

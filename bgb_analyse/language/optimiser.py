"""Tidy checked code, guard what the checker could not prove, and pick the quick forms."""

from collections.abc import Iterator
from dataclasses import replace

from bgb_analyse.language.checker import Checked
from bgb_analyse.language.flow import Code, bits, forwards, live_registers
from bgb_analyse.language.instructions import (
    ABOVE,
    ANY,
    ANY_OUTCOME,
    BELOW,
    DISTINCT,
    EACH,
    EQUAL,
    HABIT,
    LIST,
    MUST_BE_SHOWN,
    NONE,
    NUMBER,
    PLAYER,
    RANKED,
    SIMPLE,
    Instruction,
    Op,
    Quick,
)
from bgb_analyse.language.kinds import KINDS

_TESTS = frozenset({Op.JUMP_IF, Op.JUMP_IF_COMPARE})
_OPEN_JUMPS = {
    EQUAL: Quick.JUMP_IF_EQUAL,
    BELOW | ABOVE: Quick.JUMP_IF_UNEQUAL,
    BELOW: Quick.JUMP_IF_BELOW,
    EQUAL | ABOVE: Quick.JUMP_UNLESS_BELOW,
}


def optimised(checked: Checked, code: Code, watched: int) -> Code:
    """The same code in fewer steps, with its checks."""
    code = _without_idle_moves(_with_short_jumps(code), watched)
    return [each for step in code for each in _guarded(checked, step)]


def _with_short_jumps(code: Code) -> Code:
    """Jump straight to where a jump leads, and make one branch of a branch over a jump."""
    landing, straight = _landings(code), []
    for step in code:
        target = step.target
        for _ in range(8):  # a loop may be nothing but jumps
            if target and landing[target].op is Op.JUMP:
                target = landing[target].target
        straight.append(step if target is step.target else replace(step, target=target))
    reached = forwards(straight, 0, lambda step, facts, sets: 0) | {len(code) - 1: 0}
    targets = {straight[index].target for index in reached}
    code = [
        s for n, s in enumerate(straight) if n in reached and (s.op != Op.LABEL or s in targets)
    ]
    landing, kept = _landings(code), list[Instruction]()
    for step, after in zip(code, [*code[1:], code[-1]], strict=True):
        before = kept[-1] if kept else step
        if step.op is not Op.JUMP or not step.target:
            kept.append(step)
        elif before.op in _TESTS and before.target and landing[before.target] is landing[after]:
            kept[-1] = replace(before, target=step.target, mode=before.mode ^ ANY_OUTCOME)
        elif landing[step.target] is not landing[after]:
            kept.append(step)
    return kept


def _landings(code: Code) -> dict[Instruction, Instruction]:
    """The first real instruction at or after each."""
    landing, following = {}, code[-1]
    for step in reversed(code):
        following = landing[step] = following if step.op is Op.LABEL else step
    return landing


def _without_idle_moves(code: Code, watched: int) -> Code:
    """Drop a copy that nobody reads, and put a result straight where it is copied to."""
    live, kept = live_registers(code, watched), list[Instruction]()
    for index, step in enumerate(code):
        if step.op in (Op.MOVE, Op.FORGET) and not live[index + 1] & bits(step.writes):
            continue
        before = kept[-1] if kept else step
        if (
            step.op is Op.MOVE
            and before is not step
            and before.writes == step.operands
            and not live[index + 1] & bits(step.operands)
        ):
            kept[-1] = replace(before, out=step.out)
        else:
            kept.append(step)
    return kept


def _guarded(checked: Checked, step: Instruction) -> Iterator[Instruction]:
    if step.op is Op.DEFINED:
        yield replace(step, op=Op.EXPECT, mode=ANY)
        return
    for index, (at, taken) in enumerate(zip(step.operands, step.op.takes, strict=True)):
        check = Instruction(Op.EXPECT, None, (at,), step.node, mode=taken, guards=(step, index))
        if checked.types.of[at] & KINDS & ~taken:
            yield check
        may_be_secret = checked.secretive and not checked.fixed >> at & 1
        if may_be_secret and index in MUST_BE_SHOWN.get(step.op, ()):
            yield replace(check, op=Op.EXPECT_SHOWN)
    yield step


def quick_form(checked: Checked, step: Instruction) -> Quick:
    """How the inner loop may run an instruction, if it may."""
    types, op = checked.types, step.op
    kinds = [types.of[at] & taken for at, taken in zip(step.operands, op.takes, strict=True)]
    if op in (Op.PLUS, Op.GROW):
        return Quick.PLUS if kinds == [NUMBER, NUMBER] else Quick.NONE
    if op in (Op.INDEX, Op.STORE):
        if kinds[:2] == [EACH, PLAYER]:
            return Quick[f"{op.name}_EACH"]
        return Quick.INDEX_LIST if op is Op.INDEX and kinds == [LIST, NUMBER] else Quick.NONE
    if op in (Op.COMPARE, Op.JUMP_IF_COMPARE):
        both = kinds[0] | kinds[1]
        fits = not both & ~SIMPLE and (both.bit_count() == 1 or not step.mode & RANKED)
        if fits and op is Op.JUMP_IF_COMPARE and not checked.secretive:
            return _OPEN_JUMPS.get(step.mode & ANY_OUTCOME, Quick.JUMP_IF_COMPARE)
    elif op is Op.IN:
        fits = not kinds[0] & ~SIMPLE
    elif op in (Op.ROLL, Op.CHOOSE):
        audience = 2 if op is Op.ROLL else 4
        in_the_open = step.operands[audience] == checked.draft.constants.get((str, "all"))
        plain = kinds[:2] == [NUMBER, NONE] if op is Op.ROLL else bool(step.mode & DISTINCT)
        may_peek = checked.secretive and any(kind != NONE for kind in kinds[HABIT:])
        fits = in_the_open and plain and kinds[audience + 1] == NONE and not may_peek
    else:
        fits = op.name in Quick.__members__
    return Quick[op.name] if fits else Quick.NONE

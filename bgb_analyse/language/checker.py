"""Check a draft, and settle what the compiler could not know as it wrote."""

from collections import defaultdict
from dataclasses import dataclass
from functools import reduce
from itertools import chain
from operator import or_

from bgb_analyse.language.emitter import Draft
from bgb_analyse.language.flow import Code, bits, forwards
from bgb_analyse.language.instructions import (
    EFFECTS,
    LIST,
    PEEK,
    PILE,
    SAID,
    SHADOW,
    UNORDERED,
    Instruction,
    Op,
)
from bgb_analyse.language.kinds import KINDS, Types
from bgb_analyse.language.mistakes import OWN_NAMES, Mistake, described
from bgb_analyse.language.secrets import Secrets, has_secrets
from bgb_analyse.language.syntax import mistake

_ORDER_BLIND = frozenset(
    {Op.SUM, Op.MIN, Op.MAX, Op.SORTED, Op.LEN, Op.COUNT, Op.NEW_PILE, Op.NEW_EACH_PILE, Op.DEFINED}
)
_PASSES_ON = frozenset({Op.MOVE, Op.SHOW, Op.SEAL, Op.KNOW})
_HANDS_ON = frozenset({Op.MOVE, Op.SEAL, Op.SEAL_LENGTH, Op.GROW})
_MAY_FAIL = frozenset({Op.QUOTIENT, Op.REMAINDER, Op.POWER, Op.INDEX, Op.FIND, Op.MIN, Op.MAX})
_SEATING = frozenset({Op.PLAYERS, Op.AROUND, Op.OTHERS, Op.AFTER, Op.BEFORE})


@dataclass(frozen=True)
class Checked:
    """A script that may be run."""

    draft: Draft
    code: Code
    """What is the same in every match, then `FREEZE`, then a match."""
    fixed: int
    """The registers that no match changes, and that so are no part of its state."""
    types: Types
    secretive: bool


def check(draft: Draft, defaults: dict[str, object]) -> Checked:
    """Raise the first mistake that can be seen without playing."""
    code = list(chain(*draft.blocks))
    reached = [code[index] for index in sorted(forwards(code, 0, lambda step, facts, sets: 0))]
    types = Types(draft, reached, defaults)
    for step in reached:
        types.check(step)
    idle = _needless_checks(draft, code)
    _let_pure_functions_peek(draft, code, types, reached)
    idle |= {step for step in code if step.op is Op.NOTE and step.mode == PEEK}
    _must_do_nothing([step for step in code if step.telling], types, "say(…) may only tell")
    _must_do_nothing([step for step in code if step.habitual], types, "`usually` may only look")
    _spare_copies(code, types)
    _mark_unordered_dice(code, types)
    if secretive := has_secrets(draft, code):
        Secrets(draft, code, types).check()
    else:
        idle |= {step for step in code if step.op in (Op.SEAL, Op.SEAL_LENGTH, Op.KNOW)}
    runs = {*reached, code[-1]} - idle
    blocks = [
        [step for step in block if step in runs or step.op is Op.LABEL] for block in draft.blocks
    ]
    ordered, fixed = _with_fixed_blocks_first(draft, blocks, types)
    return Checked(draft, ordered, fixed, types, secretive)


def _needless_checks(draft: Draft, code: Code) -> set[Instruction]:
    """Refuse a variable that cannot have a value yet, and find those that must have one."""
    has_value = draft.registers  # the lower bits say that a register may have none

    checked = bits(step.operands[0] for step in code if step.op is Op.DEFINED)

    def after(step: Instruction, facts: int, sets: bool) -> int:
        if not sets or not (written := bits(step.writes) & checked):
            return facts
        if step.op is Op.FORGET:
            return facts & ~(written << has_value) | written
        return facts & ~written | written << has_value

    unset = bits(draft.variables.values()) & ~bits(draft.settings.values())
    facts, needless = forwards(code, unset, after), set()
    for index, step in enumerate(code):
        if step.op is Op.DEFINED:
            known = facts.get(index, 0) >> step.operands[0]
            if not known & 1:
                needless.add(step)
            elif not known >> has_value & 1:
                message = described(Mistake.NO_VALUE, step, draft.sources[step.operands[0]])
                if step.operands[0] not in draft.variables.values():
                    message = f"{message.partition('. ')[0]}. {OWN_NAMES}"
                raise mistake(step.node, message)
    return needless


def _must_do_nothing(aside: Code, types: Types, rule: str) -> None:
    """What is no part of the rules does nothing at the table, and changes only its own lists."""
    own = reduce(or_, (types.made_by.get(step, 0) for step in aside), 0)
    for step in aside:
        if step.op in EFFECTS or types.changed_by(step) & ~own:
            raise mistake(step.node, f"{rule}. Do this on a line of its own first.")


def _let_pure_functions_peek(draft: Draft, code: Code, types: Types, reached: Code) -> None:
    """A function that does nothing at the table, and changes only its own lists, is pure."""
    position, runs = {step: index for index, step in enumerate(code)}, set(reached)
    writers = defaultdict(list)
    for step in reached:
        for at in step.writes:
            writers[at].append(step)
    for span in reversed(draft.spans):  # from the outside in
        seal = span.last
        body = [step for step in code[position[span.first] : position[seal] + 1] if step in runs]
        types.spend(seal, len(body))
        own = _own_lists(body, writers, types)
        outside = {at for step in body for at in step.reads} - _written(body)
        lent = types.reach(reduce(or_, (types.of[at] for at in outside), 0))
        if any(types.changed_by(step) & lent and step.operands[0] not in own for step in body):
            if seal.mode & PEEK:  # what it looked at stays with the list, past its own end
                seal.operands = seal.operands[0], SHADOW
        elif span.is_call and not any(step.op in EFFECTS for step in body):
            for step in body[:-1]:
                step.mode |= PEEK
        if seal.out in own and types.of[seal.out] & KINDS == LIST:
            seal.op = Op.SEAL_LENGTH  # which list it is, is no secret if it is new


def _own_lists(body: Code, writers: dict[int, list[Instruction]], types: Types) -> set[int]:
    """The registers that only ever hold a list which this run of the body has made."""
    inside, own = set(body), _written(body)

    def keeps_it_own(step: Instruction) -> bool:
        if step.op in _HANDS_ON:
            return step in inside and step.operands[0] in own
        return step in inside and (step.op is Op.FORGET or bool(types.made_by.get(step)))

    while lost := {at for at in own if not all(map(keeps_it_own, writers[at]))}:
        own -= lost
        types.spend(body[0], len(own))
    return own


def _spare_copies(code: Code, types: Types) -> None:
    """A loop needs its own copy of a list only if it may change the list."""
    position = {step: index for index, step in enumerate(code)}
    for index, step in enumerate(code):
        if step.op is Op.SNAPSHOT and (end := code[index + 1].target):
            body, [items] = code[index : position[end]], step.operands
            if not _changed(body, types) & types.boxes(items):
                step.op = Op.MOVE
                types.of[step.writes[0]] = types.of[items]


def _mark_unordered_dice(code: Code, types: Types) -> None:
    """Five dice fall 7,776 ways in order, and only 252 without."""

    def blind(step: Instruction, index: int) -> bool:
        if step.op is Op.EXTEND:
            return index == 1 and types.of[step.operands[0]] & KINDS == PILE
        return step.telling or (step.op in _ORDER_BLIND if index == 0 else step.op is Op.IN)

    copied_from: dict[int, list[int]] = defaultdict(list)
    waiting, ordered = [], set()
    for step in code:
        if step.op in _PASSES_ON and step.out:
            copied_from[step.out] += step.operands
        else:
            waiting += [at for index, at in enumerate(step.operands) if not blind(step, index)]
    while waiting:
        ordered.add(at := waiting.pop())
        waiting += copied_from.pop(at, [])
    for step in code:
        step.mode |= UNORDERED * (step.op is Op.ROLL and step.out not in ordered)


def _with_fixed_blocks_first(
    draft: Draft, blocks: list[list[Instruction]], types: Types
) -> tuple[list[Instruction], int]:
    """Lists and numbers that are worked out from the settings alone, and never change after."""
    writers: dict[int, int] = defaultdict(int)
    for at in chain(*map(_written, blocks)):
        writers[at] += 1
    changed_once = changed_twice = 0
    for block in blocks:
        changed_twice |= changed_once & (changed := _changed(block, types))
        changed_once |= changed
    fixed = {SHADOW, *draft.constants.values(), *draft.settings.values()}
    early, late, barred = [], [], EFFECTS | {Op.END, Op.DEFINED}
    for block in blocks:
        written, ops = _written(block) - fixed, {step.op for step in block}
        made = reduce(or_, (types.made_by.get(step, 0) for step in block), 0)
        changed = _changed(block, types)
        if ops & {Op.OUT, Op.WIN, Op.LOSE}:
            # What comes later may count on the match having ended, or on who is left.
            barred |= _MAY_FAIL | (_SEATING if Op.OUT in ops else frozenset())
        if (
            not ops & barred
            and all(writers[at] == 1 for at in written)
            and {at for step in block for at in step.reads} <= fixed | written
            and not (changed & ~made or made & (changed_twice | changed_once & ~changed))
            and not any(step.op is Op.NOTE and step.mode & SAID for step in block)
        ):
            fixed |= written
            early += [step for step in block if not step.telling]
        elif things := [step for step in block if step.op is Op.THINGS]:
            message = "things(…) can be made only from settings, and values that never change."
            raise mistake(things[0].node, f"{message} Make them all, and then pick some out.")
        else:
            late += block
    node = late[0].node
    variables = [at for name, at in draft.variables.items() if name not in draft.settings]
    first = [Instruction(Op.FORGET, at, (), node) for at in variables if at in fixed]
    again = [Instruction(Op.FORGET, at, (), node) for at in variables if at not in fixed]
    return [*first, *early, Instruction(Op.FREEZE, None, (), node), *again, *late], bits(fixed)


def _written(code: Code) -> set[int]:
    return {at for step in code for at in step.writes}


def _changed(code: Code, types: Types) -> int:
    return reduce(or_, map(types.changed_by, code), 0)

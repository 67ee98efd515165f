"""Turn checked instructions into a `Program`: rows of numbers, with what they mean."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

from bgb_analyse.language.checker import Checked
from bgb_analyse.language.emitter import Draft
from bgb_analyse.language.flow import Code, bits, live_registers, members
from bgb_analyse.language.instructions import (
    ANY_OUTCOME,
    MUST_BE_SHOWN,
    NOWHERE,
    SHADOW,
    TARGET,
    WIDTH,
    A,
    Instruction,
    Op,
)
from bgb_analyse.language.kinds import KINDS
from bgb_analyse.language.syntax import mistake, quoted

LIVE_WORDS = 200_000
"""The room that the machine has for `Program.live`."""

_TESTS = frozenset({Op.JUMP_IF, Op.JUMP_IF_COMPARE})
_MAY_TIDY = frozenset({Op.PLUS, Op.GROW})
"""Of the hot instructions. The others never need to know what is live."""


@dataclass(frozen=True)
class Program:
    """What the machine runs. It is the same for all settings and table sizes."""

    draft: Draft
    steps: Code
    """The instruction behind each row."""
    rows: Sequence[Sequence[int]]
    live: Sequence[int]
    """At a row's `LIVE`: a count, and that many registers. With the lists that they hold, these
    are the state of a match that stands at that row."""
    secretive: bool

    def listing(self) -> str:
        """The program for a person to read: row, line, operation, result, operands and jump."""
        names = {at: quoted(node) for at, node in self.draft.sources.items()}
        names |= {at: repr(value) for (_, value), at in self.draft.constants.items()}
        names |= {at: name for name, at in self.draft.variables.items()} | {SHADOW: "shadow"}
        lines = []
        for number, (step, row) in enumerate(zip(self.steps, self.rows, strict=True)):
            out = "" if step.out is None else f"{names.get(step.out, f'r{step.out}')} ← "
            operands = ", ".join(names.get(at, f"r{at}") for at in step.operands)
            jump = f" → {row[TARGET]}" if step.target else ""
            line = getattr(step.node, "lineno", "")
            lines.append(f"{number:4} {line:4} {step.op.name:16}{out}{operands}{jump}".rstrip())
        return "\n".join(lines)


def assemble(checked: Checked, *, telling: bool, watched: Sequence[int] = ()) -> Program:
    """With `telling`, keep the notes for a replay. `watched` registers stay live throughout."""
    code = [step for step in checked.code if telling or not step.telling]
    code, live = _without_idle_moves(_with_short_jumps(code), bits(watched))
    position, steps, needed = {}, [], []
    for step, registers in zip(code, live, strict=True):
        position[step] = len(steps)
        if step.op is not Op.LABEL:
            steps.append(step)
            needed.append(registers)
    frozen_at = next(index for index, step in enumerate(steps) if step.op is Op.FREEZE)
    constants = bits((SHADOW, *checked.draft.constants.values()))
    rows, flat, offsets = [], [], dict[int, int]()
    for index, (step, registers) in enumerate(zip(steps, needed, strict=True)):
        registers &= ~checked.fixed if index > frozen_at else checked.fixed & ~constants
        registers *= step.op >= Op.PRODUCT or step.op in _MAY_TIDY
        if registers not in offsets:
            offsets[registers] = len(flat)
            flat += [registers.bit_count(), *members(registers)]
        if len(flat) > LIVE_WORDS:
            raise mistake(step.node, "The script has too many variables. Keep them in lists.")
        target = position[step.target] if step.target else 0
        blanks = [0] * (WIDTH - A - len(step.operands))
        head = step.op, step.out or NOWHERE, target, step.mode, offsets[registers]
        rows.append([*head, _doubts(step, checked), *step.operands, *blanks])
    return Program(checked.draft, steps, rows, flat, checked.secretive)


def _doubts(step: Instruction, checked: Checked) -> int:
    """The operands that may be of a wrong kind, or secret where they must not be."""
    hidable = MUST_BE_SHOWN.get(step.op, ()) * checked.secretive
    return bits(
        index
        for index, (at, taken) in enumerate(zip(step.operands, step.op.takes, strict=True))
        if checked.types.of[at] & KINDS & ~taken
        or (index in hidable and not checked.fixed >> at & 1)
    )


def _with_short_jumps(code: Code) -> Code:
    """`if test: break` branches over a jump. Make it one branch, the other way."""
    kept: list[Instruction] = []
    for step, following in zip(code, [*code[1:], None], strict=True):
        before = kept[-1] if kept else step
        if step.op is Op.JUMP and before.op in _TESTS and before.target is following:
            kept[-1] = replace(before, target=step.target, mode=before.mode ^ ANY_OUTCOME)
        else:
            kept.append(step)
    return kept


def _without_idle_moves(code: Code, watched: int) -> tuple[Code, list[int]]:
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
    return kept, live_registers(kept, watched)

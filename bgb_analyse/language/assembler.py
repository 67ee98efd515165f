"""Turn checked instructions into a `Program`: rows of numbers, with what they mean."""

from collections.abc import Sequence
from dataclasses import dataclass

from bgb_analyse.language.checker import Checked
from bgb_analyse.language.emitter import Draft
from bgb_analyse.language.flow import Code, bits, live_registers, members
from bgb_analyse.language.instructions import (
    LIVE,
    NOWHERE,
    SHADOW,
    TARGET,
    WIDTH,
    A,
    Instruction,
    Op,
)
from bgb_analyse.language.optimiser import optimised, quick_form
from bgb_analyse.language.syntax import mistake, quoted

LIVE_WORDS = 200_000
"""The room that the machine has for `Program.live`."""


@dataclass(frozen=True, eq=False)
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

    def live_at(self, row: int) -> Sequence[int]:
        """The registers that are still needed."""
        start = self.rows[row][LIVE]
        return self.live[start + 1 : start + 1 + self.live[start]]

    def rows_of(self, op: Op) -> list[int]:
        """Where it has this operation."""
        return [row for row, step in enumerate(self.steps) if step.op is op]

    def listing(self) -> str:
        """The program for a person to read: row, line, operation, result, operands and jump."""
        names = {at: quoted(node) for at, node in self.draft.sources.items()}
        names |= {at: repr(value) for (_, value), at in self.draft.constants.items()}
        names |= {at: name for name, at in self.draft.variables.items()} | {SHADOW: "shadow"}
        lines = []
        for number, (step, row) in enumerate(zip(self.steps, self.rows, strict=True)):
            out = "" if step.out is None else f"{names.get(step.out, f'r{step.out}')} ← "
            operands = ", ".join(names.get(at, f"r{at}") for at in step.operands)
            jump = f" → {row[TARGET] // WIDTH + 1}" if step.target else ""
            line = getattr(step.node, "lineno", "")
            lines.append(f"{number:4} {line:4} {step.op.name:16}{out}{operands}{jump}".rstrip())
        return "\n".join(lines)


def assemble(checked: Checked, *, telling: bool, watched: Sequence[int] = ()) -> Program:
    """With `telling`, keep the notes for a replay. `watched` registers stay live throughout."""
    code = [step for step in checked.code if telling or not step.telling]
    first = Instruction(
        Op.FORGET, NOWHERE, (), code[0].node
    )  # so that every target has a row before
    code = [first, *optimised(checked, code, bits(watched))]
    live = live_registers(code, bits(watched))
    position, steps, needed = {}, list[Instruction](), []
    for step, registers in zip(code, live, strict=True):
        position[step] = len(steps)
        if step.op is not Op.LABEL:
            steps.append(step)
            needed.append(registers)
    frozen_at = next((n for n, step in enumerate(steps) if step.op is Op.FREEZE), len(steps))
    constants = bits((SHADOW, *checked.draft.constants.values()))
    rows, flat, offsets = [], list[int](), dict[int, int]()
    for index, (step, registers) in enumerate(zip(steps, needed, strict=True)):
        registers &= ~checked.fixed if index > frozen_at else checked.fixed & ~constants
        if registers not in offsets:
            offsets[registers] = len(flat)
            flat += [registers.bit_count(), *members(registers)]
        if len(flat) > LIVE_WORDS:
            raise mistake(step.node, "The script has too many variables. Keep them in lists.")
        target = (position[step.target] - 1) * WIDTH if step.target else 0
        blanks = [0] * (WIDTH - A - len(step.operands))
        head = step.op, step.out or NOWHERE, target, step.mode, offsets[registers]
        rows.append([*head, quick_form(checked, step), *step.operands, *blanks])
    return Program(checked.draft, steps, rows, flat, checked.secretive)

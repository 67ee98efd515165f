"""The compiler's workbench: registers, scopes, and the instructions written so far."""

import ast
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Literal

from bgb_analyse.common import limits
from bgb_analyse.language.instructions import NOWHERE, SAID, SHADOW, Instruction, Op
from bgb_analyse.language.syntax import TOO_DEEP, mistake

Node = ast.expr | ast.stmt
Constant = tuple[type, object]
"""With its type, since 1 and `True` are equal."""
Event = Literal[
    "change", "roll", "draw", "choose", "claim", "show", "say", "turn", "round", "out", "miss"
]


@dataclass(frozen=True)
class Note:
    """A line of a replay: some values, with the script's own text before, between and after."""

    event: Event
    texts: tuple[str, ...]
    name: str = ""
    """The variable that takes what was rolled or chosen."""


@dataclass(frozen=True)
class Place:
    """Where a value is kept, such as `hand[player]`: a variable, and the registers of indexes."""

    name: str
    indexes: tuple[int, ...] = ()


@dataclass(frozen=True)
class Span:
    """The instructions of a call, or of an expression with conditions. The last is their seal."""

    first: Instruction
    last: Instruction
    is_call: bool


@dataclass
class Draft:
    """A compiled script, before it is checked and assembled."""

    blocks: list[list[Instruction]] = field(default_factory=list)
    """One for each statement of the top level, and one for each list of constants."""
    registers: int = NOWHERE + 1
    constants: dict[Constant, int] = field(default_factory=dict)
    settings: dict[str, int] = field(default_factory=dict)
    variables: dict[str, int] = field(default_factory=dict)
    """Those of the top level."""
    sources: dict[int, ast.expr] = field(default_factory=dict)
    """The expression whose value each register holds."""
    spans: list[Span] = field(default_factory=list)
    fields: list[str] = field(default_factory=list)
    tallies: list[str] = field(default_factory=list)
    """The ids of the metrics that it counts."""
    notes: list[Note] = field(default_factory=list)


class Emitter:
    """Writes instructions into a `Draft`."""

    def __init__(self, most_instructions: int) -> None:
        self.draft, self._most = Draft(), most_instructions
        self.code: list[Instruction] = []
        self.scope: dict[str, int] = {}
        """The variables of the function or comprehension that is being compiled."""
        self.places: dict[int, Place] = {}
        self.node: Node = ast.Pass(lineno=1)
        self.built_in = ""
        """The built-in word that is being compiled, of which a replay tells only the outcome."""
        self.caller: Node | None = None
        self.telling = False
        self._depth = self._written = 0

    def register(self) -> int:
        """A register that nothing else uses."""
        self.draft.registers += 1
        return self.draft.registers - 1

    def constant(self, value: object) -> int:
        """The register that always holds this value."""
        key = type(value), value
        if key not in self.draft.constants:
            self.draft.constants[key] = self.register()
        return self.draft.constants[key]

    def numbered(self, name: str, names: list[str], what: str) -> int:
        """A constant that stands for the name of a field or a tally."""
        if name not in names:
            names.append(name)
        if len(names) > limits.SCRIPT_NAMES:
            raise mistake(self.node, f"A script may have {limits.SCRIPT_NAMES} {what}. Use fewer.")
        return self.constant(names.index(name))

    def emit(
        self,
        op: Op,
        *operands: int,
        out: int | None = None,
        target: Instruction | None = None,
        mode: int = 0,
    ) -> Instruction:
        """Write one instruction."""
        step = Instruction(op, out, operands, self.node, target, mode, self.telling)
        step.within, step.caller = self.built_in, self.caller
        self.code.append(step)
        self.spend()
        return step

    def spend(self) -> None:
        """Count a piece of the script towards the limit on its size."""
        self._written += 1
        if self._written > self._most:
            raise mistake(
                self.node,
                f"By here the script is over {self._most:,} instructions. A "
                "function counts once for each place that calls it, so call it from a loop.",
            )

    def value(self, op: Op, *operands: int, mode: int = 0) -> int:
        """Write an instruction, and give the register of its result."""
        self.emit(op, *operands, out=(out := self.register()), mode=mode)
        return out

    def label(self) -> Instruction:
        """A place to jump to, which `code.append` puts down."""
        return Instruction(Op.LABEL, None, (), self.node, telling=self.telling)

    def note(self, note: Note, *values: int) -> None:
        """Tell something in a replay."""
        if not self.built_in:
            number = self.constant(len(self.draft.notes))
            self.draft.notes.append(note)
            for value in values or [self.constant(None)]:
                self.emit(Op.NOTE, number, value, mode=SAID * (note.event == "say")).telling = True

    def note_change(self, place: Place | None, value: int, event: Event = "change") -> None:
        """Tell what a variable, or a part of one, now holds."""
        if place:
            between = ["]["] * (len(place.indexes) - 1)
            texts = [f"{place.name}[", *between, "]"] if place.indexes else [place.name]
            self.note(Note(event, (*texts, "")), *place.indexes, value)

    @contextmanager
    def at(self, node: Node) -> Iterator[None]:
        """Blame this part of the script for what is written meanwhile."""
        outer, self.node = self.node, node if hasattr(node, "lineno") else self.node
        self._depth += 1
        if self._depth > limits.SCRIPT_DEPTH:
            raise mistake(self.node, TOO_DEEP)
        yield
        self.node, self._depth = outer, self._depth - 1

    @contextmanager
    def sealed(self, result: int, seal: Op = Op.SEAL, *, is_call: bool = False) -> Iterator[None]:
        """Make the result as secret as every condition that is looked at meanwhile."""
        first = self.emit(Op.MOVE, SHADOW, out=(saved := self.register()))
        yield
        self.draft.spans.append(Span(first, self.emit(seal, result, saved, out=result), is_call))

    @contextmanager
    def beforehand(self) -> Iterator[None]:
        """Write a block of its own, which runs before the statement in hand."""
        outer = self.code, self.telling
        self.code, self.telling = [], False
        yield
        self.draft.blocks.append(self.code)
        self.code, self.telling = outer

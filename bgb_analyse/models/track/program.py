"""A game as a list of instructions, before it becomes arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bgb_analyse.models.track import codes
from bgb_analyse.models.track.dice import Outcome
from bgb_analyse.models.track.rules import Rules

Kind = Literal["lie", "boast", "challenge", "push", "re-roll", "aim", "choice"]


class Decision(NamedTuple):
    """Something to which a player says yes or no.

    To `boast` is to claim the highest throw when lying, and to `aim` is to pick the leader.
    """

    kind: Kind
    name: str = ""
    """The claim or choice, or "push" for a re-roll within one."""


@dataclass
class Step:
    """An `Instruction` (see machine.py), with what a replay needs to put it in words."""

    op: int
    then: int = 0
    otherwise: int = 0
    who: int = codes.YOU
    what: int = 0
    amount: int = 0
    source: int = codes.ONE
    low: int = 0
    high: int = 0
    chance: float = 0.0
    seconds: float = 0.0
    cards: int = 0
    claims: int = 0
    lies: int = 0
    role: str = ""
    """What a question is about: a kind of decision, "knows", "fooled", "bust" and so on."""
    name: str = ""
    """The claim, deck or choice that it belongs to."""


@dataclass(frozen=True)
class Program:
    """Instruction 0 begins a go."""

    rules: Rules
    steps: Sequence[Step]
    decisions: Sequence[Decision]
    patterns: Sequence[tuple[int, ...]]
    """The patterns of dice that rules ask about, in the order of their bits."""
    outcomes: Sequence[Outcome]
    turn: int
    top: int
    lap: int
    landing: int
    entries: Sequence[int]
    """The first instruction of each kind of square."""
    holding: frozenset[int]
    """The kinds of square on which a lone piece waits to be freed."""

    def uses(self, *ops: int) -> bool:
        """Whether any instruction is one of these operations."""
        return any(step.op in ops for step in self.steps)

    def following(self, at: int) -> list[int]:
        """The instructions that may come next within the same throw of a go."""
        step = self.steps[at]
        if step.op == codes.SETTLE:
            return [n for n in (*self.entries, self.top, self.lap, self.landing) if n != codes.NONE]
        if step.op == codes.DRAW:
            return list(range(step.then, step.then + step.amount))
        if step.op == codes.LUCK and step.chance in (0, 1):
            return [step.then if step.chance else step.otherwise]
        forks = step.op in (codes.TEST, codes.DECIDE, codes.LUCK)
        return [step.then, step.otherwise] if forks else [step.then]

    @property
    def can_end(self) -> bool:
        """False when no instruction that ends a match can ever be reached."""
        rules, reached, waiting = self.rules, {self.turn}, [self.turn]
        while waiting:
            new = set(self.following(waiting.pop())) - reached
            reached |= new
            waiting += new
        by_effect = any(self.steps[at].op in (codes.WIN, codes.DROP_OUT) for at in reached)
        by_count = rules.target or rules.rounds or rules.counter("lives") != codes.NONE
        return bool(by_effect or by_count or (rules.is_race and not rules.top))

    def named(self, kind: Kind) -> list[str]:
        """The names of the decisions of one kind."""
        return [decision.name for decision in self.decisions if decision.kind == kind]

"""A game as a list of instructions, before it becomes arrays."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from bgb_analyse.models.track import codes
from bgb_analyse.models.track.dice import Outcome
from bgb_analyse.models.track.rules import TrackRules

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

    def sets(self, number: int) -> bool:
        """Whether it replaces one of the go's numbers."""
        if self.op == codes.THROW:
            return number in (codes.THROWN, codes.DICE)
        if self.op == codes.SAY:
            return number == codes.SAID
        return self.op == codes.SET and number == self.what


@dataclass(frozen=True)
class Program:
    """Instruction 0 begins a go."""

    rules: TrackRules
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
    in_use: frozenset[str]
    """The keys of the lists of effects that play can come to."""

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

    def reachable(self, starts: Iterable[int], avoiding: int = codes.NONE) -> set[int]:
        """These instructions, and all that may follow them within the same throw of a go."""
        reached = set(starts)
        waiting = list(reached)
        while waiting:
            new = set(self.following(waiting.pop())) - reached - {avoiding}
            reached |= new
            waiting += new
        return reached

    def _ends_without_a_race(self, avoiding: int = codes.NONE) -> bool:
        rules, reached = self.rules, self.reachable([self.turn], avoiding)
        by_effect = any(self.steps[at].op in (codes.WIN, codes.DROP_OUT) for at in reached)
        by_count = rules.target or rules.rounds or rules.counter("lives") != codes.NONE
        return bool(by_effect or by_count)

    @property
    def can_end(self) -> bool:
        """False when no instruction that ends a match can ever be reached."""
        return self._ends_without_a_race() or (self.rules.is_race and not self.rules.top)

    @property
    def ends_only_at_the_finish(self) -> bool:
        return not self._ends_without_a_race(avoiding=self.top)

    def named(self, kind: Kind) -> list[str]:
        """The names of the decisions of one kind."""
        return [decision.name for decision in self.decisions if decision.kind == kind]

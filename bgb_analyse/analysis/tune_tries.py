"""One try of a search: some changed rules, held to the requirements just as `check` holds them."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.checking import Judge, Outcome, first_look
from bgb_analyse.analysis.cluster import ClusterError
from bgb_analyse.analysis.judgement import FAIR_GAP
from bgb_analyse.analysis.requirements import Requirement
from bgb_analyse.analysis.studies import FINDINGS_ONLY
from bgb_analyse.common.errors import InputError
from bgb_analyse.rules.settle import Rules

Changes = Mapping[str, Any]
"""New values, by setting."""

Condition = tuple[Requirement, int]
"""A requirement at one table size."""

Outcomes = Mapping[Condition, Outcome]

Patience = Callable[[Outcome], bool]
"""Whether an outcome that is too close to call has had work enough."""

_CHEAP_STUDIES = ("matches", "chain", "habit:")
_NO_FIGURE = 100.0
"""The miss of a game with no figure to judge: further than any that has one."""


@dataclass(frozen=True)
class Try:
    """Changed rules, and how they did."""

    changes: Changes
    rules: Rules | None
    """`None` if they cannot be played."""
    outcomes: Outcomes = field(default_factory=dict)
    """Measuring stops at a clear miss, so some may be absent."""

    @property
    def is_hopeful(self) -> bool:
        """Whether nothing is clearly amiss."""
        verdicts = {outcome.verdict for outcome in self.outcomes.values()}
        return bool(self.rules) and verdicts <= {"met", "too close to call"}

    @property
    def is_met(self) -> bool:
        """Whether all is clearly well."""
        return bool(self.rules) and all(each.verdict == "met" for each in self.outcomes.values())


def shortfall(outcome: Outcome, value: float | None = None) -> float:
    """How far the figure, or another value, is over its limit; negative if it is under one."""
    if not outcome.figure:
        return 0
    value = outcome.figure.value if value is None else value
    for limit, bound in zip(outcome.requirement.limits, outcome.bounds, strict=True):
        if value > bound if limit.side == "most" else value < bound:
            return value - bound
    return 0


def miss(outcome: Outcome, value: float | None = None) -> float:
    """The shortfall as a share of the limit, so that those of unlike metrics can be added."""
    if not outcome.figure:
        return _NO_FIGURE
    least = FAIR_GAP if outcome.unit in ("chance", "points") else 1
    return abs(shortfall(outcome, value)) / max(least, *map(abs, outcome.bounds))


def is_cheap(analyst: Analyst, metric: str) -> bool:
    """Whether it needs no players but those who sit at the table anyway."""
    return all(s.startswith(_CHEAP_STUDIES) for s in analyst.model.declared[metric].studies)


def plays_at_once(analyst: Analyst, rules: Rules) -> bool:
    """Whether changed rules can be played with no training, and not in a plugin's slow Python."""
    if rules.spec.script:
        return not analyst.game(rules, rules.sizes[-1]).costly
    return not analyst.model.version and rules.values.get("table.style") != "strong"


def conditions_of(requirements: Sequence[Requirement], sizes: Sequence[int]) -> list[Condition]:
    """Each requirement at each of these sizes to which it applies."""
    return [(each, n) for each in requirements for n in sizes if n in (each.sizes or sizes)]


def at_a_glance(outcome: Outcome) -> bool:
    """One look is enough."""
    return True


def as_check_would(outcome: Outcome) -> bool:
    """What is too close to call gets every look."""
    return False


def _while_promising(outcome: Outcome) -> bool:
    """What is still past its limit after more matches is not worth four times as many again."""
    return bool(outcome.matches and shortfall(outcome))


def judged(
    analyst: Analyst, rules: Rules, conditions: Sequence[Condition], is_enough: Patience
) -> Iterator[tuple[Condition, Outcome]]:
    """Each outcome, measured only when it is asked for."""
    judges: dict[tuple[int, tuple[str, ...]], Judge] = {}
    for condition in conditions:
        requirement, players = condition
        key = players, tuple(analyst.model.declared[requirement.metric].studies)
        if key not in judges:
            result = first_look(analyst, rules, [requirement.metric], [players], FINDINGS_ONLY)
            judges[key] = Judge((analyst, result), None)
        yield condition, judges[key].last_look(requirement, players, is_enough)


@dataclass(frozen=True)
class Trier:
    """Tries changes to one design."""

    analyst: Analyst
    rules: Rules
    now: Outcomes
    """What must be met, and how the design stands to it."""
    confirmer: Analyst
    """Plays on other seeds."""
    closely: bool = True
    """Whether to confirm with as many matches as it takes."""

    def glance(self, changes: Changes) -> Try:
        """The cheap figures first, and of those the ones at table sizes that are in trouble."""
        return self._try(self.analyst, changes, self._stages())

    def confirm(self, changes: Changes) -> Try:
        """On fresh seeds. It stops at the first requirement that is not clearly met."""
        found = self._try(self.confirmer, changes, self._stages())
        if not (found.rules and found.is_hopeful and self.closely):
            return found
        close = [each for each, outcome in found.outcomes.items() if outcome.verdict != "met"]
        close.sort(key=lambda each: -miss(found.outcomes[each]))
        settled = self._try(self.confirmer, changes, [[each] for each in close], _while_promising)
        return replace(settled, outcomes={**found.outcomes, **settled.outcomes})

    def in_full(self, changes: Changes) -> Try:
        """On fresh seeds, whatever is missed."""
        patience = _while_promising if self.closely else at_a_glance
        return self._try(self.confirmer, changes, [list(self.now)], patience)

    def _stages(self) -> list[list[Condition]]:
        """Each requirement that is in trouble is tried first at the table where it is worst."""
        troubled = [each for each, outcome in self.now.items() if outcome.verdict != "met"]
        worst = dict(sorted(troubled, key=lambda each: miss(self.now[each]))).values()
        stages: dict[tuple[bool, int], list[Condition]] = {}
        for requirement, players in self.now:
            key = not is_cheap(self.analyst, requirement.metric), players * (players not in worst)
            stages.setdefault(key, []).append((requirement, players))
        return [stages[key] for key in sorted(stages)]

    def _try(
        self,
        analyst: Analyst,
        changes: Changes,
        stages: Sequence[Sequence[Condition]],
        patience: Patience = at_a_glance,
    ) -> Try:
        try:
            found = Try(changes, rules := self.rules.changed(changes))
            if rules.sizes != self.rules.sizes:
                return Try(changes, None)
            for stage in stages:
                more = dict(judged(analyst, rules, stage, patience))
                found = replace(found, outcomes={**found.outcomes, **more})
                if not (found.is_hopeful if patience is at_a_glance else found.is_met):
                    break
        except ClusterError:
            raise
        except InputError:  # values that clash, or with which a script runs into a mistake
            return Try(changes, None)
        return found

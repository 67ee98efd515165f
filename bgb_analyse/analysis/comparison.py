"""Two analyses side by side: which rules differ, and what that does to each figure.

Both sides play the same dice, so most differences come with a paired interval. The gap between
seats is a maximum, G = max d(p) over ordered pairs of seats, and has no batches to subtract. But
if p is the widest pair before and p' the widest after, then

    d'(p) - d(p)  <=  G' - G  <=  d'(p') - d(p')

and both ends can be paired. Every pair that may be the widest is tried, with intervals that hold
for all pairs at once (Bonferroni).
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import permutations
from math import hypot
from typing import Any

from msgspec import structs

from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.evidence import Finding
from bgb_analyse.analysis.figure import Figure, Unit, exact
from bgb_analyse.analysis.findings import gather_findings
from bgb_analyse.analysis.metrics import Metric
from bgb_analyse.analysis.result import Result, Table, featured_size
from bgb_analyse.analysis.tally import for_all_pairs
from bgb_analyse.analysis.wording import sizes_of
from bgb_analyse.common.errors import InputError
from bgb_analyse.rules.blocks import in_words, tags_of
from bgb_analyse.rules.settle import Rules
from bgb_analyse.rules.spec import PLAY, Settled

HEADLINES = (
    "length.minutes.mean",
    "lying.value.strong",
    "lying.value.typical",
    "lying.habit.typical",
    "seat.gap",
    "success",
    "unfinished",
)
"""Fixed in advance: of a hundred figures, a few would always seem to move by chance."""

FALSE_RATE = "lying.false_rate.typical"
"""The one measure of lying that means the same whatever counts as honest."""

_NOT_RULES = ("model", "players", "require")


@dataclass(frozen=True)
class RuleChange:
    """A setting, or one entry of it, that differs. `None` stands for unset."""

    name: str
    before: Any
    after: Any
    line: int | None
    """In the second design."""


@dataclass(frozen=True)
class Comparison:
    """What a change of rules does."""

    before: Result
    after: Result
    names: tuple[str, str] = ("Before", "After")
    notes: tuple[str, ...] = ()
    command: str = ""

    @property
    def featured(self) -> int:
        """The table size that the verdicts lead with."""
        return featured_size(tuple(self.after.tables))

    @property
    def declared(self) -> dict[str, Metric]:
        """The unit and label of each metric of either side."""
        return {**self.before.declared, **self.after.declared}

    @property
    def rule_changes(self) -> list[RuleChange]:
        """The settings that differ."""
        return rule_changes(self.before.rules, self.after.rules)

    @property
    def same_game(self) -> bool:
        """Whether both sides play by the very same rules."""
        return same_game(self.before.rules, self.after.rules)

    @property
    def redefines_lies(self) -> bool:
        """Whether both sides have lies, but do not mean the same by them."""
        old, new = self.before.what_is_a_lie, self.after.what_is_a_lie
        return bool(old and new and old != new)

    @property
    def findings_appeared(self) -> list[Finding]:
        """Those that only the second side has."""
        return _only_in(self.after, self.before)

    @property
    def findings_gone(self) -> list[Finding]:
        """Likewise, those of the first side."""
        return _only_in(self.before, self.after)

    def figures(self, metric: str, players: int) -> list[Figure | None]:
        """Before and after. Where no match is won, seats are level only in having no wins."""
        return [
            None if metric.startswith("seat.gap") and table.never_won else table.metrics.get(metric)
            for table in (self.before.tables[players], self.after.tables[players])
        ]

    @cached_property
    def changes(self) -> dict[int, dict[str, Figure]]:
        """After less before, by table size and then by each metric that both sides have."""
        return {
            players: differences(self.before.tables[players], table, same=self.same_game)
            for players, table in self.after.tables.items()
        }


def compare_rules(
    before: tuple[Analyst, Rules], after: tuple[Analyst, Rules], metrics: Sequence[str] | None
) -> Comparison:
    """Measure both sides on the same dice, at the table sizes that they share."""
    sides = (before, after)
    sizes = [size for size in after[1].sizes if size in before[1].sizes]
    if not sizes:
        raise InputError("The two sides have no table size in common. Name one with --players.")
    featured = featured_size(tuple(sizes))
    old, new = (analyst.game(rules, featured) for analyst, rules in sides)
    counts = {analyst.matches(rules, featured) for analyst, rules in sides}
    if metrics and old.tables and new.tables and old.what_is_a_lie != new.what_is_a_lie:
        metrics = [*metrics, FALSE_RATE]
    results = []
    for analyst, rules in sides:
        if len(counts) > 1:
            fewer = replace(analyst.budget, matches=min(counts))
            analyst = replace(analyst, budget=fewer)
        own = metrics and [name for name in metrics if name in analyst.model.declared]
        result = analyst.measure(rules, own, sizes)
        results.append(replace(result, findings=gather_findings(result)))
    lone = sorted({*before[1].sizes} ^ {*after[1].sizes})
    note = f"Only one side plays with {sizes_of(lone)}, so that is left out."
    return Comparison(results[0], results[1], notes=(note,) if lone else ())


def _only_in(side: Result, other: Result) -> list[Finding]:
    """By headline, so that another dull rule or another seat's edge counts as another finding."""
    shared = {finding.headline for finding in other.findings}
    return [finding for finding in side.findings if finding.headline not in shared]


def same_game(before: Rules, after: Rules) -> bool:
    """Whether nothing that decides play differs."""
    old, new = ((rules.model, rules.script_text, rules.values) for rules in (before, after))
    return old == new


def differences(before: Table, after: Table, *, same: bool = False) -> dict[str, Figure]:
    """After less before, for each metric that both have. The `same` game differs by nothing."""
    old, new = before.metrics, after.metrics
    changes = {n: exact(0) if same else _change(old[n], new[n]) for n in new if n in old}
    for among in ("", ".strong"):
        if (gap := f"seat.gap{among}") in changes and not same:
            changes[gap] = _narrowed_gap(changes[gap], old, new, after.players, among)
    return changes


def _change(old: Figure, new: Figure) -> Figure:
    """The sides share dice but not trainings, so their luck is not left to cancel by chance."""
    change = new - old
    if not change.batches or change.trainings == 1:
        return change
    missed = max(old.luck**2 + new.luck**2 - change.luck**2, 0) ** 0.5
    margin = hypot(change.high - change.value, missed)
    return structs.replace(change, low=change.value - margin, high=change.value + margin)


def unit_of_change(unit: Unit) -> Unit:
    """Chances differ by points."""
    return "points" if unit == "chance" else unit


def rule_changes(before: Rules, after: Rules) -> list[RuleChange]:
    """Each setting that differs. Of a table, only the entries that differ are given."""
    if before.model != after.model:
        return [RuleChange("model", before.model, after.model, None)]
    changes: list[RuleChange] = []
    if before.model == PLAY:
        was, now = (sorted(map(in_words, tags_of(each.design))) for each in (before, after))
        changes += (RuleChange(tag, "placed", "taken off", None) for tag in was if tag not in now)
        changes += (RuleChange(tag, "absent", "placed", None) for tag in now if tag not in was)
    elif before.spec.script and after.spec.script and before.script_text != after.script_text:
        one, other = before.spec.script.origin, after.spec.script.origin
        changes.append(RuleChange("script", one, other + ", edited" * (one == other), None))
    unset = Settled(None, "assumed")  # two scripts need not declare the same settings
    for name in {**after.in_force, **before.in_force}:
        comes_with_a_block = before.model == PLAY and not all(
            name in each.settings for each in (before, after)
        )
        if name not in _NOT_RULES and not comes_with_a_block:
            old, new = before.settings.get(name, unset), after.settings.get(name, unset)
            changes += _entries_changed(RuleChange(name, old.value, new.value, new.line))
    return changes


def _entries_changed(change: RuleChange) -> list[RuleChange]:
    old, new = change.before, change.after
    if not (isinstance(old, dict) and isinstance(new, dict)):
        return [change] if old != new else []
    entries = (
        RuleChange(f"{change.name}.{key}", old.get(key), new.get(key), change.line)
        for key in old | new
    )
    return [part for entry in entries for part in _entries_changed(entry)]


def _narrowed_gap(
    change: Figure, old: Mapping[str, Figure], new: Mapping[str, Figure], players: int, among: str
) -> Figure:
    seats = [f"seat.{seat}.win{among}" for seat in range(1, players + 1)]
    if players == 1 or not all(side[seat].batches for side in (old, new) for seat in seats):
        return change
    wider = for_all_pairs(players)

    def end(figure: Figure, way: int) -> float:
        return figure.value + way * wider * (figure.high - figure.value)

    def moves_of_widest(side: Mapping[str, Figure]) -> Iterator[Figure]:
        for a, b in permutations(seats, 2):
            if end(side[a] - side[b], 1) >= side[f"seat.gap{among}"].low - 1e-12:
                yield (new[a] - new[b]) - (old[a] - old[b])

    low = min((end(move, -1) for move in moves_of_widest(old)), default=change.low)
    high = max((end(move, 1) for move in moves_of_widest(new)), default=change.high)
    ends = min(low, change.value), max(high, change.value)
    narrowed = Figure(change.value, *ends, change.method, trainings=change.trainings)
    return narrowed if high - low < change.high - change.low else change

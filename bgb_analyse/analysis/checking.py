"""Hold a design to its requirements.

A figure is judged by its whole interval. One that straddles a limit is worked out exactly if the
chain can do that, and otherwise gets more matches, twice. Three looks are three chances to be
wrong, so each takes a third of the risk (Bonferroni): its interval is the 95% one widened by
ln 120 / ln 40 = 1.3. That is what a chance never yet seen needs, and more than the 1.24 that
Student's t asks. All the looks together are then no likelier to err than one plain interval.
"""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from math import inf
from pathlib import Path
from typing import Literal

from msgspec import structs

from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.comparison import Comparison, differences, same_game, unit_of_change
from bgb_analyse.analysis.figure import Figure, Unit
from bgb_analyse.analysis.metrics import alike
from bgb_analyse.analysis.pace import Paced, needs_playtests
from bgb_analyse.analysis.requirements import Requirement
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.analysis.wording import sizes_of
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError, unknown
from bgb_analyse.common.threads import once
from bgb_analyse.rules.settle import Rules

Verdict = Literal["met", "missed", "too close to call", "not judged", "skipped"]
"""What is `skipped` does not apply. What is `not judged` does, but has no figure fit to gate on."""

Status = Literal["error", "failed", "warning", "passed", "skipped"]
STATUSES: tuple[Status, ...] = ("error", "failed", "warning", "passed", "skipped")
"""The worst first."""

MORE_MATCHES = (4, 16)
_WIDER = 1.3
_WIDER_FOR_TWO_TRAININGS = 3
"""Their range takes Student's t as 4.3 where it is 12.7, which is too bold for a gate."""
_CHAIN = "chain"
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Outcome:
    """One requirement at one table size."""

    requirement: Requirement
    verdict: Verdict
    players: int | None = None
    figure: Figure | None = None
    """With the interval by which it was judged."""
    unit: Unit = "count"
    bounds: tuple[float, ...] = ()
    """The requirement's limits, in that unit."""
    matches: int | None = None
    """Set when the figure was given more matches than at first."""
    reason: str = ""

    def status(self, *, strict: bool) -> Status:
        """What this does to the check."""
        fails = self.verdict == "missed" or (strict and self.verdict == "too close to call")
        if fails and self.requirement.level == "error":
            return "failed"
        return (
            "passed"
            if self.verdict == "met"
            else "skipped"
            if self.verdict == "skipped"
            else "warning"
        )


@dataclass(frozen=True)
class Remark:
    """One line of a check, which every kind of output tells in its own way."""

    status: Status
    subject: str
    text: str
    line: int | None = None
    outcome: Outcome | None = None


@dataclass(frozen=True)
class DesignCheck:
    """All that was found of one file."""

    path: Path
    remarks: tuple[Remark, ...] = ()
    """On the file as a whole, such as why it could not be analysed."""
    outcomes: tuple[Outcome, ...] = ()
    result: Result | None = None
    comparison: Comparison | None = None
    """With the same file at the commit, where it was there and could be analysed."""
    strict: bool = False
    renamed_from: Path | None = None
    """Its name at the commit, if that was another."""
    tune_command: str = ""
    """Where a requirement was missed, and the game has settings to search."""

    @property
    def status(self) -> Status:
        """The worst that was found."""
        found = [outcome.status(strict=self.strict) for outcome in self.outcomes]
        found += [remark.status for remark in self.remarks]
        return min(found, key=STATUSES.index)


@dataclass(frozen=True)
class Check:
    """The check of some files."""

    designs: tuple[DesignCheck, ...]
    passed_over: tuple[Path, ...] = ()
    """Text found in folders that is no design."""
    against: str | None = None

    @property
    def exit_code(self) -> int:
        """0 when all is well, 1 when a requirement was missed, 2 when a file was not analysed."""
        statuses = {design.status for design in self.designs}
        return 2 if "error" in statuses else 1 if "failed" in statuses else 0


def judge(figure: Figure, requirement: Requirement, bounds: Sequence[float]) -> Verdict:
    """Met when all of the interval is allowed, and missed when none of it is."""
    if figure.method == "approximate":
        return "not judged"
    least, most = -inf, inf
    for limit, bound in zip(requirement.limits, bounds, strict=True):
        slack = -_ROUNDING if limit.strict else _ROUNDING
        least, most = (bound - slack, most) if limit.side == "least" else (least, bound + slack)
    if least <= figure.low and figure.high <= most:
        return "met"
    return "missed" if max(least, figure.low) > min(most, figure.high) else "too close to call"


def widened(figure: Figure, unit: Unit) -> Figure:
    """A sampled figure with the interval that one look of three may use."""
    if not figure.sampled:
        return figure
    wider = _WIDER_FOR_TWO_TRAININGS if figure.trainings == 2 else _WIDER
    low, high = (figure.value + wider * (end - figure.value) for end in (figure.low, figure.high))
    if unit == "chance":  # by ratio, as what has happened once cannot have no chance
        low = figure.value * (figure.low / figure.value) ** wider if figure.low > 0 else 0
        high = min(high, 1)
    if isinstance(figure, Paced):
        return structs.replace(figure, low=low, high=high)
    return Figure(figure.value, low, high, figure.method, trainings=figure.trainings)


def first_look(
    analyst: Analyst,
    rules: Rules,
    metrics: Iterable[str],
    sizes: Sequence[int],
    without: Container[str] = (),
) -> Result:
    """What the metrics need, less a chain for which matches can stand in: it costs far more, and
    most figures are nowhere near their limits."""
    declared = analyst.model.declared
    needs = (declared[name].studies for name in metrics if name in declared)
    studies = dict.fromkeys(s for need in needs for s in need if s != _CHAIN or len(need) == 1)
    wanted = [study for study in studies if study not in without]
    tables = {size: analyst.table(rules, size, wanted) for size in sizes}
    return replace(analyst.measure(rules, (), sizes), tables=tables)


class Judge:
    """Judges the requirements of one analysed design, playing more matches where they help."""

    def __init__(self, now: tuple[Analyst, Result], then: tuple[Analyst, Result] | None) -> None:
        """`then` is the design at the commit, which only requirements on a change need."""
        self.now = now
        self.then = then

    def outcomes(self, requirement: Requirement) -> list[Outcome]:
        """One outcome for each table size to which the requirement applies."""
        result = self.now[1]
        sizes = [size for size in result.tables if size in (requirement.sizes or result.tables)]
        if not sizes:
            return [Outcome(requirement, "skipped", reason="no such table was analysed")]
        tables = [result.tables[size] for size in sizes]
        if not requirement.if_present:
            confirm_present(requirement.metric, tables, result.rules)
        return [self.last_look(requirement, players) for players in sizes]

    def last_look(
        self,
        requirement: Requirement,
        players: int,
        is_enough: Callable[[Outcome], bool] = lambda outcome: False,
    ) -> Outcome:
        """The outcome once what is too close to call has had all the work it may, or enough."""
        for outcome in self._looks(requirement, players):
            sampled = (
                outcome.figure and outcome.figure.sampled and not needs_playtests(outcome.figure)
            )
            if outcome.verdict != "too close to call" or not sampled or is_enough(outcome):
                break
        return outcome

    def _looks(self, requirement: Requirement, players: int) -> Iterator[Outcome]:
        sides = [self.now, self.then] if requirement.of_change and self.then else [self.now]
        tables = [result.tables.get(players, Table(players, {})) for _, result in sides]
        yield self._look(requirement, tables)
        name = requirement.metric
        if _CHAIN in self.now[1].declared[name].studies:
            chains = [self._study(side, players, _CHAIN) for side in range(len(sides))]
            if all(name in c.metrics and c.metrics[name].method == "exact" for c in chains):
                yield self._look(requirement, chains)
        game = self.now[0].game(self.now[1].rules, players)
        if game.costly & {*self.now[1].declared[name].studies}:
            return  # each look would train afresh, and matches do not narrow the luck of that
        first = self.now[0].matches(self.now[1].rules, players)
        for matches in (first * times for times in MORE_MATCHES if first * times <= limits.MATCHES):
            tables = [
                self._study(side, players, _study_of(name, table), matches)
                if table.metrics[name].sampled
                else table
                for side, table in enumerate(tables)
            ]
            yield replace(self._look(requirement, tables), matches=matches)

    @once
    def _study(self, side: int, players: int, study: str, matches: int | None = None) -> Table:
        analyst, result = self.then if side and self.then else self.now
        budget = replace(analyst.budget, matches=matches or analyst.budget.matches)
        return replace(analyst, budget=budget).table(result.rules, players, [study])

    def _look(self, requirement: Requirement, tables: Sequence[Table]) -> Outcome:
        name, table = requirement.metric, tables[0]
        # Seats that never win have no gap, and are not fair for that.
        if table.never_won and (name not in table.metrics or name == "seat.gap"):
            return Outcome(requirement, "missed", table.players, reason=table.none_ends)
        if name not in table.metrics:
            studies = (table.studies.get(study) for study in self.now[1].declared[name].studies)
            notes = [
                note for study in studies if study and not study.figures for note in study.notes
            ]
            if requirement.if_present and notes:  # the game has the figure, but it was not measured
                reason = f"it was not measured. {notes[0].rstrip('.')}"
                return Outcome(requirement, "not judged", table.players, reason=reason)
            return Outcome(
                requirement, "skipped", table.players, reason="this table has no such figure"
            )
        metric = self.now[1].declared[name]
        figure, unit, before = table.metrics[name], metric.unit, 0.0
        if requirement.of_change:
            if not self.then or name not in tables[1].metrics:
                reason = "there is no earlier figure to compare with"
                return Outcome(requirement, "not judged", table.players, reason=reason)
            same = same_game(self.then[1].rules, self.now[1].rules)
            figure = differences(tables[1], table, same=same)[name]
            unit, before = unit_of_change(unit), tables[1].metrics[name].value
        figure = widened(figure, unit)
        if name.startswith("seat.gap") and not requirement.of_change:
            figure = figure.within(0, 1)
        if name.endswith(".min") and not requirement.of_change:
            figure = figure.within(0, figure.high)
        bounds = tuple(
            requirement.bound(limit, metric, before, table.players) for limit in requirement.limits
        )
        verdict = judge(figure, requirement, bounds)
        return Outcome(requirement, verdict, table.players, figure, unit, bounds)


def confirm_present(metric: str, tables: Sequence[Table], rules: Rules) -> None:
    """Refuse a metric that none of these tables has, unless that is because no match ends."""
    present = {name for table in tables for name in table.metrics}
    if metric not in present and not any(table.never_won for table in tables):
        nearest = unknown("metric", metric, alike(metric, present)).partition("'. ")[2]
        sizes = sizes_of(sorted({table.players for table in tables}))
        message = f"With {sizes} this game has no figure for {metric}. {nearest}"
        raise InputError(message, path=rules.design.path)


def _study_of(metric: str, table: Table) -> str:
    figure = table.metrics[metric]
    return next(
        name for name, study in table.studies.items() if study.figures.get(metric) is figure
    )

"""The figures of a draft beside those of the saved design, the quickest first."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace

from bgb_analyse.analysis.result import Result, featured_size
from bgb_analyse.api.analyse import analyse_rules
from bgb_analyse.api.options import Options
from bgb_analyse.api.understand import analyst_for
from bgb_analyse.common.errors import InputError
from bgb_analyse.report.verdicts import verdicts
from bgb_analyse.report.verdicts.verdict import Verdict
from bgb_analyse.rules.settle import Rules
from bgb_analyse.workbench.draft import Draft
from bgb_analyse.workbench.recent import Recent, digest


@dataclass(frozen=True)
class Side:
    """One version of the game at one table size."""

    rules: Rules
    options: Options
    key: str
    """See `Draft.key`."""

    @property
    def game(self) -> str:
        """The same for all that play the same matches."""
        rules = self.rules
        values = {k: v for k, v in rules.values.items() if not rules.spec.declared[k].is_pace}
        return digest(rules.model, rules.script_text, values, self.players, self.options.budget)

    @property
    def players(self) -> int:
        """The table size."""
        return self.rules.sizes[0]


@dataclass(frozen=True)
class Measured:
    """How far the work on one side has come."""

    step: int
    result: Result

    @property
    def is_whole(self) -> bool:
        """Whether the verdicts are those of a report."""
        return self.step >= _WHOLE

    @property
    def is_report(self) -> bool:
        """Whether the findings and the advice are in too."""
        return self.step == len(_STEPS) - 1

    @property
    def verdicts(self) -> dict[str, Verdict]:
        """By topic: only those for which enough has been measured."""
        waiting = _STEPS[self.step].waiting
        return {each.topic: each for each in verdicts(self.result) if each.topic not in waiting}


@dataclass(frozen=True)
class _Step:
    doing: str
    measure: Callable[[Rules, Options], Result]
    waiting: tuple[str, ...] = ()


def _glance(rules: Rules, options: Options) -> Result:
    analyst, [players] = analyst_for(rules, replace(options, effort="quick")), rules.sizes
    tables = {players: analyst.table(rules, players, ["matches"])}
    return Result(rules, analyst.budget, tables, analyst.model.declared)


def _as_far_as(*metrics: str) -> Callable[[Rules, Options], Result]:
    return lambda rules, options: analyst_for(rules, options).measure(rules, metrics or None)


_STEPS = (
    _Step("Timing a few matches", _glance, ("Lying", "Fairness", "Success")),
    _Step("Measuring length and seats", _as_far_as("length.minutes.mean", "seat.gap"), ("Lying",)),
    _Step("Finding out how strong players do", _as_far_as()),
    _Step("Looking for things to try", analyse_rules),
)
_WHOLE = 2

measured: Recent[Measured] = Recent(16)
"""By `Side.key`, so that the saved design's figures stand still while the draft's are made."""


def sides(draft: Draft) -> tuple[Side | None, Side]:
    """Before and after. There is no before if nothing is edited, or if it cannot be played."""
    sizes = draft.rules().sizes
    players = draft.edits.players if draft.edits.players in sizes else featured_size(sizes)

    def side(version: Draft) -> Side:
        options = replace(version.flags, players=players)
        return Side(version.rules(options), options, version.key(options))

    before = None
    with suppress(InputError):
        before = side(draft.without("settings", "script")) if draft.edited else None
    return before, side(draft)


def as_they_come(
    before: Side | None, after: Side
) -> Iterator[tuple[Measured | None, Measured | None, str]]:
    """The figures so far of each side, and what is to be done next."""
    old, new = measured.get(before.key) if before else None, measured.get(after.key)
    for number, step in enumerate(_STEPS):
        if not new or new.step < number:
            yield old, new, step.doing
            new = _measure(after, number)
        if before and number <= _WHOLE and (not old or old.step < number):
            yield old, new, f"{step.doing}, as saved"
            try:
                old = _measure(before, number)
            except InputError:  # the edit may be the very mend that it needs
                before = old = None
    yield old, new, ""


def _measure(side: Side, number: int) -> Measured:
    return measured.keep(
        side.key, Measured(number, _STEPS[number].measure(side.rules, side.options))
    )

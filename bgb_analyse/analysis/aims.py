"""What a designer is after, and whether a change of rules comes nearer to it."""

from collections.abc import Iterator
from dataclasses import dataclass
from math import inf
from typing import Literal

from bgb_analyse.analysis.adapted import WORTH
from bgb_analyse.analysis.comparison import Comparison
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.judgement import FAIR_GAP, fits_time, sign_of
from bgb_analyse.analysis.requirements import ENDLESS, read_requirement
from bgb_analyse.analysis.result import featured_size
from bgb_analyse.common.errors import InputError

Way = Literal["nearer", "further", "unclear", "same"]

_NOISE = 1e-9
_SMALL = 0.1
"""A move of this share of the stated time is not worth a verdict, while the length still fits."""


@dataclass(frozen=True)
class Aim:
    """A range for one metric at one table size, or for its change."""

    words: str
    metric: str
    players: int
    least: float = -inf
    most: float = inf
    of_change: bool = False
    is_near_enough: bool = False
    """Of a stated time: whether both sides fit it, as a report and `check` judge that."""

    def is_met(self, figure: Figure) -> bool:
        """Whether the whole of its interval is in range."""
        return self.least - _NOISE <= figure.low and figure.high <= self.most + _NOISE

    def is_missed(self, figure: Figure) -> bool:
        """Whether none of it is."""
        return figure.high < self.least - _NOISE or figure.low > self.most + _NOISE


def judged_aims(comparison: Comparison) -> list[tuple[Aim, Way]]:
    """The design's own rules, then the aims that any game has, where no rule covers them."""
    own = list(_required(comparison))
    covered = {aim.metric for aim in own if not aim.of_change}
    natural = [
        aim
        for aim in _natural(comparison)
        if aim.metric not in covered and any(comparison.figures(aim.metric, aim.players))
    ]
    return [(aim, way_of(aim, comparison)) for aim in (*own, *natural)]


def way_of(aim: Aim, comparison: Comparison) -> Way:
    """A way is named only where the intervals leave no other."""
    old, new = comparison.figures(aim.metric, aim.players)
    if not (old and new) or (comparison.redefines_lies and aim.metric.startswith("lying.")):
        return "unclear"
    change = comparison.changes[aim.players][aim.metric]
    if change.method == "approximate":
        return "unclear"
    if aim.of_change:
        return "same" if aim.is_met(change) else "further" if aim.is_missed(change) else "unclear"
    if aim.is_met(old) and aim.is_met(new):
        return "same"
    if aim.is_near_enough and max(-change.low, change.high) <= _SMALL * aim.most:
        return "same"
    if sign_of(change) == "unclear":
        return "same" if change.method == "exact" else "unclear"
    if sign_of(change) == "gains":
        return _way_up(old, new, aim.least, aim.most)
    return _way_up(old.scaled(-1), new.scaled(-1), -aim.most, -aim.least)


def _way_up(old: Figure, new: Figure, least: float, most: float) -> Way:
    """Of a figure that clearly rose. It may have passed through the range and out again."""
    if new.high <= most or most == inf:
        return "nearer"
    if old.low >= least:
        return "further"
    if new.high - most < least - old.high:
        return "nearer"
    return "further" if new.low - most > least - old.low else "unclear"


def _natural(comparison: Comparison) -> Iterator[Aim]:
    players, rules = comparison.featured, comparison.after.rules
    if stated := rules.minutes or comparison.before.rules.minutes:
        minutes = " to ".join(dict.fromkeys(f"{each:g}" for each in stated))
        metric = "length.minutes.mean"
        fit = all(f and fits_time(f, stated) == "fits" for f in comparison.figures(metric, players))
        yield Aim(f"the stated {minutes} minutes", metric, players, *stated, is_near_enough=fit)
    ends = "unfinished" if players > 1 else "stuck"
    if any(figure and figure.value > _NOISE for figure in comparison.figures(ends, players)):
        yield Aim("matches finish", ends, players, most=ENDLESS)
    if players > 1 and comparison.after.tables[players].aim == "win":
        yield Aim("fair seats", "seat.gap", players, most=FAIR_GAP)
    strong = WORTH if any(comparison.figures(WORTH, players)) else "lying.value.typical"
    for metric in (strong, "lying.habit.typical"):
        yield Aim("lying pays", metric, players, least=inf)  # no amount is known to be enough


def _required(comparison: Comparison) -> Iterator[Aim]:
    """Each at the usual table size, and at any other where the change breaks it."""
    stated = (
        side.rules.settings["require"].value for side in (comparison.after, comparison.before)
    )
    for given in next(filter(None, stated), ()):
        try:
            rule = read_requirement(given)
            if rule.if_present and rule.metric not in comparison.declared:
                continue
            rule.confirm(comparison.declared)
        except InputError:  # `check` says what is wrong with it
            yield Aim(f"{given}, which `check` refuses", "", comparison.featured)
            continue
        sizes = tuple(n for n in comparison.changes if n in rule.sizes or not rule.sizes)
        for players in sizes:
            old, new = comparison.figures(rule.metric, players)
            metric, before = comparison.declared[rule.metric], old.value if old else 0
            bounds = {x.side: rule.bound(x, metric, before, players) for x in rule.limits}
            least, most = bounds.get("least", -inf), bounds.get("most", inf)
            aim = Aim(rule.text, rule.metric, players, least, most, rule.of_change)
            if rule.if_present and not (old or new):
                continue
            if players == featured_size(sizes) or (
                way_of(aim, comparison) == "further"
                and (rule.of_change or (new is not None and aim.is_missed(new)))
            ):
                yield aim

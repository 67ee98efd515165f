"""Carry the interval of a fitted pace into every figure of time."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import replace
from math import hypot
from operator import add

from msgspec import structs

from bgb_analyse.analysis.evidence import Cell, Evidence, Exhibit, Listing
from bgb_analyse.analysis.executor import Bench
from bgb_analyse.analysis.figure import Figure, Method
from bgb_analyse.analysis.metrics import Metric
from bgb_analyse.analysis.result import Table
from bgb_analyse.analysis.tally import MINUTES
from bgb_analyse.rules.fit import Fit
from bgb_analyse.rules.settle import Rules

MEAN = f"{MINUTES}.mean"


class Paced(Figure, frozen=True, kw_only=True):
    """A time at a fitted pace. Two of them share the pace's error, so in their difference it
    scales the change, and cannot hide it."""

    held: Figure
    """What it would be if the pace were certain."""
    swing: tuple[float, float]
    """How far it moves at the fastest pace of the interval, and at the slowest."""

    def __sub__(self, other: Figure) -> Figure:
        return _difference(self, other)

    def __rsub__(self, other: Figure) -> Figure:
        return _difference(other, self)

    def scaled(self, factor: float, plus: float = 0) -> Figure:
        fast, slow = self.swing
        return _swung(self.held.scaled(factor, plus), (factor * fast, factor * slow))


def needs_playtests(figure: Figure | None) -> bool:
    """Whether its interval is so much the pace's that more of our own matches would not help."""
    if not isinstance(figure, Paced):
        return False
    return figure.held.high - figure.held.low < abs(figure.swing[1] - figure.swing[0]) / 2


def _difference(first: Figure, second: Figure) -> Figure:
    (one, mine), (other, theirs) = (
        (each.held, each.swing) if isinstance(each, Paced) else (each, (0, 0))
        for each in (first, second)
    )
    return _swung(one - other, (mine[0] - theirs[0], mine[1] - theirs[1]))


def _swung(held: Figure, swing: tuple[float, float]) -> Figure:
    if held.method == "approximate" or not any(swing):
        return held
    both = hypot if held.sampled else add
    low = held.value - both(held.value - held.low, -min(*swing, 0))
    high = held.value + both(held.high - held.value, max(*swing, 0))
    method = _no_longer_certain(held.method)
    return Paced(held.value, low, high, method, (), held.trainings, held=held, swing=swing)


def _no_longer_certain(method: Method) -> Method:
    return "simulated" if method in ("exact", "bounded") else method


def carried(figure: Figure, fit: Fit | None, share: float = 1) -> Figure:
    """A time, of which this share rests on the fitted pace."""
    if not fit:
        return figure
    fast, slow = (figure.value * share * (end / fit.factor - 1) for end in (fit.low, fit.high))
    return _swung(figure, (fast, slow))


def shares(bench: Bench, studies: Iterable[str], paces: Collection[str]) -> dict[str, float]:
    """By metric id, the share of each average time that these `pace.*` settings bear on."""
    found = {}
    for clock in filter(None, (bench.study(name).clock for name in studies)):
        for name, (unpaced, *counts, _) in clock.sums.items():
            pairs = zip(bench.game.paces.items(), counts, strict=True)
            parts = {key: seconds * sum(count) for (key, seconds), count in pairs}
            whole = sum(unpaced) + sum(parts.values())
            found[name] = sum(parts.get(key, 0) for key in paces) / whole if whole else 0
    return found


def table_at(bench: Bench, studies: Iterable[str], rules: Rules) -> Table:
    """The bench's table. Where the pace is fitted, no figure of time is surer than the fit."""
    table, fit = bench.table(studies), rules.playtests
    if not fit:
        return table
    own, declared = shares(bench, table.studies, rules.fitted_paces), bench.setup[0].declared
    # An exact chain's minutes are now sampled too, and of two such figures the first is reported.
    names = list(table.studies)
    if {"matches", "chain"} <= {*names}:
        names.remove("chain")
        names.insert(names.index("matches"), "chain")
    return replace(table, studies={n: _carry(table.studies[n], fit, own, declared) for n in names})


def _carry(
    evidence: Evidence, fit: Fit, own: Mapping[str, float], declared: Mapping[str, Metric]
) -> Evidence:
    usual = own.get(MEAN, 1)
    figures = {
        name: carried(figure, fit, own.get(name, usual))
        for name, figure in evidence.figures.items()
        if name in declared and declared[name].unit == "minutes"
    }
    shapes = {
        name: structs.replace(shape, method=_no_longer_certain(shape.method))
        for name, shape in evidence.distributions.items()
        if name == MINUTES
    }
    return structs.replace(
        evidence,
        figures=evidence.figures | figures,
        distributions=evidence.distributions | shapes,
        exhibits=tuple(_at_the_fit(exhibit, fit, usual) for exhibit in evidence.exhibits),
    )


def _at_the_fit(exhibit: Exhibit, fit: Fit, share: float) -> Exhibit:
    """Studies are cached by the pace's value, and know nothing of where it came from."""
    timed = exhibit.timed
    if isinstance(exhibit, Listing):
        rows = tuple(
            tuple(
                structs.replace(cell, figure=carried(cell.figure, fit, share))
                if isinstance(cell, Cell) and cell.unit == "minutes"
                else cell
                for cell in row
            )
            for row in exhibit.rows
        )
        timed, exhibit = timed or rows != exhibit.rows, structs.replace(exhibit, rows=rows)
    elif exhibit.unit == "minutes":
        timed = True
    method = _no_longer_certain(exhibit.method) if timed else exhibit.method
    return structs.replace(exhibit, method=method)

"""A result as a reader is shown it: each figure rounded once, and differences that add up."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from math import ceil

from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.judgement import FAIR_GAP, LONG_WAIT_MINUTES, time_limits
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.analysis.result import Result, Table, featured_size
from bgb_analyse.analysis.rounding import add_up, like, rounded
from bgb_analyse.rules.settle import Rules

_SKILL = ("skill.random_win", "skill.strong_win", "skill.edge")


@dataclass(frozen=True)
class ShownTable(Table):
    """Its metrics carry their rounding."""

    shown: Mapping[str, Figure] = field(default_factory=dict)
    skill: tuple[Figure, ...] = ()
    """What a random player and a strong one win among typical players, and the difference."""

    @property
    def metrics(self) -> dict[str, Figure]:
        return dict(self.shown)


@dataclass(frozen=True)
class Shown(Result):
    """Led by the table size that the reader chose."""

    tables: Mapping[int, ShownTable]
    chosen: int = 0

    @property
    def featured(self) -> ShownTable:
        return self.tables[self.chosen]

    @property
    def studied(self) -> ShownTable:
        """The table at which the detailed studies were made."""
        return self.tables[featured_size(tuple(self.tables))]


def as_shown(result: Result, players: int | None = None) -> Shown:
    """At one of its table sizes, or else the one that it leads with."""
    chosen = players or result.featured.players
    if isinstance(result, Shown):
        return replace(result, chosen=chosen)
    tables = {size: _shown_table(table, result.rules) for size, table in result.tables.items()}
    return replace(Shown(**vars(result), chosen=chosen), tables=tables)


def _shown_table(table: Table, rules: Rules) -> ShownTable:
    metrics = table.metrics
    if rules.values.get("table.style") == "strong":  # then two studies measure the same table
        twins = {f"{name}.strong": figure for name, figure in metrics.items()}
        metrics |= {n: twins[n] for n, f in metrics.items() if n in twins and f.sampled}
    for name in metrics.keys() & {"length.minutes.mean", "length.minutes.mean.strong"}:
        metrics[name] = rounded(metrics[name], "minutes", time_limits(rules.minutes))
    for name in metrics.keys() & {"first_out.wait.mean", "waiting.minutes.mean"}:
        metrics[name] = rounded(metrics[name], "minutes", [LONG_WAIT_MINUTES])
    if most := metrics.get("length.minutes.p90"):  # "over within" must stay true
        metrics["length.minutes.p90"] = rounded(most, "minutes", rounding=ceil)
    for names in _differences():
        if all(name in metrics for name in names):
            less, more, change = (metrics[name] for name in names)
            metrics.update(zip(names, add_up(less, more, "chance", change), strict=True))
    for among in ("", ".strong"):
        wins = (f"seat.{seat}.win{among}" for seat in range(1, table.players + 1))
        seats = {name: metrics[name] for name in wins if name in metrics}
        if seats and (gap := metrics.get(f"seat.gap{among}")):
            figures, metrics[f"seat.gap{among}"] = with_their_gap([*seats.values()], gap)
            metrics.update(zip(seats, figures, strict=True))
    skill = _skill(table, metrics)
    if skill and skill[1].value != metrics["skill.strong_win"].value:
        del metrics["skill.strong_win"], metrics["skill.edge"]
    return ShownTable(**vars(table), shown=metrics, skill=skill)


def with_their_gap(wins: list[Figure], gap: Figure) -> tuple[list[Figure], Figure]:
    """Chances, and the gap between the best and the worst of them."""
    worst, best = (pick(wins, key=lambda win: win.value) for pick in (min, max))
    least, most, gap = add_up(worst, best, "chance", gap, change_limits=[FAIR_GAP])
    if least is worst:
        return wins, gap
    return [like(win, least if win is worst else most, "chance") for win in wins], gap


def _differences() -> Iterator[tuple[str, ...]]:
    """The ids of two chances, and of the second less the first."""
    for table in (*TABLES, "perfect", "strong"):
        yield tuple(f"lying.{name}.{table}" for name in ("honest_win", "free_win", "value"))
        yield tuple(f"lying.{name}.{table}" for name in ("never_win", "habit_win", "habit"))
    yield _SKILL


def _skill(table: Table, metrics: Mapping[str, Figure]) -> tuple[Figure, ...]:
    """A strong player is one who has learnt the table that they sit at. `skill.strong_win` may be
    of play learnt at another, and a page has no room for two good players."""
    if not all(name in metrics for name in _SKILL):
        return ()
    learnt = metrics.get("lying.free_win.typical")
    if learnt and not learnt.doubt and table.aim != "together":
        return add_up(metrics["skill.random_win"], learnt, "chance")
    return tuple(metrics[name] for name in _SKILL)

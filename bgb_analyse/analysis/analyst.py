"""Run the studies that are wanted, on all cores, and gather them into a `Result`."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import Any

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.executor import Bench, executor
from bgb_analyse.analysis.interface import Game
from bgb_analyse.analysis.metrics import find_metric, is_side
from bgb_analyse.analysis.model import Model
from bgb_analyse.analysis.pace import table_at
from bgb_analyse.analysis.result import Aim, Result, Table, featured_size
from bgb_analyse.analysis.story import MatchError, Which
from bgb_analyse.analysis.studies import FEATURED_ONLY, LENGTH_STUDIES, STUDIES, Job, plan
from bgb_analyse.common.progress import tracked
from bgb_analyse.common.threads import in_parallel
from bgb_analyse.rules.settle import Rules


@dataclass(frozen=True)
class Analyst:
    """Measures games of one model on one budget."""

    model: Model
    budget: Budget
    command: Callable[[Rules, int, Which], str] | None = None
    """Words the command that replays a match at some table size."""

    def measure(
        self,
        rules: Rules,
        metrics: Iterable[str] | None = None,
        sizes: Sequence[int] | None = None,
        preview: Callable[[Result], None] | None = None,
    ) -> Result:
        """Make every study, or only those that these metrics need.

        Where training lies ahead, `preview` is handed the lengths as soon as they are known.
        """
        benches = {size: self._bench(rules, size) for size in sizes or rules.sizes}
        games = {size: bench.game for size, bench in benches.items()}
        declared = self.model.declared
        needed = {study for name in metrics or () for study in find_metric(name, declared).studies}
        jobs = plan(games, None if metrics is None else needed)

        featured = benches[featured_size(tuple(games))]
        for size, bench in benches.items():
            bench.wanted = [name for name, at in jobs if at == size]
        featured.wanted = [*featured.wanted, "count"]

        def tables(made: Sequence[Job]) -> dict[int, Table]:
            return {
                size: table_at(bench, (s for s in STUDIES if (s, size) in made), rules)
                for size, bench in benches.items()
            }

        def make(some: Sequence[Job]) -> Iterator[object]:
            spare = executor().waiting + 1  # one may be waiting for the compiler
            return in_parallel(
                lambda job: benches[job[1]].study(job[0]), some, ahead=len(some) + 1, spare=spare
            )

        def steps() -> Iterator[object]:
            early: list[Job] = []
            if preview and any(game.costly for game in games.values()):
                # Nothing else starts meanwhile, as compiling it would hold these up for seconds.
                yield from make(early := [job for job in jobs if job[0] in LENGTH_STUDIES])
                if early:
                    preview(Result(rules, self.budget, tables(early), declared))
            yield from make([job for job in jobs if job not in early])

        with self.pointing_to_a_replay(rules):
            list(tracked(steps(), len(jobs), "Analysing"))
            matches = _count(featured.table(["count"]))
        found = tables(jobs)
        for size, table in found.items() if metrics is None else ():
            left_out = games[size].costly - FEATURED_ONLY - table.studies.keys()
            found[size] = replace(table, left_out=tuple(sorted(left_out)))
        lie = max(game.what_is_a_lie for game in games.values())
        return Result(rules, self.budget, found, declared, matches, featured.game.styles, lie)

    def table(self, rules: Rules, players: int, studies: Iterable[str]) -> Table:
        """Make just these studies at one table size, one after another."""
        bench = self._bench(rules, players)
        bench.wanted = list(studies)
        with self.pointing_to_a_replay(rules):
            return table_at(bench, bench.wanted, rules)

    def matches(self, rules: Rules, players: int) -> int:
        """How many matches a figure rests on. A model may train and play to choose that."""
        return _count(self.table(rules, players, ["count"]))

    def game(self, rules: Rules, players: int) -> Game[Any]:
        """The game that these rules make at one table size."""
        return self.model.game(rules.values, players, self.budget)

    def aims(self, rules: Rules) -> tuple[Aim, list[str]]:
        """What players are after at the largest table, and the metric of each side's chance."""
        sides = list(filter(is_side, self.model.declared))
        return self.game(rules, rules.sizes[-1]).aim, sides

    @contextmanager
    def pointing_to_a_replay(self, rules: Rules) -> Iterator[None]:
        """Add, to a mistake that a match runs into, the command that shows that match."""
        try:
            yield
        except MatchError as error:
            if self.command:
                command = self.command(rules, error.players, error.which)
                error.details += (f"To see the whole match: {command}",)
            raise

    def _bench(self, rules: Rules, players: int) -> Bench:
        return Bench(self.model, rules.values, players, self.budget)


def _count(table: Table) -> int:
    return int(table.metrics["matches"].value)

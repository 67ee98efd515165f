"""Run the studies that are wanted, on all cores, and gather them into a `Result`."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.elsewhere import perfect_elsewhere
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.interface import Game
from bgb_analyse.analysis.metrics import find_metric, is_side
from bgb_analyse.analysis.model import Model
from bgb_analyse.analysis.result import Aim, Result, Table, featured_size
from bgb_analyse.analysis.story import MatchError, Which
from bgb_analyse.analysis.studies import BUILT_ON, FEATURED_ONLY, LENGTH_STUDIES, STUDIES, Job, plan
from bgb_analyse.common.cache import remember
from bgb_analyse.common.progress import tracked
from bgb_analyse.common.threads import in_parallel, once
from bgb_analyse.rules.settle import Rules


@dataclass(frozen=True)
class Analyst:
    """Measures games of one model on one budget."""

    model: Model
    budget: Budget
    cache: bool = True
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
        benches = {size: _Bench(self, rules, size) for size in sizes or rules.sizes}
        games = {size: bench.game for size, bench in benches.items()}
        declared = self.model.declared
        needed = {study for name in metrics or () for study in find_metric(name, declared).studies}
        jobs = plan(games, None if metrics is None else needed)

        def tables(made: Sequence[Job]) -> dict[int, Table]:
            return {n: b.table(s for s in STUDIES if (s, n) in made) for n, b in benches.items()}

        steps: list[Callable[[], object]] = [partial(benches[n].study, name) for name, n in jobs]
        quick = [job for job in jobs if job[0] in LENGTH_STUDIES]
        if preview and quick and any(game.costly for game in games.values()):
            # A step of its own, as results come in order and the solver's may be long in coming.
            steps.insert(
                jobs.index(quick[-1]) + 1,
                lambda: preview(Result(rules, self.budget, tables(quick), declared)),
            )
        done = in_parallel(lambda step: step(), steps, ahead=len(steps) + 1, spare=1)
        list(tracked(done, len(steps), "Analysing"))
        found = tables(jobs)
        for size, table in found.items() if metrics is None else ():
            left_out = games[size].costly - FEATURED_ONLY - table.studies.keys()
            found[size] = replace(table, left_out=tuple(sorted(left_out)))
        featured = benches[featured_size(tuple(games))]
        lie = max(game.what_is_a_lie for game in games.values())
        return Result(
            rules, self.budget, found, declared, featured.matches(), featured.game.styles, lie
        )

    def table(self, rules: Rules, players: int, studies: Iterable[str]) -> Table:
        """Make just these studies at one table size, one after another."""
        return _Bench(self, rules, players).table(studies)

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
                pointer = f"To see the whole match: {command}"
                if pointer not in error.details:  # one study may be made within another
                    error.details += (pointer,)
            raise


class _Bench:
    """One game at one table size. It makes each study once, however many others build on it."""

    def __init__(self, analyst: Analyst, rules: Rules, players: int) -> None:
        self.game = analyst.game(rules, players)
        self._analyst, self._rules = analyst, rules
        values = json.dumps(rules.values)
        self._key = rules.model, analyst.model.version, values, players, analyst.budget

    def table(self, studies: Iterable[str]) -> Table:
        game = self.game
        return Table(game.players, {s: self.study(s) for s in studies}, game.adapts, aim=game.aim)

    def matches(self) -> int:
        # A model may play a few matches to choose how many to play, which loads its kernels.
        with self._analyst.pointing_to_a_replay(self._rules):
            return remember(self._key, int, lambda: self.game.matches, use_disk=self._analyst.cache)

    @once
    def study(self, name: str) -> Evidence:
        make = partial(self._make, name)
        return remember((self._key, name), Evidence, make, use_disk=self._analyst.cache)

    def _make(self, name: str) -> Evidence:
        game, maker, found = self.game, self._analyst.model.maker, None
        if name == "perfect" and game.solves_elsewhere and isinstance(maker, str):
            found = perfect_elsewhere(maker, self._rules.values, game.players, self._analyst.budget)
        earlier = [partial(self.study, BUILT_ON[name])] if name in BUILT_ON else []
        with self._analyst.pointing_to_a_replay(self._rules):
            return found or STUDIES[name](game, *earlier)

"""Run the studies that are wanted, on all cores, and gather them into a `Result`."""

import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from typing import Any

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.elsewhere import perfect_elsewhere
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.game import Game
from bgb_analyse.analysis.metrics import find_metric
from bgb_analyse.analysis.model import Model
from bgb_analyse.analysis.result import Result, Table, featured_size
from bgb_analyse.analysis.story import MatchError, Which
from bgb_analyse.analysis.studies import FEATURED_ONLY, STUDIES
from bgb_analyse.common.cache import remember
from bgb_analyse.common.progress import tracked
from bgb_analyse.common.threads import in_parallel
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
        self, rules: Rules, metrics: Iterable[str] | None = None, sizes: Sequence[int] | None = None
    ) -> Result:
        """Make every study, or only those that these metrics need."""
        games = {size: self.game(rules, size) for size in sizes or rules.sizes}
        featured = games[featured_size(tuple(games))]
        declared = self.model.declared
        needed = {study for name in metrics or () for study in find_metric(name, declared).studies}
        # Size by size: a model may build on a smaller table's work, and threads should not queue.
        jobs = [
            (study, game)
            for game in games.values()
            for study in STUDIES
            if study in needed
            or (metrics is None and (game is featured or study not in FEATURED_ONLY))
        ]
        done = in_parallel(lambda job: self._study(rules, *job), jobs, ahead=len(jobs) + 1, spare=1)
        found: dict[int, dict[str, Evidence]] = {size: {} for size in games}
        for (study, game), evidence in zip(
            jobs, tracked(done, len(jobs), "Analysing"), strict=True
        ):
            found[game.players][study] = evidence
        tables = {size: Table(size, studies) for size, studies in found.items()}
        lie = max(game.what_is_a_lie for game in games.values())
        # A model may play a few matches to choose how many to play, which loads its kernels.
        with self.pointing_to_a_replay(rules):
            key = self._key(rules, featured)
            matches = remember(key, int, lambda: featured.matches, use_disk=self.cache)
        return Result(rules, self.budget, tables, declared, matches, featured.styles, lie)

    def table(self, rules: Rules, players: int, studies: Iterable[str]) -> Table:
        """Make just these studies at one table size, one after another."""
        game = self.game(rules, players)
        return Table(players, {study: self._study(rules, study, game) for study in studies})

    def game(self, rules: Rules, players: int) -> Game[Any]:
        """The game that these rules make at one table size."""
        return self.model.game(rules.values, players, self.budget)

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

    def _study(self, rules: Rules, study: str, game: Game[Any]) -> Evidence:
        key = (self._key(rules, game), study)
        return remember(key, Evidence, lambda: self._make(rules, study, game), use_disk=self.cache)

    def _make(self, rules: Rules, study: str, game: Game[Any]) -> Evidence:
        maker, found = self.model.maker, None
        if study == "perfect" and game.solves_elsewhere and isinstance(maker, str):
            found = perfect_elsewhere(maker, rules.values, game.players, self.budget)
        with self.pointing_to_a_replay(rules):
            return found or STUDIES[study](game)

    def _key(self, rules: Rules, game: Game[Any]) -> object:
        return rules.model, self.model.version, json.dumps(rules.values), game.players, self.budget

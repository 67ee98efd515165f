"""Which studies an analysis makes at which table size, and in what order."""

from collections.abc import Collection, Mapping
from typing import Any

from bgb_analyse.analysis.interface import Game
from bgb_analyse.analysis.result import featured_size
from bgb_analyse.analysis.studies import BUILT_ON, FEATURED_ONLY, LENGTH_STUDIES, STUDIES

Job = tuple[str, int]
"""A study and a table size."""


def plan(games: Mapping[int, Game[Any]], needed: Collection[str] | None) -> list[Job]:
    """The `needed` studies at every size, or else those of a full report, in the order to start."""
    featured = featured_size(tuple(games))

    def wanted(study: str, size: int) -> bool:
        if needed is not None:
            return study in needed
        if study in FEATURED_ONLY:
            return size == featured
        thorough = games[size].budget.effort == "thorough"
        return study not in games[size].costly or size in (2, featured) or thorough

    # Size by size: a model may build on a smaller table's work, and threads should not queue.
    jobs = [(study, size) for size in games for study in STUDIES if wanted(study, size)]
    return sorted(jobs, key=_turn) if any(game.costly for game in games.values()) else jobs


def _turn(job: Job) -> int:
    """The quick answers and the solver, then the longest training, so that the short studies fill
    the cores as it ends. What would only wait for it comes last."""
    study, _ = job
    if study in ("perfect", *LENGTH_STUDIES):
        return 0
    return 1 if study == "adapted" else 3 if study in BUILT_ON else 2

"""The studies that can be made of any game, each cached on its own."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from bgb_analyse.analysis import drama, lying
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.figure import Figure, approximate
from bgb_analyse.analysis.game import Game, Player
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.analysis.tally import seat_gap, tally_table

_FEWEST = 20
"""An average of fewer matches than this gives no interval that could be trusted."""


def matches(game: Game[Player]) -> Evidence:
    """Length and fairness, from matches with `table.style` in every seat."""
    seats = [game.player(game.style)] * game.players
    tally = tally_table(game, seats, game.budget.seed, game.matches)
    figures: dict[str, Figure] = {}
    for name in filter(tally.count, list(tally.sums)):
        figures[name] = tally.mean(name) if name.endswith(".mean") else tally.chance(name)
    lengths = [name for name, histogram in tally.histograms.items() if histogram]
    for name in lengths:
        figures |= tally.quantiles(name)
    for name, figure in figures.items():
        if tally.count(re.sub("(median|p90)$", "mean", name)) < _FEWEST:
            figures[name] = approximate(figure.value)
    figures["seat.gap"] = seat_gap([figures[f"seat.{n + 1}.win"] for n in range(game.players)])
    return Evidence(figures, {name: tally.distribution(name) for name in lengths})


def _against(
    study: Callable[[Game[Any], str], Evidence], table: str
) -> Callable[[Game[Any]], Evidence]:
    return lambda game: study(game, table)


STUDIES: Mapping[str, Callable[[Game[Any]], Evidence]] = {
    "perfect": lambda game: game.perfect(),
    "matches": matches,
    "chain": lambda game: game.chain(),
    **{f"habit:{table}": _against(lying.habit, table) for table in TABLES},
    **{f"expert:{table}": _against(lying.expert, table) for table in TABLES},
    "skill": drama.skill,
    "drama": drama.drama,
    "dull": lying.dull_rules,
    "rates": lying.rates,
    "insights": lambda game: game.insights(),
}

FEATURED_ONLY = frozenset({"dull", "rates", "insights"})
"""A full report makes these at one table size."""

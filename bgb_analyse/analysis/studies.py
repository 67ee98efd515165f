"""The studies that can be made of any game, each cached on its own."""

from collections.abc import Callable, Mapping
from typing import Any

from bgb_analyse.analysis import adapted, drama, lying
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.interface import Game, Player
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.analysis.tally import WORKINGS, seat_gap, tally_table


def matches(game: Game[Player]) -> Evidence:
    """Length and fairness, from matches with `table.style` in every seat."""
    seats = [game.player(game.style)] * game.players
    tally = tally_table(game, seats, game.budget.seed, game.matches)
    figures = {n: tally.estimate(n) for n in tally.sums if tally.count(n) and n not in WORKINGS}
    lengths = [name for name, histogram in tally.histograms.items() if histogram]
    for name in lengths:
        figures |= tally.quantiles(name)
    figures["seat.gap"] = seat_gap([figures[f"seat.{n + 1}.win"] for n in range(game.players)])
    return Evidence(figures, {name: tally.distribution(name) for name in lengths})


def _against(
    study: Callable[[Game[Any], str], Evidence], table: str
) -> Callable[[Game[Any]], Evidence]:
    return lambda game: study(game, table)


STUDIES: Mapping[str, Callable[..., Evidence]] = {
    "perfect": lambda game: game.perfect(),
    "matches": matches,
    "chain": lambda game: game.chain(),
    "adapted": adapted.adapted,
    "lies": adapted.lies,
    **{f"habit:{table}": _against(lying.habit, table) for table in TABLES},
    **{f"expert:{table}": _against(lying.expert, table) for table in TABLES},
    "skill": drama.skill,
    "drama": drama.drama,
    "dull": lying.dull_rules,
    "rates": lying.rates,
    "insights": lambda game: game.insights(),
}

BUILT_ON = {"adapted": "perfect", "lies": "adapted", "dull": "adapted"}
"""Beside the game, each of these studies is given a way to ask for the other's evidence."""

LENGTH_STUDIES = ("matches", "chain")
"""All that the verdict on length needs."""

FEATURED_ONLY = frozenset({"lies", "dull", "rates", "insights"})
"""A full report makes these at one table size."""

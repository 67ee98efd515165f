"""The studies that can be made of any game, and which of them an analysis makes in what order."""

from collections.abc import Callable, Collection, Mapping
from typing import Any

from msgspec.structs import replace

from bgb_analyse.analysis import adapted, drama, lying
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.figure import Figure, exact
from bgb_analyse.analysis.interface import Game, Player
from bgb_analyse.analysis.metrics import LEAST, TABLES
from bgb_analyse.analysis.result import featured_size
from bgb_analyse.analysis.tally import WORKINGS, Tally, seat_gap, tally_table

_MOST_KEPT = 400_000
"""Matches whose counts are kept one by one. More would have memory grow with the matches."""


def matches(game: Game[Player]) -> Evidence:
    """Length and fairness, from matches with `table.style` in every seat."""
    tally, found = _played(game, keep=_keeps_counts(game))
    lengths = [name for name, histogram in tally.histograms.items() if histogram]
    quantiles = {id_: f for name in lengths for id_, f in tally.quantiles(name).items()}
    shapes = {name: tally.distribution(name) for name in lengths}
    for name in (f"length.{each}" for each in LEAST if f"length.{each}" in lengths):
        # A shorter match may have been missed, so the range runs from nothing to the least seen.
        least = min(value for value, _ in tally.histograms[name])
        if found.figures[f"{name}.mean"].sampled:  # and not from a mere handful of matches
            quantiles[f"{name}.min"] = Figure(least, 0, least, "simulated")
    *averages, gap = found.figures.items()
    return replace(found, figures=dict([*averages, *quantiles.items(), gap]), distributions=shapes)


def _played(game: Game[Player], *, keep: bool) -> tuple[Tally, Evidence]:
    seats = [game.player(game.style)] * game.players
    tally = tally_table(game, seats, game.budget.seed, game.matches, keep=keep)
    figures = {n: tally.estimate(n) for n in tally.sums if tally.count(n) and n not in WORKINGS}
    clock = tally.clock({name: name for name in figures})
    figures["seat.gap"] = seat_gap([figures[f"seat.{n + 1}.win"] for n in range(game.players)])
    return tally, Evidence(figures, clock=clock)


def _keeps_counts(game: Game[Any]) -> bool:
    return (game.budget.matches or 0) <= _MOST_KEPT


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
    "dull_winner": lying.dull_winner,
    "rates": lying.rates,
    "insights": lambda game: game.insights(),
    "averages": lambda game: _played(game, keep=False)[1],
    "count": lambda game: Evidence({"matches": exact(game.matches)}),
}

_ON_REQUEST = ("averages", "count")
"""In no report: `matches` less its distributions, for variants, and how many matches it plays."""

BUILT_ON = {"adapted": "perfect", "lies": "adapted", "dull_winner": "adapted"}
"""Beside the game, each of these studies is given a way to ask for the other's evidence."""

FINDINGS_ONLY = frozenset({"dull_winner"})
"""These give no figure, so a search can do without them."""

LENGTH_STUDIES = ("matches", "chain")
"""All that the verdict on length needs."""

FEATURED_ONLY = frozenset({"lies", "dull", "dull_winner", "rates", "insights"})
"""A full report makes these at one table size."""


Job = tuple[str, int]
"""A study and a table size."""


def depends_on_pace(study: str, game: Game[Any], setting: str) -> bool:
    """Whether another value of this `pace.*` setting means making the study again."""
    if study in game.timed or (study == "matches" and not _keeps_counts(game)):
        return True
    return study in ("matches", "averages", "adapted") and setting not in game.paces


def plan(games: Mapping[int, Game[Any]], needed: Collection[str] | None) -> list[Job]:
    """The `needed` studies at every size, or else those of a full report, in the order to start."""
    featured = featured_size(tuple(games))

    def wanted(study: str, size: int) -> bool:
        if needed is not None:
            return study in needed
        if study in (*FEATURED_ONLY, *_ON_REQUEST):
            return study in FEATURED_ONLY and size == featured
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

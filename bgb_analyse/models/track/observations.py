"""What a watcher of a table would notice: the waits, the supply, and where awards come from."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from bgb_analyse.analysis.evidence import Cell, Chart, Evidence, Exhibit, Finding, Listing, Series
from bgb_analyse.analysis.tally import Tally, tally_table
from bgb_analyse.analysis.wording import count_of, listed, show, show_fully
from bgb_analyse.common.arrays import Ints
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.board import cells_of

if TYPE_CHECKING:
    from bgb_analyse.models.track.game import TrackGame

_QUESTIONS_WATCHED = 1_000_000
_OFTEN_DRY = 0.1
_BARS = 24


def observe(game: "TrackGame") -> Evidence:
    """Watch some matches at a table of `style`, question by question."""
    rules, seed = game.program.rules, game.budget.seed
    numbers = range(int(np.clip(_QUESTIONS_WATCHED // game.questions, 2, 2_000)))
    held = cells_of("counters")[: game.players, rules.watched]
    _, rows = game.follow(None, seed, numbers, np.array([cells_of("at"), cells_of("mover"), *held]))
    exhibits: tuple[Exhibit, ...] = (*_waits(game, rows), *_sources(game, rows, numbers))
    return Evidence(exhibits=exhibits, findings=tuple(_dry_supply(game)))


def _match_of(rows: Ints) -> Ints:
    ends = rows[:, -1] == codes.NONE
    return np.asarray(np.cumsum(ends) - ends)


def _waits(game: "TrackGame", rows: Ints) -> Iterator[Chart]:
    """From the end of a player's go to the start of their next."""
    at, mover, option = rows[:, 0], rows[:, 1], rows[:, -1]
    minutes = np.cumsum(game.board.code["seconds"][at] * (option != codes.NONE)) / 60
    starts = np.flatnonzero((at == 0) & (option != codes.NONE))
    match = _match_of(rows)[starts]
    by_player = np.lexsort((starts, mover[starts], match))
    go, following = by_player[:-1], by_player[1:]
    same = (match[go] == match[following]) & (mover[starts[go]] == mover[starts[following]])
    waits = minutes[starts[following[same]]] - minutes[starts[go[same] + 1]]
    if not len(waits) or np.ptp(waits) < 1e-6:
        return
    long, longest = np.quantile(waits, (0.9, 0.995))
    counts, edges = np.histogram(waits.clip(0, longest), _BARS, (0, max(longest, 1e-3)))
    unit, scale = ("minutes", 1) if long >= 1.5 else ("seconds", 60)
    middles = ((edges[1:] + edges[:-1]) / 2 * scale).round(3)
    yield Chart(
        section="length",
        title=f"One wait in ten between goes lasts {long * scale:.0f} {unit} or more",
        method="simulated",
        caption="At the assumed pace. The last bar holds all the longer waits too.",
        kind="bars",
        x_label=f"{unit.capitalize()} from one go to a player's next",
        y_label="Share of waits",
        unit="chance",
        series=(Series("waits", tuple(middles.tolist()), tuple((counts / len(waits)).tolist())),),
    )


def _sources(game: "TrackGame", rows: Ints, numbers: range) -> Iterator[Listing]:
    """Credit each gain of the watched counter to the claim that it followed."""
    rules, steps = game.program.rules, game.program.steps
    names = np.array([step.name if step.name in rules.claims else "" for step in steps])
    gains = np.diff(rows[:, 2:-1], axis=0).clip(0).sum(axis=1) * (rows[:-1, -1] != codes.NONE)
    asked, match = rows[:-1, 0][gains > 0], _match_of(rows)[:-1][gains > 0]
    gains = gains[gains > 0]
    sources = np.unique(names[asked]).tolist()
    if not rules.counters or len(sources) < 2:
        return
    tally = Tally()
    for name in sources:
        own = np.bincount(match, gains * (names[asked] == name), len(numbers))
        tally.add(name, numbers, own, np.bincount(match, gains, len(numbers)))
    shares = {name: tally.chance(name) for name in sources}
    ranked = sorted(sources, key=lambda name: -shares[name].value)
    counter, first = rules.counter_name(rules.watched), ranked[0]
    titles = {name: claim.title for name, claim in rules.claims.items()}

    def risk(name: str) -> str:
        return "" if not name else "yes" if rules.claims[name].optional else "no"

    unchosen = ", with no choice to lie" if risk(first) == "no" else ""
    yield Listing(
        section="lying",
        title=f"{show(shares[first], 'chance')} of {counter} come from "
        f"{titles.get(first, 'other things than claims')}{unchosen}",
        method="simulated",
        caption=f"Of all won at a table of {game.players}, less any spent at once.",
        columns=("Won on", "Share", "Can be challenged"),
        rows=tuple(
            (titles.get(name, "Anything else"), Cell(shares[name], "chance"), risk(name))
            for name in ranked
        ),
    )


def _dry_supply(game: "TrackGame") -> Iterator[Finding]:
    if not (limited := [c for c in game.program.rules.counters if c.supply is not None]):
        return
    seats, size = [game.player(game.style)] * game.players, count_of(game.players, "player")
    dry = tally_table(game, seats, game.budget.seed, game.matches).chance("supply.dry")
    if dry.low > _OFTEN_DRY:
        supplies = listed([f"{counter.supply} {counter.name}" for counter in limited])
        which = "a supply" if limited[1:] else f"the supply of {limited[0].name}"
        yield Finding(
            "supply",
            f"With {size}, {which} can run dry.",
            f"The game has {supplies}. The chance that an award cannot be paid at some point in a "
            f"match is {show_fully(dry, 'chance')}.",
        )

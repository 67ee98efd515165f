"""Exhibits on progress: the board, where time goes, how players move apart, and their waits."""

from collections.abc import Iterable, Iterator
from math import isnan
from typing import Any

import numpy as np

from bgb_analyse.analysis.evidence import BoardMap, Chart, Mark, Series, Square
from bgb_analyse.analysis.figure import Method
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.models.track.describe import spelt_out, told
from bgb_analyse.models.track.rules import TrackRules
from bgb_analyse.models.track.sample import Sample

MOST_DRAWN = 20_000
"""Naming each square of a longer board would take more time than its picture is worth."""
_MOST_POINTS, _BARS = 40, 24
_FEWEST_MATCHES = 20
_STILL_GOING = 0.1
"""Charts stop when fewer than this share of matches are left."""


def board_map(rules: TrackRules, values: Iterable[float], **fields: Any) -> BoardMap:
    """Shade each square, from 0 to the finish, by its value; NaN leaves it blank."""
    layout = rules.layout
    on_board = range(layout.length + (rules.finish != "wrap"))
    squares = tuple(
        _square(rules, square, value) for square, value in zip(on_board, values, strict=False)
    )
    return BoardMap(squares=squares, jumps=tuple(sorted(layout.jumps.items())), **fields)


def _square(rules: TrackRules, square: int, value: float) -> Square:
    layout = rules.layout
    kind, name = layout.labels[layout.kind_of[square]], layout.name(square).capitalize()
    label, level, mark = str(square), 0, ""
    if len(layout.starts) > 1:
        level = sum(square >= start for start in (*layout.starts[1:], layout.length))
        label, mark = ("top", "") if square == layout.length else (label, kind[:4])
    shade = None if isnan(value) else float(value)
    effects = spelt_out(rules, layout.kind_of[square])
    return Square(f"{name}: {told(effects)}" if effects else name, label, level, shade, mark)


def boards(rules: TrackRules, goes: Floats, seconds: Floats, method: Method) -> Iterator[BoardMap]:
    """The board by time and, where that tells another story, by the goes begun on each square."""
    if np.count_nonzero(goes + seconds) < 2:  # as when the first move always wins
        return
    if seconds.any():
        yield board_map(
            rules,
            seconds / seconds.sum(),
            section="progress",
            title=_busiest(rules, seconds, "more time is spent"),
            method=method,
            timed=True,
            caption="Time counts for the square on which the mover stands.",
            value_label="Share of playing time",
            unit="chance",
        )
    if not (seconds.any() and np.allclose(seconds * goes.sum(), goes * seconds.sum())):
        yield board_map(
            rules,
            goes,
            section="progress",
            title=_busiest(rules, goes, "more goes begin"),
            method=method,
            caption="All seats together, in an average match.",
            value_label="Goes begun here",
            unit="count",
        )


def _busiest(rules: TrackRules, by_square: Floats, what: str) -> str:
    """That every piece spends a go on the start is no news."""
    starts = np.isin(np.arange(len(by_square)), rules.start)
    aside = bool(starts[by_square.argmax()] and by_square[~starts].any())
    busiest = rules.layout.name(int((by_square * ~(starts & aside)).argmax()))
    return f"{'the start aside, ' * aside}{what} on {busiest} than anywhere else".capitalize()


def progress(rules: TrackRules, sample: Sample) -> Iterator[Chart]:
    """How the players stand as each round begins, and how safe the lead is."""
    goes = sample.goes
    first = goes.only(
        (np.diff(goes.rounds, prepend=0) != 0) | (np.diff(goes.match, prepend=-1) != 0)
    )
    standings, rounds = first.standings, first.rounds
    going = np.bincount(rounds)
    (shown,) = np.nonzero(going >= _STILL_GOING * len(sample.wins))
    shown = shown[:: len(shown) // _MOST_POINTS + 1]
    if len(shown) < 2 or not np.ptp(standings):
        return
    yield _standings(rules, standings, rounds, shown)
    if standings.shape[1] > 1:
        leads = standings == standings.max(axis=1, keepdims=True)
        wins = sample.wins[first.match]
        kept = wins.any(axis=1) & ~leads.all(axis=1)
        shown = shown[np.bincount(rounds[kept], minlength=len(going))[shown] >= _FEWEST_MATCHES]
        if len(shown) > 1:
            lasts = standings == standings.min(axis=1, keepdims=True)
            yield _safety_of_the_lead(wins[kept], leads[kept], lasts[kept], rounds[kept], shown)


def _by_round(name: str, values: Floats | Ints, rounds: Ints, shown: Ints, most: float) -> Series:
    count, total, squares = (
        np.bincount(rounds, values.astype(float) ** n)[shown] for n in range(3)
    )
    mean = total / count
    margin = 1.96 * np.sqrt((squares / count - mean**2).clip(0) / np.maximum(count - 1, 1))
    low, high = (tuple((mean + side * margin).clip(0, most).tolist()) for side in (-1, 1))
    return Series(name, tuple(shown.tolist()), tuple(mean.tolist()), low, high)


def _standings(rules: TrackRules, standings: Ints, rounds: Ints, shown: Ints) -> Chart:
    players, by_position = standings.shape[1], not rules.ranked_by
    noun = rules.ranked_by.name if rules.ranked_by else "squares"
    lines = {"The player": standings[:, 0]}
    if players > 1:
        lines = {"First place": standings.max(axis=1), "Last place": standings.min(axis=1)}
    series = tuple(_by_round(name, line, rounds, shown, np.inf) for name, line in lines.items())
    middle = len(shown) // 2
    best, worst = series[0].y[middle], series[-1].y[middle]
    title = f"By round {shown[middle]} " + (
        f"first and last place are about {best - worst:,.0f} {noun} apart"
        if players > 1
        else f"a player has {'come' if by_position else 'got'} about {best:,.0f} {noun}"
    )
    return Chart(
        section="progress",
        title=title,
        method="simulated",
        caption="Averages as each round begins, over the matches that are still going.",
        kind="lines",
        x_label="Round",
        y_label="Squares from the start" if by_position else noun.capitalize(),
        unit="count",
        series=series,
        marks=(Mark("goal", "y", rules.goal),) if rules.goal else (),
    )


def _safety_of_the_lead(wins: Floats, leads: Ints, lasts: Ints, rounds: Ints, shown: Ints) -> Chart:
    first, last = (
        _by_round(name, (wins * placed).sum(axis=1) / placed.sum(axis=1), rounds, shown, 1)
        for name, placed in (("First place", leads), ("Last place", lasts))
    )
    middle, players = len(shown) // 2, wins.shape[1]
    return Chart(
        section="progress",
        title=f"Whoever leads as round {shown[middle]} begins wins about "
        f"{round(first.y[middle] * 20) * 5}% of the time",
        method="simulated",
        caption="Over the matches that are still going and will finish.",
        kind="lines",
        x_label="Round",
        y_label="Chance to go on and win",
        unit="chance",
        series=(first, last),
        marks=(Mark("fair share", "y", 1 / players),),
    )


def waits_between_goes(seconds: Floats) -> Iterator[Chart]:
    """From the end of a player's go to the start of their next."""
    waits = seconds / 60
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
        timed=True,
        caption="The last bar holds all the longer waits too.",
        kind="bars",
        x_label=f"{unit.capitalize()} from one go to a player's next",
        y_label="Share of waits",
        unit="chance",
        series=(Series("waits", tuple(middles.tolist()), tuple((counts / len(waits)).tolist())),),
    )

"""Exhibits on lying and on fairness, made from a result's figures."""

from collections.abc import Iterator, Mapping

from msgspec import structs

from bgb_analyse.analysis.adapted import WORTH
from bgb_analyse.analysis.evidence import Cell, Chart, Exhibit, Section
from bgb_analyse.analysis.figure import Figure
from bgb_analyse.analysis.judgement import fairness, sign_of
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.shown import Shown
from bgb_analyse.analysis.wording import listed, more_in_100
from bgb_analyse.report.charts import win_bars
from bgb_analyse.report.tables import (
    Column,
    FigureSeries,
    across,
    by_size,
    fair_shares,
    settled,
    span,
)
from bgb_analyse.report.verdicts.fairness import best_and_worst, seats_of
from bgb_analyse.report.verdicts.outcomes import chances_to_lose, outcomes_of

_FAIR = {"fair": "near fair", "depends": "depends on how people play"}
_SEATS = "Seat, in playing order"


def lying_exhibits(result: Result) -> Iterator[Exhibit]:
    """One chart that says what lying is worth, and then tables that only list it."""
    yield from _worth(result)
    repeated = across(result, "lying.value.perfect").items() <= across(result, WORTH).items()
    for table in ("strong", *TABLES, *["perfect"] * (not repeated)):
        yield from _lying_at(result, table)


def fairness_exhibits(result: Shown) -> list[Exhibit]:
    """Who wins, and then how much skill and luck count."""
    return [*_outcomes(result), *_seats(result), *_skill(result), *_drama(result)]


def _bars(
    section: Section,
    title: str,
    caption: str,
    x_label: str,
    bars: Mapping[str, Mapping[str, Figure]],
    players: int,
) -> Chart:
    chart = win_bars(section, title, caption, x_label, bars, players)
    series = (
        FigureSeries(**structs.asdict(each), figures=tuple(wins.values()))
        for each, wins in zip(chart.series, bars.values(), strict=True)
    )
    return structs.replace(chart, series=tuple(series))


def _worth(result: Result) -> Iterator[Exhibit]:
    metrics, players = result.featured.metrics, result.featured.players
    kinds = ("strong", *TABLES)
    values = settled({t: metrics[name] for t in kinds if (name := f"lying.value.{t}") in metrics})
    honest, free = (
        {t: metrics[name] for t in values if (name := f"lying.{who}_win.{t}") in metrics}
        for who in ("honest", "free")
    )
    if not (honest and free):
        return
    claim = "makes no clear gain for a strong player"
    if gains := [table for table, value in values.items() if sign_of(value) == "gains"]:
        claim = f"pays a strong player among {listed(gains)} players"
    if len(gains) == len(values) > 1:
        claim = "pays a strong player at every kind of table"
    title = f"With {players} players, lying {claim}"
    caption = "The strong player has learnt how each table plays."
    bars = {"Never lies": honest, "Free to lie": free}
    yield _bars("lying", title, caption, "The other players", bars, players)


def _lying_at(result: Result, table: str) -> Iterator[Exhibit]:
    values, habits = (across(result, f"lying.{name}.{table}") for name in ("value", "habit"))
    if not values and not habits:
        return
    columns: dict[str, Column] = {
        "Fair share": fair_shares({*values, *habits}),
        "Strong player wins, if honest": f"lying.honest_win.{table}",
        "If free to lie": f"lying.free_win.{table}",
        "Lying gains them": f"lying.value.{table}",
        "Their claims that are lies": f"lying.rate.{table}",
        "Lying gains a typical player": {
            n: Cell(habit, "points", signed=True) for n, habit in habits.items()
        },
    }
    where = "against perfect play" if table == "perfect" else f"among {table} players"
    caption = {
        "strong": "The whole table knows who is honest, and has adapted to that.",
        "perfect": "This opponent knows when a player may not lie, and makes the most of it.",
    }.get(table, "")
    yield from by_size(result, "lying", f"What lying is worth {where}", caption, columns)


def _outcomes(result: Result) -> Iterator[Exhibit]:
    if result.featured.aim == "escape" and seats_of(result.featured):
        seats, _ = chances_to_lose(result.featured)
        bars = {"Chance to lose": {f"Seat {seat}": chance for seat, chance in seats.items()}}
        chart = _bars("fairness", "Who loses", "", _SEATS, bars, len(seats))
        yield structs.replace(chart, y_label="Chance to lose")
    if result.featured.aim in ("sides", "together"):
        headings = outcomes_of(result.featured)
        columns: dict[str, Column] = {words: name for name, words in headings.items()}
        columns |= {
            f"{words}, by strong players": f"{name}.strong" for name, words in headings.items()
        }
        caption = "The chance of each ending, with the same style in every seat."
        yield from by_size(result, "fairness", "How matches end", caption, columns)


def _seats(result: Result) -> Iterator[Exhibit]:
    if result.featured.aim != "win":
        return
    table, gaps = result.featured, across(result, "seat.gap")
    gaps.pop(1, None)
    seats = seats_of(table)
    if table.players not in gaps or not any(win.value for win in seats.values()):
        return
    strong = table.metrics.get("seat.gap.strong")
    kinds = {"Win chance": (gaps[table.players], seats)}
    if strong and not strong.doubt:
        style = str(result.rules.values.get("table.style", "typical"))
        kinds = {
            "strong players": (strong, seats_of(table, ".strong")),
            f"{style} players": kinds["Win chance"],
        }
    kind, (gap, seats) = next(iter(kinds.items()))
    where = f"With {table.players} {kind if len(kinds) > 1 else 'players'}"
    title = f"{where}, no seat is clearly ahead"
    if sign_of(gap) == "gains":
        title = "{}, seat {} wins more often than seat {}".format(where, *best_and_worst(seats))
    bars = {
        kind.capitalize(): {f"Seat {seat}": win for seat, win in wins.items()}
        for kind, (_, wins) in kinds.items()
    }
    yield _bars("fairness", title, "Seat 1 starts.", _SEATS, bars, table.players)
    judged = {n: _FAIR.get(word := fairness(result.tables[n]), word) for n in gaps}
    last = {n: seats_of(result.tables[n]).get(n) for n in gaps}
    columns: dict[str, Column] = {
        "Fair share": fair_shares(gaps),
        "Strong players: first seat wins": "seat.1.win.strong",
        "Strong players: best seat less worst": "seat.gap.strong",
        "First seat wins": "seat.1.win",
        "Last seat wins": {n: Cell(win, "chance") for n, win in last.items() if win},
        "Best seat less worst": "seat.gap",
        "Verdict": judged,
        "First seat, if all play perfectly": "seat.1.win.perfect",
    }
    title = "The seats at every table size" if len(gaps) > 1 else "The seats in figures"
    caption = "The same style plays in every seat."
    if table.adapts:
        caption += " Seats are called unfair only if they are so for strong players too."
    yield from by_size(result, "fairness", title, caption, columns)


def _skill(result: Shown) -> Iterator[Exhibit]:
    skills = {players: table.skill for players, table in result.tables.items() if table.skill}
    if not skills:
        return
    title = "How much skill counts"
    if own := skills.get(result.featured.players):
        title = f"With {result.featured.players} players, skill makes no clear difference"
        if sign_of(own[2]) != "unclear":
            title = (
                f"With {result.featured.players} players, a strong player wins "
                f"{more_in_100(own[2])} than a random one"
            )
    columns: dict[str, Column] = {
        "Fair share": fair_shares(skills if result.featured.aim != "together" else ()),
        "Strong player wins": {n: Cell(each[1], "chance") for n, each in skills.items()},
        "Random player wins": {n: Cell(each[0], "chance") for n, each in skills.items()},
        "Difference": {n: Cell(each[2], "points") for n, each in skills.items()},
    }
    caption = (
        "Each sits among typical players. The smaller the difference, the more luck decides."
    ) + " Winners share their win." * (result.featured.aim in ("sides", "escape"))
    yield from by_size(result, "fairness", title, caption, columns)


def _drama(result: Result) -> Iterator[Exhibit]:
    if comebacks := across(result, "drama.comeback"):
        title = f"The winner comes from behind in {span(comebacks.values(), 'chance')} of matches"
        columns = {"Lead changes in a match": "drama.lead_changes", "Comebacks": "drama.comeback"}
        caption = (
            "The leader is whoever is likeliest to win. "
            "In a comeback, the winner's chance was once down to half a fair share."
        )
        yield from by_size(result, "fairness", title, caption, columns)

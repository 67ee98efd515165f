"""The sections of a report: exhibits made from the result's figures, then the studies' own."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import filterfalse

from msgspec import structs

from bgb_analyse.analysis import audit
from bgb_analyse.analysis.adapted import WEAKNESS, WORTH
from bgb_analyse.analysis.evidence import Cell, Evidence, Exhibit, Section
from bgb_analyse.analysis.judgement import fairness, sign_of
from bgb_analyse.analysis.metrics import METRICS, TABLES, expand, is_of_a_square
from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.wording import count_of, sizes_of
from bgb_analyse.report.charts import win_bars
from bgb_analyse.report.length_section import cross_check_in_full, length_exhibits
from bgb_analyse.report.tables import (
    Column,
    Rows,
    across,
    by_metric,
    by_size,
    fair_shares,
    listing,
    settled,
    span,
)
from bgb_analyse.report.verdicts.fairness import best_and_worst, seats_of
from bgb_analyse.report.verdicts.outcomes import chances_to_lose, outcomes_of

_HEADINGS: dict[Section, str] = {
    "length": "Length",
    "lying": "Lying",
    "progress": "Progress",
    "fairness": "Fairness and drama",
    "blocks": "What each block does",
    "assumptions": "What rests on guesses",
}
_HOMES: dict[str, Section] = {"length": "length", "lying": "lying", "skill": "fairness"}
_FAIR = {"fair": "near fair", "depends": "depends on how people play"}


@dataclass(frozen=True)
class Part:
    """One section of the page."""

    name: Section
    heading: str
    exhibits: Sequence[tuple[Exhibit, str]]
    """Each with the table size that it shows, if it shows only one."""
    folded: Sequence[Exhibit]
    """For the reader who wants more."""


def parts(result: Result) -> list[Part]:
    """The sections that have something to show."""
    own = [(exhibit, count_of(players, "player")) for players, exhibit in result.exhibits]
    # Which lies adapted players tell belongs with what those lies are worth.
    lies = result.featured.studies.get("lies", Evidence()).exhibits
    later = [*_lying(result), *_outcomes(result), *_seats(result), *_drama(result)]
    shown = [
        *((exhibit, "") for exhibit in (*length_exhibits(result), *_adapted_lying(result))),
        *(each for each in own if each[0] in lies),
        *((exhibit, "") for exhibit in later),
        *(each for each in own if each[0] not in lies),
        *((exhibit, "") for exhibit in _models_own(result)),
    ]
    folded = [*cross_check_in_full(result), *_lying_at(result, _tables_of(result)[1:])]
    sections = (
        Part(
            name,
            heading,
            [(exhibit, tag) for exhibit, tag in shown if exhibit.section == name],
            [exhibit for exhibit in folded if exhibit.section == name],
        )
        for name, heading in _HEADINGS.items()
    )
    return [part for part in sections if part.exhibits]


def every_figure(result: Result) -> Rows:
    """A row for each metric that was measured, but those of squares, which the board shows."""
    return by_metric(result, filterfalse(is_of_a_square, result.declared), ids=True)


def method_notes(result: Result) -> list[str]:
    """The studies' notes, each told once, with its table sizes unless it holds for all."""
    sizes: dict[str, dict[int, None]] = {}
    for players, table in result.tables.items():
        for note in (note for evidence in table.studies.values() for note in evidence.notes):
            sizes.setdefault(note, {})[players] = None
    return [
        note if len(at) == len(result.tables) else f"{sizes_of(list(at))}: {note}"
        for note, at in sizes.items()
    ]


def audit_exhibits(result: Result) -> Iterator[Exhibit]:
    """For the Method section: how far the adapted players can be trusted."""
    outcomes = {
        players: " ".join(dict.fromkeys(f.doubt for f in figures.values() if f.doubt)) or "Settled"
        for players, table in result.tables.items()
        if (figures := table.studies.get("adapted", Evidence()).figures)
    }
    if not outcomes:
        return
    failed = [players for players, outcome in outcomes.items() if outcome != "Settled"]
    title = "The audit found no reason to doubt the adapted players"
    if failed:
        title = f"With {sizes_of(failed)}, the audit leaves some figures of adapted play in doubt"
    caption = (
        "A fresh rival is trained only to beat them. The more it wins beyond a fair share, the "
        "more they had still to learn. A figure is not settled if the rival gains over "
        f"{100 * audit.MOST_WEAKNESS:g} points, if separate trainings disagree, or if over "
        f"{audit.MOST_CAPPED:.0%} of matches hit the cap on turns."
    )
    columns: dict[str, Column] = {"A rival gains": WEAKNESS, "Outcome": outcomes}
    yield from by_size(result, "method", title, caption, columns)


def _tables_of(result: Result) -> list[str]:
    """The kinds of table at which lying was valued."""
    return [
        table
        for table in TABLES
        if across(result, f"lying.value.{table}") or across(result, f"lying.habit.{table}")
    ]


def _adapted_lying(result: Result) -> Iterator[Exhibit]:
    if not (values := across(result, WORTH)):
        return
    columns: dict[str, Column] = {
        "Fair share": fair_shares(values),
        "Known to be honest, wins": "lying.honest_win.strong",
        "Free to lie, wins": "lying.free_win.strong",
        "Claims that are lies": "lying.rate.strong",
        "Lying is worth": WORTH,
    }
    title = "Among adapted players, what lying is worth is not settled"
    if known := settled(values):
        where = f"with {sizes_of(list(known))}"
        title = f"Among adapted players, lying is worth {span(known.values(), 'points')} {where}"
        if all(sign_of(worth) == "unclear" for worth in known.values()):
            title = f"Among adapted players, lying makes no clear difference {where}"
    caption = "One player is known never to lie, and the whole table has adapted to that."
    yield from by_size(result, "lying", title, caption, columns)


def _lying(result: Result) -> Iterator[Exhibit]:
    metrics, players = result.featured.metrics, result.featured.players
    values = settled({t: metrics[name] for t in TABLES if (name := f"lying.value.{t}") in metrics})
    honest, free = (
        {t: metrics[name] for t in values if (name := f"lying.{who}_win.{t}") in metrics}
        for who in ("honest", "free")
    )
    if honest and free:
        title = f"With {players} players, lying gains an expert nothing that can be measured"
        if any(sign_of(value) == "gains" for value in values.values()):
            worth = span(values.values(), "points")
            title = f"With {players} players, the freedom to lie is worth {worth} to an expert"
        best = "best found"
        caption = f"The {best} player of each kind, against tables that never adapt."
        bars = {"Never lies": honest, "Free to lie": free}
        yield win_bars("lying", title, caption, "Kind of table", bars, players)
    repeated = across(result, "lying.value.perfect").items() <= across(result, WORTH).items()
    yield from _lying_at(result, [*_tables_of(result)[:1], *["perfect"] * (not repeated)])


def _lying_at(result: Result, tables: Iterable[str]) -> Iterator[Exhibit]:
    for table in tables:
        values, habits = (across(result, f"lying.{name}.{table}") for name in ("value", "habit"))
        if not values and not habits:
            continue
        columns: dict[str, Column] = {
            "Fair share": fair_shares({*values, *habits}),
            "Honest expert wins": f"lying.honest_win.{table}",
            "Free expert wins": f"lying.free_win.{table}",
            "Their claims that are lies": f"lying.rate.{table}",
            "Lying is worth": f"lying.value.{table}",
            "Everyday lying earns": {n: Cell(f, "points", signed=True) for n, f in habits.items()},
        }
        where = "Against a perfect opponent" if table == "perfect" else f"At a {table} table"
        title = f"{where}, everyday lying earns {span(habits.values(), 'points')}"
        if values:
            worth = "worth " * bool(settled(values)) + span(values.values(), "points")
            title = f"{where}, an expert's lying is {worth}"
        caption = (
            "This opponent knows when a player may not lie, and makes the most of it."
            if table == "perfect"
            else "An expert is the best found player against this table, which never adapts."
        )
        yield from by_size(result, "lying", title, caption, columns)


def _outcomes(result: Result) -> Iterator[Exhibit]:
    if result.featured.aim == "escape" and (seats := chances_to_lose(result.featured)[0]):
        bars = {"Chance to lose": {f"Seat {seat}": chance for seat, chance in seats.items()}}
        chart = win_bars("fairness", "Who loses", "", "Seat, in playing order", bars, len(seats))
        yield structs.replace(chart, y_label="Chance to lose")
    if result.featured.aim in ("sides", "together"):
        headings = outcomes_of(result.featured)
        columns: dict[str, Column] = {words: name for name, words in headings.items()}
        columns |= {f"{words}, if adapted": f"{name}.strong" for name, words in headings.items()}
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
    yield win_bars(
        "fairness", title, "Seat 1 starts.", "Seat, in playing order", bars, table.players
    )
    judged = {n: _FAIR.get(word := fairness(result.tables[n]), word) for n in gaps}
    last = {n: seats_of(result.tables[n]).get(n) for n in gaps}
    columns: dict[str, Column] = {
        "Fair share": fair_shares(gaps),
        "Adapted players: first seat wins": "seat.1.win.strong",
        "Adapted players: best less worst": "seat.gap.strong",
        "First seat wins": "seat.1.win",
        "Last seat wins": {n: Cell(win, "chance") for n, win in last.items() if win},
        "Best less worst": "seat.gap",
        "Verdict": judged,
        "First seat, if all play perfectly": "seat.1.win.perfect",
    }
    title = f"The best and worst seats are {span(gaps.values(), 'points')} apart"
    caption = "The same style plays in every seat."
    if table.adapts:
        style = result.rules.values.get("table.style", "typical")
        title = f"Among {style} players, {title[0].lower()}{title[1:]}"
        caption += " Seats are called unfair only if they are so for adapted players too."
    yield from by_size(result, "fairness", title, caption, columns)


def _drama(result: Result) -> Iterator[Exhibit]:
    if edges := across(result, "skill.edge"):
        title = "Skill makes no clear difference"
        if any(sign_of(edge) != "unclear" for edge in edges.values()):
            title = f"A strong player wins {span(edges.values(), 'points')} more than a random one"
        columns: dict[str, Column] = {
            "Fair share": fair_shares(edges if result.featured.aim != "together" else ()),
            "Strong player wins": "skill.strong_win",
            "Random player wins": "skill.random_win",
            "Difference": "skill.edge",
        }
        caption = (
            "Each sits among typical players. The smaller the difference, the more luck decides."
        ) + " Winners share their win." * (result.featured.aim in ("sides", "escape"))
        yield from by_size(result, "fairness", title, caption, columns)
    if comebacks := across(result, "drama.comeback"):
        title = f"The winner comes from behind in {span(comebacks.values(), 'chance')} of matches"
        columns = {"Lead changes in a match": "drama.lead_changes", "Comebacks": "drama.comeback"}
        caption = (
            "The leader is whoever is likeliest to win. "
            "In a comeback, the winner's chance was once down to half a fair share."
        )
        yield from by_size(result, "fairness", title, caption, columns)


def _models_own(result: Result) -> Iterator[Exhibit]:
    """Metrics that only this model declares, each in the section that its id suggests."""
    shared = expand(METRICS)
    homes = {
        name: _HOMES.get(name.partition(".")[0], "progress")
        for name in result.declared
        if name not in shared and not name.startswith("side.") and not is_of_a_square(name)
    }
    for section in _HEADINGS:
        rows = by_metric(result, [name for name, home in homes.items() if home == section])
        if rows.rows:
            yield listing(section, "Figures particular to this game", "", rows)

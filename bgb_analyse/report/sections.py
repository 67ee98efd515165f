"""The sections of a report: exhibits made from the result's figures, then the studies' own."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass

from bgb_analyse.analysis.evidence import (
    Cell,
    Chart,
    Evidence,
    Exhibit,
    Listing,
    Mark,
    Section,
    Series,
)
from bgb_analyse.analysis.figure import METHODS, Figure, Method, Unit
from bgb_analyse.analysis.judgement import agree, fits_time, seats_fair, sign_of
from bgb_analyse.analysis.metrics import METRICS, TABLES, expand
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.analysis.wording import count_of, show, sizes_of
from bgb_analyse.report.histogram import length_chart
from bgb_analyse.report.tables import Rows
from bgb_analyse.report.verdicts import (
    best_word,
    fair_share,
    intended_time,
    seats_of,
    time_limits,
)

Column = str | Mapping[int, str | Cell]
"""A metric's id, or a cell for each table size."""

_HEADINGS: dict[Section, str] = {
    "length": "Length",
    "lying": "Lying",
    "progress": "Progress",
    "fairness": "Fairness and drama",
    "blocks": "What each block does",
    "assumptions": "What rests on guesses",
}
_FITS = {"short": "well short", "fits": "near enough", "long": "well over"}
_FAIR = {"fair": "near fair", "unfair": "unfair"}
_UNCLEAR = "too close to call"
_CHECKED = ("length.turns", "length.rounds", "length.cards", "length.minutes")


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
    leading = (_lengths, _waiting, _cross_check, _lying, _seats, _drama)
    made = [exhibit for make in leading for exhibit in make(result)]
    shown = [
        *((exhibit, "") for exhibit in made),
        *((exhibit, count_of(players, "player")) for players, exhibit in result.exhibits),
        *((exhibit, "") for exhibit in _models_own(result)),
    ]
    folded = [*_cross_check_in_full(result), *_lying_at(result, _tables_of(result)[1:])]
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
    """A row for each metric that was measured, and a column for each table size."""
    return _by_metric(result, result.declared, ids=True)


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


def _lengths(result: Result) -> Iterator[Exhibit]:
    rules, size = result.rules, count_of(result.featured.players, "player")
    curves = {
        count_of(players, "player"): found
        for players, table in result.tables.items()
        if (
            found := table.distribution("length.minutes")
            or table.distribution("length.minutes", "chain")
        )
    }
    if curves and (p90 := result.featured.metrics.get("length.minutes.p90")):
        title = f"With {size}, nine matches in ten are over within {show(p90, 'minutes')}"
        marks = tuple(Mark(f"aim: {at:,g}", "x", at) for at in sorted(set(rules.minutes or ())))
        yield length_chart(title, "length.minutes", curves, marks)
    means = _across(result, "length.minutes.mean")
    fits = {
        players: _FITS.get(fits_time(mean, rules.minutes), _UNCLEAR)
        for players, mean in means.items()
        if rules.minutes
    }
    columns: dict[str, Column] = {
        "Average": "length.minutes.mean",
        "Half end within": "length.minutes.median",
        "Turns": "length.turns.mean",
        "Rounds": "length.rounds.mean",
        "Cards read": "length.cards.mean",
        "Never ends": "unfinished",
        f"Against {intended_time(rules)}": fits,
    }
    span = _span(means.values(), "minutes", time_limits(rules))
    title = f"A match averages {span}" if means else "How matches end"
    caption = "Turns, rounds and cards are averages over a whole match, all seats together."
    yield from _by_size(result, "length", title, caption, columns)


def _waiting(result: Result) -> Iterator[Exhibit]:
    if waits := _across(result, "first_out.wait.mean"):
        title = f"Whoever is out first then watches for {_span(waits.values(), 'minutes')}"
    elif waits := _across(result, "waiting.minutes.mean"):
        title = f"A player waits {_span(waits.values(), 'minutes')} between goes"
    else:
        title = "When the first player is out"
    columns = {
        "First player out after": "first_out.minutes.mean",
        "In rounds": "first_out.rounds.mean",
        "They then wait": "first_out.wait.mean",
        "Wait between goes": "waiting.minutes.mean",
    }
    yield from _by_size(result, "length", title, "Each figure is an average.", columns)


def _both(table: Table, metric: str) -> tuple[Figure, Figure] | None:
    """A metric by the chain and by the matches."""
    chain, played = (
        table.studies.get(s, Evidence()).figures.get(metric) for s in ("chain", "matches")
    )
    return (chain, played) if chain and played else None


def _cross_check(result: Result) -> Iterator[Exhibit]:
    for length in _CHECKED:
        pairs = {
            n: p for n, table in result.tables.items() if (p := _both(table, f"{length}.mean"))
        }
        if pairs:
            break
    else:
        return
    outcomes = {_agreement(*pair) for pair in pairs.values()}
    title = "The Markov chain and the matches agree on the length"
    if "differ" in outcomes:
        title = "The Markov chain and the matches differ on the length"
    elif outcomes != {"agree"}:
        title = "Where the Markov chain simplifies the game, trust the matches"
    metric = result.declared[f"{length}.mean"]
    caption = f"{metric.label}, found in two independent ways: worked out step by step, and played."
    rows = [(count_of(n, "player"), *_compared(*pair, metric.unit)) for n, pair in pairs.items()]
    yield _listing("length", title, caption, Rows(("Table", *_COMPARED), rows))


_COMPARED = ("By the chain", "By matches", "Difference", "Check")


def _cross_check_in_full(result: Result) -> Iterator[Exhibit]:
    table = result.featured
    size = count_of(table.players, "player")
    for length in _CHECKED:
        chain, played = (table.distribution(length, study) for study in ("chain", "matches"))
        if chain and played:
            title = f"With {size}, the whole spread of lengths by the chain and by matches"
            yield length_chart(title, length, {"Matches": played, "Chain": chain})
            break
    rows = [
        (metric.label, *_compared(*pair, metric.unit))
        for name, metric in result.declared.items()
        if name.endswith((".mean", ".win")) and (pair := _both(table, name))
    ]
    if rows:
        title = f"With {size}, the averages and seats that both methods give"
        yield _listing("length", title, "", Rows(("Figure", *_COMPARED), rows))


def _compared(chain: Figure, played: Figure, unit: Unit) -> tuple[str | Cell, ...]:
    difference = Cell(chain - played, "points" if unit == "chance" else unit, signed=True)
    return Cell(chain, unit), Cell(played, unit), difference, _agreement(chain, played)


def _agreement(chain: Figure, played: Figure) -> str:
    if chain.method == "approximate":
        return "the chain is simplified"
    return "agree" if agree(chain, played) else "differ"


def _tables_of(result: Result) -> list[str]:
    """The kinds of table at which lying was valued."""
    return [
        table
        for table in TABLES
        if _across(result, f"lying.value.{table}") or _across(result, f"lying.habit.{table}")
    ]


def _lying(result: Result) -> Iterator[Exhibit]:
    metrics, players = result.featured.metrics, result.featured.players
    values = {t: metrics[name] for t in TABLES if (name := f"lying.value.{t}") in metrics}
    honest, free = (
        {f"{t} table": metrics[name] for t in values if (name := f"lying.{who}_win.{t}") in metrics}
        for who in ("honest", "free")
    )
    if honest and free:
        title = f"With {players} players, lying gains an expert nothing that can be measured"
        if any(sign_of(value) == "gains" for value in values.values()):
            span = _span(values.values(), "points")
            title = f"With {players} players, the freedom to lie is worth {span} to an expert"
        best = best_word(*honest.values(), *free.values())
        caption = f"The {best} player of each kind, against each kind of table."
        bars = {"Never lies": honest, "Free to lie": free}
        yield _win_bars("lying", title, caption, "The other players", bars, players)
    yield from _lying_at(result, [*_tables_of(result)[:1], "perfect"])


def _lying_at(result: Result, tables: Iterable[str]) -> Iterator[Exhibit]:
    for table in tables:
        values, habits = (_across(result, f"lying.{name}.{table}") for name in ("value", "habit"))
        if not values and not habits:
            continue
        columns: dict[str, Column] = {
            "Fair share": _fair_shares({*values, *habits}),
            "Honest expert wins": f"lying.honest_win.{table}",
            "Free expert wins": f"lying.free_win.{table}",
            "Lying is worth": f"lying.value.{table}",
            "Free expert lies on": f"lying.rate.{table}",
            "Everyday lying earns": {n: Cell(f, "points", signed=True) for n, f in habits.items()},
        }
        where = "Against a perfect opponent" if table == "perfect" else f"At a {table} table"
        title = f"{where}, everyday lying earns {_span(habits.values(), 'points')}"
        if values:
            title = f"{where}, an expert's lying is worth {_span(values.values(), 'points')}"
        caption = (
            "This opponent knows when a player may not lie, and makes the most of it."
            if table == "perfect"
            else f"An expert is the {best_word(*values.values())} player against this table, "
            "which never adapts. Lies are a share of the expert's claims."
        )
        yield from _by_size(result, "lying", title, caption, columns)


def _seats(result: Result) -> Iterator[Exhibit]:
    table, gaps = result.featured, _across(result, "seat.gap")
    gaps.pop(1, None)
    seats = seats_of(table)
    if table.players not in gaps or not any(win.value for win in seats.values()):
        return
    title = f"With {table.players} players, no seat is clearly ahead"
    if sign_of(gap := gaps[table.players]) == "gains":
        best = max(seats, key=lambda seat: seats[seat].value)
        title = f"With {table.players} players, seat {best} wins most often"
    bars = {"Win chance": {f"Seat {seat}": win for seat, win in seats.items()}}
    yield _win_bars(
        "fairness", title, "Seat 1 starts.", "Seat, in playing order", bars, table.players
    )
    judged = {players: _FAIR.get(seats_fair(gap), _UNCLEAR) for players, gap in gaps.items()}
    last = {n: seats_of(result.tables[n]).get(n) for n in gaps}
    columns: dict[str, Column] = {
        "Fair share": _fair_shares(gaps),
        "First seat wins": "seat.1.win",
        "Last seat wins": {n: Cell(win, "chance") for n, win in last.items() if win},
        "Best less worst": "seat.gap",
        "Verdict": judged,
        "First seat, if all play perfectly": "seat.1.win.perfect",
    }
    title = f"The best and worst seats are {_span(gaps.values(), 'points')} apart"
    yield from _by_size(result, "fairness", title, "", columns)


def _drama(result: Result) -> Iterator[Exhibit]:
    if edges := _across(result, "skill.edge"):
        title = "Skill makes no clear difference"
        if any(sign_of(edge) != "unclear" for edge in edges.values()):
            title = f"A strong player wins {_span(edges.values(), 'points')} more than a random one"
        columns: dict[str, Column] = {
            "Fair share": _fair_shares(edges),
            "Strong player wins": "skill.strong_win",
            "Random player wins": "skill.random_win",
            "Difference": "skill.edge",
        }
        caption = (
            "Each sits among typical players. The smaller the difference, the more luck decides."
        )
        yield from _by_size(result, "fairness", title, caption, columns)
    if comebacks := _across(result, "drama.comeback"):
        title = f"The winner comes from behind in {_span(comebacks.values(), 'chance')} of matches"
        columns = {"Lead changes in a match": "drama.lead_changes", "Comebacks": "drama.comeback"}
        caption = (
            "The leader is whoever is likeliest to win. "
            "In a comeback, the winner's chance was once down to half a fair share."
        )
        yield from _by_size(result, "fairness", title, caption, columns)


def _models_own(result: Result) -> Iterator[Exhibit]:
    shared = expand(METRICS)
    rows = _by_metric(result, [name for name in result.declared if name not in shared])
    if rows.rows:
        yield _listing("progress", "Figures particular to this game", "", rows)


def _across(result: Result, metric: str) -> dict[int, Figure]:
    """A metric at each table size that has it."""
    figures = {players: table.metrics.get(metric) for players, table in result.tables.items()}
    return {players: figure for players, figure in figures.items() if figure}


def _fair_shares(sizes: Iterable[int]) -> dict[int, str]:
    return {players: fair_share(players) for players in sizes}


def _span(figures: Iterable[Figure], unit: Unit, limits: Sequence[float] = ()) -> str:
    """Such as "4.2 to 16 minutes"."""
    shown = [show(f, unit, limits=limits) for f in sorted(figures, key=lambda f: f.value)] or [""]
    least, most = shown[0], shown[-1]
    bare = least if unit == "chance" else least.split(" ")[0]
    return most if least == most else f"{bare} to {most}"


def _by_size(
    result: Result, section: Section, title: str, caption: str, columns: Mapping[str, Column]
) -> Iterator[Listing]:
    """A row for each table size. Whatever was not measured is left out."""

    def cells(column: Column) -> Mapping[int, str | Cell]:
        if not isinstance(column, str):
            return column
        return {
            n: Cell(f, result.declared[column].unit) for n, f in _across(result, column).items()
        }

    filled = {heading: found for heading, column in columns.items() if (found := cells(column))}
    rows = [
        (count_of(players, "player"), *(column.get(players, "") for column in filled.values()))
        for players in result.tables
        if any(players in column for column in filled.values())
    ]
    if rows:
        yield _listing(section, title, caption, Rows(("Table", *filled), rows))


def _by_metric(result: Result, names: Iterable[str], *, ids: bool = False) -> Rows:
    tables = [table.metrics for table in result.tables.values()]
    rows = [
        (
            result.declared[name].label + f" ({name})" * ids,
            *(Cell(t[name], result.declared[name].unit) if name in t else "" for t in tables),
        )
        for name in names
        if any(name in table for table in tables)
    ]
    return Rows(("Figure", *(count_of(players, "player") for players in result.tables)), rows)


def _listing(section: Section, title: str, caption: str, table: Rows) -> Listing:
    rows = tuple(map(tuple, table.rows))
    method = _weakest(cell.figure for row in rows for cell in row if isinstance(cell, Cell))
    return Listing(
        section=section,
        title=title,
        method=method,
        caption=caption,
        columns=tuple(table.columns),
        rows=rows,
    )


def _win_bars(
    section: Section,
    title: str,
    caption: str,
    x_label: str,
    bars: Mapping[str, Mapping[str, Figure]],
    players: int,
) -> Chart:
    def series(name: str, wins: Mapping[str, Figure]) -> Series:
        values, lows, highs = zip(*((w.value, w.low, w.high) for w in wins.values()), strict=True)
        return Series(name, tuple(wins), values, lows, highs)

    return Chart(
        section=section,
        title=title,
        method=_weakest(win for wins in bars.values() for win in wins.values()),
        caption=caption,
        kind="bars",
        x_label=x_label,
        y_label="Win chance",
        unit="chance",
        series=tuple(series(name, wins) for name, wins in bars.items()),
        marks=(Mark("fair share", "y", 1 / players),),
    )


def _weakest(figures: Iterable[Figure]) -> Method:
    return max((figure.method for figure in figures), key=METHODS.index, default="exact")

"""Exhibits on length: its spread, the waiting, and the chain beside the matches."""

from collections.abc import Iterator

from bgb_analyse.analysis.evidence import Cell, Distribution, Evidence, Exhibit, Mark
from bgb_analyse.analysis.figure import METHODS, Figure, Unit
from bgb_analyse.analysis.judgement import agree, fits_time
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.analysis.rounding import rounded
from bgb_analyse.analysis.wording import count_of, show
from bgb_analyse.report.charts import length_chart
from bgb_analyse.report.tables import Column, Rows, across, by_size, listing, span
from bgb_analyse.report.verdicts.length import intended_time

_FITS = {"short": "well short", "fits": "near enough", "long": "well over"}
_CHECKED = ("length.turns", "length.rounds", "length.cards", "length.minutes")
_COMPARED = ("By the chain", "By matches", "Check")


def length_exhibits(result: Result) -> list[Exhibit]:
    """The one that leads the section, and then the rest."""
    return [
        *_spreads(result),
        *_lengths(result),
        *_waiting(result),
        *_shortest(result),
        *_cross_check(result),
        *_cross_check_in_full(result),
    ]


def _spreads(result: Result) -> Iterator[Exhibit]:
    size = count_of(result.featured.players, "player")
    curves = {
        count_of(players, "player"): found
        for players, table in result.tables.items()
        if (found := _spread(table))
    }
    intended = sorted(set(result.rules.minutes or ()) - {0})
    marks = tuple(Mark(f"intended: {at:,g}", "x", at) for at in intended)
    if size in curves and (p90 := result.featured.metrics.get("length.minutes.p90")):
        title = f"With {size}, nine matches in ten are over within {show(p90, 'minutes')}"
        yield length_chart(title, "length.minutes", {size: curves[size]}, marks)
    if len(curves) > 1:
        yield length_chart("Every table size in one chart", "length.minutes", curves, marks)


def _lengths(result: Result) -> Iterator[Exhibit]:
    rules = result.rules
    means = across(result, "length.minutes.mean")
    fits = {
        players: _FITS.get(fits_time(mean, rules.minutes), "unclear")
        for players, mean in means.items()
        if rules.minutes
    }
    columns: dict[str, Column] = {
        "Average": "length.minutes.mean",
        "Half end within": "length.minutes.median",
        "Turns": "length.turns.mean",
        "Rounds": "length.rounds.mean",
        "Cards read": "length.cards.mean",
        "Unfinished": "unfinished",
        "Average among strong players": "length.minutes.mean.strong",
        f"Against {intended_time(rules)}": fits,
    }
    spread = span(means.values(), "minutes")
    title = f"A match averages {spread}" if means else "How matches end"
    caption = "Counts are averages over a whole match, all seats together."
    yield from by_size(result, "length", title, caption, columns)


def _shortest(result: Result) -> Iterator[Exhibit]:
    """The shortest match that was played is only a bound, and is worded as one."""

    def column(metric: str) -> Column:
        return {
            n: f"{least.value:,.0f} or fewer (sampled)" if least.sampled else Cell(least, "count")
            for n, least in across(result, metric).items()
        }

    metrics = result.featured.metrics
    if "length.throws.mean" in metrics and (least := metrics.get("length.rounds.min")):
        which = "that was played" if least.sampled else "possible"
        title = (
            f"With {count_of(result.featured.players, 'player')}, the shortest match {which} "
            f"ends in round {least.value:,.0f}"
        )
        style = result.rules.in_force.get("table.style")
        caption = f"Among {style.value} players. " if style else ""
        columns: dict[str, Column] = {
            "Fewest rounds": column("length.rounds.min"),
            "Fewest turns": column("length.turns.min"),
            "Throws and draws, on average": "length.throws.mean",
        }
        caption += "Counts are over a whole match, all seats together."
        yield from by_size(result, "length", title, caption, columns)


def _spread(table: Table) -> Distribution | None:
    """The more trustworthy of the two distributions of minutes."""
    found = filter(None, (table.distribution("length.minutes", s) for s in ("matches", "chain")))
    return min(found, key=lambda spread: METHODS.index(spread.method), default=None)


def _waiting(result: Result) -> Iterator[Exhibit]:
    between, unit = across(result, "waiting.minutes.mean"), "minutes"
    if all(wait.value < 1 for wait in between.values()):
        unit = "seconds"
        between = {n: wait.scaled(60) for n, wait in between.items()}
    between = {n: rounded(wait, "minutes") for n, wait in between.items()}
    title = "When the first player is out"
    # With two players, the first to be out ends the match.
    if watches := [wait for n, wait in across(result, "first_out.wait.mean").items() if n > 2]:
        title = f"Whoever is out first then watches for {span(watches, 'minutes')}"
    elif between:
        title = f"A player waits {span(between.values(), 'count')} {unit} between goes"
    columns: dict[str, Column] = {
        "First player out after": "first_out.minutes.mean",
        "In rounds": "first_out.rounds.mean",
        "They then wait": "first_out.wait.mean",
        f"{unit.capitalize()} between goes": {
            n: Cell(wait, "count") for n, wait in between.items()
        },
    }
    yield from by_size(result, "length", title, "Each figure is an average.", columns)


def _both(table: Table, metric: str) -> tuple[Figure, Figure] | None:
    """A metric by the chain and by the matches."""
    chain, played = (
        table.studies.get(s, Evidence()).figures.get(metric) for s in ("chain", "matches")
    )
    if not (chain and played):
        return None
    shown = table.metrics[metric]  # one of the two, as the rest of the page rounds it
    chain, played = (
        shown if f.value == shown.value and f.method == shown.method else f for f in (chain, played)
    )
    return chain, played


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
    caption = (
        f"{metric.label}, found in two independent ways: worked out step by step, and played. "
        "They agree when luck could account for the difference."
    )
    rows = [(str(n), *_compared(*pair, metric.unit)) for n, pair in pairs.items()]
    yield listing("length", title, caption, Rows(("Players", *_COMPARED), rows))


def _cross_check_in_full(result: Result) -> Iterator[Exhibit]:
    """The rest of what both methods give, at the featured table size."""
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
        yield listing("length", title, "", Rows(("Figure", *_COMPARED), rows))


def _compared(chain: Figure, played: Figure, unit: Unit) -> tuple[str | Cell, ...]:
    return Cell(chain, unit), Cell(played, unit), _agreement(chain, played)


def _agreement(chain: Figure, played: Figure) -> str:
    if chain.method == "approximate":
        return "the chain is simplified"
    return "agree" if agree(chain, played) else "differ"

"""What needs the designer's eye, found from the figures of any game."""

from collections.abc import Iterator

from bgb_analyse.analysis.evidence import Evidence, Finding
from bgb_analyse.analysis.figure import exact
from bgb_analyse.analysis.fit_wording import playtest_findings
from bgb_analyse.analysis.judgement import (
    LONG_WAIT_MINUTES,
    agree,
    fairness,
    fits_time,
    seats_fair,
    sign_of,
)
from bgb_analyse.analysis.result import Result, Table
from bgb_analyse.analysis.shown import as_shown
from bgb_analyse.analysis.wording import count_of, fully_more, show, show_fully
from bgb_analyse.common import limits

_CROSS_CHECKED = ("length.turns.mean", "length.rounds.mean", "seat.1.win")

_RANKED = (
    *("disagreement", "unfinished", "stalls", "cut-off", "noisier", "unopposed"),  # it is broken
    "playtests",  # it may not be the game that people play
    *("too-long", "unfair", "dull", "waiting", "long-wait", "supply", "boards"),  # it is less fun
    *("flip", "edge", "honesty-wins", "unlisted"),  # it is worth knowing
)
"""Kinds of finding, from what matters most to a designer. Any other comes last."""


def gather_findings(result: Result) -> tuple[Finding, ...]:
    """One finding of each kind, told at the featured size if it shows there; gravest first."""
    result = as_shown(result)
    by_kind: dict[str, Finding] = {}
    for table in (result.featured, *reversed(list(result.tables.values()))):
        own = [finding for evidence in table.studies.values() for finding in evidence.findings]
        for finding in (*own, *_of_length(result, table), *_of_play(table), *_of_method(table)):
            by_kind.setdefault(finding.kind, finding)
    return tuple(sorted([*by_kind.values(), *playtest_findings(result.rules)], key=_rank))


def beyond_the_verdicts(result: Result) -> list[Finding]:
    """The findings that the three answers have not told already."""
    told = {"unfair", "edge", "honesty-wins"}
    told |= {each.kind for each in _of_length(result, result.featured)} & {"too-long"}
    return [finding for finding in result.findings if finding.serious or finding.kind not in told]


def _rank(finding: Finding) -> tuple[bool, int]:
    kind = finding.kind.partition(":")[0]
    return not finding.serious, _RANKED.index(kind) if kind in _RANKED else len(_RANKED)


def _of_length(result: Result, table: Table) -> Iterator[Finding]:
    metrics, size = table.metrics, count_of(table.players, "player")
    lost = None if result.rules.spec.script else metrics.get("lost")
    if lost and 0 < lost.value == metrics["unfinished"].value:
        yield Finding(
            "unfinished",
            f"With {size}, the goal can be missed.",
            f"The chance is {show_fully(lost, 'chance')}. Lengths count only matches that are won.",
        )
    elif (unfinished := metrics.get("unfinished")) and unfinished.value > 1e-9:
        some = "some matches " + ("do not finish" if unfinished.sampled else "never end")
        ending = table.none_ends if table.never_won else some
        # Whether trained players stall through the game's doing is for their audit to say.
        trained = table.adapts and result.rules.values.get("table.style") == "strong"
        yield Finding(
            "unfinished",
            f"With {size}, {ending}{', which may be a fault of the training' * trained}.",
            f"The chance that a match is stuck, or still going after {limits.TURNS:,} turns, is "
            f"{show_fully(unfinished, 'chance')}. Lengths count only matches that finish."
            + " The game may be only very long."
            * (table.never_won and unfinished.sampled),
            serious=not trained,
        )
    minutes, stated = metrics.get("length.minutes.mean"), result.rules.minutes
    if minutes and stated and fits_time(minutes, stated) == "long":
        yield Finding(
            "too-long",
            f"With {size} the game runs well over its time.",
            f"A match averages {show_fully(minutes, 'minutes')}, against "
            f"{show(exact(stated[1]), 'count')} intended.",
        )
    if (wait := metrics.get("first_out.wait.mean")) and wait.low > LONG_WAIT_MINUTES:
        yield Finding(
            "long-wait",
            f"With {size}, whoever is out first has a long wait.",
            f"They watch for {show_fully(wait, 'minutes')} on average.",
        )
    if (wait := metrics.get("waiting.minutes.mean")) and wait.low > LONG_WAIT_MINUTES:
        yield Finding(
            "waiting",
            f"With {size}, the wait between goes is long.",
            f"It averages {show_fully(wait, 'minutes')}.",
        )


def _of_play(table: Table) -> Iterator[Finding]:
    metrics, size = table.metrics, count_of(table.players, "player")
    if table.aim == "win" and (gap := metrics.get("seat.gap")) and seats_fair(gap) == "unfair":
        seats = {seat: metrics[f"seat.{seat}.win"] for seat in range(1, table.players + 1)}
        best, worst = (pick(seats, key=lambda seat: seats[seat].value) for pick in (max, min))
        proviso = {
            "depends": " in casual play, but that depends on how people play",
            "may be unfair": " in casual play; for strong play it is not known",
        }.get(fairness(table), "")
        yield Finding(
            "edge" if proviso else "unfair",
            f"With {size}, seat {best} has an edge{proviso}.",
            f"It wins {show(seats[best], 'chance')} and seat {worst} wins "
            f"{show(seats[worst], 'chance')}: {fully_more(gap)}.",
        )
    habit, never = metrics.get("lying.habit.typical"), metrics.get("lying.never_win.typical")
    if habit and never and sign_of(habit) == "loses":
        yield Finding(
            "honesty-wins",
            f"With {size}, a typical player does better by never lying.",
            "At a typical table, one who never lies wins "
            f"{show_fully(never, 'chance')}, and one who lies as the others do "
            f"{show(metrics['lying.habit_win.typical'], 'chance')}.",
        )


def _of_method(table: Table) -> Iterator[Finding]:
    chain, matches = (table.studies.get(name, Evidence()).figures for name in ("chain", "matches"))
    if matches.get("unfinished", exact(0)).value > 0 and "unfinished" not in chain:
        return  # matches were cut off at the cap on turns, and a chain never is
    for name in _CROSS_CHECKED:
        checkable = name in chain and name in matches and chain[name].method != "approximate"
        if checkable and not agree(chain[name], matches[name]):
            yield Finding(
                "disagreement",
                f"With {count_of(table.players, 'player')}, the chain and the matches disagree.",
                f"They differ on {name} by more than chance allows. This is a fault in the "
                "analyser: please report it.",
                serious=True,
            )

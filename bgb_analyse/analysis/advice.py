"""What to try: for each thing that is wrong with a game, a next step.

Where changed rules can be played at once, a short search at the table in trouble looks for one
change that helps, and it is told as measured. Otherwise the advice is the command that would look.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from itertools import islice

from bgb_analyse.analysis.adapted import WORTH
from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.checking import Judge
from bgb_analyse.analysis.figure import BATCHES, Figure
from bgb_analyse.analysis.judgement import (
    FAIR_GAP,
    LONG_WAIT_MINUTES,
    fairness,
    fits_time,
    sign_of,
    time_limits,
)
from bgb_analyse.analysis.requirements import ENDLESS, default_requirements, parse_requirement
from bgb_analyse.analysis.result import Advice, Result, Table
from bgb_analyse.analysis.rounding import rounded
from bgb_analyse.analysis.shown import as_shown
from bgb_analyse.analysis.tune import Effect, endings, on_fresh_seeds
from bgb_analyse.analysis.tune_dials import Dial, find_dials
from bgb_analyse.analysis.tune_search import Search
from bgb_analyse.analysis.tune_tries import (
    Changes,
    Trier,
    Try,
    at_a_glance,
    conditions_of,
    is_cheap,
    plays_at_once,
    shortfall,
)
from bgb_analyse.analysis.wording import about, count_of
from bgb_analyse.common import limits

MOST = 3

_MINUTES = "length.minutes.mean"
_NEAR = 1.2
"""Advice aims within this factor of the stated time, and not for the edge of what would pass."""
_SEARCHES, _TRIES = 2, 24
_PLAY_IN_A_TRY = 120_000
"""Minutes at the table, which take a tenth of a second or so. What needs more is left to `tune`."""
_TO_THE_CAP = limits.TURNS / 10
_LONG_GAME, _TRIES_IF_LONG = 30, 14
"""A game of more minutes than this is slow even to set up, and gets fewer tries."""
_FOR_A_TIME, _FOR_A_GAP = 10 * BATCHES, 150 * BATCHES
"""The matches in a try. A gap between chances is far noisier than any other figure."""
_TO_CONFIRM = 5
"""Times as many."""
_UNFAIR = ("unfair", "may be unfair")
_WAITS = {
    "first_out.wait.mean": "Try ending the match when the first player is out.",
    "waiting.minutes.mean": "Try a limit on what one go can do.",
}
_TIME_THEM = (
    "Note the players and minutes of each in a CSV, and give it with --playtests, which fits the "
    "pace to them."
)


@dataclass(frozen=True)
class Commands:
    """Words the commands that advice offers."""

    show: Callable[[Changes], str]
    tune: Callable[[str], str]
    """Given a requirement."""
    replay: Callable[[int], str]
    """Given a table size."""


@dataclass(frozen=True)
class _Trouble:
    aim: str
    """Completes "Look for a change that ..."."""
    rule: str
    players: int
    hint: str = ""
    """What designers usually try. It is not measured."""

    @property
    def requirement(self) -> str:
        return f"{self.rule} for {count_of(self.players, 'player')}"


def advise(analyst: Analyst, result: Result, commands: Commands) -> tuple[Advice, ...]:
    """At most three steps, the most pressing first."""
    dials, searches = find_dials(result.rules), _SEARCHES
    can_search = bool(dials) and plays_at_once(analyst, result.rules)
    advice: list[Advice] = []
    advised: set[str] = set()
    for trouble in islice(_troubles(result), MOST):
        metric, tried = parse_requirement(trouble.rule).metric, None
        if can_search and searches and is_cheap(analyst, metric):
            searches -= 1
            free = [dial for dial in dials if dial.name not in advised]
            tried = _one_change(analyst, result, trouble, free)
        if tried:
            advised |= tried.changes.keys()
            advice.append(_as_measured(result, trouble, tried, dials, commands))
        else:
            advice.append(_to_find_out(trouble, commands, has_dials=bool(dials)))
    guesses = list(_on_guesses(result))
    advice = [*advice[: MOST - len(guesses)], *guesses]
    return tuple(advice or _when_all_is_well(result, commands))


def _troubles(result: Result) -> Iterator[_Trouble]:
    """The worst first, each at the usual table if it shows there."""
    serious = {finding.kind for finding in result.findings if finding.serious}
    usual = result.featured
    if "unfinished" in serious:
        metric = "unfinished" if usual.players > 1 else "stuck"
        for table in _first(result, metric, lambda _, figure: figure.low > ENDLESS):
            hint = "Try a limit on rounds, or a nearer goal."
            yield _Trouble("makes matches end", f"{metric} <= {ENDLESS:.1%}", table.players, hint)
    if usual.never_won:
        return
    # In the order of the findings, as the first of each stand side by side on the page.
    kinds = [finding.kind for finding in result.findings if finding.kind in ("unfair", "dull")]
    if kinds[:1] == ["dull"]:
        yield _of_dullness(usual)
    yield from _of_time(result)
    for table in _first(result, "seat.gap", lambda t, _: t.aim == "win" and fairness(t) in _UNFAIR):
        hint = "Try a small head start for the seats that win least."
        yield _Trouble("evens the seats", f"seat.gap <= {FAIR_GAP:.0%}", table.players, hint)
    if "dull" in kinds[1:]:
        yield _of_dullness(usual)
    yield from _of_lying(usual)
    for metric, hint in _WAITS.items():
        for table in _first(result, metric, lambda _, wait: wait.low > LONG_WAIT_MINUTES):
            rule = f"{metric} <= {LONG_WAIT_MINUTES}"
            yield _Trouble("shortens the wait", rule, table.players, hint)


def _first(result: Result, metric: str, is_wrong: Callable[[Table, Figure], bool]) -> list[Table]:
    """The usual table, or else the largest, at which a figure is wrong."""
    tables = [result.featured, *reversed(list(result.tables.values()))]
    return [t for t in tables if metric in t.metrics and is_wrong(t, t.metrics[metric])][:1]


def _of_dullness(table: Table) -> _Trouble:
    hint = "Try making the dull move cost more when it goes wrong."
    rule = "lying.dull_win <= 1.25 fair shares"
    return _Trouble("stops the dull strategy winning", rule, table.players, hint)


def _of_lying(table: Table) -> Iterator[_Trouble]:
    metrics = table.metrics
    worth = next((name for name in (WORTH, "lying.value.typical") if name in metrics), None)
    if worth and not metrics[worth].doubt and sign_of(metrics[worth]) != "gains":
        hint = "Try a smaller penalty for a caught lie, or a larger reward for one that passes."
        yield _Trouble("makes lying clearly pay", f"{worth} > 0", table.players, hint)


def _of_time(result: Result) -> Iterator[_Trouble]:
    stated, usual = result.rules.minutes, result.featured
    if not stated or _MINUTES not in usual.metrics:
        return
    fits = fits_time(usual.metrics[_MINUTES], stated)
    if fits in ("long", "short"):
        rule = f"{stated[0] / _NEAR:.3g} <= {_MINUTES} <= {stated[1] * _NEAR:g}"
        aim = f"{'shortens' if fits == 'long' else 'lengthens'} a match to its stated time"
        yield _Trouble(aim, rule, usual.players)
        return
    for table in _first(result, _MINUTES, lambda _, mean: fits_time(mean, stated) == "long"):
        rule, hint = (
            f"{_MINUTES} <= {time_limits(stated)[1]:g}",
            "You could also state a longer time.",
        )
        aim = f"shortens a match of {count_of(table.players, 'player')}"
        yield _Trouble(aim, rule, table.players, hint)


def _one_change(
    analyst: Analyst, result: Result, trouble: _Trouble, dials: list[Dial]
) -> Try | None:
    """One that puts the trouble right or, failing that, takes it half way; and breaks nothing."""
    rules, aim = result.rules, (parse_requirement(trouble.requirement), trouble.players)
    matches = _FOR_A_GAP if result.declared[aim[0].metric].unit == "points" else _FOR_A_TIME
    play = _play_in_a_match(result.tables[trouble.players])
    if matches * play > _PLAY_IN_A_TRY:
        return None
    searcher, confirmer = (
        replace(analyst, budget=replace(analyst.budget, matches=count))
        for count in (matches, matches * _TO_CONFIRM)
    )
    sizes = sorted({trouble.players, result.featured.players})
    usual = default_requirements(rules, *analyst.aims(rules))
    kept = [r for r in usual if r.level == "error" and r.metric not in ("unfinished", "stuck")]
    judge = Judge((analyst, result), None)
    now = {c: judge.last_look(*c, at_a_glance) for c in (aim, *conditions_of(kept, sizes))}
    now = {each: o for each, o in now.items() if each == aim or o.verdict == "met"}
    now |= endings(searcher, rules, [aim[0]], sizes)
    trier = Trier(searcher, rules, now, on_fresh_seeds(confirmer), closely=False)
    search = Search(trier, dials, _TRIES_IF_LONG if play > _LONG_GAME else _TRIES, wanted=1)
    search.run(most_settings=1)
    best = next(iter(search.found), None) or search.nearest()
    if not best or any(o.verdict == "missed" for each, o in best.outcomes.items() if each != aim):
        return None
    before, after = now[aim], best.outcomes[aim]
    if not (before.figure and after.figure) or sign_of(after.figure - before.figure) == "unclear":
        return None
    return best if abs(shortfall(after)) <= abs(shortfall(before)) / 2 else None


def _play_in_a_match(table: Table) -> float:
    """In minutes, as a turn may be one throw or twenty. One that does not end runs to the cap."""
    minutes, endless = (table.metrics.get(name) for name in (_MINUTES, "unfinished"))
    return (minutes.value if minutes else 0) + (endless.value * _TO_THE_CAP if endless else 0)


def _as_measured(
    result: Result, trouble: _Trouble, tried: Try, dials: list[Dial], commands: Commands
) -> Advice:
    requirement, players = parse_requirement(trouble.requirement), trouble.players
    outcome, metric = tried.outcomes[requirement, players], result.declared[requirement.metric]
    before = as_shown(result).tables[players].metrics[metric.id]  # as the rest of the page has it
    effect = Effect(metric, players, rounded(before, metric.unit), outcome.figure)
    [words] = (
        dial.in_words(tried.changes[dial.name]) for dial in dials if dial.name in tried.changes
    )
    detail = f"With {count_of(players, 'player')}, {about(metric)} goes {effect.in_words}."
    stated = result.rules.minutes if metric.id == _MINUTES else None
    fits = stated and outcome.figure and fits_time(outcome.figure, stated) == "fits"
    if not fits and outcome.verdict != "met":
        detail += f" That {'is not' if outcome.verdict == 'missed' else 'may not be'} enough alone."
    return Advice(f"Try {words}.", detail, commands.show(tried.changes))


def _to_find_out(trouble: _Trouble, commands: Commands, *, has_dials: bool) -> Advice:
    headline = f"Look for a change that {trouble.aim}."
    if not has_dials:
        how = "Declare the numbers that you would change as settings, and tune can search them."
        return Advice(headline, f"{how} {trouble.hint}".rstrip())
    how = f"This command searches the settings, for {count_of(trouble.players, 'player')}."
    return Advice(headline, f"{trouble.hint} {how}".lstrip(), commands.tune(trouble.requirement))


def _on_guesses(result: Result) -> Iterator[Advice]:
    flips = [finding.kind for finding in result.findings if finding.kind.startswith("flip:")]
    if f"flip:{_MINUTES}" in flips and not result.rules.playtests:
        yield Advice("Time a few real matches.", f"The length rests on a guess. {_TIME_THEM}")
    elif flips:
        detail = "A verdict rests on a guess. Put what you see in the design's rules file."
        yield Advice("Check our assumptions at a real table.", detail)


def _when_all_is_well(result: Result, commands: Commands) -> Iterator[Advice]:
    if not result.rules.playtests:
        yield Advice("Time a few real matches.", _TIME_THEM)
    detail = "It shows, move by move, whether the game that we played is yours."
    yield Advice("Read one match.", detail, commands.replay(result.featured.players))

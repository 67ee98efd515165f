"""Studies of a game's near neighbours: other guesses, blocks taken off, and other boards."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from itertools import islice
from math import inf, sqrt

import numpy as np

from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.budget import Effort
from bgb_analyse.analysis.comparison import unit_of_change
from bgb_analyse.analysis.evidence import Cell, Evidence, Finding, Listing
from bgb_analyse.analysis.executor import executor
from bgb_analyse.analysis.figure import BATCHES, Figure, Unit
from bgb_analyse.analysis.judgement import FAIR_GAP, fits_time, seats_fair, sign_of, time_limits
from bgb_analyse.analysis.pace import MEAN, carried
from bgb_analyse.analysis.result import NONE_SEEN_TO_END
from bgb_analyse.analysis.rounding import Rounded, rounded
from bgb_analyse.analysis.wording import METHOD_WORDS, count_of, listed, show, show_fully
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.progress import tracked
from bgb_analyse.rules.settle import Rules

Metrics = Mapping[str, Figure]
Variant = tuple[Analyst, Rules]
"""A sketch with a block taken off is another script, and so has an analyst of its own."""


@dataclass(frozen=True)
class _Verdict:
    metric: str
    name: str
    unit: Unit
    judge: Callable[[Figure, Rules], str]


_VERDICTS = (
    _Verdict(
        "length.minutes.mean",
        "the length of a match",
        "minutes",
        lambda figure, rules: fits_time(figure, rules.minutes) if rules.minutes else "unclear",
    ),
    _Verdict("seat.gap", "the gap between seats", "points", lambda figure, _: seats_fair(figure)),
    _Verdict("success", "the chance of success", "chance", lambda *_: "unclear"),
    _Verdict(
        "lying.habit.typical",
        "what everyday lying earns",
        "points",
        lambda figure, _: sign_of(figure),
    ),
    _Verdict(
        "lying.value.typical",
        "what lying is worth to a strong player",
        "points",
        lambda figure, _: sign_of(figure),
    ),
)

_BOARD_SHARES = {"One board in ten is under": 0.1, "Half are under": 0.5, "One in ten is over": 0.9}
_BOARD_ROWS: dict[str, tuple[str, Unit]] = {
    "length.minutes.mean": ("Average minutes", "minutes"),
    "length.turns.mean": ("Average turns", "count"),
}
_BOARD_MATCHES = 8_000

_QUICK_GUESSES = 2

_OUTCOMES = {
    "short": "the game is shorter than intended",
    "fits": "the game fits its time",
    "long": "the game runs over its time",
    "fair": "the seats are near fair",
    "unfair": "one seat has an edge",
    "gains": "lying pays",
    "loses": "lying loses",
}


def assumptions(
    analyst: Analyst, rules: Rules, players: int, reported: Metrics | None = None
) -> Evidence:
    """Rank the assumed settings by how far another plausible value moves each verdict.

    Each move is added to the `reported` figure, so that the reader's sums come out.
    """
    variants = {}
    for guess in rules.guesses():
        with suppress(InputError):  # it may not go with the designer's own settings
            variants[guess.label] = analyst, rules.changed({guess.name: guess.value})
    if not variants:
        return Evidence()
    untried: tuple[str, ...] = ()
    if _is_hurried(analyst, rules, players) and (rest := [*variants][_QUICK_GUESSES:]):
        variants = dict(islice(variants.items(), _QUICK_GUESSES))
        untried = (f"At quick effort, these were not tried: {listed(rest)}.",)
    base, others = _measure(analyst, rules, variants, players, "Trying other assumptions")
    exhibits, findings = [], []
    for verdict in _VERDICTS:
        moves = _moves(verdict, base, others)
        moves = {label: move for label, move in moves.items() if sign_of(move) != "unclear"}
        if not moves:
            continue
        ranked = sorted(moves, key=lambda label: -abs(moves[label].value))
        now = (reported or base).get(verdict.metric, base[verdict.metric])
        now = base[verdict.metric] if now.doubt else now
        then = {
            label: _moved(now, base[verdict.metric], others[label][verdict.metric], verdict, rules)
            for label in ranked
        }
        before = verdict.judge(now, rules)
        after = {label: verdict.judge(then[label], rules) for label in ranked}
        flips = [label for label in ranked if len({before, after[label]} - {"unclear"}) == 2]
        exhibits.append(
            Listing(
                section="assumptions",
                title=f"{verdict.name.capitalize()} moves most with “{ranked[0]}”",
                method=moves[ranked[0]].method,
                caption="One assumption is changed at a time. Those that make no clear difference "
                f"are left out. {' '.join(untried)}".rstrip(),
                columns=("If instead", "It would be", "Change", "Verdict"),
                rows=tuple(
                    (
                        label,
                        Cell(then[label], verdict.unit),
                        _change(now, then[label], moves[label], verdict.unit),
                        f"flips: {_OUTCOMES[after[label]]}" if label in flips else "",
                    )
                    for label in ranked
                ),
            )
        )
        if flips:
            flipped = show_fully(then[flips[0]], verdict.unit)
            findings.append(
                Finding(
                    f"flip:{verdict.metric}",
                    f"{verdict.name.capitalize()} rests on a guess: with “{flips[0]}”, "
                    f"{_OUTCOMES[after[flips[0]]]}.",
                    f"With {count_of(players, 'player')} it would be {flipped}. As assumed, "
                    f"{_OUTCOMES[before]}. Set what you see at your own table.",
                )
            )
    return Evidence(exhibits=tuple(exhibits), findings=tuple(findings), notes=untried)


def _moved(now: Figure, base: Figure, other: Figure, verdict: _Verdict, rules: Rules) -> Figure:
    """A variant's figure, less the luck by which its lighter trial missed the reported one."""
    moved = other if other.method == "exact" else other.scaled(1, now.value - base.value)
    moved = moved if verdict.metric == "lying.habit.typical" else moved.within(0, inf)
    limits = {"length.minutes.mean": time_limits(rules.minutes), "seat.gap": (0, FAIR_GAP)}
    return rounded(moved, verdict.unit, limits.get(verdict.metric, (0,)))


def _change(now: Figure, then: Figure, move: Figure, unit: Unit) -> str | Cell:
    """The difference of the two figures as they are shown, or words if rounding hides it."""
    ends = [rounded(end, unit) for end in (now, then)]
    by = round(ends[1].shown - ends[0].shown, 9)
    if by * move.value <= 0:
        return "slightly up" if move.value > 0 else "slightly down"
    step = min(end.step for end in ends)
    shown = Rounded(move.value, move.value, move.value, move.method, shown=by, step=step)
    return Cell(shown, unit_of_change(unit), signed=True)


def blocks(
    analyst: Analyst, rules: Rules, without: Mapping[str, Variant], players: int
) -> Evidence:
    """What changes when each optional block, by name, is taken off a sketch."""
    if not without:
        return Evidence()
    among = ""
    if _is_hurried(analyst, rules, players):
        among, style = " At quick effort, it is among random players.", {"table.style": "random"}
        rules = rules.changed(style)
        without = {name: (own, less.changed(style)) for name, (own, less) in without.items()}
    base, others = _measure(analyst, rules, without, players, "Taking blocks off")
    verdicts = [verdict for verdict in _VERDICTS if verdict.metric in base]
    moves = [_moves(verdict, base, others) for verdict in verdicts]

    def cell(verdict: _Verdict, move: Figure | None) -> str | Cell:
        if move:
            return Cell(move, unit_of_change(verdict.unit), signed=True)
        absent = {"lying": "nothing to lie about", "length": NONE_SEEN_TO_END}
        return absent.get(verdict.metric.partition(".")[0], "does not apply")

    lengths = _moves(_VERDICTS[0], base, others)
    most = max(lengths, key=lambda name: abs(lengths[name].value), default=None)
    title = "No one block clearly changes the length of a match"
    if most and sign_of(lengths[most]) != "unclear":
        change = show(lengths[most], "minutes", signed=True)
        title = f"Taking off “{most}” changes the length most: {change}"
    listing = Listing(
        section="blocks",
        title=title,
        method="simulated",
        caption=f"The change when one block is taken off.{among}",
        columns=(
            "Without",
            *(verdict.name.removeprefix("the ").capitalize() for verdict in verdicts),
        ),
        rows=tuple(
            (
                name,
                *(
                    cell(verdict, move.get(name))
                    for verdict, move in zip(verdicts, moves, strict=True)
                ),
            )
            for name in without
        ),
    )
    return Evidence(exhibits=(listing,))


def _is_hurried(analyst: Analyst, rules: Rules, players: int) -> bool:
    """Each variant of a script needs its own typical players, which a quick report cannot train."""
    trains = rules.spec.script and analyst.game(rules, players).costly
    return analyst.budget.effort == "quick" and bool(trains)


def _measure(
    analyst: Analyst, rules: Rules, variants: Mapping[str, Variant], players: int, label: str
) -> tuple[Metrics, dict[str, Metrics]]:
    """The game and its variants on one lighter budget, so that their differences are paired."""
    budget = analyst.budget
    effort: Effort = budget.by_effort("quick", "quick", "normal")
    matches = budget.matches and max(budget.matches // 5, BATCHES)
    budget = replace(budget, effort=effort, matches=matches, for_variants=True)

    def measure(pair: Variant) -> Metrics:
        lighter, variant = replace(pair[0], budget=budget), pair[1]
        changed = [name for name, v in variant.values.items() if v != rules.values.get(name)]
        only_pace = bool(changed) and all(variant.spec.declared[name].is_pace for name in changed)
        lying = () if only_pace else ("habit:typical", "expert:typical")
        costly = lighter.game(variant, players).costly
        studies = (study for study in ("averages", *lying) if study not in costly)
        table = lighter.table(variant, players, studies)
        return {n: f for n, f in table.metrics.items() if n != "seat.gap" or table.aim == "win"}

    games = [(analyst, rules), *variants.values()]
    base, *others = tracked(executor().map(measure, games), len(games), label)
    return base, dict(zip(variants, others, strict=True))


def _moves(verdict: _Verdict, base: Metrics, others: Mapping[str, Metrics]) -> dict[str, Figure]:
    return {
        label: metrics[verdict.metric] - base[verdict.metric]
        for label, metrics in others.items()
        if verdict.metric in metrics and verdict.metric in base
    }


def spread(analyst: Analyst, rules: Rules, players: int) -> Evidence:
    """Nothing, unless the model has boards to try."""
    wanted = analyst.budget.by_effort(60, 200, 600)
    boards = [rules.changed(board) for board in islice(rules.spec.boards(rules.values), wanted)]
    if not boards:
        return Evidence()
    lighter = replace(analyst, budget=replace(analyst.budget, matches=_BOARD_MATCHES))
    tables = executor().map(
        lambda board: lighter.table(board, players, ["averages"]).metrics, boards
    )
    found = list(tracked(tables, len(boards), "Trying boards"))
    rows = {
        name: [_quantile([each[name].value for each in found], at) for at in _BOARD_SHARES.values()]
        for name in _BOARD_ROWS
    }
    rows[MEAN] = [carried(figure, rules.playtests) for figure in rows[MEAN]]
    least, _, most = (show(figure, "minutes") for figure in rows["length.minutes.mean"])
    headline = (
        f"The board sets the length: with {count_of(players, 'player')}, eight boards in ten "
        f"average from {least} to {most} ({METHOD_WORDS['simulated']})."
    )
    how = (
        f"{len(boards)} random boards that fit the text were each played {_BOARD_MATCHES:,} times."
    )
    listing = Listing(
        section="assumptions",
        title="The spread over boards",
        method="simulated",
        caption=how,
        columns=("", *_BOARD_SHARES),
        rows=tuple(
            (label, *(Cell(figure, unit) for figure in rows[name]))
            for name, (label, unit) in _BOARD_ROWS.items()
        ),
    )
    return Evidence(exhibits=(listing,), findings=(Finding("boards", headline, how),))


def _quantile(values: list[float], share: float) -> Figure:
    """Its interval is from the order statistics."""
    margin = 1.96 * sqrt(share * (1 - share) / len(values))
    value, low, high = np.quantile(values, [share, share - margin, share + margin]).tolist()
    return Figure(value, low, high, "simulated")

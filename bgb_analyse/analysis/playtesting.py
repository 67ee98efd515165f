"""Rules at the pace of real matches."""

from collections.abc import Collection, Iterator, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np

from bgb_analyse.analysis.analyst import Analyst
from bgb_analyse.analysis.executor import Bench, executor
from bgb_analyse.analysis.figure import T_95
from bgb_analyse.analysis.fitting import Prediction, fit_pace
from bgb_analyse.analysis.pace import MEAN, shares
from bgb_analyse.analysis.tally import MINUTES
from bgb_analyse.analysis.wording import count_of, listed
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.progress import tracked
from bgb_analyse.rules.playtests import Playtest
from bgb_analyse.rules.settle import Rules, where


def fit_to_playtests(
    analyst: Analyst, rules: Rules, matches: Sequence[Playtest], path: Path
) -> Rules:
    """The rules with their pace fitted to the matches of this file, which were played by them."""
    try:
        paces = _open_paces(rules)
        sizes = _sizes(rules, matches)
    except InputError as error:
        error.path = path
        raise
    with analyst.pointing_to_a_replay(rules):
        found = executor().map(lambda size: _predict(analyst, rules, size, paces), sizes)
        predicted = dict(zip(sizes, tracked(found, len(sizes), "Fitting the pace"), strict=True))
    try:
        fit = fit_pace(path.name, matches, predicted, analyst.budget.seed)
    except InputError as error:
        error.path = path
        raise
    untested = any(match.winner for match in matches) and not fit.winners
    notes = (*fit.notes, *_on_flags(rules), *[_NO_SEATS] * untested)
    return rules.at_pace(replace(fit, notes=notes))


_NO_SEATS = "The playtests' winners are not used.", "This game is not won by one seat of several."


def _open_paces(rules: Rules) -> list[str]:
    paces = {name: s for name, s in rules.in_force.items() if rules.spec.declared[name].is_pace}
    if unset := [name for name in paces if name in rules.open_paces]:
        return unset
    if not paces:
        raise InputError("No pace bears on this game's time. Leave out --playtests.")
    raise InputError(
        "Every pace is set, so there is none to fit. Take one out, or leave out --playtests.",
        *(f"{name}: {where(settled)}" for name, settled in paces.items()),
    )


def _sizes(rules: Rules, matches: Sequence[Playtest]) -> list[int]:
    playable = rules.spec.sizes(rules.values)
    if odd := next((match for match in matches if match.players not in playable), None):
        sizes = " to ".join(map(str, sorted({playable[0], playable[-1]})))
        raise InputError(
            f"Row {odd.row}: players is {odd.players}, but these rules are for {sizes}. "
            "Correct the row, or delete it."
        )
    return sorted({match.players for match in matches})


def _predict(analyst: Analyst, rules: Rules, size: int, paces: Collection[str]) -> Prediction:
    bench = Bench(analyst.model, rules.values, size, analyst.budget)
    bench.wanted = ["matches"]
    table = bench.table(bench.wanted)
    metrics, shape = table.metrics, table.distribution(MINUTES)
    if not shape or not metrics[MEAN].value:
        raise InputError(
            f"With {count_of(size, 'player')} none of our matches ended, or none took any time, "
            "so no pace can be fitted. Leave out --playtests to see why.",
            path=rules.design.path,
        )
    mean, share = metrics[MEAN].value, shares(bench, bench.wanted, paces).get(MEAN, 0)
    spread = np.sqrt(np.average((np.array(shape.values) / mean - 1) ** 2, weights=shape.chances))
    seats = [metrics[f"seat.{seat + 1}.win"].value for seat in range(size) if table.aim == "win"]
    error = (metrics[MEAN].high / mean - 1) / T_95
    return Prediction(mean * share, mean * (1 - share), float(spread), tuple(seats), error)


def _on_flags(rules: Rules) -> Iterator[tuple[str, str]]:
    """Fitted to a tweaked game, the pace would cancel what the tweak does to the length."""
    changed = [
        name
        for name in rules.values
        if rules.settings[name].origin == "the command line"
        if not name.startswith(("pace.", "table."))
    ]
    if changed:
        yield (
            f"The playtests are taken to have used your --set of {listed(changed)}.",
            "If they did not, use compare, which holds the pace of the game as it is.",
        )

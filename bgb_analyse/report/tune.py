"""What `tune` found, for the terminal and as JSON."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby

from bgb_analyse.analysis.checking import Outcome
from bgb_analyse.analysis.figure import Figure, exact
from bgb_analyse.analysis.fit_wording import which_pace
from bgb_analyse.analysis.tune import Effect, Tuning, Tweak
from bgb_analyse.analysis.tune_dials import Dial
from bgb_analyse.analysis.wording import about, count_of, listed, show, show_fully, sizes_of
from bgb_analyse.common.text import shortened
from bgb_analyse.common.toml import as_toml
from bgb_analyse.report.document import SCHEMA_VERSION, Document, figure_document

_WITH = ", together with "
_TOGETHER = {1: "one at a time", 2: "alone and in pairs", 3: "up to three at a time"}


def tuning_lines(tuning: Tuning) -> Iterator[str]:
    """What is wrong, what would put it right, and how far the search went."""
    rules = tuning.rules
    yield f"Tuning {rules.title} ({rules.basis}), for {sizes_of(rules.sizes)}"
    yield from (f"Warning: {warning}" for warning in rules.design.warnings)
    for omission in rules.not_modelled if rules.basis == "partial" else ():
        yield f"Warning: the figures leave out “{shortened(omission.text)}”."
    if not tuning.unmet:
        yield "It already meets its requirements, so nothing need change."
    yield from _as_it_is(tuning)
    if tuning.found:
        yield ""
        count = len(tuning.found)
        ways = "One change meets" if count == 1 else f"Each of these {count} changes meets"
        yield f"{ways} every requirement, confirmed on fresh seeds."
        for place, tweak in enumerate(tuning.found, 1):
            yield from ("", f"{place}. Try {_named(tweak)}.", *_effects(tweak))
    elif tuning.unmet and not tuning.dials:
        yield from ("", _nothing_to_turn(tuning))
    elif tuning.unmet:
        yield from ("", "No change that was tried clearly meets every requirement.")
        if tuning.nearest:
            yield from (f"The nearest is {_named(tuning.nearest)}.", *_effects(tuning.nearest))
        else:
            yield "The nearest is the game as it is."
    if tuning.unmet and tuning.dials:
        yield from ("", *_searched(tuning))
    told = [each.requirement.metric for each in tuning.now]
    if any("minutes" in name or "wait" in name for name in told) or tuning.found or tuning.nearest:
        yield f"Minutes rest on {which_pace(rules)}."
    yield from tuning.notes


def _as_it_is(tuning: Tuning) -> Iterator[str]:
    for requirement, group in groupby(tuning.now, lambda each: each.requirement.as_told):
        outcomes = list(group)
        meaning = requirement.origin.partition("default: ")[2]
        unmet = [each for each in outcomes if each.verdict != "met"]
        sizes = tuple(each.players or 0 for each in unmet or outcomes)
        rule = f"{requirement.text if unmet else replace(requirement, sizes=sizes)}"
        rule += f" ({meaning})" * bool(meaning)
        if not unmet:
            yield f"  Met: {rule}"
        elif requirement.level == "error":
            yield f"  Not met: {rule}"
        else:
            yield f"  Only warns, so not tuned for: {rule}"
        for each in unmet:
            yield f"    With {count_of(each.players or 0, 'player')}: {_standing(each)}"


def _standing(outcome: Outcome) -> str:
    figure = outcome.figure
    if not figure or figure.doubt:
        return f"not settled. {figure.doubt}" if figure else f"{outcome.reason}."
    verdict = "" if outcome.verdict == "missed" else f", {outcome.verdict}"
    return f"{show_fully(figure, outcome.unit, limits=outcome.bounds)}{verdict}."


def _named(tweak: Tweak) -> str:
    settings = ", ".join(f"{name} = {as_toml(value)}" for name, value in tweak.settings.items())
    return f"{_WITH.join(tweak.words)} ({settings})"


def _effects(tweak: Tweak) -> Iterator[str]:
    for effect in tweak.required:
        yield f"   {_opening(effect)} {effect.in_words}{_by_how_much(effect)}."
    for effect in tweak.warnings:
        rule = effect.outcome.requirement.as_told.text if effect.outcome else ""
        yield f"   {_opening(effect)} {effect.in_words}, so check would warn of {rule}."
    if tweak.moves:
        yield f"   What else moves, with {count_of(tweak.moves[0].players, 'player')}:"
        yield from (f"     {about(s.metric)} goes {s.in_words}" for s in tweak.moves)
    if tweak.steady:
        yield f"   No clear change in {', or in '.join(map(about, tweak.steady))}."
    yield f"   {tweak.command}"


def _opening(effect: Effect) -> str:
    return f"With {count_of(effect.players, 'player')}, {about(effect.metric)} goes"


def _by_how_much(effect: Effect) -> str:
    outcome = effect.outcome
    if not outcome or outcome.verdict == "met":
        return ""
    if outcome.verdict != "missed" or not effect.by or not effect.after:
        return f": {outcome.reason or outcome.verdict}"
    unit, limit = effect.metric.unit, effect.after.value - effect.by
    by = effect.after.scaled(1, -limit) if effect.by > 0 else effect.after.scaled(-1, limit)
    size = show(by, "points" if unit == "chance" else unit, limits=[0])
    bound = show(exact(limit), unit, limits=[limit])
    return f": about {size} {'over' if effect.by > 0 else 'under'} the limit of {bound}"


def _nothing_to_turn(tuning: Tuning) -> str:
    if tuning.left_alone:
        name = tuning.left_alone[0]
        return f"No setting has a range to search. Name values to try, as in --vary {name}=A,B."
    example = 'goal = setting(50, "Points that win", between=(10, 200))'
    return (
        "This game declares no settings for its rules, so there is nothing to search. Make each "
        f"number that you would change a setting, as in {example}, and run this again."
    )


def _searched(tuning: Tuning) -> Iterator[str]:
    reached = [dial for dial in tuning.dials if dial.name not in tuning.untried]
    together = f", {_TOGETHER[tuning.depth]}" * (len(reached) > 1)
    dials = f" in {', '.join(map(_range, reached))}{together}" * bool(reached)
    passed = [
        *[f"{tuning.unplayable} could not be played"] * bool(tuning.unplayable),
        *[f"{tuning.unconfirmed} failed confirmation"] * bool(tuning.unconfirmed),
    ]
    yield (
        f"Tried {count_of(tuning.tried, 'change')}{dials}."
        + f" Passed over: {listed(passed)}." * bool(passed)
    )
    if tuning.bisected:
        yield f"Some values of {listed(tuning.bisected)} were stepped over."
    if unsearched := (*tuning.untried, *tuning.left_alone):
        yield f"Not searched: {', '.join(unsearched)}. --vary KEY=A,B tries values of your own."
    if tuning.cut_short:
        yield f"The limit of {tuning.limit} tries cut the search short. --tries raises it."


def _range(dial: Dial) -> str:
    values = [*dial.values, dial.now]
    is_numbers = all(type(value) in (int, float) for value in values)
    return f"{dial.name} {min(values):g} to {max(values):g}" if is_numbers else dial.name


def tuning_document(tuning: Tuning) -> Document:
    """What `tune --json` gives."""
    rules = tuning.rules
    return {
        "schema_version": SCHEMA_VERSION,
        "title": rules.title,
        "model": rules.model,
        "basis": rules.basis,
        "seed": tuning.budget.seed,
        "fresh_seed": tuning.fresh_seed,
        "exit_code": tuning.exit_code,
        "already_met": not tuning.unmet,
        "now": [*map(_outcome, tuning.now)],
        "found": [*map(_tweak, tuning.found)],
        "nearest": tuning.nearest and _tweak(tuning.nearest),
        "search": {
            "values": {dial.name: list(dial.values) for dial in tuning.dials},
            "limit": tuning.limit,
            "tried": tuning.tried,
            "unplayable": tuning.unplayable,
            "unconfirmed": tuning.unconfirmed,
            "most_settings": tuning.depth,
            "cut_short": tuning.cut_short,
            "stepped_over": list(tuning.bisected),
            "not_searched": [*tuning.untried, *tuning.left_alone],
        },
        "notes": [*rules.design.warnings, *tuning.notes],
    }


def _figure(figure: Figure | None) -> Document | None:
    return figure_document(figure) if figure else None


def _outcome(outcome: Outcome) -> Document:
    requirement = outcome.requirement
    return {
        "rule": requirement.text,
        "metric": requirement.metric,
        "level": requirement.level,
        "players": outcome.players,
        "verdict": outcome.verdict,
        "figure": _figure(outcome.figure),
    }


def _tweak(tweak: Tweak) -> Document:
    def outcomes(effects: Sequence[Effect]) -> list[Document]:
        return [_outcome(s.outcome) | {"missed_by": abs(s.by)} for s in effects if s.outcome]

    return {
        "settings": dict(tweak.settings),
        "words": _WITH.join(tweak.words),
        "requirements": outcomes((*tweak.required, *tweak.kept)),
        "warnings": outcomes(tweak.warnings),
        "moves": [
            {
                "metric": effect.metric.id,
                "players": effect.players,
                "before": _figure(effect.before),
                "after": _figure(effect.after),
            }
            for effect in tweak.moves
        ],
        "command": tweak.command,
    }

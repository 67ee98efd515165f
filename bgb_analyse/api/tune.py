"""Search a design's settings for the smallest changes that meet its requirements."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any

from bgb_analyse.analysis.cluster import on_cluster
from bgb_analyse.analysis.requirements import read_requirement
from bgb_analyse.analysis.sweep import TOO_MANY, parse_values
from bgb_analyse.analysis.tune import Tuning, tune_rules
from bgb_analyse.analysis.tune_dials import find_dials, named_dials
from bgb_analyse.api.analyse import command_to_show
from bgb_analyse.api.options import DEFAULTS, Options, StrPath, one_or_many
from bgb_analyse.api.repository import policy_file, read_policy
from bgb_analyse.api.required import FLAG_ORIGIN, held_to
from bgb_analyse.api.understand import analyst_for, explain
from bgb_analyse.common import limits
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.toml import as_toml
from bgb_analyse.design.links import place_of

Vary = str | Iterable[str] | Mapping[str, str | Iterable[Any] | None]


def tune(
    path: StrPath,
    options: Options = DEFAULTS,
    *,
    require: str | Iterable[str | Mapping[str, Any]] = (),
    also: str | Iterable[str | Mapping[str, Any]] = (),
    vary: Vary = (),
    tries: int | None = None,
) -> Tuning:
    """Find up to three small changes of the rules that meet what `check` would require.

    `also` adds to those requirements, and then any of them that is already missed is left out.
    `vary` names the only settings to search or, as for `sweep`, maps them to their values.
    `tries` limits how many versions of the game are played.
    """
    flagged = tuple(read_requirement(given, FLAG_ORIGIN) for given in one_or_many(require))
    added = tuple(read_requirement(given, "--also") for given in one_or_many(also))
    if lone := next((each for each in (*flagged, *added) if each.of_change), None):
        raise InputError(f"'{lone}' limits a change since a commit. Give a limit on the figure.")
    if tries is not None and not 1 <= tries <= limits.TUNE_TRIES:
        raise InputError(f"The number of tries must be from 1 to {limits.TUNE_TRIES:,}.")
    named = dict(vary) if isinstance(vary, Mapping) else dict.fromkeys(one_or_many(vary))
    values = {name: _values(given) for name, given in named.items()}
    rules, place = explain(path, options), place_of(Path(path))
    dials = named_dials(rules, values) if named else find_dials(rules)
    analyst = analyst_for(rules, options)
    asked = held_to(analyst, rules, read_policy(policy_file(place)).asked_of(place) + flagged)
    only_if_met = [each for each in asked if added and each not in flagged]
    for each in added:
        each.confirm(analyst.model.declared)
        asked[each] = ""
    for each in asked:
        if each.of_change:
            asked[each] = "a change is judged only by check --against"
        elif not set(each.sizes or rules.sizes) & set(rules.sizes):
            asked[each] = "no such table was analysed"
    requirements = [each for each, spared in asked.items() if not spared]
    notes = [f"Left out: {each} ({spared})." for each, spared in asked.items() if spared]
    with on_cluster(options.cluster):
        show = partial(command_to_show, rules, options)
        tuning = tune_rules(analyst, rules, requirements, dials, tries, show, only_if_met)
    if not tuning.now:
        way_out = "Give one, as in --require 'length.minutes.mean <= 10'."
        raise InputError(f"No requirement applies to this design. {way_out}", *notes, path=place)
    flags = [
        *(("--require", str(each)) for each in flagged if each.level == "error"),
        *(("--also", str(each)) for each in added if each.level == "error"),
        *(("--vary", _as_typed(name, named[name], values[name])) for name in named),
        *[("--tries", str(tries))] * bool(tries),
    ]
    command = options.command("tune", rules.design.as_typed, *chain(*flags))
    return replace(tuning, notes=(*notes, *tuning.notes), command=command)


def _values(given: str | Iterable[Any] | None) -> list[Any] | None:
    if given is None or isinstance(given, str):
        return None if given is None else parse_values(given)
    values = list(islice(given, limits.SWEEP_POINTS + 1))
    if len(values) > limits.SWEEP_POINTS:
        raise InputError(TOO_MANY)
    return values


def _as_typed(name: str, given: object, values: list[Any] | None) -> str:
    if values is None:
        return name
    return f"{name}={given if isinstance(given, str) else ','.join(map(as_toml, values))}"

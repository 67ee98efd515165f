"""What a change of rules does."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from bgb_analyse.analysis.checking import confirm_present
from bgb_analyse.analysis.comparison import Comparison, compare_rules
from bgb_analyse.analysis.metrics import find_metric
from bgb_analyse.api.options import DEFAULTS, Options, StrPath, one_or_many
from bgb_analyse.api.understand import analyst_for, explain
from bgb_analyse.common.errors import InputError


def compare(
    path: StrPath,
    other: StrPath | None = None,
    *,
    options: Options = DEFAULTS,
    metrics: str | Iterable[str] = (),
) -> Comparison:
    """Compare two designs under the same options, or one with and without its tweak.

    The tweak is `options.settings` or, if there are none, the preset and the rules file.
    """
    metrics = one_or_many(metrics)
    before = explain(path, options if other else _without_tweak(options))
    after = explain(other or path, options)
    old, new = ((analyst_for(rules, options), rules) for rules in (before, after))
    for name in metrics:
        find_metric(name, old[0].model.declared | new[0].model.declared)
    comparison = compare_rules(old, new, metrics or None)
    for name in metrics:
        confirm_present(
            name, [*comparison.before.tables.values(), *comparison.after.tables.values()], after
        )
    files = [Path(file).name for file in (path, other) if file]
    notes = list(comparison.notes)
    if other and options.settings:
        notes.append("With two files, --set applies to both.")
    if before.design.text != after.design.text and "configured" in (before.basis, after.basis):
        notes.append(
            "The texts differ, but rules from a preset or a rules file take no account of that."
        )
    return replace(
        comparison,
        names=(files[0], files[1]) if len(set(files)) == 2 else comparison.names,
        notes=tuple(notes),
        command=options.command("compare", *files, *(f"--metric={name}" for name in metrics)),
    )


def _without_tweak(options: Options) -> Options:
    shared = {key: value for key, value in options.settings.items() if key == "players"}
    if len(shared) < len(options.settings):
        return replace(options, settings=shared)
    if not options.preset and not options.rules:
        raise InputError(
            "There is nothing to compare with. Give a second file, or a tweak such as --set dice=5."
        )
    return replace(options, preset=None, rules=None)

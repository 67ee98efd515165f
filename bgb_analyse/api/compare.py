"""What a change of rules does."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from bgb_analyse.analysis.checking import confirm_present
from bgb_analyse.analysis.cluster import on_cluster
from bgb_analyse.analysis.comparison import Comparison, compare_rules
from bgb_analyse.analysis.fit_wording import playtest_notes
from bgb_analyse.analysis.metrics import find_metric
from bgb_analyse.api.options import DEFAULTS, Options, StrPath, one_or_many
from bgb_analyse.api.understand import analyst_for, explain, fitted, on_one_model, understand
from bgb_analyse.common.errors import InputError, unknown
from bgb_analyse.common.text import shortened
from bgb_analyse.design.links import as_typed, place_of
from bgb_analyse.design.scripts import holds_script
from bgb_analyse.rules.overrides import UnknownSettingError, rules_file_for
from bgb_analyse.rules.settle import Rules
from bgb_analyse.rules.spec import PLAY, Settled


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
    files = [Path(file) for file in (path, other) if file]
    try:
        before, after, notes = (
            _two_files(path, other, options.unfitted)
            if other
            else _one_file(path, options.unfitted)
        )
    except InputError as error:
        error.details += tuple(_on_replaced_rules(files, options, {}))
        raise
    before = fitted(before, options)
    after = after.at_pace(before.playtests)
    notes += playtest_notes(before, "both sides")
    played = dict(zip(files, (before, after) if other else (after,), strict=True))
    notes += _on_replaced_rules(files, options, played)
    old, new = ((analyst_for(rules, options), rules) for rules in (before, after))
    for name in metrics:
        find_metric(name, old[0].model.declared | new[0].model.declared)
    with on_cluster(options.cluster):
        comparison = compare_rules(old, new, metrics or None)
    for name in metrics:
        confirm_present(
            name, [*comparison.before.tables.values(), *comparison.after.tables.values()], after
        )
    names = [place_of(file).name for file in files]
    if before.basis == after.basis == "sketch" and before.model == after.model:
        notes.append(f"Both sides are the {after.model} sketch.{_offer(before, after, options)}")
    unread = "configured" in (before.basis, after.basis) and before.script_text == after.script_text
    if unread and before.design.text != after.design.text:
        notes.append(
            "The texts differ, but rules from a preset, a rules file or a script take no account "
            "of that."
        )
    return replace(
        comparison,
        names=(names[0], names[1]) if len(set(names)) == 2 else comparison.names,
        notes=(*comparison.notes, *notes),
        command=options.command(
            "compare", *map(as_typed, files), *(f"--metric={name}" for name in metrics)
        ),
    )


def _one_file(path: StrPath, options: Options) -> tuple[Rules, Rules, list[str]]:
    sides = ((explain(path, each), each) for each in (_without_tweak(options), options))
    before, after = on_one_model(*sides)
    tweaks = {*options.settings} - {"players"}
    if tweaks == {"model"} and before.basis == after.basis == "sketch":
        raise InputError(
            "Both sides of a comparison use one model, so that is no tweak. Add another "
            "--set, or analyse the design once with each model."
        )
    return before, after, []


def _on_replaced_rules(
    files: Sequence[Path], options: Options, played: Mapping[Path, Rules]
) -> Iterator[str]:
    """`--rules` takes the place of a design's own rules file, which may not have been meant."""
    given = Path(options.rules or "")
    if not options.rules or not given.exists() or holds_script(given):
        return
    for file in dict.fromkeys(files):
        own = rules_file_for(place_of(file))
        if not own.exists() or own.samefile(given):
            continue
        lost = _lost_settings(file, own, options, played.get(file))
        if lost == []:
            continue
        is_tweak = len(files) == 1 and not _without_tweak(options).rules
        side = " on the second side" if is_tweak else " on both sides" if len(files) == 1 else ""
        what = f": {shortened(', '.join(lost), 200)}" if lost else ""
        effect = "this also measures the loss of" if is_tweak else "the figures are without"
        yield (
            f"{given.name} replaces {own.name}{side}, so {effect} its settings{what}. "
            f"To keep them, copy them into {given.name}, or give the tweak with --set alone."
        )


def _lost_settings(
    file: Path, own: Path, options: Options, played: Rules | None
) -> list[str] | None:
    """What only the design's own rules file sets, if that can be told."""
    try:
        usual = explain(file, replace(options.unfitted, rules=None))
    except InputError:
        return None
    if not played:
        return None
    unset = Settled(None, "assumed")
    return [
        name
        for name, settled in usual.settings.items()
        if settled.origin.partition(", line ")[0] == own.name and name != "require"
        if (now := played.settings.get(name, unset)).source != "override"
        if settled.value != (played.model if name == "model" else now.value)
    ]


def _offer(before: Rules, after: Rules, options: Options) -> str:
    """The flags for the other sketch, if both sides have one."""
    model = "track" if after.model == PLAY else PLAY
    other = replace(options, sketch=True, settings={**options.settings, "model": model})
    try:
        for side in (before, after):
            understand(side.design, other)
    except InputError:
        return ""
    return f" For the other, add {'--sketch ' * (model != PLAY)}--set model={model}."


def _two_files(path: StrPath, other: StrPath, options: Options) -> tuple[Rules, Rules, list[str]]:
    """Scripts declare their own settings, so one that a side lacks goes to the other alone."""
    (before, old), (after, new) = (_as_far_as_declared(file, options) for file in (path, other))
    before, after = on_one_model((before, options), (after, options))
    for key, error in (old | new).items():
        if key in old and key in new:
            raise InputError(unknown("setting", key, before.spec.declared | after.spec.declared))
        if not (before.spec.script or after.spec.script):
            raise error
    notes = [
        f"Only the {'second' if key in old else 'first'} side has the setting {key}."
        for key in old | new
    ]
    if len(options.settings) > len(notes):
        notes.insert(0, "With two files, --set applies to both.")
    return before, after, notes


def _as_far_as_declared(path: StrPath, options: Options) -> tuple[Rules, dict[str, InputError]]:
    """The rules, and the error for each setting of the options that they do not take."""
    errors: dict[str, InputError] = {}
    while True:
        settings = {key: value for key, value in options.settings.items() if key not in errors}
        try:
            return explain(path, replace(options, settings=settings)), errors
        except UnknownSettingError as error:
            if error.path or error.key not in settings:
                raise
            errors[error.key] = error


def _without_tweak(options: Options) -> Options:
    shared = {key: value for key, value in options.settings.items() if key == "players"}
    if "model" in options.settings and len(options.settings) > len(shared) + 1:
        shared["model"] = options.settings["model"]
    if len(shared) < len(options.settings):
        return replace(options, settings=shared)
    if not options.preset and not options.rules:
        raise InputError(
            "There is nothing to compare with. Give a second file, or a tweak such as --set dice=5."
        )
    return replace(options, preset=None, rules=None)

"""From a design file to its rules, with no analysis."""

import os
from contextlib import suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING

from bgb_analyse.analysis.model import Model
from bgb_analyse.analysis.story import Which
from bgb_analyse.api.companions import strays
from bgb_analyse.api.options import DEFAULTS, Options, StrPath
from bgb_analyse.common.commands import Word, command_line
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.toml import as_toml
from bgb_analyse.design import load_design
from bgb_analyse.design.design import Design
from bgb_analyse.design.scripts import script_names
from bgb_analyse.models import MODELS
from bgb_analyse.models.plugin.loading import from_files, with_plugins
from bgb_analyse.models.script.spec import script_model, script_spec
from bgb_analyse.rules.choose import RefusedError
from bgb_analyse.rules.overrides import rules_file_for
from bgb_analyse.rules.playtests import read_playtests
from bgb_analyse.rules.scripts import Settler
from bgb_analyse.rules.settle import Rules
from bgb_analyse.rules.spec import PLAY

if TYPE_CHECKING:
    from bgb_analyse.analysis.analyst import Analyst

_INIT = "init --script"


def available_models(options: Options = DEFAULTS) -> dict[str, Model]:
    """The models that may be chosen, by name, in the order in which they are tried."""
    return with_plugins(MODELS, options.plugins)


def explain(path: StrPath, options: Options = DEFAULTS) -> Rules:
    """Read a design file: its model, each setting and its source, and what was not understood."""
    design, warnings = _with_strays(load_design(Path(path)), options)
    try:
        rules = understand(design, options)
    except InputError as error:
        error.details += warnings  # the likeliest reason that it cannot be played
        raise
    return fitted(rules, options)


def fitted(rules: Rules, options: Options) -> Rules:
    """At the pace of any playtests, which were played by these rules. Fitting plays matches."""
    if not options.playtests:
        return rules
    matches = read_playtests(path := Path(options.playtests))
    from bgb_analyse.analysis.cluster import on_cluster
    from bgb_analyse.analysis.playtesting import fit_to_playtests

    with on_cluster(options.cluster):
        return fit_to_playtests(analyst_for(rules, options), rules, matches, path)


def load(path: StrPath, options: Options) -> Design:
    """A design, with a warning of any rules that an earlier save of it left behind."""
    return _with_strays(load_design(Path(path)), options)[0]


def _with_strays(design: Design, options: Options) -> tuple[Design, tuple[str, ...]]:
    warnings = () if design.link or options.rules else tuple(strays(design.path))
    return replace(design, warnings=(*design.warnings, *warnings)), warnings


def understand(design: Design, options: Options) -> Rules:
    """Settle the rules of a design that is already loaded."""
    given = Path(options.rules) if options.rules else None
    specs = [model.spec for model in available_models(options).values()]
    settler = Settler(specs, script_spec)
    try:
        rules = settler.rules(design, given, options.flags, sketch=options.sketch)
    except RefusedError as error:
        error.message, *details = (
            _with_whole_init(text, design, options) for text in (error.message, *error.details)
        )
        error.details = tuple(details)
        raise
    omissions = tuple(
        replace(each, reason=_with_whole_init(each.reason, design, options))
        for each in rules.not_modelled
    )
    flags, own = tuple(options.rule_words), _file_to_edit(rules, given)
    rules = replace(rules, not_modelled=omissions, flags=flags, file_to_edit=own)
    offered = [model.spec.name for model in from_files(options.plugins)]
    if offered and rules.model not in offered:
        note = f"No plugin was used for this design. To use one, add --set model={offered[0]}."
        return replace(rules, notes=(note, *rules.notes))
    return rules


def _with_whole_init(text: str, design: Design, options: Options) -> str:
    """The readers and the library name the command, but know nothing of the command line."""
    if _INIT not in text:
        return text
    init = command_line(*_INIT.split(), design.as_typed, *options.rule_words)
    if os.path.lexists(script := script_names(design.path)[0]):
        return text.replace(_INIT, f"{_INIT} (once {script.name} is moved out of its way)")
    return text.replace(_INIT, f"`{init}`")


def _file_to_edit(rules: Rules, given: Path | None) -> Path | None:
    """Where `init` would refuse, or write a file that is not read."""
    script, design = rules.spec.script, rules.design.path
    if script and rules.basis == "configured" and not rules.preset:
        return script.path
    usual = script_names(design)[0] if script else given or rules_file_for(design)
    return usual if os.path.lexists(usual) else None


def on_model(model: str, options: Options) -> Options:
    """The options, such that a canvas gets this model's sketch."""
    return replace(options, sketch=True, settings={"model": model, **options.settings})


def on_one_model(*sides: tuple[Rules, Options]) -> list[Rules]:
    """The sides of a comparison. Sketches all get one model, Play's if they can, as two models
    differ by far more than a tweak does."""
    rules = [each for each, _ in sides]
    models = sorted({each.model for each in rules}, key=lambda model: model != PLAY)
    if not models[1:] or any(each.basis != "sketch" for each in rules):
        return rules
    for model in models:
        with suppress(InputError):
            return [
                each if each.model == model else _sketched_by(model, each, options)
                for each, options in sides
            ]
    return rules


def _sketched_by(model: str, rules: Rules, options: Options) -> Rules:
    if rules.settings["model"].value:
        raise InputError("Its model was named.")
    return understand(rules.design, on_model(model, options))


def analyst_for(rules: Rules, options: Options) -> "Analyst":
    """The analyst for these rules. Only now are numpy and its kin loaded."""
    from bgb_analyse.analysis.analyst import Analyst

    script = rules.spec.script
    model = script_model(rules.spec, script) if script else available_models(options)[rules.model]
    return Analyst(model, options.budget, partial(_replay_command, options))


def _replay_command(options: Options, rules: Rules, players: int, which: Which) -> str:
    """From the rules and not the options, since a sweep or a comparison plays several games."""
    words: list[Word] = ["replay", rules.design.as_typed, "--players", str(players)]
    for plugin in options.plugins:
        words += ["--plugin", Path(plugin)]
    words += ["--sketch", "--set", f"model={rules.model}"] * (rules.basis == "sketch")
    words += ["--preset", options.preset] if options.preset else []
    words += ["--rules", Path(options.rules)] if options.rules else []
    for name, value in rules.values.items():
        if rules.settings[name].origin == "the command line" and name != "table.style":
            words += ["--set", f"{name}={as_toml(value)}"]
    if which.moves:
        return command_line(*words, "--moves", ",".join(map(str, which.moves)))
    words += ["--seed", str(which.seed), "--match", str(which.number + 1)]
    if which.choices:
        words += ["--choices", ",".join(map(str, which.choices))]
    elif "table.style" in rules.in_force:
        words += ["--set", f"table.style={which.style}"]
    return command_line(*words)

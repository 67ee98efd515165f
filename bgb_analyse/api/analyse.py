"""The main job: analyse one design."""

from collections.abc import Callable, Iterable, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

from bgb_analyse.analysis import variants
from bgb_analyse.analysis.advice import Commands, advise
from bgb_analyse.analysis.cluster import on_cluster
from bgb_analyse.analysis.findings import gather_findings
from bgb_analyse.analysis.result import Result
from bgb_analyse.analysis.shown import as_shown
from bgb_analyse.analysis.variants import spread
from bgb_analyse.api.options import DEFAULTS, Options, StrPath, one_or_many
from bgb_analyse.api.understand import analyst_for, explain, on_model, understand
from bgb_analyse.common.errors import InputError
from bgb_analyse.design.vocabulary import BLOCKS
from bgb_analyse.rules.settle import Rules


def analyse(
    path: StrPath, options: Options = DEFAULTS, *, metrics: str | Iterable[str] | None = None
) -> Result:
    """Analyse a design in full, or only as far as some metrics need."""
    wanted = None if metrics is None else one_or_many(metrics)
    rules = explain(path, options)
    with on_cluster(options.cluster):
        return analyse_rules(rules, options, wanted)


def analyse_rules(
    rules: Rules,
    options: Options,
    metrics: Iterable[str] | None = None,
    preview: Callable[[Result], None] | None = None,
) -> Result:
    """Analyse rules that are already settled. `preview` may be handed the lengths early."""
    analyst = analyst_for(rules, options)
    result = analyst.measure(rules, metrics, preview=preview)
    table = result.featured
    # Where no match ends, variants have no verdict to move, and each would play on to the cap.
    if metrics is None and not table.never_won:
        studies = {
            **table.studies,
            "spread": spread(analyst, rules, table.players),
            "assumptions": variants.assumptions(
                analyst, rules, table.players, as_shown(result).featured.metrics
            ),
            "blocks": variants.blocks(
                analyst, rules, _without_each_block(rules, options, table.players), table.players
            ),
        }
        result = replace(
            result, tables={**result.tables, table.players: replace(table, studies=studies)}
        )
    command = options.command(rules.design.as_typed)
    result = replace(result, findings=gather_findings(result), command=command)
    if metrics is not None:
        return result
    return replace(result, advice=advise(analyst, result, _commands(rules, options)))


def _commands(rules: Rules, options: Options) -> Commands:
    design = rules.design.as_typed
    return Commands(
        show=partial(command_to_show, rules, options),
        tune=lambda rule: options.command("tune", design, "--also", rule),
        replay=lambda players: replace(options.unfitted, players=players).command("replay", design),
    )


def command_to_show(rules: Rules, options: Options, changes: Mapping[str, Any]) -> str:
    """`compare`, unless it would take the reader's own --set for part of the tweak."""
    words = ["compare"] * (options.settings.keys() <= {"players", "model", "minutes", "require"})
    changed = replace(options, settings={**options.settings, **changes})
    if rules.playtests and not words:  # fitted afresh, the pace would undo the change
        changed = replace(changed.unfitted, settings={**rules.fitted_paces, **changed.settings})
    if rules.basis == "sketch":  # or a comparison might choose the other sketch
        changed = on_model(rules.model, changed)
    return changed.command(*words, rules.design.as_typed)


def _without_each_block(
    rules: Rules, options: Options, players: int
) -> dict[str, variants.Variant]:
    sketches = {}
    for block in rules.optional_blocks:
        design = replace(rules.design, blocks=tuple(b for b in rules.design.blocks if b != block))
        with suppress(InputError):  # the designer's own settings may need the block
            sketch = understand(design, on_model(rules.model, options)).at_pace(rules.playtests)
            if players in sketch.sizes:
                sketches[BLOCKS[block].name] = analyst_for(sketch, options), sketch
    return sketches

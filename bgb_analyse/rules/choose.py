"""Choose the model for a design, or refuse it."""

from collections.abc import Sequence
from dataclasses import replace

from bgb_analyse.common.errors import InputError, unknown
from bgb_analyse.design.design import Design
from bgb_analyse.design.scripts import script_names
from bgb_analyse.rules.overrides import Layer, rules_file_for
from bgb_analyse.rules.spec import SCRIPT, Mismatch, ModelSpec, Reading


class RefusedError(InputError):
    """No model plays this design."""


class NotADesignError(RefusedError):
    """The file shows no sign of being a game's design at all."""


def choose_model(
    design: Design, specs: Sequence[ModelSpec], layers: Sequence[Layer], *, sketch: bool
) -> tuple[ModelSpec, Reading]:
    """The model that the designer named, or else the one that the design's own text confirms."""
    named = _named_model(specs, layers)
    if named and any("preset" in layer.table for layer in layers):
        return named, Reading("configured")
    candidates = [named] if named else specs
    sketching = sketch or (
        not named and bool(design.blocks or design.shape == "saved") and not design.steps
    )
    mismatches = []
    for spec in candidates:
        outcome = spec.sketch(design) if sketching else spec.read(design)
        if isinstance(outcome, Reading):
            return outcome.spec or spec, outcome
        mismatches += [outcome] if outcome else []
    if not sketching:
        for spec in candidates:
            for preset in spec.presets.values():
                if preset.identifies(design.text):
                    return spec, Reading("configured", preset=preset.name)
        if named and named.name == SCRIPT:
            mismatches.insert(0, Mismatch("The model is script, but this design has no script."))
        elif named:
            return named, Reading("configured")
    raise _refusal(design, specs, mismatches, sketching=sketching)


def _named_model(specs: Sequence[ModelSpec], layers: Sequence[Layer]) -> ModelSpec | None:
    owners = {
        "model": {spec.name: spec for spec in specs},
        "preset": {preset: spec for spec in specs for preset in spec.presets},
    }
    named = {key: layer for layer in layers for key in owners if key in layer.table}
    chosen = []
    for key, layer in named.items():
        name = str(layer.table[key]).lower()
        if name not in owners[key]:
            raise layer.error(unknown(key, name, owners[key]), key)
        chosen.append(owners[key][name])
    if len(chosen) == 2 and chosen[0] is not chosen[1]:
        model, preset = (named[key].table[key] for key in owners)
        message = f"The preset '{preset}' is no game of the model '{model}'. Name only one of them."
        raise named["preset"].error(message, "preset")
    return chosen[0] if chosen else None


def _refusal(
    design: Design, specs: Sequence[ModelSpec], mismatches: list[Mismatch], *, sketching: bool
) -> RefusedError:
    script = script_names(design.path)[0].name
    if design.shape == "plain":
        return NotADesignError(
            "This is not a boardgameBuilder design: it has no saved state and no list of blocks. "
            f"Run init --script and write its rules in {script}, use the builder's Save game, or "
            "name a known game with --preset.",
            path=design.path,
        )
    blocks = ", ".join(design.blocks) or "none"
    unmatched = Mismatch("No model plays a game with these blocks.", (f"Blocks found: {blocks}",))
    first, *others = mismatches or [unmatched]
    for other in others:
        first = replace(first, details=(*first.details, other.reason, *other.details))
    models = " or ".join(f'"{spec.name}"' for spec in specs if spec.name != SCRIPT)
    ways_out = [
        f"run init --script, which writes {script} for you to fill in with its rules",
        f"give its rules in {rules_file_for(design.path).name}, starting with model = {models}",
        "name a known game with --preset",
        "write a plugin",
    ]
    if not sketching and any(isinstance(spec.sketch(design), Reading) for spec in specs):
        ways_out.insert(1, "use --sketch for a rough game made from its blocks alone")
    advice = f"What to do: {'; '.join(ways_out[:-1])}; or {ways_out[-1]}."
    return RefusedError(first.reason, *first.details, advice, path=design.path)

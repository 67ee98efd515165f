"""Choose the model for a design, or refuse it."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace

from bgb_analyse.common.errors import InputError, unknown
from bgb_analyse.design.design import Design
from bgb_analyse.design.scripts import script_names
from bgb_analyse.rules.blocks import essentials_played
from bgb_analyse.rules.overrides import Layer, rules_file_for
from bgb_analyse.rules.shared import PLAYERS, SHARED_SETTINGS, table_sizes
from bgb_analyse.rules.spec import PLAY, SCRIPT, Mismatch, ModelSpec, Reading

Choice = tuple[ModelSpec, Reading]

_NOT_A_MODELS_OWN = {setting.name for setting in SHARED_SETTINGS} | {
    *("table.style", "table.strong", "table.lie_rate", "pace.throw", "pace.decision")
}
_UNKNOWN_GAME = Mismatch("Its steps are not those of any game that can be read from its text.")


class RefusedError(InputError):
    """No model plays this design."""


class NotADesignError(RefusedError):
    """The file shows no sign of being a game's design at all."""


def choose_model(
    design: Design, specs: Sequence[ModelSpec], layers: Sequence[Layer], *, sketch: bool
) -> Choice:
    """The model that the designer named, or else the one that the design's own text confirms."""
    named, preset = _named_model(specs, layers)
    if named and preset:
        reading = named.read_preset(preset)
        return reading.spec or named, reading
    is_canvas = bool(design.blocks or design.shape == "saved") and not design.steps
    if sketch or (named.name == PLAY if named else is_canvas):
        return _sketch(design, specs, named, layers)
    mismatches = []
    for spec in [named] if named else specs:
        if isinstance(outcome := spec.read(design), Reading):
            return outcome.spec or spec, outcome
        mismatches += [(spec, outcome)] if outcome else []
    for spec in [named] if named else specs:
        for known in spec.presets.values():
            if known.identifies(design.text):
                return spec, Reading("configured", preset=known.name)
    if named and named.name == SCRIPT:
        mismatches.insert(
            0, (named, Mismatch("The model is script, but this design has no script."))
        )
    elif named:
        return named, Reading("configured")
    sketches = (spec.sketch(design) for spec in specs)
    rough = any(isinstance(each, Reading) and not each.too_bare for each in sketches)
    raise _refusal(design, mismatches, "use --sketch for a rough game from its blocks" * rough)


def _sketch(
    design: Design, every: Sequence[ModelSpec], named: ModelSpec | None, layers: Sequence[Layer]
) -> Choice:
    """Play's sketch where it plays more of the canvas's heart, and otherwise the older one."""
    specs = [named] if named else every
    outcomes = [(spec, spec.sketch(design)) for spec in specs]
    readings = [(spec, each) for spec, each in outcomes if isinstance(each, Reading)]
    play = next((pair for pair in readings if pair[0].name == PLAY), None)
    other = next((pair for pair in readings if pair is not play), None)
    if play and other:
        more = essentials_played(design, play[1]) - essentials_played(design, other[1])
        is_wanted = _is_set(other[0], layers) or not _seats_all(play[1], layers)
        if not is_wanted and (more or _is_set(play[0], layers)):
            return _offering(play, f"--sketch --set model={other[0].name}", other[0].name)
        played = _left_out(other[1]) - _left_out(play[1])
        also = f", which has a rule for “{'”, “'.join(sorted(played))}”" * bool(played)
        return _offering(other, f"--set model={PLAY}", "Play screen's", f"{also},")
    if other:
        return other
    if play and (not specs[1:] or not play[1].too_bare or _is_set(play[0], layers)):
        return play[1].spec or play[0], play[1]
    mismatches = [(spec, each) for spec, each in reversed(outcomes) if isinstance(each, Mismatch)]
    if play:
        mismatches = [(play[0], Mismatch(play[1].too_bare))]
    hint = f"add --set model={PLAY} to analyse those plain rolls all the same" * bool(play)
    for spec in every if named else ():
        if isinstance(each := spec.sketch(design), Reading) and not (hint or each.too_bare):
            hint = f"use --sketch --set model={spec.name}, which can sketch this design"
    raise _refusal(design, mismatches[:1], hint)


def _is_set(spec: ModelSpec, layers: Sequence[Layer]) -> bool:
    """Whether the designer gave any of the model's own settings."""
    own = spec.declared.keys() - _NOT_A_MODELS_OWN
    return any(layer.sets(name) for layer in layers for name in own)


def _seats_all(reading: Reading, layers: Sequence[Layer]) -> bool:
    """Whether a sketch has every table size that was asked for."""
    asked = [layer.table["players"] for layer in layers if "players" in layer.table]
    with suppress(InputError):  # which is reported when it is settled
        if asked and reading.spec:
            return {*table_sizes(PLAYERS.accept(asked[-1]))} <= {*reading.spec.sizes({})}
    return True


def _left_out(reading: Reading) -> set[str]:
    return {omission.text for omission in reading.not_modelled if omission.line is None}


def _offering(chosen: Choice, flags: str, other: str, also: str = ",") -> Choice:
    spec, reading = chosen
    which = f"This is the {spec.name} sketch, which differs from the builder's Play screen. "
    note = f"{which * (spec.name != PLAY)}For the {other} sketch{also} add {flags}."
    return reading.spec or spec, replace(reading, notes=(note, *reading.notes))


def _named_model(
    specs: Sequence[ModelSpec], layers: Sequence[Layer]
) -> tuple[ModelSpec | None, str]:
    """A preset of two models is the first one's, unless the other is named."""
    given = {key: layer for layer in layers for key in ("model", "preset") if key in layer.table}
    if not given:
        return None, ""
    names = {key: str(layer.table[key]).lower() for key, layer in given.items()}
    known = {"model": [s.name for s in specs], "preset": [p for s in specs for p in s.presets]}
    for key, name in names.items():
        if name not in known[key]:
            reason = "".join(spec.why_no_preset(name) for spec in specs if key == "preset")
            raise given[key].error(reason or unknown(key, name, dict.fromkeys(known[key])), key)
    for spec in specs:
        has_preset = "preset" not in names or names["preset"] in spec.presets
        if has_preset and names.get("model", spec.name) == spec.name:
            return spec, names.get("preset", "")
    model, preset = (given[key].table[key] for key in known)
    message = f"The preset '{preset}' is no game of the model '{model}'. Name only one of them."
    raise given["preset"].error(message, "preset")


def _refusal(
    design: Design, mismatches: Sequence[tuple[ModelSpec, Mismatch]], or_else: str
) -> RefusedError:
    """Each way out that is offered would work for this game."""
    script = script_names(design.path)[0].name
    if design.shape == "plain":
        return NotADesignError(
            "This is not a boardgameBuilder design: it has no saved state and no list of blocks. "
            f"Run init --script and write its rules in {script}, use the builder's Save game, or "
            "name a known game with --preset.",
            path=design.path,
        )
    if known := next((each for _, each in mismatches if each.way_out), None):
        return RefusedError(known.reason, f"What to do: {known.way_out}", path=design.path)
    first, *others = [each for _, each in mismatches] or [_UNKNOWN_GAME]
    details = [*first.details, *(line for each in others for line in (each.reason, *each.details))]
    ways_out = [f"run init --script, which writes {script} for you to fill in with its rules"]
    ways_out += (
        f"if it is such a game, give its numbers in {rules_file_for(design.path).name} under "
        f'model = "{spec.name}", or name it with --preset ({", ".join(spec.presets)})'
        for spec, each in mismatches
        if each.is_near
    )
    advice = "; or ".join(filter(None, [*ways_out, or_else]))
    return RefusedError(first.reason, *details, f"What to do: {advice}.", path=design.path)

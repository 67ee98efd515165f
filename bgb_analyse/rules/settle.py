"""Settle every setting: later layers win, and each value remembers its source."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from bgb_analyse.common.commands import Word, command_line
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.toml import as_toml
from bgb_analyse.design.design import Design
from bgb_analyse.rules.choose import choose_model
from bgb_analyse.rules.fit import Fit
from bgb_analyse.rules.header import read_header
from bgb_analyse.rules.overrides import Layer, edited
from bgb_analyse.rules.presets import Preset
from bgb_analyse.rules.setting import SettingError, Values
from bgb_analyse.rules.shared import SHARED_SETTINGS, table_sizes
from bgb_analyse.rules.spec import (
    Basis,
    ConflictError,
    ModelSpec,
    Omission,
    ScriptText,
    Settled,
    Source,
)

_ABOUT_THE_ANALYSIS = frozenset(setting.name for setting in SHARED_SETTINGS)


@dataclass(frozen=True)
class Guess:
    """Another plausible value for a setting that is only assumed."""

    name: str
    label: str
    value: Any


@dataclass(frozen=True)
class Rules:
    """A design as it was understood: all that an analysis starts from."""

    design: Design
    spec: ModelSpec
    basis: Basis
    settings: Mapping[str, Settled]
    """Every declared setting, with a value of `None` where it is unset."""
    not_modelled: tuple[Omission, ...] = ()
    notes: tuple[str, ...] = ()
    optional_blocks: tuple[str, ...] = ()
    playtests: Fit | None = None
    """What real matches said, if the pace was fitted to some."""
    flags: tuple[Word, ...] = field(default=(), compare=False)
    """The words of a command line that, with the design, give these rules."""
    file_to_edit: Path | None = field(default=None, compare=False)
    """The designer's script or rules file, where there is one already."""

    def command(self, *words: str) -> str:
        """A command on these very rules, such as `rules.command("explain")`."""
        return command_line(*words, self.design.as_typed, *self.flags)

    @property
    def init_command(self) -> str:
        """The command that writes these rules out. It is empty if there is a `file_to_edit`."""
        script = ["--script"] * bool(self.spec.script)
        return "" if self.file_to_edit else self.command("init", *script)

    @property
    def model(self) -> str:
        """The model's name."""
        return self.spec.name

    @property
    def title(self) -> str:
        """The game's name."""
        return self.spec.summary if self.design.shape == "script" else self.design.name

    @property
    def script_text(self) -> str:
        """The rule script that is played, if any."""
        return self.spec.script.text if self.spec.script else ""

    @property
    def preset(self) -> Preset | None:
        """The preset in use, if any."""
        return self.spec.presets.get(self.settings["preset"].value)

    @property
    def values(self) -> Values:
        """The model's own settings: all that decides how the game plays."""
        return {k: s.value for k, s in self.settings.items() if k not in _ABOUT_THE_ANALYSIS}

    @property
    def in_force(self) -> dict[str, Settled]:
        """The settings that are set and bear on this game."""
        declared, values = self.spec.declared, self.values
        return {
            name: settled
            for name, settled in self.settings.items()
            if settled.value is not None and declared[name].applies(values)
        }

    @property
    def sizes(self) -> tuple[int, ...]:
        """The table sizes to analyse."""
        playable = self.spec.sizes(self.values)
        return tuple(n for n in table_sizes(self.settings["players"].value) if n in playable)

    @property
    def minutes(self) -> tuple[float, float] | None:
        """The least and the most minutes that a match is meant to last."""
        stated = self.settings["minutes"].value
        figures = stated if isinstance(stated, list) else [stated]
        return None if stated is None else (min(figures), max(figures))

    @property
    def sentences(self) -> Sequence[str]:
        """The rules in words that people could play from."""
        return self.spec.describe(self.values)

    def guesses(self) -> Iterator[Guess]:
        """What else each assumed setting might have been."""
        by_preset = self.preset.assumed if self.preset else {}
        for name, settled in self.in_force.items():
            general = {f"{name} = {as_toml(v)}": v for v in self.spec.declared[name].guesses}
            for key in [name] if settled.source == "assumed" else settled.assumed:
                for label, value in by_preset.get(key, general).items():
                    if value != settled.value:
                        yield Guess(name, label, value)

    def idle_settings(self) -> Iterator[str]:
        """A note on each that was set to no effect."""
        in_force = self.in_force
        for name, settled in self.settings.items():
            if (
                settled.source == "override"
                and name not in in_force
                and settled.value not in ({}, [])
            ):
                yield f"{name} was {where(settled)}, but {self.spec.declared[name].why_idle}."

    @property
    def open_paces(self) -> list[str]:
        """The `pace.*` settings that the designer has left to us."""
        declared, ours = self.spec.declared, ("assumed", "preset")
        return [n for n, s in self.settings.items() if declared[n].is_pace and s.source in ours]

    def at_pace(self, fit: Fit | None) -> "Rules":
        """These rules at a fitted pace. A tweak takes the fit of the game that was played."""
        if not fit:
            return self
        paces = {name: self.settings[name].value * fit.factor for name in self.open_paces}
        fitted = {
            name: Settled(float(f"{seconds:.3g}"), "fitted", origin=fit.origin)
            for name, seconds in paces.items()
        }
        return replace(self, settings={**self.settings, **fitted}, playtests=fit)

    @property
    def fitted_paces(self) -> dict[str, float]:
        """The seconds that playtests gave."""
        return {name: s.value for name, s in self.in_force.items() if s.source == "fitted"}

    def changed(self, changes: Values, origin: str = "the command line") -> "Rules":
        """These rules with some of the model's settings overridden."""
        settings = dict(self.settings)
        _apply(settings, self.spec, Layer(changes, origin), "override")
        return _checked(replace(self, settings=settings))


def settle(
    design: Design, specs: Sequence[ModelSpec], layers: Sequence[Layer], *, sketch: bool = False
) -> Rules:
    """Choose a model for the design and settle its settings."""
    spec, reading = choose_model(design, specs, layers, sketch=sketch)
    design = replace(design, warnings=(*design.warnings, *reading.warnings))
    settings = {name: Settled(s.default, "assumed") for name, s in spec.declared.items()}
    if reading.preset:
        _apply_preset(settings, spec, Settled(reading.preset, "preset", origin="the text"))
    header, header_notes = read_header(design)
    for name, settled in {**reading.settings, **header}.items():
        try:
            value = spec.declared[name].accept(settled.value)
        except InputError as error:
            quoted = (settled.origin,) if settled.origin else ()
            raise InputError(error.message, *quoted, path=design.path, line=settled.line) from None
        settings[name] = replace(settled, value=value)
    for layer in layers:
        if "preset" in layer.table:
            name = str(layer.table["preset"]).lower()
            _apply_preset(settings, spec, Settled(name, "override", origin=layer.origin))
        rest = {key: value for key, value in layer.table.items() if key != "preset"}
        _apply(settings, spec, replace(layer, table=rest), "override")
    omitted, optional = reading.not_modelled, reading.optional_blocks
    rules = _checked(Rules(design, spec, reading.basis, settings, omitted, (), optional), layers)
    first = (*rules.idle_settings(), *_idle_sizes(rules), *_overruled(rules, specs))
    supplied = (*spec.notes, *spec.caveats, *_notes_of_the_preset(rules))
    notes = (*supplied, *reading.notes, *header_notes, *design.notes)
    return replace(rules, notes=(*first, *notes, *spec.remarks(rules.values)))


def _overruled(rules: Rules, specs: Sequence[ModelSpec]) -> Iterator[str]:
    """What the file states, and a preset that was asked for puts aside."""
    if not rules.preset or rules.settings["preset"].source != "override":
        return
    try:
        spec, own = choose_model(rules.design, specs, [], sketch=False)
    except InputError:
        return
    same = (spec.name, spec.script) == (rules.model, rules.spec.script)
    stands_for = rules.preset.stands_for.get(spec.summary, {})
    for key, stated in own.settings.items():
        name = key if same else stands_for.get(key, "")
        played = rules.settings.get(name, stated)
        replaced = played.value != stated.value and played.source != "override"
        if stated.source == "stated" and name in rules.values and replaced:
            yield (
                f"The preset {rules.preset.name} plays {name} = {as_toml(played.value)}, but line "
                f"{stated.line} says {as_toml(stated.value)}. Leave the preset out to play that."
            )
    if not same and not stands_for and own.basis in ("as-written", "partial"):
        yield (
            f"The preset {rules.preset.name} is not the game that this file describes. Leave the "
            "preset out to analyse the file's own."
        )


def _notes_of_the_preset(rules: Rules) -> Iterator[str]:
    """A guess is no longer one once it is set, even to the same value."""
    if preset := rules.preset:
        for name, note in preset.notes_on.items():
            settled = rules.in_force.get(name)
            is_kept = settled and settled.value == preset.table[name]
            if settled and is_kept and (name not in preset.assumed or settled.source == "assumed"):
                yield note
        yield from preset.notes


def _idle_sizes(rules: Rules) -> Iterator[str]:
    players = rules.settings["players"]
    if rules.spec.script and rules.sizes != table_sizes(players.value):
        yield f"{_for_sizes(rules)}, so the design's other table sizes are left out."


def _own_script(rules: Rules) -> ScriptText | None:
    """The script, if it is the designer's to edit."""
    return rules.spec.script if rules.basis == "configured" and not rules.preset else None


def _for_sizes(rules: Rules) -> str:
    playable, script = rules.spec.sizes(rules.values), _own_script(rules)
    sizes = " to ".join(map(str, sorted({playable[0], playable[-1]})))
    subject = f"The game(...) line of {script.origin} is" if script else "These rules are"
    return f"{subject} for {sizes} player{'s' * (sizes != '1')}"


def _apply_preset(settings: dict[str, Settled], spec: ModelSpec, named: Settled) -> None:
    """A preset is a whole game: it replaces all earlier rules, but not the table's habits."""
    preset = spec.presets.get(named.value)
    if not preset:  # one of another model, which a later layer overrules
        return
    kept = {
        name: settings[name] for name in _ABOUT_THE_ANALYSIS if settings[name].source != "assumed"
    }
    for setting in spec.settings:
        if not setting.name.startswith(("table.", "pace.")):
            settings[setting.name] = Settled(setting.default, "assumed")
    _apply(settings, spec, Layer(preset.table, preset.name), "preset")
    for key in preset.assumed:
        if key in settings:
            settings[key] = replace(settings[key], source="assumed")
        else:
            whole = settings[name := key.partition(".")[0]]
            settings[name] = replace(whole, assumed=(*whole.assumed, key))
    settings.update(kept, preset=named)


def _apply(settings: dict[str, Settled], spec: ModelSpec, layer: Layer, source: Source) -> None:
    for setting, value, edits in layer.entries(spec.declared):
        try:
            value = setting.accept(edited(settings[setting.name].value, value) if edits else value)
        except SettingError as error:
            raise layer.error(error.message, error.key) from None
        line = layer.line_of(setting.name)
        in_rules_file = line and layer.path and layer.path.name == layer.origin
        origin = f"{layer.origin}, line {line}" if in_rules_file else layer.origin
        guessed = tuple(
            key for key in settings[setting.name].assumed if edits and not layer.sets(key)
        )
        line = None if in_rules_file else line
        settings[setting.name] = Settled(value, source, line, origin, guessed)


def _checked(rules: Rules, layers: Sequence[Layer] = ()) -> Rules:
    try:
        rules.spec.check(rules.values)
        players, playable = rules.settings["players"], rules.spec.sizes(rules.values)
        asked = table_sizes(players.value)
        if not rules.sizes and len(playable) == 1 and players.source == "assumed":
            settings = {**rules.settings, "players": Settled(playable[0], "assumed")}
            return replace(rules, settings=settings)
        if not rules.sizes or (players.source == "override" and rules.sizes != asked):
            way_out = "Change that line, or set" if _own_script(rules) else "Set"
            message = f"{_for_sizes(rules)}, not {players.value}. {way_out} --players."
            raise ConflictError(message, "players")
    except ConflictError as error:
        blamed = {name: rules.settings[name] for name in error.names}
        if error.key and all(settled.source == "override" for settled in blamed.values()):
            layer = next((layer for layer in reversed(layers) if layer.sets(error.key)), None)
            if layer and layer.path:
                raise layer.error(error.message, error.key) from None
        sources = (f"{name}: {where(settled)}" for name, settled in blamed.items())
        line = next((settled.line for settled in blamed.values() if settled.line), None)
        raise InputError(error.message, *sources, path=rules.design.path, line=line) from None
    return rules


def where(settled: Settled) -> str:
    """A setting's source in words."""
    if settled.assumed:
        return f"{where(replace(settled, assumed=()))}; assumed: {', '.join(settled.assumed)}"
    line = f", line {settled.line}" if settled.line else ""
    match settled.source:
        case "stated" if not settled.line:
            return f"stated in {settled.origin}"
        case "stated":
            return f"stated on line {settled.line}: “{settled.origin}”"
        case "answer":
            return f"your answer: {settled.origin}"
        case "preset":
            return (
                "recognised from the text"
                if settled.origin == "the text"
                else f"preset {settled.origin}"
            )
        case "assumed":
            return f"assumed ({settled.origin})" if settled.origin else "assumed"
        case "override":
            return f"set in {settled.origin}{line}"
        case "fitted":
            return f"fitted to {settled.origin}"

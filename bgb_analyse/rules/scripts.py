"""Find a design's rule scripts, and decide which of them plays.

A script is a whole game, and ranks just above the TOML from the same place: a fence, then a file
beside the design, then `--rules`. Whatever gives way is named in a warning.
"""

from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from textwrap import dedent
from typing import Any

from bgb_analyse.common.errors import InputError
from bgb_analyse.common.text import read_text, shortened
from bgb_analyse.design.design import Design
from bgb_analyse.design.fences import unfenced
from bgb_analyse.design.scripts import holds_script, namesakes, scripts_beside
from bgb_analyse.rules.overrides import Layer, gather_layers
from bgb_analyse.rules.settle import Rules, settle
from bgb_analyse.rules.spec import SCRIPT, ModelSpec, ScriptText


@dataclass(frozen=True)
class _Entrant:
    script: ScriptText
    rank: int
    """How many of the layers are weaker."""
    named: bool
    """Given on the command line, so that it may not give way."""


@dataclass(frozen=True)
class Settler:
    """Settles designs, whether or not they have a script."""

    specs: Sequence[ModelSpec]
    script_spec: Callable[[ScriptText], ModelSpec]

    def rules(
        self, design: Design, given: Path | None, flags: Mapping[str, Any], *, sketch: bool
    ) -> Rules:
        """The rules of a design. `given` is the TOML or the script that `--rules` names."""
        script = _tidied(read_text(given), given) if given and holds_script(given) else None
        rules_file = None if script else given
        layers = list(_yielding(gather_layers(design, rules_file, flags), sketch=sketch))
        entrants = list(_own_scripts(design, given, len(layers) - 1 - bool(rules_file)))
        entrants += [_Entrant(script, len(layers) - 1, named=True)] if script else []
        design = replace(design, notes=(*design.notes, *_passed_over(design, given)))
        return self._settle(design, entrants, layers, sketch=sketch)

    def _settle(
        self, design: Design, entrants: Sequence[_Entrant], layers: Sequence[Layer], *, sketch: bool
    ) -> Rules:
        if not entrants:
            return settle(design, self.specs, layers, sketch=sketch)
        *others, best = entrants
        naming = [n for n, layer in enumerate(layers) if {"model", "preset"} & layer.table.keys()]
        rank = max([best.rank, *naming])
        if rival := "--sketch" if sketch else _other_game(layers[rank]):
            if named := next((each.script for each in entrants if each.named), None):
                raise InputError(
                    f"Both the script {named.origin} and {rival} say what game this is. "
                    "Leave out one of them.",
                    path=design.path,
                )
            design = _warned(design, *(_gives_way(each.script, rival) for each in entrants))
            return settle(design, self.specs, layers, sketch=sketch)
        spec, weaker = self.script_spec(best.script), layers[:rank]
        winner = f"the script in {best.script.origin}"
        warnings = [
            _gives_way(e.script, winner) for e in others if e.script.text != best.script.text
        ]
        foreign = {layer.origin: _foreign(layer, spec) for layer in weaker}
        # Unless they are good settings of the game that gives way, they are slips, and so errors.
        if any(foreign.values()) and (
            any(map(_other_game, weaker)) or self._plays(design, others, weaker)
        ):
            weaker = [_without(layer, foreign[layer.origin]) for layer in weaker]
            warnings += [
                f"Not used from {origin}, as {winner} replaces that game: "
                f"{shortened(', '.join(keys))}."
                for origin, keys in foreign.items()
                if keys
            ]
        return settle(_warned(design, *warnings), [spec], [*weaker, *layers[rank:]])

    def _plays(self, design: Design, entrants: Sequence[_Entrant], layers: Sequence[Layer]) -> bool:
        try:
            self._settle(design, entrants, [*layers, Layer({}, "")], sketch=False)
        except InputError:
            return False
        return True


def _own_scripts(design: Design, given: Path | None, below_a_file: int) -> Iterator[_Entrant]:
    """The design's own scripts, the weakest first."""
    if design.script and design.shape == "script":
        yield _Entrant(_tidied(design.script.text, design.path), below_a_file, named=True)
        return
    if design.script:
        text, line = dedent(design.script.text), design.script.line
        script = ScriptText(text, design.path, "the bgb-rules fence", line)
        yield _Entrant(script, bool(design.fence), named=False)
    files = [path for path in scripts_beside(design.path) if not _is_same(path, given)]
    scripts = [_tidied(read_text(path), path) for path in files]
    if other := next((each for each in scripts if each.text != scripts[0].text), None):
        message = f"There are two scripts, {scripts[0].origin} and {other.origin}. Keep one."
        raise InputError(message, path=design.path)
    yield from (_Entrant(script, below_a_file, named=False) for script in scripts[:1])


def _passed_over(design: Design, given: Path | None) -> list[str]:
    """A note, and not a warning, which would fail a strict check."""
    files = (path for path in namesakes(design.path) if not _is_same(path, given))
    return [
        f"{path.name} was not read, as it is no script: a script starts with game(…)."
        for path in files
        if not holds_script(path)
    ][:1]


def _yielding(layers: Sequence[Layer], *, sketch: bool) -> Iterator[Layer]:
    """`model = "script"`, which `init` writes, gives way wherever a script does."""
    for n, layer in enumerate(layers, 1):
        beaten = sketch or any(map(_other_game, layers[n:]))
        yield _without(layer, ["model"]) if beaten and layer.table.get("model") == SCRIPT else layer


def _is_same(path: Path, other: Path | None) -> bool:
    return bool(other and path.exists() and path.samefile(other))


def _tidied(text: str, path: Path) -> ScriptText:
    return ScriptText(dedent(unfenced(text)), path, path.name)


def _other_game(layer: Layer) -> str:
    """In words, the game other than a script that a layer names."""
    for key in ("preset", "model"):
        name = str(layer.table.get(key)).lower()
        if key in layer.table and (key, name) != ("model", SCRIPT):
            return f"the {key} {shortened(name, 60)} (set in {layer.origin})"
    return ""


def _gives_way(script: ScriptText, winner: str) -> str:
    return f"The script in {script.origin} was not used: {winner} comes before it."


def _warned(design: Design, *warnings: str) -> Design:
    return replace(design, warnings=(*design.warnings, *warnings))


def _flat(layer: Layer) -> dict[str, Any]:
    """The layer with `table` and `pace` opened, as every model has some keys of these."""
    flat: dict[str, Any] = {}
    for key, value in layer.table.items():
        opens = key in ("table", "pace") and isinstance(value, dict)
        flat |= {f"{key}.{part}": item for part, item in value.items()} if opens else {key: value}
    return flat


def _foreign(layer: Layer, spec: ModelSpec) -> list[str]:
    own = spec.declared.keys() - ({"model", "preset"} if _other_game(layer) else set())
    return [key for key in _flat(layer) if key not in own]


def _without(layer: Layer, keys: Sequence[str]) -> Layer:
    return replace(layer, table={k: value for k, value in _flat(layer).items() if k not in keys})

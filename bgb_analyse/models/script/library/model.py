"""The model `script` as it is registered: it has no game until the library supplies one."""

from dataclasses import replace

from bgb_analyse.analysis.model import Model
from bgb_analyse.common.lazy import LazyDict
from bgb_analyse.models.script.library.download import download, downloads, playable
from bgb_analyse.models.script.library.reading import read
from bgb_analyse.models.script.spec import counted_metrics, script_of, table_and_pace
from bgb_analyse.rules.presets import Preset
from bgb_analyse.rules.spec import SCRIPT, ModelSpec, Reading


def _read_preset(name: str) -> Reading:
    """The game as its download has it. What that leaves open stays a guess."""
    game = download(name)
    spec, own = game.spec, (each.name for each in script_of(game.script).settings)
    stated = {key: spec.declared[key].default for key in own if key not in game.guesses}
    preset = Preset(name, stated, game.summary, notes=game.notes)
    return Reading("configured", spec=replace(spec, presets={name: preset}))


def _why_no_preset(name: str) -> str:
    return "".join(
        f"The builder's {name}.md cannot be analysed. {game.refused} What to do: {game.instead}"
        for game in downloads()
        if game.id == name and game.refused
    )


SPEC = ModelSpec(
    name=SCRIPT,
    summary="A rule script: the designer's, or the library's",
    settings=table_and_pace(),
    read=read,
    describe=lambda values: (),
    presets=LazyDict(lambda: {game.id: Preset(game.id, {}, game.summary) for game in playable()}),
    read_preset=_read_preset,
    why_no_preset=_why_no_preset,
)

MODEL = Model(
    SPEC,
    "bgb_analyse.models.script.game:ScriptGame",
    counted_metrics(["tally.NAME.mean", "side.NAME.win"]),
)

"""Write a design's rules file, or its script."""

from pathlib import Path
from typing import NamedTuple

from bgb_analyse.api.options import DEFAULTS, Options, StrPath
from bgb_analyse.api.understand import explain, understand
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.files import write_output
from bgb_analyse.design import load_design
from bgb_analyse.design.links import place_of
from bgb_analyse.design.scripts import script_names
from bgb_analyse.models.script.library.copying import own_copy, with_what_differs
from bgb_analyse.models.script.skeleton import comments, skeleton
from bgb_analyse.models.track import spec as track
from bgb_analyse.rules.choose import RefusedError
from bgb_analyse.rules.header import read_header
from bgb_analyse.rules.overrides import rules_file_for
from bgb_analyse.rules.shared import PLAYERS, table_sizes
from bgb_analyse.rules.template import rules_template

_FILL_IN = "It holds a placeholder that runs. Put your own rules in its place."

_FROM_TRACK = (
    "It plays the same matches as the model track, whose settings and pictures of the board it "
    "replaces: delete it to go back. Habits such as table.lie_rate are now odds near its top."
)
_FROM_PLAY = "To start from the Play screen's rules instead, delete it and add --set model=play."


class NewFile(NamedTuple):
    """A file to write, and what its owner should be told."""

    text: str
    advice: tuple[str, ...] = ()


def init(
    path: StrPath,
    options: Options = DEFAULTS,
    *,
    output: StrPath | None = None,
    script: bool = False,
) -> Path:
    """Write `<name>.rules.toml` beside the design, or with `script` `<name>.rules`, ready to edit.

    Never overwrites.
    """
    return write_new(path, options, output, script=script)[0]


def write_new(
    path: StrPath, options: Options, output: StrPath | None, *, script: bool
) -> tuple[Path, tuple[str, ...]]:
    """As `init`, and gives the advice too."""
    place = place_of(Path(path))
    usual = script_names(place)[0] if script else rules_file_for(place)
    target = Path(output) if output else usual
    if target.exists() or target.is_symlink():
        raise InputError("This file already exists. Edit it, or delete it first.", path=target)
    text, advice = new_file(path, options, script=script)
    write_output(target, text)
    return target, advice


def new_file(path: StrPath, options: Options, *, script: bool) -> NewFile:
    """The script or the rules file."""
    return _script(path, options) if script else NewFile(_rules_text(path, options))


def _rules_text(path: StrPath, options: Options) -> str:
    """The rules file. Settings from flags are live in it, and the rest are commented out."""
    rules = explain(path, options)
    fence = "the bgb-analyse fence"
    pinned = frozenset(
        name for name, s in rules.settings.items() if s.source == "override" and s.origin != fence
    )
    return rules_template(rules, pinned=pinned)


def _script(path: StrPath, options: Options) -> NewFile:
    """The design's script from the library, Play or its track, or else a skeleton to fill in."""
    design = load_design(Path(path))
    try:
        rules = understand(design, options)
    except RefusedError:
        stated = read_header(design)[0].get("players")
        players = options.flags.get("players", stated.value if stated else PLAYERS.default)
        return NewFile(skeleton(design, table_sizes(PLAYERS.accept(players))), (_FILL_IN,))
    advice = "Beside the design, this script gives the rules, and edits to the text are not read."
    if rules.model == track.SPEC.name:
        from bgb_analyse.models.track.compiling import own_script  # which loads the machine

        offer = [_FROM_PLAY] * (rules.basis == "sketch")
        return NewFile(with_what_differs(own_script(rules), rules), (advice, _FROM_TRACK, *offer))
    if not (source := rules.spec.script):
        caution = (
            f"The model {rules.model} plays this design today. Beside the design, this script "
            "replaces that model and its settings: delete it to go back."
        )
        text = f"{comments([caution])}\n{skeleton(design, rules.sizes)}"
        return NewFile(text, (_FILL_IN, caution))
    if rules.basis == "configured" and not rules.preset:
        message = f"This game has a script already, in {source.origin}. Edit that one."
        raise InputError(message, path=design.path)
    return NewFile(own_copy(source, rules), (advice,))

"""Write a design's rules file."""

from pathlib import Path

from bgb_analyse.api.options import DEFAULTS, Options, StrPath
from bgb_analyse.api.understand import explain
from bgb_analyse.common.errors import InputError
from bgb_analyse.common.files import write_output
from bgb_analyse.rules.overrides import rules_file_for
from bgb_analyse.rules.template import rules_template


def init(path: StrPath, options: Options = DEFAULTS, *, output: StrPath | None = None) -> Path:
    """Write `<name>.rules.toml` beside the design, ready to edit. Never overwrites."""
    target = Path(output) if output else rules_file_for(Path(path))
    if target.exists() or target.is_symlink():
        raise InputError("This file already exists. Edit it, or delete it first.", path=target)
    write_output(target, rules_text(path, options))
    return target


def rules_text(path: StrPath, options: Options) -> str:
    """The rules file. Settings from flags are live in it, and the rest are commented out."""
    rules = explain(path, options)
    fence = "the bgb-analyse fence"
    pinned = frozenset(
        name for name, s in rules.settings.items() if s.source == "override" and s.origin != fence
    )
    return rules_template(rules, pinned=pinned)

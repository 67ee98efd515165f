"""A library game's script, for a designer to make their own."""

import re

from bgb_analyse.common.toml import as_toml
from bgb_analyse.models.script.skeleton import comments
from bgb_analyse.models.script.spec import script_of
from bgb_analyse.rules.settle import Rules
from bgb_analyse.rules.spec import ScriptText

_GUESSED = "  # a guess: the design does not say"


def own_copy(source: ScriptText, rules: Rules) -> str:
    """The script with the settled values as its defaults, and what it leaves out as comments."""
    lines = source.lines
    for setting in script_of(source).settings:
        value = rules.values[setting.name]
        typed = as_toml(value) if isinstance(value, str) else str(value)
        before, after = re.split(r"(?<=setting\()[^,]+", lines[setting.line - 1], maxsplit=1)
        guessed = rules.settings[setting.name].source == "assumed"
        lines[setting.line - 1] = before + typed + after + (_GUESSED if guessed else "")
    left_out = [f"- “{each.text}” {each.reason}" for each in rules.not_modelled]
    heading = ["The design differs from this script in these ways:"] * bool(left_out)
    return "\n".join(filter(None, ("\n".join(lines) + "\n", comments(heading + left_out))))

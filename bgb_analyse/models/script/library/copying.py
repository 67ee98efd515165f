"""A library game's or a sketch's script, for a designer to make their own."""

import re

from bgb_analyse.common.toml import as_toml
from bgb_analyse.models.script.skeleton import comments, quoted_title
from bgb_analyse.models.script.spec import script_of
from bgb_analyse.rules.narrative import WAY_TO_PLAY
from bgb_analyse.rules.settle import Rules
from bgb_analyse.rules.spec import ScriptText

_GUESSED = "  # a guess: the design does not say"


def own_copy(source: ScriptText, rules: Rules) -> str:
    """The script with the settled values as its defaults, and what it leaves out as comments."""
    lines = source.lines
    if rules.basis == "sketch":
        lines[0] = re.sub('"[^"]*"', lambda _: quoted_title(rules.title), lines[0], count=1)
    for setting in script_of(source).settings:
        value = rules.values[setting.name]
        value = {int(key): item for key, item in value.items()} if setting.is_table else value
        typed = as_toml(value) if isinstance(value, str) else str(value)
        before, after = re.split(
            r"(?<=setting\()(?:\{.*?\}|[^,]+)", lines[setting.line - 1], maxsplit=1
        )
        guessed = rules.settings[setting.name].source == "assumed" and rules.basis != "sketch"
        lines[setting.line - 1] = before + typed + after + (_GUESSED if guessed else "")
    return with_what_differs("\n".join(lines) + "\n", rules)


def with_what_differs(script: str, rules: Rules) -> str:
    """A script, and then as comments what it leaves out of the design."""
    left_out = [
        f"- “{each.text}” {each.reason.partition(WAY_TO_PLAY)[0].strip()}"
        for each in rules.not_modelled
    ]
    heading = ["The design differs from this script in these ways:"] * bool(left_out)
    return "\n".join(filter(None, (script, comments(heading + left_out))))

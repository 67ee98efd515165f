"""Design files for the loader's tests."""

import json
from dataclasses import replace
from pathlib import Path

from bgb_analyse.design import parse_design

EXAMPLE = (Path(__file__).parents[2] / "examples" / "liars_dice.md").read_text(encoding="utf-8")
PROSE, _, _REST = EXAMPLE.partition("```json\n")
STATE = json.loads(_REST.removesuffix("```\n"))


def parse(text):
    return parse_design(text, Path("game.md"))


def with_state(body):
    """The example with another state, given as text or as data."""
    return f"{PROSE}```json\n{body if isinstance(body, str) else json.dumps(body)}\n```\n"


def save_game(narrative, shown=None, **state):
    """A Save game file of a plain race."""
    state = {"mechanics": {"core-mechanic": ["roll-and-move"]}, "narrative": narrative, **state}
    return (
        "# A board game designed in boardgameBuilder\n\nSaved today.\n\n"
        "## Our game\n\n- Core mechanic: roll and move\n\n"
        f"## How our game plays\n\n{(narrative if shown is None else shown).strip()}\n\n"
        f"## Saved state\n\n```json\n{json.dumps(state)}\n```\n"
    )


def meaning(design):
    """What a design says, apart from where it says it."""
    return replace(
        design,
        path=None,
        text="",
        header={name: row.text for name, row in design.header.items()},
        introduction=[each.text for each in design.introduction],
        needs=[each.text for each in design.needs],
        steps=[str(step) for step in design.steps],
        added=(),
    )

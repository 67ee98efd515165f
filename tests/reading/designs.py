"""Designs made from a few steps."""

from pathlib import Path

from bgb_analyse.design import parse_design

EXAMPLES = Path(__file__).parents[2] / "examples"


def design_of(steps, mechanic, victory, *, version="", needs="paper", introduction="", more=""):
    numbered = "\n".join(f"{number}. {step}" for number, step in enumerate(steps, 1))
    return parse_design(
        f"# A game\n\n- Players: 2\n- This version: {version}\n\n{introduction}\n\n"
        f"## What you need\n\n- {needs}\n\n## How to play\n\n{numbered}\n\n{more}\n\n"
        f"## Its blocks\n\n- Core mechanic: {mechanic}\n- Victory condition: {victory}\n",
        Path("game.md"),
    )


def values(reading):
    return {name: settled.value for name, settled in reading.settings.items()}

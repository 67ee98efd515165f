"""Compose a track game from a design's blocks."""

from bgb_analyse.design.design import Design
from bgb_analyse.rules.spec import Mismatch, Reading

BLOCKS: dict[str, str] = {}
"""The rule that a sketch gives each block, in a few words."""


def sketch(design: Design) -> Reading | Mismatch | None:
    """Give `None` when the design's blocks do not suggest a track game."""
    return None

"""Read a track game from a design's text."""

from bgb_analyse.design.design import Design
from bgb_analyse.rules.spec import Mismatch, Reading


def read(design: Design) -> Reading | Mismatch | None:
    """Give `None` when the design's blocks do not suggest a track game."""
    return None

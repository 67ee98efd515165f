"""Markdown to a frozen `Design`."""

from bgb_analyse.design.design import Design, Passage, Step
from bgb_analyse.design.loader import load_design, parse_design

__all__ = ["Design", "Passage", "Step", "load_design", "parse_design"]

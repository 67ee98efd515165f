"""The free-text `Players` and `Time` rows, which mean the same for every model."""

import re

from bgb_analyse.design.design import Design
from bgb_analyse.rules.spec import Settled


def read_header(design: Design) -> tuple[dict[str, Settled], list[str]]:
    """The settings `players` and `minutes` where the header states them, and notes on doubts."""
    settings = {}
    if (row := design.header.get("players")) and (found := re.findall(r"\d+", row.text)):
        value = "-".join(found[:2]) if found[1:] else int(found[0])
        settings["players"] = Settled(value, "stated", row.line, row.text)
    if (row := design.header.get("time")) and (found := re.findall(r"\d+", row.text)):
        minutes = [int(figure) for figure in found[:2]] if found[1:] else int(found[0])
        settings["minutes"] = Settled(minutes, "stated", row.line, row.text)
    return settings, []

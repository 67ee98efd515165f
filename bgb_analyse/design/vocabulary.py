"""The builder's slots, blocks and questions."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path


@dataclass(frozen=True)
class Slot:
    """A box of the canvas. It holds `many` blocks, or one."""

    id: str
    name: str
    many: bool


@dataclass(frozen=True)
class Block:
    """A tag for a game. Ids are unique; names are unique only within a slot."""

    id: str
    name: str
    slot: str


_DATA = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))

SLOTS: Mapping[str, Slot] = {
    slot: Slot(slot, entry["name"], entry["many"]) for slot, entry in _DATA["slots"].items()
}
BLOCKS: Mapping[str, Block] = {
    block: Block(block, name, slot)
    for slot, entry in _DATA["slots"].items()
    for block, name in entry["blocks"].items()
}
"""By id, in the order of their slots."""
QUESTIONS: Mapping[str, Mapping[str, list[str]]] = _DATA["questions"]
"""The possible answers, by block id and then question key."""

"""Which blocks a file places, and the designer's answers about them."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any

from bgb_analyse.common.text import shortened
from bgb_analyse.design.design import Passage
from bgb_analyse.design.outline import plain_name
from bgb_analyse.design.vocabulary import BLOCKS, QUESTIONS, SLOTS

_SLOT_NAMED = {
    plain_name(name): slot.id for slot in SLOTS.values() for name in (slot.id, slot.name)
}
_BLOCK_NAMED = {
    (slot, plain_name(name)): block.id
    for block in BLOCKS.values()
    for slot in (None, block.slot)
    for name in (block.id, block.name)
}


@dataclass
class Canvas:
    """The blocks that one part of a file names."""

    placed: list[str] = field(default_factory=list)
    unknown: dict[str, None] = field(default_factory=dict)
    """An ordered set of the names that the vocabulary lacks."""
    warnings: dict[str, None] = field(default_factory=dict)

    @property
    def blocks(self) -> tuple[str, ...]:
        slots = list(SLOTS)
        return tuple(sorted(self.placed, key=lambda block: slots.index(BLOCKS[block].slot)))

    def place(self, name: str) -> None:
        """Put a block in its own slot, as the builder does, wherever the file had it."""
        block = BLOCKS.get(name)
        if block is None:
            self.unknown[shortened(name, 60)] = None
        elif name not in self.placed:
            slot = SLOTS[block.slot]
            held = [BLOCKS[other].name for other in self.placed if BLOCKS[other].slot == slot.id]
            if held and not slot.many:
                warning = (
                    f"{slot.name} holds one block, so '{held[0]}' is used, not '{block.name}'."
                )
                self.warnings[warning] = None
            else:
                self.placed.append(name)


def saved_canvas(mechanics: Mapping[str, str | list[str] | None]) -> Canvas:
    """The canvas of a saved state."""
    canvas = Canvas()
    for held in mechanics.values():
        for block in filter(None, held if isinstance(held, list) else [held]):
            canvas.place(block)
    return canvas


def listed_canvas(rows: Iterable[Passage]) -> Canvas:
    """The canvas of rows such as `Core mechanic: bidding; drafting`."""
    canvas = Canvas()
    for row in rows:
        for line in row.text.split("\n"):
            label, _, names = line.partition(":")
            slot = _SLOT_NAMED.get(plain_name(label))
            for name in names.split(";"):
                if plain := plain_name(name):
                    block = _BLOCK_NAMED.get((slot, plain)) or _BLOCK_NAMED.get((None, plain))
                    if block or slot:
                        canvas.place(block or name.strip())
    return canvas


def disagreement(listed: Canvas, saved: Canvas) -> str | None:
    """Say how the listed blocks differ from the saved ones, if they do."""
    only_listed = [BLOCKS[block].name for block in listed.blocks if block not in saved.placed]
    only_saved = [BLOCKS[block].name for block in saved.blocks if block not in listed.placed]
    if not saved.unknown:  # or else the two may be the name and the id of one new block
        only_listed += listed.unknown
    differences = [
        f"only {where}: {shortened('; '.join(names))}"
        for where, names in (("listed", only_listed), ("saved", only_saved))
        if names
    ]
    if not differences:
        return None
    return (
        f"The listed blocks and the saved state disagree ({', '.join(differences)}). "
        "The saved state is used."
    )


def sift_answers(
    answers: Mapping[str, Mapping[str, Any]], blocks: Iterable[str]
) -> tuple[dict[str, dict[str, str]], list[str]]:
    """Split the answers about placed blocks into the known ones and the names of the rest."""
    known: dict[str, dict[str, str]] = {}
    unknown = []
    for block in blocks:
        for question, answer in answers.get(block, {}).items():
            if answer in QUESTIONS.get(block, {}).get(question, ()):
                known.setdefault(block, {})[question] = answer
            else:
                unknown.append(f"{block}.{question} = {answer}")
    return known, unknown

"""Which of the builder's blocks have no bearing on a game's numbers."""

from bgb_analyse.design.vocabulary import BLOCKS

_FLAVOUR_SLOTS = ("theme", "kind-of-fun")


def has_no_bearing(block: str) -> bool:
    """Whether the block says how a game feels, and not how it is played."""
    return BLOCKS[block].slot in _FLAVOUR_SLOTS

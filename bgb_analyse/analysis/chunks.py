"""Many matches, played a chunk at a time on all cores."""

from collections.abc import Callable, Iterator, Sequence
from typing import TypeVar

from bgb_analyse.common.progress import tracked
from bgb_analyse.common.threads import in_parallel

R = TypeVar("R")

_CHUNKS_FOR_A_BAR = 30
"""Fewer are over so soon that their line would only flicker."""


def chunks(spans: Sequence[range], size: int) -> Iterator[range]:
    """Split ranges of match numbers."""
    return (span[at : at + size] for span in spans for at in range(0, len(span), size))


def in_chunks(play: Callable[[range], R], spans: Sequence[range], size: int) -> Iterator[R]:
    """Yield what `play` makes of each chunk of these match numbers, in order."""
    played, total = in_parallel(play, chunks(spans, size)), sum(map(len, spans))
    if total < _CHUNKS_FOR_A_BAR * size:
        return played
    return tracked(played, total, "Playing matches", map(len, chunks(spans, size)))

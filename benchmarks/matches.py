"""Simulated matches: the track engine beside OpenSpiel, and how the work scales."""

import os
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from benchmarks.measuring import EXAMPLES, Row, best_time
from bgb_analyse import Options, explain
from bgb_analyse.analysis.tally import tally_table
from bgb_analyse.api.understand import analyst_for


def player_of(example: str, players: int, **options: object) -> Callable[[int], object]:
    """A function that plays and tallies so many matches at a typical table."""
    rules = explain(EXAMPLES / example, Options(**options))
    game = analyst_for(rules, Options()).game(rules, players)
    return lambda matches: tally_table(game, [game.player("typical")] * players, 1, matches)


@contextmanager
def cores(count: int) -> Iterator[None]:
    """Hold this process to some of its cores."""
    allowed = os.sched_getaffinity(0)
    os.sched_setaffinity(0, sorted(allowed)[:count])
    try:
        yield
    finally:
        os.sched_setaffinity(0, allowed)


def pig() -> Row:
    """Two-player Pig to 100 on one core."""
    import pyspiel

    from benchmarks.dice import random_playouts_per_second

    play = player_of("pig.md", 2, preset="pig")
    with cores(1):
        ours = 200_000 / best_time(lambda: play(200_000))
        theirs = random_playouts_per_second(pyspiel.load_game("pig"))
    measured = f"{ours / theirs:.1f} times: {ours:,.0f} against {theirs:,.0f}"
    return Row("Pig matches a second, against OpenSpiel", measured, "5 times", ours >= 5 * theirs)


def scaling(name: str, play: Callable[[int], object], matches: int) -> Iterator[Row]:
    """Two cores against one, and ten times the matches."""
    with cores(1):
        alone = best_time(lambda: play(matches))
    with cores(2):
        together, tenth = (best_time(lambda n=n: play(n)) for n in (matches, matches // 10))
    gain = alone / together
    yield Row(f"{name}: two cores against one", f"{gain:.2f} times", "1.7 times", gain >= 1.7)
    peaks = []
    for count in (matches // 10, matches):
        tracemalloc.start()
        play(count)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    cost, growth = together / tenth, peaks[1] / peaks[0]
    measured = f"{cost:.1f} times the time, {growth:.1f} times the memory"
    yield Row(
        f"{name}: ten times the matches", measured, "about 10, and 1", cost < 11 and growth < 1.5
    )


def rows() -> Iterator[Row]:
    """Every measurement of this module."""
    yield pig()
    yield from scaling("Liar's Dice", player_of("liars_dice.md", 4), 1_000_000)
    yield from scaling("Liar Liar", player_of("liar_liar.md", 4), 300_000)

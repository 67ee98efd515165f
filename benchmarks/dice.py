"""Dice bidding: rounds a second beside OpenSpiel, and how strong the strong player is."""

import time
from collections.abc import Iterator
from typing import Any

from benchmarks.measuring import EXAMPLES, Row
from bgb_analyse import Options, explain
from bgb_analyse.analysis.game import Game
from bgb_analyse.analysis.tally import chunks
from bgb_analyse.analysis.trial import trial
from bgb_analyse.analysis.wording import show, show_range
from bgb_analyse.api.understand import analyst_for

NAMED_STYLES = ("random", "honest", "typical", "trusting", "suspicious")
MOST_WEAKNESS = 0.03


def game_of(players: int, **options: Any) -> Game[Any]:
    """The example game at one table size."""
    chosen = Options(**options)
    rules = explain(EXAMPLES / "liars_dice.md", chosen)
    return analyst_for(rules, chosen).game(rules, players)


def random_playouts_per_second(game: Any, playouts: int = 10_000) -> float:
    """OpenSpiel's random playouts, each played wholly in C++, by CPU time."""
    import pyspiel

    bots = [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(game.num_players())]
    start = time.process_time()
    for seed in range(playouts):
        pyspiel.evaluate_bots(game.new_initial_state(), bots, seed)
    return playouts / (time.process_time() - start)


def rounds_per_second(matches: int = 100_000) -> float:
    """Whole two-player matches of typical players on one core, by CPU time."""
    game = game_of(2)
    seats = [game.player("typical")] * 2
    game.play(seats, 1, range(1))
    start = time.process_time()
    parts = (game.play(seats, 1, numbers) for numbers in chunks(range(matches), game.chunk))
    rounds = sum(int(played.lengths["rounds"].sum()) for played in parts)
    return rounds / (time.process_time() - start)


def speed() -> Row:
    """Two players with three dice each. One playout of OpenSpiel's is one round."""
    import pyspiel

    peer = pyspiel.load_game("liars_dice", {"numdice": 3})
    tries = [(rounds_per_second(), random_playouts_per_second(peer)) for _ in range(10)]
    ours, theirs = map(max, zip(*tries, strict=True))
    measured = f"{ours / theirs:.1f} times: {ours:,.0f} against {theirs:,.0f}"
    work = "Liar's Dice rounds a second, against OpenSpiel"
    return Row(work, measured, "20 times", ours >= 20 * theirs)


def strength(dice: int, effort: str = "normal") -> Iterator[Row]:
    """At each size: the strong player's worst table, and what a reply trained against it gains."""
    for players in range(2, 7):
        game = game_of(players, settings={"dice": dice}, effort=effort, matches=20_000)
        strong = game.player("strong")
        name = f"Strong player, {effort} effort, {players} players, {dice} dice"
        wins = {style: trial(game, strong, game.player(style)).win for style in NAMED_STYLES}
        style, win = min(wins.items(), key=lambda item: item[1].value)
        measured = f"{show(win, 'chance')} ({style})"
        yield Row(
            f"{name}: worst table", measured, f"over {1 / players:.1%}", win.low > 1 / players
        )
        gain = game.insights().figures["skill.strong_weakness"]
        measured = f"{show(gain, 'points', signed=True)} ({show_range(gain, 'points')})"
        yield Row(
            f"{name}: a trained reply gains", measured, "3 points", gain.value <= MOST_WEAKNESS
        )


def rows() -> Iterator[Row]:
    """Every measurement of this module."""
    yield speed()
    for dice in (3, 5):
        yield from strength(dice)

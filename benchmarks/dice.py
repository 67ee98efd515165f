"""Dice bidding: rounds a second beside OpenSpiel, and how strong the strong player is."""

import time
from collections.abc import Iterator
from typing import Any

from benchmarks.measuring import EXAMPLES, Row
from bgb_analyse import Options, explain
from bgb_analyse.analysis.adapted import WEAKNESS, WORTH, adapted
from bgb_analyse.analysis.figure import exact
from bgb_analyse.analysis.interface import Game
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
        gain = trial(game, game.rival(), game.adapted()[0]).win - exact(1 / players)
        measured = f"{show(gain, 'points', signed=True)} ({show_range(gain, 'points')})"
        yield Row(
            f"{name}: a trained reply gains", measured, "3 points", gain.value <= MOST_WEAKNESS
        )


def learnt_duel(dice: int) -> Row:
    """Lying's worth for two who learnt without the solver, beside the solver's."""
    game = game_of(2, settings={"dice": dice, "table.strong": "learnt"})
    learnt = adapted(game, game.perfect).figures[WORTH].value
    error = learnt - game.perfect().figures["lying.value.perfect"].value
    work = f"Liar's Dice for two, {dice} dice, learnt: error in lying's worth"
    return Row(work, f"{100 * error:+.1f} points", "1 point", abs(error) <= 0.01)


def four_adapted(wild_ones: bool) -> Iterator[Row]:
    """Whether lying's worth for four is settled, and how far three seeds differ on it."""
    games = [game_of(4, settings={"wild_ones": wild_ones}, seed=seed) for seed in (1, 2, 3)]
    found = [adapted(game, game.perfect).figures for game in games]
    name = "Liar's Dice for four" + ", wild ones" * wild_ones
    settled = sum(not figures[WORTH].doubt for figures in found)
    gain = max(figures[WEAKNESS].value for figures in found)
    measured = f"{settled} of 3 seeds; a rival gains up to {100 * gain:.1f} points"
    yield Row(f"{name}: settled", measured, "every seed", settled == len(found))
    least, *_, most = sorted(100 * figures[WORTH].value for figures in found)
    measured = f"{most - least:.1f} points: {least:.1f} to {most:.1f}"
    yield Row(f"{name}: spread of lying's worth", measured, "1.5 points", most - least <= 1.5)


def rows() -> Iterator[Row]:
    """Every measurement of this module."""
    yield speed()
    for dice in (3, 5):
        yield from strength(dice)
    yield from map(learnt_duel, (2, 3))
    for wild_ones in (False, True):
        yield from four_adapted(wild_ones)

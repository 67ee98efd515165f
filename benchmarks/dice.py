"""Dice bidding: rounds a second beside OpenSpiel, and how strong its players are.

For its learner beside the general one, and nothing else: `python -m benchmarks.dice`.
"""

import time
from collections.abc import Iterator
from dataclasses import replace
from functools import cache, partial
from itertools import combinations_with_replacement
from statistics import fmean
from typing import Any

import numpy as np

from benchmarks import players as scripts
from benchmarks.best_response import match_value
from benchmarks.measuring import EXAMPLES, Row
from bgb_analyse import Options, explain
from bgb_analyse.analysis.adapted import WEAKNESS, WORTH, adapted
from bgb_analyse.analysis.chunks import chunks
from bgb_analyse.analysis.figure import exact
from bgb_analyse.analysis.interface import Game
from bgb_analyse.analysis.tally import Tally
from bgb_analyse.analysis.trial import trial
from bgb_analyse.analysis.wording import show, show_range
from bgb_analyse.api.understand import analyst_for
from bgb_analyse.common.arrays import Floats, Ints, Record
from bgb_analyse.models.dice_bidding.duel import Asker
from bgb_analyse.models.dice_bidding.referee import POSITION
from bgb_analyse.models.dice_bidding.rulebook import CALL, FACE, face_of, quantity_of
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.players.table import Player, Table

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
    parts = (game.play(seats, 1, numbers) for numbers in chunks([range(matches)], game.chunk))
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


class ScriptAsker:
    """An `Asker` for a player of `liars_dice.rules`. The script's first seat is the opener."""

    def __init__(self, table: Table, rules: DiceRules, player: Player, position: Record) -> None:
        self._sitting, seats = sitting_of(table, player), table.players
        self._cups = np.roll(position["dice"][:seats], -position["opener"]).tolist()
        losers = [seat for seat in range(seats) for _ in range(rules.dice[0] - self._cups[seat])]
        # The opener lost the last round or, failing that, the seat before them went out in it.
        last = 0 if 0 in losers else seats - 1
        losers.sort(key=lambda seat: seat == last)
        cups, opener, self._earlier = list(rules.dice), 0, []
        for loser in losers:  # all roll ones, and the loser makes the top bid
            waits = sum(
                cups[(opener + step) % seats] > 0 for step in range((loser - opener) % seats)
            )
            self._earlier += [0] * (np.count_nonzero(cups) + waits)
            self._earlier += [6 * sum(cups) - 1 - waits, 0]
            cups[loser], opener = cups[loser] - 1, loser

    def chances(self, hands: Ints, bids: list[int], moves: list[int]) -> Floats:
        """`[hand, move]`, where `moves` are all the bids in order, and then the call."""
        rungs = [-1, *(6 * quantity_of(bid) + face_of(bid) - 7 for bid in bids)]
        options, throws = (np.diff(rungs) - 1).tolist(), [0] * np.count_nonzero(self._cups)
        found = np.zeros((len(hands), len(moves)))
        for row, hand in zip(found, hands.tolist(), strict=True):
            throws[len(bids) % len(throws)] = throw_of(*hand[1:7])
            history = [*self._earlier, *throws, *options]
            row[rungs[-1] + 1 : None if bids else -1] = self._sitting.chances_after(history)
        return found / found.sum(axis=1, keepdims=True)


@cache
def sitting_of(table: Table, player: Player) -> Any:
    """A sitting takes megabytes, so every position shares one."""
    return table.sit([player] * table.players)


@cache
def throw_of(*counts: int) -> int:
    """The script's number for the throw with so many of each face."""
    throws = list(combinations_with_replacement(range(6), sum(counts)))
    return throws.index(tuple(np.repeat(range(6), counts)))


def winner(rules: DiceRules, askers: list[Any], chance: np.random.Generator) -> int:
    """Of one match of plain Liar's Dice. Each seat gives its asker for `(cups, opener)`."""
    cups, opener = list(rules.dice), 0
    while np.count_nonzero(cups) > 1:
        order = [seat for seat in np.roll(range(len(cups)), -opener).tolist() if cups[seat]]
        hands = np.array([np.bincount(chance.integers(1, 7, cup), minlength=7) for cup in cups])
        moves = [q + FACE * face for q in range(1, sum(cups) + 1) for face in range(1, 7)] + [CALL]
        bids = []
        while CALL not in bids:
            seat = order[len(bids) % len(order)]
            [chances] = askers[seat](tuple(cups), order[0]).chances(hands[[seat]], bids, moves)
            bids.append(moves[chance.choice(len(moves), p=chances)])
        stands = hands[:, face_of(bids[-2])].sum() >= quantity_of(bids[-2])
        opener = order[(len(bids) - 2 + stands) % len(order)]
        cups[opener] -= 1
    return int(np.argmax(cups))


def by_position(asker: Any, rules: DiceRules, player: Any) -> Any:
    """What `winner` takes for one seat."""

    @cache
    def at(cups: tuple[int, ...], opener: int) -> Any:
        position = np.zeros(1, POSITION)[0]
        position["dice"][: len(cups)], position["opener"] = cups, opener
        return asker(rules, player, position)

    return at


def head_to_head(rules: DiceRules, alone: list[Any], others: list[Any], matches: int) -> str:
    """The chance of one player among others. Seats and trainings take the matches in turn."""
    seats, chance, won = len(rules.dice), np.random.default_rng(1), np.zeros(matches)
    for match in range(matches):
        turn, seat = divmod(match, seats)
        askers = [others[turn % len(others)]] * seats
        askers[seat] = alone[turn % len(alone)]
        won[match] = winner(rules, askers, chance) == seat
    tally = Tally()
    tally.add("won", range(matches), won)
    return f"{show(tally.chance('won'), 'chance')} ({show_range(tally.chance('won'), 'chance')})"


def two_learners(players: int, dice: int, matches: int = 3_000) -> Iterator[Row]:
    """The dice learner and the general one on the same game.

    Two players get no help from a solver. More play as in a report, where the dice learner's last
    two follow the solver as far as it reaches.
    """
    settings = {"dice": dice, "table.strong": "learnt" if players == 2 else "best"}
    name = f"{players} players, {dice} dice"
    own = game_of(players, settings=settings, cache=False)
    script = scripts.game_of("scripts/liars_dice", players, settings, cache=False)
    seated = {}
    for title, game in {"dice": own, "general": script}.items():
        start = time.process_time()
        free, _ = game.adapted()[0], game.adapted(0)
        seconds, found = time.process_time() - start, adapted(game, game.perfect).figures
        if game is own:
            asker, trainings = Asker, [free, *free.twins]
        else:
            asker = partial(ScriptAsker, game.school.table)
            trainings = [replace(free, minds=(mind,)) for mind in free.minds]
        measured = (
            f"{len(trainings)} trainings in {seconds:.0f} s; its rival gains "
            f"{scripts.points(found, WEAKNESS)}; lying is worth {scripts.points(found, WORTH)}"
        )
        if (players, dice) == (2, 2):  # cutting rare lines short can only weaken the reply
            best = fmean(match_value(own.rules, t, "free", 1e-3, asker) for t in trainings[:2])
            measured += f"; a best response gains at least {100 * best - 50:.1f}"
        yield Row(f"The {title} learner, {name}", measured)
        seated[title] = [by_position(asker, own.rules, each) for each in trainings]
    measured = head_to_head(own.rules, seated["general"], seated["dice"], matches)
    yield Row(f"A general player among the dice learner's, {name}", measured)


def learners() -> Iterator[Row]:
    """Why dice bidding has a learner of its own."""
    for game in game_of(2, effort="quick"), scripts.game_of("scripts/mia", 2, {}, effort="quick"):
        game.rival()  # compiles
    for players, dice in (2, 2), (4, 3), (3, 5):
        yield from two_learners(players, dice)


def rows() -> Iterator[Row]:
    """Every measurement of this module."""
    yield speed()
    for dice in (3, 5):
        yield from strength(dice)
    yield from map(learnt_duel, (2, 3))
    for wild_ones in (False, True):
        yield from four_adapted(wild_ones)
    yield from learners()


if __name__ == "__main__":
    for row in learners():
        print(f"{row.work}: {row.measured}", flush=True)

"""One round between two players, as the arrays that the kernels read.

Player 0 opens. A hand is a multiset of dice, and has one lane in every row.
"""

from itertools import combinations_with_replacement
from math import comb, factorial, prod
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.kernels import inlined
from bgb_analyse.models.dice_bidding.ladder import (
    OPENING,
    build_ladder,
    needed_for_honesty,
    support,
)
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.solver.lanes import Lanes, Rows, total, where


class Round(NamedTuple):
    """Who holds how many dice, the opener first, and which of the two may not lie."""

    dice: tuple[int, int]
    honest: int | None = None


class Game(NamedTuple):
    """Rows that depend on a rung and a player are at `2 * rung + player`."""

    dice: tuple[int, int]
    quantity: NDArray[np.int64]
    needed: NDArray[np.int64]
    """The support that makes a bid honest."""
    kind: NDArray[np.int64]
    """Rungs of one kind count the same dice, and differ only in quantity."""
    legal: NDArray[np.bool_]
    chance: Rows
    """The chance of each hand, by player."""
    support: Rows
    allowed: Rows
    """1 for the hands that may make a raise; the openings follow all the raises."""


def count_hands(dice: int, faces: int) -> int:
    """How many different hands there are."""
    return comb(dice + faces - 1, dice)


def build_game(rules: DiceRules, round_: Round) -> Game:
    """Lay out a round. All rounds of a match share one width, so that kernels compile once."""
    ladder = build_ladder(rules, sum(round_.dice), players=2)
    width = max(64, 1 << (count_hands(max(rules.dice), rules.faces) - 1).bit_length())
    rungs, needed = len(ladder.quantity), needed_for_honesty(rules, ladder)
    chance, held, allowed = Rows(2, width), Rows(2 * rungs, width), Rows(4 * rungs, width)
    for player, dice in enumerate(round_.dice):
        hands, chances = _deal(dice, rules.faces)
        backing = support(ladder, hands)
        raises = openings = np.ones(backing.shape, np.bool_)
        if player == round_.honest:
            raises = backing >= needed
            openings = _honest_openings(raises, ladder.quantity - backing, ladder.legal[OPENING])
        chance.array[player, : len(hands)] = chances
        held.array[player::2, : len(hands)] = backing.T
        allowed.array[player::2, : len(hands)] = np.hstack([raises, openings]).T
    kind = 2 * ladder.face + ladder.wild
    return Game(round_.dice, ladder.quantity, needed, kind, ladder.legal, chance, held, allowed)


def _deal(dice: int, faces: int) -> tuple[NDArray[np.int64], NDArray[np.float64]]:
    """Every hand, as a count of each face, and its chance."""
    throws = combinations_with_replacement(range(faces), dice)
    hands = np.array([np.bincount(throw, minlength=faces) for throw in throws])
    orders = [factorial(dice) // prod(map(factorial, hand)) for hand in hands]
    return hands, np.array(orders) / faces**dice


def _honest_openings(
    honest: NDArray[np.bool_], short: NDArray[np.int64], opens: NDArray[np.bool_]
) -> NDArray[np.bool_]:
    """A hand with no honest opening must make one that it is fewest dice short of."""
    forced = short == short[:, opens].min(axis=1, keepdims=True)
    return np.where(honest[:, opens].any(axis=1, keepdims=True), honest, forced) & opens


@inlined
def may_bid(game: Game, depth: int, rung: int) -> Lanes:
    """1 for the hands that may bid `rung` after `depth` earlier bids, and 0 for the rest."""
    return game.allowed[2 * (rung + len(game.quantity) * (depth == 0)) + (depth & 1)]


@inlined
def showdown(game: Game, rung: int, player: int, bidder: bool, reach: Lanes) -> Lanes:
    """How much of the other's `reach` each of `player`'s hands beats when `rung` is called."""
    mine = game.support[2 * rung + player]
    sign = 1.0 if bidder else -1.0
    margin = (game.support[2 * rung + 1 - player] - (game.quantity[rung] - 0.5)) * sign
    won = reach
    for held in range(game.dice[player] + 1):
        won = where(mine == held, total(where(margin > -sign * held, reach, 0.0)), won)
    return won

"""Catch a strategy that sees what is hidden, by watching it in real matches.

Each model lists one seat's answers to claims: all that the seat may know, whether the claim was
false, and whether the seat challenged it. Given the first, the other two must be independent.
"""

from collections import defaultdict
from math import sqrt

import numpy as np

from bgb_analyse.models.dice_bidding.matches import Sitting
from bgb_analyse.models.dice_bidding.referee import ALL_HANDS
from bgb_analyse.models.dice_bidding.rulebook import CALL
from bgb_analyse.models.dice_bidding.view import shortfall
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.board import cells_of

SEED = 5
WATCHED = 1  # the seat that answers the first claim


def peeking(answers):
    """How many standard errors challenges follow falsehood by (Cochran, Mantel and Haenszel)."""
    alike = defaultdict(list)
    for known, false, challenged in answers:
        alike[known].append((false, challenged))
    groups = [np.array(group, float).T for group in alike.values() if len(group) > 1]
    assert sum(len(false) for false, _ in groups if false.std()) > 100, "too little was hidden"
    excess = sum((false - false.mean()) @ challenged for false, challenged in groups)
    variance = sum(len(a) ** 2 / (len(a) - 1) * a.var() * b.var() for a, b in groups)
    return excess / sqrt(variance) if variance else 0


def dice_answers(game, seats):
    """In rounds of one die each, so that many views are alike."""
    for number in range(1_000):
        sitting = Sitting(game.rules, seats, SEED, range(number, number + 1))
        sitting.positions["dice"][:, : game.players] = 1
        sitting.play(rounds=1)
        view, hands = sitting.view, sitting.hands
        for turn in range(1, view.turn):
            if view.movers[turn] == WATCHED:
                known = (*view.dice, *hands[WATCHED], *view.bids[: turn + 1])
                yield (
                    known,
                    shortfall(hands[ALL_HANDS], view.bids[turn]) > 0,
                    view.bids[turn + 1] == CALL,
                )


def track_answers(game, seats, knowing=False):
    """With `knowing`, a listener's luck in knowing the answer is taken for their decision."""
    steps, counters = game.program.steps, cells_of("counters")
    public = [cells_of("numbers")[codes.SAID], *counters[WATCHED, : codes.FIRST_COUNTER + 1]]
    cells = [cells_of("at"), cells_of("mover"), cells_of("other"), *public]
    _, rows = game.follow(seats, SEED, range(400), np.array([*cells, *counters[: game.players, 0]]))
    false = False
    for at, mover, other, *known, option in rows.tolist():
        step = steps[at]
        false = bool(step.lies) if step.claims else false
        if other == WATCHED and step.role == "challenge":
            yield (step.name, mover, *known), false, option
        elif other == WATCHED and knowing and step.role == "knows" and step.claims and option:
            yield (step.name, mover, *known), false, false


def plugin_answers(game, seats):
    for match in game._matches(seats, SEED, range(2_000)):
        false = None
        for node, move in match.choices:
            if node.seat == WATCHED and false is not None:
                yield node.view.seen, false, node.moves[move] == "challenge"
            false = None if node.view.lies[move] is None else node.false[move]


ANSWERS = {"DiceGame": dice_answers, "TrackGame": track_answers, "PluginGame": plugin_answers}

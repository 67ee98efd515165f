"""Catch a strategy that sees what is hidden, by watching it in real matches.

Each model lists one seat's answers to claims: all that the seat may know, whether the claim was
false, and whether the seat challenged it. Given the first, the other two must be independent.
"""

from collections import defaultdict
from math import sqrt

import numpy as np

from bgb_analyse.analysis.story import Which
from bgb_analyse.machine import memory
from bgb_analyse.machine.following import follow
from bgb_analyse.models.dice_bidding.matches import Sitting
from bgb_analyse.models.dice_bidding.referee import ALL_HANDS
from bgb_analyse.models.dice_bidding.rulebook import CALL
from bgb_analyse.models.dice_bidding.view import shortfall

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
    sitting, names = game.school.table.sit(seats), ("player", "square", "lie_cards", "misses")
    steps, lines = game.machine.script.assembled(names, telling=False).steps, game.written.questions
    picks = [Which(SEED, n, choices=sitting.choices(SEED, n)[0].tolist()) for n in range(400)]
    for match in follow(game.machine, picks, names):
        registers = (match.registers[at] for at in (memory.PC, memory.MOVER, memory.ANSWER))
        lied, claim, false = np.diff(match.registers[memory.LIES]), None, False
        for moment, (row, seat, answer) in enumerate(zip(*registers, strict=True)):
            role, asked = (
                lines.get(steps[row].node.lineno, (None, None)) if row >= 0 else ("", None)
            )
            (mover, *_), squares, cards, misses = match.values[moment].tolist()
            known = (*squares, cards[WATCHED], misses[WATCHED], mover)
            if role == "lie" and moment < len(lied):
                # Only the luck of knowing the answer settles a statement unasked.
                if knowing and claim:
                    yield claim, false, false
                false = bool(lied[moment])
                claim = (asked.name, *known) if asked.form == "statement" else None
            elif role == "challenge":
                claim = None
                if seat == WATCHED:
                    yield (asked.name, *known), false, answer


def plugin_answers(game, seats):
    for match in game._matches(seats, SEED, range(2_000)):
        false = None
        for node, move in match.choices:
            if node.seat == WATCHED and false is not None:
                yield node.view.seen, false, node.moves[move] == "challenge"
            false = None if node.view.lies[move] is None else node.false[move]


ANSWERS = {"DiceGame": dice_answers, "TrackGame": track_answers, "PluginGame": plugin_answers}

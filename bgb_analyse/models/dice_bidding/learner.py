"""Train a mind by playing rounds.

At each of the learner's turns, every move that it might make is played out to the call on the same
dice and the same random numbers. With Q(a) what a move then brought and p(a) its chance, the
network climbs Σ p(a) · (Q(a) - doubt · log p(a)). The second term keeps moves in play until they
are known to be worse and, in self-play, damps the cycle of bluffing more and calling more.
"""

from collections.abc import Sequence
from dataclasses import replace
from math import log

import numpy as np

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Ints, Record, Records
from bgb_analyse.common.chance import Streams, start_streams, uniform
from bgb_analyse.common.kernels import inlined, kernel
from bgb_analyse.common.vectors import Singles
from bgb_analyse.models.dice_bidding.players import (
    TRAINED,
    Ask,
    Player,
    ask_by_address,
    seat_players,
)
from bgb_analyse.models.dice_bidding.referee import (
    POSITION,
    deal,
    draw,
    empty_hands,
    make_move,
    reveal,
)
from bgb_analyse.models.dice_bidding.rulebook import blank, compile_rules
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.trained.beliefs import LIKELIHOODS_SHAPE, first_counts, watch
from bgb_analyse.models.dice_bidding.trained.mind import (
    DIRECT,
    LOSES_NOW,
    MIND,
    MOST_MOVES,
    OUTPUT,
    ROWS,
    THOUGHT,
    UNITS,
    WINS_NOW,
    add_gradient,
    mind_for,
)
from bgb_analyse.models.dice_bidding.view import MENU, VIEW
from bgb_analyse.players.network import climb, gradient_fields

NOTES = np.dtype(
    [("counts", "f4", LIKELIHOODS_SHAPE), ("decisions", "i8"), *gradient_fields(ROWS, UNITS)],
    align=True,
)
"""Kept for each mind in training."""

LESSON = np.dtype(
    [
        ("learner", "i8"),  # the index of the first mind in training
        ("watches_itself", "i8"),
        ("seed", "i8"),
        ("rounds", "i8"),
        ("doubt", "f8"),
        ("rate", "f8"),
        ("work", "i8"),  # moves weighed in playing moves out, this term
        ("strength", "f8", (limits.DICE_EACH + 1,)),  # see `strengths`
        # The rest is room to work in: for the round itself, and for playing moves out.
        ("public", VIEW),
        ("after", POSITION),
        ("menu", MENU),
        ("thought", THOUGHT),
        ("trial_menu", MENU),
        ("trial_thought", THOUGHT),
        ("gains", "f8", (MOST_MOVES,)),
    ]
)

_ALWAYS_TRIED = 0.1
"""A move of less chance than this is played out only now and then, and counts for more."""
_DECISIONS = 64
"""The turns that one step of the weights learns from."""
_STEPS = 25
"""In a term, for each mind."""
_MOST_WORK = 1_000_000
"""Ends a term early in a game far larger than Perudo, whose rounds run to hundreds of bids."""
_POSITIONS = 4093
_TRUST = 3
"""The likelihoods that a mind starts with count as so many sightings of each situation."""


def strengths(rules: DiceRules) -> Floats:
    """By dice held: a player's chance to win is roughly their share of these."""
    dice = np.arange(limits.DICE_EACH + 1.0)
    return np.asarray(dice.clip(1e-3) ** -2 if rules.loss == "winner" else dice**2)


@kernel
def practise(
    ask: Ask,
    book: Record,
    tables: Records,
    minds: Records,
    playbook: Records,
    positions: Records,
    lesson: Record,
    notes: Records,
    hands: Ints,
    streams: Streams,
    trial_streams: Streams,
) -> None:
    """Play one term, at each table in turn."""
    view, decisions, lesson.work = lesson.public, 0, 0
    most_work = _MOST_WORK * len(notes)
    while decisions < _STEPS * _DECISIONS * len(notes) and lesson.work < most_work:
        lesson.rounds += 1
        seats = tables[lesson.rounds % len(tables)]
        start_streams(streams, lesson.seed, lesson.rounds)
        deal(book, positions[lesson.rounds % len(positions)], view, hands, streams)
        while view.bids[view.turn] >= 0:
            seat = view.movers[view.turn]
            ask(book, view, hands[seat], seats[seat], minds, playbook, lesson.menu, lesson.thought)
            move = lesson.menu.moves[draw(view, lesson.menu, streams)]
            learns = seats[seat].kind == TRAINED and seats[seat].minds == seats[0].minds
            mind = mind_for(view, seats[0], seat)
            row = mind - lesson.learner
            if learns and lesson.work < most_work:
                if lesson.menu.length > 1:
                    _try_moves(
                        ask, book, seats, minds, playbook, lesson, hands, streams, trial_streams
                    )
                    _learn(lesson, minds[mind].weights, notes[row])
                decisions += 1
                notes[row].decisions += 1
                if notes[row].decisions % _DECISIONS == 0:
                    _step(minds[mind].weights, notes[row], lesson.rate)
            make_move(view, move)
            if lesson.watches_itself or not learns:
                watch(book, view, hands[seat], notes[row].counts)


@inlined
def _try_moves(
    ask: Ask,
    book: Record,
    seats: Records,
    minds: Records,
    playbook: Records,
    lesson: Record,
    hands: Ints,
    streams: Streams,
    trial_streams: Streams,
) -> None:
    """Turn the menu's weights into chances, and estimate each move's gain over the likeliest's."""
    view, menu = lesson.public, lesson.menu
    turn, seat = view.turn, view.movers[view.turn]
    total, likeliest = 0.0, 0
    for item in range(menu.length):
        total += menu.weights[item]
        likeliest = item if menu.weights[item] > menu.weights[likeliest] else likeliest
    usual, stake = 0.0, _stake(lesson, seat)
    for place in range(menu.length):
        item = (likeliest + place) % menu.length
        menu.weights[item] /= total
        tried = min(menu.weights[item] / _ALWAYS_TRIED, 1.0) if place else 1.0
        lesson.gains[item] = 0
        if uniform(streams, seat) < tried:
            for lane in range(len(streams)):
                trial_streams[lane] = streams[lane]
            make_move(view, menu.moves[item])
            while view.bids[view.turn] >= 0:
                mover, other = view.movers[view.turn], lesson.trial_menu
                ask(
                    book,
                    view,
                    hands[mover],
                    seats[mover],
                    minds,
                    playbook,
                    other,
                    lesson.trial_thought,
                )
                lesson.work += other.length
                make_move(view, other.moves[draw(view, other, trial_streams)])
            reveal(book, view, hands, lesson.after)
            view.turn = turn
            worth = _worth(lesson, seat) / stake
            usual = usual if place else worth
            lesson.gains[item] = (worth - usual) / tried


@inlined
def _worth(lesson: Record, seat: int) -> float:
    """Roughly the seat's chance to win from `lesson.after`."""
    total = 0.0
    for other in range(lesson.public.seats):
        total += lesson.strength[lesson.after.dice[other]]
    return float(lesson.strength[lesson.after.dice[seat]] / total)


@inlined
def _stake(lesson: Record, seat: int) -> float:
    """What a die of the seat's own and a die of the next player's are worth together."""
    view, stake = lesson.public, 0.0
    for side in range(2):
        for other in range(view.seats):
            lesson.after.dice[other] = view.dice[other]
        lesson.after.dice[view.left_of[seat] if side else seat] -= 1
        stake = _worth(lesson, seat) - stake
    return abs(stake)


@inlined
def _learn(lesson: Record, weights: Singles, notes: Record) -> None:
    menu, thought, mean = lesson.menu, lesson.thought, 0.0
    for item in range(menu.length):
        lesson.gains[item] -= lesson.doubt * log(menu.weights[item] + 1e-30)
        mean += menu.weights[item] * lesson.gains[item]
    for item in range(menu.length):
        pull = menu.weights[item] * (lesson.gains[item] - mean)
        if abs(pull) > 1e-5:
            add_gradient(weights, thought, item, pull, notes)


@inlined
def _step(weights: Singles, notes: Record, rate: float) -> None:
    for row in range(ROWS):
        climb(weights, notes, row, rate)


class Learner:
    """The minds that the first seat's player has for a full table: one, or one for each place."""

    def __init__(self, rules: DiceRules, tables: Sequence[Sequence[Player]], seed: int) -> None:
        players, chance, learner = len(rules.dice), np.random.default_rng(seed), tables[0][0]
        newborn = not learner.minds
        if newborn:
            born = replace(learner, minds=(_newborn(chance),))
            tables = [[born if p is learner else p for p in table] for table in tables]
        seats, minds, playbook = seat_players([p for table in tables for p in table])
        seats = seats.reshape(-1, players)
        count = players if learner.places else 1
        first = len(tables[0][0].minds + learner.places) - count
        self._minds, self._notes = minds[first:][:count], np.zeros(count, NOTES)
        self._earlier_counts = _TRUST * self._minds["likelihoods"]
        self.weights = self._minds["weights"]

        self._lesson = lesson = np.zeros(1, LESSON).view(np.recarray)[0]
        lesson.learner, lesson.seed = first, seed
        lesson.watches_itself = any(seats["minds"][:, 1] == seats["minds"][0, 0]) or count > 1
        lesson.public.seats, lesson.public.full[:players] = players, rules.dice
        lesson.strength = strengths(rules)
        self._table = compile_rules(rules), seats, minds, playbook, _positions(rules, chance)

    @property
    def minds(self) -> tuple[bytes, ...]:
        """As they stand."""
        return tuple(mind.tobytes() for mind in self._minds)

    def practise(self, rate: float, doubt: float) -> None:
        """Play one term, and take in the likelihoods that it showed."""
        lesson, notes = self._lesson, self._notes
        lesson.rate, lesson.doubt, notes["decisions"] = rate, doubt, 0
        streams, trial_streams = np.zeros((2, 2 * lesson.public.seats), np.uint64)
        room = empty_hands(), streams, trial_streams
        practise(ask_by_address(), *self._table, lesson, notes, *room)
        counts = self._earlier_counts + notes["counts"]
        self._minds["likelihoods"] = counts / np.einsum("msd->ms", counts)[..., None]


def _newborn(chance: np.random.Generator) -> bytes:
    """A mind that knows only to win calls and not to lose them."""
    mind, counts = blank(MIND), first_counts()
    mind.weights[: OUTPUT + 1] = chance.normal(0, 0.3, (OUTPUT + 1, UNITS))
    mind.weights[DIRECT, [LOSES_NOW, WINS_NOW]] = -10, 5
    mind.likelihoods = counts / counts.sum(axis=1, keepdims=True)
    return bytes(mind.tobytes())


def _positions(rules: DiceRules, chance: np.random.Generator) -> Records:
    """Positions to practise on, from full cups to nearly empty ones."""
    players, positions = len(rules.dice), np.zeros(_POSITIONS, POSITION)
    kept = chance.random((_POSITIONS, 1))
    dice = 1 + chance.binomial(rules.dice[0] - 1, kept, (_POSITIONS, players))
    openers = chance.integers(players, size=_POSITIONS)
    positions["dice"][:, :players], positions["opener"] = dice, openers
    if rules.palifico and players > 2:
        on_one_die = dice[np.arange(_POSITIONS), openers] == 1
        positions["palifico"] = on_one_die & (chance.random(_POSITIONS) < 0.5)
    return positions

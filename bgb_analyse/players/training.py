"""Train one mind: a run of terms, with less haste and less doubt in each.

Self-play tends to go round in circles, as more bluffing breeds more calling, which breeds less
bluffing. Three things damp that: entropy, a pull towards the mind's own recent weights (magnetic
mirror descent, after Sokota and others), and keeping the mean of the later weights.
"""

import zlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from hashlib import sha256

import numpy as np
from msgspec import msgpack

from bgb_analyse.common.arrays import Records
from bgb_analyse.common.cache import remember
from bgb_analyse.common.progress import tracked
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.machine import memory
from bgb_analyse.players.network import copy_of
from bgb_analyse.players.table import Player, Sitting, Table

LineUps = Callable[[Player], Sequence[Sequence[Player]]]
"""The tables to practise at, given the player who learns."""

_TERMS = 60
_LEAST_IN_A_TERM = 1.6
"""Of work. A term plays at least one whole match, so a short course takes fewer."""
_RECENT = 0.08
"""The latest term's share in the recent weights."""
_BATCH = 320
"""Steps of play for one step of the weights."""
_MOST_MATCHES = 20_000
_PATIENCE = 2_000
"""Choices after which a match teaches less than a new one would."""
_OUTLOOK = (0.97, 0.85)
"""The critic's lambda, before and after it has warmed up."""
_SHORT_STAGE = 3
_HEEDING = 0.2
"""The latest term's share in the running rate of stalls."""
_IMPATIENCE = 0.001
"""A win counts this much less for each choice that it is put off by, so that nobody dawdles."""


_AS_SHOWN = "an expert", "a strong player for casual tables"
"""A course's label seeds its training, so it cannot be reworded."""


@dataclass(frozen=True)
class Course:
    """How a mind is trained. Each pair runs from the first term to the last."""

    label: str
    work: float
    """In millions of units, of which a core does some 300 million a second."""
    rate: tuple[float, float] = (0.0025, 0.0005)
    doubt: tuple[float, float] = (0.12, 0.025)
    """The weight of entropy, against gains whose spread is 1."""
    magnetism: float = 0.2
    floor: float = 0.001
    """A pull towards even chances. Unlike entropy's it does not fade as a move grows rare, so one
    that was written off can come back."""
    averaged: float = 0.5
    """The share of the terms whose weights make the result."""
    warm_up: float = 60
    """The work over which the policy gets up to speed. A critic that knows nothing yet would
    lead it into habits from which it could learn no better."""
    holds_out: bool = False
    """As far as matches stall, it counts a stall as a draw. If that were no better than losing,
    a table that cannot finish would stop defending itself."""


def train_or_recall(
    table: Table, mind: Records, line_ups: LineUps, course: Course, seed: int
) -> Records:
    """As `train`, through the cache. The key is all that the training would be given: the compiled
    program with its settings and seats, the mind, the other players, the course and the seed."""
    machine, start = table.machine, mind.view(np.uint8)
    tables = line_ups(Player((mind,), learns=True))
    players = {player: _digest(player) for player in set().union(*tables)}
    game = _digest((machine.code, machine.new_memory()[0], table.hints))
    key = game, [[players[player] for player in seats] for seats in tables], course, seed

    def changes() -> bytes:
        """Most of a mind is room for inputs that it never meets, and stays as it was."""
        trained = train(table, mind, line_ups, course, seed)
        return zlib.compress((trained.view(np.uint8) ^ start).tobytes(), 1)

    result = copy_of(mind)
    result.view(np.uint8)[:] ^= np.frombuffer(
        zlib.decompress(remember(key, bytes, changes)), np.uint8
    )
    return result


def _digest(thing: object) -> bytes:
    def raw(array: Records) -> bytes:
        return np.ascontiguousarray(array).view(np.uint8).tobytes()

    return sha256(msgpack.encode(thing, enc_hook=raw)).digest()


def train(table: Table, mind: Records, line_ups: LineUps, course: Course, seed: int) -> Records:
    """A copy of the mind, after the course."""
    sitting = Sitting(table, line_ups(Player((copy_of(mind),), learns=True)))
    desk, weights = sitting.desk, sitting.minds["weights"][0]
    survey, lesson = table.survey(), desk.lesson
    desk.learning, desk.patience = True, max(_PATIENCE, round(4 * survey.choices))
    # Restraint is weighed against the spread of gains, mostly noise where roots are far apart.
    restraint = min(_SHORT_STAGE / max(survey.stage, 1), 1) ** 0.5
    lesson.batch, lesson.magnetism, lesson.magnet = _BATCH, course.magnetism * restraint, weights
    lesson.floor = course.floor * restraint
    lesson.impatience = min(_IMPATIENCE, 0.3 / max(survey.choices, 1))
    terms = min(_TERMS, max(round(course.work / _LEAST_IN_A_TERM), _TERMS // 6))
    mean, kept, played = weights.copy(), -round((1 - course.averaged) * terms), 0
    for term in tracked(range(terms), terms, course.label.replace(*_AS_SHOWN)):
        stop_if_abandoned()
        share = term / (terms - 1)
        rate = np.interp(share, (0, 1), course.rate)
        warmth = min(share / min(course.warm_up / course.work, 0.6), 1) if course.warm_up else 1
        lesson.rates = rate * warmth**2, rate
        lesson.outlook = np.interp(warmth, (0, 1), _OUTLOOK)
        lesson.doubt = restraint * np.exp(np.interp(share, (0, 1), np.log(course.doubt)))
        numbers = range(played, played + _MOST_MATCHES)
        totals = sitting.play(seed, numbers, round(course.work * 1e6 / terms)).totals
        played += len(totals.wins)
        if course.holds_out:
            stalled = (totals[memory.PC] >= 0).mean()
            lesson.stalemate += _HEEDING * (stalled / table.players - lesson.stalemate)
        used, kept = slice(2 * sitting.minds["entries"][0]), kept + 1
        lesson.magnet[used] += _RECENT * (weights[used] - lesson.magnet[used])
        mean[used] += (weights[used] - mean[used]) / max(kept, 1)
    weights[:] = mean
    return copy_of(sitting.minds[:1])

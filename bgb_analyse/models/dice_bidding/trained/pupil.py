"""A mind in training: where it starts, what it practises on, and what it keeps."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from bgb_analyse.common.arrays import Records
from bgb_analyse.models.dice_bidding.players import Player, ask_by_address, seat_players
from bgb_analyse.models.dice_bidding.referee import POSITION, empty_hands
from bgb_analyse.models.dice_bidding.rulebook import blank, compile_rules
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.trained.mind import LOSES_NOW, MIND, WINS_NOW
from bgb_analyse.models.dice_bidding.trained.network import FEATURES, UNITS, Singles
from bgb_analyse.models.dice_bidding.trained.practice import (
    LESSON,
    NOTES,
    WEIGHTS,
    practise,
    strengths,
)
from bgb_analyse.models.dice_bidding.trained.tells import first_counts

_POSITIONS = 4093
_TRUST = 3
"""The tells that a mind starts with count as so many sightings of each situation."""


class Pupil:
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
        self._earlier_counts = _TRUST * self._minds["tells"]
        self.weights = _flat(self._minds)[:, :WEIGHTS]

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
        """Play one term, and take in the tells that it showed."""
        lesson, notes = self._lesson, self._notes
        lesson.rate, lesson.doubt, notes["decisions"] = rate, doubt, 0
        streams, trial_streams = np.zeros((2, 2 * lesson.public.seats), np.uint64)
        room = _flat(self._minds), _flat(notes), empty_hands(), streams, trial_streams
        practise(ask_by_address(), *self._table, lesson, notes, *room)
        counts = self._earlier_counts + notes["counts"]
        self._minds["tells"] = counts / np.einsum("msd->ms", counts)[..., None]


def _flat(records: Records) -> Singles:
    return records.view(np.float32).reshape(len(records), -1)


def _newborn(chance: np.random.Generator) -> bytes:
    """A mind that knows only to win calls and not to lose them."""
    mind, counts = blank(MIND), first_counts()
    mind.network.hidden = chance.normal(0, 0.3, (FEATURES, UNITS))
    mind.network.output = chance.normal(0, 0.3, UNITS)
    mind.network.direct[[LOSES_NOW, WINS_NOW]] = -10, 5
    mind.tells = counts / counts.sum(axis=1, keepdims=True)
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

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
from bgb_analyse.models.dice_bidding.trained.network import FEATURES, UNITS
from bgb_analyse.models.dice_bidding.trained.practice import LESSON, practise, strengths
from bgb_analyse.models.dice_bidding.trained.tells import first_counts

_POSITIONS = 4093
_TRUST = 3
"""The tells that a mind starts with count as so many sightings of each situation."""


class Pupil:
    """A player's next mind, in the first seat at each of some tables. At `None` it plays itself."""

    def __init__(
        self, rules: DiceRules, before: Player, tables: Sequence[Player | None], seed: int
    ) -> None:
        players, chance = len(rules.dice), np.random.default_rng(seed)
        start = before.minds[-1] if before.minds else _newborn(chance)
        learner = replace(before, decisive=False, minds=(*before.minds, start))
        seated = [p for table in tables for p in (learner, *[table or learner] * (players - 1))]
        seats, minds, playbook = seat_players(seated)
        seats = seats.reshape(-1, players)
        self._mind = minds[players - 2 :][:1]
        self._earlier_counts = _TRUST * self._mind["tells"][0]
        self.weights = self._mind["network"].view(np.float32)

        lessons = np.zeros(1, LESSON)
        self._lesson = lesson = lessons.view(np.recarray)[0]
        lesson.learner, lesson.watches_itself, lesson.seed = players - 2, None in tables, seed
        lesson.public.seats, lesson.public.full[:players] = players, rules.dice
        lesson.strength = strengths(rules)
        self._table = compile_rules(rules), seats, minds, playbook, _positions(rules, chance)
        self._gradient = lessons["gradient"].view(np.float32)

    @property
    def mind(self) -> bytes:
        """The mind as it stands."""
        return self._mind.tobytes()

    def practise(self, rate: float, doubt: float) -> None:
        """Play one term, and take in the tells that it showed."""
        lesson = self._lesson
        lesson.rate, lesson.doubt = rate, doubt
        streams, trial_streams = np.zeros((2, 2 * lesson.public.seats), np.uint64)
        room = self._gradient, empty_hands(), streams, trial_streams
        practise(ask_by_address(), *self._table, lesson, self.weights, *room)
        counts = self._earlier_counts + lesson.counts
        self._mind["tells"] = counts / np.einsum("sd->s", counts)[:, None]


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

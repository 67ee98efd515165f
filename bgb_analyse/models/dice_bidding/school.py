"""Training schedules: a best reply to a table, and the strong player by self-play.

A player has one mind for each number of players still in, since the last three of six play the
same game as a table of three. Each mind starts from the one before it, and every table size shares
them. An honest player and a free one get the same positions, seeds and steps.

An adapted table is the strong player trained on, every seat on the same course, whether or not one
of them is known to be honest.
"""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from hashlib import sha256

import numpy as np

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.common.arrays import Records
from bgb_analyse.common.cache import remember
from bgb_analyse.common.threads import once, stop_if_abandoned
from bgb_analyse.models.dice_bidding.learner import Learner
from bgb_analyse.models.dice_bidding.players import TRAINED, Player, habitual, seat_players
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.trained.playbook import NO_PLAYBOOK, solve_playbook


@dataclass(frozen=True)
class Course:
    """How one mind is trained, at normal effort. Each pair runs from the first term to the last."""

    terms: int
    rate: tuple[float, float]
    doubt: tuple[float, float]
    caution: float = 0
    """After each term the weights go this far back to their recent mean, which damps cycles."""
    averaged: float = 0
    """The weights that are kept are the mean of this last share of the terms."""


_FIRST_REPLY = Course(36, rate=(0.04, 0.002), doubt=(0.04, 0.007))
_LATER_REPLY = replace(_FIRST_REPLY, terms=12)
_SELF_PLAY_FOR_TWO = Course(120, rate=(0.008, 0.001), doubt=(0.04, 0.02), caution=0.3)
_SELF_PLAY = Course(32, rate=(0.015, 0.001), doubt=(0.03, 0.01))
_LONG_SELF_PLAY = replace(_SELF_PLAY, terms=60)
_CROWDED = range(21, 31)
"""Tables of so many dice get the long course, as three players do: on the short one, six players
of Perudo may end up no better than a fixed habit. Larger games could not afford it."""
_ADAPTING = Course(32, rate=(0.025, 0.005), doubt=(0.03, 0.015), caution=0.6, averaged=0.5)
_ADAPTING_FOR_TWO = Course(120, rate=(0.02, 0.005), doubt=(0.03, 0.01), caution=0.3, averaged=0.5)
_RIVAL = replace(_FIRST_REPLY, terms=32)
_COMPANY = (*[None] * 13, *(habitual(call_below, 0.15) for call_below in (0.25, 0.4, 0.55)))
"""Self-play alone never meets the bold openings of ordinary players, and would misread them. So
a few of the strong player's rounds are among such players. More would leave it open to attack."""
_RECENT = 0.1
"""The latest term's share in the recent mean."""


_STAGES = 100
"""Training seeds set aside for each training: half for its first lessons, half for adapting."""


def school_for(rules: DiceRules, budget: Budget, heeds_solver: bool, training: int) -> "School":
    """The school that every table size of these rules shares. Each `training` has its own seeds."""
    shared = replace(rules, dice=(max(rules.dice),)), replace(budget, matches=None)
    return _school(*shared, heeds_solver, training)


class School:
    """Trains players for one set of rules, each once. The cache keeps their minds."""

    def __init__(
        self, rules: DiceRules, budget: Budget, heeds_solver: bool = True, training: int = 0
    ) -> None:
        self._rules, self._budget, self._heeds_solver = rules, budget, heeds_solver
        self._training = training

    @once
    def strong(self, players: int) -> Player:
        """The player who has learned by self-play, and from the solver for when two are left."""
        if players > 2:
            is_hard = players == 3 or players * self._rules.dice[0] in _CROWDED
            course = _LONG_SELF_PLAY if is_hard else _SELF_PLAY
            return self._add_mind(self.strong(players - 1), _COMPANY, course)
        playbook, whole = self._playbook(False)
        # A mind that the playbook stands in for only gives the next one its start.
        course = replace(_SELF_PLAY, terms=12) if whole else _SELF_PLAY_FOR_TWO
        return replace(self._add_mind(Player(TRAINED), [None], course), playbook=playbook)

    @once
    def reply(self, table: Player, honest: bool, players: int) -> Player:
        """The best reply found to a table of fixed habit."""
        if players > 2:
            return self._add_mind(self.reply(table, honest, players - 1), [table], _LATER_REPLY)
        return self._add_mind(Player(TRAINED, honest, decisive=True), [table], _FIRST_REPLY)

    @once
    def free(self, players: int) -> Player:
        """The strong player, trained on among their own kind alone."""
        strong = self.strong(players)
        if players == 2 and self._playbook(False)[1]:
            return strong
        before = self.free(players - 1).minds if players > 2 else ()
        learner = Player(TRAINED, minds=(*before, strong.minds[-1]))
        return replace(strong, minds=before + self._adapt([learner] * players))

    @once
    def wary(self, dull: Player | None, players: int) -> Player:
        """The strong player, trained on at a table with one seat that all know to be this `dull`
        player's. Without one it is their own, held to honesty, and learns as they do."""
        before = self.wary(dull, players - 1).places if players > 2 else ()
        free, start = self.free(players), self.strong(players).minds[-1:] * players
        learner = Player(TRAINED, minds=free.minds, places=before + start)
        playbook, whole = (NO_PLAYBOOK, False) if dull else self._playbook(True)
        if players > 2 or not whole:
            start = self._adapt([*[learner] * (players - 1), dull or replace(learner, honest=True)])
        both = np.concatenate([free.playbook, playbook])
        return replace(learner, places=before + start, playbook=NO_PLAYBOOK if dull else both)

    @once
    def rival(self, players: int) -> Player:
        """The best reply found to the `free` table."""
        before = self.rival(players - 1) if players > 2 else Player(TRAINED, decisive=True)
        return self._add_mind(before, [self.free(players)], _RIVAL)

    @once
    def _playbook(self, honest: bool) -> tuple[Records, bool]:
        if not self._heeds_solver:
            return NO_PLAYBOOK, False
        if self._training:  # the solver has no luck, so one training's work serves all
            return _school(self._rules, self._budget, True, 0)._playbook(honest)
        return solve_playbook(self._rules, self._budget.effort, honest=honest)

    def _add_mind(self, before: Player, tables: Sequence[Player | None], course: Course) -> Player:
        """Give a player the mind for one more player. At a table of `None` they play themselves."""
        others = len(before.minds) + 1
        learner = replace(before, decisive=False, minds=before.minds + before.minds[-1:])
        seated = [[learner, *[table or learner] * others] for table in tables]
        return replace(before, minds=before.minds + self._train(seated, course, 0))

    def _adapt(self, seats: Sequence[Player]) -> tuple[bytes, ...]:
        course = _ADAPTING if len(seats) > 2 else _ADAPTING_FOR_TWO
        return self._train([seats], course, _STAGES // 2)

    def _train(
        self, tables: Sequence[Sequence[Player]], course: Course, stage: int
    ) -> tuple[bytes, ...]:
        players = len(tables[0])
        rules = replace(self._rules, dice=self._rules.dice * players)
        seed = self._budget.training_seed(_STAGES * self._training + stage + players)
        course = replace(course, terms=round(course.terms * self._budget.by_effort(0.4, 1, 12)))
        seated = seat_players([player for table in tables for player in table])
        key = rules, [sha256(part.tobytes()).digest() for part in seated], course, seed

        def packed() -> list[bytes]:
            """Most situations never arise, and their likelihoods stay as they began."""
            return [zlib.compress(mind, 1) for mind in _teach(course, Learner(rules, tables, seed))]

        stored = remember(key, list[bytes], packed, use_disk=self._budget.cache)
        return tuple(map(zlib.decompress, stored))


def _teach(course: Course, learner: Learner) -> tuple[bytes, ...]:
    terms, recent, path = course.terms, learner.weights.copy(), []
    rates, doubts = np.linspace(*course.rate, terms), np.geomspace(*course.doubt, terms)
    for rate, doubt in zip(rates, doubts, strict=True):
        stop_if_abandoned()
        learner.practise(rate, doubt)
        recent += _RECENT * (learner.weights - recent)
        learner.weights += course.caution * (recent - learner.weights)
        path.append(learner.weights.copy())
    learner.weights[:] = np.mean(path[-max(round(course.averaged * terms), 1) :], axis=0)
    return learner.minds


_school = lru_cache(maxsize=16)(School)

"""Training schedules: a best reply to a table, and the strong player by self-play.

A player has one mind for each number of players still in, since the last three of six play the
same game as a table of three. Each mind starts from the one before it, and every table size shares
them. An honest player and a free one get the same positions, seeds and steps.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.common.threads import once, stop_if_abandoned
from bgb_analyse.models.dice_bidding.players import TRAINED, Player, habitual
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.trained.pupil import Pupil
from bgb_analyse.models.dice_bidding.trained.solving import solve_playbook


@dataclass(frozen=True)
class Course:
    """How one mind is trained, at normal effort. Each pair runs from the first term to the last."""

    terms: int
    rate: tuple[float, float]
    doubt: tuple[float, float]
    caution: float = 0
    """After each term the weights go this far back to their recent mean, which damps cycles."""


_FIRST_REPLY = Course(36, rate=(0.04, 0.002), doubt=(0.04, 0.007))
_LATER_REPLY = replace(_FIRST_REPLY, terms=12)
_SELF_PLAY_FOR_TWO = Course(120, rate=(0.008, 0.001), doubt=(0.04, 0.02), caution=0.3)
_SELF_PLAY = Course(32, rate=(0.015, 0.001), doubt=(0.03, 0.01))
_SELF_PLAY_FOR_THREE = replace(_SELF_PLAY, terms=60)
_RIVAL = replace(_FIRST_REPLY, terms=32)
_COMPANY = (*[None] * 13, *(habitual(call_below, 0.15) for call_below in (0.25, 0.4, 0.55)))
"""Self-play alone never meets the bold openings of ordinary players, and would misread them. So
a few of the strong player's rounds are among such players. More would leave it open to attack."""
_RECENT = 0.1
"""The latest term's share in the recent mean."""


def school_for(rules: DiceRules, budget: Budget) -> "School":
    """The school that every table size of these rules shares."""
    return _school(replace(rules, dice=(max(rules.dice),)), replace(budget, matches=None))


class School:
    """Trains players for one set of rules, each once."""

    def __init__(self, rules: DiceRules, budget: Budget) -> None:
        self._rules, self._budget = rules, budget

    @once
    def strong(self, players: int) -> Player:
        """The player who has learned by self-play, and from the solver for when two are left."""
        if players > 2:
            course = _SELF_PLAY_FOR_THREE if players == 3 else _SELF_PLAY
            return self._train(self.strong(players - 1), _COMPANY, course)
        playbook, whole = solve_playbook(self._rules, self._budget.effort)
        # A mind that the playbook stands in for only gives the next one its start.
        course = replace(_SELF_PLAY, terms=12) if whole else _SELF_PLAY_FOR_TWO
        return replace(self._train(Player(TRAINED), [None], course), playbook=playbook)

    @once
    def reply(self, table: Player, honest: bool, players: int) -> Player:
        """The best reply found to a table of fixed habit."""
        if players > 2:
            return self._train(self.reply(table, honest, players - 1), [table], _LATER_REPLY)
        return self._train(Player(TRAINED, honest, decisive=True), [table], _FIRST_REPLY)

    @once
    def rival(self, players: int) -> Player:
        """The best reply found to a table of strong players."""
        before = self.rival(players - 1) if players > 2 else Player(TRAINED, decisive=True)
        return self._train(before, [self.strong(players)], _RIVAL)

    def _train(self, before: Player, tables: Sequence[Player | None], course: Course) -> Player:
        """Give a player the mind for one more player."""
        players = len(before.minds) + 2
        rules = replace(self._rules, dice=self._rules.dice * players)
        pupil = Pupil(rules, before, tables, self._budget.training_seed(players))
        terms = round(course.terms * self._budget.by_effort(0.4, 1, 12))
        recent = pupil.weights.copy()
        rates, doubts = np.linspace(*course.rate, terms), np.geomspace(*course.doubt, terms)
        for rate, doubt in zip(rates, doubts, strict=True):
            stop_if_abandoned()
            pupil.practise(rate, doubt)
            recent += _RECENT * (pupil.weights - recent)
            pupil.weights += course.caution * (recent - pupil.weights)
        return replace(before, minds=(*before.minds, pupil.mind))


_school = lru_cache(maxsize=16)(School)

"""Training schedules: a best reply to a table, and the strong player by self-play.

A player has one mind for each number of players still in, since the last three of six play the
same game as a table of three. Each mind starts from the one before it, and every table size shares
them. An honest player and a free one get the same rounds, dice and steps.
"""

from dataclasses import dataclass, replace
from functools import lru_cache

import numpy as np

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.game import Floats
from bgb_analyse.common import limits
from bgb_analyse.common.threads import once, stop_if_abandoned
from bgb_analyse.models.dice_bidding.players import TRAINED, Player, seat_players
from bgb_analyse.models.dice_bidding.referee import POSITION, empty_hands
from bgb_analyse.models.dice_bidding.rulebook import Records, blank, compile_rules
from bgb_analyse.models.dice_bidding.rules import DiceRules
from bgb_analyse.models.dice_bidding.trained.mind import LOSES_NOW, MIND, WINS_NOW
from bgb_analyse.models.dice_bidding.trained.network import FEATURES, UNITS
from bgb_analyse.models.dice_bidding.trained.practice import LESSON, practise
from bgb_analyse.models.dice_bidding.trained.solving import solve_playbook
from bgb_analyse.models.dice_bidding.trained.tells import first_counts


@dataclass(frozen=True)
class Course:
    """How one mind is trained. Each pair runs from the first step to the last."""

    steps: int
    rate: tuple[float, float]
    doubt: tuple[float, float]
    memory: float
    """The share of the counted tells that outlasts each term."""


TUNE = dict(
    r2=600,
    rk=250,
    rr=(0.03, 0.002),
    rd=(0.03, 0.005),
    s2=2000,
    sk=1000,
    sr=(0.02, 0.001),
    sd=(0.08, 0.03),
    sm=0.9,
    rm=1,
)
TUNE.update(al=0.1, be=0.3, w=2e6, s0=300, sm=1)
_TERM = 25
"""Steps between looks at Ctrl-C, and between readings of the counted tells."""
_POSITIONS = 4093


def strengths(rules: DiceRules) -> Floats:
    """By dice held: a player's chance to win is roughly their share of these."""
    dice = np.arange(limits.DICE_EACH + 1.0)
    return np.asarray(dice.clip(1e-3) ** -2 if rules.loss == "winner" else dice**2)


def school_for(rules: DiceRules, budget: Budget) -> "School":
    """The school that every table size of these rules shares."""
    return _school(replace(rules, dice=(max(rules.dice),)), replace(budget, matches=None))


class School:
    """Trains players for one set of rules, each once."""

    def __init__(self, rules: DiceRules, budget: Budget) -> None:
        self._rules, self._budget = rules, budget

    @once
    def strong(self, players: int) -> Player:
        """The player who has learned by playing themselves."""
        before = self.strong(players - 1) if players > 2 else Player(TRAINED)
        steps = TUNE["s2"] if players == 2 else TUNE["sk"]
        course = Course(steps, TUNE["sr"], TUNE["sd"], TUNE["sm"])
        if players > 2:
            return self._train(before, None, course)
        playbook, whole = solve_playbook(self._rules, TUNE["w"])
        course = replace(course, steps=TUNE["s0"]) if whole else course
        return replace(self._train(before, None, course), playbook=playbook)

    @once
    def reply(self, table: Player, honest: bool, players: int) -> Player:
        """The best reply found to a table of fixed habit."""
        before = (
            self.reply(table, honest, players - 1)
            if players > 2
            else Player(TRAINED, honest, decisive=True)
        )
        steps = TUNE["r2"] if players == 2 else TUNE["rk"]
        return self._train(before, table, Course(steps, TUNE["rr"], TUNE["rd"], TUNE["rm"]))

    @once
    def rival(self, players: int) -> Player:
        """The best reply found to a table of strong players."""
        before = self.rival(players - 1) if players > 2 else Player(TRAINED, decisive=True)
        steps = TUNE["r2"] if players == 2 else TUNE["rk"]
        return self._train(
            before, self.strong(players), Course(steps, TUNE["rr"], TUNE["rd"], TUNE["rm"])
        )

    def _train(self, before: Player, table: Player | None, course: Course) -> Player:
        """Give a player the mind for one more player. With no `table` it plays itself."""
        players = len(before.minds) + 2
        rules = replace(self._rules, dice=self._rules.dice * players)
        seed = self._budget.training_seed(players)
        chance = np.random.default_rng(seed)
        start = before.minds[-1] if before.minds else _newborn(chance)
        pupil = replace(before, decisive=False, minds=(*before.minds, start))
        seats, minds, playbook = seat_players([pupil, *[table or pupil] * (players - 1)])
        mind = minds[players - 2 :][:1]

        lessons = np.zeros(1, LESSON)
        lesson = lessons.view(np.recarray)[0]
        lesson.learner, lesson.learners, lesson.seed = players - 2, 1 if table else players, seed
        lesson.public.seats, lesson.public.full[:players] = players, rules.dice
        lesson.strength = strengths(rules)
        counts = 3 * mind["tells"][0]
        flat = mind["network"].view(np.float32), lessons["gradient"].view(np.float32)
        room = empty_hands(), *np.zeros((2, 2 * players), np.uint64)
        positions = _positions(rules, chance)
        anchor = flat[0].copy()
        terms = max(course.steps // _TERM, 2)
        for rate, doubt in zip(
            np.linspace(*course.rate, terms), np.geomspace(*course.doubt, terms), strict=True
        ):
            stop_if_abandoned()
            lesson.rate, lesson.doubt = rate, doubt
            practise(
                compile_rules(rules), seats, minds, playbook, positions, lesson, *flat, *room, _TERM
            )
            seen = counts + lesson.counts
            mind["tells"] = seen / (seen @ np.ones((seen.shape[1], 1), np.float32))
            lesson.counts *= course.memory
            if not table:
                anchor += TUNE["al"] * (flat[0] - anchor)
                flat[0][:] += TUNE["be"] * (anchor - flat[0])
        return replace(before, minds=(*before.minds, mind.tobytes()))


_school = lru_cache(maxsize=16)(School)


def _newborn(chance: np.random.Generator) -> bytes:
    """A mind that knows only to avoid losing a call."""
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
        positions["palifico"] = (dice[np.arange(_POSITIONS), openers] == 1) & (
            chance.random(_POSITIONS) < 0.5
        )
    return positions

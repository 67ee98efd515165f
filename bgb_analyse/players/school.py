"""The learnt players of one game at one table size, each trained several times over and cached."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from hashlib import sha256

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.common.arrays import Records
from bgb_analyse.common.threads import in_parallel, once
from bgb_analyse.players.network import newborn
from bgb_analyse.players.table import Player, Table
from bgb_analyse.players.training import Course, train, train_or_recall
from bgb_analyse.players.view import HONEST, SHARP

_CASUAL = Course("Teaching typical players", 100, (0.004, 0.001), (0.25, 0.2), magnetism=0.3)
_STRONG = Course("Training strong players", 3_500, holds_out=True)
_STRONG_FOR_TWO = replace(_STRONG, work=2_500)
_RIVAL = Course(
    "Training a rival to test them", 750, doubt=(0.06, 0.02), magnetism=0, averaged=0.3, warm_up=30
)
_EXPERT = replace(_RIVAL, label="Training an expert", work=400)
_WISER = replace(_RIVAL, label="Practising against a dull strategy", work=450)
_SHORT_MATCH = 20
"""Choices."""
_DECISIVE = 3
"""The sharpness of a best reply, which has no need to mix its moves."""


class School:
    """Trains the players that a report needs."""

    def __init__(self, table: Table, budget: Budget) -> None:
        self.table, self._budget = table, budget
        self._trainings = budget.by_effort(2, 2, 4)

    @property
    def effort(self) -> float:
        """What the work of a course is multiplied by."""
        if self._budget.effort == "quick" and self._is_pressed():
            return 0.05 if self.table.machine.script.claims else 0.08
        return self._budget.by_effort(0.15, 1, 5)

    def _is_pressed(self) -> bool:
        """Whether more seats, or long matches with lies to study, crowd a quick report."""
        table = self.table
        is_long = table.machine.script.claims and table.survey().choices > _SHORT_MATCH
        return table.players > 2 or is_long

    @once
    def casual(self) -> Player:
        """One who has played a little. So short a course has much luck, and is taken often."""
        players = self.table.players
        effort = self._budget.by_effort(0.2 if self._is_pressed() else 0.4, 1, 1)
        return self._self_play(_CASUAL, effort, 4, lambda learner: [[learner] * players])

    @once
    def strong(self) -> Player:
        """One mind for every seat, at a free table and beside or as a player known to be honest.

        So both kinds of table are equally well trained, and each gains from the other.
        """
        players, lies = self.table.players, self.table.machine.script.claims

        def line_ups(learner: Player) -> list[list[Player]]:
            free = [learner] * players
            honest = each_seat(replace(learner, known_as=HONEST), learner, players) * lies
            return [seats for restricted in honest or [free] for seats in (free, restricted)]

        course = _STRONG if players > 2 else _STRONG_FOR_TWO
        return self._self_play(course, self.effort, self._trainings, line_ups)

    @once
    def rival(self) -> Player:
        """The best reply found to a table of strong players.

        It starts as one of them, so that its time goes on their faults and not on the rules.
        """
        return self._reply(_RIVAL, self.strong(), [self.strong()], [SHARP], self.effort)

    @once
    def expert(self, start: Player, *tables: Player) -> Player:
        """The best reply found to each of these tables, both free and known as honest."""
        return self._reply(_EXPERT, start, tables, [SHARP, HONEST], self.effort)

    @once
    def expert_from_scratch(self, *tables: Player) -> Player:
        """As `expert`, with no strong player to start from. It suits tables that follow habits."""
        trainings = range(self._budget.by_effort(1, 2, 4))
        minds = [newborn(self.table.survey().mind, self.seed(_EXPERT.label, k)) for k in trainings]
        kinds = [SHARP, HONEST] if self.table.machine.script.claims else [SHARP]
        effort = self._budget.by_effort(0.75, 0.75, 3) / (3 if self._budget.for_variants else 1)
        return self._reply(_EXPERT, Player(tuple(minds)), tables, kinds, effort)

    @once
    def wiser_to(self, dull: Player) -> Player:
        """Strong players, after practice with this one among them."""

        def line_ups(learner: Player, training: int) -> list[list[Player]]:
            return each_seat(_alone(dull, training), learner, self.table.players)

        return self._train(_WISER, self.effort, self.strong().minds, line_ups)

    def _self_play(
        self,
        course: Course,
        effort: float,
        trainings: int,
        line_ups: Callable[[Player], list[list[Player]]],
    ) -> Player:
        minds = [
            newborn(self.table.survey().mind, self.seed(course.label, k)) for k in range(trainings)
        ]
        return self._train(course, effort, minds, lambda learner, _: line_ups(learner))

    def _reply(
        self,
        course: Course,
        start: Player,
        tables: Sequence[Player],
        kinds: Sequence[int],
        effort: float,
    ) -> Player:
        def line_ups(learner: Player, training: int) -> list[list[Player]]:
            return [
                seats
                for table in tables
                for one in (replace(learner, known_as=kind) for kind in kinds)
                for seats in each_seat(one, _alone(table, training), self.table.players)
            ]

        reply = self._train(course, effort, start.minds[: self._trainings], line_ups)
        return replace(reply, known_as=SHARP, sharpness=_DECISIVE)

    def _train(
        self,
        course: Course,
        effort: float,
        minds: Sequence[Records],
        line_ups: Callable[[Player, int], list[list[Player]]],
    ) -> Player:
        label = f"{course.label} ({self.table.players} at the table)"
        course = replace(course, work=course.work * effort, label=label)
        teach = train_or_recall if self._budget.cache else train

        def once_over(k: int) -> Records:
            return teach(
                self.table, minds[k], lambda p: line_ups(p, k), course, self.seed(course.label, k)
            )

        return Player(tuple(in_parallel(once_over, range(len(minds)))))

    def seed(self, purpose: str, training: int = 0) -> int:
        """Apart from those that figures are measured on, and yet one that `replay` takes."""
        name = f"{self._budget.seed} {purpose} {training}"
        return int.from_bytes(sha256(name.encode()).digest()[:4])


def each_seat(one: Player, others: Player, players: int) -> list[list[Player]]:
    """A table for each seat that one player may take among others."""
    return [[one if seat == at else others for seat in range(players)] for at in range(players)]


def _alone(player: Player, training: int) -> Player:
    """As one training left them, and without search, which is too slow to practise against."""
    return replace(player, minds=player.minds[training : training + 1], looks_ahead=0)

"""A track game at one size of table, as the analysis sees it."""

from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence, Exhibit
from bgb_analyse.analysis.interface import Matches, WinChances
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.common.threads import once
from bgb_analyse.language.instructions import NOBODY_WINS
from bgb_analyse.machine import memory
from bgb_analyse.machine.machine import Machine, Totals
from bgb_analyse.models.track import insights
from bgb_analyse.models.track.chain_study import ChainStudy
from bgb_analyse.models.track.compiling import machine_for, usual_hold, written_for
from bgb_analyse.models.track.habits import EverydayPlayers, describe_styles, what_is_a_lie
from bgb_analyse.models.track.sample import Sample
from bgb_analyse.models.track.spec import JUMPS
from bgb_analyse.models.track.usage import usage_for
from bgb_analyse.models.track.voice import TrackVoice
from bgb_analyse.models.track.writing.context import Context
from bgb_analyse.models.track.writing.script import Written
from bgb_analyse.players.exact_play import ExactPlay
from bgb_analyse.players.machine_game import MachineGame
from bgb_analyse.players.styles import STRONG
from bgb_analyse.players.table import Player, trainings_of
from bgb_analyse.rules.setting import Values

_MOMENTS_FOR_INSIGHTS = 600_000
_FURTHEST_SOLVED, _LEAST_ROOM = 150, 3_000_000
_TRIES = 2, 20
_SHORT = "tally.short_supplies.mean"


class TrackGame(MachineGame):
    """Its rules and its everyday players are written as a script, when they are first needed."""

    challenge_rates = (0.0, 0.25, 0.5, 1.0)
    timed = frozenset({"chain"})
    work_for_length, work_for_a_trial = 1_000, 50

    def __init__(self, values: Values, players: int, budget: Budget) -> None:
        super().__init__(players, values["table.style"], budget)
        self.usage = usage = usage_for(values)
        self.context = Context(usage, table_of_one=players == 1)
        self.paces = {name: values[name] for name in ("pace.throw", "pace.decision", "pace.card")}
        self.habits, self.chain_study = (
            EverydayPlayers(self.context),
            ChainStudy(self, self.context),
        )
        self.styles = describe_styles(usage) | ({"strong": STRONG} if usage.decides else {})
        # To a lone player who cannot lose, every way of playing is as perfect as the next.
        at_stake = players > 1 or usage.rules.rounds or usage.knocks_out
        self.heeds_solver = bool(at_stake) and not self.context.unbounded
        self.costly = frozenset({"adapted"} if self.adapts else ())
        if usage.lies and players > 1:
            self.tables, self.what_is_a_lie = TABLES, what_is_a_lie(usage)

    @property
    def adapts(self) -> bool:
        return self.usage.decides and self.players > 1

    @cached_property
    def written(self) -> Written:
        """Its script."""
        return written_for(self.context, usual_hold(self.usage))

    @property
    @once
    def machine(self) -> Machine:  # type: ignore[override]
        return machine_for(self.context, self.written, self.players)

    @property
    @once
    def machine_for_habits(self) -> Machine:
        context = Context(self.usage, table_of_one=self.players == 1, in_the_open=True)
        return machine_for(context, written_for(context, usual_hold(self.usage)), self.players)

    @once
    def player(self, style: str) -> Player:
        if style == "strong" and self._can_be_learnt():
            return self.learnt("strong")
        return self.habits.player(style)

    def with_habits(self, lie_rate: float, challenge_rate: float | None) -> Player | None:
        if not self._can_be_learnt():
            return None
        player = self.habits.at_rate(self.player("typical"), "lie", lie_rate)
        if challenge_rate is None:
            return player
        return self.habits.at_rate(player, "challenge", challenge_rate)

    def simple_players(self) -> Mapping[str, Player]:
        return self.habits.rules_of_thumb()

    def best_replies(self, table: str, *, honest: bool) -> Sequence[Player]:
        """Such tables never change, so a mind that starts from nothing soon learns them."""
        if not self._can_be_learnt():
            return [self.player("honest" if honest else "typical")]
        styles = self.tables if self.tables and not self.budget.for_variants else [table]
        tables = [self.player(style) for style in styles]
        expert = self.school.expert_from_scratch(*tables)
        return [self.known_as_honest(expert) if honest else expert]

    def adapted(self, honest_seat: int | None = None) -> Sequence[Player]:
        return super().adapted(honest_seat) if self._can_be_learnt() else []

    def strongest_among_typical(self) -> Player:
        [expert] = self.best_replies("typical", honest=False)
        return expert

    def play(self, seats: Sequence[Player], seed: int, numbers: range) -> Matches:
        """A match that nobody wins is unfinished, and has no length."""
        totals = self.played(seats, seed, numbers).totals
        lengths = {"turns": totals[memory.TURNS], "rounds": totals[memory.ROUNDS]}
        lengths["seconds"] = self.seconds(totals)
        if self.usage.reads_cards:
            lengths["cards"] = totals[memory.SECONDS]
        claims = totals.claims[..., [0, 1, 1]] if self.tables else None  # every lie is false
        averages = self._averages(totals, totals[memory.WINNERS] > 0)
        return Matches(totals.wins, lengths, averages, claims, trainings_of(seats))

    def voice(self) -> TrackVoice:
        return TrackVoice(self.machine, self.context, self.written)

    def chain(self) -> Evidence:
        return self.chain_study.evidence()

    def win_chances(self, seed: int, numbers: range) -> WinChances | None:
        return self.chain_study.win_chances(seed, numbers)

    def perfect(self) -> Evidence:
        if not (self.usage.decides and self.heeds_solver):
            return Evidence()
        found = super().perfect()
        if found.figures and self.context.caps_the_total and self.players == 2:
            explored, first = self.exact().played_perfectly(), found.figures["seat.1.win.perfect"]
            maps = insights.perfect_banking(self.context, explored, first) if explored else ()
            found = structs.replace(found, exhibits=(*found.exhibits, *maps))
        return found

    @once
    def exact(self) -> ExactPlay:
        """A race of pushes has about twice the cube of its goal for its states."""
        rules = self.usage.rules
        noted = "player", "square", "total", *map(self.context.name, rules.counters)
        is_small = self.context.caps_the_total and rules.goal <= _FURTHEST_SOLVED
        room = max(3 * rules.goal**3, _LEAST_ROOM) * (is_small and self.players <= 2)
        variables = self.machine.program.draft.variables
        pace = self.paces["pace.throw"], self.paces["pace.decision"]
        known = tuple(name for name in noted if name in variables)
        return ExactPlay(self.machine, pace, self.budget, False, known, room)

    def lies(self) -> Evidence:
        seats, numbers = self.adapted(), range(self.budget.by_effort(2_000, 8_000, 40_000))
        moments = self.budget.by_effort(200_000, 1_000_000, 2_000_000)
        sample = Sample(self.context, *self.to_follow(seats, self.budget.seed, numbers), moments)
        claims = insights.Claims(sample, self.written.questions, trainings_of(seats))
        return Evidence(exhibits=tuple(claims.how_they_play()))

    def simple_liars(self) -> Sequence[Player]:
        honest = self.player("honest")
        return [self.habits.at_rate(honest, "lie", 1, [claim]) for claim in self.usage.lies]

    def typical_lies(self) -> Evidence:
        if not self.tables:
            return Evidence()
        return insights.kinds_of_lie(self, self.habits, self.usage.lies)

    def insights(self) -> Evidence:
        sample = self.chain_study.sample(self.budget.seed, range(2_000), _MOMENTS_FOR_INSIGHTS)
        exhibits: list[Exhibit] = []
        if self.usage.has("bank") and self.players > 1:
            exhibits += insights.banking_totals(self, usual_hold(self.usage), self.usage.rules)
        exhibits += insights.Claims(sample, self.written.questions, 1).sources()
        findings = insights.dry_supply(self, self.usage.rules)
        return Evidence(exhibits=tuple(exhibits), findings=tuple(findings))

    @once
    def _can_be_learnt(self) -> bool:
        """Not if nobody is ever seen to win."""
        tables = ([self.habits.player(style)] * self.players for style in ("typical", "random"))
        tries = (self.played(seats, 0, range(count)) for seats in tables for count in _TRIES)
        return self.usage.decides and any(each.totals.wins.any() for each in tries)

    def _averages(self, totals: Totals, won: NDArray[np.bool_]) -> dict[str, NDArray[Any]]:
        rules, tallies = self.usage.rules, self.machine.script.tallies
        counts = {name: memory.TALLIES + tallies.index(name) for name in JUMPS if name in tallies}
        counts |= {"length.throws.mean": memory.THROWS}
        averages = {name: np.where(won, totals[at], np.nan) for name, at in counts.items()}

        def happened(tally: str) -> NDArray[np.bool_]:
            count = totals[memory.TALLIES + tallies.index(tally)] if tally in tallies else 0 * won
            return count > 0

        if self.players > 1:
            waits = np.where(won & (totals[memory.WAITS] > 0), totals[memory.WAITS], np.nan)
            averages["waiting.minutes.mean"] = (
                self.seconds(totals, memory.WAITS + 1) / 60 / waits[:, None]
            )
        elif self.usage.can_be_lost:
            ended = totals[memory.PC] == memory.ENDED
            averages["lost"] = 1.0 * (ended & ~won & ~happened(NOBODY_WINS))
        if any(counter.supply is not None for counter in rules.counters):
            averages["supply.dry"] = 1.0 * happened(_SHORT)
        return averages | (self.first_out(totals, won) if self.players > 2 else {})

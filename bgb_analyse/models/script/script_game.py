"""A script's game at one table size, as the analysis sees it."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence, Finding
from bgb_analyse.analysis.figure import BATCHES
from bgb_analyse.analysis.interface import Matches, WinChances
from bgb_analyse.analysis.metrics import TABLES, is_side
from bgb_analyse.analysis.result import Aim
from bgb_analyse.analysis.wording import count_of
from bgb_analyse.language.instructions import NOBODY_WINS, Op
from bgb_analyse.language.script import Script
from bgb_analyse.machine import memory
from bgb_analyse.machine.machine import Machine
from bgb_analyse.models.script.progress import progress_charts
from bgb_analyse.players.lies import which_lies
from bgb_analyse.players.machine_game import MachineGame
from bgb_analyse.players.styles import describe_styles
from bgb_analyse.players.table import RANDOM, Player, trainings_of
from bgb_analyse.rules.setting import Values

_NO_CHAIN = (
    "Only random players, and those who follow a script's own habits, have a Markov chain. So "
    "these figures come from matches alone, and lead changes and comebacks are not measured."
)
_UNOPPOSED = Finding(
    "unopposed",
    "No move was found that challenges a claim.",
    "A challenge is an answer to a claim that has a secret shown at once. Without one, the "
    "trusting and suspicious tables play just as the typical one does. If lies are meant to be "
    "risky, check in a replay that they can be caught.",
)
_TRAINED = frozenset(
    {"adapted", "skill", *(f"{study}:{table}" for study in ("habit", "expert") for table in TABLES)}
)


class ScriptGame(MachineGame):
    """Its players are all worked out from its rules and its habits."""

    timed = frozenset({"chain"})

    def __init__(self, script: Script, values: Values, players: int, budget: Budget) -> None:
        super().__init__(players, values["table.style"], budget)
        settings = {each.name: values[each.name] for each in script.settings}
        self._script, self.machine = script, Machine(script, players, settings)
        self.paces = {name: values[name] for name in ("pace.throw", "pace.decision")}
        if script.claims and not script.habits_of_claiming:
            self.lie_rate = values["table.lie_rate"]
        self.styles = describe_styles(script, self.lie_rate)
        self.heeds_solver = values["table.strong"] == "best"
        self.costly = _TRAINED if "strong" in self.styles else frozenset()
        self.aim = _aim(script, players)
        if script.claims and players > 1:
            lie = script.lie.rstrip(".") or "a claim that is not among the honest ones"
            self.what_is_a_lie = f"A lie is {lie}."
            self.tables = TABLES if script.has_winners else ()

    def player(self, style: str) -> Player:
        """Trained now, if need be."""
        if style == "random" or not self._script.chooses:
            return RANDOM
        if not self._script.has_winners:  # there is nothing to learn
            return Player(by_habit=True) if self._script.habits else RANDOM
        return self.learnt(style)

    def with_habits(self, lie_rate: float, challenge_rate: float | None) -> Player | None:
        """Unless the script has habits of claiming, which no rate describes."""
        with self.with_last_moves():
            return None if self.lie_rate is None else self.derived_styles().lying_at(lie_rate)

    def simple_players(self) -> Mapping[str, Player]:
        """Always or never to lie, and to challenge."""
        with self.with_last_moves():
            return self.derived_styles().dull() if self.tables else {}

    def play(self, seats: Sequence[Player], seed: int, numbers: range) -> Matches:
        """Play the script."""
        totals = self.played(seats, seed, numbers).totals
        wins = totals.wins
        counts = {"turns": totals[memory.TURNS], "rounds": totals[memory.ROUNDS]}
        ended, won = totals[memory.PC] < 0, wins.any(1)
        if_ended = np.where(ended, 1, np.nan)
        averages: dict[str, NDArray[Any]] = {
            name: totals[memory.TALLIES + index] * (if_ended if name.endswith(".mean") else 1.0)
            for index, name in enumerate(self._script.tallies)
        }
        if self._script.throws:
            averages["length.throws.mean"] = totals[memory.THROWS] * if_ended
        if self._script.can_be_lost or (self.players == 1 and self._script.uses(Op.OUT)):
            averages["lost"] = np.asarray(ended & ~won, float) - averages.get(NOBODY_WINS, 0)
        if self.aim == "together":
            averages["success"] = np.asarray(won, float)
        if self.players > 2 and self._script.uses(Op.OUT):
            averages |= self.first_out(totals, ended)
        claims = totals.claims if self.tables else None
        lengths = counts | {"seconds": self.seconds(totals)}
        return Matches(wins, lengths, averages, claims, trainings_of(seats), ended)

    def chain(self) -> Evidence:
        """Exact where the table plays by fixed chances, and the game is small enough."""
        if not self._is_fixed():
            noisier = self.style in TABLES and self.player("typical").sharpness < 1
            return Evidence(findings=(self._too_noisy(),) * noisier, notes=(_NO_CHAIN,))
        with self.with_last_moves():
            evidence = self.exact().chain()
        found = evidence.figures
        if self.aim == "together" and "seat.1.win" in found:
            success = found["seat.1.win"].scaled(self.players, 0)
            return structs.replace(evidence, figures={**found, "success": success})
        return evidence

    def perfect(self) -> Evidence:
        """Perfect play for one or two players, or a note that says why not."""
        if "strong" not in self.styles:
            return Evidence()
        if not self.heeds_solver:
            return Evidence(notes=("Perfect play is not solved, as table.strong is “learnt”.",))
        return super().perfect()

    def lies(self) -> Evidence:
        """In the script's own names."""
        seats, wanted = self.adapted(), self.budget.by_effort(1_000, 6_000, 40_000)
        with self.with_last_moves():
            tries = self.matches_for(seats)
            return which_lies(self.school.table, seats, self.budget.seed, wanted, tries)

    def insights(self) -> Evidence:
        """How the script's counters move through a match."""
        machine, matches = self.to_follow(self.seats, self.budget.seed, self._followed())
        with self.with_last_moves():
            unopposed = bool(self.tables) and not self.school.table.survey().has_challenges
            charts = progress_charts(machine, matches)
        return Evidence(exhibits=charts, findings=(_UNOPPOSED,) * unopposed)

    def win_chances(self, seed: int, numbers: range) -> WinChances | None:
        """As a spectator who sees every secret would put them. They need the chain."""
        if not self._is_fixed() or self.aim != "win":
            return None
        machine, matches = self.to_follow(self.seats, seed, numbers[: len(self._followed())])
        with self.with_last_moves():
            return self.exact().win_chances(machine, matches)

    def _is_fixed(self) -> bool:
        untaught = self._script.all_habits or not self._script.has_winners
        by_habit = self.style == "typical" and untaught
        return by_habit or self.style == "random" or not self._script.chooses

    def _too_noisy(self) -> Finding:
        return Finding(
            "noisier",
            f"With {count_of(self.players, 'player')}, the typical players were made to play "
            "worse, so that their matches would end.",
            "Players who had practised even a little often held each other off. So length and "
            "fairness are those of careless play, and real matches may run far longer.",
        )

    def _followed(self) -> range:
        """Following a match costs far more than playing it."""
        return range(min(max(self.matches // 20, BATCHES), 10_000))


def _aim(script: Script, players: int) -> Aim:
    if not script.has_winners:
        return "none"
    if script.cooperative and players > 1:
        return "together"
    if script.one_loser and players > 2:
        return "escape"
    return "sides" if any(map(is_side, script.tallies)) else "win"

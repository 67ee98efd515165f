"""A script's game at one table size, as the analysis sees it."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence, Finding
from bgb_analyse.analysis.figure import BATCHES
from bgb_analyse.analysis.interface import Game, Matches, WinChances
from bgb_analyse.analysis.metrics import TABLES, is_side
from bgb_analyse.analysis.result import Aim
from bgb_analyse.analysis.story import MatchError, Move, Told, Which
from bgb_analyse.analysis.wording import count_of
from bgb_analyse.common.threads import once
from bgb_analyse.language.instructions import NOBODY_WINS, Op
from bgb_analyse.language.script import Script
from bgb_analyse.machine import memory
from bgb_analyse.machine.machine import Machine, Totals
from bgb_analyse.machine.telling import last_moves, tell
from bgb_analyse.models.script.exact import ExactPlay
from bgb_analyse.models.script.progress import progress_charts
from bgb_analyse.players.lies import which_lies
from bgb_analyse.players.playing import CLAIMS, LIES
from bgb_analyse.players.school import School
from bgb_analyse.players.solved import Playbook
from bgb_analyse.players.styles import Styles, describe_styles
from bgb_analyse.players.table import RANDOM, Played, Player, Table, trainings_of
from bgb_analyse.players.view import HONEST
from bgb_analyse.rules.setting import Values

_MATCH_COUNTS = (BATCHES, 200, 400, 1_000, 2_000, 4_000, 8_000, 20_000, 40_000, 100_000, 400_000)
"""Few and round, so that two versions of a game mostly play the same matches."""
_PILOT_MATCHES, _PILOT_WORK = 100, 4_000_000
_WORK_IN_A_CHUNK = 40_000_000
_FOR_LENGTH, _FOR_A_TRIAL, _FOR_THE_ADAPTED = 250, 100, 1_000
"""Millions of units of work for one figure, at normal effort."""
_QUICK_SHARE = 0.2
_TOO_LONG_FOR_QUICK = 60_000_000
"""The work of the fewest matches that a trial can rest on."""
_FOR_SEARCH = 4
"""Times as much, in a game that has no lies to spend it on."""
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
_LAST_MOVES = "The last moves:"
_TRAINED = frozenset(
    {"adapted", "skill", *(f"{study}:{table}" for study in ("habit", "expert") for table in TABLES)}
)


class ScriptGame(Game[Player]):
    """Solves what it can, and has the general players play the rest."""

    def __init__(self, script: Script, values: Values, players: int, budget: Budget) -> None:
        super().__init__(players, values["table.style"], budget)
        self._script, self._values = script, values
        self._pace = values["pace.throw"], values["pace.decision"]
        self._lie_rate = values["table.lie_rate"]
        if not script.claims or script.habits_of_claiming:
            self._lie_rate = None
        self.styles = describe_styles(script, self._lie_rate)
        self.heeds_solver = values["table.strong"] == "best"
        self.costly = _TRAINED if "strong" in self.styles else frozenset()
        self.aim = _aim(script, players)
        if script.claims and players > 1:
            lie = script.lie.rstrip(".") or "a claim that is not among the honest ones"
            self.what_is_a_lie = f"A lie is {lie}."
            self.tables = TABLES if script.has_winners else ()

    @property
    def matches(self) -> int:
        """As many as a fixed amount of work allows."""
        return self.budget.matches or self._affordable(self._seats(), _FOR_LENGTH)

    def matches_for(self, seats: Sequence[Player]) -> int:
        """Adapted players give the headline, and so get the most."""
        if not any(player.most_turns < RANDOM.most_turns for player in seats):
            return self.budget.matches or self._affordable(seats, _FOR_A_TRIAL)
        work = _FOR_THE_ADAPTED / (1 if len({player.most_turns for player in seats}) == 1 else 3)
        searches = any(player.looks_ahead for player in seats)
        own = self._affordable(seats, work * (_FOR_SEARCH if searches else 1))
        return min(self.budget.matches or own, 10 * own)

    trial_matches_for = matches_for

    def can_try(self, table: Player) -> bool:
        """Not at quick effort, if its matches drag on."""
        if self.budget.effort != "quick" or self.budget.matches:
            return True
        work = self._work_in_a_match(*[table] * self.players)
        return BATCHES * self.players * work <= _TOO_LONG_FOR_QUICK

    def chunk_for(self, seats: Sequence[Player]) -> int:
        """Matches that take well under a second."""
        return min(1 + _WORK_IN_A_CHUNK // self._work_in_a_match(*seats), 10_000)

    def player(self, style: str) -> Player:
        """Trained now, if need be."""
        if style == "random" or not self._script.chooses:
            return RANDOM
        if not self._script.has_winners:  # there is nothing to learn
            return Player(by_habit=True) if self._script.habits else RANDOM
        self._work_in_a_match(RANDOM)  # most mistakes are met sooner by random play
        with self._with_last_moves():
            return self._styles().named(style)

    def adapted(self, honest_seat: int | None = None) -> Sequence[Player]:
        """They give up a match that has stalled, which would otherwise take all the time."""
        strong = self._impatient(self.player("strong"))
        return [
            self._honest(strong) if seat == honest_seat else strong for seat in range(self.players)
        ]

    def rival(self) -> Player:
        """Trained against the learner, even where strong players also search."""
        with self._with_last_moves():
            return self.school.rival()

    def adapted_to(self, player: Player) -> Player:
        """The learner, after more practice."""
        with self._with_last_moves():
            return self.school.wiser_to(player)

    def best_replies(self, table: str, *, honest: bool) -> Sequence[Player]:
        """One mind, which knows what kind of table it is at."""
        tables = [self.player(style) for style in TABLES]
        strong = self.player("strong")
        with self._with_last_moves():
            # The solver's strategy is no mind to start from.
            expert = self.school.expert(strong if strong.minds else self.school.casual(), *tables)
        return [self._honest(expert) if honest else expert]

    def with_habits(self, lie_rate: float, challenge_rate: float | None) -> Player | None:
        """Unless the script has habits of claiming, which no rate describes."""
        with self._with_last_moves():
            return None if self._lie_rate is None else self._styles().lying_at(lie_rate)

    def simple_players(self) -> Mapping[str, Player]:
        """Always or never to lie, and to challenge."""
        with self._with_last_moves():
            return self._styles().dull() if self.tables else {}

    def play(self, seats: Sequence[Player], seed: int, numbers: range) -> Matches:
        """Play the script."""
        played = self._played(seats, seed, numbers)
        totals, wins = played.totals, played.totals.wins
        seconds = self._seconds(totals, memory.TURNS)
        lengths = {"turns": totals[memory.TURNS], "rounds": totals[memory.ROUNDS]}
        ended, won = totals[memory.PC] < 0, wins.any(1)
        if_ended = np.where(ended, 1, np.nan)
        averages: dict[str, NDArray[Any]] = {
            name: totals[memory.TALLIES + index] * (if_ended if name.endswith(".mean") else 1.0)
            for index, name in enumerate(self._script.tallies)
        }
        if self._script.can_be_lost or (self.players == 1 and self._script.uses(Op.OUT)):
            averages["lost"] = np.asarray(ended & ~won, float) - averages.get(NOBODY_WINS, 0)
        if self.aim == "together":
            averages["success"] = np.asarray(won, float)
        if self.players > 2 and self._script.uses(Op.OUT):
            if_out = np.where(totals[memory.STILL_IN] + 1 >> self.players, np.nan, if_ended)
            then = self._seconds(totals, memory.FIRST_OUT) * if_out
            averages |= {
                "first_out.minutes.mean": then / 60,
                "first_out.rounds.mean": totals[memory.FIRST_OUT + _offset(memory.ROUNDS)] * if_out,
                "first_out.wait.mean": (seconds - then) / 60,
            }
        claims = played.counts[..., [CLAIMS, LIES]] if self.tables and played.counts.size else None
        lengths["seconds"] = seconds
        return Matches(wins, lengths, averages, claims, trainings_of(seats), ended)

    def tell(self, seats: Sequence[Player], seed: int, number: int) -> Sequence[Move]:
        """The very match that `play` plays, in the script's own names."""
        return self.recount(seats, Which(seed, number)).moves

    def recount(self, seats: Sequence[Player], which: Which, seat: int | None = None) -> Told:
        """Any match, as everyone or as one seat saw it."""
        if not which.moves and not which.choices:
            try:
                [which] = self._chosen(seats, which.seed, range(which.number, which.number + 1))
            except MatchError as error:
                which = error.which  # told up to the mistake
        return tell(self._telling(), which, seat)

    def chain(self) -> Evidence:
        """Exact where the table plays by fixed chances, and the game is small enough."""
        if not self._is_fixed():
            noisier = self.style in TABLES and self.player("typical").sharpness < 1
            return Evidence(findings=(self._too_noisy(),) * noisier, notes=(_NO_CHAIN,))
        with self._with_last_moves():
            evidence = self._exact().chain()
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
        with self._with_last_moves():
            return self._exact().perfect()

    def lies(self) -> Evidence:
        """In the script's own names."""
        seats, wanted = self.adapted(), self.budget.by_effort(1_000, 6_000, 40_000)
        with self._with_last_moves():
            return which_lies(self.school.table, seats, self.budget.seed, wanted)

    def insights(self) -> Evidence:
        """How the script's counters move through a match."""
        matches = self._chosen(self._seats(), self.budget.seed, self._followed())
        with self._with_last_moves():
            unopposed = bool(self.tables) and not self.school.table.survey().has_challenges
            charts = progress_charts(self._telling(), matches)
        return Evidence(exhibits=charts, findings=(_UNOPPOSED,) * unopposed)

    def win_chances(self, seed: int, numbers: range) -> WinChances | None:
        """As a spectator who sees every secret would put them. They need the chain."""
        if not self._is_fixed() or self.aim != "win":
            return None
        matches = self._chosen(self._seats(), seed, numbers[: len(self._followed())])
        with self._with_last_moves():
            return self._exact().win_chances(matches)

    def _seats(self) -> list[Player]:
        return [self.player(self.style)] * self.players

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

    def _chosen(self, seats: Sequence[Player], seed: int, numbers: range) -> Iterator[Which]:
        """Matches with their choices, from which any program can play them again."""
        sitting = None if set(seats) == {RANDOM} else self.school.table.sit(seats)
        for number in numbers:
            choices = sitting.choices(seed, number)[0].tolist() if sitting else ()
            yield Which(seed, number, choices=choices)

    def _seconds(self, totals: Totals, counts: int) -> NDArray[Any]:
        throws, decisions, seconds = (
            totals[counts + _offset(count)]
            for count in (memory.THROWS, memory.DECISIONS, memory.SECONDS)
        )
        return np.asarray(throws * self._pace[0] + decisions * self._pace[1] + seconds)

    def _played(self, seats: Sequence[Player], seed: int, numbers: range) -> Played:
        table = self.school.table
        with self._with_last_moves():
            if set(seats) != {RANDOM}:
                return table.sit(seats).play(seed, numbers)
            totals = table.machine.play(seed, numbers)  # several times faster
        return Played(totals, np.zeros(0, np.int64), int(totals[memory.STEPS].sum()))

    def _affordable(self, seats: Sequence[Player], work: float) -> int:
        is_cheap = work == _FOR_LENGTH or (self.players <= 2 and not self.tables)
        quick = _QUICK_SHARE if is_cheap else self.school.effort
        scale = self.budget.by_effort(quick, 1, 8)
        most = min(
            self.budget.by_effort(8_000, 40_000, 400_000),
            scale * work * 1e6 / self._work_in_a_match(*seats),
        )
        return max(count for count in _MATCH_COUNTS if count <= max(most, BATCHES))

    @once
    def _work_in_a_match(self, *seats: Player) -> int:
        work = matches = 0
        while matches < _PILOT_MATCHES and work < _PILOT_WORK:
            work += self._played(seats, 0, range(matches, 2 * matches + 1)).work
            matches += matches + 1
        return 1 + work // matches

    @once
    def _honest(self, player: Player) -> Player:
        return replace(player, known_as=HONEST)

    @once
    def _impatient(self, player: Player) -> Player:
        stall = self.school.table.survey().stall // self.budget.by_effort(2, 1, 1)
        return replace(player, most_turns=min(stall, RANDOM.most_turns - 1))

    @property
    @once
    def school(self) -> School:
        """Where its learnt players come from."""
        rules = json.dumps({each.name: self._values[each.name] for each in self._script.settings})
        return _school(self._script, rules, self.players, replace(self.budget, matches=None))

    @once
    def _styles(self) -> Styles:
        def playbook() -> Playbook | None:
            return self._exact().playbook() if self.heeds_solver else None

        return Styles(self.school, self._lie_rate, playbook)

    @once
    def _exact(self) -> ExactPlay:
        self._work_in_a_match(RANDOM)
        machine, by_habit = self.school.table.machine, self.style != "random"
        return ExactPlay(machine, self._telling(), self._pace, self.budget, by_habit=by_habit)

    @once
    def _telling(self) -> Machine:
        return Machine(self._script, self.players, self._values, telling=True)

    @contextmanager
    def _with_last_moves(self) -> Iterator[None]:
        try:
            yield
        except MatchError as error:
            if not any(detail.startswith(_LAST_MOVES) for detail in error.details):
                try:
                    tell(self._telling(), error.which)
                except MatchError as again:
                    moves = last_moves(again.told)
                    error.details += (f"{_LAST_MOVES} {moves}",) * bool(moves)
            raise


@lru_cache(maxsize=16)
def _school(script: Script, rules: str, players: int, budget: Budget) -> School:
    """Shared by games that differ only in pace, style or the number of matches."""
    return School(Table(Machine(script, players, json.loads(rules))), budget)


def _aim(script: Script, players: int) -> Aim:
    if not script.has_winners:
        return "none"
    if script.cooperative and players > 1:
        return "together"
    if script.one_loser and players > 2:
        return "escape"
    return "sides" if any(map(is_side, script.tallies)) else "win"


def _offset(count: int) -> int:
    return count - memory.TURNS

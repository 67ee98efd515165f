"""Any game that runs on the machine, as the analysis sees it: its players and their matches."""

from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import replace
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.figure import BATCHES
from bgb_analyse.analysis.interface import Game
from bgb_analyse.analysis.metrics import TABLES
from bgb_analyse.analysis.story import MatchError, Move, Position, Told, Which
from bgb_analyse.common.threads import once
from bgb_analyse.machine import memory
from bgb_analyse.machine.machine import Machine, Totals
from bgb_analyse.machine.telling import last_moves, tell
from bgb_analyse.machine.voice import Voice
from bgb_analyse.players.exact_play import ExactPlay
from bgb_analyse.players.hosting import Host
from bgb_analyse.players.school import School
from bgb_analyse.players.solved import Playbook
from bgb_analyse.players.styles import Styles
from bgb_analyse.players.table import RANDOM, Played, Player, Table
from bgb_analyse.players.view import HONEST

_MATCH_COUNTS = (BATCHES, 200, 400, 1_000, 2_000, 4_000, 8_000, 20_000, 40_000, 100_000, 400_000)
"""Few and round, so that two versions of a game mostly play the same matches."""
_PILOT_MATCHES, _PILOT_WORK = 100, 4_000_000
_WORK_IN_A_CHUNK = 40_000_000
_FOR_THE_ADAPTED = 1_000
"""As `work_for_length`."""
_QUICK_SHARE = 0.2
_TOO_LONG_FOR_QUICK = 60_000_000
"""The work of the fewest matches that a trial can rest on."""
_FOR_SEARCH = 4
"""Times as much, in a game that has no lies to spend it on."""
_LAST_MOVES = "The last moves:"


class MachineGame(Game[Player]):
    """Solves what it can, and has the general players play the rest."""

    machine: Machine
    paces: Mapping[str, float]
    """In the order of the machine's `CLOCK`. Without a third, `seconds=` counts real seconds."""
    lie_rate: float | None = None
    """What learnt typical players are made to keep to."""
    work_for_length, work_for_a_trial = 250, 100
    """Millions of units of work for one figure, at normal effort."""

    @property
    def matches(self) -> int:
        """As many as a fixed amount of work allows."""
        return self.budget.matches or self._affordable(self.seats, self.work_for_length, True)

    def matches_for(self, seats: Sequence[Player]) -> int:
        """Adapted players give the headline, and so get the most."""
        if not any(player.most_turns < RANDOM.most_turns for player in seats):
            return self.budget.matches or self._affordable(seats, self.work_for_a_trial)
        work = _FOR_THE_ADAPTED / (1 if len({player.most_turns for player in seats}) == 1 else 3)
        searches = any(player.looks_ahead for player in seats)
        own = self._affordable(seats, work * (_FOR_SEARCH if searches else 1))
        return min(self.budget.matches or own, 10 * own)

    trial_matches_for = matches_for

    def can_try(self, table: Player) -> bool:
        """Not at quick effort, if its matches drag on."""
        if self.budget.effort != "quick" or self.budget.matches:
            return True
        work = self.work_in_a_match(*[table] * self.players)
        return BATCHES * self.players * work <= _TOO_LONG_FOR_QUICK

    def chunk_for(self, seats: Sequence[Player]) -> int:
        """Matches that take well under a second."""
        return min(1 + _WORK_IN_A_CHUNK // self.work_in_a_match(*seats), 10_000)

    @property
    def machine_for_habits(self) -> Machine:
        """One that plays the same matches, for players who need no secret kept from them."""
        return self.machine

    @property
    def seats(self) -> list[Player]:
        """A table of `style`."""
        return [self.player(self.style)] * self.players

    def learnt(self, style: str) -> Player:
        """One whom the solver or the learner makes, trained now if need be."""
        self.work_in_a_match(RANDOM)  # most mistakes are met sooner by random play
        with self.with_last_moves():
            return self.derived_styles().named(style)

    def adapted(self, honest_seat: int | None = None) -> Sequence[Player]:
        """They give up a match that has stalled, which would otherwise take all the time."""
        strong = self._impatient(self.learnt("strong"))
        return [
            self.known_as_honest(strong) if seat == honest_seat else strong
            for seat in range(self.players)
        ]

    def rival(self) -> Player:
        """Trained against the learner, even where strong players also search."""
        with self.with_last_moves():
            return self.school.rival()

    def adapted_to(self, player: Player) -> Player:
        """The learner, after more practice."""
        with self.with_last_moves():
            return self.school.wiser_to(player)

    def best_replies(self, table: str, *, honest: bool) -> Sequence[Player]:
        """One mind, which knows what kind of table it is at."""
        tables = [self.player(style) for style in TABLES]
        strong = self.learnt("strong")
        with self.with_last_moves():
            # The solver's strategy is no mind to start from.
            expert = self.school.expert(strong if strong.minds else self.school.casual(), *tables)
        return [self.known_as_honest(expert) if honest else expert]

    def perfect(self) -> Evidence:
        """Perfect play for one or two players, or a note that says why not."""
        with self.with_last_moves():
            return self.exact().perfect()

    def played(self, seats: Sequence[Player], seed: int, numbers: range) -> Played:
        """Without `counts` where the machine plays unaided, which is several times faster."""
        if not all(player.is_plain for player in seats):
            with self.with_last_moves():
                return self.school.table.sit(seats).play(seed, numbers)
        with self.with_last_moves(*seats):
            totals = replace(self.machine_for_habits, seats=tuple(seats)).play(seed, numbers)
        return Played(totals, np.zeros(0, np.int64), int(totals[memory.STEPS].sum()))

    def to_follow(
        self, seats: Sequence[Player], seed: int, numbers: range
    ) -> tuple[Machine, Iterator[Which]]:
        """A machine, and what it takes for any of its programs to play these matches again."""
        if all(player.is_plain for player in seats):
            return replace(self.machine, seats=tuple(seats)), (
                Which(seed, number) for number in numbers
            )
        sitting = self.school.table.sit(seats)
        picks = ((number, sitting.choices(seed, number)[0].tolist()) for number in numbers)
        return self.machine, (Which(seed, number, choices=each) for number, each in picks)

    def tell(self, seats: Sequence[Player], seed: int, number: int) -> Sequence[Move]:
        """The very match that `play` plays."""
        return self.recount(seats, Which(seed, number)).moves

    def recount(self, seats: Sequence[Player], which: Which, seat: int | None = None) -> Told:
        """Any match, as everyone or as one seat saw it."""
        machine = self.machine
        if not which.moves and not which.choices:
            try:
                numbers = range(which.number, which.number + 1)
                machine, [which] = self.to_follow(seats, which.seed, numbers)
            except MatchError as error:
                which = error.which  # told up to the mistake
        return tell(machine, which, seat)

    def sit(
        self, seats: Sequence[Player], seat: int, seed: int, choices: Sequence[int]
    ) -> Position:
        """On the machine and with the kernel that play every other match."""
        return self._host(*seats).position(seat, seed, choices)

    def voice(self) -> Voice:
        """The words in which a person plays it."""
        return Voice(self.machine)

    @once
    def _host(self, *seats: Player) -> Host:
        plain = all(player.is_plain for player in seats)
        return Host(self.voice(), seats, None if plain else self.school.table, self.aim)

    def seconds(self, totals: Totals, clock: int = memory.THROWS) -> NDArray[Any]:
        """As `Matches` gives a time, from the counts of a `CLOCK` that start at this address."""
        throws, decisions, seconds = (totals[clock + at] for at in range(memory.CLOCK))
        if len(self.paces) == memory.CLOCK:
            return np.column_stack([0 * seconds, throws, decisions, seconds])
        return np.column_stack([seconds, throws, decisions])

    def first_out(self, totals: Totals, ended: NDArray[np.bool_]) -> dict[str, NDArray[Any]]:
        """The `first_out` metrics, of the matches that ended with somebody out."""
        if_out = np.where(ended & (totals[memory.STILL_IN] + 1 >> self.players == 0), 1, np.nan)
        counts = memory.FIRST_OUT - memory.TURNS
        then = self.seconds(totals, counts + memory.THROWS) * if_out[:, None]
        return {
            "first_out.minutes.mean": then / 60,
            "first_out.rounds.mean": totals[counts + memory.ROUNDS] * if_out,
            "first_out.wait.mean": (self.seconds(totals) - then) / 60,
        }

    @once
    def work_in_a_match(self, *seats: Player) -> int:
        """About how many instructions it takes."""
        work = matches = 0
        while matches < _PILOT_MATCHES and work < _PILOT_WORK:
            work += self.played(seats, 0, range(matches, 2 * matches + 1)).work
            matches += matches + 1
        return 1 + work // matches

    @property
    @once
    def school(self) -> School:
        """Where its learnt players come from."""
        return _school(self.machine, replace(self.budget, matches=None))

    @once
    def derived_styles(self) -> Styles:
        """The players that the solver and the learner make."""

        def playbook() -> Playbook | None:
            return self.exact().playbook() if self.heeds_solver else None

        return Styles(self.school, self.lie_rate, playbook)

    @once
    def exact(self) -> ExactPlay:
        """What listing every state gives."""
        self.work_in_a_match(RANDOM)
        pace = self.paces["pace.throw"], self.paces["pace.decision"]
        return ExactPlay(self.machine, pace, self.budget, self.style != "random")

    @contextmanager
    def with_last_moves(self, *seats: Player) -> Iterator[None]:
        """Add them to a mistake that a match runs into, as the machine plays for any `seats`."""
        try:
            yield
        except MatchError as error:
            if not any(detail.startswith(_LAST_MOVES) for detail in error.details):
                try:
                    tell(replace(self.machine, seats=tuple(seats)), error.which)
                except MatchError as again:
                    moves = last_moves(again.told)
                    error.details += (f"{_LAST_MOVES} {moves}",) * bool(moves)
            raise

    def _affordable(self, seats: Sequence[Player], work: float, is_cheap: bool = False) -> int:
        is_cheap = is_cheap or (self.players <= 2 and not self.tables)
        quick = _QUICK_SHARE if is_cheap else self.school.effort
        scale = self.budget.by_effort(quick, 1, 8)
        most = min(
            self.budget.by_effort(8_000, 40_000, 400_000),
            scale * work * 1e6 / self.work_in_a_match(*seats),
        )
        return max(count for count in _MATCH_COUNTS if count <= max(most, BATCHES))

    @once
    def known_as_honest(self, player: Player) -> Player:
        """The same player, who never lies and is known not to."""
        return replace(player, known_as=HONEST)

    @once
    def _impatient(self, player: Player) -> Player:
        stall = self.school.table.survey().stall // self.budget.by_effort(2, 1, 1)
        return replace(player, most_turns=min(stall, RANDOM.most_turns - 1))


@lru_cache(maxsize=16)
def _school(machine: Machine, budget: Budget) -> School:
    """Shared by games that differ only in pace, style or the number of matches."""
    return School(Table(machine), budget)

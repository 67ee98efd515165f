"""Seat any players at a script's table, and have them play."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.analysis.figure import shared_trainings
from bgb_analyse.analysis.story import MatchError, Which
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Record, Records
from bgb_analyse.common.threads import once
from bgb_analyse.common.vectors import aligned_zeros
from bgb_analyse.machine import memory
from bgb_analyse.machine.machine import KEPT, Habits, Machine, Totals, resume_by_address
from bgb_analyse.machine.memory import Memory
from bgb_analyse.players.deciding import DESK, SEAT
from bgb_analyse.players.menu import SORT_BITS, any_challenge
from bgb_analyse.players.network import copy_of, no_mind
from bgb_analyse.players.playing import COUNTS, Room, play_matches
from bgb_analyse.players.solved import NO_PLAYBOOK, Playbook
from bgb_analyse.players.view import HONEST, hints_for

_SURVEY_WORK, _SURVEY_MATCHES = 10_000_000, 2_000
_FEWEST_FOR_A_STALL = 1_000
_ENDLESS_WORK = 1 << 62


@dataclass(frozen=True, eq=False)
class Player:
    """A way of playing. It can sit in any seat, and with nothing given it plays at random."""

    minds: tuple[Records, ...] = field(default=(), repr=False)
    """One from each training."""
    playbook: Playbook = field(default=NO_PLAYBOOK, repr=False)
    """Followed before all else. A table has at most one."""
    by_habit: bool = False
    """Follows the script's `usually`, where it has one."""
    habits: Habits = field(default_factory=dict)
    """Their own part of the tables that `usually` reads."""
    looks_ahead: int = 0
    """Simulations of tree search for each choice."""
    known_as: int = 0
    """A reputation that the whole table knows. One who is known as `HONEST` is so."""
    sharpness: float = 1
    """Under 1 it makes more slips than it learnt to, and over 1 fewer."""
    lying: float = 0
    """The logarithm of what the odds of a lie are multiplied by."""
    challenging: float = 0
    learns: bool = False
    most_turns: int = limits.SCRIPT_MOVES
    """After which they leave a match unfinished."""

    @property
    def is_plain(self) -> bool:
        """Whether the machine can play for them unaided: at random, or by habit alone."""
        tempered = self.lying or self.challenging or self.known_as == HONEST
        guided = self.minds or self.playbook is not NO_PLAYBOOK
        return not (tempered or guided or self.most_turns < limits.SCRIPT_MOVES)


RANDOM = Player()


@dataclass(frozen=True)
class Played:
    """What happened in some matches."""

    totals: Totals
    counts: Memory
    """`[match, seat, k]`, for each k of `playing.COUNTS`."""
    work: int


@dataclass(frozen=True)
class Survey:
    """What random play shows of a game."""

    mind: Records
    """It has no weights, but knows how large each number grows, and which moves are challenges."""
    has_challenges: bool
    choices: float
    """In a match."""
    stage: float
    """Choices from one root to the next."""
    stall: int
    """Turns, after which a match may be taken to have stalled."""


class Table:
    """A machine, and what all players need to know of its game. Threads may share it."""

    def __init__(self, machine: Machine) -> None:
        self.machine, self.players, self.hints = machine, machine.players, hints_for(machine.script)

    @once
    def survey(self) -> Survey:
        """It is the same for every seed."""
        sitting = Sitting(self, [[Player((no_mind(),))] * self.players])
        sitting.desk.inputs.surveys = True
        played = sitting.play(0, range(_SURVEY_MATCHES), _SURVEY_WORK)
        mind, matches, choices = (
            copy_of(sitting.minds[:1]),
            len(played.counts),
            sitting.desk.choices,
        )
        stage = choices / (sitting.desk.roots + matches) if self.machine.program.secretive else 1
        stall = max(_FEWEST_FOR_A_STALL, round(10 * played.totals[memory.TURNS].mean()))
        by_name = (str, "challenge") in self.machine.program.draft.constants
        return Survey(mind, by_name or any_challenge(mind), choices / matches, stage, stall)

    def sit(self, seats: Sequence[Player]) -> "Sitting":
        """Match m is played by each player's training m, counting round."""
        return Sitting(self, [seats], max(1, *(len(player.minds) for player in seats)))


def trainings_of(seats: Sequence[Player]) -> int:
    """How many independent trainings the players come from."""
    return shared_trainings(*(len(player.minds) for player in seats))


class Sitting:
    """Some line-ups, which play matches in turn. It has room of its own, for one thread."""

    def __init__(self, table: Table, line_ups: Sequence[Sequence[Player]], trainings: int = 1):
        self._table = table
        # The mind that learns comes first.
        players = sorted({p: 0 for seats in line_ups for p in seats}, key=lambda p: not p.learns)
        minds = {p: p.minds or (table.survey().mind,) for p in players}
        distinct = {id(mind): mind for own in minds.values() for mind in own}
        self.minds, places = copy_of(*distinct.values()), list(distinct)
        self._seats = np.array(
            [
                [_seat(p, places.index(id(minds[p][k % len(minds[p])]))) for p in seats]
                for seats in line_ups
                for k in range(trainings)
            ],
            SEAT,
        )
        self._playbook = max((p.playbook for p in players), key=lambda book: len(book.roots))
        machine, searches = table.machine, any(p.looks_ahead for p in players)
        self.mem, streams = machine.new_memory()
        spare = machine.new_memory() if searches else (self.mem, streams)
        names = sorted({name for player in players for name in player.habits})
        habits = [machine.habits_of(self.mem, seats, names) for seats in line_ups]
        by_line_up = np.repeat(habits, trainings, axis=0)
        self._room = Room(self.mem, streams, *spare, machine.code, table.hints, by_line_up)
        self.desk: Record = aligned_zeros(1, DESK).view(np.recarray)[0]
        self.desk.patience = limits.SCRIPT_MOVES
        self.desk.most_turns = min(player.most_turns for player in players)

    def play(self, seed: int, numbers: range, work: int = _ENDLESS_WORK) -> Played:
        """These matches, or as many as it takes to do so much work."""
        return self._played(seed, numbers, work, ())

    def choices(self, seed: int, number: int) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        """At each choice of one match that has several options: the one picked, and its sort."""
        self.play(seed, range(number, number + 1))
        return self._log()

    def play_after(self, moves: Sequence[int], seed: int, number: int) -> Played:
        """One match, whose first throws and choices are these."""
        return self._played(seed, range(number, number + 1), _ENDLESS_WORK, moves)

    def choices_after(self, seed: int, moves: Sequence[int], most: int) -> list[int]:
        """The first so many choices of the seed's first match, if it begins with these moves."""
        self.desk.patience = most
        self._played(seed, range(1), _ENDLESS_WORK, moves)
        return list(self._log()[0].tolist())

    def chances_after(self, moves: Sequence[int], seed: int = 0, number: int = 0) -> Floats:
        """Of each option, at the choice that these throws and choices lead to."""
        self.play_after((*moves, -1), seed, number)
        return np.array(self.desk.weights[: self.mem[memory.OPTIONS]], float)

    def _played(self, seed: int, numbers: range, work: int, moves: Sequence[int]) -> Played:
        totals = np.empty((len(numbers), KEPT), np.int64)
        counts = np.zeros((len(numbers), self._table.players, COUNTS), np.int64)
        self.desk.work = 0
        with self._blaming(seed):
            count = play_matches(
                resume_by_address(),
                self._room,
                self.minds,
                self._seats,
                self._playbook,
                self.desk,
                seed,
                numbers.start,
                np.array(moves, np.int64),
                work,
                totals,
                counts,
            )
        return Played(Totals(totals[:count]), counts[:count], int(self.desk.work))

    def _log(self) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
        return np.divmod(self.desk.log[: self.desk.logged], 1 << SORT_BITS)

    @contextmanager
    def _blaming(self, seed: int) -> Iterator[None]:
        """A mistake comes with the choices that led to it, so that a replay needs no training."""
        machine, spare = self._table.machine, self._room.spare
        try:
            with machine.blaming(self.mem):
                try:
                    yield
                except memory.MistakeError:
                    if not self.mem[memory.MISTAKE]:  # met while looking ahead
                        self.mem[:] = spare
                    raise
        except MatchError as error:
            choices = self._log()[0].tolist()
            error.which = Which(seed, int(self.mem[memory.MATCH]), choices=choices)
            raise


def _seat(player: Player, mind: int) -> tuple[float, ...]:
    flags = bool(player.minds), player.playbook is not NO_PLAYBOOK, player.by_habit, player.learns
    style = player.sharpness, player.lying, player.challenging
    return mind, *flags, player.looks_ahead, player.known_as, player.known_as == HONEST, *style

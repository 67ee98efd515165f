"""Choose the best chain that fits a track game's budget, and solve it.

In order: each player's own chain if players do not interact; the whole table's chain if it fits;
and else one player's chain as if they did not interact, which is only approximate.
"""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.figure import Method
from bgb_analyse.analysis.wording import listed
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.machine import memory
from bgb_analyse.machine.exploring import explore
from bgb_analyse.machine.machine import Machine
from bgb_analyse.models.track.compiling import machine_for, usual_hold, with_counters, written_for
from bgb_analyse.models.track.phrases import MOST, YOU
from bgb_analyse.models.track.rules import Counter, TrackRules
from bgb_analyse.models.track.sample import Sample
from bgb_analyse.models.track.solutions import (
    SPREAD_STEPS,
    Pace,
    Seat,
    SeatBySeat,
    Solution,
    WholeTable,
)
from bgb_analyse.models.track.usage import Usage
from bgb_analyse.models.track.writing.context import Context
from bgb_analyse.players.table import Player
from bgb_analyse.solve.chain_figures import NEGLIGIBLE
from bgb_analyse.solve.linear import UnsolvedError

_ROOM_FOR_A_SQUARE = 40
_USEFUL = 0.5
"""A simplified game that finishes less often than this says nothing of the real one."""


class Choice(NamedTuple):
    """A solved chain, if there is one, and a sentence on which it is."""

    solution: Solution | None
    method: Method
    note: str


def interactions(usage: Usage, players: int) -> Iterator[str]:
    """The ways in which one player's goes may depend on another's. If none, they cannot."""
    if usage.rules.landing:
        yield "pieces meet"
    elif any(phrase.who != YOU for phrase in usage.effects):
        yield "effects fall on other players"
    if usage.holding:
        yield "one player frees another"
    tests = (phrase for phrase in usage.conditions if phrase.kind != "choice")
    if any(each.who != YOU or each.kind in ("leading", "behind", "last", "seat") for each in tests):
        yield "rules look at the other players"
    for each in usage.rules.counters:
        if not (each.supply is None or (each.returned and each.supply >= each.most * players)):
            yield f"the supply of {each.name} is shared"
    if (
        players > 2 and usage.asks_the_out
    ):  # which takes time, whereas a lone player's match is over
        yield "a player who is out finishes their go"


class Chains:
    """The chains of one game, with `player` in every seat. The `pilot` shows how far counts go."""

    def __init__(
        self,
        context: Context,
        players: int,
        player: Player,
        pace: Pace,
        budget: Budget,
        pilot: Sample,
    ) -> None:
        self._context, self._usage, self._rules = context, context.usage, context.rules
        self._players, self._player, self._pace, self._pilot = players, player, pace, pilot
        self._room = budget.by_effort(90_000, 900_000, limits.SCRIPT_STATES)
        self._budget, self._work = budget, budget.by_effort(*SPREAD_STEPS)
        self._seats: dict[tuple[bool, str], Seat | None] = {}

    def choose(self) -> Choice:
        """Solve the most trustworthy chain that there is room for."""
        players = self._players
        ways = listed(list(interactions(self._usage, players))) * (players > 1)
        if players > 1 and not ways and (race := self.seat_by_seat(simplified=False)):
            note = (
                "Players do not affect one another, so the table's figures follow exactly from "
                f"one player's chain, of {race.states:,} states."
            )
            return Choice(race, "exact", note)
        if (ways or players == 1) and (table := self.whole_table()):
            whose = "the one player's" if players == 1 else "the whole table's"
            note = f"The chain is {whose}, of {table.states:,} states, and is solved exactly."
            return Choice(table, "exact", note)
        why = "An exact chain is too large, or its matches too long, to solve at this effort"
        if ways:
            why = f"Players interact ({ways}), and the whole table's chain is beyond this effort"
        race = self.seat_by_seat(simplified=True) if players > 1 else None
        if race is None or race.race.wins.sum() < _USEFUL:
            return Choice(None, "approximate", f"{why}. The figures come from matches alone.")
        note = (
            f"{why}. The chain shown is one player's, of {race.states:,} states, against the "
            "table's rates, as if no player affected another and no supply ran out."
        )
        return Choice(race, "approximate", note)

    def whole_table(self) -> WholeTable | None:
        """The whole table's chain, if it fits."""
        rules = with_counters(self._rules, self._if_it_matters)
        machine = self._machine(
            Context(Usage(rules), table_of_one=self._players == 1, in_the_open=True), self._players
        )
        machine = replace(machine, watched=("player", "square"))
        ceilings = self._ceilings(machine, *machine.watched)
        room = self._room_alone if self._players == 1 else self._room
        if explored := explore(machine, room, ceilings=ceilings):
            with suppress(UnsolvedError):
                table = WholeTable(self._context, machine, explored, self._pace, self._budget)
                return table if table.overflow < NEGLIGIBLE else None
        return None

    def seat_by_seat(self, *, simplified: bool) -> SeatBySeat | None:
        """Each player's own chain, if they fit. Unless simplified, players must not interact."""
        # Rounds are played out one by one, which a long board cannot afford past the cap on turns.
        long_board = self._rules.layout.length * limits.TURNS > self._work / 8
        if long_board and (self._pilot.ends.registers[memory.PC] >= 0).all():
            return None
        seats = []
        for number in range(self._players):
            if not (seat := self._seat(number, simplified=simplified)):
                return None
            seats.append(seat)
        with suppress(UnsolvedError):
            race = SeatBySeat(self._context, seats, self._work / (10 if simplified else 1))
            return race if simplified or race.overflow < NEGLIGIBLE else None
        return None

    def rounds_to_finish(self) -> Floats | None:
        """By square, a lone player's mean rounds to the finish, in the simplified game."""
        rules = self._rules
        plain_race = rules.is_race and not (rules.target or rules.laps or rules.rounds)
        if plain_race and (seat := self._seat(0, simplified=True)):
            with suppress(UnsolvedError):
                return seat.rounds_to_finish(_USEFUL)
        return None

    def _seat(self, number: int, *, simplified: bool) -> Seat | None:
        """One player with this seat's start, and a listener who has the table's habits.

        Simplified, no square holds a piece, and nobody gathers more than was ever seen at a table.
        """

        def own(counter: Counter) -> Counter:
            most = counter.most
            if simplified and counter != self._rules.ranked_by:
                most = min(most, int(self._pilot.all[self._context.name(counter)].max()))
            counter = replace(counter, start=counter.start[: number + 1][-1:], most=most)
            return replace(counter, supply=None)

        rules: TrackRules = with_counters(with_counters(self._rules, self._if_it_matters), own)
        rules = replace(rules, start=rules.start[: number + 1][-1:])
        key = simplified, repr((rules.start, rules.counters))
        if key not in self._seats:
            usage = Usage(rules)
            usage.holding.clear()
            context = Context(usage, table_of_one=True, one_seat=True)
            machine = self._machine(context, 1)
            names = ["square", "laps", "misses", "round_number"]
            names += map(context.name, self._usage.counters_that_matter)
            watched = tuple(name for name in names if name in machine.program.draft.variables)
            machine = replace(machine, watched=watched)
            room = self._room // 10 if simplified else self._room_alone
            ceilings = self._ceilings(machine, *watched)
            explored = explore(machine, room, ceilings=ceilings, stops=memory.AT_ROUNDS)
            self._seats[key] = Seat(context, machine, explored, self._pace) if explored else None
        return self._seats[key]

    def _machine(self, context: Context, players: int) -> Machine:
        machine = machine_for(context, written_for(context, usual_hold(self._usage)), players)
        return replace(machine, seats=(self._player,) * players)

    def _if_it_matters(self, counter: Counter) -> Counter:
        """A counter that nothing reads would only add states."""
        matters = counter in self._usage.counters_that_matter
        return counter if matters else replace(counter, start=[0], most=0)

    @property
    def _room_alone(self) -> int:
        """One player's states grow only in step with the board, so a long one gets more room."""
        by_board = _ROOM_FOR_A_SQUARE * self._rules.layout.length
        return min(max(self._room, by_board), limits.SCRIPT_STATES)

    def _ceilings(self, machine: Machine, *noted: str) -> Mapping[str, int]:
        variables = machine.program.draft.variables
        unbounded = {name: most for name, most in self._far_beyond.items() if name in variables}
        return dict.fromkeys(noted, MOST) | unbounded

    @cached_property
    def _far_beyond(self) -> dict[str, int]:
        """What the rules leave unbounded is followed to far beyond the most seen in play."""
        highest: dict[str, Ints] = {name: self._pilot.all[name] for name in self._context.unbounded}
        return {name: min(5 * int(seen.max()) + 30, MOST) for name, seen in highest.items()}

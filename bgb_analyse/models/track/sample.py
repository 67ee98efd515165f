"""Real matches of a track game, followed move by move, for what no chain gives exactly."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.analysis.story import Which
from bgb_analyse.common.arrays import Flags, Floats, Ints
from bgb_analyse.language.instructions import Op
from bgb_analyse.machine import memory
from bgb_analyse.machine.following import follow
from bgb_analyse.machine.machine import Machine
from bgb_analyse.models.track.writing.context import Context

_REGISTERS = (
    *(memory.PC, memory.STILL_IN, memory.WINNERS, memory.ROUNDS, memory.OPTIONS, memory.ANSWER),
    *(memory.LIES, memory.THROWS, memory.DECISIONS, memory.SECONDS),
)


@dataclass(frozen=True)
class Moments:
    """Some stops of the machine: before each go, throw and choice, and at the end of a match."""

    context: Context
    match: Ints
    registers: Mapping[int, Ints]
    values: Mapping[str, Ints]

    def __getitem__(self, variable: str) -> Ints:
        """`[moment, seat]`, and 0 where the game has no such thing."""
        return self.values.get(variable, 0 * self.values["square"]).clip(0)

    def only(self, chosen: Any) -> "Moments":
        """Some of them."""
        registers = {address: each[chosen] for address, each in self.registers.items()}
        values = {name: each[chosen] for name, each in self.values.items()}
        return Moments(self.context, self.match[chosen], registers, values)

    @property
    def rounds(self) -> Ints:
        return self.registers[memory.ROUNDS]

    @property
    def mover(self) -> Ints:
        return self["player"][:, 0]

    @property
    def is_in(self) -> Ints:
        """`[moment, seat]`"""
        return self._by_seat(memory.STILL_IN)

    @property
    def shares(self) -> Floats:
        """`[moment, seat]`: its share of the win, if the match is over."""
        won = self._by_seat(memory.WINNERS)
        return np.asarray(won / won.sum(axis=1, keepdims=True).clip(1))

    @property
    def standings(self) -> Ints:
        """`[moment, seat]`: squares travelled, points or lives."""
        return self.context.standings(self.__getitem__)

    def square_of(self, seats: Ints) -> Ints:
        """Where one seat stands at each moment."""
        return self["square"][np.arange(len(seats)), seats]

    def _by_seat(self, address: int) -> Ints:
        return self.registers[address][:, None] >> np.arange(self["square"].shape[1]) & 1


class Sample:
    """The first of some matches, as many as have about `most` moments in all."""

    def __init__(
        self,
        context: Context,
        machine: Machine,
        matches: Iterable[Which],
        most: float = np.inf,
        stops: int = memory.AT_TURNS,
    ) -> None:
        counters = [context.name(counter) for counter in context.rules.counters]
        wanted = ["player", "target", "square", "laps", "misses", "total", *counters]
        wanted += [f"supply_of_{name}" for name in counters]
        names = [name for name in wanted if name in machine.program.draft.variables]
        boxed, columns = wanted[-len(counters) :] * bool(counters), np.array(_REGISTERS) - memory.PC
        registers, values = list[NDArray[Any]](), list[NDArray[Any]]()
        for match in follow(machine, matches, names, boxed=boxed, stops=stops):
            registers.append(match.registers.rows[:, columns].astype(np.int32))
            values.append(match.values.astype(np.int32))
            if (most := most - len(match.values)) < 0:
                break
        self.program = machine.script.assembled(tuple(names), telling=False)
        self.all = Moments(
            context,
            np.repeat(np.arange(len(values)), [len(each) for each in values]),
            dict(zip(_REGISTERS, np.concatenate(registers).T, strict=True)),
            dict(zip(names, np.concatenate(values).transpose(1, 0, 2), strict=True)),
        )

    @cached_property
    def is_last(self) -> Flags:
        """By moment: whether its match stops there."""
        return np.asarray(np.diff(self.all.match, append=-1) != 0)

    @cached_property
    def begins_go(self) -> Flags:
        """By moment."""
        return np.isin(self.all.registers[memory.PC], self.program.rows_of(Op.TURN)) & ~self.is_last

    @cached_property
    def goes(self) -> Moments:
        """The start of every go, in order."""
        return self.all.only(self.begins_go)

    @property
    def goes_of_the_won(self) -> Moments:
        """Those of the matches that somebody won."""
        return self.goes.only(self.wins[self.goes.match].any(axis=1))

    @cached_property
    def ends(self) -> Moments:
        """By match."""
        return self.all.only(self.is_last)

    @cached_property
    def wins(self) -> Floats:
        """`[match, seat]`"""
        return self.ends.shares

    def added(self, counts: NDArray[Any]) -> NDArray[Any]:
        """By moment: what the move made there adds to a running count."""
        return np.asarray(np.diff(counts, append=0) * ~self.is_last)

    def occupancy(self) -> Floats:
        """As a chain's `Solution` gives it."""
        squares, size = self.all.square_of(self.all.mover), self.all.context.rules.layout.length + 1
        amounts = self.begins_go, *map(self.added, self._clock.T)
        return np.array([np.bincount(squares, each, size) for each in amounts]) / len(self.wins)

    def waits(self) -> Ints:
        """`[wait, count of the clock]`, from the end of a go to the start of that seat's next."""
        goes, clock = self.goes, self._clock[self.begins_go]
        by_player = np.lexsort((goes.mover, goes.match))
        go, then = by_player[:-1], by_player[1:]
        same = (goes.match[go] == goes.match[then]) & (goes.mover[go] == goes.mover[then])
        return np.asarray(clock[then[same]] - clock[go[same] + 1])

    @property
    def _clock(self) -> Ints:
        return np.transpose([self.all.registers[memory.THROWS + at] for at in range(memory.CLOCK)])

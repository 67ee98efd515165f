"""Play a script's match with a person in one seat, and the usual players in the others.

The match is played again from its start for each position, on the program that tells it. Where
the others need the players' kernel, that plays the same moves so far, and says what they do next.
"""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property

import numpy as np

from bgb_analyse.analysis.seating import UNFINISHED, Choices, ending, unmarked
from bgb_analyse.analysis.story import MatchError, Position, Which
from bgb_analyse.common.chance import Streams, below, below_at_once
from bgb_analyse.language.instructions import HABIT
from bgb_analyse.machine import memory
from bgb_analyse.machine.interpreter import ASKING, NOTING
from bgb_analyse.machine.machine import resume, start
from bgb_analyse.machine.moves import TOO_MANY, weigh_habit
from bgb_analyse.machine.telling import last_moves
from bgb_analyse.machine.voice import Scene, Voice
from bgb_analyse.players.table import Player, Sitting, Table
from bgb_analyse.solve.graph import CHANCE

_BY_THE_DICE = TOO_MANY
"""An answer that is no throw's option, and so leaves the throw to the seed."""
_MOST_REMEMBERED = 200_000


class Host:
    """One table of players, at which a person may take any seat. Threads may share it."""

    def __init__(self, voice: Voice, seats: Sequence[Player], table: Table | None, aim: str):
        """With no `table`, the players are so plain that the machine plays for them."""
        self._voice, self._seats, self._table, self._aim = voice, seats, table, aim
        self._machine = replace(voice.machine, seats=() if table else tuple(seats))
        self._answers: dict[int, int] = {}
        """What the kernel chose, by a hash of the seed and all choices before. It saves time."""

    def position(self, seat: int, seed: int, choices: Sequence[int]) -> Position:
        """See `Game.sit`."""
        scene, is_over = self._play(seat, seed, choices, seat)
        told = scene.teller.told()
        seen = Position(unmarked(told.moves), tuple(self._voice.known(scene)))
        if not is_over:
            return replace(seen, **self._voice.ask(scene)._asdict())
        mem, players = scene.mem, self._machine.players
        claims = mem[memory.CLAIMED :][: 2 * players * self._machine.script.claims].tolist()
        outcome = ending(told.winners, players, told.side, self._aim)
        return replace(
            seen,
            ending=outcome if mem[memory.PC] < 0 else UNFINISHED,
            revealed=self._play(seat, seed, choices, None)[0].teller.told().moves,
            liars=tuple(zip(claims[::2], claims[1::2], strict=True)),
        )

    def _play(
        self, seat: int, seed: int, choices: Sequence[int], viewer: int | None
    ) -> tuple[Scene, bool]:
        """Up to the person's next choice, or to the end."""
        machine, own = self._machine, Choices(choices)
        mem, streams = machine.new_memory(memory.AT_MOVES | memory.AT_NOTES)
        scene = Scene(machine, mem, seat, self._voice.teller(mem, viewer))
        others = _Others(self._table, self._seats, seed, self._answers) if self._table else None
        start(mem, streams, seed, 0)
        try:
            with machine.blaming(mem, Which(seed)):
                while (status := resume(mem, machine.code, streams)) in (ASKING, NOTING):
                    if status == NOTING:
                        scene.teller.take_note()
                        continue
                    mover, options = mem.item(memory.MOVER), mem.item(memory.OPTIONS)
                    answer: int | None = None
                    if mover == seat and options > 1:
                        if (answer := own.next_among(options)) is None:
                            return scene, False
                        _spend_the_luck(scene, streams)
                    if others:
                        answer = others.answer(mover, options, answer)
                    mem[memory.ANSWER] = memory.AT_RANDOM if answer is None else answer
        except MatchError as error:
            if moves := last_moves(scene.teller.told()):
                error.details += (f"The last moves: {moves}",)
            raise
        own.check_all_used()
        return scene, True


class _Others:
    """Follows one match for the players' kernel, and asks it for their choices."""

    def __init__(
        self, table: Table, seats: Sequence[Player], seed: int, answers: dict[int, int]
    ) -> None:
        self._table, self._seats, self._seed, self._answers = table, seats, seed, answers
        self._moves: list[int] = []
        self._made, self._key = 0, seed

    def answer(self, mover: int, options: int, given: int | None) -> int:
        """The answer at this stop, where the person has `given` none."""
        if mover == CHANCE or options == 1:
            answer = _BY_THE_DICE if mover == CHANCE else 0
        else:
            given = self._answers.get(self._key) if given is None else given
            answer = self._ask() if given is None else given
            self._made, self._key = self._made + 1, hash((self._key, answer))
        self._moves.append(answer)
        return answer

    @cached_property
    def _sitting(self) -> Sitting:
        return self._table.sit(self._seats)

    def _ask(self) -> int:
        """The kernel plays a little further, as if the person were one of its players."""
        try:
            most = self._made + 2 * len(self._seats)
            chosen = self._sitting.choices_after(self._seed, self._moves, most)
        except MatchError as error:  # which the person may never come to
            chosen = list(error.which.choices)
            if len(chosen) <= self._made:
                raise
        if len(self._answers) > _MOST_REMEMBERED:
            self._answers.clear()
        key = self._key
        for answer in chosen[self._made :]:
            self._answers[key], key = answer, hash((key, answer))
        return chosen[self._made]


def _spend_the_luck(scene: Scene, streams: Streams) -> None:
    """Draw as the machine would for this choice, so that the others' draws are as in `play`."""
    mem, options = scene.mem, scene.mem.item(memory.OPTIONS)
    by_habit = mem[memory.HABITUAL] >> scene.seat & 1
    usual = weigh_habit(mem, scene.operand(HABIT), options) if by_habit else 0
    with np.errstate(over="ignore"):  # a stream wraps round
        if usual != 1:
            (below if usual else below_at_once)(streams, memory.WHIMS, options)

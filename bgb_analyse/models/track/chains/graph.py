"""List every state of a match, breadth first, by running the engine on each option.

A state is a match at a question or an ending, less all that has no bearing on what is to come.
The start of a go and its first question are one state.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common.kernels import compiled, inlined, kernel
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.board import as_cells, cells_of
from bgb_analyse.models.track.chains.relevance import live_counters, live_numbers
from bgb_analyse.models.track.engine import advance
from bgb_analyse.models.track.machine import Board, Floats, Ints, Match, Plans, Records, Setup
from bgb_analyse.models.track.odds import weigh
from bgb_analyse.models.track.program import Program

Small = NDArray[np.int32]

_FIELDS = ("at", "ending", "winners", "out", "mover", "other", "nominated")
_FLAGS = ("moved", "landed", "lapped", "again", "backwards")
_STEPS_PER_STATE = 14
_STATES_AT_A_TIME = 20_000


@dataclass(frozen=True)
class Positions:
    """Some cells of many matches."""

    cells: Ints
    """The columns of `board.as_cells` that are kept."""
    rows: NDArray[Any]

    def __getitem__(self, field: str) -> Ints:
        return self.at(cells_of(field))

    def at(self, cells: Ints) -> Ints:
        """`[match, ...]`: these cells, with 0 for any that is not kept."""
        kept = np.asarray(cells)[..., None] == self.cells
        return np.asarray(self.rows[:, kept.argmax(axis=-1)] * kept.any(axis=-1), np.int64)

    def counter(self, counter: int, players: int) -> Ints:
        """`[match, seat]`"""
        return self.at(cells_of("counters")[:players, counter])

    def standings(self, setup: Setup) -> Ints:
        """`[match, seat]`: squares travelled, points or lives."""
        laps = self.counter(codes.LAPS, setup.players) * (setup.ranked_by == codes.POSITION)
        return self.counter(setup.ranked_by, setup.players) + laps * setup.length

    @property
    def seats(self) -> int:
        """How many seats' counters are kept."""
        return int(np.isin(cells_of("counters")[:, codes.POSITION], self.cells).sum())

    def keeps(self, counter: int) -> bool:
        """Whether a counter is among the cells."""
        return bool(cells_of("counters")[0, counter] in self.cells)

    def only(self, chosen: Any) -> "Positions":
        """Some of the matches."""
        return Positions(self.cells, self.rows[chosen])


@dataclass(frozen=True)
class Graph:
    """States, from the opening, and the steps between them in order of their source."""

    board: Board
    states: Positions
    asked: Small
    """By state: the instruction of its question, or NONE at an ending."""
    squares: Small
    """By state: where the mover stands when it is asked."""
    sources: Small
    targets: Small
    chances: Floats
    rounds: Small
    """By step: the rounds that begin on the way."""

    @cached_property
    def endings(self) -> Ints:
        """By state: how the match stands. CAPPED marks a state past a ceiling."""
        return self.states["ending"]

    @cached_property
    def begins_go(self) -> NDArray[np.bool_]:
        """By state."""
        return np.asarray((self.states["at"] == 0) & (self.asked != codes.NONE))

    @cached_property
    def costs(self) -> dict[str, Floats]:
        """By state: what leaving it adds to `turns`, `seconds` and any `cards`."""
        code = self.board.code
        lengths = ["seconds", "cards"] if code["cards"].any() else ["seconds"]
        by_question = {name: np.append(code[name], 0.0)[self.asked] for name in lengths}
        return {"turns": self.begins_go.astype(float), **by_question}


def cells_that_matter(program: Program, plans: Plans, players: int) -> Ints:
    """The cells by which one go's start differs from another's."""
    limited = [program.rules.counter(c.name) for c in program.rules.counters if c.supply]
    parts = [
        *map(cells_of, ("out", "mover")),
        *([cells_of("rounds_begun")] if program.rules.rounds else []),
        cells_of("supply")[limited],
        cells_of("counters")[:players, live_counters(program, plans)],
    ]
    return np.concatenate([part.ravel() for part in parts])


def find(wanted: Ints, among: Ints) -> Ints:
    """For each row that is wanted, where it is among the others, or NONE."""
    mixers = np.random.default_rng(0).integers(-(2**62), 2**62, among.shape[1])
    known = among @ mixers
    order = known.argsort()
    found = order[np.searchsorted(known[order], wanted @ mixers).clip(max=len(order) - 1)]
    return np.where((among[found] == wanted).all(axis=1), found, codes.NONE)


class _States(NamedTuple):
    cells: Ints
    ceilings: Ints
    live: Ints
    rows: Small
    asked: Small
    squares: Small
    slots: Small
    """A hash table of each state's number plus 1."""


class _Steps(NamedTuple):
    sources: Small
    targets: Small
    chances: Floats
    rounds: Small


class _Scratch(NamedTuple):
    matches: Records
    cells: Ints
    odds: Floats
    counts: Ints
    """States left behind, states found and steps found."""


def explore(
    program: Program, board: Board, opening: Records, plans: Plans, ceilings: Ints, most: int
) -> Graph | None:
    """Give the graph, or `None` if it has over `most` states or too many steps for them.

    Counters and totals may have no bound, so a state is not followed once any cell of it passes
    its ceiling.
    """
    live = live_numbers(program)
    at_questions = np.bitwise_or.reduce(live[board.code["op"] <= codes.LAST_QUESTION])
    numbers = [n for n in range(codes.ONE + 1, codes.NUMBERS) if at_questions >> n & 1]
    within_go = np.array([*map(cells_of, _FIELDS + _FLAGS), *cells_of("numbers")[numbers]])
    cells = np.union1d(within_go, cells_that_matter(program, plans, board.setup.players))
    odds = np.zeros(max(codes.OUTCOMES, board.code["amount"][board.code["op"] == codes.DRAW].sum()))
    room, step_room = most + len(odds) + 1, most * _STEPS_PER_STATE + len(odds)
    rows, (asked, squares) = np.empty((room, len(cells)), np.int32), np.empty((2, room), np.int32)
    slots = np.zeros(2 << room.bit_length(), np.int32)
    states = _States(cells, ceilings[cells], live, rows, asked, squares, slots)
    sources, targets, rounds = np.empty((3, step_room), np.int32)
    steps = _Steps(sources, targets, np.empty(step_room), rounds)
    matches = opening.copy()
    scratch = _Scratch(matches, as_cells(matches)[0], odds, np.zeros(3, np.int64))
    while True:
        stop_if_abandoned()
        fits = _explore(board, plans, states, steps, scratch)
        done, found, taken = scratch.counts
        if not fits:
            return None
        if done == found:
            kept = Positions(cells, rows[:found])
            return Graph(board, kept, asked[:found], squares[:found], *(s[:taken] for s in steps))


@kernel
def _explore(board: Board, plans: Plans, states: _States, steps: _Steps, scratch: _Scratch) -> bool:
    """Follow some more states, and say whether there is still room."""
    match, counts, odds = scratch.matches[0], scratch.counts, scratch.odds
    if counts[1] == 0:
        _number(states, scratch)
    for _ in range(_STATES_AT_A_TIME):
        state = counts[0]
        if state == counts[1]:
            break
        if counts[1] + len(odds) >= len(states.asked) or counts[2] + len(odds) > len(steps.rounds):
            return False
        counts[0] += 1
        _load(states, scratch, state)
        states.asked[state], states.squares[state] = codes.NONE, 0
        if match.ending != codes.PLAYING:
            continue
        opens_with_question = False
        if match.at == 0:
            _answer(board, match, 0)
            opens_with_question = match.at != 0 and match.ending == codes.PLAYING
            if not opens_with_question:
                _load(states, scratch, state)
        states.asked[state] = match.at
        states.squares[state] = match.counters[match.mover, codes.POSITION]
        for option in range(weigh(board.setup, plans, match, board.code[match.at], odds)):
            if odds[option] > 0:
                _load(states, scratch, state)
                rounds_before, step = match.rounds_begun, counts[2]
                if opens_with_question:
                    _answer(board, match, 0)
                _answer(board, match, option)
                steps.sources[step], steps.targets[step] = state, _number(states, scratch)
                steps.chances[step] = odds[option]
                steps.rounds[step] = match.rounds_begun - rounds_before
                counts[2] += 1
    return True


@compiled
def _answer(board: Board, match: Match, option: int) -> None:
    advance(board, match, option)


@inlined
def _load(states: _States, scratch: _Scratch, state: int) -> None:
    for column in range(len(states.cells)):
        scratch.cells[states.cells[column]] = states.rows[state, column]


@inlined
def _number(states: _States, scratch: _Scratch) -> int:
    """The number of the state that the match is in, which may be a new one."""
    match, new = scratch.matches[0], scratch.counts[1]
    for number in range(codes.NUMBERS):
        match.numbers[number] *= states.live[match.at] >> number & 1
    for column in range(len(states.cells)):
        if scratch.cells[states.cells[column]] > states.ceilings[column]:
            match.ending = match.ending if match.ending != codes.PLAYING else codes.CAPPED
    mixed = 0
    for column in range(len(states.cells)):
        states.rows[new, column] = scratch.cells[states.cells[column]]
        mixed = mixed * 1_000_003 + states.rows[new, column]
    slot = ((mixed ^ mixed >> 29) * 0x2545F4914F6CDD1D >> 32) & (len(states.slots) - 1)
    while states.slots[slot]:
        known: int = states.slots[slot] - 1
        if _same(states.rows, known, new):
            return known
        slot = (slot + 1) & (len(states.slots) - 1)
    states.slots[slot] = scratch.counts[1] = new + 1
    return int(new)


@inlined
def _same(rows: Small, one: int, other: int) -> bool:
    differences = 0
    for column in range(rows.shape[1]):
        differences |= rows[one, column] ^ rows[other, column]
    return differences == 0

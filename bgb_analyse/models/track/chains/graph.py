"""List every state of a match, breadth first, by running the engine on each option.

A state is a match at a question or an ending, less all that has no bearing on what is to come.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Ints, Records
from bgb_analyse.common.kernels import inlined, kernel
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.track import codes
from bgb_analyse.models.track.board import as_cells, cells_of
from bgb_analyse.models.track.chains.relevance import live_counters, live_numbers
from bgb_analyse.models.track.engine import advance
from bgb_analyse.models.track.machine import Board, Match, Plans, Setup
from bgb_analyse.models.track.odds import weigh
from bgb_analyse.models.track.program import Program

Small = NDArray[np.int32]

_WITHIN_A_GO = (
    "at",
    "ending",
    "winners",
    "other",
    "nominated",
    "moved",
    "landed",
    "lapped",
    "again",
    "backwards",
)
_FOLLOWED, _FOUND, _TAKEN = range(3)
_STEPS_PER_STATE = 7
_STATES_AT_A_TIME = 20_000


@dataclass(frozen=True)
class Positions:
    """Some cells of many matches."""

    cells: Ints
    """The columns of `board.as_cells` that are kept."""
    rows: NDArray[Any]

    def __getitem__(self, field: str) -> Ints:
        return self.at(cells_of(field))

    def at(self, cells: NDArray[Any]) -> Ints:
        """`[match, ...]`: these cells, with 0 for any that is not kept."""
        kept = np.asarray(cells)[..., None] == self.cells
        return np.asarray(self.rows[:, kept.argmax(axis=-1)] * kept.any(axis=-1), np.int64)

    def counter(self, counter: int, players: int) -> Ints:
        """`[match, seat]`"""
        return self.at(cells_of("counters")[:players, counter])

    def movers_squares(self, players: int) -> Ints:
        """By match."""
        return self.counter(codes.POSITION, players)[np.arange(len(self.rows)), self["mover"]]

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
    asked: Ints
    """By state: the instruction of its question, or NONE at an ending."""
    squares: Ints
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

    def at_rest(self, state: int) -> Positions:
        """A match may be doomed long before it shows, so follow it to where it goes no further."""
        furthest = np.arange(len(self.asked))
        np.maximum.at(furthest, self.sources, self.targets)
        while furthest[state] != state:
            state = furthest[state]
        return self.states.only([state])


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


class _Search(NamedTuple):
    matches: Records
    memory: Ints
    """The one match in `matches`, as cells."""
    cells: Ints
    ceilings: Ints
    live: Ints
    odds: Floats
    rows: Small
    """By state."""
    slots: Small
    """A hash table of the states' numbers, but for the opening's 0."""
    steps: Small
    """Sources, targets and rounds."""
    chances: Floats
    counts: Ints


def explore(
    program: Program, board: Board, opening: Records, plans: Plans, ceilings: Ints, most: int
) -> Graph | None:
    """Give the graph, or `None` on finding over `most` states or too many steps for them.

    Counters and totals may have no bound, so a state is not followed once any cell of it passes
    its ceiling.
    """
    live, ops = live_numbers(program), board.code["op"]
    at_questions = np.bitwise_or.reduce(live[ops <= codes.LAST_QUESTION])
    numbers = [n for n in range(codes.ONE + 1, codes.NUMBERS) if at_questions >> n & 1]
    within_go = np.array([*map(cells_of, _WITHIN_A_GO), *cells_of("numbers")[numbers]])
    cells = np.union1d(within_go, cells_that_matter(program, plans, board.setup.players))
    odds = np.zeros(board.code["amount"][ops == codes.DRAW].max(initial=codes.OUTCOMES))
    rows = np.empty((most + len(odds), len(cells)), np.int32)
    slots = np.zeros(1 << (len(rows) * 3 // 2).bit_length(), np.int32)
    steps = np.empty((3, most * _STEPS_PER_STATE + len(odds)), np.int32)
    chances, matches, counts = np.empty(steps.shape[1]), opening.copy(), np.zeros(3, np.int64)
    search = _Search(
        matches,
        as_cells(matches)[0],
        cells,
        ceilings[cells],
        live,
        odds,
        rows,
        slots,
        steps,
        chances,
        counts,
    )
    rows[0], counts[_FOUND] = as_cells(opening)[0, cells], 1
    while counts[_FOLLOWED] < counts[_FOUND]:
        stop_if_abandoned()
        if not _explore(board, plans, search):
            return None
    found, taken = counts[_FOUND], counts[_TAKEN]
    graph = _joined(board, Positions(cells, rows[:found]), steps[:, :taken], chances[:taken])
    return graph if len(graph.asked) <= limits.CHAIN_STATES else None


def _joined(board: Board, states: Positions, steps: Small, chances: Floats) -> Graph:
    """Make one state of a go's start and its first question, where nothing else leads to that."""
    sources, targets, rounds = steps
    asked = np.where(states["ending"] == codes.PLAYING, states["at"], codes.NONE)
    opens = (asked == 0)[sources]
    opens[opens] = (asked > 0)[targets[opens]] & (np.bincount(targets) == 1)[targets[opens]]
    starts, questions = sources[opens], targets[opens]
    kept, shown = np.ones(len(asked), bool), np.arange(len(asked))
    kept[starts], shown[questions] = False, starts
    number = np.cumsum(kept, dtype=np.int32) - 1
    number[starts] = number[questions]
    squares = states.movers_squares(board.setup.players)[kept]
    left = (number[sources[~opens]], number[targets[~opens]], chances[~opens], rounds[~opens])
    return Graph(board, states.only(shown[kept]), asked[kept], squares, *left)


@kernel
def _explore(board: Board, plans: Plans, search: _Search) -> bool:
    """Follow some more states, and say whether there is still room."""
    match, counts, odds = search.matches[0], search.counts, search.odds
    for state in range(counts[_FOLLOWED], counts[_FOLLOWED] + _STATES_AT_A_TIME):
        if state == counts[_FOUND]:
            break
        room = min(len(search.rows) - counts[_FOUND], len(search.chances) - counts[_TAKEN])
        if room <= len(odds):
            return False
        counts[_FOLLOWED] += 1
        _load(search.rows, state, search.cells, search.memory)
        if match.ending != codes.PLAYING:
            continue
        for option in range(weigh(board.setup, plans, match, board.code[match.at], odds)):
            if odds[option] > 0:
                _load(search.rows, state, search.cells, search.memory)
                rounds_before, step = match.rounds_begun, counts[_TAKEN]
                advance(board, match, option)
                _tidy(match, search.live, search.memory, search.cells, search.ceilings)
                target = _number(
                    search.rows, counts[_FOUND], search.cells, search.memory, search.slots
                )
                search.steps[0, step], search.steps[1, step] = state, target
                search.steps[2, step] = match.rounds_begun - rounds_before
                search.chances[step] = odds[option]
                counts[_FOUND] = max(counts[_FOUND], target + 1)
                counts[_TAKEN] += 1
    return True


@inlined
def _load(rows: Small, state: int, cells: Ints, memory: Ints) -> None:
    for column in range(len(cells)):
        memory[cells[column]] = rows[state, column]


@inlined
def _tidy(match: Match, live: Ints, memory: Ints, cells: Ints, ceilings: Ints) -> None:
    for number in range(codes.NUMBERS):
        match.numbers[number] *= live[match.at] >> number & 1
    for column in range(len(cells)):
        if memory[cells[column]] > ceilings[column] and match.ending == codes.PLAYING:
            match.ending = codes.CAPPED


@inlined
def _number(rows: Small, new: int, cells: Ints, memory: Ints, slots: Small) -> int:
    """The number of the state that the match is in, which may be the new one."""
    mixed = 0
    for column in range(len(cells)):
        rows[new, column] = memory[cells[column]]
        mixed = mixed * 1_000_003 + rows[new, column]
    slot = ((mixed ^ mixed >> 29) * 0x2545F4914F6CDD1D >> 32) & (len(slots) - 1)
    while slots[slot] and not _same(rows, slots[slot], new):
        slot = (slot + 1) & (len(slots) - 1)
    if not slots[slot]:
        slots[slot] = 0 if _same(rows, 0, new) else new
    number: int = slots[slot]
    return number


@inlined
def _same(rows: Small, one: int, other: int) -> bool:
    differences = 0
    for column in range(rows.shape[1]):
        differences |= rows[one, column] ^ rows[other, column]
    return differences == 0

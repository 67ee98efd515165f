"""List every state of a script's game, breadth first, or find out soon that there are too many.

States are told apart by their fingerprints, so only those that wait to be expanded are kept.
Now and then it plays some matches: if too few of their states have been listed, for the room that
is used up, the whole will not fit.
"""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from bgb_analyse.analysis.story import MatchError, Which
from bgb_analyse.common import limits
from bgb_analyse.common.arrays import Floats, Ints
from bgb_analyse.common.chance import Streams
from bgb_analyse.common.kernels import inlined, kernel, pointer
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.language.instructions import LIVE, WIDTH
from bgb_analyse.language.mistakes import Mistake
from bgb_analyse.machine import memory
from bgb_analyse.machine.following import NO_SIZE, follow, size_of
from bgb_analyse.machine.interpreter import ASKING, CUT_OFF, OVER, run
from bgb_analyse.machine.machine import Machine
from bgb_analyse.machine.memory import (
    Memory,
    Rows,
    begin_match,
    fingerprint,
    mixed,
    pack,
    unpack,
)
from bgb_analyse.solve.graph import CHANCE, END, StateGraph

COUNTS = ("turns", "rounds", "throws", "decisions", "seconds", "claims", "lies", "moves")
"""As they lie in memory, before the tallies."""

OVERFLOWED = -3
"""The row of a state that is past a ceiling. It is an end, with no winner."""

_CHECKS = {0.01: 0.01, 0.05: 0.09, 0.15: 0.28, 0.4: 0.5}
"""With this share of the room used, the share of the states met that should be listed. Early states
are met the most, so it is the larger."""
_LIMITS = (Mistake.NUMBER_TOO_LARGE, Mistake.TOO_MANY_ITEMS, Mistake.TOO_MUCH_MEMORY)
_MOVES_FOR_A_STATE, _WORDS_FOR_A_STATE, _STEPS_FOR_A_STATE = 5, 16, 600
_LABELS = 1 << 14
_STEPS_AT_A_TIME = 2_000_000
_SAMPLED_MATCHES, _SAMPLED_STATES = 200, 20_000
_STATES, _EXPANDED, _MOVES, _HEAD, _TAIL, _STEPS, _OPTION, _PRUNES, _FULL = range(9)


class _Listing(NamedTuple):
    """The arrays of a `StateGraph`, and what it takes to fill them."""

    progress: Memory
    mover: NDArray[np.int8]
    winners: NDArray[np.int16]
    public: NDArray[np.bool_]
    first: Memory
    target: NDArray[np.int32]
    chance: Floats
    label: NDArray[np.int32]
    answer: NDArray[np.int32]
    seen: Memory
    counts: Memory
    """A hash table by label. The last column says that a row is in use."""
    keys: Memory
    table: NDArray[np.int32]
    """A hash table of states. State 0 is never in it, so 0 is an empty place."""
    came_from: NDArray[np.int32]
    """By state: the state and the option that first led to it."""
    queue: Memory
    """A ring of packed states, each after its length and its number of options."""
    noted: Memory
    """For each variable to note: its register, its ceiling, and whether it is watched."""
    notes: NDArray[np.int32]


@dataclass(frozen=True)
class Explored:
    """A game's graph, and the way between its states and the machine's."""

    graph: StateGraph
    keys: Memory
    came_from: NDArray[np.int32]
    answers: NDArray[np.int32]
    """By move: an answer that makes it. Equal outcomes of a throw are one move."""
    rows: NDArray[np.int32]
    """By state: the program's row, or else `ENDED`, `LOOPED` or `OVERFLOWED`."""
    notes: dict[str, NDArray[np.int32]]
    """By variable, `[state, seat]`: as `following` gives it, or `NO_SIZE` where it is dead."""

    def moves_to(self, state: int) -> list[int]:
        """The fewest moves that lead to a state."""
        return _moves_to(self.came_from, state)

    def states(self, keys: Memory) -> Ints:
        """The states that have these fingerprints."""
        return self._in_order[np.searchsorted(self.keys, keys, sorter=self._in_order)]

    @cached_property
    def _in_order(self) -> Ints:
        return np.argsort(self.keys)


def explore(
    machine: Machine,
    most_states: int = limits.SCRIPT_STATES,
    by_habit: bool = False,
    most_steps: float = np.inf,
    *,
    ceilings: Mapping[str, int] = {},
    stops: int = 0,
) -> Explored | None:
    """The graph, if it has room for no more than so many states.

    `by_habit` changes only the chances at choices, so the same graph serves the solver. A machine
    with `seats` lists only what they may do. The variables that have `ceilings` are noted.
    """
    listing, checks = _empty_listing(machine, most_states, ceilings), dict(_CHECKS)
    (mem, streams), progress = machine.new_memory(memory.AT_MOVES | stops), listing.progress
    mem[memory.HABITUAL] |= memory.HIDDEN * by_habit
    room = most_states * np.array([1, _MOVES_FOR_A_STATE, _STEPS_FOR_A_STATE])
    room[-1] = min(room[-1], most_steps)
    while progress[_EXPANDED] < progress[_STATES]:
        stop_if_abandoned()
        used = (progress[[_STATES, _MOVES, _STEPS]] / room).max()
        due = [checks.pop(share) for share in list(checks) if share < used]
        if progress[_FULL] or used > 1 or (due and _share_listed(machine, listing) < due[-1]):
            return None
        try:
            with machine.blaming(mem):
                _expand(mem, machine.code, streams, listing, progress[_STEPS] + _STEPS_AT_A_TIME)
        except MatchError as error:
            if mem[memory.MISTAKE] in _LIMITS:
                return None  # a stake that may double for ever has no end of states
            moves = _moves_to(listing.came_from, int(progress[_EXPANDED]))
            error.which = Which(moves=moves + [int(progress[_OPTION])] * bool(progress[_EXPANDED]))
            raise
    return _explored(machine, listing, ceilings)


def _empty_listing(machine: Machine, room: int, ceilings: Mapping[str, int]) -> _Listing:
    """Zeros take up no memory until they are written to."""
    moves, seen = room * _MOVES_FOR_A_STATE, machine.program.secretive and machine.players == 2
    variables = machine.program.draft.variables
    noted = [(variables[name], most, name in machine.watched) for name, most in ceilings.items()]
    listing = _Listing(
        np.zeros(_FULL + 1, np.int64),
        np.zeros(room, np.int8),
        np.zeros(room, np.int16),
        np.zeros(room, np.bool_),
        np.zeros(room + 1, np.int64),
        np.zeros(moves, np.int32),
        np.zeros(moves),
        np.zeros(moves, np.int32),
        np.zeros(moves, np.int32),
        np.zeros((moves * seen, 2), np.int64),
        np.zeros((_LABELS, len(COUNTS) + len(machine.script.tallies) + 1), np.int64),
        np.zeros((room, 2), np.int64),
        np.zeros(1 << (2 * room).bit_length(), np.int32),
        np.zeros((room, 2), np.int32),
        np.zeros(1 << (room * _WORDS_FOR_A_STATE).bit_length() - 1, np.int64),
        np.array(noted, np.int64).reshape(-1, 3),
        np.zeros((room, 1 + len(ceilings) * machine.players), np.int32),
    )
    listing.progress[_PRUNES] = bool(machine.seats)
    listing.progress[_STATES], listing.mover[0], listing.public[0] = 1, CHANCE, True
    return listing


def _moves_to(came_from: NDArray[np.int32], state: int) -> list[int]:
    moves = []
    while state:
        state, option = came_from[state].tolist()
        moves.append(option)
    return moves[-2::-1]


def _share_listed(machine: Machine, listing: _Listing) -> float:
    met: set[int] = set()
    for match in follow(machine, (Which(0, number) for number in range(_SAMPLED_MATCHES))):
        met.update(match.keys.tolist())
        if len(met) > _SAMPLED_STATES:
            break
    keys, listed = np.array(sorted(met)), listing.keys[: listing.progress[_STATES], 0]
    return float(
        (keys.take(np.searchsorted(keys, listed), mode="clip") == listed).sum() / len(keys)
    )


def _explored(machine: Machine, listing: _Listing, noted: Iterable[str]) -> Explored:
    states, moves = listing.progress[_STATES], listing.progress[_MOVES]
    used = listing.counts[:, -1].astype(bool)
    names = [*COUNTS, *machine.script.tallies]
    graph = StateGraph(
        machine.players,
        listing.mover[:states],
        listing.winners[:states],
        listing.public[:states],
        listing.first[: states + 1],
        listing.target[:moves],
        listing.chance[:moves],
        (used.cumsum(dtype=np.int32) - 1)[listing.label[:moves]],
        dict(zip(names, listing.counts[used].T.copy(), strict=False)),
        listing.seen[:moves].view(np.uint64),
    )
    keys = listing.keys[:states, 0].copy()
    rows, values = listing.notes[:states, 0], listing.notes[:states, 1:]
    notes = {
        name: values[:, at * machine.players :][:, : machine.players]
        for at, name in enumerate(noted)
    }
    return Explored(graph, keys, listing.came_from[:states], listing.answer[:moves], rows, notes)


@kernel
def _expand(whole: Memory, rows: Rows, dice: Streams, listing: _Listing, until: int) -> None:
    """Try every option of the waiting states, until so many steps have been taken."""
    mem, code, streams = pointer(whole), pointer(rows), pointer(dice)
    progress, queue, ring = listing.progress, listing.queue, len(listing.queue) - 1
    while progress[_EXPANDED] < progress[_STATES] and progress[_STEPS] < until:
        state, head = progress[_EXPANDED], progress[_HEAD]
        words, options = (queue[head & ring], queue[head + 1 & ring]) if state else (0, 1)
        if progress[_MOVES] + options > len(listing.target):
            progress[_FULL] = True
        while progress[_OPTION] < options and progress[_STEPS] < until and not progress[_FULL]:
            begin_match(mem)
            mem[memory.WAYS], mem[memory.ALL_WAYS] = 1, options
            if state:
                for index in range(words):
                    mem[memory.STATE + index] = queue[head + 2 + index & ring]
                unpack(mem, code, memory.STATE + words)
                mem[memory.ANSWER] = progress[_OPTION]
            status = run(mem, code, streams)
            if mem[memory.WAYS] or not progress[_PRUNES]:
                _add_move(mem, listing, _state_reached(mem, code, listing, status))
            progress[_STEPS] += mem[memory.STEPS] + words
            progress[_OPTION] += 1
        if progress[_OPTION] < options or progress[_FULL]:
            return
        progress[_HEAD] += words + 2 if state else 0
        progress[_EXPANDED], progress[_OPTION] = state + 1, 0
        listing.first[state + 1] = progress[_MOVES]


@inlined
def _take_notes(mem: Memory, code: Rows, listing: _Listing, state: int) -> bool:
    """Say whether the state is within its ceilings."""
    row, seats = mem[memory.PC], mem[memory.SEATS]
    live = memory.LIVE_LISTS + code[max(row, 0) * WIDTH + LIVE]
    for column in range(len(listing.noted)):
        register, is_live = listing.noted[column, 0], listing.noted[column, 2] != 0
        for at in range(live + 1, live + 1 + mem[live] * (mem[memory.PC] >= 0)):
            is_live |= mem[at] == register
        for seat in range(seats):
            value = size_of(mem, mem[register], seat) if is_live else NO_SIZE
            listing.notes[state, 1 + column * seats + seat] = value
            row = OVERFLOWED if value > listing.noted[column, 1] else row
    listing.notes[state, 0] = row
    return bool(row != OVERFLOWED)


@inlined
def _state_reached(mem: Memory, code: Rows, listing: _Listing, status: int) -> int:
    progress, table, queue = listing.progress, listing.table, listing.queue
    end = pack(mem, code)
    key, other_key = fingerprint(mem, end)
    place, words = key & len(table) - 1, end - memory.STATE
    while table[place]:
        state = table[place]
        if listing.keys[state, 0] == key and listing.keys[state, 1] == other_key:
            return int(state)
        place = place + 1 & len(table) - 1
    new, tail, ring = progress[_STATES], progress[_TAIL], len(queue) - 1
    if status == CUT_OFF or new == len(listing.mover) or tail + words + 2 - progress[_HEAD] > ring:
        progress[_FULL] = True
        return 0
    if not _take_notes(mem, code, listing, new):
        status = OVER
    table[place], listing.keys[new, 0], listing.keys[new, 1] = new, key, other_key
    listing.came_from[new, 0], listing.came_from[new, 1] = progress[_EXPANDED], progress[_OPTION]
    listing.mover[new] = mem[memory.MOVER] if status == ASKING else END
    listing.winners[new] = mem[memory.WINNERS]
    queue[tail & ring], queue[tail + 1 & ring] = words, mem[memory.OPTIONS] * (status == ASKING)
    hidden = 0
    for index in range(words):
        queue[tail + 2 + index & ring] = mem[memory.STATE + index]
        hidden |= mem[memory.STATE + index]
    listing.public[new] = not hidden & memory.HIDDEN
    progress[_STATES], progress[_TAIL] = new + 1, tail + words + 2
    return int(new)


@inlined
def _add_move(mem: Memory, listing: _Listing, target: int) -> None:
    progress, label = listing.progress, _label(mem, listing)
    move, state = progress[_MOVES], progress[_EXPANDED]
    # Drawing one of several equal cards is one outcome.
    again = move > listing.first[state] and listing.mover[state] == CHANCE
    again = again and listing.target[move - 1] == target and listing.label[move - 1] == label
    for seat in range(2 if len(listing.seen) else 0):
        listing.seen[move, seat] = mem[memory.SEEN + seat]
        again = again and listing.seen[move - 1, seat] == mem[memory.SEEN + seat]
    move -= again
    listing.target[move], listing.label[move], progress[_MOVES] = target, label, move + 1
    listing.answer[move] = progress[_OPTION]
    listing.chance[move] += mem[memory.WAYS] / mem[memory.ALL_WAYS]


@inlined
def _label(mem: Memory, listing: _Listing) -> int:
    counts, width, label = listing.counts, listing.counts.shape[1] - 1, 0
    for index in range(width):
        label = 31 * label + mem[memory.TURNS + index]
    label = mixed(0, label)
    for _ in range(100):
        label, same = label + 1 & _LABELS - 1, True
        for index in range(width):
            if not counts[label, width]:
                counts[label, index] = mem[memory.TURNS + index]
            same = same and counts[label, index] == mem[memory.TURNS + index]
        if same:
            counts[label, width] = 1
            return label
    listing.progress[_FULL] = True
    return 0

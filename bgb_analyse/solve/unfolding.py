"""Unfold the state graph of a game for two into stages.

The roots are the public states. Between them every history is followed on its own, and a seat's
choice is named by its key. In a graph with views the key is that of the view, and a seat that
forgets within a stage is refused.

A stage with too many histories is unfolded in part. There a seat may be held to a *menu*, a sorted
array of slot keys. At a choice with nothing on the menu it makes its last allowed move, which in a
game of rising claims is the call that ends the stage.
"""

from typing import NamedTuple

import numpy as np

from bgb_analyse.common.arrays import Flags, Floats, Ints, Records
from bgb_analyse.common.kernels import compiled, inlined, kernel
from bgb_analyse.solve.graph import CHANCE, END, StateGraph, barred_moves, last_first
from bgb_analyse.solve.solution import (
    Keys,
    TooMuchHiddenError,
    UnsolvableGameError,
    bisect,
    choice_key,
    key_after,
    mix,
    root_key,
)
from bgb_analyse.solve.stages import COUNTED, NO_MOVE, Stages
from bgb_analyse.solve.views import view_keys

_INSIDE = -1
_ROOM = 6_000_000
"""Exits, and slots, of one unfolding. Memory is taken only as it is written to."""
_BUCKETS = 2**20
_UNFOLDED, _NO_ROOM = -1, -2
_HISTORY = np.dtype(
    [("chance", "f8"), ("keys", "u8", 2), ("last", "i4", 2), ("counts", "i4", 3), ("state", "i4")]
)
_ENTRY = np.dtype([("key", "u8"), ("choice", "i4"), ("next", "i4")])
"""Of a hash table with chaining. Where a seat has only move k, its `choice` is `~k`."""


class Cut(NamedTuple):
    """A state graph and its roots."""

    mover: Ints
    first: Ints
    target: Ints
    chance: Floats
    seen: Keys
    view_key: Keys
    """By state, if the graph has views: the key of its choice."""
    counts: Flags
    """`[move, k]`: whether it is one of `COUNTED[k]`. The last may be left out."""
    lie: Flags
    place: Ints
    """By state, or `_INSIDE`. Roots of stages that are just alike share one."""
    root: Ints
    """By stage: a state."""
    histories: Floats
    """By stage: how many exits it has when it is unfolded in full."""
    shares: Floats


def cut_at_public_states(graph: StateGraph) -> Cut:
    """Find the stages and measure them, without unfolding any."""
    states, sources = len(graph.mover), graph.sources
    inside = ~graph.public & (graph.mover != END)
    inside[0] = False
    hidden = inside[graph.target]
    order, loops = last_first(sources[hidden], graph.target[hidden], states)
    if len(loops) <= states or (sources == graph.target)[hidden].any():
        raise UnsolvableGameError(
            "play can go round in a circle while a hand or other secret stays hidden"
        )
    moves = graph.mover, graph.first, graph.target, graph.chance, graph.seen, view_keys(graph)
    place = np.where(inside, _INSIDE, 0).astype(np.int32)
    counts = np.column_stack([graph.adds_to(name) for name in COUNTED if name in graph.counts])
    lies = counts, graph.adds_to("lies")
    cut = Cut(*moves, *lies, place, np.zeros(0, np.int32), np.zeros(states), graph.shares)
    shape = np.zeros(states, np.uint64)
    _measure(cut, order, graph.chance.view(np.uint64), shape)

    roots = last_first(sources, graph.target, states)[0][::-1]
    roots = roots[~inside[roots] & (graph.mover[roots] != END)]
    _, first_alike, kind = np.unique(shape[roots], return_index=True, return_inverse=True)
    kept = np.sort(first_alike)
    place[roots] = np.searchsorted(kept, first_alike[kind])
    place[graph.ends] = len(kept) + np.arange(len(graph.ends))
    return cut._replace(root=roots[kept], histories=cut.histories[roots[kept]])


def unfold_in_full(cut: Cut, honest_seat: int | None = None) -> tuple[Stages, Keys]:
    """As `unfold`, with nobody held to a menu."""
    return unfold(cut, honest_seat, np.zeros((len(cut.root), 2), bool), np.zeros(0, np.uint64))


def unfold(cut: Cut, honest_seat: int | None, held: Flags, menu: Keys) -> tuple[Stages, Keys]:
    """The stages, and the key of each slot. `held[stage, seat]` says who must keep to the menu."""
    first_choice, first_exit = np.zeros((2, len(cut.root) + 1), np.int32)
    seat, before, first_slot, place, option = np.empty((5, _ROOM), np.int32)
    last, counts = (np.empty((_ROOM, width), np.int32) for width in (2, cut.counts.shape[1]))
    lie, chance, keys = np.zeros(_ROOM, bool), np.empty(_ROOM), np.zeros(_ROOM, np.uint64)
    first_slot[0] = NO_MOVE + 1
    by_choice, by_exit = (seat, before, first_slot, lie), (place, chance, last, counts)
    stages = Stages(first_choice, first_exit, *by_choice, *by_exit, cut.shares)
    barred = barred_moves(cut.mover, cut.first, cut.lie, honest_seat)
    table = np.zeros(_BUCKETS, np.int32), np.empty(_ROOM, _ENTRY)
    waiting = np.empty(_ROOM + len(barred) + 2, _HISTORY)
    work = _Work(held, menu, barred, keys, option, *table, waiting)
    outcome = _unfold(cut, stages, work, _ROOM - np.diff(cut.first).max() - 1)
    if outcome == _NO_ROOM:
        raise TooMuchHiddenError
    if outcome != _UNFOLDED:
        raise UnsolvableGameError(
            "a seat forgets something that it saw or did while a secret was still in play, and "
            "the solver needs perfect recall",
            outcome,
        )
    choices, exits, slots = first_choice[-1], first_exit[-1], first_slot[first_choice[-1]]
    by_choice = seat[:choices], before[:choices], first_slot[: choices + 1], lie[:slots]
    by_exit = place[:exits], chance[:exits], last[:exits], counts[:exits]
    return Stages(first_choice, first_exit, *by_choice, *by_exit, cut.shares), keys[:slots]


class _Work(NamedTuple):
    held: Flags
    menu: Keys
    barred: Flags
    """By move."""
    keys: Keys
    option: Ints
    """By slot: the number of its move."""
    buckets: Ints
    """The latest entry of each. Entry 0 is none."""
    entries: Records
    waiting: Records
    """The history in hand, and above it those still to be extended."""


@kernel
def _measure(cut: Cut, order: Ints, chance_bits: Keys, shape: Keys) -> None:
    """By state: count the histories from it to the next roots, and hash all that they hold."""
    for state in order:
        key = mix(np.uint64(1), np.uint64(cut.mover[state] + 4))
        key = mix(key, cut.view_key[state]) if len(cut.view_key) else key
        for move in range(cut.first[state], cut.first[state + 1]):
            target = cut.target[move]
            inside = cut.place[target] == _INSIDE
            cut.histories[state] += cut.histories[target] if inside else 1
            key = mix(key, shape[target] if inside else np.uint64(target))
            for k in range(cut.counts.shape[1]):
                key = mix(key, np.uint64(cut.counts[move, k]))
            key = mix(mix(mix(key, chance_bits[move]), cut.seen[move, 0]), cut.seen[move, 1])
        shape[state] = key


@kernel
def _unfold(cut: Cut, stages: Stages, work: _Work, room: int) -> int:
    """Fill in the stages. Returns how that went, or a state at which a seat forgets.

    It goes depth first, which takes least room, or with views breadth first. The order decides
    which of several equilibria is found, and so the lengths at a plugin's perfect table.
    """
    entries = 1
    for stage in range(len(cut.root)):
        _begin(cut, stages, work, stage)
        waiting, done = 1, 0
        while waiting > done:
            slots = stages.first_slot[stages.first_choice[stage + 1]]
            if max(slots, entries, waiting, stages.first_exit[stage + 1]) > room:
                return _NO_ROOM
            work.waiting[0] = work.waiting[done + 1 if len(cut.view_key) else waiting]
            waiting, done = (waiting, done + 1) if len(cut.view_key) else (waiting - 1, 0)
            state = work.waiting[0]["state"]
            start, stop = cut.first[state], cut.first[state + 1]
            if cut.mover[state] != CHANCE:
                choice, entries = _look_up(cut, stages, work, stage, entries)
                if choice >= 0:
                    if stages.before[choice] != work.waiting[0]["last"][cut.mover[state]]:
                        return int(state)
                    for slot in range(stages.first_slot[choice], stages.first_slot[choice + 1]):
                        move = start + work.option[slot]
                        waiting = _extend(cut, stages, work, stage, move, slot, waiting)
                    continue
                start, stop = start + ~choice, start + ~choice + 1
            for move in range(start, stop):
                waiting = _extend(cut, stages, work, stage, move, NO_MOVE, waiting)
    return _UNFOLDED


@compiled
def _begin(cut: Cut, stages: Stages, work: _Work, stage: int) -> None:
    """Open an empty stage, with only its root waiting."""
    stages.first_choice[stage + 1] = stages.first_choice[stage]
    stages.first_exit[stage + 1] = stages.first_exit[stage]
    root = work.waiting[1]
    root["state"], root["chance"] = cut.root[stage], 1
    for seat in range(2):
        root["keys"][seat] = root_key(stage, seat)
        root["last"][seat] = NO_MOVE
    root["counts"][0] = root["counts"][1] = root["counts"][2] = 0


@inlined
def _extend(
    cut: Cut, stages: Stages, work: _Work, stage: int, move: int, slot: int, waiting: int
) -> int:
    """Make a move, which gives an exit or a longer history, and return how many now wait. A throw
    or a forced move has no slot."""
    now, then = work.waiting[0], work.waiting[waiting + 1]
    mover, target = cut.mover[now["state"]], cut.target[move]
    chance = now["chance"] * cut.chance[move] if mover == CHANCE else now["chance"]
    for k in range(cut.counts.shape[1]):
        then["counts"][k] = now["counts"][k] + cut.counts[move, k]
    for seat in range(2):
        then["last"][seat] = slot if seat == mover and slot != NO_MOVE else now["last"][seat]
    if cut.place[target] != _INSIDE:
        way_out = stages.first_exit[stage + 1]
        stages.place[way_out], stages.chance[way_out] = cut.place[target], chance
        stages.last[way_out, 0], stages.last[way_out, 1] = then["last"][0], then["last"][1]
        for k in range(cut.counts.shape[1]):
            stages.counts[way_out, k] = then["counts"][k]
        stages.first_exit[stage + 1] += 1
        return waiting
    then["state"], then["chance"] = target, chance
    option = move - cut.first[now["state"]]
    for seat in range(2):
        then["keys"][seat] = key_after(
            now["keys"][seat], cut.seen[move, seat], seat == mover, option, cut.mover[target]
        )
    return waiting + 1


@inlined
def _look_up(cut: Cut, stages: Stages, work: _Work, stage: int, entries: int) -> tuple[int, int]:
    """The choice of the history in hand, and how many entries the table then has."""
    now = work.waiting[0]
    state = now["state"]
    key = choice_key(now["keys"][cut.mover[state]], cut.first[state + 1] - cut.first[state])
    key = cut.view_key[state] if len(cut.view_key) else key
    bucket = key % np.uint64(_BUCKETS)
    index = work.buckets[bucket]
    while index and work.entries[index]["key"] != key:
        index = work.entries[index]["next"]
    if index:
        return work.entries[index]["choice"], entries
    entry = work.entries[entries]
    entry["key"], entry["next"] = key, work.buckets[bucket]
    entry["choice"], work.buckets[bucket] = _add_choice(cut, stages, work, stage, key), entries
    return entry["choice"], entries + 1


@compiled
def _add_choice(cut: Cut, stages: Stages, work: _Work, stage: int, key: np.uint64) -> int:
    """A new choice for the history in hand, or `~k` if move k is the only one open."""
    now, choice = work.waiting[0], stages.first_choice[stage + 1]
    seat, first = cut.mover[now["state"]], cut.first[now["state"]]
    held, slot, fallback = work.held[stage, seat], stages.first_slot[choice], 0
    item = bisect(work.menu, key) if held else len(work.menu)
    for option in range(cut.first[now["state"] + 1] - first):
        listed = item < len(work.menu) and work.menu[item] == key + np.uint64(option)
        item += listed
        if not work.barred[first + option]:
            fallback = option
            if listed or not held:
                work.option[slot], work.keys[slot] = option, key + np.uint64(option)
                stages.lie[slot] = cut.lie[first + option]
                slot += 1
    if slot - stages.first_slot[choice] < 2:
        return ~int(work.option[slot - 1] if slot > stages.first_slot[choice] else fallback)
    stages.seat[choice], stages.before[choice] = seat, now["last"][seat]
    stages.first_slot[choice + 1] = slot
    stages.first_choice[stage + 1] += 1
    return int(choice)

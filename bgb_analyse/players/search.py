"""Tree search for games with nothing hidden (PUCT, as in AlphaZero).

The policy says which moves to try first, and the critic values each new position, so no match is
played out. Throws are sampled from streams of the search's own: it cannot see the dice to come.
"""

from math import sqrt

import numpy as np

from bgb_analyse.common.arrays import Record
from bgb_analyse.common.chance import Streams, start_streams, uniform
from bgb_analyse.common.kernels import compiled, inlined, pointer
from bgb_analyse.machine import memory
from bgb_analyse.machine.interpreter import ASKING
from bgb_analyse.machine.machine import Resume, checked
from bgb_analyse.machine.memory import (
    ANSWER,
    MOVER,
    OPTIONS,
    STATE,
    STOPS,
    Memory,
    Rows,
    begin_match,
    fingerprint,
    pack,
    unpack,
)
from bgb_analyse.machine.moves import offer_again
from bgb_analyse.players.deciding import EDGES, NODES, judge, weigh
from bgb_analyse.players.learning import note_winners
from bgb_analyse.players.menu import sort_options
from bgb_analyse.players.view import Hints, player_in_hand
from bgb_analyse.solve.graph import CHANCE

_CURIOSITY = 0.6
_EVEN_SHARE = 0.2
"""Of the policy's chances, so that a move which it has written off is still tried."""
_DECISIVENESS = 6


@compiled
def search(
    resume: Resume,
    mem: Memory,
    streams: Streams,
    spare: Memory,
    own_streams: Streams,
    rows: Rows,
    hints: Hints,
    mind: Record,
    seat: Record,
    desk: Record,
) -> None:
    """Leave the chance of each option in `desk.weights`, which go by how often each was tried."""
    code, tree, options = pointer(rows), desk.tree, mem[OPTIONS]
    end = pack(mem, code)
    start_streams(own_streams, int(uniform(streams, memory.WHIMS) * 2.0**52), 0)
    tree.nodes = tree.edges = 0
    for _ in range(seat.looks_ahead):
        begin_match(pointer(spare))
        for at in range(STATE, end):
            spare[at] = mem[at]
        unpack(pointer(spare), code, end)
        _simulate(resume, spare, own_streams, rows, hints, mind, seat, desk)
        desk.work += spare[memory.STEPS]
    unpack(mem, code, end)
    offer_again(mem, code)
    sort_options(mem, code, mind, desk.table, desk.choice)
    total = 0.0
    for option in range(options):
        total += tree.edge[option].visits ** _DECISIVENESS
    for option in range(options):
        desk.weights[option] = tree.edge[option].visits ** _DECISIVENESS / total


@inlined
def _simulate(
    resume: Resume,
    words: Memory,
    streams: Streams,
    rows: Rows,
    hints: Hints,
    mind: Record,
    seat: Record,
    desk: Record,
) -> None:
    """Go down the tree to a new position, and credit each move on the way with its value."""
    mem, code, tree, depth, fresh = pointer(words), pointer(rows), desk.tree, 0, False
    result = desk.lesson.steps[0]
    while True:
        mem[STOPS] = memory.AT_CHOICES | memory.AT_THROWS * fresh
        if checked(resume(words, rows, streams)) != ASKING:
            note_winners(mem, result)
            break
        node = -1 if mem[MOVER] == CHANCE else _node(mem, code, desk)
        if node < 0 or node == tree.nodes or depth == NODES:
            # A move's first value is taken before any throw, and so owes nothing to luck.
            viewer = player_in_hand(mem, code) if mem[MOVER] == CHANCE else mem[MOVER]
            if node == tree.nodes:
                _expand(mem, code, hints, mind, seat, desk)
            judge(mem, code, hints, mind, desk, viewer)
            break
        edge = _best_edge(tree, node, mem[OPTIONS])
        tree.path[depth, 0], tree.path[depth, 1], depth = edge, mem[MOVER], depth + 1
        mem[ANSWER], fresh = edge - tree.first[node], not tree.edge[edge].visits
    for index in range(depth):
        tree.edge[tree.path[index, 0]].visits += 1
        tree.edge[tree.path[index, 0]].wins += result.chances[tree.path[index, 1]]


@inlined
def _node(mem: Memory, code: Rows, desk: Record) -> int:
    """The position's node, the next new one, or -1 if there is no room for that."""
    tree, end = desk.tree, pack(mem, code)
    key = fingerprint(mem, end)[0]
    unpack(mem, code, end)
    offer_again(mem, code)
    desk.work += 100 + 2 * (end - STATE) + tree.nodes // 4
    for node in range(tree.nodes):
        if tree.keys[node] == key:
            return node
    tree.keys[tree.nodes] = key
    return int(tree.nodes) if tree.nodes + 1 < NODES and tree.edges + mem[OPTIONS] <= EDGES else -1


@inlined
def _expand(
    mem: Memory, code: Rows, hints: Hints, mind: Record, seat: Record, desk: Record
) -> None:
    tree, options = desk.tree, mem[OPTIONS]
    sort_options(mem, code, mind, desk.table, desk.choice)
    weigh(mem, code, hints, mind, seat, desk)
    for option in range(options):
        edge, chance = tree.edge[tree.edges + option], desk.weights[option]
        edge.prior = (1 - _EVEN_SHARE) * chance + _EVEN_SHARE / options if chance else 0
        edge.visits = edge.wins = 0
    tree.first[tree.nodes] = tree.edges
    tree.nodes, tree.edges = tree.nodes + 1, tree.edges + options


@inlined
def _best_edge(tree: Record, node: int, options: int) -> int:
    """A move that is yet untried counts as the mean of those that were."""
    edges, visits, wins = range(tree.first[node], tree.first[node] + options), 1e-9, 0.0
    for index in edges:
        visits, wins = visits + tree.edge[index].visits, wins + tree.edge[index].wins
    best, most = 0, -np.inf
    for index in edges:
        edge = tree.edge[index]
        bid = edge.wins / edge.visits if edge.visits else wins / visits
        bid += _CURIOSITY * edge.prior * sqrt(visits + 1) / (1 + edge.visits)
        if edge.prior and bid > most:
            best, most = index, bid
    return best

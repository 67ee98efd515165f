"""List every state of a plugin's game into a `StateGraph`, as the solvers take it."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from bgb_analyse.common.arrays import Floats
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.plugin.playing import Player
from bgb_analyse.models.plugin.referee import Node, Referee, View
from bgb_analyse.solve.graph import CHANCE, END, StateGraph

_CHECKED_TWICE = 200
_COUNTS = ("turns", "throws", "decisions", "claims", "lies", "false", "seconds")


class Listing:
    """A graph, and the way between its states and the plugin's. Choices in it go evenly."""

    def __init__(self, nodes: Sequence[Node], players: int) -> None:
        self.nodes = nodes
        self._first = [0, *accumulate(len(node.following) for node in nodes)]
        self._states: dict[View, int] = {}
        """The first that gives each view."""
        labels: dict[tuple[bool, ...], int] = {}
        label = [labels.setdefault(each, len(labels)) for node in nodes for each in _counts(node)]
        view = [self._first_alike(node) for node in nodes]
        chances = (node.odds or [1 / len(node.moves) for _ in node.moves] for node in nodes)
        self.graph = StateGraph(
            players,
            np.array([_mover(node) for node in nodes], np.int8),
            np.array([_winners(node) for node in nodes], np.int16),
            public=np.zeros(len(nodes), bool),  # only the solvers need it, and it is costly
            first=np.array(self._first),
            target=np.array([other.index for node in nodes for other in node.following], np.int32),
            chance=np.array([chance for each in chances for chance in each]),
            label=np.array(label, np.int32),
            counts=dict(zip(_COUNTS, np.array([*labels], np.int64).T, strict=True)),
            seen=np.zeros((len(label), 2), np.uint64),
            view=np.array(view, np.int32),
        )
        # Matches stop as soon as they are stuck, which spares them the whole cap on turns.
        for index in self.graph.chain(self.graph.chance).trapped.nonzero()[0].tolist():
            nodes[index].shares = (0.0,) * players

    def played_by(self, player: Player, graph: StateGraph) -> StateGraph:
        """The graph with this player's chances at every choice."""
        odds = {view: player.odds(view) for view in self._states}
        chances = (odds[node.view] if node.view else node.odds for node in self.nodes)
        return replace(graph, chance=np.array([chance for each in chances for chance in each]))

    def player(self, chances: Floats) -> Player:
        """Plays by these chances by move. Where they are all 0, makes the first honest move."""

        def odds(view: View) -> tuple[float, ...]:
            first = self._first[self._states[view]]
            planned = tuple(chances[first : first + len(view.moves)].tolist())
            if any(planned):
                return planned
            made = view.allowed(honest=True)[0]
            return tuple(float(move == made) for move in range(len(planned)))

        return Player(odds)

    def _first_alike(self, node: Node) -> int:
        first = self._states.setdefault(node.view, node.index) if node.view else node.index
        # What a seat knows does not matter when its move is forced.
        return first if len(node.moves) > 1 else node.index


def list_states(referee: Referee, most_moves: int) -> Listing | None:
    """The listing, or `None` as soon as it passes so many moves, or half as many states."""
    referee.most_views = most_moves // 2 + 1
    start = referee.node(referee.start())
    nodes = [Node(start.state, odds=(1.0,), following=[start], index=0), start]
    by_state, moves = {start.state: start}, 0
    for index, node in enumerate(nodes):
        if not index:
            continue  # a graph opens with a throw of one outcome, which is not the plugin's
        stop_if_abandoned()
        moves += len(node.moves)
        if max(moves, 2 * len(by_state)) > most_moves:
            return None
        if index <= _CHECKED_TWICE:
            referee.check_steady(node)
        following = []
        for move in range(len(node.moves)):
            state = referee.after(node, move)
            if not (other := by_state.get(state)):
                other = by_state[state] = referee.node(state)
                nodes.append(other)
            following.append(other)
        node.index, node.following = index, following
    return Listing(nodes, referee.players)


def _mover(node: Node) -> int:
    return node.seat if node.view else CHANCE if node.odds else END


def _winners(node: Node) -> int:
    return sum(1 << seat for seat, share in enumerate(node.shares) if share)


def _counts(node: Node) -> list[tuple[bool, ...]]:
    """By move: what it adds to each of `_COUNTS`."""
    if not node.view:
        return [(node.new_turn, bool(node.moves), *[False] * 5)] * len(node.odds)
    return [
        (node.new_turn, False, True, lie is not None, bool(lie), false, False)
        for lie, false in zip(node.view.lies, node.false, strict=True)
    ]

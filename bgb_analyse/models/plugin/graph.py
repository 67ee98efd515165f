"""Every state of a game, listed once, and the Markov chain that a way of playing makes of them."""

from collections.abc import Callable, Sequence
from functools import cached_property

import numpy as np

from bgb_analyse.common.arrays import Floats
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.plugin.referee import Node, Odds, Referee, View
from bgb_analyse.solve.absorbing import Chain
from bgb_analyse.solve.chain_figures import Costs

Plan = Floats
"""The chance of each move at each view, by `View.slots`. It says how every seat plays."""

_CHECKED_TWICE = 200


class Graph:
    """The nodes in breadth-first order. An end steps out of the chain to each of its winners."""

    def __init__(self, nodes: Sequence[Node], players: int) -> None:
        self.nodes, self.players = nodes, players
        self.views = list(dict.fromkeys(node.view for node in nodes if node.view))
        self.slots = 0
        for view in self.views:
            view.slots = range(self.slots, self.slots + len(view.moves))
            self.slots += len(view.moves)
        sources: list[int] = []
        targets: list[int] = []
        slots: list[int] = []
        odds: list[float] = []
        for node in nodes:
            chances = node.shares or node.odds or [1] * len(node.moves)
            sources += [node.index] * len(chances)
            targets += [other.index for other in node.following] or range(-1, ~players, -1)
            slots += node.view.slots if node.view else [-1] * len(chances)
            odds += chances
        self.sources, self.targets = np.array(sources), np.array(targets)
        self._slots, self._odds = np.array(slots), np.array(odds)
        # Matches stop as soon as they are stuck, which spares them the whole cap on turns.
        for index in self.chain(np.ones(self.slots)).trapped.nonzero()[0].tolist():
            nodes[index].shares = (0.0,) * players

    def plan(self, odds: Callable[[View], Odds]) -> Plan:
        """The plan in which every seat plays one way."""
        return np.array([chance for view in self.views for chance in odds(view)], dtype=float)

    def chain(self, plan: Plan) -> Chain:
        """The chain of a plan. Its outcomes are the seats."""
        chances = self._odds * np.append(plan, 1)[self._slots]
        return Chain(self.sources, self.targets, chances, self.players)

    def costs(self, throw: float, decision: float) -> Costs:
        """By node, the turns and the seconds that a step from it takes."""
        seconds = [decision if node.view else throw * bool(node.odds) for node in self.nodes]
        turns = [node.new_turn for node in self.nodes]
        return {"turns": np.array(turns, int), "seconds": np.array(seconds, float)}

    @cached_property
    def before(self) -> list[list[Node]]:
        """By index, the node that each move into a node comes from."""
        before: list[list[Node]] = [[] for _ in self.nodes]
        for node in self.nodes:
            for other in node.following:
                before[other.index].append(node)
        return before


def list_states(referee: Referee, most_states: int, most_moves: int) -> Graph | None:
    """The game's graph, or `None` as soon as it proves too large."""
    referee.most_views = most_states + 1
    nodes = [referee.node(referee.start())]
    by_state = {nodes[0].state: nodes[0]}
    moves = 0
    for index, node in enumerate(nodes):
        stop_if_abandoned()
        moves += len(node.moves)
        if len(nodes) > most_states or moves > most_moves:
            return None
        if index < _CHECKED_TWICE:
            referee.check_steady(node)
        following = []
        for move in range(len(node.moves)):
            state = referee.after(node, move)
            if not (other := by_state.get(state)):
                other = by_state[state] = referee.node(state)
                nodes.append(other)
            following.append(other)
        node.index, node.following = index, following
    return Graph(nodes, referee.players)

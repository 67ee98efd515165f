"""Cut a game into stages that can be solved one at a time.

States that share a view must be solved together, along with every state on the way to them from
their nearest common dominator. What is left over are the roots: states at which all that is past
has ceased to matter. A stage runs from one root to the next ones. So a game with nothing hidden
has a stage for each state, and a game of secret deals has one for each deal.

Within a stage each seat must have perfect recall: its view must tell which of its own moves led
there. Between stages players may forget. What comes out is the arrays of `solve.stages`.
"""

from collections import defaultdict
from collections.abc import Iterator
from heapq import heapify, heappop, heappush

import numpy as np

from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.plugin.graph import Graph, Plan
from bgb_analyse.models.plugin.referee import Node, View
from bgb_analyse.models.plugin.source import quoted
from bgb_analyse.solve.best_reply import best_reply
from bgb_analyse.solve.equilibrium import EndlessGameError, solve_stages
from bgb_analyse.solve.solution import Solution, TooMuchHiddenError, UnsolvableGameError
from bgb_analyse.solve.stages import COUNTED, NO_MOVE, Stages, start_play

_Exit = tuple[Node, float, tuple[int, ...], tuple[int, ...]]
"""A node, the chance of the throws on the way to it, each seat's last slot, and the counts."""


class StagedGame:
    """A plugin's graph cut into stages, for the solvers. It takes and gives the graph's plans."""

    def __init__(self, graph: Graph, most_steps: int) -> None:
        self._graph = graph
        inner = _inner_nodes(graph, iter(range(most_steps)))
        self._roots = [
            node for node in _last_first(graph)[::-1] if node.moves and node not in inner
        ]
        self._choices: dict[View, tuple[int, int]] = {}
        """The slot before each choice, and its own first slot."""
        self._slots = [-1]
        """For each slot of the stages, that of the graph."""
        steps = iter(range(most_steps + len(graph.sources)))
        exits: list[_Exit] = []
        firsts = [(0, 0)]
        for root in self._roots:
            exits += self._unfold(root, inner, steps)
            firsts.append((len(self._choices), len(exits)))
        self._stages = self._as_arrays(firsts, exits)

    def best_reply(self, others: Plan, seat: int, *, honest: bool) -> Plan:
        """The plan with one seat's moves replaced by its best."""
        plan = np.append(others, 1)[self._slots]
        # Starting from honest play, it takes up a lie only where that gains something.
        plan = start_play(self._stages, plan, seat).plan
        play = start_play(self._stages, plan, seat if honest else None)
        best_reply(self._stages, play, seat)
        return self._for_graph(play.plan)

    def solve(self, honest_seat: int | None) -> tuple[Solution, Plan]:
        """Perfect play for two, if need be with one seat that is known never to lie."""
        try:
            solution, plan = solve_stages(self._stages, honest_seat)
        except EndlessGameError as why:
            where = quoted("It can from", self._roots[why.stage].state)
            raise UnsolvableGameError(f"{why}. {where}") from None
        return solution, self._for_graph(plan)

    def _for_graph(self, plan: Plan) -> Plan:
        whole = np.ones(self._graph.slots)
        whole[self._slots[1:]] = plan[1:]
        return whole

    def _unfold(self, root: Node, inner: set[Node], steps: Iterator[int]) -> list[_Exit]:
        exits: list[_Exit] = []
        waiting: list[_Exit] = [(root, 1.0, (NO_MOVE,) * self._graph.players, (0, 0, 0))]
        for node, chance, past, counts in waiting:
            view, seat = node.view, node.seat
            slot = self._first_slot(view, past[seat]) if view and len(node.moves) > 1 else None
            for move, other in enumerate(node.following):
                _spend(steps)
                odds = chance * node.odds[move] if node.odds else chance
                now = (*past[:seat], slot + move, *past[seat + 1 :]) if slot else past
                made = counts
                if view and (lie := view.lies[move]) is not None:
                    made = counts[0] + 1, counts[1] + lie, counts[2] + node.false[move]
                (waiting if other in inner else exits).append((other, odds, now, made))
        return exits

    def _first_slot(self, view: View, before: int) -> int:
        if view not in self._choices:
            self._choices[view] = before, len(self._slots)
            self._slots += view.slots
        elif self._choices[view][0] != before:
            raise UnsolvableGameError(
                f"seat {view.seat + 1} forgets something that it saw or did while a secret was "
                "still in play, and the solver needs perfect recall. "
                f"{quoted('The view', view.seen)}"
            )
        return self._choices[view][1]

    def _as_arrays(self, firsts: list[tuple[int, int]], exits: list[_Exit]) -> Stages:
        ends = [node for node in self._graph.nodes if not node.moves]
        place = {node: index for index, node in enumerate(self._roots + ends)}
        first_choice, first_exit = np.array(firsts, np.int32).T.copy()
        choices, players = self._choices, self._graph.players
        return Stages(
            first_choice,
            first_exit,
            seat=np.array([view.seat for view in choices], np.int32),
            before=np.array([before for before, _ in choices.values()], np.int32),
            first_slot=np.cumsum([1, *(len(view.moves) for view in choices)], dtype=np.int32),
            lie=np.array([False, *(bool(lie) for view in choices for lie in view.lies)]),
            place=np.array([place[each[0]] for each in exits], np.int32),
            chance=np.array([each[1] for each in exits], float),
            last=np.array([each[2] for each in exits], np.int32).reshape(-1, players),
            counts=np.array([each[3] for each in exits], np.int32).reshape(-1, len(COUNTED)),
            shares=np.array([node.shares for node in ends], float).reshape(-1, players),
        )


def _inner_nodes(graph: Graph, steps: Iterator[int]) -> set[Node]:
    alike = defaultdict(set)
    for node in graph.nodes:
        if node.view and len(node.moves) > 1:
            alike[node.view].add(node)
    inner = set()
    for met in alike.values():
        # Walk back from the latest node until one is left. In breadth-first order a dominator
        # comes before all that it dominates, so that one is the nearest common dominator.
        frontier = [-node.index for node in met]
        heapify(frontier)
        while len(frontier) > 1:
            _spend(steps)
            index = -heappop(frontier)
            inner.add(graph.nodes[index])
            for earlier in graph.before[index]:
                if earlier not in met:
                    met.add(earlier)
                    heappush(frontier, -earlier.index)
    return inner


def _last_first(graph: Graph) -> list[Node]:
    """The nodes in depth-first postorder."""
    start = graph.nodes[0]
    order, met, path = [], {start}, [(start, iter(start.following))]
    while path:
        if other := next((node for node in path[-1][1] if node not in met), None):
            met.add(other)
            path.append((other, iter(other.following)))
        else:
            order.append(path.pop()[0])
    return order


def _spend(steps: Iterator[int]) -> None:
    if (step := next(steps, None)) is None:
        raise TooMuchHiddenError
    if step % 1000 == 0:
        stop_if_abandoned()

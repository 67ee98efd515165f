"""Cut a game into stages that can be solved one at a time.

States that share a view must be solved together, along with every state on the way to them from
their nearest common dominator. What is left over are the roots: states at which all that is past
has ceased to matter. A stage runs from one root to the next ones. So a game with nothing hidden
has a stage for each state, and a game of secret deals has one for each deal.

Within a stage each seat must have perfect recall: its view must tell which of its own moves led
there. Then a way of playing is linear in the chances of a seat's sequences of moves (the sequence
form), and a sequence is named by the slot of its last move. Between stages players may forget.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from heapq import heapify, heappop, heappush

from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.models.plugin.graph import Graph
from bgb_analyse.models.plugin.referee import Node, View
from bgb_analyse.models.plugin.source import quoted

NO_MOVE = -1
"""The sequence of a seat that has not yet moved in this stage."""

_TOO_MUCH_HIDDEN = "too much of it is played with something hidden"


class UnsolvableGameError(Exception):
    """Why a game cannot be solved, as a clause."""


@dataclass(frozen=True, slots=True)
class Stage:
    """Play from one root to the next ones."""

    root: int
    views: dict[View, int]
    """Each choice and its seat's sequence before it. Earlier choices come first."""
    exits: list[tuple[int, float, tuple[int, ...]]]
    """Each way out: the node reached, the chance of the throws on the way, each seat's sequence."""


def cut_into_stages(graph: Graph, most_steps: int) -> list[Stage]:
    """The stages, each after those that it leads to, as far as loops allow."""
    steps = iter(range(most_steps))
    inner = _inner_nodes(graph, steps)
    steps = iter(range(most_steps + len(graph.sources)))
    roots = (node for node in _last_first(graph) if node.moves and node not in inner)
    return [_unfold(root, inner, graph.players, steps) for root in roots]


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


def _unfold(root: Node, inner: set[Node], players: int, steps: Iterator[int]) -> Stage:
    stage = Stage(root.index, {}, [])
    waiting = [(root, 1.0, (NO_MOVE,) * players)]
    for node, chance, past in waiting:
        view, seat = node.view if len(node.moves) > 1 else None, node.seat
        if view and stage.views.setdefault(view, past[seat]) != past[seat]:
            raise UnsolvableGameError(
                f"seat {seat + 1} forgets something that it saw or did while a secret was still in "
                f"play, and the solver needs perfect recall. {quoted('The view', view.seen)}"
            )
        for move, other in enumerate(node.following):
            _spend(steps)
            odds = chance * node.odds[move] if node.odds else chance
            now = (*past[:seat], view.slots[move], *past[seat + 1 :]) if view else past
            if other in inner:
                waiting.append((other, odds, now))
            else:
                stage.exits.append((other.index, odds, now))
    return stage


def _last_first(graph: Graph) -> Sequence[Node]:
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
        raise UnsolvableGameError(_TOO_MUCH_HIDDEN)
    if step % 1000 == 0:
        stop_if_abandoned()

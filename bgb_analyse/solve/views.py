"""Graphs with views: those of games that say which states look alike, and not what is seen when.

States that share a view must be solved together, along with every state on the way to them from
their nearest common dominator. At any other state all that is past has ceased to matter, so it
counts as public. A game of secret deals then has a stage for each deal.
"""

from collections import defaultdict
from dataclasses import replace
from heapq import heapify, heappop, heappush

import numpy as np

from bgb_analyse.common.arrays import Floats
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.solve.graph import StateGraph
from bgb_analyse.solve.solution import (
    Keys,
    Strategy,
    TooMuchHiddenError,
    choice_key,
    looked_up,
    root_key,
)


def with_public_states(graph: StateGraph, most_steps: int) -> StateGraph:
    """The graph with `public` worked out from its views."""
    public = np.ones(len(graph.mover), bool)
    alike: dict[int, set[int]] = defaultdict(set)
    before = defaultdict(list)
    for state in np.flatnonzero(graph.view != np.arange(len(public))).tolist():
        first = int(graph.view[state])
        alike[first] |= {first, state}
    if alike:
        for source, target in zip(graph.sources.tolist(), graph.target.tolist(), strict=True):
            before[target].append(source)
    for met in alike.values():
        stop_if_abandoned()
        # Walk back from the latest state until one is left. In breadth-first order a dominator
        # comes before all that it dominates, so that one is the nearest common dominator.
        frontier = [-state for state in met]
        heapify(frontier)
        while len(frontier) > 1:
            state = -heappop(frontier)
            public[state] = False
            for earlier in before[state]:
                if earlier not in met:
                    met.add(earlier)
                    heappush(frontier, -earlier)
        if (most_steps := most_steps - len(met) + 1) < 0:
            raise TooMuchHiddenError
    return replace(graph, public=public)


def view_keys(graph: StateGraph) -> Keys:
    """By state: the key of its choice, or 0 if it is none. Empty for a graph without views."""
    if not len(graph.view):
        return np.zeros(0, np.uint64)
    keys: Keys = choice_key(root_key(graph.view, graph.mover), np.diff(graph.first))
    return keys * (graph.mover >= 0)


def chances_by_move(graph: StateGraph, strategy: Strategy) -> Floats:
    """All are 0 at a throw, and at a choice that makes no difference."""
    sources = graph.sources
    options = (np.arange(len(sources)) - graph.first[sources]).astype(np.uint64)
    return looked_up(strategy.keys, strategy.plan, view_keys(graph)[sources] + options)

"""Audit any way of playing a script for two, exactly.

A history is the answers to every stop from the start, as `replay --moves` numbers them. One history
stands for each choice, so the figures are exact for a policy that uses only what its seat has seen
since no secret was last needed.
"""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from bgb_analyse.common.arrays import Ints
from bgb_analyse.machine.exploring import Explored, explore
from bgb_analyse.machine.machine import Machine
from bgb_analyse.solve.best_reply import best_reply
from bgb_analyse.solve.graph import END
from bgb_analyse.solve.solution import Keys, choice_key, key_after, root_key
from bgb_analyse.solve.stages import Play, at_the_ends, chain_of, revalue, start_play
from bgb_analyse.solve.unfolding import Cut, cut_at_public_states, unfold

History = list[int]
Policy = Callable[[History, int | None], ArrayLike]
"""The chances by option after a history, given the seat that is known to be honest, if any."""


class Audit(NamedTuple):
    """What comes of both seats playing one policy."""

    first_wins: float
    lying_value: float
    """What a seat loses by being known to be honest, averaged over the seats."""
    reply_gain: float
    """What a best reply wins beyond the policy itself, averaged over the seats."""


def exact_audit(machine: Machine, chances_after: Policy) -> Audit:
    """For several policies, keep one `Auditor`."""
    return Auditor(machine).audit(chances_after)


def look_alikes(machine: Machine) -> Iterator[list[History]]:
    """Groups of histories that end at a choice, and that its seat cannot tell apart."""
    return Auditor(machine).look_alikes()


class Auditor:
    """A game's choices, listed once."""

    def __init__(self, machine: Machine) -> None:
        if machine.players != 2 or not (explored := explore(machine)):
            raise ValueError("only a game for two whose states can be listed has an exact audit")
        cut = _cut_at_every_root(explored)
        nobody_held = np.zeros((len(cut.root), 2), bool)
        self._stages, keys = unfold(cut, None, nobody_held, np.zeros(0, np.uint64))
        self._tree = _Tree(explored, cut)
        self._choices = keys[self._stages.first_slot[:-1]]

    @cached_property
    def histories(self) -> list[History]:
        """One for each choice that has more than one option."""
        return [self._tree.history(group[0]) for group in self._tree.groups(self._choices)]

    def look_alikes(self) -> Iterator[list[History]]:
        """All the histories of each choice that has several."""
        for group in self._tree.groups(self._choices):
            if len(group) > 1:
                yield [self._tree.history(node) for node in group]

    def audit(self, chances_after: Policy) -> Audit:
        """The policy is asked about each of `histories` in turn, once for each kind of table."""
        free = self._play(chances_after, None)
        wins = [self._wins(free, seat) for seat in (0, 1)]
        replies = [
            best_reply(self._stages, free._replace(plan=free.plan.copy()), seat) for seat in (0, 1)
        ]
        honest = wins
        if self._stages.lie.any():
            honest = [self._wins(self._play(chances_after, seat), seat) for seat in (0, 1)]
        return Audit(wins[0], (sum(wins) - sum(honest)) / 2, (sum(replies) - sum(wins)) / 2)

    def _play(self, chances_after: Policy, honest_seat: int | None) -> Play:
        plan, first = np.ones(len(self._stages.lie)), self._stages.first_slot.tolist()
        for history, start, stop in zip(self.histories, first, first[1:], strict=False):
            plan[start:stop] = np.reshape(chances_after(history, honest_seat), stop - start)
        return start_play(self._stages, plan, honest_seat)

    def _wins(self, play: Play, seat: int) -> float:
        wins = at_the_ends(self._stages)[seat]
        revalue(chain_of(self._stages, play), wins)
        return float(wins[0])


def _cut_at_every_root(explored: Explored) -> Cut:
    """The solver shares one stage among roots that are just alike. A policy may tell them apart."""
    graph = explored.graph
    if not len(graph.seen):
        graph = replace(graph, seen=np.zeros((len(graph.target), 2), np.uint64))
    cut = cut_at_public_states(graph)
    roots = np.flatnonzero((cut.place >= 0) & (cut.mover != END)).astype(np.int32)
    roots = roots[np.argsort(cut.place[roots], kind="stable")]
    place = cut.place.copy()
    place[roots], place[graph.ends] = np.arange(len(roots)), len(roots) + np.arange(len(graph.ends))
    return cut._replace(root=roots, place=place, histories=cut.histories[cut.place[roots]])


class _Tree:
    """Every history within a stage, as a node. The roots come first."""

    def __init__(self, explored: Explored, cut: Cut) -> None:
        self._roots, self._moves_to = cut.root.tolist(), cache(explored.moves_to)
        state, nodes = cut.root, np.arange(len(cut.root))
        known = root_key(nodes[:, None], np.arange(2))
        parents, answers, keys = [nodes], [nodes], []
        while len(state):
            options, mover = np.diff(cut.first)[state], cut.mover[state]
            own_key = known[np.arange(len(state)), mover.clip(0)]
            keys.append(choice_key(own_key, options) * (mover >= 0))
            source = np.repeat(np.arange(len(state)), options)
            option = np.arange(len(source)) - (options.cumsum() - options)[source]
            move = cut.first[state[source]] + option
            inside = cut.place[cut.target[move]] < 0
            source, option, move = source[inside], option[inside], move[inside]
            parents.append(nodes[source])
            answers.append(explored.answers[move])
            state, nodes = cut.target[move], nodes[-1] + 1 + np.arange(len(move))
            own = mover[source, None] == np.arange(2)
            known = key_after(
                known[source], cut.seen[move], own, option[:, None], cut.mover[state, None]
            )
        self._parent, self._answer = np.concatenate(parents), np.concatenate(answers)
        self._order = np.argsort(all_keys := np.concatenate(keys), kind="stable")
        self._keys = all_keys[self._order]

    def groups(self, choices: Keys) -> Iterator[Ints]:
        """The nodes of each choice."""
        starts, stops = (np.searchsorted(self._keys, choices, side) for side in ("left", "right"))
        return (self._order[start:stop] for start, stop in zip(starts, stops, strict=True))

    def history(self, node: int) -> History:
        answers = []
        while node >= len(self._roots):
            answers.append(int(self._answer[node]))
            node = self._parent[node]
        root = self._roots[node]
        # The one move from the start is no stop, and so has no answer.
        return self._moves_to(root) + answers[::-1][root == 0 :]

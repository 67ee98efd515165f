"""A good reply where the best cannot be worked out: the scripts' learner, fed from Python.

A view or a move becomes the network's inputs by being taken apart: each whole number in it is a
number, and anything else a flag. To the learner a match has two sides, itself and the table. Its
scores are added to the log odds of the player that it starts from, so that good habits are kept.
"""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import fields, is_dataclass
from functools import lru_cache
from itertools import count
from threading import Lock

import numpy as np

from bgb_analyse.common.arrays import Floats, Ints, Record, Records
from bgb_analyse.common.kernels import compiled, kernel
from bgb_analyse.common.threads import stop_if_abandoned
from bgb_analyse.common.vectors import Vector, aligned_zeros, load, store
from bgb_analyse.machine.memory import mixed
from bgb_analyse.models.plugin.playing import Match, Player
from bgb_analyse.models.plugin.referee import Odds, View
from bgb_analyse.players.learning import LESSON, appraise, learn
from bgb_analyse.players.network import (
    INPUTS,
    OPTION,
    POLICY,
    ROOM,
    SEEN,
    newborn,
    no_mind,
    score,
    summed,
    think,
)
from bgb_analyse.players.view import flag, number

Play = Callable[[Sequence[Player], int], Match]
"""Plays the match of this number."""

_RATE = (0.004, 0.001)
_DOUBT = (0.03, 0.01)
"""From the first step to the last, as in a `Course`, but hastier: Python plays few matches."""
_WARM_UP = 0.25
"""The share of the steps over which the policy gets up to speed."""
_BATCH = 100
_OUTLOOK = 0.9
_SURVEYED = 0.03
"""The share of the steps that only find how large each number gets."""
_CURIOSITY = 0.3
"""The share of even chances in the odds that it starts from."""
_DECISIVE = 3
_LARGEST, _FLAG = 2**31, 2**32
"""A number is below the first. The second stands in its place in a flag."""
_REMEMBERED = 20_000
_SIDES = 2


def learn_reply(
    play: Play, table: Sequence[Player], start: Player, steps: int, seed: int, *, honest: bool
) -> Player:
    """Better a player against a table, in each seat in turn, over so many throws and choices."""
    learner, numbers = _Learner(start, honest), count()
    practising = Player(learner.odds, remembers=False)

    def stint(player: Player, length: float) -> Iterator[tuple[Match, int, float]]:
        played = 0
        while played < length:
            stop_if_abandoned()
            seat = (match_number := next(numbers)) % len(table)
            match = play([*table[:seat], player, *table[seat + 1 :]], match_number)
            yield match, seat, played / length
            played += len(match.nodes)

    learner.inputs["surveys"] = learner.inputs["grows"] = True
    for _ in stint(practising, _SURVEYED * steps):
        pass
    learner.mind, learner.inputs["surveys"] = newborn(learner.mind, seed), False
    for match, seat, share in stint(practising, steps):
        rate = np.interp(share, (0, 1), _RATE)
        learner.lesson["rates"] = rate * min(share / _WARM_UP, 1) ** 2, rate
        learner.lesson["doubt"] = np.interp(share, (0, 1), _DOUBT)
        learner.study(match, seat)
    learner.inputs["grows"], learner.sharpness = False, _DECISIVE
    return Player(learner.odds)


class _Learner:
    """A mind, and its room to think and learn in."""

    def __init__(self, start: Player, honest: bool) -> None:
        self.mind, self.sharpness = no_mind(), 1
        self.inputs, self.lesson = aligned_zeros(1, INPUTS), aligned_zeros(1, LESSON)
        self.lesson["outlook"], self.lesson["steps"]["place"][..., 1] = _OUTLOOK, 1
        self.lesson["batch"] = _BATCH
        self._start, self._honest, self._lock = start, honest, Lock()
        self._keys: dict[Hashable, int] = {}
        self._read = lru_cache(_REMEMBERED)(self._read_afresh)
        self._option = lru_cache(_REMEMBERED)(self._inputs)

    def odds(self, view: View) -> Odds:
        if len(view.moves) == 1:
            return (1.0,)
        with self._lock:
            return tuple(self._weigh(view, -1).tolist())

    def study(self, match: Match, seat: int) -> None:
        """Note the seat's choices in a match that it has just played."""
        for node, move in match.choices:
            if node.view and node.seat == seat and len(node.moves) > 1:
                self._weigh(node.view, move)
        _finish(self.mind, self.inputs, self.lesson, match.shares[seat])

    def _weigh(self, view: View, picked: int) -> Floats:
        parts, ends, logits = self._read(view)
        chances = logits.copy()
        if len(parts) > ROOM // 8:  # more than a lesson has room for
            return np.array(self._start.odds(view))
        _weigh(self.mind, self.inputs, self.lesson, parts, ends, chances, self.sharpness, picked)
        return chances

    def _read_afresh(self, view: View) -> tuple[Ints, Ints, Floats]:
        """The inputs of the view and then of each move, where each ends, and the first logits."""
        lists = [self._inputs(SEEN, (view.seat, view.seen))]
        lists += (self._option(OPTION, each) for each in zip(view.moves, view.lies, strict=True))
        allowed = view.allowed(honest=self._honest)
        odds = np.array(self._start.odds(view))[allowed]
        logits = np.full(len(view.moves), -np.inf)
        logits[allowed] = np.log((1 - _CURIOSITY) * odds + _CURIOSITY / len(allowed))
        parts = np.array([part for each in lists for part in each], np.int64)
        return parts, np.cumsum([len(each) for each in lists]), logits

    def _inputs(self, kind: int, value: Hashable) -> list[tuple[int, int]]:
        """Each as a key and a number. Keys count up as they are met, since `hash` varies by run."""
        parts = [*_parts((kind,), value), *[((kind, value), _FLAG)] * (kind == OPTION)]
        if self.inputs["grows"][0]:
            return [(self._keys.setdefault(name, len(self._keys)), size) for name, size in parts]
        return [(self._keys.get(name, -1), size) for name, size in parts]


def _parts(path: tuple[Hashable, ...], value: object) -> Iterator[tuple[Hashable, int]]:
    if type(value) is int and abs(value) < _LARGEST:
        yield path, value
    elif isinstance(value, tuple):
        for index, item in enumerate(value):
            yield from _parts((*path, index), item)
    elif isinstance(value, frozenset):
        yield from (((path, item), _FLAG) for item in sorted(value, key=repr))
    elif is_dataclass(value):
        yield from _parts(path, tuple(getattr(value, f.name) for f in fields(value) if f.compare))
    else:
        yield (path, value), _FLAG


@kernel
def _weigh(
    minds: Records,
    lists: Records,
    lessons: Records,
    parts: Ints,
    ends: Ints,
    chances: Floats,
    sharpness: int,
    picked: int,
) -> None:
    """Turn logits into the mind's chances. If a move was `picked`, add the step to the lesson."""
    mind, inputs, lesson = minds[0], lists[0], lessons[0]
    step, at, first = lesson.steps[lesson.count], 4 * lesson.count, lesson.options
    seen, described = inputs.end[SEEN], inputs.end[OPTION]
    store(lesson.units, at, _take_in(mind, inputs, SEEN, parts[: ends[0]]))
    think(mind.weights, POLICY, lesson.units, at)
    best, total = -np.inf, 0.0
    for option in range(len(chances)):
        lesson.option_start[first + option] = inputs.end[OPTION]
        own = _take_in(mind, inputs, OPTION, parts[ends[option] : ends[option + 1]])
        chances[option] += score(load(lesson.units, at + 1), own)
        best = max(best, chances[option])
    lesson.option_start[first + len(chances)] = inputs.end[OPTION]
    for option in range(len(chances)):
        chances[option] = np.exp(sharpness * (chances[option] - best))
        total += chances[option]
    for option in range(len(chances)):
        chances[option] = lesson.option_chance[first + option] = chances[option] / total
    if picked < 0:
        inputs.end[SEEN], inputs.end[OPTION] = seen, described
        return
    step.starts[SEEN], step.ends[SEEN] = seen, inputs.end[SEEN]
    step.seat, step.first, step.options, step.picked = 0, first, len(chances), picked
    appraise(mind, inputs, lesson, step, _SIDES)
    lesson.options += len(chances)
    _add_step(mind, inputs, lesson, False)


@kernel
def _finish(minds: Records, lists: Records, lessons: Records, share: float) -> None:
    """Add the result of a match to the lesson."""
    step = lessons[0].steps[lessons[0].count]
    step.chances[0], step.chances[1], step.chances[-1] = share, 1 - share, 0
    _add_step(minds[0], lists[0], lessons[0], True)


@compiled
def _take_in(mind: Record, inputs: Record, kind: int, parts: Ints) -> Vector:
    """Put parts on a list of inputs, and sum their rows of the policy."""
    start = inputs.end[kind]
    for part in range(len(parts)):
        if parts[part, 1] == _FLAG:
            flag(mind, inputs, kind, mixed(0, parts[part, 0]), 1.0)
        else:
            number(mind, inputs, kind, mixed(0, parts[part, 0]), parts[part, 1])
    return summed(mind.weights, POLICY, inputs, kind, start, inputs.end[kind])


@compiled
def _add_step(mind: Record, inputs: Record, lesson: Record, is_result: bool) -> None:
    """If that fills the lesson, learn from it."""
    full = lesson.count >= lesson.batch or max(inputs.end[SEEN], inputs.end[OPTION]) > ROOM // 2
    full |= lesson.options > ROOM // 2
    lesson.steps[lesson.count].is_last = is_result or full
    lesson.count += 1
    if full:
        learn(mind, inputs, lesson, _SIDES)
        inputs.end[SEEN] = inputs.end[OPTION] = 0

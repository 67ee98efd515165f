"""Search for the smallest changes: one setting, then two, then three, until some will do.

A walk goes along one run of a setting's values. Where all the values can be afforded it takes them
one by one. Otherwise it strides until the figures have come far enough and then bisects, which
assumes that they move steadily. Several settings are walked in the order of what their single
changes, added together, predict.
"""

from bisect import bisect_left
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from math import inf

from bgb_analyse.analysis.executor import executor
from bgb_analyse.analysis.tune_dials import Dial
from bgb_analyse.analysis.tune_tries import Changes, Condition, Trier, Try, miss, shortfall
from bgb_analyse.common.progress import watcher
from bgb_analyse.common.toml import as_toml

LISTED = 3
MOST_SETTINGS = 3

_LABEL = "Trying changes"
_SHORT_WALK = 3
_STRIDES = (0.3, 0.69, 1.09)
"""Distances at which a long walk looks before its end: about 1.4, 2 and 3 times, or those parts."""
_ONWARD = (0, 1, 2, 4, 8, 16)
"""Steps past the first value that may do, for when it is too close to call."""
_STARTS = 200
_FAILURE = 2
"""The tries that a failed confirmation counts for."""


class _OutOfTriesError(Exception):
    pass


@dataclass(frozen=True)
class _Walk:
    start: Try
    dial: Dial
    values: Sequence[object]

    def at(self, step: int) -> Changes:
        return {**self.start.changes, self.dial.name: self.values[step]}

    @property
    def strides(self) -> list[int]:
        last = len(self.values) - 1
        steps = (bisect_left(self.values, far, key=self.dial.distance) for far in _STRIDES)
        return sorted({min(step, last) for step in (*steps, last)})


class Search:
    """Run it, and then ask what it found."""

    def __init__(
        self, trier: Trier, dials: Sequence[Dial], limit: int, wanted: int = LISTED
    ) -> None:
        self._wanted = wanted
        self._trier, self._dials = trier, {dial.name: dial for dial in dials}
        self._limit = self._allowed = limit
        self._tell: Callable[[str, int, int], None] = lambda *_: None
        self._unchanged = Try({}, trier.rules, trier.now)
        self._glances: dict[str, Try] = {}
        self._confirmations: dict[str, Try] = {}
        self._one_by_one = sum(len(dial.values) for dial in dials) <= limit / 2
        self.depth = 0
        """The most settings that were changed together."""
        self.cut_short: list[int] = []
        """The numbers of settings at which the limit stopped the search."""
        self.strode: set[str] = set()
        """The settings of which some values were stepped over."""

    @property
    def tried(self) -> list[Try]:
        """Those that could be played."""
        return [each for each in self._glances.values() if each.rules]

    @property
    def reached(self) -> set[str]:
        """The settings that were changed, to any effect or none."""
        return {name for each in self._glances.values() for name in each.changes}

    @property
    def unplayable(self) -> int:
        """How many could not."""
        return len(self._glances) - len(self.tried)

    @property
    def unconfirmed(self) -> int:
        """How many seemed to do, but not clearly so on fresh seeds."""
        return sum(not each.is_met for each in self._confirmations.values())

    @property
    def found(self) -> list[Try]:
        """As confirmed, the smallest first: no two of them change the same setting."""
        kept: list[Try] = []
        met = (each for each in self._confirmations.values() if each.is_met)
        for each in sorted(met, key=lambda each: self._size(each.changes)):
            if not any(other.changes.keys() & each.changes.keys() for other in kept):
                kept.append(each)
        return kept

    def nearest(self) -> Try | None:
        """The try that missed by least, measured in full. None unless it is nearer than now."""
        latest, in_full = self._glances | self._confirmations, dict[str, Try]()
        while True:
            best = self._unchanged
            for each in sorted(latest.values(), key=lambda each: self._size(each.changes)):
                # A larger change must earn its place: the least of many sampled misses is lucky.
                if self._miss(each) < 0.9 * self._miss(best):
                    best = each
            if not best.changes or (key := _key(best.changes)) in in_full:
                return best if best.changes else None
            latest[key] = in_full[key] = self._trier.in_full(best.changes)
            if in_full[key].is_met:  # its first figures were unlucky, or the tries ran out
                self._confirmations[key] = in_full[key]
                return in_full[key]
            if len(in_full) == LISTED:
                latest = in_full

    def run(self, most_settings: int = MOST_SETTINGS) -> None:
        """Stop at the fewest settings with which anything is found."""
        self._tell = watcher.get() or self._tell
        self._tell(_LABEL, 0, self._limit)
        deepest = min(most_settings, len(self._dials))
        for depth in range(1, deepest + 1):
            if self.found or not (left := max(self._limit - self._spent, 0)):
                break
            self.depth = depth
            self._allowed = self._limit - (left // 4 if 1 < depth < deepest else 0)
            try:
                for walk in self._first_walks() if depth == 1 else self._later_walks(depth):
                    self._walk(walk)
            except _OutOfTriesError:
                self.cut_short.append(depth)
        self._allowed = self._limit
        for each in self.found[: self._wanted] if self.depth > 1 else ():
            with suppress(_OutOfTriesError):
                self._shrink(each)
        self._tell(_LABEL, self._limit - len(self.tried), 0)

    @property
    def _spent(self) -> int:
        """A confirmation costs several tries' work, so those that fail must be limited too."""
        return len(self.tried) + _FAILURE * self.unconfirmed

    def _walks_from(self, start: Try) -> Iterator[_Walk]:
        for name, dial in self._dials.items():
            if name not in start.changes:
                yield from (_Walk(start, dial, way) for way in dial.ways)

    def _first_walks(self) -> list[_Walk]:
        """After one look along each, the most promising first."""
        walks = list(self._walks_from(self._unchanged))
        firsts = [walk.at(0 if self._is_short(walk) else walk.strides[0]) for walk in walks]
        # Numbers before words, if the tries will not go round.
        affordable = sorted(firsts, key=self._size)[: max(self._limit * 2 // 3, 1)]
        for each in executor().map(self._trier.glance, affordable):
            self._record(each)

        def promise(pair: tuple[_Walk, Changes]) -> tuple[float, tuple[int, float]]:
            seen = self._glances.get(_key(pair[1]), self._unchanged)
            return 0 if seen.is_hopeful and seen.changes else self._miss(seen), self._size(pair[1])

        return [walk for walk, _ in sorted(zip(walks, firsts, strict=True), key=promise)]

    def _later_walks(self, depth: int) -> list[_Walk]:
        starts = sorted((t for t in self.tried if len(t.changes) == depth - 1), key=self._miss)
        singles = {key: each for key, each in self._glances.items() if len(each.changes) == 1}
        along = {
            (walk.dial.name, as_toml(walk.values[0])): [
                singles[key]
                for n in range(len(walk.values))
                if (key := _key(walk.at(n))) in singles
            ]
            for walk in self._walks_from(self._unchanged)
        }

        def promise(walk: _Walk) -> tuple[float, tuple[int, float]]:
            others = along[walk.dial.name, as_toml(walk.values[0])] or [self._unchanged]
            return min(
                (
                    self._predicted(walk.start, other),
                    self._size({**walk.start.changes, **other.changes}),
                )
                for other in others
            )

        return sorted(
            (w for start in starts[:_STARTS] for w in self._walks_from(start)), key=promise
        )

    def _predicted(self, start: Try, other: Try) -> float:
        total = 0.0
        for condition, now in self._trier.now.items():
            own, its = (each.outcomes.get(condition, now) for each in (start, other))
            if own.figure and its.figure and now.figure:
                total += miss(own, own.figure.value + its.figure.value - now.figure.value)
            else:
                total += min(miss(own), miss(its))
        return total

    def _is_short(self, walk: _Walk) -> bool:
        all_fit = self._one_by_one and (
            not walk.start.changes or len(walk.values) <= _SHORT_WALK * 3
        )
        return all_fit or len(walk.values) <= _SHORT_WALK

    def _walk(self, walk: _Walk) -> None:
        if self._is_outdone(walk.at(0)):
            return
        steps: Sequence[int] = range(len(walk.values))
        if not (short := self._is_short(walk)):
            self.strode.add(walk.dial.name)
            first = self._far_enough(walk)
            steps = [] if first is None else [first + n for n in _ONWARD if first + n in steps]
        for count, step in enumerate(steps):
            if self._is_outdone(changes := walk.at(step)):
                return
            if self._glance(changes).is_hopeful:
                if self._confirm(changes).is_met:
                    return
            elif count and not short:
                return

    def _far_enough(self, walk: _Walk) -> int | None:
        """The first step at which all that the start misses is put right, or overshot."""
        before = {**self._trier.now, **walk.start.outcomes}
        wrong: dict[Condition, float] = {
            each: shortfall(outcome) for each, outcome in before.items() if outcome.verdict != "met"
        }

        def is_there(step: int) -> bool:
            outcomes = self._glance(walk.at(step)).outcomes
            return not any(
                outcomes[each].verdict in ("missed", "not judged")
                and shortfall(outcomes[each]) * by >= 0
                for each, by in wrong.items()
                if each in outcomes
            )

        passed = 0
        for count, step in enumerate(walk.strides):
            if is_there(step):
                return bisect_left(range(step), True, passed, key=is_there)
            no_nearer = self._miss(self._glance(walk.at(step))) >= self._miss(walk.start)
            if (count and no_nearer) or self._is_outdone(walk.at(step)):
                break
            passed = step + 1
        return None

    def _shrink(self, found: Try) -> None:
        """A walk makes only its own setting as small as can be. Do so for the others."""
        for name in list(found.changes)[:-1]:
            best = next((t for t in self.found if t.changes.keys() == found.changes.keys()), found)
            rest = self._glance({k: v for k, v in best.changes.items() if k != name})
            dial, value = self._dials[name], best.changes[name]
            self._walk(_Walk(rest, dial, next(way for way in dial.ways if value in way)))

    def _is_outdone(self, changes: Changes) -> bool:
        """Whether it could not be listed, even if it met everything."""
        smaller = [each for each in self.found if self._size(each.changes) <= self._size(changes)]
        return len(smaller) >= self._wanted or any(
            t.changes.keys() & changes.keys() for t in smaller
        )

    def _size(self, changes: Changes) -> tuple[int, float]:
        return len(changes), sum(self._dials[name].distance(v) for name, v in changes.items())

    def _miss(self, tried: Try) -> float:
        """What was not measured is taken to be as it is now, or as at a worse table that was."""
        total = 0.0
        for condition, now in self._trier.now.items():
            alike = (miss(o) for (each, _), o in tried.outcomes.items() if each == condition[0])
            own = tried.outcomes.get(condition)
            total += miss(own) if own else min(miss(now), max(alike, default=inf))
        return total if tried.rules else inf

    def _glance(self, changes: Changes) -> Try:
        if _key(changes) not in self._glances:
            if self._spent >= self._allowed:
                raise _OutOfTriesError
            self._record(self._trier.glance(changes))
        return self._glances[_key(changes)]

    def _record(self, tried: Try) -> None:
        self._glances[_key(tried.changes)] = tried
        self._tell(_LABEL, int(bool(tried.rules)), 0)

    def _confirm(self, changes: Changes) -> Try:
        if _key(changes) not in self._confirmations:
            self._confirmations[_key(changes)] = self._trier.confirm(changes)
        return self._confirmations[_key(changes)]


def _key(changes: Changes) -> str:
    return repr(sorted(changes.items()))

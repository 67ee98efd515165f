"""Every study runs through the executor: what it is cached by, and where it is made."""

import gc
import json
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextvars import ContextVar
from functools import lru_cache, partial
from time import process_time
from typing import TypeVar

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.evidence import Evidence
from bgb_analyse.analysis.model import Model
from bgb_analyse.analysis.result import Table
from bgb_analyse.analysis.studies import BUILT_ON, STUDIES, depends_on_pace
from bgb_analyse.analysis.tally import at_pace
from bgb_analyse.common.cache import recall, store
from bgb_analyse.common.threads import in_parallel, once
from bgb_analyse.rules.setting import Values

T = TypeVar("T")
R = TypeVar("R")

_SECONDS_BETWEEN_COLLECTIONS = 2


class Bench:
    """One game at one table size. It makes each study once, however many others build on it."""

    def __init__(self, model: Model, values: Values, players: int, budget: Budget) -> None:
        _collect_garbage(process_time() // _SECONDS_BETWEEN_COLLECTIONS)
        self.setup, self.game = (
            (model, values, players, budget),
            model.game(values, players, budget),
        )
        self.wanted: Sequence[str] = ()
        """The studies that will be asked for. A cluster makes them together, to train only once."""
        paces = {setting.name for setting in model.spec.settings if setting.is_pace}
        self._paces = {name: value for name, value in values.items() if name in paces}
        rules = json.dumps({name: value for name, value in values.items() if name not in paces})
        self._key, self._cache = (
            (model.spec.name, model.version, rules, players, budget),
            budget.cache,
        )

    def table(self, studies: Iterable[str]) -> Table:
        """These studies, at the game's own pace."""
        game = self.game
        found = {name: at_pace(self.study(name), game) for name in studies}
        return Table(game.players, found, game.adapts, aim=game.aim)

    @once
    def study(self, name: str) -> Evidence:
        """As it is cached, which may be at another pace."""
        return self.cached(name) or executor().make(self, name)

    @once
    def cached(self, name: str) -> Evidence | None:
        """The study, if an earlier run made it."""
        if not self._cache:
            return None
        return recall(self._key_of(name), Evidence) or recall((self._key, name), Evidence)

    def keep(self, name: str, found: Evidence) -> Evidence:
        """Cache a study. One of mere words, as that the game is too large, holds at any pace."""
        key = self._key_of(name) if found.figures or found.exhibits else (self._key, name)
        return store(key, Evidence, found, use_disk=self._cache)

    @once
    def all_at_once(self, make: Callable[["Bench"], R]) -> R:
        """What an executor makes of the whole bench, however many threads ask."""
        return make(self)

    def _key_of(self, name: str) -> object:
        paces = {k: v for k, v in self._paces.items() if depends_on_pace(name, self.game, k)}
        return self._key, name, paces


class Executor:
    """Makes studies on this machine's cores."""

    waiting = 0
    """How many threads may be waiting for studies, beyond one for each core."""

    def make(self, bench: Bench, name: str) -> Evidence:
        """Make a study and keep it."""
        earlier = [partial(bench.study, BUILT_ON[name])] if name in BUILT_ON else []
        return bench.keep(name, STUDIES[name](bench.game, *earlier))

    def map(self, work: Callable[[T], R], items: Iterable[T]) -> Iterator[R]:
        """Work that asks for studies, in order, with as much under way as there is room for."""
        return in_parallel(work, items, spare=self.waiting)


chosen_executor: ContextVar[Executor] = ContextVar("executor")


def executor() -> Executor:
    """The one that this command uses."""
    return chosen_executor.get(Executor())


@lru_cache(maxsize=1)
def _collect_garbage(period: float) -> None:
    """Once in each period. A finished game lies in circles of references, with its players and
    graphs. Python's collector counts objects and not bytes, and would let gigabytes pile up."""
    if period:
        gc.collect()

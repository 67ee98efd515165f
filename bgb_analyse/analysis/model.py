"""A model as it is registered."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any

from bgb_analyse.analysis.budget import Budget
from bgb_analyse.analysis.metrics import METRICS, Metric, expand
from bgb_analyse.rules.setting import Values
from bgb_analyse.rules.spec import ModelSpec

if TYPE_CHECKING:
    from collections.abc import Callable

    from bgb_analyse.analysis.interface import Game


@dataclass(frozen=True)
class Model:
    """How a model reads a design, and how it plays one."""

    spec: ModelSpec
    maker: "str | Callable[[Values, int, Budget], Game[Any]]"
    """Makes the `Game`. Give it as "module:name", so that kernels load only when needed."""
    metrics: Sequence[Metric] = ()
    """Its own, beyond those that every model has."""
    version: str = ""
    """For code outside this package: changes whenever the rules do. It is part of cache keys."""

    @cached_property
    def declared(self) -> dict[str, Metric]:
        """Every metric that this model may give, by id."""
        return expand((*METRICS, *self.metrics))

    def game(self, values: Values, players: int, budget: Budget) -> "Game[Any]":
        """The game with these settings at one table size."""
        make = resolve_name(self.maker) if isinstance(self.maker, str) else self.maker
        game: Game[Any] = make(values, players, budget)
        return game

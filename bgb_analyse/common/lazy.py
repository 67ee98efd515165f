"""Collections that are loaded when first used, so that a command reads only the data it needs."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, TypeVar

T = TypeVar("T")


class _Lazy:
    def __init__(self, load: Callable[[], Any]) -> None:
        self._load = load

    @cached_property
    def _loaded(self) -> Any:
        return self._load()

    def __getitem__(self, key: Any) -> Any:
        return self._loaded[key]

    def __iter__(self) -> Iterator[Any]:
        yield from self._loaded

    def __len__(self) -> int:
        return len(self._loaded)


class LazyList(_Lazy, Sequence[T]):
    """The list that a function gives."""


class LazyDict(_Lazy, Mapping[str, T]):
    """The dict that a function gives."""

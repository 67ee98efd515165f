"""A few costly things, kept between requests."""

import threading
from hashlib import sha256
from typing import Generic, TypeVar

T = TypeVar("T")


def digest(*things: object) -> str:
    """A short key for some plain values."""
    return sha256(ascii(things).encode()).hexdigest()[:24]


class Recent(Generic[T]):
    """Holds those that were used last. Unlike `lru_cache`, it can be asked without making one."""

    def __init__(self, most: int) -> None:
        self._most, self._lock = most, threading.RLock()
        self._items: dict[str, T] = {}

    def get(self, key: str) -> T | None:
        """What was kept under the key, if it still is."""
        with self._lock:
            return self.keep(key, self._items[key]) if key in self._items else None

    def keep(self, key: str, item: T) -> T:
        """Keep it, and give it back."""
        with self._lock:
            others = [pair for pair in self._items.items() if pair[0] != key]
            self._items = dict([*others, (key, item)][-self._most :])
        return item

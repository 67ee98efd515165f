"""Results kept on disk. Whatever goes wrong with the cache costs only time."""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import TypeVar

from msgspec import MsgspecError, msgpack
from platformdirs import user_cache_path

from bgb_analyse.common.files import write_whole

T = TypeVar("T")

# numpy's scalars and arrays turn into plain numbers and lists.
_ENCODER = msgpack.Encoder(enc_hook=lambda value: value.tolist())


def remember(key: object, kind: type[T], compute: Callable[[], T], *, use_disk: bool = True) -> T:
    """`compute()`, or what it gave before for the same key and the same code."""
    found = recall(key, kind) if use_disk else None
    return store(key, kind, compute(), use_disk=use_disk) if found is None else found


def recall(key: object, kind: type[T]) -> T | None:
    """What this code stored under the key, if it is there and whole."""
    path = _path(key)
    with suppress(OSError, MsgspecError):
        stored = path.read_bytes()
        if stored[:32] == _seal(path.name, stored[32:]):
            return msgpack.decode(stored[32:], type=kind)
    return None


def store(key: object, kind: type[T], value: T, *, use_disk: bool = True) -> T:
    """Keep a value, and give it back as `recall` would, so that the two cannot differ."""
    path, data = _path(key), _ENCODER.encode(value)
    if use_disk:
        with suppress(OSError):
            write_whole(path, _seal(path.name, data) + data)
    return msgpack.decode(data, type=kind)


def _path(key: object) -> Path:
    name = hashlib.sha256(code_version() + repr(key).encode(errors="backslashreplace")).hexdigest()
    return Path(os.environ.get("BGB_CACHE_DIR") or user_cache_path("bgb-analyse")) / name


def _seal(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + data).digest()


@cache
def code_version() -> bytes:
    """A hash of this package's source."""
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()

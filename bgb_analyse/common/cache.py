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
    name = hashlib.sha256(_code_version() + repr(key).encode(errors="backslashreplace")).hexdigest()
    path = Path(os.environ.get("BGB_CACHE_DIR") or user_cache_path("bgb-analyse")) / name
    if use_disk:
        with suppress(OSError, MsgspecError):
            stored = path.read_bytes()
            if stored[:32] == _seal(name, stored[32:]):
                return msgpack.decode(stored[32:], type=kind)
    data = _ENCODER.encode(compute())
    if use_disk:
        with suppress(OSError):
            write_whole(path, _seal(name, data) + data)
    # A fresh result takes the same path as a stored one, so that the two cannot differ.
    return msgpack.decode(data, type=kind)


def _seal(name: str, data: bytes) -> bytes:
    return hashlib.sha256(name.encode() + data).digest()


@cache
def _code_version() -> bytes:
    sources = sorted(Path(__file__).parents[1].rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()

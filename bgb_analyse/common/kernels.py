"""The decorators that compile kernels.

Compiled code never allocates: callers pass every array in. That spares numba its reference
counting, which would otherwise dominate both compiling and running small functions.
"""

import hashlib
import re
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any, TypeVar, cast

import numba
from numba.extending import register_jitable

F = TypeVar("F", bound=Callable[..., Any])

_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (bgb_analyse[\w.]*) import (\w*)", re.MULTILINE)


def kernel(function: F) -> F:
    """Compile a function that Python calls. It is cached on disk and releases the GIL."""
    # numba checks only the function's own file, and would keep running an edited helper's old code.
    function.__qualname__ += "_" + _fingerprint(function.__module__)
    try:
        return cast(F, numba.njit(cache=True, nogil=True, **_OPTIONS)(function))
    except RuntimeError:  # nowhere to write the cache
        return cast(F, numba.njit(nogil=True, **_OPTIONS)(function))


def compiled(function: F) -> F:
    """Let kernels call this function. Called from Python, it runs as plain Python."""
    return cast(F, register_jitable(**_OPTIONS)(function))


def inlined(function: F) -> F:
    """As `compiled`, for a hot function whose arguments cost more to pass than its work."""
    return cast(F, register_jitable(forceinline=True, **_OPTIONS)(function))


@cache
def _fingerprint(module: str) -> str:
    """Hash the source of a module and of all that it imports from this package."""
    sources: dict[str, str] = {}
    waiting = [module]
    while waiting:
        name = waiting.pop()
        path = _ROOT.joinpath(*name.split(".")).with_suffix(".py")
        if name not in sources and path.is_file():
            sources[name] = path.read_text(encoding="utf-8")
            for parent, first in _IMPORT.findall(sources[name]):
                waiting += [parent, f"{parent}.{first}"]
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:12]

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

F = TypeVar("F", bound=Callable[..., Any])
A = TypeVar("A")

_OPTIONS = {"_nrt": False, "error_model": "numpy"}
_ROOT = Path(__file__).parents[2]
_IMPORT = re.compile(r"^from (bgb_analyse[\w.]*) import (\([^)]*|.*)", re.MULTILINE)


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
    return _callable_in_kernels(function, forceinline=False)


def inlined(function: F) -> F:
    """As `compiled`, for a hot function whose arguments cost more to pass than its work."""
    return _callable_in_kernels(function, forceinline=True)


def by_address(function: F, *like: object) -> F:
    """A kernel as an argument for others. Called by name, it would be compiled anew into each."""
    dispatcher, kinds = cast(Any, function), tuple(map(numba.typeof, like))
    dispatcher.compile(kinds)
    return cast(F, numba.types.CompileResultWAP(dispatcher.overloads[kinds]))


def pointer(array: A) -> A:
    """In a kernel, the bare address of an array's items, to be indexed from 0 up.

    It costs one word to pass, where an array costs seven. With NUMBA_BOUNDSCHECK it stays an array.
    """
    return array


@numba.extending.intrinsic  # type: ignore[untyped-decorator]
def _address(context: Any, array: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return context.make_array(array)(context, builder, arguments[0]).data

    return numba.types.CPointer(array.dtype)(array), lower


@numba.extending.overload(pointer, _OPTIONS, strict=False)  # type: ignore[untyped-decorator]
def _pointer(array: Any) -> Any:
    return (lambda array: array) if numba.config.BOUNDSCHECK else lambda array: _address(array)


class _Helper(numba.types.Dispatcher):  # type: ignore[misc]
    """Compiled once for each list of argument types. numba's own `register_jitable` compiles anew
    for each kind of caller, and its dispatchers for each constant that is passed."""

    def get_call_type(self, context: Any, args: Any, kws: Any) -> Any:
        return super().get_call_type(context, tuple(map(numba.types.unliteral, args)), kws)


def _callable_in_kernels(function: F, *, forceinline: bool) -> F:
    wrappers = {"no_cpython_wrapper": True, "no_cfunc_wrapper": True}
    dispatcher = numba.njit(forceinline=forceinline, **wrappers, **_OPTIONS)(function)
    # The type holds its dispatcher only weakly.
    vars(function).update(_numba_type_=_Helper(dispatcher), _dispatcher=dispatcher)
    return function


numba.extending.register_model(_Helper)(numba.extending.models.OpaqueModel)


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
            for parent, members in _IMPORT.findall(sources[name]):
                waiting += [parent, *(f"{parent}.{m}" for m in re.findall(r"\b[a-z]\w*", members))]
    return hashlib.sha256(repr(sorted(sources.items())).encode()).hexdigest()[:12]

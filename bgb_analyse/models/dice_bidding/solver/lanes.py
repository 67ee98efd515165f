"""Arithmetic on every hand at once: one float32 lane for each hand, as a machine vector.

numba's own loops over a few dozen numbers spend longer starting than working, and compile slowly.
So `Rows` teaches it a table whose rows are LLVM vectors. In a kernel, rows and numbers combine
with `+ - * /`, `>` and `==`, and with `larger`, `where` and `total`, just as they do in numpy when
the same code runs as plain Python. Each step is one IEEE operation, never fused or reordered.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import types
from numba.extending import (
    NativeValue,
    lower_builtin,
    models,
    register_model,
    type_callable,
    typeof_impl,
    unbox,
)
from numpy.typing import NDArray

Lanes = NDArray[np.float32]
T = TypeVar("T")
_CACHE_LINE = 64


class Rows:
    """A table of zeros, `width` lanes to a row. `width` is a power of two, at least 16."""

    def __init__(self, count: int, width: int) -> None:
        self.width = width
        self._numba_type_ = _RowsType(width)
        self._hold(_aligned(count, width))

    def gather(self, rows: NDArray[np.int64]) -> None:
        """Become the table of these rows."""
        self._hold(self.array.take(rows, 0, _aligned(len(rows), self.width), mode="clip"))

    def _hold(self, array: Lanes) -> None:
        self.array = array
        self.address = array.ctypes.data

    def __getitem__(self, row: int) -> Lanes:
        return np.array(self.array[row])

    def __setitem__(self, row: int, lanes: Lanes | float) -> None:
        self.array[row] = lanes


def _aligned(count: int, width: int) -> Lanes:
    spare = np.zeros(count * width + _CACHE_LINE, np.float32)
    start = -spare.ctypes.data % _CACHE_LINE // spare.itemsize
    return spare[start : start + count * width].reshape(count, width)


def larger(first: Lanes, second: Lanes | float) -> Lanes:
    """The larger of the two in each lane."""
    return np.maximum(first, second)


def where(test: NDArray[np.bool_], yes: Lanes | float, no: Lanes | float) -> Lanes:
    """`yes` in the lanes that pass the test, `no` in the rest."""
    return np.where(test, yes, no).astype(np.float32)


def total(lanes: Lanes) -> float:
    """The sum of the lanes."""
    return float(lanes.sum())


def kernel_argument(kind: type[T]) -> type[T]:
    """Mark a named tuple that holds `Rows` of one width, and whose fields never change type.

    numba would work out its type afresh at every call, which costs more than a small tree's work.
    """
    known: dict[int, Any] = {}

    def type_of(fields: tuple[Any, ...], context: Any) -> Any:
        width = next(field.width for field in fields if isinstance(field, Rows))
        if width not in known:
            known[width] = typeof_impl.dispatch(tuple)(fields, context)
        return known[width]

    typeof_impl.register(kind)(type_of)
    return kind


class _Wide(types.Type):  # type: ignore[misc]
    def __init__(self, width: int) -> None:
        self.width = width
        super().__init__(f"{type(self).__name__}{width}")


class _RowsType(_Wide):
    pass


class _LanesType(_Wide):
    pass


class _TestType(_Wide):
    pass


def _represent(kind: type, as_llvm: Callable[[int], Any]) -> None:
    register_model(kind)(lambda dmm, of: models.PrimitiveModel(dmm, of, as_llvm(of.width)))


_represent(_RowsType, lambda width: ir.VectorType(ir.FloatType(), width).as_pointer())
_represent(_LanesType, lambda width: ir.VectorType(ir.FloatType(), width))
_represent(_TestType, lambda width: ir.VectorType(ir.IntType(1), width))


def _unbox_rows(kind: _RowsType, rows: Any, call: Any) -> Any:
    address = call.pyapi.object_getattr_string(rows, "address")
    pointer = call.pyapi.long_as_voidptr(address)
    call.pyapi.decref(address)
    return NativeValue(call.builder.bitcast(pointer, call.context.get_value_type(kind)))


unbox(_RowsType)(_unbox_rows)


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(lanes))(lanes))


def _spread(context: Any, builder: Any, value: Any, kind: Any, width: int) -> Any:
    """Copy a number into every lane; leave anything else alone."""
    if isinstance(kind, _Wide):
        return value
    number = context.cast(builder, value, kind, types.float32)
    single = builder.insert_element(ir.VectorType(number.type, 1)(None), number, ir.IntType(32)(0))
    return _pick(builder, single, [0] * width)


def _teach(
    function: Any, forms: list[tuple[Any, ...]], result: Callable[[int], Any], emit: Any
) -> None:
    """Compile `function`, for arguments of these forms, as `emit(builder, *arguments)`."""

    def result_type(kinds: tuple[Any, ...]) -> Any:
        fits = any(len(form) == len(kinds) and all(map(isinstance, kinds, form)) for form in forms)
        return result(kinds[0].width) if fits else None

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        first = signature.args[0]
        arguments = [
            value
            if place == 1 and isinstance(first, _RowsType)
            else _spread(context, builder, value, kind, first.width)
            for place, (value, kind) in enumerate(zip(values, signature.args, strict=True))
        ]
        return emit(builder, *arguments)

    typers = {
        1: lambda a: result_type((a,)),
        2: lambda a, b: result_type((a, b)),
        3: lambda a, b, c: result_type((a, b, c)),
    }
    type_callable(function)(lambda _: typers[len(forms[0])])
    for form in forms:
        lower_builtin(function, *form)(lower)


def _load(builder: Any, rows: Any, row: Any) -> Any:
    return builder.load(builder.gep(rows, [row]), align=_CACHE_LINE)


def _store(builder: Any, rows: Any, row: Any, lanes: Any) -> None:
    builder.store(lanes, builder.gep(rows, [row]), align=_CACHE_LINE)


def _larger(builder: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def _total(builder: Any, lanes: Any) -> Any:
    while (half := lanes.type.count // 2) > 0:
        low, high = list(range(half)), list(range(half, 2 * half))
        lanes = builder.fadd(_pick(builder, lanes, low), _pick(builder, lanes, high))
    return builder.extract_element(lanes, ir.IntType(32)(0))


_EITHER = (_LanesType, types.Number)
_PAIRS = [(_LanesType, second) for second in _EITHER]
for _function, _emit in (
    (operator.add, ir.IRBuilder.fadd),
    (operator.iadd, ir.IRBuilder.fadd),
    (operator.sub, ir.IRBuilder.fsub),
    (operator.mul, ir.IRBuilder.fmul),
    (operator.truediv, ir.IRBuilder.fdiv),
    (larger, _larger),
):
    _teach(_function, _PAIRS, _LanesType, _emit)
_teach(operator.gt, _PAIRS, _TestType, lambda builder, a, b: builder.fcmp_ordered(">", a, b))
_teach(operator.eq, _PAIRS, _TestType, lambda builder, a, b: builder.fcmp_ordered("==", a, b))
_teach(
    where, [(_TestType, a, b) for a in _EITHER for b in _EITHER], _LanesType, ir.IRBuilder.select
)
_teach(total, [(_LanesType,)], lambda _: types.float32, _total)
_teach(operator.getitem, [(_RowsType, types.Integer)], _LanesType, _load)
_teach(
    operator.setitem, [(_RowsType, types.Integer, a) for a in _EITHER], lambda _: types.none, _store
)

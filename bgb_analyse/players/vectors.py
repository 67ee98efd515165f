"""A row of 64 numbers as one value in a kernel, with + and *.

It lives in the processor's vector registers. A loop over an array's items goes through memory at
every step, since the compiler cannot tell that two arrays never overlap.
"""

import operator
from collections.abc import Callable
from typing import Any, TypeAlias, cast

import numpy as np
from llvmlite import ir
from numba import extending, types
from numpy.typing import NDArray

from bgb_analyse.common.kernels import inlined

WIDTH = 64

Vector: TypeAlias = Any
Singles = NDArray[np.float32]

_NATIVE = ir.VectorType(ir.FloatType(), WIDTH)
_INDEX = ir.IntType(32)


class _VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("vector")


@extending.register_model(_VectorType)
class _Model(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, _NATIVE)


_VECTOR = _VectorType()


def _instruction(gives: Any, emit: Callable[..., Any]) -> Callable[..., Any]:
    """A function of two operands for kernels. A number among them stands for 64 of it."""

    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        def native(value: Any, kind: Any) -> Any:
            if kind == _VECTOR:
                return value
            single = context.cast(builder, value, kind, types.float32)
            one = builder.insert_element(_NATIVE(None), single, _INDEX(0))
            return _lanes(builder, one, [0] * WIDTH)

        return emit(builder, *map(native, given, signature.args))

    def typed(context: Any, left: Any, right: Any) -> Any:
        return gives(left, right), lower

    return cast(Callable[..., Any], extending.intrinsic(typed))


def _lanes(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(lanes))(lanes))


def _dot(builder: Any, left: Any, right: Any) -> Any:
    """Summed by halves, and so in the same order on any processor."""
    total, count = builder.fmul(left, right), WIDTH
    while count := count // 2:
        halves = (_lanes(builder, total, [*range(start, start + count)]) for start in (0, count))
        total = builder.fadd(*halves)
    return builder.extract_element(total, _INDEX(0))


def _where_positive(builder: Any, test: Any, value: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", test, _NATIVE(None)), value, _NATIVE(None))


def _differing(builder: Any, left: Any, right: Any) -> Any:
    return builder.bitcast(builder.fcmp_ordered("!=", left, right), ir.IntType(WIDTH))


def _lowest(context: Any, bits: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.cttz(given[0], ir.IntType(1)(1))

    return types.int64(types.int64), lower


differing = _instruction(types.int64, _differing)
"""A bit for each place at which the operands differ."""
lowest_bit = cast(Callable[[int], int], extending.intrinsic(_lowest))
dot = _instruction(types.float32, _dot)
where_positive = _instruction(_VECTOR, _where_positive)
"""The second operand where the first is above 0, and elsewhere 0."""


@inlined
def zeros() -> Vector:
    """All 0."""
    return where_positive(0, 0)


def _define(operation: Any, in_place: Any, name: str) -> None:
    run = _instruction(
        _VECTOR, lambda builder, *both: getattr(builder, name)(*both, flags=["contract"])
    )

    def typed(left: Any, right: Any) -> Any:
        return (lambda left, right: run(left, right)) if _VECTOR in (left, right) else None

    for each in (operation, in_place):
        extending.overload(each, {"_nrt": False, "forceinline": True}, strict=False)(typed)


_define(operator.add, operator.iadd, "fadd")
_define(operator.mul, operator.imul, "fmul")


def _address(context: Any, builder: Any, signature: Any, given: Any) -> Any:
    first = context.make_array(signature.args[0])(context, builder, given[0]).data
    row = context.cast(builder, given[1], signature.args[1], types.intp)
    return builder.gep(builder.bitcast(first, _NATIVE.as_pointer()), [row])


def _load(context: Any, rows: Any, row: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        return builder.load(_address(context, builder, signature, given), align=4)

    return _VECTOR(rows, row), lower


def _store(context: Any, rows: Any, row: Any, vector: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, given: Any) -> Any:
        builder.store(given[2], _address(context, builder, signature, given), align=4)
        return context.get_dummy_value()

    return types.void(rows, row, vector), lower


load = cast(Callable[[Singles, int], Vector], extending.intrinsic(_load))
store = cast(Callable[[Singles, int, Vector], None], extending.intrinsic(_store))


def aligned_zeros(count: int, dtype: np.dtype[Any]) -> NDArray[Any]:
    """Records that start on a line of the processor's cache, where a row loads twice as fast."""
    raw = np.zeros(count * dtype.itemsize + 64, np.uint8)
    return raw[-raw.ctypes.data % 64 :][: count * dtype.itemsize].view(dtype)

"""A row of float32 numbers as one value in a kernel, held in the processor's vector registers.

numba's own loops over a few dozen numbers spend longer starting than working, and compile slowly.
In a kernel, vectors and numbers combine with `+ - * /`, `>`, `==` and `!=`, and with the functions
below, just as they do in numpy when the same code runs as plain Python.

| A vector comes from | For | Rounding |
|---|---|---|
| `rows[row]`, of a `Rows` | Proofs | Each step is one IEEE operation, never fused or reordered |
| `load(field, row)`, of a record's table | Networks | A product may be fused with a sum |
"""

import operator
from collections.abc import Callable
from itertools import product
from typing import Any, TypeVar

import numpy as np
from llvmlite import ir
from numba import extending, types
from numpy.typing import DTypeLike, NDArray

from bgb_analyse.common.arrays import Flags

Vector = NDArray[np.float32]
Singles = NDArray[np.float32]
T = TypeVar("T")
_CACHE_LINE = 64


def aligned_zeros(count: int, dtype: DTypeLike) -> NDArray[Any]:
    """Items that start on a line of the processor's cache, where a row loads twice as fast."""
    size = count * np.dtype(dtype).itemsize
    raw = np.zeros(size + _CACHE_LINE, np.uint8)
    return raw[-raw.ctypes.data % _CACHE_LINE :][:size].view(dtype)


class Rows:
    """A table of zeros, `width` lanes to a row. `width` is a power of two, at least 16."""

    def __init__(self, count: int, width: int) -> None:
        self.width = width
        self._numba_type_ = _RowsType(width)
        self._renew(count)

    def gather(self, rows: NDArray[np.int64]) -> None:
        """Become the table of these rows."""
        before = self.array
        self._renew(len(rows))
        before.take(rows, 0, self.array, mode="clip")

    def _renew(self, count: int) -> None:
        self.array: Singles = aligned_zeros(count * self.width, np.float32).reshape(-1, self.width)
        self.address = self.array.ctypes.data

    def __getitem__(self, row: int) -> Vector:
        return np.array(self.array[row])

    def __setitem__(self, row: int, lanes: Vector | float) -> None:
        self.array[row] = lanes


def load(table: Singles, row: int) -> Vector:
    """A row of a table that is a field of a record, and so has its width in its type."""
    return np.array(table[row])


def store(table: Singles, row: int, lanes: Vector | float) -> None:
    """Write such a row."""
    table[row] = lanes


def blank_row(table: Singles) -> Vector:
    """As many zeros as a row of such a table has."""
    return np.zeros(table.shape[1], np.float32)


def larger(first: Vector, second: Vector | float) -> Vector:
    """The larger of the two in each lane."""
    return np.maximum(first, second)


def where(test: Flags, yes: Vector | float, no: Vector | float) -> Vector:
    """`yes` in the lanes that pass the test, `no` in the rest."""
    return np.where(test, yes, no).astype(np.float32)


def total(lanes: Vector) -> float:
    """The sum of the lanes. Kernels add by halves, and so in the same order on any processor."""
    return float(lanes.sum())


def bits(test: Flags) -> int:
    """A bit for each of 64 lanes that passes the test."""
    return int(np.packbits(test, bitorder="little").view("<i8")[0])


def lowest_bit(word: int) -> int:
    """The place of the lowest bit that is set. There must be one."""
    return (word & -word).bit_length() - 1


def kernel_argument(kind: type[T]) -> type[T]:
    """Mark a named tuple that holds `Rows` of one width, and whose fields never change type.

    numba would work out its type afresh at every call, which costs more than a small tree's work.
    """
    known: dict[int, Any] = {}

    def type_of(fields: tuple[Any, ...], context: Any) -> Any:
        width = next(field.width for field in fields if isinstance(field, Rows))
        if width not in known:
            known[width] = extending.typeof_impl.dispatch(tuple)(fields, context)
        return known[width]

    extending.typeof_impl.register(kind)(type_of)
    return kind


class _Wide(types.Type):  # type: ignore[misc]
    def __init__(self, width: int, flags: tuple[str, ...] = ()) -> None:
        self.width, self.flags = width, flags
        super().__init__(f"{type(self).__name__}{width}{''.join(flags)}")


class _RowsType(_Wide):
    pass


class _VectorType(_Wide):
    pass


class _TestType(_Wide):
    pass


def _represent(kind: type, as_llvm: Callable[[int], Any]) -> None:
    model = extending.models.PrimitiveModel
    extending.register_model(kind)(lambda manager, of: model(manager, of, as_llvm(of.width)))


_represent(_RowsType, lambda width: ir.VectorType(ir.FloatType(), width).as_pointer())
_represent(_VectorType, lambda width: ir.VectorType(ir.FloatType(), width))
_represent(_TestType, lambda width: ir.VectorType(ir.IntType(1), width))


def _unbox_rows(kind: _RowsType, rows: Any, call: Any) -> Any:
    address = call.pyapi.object_getattr_string(rows, "address")
    pointer = call.pyapi.long_as_voidptr(address)
    call.pyapi.decref(address)
    return extending.NativeValue(call.builder.bitcast(pointer, call.context.get_value_type(kind)))


extending.unbox(_RowsType)(_unbox_rows)

_FIELD = types.NestedArray


def _vector_among(kinds: tuple[Any, ...]) -> _VectorType:
    if isinstance(kinds[0], _FIELD):
        return _VectorType(kinds[0].shape[1], ("contract",))
    wide = next(kind for kind in kinds if isinstance(kind, _Wide))
    return _VectorType(wide.width, wide.flags)


def _pick(builder: Any, vector: Any, lanes: list[int]) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(lanes))(lanes))


def _operand(context: Any, builder: Any, value: Any, kind: Any, form: Any, width: int) -> Any:
    """A field becomes a pointer to rows, and a number that is no index fills every lane."""
    if form is _FIELD:
        first = context.make_array(kind)(context, builder, value).data
        return builder.bitcast(first, context.get_value_type(_RowsType(width)))
    if form is types.Integer:
        return context.cast(builder, value, kind, types.intp)
    if form is not types.Number:
        return value
    number = context.cast(builder, value, kind, types.float32)
    single = builder.insert_element(ir.VectorType(number.type, 1)(None), number, ir.IntType(32)(0))
    return _pick(builder, single, [0] * width)


def _teach(function: Any, forms: list[tuple[Any, ...]], gives: Any, emit: Any) -> None:
    """Compile `function`, for arguments of these forms, as `emit(builder, vector, *them)`."""

    def result(*kinds: Any) -> Any:
        if not any(all(map(isinstance, kinds, form)) for form in forms):
            return None
        vector = _vector_among(kinds)
        return gives(vector.width, vector.flags) if gives in (_VectorType, _TestType) else gives

    typers = lambda a: result(a), lambda a, b: result(a, b), lambda a, b, c: result(a, b, c)
    extending.type_callable(function)(lambda _: typers[len(forms[0]) - 1])
    for form in forms:

        def lower(context: Any, builder: Any, signature: Any, values: Any, form: Any = form) -> Any:
            vector, given = (
                _vector_among(signature.args),
                zip(values, signature.args, form, strict=True),
            )
            operands = [_operand(context, builder, *each, vector.width) for each in given]
            return emit(builder, vector, *operands)

        extending.lower_builtin(function, *form)(lower)


def _load(builder: Any, vector: _VectorType, rows: Any, row: Any) -> Any:
    return builder.load(builder.gep(rows, [row]), align=4)


def _store(builder: Any, vector: _VectorType, rows: Any, row: Any, lanes: Any) -> None:
    builder.store(lanes, builder.gep(rows, [row]), align=4)


def _larger(builder: Any, vector: _VectorType, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


def _total(builder: Any, vector: _VectorType, lanes: Any) -> Any:
    while half := lanes.type.count // 2:
        low, high = list(range(half)), list(range(half, 2 * half))
        lanes = builder.fadd(_pick(builder, lanes, low), _pick(builder, lanes, high))
    return builder.extract_element(lanes, ir.IntType(32)(0))


def _arithmetic(name: str) -> Any:
    return lambda builder, vector, a, b: getattr(builder, name)(a, b, flags=vector.flags)


def _comparison(sign: str) -> Any:
    return lambda builder, _, a, b: builder.fcmp_ordered(sign, a, b)


_EITHER = (_VectorType, types.Number)
_PAIRS = [pair for pair in product(_EITHER, _EITHER) if _VectorType in pair]
for _function, _name in (
    (operator.add, "fadd"),
    (operator.iadd, "fadd"),
    (operator.sub, "fsub"),
    (operator.mul, "fmul"),
    (operator.truediv, "fdiv"),
):
    _teach(_function, _PAIRS, _VectorType, _arithmetic(_name))
for _function, _name in (operator.gt, ">"), (operator.eq, "=="), (operator.ne, "!="):
    _teach(_function, _PAIRS, _TestType, _comparison(_name))
for _table, _read, _write in (_RowsType, operator.getitem, operator.setitem), (_FIELD, load, store):
    _teach(_read, [(_table, types.Integer)], _VectorType, _load)
    _teach(_write, [*product([_table], [types.Integer], _EITHER)], types.none, _store)
_teach(blank_row, [(_FIELD,)], _VectorType, lambda builder, _, rows: rows.type.pointee(None))
_teach(larger, _PAIRS, _VectorType, _larger)
_teach(where, [*product([_TestType], _EITHER, _EITHER)], _VectorType, lambda b, _, *a: b.select(*a))
_teach(total, [(_VectorType,)], types.float32, _total)
_teach(bits, [(_TestType,)], types.int64, lambda b, _, test: b.bitcast(test, ir.IntType(64)))
extending.type_callable(lowest_bit)(lambda _: lambda word: types.int64)
extending.lower_builtin(lowest_bit, types.int64)(
    lambda context, builder, signature, values: builder.cttz(values[0], ir.IntType(1)(1))
)

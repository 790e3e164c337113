"""SIMD vectors for numba kernels. They are plain LLVM vectors, so they compile for any CPU."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types

from patentcat.kernels.arrays import Array
from patentcat.kernels.jit import kernel

intrinsic: Callable[[Callable[..., Any]], Callable[..., Any]] = extending.intrinsic


class SimdType(types.Type):  # type: ignore[misc]
    def __init__(self, dtype: Any, count: int) -> None:
        self.dtype, self.count = dtype, count
        super().__init__(f"SimdType({dtype}, {count})")


@extending.register_model(SimdType)
class _SimdModel(extending.models.PrimitiveModel):  # type: ignore[misc]
    def __init__(self, manager: Any, lanes: SimdType) -> None:
        super().__init__(manager, lanes, ir.VectorType(manager.lookup(lanes.dtype).get_value_type(), lanes.count))


def _address(context: Any, builder: Any, table: Any, args: Any, lanes: SimdType, stride: int) -> Any:
    data = context.make_array(table)(context, builder, args[0]).data
    first = builder.gep(data, [builder.mul(args[1], args[1].type(stride))])
    return builder.bitcast(first, context.get_value_type(lanes).as_pointer())


def loader(count: int, stride: int) -> Callable[..., Any]:
    """Make `load(table, i)`: the `count` elements of a contiguous array from the `i * stride`-th on."""

    def load(_: Any, table: Any, row: Any) -> Any:
        lanes = SimdType(table.dtype, count)

        def build(context: Any, builder: Any, _: Any, args: Any) -> Any:
            return builder.load(_address(context, builder, table, args, lanes, stride), align=1)

        return lanes(table, types.intp), build

    return intrinsic(load)


@intrinsic
def store(_: Any, table: Any, row: Any, lanes: Any) -> Any:
    """Write row `row` of a table whose rows are as wide as `lanes`."""

    def build(context: Any, builder: Any, _: Any, args: Any) -> None:
        builder.store(args[2], _address(context, builder, table, args, lanes, lanes.count), align=1)

    return types.void(table, types.intp, lanes), build


@intrinsic
def add(_: Any, a: Any, b: Any) -> Any:
    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.fadd(*args) if isinstance(a.dtype, types.Float) else builder.add(*args)

    return a(a, b), build


@intrinsic
def times(_: Any, a: Any, factor: Any) -> Any:
    """Lanes of floats, times other lanes or times one number."""

    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        lanes, by = args
        if not isinstance(factor, SimdType):
            first = builder.insert_element(lanes, by, ir.IntType(32)(0))
            by = builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), a.count)(None))
        return builder.fmul(lanes, by)

    return a(a, factor if isinstance(factor, SimdType) else a.dtype), build


@intrinsic
def maximum(_: Any, a: Any, b: Any) -> Any:
    """Of floats or unsigned integers."""

    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        compare = builder.fcmp_ordered if isinstance(a.dtype, types.Float) else builder.icmp_unsigned
        return builder.select(compare(">", *args), *args)

    return a(a, b), build


@intrinsic
def where_equal(_: Any, a: Any, b: Any, then: Any, otherwise: Any) -> Any:
    def build(_: Any, builder: Any, __: Any, args: Any) -> Any:
        return builder.select(builder.icmp_signed("==", args[0], args[1]), args[2], args[3])

    return then(a, b, then, otherwise), build


@kernel
def aligned_zeros(size: int, like: Array) -> Array:
    """Zeros that start on a cache line, since a vector that straddles two lines is slow to store."""
    flat = np.zeros(size + 64, like.dtype)
    skip = (-np.int64(flat.ctypes.data) & 63) // like.itemsize
    return flat[skip : skip + size]

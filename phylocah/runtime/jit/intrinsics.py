"""What `vectors` and `prefetch` mean in LLVM, for Numba."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import (
    intrinsic,
    lower_builtin,
    models,
    overload,
    register_model,
    type_callable,
)

from phylocah.runtime.jit import vectors
from phylocah.runtime.jit.pipelines import HelperPipeline

_I32, _I64 = ir.IntType(32), ir.IntType(64)
_INLINED = {"forceinline": True, "no_cfunc_wrapper": True, "pipeline_class": HelperPipeline}


class Stack(types.Type):
    """`depth` vectors of `lanes` integers or floats; a plain vector is a stack of one."""

    def __init__(self, depth: int, lanes: int, floating: bool = False) -> None:
        self.depth, self.lanes, self.floating = depth, lanes, floating
        super().__init__(f"Stack({depth}, {lanes}, {floating})")

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.DoubleType() if self.floating else _I64, self.lanes)


@register_model(Stack)
class _StackModel(models.PrimitiveModel):
    def __init__(self, manager: Any, stack: Stack) -> None:
        super().__init__(manager, stack, ir.ArrayType(stack.vector, stack.depth))


def _spread(builder: Any, number: Any, like: Stack) -> list[Any]:
    first = builder.insert_element(like.vector(ir.Undefined), number, _I32(0))
    return [
        builder.shuffle_vector(first, first, ir.VectorType(_I32, like.lanes)(None))
    ] * like.depth


def _as_tuple(builder: Any, each: list[Any]) -> Any:
    return cgutils.pack_array(builder, [cgutils.pack_array(builder, [vector]) for vector in each])


def _from_tuple(builder: Any, several: Any) -> list[Any]:
    return [builder.extract_value(several, [k, 0]) for k in range(several.type.count)]


def _address(context: Any, builder: Any, kind: Any, value: Any, index: Any, to: Any) -> Any:
    array = context.make_array(kind)(context, builder, value)
    item = cgutils.get_item_pointer(context, builder, kind, array, index)
    return builder.bitcast(item, to.as_pointer())


def _define_operator(operation: Any, instruction: str) -> None:
    def typer(left: Any, right: Any) -> Any:
        return left if isinstance(left, Stack) else None

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        left, right = signature.args
        if isinstance(right, Stack):
            rights = cgutils.unpack_tuple(builder, args[1])
        else:
            rights = _spread(builder, context.cast(builder, args[1], right, types.int64), left)
        combine = getattr(builder, "f" * left.floating + instruction)
        lefts = cgutils.unpack_tuple(builder, args[0])
        return cgutils.pack_array(builder, list(map(combine, lefts, rights)))

    type_callable(operation)(lambda _: typer)
    lower_builtin(operation, Stack, types.Any)(emit)


_define_operator(operator.add, "add")
_define_operator(operator.sub, "sub")
_define_operator(operator.mul, "mul")
_define_operator(operator.and_, "and_")
_define_operator(operator.or_, "or_")
_define_operator(operator.xor, "xor")
_define_operator(operator.lshift, "shl")
_define_operator(operator.rshift, "ashr")


@overload(operator.invert, strict=False, jit_options=_INLINED)
def _invert(vector: Any) -> Any:
    return (lambda vector: vector ^ -1) if isinstance(vector, Stack) else None


@intrinsic(prefer_literal=True)
def _load(_: Any, array: Any, index: Any, rows: Any, lanes: Any) -> Any:
    kind = Stack(1, lanes.literal_value)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        places = [[args[1], _I64(row), _I64(0)] for row in range(rows.literal_value)]
        addresses = [_address(context, builder, array, args[0], at, kind.vector) for at in places]
        return _as_tuple(builder, [builder.load(address, align=8) for address in addresses])

    return types.UniTuple(kind, rows.literal_value)(array, types.int64, rows, lanes), emit


@intrinsic
def _popcounts(_: Any, several: Any) -> Any:
    kind = Stack(len(several), several.dtype.lanes)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        ctpop = cgutils.get_or_insert_function(
            builder.module,
            ir.FunctionType(kind.vector, [kind.vector]),
            f"llvm.ctpop.v{kind.lanes}i64",
        )
        each = [builder.call(ctpop, [vector]) for vector in _from_tuple(builder, args[0])]
        return cgutils.pack_array(builder, each)

    return kind(several), emit


@intrinsic
def _floats(_: Any, stack: Any) -> Any:
    kind = Stack(1, stack.lanes, floating=True)

    def emit(context: Any, builder: Any, signature: Any, args: Any) -> Any:
        each = cgutils.unpack_tuple(builder, args[0])
        return _as_tuple(builder, [builder.sitofp(vector, kind.vector) for vector in each])

    return types.UniTuple(kind, stack.depth)(stack), emit


@intrinsic
def _store(_: Any, array: Any, row: Any, column: Any, several: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        for k, vector in enumerate(_from_tuple(builder, args[3])):
            address = _address(context, builder, array, args[0], [_I64(k), *args[1:3]], vector.type)
            builder.store(vector, address, align=8)

    return types.void(array, types.int64, types.int64, several), emit


@intrinsic
def _prefetch(_: Any, array: Any, index: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, args: Any) -> None:
        place = [args[1], *[_I64(0)] * (array.ndim - 1)]
        address = _address(context, builder, array, args[0], place, ir.IntType(8))
        kind = ir.FunctionType(ir.VoidType(), [address.type, _I32, _I32, _I32])
        function = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
        builder.call(function, [address, _I32(0), _I32(3), _I32(1)])  # read, keep near, data

    return types.void(array, types.int64), emit


def _stands_for(function: Any, compiled: Any) -> None:
    overload(function, strict=False, prefer_literal=True, jit_options=_INLINED)(lambda *_: compiled)


# Unsigned indices spare Numba its test for negative ones, which would keep a loop from vectorising.
_stands_for(vectors.each, lambda count: range(np.uint64(count)))
_stands_for(vectors.load, lambda array, index, rows, lanes: _load(array, index, rows, lanes))
_stands_for(vectors.popcounts, lambda several: _popcounts(several))
_stands_for(vectors.floats, lambda stack: _floats(stack))
_stands_for(vectors.store, lambda array, row, column, each: _store(array, row, column, each))
_stands_for(vectors.prefetch, lambda array, index: _prefetch(array, index))

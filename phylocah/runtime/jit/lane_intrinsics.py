"""What `lanes` means in LLVM, for Numba. Each function is emitted in place: none is compiled."""

import operator
from collections.abc import Callable
from functools import partial, reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.extending import lower_builtin, models, register_model, type_callable

from phylocah.runtime.jit import lanes
from phylocah.runtime.jit.lanes import LANES

_I32 = ir.IntType(32)
_FUSED = ("contract",)  # a product and a sum may become one instruction
_SUMS_AT_ONCE = 10  # AVX2 has 16 registers
_FRACTION_AND_BIAS = {32: (23, 127), 64: (52, 1023)}


class Rows(types.Type):
    def __init__(self, height: int, bits: int) -> None:
        self.height, self.bits = height, bits
        super().__init__(f"Rows({height}, {bits})")

    @property
    def vector(self) -> Any:
        return ir.VectorType(ir.FloatType() if self.bits == 32 else ir.DoubleType(), LANES)

    @property
    def integers(self) -> Any:
        return ir.VectorType(ir.IntType(self.bits), LANES)


@register_model(Rows)
class _RowsModel(models.PrimitiveModel):
    def __init__(self, manager: Any, rows: Rows) -> None:
        super().__init__(manager, rows, ir.ArrayType(rows.vector, rows.height))


def _held_by(table: Any) -> Rows:
    rows = table.dtype.typeof("rows")
    return Rows(rows.shape[0], rows.dtype.bitwidth)


def _one_row(stack: Rows) -> Rows:
    return Rows(1, stack.bits)


def _spread(builder: Any, number: Any) -> Any:
    first = builder.insert_element(ir.VectorType(number.type, LANES)(ir.Undefined), number, _I32(0))
    return builder.shuffle_vector(first, first, ir.VectorType(_I32, LANES)(None))


class _Call:
    """The arguments of one call, as LLVM values."""

    def __init__(self, context: Any, builder: Any, signature: Any, values: Any) -> None:
        self.context, self.builder, self.kinds = context, builder, signature.args
        self.values, self.result = values, signature.return_type

    def rows(self, place: int) -> list[Any]:
        """Return a stack's rows. A number or a single row is repeated to the result's height."""
        if isinstance(self.kinds[place], Rows):
            rows = cgutils.unpack_tuple(self.builder, self.values[place])
        else:
            number = self.cast(place, types.float32 if self.result.bits == 32 else types.float64)
            rows = [_spread(self.builder, number)]
        return rows * getattr(self.result, "height", 1) if len(rows) == 1 else rows

    def cast(self, place: int, kind: Any = types.int64) -> Any:
        return self.context.cast(self.builder, self.values[place], self.kinds[place], kind)

    def address(self, place: int, to: Any, column: Any = None) -> Any:
        """Point into the table at `place`, whose row and column are the next two arguments."""
        table = self.context.make_array(self.kinds[place])(
            self.context, self.builder, self.values[place]
        )
        index = [self.cast(place + 1), self.cast(place + 2) if column is None else column]
        item = cgutils.get_item_pointer(self.context, self.builder, self.kinds[place], table, index)
        return self.builder.bitcast(item, to.as_pointer())

    def spread_lane(self, stack: Any, lane: Any, row: int) -> Any:
        place = self.builder.gep(self.builder.gep(stack, [lane]), [_I32(row * LANES)])
        return _spread(self.builder, self.builder.load(place))

    def store(self, rows: list[Any]) -> None:
        first = self.address(0, rows[0].type)
        for number, row in enumerate(rows):
            self.builder.store(row, self.builder.gep(first, [_I32(number)]), align=4)


def _define(function: Any, result_of: Callable[..., Any], *kinds: Any) -> Callable[[Any], Any]:
    """Say how `function` is emitted, and what it returns for the types of its arguments."""

    def type_call(*given: Any) -> Any:
        fits = len(given) == len(kinds) and all(map(isinstance, given, kinds))
        return result_of(*given) if fits else None

    # Numba reads the typer's signature, which must therefore name each argument.
    def typer(a: Any, b: Any = None, c: Any = None, d: Any = None, e: Any = None, f: Any = None):  # type: ignore[no-untyped-def]
        return type_call(*(kind for kind in (a, b, c, d, e, f) if kind is not None))

    def register(emit: Callable[[_Call], Any]) -> Any:
        def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            result = emit(_Call(context, builder, signature, values))
            if result is None:
                return context.get_dummy_value()
            return cgutils.pack_array(builder, result) if isinstance(result, list) else result

        type_callable(function)(lambda _: typer)
        lower_builtin(function, *kinds)(lower)
        return emit

    return register


_PLACE = types.Array, types.Integer, types.Integer


@_define(lanes.get, lambda table, *_: _held_by(table), *_PLACE)
def _get(call: _Call) -> Any:
    first, builder = call.address(0, call.result.vector), call.builder
    return [builder.load(builder.gep(first, [_I32(k)]), align=4) for k in range(call.result.height)]


@_define(lanes.put, lambda *_: types.void, *_PLACE, Rows)
def _put(call: _Call) -> None:
    call.store(call.rows(3))


@_define(lanes.pick, lambda table, *_: _held_by(table), *_PLACE, types.Integer)
def _pick(call: _Call) -> Any:
    stack = call.address(0, call.result.vector.element)
    return [call.spread_lane(stack, call.cast(3), row) for row in range(call.result.height)]


@_define(lanes.transform, lambda table, *_: _held_by(table), *_PLACE, Rows)
def _transform(call: _Call) -> Any:
    """A loop for each few rows keeps their sums in registers; LLVM shuffles unrolled code."""
    builder, height, lane = call.builder, call.result.height, call.cast(2)
    given, sums = cgutils.alloca_once_value(builder, call.values[3]), list[Any]()
    for first in range(0, height, _SUMS_AT_ONCE):
        rows = range(first, min(height, first + _SUMS_AT_ONCE))
        own = [cgutils.alloca_once_value(builder, call.result.vector([-0.0] * LANES)) for _ in rows]
        with cgutils.for_range(builder, lane.type(height)) as loop:
            factor = builder.load(builder.gep(given, [_I32(0), loop.index]))
            column = call.address(0, call.result.vector.element, loop.index)
            for row, total in zip(rows, own, strict=True):
                term = builder.fmul(call.spread_lane(column, lane, row), factor, flags=_FUSED)
                builder.store(builder.fadd(term, builder.load(total), flags=_FUSED), total)
        sums += map(builder.load, own)
    return sums


@_define(lanes.spread_bits, lambda *_: types.void, *_PLACE, *_PLACE)
def _spread_bits(call: _Call) -> None:
    builder, stack = call.builder, _held_by(call.kinds[0])
    narrow = ir.VectorType(ir.IntType(call.kinds[3].dtype.bitwidth), LANES)
    masks = builder.load(call.address(3, narrow), align=1)
    masks = masks if narrow == stack.integers else builder.zext(masks, stack.integers)
    bits = [builder.and_(masks, masks.type([1 << k] * LANES)) for k in range(stack.height)]
    are_set = [builder.icmp_unsigned("!=", bit, masks.type(None)) for bit in bits]
    ones, zeros = stack.vector([1.0] * LANES), stack.vector(None)
    call.store([builder.select(is_set, ones, zeros) for is_set in are_set])


@_define(lanes.fill, lambda like, _: like, Rows, types.Number)
def _fill(call: _Call) -> Any:
    return call.rows(1)


def _larger(builder: Any, one: Any, other: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", one, other), one, other)


def _arithmetic(instruction: str) -> Callable[[Any, Any, Any], Any]:
    return lambda builder, one, other: getattr(builder, instruction)(one, other, flags=_FUSED)


def _pairwise(combine: Callable[[Any, Any, Any], Any], call: _Call) -> Any:
    return list(map(partial(combine, call.builder), call.rows(0), call.rows(1)))


for _function, _combine in {
    operator.add: _arithmetic("fadd"),
    operator.sub: _arithmetic("fsub"),
    operator.mul: _arithmetic("fmul"),
    operator.truediv: _arithmetic("fdiv"),
    lanes.larger: _larger,
}.items():
    for _other in Rows, types.Number:
        _define(_function, lambda stack, _: stack, Rows, _other)(partial(_pairwise, _combine))


@_define(lanes.add_rows, _one_row, Rows)
def _add_rows(call: _Call) -> Any:
    return [reduce(partial(_arithmetic("fadd"), call.builder), call.rows(0))]


@_define(lanes.largest_of_rows, _one_row, Rows)
def _largest_of_rows(call: _Call) -> Any:
    return [reduce(partial(_larger, call.builder), call.rows(0))]


@_define(lanes.widen, lambda stack: Rows(stack.height, 64), Rows)
def _widen(call: _Call) -> Any:
    return [call.builder.fpext(row, call.result.vector) for row in call.rows(0)]


@_define(lanes.add_lanes, lambda _: types.float64, Rows)
def _add_lanes(call: _Call) -> Any:
    row = call.builder.fpext(call.rows(0)[0], Rows(1, 64).vector)
    each = [call.builder.extract_element(row, _I32(lane)) for lane in range(LANES)]
    return reduce(call.builder.fadd, each)


@_define(lanes.floor, lambda stack: stack, Rows)
def _floor(call: _Call) -> Any:
    kind = ir.FunctionType(call.result.vector, [call.result.vector])
    name = f"llvm.floor.v{LANES}f{call.result.bits}"
    floor = cgutils.get_or_insert_function(call.builder.module, kind, name)
    return [call.builder.call(floor, [row]) for row in call.rows(0)]


# AVX2 converts only 32-bit integers to floats and back, so the exponents pass through those.
_SMALL = ir.VectorType(_I32, LANES)


@_define(lanes.exponent_of, lambda stack: stack, Rows)
def _exponent_of(call: _Call) -> Any:
    builder, integers = call.builder, call.result.integers
    fraction, bias = _FRACTION_AND_BIAS[call.result.bits]
    rows = [builder.bitcast(row, integers) for row in call.rows(0)]
    rows = [builder.trunc(builder.lshr(row, integers([fraction] * LANES)), _SMALL) for row in rows]
    rows = [builder.sub(row, _SMALL([bias] * LANES)) for row in rows]
    return [builder.sitofp(row, call.result.vector) for row in rows]


@_define(lanes.two_to, lambda stack: stack, Rows)
def _two_to(call: _Call) -> Any:
    builder, integers = call.builder, call.result.integers
    fraction, bias = _FRACTION_AND_BIAS[call.result.bits]
    rows = [builder.fptosi(row, _SMALL) for row in call.rows(0)]
    rows = [builder.zext(builder.add(row, _SMALL([bias] * LANES)), integers) for row in rows]
    rows = [builder.shl(row, integers([fraction] * LANES)) for row in rows]
    return [builder.bitcast(row, call.result.vector) for row in rows]

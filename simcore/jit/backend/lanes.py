"""The machine code of `simcore.jit.lanes`: LLVM's portable vectors, which it fits to the processor."""

import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, Signature, infer_global
from numba.extending import lower_builtin, models, register_model

from simcore.jit import lanes as twins
from simcore.jit.backend.numba_types import WORD

_INDEX = ir.IntType(32)
_ITEMS = {types.int16: ir.IntType(16), types.float32: ir.FloatType()}


class VectorType(types.Type):
    def __init__(self, item: Any, width: int) -> None:
        self.item, self.width, self.is_float = item, width, item == types.float32
        self.machine = ir.VectorType(_ITEMS[item], width)
        super().__init__(f"vector of {width} {item}")


@register_model(VectorType)
class _Registers(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: VectorType) -> None:
        super().__init__(manager, kind, kind.machine)


def _implements(twin: Any, typer: Callable[..., Any], *kinds: Any) -> Callable[[Callable[..., Any]], None]:
    """`typer` gives the result's type from the arguments', which are instances of `kinds`; or None."""

    @infer_global(twin)
    class Template(AbstractTemplate):
        def generic(self, given: Any, keywords: Any) -> Any:
            fits = len(given) == len(kinds) and all(map(isinstance, given, kinds))
            returns = typer(*given) if fits else None
            return None if returns is None else Signature(returns, tuple(given), None)

    def register(emit: Callable[..., Any]) -> None:
        lower_builtin(twin, *kinds)(
            lambda context, builder, sign, values: emit(context, builder, sign, *values)
        )

    return register


def _row_type(table: Any, rows: Any, width: Any) -> Any:
    is_table = table.ndim == 2 and table.layout == "C" and table.dtype in _ITEMS
    return VectorType(table.dtype, width.literal_value) if is_table else None


def _places(context: Any, builder: Any, kind: Any, table: Any, rows: list[Any], row: Any) -> list[Any]:
    """Pointers to these rows, with one check for them all. `row` is the machine's type for one."""
    array = context.make_array(kind)(context, builder, table)
    length, width = cgutils.unpack_tuple(builder, array.shape)
    for is_wrong in (
        builder.icmp_unsigned("!=", width, WORD(row.count)),
        *(builder.icmp_unsigned(">=", number, length) for number in rows),
    ):
        with cgutils.if_unlikely(builder, is_wrong):
            context.call_conv.return_user_exc(builder, IndexError, ("no such row",))
    starts = (
        builder.gep(array.data, [builder.mul(number, WORD(row.count))], inbounds=True) for number in rows
    )
    return [builder.bitcast(start, row.as_pointer()) for start in starts]


def _load_sum(context: Any, builder: Any, sign: Any, table: Any, rows: list[Any], given: Any) -> Any:
    kind, rows = sign.return_type, [context.cast(builder, row, given, types.int64) for row in rows]
    places = _places(context, builder, sign.args[0], table, rows, kind.machine)
    vector, *others = (builder.load(place, align=2) for place in places)
    for other in others:
        vector = builder.fadd(vector, other) if kind.is_float else builder.add(vector, other)
    return vector


@_implements(twins.get, _row_type, types.Array, types.Integer, types.IntegerLiteral)
def _get(context: Any, builder: Any, sign: Any, table: Any, row: Any, width: Any) -> Any:
    return _load_sum(context, builder, sign, table, [row], sign.args[1])


@_implements(twins.sum_of, _row_type, types.Array, types.UniTuple, types.IntegerLiteral)
def _sum_of(context: Any, builder: Any, sign: Any, table: Any, rows: Any, width: Any) -> Any:
    return _load_sum(context, builder, sign, table, cgutils.unpack_tuple(builder, rows), sign.args[1].dtype)


def _put_type(table: Any, row: Any, vector: VectorType) -> Any:
    return (
        types.none if table.mutable and _row_type(table, row, types.literal(vector.width)) == vector else None
    )


@_implements(twins.put, _put_type, types.Array, types.Integer, VectorType)
def _put(context: Any, builder: Any, sign: Any, table: Any, row: Any, vector: Any) -> Any:
    row = context.cast(builder, row, sign.args[1], types.int64)
    builder.store(vector, _places(context, builder, sign.args[0], table, [row], vector.type)[0], align=2)
    return context.get_dummy_value()


def _alike(first: VectorType, *others: Any) -> Any:
    return first if all(other == first or isinstance(other, types.Number) for other in others) else None


def _floats(first: VectorType, *others: Any) -> Any:
    return _alike(first, *others) if first.is_float else None


def _pick(builder: Any, vector: Any, places: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INDEX, len(places))(list(places)))


def _arithmetic(name: str, on_ints: str | None, on_floats: str) -> None:
    def emit(context: Any, builder: Any, sign: Any, first: Any, second: Any) -> Any:
        kind = sign.return_type
        if sign.args[1] != kind:
            number = context.cast(builder, second, sign.args[1], kind.item)
            second = _pick(builder, builder.insert_element(first, number, _INDEX(0)), [0] * kind.width)
        return getattr(builder, on_floats if kind.is_float else str(on_ints))(first, second)

    for operation in (getattr(operator, name), getattr(operator, f"i{name}")):
        for other in (VectorType, types.Number):
            _implements(operation, _alike if on_ints else _floats, VectorType, other)(emit)


_arithmetic("add", "add", "fadd")
_arithmetic("sub", "sub", "fsub")
_arithmetic("mul", "mul", "fmul")
_arithmetic("truediv", None, "fdiv")


def _above(builder: Any, kind: VectorType, first: Any, second: Any) -> Any:
    return (builder.fcmp_ordered if kind.is_float else builder.icmp_signed)(">", first, second)


@_implements(twins.maximum, _alike, VectorType, VectorType)
def _maximum(context: Any, builder: Any, sign: Any, first: Any, second: Any) -> Any:
    return builder.select(_above(builder, sign.return_type, first, second), first, second)


@_implements(twins.where_above, _alike, VectorType, VectorType, VectorType)
def _where_above(context: Any, builder: Any, sign: Any, first: Any, second: Any, vector: Any) -> Any:
    return builder.select(_above(builder, sign.return_type, first, second), vector, vector.type(None))


@_implements(twins.sqrt, _floats, VectorType)
def _sqrt(context: Any, builder: Any, sign: Any, vector: Any) -> Any:
    prototype, name = ir.FunctionType(vector.type, [vector.type]), f"llvm.sqrt.v{vector.type.count}f32"
    return builder.call(cgutils.get_or_insert_function(builder.module, prototype, name), [vector])


@_implements(twins.total, lambda vector: types.float64 if vector.is_float else None, VectorType)
def _total(context: Any, builder: Any, sign: Any, vector: Any) -> Any:
    while (half := vector.type.count // 2) > 0:
        vector = builder.fadd(
            _pick(builder, vector, range(half)), _pick(builder, vector, range(half, 2 * half))
        )
    return builder.fpext(builder.extract_element(vector, _INDEX(0)), ir.DoubleType())


def _times_type(vector: VectorType, pairs: Any, width: Any) -> Any:
    fits = (
        not vector.is_float
        and vector.width <= 128
        and _row_type(pairs, None, types.literal(vector.width)) == vector
    )
    return VectorType(types.float32, width.literal_value) if fits else None


@_implements(twins.times, _times_type, VectorType, types.Array, types.IntegerLiteral)
def _times(context: Any, builder: Any, sign: Any, vector: Any, pairs: Any, _: Any) -> Any:
    """Written in the shape that LLVM knows as one multiply-and-add of pairs. A pair of zeros is skipped."""
    width, count = sign.return_type.width, vector.type.count // 2
    row, wide = ir.VectorType(vector.type.element, 2 * width), ir.VectorType(_INDEX, 2 * width)
    _, first = _places(context, builder, sign.args[1], pairs, [WORD(count - 1), WORD(0)], row)
    by_pair, mask = builder.bitcast(vector, ir.VectorType(_INDEX, count)), ir.IntType(count)
    inputs = builder.bitcast(cgutils.alloca_once_value(builder, by_pair), _INDEX.as_pointer())
    sums = cgutils.alloca_once_value(builder, ir.VectorType(_INDEX, width)(None))
    live = builder.bitcast(builder.icmp_unsigned("!=", by_pair, by_pair.type(None)), mask)
    left = cgutils.alloca_once_value(builder, live)
    with cgutils.for_range(builder, builder.zext(builder.ctpop(live), WORD)):
        bits = builder.load(left)
        index = builder.zext(builder.cttz(bits, cgutils.true_bit), WORD)
        builder.store(builder.and_(bits, builder.sub(bits, mask(1))), left)
        pair = builder.load(builder.gep(inputs, [index]))
        spread = _pick(builder, builder.insert_element(builder.load(sums), pair, _INDEX(0)), [0] * width)
        weights = builder.load(builder.gep(first, [index]), align=2)
        products = builder.mul(builder.sext(builder.bitcast(spread, row), wide), builder.sext(weights, wide))
        both = builder.add(*(_pick(builder, products, range(odd, 2 * width, 2)) for odd in (0, 1)))
        builder.store(builder.add(builder.load(sums), both), sums)
    return builder.sitofp(builder.load(sums), sign.return_type.machine)

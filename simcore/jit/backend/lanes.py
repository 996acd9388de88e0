"""Type and lower the functions of `simcore.jit.lanes`, whose docstrings say what each one does.

A vector becomes one of LLVM's portable vectors, which LLVM splits to fit the processor's registers. Each
operation has a typer, which returns the type of the result or None if the arguments do not suit, and an
emitter, which writes the instructions.
"""

import functools
import math
import operator
from collections.abc import Callable, Sequence
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.core.typing.templates import AbstractTemplate, Signature, infer_global
from numba.extending import lower_builtin, models, register_model

from simcore.jit import lanes as reference
from simcore.jit.backend.numba_types import WORD
from simcore.jit.target import processor

_INT32 = ir.IntType(32)
_LLVM_ITEM_TYPES = {types.int16: ir.IntType(16), types.float32: ir.FloatType()}
_TABLE_ALIGNMENT = 2  # A table is only known to be aligned for its items, the smallest of which is int16.


class VectorType(types.Type):
    """The type of a vector of `width` lanes, each of the numba type `item`."""

    def __init__(self, item: Any, width: int) -> None:
        self.item = item
        self.width = width
        self.is_float = item == types.float32
        self.llvm_type = ir.VectorType(_LLVM_ITEM_TYPES[item], width)
        super().__init__(f"vector of {width} {item}")


@register_model(VectorType)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector_type: VectorType) -> None:
        super().__init__(manager, vector_type, vector_type.llvm_type)


def _implements(
    function: Any, typer: Callable[..., Any], *type_classes: Any
) -> Callable[[Callable[..., Any]], None]:
    """Return a decorator that registers an emitter for `function`, with its typer.

    They apply to a call whose arguments' types are instances of `type_classes`.
    """

    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, given: Any, keywords: Any) -> Any:
            fits = len(given) == len(type_classes) and all(map(isinstance, given, type_classes))
            returns = typer(*given) if fits else None
            return None if returns is None else Signature(returns, tuple(given), None)

    def register(emit: Callable[..., Any]) -> None:
        @lower_builtin(function, *type_classes)
        def lowered(context: Any, builder: Any, signature: Any, values: Any) -> Any:
            return emit(context, builder, signature, *values)

    return register


def _select_lanes(builder: Any, vector: Any, lanes: Sequence[int]) -> Any:
    """Return a vector of the given lanes of `vector`, in that order."""
    return builder.shuffle_vector(vector, vector, ir.VectorType(_INT32, len(lanes))(list(lanes)))


def _broadcast(builder: Any, number: Any, like: Any) -> Any:
    """Return a vector of the type of `like` that has `number` in every lane."""
    in_first_lane = builder.insert_element(like, number, _INT32(0))
    return _select_lanes(builder, in_first_lane, [0] * like.type.count)


# Reading and writing rows.


def _row_type(table: Any, width: int) -> VectorType | None:
    """Return the type of a vector of `width` items of an array, or None if the array is not a table."""
    is_table = table.ndim == 2 and table.layout == "C" and table.dtype in _LLVM_ITEM_TYPES
    return VectorType(table.dtype, width) if is_table else None


def _type_read(table: Any, rows: Any, width: Any) -> Any:
    return _row_type(table, width.literal_value)


def _type_put(table: Any, row: Any, vector: VectorType) -> Any:
    return types.none if table.mutable and _row_type(table, vector.width) == vector else None


def _row_pointers(
    context: Any, builder: Any, table_type: Any, table: Any, rows: list[Any], llvm_row_type: Any
) -> list[Any]:
    """Return a pointer to each of these rows. The width and the rows are checked, if this function has checks."""
    array = context.make_array(table_type)(context, builder, table)
    row_count, table_width = cgutils.unpack_tuple(builder, array.shape)
    width = WORD(llvm_row_type.count)
    faults = [builder.icmp_unsigned("!=", table_width, width)]
    faults += [builder.icmp_unsigned(">=", row, row_count) for row in rows]
    for fault in faults if context.enable_boundscheck else ():
        with cgutils.if_unlikely(builder, fault):
            context.call_conv.return_user_exc(builder, IndexError, ("no such row",))
    pointers = []
    for row in rows:
        first_item = builder.gep(array.data, [builder.mul(row, width)], inbounds=True)
        pointers.append(builder.bitcast(first_item, llvm_row_type.as_pointer()))
    return pointers


def _load_sum(
    context: Any, builder: Any, signature: Any, table: Any, rows: list[Any], index_type: Any
) -> Any:
    """Return the sum of the rows with these indices, which are of the numba type `index_type`."""
    vector_type = signature.return_type
    rows = [context.cast(builder, row, index_type, types.int64) for row in rows]
    pointers = _row_pointers(context, builder, signature.args[0], table, rows, vector_type.llvm_type)
    add = builder.fadd if vector_type.is_float else builder.add
    vectors = [builder.load(pointer, align=_TABLE_ALIGNMENT) for pointer in pointers]
    return functools.reduce(add, vectors)


@_implements(reference.get, _type_read, types.Array, types.Integer, types.IntegerLiteral)
def _get(context: Any, builder: Any, signature: Any, table: Any, row: Any, width: Any) -> Any:
    return _load_sum(context, builder, signature, table, [row], signature.args[1])


@_implements(reference.sum_of, _type_read, types.Array, types.UniTuple, types.IntegerLiteral)
def _sum_of(context: Any, builder: Any, signature: Any, table: Any, rows: Any, width: Any) -> Any:
    indices = cgutils.unpack_tuple(builder, rows)
    return _load_sum(context, builder, signature, table, indices, signature.args[1].dtype)


@_implements(reference.put, _type_put, types.Array, types.Integer, VectorType)
def _put(context: Any, builder: Any, signature: Any, table: Any, row: Any, vector: Any) -> Any:
    table_type, index_type, _vector_type = signature.args
    row = context.cast(builder, row, index_type, types.int64)
    (pointer,) = _row_pointers(context, builder, table_type, table, [row], vector.type)
    builder.store(vector, pointer, align=_TABLE_ALIGNMENT)
    return context.get_dummy_value()


def _type_floats(first: Any, width: Any) -> Any:
    return VectorType(types.float32, width.literal_value)


@_implements(reference.load, _type_floats, types.Integer, types.IntegerLiteral)
def _load(context: Any, builder: Any, signature: Any, address: Any, width: Any) -> Any:
    pointer = builder.inttoptr(address, signature.return_type.llvm_type.as_pointer())
    return builder.load(pointer, align=_TABLE_ALIGNMENT)


@_implements(
    reference.store,
    lambda address, vector: types.none if vector.is_float else None,
    types.Integer,
    VectorType,
)
def _store(context: Any, builder: Any, signature: Any, address: Any, vector: Any) -> Any:
    builder.store(vector, builder.inttoptr(address, vector.type.as_pointer()), align=_TABLE_ALIGNMENT)
    return context.get_dummy_value()


@_implements(reference.filled, _type_floats, types.Number, types.IntegerLiteral)
def _filled(context: Any, builder: Any, signature: Any, number: Any, width: Any) -> Any:
    item = context.cast(builder, number, signature.args[0], types.float32)
    return _broadcast(builder, item, like=signature.return_type.llvm_type(None))


@_implements(reference.digits, lambda word: VectorType(types.int16, 16), types.Integer)
def _digits(context: Any, builder: Any, signature: Any, word: Any) -> Any:
    byte_type = ir.VectorType(ir.IntType(8), 8)
    word_bytes = builder.bitcast(context.cast(builder, word, signature.args[0], types.int64), byte_type)
    low = builder.and_(word_bytes, byte_type([15] * 8))
    high = builder.lshr(word_bytes, byte_type([4] * 8))
    # In a shuffle, the lanes of the second vector are numbered on from those of the first.
    alternating = [lane for byte in range(8) for lane in (byte, 8 + byte)]
    in_order = builder.shuffle_vector(low, high, ir.VectorType(_INT32, 16)(alternating))
    return builder.zext(in_order, signature.return_type.llvm_type)


@_implements(
    reference.lane, lambda vector, index: None if vector.is_float else types.int64, VectorType, types.Integer
)
def _lane(context: Any, builder: Any, signature: Any, vector: Any, index: Any) -> Any:
    return _extract(builder, vector, context.cast(builder, index, signature.args[1], types.int64))


def _extract(builder: Any, vector: Any, index: Any) -> Any:
    """Return one lane of a vector of ints, as a word."""
    item = builder.extract_element(vector, builder.and_(index, WORD(vector.type.count - 1)))
    return builder.sext(item, WORD)


def _type_column(vectors: Any, index: Any) -> Any:
    holds_ints = isinstance(vectors.dtype, VectorType) and not vectors.dtype.is_float
    return types.UniTuple(types.int64, len(vectors)) if holds_ints else None


@_implements(reference.column, _type_column, types.UniTuple, types.Integer)
def _column(context: Any, builder: Any, signature: Any, vectors: Any, index: Any) -> Any:
    index = context.cast(builder, index, signature.args[1], types.int64)
    items = [_extract(builder, vector, index) for vector in cgutils.unpack_tuple(builder, vectors)]
    return context.make_tuple(builder, signature.return_type, items)


def _type_look_up(items: Any, indices: VectorType) -> Any:
    fits = items.ndim == 1 and items.layout == "C" and items.dtype == types.int8 and not indices.is_float
    return indices if fits else None


@_implements(reference.look_up, _type_look_up, types.Array, VectorType)
def _look_up(context: Any, builder: Any, signature: Any, items: Any, indices: Any) -> Any:
    array = context.make_array(signature.args[0])(context, builder, items)
    zeros = found = indices.type(None)
    last = _broadcast(builder, builder.trunc(builder.sub(array.nitems, WORD(1)), indices.type.element), zeros)
    indices = builder.select(builder.icmp_signed(">", indices, last), last, indices)
    indices = builder.select(builder.icmp_signed(">", indices, zeros), indices, zeros)
    for lane in map(WORD, range(indices.type.count)):
        item = builder.load(builder.gep(array.data, [_extract(builder, indices, lane)]))
        found = builder.insert_element(found, builder.sext(item, indices.type.element), lane)
    return found


# Operations that go lane by lane.


def _type_as_floats(vector: VectorType) -> Any:
    return None if vector.is_float else VectorType(types.float32, vector.width)


@_implements(reference.as_floats, _type_as_floats, VectorType)
def _as_floats(context: Any, builder: Any, signature: Any, vector: Any) -> Any:
    return builder.sitofp(vector, signature.return_type.llvm_type)


def _type_lanewise(first: VectorType, *others: Any) -> Any:
    """Return the type of the first operand, if each other one is a number or a vector of that type."""
    fits = all(other == first or isinstance(other, types.Number) for other in others)
    return first if fits else None


def _type_lanewise_floats(first: VectorType, *others: Any) -> Any:
    return _type_lanewise(first, *others) if first.is_float else None


def _right_as_vector(context: Any, builder: Any, signature: Any, left: Any, right: Any) -> Any:
    """Return the right operand of a vector as a vector, whether it is one or a number."""
    vector_type, right_type = signature.args
    if right_type == vector_type:
        return right
    return _broadcast(builder, context.cast(builder, right, right_type, vector_type.item), like=left)


def _define_arithmetic(name: str, on_ints: Any, on_floats: Any) -> None:
    """Define `operator.<name>` and its in-place form by the builder's methods for ints and for floats.

    If `on_ints` is None, only vectors of floats have the operator.
    """

    def emit(context: Any, builder: Any, signature: Any, left: Any, right: Any) -> Any:
        instruction = on_floats if signature.return_type.is_float else on_ints
        return instruction(builder, left, _right_as_vector(context, builder, signature, left, right))

    typer = _type_lanewise if on_ints else _type_lanewise_floats
    for operation in (getattr(operator, name), getattr(operator, f"i{name}")):
        for right_class in (VectorType, types.Number):
            _implements(operation, typer, VectorType, right_class)(emit)


_define_arithmetic("add", ir.IRBuilder.add, ir.IRBuilder.fadd)
_define_arithmetic("sub", ir.IRBuilder.sub, ir.IRBuilder.fsub)
_define_arithmetic("mul", ir.IRBuilder.mul, ir.IRBuilder.fmul)
_define_arithmetic("truediv", None, ir.IRBuilder.fdiv)


def _is_above(builder: Any, vector_type: VectorType, first: Any, second: Any) -> Any:
    compare = builder.fcmp_ordered if vector_type.is_float else builder.icmp_signed
    return compare(">", first, second)


def _maximum(context: Any, builder: Any, signature: Any, first: Any, second: Any) -> Any:
    second = _right_as_vector(context, builder, signature, first, second)
    return builder.select(_is_above(builder, signature.return_type, first, second), first, second)


def _minimum(context: Any, builder: Any, signature: Any, first: Any, second: Any) -> Any:
    second = _right_as_vector(context, builder, signature, first, second)
    return builder.select(_is_above(builder, signature.return_type, first, second), second, first)


for _second_class in (VectorType, types.Number):
    _implements(reference.maximum, _type_lanewise, VectorType, _second_class)(_maximum)
    _implements(reference.minimum, _type_lanewise, VectorType, _second_class)(_minimum)


@_implements(reference.minimum, lambda first, second: types.int64, types.Integer, types.Integer)
def _minimum_of_ints(context: Any, builder: Any, signature: Any, *values: Any) -> Any:
    first, second = (
        context.cast(builder, value, kind, types.int64)
        for value, kind in zip(values, signature.args, strict=True)
    )
    return builder.select(builder.icmp_signed(">", first, second), second, first)


@_implements(reference.where_above, _type_lanewise, VectorType, VectorType, VectorType)
def _where_above(context: Any, builder: Any, signature: Any, first: Any, second: Any, vector: Any) -> Any:
    zeros = vector.type(None)
    return builder.select(_is_above(builder, signature.return_type, first, second), vector, zeros)


@_implements(reference.sqrt, _type_lanewise_floats, VectorType)
def _sqrt(context: Any, builder: Any, signature: Any, vector: Any) -> Any:
    prototype = ir.FunctionType(vector.type, [vector.type])
    function = cgutils.get_or_insert_function(builder.module, prototype, f"llvm.sqrt.v{vector.type.count}f32")
    return builder.call(function, [vector])


# Operations that combine lanes.


def _type_total(vector: VectorType) -> Any:
    return types.float64 if vector.is_float else None


@_implements(reference.total, _type_total, VectorType)
def _total(context: Any, builder: Any, signature: Any, vector: Any) -> Any:
    while vector.type.count > 1:
        half = vector.type.count // 2
        lower = _select_lanes(builder, vector, range(half))
        upper = _select_lanes(builder, vector, range(half, 2 * half))
        vector = builder.fadd(lower, upper)
    return builder.fpext(builder.extract_element(vector, _INT32(0)), ir.DoubleType())


@_implements(reference.largest, _type_total, VectorType)
def _largest(context: Any, builder: Any, signature: Any, vector: Any) -> Any:
    while vector.type.count > 1:
        half = vector.type.count // 2
        lower = _select_lanes(builder, vector, range(half))
        upper = _select_lanes(builder, vector, range(half, 2 * half))
        vector = builder.select(builder.fcmp_ordered(">", lower, upper), lower, upper)
    return builder.fpext(builder.extract_element(vector, _INT32(0)), ir.DoubleType())


def _type_digits_above(first: VectorType, second: VectorType) -> Any:
    return types.int64 if first == second and first.width == 16 else None


@_implements(reference.digits_above, _type_digits_above, VectorType, VectorType)
def _digits_above(context: Any, builder: Any, signature: Any, first: Any, second: Any) -> Any:
    """Give each lane a byte, and then fold each two bytes into one."""
    flags = builder.zext(
        _is_above(builder, signature.args[0], first, second), ir.VectorType(ir.IntType(8), 16)
    )
    pairs = builder.bitcast(flags, ir.VectorType(ir.IntType(16), 8))
    folded = builder.or_(pairs, builder.lshr(pairs, pairs.type([4] * 8)))
    return builder.bitcast(builder.trunc(folded, ir.VectorType(ir.IntType(8), 8)), WORD)


def _type_times(vector: VectorType, pairs: Any, width: Any) -> Any:
    if vector.is_float or _row_type(pairs, vector.width) != vector:
        return None
    return VectorType(types.float32, width.literal_value)


@_implements(reference.times, _type_times, VectorType, types.Array, types.IntegerLiteral)
def _times(context: Any, builder: Any, signature: Any, vector: Any, pairs: Any, width: Any) -> Any:
    """Write a loop that adds up the products of the pairs of inputs.

    It keeps a few partial sums, so that each addition need not wait for the one before.
    """
    output_count = signature.return_type.width
    pair_count = vector.type.count // 2
    llvm_row_type = ir.VectorType(vector.type.element, 2 * output_count)
    # Asking for the last row checks that all the rows exist.
    last_and_first = [WORD(pair_count - 1), WORD(0)]
    _, first_row = _row_pointers(context, builder, signature.args[1], pairs, last_and_first, llvm_row_type)

    # Two neighbouring int16 inputs are handled as one int32.
    input_pairs = builder.bitcast(vector, ir.VectorType(_INT32, pair_count))
    first_pair = builder.bitcast(cgutils.alloca_once_value(builder, input_pairs), _INT32.as_pointer())
    zeros = ir.VectorType(_INT32, output_count)(None)
    sum_count = math.gcd(pair_count, _most_partial_sums())  # The pairs must divide evenly among the sums.
    sums = [cgutils.alloca_once_value(builder, zeros) for _ in range(sum_count)]

    with cgutils.for_range(builder, WORD(pair_count // sum_count)) as loop:
        for place, partial_sum in enumerate(sums):
            index = builder.add(builder.mul(loop.index, WORD(sum_count)), WORD(place))
            pair = builder.load(builder.gep(first_pair, [index]))
            repeated_pair = builder.bitcast(_broadcast(builder, pair, like=zeros), llvm_row_type)
            weights = builder.load(builder.gep(first_row, [index]), align=_TABLE_ALIGNMENT)
            products = _multiply_and_add_pairs(builder, repeated_pair, weights)
            builder.store(builder.add(builder.load(partial_sum), products), partial_sum)
    total = functools.reduce(builder.add, map(builder.load, sums))
    return builder.sitofp(total, signature.return_type.llvm_type)


def _most_partial_sums() -> int:
    """Return how many partial sums of `_times` fit in the vector registers. More would be kept in memory."""
    _triple, _name, features = processor()
    return 4 if "+avx512bw" in features else 2


def _multiply_and_add_pairs(builder: Any, inputs: Any, weights: Any) -> Any:
    """Multiply two int16 vectors lane by lane in 32 bits, and return the sum of each two neighbouring lanes.

    Keep this shape: LLVM recognises it as one instruction, which is `pmaddwd` on x86.
    """
    count = inputs.type.count
    wide_type = ir.VectorType(_INT32, count)
    products = builder.mul(builder.sext(inputs, wide_type), builder.sext(weights, wide_type))
    even_lanes = _select_lanes(builder, products, range(0, count, 2))
    odd_lanes = _select_lanes(builder, products, range(1, count, 2))
    return builder.add(even_lanes, odd_lanes)

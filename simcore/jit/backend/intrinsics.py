"""Type and lower the functions of `simcore.jit.intrinsics`, whose docstrings say what each one does."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from simcore.jit import intrinsics as reference
from simcore.jit.backend.calls import emit_native_call
from simcore.jit.backend.numba_types import WORD, WORD_BYTES, BlockType, RowType, numba_type
from simcore.jit.blocks import word_count_of

_DOUBLE_WORD = ir.IntType(128)
_WORDS_A_LINE = 8


def _define_on_words(
    function: Callable[..., Any], emit: Callable[..., Any], returns: Any = types.int64
) -> None:
    """Define an intrinsic whose arguments are all ints. `emit(builder, *words)` writes its instructions."""
    argument_count = function.__code__.co_argcount
    argument_types = [types.int64] * argument_count
    signature = returns(*argument_types)
    # numba reads the parameters of the typing function, so it cannot take `*arguments`.
    typers = {1: lambda a: signature, 2: lambda a, b: signature, 3: lambda a, b, c: signature}
    type_callable(function)(lambda context: typers[argument_count])

    @lower_builtin(function, *argument_types)
    def lowered(context: Any, builder: Any, signature: Any, words: Any) -> Any:
        result = emit(builder, *words)
        return context.get_dummy_value() if result is None else result


def _mul_high(builder: Any, a: Any, b: Any) -> Any:
    product = builder.mul(builder.zext(a, _DOUBLE_WORD), builder.zext(b, _DOUBLE_WORD))
    return builder.trunc(builder.lshr(product, _DOUBLE_WORD(64)), WORD)


def _trailing_zeros(builder: Any, word: Any) -> Any:
    return builder.cttz(word, cgutils.false_bit)  # The flag says that a word of zero is allowed.


def _leading_zeros(builder: Any, word: Any) -> Any:
    return builder.ctlz(word, cgutils.false_bit)


def _clear_bytes(builder: Any, address: Any, count: Any) -> None:
    cgutils.memset(builder, builder.inttoptr(address, cgutils.voidptr_t), count, 0)


def _copy_bytes(builder: Any, target: Any, source: Any, count: Any) -> None:
    target_pointer = builder.inttoptr(target, cgutils.voidptr_t)
    source_pointer = builder.inttoptr(source, cgutils.voidptr_t)
    cgutils.raw_memcpy(builder, target_pointer, source_pointer, count, itemsize=1)


_define_on_words(reference.wrapping_add, ir.IRBuilder.add)
_define_on_words(reference.wrapping_sub, ir.IRBuilder.sub)
_define_on_words(reference.wrapping_mul, ir.IRBuilder.mul)
_define_on_words(reference.mul_high, _mul_high)
_define_on_words(reference.shift_right, ir.IRBuilder.lshr)
_define_on_words(reference.popcount, ir.IRBuilder.ctpop)
_define_on_words(reference.trailing_zeros, _trailing_zeros)
_define_on_words(reference.leading_zeros, _leading_zeros)
_define_on_words(reference.clear_bytes, _clear_bytes, types.none)
_define_on_words(reference.copy_bytes, _copy_bytes, types.none)


@type_callable(reference.clear)
def _type_clear(context: Any) -> Any:
    return lambda block: types.none


@lower_builtin(reference.clear, BlockType)
def _clear(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    size = WORD_BYTES * signature.args[0].cls.word_count
    cgutils.memset(builder, values[0], WORD(size), 0)
    return context.get_dummy_value()


@type_callable(reference.prefetch)
def _type_prefetch(context: Any) -> Any:
    return lambda block, first, end: types.none


@lower_builtin(reference.prefetch, BlockType, types.int64, types.int64)
def _prefetch(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    block, first, end = values
    number = cgutils.int32_t
    prototype = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
    function = cgutils.get_or_insert_function(builder.module, prototype, "llvm.prefetch.p0")
    # The block need not start on a cache line, so the range is made a line longer.
    last = builder.add(end, WORD(_WORDS_A_LINE - 1))
    with cgutils.for_range_slice(builder, first, last, WORD(_WORDS_A_LINE)) as (word, _):
        address = builder.bitcast(builder.gep(block, [word]), cgutils.voidptr_t)
        builder.call(function, [address, number(0), number(3), number(1)])  # To read, to keep, as data.
    return context.get_dummy_value()


@type_callable(reference.copy_items)
def _type_copy_items(context: Any) -> Any:
    return lambda target, source, count: types.none


@lower_builtin(reference.copy_items, RowType, RowType, types.int64)
def _copy_items(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    target, source, count = values
    cgutils.raw_memcpy(
        builder, target, source, count, WORD_BYTES * word_count_of(signature.args[0].kind.item)
    )
    return context.get_dummy_value()


@type_callable(reference.block_at)
def _type_block_at(context: Any) -> Any:
    return lambda like, data: like


@lower_builtin(reference.block_at, BlockType, types.int64)
def _block_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    _like, address = values
    return builder.inttoptr(address, WORD.as_pointer())


@type_callable(reference.call_at)
def _type_call_at(context: Any) -> Any:
    # `returns` is the type of a value class's constructor, and its `target` is that class.
    return lambda returns, code, data, first, second: numba_type(returns.target)


@lower_builtin(reference.call_at, types.Any, types.int64, types.int64, types.Any, types.Any)
def _call_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Write a call by numba's own convention, which passes exceptions on. A C call would swallow them."""
    _returns, code, data, first, second = values
    *_, first_type, second_type = signature.args
    argument_types = [types.unliteral(first_type), types.unliteral(second_type), types.CPointer(types.int64)]
    prototype = context.call_conv.get_function_type(signature.return_type, argument_types)
    function = builder.inttoptr(code, prototype.as_pointer())
    block = builder.inttoptr(data, WORD.as_pointer())
    return emit_native_call(
        context, builder, function, signature.return_type, argument_types, [first, second, block]
    )

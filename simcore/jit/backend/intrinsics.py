"""The machine code of `simcore.jit.intrinsics`."""

from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba.core import cgutils, types
from numba.extending import lower_builtin, type_callable

from simcore.jit import intrinsics as twins
from simcore.jit.backend.functions import emit_native_call
from simcore.jit.backend.numba_types import WORD, BlockType, numba_type

_DOUBLE_WORD = ir.IntType(128)


def _on_words(twin: Callable[..., Any], emit: Callable[..., Any], returns: Any = types.int64) -> None:
    arity = twin.__code__.co_argcount
    signature = returns(*[types.int64] * arity)
    typers = {1: lambda a: signature, 2: lambda a, b: signature, 3: lambda a, b, c: signature}
    type_callable(twin)(lambda context: typers[arity])

    @lower_builtin(twin, *[types.int64] * arity)
    def lowered(context: Any, builder: Any, signature: Any, words: Any) -> Any:
        return emit(builder, *words) or context.get_dummy_value()


def _mul_high(builder: Any, a: Any, b: Any) -> Any:
    product = builder.mul(builder.zext(a, _DOUBLE_WORD), builder.zext(b, _DOUBLE_WORD))
    return builder.trunc(builder.lshr(product, _DOUBLE_WORD(64)), WORD)


def _clear_bytes(builder: Any, address: Any, count: Any) -> None:
    cgutils.memset(builder, builder.inttoptr(address, cgutils.voidptr_t), count, 0)


def _copy_bytes(builder: Any, target: Any, source: Any, count: Any) -> None:
    cgutils.raw_memcpy(
        builder, *(builder.inttoptr(address, cgutils.voidptr_t) for address in (target, source)), count, 1
    )


_on_words(twins.copy_bytes, _copy_bytes, types.none)
_on_words(twins.wrapping_add, ir.IRBuilder.add)
_on_words(twins.wrapping_sub, ir.IRBuilder.sub)
_on_words(twins.wrapping_mul, ir.IRBuilder.mul)
_on_words(twins.mul_high, _mul_high)
_on_words(twins.shift_right, ir.IRBuilder.lshr)
_on_words(twins.popcount, ir.IRBuilder.ctpop)
_on_words(twins.trailing_zeros, lambda builder, word: builder.cttz(word, cgutils.false_bit))
_on_words(twins.leading_zeros, lambda builder, word: builder.ctlz(word, cgutils.false_bit))
_on_words(twins.clear_bytes, _clear_bytes, types.none)
_on_words(twins.when_interpreted, lambda builder, word: cgutils.false_bit, types.boolean)

type_callable(twins.clear)(lambda context: lambda block: types.none)
type_callable(twins.call_at)(
    lambda context: lambda returns, code, data, first, second: numba_type(returns.target)
)


type_callable(twins.block_at)(lambda context: lambda like, data: like)


@lower_builtin(twins.block_at, BlockType, types.int64)
def _block_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    return builder.inttoptr(values[1], WORD.as_pointer())


@lower_builtin(twins.clear, BlockType)
def _clear(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    cgutils.memset(builder, values[0], WORD(8 * signature.args[0].cls.word_count), 0)
    return context.get_dummy_value()


@lower_builtin(twins.call_at, types.Any, types.int64, types.int64, types.Any, types.Any)
def _call_at(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    """Calls by numba's own convention, which passes exceptions on; a C call would swallow them."""
    _, code, data, *arguments = values
    kinds = [*map(types.unliteral, signature.args[3:]), types.CPointer(types.int64)]
    prototype = context.call_conv.get_function_type(signature.return_type, kinds)
    function = builder.inttoptr(code, prototype.as_pointer())
    arguments.append(builder.inttoptr(data, WORD.as_pointer()))
    return emit_native_call(context, builder, function, signature.return_type, kinds, arguments)

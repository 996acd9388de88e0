"""Machine operations, each written here as the Python twin of what `backend.intrinsics` emits.

Words are signed 64-bit ints read as unsigned. Overflow in compiled `+` and `*` is undefined, so arithmetic
that is meant to wrap must come through here.
"""

import ctypes
import weakref
from collections.abc import Callable
from typing import Any, TypeVar, cast

from simcore.jit.blocks import Block

T = TypeVar("T")
_WORD = (1 << 64) - 1


def signed(number: int) -> int:
    """The low 64 bits of a Python int, as a word. For constants only."""
    return ((int(number) + (1 << 63)) & _WORD) - (1 << 63)


def wrapping_add(a: int, b: int) -> int:
    return signed(a + b)


def wrapping_sub(a: int, b: int) -> int:
    return signed(a - b)


def wrapping_mul(a: int, b: int) -> int:
    return signed(int(a) * int(b))


def mul_high(a: int, b: int) -> int:
    """The upper half of the 128-bit product."""
    return signed((int(a) & _WORD) * (int(b) & _WORD) >> 64)


def shift_right(word: int, places: int) -> int:
    return signed((int(word) & _WORD) >> places)


def popcount(word: int) -> int:
    return (int(word) & _WORD).bit_count()


def trailing_zeros(word: int) -> int:
    return (int(word) & -int(word)).bit_length() - 1 if word else 64


def leading_zeros(word: int) -> int:
    return 64 - (int(word) & _WORD).bit_length()


def when_interpreted(condition: int) -> bool:
    """Return the condition in the interpreter, and False in compiled code. It makes a check that costs nothing."""
    return bool(condition)


def clear(block: Block) -> None:
    """Set every field to zero."""
    block.words[:] = 0


def clear_bytes(address: int, count: int) -> None:
    ctypes.memset(address, 0, count)


def copy_bytes(target: int, source: int, count: int) -> None:
    ctypes.memmove(target, source, count)


class Closure:
    """An uncompiled function and the block that is its last argument. `call_at` finds it while it lives."""

    def __init__(self, function: Callable[..., Any], data: Block) -> None:
        self.function, self.data = function, data
        _closures[data.address] = self


_closures: weakref.WeakValueDictionary[int, Closure] = weakref.WeakValueDictionary()


def block_at(like: T, data: int) -> T:
    """The block at address `data`, which is of the class of `like`."""
    return cast(T, _closures[data].data)


def call_at(returns: type[T], code: int, data: int, first: Any, second: Any) -> T:
    """Call the compiled function at address `code` with two arguments and the block at address `data`."""
    closure = _closures[data]
    return cast(T, closure.function(first, second, closure.data))

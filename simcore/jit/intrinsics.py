"""Offer machine operations that Python has no operator for, such as counting bits and wrapping arithmetic.

The functions here are reference implementations, which the interpreter runs. In compiled code,
`backend.intrinsics` replaces each call with a few instructions that give the same result.

A word is an int in the signed 64-bit range, which these functions treat as 64 unsigned bits. Overflow in
compiled `+`, `-` and `*` is undefined, so arithmetic that is meant to wrap must use the functions here.
"""

import ctypes
import weakref
from collections.abc import Callable
from typing import Any, TypeVar, cast

from simcore.jit.blocks import Block, Row

T = TypeVar("T")
_ALL_BITS = (1 << 64) - 1
_SIGN_BIT = 1 << 63


def signed(number: int) -> int:
    """Return the low 64 bits of an int as a word. Use it to define constants: it cannot be compiled."""
    # Shift the signed range up to 0 .. 2**64 - 1, wrap there, and shift back.
    return ((int(number) + _SIGN_BIT) & _ALL_BITS) - _SIGN_BIT


def _unsigned(word: int) -> int:
    return int(word) & _ALL_BITS


def wrapping_add(a: int, b: int) -> int:
    return signed(a + b)


def wrapping_sub(a: int, b: int) -> int:
    return signed(a - b)


def wrapping_mul(a: int, b: int) -> int:
    return signed(int(a) * int(b))


def mul_high(a: int, b: int) -> int:
    """Return the upper 64 bits of the unsigned 128-bit product."""
    return signed((_unsigned(a) * _unsigned(b)) >> 64)


def shift_right(word: int, places: int) -> int:
    """Return the word shifted right by 0 to 63 places. Zeros come in, where `>>` would copy the sign bit."""
    return signed(_unsigned(word) >> places)


def popcount(word: int) -> int:
    """Return the number of bits that are set."""
    return _unsigned(word).bit_count()


def trailing_zeros(word: int) -> int:
    """Return the number of zeros below the lowest set bit, or 64 if no bit is set."""
    if not word:
        return 64
    lowest_bit = int(word) & -int(word)  # For example, 0b0110 & -0b0110 == 0b0010.
    return lowest_bit.bit_length() - 1


def leading_zeros(word: int) -> int:
    """Return the number of zeros above the highest set bit, or 64 if no bit is set."""
    return 64 - _unsigned(word).bit_length()


def clear(block: Block) -> None:
    """Set every field of a block to zero."""
    block.words[:] = 0


def copy_items(target: Row[T], source: Row[T], count: int) -> None:
    """Copy the first `count` items of a row into another."""
    for index in range(count):
        target[index] = source[index]


def clear_bytes(address: int, count: int) -> None:
    """Set `count` bytes to zero, starting at `address`. Nothing checks that they are yours to write."""
    ctypes.memset(address, 0, count)


def copy_bytes(target: int, source: int, count: int) -> None:
    """Copy `count` bytes from the address `source` to `target`. The two ranges must not overlap."""
    ctypes.memmove(target, source, count)


def prefetch(block: Block, first: int, end: int) -> None:
    """Ask the processor to bring a block's words from `first` up to `end` into its cache. It changes no result."""


class Closure:
    """A Python function together with the block that is its last argument.

    The interpreter cannot follow a raw address, so `call_at` and `block_at` look the block's address up among
    the closures that exist. Whoever makes a closure must keep a reference to it for as long as it is needed.
    """

    def __init__(self, function: Callable[..., Any], data: Block) -> None:
        self.function = function
        self.data = data
        _closures[data.address] = self


_closures: weakref.WeakValueDictionary[int, Closure] = weakref.WeakValueDictionary()


def block_at(like: T, data: int) -> T:
    """Return the block at the address `data`. `like` is any block of the same class, and gives the type."""
    return cast(T, _closures[data].data)


def call_at(returns: type[T], code: int, data: int, first: Any, second: Any) -> T:
    """Return `function(first, second, block)`, for the function at address `code` and the block at `data`.

    `returns` is the `Value` class of the result. The engine calls strategies in this way, so that it need not
    be compiled again for each one. The interpreter ignores `code` and calls the block's `Closure`.
    """
    closure = _closures[data]
    return cast(T, closure.function(first, second, closure.data))

"""Runs plain Python functions as machine code.

The engine and the strategies are ordinary functions over `Value` and `Block` classes. Called directly, they
run in the interpreter; through `compiled`, numba translates them. Only `backend` imports numba, and only when
the cache has no answer.
"""

from simcore.jit.blocks import Block, Row, row
from simcore.jit.machine import CompileError, NativeError, compiled, is_compiling, uncompiled
from simcore.jit.values import Value, inline, outline, seldom

__all__ = [
    "Block",
    "CompileError",
    "NativeError",
    "Row",
    "Value",
    "compiled",
    "inline",
    "is_compiling",
    "outline",
    "row",
    "seldom",
    "uncompiled",
]

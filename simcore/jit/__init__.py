"""Runs plain Python functions as machine code.

The engine and the strategies are ordinary functions over `Value` and `Block` classes. Called directly, they
run in the interpreter; through `compiled`, numba translates them. Only `backend` imports numba, and only when
the cache has no answer.
"""

from simcore.jit.blocks import Block, Row, row
from simcore.jit.compiler import compiled
from simcore.jit.jobs import CompileError, NativeError
from simcore.jit.mode import jit_enabled, uncompiled
from simcore.jit.values import Value, cold, inline, outline

__all__ = [
    "Block",
    "CompileError",
    "NativeError",
    "Row",
    "Value",
    "cold",
    "compiled",
    "inline",
    "jit_enabled",
    "outline",
    "row",
    "uncompiled",
]

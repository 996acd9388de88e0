"""Run plain Python functions as machine code.

The engine and the strategies are ordinary functions over `Value` and `Block` classes. Called directly, they
run in the interpreter. Called through `compiled`, they run as machine code that numba and LLVM have made.

The modules in this folder are pure Python: they define what compiled code may use, and they find, load and
call machine code. Only `backend` imports numba, so a run that finds its code in the cache can start without
it. docs/explanation/compiler.md explains the design.
"""

from simcore.jit.blocks import Block, Row, row
from simcore.jit.compiler import Program, compiled, shared
from simcore.jit.jobs import CompileError, NativeError
from simcore.jit.mode import jit_enabled, uncompiled
from simcore.jit.preconditions import checked_for_users
from simcore.jit.values import Value, cold, inline, outline
from simcore.jit.width import WIDE, wide_field

__all__ = [
    "WIDE",
    "Block",
    "CompileError",
    "NativeError",
    "Program",
    "Row",
    "Value",
    "checked_for_users",
    "cold",
    "compiled",
    "inline",
    "jit_enabled",
    "outline",
    "row",
    "shared",
    "uncompiled",
    "wide_field",
]

"""Compile plain Python to an object file with numba and LLVM. No other package imports numba.

numba works in two passes. Typing infers the type of every expression, and lowering then writes LLVM code for
it. Importing this package extends both passes, through numba's registries:

- `numba_types` gives numba a type for each of our classes.
- `values`, `blocks`, `intrinsics` and `lanes` type and lower what the modules of the same names in
  `simcore.jit` define.
- `quick_builtins` does the same for `int`, `min` and `max` in our own code.
- `calls` types and lowers a call of a plain function, for which `lowering` translates that function.
- `constants` reads a field of a read-only block in such a way that the linker can make it a constant.

`pipeline` and `inference` run numba's passes over one function. The result is a *fragment*, which `fragments`
caches. `linker` then joins the fragments and optimises them as one program.

numba fixes the arguments of its callbacks. `context` is its typing or lowering context, `builder` writes LLVM
instructions, `signature` holds the types of a call, and `values` are the LLVM values of the call's arguments.
"""

from simcore.jit.backend import blocks, intrinsics, lanes, values
from simcore.jit.backend.linker import build, start_runtime

__all__ = ["blocks", "build", "intrinsics", "lanes", "start_runtime", "values"]

"""The only code that touches numba's internals. Importing it teaches numba our classes and intrinsics."""

from simcore.jit.backend import blocks, intrinsics, lanes, values
from simcore.jit.backend.linker import build, start_runtime

__all__ = ["blocks", "build", "intrinsics", "lanes", "start_runtime", "values"]

"""Describe all that decides which machine code given bytecode becomes. Every cache key includes this."""

import functools
import importlib.machinery
import importlib.metadata
import os
import sys
from pathlib import Path

from simcore.jit.bounds import checks_all_bounds
from simcore.jit.fingerprint import fingerprint
from simcore.jit.target import processor

# These settings of numba's have no bearing on the code that it makes.
_UNKEYED_SETTINGS = ("NUMBA_CACHE_DIR", "NUMBA_NUM_THREADS", "NUMBA_DISABLE_JIT")


@functools.cache
def toolchain_digest() -> str:
    """Return a digest of all that decides the machine code for given bytecode, this package included."""
    versions = [importlib.metadata.version(name) for name in ("numba", "llvmlite", "numpy")]
    settings = [_numba_settings(), checks_all_bounds()]
    return fingerprint(sys.version, versions, processor(), settings, _compiler_bytecode())


def _numba_settings() -> list[object]:
    """Return the environment variables and the settings file from which numba configures itself."""
    variables = [
        (name, value)
        for name, value in sorted(os.environ.items())
        if name.startswith("NUMBA_") and name not in _UNKEYED_SETTINGS
    ]
    file = Path(".numba_config.yaml")
    return [variables, file.read_bytes() if file.is_file() else None]


def _compiler_bytecode() -> list[object]:
    """Return the bytecode of each module of this package, without importing any."""
    bytecode: list[object] = []
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        loader = importlib.machinery.SourceFileLoader(path.stem, str(path))
        bytecode.append(loader.get_code(path.stem))
    return bytecode

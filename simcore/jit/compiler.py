"""Gets a function's machine code, from the cache or the compiler, and calls it."""

import ctypes
import functools
import importlib.machinery
import importlib.metadata
import os
import pickle
import secrets
import sys
import threading
import typing
from collections.abc import Callable
from pathlib import Path
from typing import Any, TypeVar

from simcore.jit import cache
from simcore.jit.blocks import Block
from simcore.jit.fingerprint import complete_fingerprint, fingerprint
from simcore.jit.jobs import Bindings, Job, NativeError
from simcore.jit.mode import jit_enabled
from simcore.jit.target import load_object, processor, target_machine
from simcore.progress import current_listener
from simcore.waiting import interruptibly

F = TypeVar("F", bound=Callable[..., int | None])
_NEEDS_RUNTIME, _STANDS_ALONE = b"R", b"-"


UNCACHED = "uncached_"
"""A key that starts with this names code that is compiled anew in every process."""
# These settings of numba's have no bearing on the code that it makes.
_UNKEYED_SETTINGS = ("NUMBA_CACHE_DIR", "NUMBA_NUM_THREADS", "NUMBA_DISABLE_JIT")


_lock = threading.RLock()
_addresses: dict[str, int] = {}


def compiled(function: F) -> F:
    """The compiled form of a function from blocks and ints to an int or nothing. It runs without the GIL."""
    return typing.cast(F, _entry(function)) if jit_enabled() else function


def function_address(compile_function: Callable[[], int]) -> int:
    """Return the address that `compile_function` gives, or 0 in the interpreter, where `call_at` needs none."""
    return compile_function() if jit_enabled() else 0


def compiled_or_none(make_entry: Callable[[], F | None]) -> F | None:
    """Return the machine code that `make_entry` gives, or None in the interpreter, where nothing is compiled."""
    return make_entry() if jit_enabled() else None


@functools.cache
def _entry(function: Callable[..., int]) -> Callable[..., int]:
    hints = typing.get_type_hints(function)
    return entry_for(function, tuple(kind for name, kind in hints.items() if name != "return"), "the engine")


@functools.cache
def entry_for(function: Callable[..., Any], arguments: tuple[type, ...], label: str) -> Callable[..., int]:
    return native_call(function, arguments, label, key_of(function, arguments), {})


def native_call(
    function: Callable[..., Any], arguments: tuple[type, ...], label: str, key: str, bindings: Bindings
) -> Callable[..., int]:
    word = ctypes.c_int64
    prototype = ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *[word] * len(arguments))
    native = prototype(address_of(key, Job(function, arguments, (), bindings), label))

    def call(*values: Block | int) -> int:
        result, raised = word(), ctypes.POINTER(_Raised)()
        words = (value.address if isinstance(value, Block) else value for value in values)
        if native(ctypes.byref(result), ctypes.byref(raised), *words):
            raise NativeError(raised.contents.text() if raised else "an exception")
        return result.value

    return call


class _Raised(ctypes.Structure):
    """The start of numba's record of an exception: its pickled class and constant arguments."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))

    def text(self) -> str:
        try:
            kind, arguments, _ = pickle.loads(ctypes.string_at(self.pickled, self.size))
            return f"{kind.__name__}: {arguments[0]}" if arguments else str(kind.__name__)
        except Exception:  # Arguments made at run time are laid out otherwise.
            return "an exception"


def key_of(function: Callable[..., Any], arguments: tuple[type, ...], *more: str) -> str:
    """Return the key of a function's machine code. `more` is any other text on which that code depends."""
    digest = complete_fingerprint(function, arguments, _toolchain(), more)
    return digest[:40] if digest else UNCACHED + secrets.token_hex(16)


def is_cached(key: str) -> bool:
    return key in _addresses or cache.read(key) is not None


def address_of(key: str, job: Job, label: str) -> int:
    """Where the machine code lies. It follows numba's calling convention. `key` must cover all of the job."""
    symbol = f"canasta_{key}"
    with _lock:
        if key not in _addresses:
            stored = cache.read(key)
            if stored is None:
                current_listener().compiling(label)
                code, needs_runtime = _build(job, symbol)
                stored = (_NEEDS_RUNTIME if needs_runtime else _STANDS_ALONE) + code
                if not key.startswith(UNCACHED):
                    cache.write(key, stored)
            _addresses[key] = _load(stored, symbol)
        return _addresses[key]


def _build(job: Job, symbol: str) -> tuple[bytes, bool]:
    """Compile a job, and return its object code and whether that needs numba's runtime."""

    def work() -> tuple[bytes, bool]:
        from simcore.jit.backend import build

        return build(job, symbol, target_machine())

    return interruptibly(work)


def _load(stored: bytes, symbol: str) -> int:
    if stored.startswith(_NEEDS_RUNTIME):
        from simcore.jit.backend import start_runtime

        start_runtime()
    return load_object(stored[1:], symbol)


def _numba_settings() -> list[object]:
    """Return the environment variables and the settings file from which numba configures itself."""
    names = [
        name for name in sorted(os.environ) if name.startswith("NUMBA_") and name not in _UNKEYED_SETTINGS
    ]
    file = Path(".numba_config.yaml")
    return [[(name, os.environ[name]) for name in names], file.read_bytes() if file.is_file() else None]


@functools.cache
def _toolchain() -> str:
    """A digest of all that stands between bytecode and machine code, this package included."""
    versions = [importlib.metadata.version(name) for name in ("numba", "llvmlite", "numpy")]
    own_code = []
    for path in sorted(Path(__file__).parent.rglob("*.py")):
        loader: Any = importlib.machinery.SourceFileLoader(path.stem, str(path))
        own_code.append(loader.get_code(path.stem))
    return fingerprint(sys.version, versions, processor(), _numba_settings(), own_code)

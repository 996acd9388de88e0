"""Get a function's machine code, from the cache or else from the back end, and call it.

Most callers need only `compiled(function)`. It takes three steps, which are public for callers that compile
a plug-in or a specialised engine: `key_of` names the code, `address_of` finds or builds it and loads it, and
`make_caller` wraps it in a Python function. `compiling_side_by_side` does several programs on two cores.

A `label` argument names the code in the message that tells the user what is being compiled.
"""

import contextlib
import contextvars
import ctypes
import functools
import inspect
import secrets
import threading
import typing
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from typing import Any, TypeVar

from simcore.jit import cache
from simcore.jit.blocks import Block
from simcore.jit.callbacks import raise_error_of_callback
from simcore.jit.code_graph import CodeGraph
from simcore.jit.estimate import seconds_to_compile
from simcore.jit.helper import Compilation, claiming, compile_unclaimed, helping_with
from simcore.jit.jobs import (
    KEY_LENGTH,
    SHARED_PREFIX,
    UNCACHED,
    FieldName,
    Job,
    NativeError,
    argument_types,
)
from simcore.jit.mode import jit_enabled
from simcore.jit.numba_internals import ExceptionRecord, native_prototype
from simcore.jit.target import load_object, target_machine
from simcore.jit.toolchain import toolchain_digest
from simcore.messages.context import holding
from simcore.messages.progress import current_listener
from simcore.system.checksums import digest
from simcore.system.cores import available_cores
from simcore.system.waiting import interruptibly

F = TypeVar("F", bound=Callable[..., int | None])


_shared_graph: contextvars.ContextVar[CodeGraph | None] = contextvars.ContextVar("graph", default=None)
_lock = threading.RLock()
_shared_programs: dict[str, "Program"] = {}  # By the symbol under which others call each.
_missed_widths: set[bool] = set()
_addresses: dict[str, list[int]] = {}  # The entries of the code that this process has loaded, by key.


def compiled(function: F, label: str = "part of the engine") -> F:
    """Return the compiled form of a function, or the function itself if the interpreter is in force.

    Each argument must be annotated as an int or a `Block` class, and the result must be an int or None. The
    compiled form runs without the GIL, and raises `NativeError` in place of any exception. It is compiled at its
    first call, since the arguments decide its width.
    """
    return typing.cast(F, Program(function, label)) if jit_enabled() else function


def shared(label: str) -> Callable[[F], F]:
    """Return a decorator that makes a built-in function a program of its own, which others call by its address.

    The function takes what `compiled` allows, and returns nothing. A call from Python runs the machine code too.
    """

    def decorate(function: F) -> F:
        @functools.wraps(function)
        def call(*arguments: Block | int) -> None:
            program(*arguments)

        symbol = call.__dict__["shared_symbol"] = SHARED_PREFIX + function.__name__
        program = _shared_programs[symbol] = Program(call, label)
        return typing.cast(F, call)

    return decorate


@dataclass(frozen=True)
class Program:
    """A function to be called compiled. It is compiled when first needed, or ahead by way of its `compilation`."""

    function: Callable[..., Any]
    label: str
    arguments: tuple[type, ...] = ()
    """The types of its arguments, if they are not those with which it is annotated."""
    group: tuple[Callable[..., Any], ...] = ()
    """Functions, itself among them, that call so many of the same helpers that they are best compiled as one."""
    constants: tuple[tuple[FieldName, int], ...] = ()
    """The items of `Job.constants`."""
    wide: bool = False
    """A call chooses the width by its arguments. To compile ahead or to get an address, use `in_width`."""

    def in_width(self, wide: bool) -> "Program":
        return self if wide == self.wide else replace(self, wide=wide)

    @property
    def job(self) -> Job:
        first, *others = self.group or [inspect.unwrap(self.function)]
        further_entries = [(function, argument_types(function)) for function in others]
        arguments = self.arguments or argument_types(first)
        return Job(
            first, arguments, (), dict(self.constants), further_entries=further_entries, wide=self.wide
        )

    @property
    def entry(self) -> int:
        """Its place among the entries of its job."""
        return self.group.index(self.function) if self.group else 0

    def address(self) -> int:
        """Return the address of its code, for `call_at`. In the interpreter it is 0."""
        return function_address(lambda: address_of(_key_of_program(self), self.job, self.label, self.entry))

    def compilation(self) -> Compilation:
        return Compilation(_key_of_program(self), self.address)

    def __call__(self, *arguments: Block | int) -> int:
        """Run it as machine code, or else in the interpreter."""
        if not jit_enabled():
            return typing.cast(int, inspect.unwrap(self.function)(*arguments))
        wide = any(isinstance(argument, Block) and argument.needs_wide_program for argument in arguments)
        return _caller_of_program(self.in_width(wide))(*arguments)

    def bound_to(self, *blocks: Block) -> Callable[[], int]:
        """Return a quicker way to call it many times with the same blocks, which the caller must keep alive."""
        if not jit_enabled():
            return functools.partial(self, *blocks)
        caller = _caller_of_program(self.in_width(self.wide or any(one.needs_wide_program for one in blocks)))
        return functools.partial(caller, *(block.address for block in blocks))


@functools.cache
def _key_of_program(program: Program) -> str:
    job = program.job
    return key_with_constants(
        key_of(job.function, job.arguments, job.further_entries, job.wide), job.constants
    )


@functools.cache
def _caller_of_program(program: Program) -> Callable[..., int]:
    return make_caller(_key_of_program(program), program.job, program.label, program.entry)


@contextlib.contextmanager
def compiling_side_by_side(now: Iterable[Compilation], later: Iterable[Compilation] = ()) -> Iterator[None]:
    """Do some compilations in order, with a second core's help. The interpreter needs none of them.

    Those for `later` are left to the helper while the block runs, and whoever calls one first waits for it.
    """
    if not jit_enabled():
        yield
        return
    needed = {compilation.key: compilation for compilation in now}
    distinct = needed | {compilation.key: compilation for compilation in later}
    missing = [compilation for compilation in distinct.values() if not is_cached(compilation.key)]
    for_helper = [compilation for compilation in reversed(missing[1:]) if compilation.is_built_in]
    has_helper = bool(for_helper) and available_cores() > 1
    with helping_with(for_helper) if has_helper else contextlib.nullcontext():
        wanted = needed if has_helper else distinct
        compile_unclaimed(compilation for compilation in missing if compilation.key in wanted)
        for compilation in wanted.values():
            compilation.run()
        yield


def function_address(compile_function: Callable[[], int]) -> int:
    """Return the address that `compile_function` gives, or 0 in the interpreter, which needs no address."""
    return compile_function() if jit_enabled() else 0


def compiled_or_none(make_entry: Callable[[], F | None]) -> F | None:
    """Return the compiled function that `make_entry` gives, or None in the interpreter."""
    return make_entry() if jit_enabled() else None


def make_caller(key: str, job: Job, label: str, entry: int = 0) -> Callable[..., int]:
    """Return a Python function that runs the machine code of a job. The key must cover all of the job."""
    _, arguments = [(job.function, job.arguments), *job.further_entries][entry]
    native = native_prototype(len(arguments))(address_of(key, job, label, entry))

    def call(*values: Block | int) -> int:
        result = ctypes.c_int64()
        exception = ctypes.POINTER(ExceptionRecord)()
        words = (value.address if isinstance(value, Block) else value for value in values)
        has_raised = native(ctypes.byref(result), ctypes.byref(exception), *words)
        if has_raised:
            raise_error_of_callback()
            description = exception.contents.describe() if exception else None
            raise NativeError(description or "an exception")
        return result.value

    return call


def key_of(function: Callable[..., Any], arguments: tuple[type, ...], *more: Any) -> str:
    """Return the key of a function's machine code. `more` is anything else on which that code depends.

    If the function reaches an object that cannot be fingerprinted, the key is random and starts with
    `UNCACHED`.
    """
    reached = (_shared_graph.get() or CodeGraph()).reach(function, arguments, toolchain_digest(), more)
    return reached.digest[:KEY_LENGTH] if reached.digest else UNCACHED + secrets.token_hex(16)


def code_unchanged() -> contextlib.AbstractContextManager[None]:
    """Within this block no function may be edited, so `key_of` hashes each one only once."""
    return holding(_shared_graph, CodeGraph())


def key_with_constants(key: str, constants: Mapping[FieldName, int]) -> str:
    """Return the key of the same code when it is compiled with these constants."""
    words = [(cls.__qualname__, field, word) for (cls, field), word in constants.items()]
    return f"{key}_{digest(words)}" if words else key


def is_cached(key: str) -> bool:
    """Return whether the code of this key can be had without compiling."""
    return key in _addresses or cache.PROGRAMS.read(key) is not None


def wait_for_compiler() -> None:
    """Return once no other thread is compiling."""
    with _lock:
        pass


def address_of(key: str, job: Job, label: str, entry: int = 0) -> int:
    """Return the address of one of the entries of a job's machine code, which follows numba's calling convention.

    The job is compiled only if nothing is cached under `key`, so the key must cover all of the job.
    """
    symbols = [f"canasta_{key}_{index}" for index in range(1 + len(job.further_entries))]
    with _lock:
        if key not in _addresses:
            stored = cache.PROGRAMS.read(key) or _compile(key, job, label, symbols)
            _addresses[key] = _load(stored, symbols, job.wide)
        return _addresses[key][entry]


def missed_widths() -> set[bool]:
    """Return `Job.wide` of all that this process has found missing from the cache."""
    return _missed_widths


def _compile(key: str, job: Job, label: str, symbols: list[str]) -> bytes:
    """Return the cache entry of a job, once this process or another has compiled it."""
    _missed_widths.add(job.wide)
    current_listener().compiling(label, seconds_to_compile(job))
    with claiming(key):
        stored = cache.PROGRAMS.read(key)
        if stored is None:
            stored = interruptibly(lambda: _build(job, symbols))
            if not key.startswith(UNCACHED):
                cache.PROGRAMS.write(key, stored)
    cache.delete_least_used()
    return stored


def _build(job: Job, symbols: list[str]) -> bytes:
    """Compile a job, and return its cache entry: a line of the outside symbols that it uses, and then its code."""
    from simcore.jit.backend import build  # This imports numba, which is slow.

    code, outside_symbols = build(job, symbols, target_machine())
    return " ".join(outside_symbols).encode() + b"\n" + code


def _load(entry: bytes, symbols: list[str], wide: bool) -> list[int]:
    """Load a cache entry into this process, and return the addresses of these symbols."""
    first_line, _, code = entry.partition(b"\n")
    outside_symbols = set(first_line.decode().split())
    if outside_symbols - _shared_programs.keys():  # Any other symbol is one of numba's runtime.
        from simcore.jit.backend import start_runtime

        start_runtime()
    addresses = {
        name: _shared_programs[name].in_width(wide).address()
        for name in outside_symbols & _shared_programs.keys()
    }
    return load_object(code, symbols, addresses)

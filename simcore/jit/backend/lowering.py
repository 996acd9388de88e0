"""Translate one plain Python function into unoptimised LLVM code, and remember the result.

numba would optimise and emit every helper by itself, and again inside each of its callers. Here a helper is
only typed and lowered, and `linker` optimises the whole program once.

The state in this module is guarded by numba's global compiler lock, which `linker.build` holds.
"""

import contextlib
import contextvars
import dis
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

from numba.core import compiler
from numba.core.registry import cpu_target

from simcore.jit.backend.diagnosis import explain
from simcore.jit.backend.fragments import Fragment
from simcore.jit.bounds import checks_all_bounds, is_trusted
from simcore.jit.jobs import Bindings, CompileError

_DEBUGGING_FUNCTIONS = ("print", "breakpoint")

current_bindings: dict[Any, Any] = {}
"""The bindings of the job that is being compiled."""
_is_compiling = contextvars.ContextVar("is_compiling", default=False)
_lowered: dict[tuple[Callable[..., Any], tuple[Any, ...]], Any] = {}  # By function and argument types.
_in_progress: list[Callable[..., Any]] = []


@contextlib.contextmanager
def our_compilation(bindings: Bindings) -> Iterator[None]:
    """Within this block numba accepts calls of plain functions, and applies these bindings.

    Outside it numba treats functions as it normally does, since the user's program may use numba too.
    """
    token = _is_compiling.set(True)
    lowered_before = dict(_lowered)
    if bindings:  # Code that was lowered without the bindings must not mix with code lowered with them.
        _lowered.clear()
        current_bindings.update(bindings)
    try:
        yield
    finally:
        _is_compiling.reset(token)
        if bindings:
            current_bindings.clear()
            _lowered.clear()
            _lowered.update(lowered_before)
        _forget_untrusted_functions()


def is_our_compilation() -> bool:
    """Return whether numba is compiling for us, and not for the user's own program."""
    return _is_compiling.get()


def _forget_untrusted_functions() -> None:
    """Keep only the engine's functions for the next job. A user's may be edited while the program runs."""
    for function, argument_types in list(_lowered):
        if not is_trusted(function):
            del _lowered[function, argument_types]


def lower(function: Callable[..., Any], argument_types: tuple[Any, ...]) -> Any:
    """Return numba's `CompileResult` for a function and these argument types, or raise `CompileError`."""
    function = current_bindings.get(function, function)
    key = (function, argument_types)
    if key not in _lowered:
        _refuse_recursion(function)
        _refuse_debugging(function)
        _in_progress.append(function)
        try:
            _lowered[key] = _run_numba(function, argument_types)
        except CompileError as error:  # The fault is in a function that this one calls.
            code = function.__code__
            if all(file != code.co_filename for file, _ in error.places):
                error.places.append((code.co_filename, code.co_firstlineno))
            raise
        except Exception as error:
            raise explain(error, function) from error
        finally:
            _in_progress.pop()
    return _lowered[key]


def _run_numba(function: Callable[..., Any], argument_types: tuple[Any, ...]) -> Any:
    inlining = function.__dict__.get("inlining")
    flags = compiler.Flags()
    flags.no_compile = True  # Stop before machine code is made.
    flags.no_cpython_wrapper = True
    flags.no_cfunc_wrapper = True
    flags.nrt = True  # Allow arrays and lists to be allocated, by numba's runtime.
    flags.forceinline = inlining == "always"
    flags.boundscheck = checks_all_bounds() or not is_trusted(function)
    # Only the model "python" checks for a zero divisor.
    flags.error_model = "numpy" if is_trusted(function) else "python"

    fragment = Fragment(cpu_target.target_context.codegen(), function.__qualname__)
    fragment.inlining = inlining
    result = compiler.compile_extra(
        cpu_target.typing_context,
        cpu_target.target_context,
        _without_module(function),
        argument_types,
        return_type=None,
        flags=flags,
        locals={},
        library=fragment,
    )
    fragment.symbol = result.fndesc.mangled_name
    return result


def _without_module(function: Any) -> Any:
    """Return a copy of a function that names no module.

    numba would import the module by its name, and might get another module that has the same name.
    """
    copy: Any = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__module__ = None
    copy.__kwdefaults__ = function.__kwdefaults__
    return copy


def _refuse_recursion(function: Callable[..., Any]) -> None:
    if function in _in_progress:
        code = function.__code__
        cause = f"{function.__name__} calls itself, which compiled code cannot; use a loop"
        raise CompileError(cause, [(code.co_filename, code.co_firstlineno)])


def _refuse_debugging(function: Callable[..., Any]) -> None:
    """Raise `CompileError` at the first line that uses `print` or `breakpoint`."""
    code = function.__code__
    if not any(name in code.co_names for name in _DEBUGGING_FUNCTIONS):
        return
    for instruction in dis.get_instructions(code):
        is_debugging = instruction.opname == "LOAD_GLOBAL" and instruction.argval in _DEBUGGING_FUNCTIONS
        if is_debugging and instruction.positions:
            cause = f"{instruction.argval}() works only uncompiled: add --no-compile, or take it out"
            raise CompileError(cause, [(code.co_filename, instruction.positions.lineno or 0)])

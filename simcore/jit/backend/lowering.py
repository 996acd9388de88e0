"""Get the fragment of a plain Python function: from the cache, or else by having numba translate it.

The caller must hold numba's global compiler lock, as `linker.build` does.
"""

import contextlib
import contextvars
import dis
import gc
import secrets
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from numba.core import types

from simcore.jit import numba_internals
from simcore.jit.backend import fragments
from simcore.jit.backend.diagnosis import explain
from simcore.jit.backend.fragments import Fragment
from simcore.jit.backend.inference import RememberingContext
from simcore.jit.backend.numba_types import contents
from simcore.jit.backend.pipeline import translate
from simcore.jit.bounds import is_built_in, is_trusted
from simcore.jit.code_graph import FRAGMENT_PREFIX, CodeGraph
from simcore.jit.jobs import KEY_LENGTH, UNCACHED, CompileError, shared_symbol
from simcore.jit.preconditions import without_check
from simcore.jit.toolchain import toolchain_digest
from simcore.jit.width import is_translating_wide

_DEBUGGING_FUNCTIONS = ("print", "breakpoint")
# These are LLVM's attributes for `@outline` and `@cold`. numba adds the one for `@inline` itself.
_ATTRIBUTES = {"never": ("noinline",), "cold": ("noinline", "cold")}
# Python looks for garbage after every 700 new objects, and numba makes millions of them.
_OBJECTS_BETWEEN_COLLECTIONS = 100_000


class Lowered(NamedTuple):
    """What a caller needs to know of a function's fragment."""

    name: str
    return_type: Any


@dataclass
class _Compilation:
    """What is known in one job. None of it is kept, since a user's code may be edited before the next."""

    extensions: Sequence[str]
    graph: CodeGraph = field(default_factory=CodeGraph)
    typing: RememberingContext = field(default_factory=RememberingContext)
    outcomes: dict[Any, Lowered | CompileError] = field(default_factory=dict)
    """These are kept by function and argument types."""
    in_progress: list[Callable[..., Any]] = field(default_factory=list)


_current: contextvars.ContextVar[_Compilation] = contextvars.ContextVar("compilation")


@contextlib.contextmanager
def our_compilation(extensions: Sequence[str]) -> Iterator[None]:
    """Within this block numba accepts calls of plain functions. `extensions` are those of the `Job`.

    Outside it numba treats functions as it normally does, since the user's program may use numba too.
    """
    token = _current.set(_Compilation(extensions))
    thresholds = gc.get_threshold()
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        yield
    finally:
        gc.set_threshold(*thresholds)
        _current.reset(token)


def is_our_compilation() -> bool:
    """Return whether numba is compiling for us, and not for the user's own program."""
    return _current.get(None) is not None


def is_lowering_users_code() -> bool:
    """Return whether the function that is being translated is a user's, and not built in."""
    return not all(map(is_built_in, _current.get().in_progress[-1:]))


def lower(function: Callable[..., Any], argument_types: tuple[Any, ...]) -> Lowered:
    """Return the fragment of a function for these argument types, or raise `CompileError`."""
    if symbol := shared_symbol(function):
        return Lowered(symbol, types.none)
    compilation = _current.get()
    function = without_check(function)
    key = (function, argument_types)
    if key not in compilation.outcomes:
        _refuse_recursion(function, compilation)
        compilation.in_progress.append(function)
        try:
            compilation.outcomes[key] = _find_or_translate(function, argument_types, compilation)
        except CompileError as error:
            compilation.outcomes[key] = error.reached_through(function)
        except Exception as error:
            compilation.outcomes[key] = explain(error, function)
        finally:
            compilation.in_progress.pop()
    outcome = compilation.outcomes[key]
    if isinstance(outcome, CompileError):
        raise outcome
    return outcome


def _find_or_translate(
    function: Callable[..., Any], argument_types: tuple[Any, ...], compilation: _Compilation
) -> Lowered:
    extensions = () if is_trusted(function) else compilation.extensions
    reach = compilation.graph.reach(
        function, contents(argument_types), toolchain_digest(), extensions, is_translating_wide()
    )
    key = reach.digest[:KEY_LENGTH] if reach.digest else UNCACHED + secrets.token_hex(16)
    name = f"{compilation.graph.fragment_prefix(function)}_{key}"
    found = fragments.find(name)
    if found and found.pickled_return_type:
        return Lowered(name, fragments.unpickle_type(found.pickled_return_type, reach.members))

    _refuse_debugging(function)
    translation = translate(function, argument_types, compilation.typing)
    # numba resumes a generator by linking this very module into the caller. So the module must stay as it is,
    # and the generator is translated anew in each process.
    is_generator = isinstance(translation.return_type, types.Generator)
    module = translation.module.clone() if is_generator else translation.module
    _export_only(module, translation.symbol, name, function.__dict__.get("inlining"))
    if not is_generator:
        fragments.tidy(module)
    callees = [item.name for item in module.functions if item.is_declaration]
    fragment = Fragment(
        name=name,
        bitcode=module.as_bitcode(),
        callees=tuple(callee for callee in callees if callee.startswith(FRAGMENT_PREFIX)),
        pickled_return_type=None
        if is_generator
        else fragments.pickle_type(translation.return_type, reach.members),
    )
    fragments.keep(fragment)
    return Lowered(name, translation.return_type)


def _export_only(module: Any, symbol: str, name: str, inlining: Any) -> None:
    """Give the function `symbol` its name and attributes, and make all else in its module private.

    numba's own names hold a serial number, so the same name can mean two things in two processes.
    """
    for item in [*module.functions, *module.global_variables]:
        is_shared = item.name == symbol or item.name.startswith(numba_internals.RUNTIME_PREFIX)
        if not item.is_declaration and not is_shared:
            item.linkage = "internal"
    function = module.get_function(symbol)
    function.name = name
    for attribute in _ATTRIBUTES.get(inlining, ()):
        function.add_function_attribute(attribute)


def _refuse_recursion(function: Callable[..., Any], compilation: _Compilation) -> None:
    if function in compilation.in_progress:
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

"""Calls to plain Python functions.

numba would optimise and emit every helper by itself, and again inside each of its callers. Here a helper is
only typed and lowered; `linker` optimises the whole program once.
"""

import contextlib
import contextvars
import dis
import inspect
from collections.abc import Callable, Iterator
from types import FunctionType
from typing import Any

from numba.core import cgutils, compiler, errors, types
from numba.core.imputils import impl_ret_new_ref, lower_builtin, lower_constant
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typing.templates import Signature
from numba.core.typing.typeof import typeof, typeof_impl
from numba.extending import register_model

from simcore.jit.backend.diagnosis import explain
from simcore.jit.backend.fragments import Fragment
from simcore.jit.backend.numba_types import CallableType, callable_model
from simcore.jit.fingerprint import is_library
from simcore.jit.jobs import Bindings, CompileError

_DEBUGGING = ("print", "breakpoint")
_active = contextvars.ContextVar("active", default=False)
_lowered: dict[Any, Any] = {}
bound: dict[Any, Any] = {}
_in_progress: list[Callable[..., Any]] = []


@contextlib.contextmanager
def accepting_plain_functions(bindings: Bindings) -> Iterator[None]:
    """Limits our treatment of functions to our own compilations; the program may use numba too."""
    token, kept = _active.set(True), dict(_lowered)
    if bindings:  # What was lowered without them may not be mixed with what is lowered with them.
        _lowered.clear()
        bound.update(bindings)
    try:
        yield
    finally:
        _active.reset(token)
        if bindings:
            bound.clear()
            _lowered.clear()
            _lowered.update(kept)
        # A helper that was edited in a running program must not be answered from memory either.
        for key in [key for key in _lowered if not is_ours(key[0])]:
            del _lowered[key]


def is_ours(function: Callable[..., Any]) -> bool:
    return function.__module__.startswith("simcore.") and not getattr(function, "__closure__", None)


def plain(kind: Any) -> Any:
    """One type for all ints, so that a helper is compiled once."""
    kind = types.unliteral(kind)
    return types.int64 if isinstance(kind, types.Integer) and kind != types.uint64 else kind


def lower(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    """numba's result of typing and lowering a function for these argument types."""
    function = bound.get(function, function)
    key = (function, arguments)
    if key not in _lowered:
        code = function.__code__
        if function in _in_progress:
            cause = f"{function.__name__} calls itself, which compiled code cannot; use a loop"
            raise CompileError(cause, [(code.co_filename, code.co_firstlineno)])
        _refuse_debugging(function)
        _in_progress.append(function)
        try:
            _lowered[key] = _lower(function, arguments)
        except CompileError as error:
            if all(file != code.co_filename for file, _ in error.places):
                error.places.append((code.co_filename, code.co_firstlineno))
            raise
        except Exception as error:
            raise explain(error, function) from error
        finally:
            _in_progress.pop()
    return _lowered[key]


def _lower(function: Callable[..., Any], arguments: tuple[Any, ...]) -> Any:
    inlining = function.__dict__.get("inlining")
    flags = compiler.Flags()
    flags.no_compile = flags.no_cpython_wrapper = flags.no_cfunc_wrapper = flags.nrt = True
    flags.forceinline = inlining == "always"
    flags.boundscheck = not is_ours(function)
    flags.error_model = "numpy" if is_ours(function) else "python"
    target = cpu_target.target_context
    library = Fragment(target.codegen(), function.__qualname__)
    library.inlining = inlining
    result = compiler.compile_extra(
        cpu_target.typing_context, target, _homeless(function), arguments, None, flags, {}, library=library
    )
    library.symbol = result.fndesc.mangled_name
    return result


def _homeless(function: Any) -> Any:
    """A copy with no module. numba would import the module by name, and might get a stranger of that name."""
    copy: Any = FunctionType(
        function.__code__, function.__globals__, None, function.__defaults__, function.__closure__
    )
    copy.__module__, copy.__kwdefaults__ = None, function.__kwdefaults__
    return copy


def _refuse_debugging(function: Callable[..., Any]) -> None:
    code = function.__code__
    if any(name in code.co_names for name in _DEBUGGING):
        for step in dis.get_instructions(code):
            if step.opname == "LOAD_GLOBAL" and step.argval in _DEBUGGING and step.positions:
                cause = f"{step.argval}() works only uncompiled: add --no-compile, or take it out"
                raise CompileError(cause, [(code.co_filename, step.positions.lineno or 0)])


def bind(target: Callable[..., Any], given: tuple[Any, ...], keywords: Any) -> tuple[Any, ...]:
    """The types of all the arguments of a call, in order, defaults included."""
    declared = inspect.signature(target)
    try:
        passed = declared.bind(*given, **dict(keywords)).arguments
    except TypeError as error:
        raise errors.TypingError(f"{target.__name__}({', '.join(declared.parameters)}): {error}") from None
    return tuple(
        plain(passed[name] if name in passed else typeof(parameter.default))
        for name, parameter in declared.parameters.items()
    )


def signature_of(function: Callable[..., Any], *arguments: Any) -> Any:
    arguments = tuple(map(plain, arguments))
    return Signature(types.unliteral(lower(function, arguments).signature.return_type), arguments, None)


def emit_call(context: Any, builder: Any, function: Callable[..., Any], kinds: Any, values: Any) -> Any:
    result = lower(function, tuple(kinds))
    context.add_linking_libs([result.library])
    returns = result.signature.return_type
    if isinstance(returns, types.Optional) or getattr(builder, "_in_try_block", False):
        value = context.call_internal(builder, result.fndesc, result.signature, values)
    else:
        callee = context.declare_function(builder.module, result.fndesc)
        value = emit_native_call(context, builder, callee, returns, kinds, values)
    value = context.cast(builder, value, returns, types.unliteral(returns))
    return impl_ret_new_ref(context, builder, types.unliteral(returns), value)


def emit_native_call(context: Any, builder: Any, callee: Any, returns: Any, kinds: Any, values: Any) -> Any:
    """A call by numba's convention, less its clearing of slots: an exception lands in the caller's own."""
    with builder.goto_entry_block():
        slot = builder.alloca(context.call_conv.get_return_type(returns).pointee)
    arguments = context.get_arg_packer(kinds).as_arguments(builder, values)
    status = builder.call(callee, [slot, builder.function.args[1], *arguments])
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
        builder.ret(status)
    return context.get_returned_value(builder, returns, builder.load(slot))


class Routine(CallableType):
    """A plain function, or a method of one of our classes."""

    def get_call_type(self, context: Any, given: tuple[Any, ...], keywords: Any) -> Any:
        receiver = (self.receiver,) if self.receiver else ()
        found = signature_of(self.target, *bind(self.target, receiver + tuple(given), keywords))
        found = found.replace(pysig=inspect.signature(self.target))
        return found.as_method() if self.receiver else found

    def get_impl_key(self, signature: Any) -> Any:
        key = (Routine, self.target)
        if key not in _registered:
            _registered.add(key)
            lower_builtin(key, types.VarArg(types.Any))(self.emit)
            cpu_target.target_context.refresh()
        return key

    def emit(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit_call(context, builder, self.target, signature.args, values)


_registered: set[Any] = set()
register_model(Routine)(callable_model)


@lower_constant(CallableType)
def _constant_function(context: Any, builder: Any, kind: Any, value: Any) -> Any:
    return context.get_dummy_value()


@typeof_impl.register(FunctionType)
def _typeof_function(function: FunctionType, context: Any) -> Any:
    is_known = cpu_target.typing_context._lookup_global(function) is not None
    return (
        Routine(function) if _active.get() and not is_known and not is_library(function.__module__) else None
    )


@typeof_impl.register(CPUDispatcher)
def _typeof_njit(dispatcher: Any, context: Any) -> Any:
    """A helper under @njit is compiled like any other, which also keeps numba's own cache out of it."""
    return _typeof_function(dispatcher.py_func, context) or dispatcher._numba_type_

"""Type and lower calls of plain Python functions and methods.

numba normally refuses to call a function that has no decorator. While we compile, such a function gets the
type `PlainFunction`, and a call of it has `lowering` translate the function for the types of its arguments.
"""

import inspect
from collections.abc import Callable
from types import FunctionType
from typing import Any

from numba.core import cgutils, errors, types
from numba.core.imputils import fix_returning_optional, impl_ret_new_ref, lower_builtin, lower_constant
from numba.core.registry import CPUDispatcher, cpu_target
from numba.core.typing.templates import Signature
from numba.core.typing.typeof import typeof, typeof_impl
from numba.extending import register_model

from simcore.jit import numba_internals
from simcore.jit.backend.linker import link
from simcore.jit.backend.lowering import is_lowering_users_code, is_our_compilation, lower
from simcore.jit.backend.numba_types import CallableType, callable_model, widened
from simcore.jit.backend.pipeline import Collector
from simcore.jit.fingerprint import is_library
from simcore.jit.preconditions import precondition_of

_registered_keys: set[Any] = set()


def bind_arguments(target: Callable[..., Any], positional: tuple[Any, ...], keywords: Any) -> tuple[Any, ...]:
    """Return the type of each parameter of `target` in a call, in order, with the defaults filled in."""
    declared = inspect.signature(target)
    try:
        passed = declared.bind(*positional, **dict(keywords)).arguments
    except TypeError as error:
        raise errors.TypingError(f"{target.__name__}({', '.join(declared.parameters)}): {error}") from None
    return tuple(
        widened(passed[name] if name in passed else typeof(parameter.default))
        for name, parameter in declared.parameters.items()
    )


def signature_of(function: Callable[..., Any], *argument_types: Any) -> Any:
    """Return the signature of a call with arguments of these types. The function is lowered to find it."""
    argument_types = tuple(map(widened, argument_types))
    return_type = lower(function, argument_types).return_type
    return Signature(types.unliteral(return_type), argument_types, None)


def emit_call(
    context: Any, builder: Any, function: Callable[..., Any], argument_types: Any, values: Any
) -> Any:
    """Write a call of a plain function, and return the LLVM value of its result."""
    if (precondition := precondition_of(function)) and is_lowering_users_code():
        emit_call(context, builder, precondition, argument_types, values)
    lowered = lower(function, tuple(argument_types))
    return_type = lowered.return_type
    prototype = context.call_conv.get_function_type(return_type, argument_types)
    callee = cgutils.get_or_insert_function(builder.module, prototype, lowered.name)
    if not isinstance(context.active_code_library, Collector):
        # The caller is a routine of numba's, such as `sorted`. numba loads that at once, with all that it calls.
        library = Collector()
        library.add_llvm_module(link([lowered.name]))
        context.add_linking_libs([library])
    if isinstance(return_type, types.Optional) or numba_internals.is_in_try_block(builder):
        # A result of None and a caught exception both need numba's full handling of the status.
        status, value = context.call_conv.call_function(builder, callee, return_type, argument_types, values)
        with cgutils.if_unlikely(builder, status.is_error):
            context.call_conv.return_status_propagate(builder, status)
        signature = Signature(return_type, tuple(argument_types), None)
        value = fix_returning_optional(context, builder, signature, status, value)
    else:
        value = emit_native_call(context, builder, callee, return_type, argument_types, values)
    value = context.cast(builder, value, return_type, types.unliteral(return_type))
    return impl_ret_new_ref(context, builder, types.unliteral(return_type), value)


def emit_native_call(
    context: Any, builder: Any, callee: Any, return_type: Any, argument_types: Any, values: Any
) -> Any:
    """Write a call of an LLVM function by numba's calling convention, and return the value of its result.

    This is shorter than the call that numba writes. It does not clear the result first, and the callee stores
    an exception straight into the caller's own slot, so the caller only has to return the status.
    """
    with builder.goto_entry_block():
        result_slot = builder.alloca(context.call_conv.get_return_type(return_type).pointee)
    arguments = context.get_arg_packer(argument_types).as_arguments(builder, values)
    status = builder.call(callee, [result_slot, numba_internals.exception_slot(builder), *arguments])
    with cgutils.if_unlikely(builder, cgutils.is_not_null(builder, status)):
        builder.ret(status)
    return context.get_returned_value(builder, return_type, builder.load(result_slot))


class PlainFunction(CallableType):
    """The type of an undecorated function, or of a method of a `Value` class."""

    def get_call_type(self, context: Any, positional: tuple[Any, ...], keywords: Any) -> Any:
        """Return the signature of a call. numba asks for it while typing."""
        if self.receiver:
            positional = (self.receiver, *positional)
        signature = signature_of(self.target, *bind_arguments(self.target, positional, keywords))
        signature = signature.replace(pysig=inspect.signature(self.target))
        return signature.as_method() if self.receiver else signature

    def get_impl_key(self, signature: Any) -> Any:
        """Return the key under which numba finds `emit` while lowering, and register it the first time."""
        key = (PlainFunction, self.target)
        if key not in _registered_keys:
            _registered_keys.add(key)
            lower_builtin(key, types.VarArg(types.Any))(self.emit)
            cpu_target.target_context.refresh()
        return key

    def emit(self, context: Any, builder: Any, signature: Any, values: Any) -> Any:
        return emit_call(context, builder, self.target, signature.args, values)


register_model(PlainFunction)(callable_model)


@lower_constant(CallableType)
def _constant_function(context: Any, builder: Any, callable_type: Any, value: Any) -> Any:
    """Return a placeholder, since the type alone says which function is meant."""
    return context.get_dummy_value()


@typeof_impl.register(FunctionType)
def _typeof_function(function: FunctionType, context: Any) -> Any:
    """Return the type of a function that we translate, or None to leave the function to numba."""
    if not is_our_compilation() or is_library(function.__module__):
        return None
    if numba_internals.has_own_typing(cpu_target.typing_context, function):
        return None
    return PlainFunction(function)


@typeof_impl.register(CPUDispatcher)
def _typeof_njit(dispatcher: Any, context: Any) -> Any:
    """Treat a helper under `@njit` as a plain function, which also bypasses numba's own cache."""
    return _typeof_function(dispatcher.py_func, context) or numba_internals.dispatcher_type(dispatcher)

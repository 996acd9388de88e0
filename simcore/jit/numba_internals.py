"""Hold every use of numba's private names and memory layouts. Check this file first when numba is upgraded.

This module does not import numba. Its functions work on objects that the back end passes in, so a run that
finds its machine code in the cache can read an exception from that code without loading numba.
"""

import ctypes
import pickle
from collections.abc import Callable
from typing import Any

COUNTING_FUNCTIONS = ("NRT_incref", "NRT_decref")
FREEING_FUNCTION = "NRT_MemInfo_call_dtor"
"""The function of numba's runtime that compiled code calls to release an array."""
RUNTIME_PREFIX = "NRT_"
"""The prefix of the functions of numba's runtime, some of which the optimiser knows by their names."""
DYNAMIC_GLOBAL_PREFIX = "numba.dynamic.globals"
"""The prefix of the variables in which numba puts an address that is valid only in the compiling process."""


class ExceptionRecord(ctypes.Structure):
    """The first fields of `excinfo_t` in numba/core/callconv.py, which describes a raised exception."""

    _fields_ = (("pickled", ctypes.c_void_p), ("size", ctypes.c_int32))

    def describe(self) -> str | None:
        """Return text such as "IndexError: no such row", or None if the record cannot be read."""
        try:
            exception_class, arguments, _location = pickle.loads(ctypes.string_at(self.pickled, self.size))
        except Exception:  # For example, the class is a plug-in's own, whose module cannot be imported.
            return None
        name = str(exception_class.__name__)
        # An argument that is computed at run time is pickled as a placeholder of llvmlite's.
        has_message = arguments and not type(arguments[0]).__module__.startswith("llvmlite")
        return f"{name}: {arguments[0]}" if has_message else name


def native_prototype(argument_count: int) -> Any:
    """Return the ctypes type of a compiled function whose arguments and result are 64-bit words.

    numba's calling convention is `status = function(&result, &exception_record, *arguments)`. A status other
    than zero means that the function raised an exception.
    """
    words = [ctypes.c_int64] * argument_count
    return ctypes.CFUNCTYPE(ctypes.c_int32, ctypes.c_void_p, ctypes.c_void_p, *words)


def exception_slot(builder: Any) -> Any:
    """Return the `&exception_record` argument of the function that `builder` is writing."""
    return builder.function.args[1]


def is_in_try_block(builder: Any) -> bool:
    """Return whether `builder` is writing the body of a `try` statement."""
    return bool(getattr(builder, "_in_try_block", False))


def has_own_typing(typing_context: Any, function: Callable[..., Any]) -> bool:
    """Return whether a function is registered with numba, as an intrinsic or an `@overload` is."""
    return typing_context._lookup_global(function) is not None


def dispatcher_type(dispatcher: Any) -> Any:
    """Return the type that numba itself gives to a function under `@njit`."""
    return dispatcher._numba_type_


def struct_value(proxy: Any) -> Any:
    """Return the LLVM value of a structure, such as an array, that numba's struct proxy has built."""
    return proxy._getvalue()


def own_module(library: Any) -> Any:
    """Return the LLVM module that holds a code library's own functions."""
    return library._final_module


def dependencies(library: Any) -> list[Any]:
    """Return the code libraries whose functions a library calls directly."""
    return list(library._linking_libraries)


def module_for_linking(library: Any) -> Any:
    """Return a library's code as an LLVM module that may be linked into another more than once."""
    return library._get_module_for_linking()


class UnoptimisedLibrary:
    """A mixin for numba's `CPUCodeLibrary` that collects LLVM code, but neither optimises nor emits it."""

    def add_llvm_module(self, module: Any) -> None:
        own_module(self).link_in(module)

    def finalize(self) -> None:
        self._finalized = True

    def _get_module_for_linking(self) -> Any:
        module = own_module(self).clone()
        for function in module.functions:
            if not function.is_declaration and function.linkage.name == "external":
                function.linkage = "linkonce_odr"  # A program may then be given the same definition twice.
        return module

"""Compute a digest of a function and of everything that compiling it depends on.

The digest covers the bytecode that is loaded, not the files on disk, and follows every global, module
attribute and class that the code names. So an edit that could change the machine code changes the digest.

Saved runs identify a user's plug-in by `fingerprint_of_source`, which reads text in place of bytecode. The facts that
`Hasher` records and their order are therefore a stored format: a change to them would orphan those runs.
"""

import dataclasses
import enum
import hashlib
import inspect
import sys
from collections.abc import Iterator
from types import BuiltinFunctionType, CodeType, EllipsisType, FunctionType, ModuleType, NoneType
from typing import Any

import numpy as np

from simcore.jit.blocks import Block, Field, methods_of
from simcore.jit.values import Value, value_fields

_LIBRARIES = ("numba", "numpy", "scipy", "llvmlite")
_PLAIN_DATA = (NoneType, EllipsisType, int, float, complex, str, bytes, range, slice, enum.Enum, np.dtype)
# Compiled code never calls these methods of a value or a block.
_PYTHON_ONLY_METHODS = {
    *("__init__", "__repr__", "__str__", "__iter__", "__eq__", "__hash__", "__annotate_func__"),
    *("__setattr__", "__delattr__", "__getstate__", "__setstate__", "__replace__"),
}


def is_library(module_name: str | None) -> bool:
    """Return whether a module is part of Python or of a library whose functions numba translates itself."""
    package = (module_name or "builtins").partition(".")[0]
    return package in _LIBRARIES or package in sys.stdlib_module_names


def fingerprint(*roots: Any) -> str:
    """Return a hex digest of these objects and of all that they reach."""
    hasher = Hasher(())
    hasher.visit(roots)
    return hasher.digest.hexdigest()


def fingerprint_of_source(*roots: Any, unfollowed: tuple[str, ...]) -> str:
    """Return a digest that is the same in any version of Python. A function of an `unfollowed` package is its name."""
    hasher = _SourceHasher(unfollowed)
    hasher.visit(roots)
    return hasher.digest.hexdigest()


def _has_complete_repr(thing: Any) -> bool:
    """Return whether an object's `repr` changes whenever the object does."""
    if isinstance(thing, np.ufunc):
        # numpy's own are known by their names. One made by `numba.vectorize` hides its code.
        return getattr(np, thing.__name__, None) is thing
    if isinstance(thing, BuiltinFunctionType):
        # A bound method, such as `table.get`, hides the object that it belongs to.
        return thing.__self__ is None or isinstance(thing.__self__, ModuleType)
    is_numba_type = type(thing).__module__.startswith("numba.core.types")
    return is_numba_type or isinstance(thing, _PLAIN_DATA) or type(thing).__module__ == "numpy"


def _with_nested_code(code: CodeType) -> Iterator[CodeType]:
    """Yield a code object, and those of the functions and comprehensions that are defined inside it."""
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _with_nested_code(constant)


class Hasher:
    """Walks from objects to all that they refer to, and adds each fact that it finds to one digest."""

    def __init__(self, unfollowed: tuple[str, ...]) -> None:
        self.unfollowed = unfollowed
        self.digest = hashlib.sha256()
        self.seen: dict[Any, int] = {}  # Each function, class and module is numbered when it is first met.
        self.is_complete = True

    def record(self, *facts: Any) -> None:
        self.digest.update(repr(facts).encode())

    def stops_at(self, module_name: str | None) -> bool:
        """Return whether the contents of a module count by name alone."""
        is_unfollowed = any(f"{module_name}.".startswith(f"{package}.") for package in self.unfollowed)
        return is_unfollowed or is_library(module_name)

    def is_first_visit(self, key: Any) -> bool:
        """Record which object this is, by its number, and return whether it has not been met before."""
        is_new = key not in self.seen
        if is_new:
            self.seen[key] = len(self.seen)
        self.record(self.seen[key])
        return is_new

    def visit(self, thing: Any, names: tuple[str, ...] = ()) -> None:
        """Add an object to the digest.

        `names` are the names that the function being visited uses. If the object is a module, only its
        attributes of those names are followed.
        """
        if isinstance(thing, ModuleType):
            self.visit_module(thing, names)
        elif isinstance(thing, FunctionType):
            self.visit_function(thing)
        elif isinstance(thing, type):
            self.visit_class(thing)
        elif isinstance(thing, CodeType):
            self.visit_code(thing)
        elif isinstance(thing, tuple | list):
            self.record(len(thing), getattr(thing, "_fields", None))  # A named tuple has `_fields`.
            for item in thing:
                self.visit(item, names)
        elif isinstance(thing, frozenset):
            self.record(sorted(map(repr, thing)))
        elif isinstance(thing, np.ndarray | np.generic):
            self.record(thing.dtype, thing.shape, thing.tobytes())
        elif dataclasses.is_dataclass(thing):
            self.visit([type(thing), *(getattr(thing, field.name) for field in dataclasses.fields(thing))])
        elif isinstance(thing, property):
            self.visit(thing.fget)
        elif isinstance(thing, staticmethod) or hasattr(thing, "py_func"):  # `@njit` adds `py_func`.
            self.visit(inspect.unwrap(thing))
        else:
            self.visit_other(thing)

    def visit_code(self, code: CodeType) -> None:
        self.record(code.co_code, code.co_exceptiontable, code.co_names, code.co_varnames)
        self.visit(code.co_consts)

    def visit_module(self, module: ModuleType, names: tuple[str, ...]) -> None:
        if self.stops_at(module.__name__):
            self.record(module.__name__)
        elif self.is_first_visit((module, names)):
            self.visit_names(vars(module), names)

    def visit_names(self, scope: dict[str, Any], names: tuple[str, ...]) -> None:
        self.visit([(name, scope[name]) for name in names if name in scope], names)

    def visit_function(self, function: FunctionType) -> None:
        self.record(function.__qualname__)
        if is_library(function.__module__):
            self.record(function.__module__)
        elif not self.stops_at(function.__module__) and self.is_first_visit(function):
            used = {name for code in _with_nested_code(function.__code__) for name in code.co_names}
            names = tuple(sorted(used))
            self.visit([function.__code__, function.__defaults__, function.__dict__.get("inlining")])
            self.visit(sorted((function.__kwdefaults__ or {}).items()))
            self.visit_names(function.__globals__, names)
            self.visit([cell.cell_contents for cell in function.__closure__ or ()], names)

    def visit_class(self, cls: type) -> None:
        self.record(cls.__qualname__, getattr(cls, "_fields", None))
        if self.stops_at(cls.__module__) or not self.is_first_visit(cls):
            return
        if issubclass(cls, enum.Enum):
            self.visit([(member.name, member.value) for member in cls])
        elif issubclass(cls, Block | Value) and cls not in (Block, Value):
            self.visit(cls.read_only if issubclass(cls, Block) else list(value_fields(cls).items()))
            inherited = methods_of(cls) if issubclass(cls, Block) else {}
            for name, member in {**inherited, **vars(cls)}.items():
                is_compiled_method = isinstance(member, FunctionType) and name not in _PYTHON_ONLY_METHODS
                if is_compiled_method or isinstance(member, property | staticmethod | Field):
                    self.visit((name, member))
        elif hasattr(cls, "class_type"):  # It is one of numba's jitclasses, whose methods are not followed.
            self.is_complete = False

    def visit_other(self, thing: Any) -> None:
        """Add an object by its `repr`, or by its class if the `repr` holds an address, which would vary."""
        if not _has_complete_repr(thing):
            self.is_complete = False
        text = repr(thing)
        self.record(type(thing).__name__ if " at 0x" in text else text)


class _SourceHasher(Hasher):
    def visit_code(self, code: CodeType) -> None:
        try:
            self.record(inspect.getsource(code))
        except OSError:  # The function was made by `exec`.
            super().visit_code(code)

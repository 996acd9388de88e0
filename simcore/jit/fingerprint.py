"""A digest of everything that compiling a function depends on.

It covers the bytecode that is loaded, not the files on disk, and follows every global, module attribute and
class that the code names. So no edit that could change the machine code leaves the digest as it was.
"""

import dataclasses
import enum
import hashlib
import inspect
import sys
from collections.abc import Callable, Iterator
from types import BuiltinFunctionType, CodeType, EllipsisType, FunctionType, ModuleType, NoneType
from typing import Any

import numpy as np

from simcore.jit.blocks import Block, Field
from simcore.jit.values import Value, value_fields

_LIBRARIES = ("numba", "numpy", "scipy", "llvmlite")
_PLAIN_DATA = (NoneType, EllipsisType, int, float, complex, str, bytes, range, slice, enum.Enum, np.dtype)


def is_library(module_name: str | None) -> bool:
    """Whether a module's functions are numba's business to translate, not ours."""
    top = (module_name or "builtins").partition(".")[0]
    return top in _LIBRARIES or top in sys.stdlib_module_names


def _own_module(function: FunctionType) -> str:
    return function.__module__


def fingerprint(
    *roots: Any, trusted: tuple[str, ...] = (), module_of: Callable[[FunctionType], str] = _own_module
) -> str:
    """Return a digest of these objects and all that they reach.

    A function in a `trusted` package counts only by its name and by the module that `module_of` gives for it.
    """
    walk = _Walk(trusted, module_of)
    walk.visit(roots)
    return walk.digest.hexdigest()


def complete_fingerprint(*roots: Any) -> str | None:
    """Return the fingerprint, or None if the code reaches an object whose content it cannot see.

    The functions of this package count by name, since the toolchain's digest covers all of its code.
    """
    walk = _Walk(("simcore.jit",), _own_module)
    walk.visit(roots)
    return walk.digest.hexdigest() if walk.is_complete else None


def _is_shown_whole(thing: Any) -> bool:
    """Return whether an object's `repr` changes whenever the object does."""
    if isinstance(thing, np.ufunc):
        return getattr(np, thing.__name__, None) is thing
    if isinstance(thing, BuiltinFunctionType):
        return thing.__self__ is None or isinstance(thing.__self__, ModuleType)
    is_numba_type = type(thing).__module__.startswith("numba.core.types")
    return is_numba_type or isinstance(thing, _PLAIN_DATA) or type(thing).__module__ == "numpy"


def _nested(code: CodeType) -> Iterator[CodeType]:
    yield code
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            yield from _nested(constant)


class _Walk:
    def __init__(self, trusted: tuple[str, ...], module_of: Callable[[FunctionType], str]) -> None:
        self.module_of = module_of
        self.trusted = trusted
        self.digest = hashlib.sha256()
        self.seen: dict[Any, int] = {}
        self.is_complete = True

    def note(self, *facts: Any) -> None:
        self.digest.update(repr(facts).encode())

    def stops_at(self, module_name: str | None) -> bool:
        is_trusted = any(f"{module_name}.".startswith(f"{package}.") for package in self.trusted)
        return is_trusted or is_library(module_name)

    def is_new(self, key: Any) -> bool:
        new = key not in self.seen
        self.note(self.seen.setdefault(key, len(self.seen)))
        return new

    def visit(self, thing: Any, names: tuple[str, ...] = ()) -> None:
        """`names` are the attributes that the code in hand could read from a module."""
        if isinstance(thing, ModuleType):
            self.module(thing, names)
        elif isinstance(thing, FunctionType):
            self.function(thing)
        elif isinstance(thing, type):
            self.class_(thing)
        elif isinstance(thing, CodeType):
            self.note(thing.co_code, thing.co_exceptiontable, thing.co_names, thing.co_varnames)
            self.visit(thing.co_consts)
        elif isinstance(thing, tuple | list):
            self.note(len(thing), getattr(thing, "_fields", None))
            for item in thing:
                self.visit(item, names)
        elif isinstance(thing, frozenset):
            self.note(sorted(map(repr, thing)))
        elif isinstance(thing, np.ndarray | np.generic):
            self.note(thing.dtype, thing.shape, thing.tobytes())
        elif dataclasses.is_dataclass(thing):
            self.visit([type(thing), *(getattr(thing, field.name) for field in dataclasses.fields(thing))])
        elif isinstance(thing, property):
            self.visit(thing.fget)
        elif isinstance(thing, staticmethod) or hasattr(thing, "py_func"):
            self.visit(inspect.unwrap(thing))
        else:
            self.is_complete &= _is_shown_whole(thing)
            text = repr(thing)
            self.note(type(thing).__name__ if " at 0x" in text else text)

    def module(self, module: ModuleType, names: tuple[str, ...]) -> None:
        if self.stops_at(module.__name__):
            self.note(module.__name__)
        elif self.is_new((module, names)):
            self.visit([(name, vars(module)[name]) for name in names if name in vars(module)], names)

    def function(self, function: FunctionType) -> None:
        self.note(function.__qualname__)
        if self.stops_at(function.__module__):
            self.note(self.module_of(function))
        elif self.is_new(function):
            names = tuple(sorted({name for code in _nested(function.__code__) for name in code.co_names}))
            scope = function.__globals__
            self.visit([function.__code__, function.__defaults__, function.__dict__.get("inlining")])
            self.visit(sorted((function.__kwdefaults__ or {}).items()))
            self.visit([(name, scope[name]) for name in names if name in scope], names)
            self.visit([cell.cell_contents for cell in function.__closure__ or ()], names)

    def class_(self, cls: type) -> None:
        self.note(cls.__qualname__, getattr(cls, "_fields", None))
        if self.stops_at(cls.__module__) or not self.is_new(cls):
            return
        if issubclass(cls, enum.Enum):
            self.visit([(member.name, member.value) for member in cls])
        elif issubclass(cls, Block | Value) and cls not in (Block, Value):
            self.visit(cls.read_only if issubclass(cls, Block) else list(value_fields(cls).items()))
            for name, member in vars(cls).items():
                is_written_here = isinstance(member, FunctionType) and name not in _PYTHON_ONLY
                if is_written_here or isinstance(member, property | staticmethod | Field):
                    self.visit((name, member))
        elif hasattr(cls, "class_type"):  # It is one of numba's jitclasses, whose methods are not followed.
            self.is_complete = False


_PYTHON_ONLY = {
    *("__init__", "__repr__", "__str__", "__iter__", "__eq__", "__hash__", "__annotate_func__"),
    *("__setattr__", "__delattr__", "__getstate__", "__setstate__", "__replace__"),
}

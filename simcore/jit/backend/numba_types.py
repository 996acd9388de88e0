"""Give numba a type for each of our classes and functions, and a data model for each type.

A data model says how LLVM represents an object of the type. numba treats two types as the same if their `key`
is, and shows a type's name in error messages.
"""

import functools
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import from_dtype
from numba.core import types
from numba.extending import models, register_model

from simcore.jit.blocks import ArrayOf, Block, RowOf
from simcore.jit.values import Value, value_fields
from simcore.jit.width import is_translating_wide, wide_fields

WORD = ir.IntType(64)
WORD_BYTES = 8


class ClassType(types.Type):
    """The type of an instance of the Python class `cls`."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        super().__init__(cls.__name__)

    @property
    def key(self) -> Any:
        return self.cls


class BlockType(ClassType):
    """The type of a `Block`."""


class ValueType(ClassType):
    """The type of a `Value` in a program of one width."""

    def __init__(self, cls: type, wide: bool) -> None:
        self.wide = wide
        super().__init__(cls)

    @property
    def key(self) -> Any:
        return self.cls, self.wide

    @property
    def fields(self) -> dict[str, Any]:
        """The name and the type of each field that exists in this width."""
        left_out = () if self.wide else wide_fields(self.cls)
        kinds = value_fields(self.cls).items()
        return {name: _type_in(self.wide, kind, False) for name, kind in kinds if name not in left_out}


class SequenceType(ValueType, types.IterableType):
    """The type of a `Value` that can be looped over."""

    @property
    def iterator_type(self) -> "CursorType":
        return CursorType(self)


class CursorType(types.SimpleIteratorType):
    """The type of the iterator in a loop over a value. Its items have the type that `_head` returns."""

    def __init__(self, sequence: SequenceType) -> None:
        self.sequence = sequence
        item = sequence.cls._head.__annotations__["return"]  # type: ignore[attr-defined]
        super().__init__(f"loop over {sequence}", numba_type(item))

    @property
    def key(self) -> Any:
        return self.sequence


class RowType(types.Type):
    """The type of a `Row`. It is `read_only` if it is a field of a read-only block."""

    def __init__(self, kind: RowOf, read_only: bool) -> None:
        self.kind = kind
        self.read_only = read_only
        super().__init__(f"row of {kind.length}")

    @property
    def key(self) -> Any:
        return self.kind, self.read_only


class CallableType(types.Callable):
    """The type of one function or class, `target`. For a method, `receiver` is the type of `self`."""

    def __init__(self, target: Callable[..., Any], receiver: Any = None) -> None:
        self.target = target
        self.receiver = receiver
        super().__init__(f"{'method' if receiver else 'function'} {target.__name__}")

    @property
    def key(self) -> Any:
        return self.target, self.receiver

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        """Tell numba that there is no fixed list of signatures: each call is typed when it is met."""
        return (), True


def numba_type(kind: Any, read_only: bool = False) -> Any:
    """Return numba's type for the kind of a field or an argument. `read_only` matters only for a row."""
    return _type_in(is_translating_wide(), kind, read_only)


@functools.cache
def _type_in(wide: bool, kind: Any, read_only: bool) -> Any:
    if isinstance(kind, RowOf):
        return RowType(kind, read_only)
    if isinstance(kind, ArrayOf):
        return types.Array(from_dtype(np.dtype(kind.dtype)), kind.ndim, "C", readonly=not kind.writable)
    if issubclass(kind, Block):
        return BlockType(kind)
    if issubclass(kind, Value):
        return SequenceType(kind, wide) if hasattr(kind, "_head") else ValueType(kind, wide)
    return {int: types.int64, bool: types.boolean, float: types.float64}[kind]


def contents(thing: Any) -> Any:
    """Return all that tells a numba type, or a tuple of them, from any other, in a form that can be hashed."""
    if isinstance(thing, tuple):
        return tuple(map(contents, thing))
    if not isinstance(thing, types.Type):
        return thing
    if isinstance(thing, ClassType | CursorType | RowType | CallableType):
        return contents(thing.key)
    # A name such as "list(Cards)" says all but which class is meant, so the types inside it are added.
    inner = [item for item in vars(thing).values() if isinstance(item, types.Type | tuple)]
    return thing.name, contents(tuple(inner))


def widened(argument_type: Any) -> Any:
    """Return the type as which an argument is passed, so that a helper is not compiled for each kind of int.

    A constant loses its literal type, and every integer type that fits becomes int64.
    """
    general = types.unliteral(argument_type)
    fits_int64 = isinstance(general, types.Integer) and general != types.uint64
    return types.int64 if fits_int64 else general


@register_model(BlockType)
@register_model(RowType)
class _PointerModel(models.PrimitiveModel):
    """A block or a row is a pointer to its first word."""

    def __init__(self, manager: Any, modelled: Any) -> None:
        super().__init__(manager, modelled, WORD.as_pointer())


@register_model(ValueType)
@register_model(SequenceType)
class _ValueModel(models.StructModel):
    """A value is a structure of its fields."""

    def __init__(self, manager: Any, modelled: ValueType) -> None:
        super().__init__(manager, modelled, list(modelled.fields.items()))


@register_model(CursorType)
class _CursorModel(models.StructModel):
    """An iterator points to a variable that holds the items that the loop has yet to visit."""

    def __init__(self, manager: Any, modelled: CursorType) -> None:
        super().__init__(manager, modelled, [("rest", types.EphemeralPointer(modelled.sequence))])


def callable_model(manager: Any, modelled: CallableType) -> Any:
    """Return the data model of a callable. A bound method holds its receiver; a function holds nothing."""
    if modelled.receiver:
        return manager.lookup(modelled.receiver)
    return models.OpaqueModel(manager, modelled)

"""numba's types for our classes and functions, and how each is laid out."""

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

WORD = ir.IntType(64)


class ClassType(types.Type):
    """An instance of one of our classes."""

    def __init__(self, cls: type) -> None:
        self.cls = cls
        super().__init__(cls.__name__)

    @property
    def key(self) -> Any:
        return self.cls


class BlockType(ClassType):
    pass


class ValueType(ClassType):
    pass


class SequenceType(ValueType, types.IterableType):
    """A value that can be looped over."""

    @property
    def iterator_type(self) -> "CursorType":
        return CursorType(self)


class CursorType(types.SimpleIteratorType):
    def __init__(self, sequence: SequenceType) -> None:
        self.sequence = sequence
        item = sequence.cls._head.__annotations__["return"]  # type: ignore[attr-defined]
        super().__init__(f"loop over {sequence}", numba_type(item))

    @property
    def key(self) -> Any:
        return self.sequence


class RowType(types.Type):
    def __init__(self, kind: RowOf, read_only: bool) -> None:
        self.kind, self.read_only = kind, read_only
        super().__init__(f"row of {kind.length}")

    @property
    def key(self) -> Any:
        return self.kind, self.read_only


class CallableType(types.Callable):
    """Something to call. `receiver` is the type of `self`, for a bound method."""

    def __init__(self, target: Callable[..., Any], receiver: Any = None) -> None:
        self.target, self.receiver = target, receiver
        super().__init__(f"{'method' if receiver else 'function'} {target.__name__}")

    @property
    def key(self) -> Any:
        return self.target, self.receiver

    def get_call_signatures(self) -> tuple[tuple[()], bool]:
        return (), True


@functools.cache
def numba_type(kind: Any, read_only: bool = False) -> Any:
    if isinstance(kind, RowOf):
        return RowType(kind, read_only)
    if isinstance(kind, ArrayOf):
        return types.Array(from_dtype(np.dtype(kind.dtype)), kind.ndim, "C", readonly=not kind.writable)
    if issubclass(kind, Block):
        return BlockType(kind)
    if issubclass(kind, Value):
        return SequenceType(kind) if hasattr(kind, "_head") else ValueType(kind)
    return {int: types.int64, bool: types.boolean, float: types.float64}[kind]


@register_model(BlockType)
@register_model(RowType)
class _Pointer(models.PrimitiveModel):
    def __init__(self, manager: Any, kind: Any) -> None:
        super().__init__(manager, kind, WORD.as_pointer())


@register_model(ValueType)
@register_model(SequenceType)
class _Fields(models.StructModel):
    def __init__(self, manager: Any, kind: ValueType) -> None:
        members = [(name, numba_type(field)) for name, field in value_fields(kind.cls).items()]
        super().__init__(manager, kind, members)


@register_model(CursorType)
class _Cursor(models.StructModel):
    def __init__(self, manager: Any, kind: CursorType) -> None:
        super().__init__(manager, kind, [("rest", types.EphemeralPointer(kind.sequence))])


def callable_model(manager: Any, kind: CallableType) -> Any:
    """A bound method is its receiver; a function is known when compiling and needs no data."""
    return manager.lookup(kind.receiver) if kind.receiver else models.OpaqueModel(manager, kind)

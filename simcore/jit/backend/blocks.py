"""Blocks and rows in compiled code: loads and stores at fixed offsets."""

import operator
from typing import Any

import numpy as np
from llvmlite import ir
from numba.core import cgutils, errors, types
from numba.core.imputils import (
    lower_builtin,
    lower_cast,
    lower_constant,
    lower_getattr_generic,
    lower_setattr_generic,
)
from numba.core.typing.templates import (
    AbstractTemplate,
    AttributeTemplate,
    Signature,
    infer_getattr,
    infer_global,
)
from numba.core.typing.typeof import typeof_impl
from numba.np.arrayobj import populate_array

from simcore.jit.backend.diagnosis import unknown_name
from simcore.jit.backend.functions import bound
from simcore.jit.backend.numba_types import WORD, BlockType, RowType, numba_type
from simcore.jit.backend.values import assemble
from simcore.jit.blocks import ArrayOf, Block, RowOf, width
from simcore.jit.values import value_fields


def _step(builder: Any, pointer: Any, words: int) -> Any:
    return builder.gep(pointer, [WORD(words)], inbounds=True)


def _is_in_place(kind: Any) -> bool:
    return isinstance(kind, RowOf) or (isinstance(kind, type) and issubclass(kind, Block))


def _load(context: Any, builder: Any, kind: Any, pointer: Any) -> Any:
    if _is_in_place(kind):
        return pointer
    if isinstance(kind, ArrayOf):
        return _load_array(context, builder, kind, pointer)
    if kind is int:
        return builder.load(pointer)
    if kind is bool:
        return builder.icmp_unsigned("!=", builder.load(pointer), WORD(0))
    if kind is float:
        return builder.bitcast(builder.load(pointer), ir.DoubleType())
    parts = []
    for part in value_fields(kind).values():
        parts.append(_load(context, builder, part, pointer))
        pointer = _step(builder, pointer, width(part))
    return assemble(context, builder, numba_type(kind), parts)


def _load_array(context: Any, builder: Any, kind: ArrayOf, pointer: Any) -> Any:
    array = context.make_array(numba_type(kind))(context, builder)
    shape = [builder.load(_step(builder, pointer, 1 + axis)) for axis in range(kind.ndim)]
    strides = [WORD(np.dtype(kind.dtype).itemsize)]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.inttoptr(builder.load(pointer), array.data.type)
    populate_array(array, data=data, shape=shape, strides=strides, itemsize=strides[-1], meminfo=None)
    return array._getvalue()


def _store(builder: Any, kind: Any, pointer: Any, value: Any) -> None:
    if _is_in_place(kind):
        cgutils.raw_memcpy(builder, pointer, value, WORD(width(kind)), 8)
    elif kind is int:
        builder.store(value, pointer)
    elif kind is bool:
        builder.store(builder.zext(value, WORD), pointer)
    elif kind is float:
        builder.store(builder.bitcast(value, WORD), pointer)
    else:
        for index, part in enumerate(value_fields(kind).values()):
            _store(builder, part, pointer, builder.extract_value(value, index))
            pointer = _step(builder, pointer, width(part))


@infer_getattr
class _Fields(AttributeTemplate):
    key = BlockType

    def generic_resolve(self, kind: Any, name: str) -> Any:
        if name not in kind.cls.layout:
            raise errors.TypingError(f"{kind} has no '{name}'" + unknown_name(name, kind.cls.layout))
        return numba_type(kind.cls.layout[name].kind, kind.cls.read_only)


@typeof_impl.register(Block)
def _typeof_block(block: Block, context: Any) -> Any:
    return BlockType(type(block)) if block.read_only else None


@lower_constant(BlockType)
def _constant_block(context: Any, builder: Any, kind: Any, block: Block) -> Any:
    words = block.words.tolist()
    constant = context.insert_unique_const(builder.module, "block", ir.ArrayType(WORD, len(words))(words))
    return builder.bitcast(constant, WORD.as_pointer())


@lower_getattr_generic(BlockType)
def _get_field(context: Any, builder: Any, kind: Any, block: Any, name: str) -> Any:
    field = kind.cls.layout[name]
    if (kind.cls, name) in bound:
        return _constant_block(context, builder, kind, bound[kind.cls, name])
    return _load(context, builder, field.kind, _step(builder, block, field.offset))


@lower_setattr_generic(BlockType)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    (kind, given), (block, value) = signature.args, values
    if kind.cls.read_only:
        raise errors.TypingError(f"'{name}' cannot be changed")
    field = kind.cls.layout[name]
    if not _is_in_place(field.kind):
        value = context.cast(builder, value, given, numba_type(field.kind))
    _store(builder, field.kind, _step(builder, block, field.offset), value)


@lower_cast(RowType, RowType)
def _copy_source(context: Any, builder: Any, source: RowType, target: RowType, row: Any) -> Any:
    """A read-only row may be copied into a writable one."""
    if source.kind != target.kind:
        raise errors.TypingError(f"a {source} cannot be copied into a {target}")
    return row


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, given: Any, keywords: Any) -> Any:
        if isinstance(given[0], RowType) and isinstance(given[1], types.Integer):
            return Signature(numba_type(given[0].kind.item), (given[0], types.int64), None)
        return None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, given: Any, keywords: Any) -> Any:
        if isinstance(given[0], RowType) and isinstance(given[1], types.Integer) and not given[0].read_only:
            return Signature(types.none, (given[0], types.int64, numba_type(given[0].kind.item)), None)
        return None


def _item(context: Any, builder: Any, kind: RowOf, row: Any, index: Any) -> Any:
    if context.enable_boundscheck:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, WORD(kind.length))):
            context.call_conv.return_user_exc(builder, IndexError, ("index out of range",))
    return builder.gep(row, [builder.mul(index, WORD(width(kind.item)))], inbounds=True)


@lower_builtin(operator.getitem, RowType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0].kind
    return _load(context, builder, kind.item, _item(context, builder, kind, *values))


@lower_builtin(operator.setitem, RowType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0].kind
    _store(builder, kind.item, _item(context, builder, kind, *values[:2]), values[2])
    return context.get_dummy_value()

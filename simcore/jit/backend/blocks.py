"""Type and lower blocks and rows.

In compiled code a block or a row is a pointer to its first word, and a field is a load or a store at a fixed
offset from it. `simcore.jit.blocks` defines the layout; `_load` and `_store` mirror its `_reader` and `_write`.
"""

import operator
from collections.abc import Iterator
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

from simcore.jit import numba_internals
from simcore.jit.backend.calls import PlainFunction
from simcore.jit.backend.constants import constant_or
from simcore.jit.backend.diagnosis import spelling_hint
from simcore.jit.backend.numba_types import WORD, WORD_BYTES, BlockType, RowType, numba_type
from simcore.jit.backend.values import make_struct
from simcore.jit.blocks import ArrayOf, Block, RowOf, methods_of, word_count_of
from simcore.jit.values import value_fields

# Loading and storing a field of any kind.


def _advance(builder: Any, pointer: Any, word_count: int) -> Any:
    """Return the pointer that lies this many words further on."""
    return builder.gep(pointer, [WORD(word_count)], inbounds=True)


def _is_held_by_pointer(kind: Any) -> bool:
    """Return whether a field is a row or a block, which compiled code points to and never loads."""
    return isinstance(kind, RowOf) or (isinstance(kind, type) and issubclass(kind, Block))


def _load(context: Any, builder: Any, kind: Any, pointer: Any) -> Any:
    """Return the LLVM value of the field at `pointer`."""
    if _is_held_by_pointer(kind):
        return pointer
    if isinstance(kind, ArrayOf):
        return _load_array(context, builder, kind, pointer)
    words = (builder.load(_advance(builder, pointer, index)) for index in _words_in_use(kind))
    return _from_words(context, builder, kind, words)


def _fields_in_use(kind: Any) -> Iterator[tuple[Any, int]]:
    """Yield the kind and the offset of each field that a class of values has in this width."""
    offset, in_use = 0, numba_type(kind).fields
    for name, field_kind in value_fields(kind).items():
        if name in in_use:
            yield field_kind, offset
        offset += word_count_of(field_kind)


def _words_in_use(kind: Any) -> list[int]:
    """Return the offsets of the words that a number or a `Value` has in this width."""
    if kind in (int, bool, float):
        return [0]
    return [offset + index for part, offset in _fields_in_use(kind) for index in _words_in_use(part)]


def _from_words(context: Any, builder: Any, kind: Any, words: Iterator[Any]) -> Any:
    """Return the LLVM value of a number or a `Value`, and take as many of the words as it needs."""
    if kind is int:
        return next(words)
    if kind is bool:
        return builder.icmp_unsigned("!=", next(words), WORD(0))
    if kind is float:
        return builder.bitcast(next(words), ir.DoubleType())
    fields = [_from_words(context, builder, field_kind, words) for field_kind, _ in _fields_in_use(kind)]
    return make_struct(context, builder, numba_type(kind), fields)


def _load_array(context: Any, builder: Any, kind: ArrayOf, pointer: Any) -> Any:
    """Return a numba array over the address and shape at `pointer`. It borrows the memory from Python."""
    array = context.make_array(numba_type(kind))(context, builder)
    shape = [builder.load(_advance(builder, pointer, 1 + axis)) for axis in range(kind.ndim)]
    item_size = WORD(np.dtype(kind.dtype).itemsize)
    # In C order, the last axis steps by one item, and each other axis by the whole of the axis after it.
    strides = [item_size]
    for length in reversed(shape[1:]):
        strides.insert(0, builder.mul(strides[0], length))
    data = builder.inttoptr(builder.load(pointer), array.data.type)
    populate_array(array, data=data, shape=shape, strides=strides, itemsize=item_size, meminfo=None)
    return numba_internals.struct_value(array)


def _store(builder: Any, kind: Any, pointer: Any, value: Any) -> None:
    """Copy an LLVM value into the field at `pointer`."""
    if _is_held_by_pointer(kind):
        cgutils.raw_memcpy(builder, pointer, value, WORD(word_count_of(kind)), WORD_BYTES)
    elif kind is int:
        builder.store(value, pointer)
    elif kind is bool:
        builder.store(builder.zext(value, WORD), pointer)
    elif kind is float:
        builder.store(builder.bitcast(value, WORD), pointer)
    else:
        for index, (field_kind, offset) in enumerate(_fields_in_use(kind)):
            _store(
                builder, field_kind, _advance(builder, pointer, offset), builder.extract_value(value, index)
            )


# Blocks.


@infer_getattr
class _Fields(AttributeTemplate):
    """Types `block.name`."""

    key = BlockType

    def generic_resolve(self, block_type: Any, name: str) -> Any:
        layout = block_type.cls.layout
        if method := methods_of(block_type.cls).get(name):
            return PlainFunction(method, block_type)
        if name not in layout:
            raise errors.TypingError(f"{block_type} has no '{name}'" + spelling_hint(name, layout))
        return numba_type(layout[name].kind, block_type.cls.read_only)


@typeof_impl.register(Block)
def _typeof_block(block: Block, context: Any) -> Any:
    """Let code use a global block only if it is read-only, since its words are copied into the code."""
    return BlockType(type(block)) if block.read_only else None


@lower_constant(BlockType)
def _constant_block(context: Any, builder: Any, block_type: Any, block: Block) -> Any:
    words = block.words.tolist()
    constant = context.insert_unique_const(builder.module, "block", ir.ArrayType(WORD, len(words))(words))
    return builder.bitcast(constant, WORD.as_pointer())


@lower_getattr_generic(BlockType)
def _get_field(context: Any, builder: Any, block_type: Any, block: Any, name: str) -> Any:
    if name not in block_type.cls.layout:
        return block  # A bound method is represented by the block that it is bound to.
    field = block_type.cls.layout[name]
    pointer = _advance(builder, block, field.offset)
    is_loaded = not _is_held_by_pointer(field.kind) and not isinstance(field.kind, ArrayOf)
    if block_type.cls.read_only and is_loaded and _words_in_use(field.kind) == [0]:
        word = constant_or(builder, block_type.cls, name, builder.load(pointer))
        return _from_words(context, builder, field.kind, iter([word]))
    return _load(context, builder, field.kind, pointer)


@lower_setattr_generic(BlockType)
def _set_field(context: Any, builder: Any, signature: Any, values: Any, name: str) -> None:
    block_type, value_type = signature.args
    block, value = values
    if block_type.cls.read_only:
        raise errors.TypingError(f"'{name}' cannot be changed")
    field = block_type.cls.layout[name]
    if not _is_held_by_pointer(field.kind):
        value = context.cast(builder, value, value_type, numba_type(field.kind))
    _store(builder, field.kind, _advance(builder, block, field.offset), value)


# Rows.


@lower_cast(RowType, RowType)
def _cast_row(context: Any, builder: Any, source: RowType, target: RowType, row: Any) -> Any:
    """Allow a read-only row to be copied into a writable row of the same items and length."""
    if source.kind != target.kind:
        raise errors.TypingError(f"a {source} cannot be copied into a {target}")
    return row


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    """Types `row[index]`."""

    def generic(self, operands: Any, keywords: Any) -> Any:
        row, index = operands
        if isinstance(row, RowType) and isinstance(index, types.Integer):
            return Signature(numba_type(row.kind.item), (row, types.int64), None)
        return None


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    """Types `row[index] = item`."""

    def generic(self, operands: Any, keywords: Any) -> Any:
        row, index, _item = operands
        if isinstance(row, RowType) and isinstance(index, types.Integer) and not row.read_only:
            return Signature(types.none, (row, types.int64, numba_type(row.kind.item)), None)
        return None


def _item_pointer(context: Any, builder: Any, kind: RowOf, row: Any, index: Any) -> Any:
    """Return the pointer to one item of a row, after a check of the index if this function has checks."""
    if context.enable_boundscheck:
        # Read as unsigned, a negative index is huge, so one comparison checks both ends.
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, WORD(kind.length))):
            context.call_conv.return_user_exc(builder, IndexError, ("index out of range",))
    return builder.gep(row, [builder.mul(index, WORD(word_count_of(kind.item)))], inbounds=True)


@lower_builtin(operator.getitem, RowType, types.Integer)
def _get_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0].kind
    row, index = values
    return _load(context, builder, kind.item, _item_pointer(context, builder, kind, row, index))


@lower_builtin(operator.setitem, RowType, types.Integer, types.Any)
def _set_item(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    kind = signature.args[0].kind
    row, index, item = values
    _store(builder, kind.item, _item_pointer(context, builder, kind, row, index), item)
    return context.get_dummy_value()

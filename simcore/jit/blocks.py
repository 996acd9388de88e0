"""Define `Block`, a record in flat memory that Python and compiled code both read and write in place.

A block is like a C struct in which everything is made of 64-bit words:

    class Side(Block):
        total: int                  # word 0
        hands: Row[Cards] = row(3)  # words 1 to 3
        share: float                # word 4

An int, a bool or a float takes one word. A `Value`, a `Row` or another block lies inside the record, field
after field. A numpy array lies outside it, and the record holds its address and shape. Throughout the
compiler, a `kind` is the type of a field: one of those classes, a `RowOf` or an `ArrayOf`.

This module is how Python reaches the words. `backend.blocks` does the same for compiled code.
"""

import dataclasses
import functools
import inspect
import typing
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from simcore.jit.values import Value, value_fields
from simcore.jit.width import DECIDING_FIELDS

T = TypeVar("T")
Words = NDArray[np.int64]
_VALUES_KEPT = 2048


@dataclass(frozen=True)
class RowOf:
    """The type of a field that holds `length` items of the type `item`."""

    item: Any
    length: int


@dataclass(frozen=True)
class ArrayOf:
    """The type of a field that points to a C-contiguous numpy array. It holds the address and shape."""

    dtype: str
    ndim: int
    writable: bool


def row(length: int) -> Any:
    """Declare the length of a `Row` field, as in `scores: Row[int] = row(6)`."""
    return RowOf(None, length)  # The type of the items is filled in from the annotation.


@functools.cache
def word_count_of(kind: Any) -> int:
    """Return the number of 64-bit words that a field of this type takes."""
    if isinstance(kind, RowOf):
        return word_count_of(kind.item) * kind.length
    if isinstance(kind, ArrayOf):
        return 1 + kind.ndim
    if issubclass(kind, Block):
        return int(kind.word_count)
    if issubclass(kind, Value):
        return sum(map(word_count_of, value_fields(kind).values()))
    return 1


@functools.cache
def _reader(kind: Any) -> Callable[[Words, int], Any]:
    """Return a function that reads a field from the index at which it starts. A row or a block shares the words."""
    if kind is int:
        return np.ndarray.item
    if kind is bool:
        return lambda words, at: words.item(at) != 0
    if kind is float:
        return lambda words, at: words.view(np.float64).item(at)
    size = word_count_of(kind)
    if isinstance(kind, RowOf):
        item = _reader(kind.item), word_count_of(kind.item)
        return lambda words, at: Row(kind, words[at : at + size], *item)
    if issubclass(kind, Block):
        return lambda words, at: kind.over(words[at : at + size])

    @functools.lru_cache(maxsize=_VALUES_KEPT)  # A value cannot change, and is slow to put together.
    def value_in(data: bytes) -> Any:
        words, at, fields = np.frombuffer(data, np.int64), 0, []
        for field_kind in value_fields(kind).values():
            fields.append(_reader(field_kind)(words, at))
            at += word_count_of(field_kind)
        return kind(*fields)

    return lambda words, at: value_in(words[at : at + size].tobytes())


def _write(kind: Any, words: Words, at: int, value: Any) -> None:
    """Copy a value into the field that starts at the index `at`."""
    if kind is int or kind is bool:
        words[at] = value
    elif kind is float:
        words.view(np.float64)[at] = value
    elif isinstance(kind, RowOf):
        items: Row[Any] = _reader(kind)(words, at)
        for index, item in enumerate(value):
            items[index] = item
    elif isinstance(kind, ArrayOf):
        words[at : at + 1 + kind.ndim] = (value.ctypes.data, *value.shape)
    elif issubclass(kind, Block):
        words[at : at + kind.word_count] = value.words
    else:
        for name, field_kind in value_fields(kind).items():
            _write(field_kind, words, at, getattr(value, name))
            at += word_count_of(field_kind)


class Row(Generic[T]):
    """A fixed number of items inside a block.

    An index runs from 0, and may not be negative. Only the interpreter can loop over a row directly; compiled
    code loops over a range of indices.
    """

    def __init__(
        self, kind: RowOf, words: Words, read_item: Callable[[Words, int], T], item_width: int
    ) -> None:
        self._kind = kind
        self._words = words
        self._read_item = read_item
        self._item_width = item_width

    def _start(self, index: int) -> int:
        if not 0 <= index < self._kind.length:
            raise IndexError("index out of range")
        return index * self._item_width

    def __getitem__(self, index: int) -> T:
        return self._read_item(self._words, self._start(index))

    def __setitem__(self, index: int, value: T) -> None:
        _write(self._kind.item, self._words, self._start(index), value)

    def __iter__(self) -> Iterator[T]:
        return (self[index] for index in range(self._kind.length))


@dataclass(frozen=True)
class Field:
    """One field of a block, and the descriptor through which Python reaches it. `offset` is in words."""

    name: str
    kind: Any
    offset: int

    @functools.cached_property
    def _read(self) -> Callable[[Words, int], Any] | None:
        return None if isinstance(self.kind, ArrayOf) else _reader(self.kind)

    def __get__(self, block: "Block | None", owner: type) -> Any:
        if block is None:
            return self
        return self._read(block.words, self.offset) if self._read else block.arrays[self.name]

    def __set__(self, block: "Block", value: Any) -> None:
        if block.read_only:
            raise AttributeError(f"{self.name} cannot be changed")
        self.fill(block, value)

    def fill(self, block: "Block", value: Any) -> None:
        """Set the field, even in a read-only block."""
        if isinstance(self.kind, ArrayOf):
            block.arrays[self.name] = value  # This keeps the array alive while the block holds its address.
        _write(self.kind, block.words, self.offset, value)


def _annotated_fields(cls: type) -> dict[str, Any]:
    """Return the name and kind of each field that a block class declares."""
    fields = {}
    for name, kind in cls.__annotations__.items():
        if getattr(kind, "__origin__", None) is Row:  # It is written `Row[item]`.
            (item,) = typing.get_args(kind)
            kind = dataclasses.replace(vars(cls)[name], item=item)
        fields[name] = kind
    return fields


class Block:
    """The base of records. The annotated names of a subclass are its fields, and each starts at zero.

    A subclass of a block has its base's fields first. Compiled code can call the methods that either defines.

    Compiled code handles a block as a pointer. Assigning to a field that is a block or a row copies the data.

    The fields of `class Rules(Block, read_only=True)` are set once, by the constructor's keywords. A class
    that is made at run time gives `fields={name: kind}` in place of annotations. `wide_if` names a field which, if it
    is true, calls for a wide program. See `simcore.jit.width`.
    """

    layout: ClassVar[dict[str, Field]]
    word_count: ClassVar[int]
    read_only: ClassVar[bool]
    width_offsets: ClassVar[tuple[int, ...]] = ()
    """Where its own `wide_if` field lies, and those of the blocks inside it."""

    def __init_subclass__(
        cls, read_only: bool = False, fields: dict[str, Any] | None = None, wide_if: str | None = None
    ) -> None:
        if fields is None:
            fields = _annotated_fields(cls)
        else:
            # Python would put the class in the library module `types`, whose classes a cache key knows by name
            # alone. Code that was compiled for one layout would then be run on another.
            cls.__module__ = "made at run time"
        inherited = {name: field.kind for name, field in getattr(cls, "layout", {}).items()}
        cls.read_only = read_only
        cls.layout = {}
        cls.word_count = 0
        for name, kind in (inherited | fields).items():
            cls.layout[name] = Field(name, kind, cls.word_count)
            cls.word_count += word_count_of(kind)
            setattr(cls, name, cls.layout[name])
        cls.width_offsets = tuple(
            field.offset + offset
            for name, field in cls.layout.items()
            for offset in ((0,) if name == wide_if else getattr(field.kind, "width_offsets", ()))
        )
        DECIDING_FIELDS.update([wide_if] if wide_if else [])

    def __init__(self, **values: Any) -> None:
        self.words: Words = np.zeros(max(self.word_count, 1), np.int64)
        self.arrays: dict[str, NDArray[Any]] = {}
        for name, value in values.items():
            self.layout[name].fill(self, value)

    @classmethod
    def over(cls, words: Words) -> Self:
        """Return a block that uses these words as its memory. Python cannot reach its array fields."""
        block = cls.__new__(cls)
        block.words = words
        return block

    @property
    def address(self) -> int:
        """The address of the first word, which is valid for as long as the block exists."""
        return self.words.ctypes.data

    @property
    def needs_wide_program(self) -> bool:
        return any(map(self.words.item, self.width_offsets))

    def as_constants(self) -> dict[tuple[type["Block"], str], int]:
        """Return the first word of each number and value, in the form that a `Job` takes as its `constants`."""
        fields = [field for field in self.layout.values() if not isinstance(field.kind, RowOf | ArrayOf)]
        return {(type(self), field.name): self.words.item(field.offset) for field in fields}

    def copy(self) -> Self:
        """Return a block with a copy of the words. As with `over`, Python cannot reach its array fields."""
        return self.over(self.words.copy())


def as_words(items: Row[Any]) -> Words:
    """Return the memory of a row as an array. Writing to the array changes the row."""
    return items._words


def as_records(items: Row[Any], count: int) -> NDArray[np.void]:
    """Return a copy of the first blocks of a row, as an array that can be indexed by the names of their fields."""
    return np.array(items._words.view(_record_type(items._kind.item))[:count])


def _record_type(kind: Any) -> Any:
    if isinstance(kind, RowOf):
        return (_record_type(kind.item), (kind.length,))
    if issubclass(kind, Block):
        return [(name, _record_type(field.kind)) for name, field in kind.layout.items()]
    return np.float64 if kind is float else np.int64


def methods_of(cls: type[Block]) -> dict[str, Any]:
    """Return the methods that a class of blocks adds to those of `Block`, by name."""
    names = sorted(set(dir(cls)) - set(dir(Block)))
    return {name: method for name in names if inspect.isfunction(method := getattr(cls, name))}

"""Records in flat memory that Python and compiled code both read and write in place."""

import dataclasses
import typing
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, ClassVar, Generic, Self, TypeVar

import numpy as np
from numpy.typing import NDArray

from simcore.jit.values import Value, value_fields

T = TypeVar("T")
Words = NDArray[np.int64]


@dataclass(frozen=True)
class RowOf:
    """The type of a field that holds `length` items."""

    item: Any
    length: int


@dataclass(frozen=True)
class ArrayOf:
    """The type of a field that points to a numpy array; it is stored as the address and the shape."""

    dtype: str
    ndim: int
    writable: bool


def row(length: int) -> Any:
    """Give the length of a `Row` field."""
    return RowOf(None, length)


def width(kind: Any) -> int:
    """How many 64-bit words a field of this type takes."""
    if isinstance(kind, RowOf):
        return width(kind.item) * kind.length
    if isinstance(kind, ArrayOf):
        return 1 + kind.ndim
    if issubclass(kind, Block):
        return int(kind.word_count)
    if issubclass(kind, Value):
        return sum(map(width, value_fields(kind).values()))
    return 1


def _read(kind: Any, words: Words, at: int) -> Any:
    if kind is int:
        return words.item(at)
    if kind is bool:
        return words.item(at) != 0
    if kind is float:
        return words.view(np.float64).item(at)
    if isinstance(kind, RowOf):
        return Row(kind, words[at : at + width(kind)])
    if issubclass(kind, Block):
        return kind.over(words[at : at + kind.word_count])
    parts = []
    for part in value_fields(kind).values():
        parts.append(_read(part, words, at))
        at += 1 if part is int else width(part)
    return kind(*parts)


def _write(kind: Any, words: Words, at: int, value: Any) -> None:
    if kind is int or kind is bool:
        words[at] = value
    elif kind is float:
        words.view(np.float64)[at] = value
    elif isinstance(kind, RowOf):
        items: Row[Any] = _read(kind, words, at)
        for index, item in enumerate(value):
            items[index] = item
    elif isinstance(kind, ArrayOf):
        words[at : at + 1 + kind.ndim] = (value.ctypes.data, *value.shape)
    elif issubclass(kind, Block):
        words[at : at + kind.word_count] = value.words
    else:
        for name, part in value_fields(kind).items():
            _write(part, words, at, getattr(value, name))
            at += width(part)


class Row(Generic[T]):
    """A fixed number of items inside a block."""

    def __init__(self, kind: RowOf, words: Words) -> None:
        self._kind, self._words, self._step = kind, words, width(kind.item)

    def _start(self, index: int) -> int:
        if not 0 <= index < self._kind.length:
            raise IndexError("index out of range")
        return index * self._step

    def __getitem__(self, index: int) -> T:
        return typing.cast(T, _read(self._kind.item, self._words, self._start(index)))

    def __setitem__(self, index: int, value: T) -> None:
        _write(self._kind.item, self._words, self._start(index), value)

    def __iter__(self) -> Iterator[T]:
        return (self[index] for index in range(self._kind.length))


@dataclass(frozen=True)
class Field:
    """One field of a block, and the descriptor through which Python reaches it."""

    name: str
    kind: Any
    offset: int

    def __get__(self, block: "Block | None", owner: type) -> Any:
        if block is None:
            return self
        if isinstance(self.kind, ArrayOf):
            return block.arrays[self.name]
        return _read(self.kind, block.words, self.offset)

    def __set__(self, block: "Block", value: Any) -> None:
        if block.read_only:
            raise AttributeError(f"{self.name} cannot be changed")
        self.fill(block, value)

    def fill(self, block: "Block", value: Any) -> None:
        if isinstance(self.kind, ArrayOf):
            block.arrays[self.name] = value
        _write(self.kind, block.words, self.offset, value)


class Block:
    """Base of records. Annotated names are the fields, and start at zero.

    Compiled code handles a block as a pointer. Assigning to a field that is itself a block copies it.
    """

    layout: ClassVar[dict[str, Field]]
    word_count: ClassVar[int]
    read_only: ClassVar[bool]

    def __init_subclass__(cls, read_only: bool = False, fields: dict[str, Any] | None = None) -> None:
        if fields is None:
            fields = {}
            for name, kind in cls.__annotations__.items():
                if getattr(kind, "__origin__", None) is Row:
                    kind = dataclasses.replace(vars(cls)[name], item=typing.get_args(kind)[0])
                fields[name] = kind
        cls.layout, cls.word_count, cls.read_only = {}, 0, read_only
        for name, kind in fields.items():
            cls.layout[name] = Field(name, kind, cls.word_count)
            cls.word_count += width(kind)
            setattr(cls, name, cls.layout[name])

    def __init__(self, **values: Any) -> None:
        self.words: Words = np.zeros(max(self.word_count, 1), np.int64)
        self.arrays: dict[str, NDArray[Any]] = {}
        for name, value in values.items():
            self.layout[name].fill(self, value)

    @classmethod
    def over(cls, words: Words) -> Self:
        """The block that lives in these words."""
        block = cls.__new__(cls)
        block.words = words
        return block

    @property
    def address(self) -> int:
        return self.words.ctypes.data

    def copy(self) -> Self:
        return self.over(self.words.copy())


def as_words(items: Row[Any]) -> Words:
    """The memory of a row."""
    return items._words

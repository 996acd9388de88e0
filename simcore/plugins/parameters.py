"""How a strategy declares its parameters, its read-only arrays and its scratch memory."""

import math
from typing import Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from simcore.errors import BadInput
from simcore.jit.blocks import ArrayOf
from simcore.parsing import normalise_name, suggestion, whole_number, with_plain_signs, yes_or_no
from simcore.text import listed, quote

T = TypeVar("T")


class Declared(Generic[T]):
    """Something declared in a strategy's `Params` class, and read as `params.name`."""

    kind: Any

    def __get__(self, params: object, owner: type) -> T:
        raise TypeError("a parameter has a value only on the `params` that a strategy is handed")


class Param(Declared[T]):
    """A number with a default, a range and a line of help; whole if the default is.

    Keywords name special values, which may lie outside the range: with `never=NEVER`, users can write
    `freeze_at=never`.
    """

    is_late_addition = False

    @overload
    def __init__(self: "Param[int]", default: int, low: int, high: int, help: str, **words: int) -> None: ...
    @overload
    def __init__(
        self: "Param[float]", default: float, low: float, high: float, help: str, **words: float
    ) -> None: ...
    def __init__(self, default: float, low: float, high: float, help: str, **words: float) -> None:
        if not all(isinstance(number, int | float) for number in (default, low, high, *words.values())):
            raise TypeError("Param takes a default, a lowest and a highest number, then a line of help")
        if not (low <= default <= high or default in words.values()):
            raise ValueError(f"the default {default} is not within {low} to {high}")
        self.kind = float if any(isinstance(number, float) for number in (default, low, high)) else int
        self.default, self.low, self.high = self.kind(default), low, high
        self.help, self.words = help, words

    @property
    def allowed(self) -> str:
        return listed([f"{self.low:g} to {self.high:g}", *self.words], "or")

    def read(self, value: Any) -> Any:
        """The value that a user's text stands for."""
        for word, meaning in self.words.items():
            if normalise_name(str(value)) == normalise_name(word):
                return self.kind(meaning)
        try:
            number = whole_number(value) if self.kind is int else float(with_plain_signs(str(value)))
        except ValueError:
            number = math.nan
        if self.low <= number <= self.high or number in self.words.values():
            return number
        kind = "a whole number" if self.kind is int else "a number"
        near = suggestion(str(value), self.words).partition("The choices")[0]
        raise BadInput(f"must be {kind} from {self.allowed}, not {quote(value)}. {near}".strip())

    def added_later(self) -> Self:
        """Mark a built-in strategy's parameter as newer than the first release, and return it.

        Its default must play as the strategy did without it. At that default it stays out of the keys of saved
        games, and `tune` searches it only by name, so runs that were saved before it existed can still go on.
        """
        self.is_late_addition = True
        return self

    def shown(self, value: Any) -> Any:
        """The value as plain data, by its word if it has one."""
        return next((word for word, meaning in self.words.items() if meaning == value), value)


class Switch(Param[bool]):
    """A habit that is on or off."""

    def __init__(self, default: bool, help: str) -> None:
        self.kind, self.default, self.low, self.high, self.help, self.words = (
            bool,
            bool(default),
            0,
            1,
            help,
            {},
        )

    @property
    def allowed(self) -> str:
        return "true or false"

    def read(self, value: Any) -> bool:
        return yes_or_no({"always": True, "never": False}.get(normalise_name(str(value)), value))


class Array(Declared[NDArray[Any]]):
    """A read-only table of numbers, such as learned weights. It is data: changing it compiles nothing."""

    def __init__(self, values: ArrayLike) -> None:
        self.values = np.array(values, order="C", ndmin=1)
        if self.values.dtype.kind not in "biuf":
            raise TypeError("Array takes an array of numbers")
        self.values.flags.writeable = False
        self.kind = ArrayOf(self.values.dtype.name, self.values.ndim, writable=False)


class Scratch(Declared[NDArray[Any]]):
    """Memory for one seat, which is all zeros when each game starts."""

    def __init__(self, shape: int | tuple[int, ...], dtype: DTypeLike = np.int64) -> None:
        self.blank = np.zeros(shape, dtype)
        if self.blank.dtype.kind not in "biuf":
            raise TypeError("Scratch holds numbers")
        self.kind = ArrayOf(self.blank.dtype.name, self.blank.ndim, writable=True)

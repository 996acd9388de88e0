"""The classes with which a strategy declares its parameters, its read-only arrays and its scratch memory.

    class Params:
        freeze_at = Param(15, 1, 40, "Freeze a pile of this many cards or more.", never=NEVER)
        asks = Switch(True, "Ask the partner before going out.")
        weights = Array([0.5, 1.5])
        seen = Scratch(15)

The `Params` class is never instantiated. A hook's `params` is another object, with a value for each name.
"""

import math
import re
from collections.abc import Mapping
from types import MappingProxyType
from typing import Any, Generic, Self, TypeVar, overload

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from simcore.inputs.parsing import whole_number, with_plain_signs, yes_or_no
from simcore.jit.blocks import ArrayOf
from simcore.messages.errors import BadInput
from simcore.messages.text import listed, normalise_name, quote, suggestion

T = TypeVar("T")
# numpy's codes for the kinds of number: bool, signed int, unsigned int and float.
_NUMBER_KINDS = "biuf"


class Declared(Generic[T]):
    """Something declared in a strategy's `Params` class, and read as `params.name`."""

    kind: Any
    """The type of the field that holds its value in `params`."""

    def __get__(self, params: object, owner: type) -> T:
        # This method is here so that type checkers read `params.name` as a T.
        raise TypeError("a parameter has a value only on the `params` that a strategy is handed")


class Param(Declared[T]):
    """A number with a default, a range and a line of help.

    It is a whole number, unless the default or an end of the range is a float. Keywords name special values,
    which may lie outside the range: with `never=NEVER`, users can write `freeze_at=never`.
    """

    phrases: Mapping[str, str] = MappingProxyType({})
    """What its values mean, as `means` has set them. That for any number is under the key ""."""

    can_be_tuned = True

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
        self.default = self.kind(default)
        self.low = low
        self.high = high
        self.help = help
        self.words = words

    @property
    def allowed(self) -> str:
        """The values that it accepts, in words, such as "1 to 40 or never"."""
        return listed([f"{self.low:g} to {self.high:g}", *self.words], "or")

    def read(self, value: Any) -> Any:
        """Return the value that a user's text or number stands for, or raise `BadInput`.

        The error's message is written to follow the parameter's name.
        """
        for word, meaning in self.words.items():
            if normalise_name(str(value)) == normalise_name(word):
                return self.kind(meaning)
        try:
            number = whole_number(value) if self.kind is int else float(with_plain_signs(str(value)))
        except ValueError:
            number = math.nan  # This is in no range, so it is refused below.
        if self.low <= number <= self.high or number in self.words.values():
            return number
        kind = "a whole number" if self.kind is int else "a number"
        # `allowed` lists the words already, so keep only the "Did you mean" of the suggestion.
        guess, _, _ = suggestion(str(value), self.words).partition("The choices")
        raise BadInput(f"must be {kind} from {self.allowed}, not {quote(value)}. {guess}".strip())

    def means(self, phrase: str = "", /, **by_word: str) -> Self:
        """Say what its values mean, for reports, and return it. In `phrase`, `{}` stands for the number.

        The keywords give the phrases for its special words, or for `true` and `false`.
        """
        self.phrases = {"": phrase, **by_word}
        return self

    def meaning(self, value: Any) -> str:
        """Return what a value means, such as "freezing piles of 10 cards or more". The help is the fallback."""
        shown = self.shown(value)
        is_number = not isinstance(shown, str | bool)
        text = f"{shown:g}" if is_number else str(shown).lower()
        if phrase := self.phrases.get("" if is_number else text):
            return re.sub(r"\b1 (\w+?)s\b", r"1 \1", phrase.replace("{}", text))
        help = self.help[:1].lower() + self.help[1:].rstrip(".")
        return (
            help.replace("this many", text, 1)
            if is_number and "this many" in help
            else f"{text} for '{help}'"
        )

    def shown(self, value: Any) -> Any:
        """Return a value as a user would write it: its word if it has one, and else the value itself."""
        return next((word for word, meaning in self.words.items() if meaning == value), value)


class Switch(Param[bool]):
    """A parameter that is on or off, with a default and a line of help."""

    def __init__(self, default: bool, help: str) -> None:
        self.kind = bool
        self.default = bool(default)
        self.low = 0
        self.high = 1
        self.help = help
        self.words = {}

    @property
    def allowed(self) -> str:
        return "true or false"

    def read(self, value: Any) -> bool:
        word = normalise_name(str(value))
        if word in ("always", "never"):
            return word == "always"
        return yes_or_no(value)


class Array(Declared[NDArray[Any]]):
    """A read-only table of numbers, such as learned weights. It is data: changing it compiles nothing."""

    def __init__(self, values: ArrayLike) -> None:
        self.values = np.array(values, order="C", ndmin=1)
        if self.values.dtype.kind not in _NUMBER_KINDS:
            raise TypeError("Array takes an array of numbers")
        self.values.flags.writeable = False
        self.kind = ArrayOf(self.values.dtype.name, self.values.ndim, writable=False)


class Helper(Declared[T]):
    """Something that is built for each seat when the strategy sits down, such as a `Lookahead`."""

    def seat(self, strategy: Any, rules: Any) -> tuple[T, Any]:
        """Return the value for one seat, and an object that must be kept for as long as that seat plays."""
        raise NotImplementedError


class Workspace(Declared[T]):
    """A `Block` of this class that each seat has to itself, for the facts of one turn. Nothing clears it."""

    def __init__(self, kind: type[T]) -> None:
        self.kind = kind


class Scratch(Declared[NDArray[Any]]):
    """A writable array that each seat has to itself. It is all zeros when each game starts."""

    def __init__(self, shape: int | tuple[int, ...], dtype: DTypeLike = np.int64) -> None:
        self.blank = np.zeros(shape, dtype)
        if self.blank.dtype.kind not in _NUMBER_KINDS:
            raise TypeError("Scratch holds numbers")
        self.kind = ArrayOf(self.blank.dtype.name, self.blank.ndim, writable=True)


def refuse_other_shapes(declared: Mapping[str, Declared[Any]], of_base: Mapping[str, Declared[Any]]) -> None:
    """Raise `BadInput` if a plug-in gives an array of its base another shape. `expert` would overrun it unchecked."""

    def shape_of(item: Declared[Any] | None) -> tuple[int, ...] | None:
        return (
            item.values.shape
            if isinstance(item, Array)
            else item.blank.shape
            if isinstance(item, Scratch)
            else None
        )

    for name, item in declared.items():
        if (shape := shape_of(of_base.get(name))) and shape_of(item) != shape:
            raise BadInput(
                f"Its base has an array called {name}, of the shape {shape}. Give yours another name."
            )

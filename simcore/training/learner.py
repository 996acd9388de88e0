"""What a strategy that learns offers to `train`, and how it runs compiled code of its own."""

import dataclasses
import functools
import types
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple, Protocol, TypeVar

import numpy as np
from numpy.typing import NDArray

from simcore.engine.table_rules import TableRules
from simcore.jit import Block
from simcore.jit.blocks import ArrayOf
from simcore.jit.compiler import compiled_or_none, entry_for
from simcore.plugins.trained_file import Tables

Data = TypeVar("Data")


class Deals(NamedTuple):
    """The deals of some games of self-play, in order."""

    marks: NDArray[np.int64]
    """What the strategy's array `mark` held at the end of each."""
    before: NDArray[np.int64]
    """The totals, by deal and side."""
    after: NDArray[np.int64]
    is_last: NDArray[np.int64]


class Learner(Protocol):
    """A strategy's `LEARNER`. Training goes in rounds, each of several shifts of self-play.

    While one round's shifts are played on some threads, another thread learns from the round before.
    """

    state: dict[str, NDArray[Any]]
    """All that it has learned. A training that resumes fills these arrays in place."""

    def __init__(self, rules: TableRules, start: Tables | None, seed: int) -> None: ...

    def tables(self) -> Tables:
        """New arrays for the strategy's `Array`s, as they now stand."""

    def notebook(self, place: int) -> Tables:
        """Arrays for some of its `Scratch`es, `mark` among them, which all seats share for a whole shift."""

    def review(self, place: int, tables: Tables, deals: Deals, progress: float) -> Any:
        """What a shift has to teach. `progress` runs from 0 to 1. Its `place` is free again once that is learned."""

    def learn(self, lessons: Sequence[Any], seed: int, progress: float) -> None: ...


def run_compiled(function: Callable[[Data], None], data: Data) -> None:
    """Call a function of one dataclass, whose fields are numbers and numpy arrays, as machine code."""

    values = {field.name: getattr(data, field.name) for field in dataclasses.fields(data)}  # type: ignore[arg-type]
    block = _block_class(tuple((name, _kind(value)) for name, value in values.items()))
    arguments: Any = (block,)
    if machine_code := compiled_or_none(lambda: entry_for(function, arguments, "the training")):
        machine_code(block(**values))
    else:
        function(data)


def _kind(value: Any) -> Any:
    if not isinstance(value, np.ndarray):
        return float if isinstance(value, float) else int
    if not value.flags.c_contiguous:
        raise TypeError("run_compiled needs contiguous arrays")
    return ArrayOf(value.dtype.name, value.ndim, value.flags.writeable)


@functools.cache
def _block_class(fields: tuple[tuple[str, Any], ...]) -> type[Block]:
    return types.new_class("Data", (Block,), {"read_only": True, "fields": dict(fields)})

"""`Learner`, the protocol that a strategy follows to be trained by self-play, and `run_compiled`, its helper.

Training goes in rounds, each of several batches of games. For each batch, the trainer:

1. calls `notebook` for arrays in which the strategy records what it sees;
2. plays the games, with the arrays that `tables` last returned;
3. calls `review`, which turns the record into training samples.

It then passes the samples of the whole round to `learn`. That runs on one thread while the next round is
being played on others, so a learner needs room for two rounds' records. The `place` of a batch numbers its
slot in that room.
"""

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
from simcore.jit.compiler import compiled_for, compiled_or_none
from simcore.plugins.trained_file import Tables

Data = TypeVar("Data")


class Deals(NamedTuple):
    """The deals of one batch of self-play, in order. Each array has one entry a deal."""

    marks: NDArray[np.int64]
    """What the strategy's array `mark` held when the deal ended, such as its number of records so far."""
    before: NDArray[np.int64]
    """Each side's total before the deal."""
    after: NDArray[np.int64]
    """Each side's total after the deal."""
    is_last: NDArray[np.int64]
    """1 if the deal ended its game, and else 0."""


class Learner(Protocol):
    """The class that a strategy's module names as its `LEARNER`.

    In its methods, `progress` is the fraction of the training that is done, from 0 to 1.
    """

    state: dict[str, NDArray[Any]]
    """All that it has learned. A training that resumes fills these arrays in place."""

    def __init__(self, rules: TableRules, start: Tables | None, seed: int) -> None:
        """Begin to learn these rules, from the arrays in `start`, or from nothing if that is None."""

    def tables(self) -> Tables:
        """Return new arrays for the strategy's `Array`s, which hold what it has learned so far."""

    def notebook(self, place: int) -> Tables:
        """Return arrays to use for some of the strategy's `Scratch`es, one of which must be called `mark`.

        All seats share these arrays, and they are not cleared between the games of the batch.
        """

    def review(self, place: int, tables: Tables, deals: Deals, progress: float) -> Any:
        """Return the training samples of a batch played with `tables`, in any form that `learn` reads.

        The batch's `place` is not used again until `learn` has finished with these samples.
        """

    def learn(self, lessons: Sequence[Any], seed: int, progress: float) -> None:
        """Update `state` from one round. `lessons` holds what `review` returned for each of its batches."""


def run_compiled(function: Callable[[Data], None], data: Data) -> None:
    """Call `function(data)` as machine code. `data` is a dataclass whose fields are numbers and numpy arrays.

    The function gives its results by writing into those arrays.
    """
    fields = dataclasses.fields(data)  # type: ignore[arg-type]
    values = {field.name: getattr(data, field.name) for field in fields}
    block_class = _block_class(tuple((name, _field_type(value)) for name, value in values.items()))
    argument_types: Any = (block_class,)
    machine_code = compiled_or_none(lambda: compiled_for(function, argument_types, "the training"))
    if machine_code:
        machine_code(block_class(**values))
    else:
        function(data)


def _field_type(value: Any) -> Any:
    """Return the type of the `Block` field that can hold this number or array."""
    if not isinstance(value, np.ndarray):
        return float if isinstance(value, float) else int
    if not value.flags.c_contiguous:
        raise TypeError("run_compiled needs contiguous arrays")
    return ArrayOf(value.dtype.name, value.ndim, value.flags.writeable)


@functools.cache
def _block_class(fields: tuple[tuple[str, Any], ...]) -> type[Block]:
    """Return a `Block` class with these fields, which compiled code takes in place of a dataclass."""
    return types.new_class("Data", (Block,), {"read_only": True, "fields": dict(fields)})

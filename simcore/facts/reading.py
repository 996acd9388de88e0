"""All the facts by name, and the compiled code that reads those that are wanted.

A *sheet* is a table of floats with a row for each fact and a lane for each kind of card. A fact that is not about a
rank has the same value in every lane. So one vector operation tests a condition for all the cards of a hand.
Compiled code knows a sheet by its address.
"""

from collections.abc import Callable, Collection, Iterable, Sequence
from dataclasses import dataclass
from types import ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.cards.packed import Cards, Ranks
from simcore.facts import play, rank, turn
from simcore.facts.declaring import Fact
from simcore.jit import Value, inline, lanes

LANES = 16
ROW_BYTES = 4 * LANES


def _facts_in(module: ModuleType) -> list[Fact]:
    return [item for item in vars(module).values() if isinstance(item, Fact)]


TURN_FACTS, RANK_FACTS, PLAY_FACTS = map(_facts_in, (turn, rank, play))
FACTS = {fact.name: fact for fact in (*TURN_FACTS, *RANK_FACTS, *PLAY_FACTS)}
ROW_OF = {name: row for row, name in enumerate(FACTS)}
FACT_COUNT = len(FACTS)


@dataclass(frozen=True, slots=True)
class Wanted(Value):
    """Some of the facts. Each field has a bit for each fact of its list."""

    of_turn: int
    of_rank: int
    of_play: int


def wanted(names: Collection[str]) -> Wanted:
    """Return the facts of these names. Other names are ignored."""

    def bits(facts: Iterable[Fact]) -> int:
        return sum(1 << place for place, fact in enumerate(facts) if fact.name in names)

    return Wanted(bits(TURN_FACTS), bits(RANK_FACTS), bits(PLAY_FACTS))


@inline
def _put_number(sheet: int, row: int, number: int) -> None:
    lanes.store(sheet + row * ROW_BYTES, lanes.filled(int(number), LANES))


@inline
def _put_vector(sheet: int, row: int, vector: lanes.Vector) -> None:
    lanes.store(sheet + row * ROW_BYTES, lanes.as_floats(vector))


@inline
def _put_counts(sheet: int, row: int, cards: Cards) -> None:
    _put_vector(sheet, row, cards.counts())


@inline
def _put_flags(sheet: int, row: int, ranks: Ranks) -> None:
    _put_counts(sheet, row, Cards.each(ranks))


@inline
def _put_exactly(numbers: NDArray[np.float64], row: int, number: int) -> None:
    numbers[row] = int(number)


_PUT_IN_SHEET = {
    int: _put_number,
    bool: _put_number,
    Cards: _put_counts,
    Ranks: _put_flags,
    lanes.Vector: _put_vector,
}


def _reader(name: str, facts: Sequence[Fact], put_by_type: dict[Any, Any]) -> Callable[[Any, int, Any], None]:
    """Return a function `(subject, wanted_bits, target)` that puts each wanted fact into its row of the target.

    Compiled code cannot loop over functions, so the source is written out, with two lines for each fact. It holds
    nothing but the names of our own functions.
    """
    source = [f"def {name}(subject, wanted_bits, target):"]
    scope: dict[str, Any] = {"__name__": __name__}
    for place, fact in enumerate(facts):
        put = put_by_type[fact.function.__annotations__["return"]]
        scope |= {fact.name: fact.function, put.__name__: put}
        source.append(f"    if wanted_bits & {1 << place}:")
        source.append(f"        {put.__name__}(target, {ROW_OF[fact.name]}, {fact.name}(subject))")
    exec(compile("\n".join(source), __file__, "exec"), scope)
    reader: Callable[[Any, int, Any], None] = scope[name]
    return reader


read_turn_facts = _reader("read_turn_facts", TURN_FACTS, _PUT_IN_SHEET)
read_rank_facts = _reader("read_rank_facts", RANK_FACTS, _PUT_IN_SHEET)
read_play_facts = _reader("read_play_facts", PLAY_FACTS, _PUT_IN_SHEET)
read_turn_facts_exactly = _reader(
    "read_turn_facts_exactly", TURN_FACTS, {int: _put_exactly, bool: _put_exactly}
)
"""This fills a list of numbers in place of a sheet, whose floats would round a total of many millions."""

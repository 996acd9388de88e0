"""`Fact`, and the decorator that makes one from a compiled function."""

import enum
import inspect
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from simcore.cards.packed import Ranks
from simcore.rules.options import MAX_DECK


class About(enum.Enum):
    """What a fact is about. That decides where it has a meaning."""

    TURN = "The position"
    DRAW = "The position after the draw"
    RANK = "The rank in question"
    PLAY = "The play in question"
    MELD = "The meld that a play adds to"
    GOING_OUT = "Going out"
    PLACE = "Where the turn is"
    CHOICE = "What was possible, and what was done"
    OUTCOME = "What came of it"


@dataclass(frozen=True)
class Fact:
    """Something that is known of a turn, as a number. A flag is 1 or 0."""

    name: str
    about: About
    meaning: str
    """One sentence. For a number it names what is counted, and for a flag it starts with "Whether"."""
    is_flag: bool
    says: str = ""
    """Its words in a sentence. `{}` stands for an amount such as "at least 3", and `{s}` for a plural's ending."""
    none: str = ""
    """Its words when it is 0 or false, or the first of something that is counted from 1, if `says` will not do."""
    each: str = ""
    """What one of it is called, to follow "for each". Only the facts that make sense as a factor have this."""
    low: int = 0
    high: int = MAX_DECK
    needs_memory: bool = False
    """Whether a player must remember cards to know it."""
    counts_its_rank: bool = False
    """Whether it counts cards of the rank in question. A discard line with such a fact fits only naturals."""
    function: Callable[..., Any] | None = None


def fact(about: About, says: str, none: str = "", **details: Any) -> Callable[[Callable[..., Any]], Fact]:
    """Return a decorator that replaces a function by its `Fact`. The function gives the name and the meaning."""

    def declare(function: Callable[..., Any]) -> Fact:
        is_flag = function.__annotations__["return"] in (bool, Ranks)
        meaning = " ".join((inspect.getdoc(function) or "").split())
        limits: dict[str, Any] = {"high": 1} if is_flag else {}
        return Fact(
            function.__name__, about, meaning, is_flag, says, none, function=function, **limits, **details
        )

    return declare

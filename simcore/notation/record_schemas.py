"""The shape of a game record as it is written: a record holds deals, and a deal holds turns.

A record's deals and a deal's turns stay unread until play reaches them, so that the first thing wrong with a
record is the one reported, with its deal and turn. For the same reason a missing result is noticed only when
it is due, which also lets `advise` read a game that is still in progress.
"""

from typing import Annotated, Any

from pydantic import BeforeValidator, Field

from simcore.inputs.parsing import whole_number
from simcore.notation.case_schemas import CardList, Flag, Noted, UnderRules, WrittenMove

_Number = Annotated[int, Field(ge=-(2**62), le=2**62), BeforeValidator(whole_number)]


class WrittenGame(UnderRules):
    """A game record. Its `game`, `seed`, `strategies` and `note` are labels, which are not judged."""

    what = "a game record"

    start_scores: list[_Number] | None = None
    deals: list[Any]
    scores: list[_Number] | None = None
    winner: _Number | None = None
    game: Any = None
    seed: Any = None
    strategies: Any = None


class WrittenDeal(Noted):
    """One deal of a record: the seat that plays first, the deck from the top, the turns and the points."""

    what = "a deal"

    first: _Number
    deck: CardList = ()
    turns: list[Any]
    points: list[_Number] | None = None


class WrittenTurn(WrittenMove):
    """One turn of a record: the seat, and its move."""

    what = "a turn"

    seat: _Number
    keep_three: Flag = False
    asked: Flag = False
    """Whether the player asked the partner before going out. Only a review looks at this and at `refused`."""
    refused: Flag = False
    """Whether the partner said no."""

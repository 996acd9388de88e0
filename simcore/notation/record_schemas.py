"""The shape of a game record as it is written: a record holds deals, and a deal holds turns.

A record's deals and a deal's turns stay unread until play reaches them, so that the first thing wrong with a
record is the one reported, with its deal and turn. For the same reason a missing result is noticed only when
it is due, which also lets `advise` read a game that is still in progress.
"""

import json
from typing import Annotated, Any, ClassVar

from pydantic import BeforeValidator, Field

from simcore.errors import BadInput
from simcore.notation.cards import read_cards
from simcore.parsing import whole_number
from simcore.rules.loading import Rules, load_rules
from simcore.schemas import Schema
from simcore.text import quote


def _read_deck(given: Any) -> list[int]:
    """Return the cards of a deck that is written as one text, or as a list of texts."""
    texts = given if isinstance(given, list | tuple) else [given]
    for text in texts:
        if isinstance(text, bool) or not isinstance(text, str | int):
            shown = quote(json.dumps(text, default=str))
            raise BadInput(f'Cards are written as text, like "KKK2", not {shown}.')
    return read_cards(", ".join(map(str, texts)))


_Number = Annotated[int, Field(ge=-(2**62), le=2**62), BeforeValidator(whole_number)]
_Changes = Annotated[dict[str, Any], BeforeValidator(lambda given: given or {})]


class WrittenGame(Schema):
    """A game record. Its `game`, `seed`, `strategies` and `note` are labels, which are not judged."""

    what: ClassVar[str] = "a game record"

    rules: Any = None
    changes: _Changes = Field({}, alias="set", examples=['"set": {"target": 3000}'])
    start_scores: list[_Number] | None = None
    deals: list[Any]
    scores: list[_Number] | None = None
    winner: _Number | None = None
    game: Any = None
    seed: Any = None
    strategies: Any = None
    note: Any = None

    def load_rules(self) -> Rules:
        """Return the rules under which the game was played."""
        base = self.rules or "classic"
        return load_rules(base if isinstance(base, Rules) else str(base), self.changes)


class WrittenDeal(Schema):
    """One deal of a record: the seat that plays first, the deck from the top, the turns and the points."""

    what: ClassVar[str] = "a deal"

    first: _Number
    deck: Annotated[list[int], BeforeValidator(_read_deck)] = Field([])
    turns: list[Any]
    points: list[_Number] | None = None
    note: Any = None


class WrittenTurn(Schema):
    """One turn of a record: the seat, and the keys of its move, which `cases.read_move` reads."""

    what: ClassVar[str] = "a turn"

    seat: _Number
    take: Any = None
    meld: Any = None
    discard: Any = None
    special: Any = None
    passes: Any = Field(None, alias="pass")
    keep_three: Any = None
    note: Any = None

    @property
    def move_keys(self) -> dict[str, Any]:
        """The keys that describe the move. Those that were left out are None."""
        return {
            "take": self.take,
            "meld": self.meld,
            "discard": self.discard,
            "special": self.special,
            "pass": self.passes,
            "keep_three": self.keep_three,
        }

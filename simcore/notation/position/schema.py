"""The keys that a user may write in a position, and the readers of those that have a syntax of their own.

Several keys have a value for each other player or side. Those values are in order of play, starting after the
player who is to move, and are given as a list or as one string with `/` between them.
"""

import re
from functools import partial
from typing import Annotated, Any

from pydantic import PlainValidator

from simcore.cards.kinds import NO_CARD
from simcore.inputs.parsing import choose, list_items, number_in_range, yes_or_no
from simcore.messages.errors import BadInput
from simcore.notation.cards import read_cards
from simcore.notation.case_schemas import (
    CardList,
    Flag,
    MeldText,
    PlayerSituation,
    SeveralCardTexts,
    WholeNumber,
    as_joined_text,
    as_text,
    as_total,
)
from simcore.notation.plays import QUESTIONS
from simcore.rules.options import MAX_DECK, MAX_PLAYERS


def split_by_owner(value: Any) -> list[str]:
    """Return a string for each player or side, given a list, or one string with `/` or `;` between them."""
    if isinstance(value, list | tuple):
        return list(map(as_text, value))
    return re.split("[/;]", as_text(value))


def cards_of_pile(value: Any) -> list[int]:
    """Return a pile from the bottom to the top, with NO_CARD for each card that is written `?`."""
    text = as_joined_text(value or "")
    if text.count("?") > MAX_DECK:
        raise BadInput(f"No pile has more than {MAX_DECK} cards.")
    pile: list[int] = []
    for index, known_cards in enumerate(re.split("[?？]", text)):
        if index > 0:
            pile.append(NO_CARD)
        pile += read_cards(known_cards.strip(" ,;-"))
    return pile


def read_pile(value: Any) -> tuple[int, ...]:
    """Return `cards_of_pile`, of a pile whose top card is known."""
    pile = cards_of_pile(value)
    # A pile that is wholly unknown is accepted.
    if len(set(pile)) > 1 and pile[-1] == NO_CARD:
        raise BadInput(
            "Its top card lies face up, so it cannot be ?. Write the pile from the bottom to the top."
        )
    return tuple(pile)


def _as_totals(value: Any) -> list[int]:
    value = value or 0
    totals = value if isinstance(value, list | tuple) else re.split("[:/]", str(value))
    return list(map(as_total, totals))


def _as_sizes(value: Any) -> list[int | None]:
    """Return a number of cards for each player, with None for a `?`."""
    sizes = list_items(re.sub("[:/]", ",", value) if isinstance(value, str) else value)
    return [None if size == "?" else number_in_range(size, 0, MAX_DECK) for size in sizes]


def _as_discards(value: Any) -> list[list[int]]:
    return [read_cards(text) for text in split_by_owner(value)]


def _as_answers(value: Any) -> list[bool]:
    answers = list_items(value.replace("/", ",") if isinstance(value, str) else value)
    return list(map(yes_or_no, answers))


def _as_counts(value: Any) -> list[int]:
    return [number_in_range(count, 0, 10**6) for count in list_items(value)]


def _as_question(value: Any) -> str:
    return choose(str(value), [question.key for question in QUESTIONS.values()], "a question")


class WrittenPosition(PlayerSituation):
    """A position as the player to move knows it. Only `hand` is needed: whatever is None will be assumed."""

    what = "a position"

    pile: Annotated[tuple[int, ...], PlainValidator(read_pile)] = ()
    """The pile from the bottom to the top, with NO_CARD for each forgotten card, which is written `?`."""
    their_score: Annotated[list[int] | None, PlainValidator(_as_totals)] = None
    """A total for each other side, or one total for all of them."""
    drawn: Flag = False
    """Whether the player has drawn from the stock in this turn, so that the hand includes that card."""
    stock: Annotated[int | None, PlainValidator(partial(number_in_range, low=0, high=MAX_DECK))] = None
    hand_sizes: Annotated[list[int | None] | None, PlainValidator(_as_sizes)] = None
    talon_sizes: Annotated[list[int | None] | None, PlainValidator(_as_sizes)] = None
    """The size of the talon that waits for each other player."""
    foot_down: Flag | None = None
    """In Hand and Foot, whether the player has yet to pick up the foot."""
    other_feet_down: Annotated[list[bool] | None, PlainValidator(_as_answers)] = None
    """The same for each other player."""
    threes: SeveralCardTexts | None = None
    their_threes: SeveralCardTexts | None = None
    known: SeveralCardTexts | None = None
    """The cards that are known to be in each other player's hand."""

    # The remaining keys tell the history of the game. The module `history` reads and writes them.
    shown: CardList = ()
    """The cards in the player's hand that the others saw him pick up."""
    discarded: Annotated[list[list[int]] | None, PlainValidator(_as_discards)] = None
    """Each player's discards in this deal, starting with this player's, and with the latest card last."""
    history: Annotated[list[str] | None, PlainValidator(split_by_owner)] = None
    """Each player's latest turns, starting with this player's, as `past_turns` reads them."""
    others_melded: Annotated[list[bool] | None, PlainValidator(_as_answers)] = None
    """Whether each other player has laid cards himself."""
    deals_played: WholeNumber = 0
    turns: Annotated[list[int] | None, PlainValidator(_as_counts)] = None
    """How many turns each player has finished, starting with this one, if `discarded` does not show them all."""

    # These keys are for a turn in progress. The module `mid_turn` reads and writes them.
    seat: Annotated[int, PlainValidator(partial(number_in_range, low=0, high=MAX_PLAYERS - 1))] = 0
    """The player's seat. A strategy may break a tie by the numbers of the seats."""
    took: Flag = False
    """Whether the pile has been taken in this turn. The hand, the melds and the pile are as that left them."""
    earlier_melds: MeldText | None = None
    """The side's melds before this turn."""
    refused: Flag = False
    """Whether the partner has said no to going out."""
    question: Annotated[str | None, PlainValidator(_as_question)] = None
    """The key of one of the `QUESTIONS` that take a yes or a no."""
    talon: Annotated[int, PlainValidator(partial(number_in_range, low=0, high=MAX_DECK))] = 0
    """The size of the player's own talon, if a question comes before it is picked up."""

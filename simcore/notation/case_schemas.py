"""The keys that a user may write in a case, as pydantic models.

A case is a question for the referee: a turn to judge or a side to score. It arrives as a JSON object, a dict
or the options of a command. Build a model with `simcore.inputs.schemas.validated`, which ignores the letter case of
keys and treats null as missing.

Most cards stay text here, because their reading depends on the rules (a bare `3`, or wilds written apart).
The module `cases` reads them once the rules are known.
"""

import json
from collections.abc import Mapping
from functools import partial
from typing import Annotated, Any

from pydantic import Field, PlainValidator

from simcore.inputs.parsing import choose, number_in_range, refuse_two_scores_as_one, whole_number, yes_or_no
from simcore.inputs.schemas import Schema
from simcore.messages.errors import BadInput
from simcore.messages.text import normalise_name, quote
from simcore.notation.cards import read_cards
from simcore.rules.loading import Rules, load_rules
from simcore.rules.options import GAME_NAMES, MAX_DEALS, MAX_TOTAL, Options

MAX_GROUPS = 200
_HAND_AND_FOOT_KEYS = (
    "foot",
    "feet",
    "foot_down",
    "foot_meld",
    "other_feet_down",
    "partner_foot_down",
    "answer",
)
_CANASTA_KEYS = ("special", "special_hand", "keep_three", "just_opened", "talon", "talon_sizes")
_WAYS_OF_GOING_OUT = ("no", "out", "concealed")
_GOING_OUT_SYNONYMS = {"none": "no", "null": "no", "false": "no", "": "no", "true": "out", "yes": "out"}


def as_text(value: Any) -> str:
    """Return written cards as a string. A number is accepted, since `444` is three fours."""
    if isinstance(value, bool) or not isinstance(value, str | int):
        shown = quote(json.dumps(value, default=str))
        raise BadInput(f'Cards are written as text, like "KKK2", not {shown}.')
    return str(value)


def as_joined_text(value: Any) -> str:
    """Return written cards as one string, joining them if they are given as a list."""
    if isinstance(value, list | tuple):
        return ", ".join(map(as_text, value))
    return as_text(value)


def _as_text_or_list(value: Any) -> str | list[str]:
    if isinstance(value, list | tuple):
        return list(map(as_text, value))
    return as_text(value)


def _as_meld_text(value: Any) -> str | list[str]:
    if isinstance(value, list | tuple) and len(value) > MAX_GROUPS:
        raise BadInput(f"At most {MAX_GROUPS} groups can be read.")
    return _as_text_or_list(value)


def _as_cards(value: Any) -> tuple[int, ...]:
    return tuple(read_cards(as_joined_text(value)))


def _as_rules_or_name(value: Any) -> str | Rules:
    return value if isinstance(value, Rules) else str(value or "classic")


def _as_option_changes(value: Any) -> Mapping[str, Any]:
    changes = value or {}
    if not isinstance(changes, Mapping):
        raise BadInput('Give the options as an object in braces, like {"target": 3000}.')
    return changes


def _as_way_of_going_out(value: Any) -> str:
    word = normalise_name(str(value))
    return choose(_GOING_OUT_SYNONYMS.get(word, word), _WAYS_OF_GOING_OUT, "a way of going out")


def as_total(value: Any) -> int:
    """Read one side's total score."""
    refuse_two_scores_as_one(value)
    return number_in_range(value, -MAX_TOTAL, MAX_TOTAL)


Flag = Annotated[bool, PlainValidator(yes_or_no)]
WholeNumber = Annotated[int, PlainValidator(whole_number)]
Total = Annotated[int, PlainValidator(as_total)]
"""A side's total score."""
CardList = Annotated[tuple[int, ...], PlainValidator(_as_cards)]
"""Cards that are read at once, the same under all rules. A three must have its colour."""
CardText = Annotated[str, PlainValidator(as_joined_text)]
"""Cards that are still to be read."""
MeldText = Annotated[str | list[str], PlainValidator(_as_meld_text)]
"""Melds that are still to be read: one string, or a list with a string for each meld."""
SeveralCardTexts = Annotated[str | list[str], PlainValidator(_as_text_or_list)]
"""The cards of several players or sides: a list with a string for each, or one string with `/` between."""


class Noted(Schema):
    """Base of the models for cases, in which any object may carry a `note` that is ignored."""

    note: Any = None


class UnderRules(Noted):
    """Base of the models that name their rules: a preset or a file, and changes to its options."""

    rules: Annotated[str | Rules, PlainValidator(_as_rules_or_name)] = "classic"
    changes: Annotated[Mapping[str, Any] | None, PlainValidator(_as_option_changes)] = Field(
        default=None, alias="set"
    )

    def load_rules(self) -> Rules:
        return load_rules(self.rules, self.changes)


def refuse_keys_of_other_game(written: Schema, options: Options) -> None:
    """Refuse a key that has a value although it means nothing in the game that these rules are for."""
    other_game, keys = (
        ("Canasta", _CANASTA_KEYS) if options.hand_and_foot else ("Hand and Foot", _HAND_AND_FOOT_KEYS)
    )
    for key in keys:
        value = getattr(written, key, None)
        if value or (key == "answer" and value is not None):
            raise BadInput(
                f"{key} belongs to {other_game}, and these are rules of {GAME_NAMES[options.game]}."
            )


class WrittenMove(Noted):
    """What a player does in one turn."""

    what = "a move"

    take: MeldText | None = None
    """The cards laid from the hand with the pile's top card. Empty text takes the pile with none."""
    meld: MeldText | None = None
    foot_meld: MeldText | None = None
    """The cards laid from the foot, by a player who has just laid the whole hand."""
    discard: CardText = ""
    answer: Annotated[bool | None, PlainValidator(yes_or_no)] = None
    """In Hand and Foot, what the partner said, if the player asked to go out."""
    special: Flag = False
    """Whether the player shows a special hand."""
    passes: Flag = Field(default=False, alias="pass")
    """Whether the player leaves the pile when there is no card to draw."""


class PlayerSituation(UnderRules):
    """The keys that a turn case and a position have in common."""

    hand: CardText | None = None
    melds: MeldText = ""
    their_melds: MeldText = ""
    score: Total | None = None
    """The side's total when the deal began. If it is missing, it is taken to be 0."""
    has_melded: Flag | None = None
    """Whether this player has laid cards in the deal. If it is missing, he has if his side has."""
    deal: Annotated[int | None, PlainValidator(partial(number_in_range, low=1, high=MAX_DEALS))] = None
    """The number of the deal in the game, counted from 1. If it is missing, it is the first."""
    just_opened: Flag = False
    """Whether this is the player's first turn since a partner opened."""


class TurnCase(WrittenMove, PlayerSituation):
    """A move to judge, with as much of the position as the rules look at."""

    what = "a turn"

    pile: CardList = ()
    """The pile from the bottom to the top."""
    refused: Flag = False
    """Whether the partner has said no to going out, after this draw or take."""
    foot: CardList = ()
    """What the player's foot holds, while it is down."""
    foot_down: Flag = False
    stock: CardList = ()
    """The top of the stock, top first, which replaces any bonus threes in the foot."""
    partner_foot_down: Flag = False


class ScoreCase(UnderRules):
    """One side's cards at the end of a deal."""

    what = "a score"

    melds: MeldText = ""
    hands: SeveralCardTexts | None = None
    feet: SeveralCardTexts | None = None
    """The feet that are still down."""
    threes: CardText = ""
    went_out: Annotated[str, PlainValidator(_as_way_of_going_out)] = "no"
    """One of `no`, `out` and `concealed`."""
    special_hand: CardText | None = None


class RecordExpect(Noted):
    """The answer that a file of cases expects for a game record."""

    what = "a record's expect"

    legal: Flag | None = None
    reason: Any = None
    """This is never compared, since each program words its reasons in its own way."""


class TurnExpect(RecordExpect):
    """The answer that a file of cases expects for a turn."""

    what = "a turn's expect"

    goes_out: Flag | None = None
    concealed: Flag | None = None
    hand: CardList | None = None


class ScoreExpect(Noted):
    """The answer that a file of cases expects for a score."""

    what = "a score's expect"

    points: WholeNumber | None = None
    items: Any = None

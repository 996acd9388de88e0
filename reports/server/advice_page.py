"""The routes of "What should I play?": reading the cards as they are entered, and the advice."""

from collections import Counter
from dataclasses import replace
from typing import Annotated

from fastapi import APIRouter
from pydantic import BaseModel, Field

import simcore
from reports.content import answers
from reports.content.advise import advice_for_browser
from reports.rendering import html
from reports.rendering.cards import UNKNOWN
from reports.server.rules_page import Draft
from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.engine.table_rules import table_rules
from simcore.messages.errors import BadInput
from simcore.messages.fields import HAS_DRAWN, HAS_NOT_DRAWN, fields_named
from simcore.notation import cases
from simcore.notation.cards import read_cards
from simcore.notation.melds import read_table_melds
from simcore.notation.position.schema import cards_of_pile
from simcore.rules.options import Options

Text = Annotated[str, Field(max_length=1000)]
_POSITION_KEYS = (
    *("hand", "drawn", "melds", "their_melds", "pile", "score", "their_score"),
    *("stock", "hand_sizes", "threes", "their_threes", "deal", "foot_down", "other_feet_down"),
)


# What the page's messages call the keys of a position, and how they tell the user to change two of them.
_WORDS = {
    **{key: f"the {key}" for key in ("hand", "pile", "stock", "melds", "threes", "score", "deal")},
    **{f"their_{key}": f"their {key}" for key in ("melds", "threes", "score")},
    "hand_sizes": "“Cards in the other hands”",
    "tries": "Your own play",
    HAS_DRAWN: "choose “I have drawn”",
    HAS_NOT_DRAWN: "choose “I have not drawn yet”",
}


class Entered(BaseModel):
    """The text of each place on the table. The places whose names end in `melds` hold melds."""

    rules: Draft
    places: Annotated[dict[str, Text], Field(max_length=20)]


class Asked(BaseModel):
    rules: Draft
    position: dict[str, Text | bool]
    tried: Text = ""


def _groups(place: str, text: str, options: Options) -> list[list[str]]:
    """Return the symbols of the cards in one place, with a list for each meld or one list for all."""
    if place.endswith("melds"):
        return [
            [SYMBOLS[card] for card in group.cards] for group in read_table_melds(text, options.wild_melds)
        ]
    if place == "pile":
        return [[UNKNOWN if card == NO_CARD else SYMBOLS[card] for card in cards_of_pile(text)]]
    cards = cases.colour_bare_threes(read_cards(text, cases.bare_three_in_hand(options)), options)
    return [[SYMBOLS[card] for card in sorted(cards)]]


def routes() -> APIRouter:
    router = APIRouter(prefix="/api")

    @router.post("/cards")
    def read(entered: Entered) -> answers.EnteredCards:
        options = entered.rules.load().options
        groups, errors = {}, {}
        for place, text in entered.places.items():
            try:
                groups[place] = _groups(place, text, options)
            except BadInput as error:
                errors[place] = str(error)
        used = Counter(symbol for place in groups.values() for group in place for symbol in group)
        deck = table_rules(options).deck
        left = {symbol: deck.count(card) - used[symbol] for card, symbol in enumerate(SYMBOLS)}
        return {
            "groups": groups,
            "errors": errors,
            "left": left,
            "sides": options.sides,
            "wild_melds": options.wild_melds,
            "players": options.players,
            "has_feet": options.hand_and_foot,
            "has_bonus_threes": bool(table_rules(options).bonus_threes),
            "repeats_ranks": table_rules(options).shelves_canastas,
        }

    @router.post("/advice")
    def advise(asked: Asked) -> dict[str, str]:
        rules = asked.rules.load()
        position = {
            key: value for key, value in asked.position.items() if key in _POSITION_KEYS and value != ""
        }
        tries = [asked.tried] if asked.tried.strip() else []
        if not str(position.get("hand", "")).strip():
            raise BadInput("First click the cards of your hand.")
        with fields_named(_WORDS):
            advice = simcore.advise({**position, "rules": rules.preset, "set": rules.changes}, tries=tries)
        return {"page": html.render(replace(advice_for_browser(advice), title="The advice"), {})}

    return router

"""The keys of a position that tell what has happened so far. Strategies read these, though the rules do not."""

import re
from typing import Any

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.packed import MAX_COPIES, NO_CARDS, Cards
from simcore.engine.state import Game, Seat
from simcore.errors import BadInput
from simcore.notation import cases
from simcore.notation.cards import read_cards
from simcore.parsing import list_items, yes_or_no
from simcore.rules.options import Options

HISTORY_KEYS = ("shown", "discarded", "others_melded", "deals_played")


def history_keys(game: Game) -> dict[str, Any]:
    """Return the keys from which `read_history` would rebuild this game's history, leaving out the usual ones."""
    table, players = game.table, game.table.rules.players
    own, *others = seats = [table.seats[(table.seat + step) % players] for step in range(players)]
    keys: dict[str, Any] = {}
    if own.known:
        keys["shown"] = str(own.known)
    if any(seat.discarded or seat.turns == 0 for seat in seats):
        keys["discarded"] = list(map(_discards_of, seats))
    if any(seat.has_melded != bool(table.sides[seat.side].melds) for seat in others):
        keys["others_melded"] = [seat.has_melded for seat in others]
    if game.result.deals:
        keys["deals_played"] = game.result.deals
    return keys


def _discards_of(seat: Seat) -> str:
    """Return a seat's discards with the latest last. The order of the others is not known."""
    if seat.last_discard == NO_CARD:
        return ""
    earlier = seat.discarded - Cards.of(seat.last_discard)
    return f"{earlier} {SYMBOLS[seat.last_discard]}".strip()


def read_history(keys: cases.Keys, game: Game, options: Options) -> None:
    """Set the history of a game in which seat 0 is to play, and whose hand and melds are in place."""
    seats = list(game.table.seats)[: options.players]
    game.result.deals = keys.number("deals_played", 0, options.max_deals - 1, 0)
    shown = keys.cards("shown")
    cases.refuse_extra_copies(shown, options)
    seats[0].known = cases.packed(shown)
    if not game.hands[0].holds(seats[0].known):
        raise BadInput("shown names cards that are not in the hand. Check the two.")
    if "discarded" in keys:
        for seat, discards in zip(seats, _read_discards(keys, options.players), strict=True):
            # Every finished turn ends with a discard.
            seat.turns = len(discards)
            seat.last_discard = discards[-1] if discards else NO_CARD
            counts = {card: min(discards.count(card), MAX_COPIES) for card in discards}
            seat.discarded = sum((Cards.of(card, count) for card, count in counts.items()), NO_CARDS)
    if "others_melded" in keys:
        with keys.reading("others_melded") as value:
            answers = list(
                map(yes_or_no, list_items(value.replace("/", ",") if isinstance(value, str) else value))
            )
            if len(answers) != options.players - 1:
                raise BadInput(f"Give yes or no for each of the {options.players - 1} other players.")
        for seat, has_melded in zip(seats[1:], answers, strict=True):
            seat.has_melded = has_melded


def _read_discards(keys: cases.Keys, players: int) -> list[list[int]]:
    with keys.reading("discarded") as value:
        texts = value if isinstance(value, list | tuple) else re.split("[/;]", cases.text_of(value))
        if len(texts) != players:
            raise BadInput(f"Give the discards of all {players} players, yours first, parted by /.")
        return [read_cards(cases.text_of(text)) for text in texts]

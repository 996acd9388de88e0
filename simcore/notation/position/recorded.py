"""A turn of a recorded game, as the seat in turn knew it."""

import json
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.packed import Cards
from simcore.engine.state import Game
from simcore.engine.turn import draw, prepare
from simcore.errors import BadInput
from simcore.files import opened_text
from simcore.notation import cases
from simcore.notation.position.reading import Position, read_position
from simcore.notation.records import MAX_LINE, RECORD_KEYS, game_before
from simcore.parsing import number_within
from simcore.rules.loading import preset
from simcore.text import quote


def read_record(path: Path, game: Any) -> Mapping[str, Any]:
    """From a file of one record a line: that of this game's number, or the first."""
    wanted = None if game is None else number_within(game, 0, 2**62, "--game")
    with opened_text(path) as file:
        lines = (line.lstrip("\ufeff") for line in iter(lambda: file.readline(MAX_LINE), "") if line.strip())
        for place, line in enumerate(lines):
            try:
                record = dict(json.loads(line + file.read(MAX_LINE) if line.strip() == "{" else line))
            except (ValueError, TypeError, RecursionError):
                raise BadInput(
                    f"{quote(path, 200)} is not a file of game records, one a line, as `replay --json` writes. "
                    "A position goes in a file that ends in .toml."
                ) from None
            if wanted in (None, record.get("game", place)):
                return record
    raise BadInput(f"{quote(path, 200)} holds no record{'' if wanted is None else f' of game {wanted}'}.")


def recorded_position(record: Mapping[str, Any], deal: Any, turn: Any, drawn: bool) -> Position:
    """Deals and turns count from 1, as `replay` shows them."""
    keys = cases.Keys(record, RECORD_KEYS, "a game record")
    preset(
        str(keys.given.get("rules") or "classic")
    )  # A record from someone else may not make us open files.
    if turn is None:
        raise BadInput("Say which turn of the record, like: --deal 1 --turn 12")
    whole, move = game_before(keys, 1 if deal is None else deal, turn)
    prepare(whole, move.keep_three)
    if drawn and (move.take or move.passes or not draw(whole, move.keep_three)):
        raise BadInput(
            f"In that turn the player {'took the pile' if move.take else 'drew no card'}. Leave out --drawn."
        )

    game, seat = Game(table=whole.table), whole.table.seat
    game.result.deals = whole.result.deals
    for index, other in enumerate(game.table.seats):
        game.hands[index] = whole.hands[index] if index == seat else other.known
    game.table.seats[seat].hand_size = game.hands[seat].size
    table = game.table
    cards = [] if table.top == NO_CARD else [*(table.pile - Cards.of(table.top)), table.top]
    pile = " ".join(SYMBOLS[card] for card in cards)
    # Going through the keys makes sure that they hold all that the advice rests on.
    known = Position(keys.rules(), game, drawn, pile).to_json()
    return replace(read_position(known, was_played=True), played=move, seat=seat)

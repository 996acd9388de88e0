"""Turn a moment of a recorded game into a position, which holds only what the seat in turn could know."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, NamedTuple

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.melds import NOTHING
from simcore.engine.pile_order import pile_in_order
from simcore.engine.rulebook.pile import could_take
from simcore.engine.state import Action, Game, Move, Phase, Table
from simcore.engine.step import apply, start_turn
from simcore.engine.stepper import DRAW_FROM_STOCK, pending, pending_view
from simcore.engine.turn import ask_partner
from simcore.engine.view import view_of
from simcore.inputs.json_lines import BYTE_ORDER_MARK, MAX_LINE_LENGTH
from simcore.inputs.parsing import number_within
from simcore.inputs.schemas import validated
from simcore.messages.errors import BadInput
from simcore.messages.text import quote
from simcore.notation.logs import TurnLog
from simcore.notation.position.position import Position
from simcore.notation.position.reading import read_position
from simcore.notation.record_schemas import WrittenGame
from simcore.notation.records import find_turn, preset_rules_of
from simcore.rules.loading import Rules
from simcore.system.files import opened_text


def read_record(path: Path, game: Any) -> Mapping[str, Any]:
    """Return the record of game number `game` from a file of records, or the first if `game` is None.

    A record with no `game` key is numbered by its place in the file, from 0.
    """
    wanted = None if game is None else number_within(game, 0, 2**62, "--game")
    with opened_text(path) as file:
        place = 0
        while text := _next_record_text(file):
            record = _parse_record(text, path)
            if wanted is None or record.get("game", place) == wanted:
                return record
            place += 1
    which = "" if wanted is None else f" of game {wanted}"
    raise BadInput(f"{quote(path, 200)} holds no record{which}.")


def _next_record_text(file: IO[str]) -> str:
    """Return the next line that is not blank, or "" at the end. A pretty-printed record is read whole."""
    while line := file.readline(MAX_LINE_LENGTH):
        if line.lstrip(BYTE_ORDER_MARK).strip() == "{":
            return line + file.read(MAX_LINE_LENGTH)
        if line.strip():
            return line
    return ""


def _parse_record(text: str, path: Path) -> dict[str, Any]:
    try:
        return dict(json.loads(text.lstrip(BYTE_ORDER_MARK)))
    except (ValueError, TypeError, RecursionError):
        if '"deck"' in text and text.count("{") + text.count("[") > text.count("}") + text.count("]"):
            deal, turn = text.count('"deck"'), text.rpartition('"deck"')[2].count('"seat"')
            raise BadInput(
                f"The record in {quote(path, 200)} is cut off in deal {deal}, turn {max(turn, 1)}. Save it again."
            ) from None
        raise BadInput(
            f"{quote(path, 200)} is not a file of game records, one a line, as `replay --json` writes. "
            "A position goes in a file that ends in .toml."
        ) from None


def recorded_position(record: Mapping[str, Any], deal: Any, turn: Any, drawn: bool) -> Position:
    """Return the position in one turn of a record: before the draw, or after it if `drawn` is true.

    Deals and turns count from 1, as `replay` shows them. A `deal` of None means the first.
    """
    written = validated(WrittenGame, record)
    rules = preset_rules_of(written)
    if turn is None:
        raise BadInput("Say which turn of the record, like: --deal 1 --turn 12")
    found = find_turn(written, 1 if deal is None else deal, turn)
    game = found.before.copy()
    _play_to_decision(game, found.move, drawn)
    return position_in(game, rules, drawn, found.move)


class Pause(NamedTuple):
    """A moment in a turn at which the player had a play to choose."""

    game: Game
    drawn: bool
    move: Move
    """The rest of the turn, as it was played."""


def pauses_of_turn(turn: TurnLog) -> Iterator[Pause]:
    """Yield the moments before the draw, after it, and after walking into the foot, as far as the turn had them."""
    game, move = turn.before.copy(), turn.move
    start_turn(game, move.keep_three)
    if pending(game).phase != Phase.TAKE:
        return
    if could_take(view_of(game)):
        yield Pause(game.copy(), False, move)
    if not move.take and not move.passes:
        apply(game, DRAW_FROM_STOCK)
        yield Pause(game, True, move)
    if turn.walked and pending(in_foot := before_last_step(turn)).phase == Phase.PLAY:
        yield Pause(in_foot, True, Move(NOTHING, move.foot_meld, move.discard))


def positions_of_turn(turn: TurnLog, rules: Rules) -> Iterator[Position]:
    """Yield what the player knew at each of `pauses_of_turn`."""
    return (position_in(pause.game, rules, pause.drawn, pause.move) for pause in pauses_of_turn(turn))


def before_last_step(turn: TurnLog) -> Game:
    """Return the game of a turn that does not pass, once the player holds the cards from which to discard."""
    game = turn.before.copy()
    start_turn(game, turn.move.keep_three)
    apply(game, Action(turn.move.take, 0))
    if turn.walked:
        apply(game, Action(turn.move.meld, NO_CARD))
    return game


def position_of_partner(turn: TurnLog, rules: Rules) -> Position:
    """Return what the partner knew on being asked in this turn. In Canasta, any take is already on the table."""
    game = before_last_step(turn)
    view = pending_view(game)
    if not rules.options.hand_and_foot:
        game.table.sides[view.side].melds = view.melds
    ask_partner(game, view)
    return position_in(game, rules, drawn=False)


def position_in(whole: Game, rules: Rules, drawn: bool, played: Move | None = None) -> Position:
    """Return what the seat in turn knows of a game that is paused just before its draw or just after."""
    game = _without_hidden_cards(whole)
    # Writing the position out and reading it back makes sure that its keys hold all that advice rests on.
    keys = Position(rules, game, drawn, _pile_text(game.table)).to_json()
    position = read_position(keys, rules_in_play=rules)
    return replace(position, played=position.play(played) if played else None, seat=game.table.seat)


def _play_to_decision(game: Game, move: Move, drawn: bool) -> None:
    """Play the start of a turn as `move` did: its talon and its threes, and the draw if `drawn` is true."""
    if drawn and (move.take or move.passes):
        what = "took the pile" if move.take else "drew no card"
        raise BadInput(f"In that turn the player {what}. Leave out --drawn.")
    start_turn(game, move.keep_three)
    if pending(game).phase == Phase.SCORE:
        raise BadInput("In that turn the stock's last card was a three, so the player had nothing to decide.")
    if drawn:
        apply(game, DRAW_FROM_STOCK)


def _without_hidden_cards(whole: Game) -> Game:
    """Return a game with the same table and the hand in turn, but only the known cards of the other hands."""
    game = Game(table=whole.table)
    game.result.deals = whole.result.deals
    in_turn = game.table.seat
    for index, seat in enumerate(game.table.seats):
        game.hands[index] = whole.hands[index] if index == in_turn else seat.known
    game.table.seats[in_turn].hand_size = game.hands[in_turn].size
    return game


def _pile_text(table: Table) -> str:
    """Return the pile as it is written, with its top card last."""
    return " ".join(SYMBOLS[card] for card in pile_in_order(table))

"""Read the plays that a user asks `advise` to try, such as `lay KKK2 999, discard 4`.

A play covers as much of a turn as can be decided in the position. Before the draw it is either `draw` or a
take of the pile, and after the draw it is the rest of the turn.
"""

import re
from collections.abc import Mapping
from typing import Any

from simcore.cards.kinds import NO_CARD
from simcore.cards.melds import NOTHING
from simcore.engine.faults import Fault
from simcore.engine.rulebook.legality import judge_move
from simcore.engine.rulebook.pile import judge_take
from simcore.engine.solvers.moves import can_take, cheapest_take
from simcore.engine.state import DRAW, Move
from simcore.engine.view import View
from simcore.inputs.schemas import validated
from simcore.messages.errors import BadInput, errors_about
from simcore.messages.fields import HAS_DRAWN, HAS_NOT_DRAWN, named
from simcore.messages.text import quote
from simcore.notation.case_schemas import Flag, WrittenMove
from simcore.notation.explanations import explain
from simcore.notation.plays import Play, UnplayableMove, read_play
from simcore.notation.position.position import Position
from simcore.notation.why_no_take import why_no_take
from simcore.search.candidates import with_kept_three

MAX_TRIED = 20
_MAX_CHARACTERS = 5000
# A phrase must come before any shorter one that it starts with, since the first to match is used.
_KEY_OF_VERB = {
    "take the pile with": "take",
    "take the pile": "take",
    "take": "take",
    "meld": "meld",
    "lay": "meld",
    "discard": "discard",
    "throw": "discard",
    "show a special hand": "special",
    "special": "special",
    "leave the pile": "pass",
    "pass": "pass",
    "draw": "draw",
}
_VERB = re.compile(rf"\b({'|'.join(_KEY_OF_VERB)})\b", re.I)
_KEYS_WITH_CARDS = ("take", "meld", "discard")
_HOW_TO_WRITE = "Write a play like 'lay KKK2 999, discard 4', 'take QQ, discard 5', 'draw' or 'special'."


class TriedPlay(WrittenMove):
    """The keys of a move, or `draw`."""

    what = "a play"

    draw: Flag = False
    """Whether the player draws from the stock."""


def read_tried(given: Any, position: Position, view: View) -> Play:
    """Return a play that is given in words or as the keys of a move, or refuse it if it is illegal here.

    `view` is the player's view of the position, with stand-ins for any unknown cards in the pile.
    """
    with errors_about(f"{named('tries', '--try')} {quote(given)}"):
        keys = given if isinstance(given, Mapping) else _keys_from_words(str(given))
        return position.play(_legal_move(validated(TriedPlay, keys), position, view))


def _keys_from_words(text: str) -> dict[str, Any]:
    """Return the keys of a play in words: `lay KKK and throw 4` gives `{"meld": "KKK", "discard": "4"}`."""
    # After the text before the first verb, the parts alternate between a verb and the text that follows it.
    before_first_verb, *parts = _VERB.split(text[:_MAX_CHARACTERS])
    if before_first_verb.strip() or not parts:
        raise BadInput(_HOW_TO_WRITE)
    keys: dict[str, Any] = {}
    for verb, following in zip(parts[::2], parts[1::2], strict=True):
        key = _KEY_OF_VERB[verb.lower()]
        cards = _without_joining_words(following)
        if key in keys or (cards and key not in _KEYS_WITH_CARDS):
            raise BadInput(_HOW_TO_WRITE)
        keys[key] = cards if key in _KEYS_WITH_CARDS else True
    return keys


def _without_joining_words(text: str) -> str:
    """Strip the punctuation around a verb's cards, and any `and` or `then` that leads to the next verb."""
    return re.sub(r"(\b(and|then)\s*)+$", "", text.strip(" ,;=:")).strip(" ,;")


def _legal_move(play: TriedPlay, position: Position, view: View) -> Move:
    options = position.rules.options
    try:
        move: Move = read_play(play, options, position.game.table)
    except UnplayableMove as error:
        raise BadInput(explain(error.fault, options, view.minimum)) from None
    if play.draw and move.take:
        raise BadInput("A player draws or takes the pile, never both.")
    if position.drawn and (move.take or move.passes or play.draw):
        raise BadInput(
            f"The player has drawn already. To ask whether to take the pile, {named(HAS_NOT_DRAWN)}."
        )
    move, fault = _judge(move, position, view)
    if fault:
        raise BadInput(explain(fault, options, view.minimum))
    return with_kept_three(view, move)


def _judge(move: Move, position: Position, view: View) -> tuple[Move, Fault]:
    """Return the move to try and its fault. A play must stop where unknown cards are picked up."""
    if move.foot_meld:
        raise BadInput(
            "Nobody sees a foot before picking it up. End the play with the last card of the hand."
        )
    finishes_turn = bool(move.meld) or move.discard != NO_CARD or move.special
    if not position.drawn and not move.take:
        if finishes_turn:
            raise BadInput(
                f"What to lay depends on the card drawn. Put it in the hand, and {named(HAS_DRAWN)}."
            )
        # A draw is legal wherever leaving the pile is.
        return DRAW, judge_move(view, Move(NOTHING, NOTHING, NO_CARD, passes=True))
    if move.take and not finishes_turn:
        return _take_alone(move, position, view)
    if position.hidden_pile and move.take:
        raise BadInput("With unknown cards in the pile, give only the take.")
    return move, judge_move(view, move)


def _take_alone(move: Move, position: Position, view: View) -> tuple[Move, Fault]:
    """Return a take that leaves the rest of the turn open. If it names no cards, it is the cheapest."""
    if cause := why_no_take(view, position.rules.options):
        raise BadInput(cause)
    take = cheapest_take(view) if move.take.cards.size == 1 else move.take
    fault = judge_take(view, take)
    if not fault and not can_take(view, take):
        raise BadInput("Taking the pile like that would leave no legal way to end the turn.")
    return Move(take, NOTHING, NO_CARD), fault

"""Reads the plays that a user wants tried."""

import re
from collections.abc import Mapping
from typing import Any

from simcore.analysis.candidates import with_kept_three
from simcore.analysis.rollouts import DRAW
from simcore.cards.kinds import NO_CARD
from simcore.engine.rulebook.legality import judge_move
from simcore.engine.rulebook.pile import judge_take
from simcore.engine.state import Move
from simcore.engine.view import View
from simcore.errors import BadInput
from simcore.notation import cases
from simcore.notation.explanations import explain
from simcore.notation.position.reading import Position
from simcore.text import quote

MAX_TRIED = 20
_VERBS = {
    **dict.fromkeys(("take the pile with", "take the pile", "take"), "take"),
    **{"meld": "meld", "lay": "meld", "discard": "discard", "throw": "discard"},
    **{
        "show a special hand": "special",
        "special": "special",
        "leave the pile": "pass",
        "pass": "pass",
        "draw": "draw",
    },
}
_FORM = "Write a play like 'lay KKK2 999, discard 4', 'take QQ, discard 5', 'draw' or 'special'."


def read_tried(given: Any, position: Position, view: View) -> Move:
    """From words, or from a move's keys. Refused if it is illegal here."""
    try:
        keys = cases.Keys(
            given if isinstance(given, Mapping) else _keys(str(given)), (*cases.MOVE_KEYS, "draw"), "a play"
        )
        return _legal(keys, position, view)
    except BadInput as error:
        raise BadInput(f"--try {quote(given)}: {error}") from None


def _keys(text: str) -> dict[str, Any]:
    first, *parts = re.split(rf"\b({'|'.join(_VERBS)})\b", text[:5000], flags=re.I)
    if first.strip() or not parts:
        raise BadInput(_FORM)
    keys: dict[str, Any] = {}
    for verb, cards in zip(parts[::2], parts[1::2], strict=True):
        key, cards = (
            _VERBS[verb.lower()],
            re.sub(r"(\b(and|then)\s*)+$", "", cards.strip(" ,;=:")).strip(" ,;"),
        )
        if key in keys or (cards and key in ("special", "pass", "draw")):
            raise BadInput(_FORM)
        keys[key] = cards if key in ("take", "meld", "discard") else True
    return keys


def _legal(keys: cases.Keys, position: Position, view: View) -> Move:
    options = position.rules.options
    try:
        move = cases.read_move(keys, options, view.top)
    except cases.UnplayableMove as error:
        raise BadInput(explain(error.fault, options, view.minimum)) from None
    only_takes = not move.meld and move.discard == NO_CARD and not move.special
    if "draw" in keys and move.take:
        raise BadInput("A player draws or takes the pile, never both.")
    if position.drawn and (move.take or move.passes or "draw" in keys):
        raise BadInput("The player has drawn already. To ask whether to take the pile, leave out --drawn.")
    if not position.drawn and not move.take:
        if not only_takes:
            raise BadInput("What to lay depends on the card drawn. Put it in the hand, and add --drawn.")
        move, wrong = DRAW, judge_move(view, Move(DRAW.take, DRAW.meld, NO_CARD, passes=True))
    elif position.hidden_pile and move.take:
        if not only_takes:
            raise BadInput("With unknown cards in the pile, give only the take.")
        wrong = judge_take(view, move.take)
    else:
        wrong = judge_move(view, move)
    if wrong:
        raise BadInput(explain(wrong, options, view.minimum))
    return with_kept_three(view, move)

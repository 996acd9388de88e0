"""Write a move as the keys of a game record, and in words. `cases.build_move` goes the other way."""

from typing import Any

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.melds import groups, lay
from simcore.engine.state import Move


def move_keys(move: Move, top: int) -> dict[str, Any]:
    """Return a move as plain data, such as `{"take": ["KK"], "discard": "4"}`.

    `top` is the card that was on top of the pile. A written take lists only the cards from the hand.
    """
    keys: dict[str, Any] = {}
    if move.keep_three:
        keys["keep_three"] = True
    if move.take:
        from_hand = move.take - lay(top, 1) if top in move.take.cards else move.take
        keys["take"] = groups(from_hand)
    if move.meld:
        keys["meld"] = groups(move.meld)
    if move.discard != NO_CARD:
        is_a_card = 0 <= move.discard < NO_CARD  # A faulty strategy can return any number.
        keys["discard"] = SYMBOLS[move.discard] if is_a_card else str(move.discard)
    if move.special:
        keys["special"] = True
    if move.passes:
        keys["pass"] = True
    return keys


def move_words(keys: dict[str, Any]) -> str:
    """Return the keys of a move in words, such as `take the pile with KK, lay 999, discard 4`."""
    parts = []
    if "take" in keys:
        parts.append(f"take the pile with {' '.join(keys['take'])}" if keys["take"] else "take the pile")
    if keys.get("meld"):
        parts.append(f"lay {' '.join(keys['meld'])}")
    if keys.get("discard"):
        parts.append(f"discard {keys['discard']}")
    if keys.get("special"):
        parts.append("show a special hand")
    if keys.get("pass"):
        parts.append("leave the pile")
    return ", ".join(parts) or "lay nothing and discard nothing"

"""Read and write the `history` key of a position, which lists each player's latest turns in this deal.

A player's turns are parted by commas, the latest last: `left K of 3 threw 9, took Q of 5 laid QQQ 888 threw 4`.
A turn that began with an empty pile has neither `left` nor `took`.
"""

import functools
import re

import numpy as np

from simcore.cards.kinds import NO_CARD, SYMBOLS
from simcore.cards.packed import MAX_COPIES
from simcore.engine.history import turns_in
from simcore.engine.state import REMEMBERED_TURNS, History, PastTurn
from simcore.jit import Block
from simcore.jit.blocks import as_words
from simcore.messages.errors import BadInput
from simcore.messages.text import quote
from simcore.notation import cases
from simcore.notation.cards import read_cards

_TURNS_KEPT = 4096
_TURN = re.compile(
    r"(?:(?P<verb>left|took) (?P<top>\S+) of (?P<size>\d{1,3}) )?(?:laid (?P<laid>.+) )?threw (?P<discard>\S+)",
    re.IGNORECASE,
)


def written_turns(history: History) -> str:
    """Return the turns of a history as text."""
    turns = as_words(history.turns).reshape(REMEMBERED_TURNS, -1)
    places = range(history.count - turns_in(history), history.count)
    return ", ".join([_text_of_words(turns[place % REMEMBERED_TURNS].tobytes()) for place in places])


class _OneTurn(Block):
    turn: PastTurn


# Each position of a deal repeats the turns of the one before, so both directions keep their latest results.
@functools.lru_cache(maxsize=_TURNS_KEPT)
def _text_of_words(words: bytes) -> str:
    return _written(_OneTurn.over(np.frombuffer(words, np.int64)).turn)


def _written(turn: PastTurn) -> str:
    words = []
    if turn.top != NO_CARD:
        words.append(f"{'took' if turn.took else 'left'} {SYMBOLS[turn.top]} of {turn.pile_size}")
    if turn.laid:
        words.append(f"laid {turn.laid}")
    return " ".join([*words, f"threw {SYMBOLS[turn.discard]}"])


def read_turns(text: str, history: History) -> None:
    """Fill an empty history with the turns in this text."""
    turns = [part.strip() for part in text.split(",") if part.strip()][-REMEMBERED_TURNS:]
    words = np.frombuffer(b"".join(map(_words_of_text, turns)), np.int64)
    as_words(history.turns)[: len(words)] = words
    history.count = len(turns)


@functools.lru_cache(maxsize=_TURNS_KEPT)
def _words_of_text(written: str) -> bytes:
    found = _TURN.fullmatch(" ".join(written.split()))
    laid = read_cards(found["laid"] or "") if found else []
    if not found or any(laid.count(card) > MAX_COPIES for card in set(laid)):
        raise BadInput(
            f"history: {quote(written)} is not a turn. "
            "Write one like 'left K of 3 threw 9' or 'took Q of 5 laid QQQ threw 4'."
        )
    top = _one_card(found["top"]) if found["top"] else NO_CARD
    took = (found["verb"] or "").lower() == "took"
    turn = PastTurn(top, int(found["size"] or 0), took, cases.packed(laid), _one_card(found["discard"]))
    return _OneTurn(turn=turn).words.tobytes()


def _one_card(text: str) -> int:
    cards = read_cards(text)
    if len(cards) != 1:
        raise BadInput(f"history: {quote(text)} must be one card.")
    return cards[0]

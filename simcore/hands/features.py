"""Describe one seat and one kind of card as rows of the hand model's table.

The grids are part of the format of a trained file, so none may be moved or resized.
"""

import numpy as np

from simcore.cards.kinds import ACE, BLACK_THREE, CANASTA_SIZE, EIGHT, SEVEN, TWO
from simcore.cards.packed import Cards
from simcore.engine.view import View
from simcore.hands.clues import Clues
from simcore.hands.grids import GridLayout
from simcore.jit import inline

_layout = GridLayout()
_ODDS = _layout.grid(known=3, share=14, unseen=10)
_HAND = _layout.grid(opened=2, rounds=4, hidden=14, card_class=8)
_MELDS = _layout.grid(frozen=2, rounds=4, own_meld=5, feared_meld=5, known=3, group=4)
_THROWN = _layout.grid(discards=6, frozen=2, has_meld=2, is_feared=2, is_known=2, threw=5, group=4)
_LEFT = _layout.grid(has_history=2, opened=2, frozen=2, is_natural=2, has_meld=2, has_thrown=2, left=5)
_LAID = _layout.grid(has_history=2, frozen=2, hand_size=5, own_meld=5, laid=3, group=4)
_FACE_UP = _layout.grid(rounds=4, hand_size=5, has_meld=2, face_up=7, group=4)
TABLE_ROWS = _layout.rows
ROWS_PER_KIND = 7

# These give the band of each count. The last band also holds all larger counts.
_ROUNDS = np.array([0, 0, 1, 1, 2, 2, 2, 3], np.int8)
_DISCARDS = np.array([0, 1, 2, 3, 3, 4, 4, 4, 5], np.int8)
_HAND_SIZES = np.array([0, 0, 0, 1, 1, 2, 2, 2, 3, 3, 3, 3, 4], np.int8)
# The bands of a share are narrow near 0, where a small change in it matters most. It is given in 64ths.
_SHARES = np.searchsorted([1, 2, 3, 4, 6, 8, 10, 12, 15, 19, 24, 31, 42], np.arange(65), "right").astype(
    np.int8
)


@inline
def kind_rows(view: View, clues: Clues, card: int) -> tuple[int, int, int, int, int, int, int]:
    """Return the rows for how many hidden cards of one kind the seat holds."""
    conduct = clues.conduct
    is_natural = card <= ACE
    is_pure = view.rules.pure_sevens_and_aces & ((card == SEVEN) | (card == ACE))
    # The groups are 0 for a natural, 1 for a seven or an ace that risks a fine, 2 for a three and 3 for a wild.
    group = int(is_pure) + 2 * (card >= BLACK_THREE) + (card >= TWO)
    card_class = _card_class(card, is_pure)

    opened, frozen = bool(clues.melds), clues.frozen
    rounds = _ROUNDS[min(clues.rounds, len(_ROUNDS) - 1)]
    hand_size = _HAND_SIZES[min(clues.hand_size, len(_HAND_SIZES) - 1)]
    discards = _DISCARDS[min(conduct.discards, len(_DISCARDS) - 1)]
    share = _SHARES[min(int(64 * clues.share), len(_SHARES) - 1)]
    has_history = conduct.remembered > 0

    unseen, known = clues.unseen.count(card), clues.known.count(card)
    face_up = max(view.rules.deck.count(card) - unseen - view.hand.count(card), 0)
    if view.rules.hand_and_foot:
        # The grids are laid out for two packs, so the counts are scaled to those.
        packs = view.rules.packs
        unseen, face_up = (2 * unseen + packs - 1) // packs, 2 * face_up // packs
        share = _SHARES[min(int(32 * packs * clues.share), len(_SHARES) - 1)]
    own_meld, feared_meld = _meld_status(clues.melds, card), _meld_status(clues.feared, card)
    has_meld, is_feared = card in clues.melds, card in clues.feared
    threw = conduct.threw.count(card)
    return (
        _ODDS.at(known, share, unseen),
        _HAND.at(opened, rounds, clues.hidden, card_class),
        _MELDS.at(frozen, rounds, own_meld, feared_meld, known, group),
        _THROWN.at(discards, frozen, has_meld, is_feared, known, threw, group),
        _LEFT.at(has_history, opened, frozen, is_natural, has_meld, threw, conduct.left.count(card)),
        _LAID.at(has_history, frozen, hand_size, own_meld, conduct.laid.count(card), group),
        _FACE_UP.at(rounds, hand_size, has_meld, face_up, group),
    )


@inline
def _card_class(card: int, is_pure: bool) -> int:
    """Return 0 for four to seven, 1 for eight to king, 2 to 5 for ace to joker, and 6 or 7 if it risks a fine."""
    return 6 + (card == ACE) if is_pure else (card >= EIGHT) + max(card - ACE + 1, 0)


@inline
def _meld_status(sizes: Cards, card: int) -> int:
    """Return 0 if the side has not opened, 1 if it lacks this meld, 2 or 3 for a short or long one, 4 for a canasta."""
    size = sizes.count(card)
    return int(bool(sizes)) + (size > 0) + (size >= 5) + (size >= CANASTA_SIZE)

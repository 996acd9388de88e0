"""Describe one seat and one kind of card as rows of the hand model's table.

The grids are part of the format of a trained file, so none may be moved or resized.
"""

import numpy as np

from simcore.cards.kinds import ACE, CANASTA_SIZE, EIGHT, JOKER, SEVEN
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, THREES, WILDS, Cards, Ranks
from simcore.engine.view import View
from simcore.hands.clues import Clues
from simcore.hands.grids import GridLayout
from simcore.jit import inline, lanes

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

_SEVENS_AND_ACES = Ranks.of(SEVEN) | Ranks.of(ACE)
_GROUPS = Cards.each(THREES, 2) + Cards.each(WILDS, 3)
# The classes are 0 for four to seven, 1 for eight to king, 2 to 5 for ace to joker, and 6 or 7 if it risks a fine.
_CLASSES = sum(
    (Cards.of(card, (card >= EIGHT) + max(card - ACE + 1, 0)) for card in range(JOKER + 1)), NO_CARDS
)
_PURE_CLASSES = _CLASSES + Cards.of(SEVEN, 6) + Cards.of(ACE, 5)


@inline
def kind_rows(view: View, clues: Clues, card: int) -> tuple[int, ...]:
    """Return the rows for how many hidden cards of one kind the seat holds.

    The vectors have a lane for each kind. In a loop over the kinds, the compiler works them out only once.
    """
    conduct, rules = clues.conduct, view.rules
    pure_ranks = _SEVENS_AND_ACES if rules.pure_sevens_and_aces else NO_RANKS
    # The groups are 0 for a natural, 1 for a seven or an ace that risks a fine, 2 for a three and 3 for a wild.
    group = (Cards.each(pure_ranks) + _GROUPS).counts()
    card_class = (_PURE_CLASSES if rules.pure_sevens_and_aces else _CLASSES).counts()

    opened, frozen = int(bool(clues.melds)), int(clues.frozen)
    rounds = int(_ROUNDS[min(clues.rounds, len(_ROUNDS) - 1)])
    hand_size = int(_HAND_SIZES[min(clues.hand_size, len(_HAND_SIZES) - 1)])
    discards = int(_DISCARDS[min(conduct.discards, len(_DISCARDS) - 1)])
    share = int(_SHARES[min(int(64 * clues.share), len(_SHARES) - 1)])
    has_history = int(conduct.remembered > 0)

    if rules.hand_and_foot:
        share = int(_SHARES[min(int(32 * rules.packs * clues.share), len(_SHARES) - 1)])
    known, threw, is_natural = clues.known.counts(), conduct.threw.counts(), Cards.each(NATURALS).counts()
    own_meld, feared_meld = _meld_status(clues.melds), _meld_status(clues.feared)
    has_meld, is_feared = clues.melds.counts(), clues.feared.counts()  # Their axes cut any size down to 1.
    rows = (
        _ODDS.at_each(known, share, clues.unseen_of_two_packs.counts()),
        _HAND.at_each(opened, rounds, clues.hidden, card_class),
        _MELDS.at_each(frozen, rounds, own_meld, feared_meld, known, group),
        _THROWN.at_each(discards, frozen, has_meld, is_feared, known, threw, group),
        _LEFT.at_each(has_history, opened, frozen, is_natural, has_meld, threw, conduct.left.counts()),
        _LAID.at_each(has_history, frozen, hand_size, own_meld, conduct.laid.counts(), group),
        _FACE_UP.at_each(rounds, hand_size, has_meld, clues.face_up_of_two_packs.counts(), group),
    )
    return lanes.column(rows, card)


@inline
def _meld_status(sizes: Cards) -> lanes.Vector:
    """Return 0 if the side has not opened, 1 if it lacks the meld, 2 or 3 for a short or long one, 4 for a canasta."""
    steps = Cards.each(sizes.kinds) + Cards.each(sizes.at_least(5)) + Cards.each(sizes.at_least(CANASTA_SIZE))
    status: lanes.Vector = steps.counts() + int(bool(sizes))
    return status

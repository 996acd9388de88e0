"""The features of one natural rank: where its cards are, and what each side has melded of it.

This is the hottest code in `expert`, so it does arithmetic on conditions in place of branching on them.
"""

from simcore.api import ACE, CANASTA_SIZE, EIGHT, SEVEN, Melds, View, inline
from strategies.expert import grids
from strategies.expert.features.context import TurnContext, is_frozen_after

NATURAL_RANKS = ACE + 1
ROWS_PER_RANK = 7

# The codes of `_meld_code` that have names.
_RANK_IS_CLOSED, _SMALLEST_MELD, _SMALLEST_CANASTA = 2, 4, 20


@inline
def rank_rows(view: View, context: TurnContext, discard: int, rank: int) -> tuple[int, ...]:
    """Return the rows for one rank, once `discard` has gone from the hand to the pile. It may be NO_CARD."""
    is_discarded = rank == discard
    held = view.hand.count(rank) - is_discarded
    in_pile = context.pile.count(rank) + is_discarded
    unseen = context.unseen.count(rank)
    half_unseen = (unseen + 1) >> 1  # Halved, rounding up.
    frozen = int(is_frozen_after(context, discard))

    pure = int(rank in context.pure_ranks)
    # The classes are 0 for four to seven, 1 for eight to king, 2 for the ace, and 3 for a pure seven.
    rank_class = (rank >= EIGHT) + (rank == ACE) + 3 * (pure & (rank == SEVEN))

    own_meld = _meld_code(view.melds, rank)
    their_meld = _meld_code(context.their_melds, rank)
    own_meld_or_closed = max(own_meld, _RANK_IS_CLOSED * (rank in context.closed_ranks))
    own_status = _meld_status(own_meld)
    has_meld = int(own_meld >= _SMALLEST_MELD)

    with_partner = context.with_partner.count(rank)
    with_next = context.with_next.count(rank)
    with_previous = context.with_previous.count(rank)
    with_opponents = with_next + with_previous * context.has_two_neighbours
    previous_melded = int(rank in context.previous_melds)
    previous_threw = int(rank in context.previous_threw)
    previous_holds = int(with_previous > 0)
    return (
        grids.OWN_MELD.at(pure, held, own_meld_or_closed, unseen),
        grids.IN_PLAY.at(rank_class, frozen, held, own_status, _meld_status(their_meld), in_pile),
        grids.THEIR_MELD.at(pure, their_meld, unseen, with_opponents),
        grids.KNOWN.at(held, own_status, with_partner, with_next, with_previous, previous_melded),
        grids.TAKE_CHANCE.at(
            context.pile_band, frozen, held, has_meld, previous_threw, previous_holds, half_unseen
        ),
        _safety_row(context, rank, held, is_discarded, frozen),
        _prospect_row(view, context, rank, held),
    )


@inline
def _safety_row(context: TurnContext, rank: int, held: int, is_discarded: bool, frozen: int) -> int:
    """Return the row for how safely these cards could be discarded later, and what the others know of them."""
    danger = context.danger.level(rank, frozen > 0) * (held > 0)
    known = min(max(context.own_known.count(rank) - is_discarded, 0), held)
    # The signal is 0 for none, 1 for having thrown the rank, and 2 or 3 for one or more cards known to be held.
    signal = known + 1 if known else int(is_discarded | (rank in context.own_threw))
    return grids.SAFETY.at(held, danger, context.pile_band, frozen, signal)


@inline
def _prospect_row(view: View, context: TurnContext, rank: int, held: int) -> int:
    """Return the row for what a canasta of this rank still needs, and what is at stake on it."""
    size, wilds = view.melds.sizes.count(rank), view.melds.wilds.count(rank)
    is_pure = (rank in context.pure_ranks) & (wilds == 0)
    stakes = context.pure_stakes if is_pure else context.plain_stakes
    time_left = (context.turns_left >= 2) + (context.turns_left >= 5)
    # This is 0 if the meld takes no more wilds, 1 if it takes some and has none yet, and 2 if it has some.
    wild_room = (1 + (wilds > 0)) * ((wilds < view.rules.max_wilds) & (not is_pure))
    missing = max(CANASTA_SIZE - size - held, 0)
    obtainable = (context.unseen.count(rank) + context.with_partner.count(rank)) * (
        rank not in context.closed_ranks
    )
    return grids.PROSPECT.at(stakes, size, time_left, wild_room, missing, obtainable)


@inline
def _meld_code(melds: Melds, rank: int) -> int:
    """Return a side's meld of this rank as one number below 24.

    With no such meld it is 0, or 1 if the side has not opened. Each size of meld then has four codes, for 0
    to 3 wilds: 4 to 7 for three cards, 8 to 11 for four, and so on up to 20 to 23 for a canasta.
    """
    size = min(melds.sizes.count(rank), CANASTA_SIZE)
    code = 4 * (size - 2) + melds.wilds.count(rank)  # This is negative if there is no meld.
    return max(code, int(not melds))


@inline
def _meld_status(meld_code: int) -> int:
    """Return 0 for no meld, 1 for a side that has not opened, 2 for a meld and 3 for a canasta."""
    return min(meld_code, 2) + (meld_code >= _SMALLEST_CANASTA)

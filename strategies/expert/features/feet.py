"""The features that only Hand and Foot has: the feet, the threes in hand and pile, and the quota of canastas."""

from simcore.api import (
    BLACK_THREE,
    CANASTA_SIZE,
    NATURALS,
    RED_THREE,
    THREES,
    Cards,
    Melds,
    View,
    canastas_lacking,
    inline,
    lanes,
)
from strategies.expert import grids
from strategies.expert.features.bands import COARSE, FINE, band
from strategies.expert.features.context import largest_unfinished
from strategies.expert.features.position import Position
from strategies.expert.features.vectors import ranks_left
from strategies.expert.workspace import TurnContext

_LONG_MELD = 5


@inline
def _stuck_cards(view: View, position: Position) -> lanes.Vector:
    hand, melded = position.hand, view.melds.ranks
    singles = ranks_left(hand.exactly(1) - melded, position.thinned.exactly(1) - melded)
    stuck: lanes.Vector = singles + hand.only(THREES).size
    return stuck


@inline
def _naturals_lacking(view: View, melds: Melds) -> int:
    return max(view.rules.natural_canastas_to_go_out - melds.natural_canasta_count, 0)


@inline
def _mixed_lacking(view: View, melds: Melds) -> int:
    return max(view.rules.mixed_canastas_to_go_out - melds.mixed_canasta_count, 0)


@inline
def _partner_foot_is_down(view: View) -> bool:
    return view.partner != view.seat and view.foot_size(view.partner) > 0


@inline
def foot_row(view: View, position: Position) -> lanes.Vector:
    """Return the row for how many turns the hand is from being empty."""
    hand_size = band(FINE, position.hand_size)
    return grids.FOOT.at_each(hand_size, int(view.foot_is_down), _stuck_cards(view, position))


@inline
def emptying_row(view: View, position: Position) -> lanes.Vector:
    """Return the row for what the hand needs in order to be emptied."""
    melded = view.melds.ranks
    loose_pairs = ranks_left(position.hand.exactly(2) - melded, position.thinned.exactly(2) - melded)
    stuck = _stuck_cards(view, position)
    return grids.TO_EMPTY.at_each(int(view.foot_is_down), position.wilds, loose_pairs, stuck, position.phase)


@inline
def held_threes_row(view: View, context: TurnContext, position: Position) -> lanes.Vector:
    """Return the row for the threes in hand, by how soon an opponent could go out."""
    threat = band(COARSE, context.smallest_ready_hand) + 1 if context.smallest_ready_hand else 0
    red_threes = position.hand.count(RED_THREE)
    return grids.HELD_THREES.at_each(red_threes, position.black_threes, int(view.foot_is_down), threat)


@inline
def pile_threes_row(pile: Cards, coarse_size: int) -> int:
    return grids.PILE_THREES.at(pile.wilds, coarse_size, pile.count(BLACK_THREE), pile.count(RED_THREE))


@inline
def quota_row(view: View) -> int:
    """Return the row for the canastas that our side lacks."""
    melds = view.melds
    lacks_wild = melds.wild_canasta_count < view.rules.wild_canastas_to_go_out
    return grids.QUOTA.at(
        _naturals_lacking(view, melds),
        _mixed_lacking(view, melds),
        lacks_wild,
        view.foot_is_down,
        _partner_foot_is_down(view),
        largest_unfinished(melds.sizes.only(NATURALS - melds.wilds.kinds)),
    )


@inline
def books_row(view: View) -> int:
    """Return the row for our melds that are nearly canastas."""
    melds = view.melds
    long_melds = melds.sizes.at_least(_LONG_MELD) - melds.sizes.at_least(CANASTA_SIZE)
    clean, dirty = len(long_melds - melds.wilds.kinds), len(long_melds & melds.wilds.kinds)
    return grids.BOOKS.at(clean, dirty, view.foot_is_down, canastas_lacking(view.rules, melds))


@inline
def their_quota_row(view: View) -> int:
    melds = view.their_melds
    return grids.THEIR_QUOTA.at(
        view.foot_size(view.next_seat) > 0,
        view.foot_size(view.previous_seat) > 0,
        _naturals_lacking(view, melds),
        _mixed_lacking(view, melds),
        canastas_lacking(view.rules, melds),
    )


@inline
def partner_row(view: View) -> int:
    hand_size = view.hand_size(view.partner) if view.partner != view.seat else 0
    holds_three = bool(view.known(view.partner).only(THREES))
    return grids.PARTNER_FOOT.at(
        _partner_foot_is_down(view), band(FINE, hand_size), view.foot_is_down, holds_three
    )

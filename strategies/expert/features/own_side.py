"""The features of our side and of the pile that are the same whichever natural is discarded."""

from simcore.api import (
    BLACK_THREE,
    JOKER,
    NO_RANKS,
    View,
    inline,
    lanes,
    outline,
)
from strategies.expert import grids
from strategies.expert.features import feet
from strategies.expert.features.bands import (
    COARSE,
    FINE,
    ROUGH,
    band,
    points_band,
    threes_band,
)
from strategies.expert.features.hand import hand_rows
from strategies.expert.features.outlook import table_outlook_rows
from strategies.expert.features.position import Position, computed_lead, position_after
from strategies.expert.workspace import TurnContext


@outline
def rows_and_lead(
    view: View, context: TurnContext, phase: int, discard: int
) -> tuple[tuple[int, ...], float]:
    """Return the `side_rows`, the `hand_rows` and the `computed_lead` of one position. `discard` may be NO_CARD."""
    position = position_after(view, context, phase, discard, NO_RANKS)
    rows = side_rows(view, context, position) + lanes.column(hand_rows(view, context, position), 0)
    return rows, computed_lead(view, context, position, position.hand)


@inline
def side_rows(view: View, context: TurnContext, position: Position) -> tuple[int, ...]:
    """Return the rows that are the same whichever natural is discarded."""
    return (
        _count_rows(view, context, position)
        + _score_rows(view, context, position)
        + table_outlook_rows(view, context, position.progress)
    )


@inline
def _count_rows(view: View, context: TurnContext, position: Position) -> tuple[int, ...]:
    """Return the rows for the sizes of the hands, the pile and the stock, and the wilds and threes held."""
    hand, pile = position.hand, position.pile
    progress, their_progress = position.progress, context.their_progress
    medium_pile, coarse_pile = context.medium_pile, context.coarse_pile
    return (
        grids.HAND.at(position.phase_of_turn, band(FINE, position.hand_size), progress),
        grids.HELD_WILDS.at(position.wilds, hand.count(JOKER), progress, their_progress),
        grids.BLACK_THREES.at(position.black_threes, coarse_pile, their_progress),
        grids.PILE.at(position.phase_of_turn, medium_pile, position.frozen, position.opened, their_progress),
        feet.pile_threes_row(pile, coarse_pile)
        if view.rules.hand_and_foot
        else grids.PILE_WILDS.at(pile.wilds, coarse_pile, pile.count(BLACK_THREE), pile.count(JOKER)),
        grids.TIME_LEFT.at(context.stock_band, progress, band(COARSE, position.hand_size)),
        grids.PARTNER.at(context.fine_partner_hand, progress, context.with_partner.wilds),
    )


@inline
def _score_rows(view: View, context: TurnContext, position: Position) -> tuple[int, ...]:
    """Return the rows for the side's threes and canastas, the score if the deal ended now, and the phase."""
    melds = view.melds
    target = context.target - context.head_start
    width = 0.06 * context.target + 1
    ours = view.total + position.banked
    theirs = context.best_other_score
    ours_past_target = points_band(ours - target, width, 5)
    theirs_past_target = points_band(theirs - target, width, 5)
    they_are_close = context.their_progress >> 1  # This is 1 from ONE_CANASTA_SHORT (2) up, and else 0.
    half_unseen_wilds = context.unseen.wilds >> 1
    deal_lead = points_band(position.banked - context.others_banked, width, 7)
    hand_size = band(ROUGH, position.hand_size)
    return (
        feet.books_row(view)
        if view.rules.hand_and_foot
        else grids.OWN_THREES.at(threes_band(context.own_threes), position.progress, they_are_close),
        grids.PROJECTED.at(ours_past_target, theirs_past_target, points_band(ours - theirs, width, 3)),
        grids.OWN_WILD_MELD.at(melds.wild_meld, position.wilds, half_unseen_wilds),
        grids.CANASTAS.at(melds.canasta_count, melds.natural_canasta_count, context.their_canastas),
        grids.DEAL_LEAD.at(deal_lead, position.progress, context.their_progress),
        grids.PHASE.at(position.phase_of_turn, context.their_progress, position.progress, hand_size),
    )

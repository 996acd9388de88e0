"""The features that no move in a turn can change: the other sides, the stock and the game's totals."""

from simcore.api import NOTHING, View, fined_melds, inline, outline, three_points
from strategies.expert import grids
from strategies.expert.features import feet
from strategies.expert.features.bands import (
    COARSE,
    FINE,
    band,
    even_band,
    minimum_band,
    points_band,
    stake_band,
    threes_band,
)
from strategies.expert.features.context import largest_unfinished, progress_of
from strategies.expert.features.stakes import points_on_table, shortfall
from strategies.expert.reward import BELOW_ANY_TOTAL, WinModel, best_other_total
from strategies.expert.workspace import TurnContext


@outline
def opponent_rows(view: View, context: TurnContext, model: WinModel) -> tuple[int, ...]:
    """Return the rows that are the same for every move in this turn."""
    return (
        _neighbour_rows(view, context)
        + _next_side_rows(view, context)
        + _rival_rows(view, context, model)
        + _total_rows(view, context, model)
    )


@inline
def _neighbour_rows(view: View, context: TurnContext) -> tuple[int, ...]:
    """Return the rows for how soon the stock or a neighbouring player could end the deal."""
    next_seat, previous_seat = view.next_seat, view.previous_seat
    next_hand_size = band(FINE, view.hand_size(next_seat))
    previous_hand_size = band(FINE, view.hand_size(previous_seat))
    previous_progress = progress_of(view, view.melds_of(view.side_of(previous_seat)))
    return (
        grids.STOCK_LEFT.at(context.stock_band, context.their_progress, previous_progress),
        grids.NEXT_HAND.at(
            next_hand_size, context.their_progress, view.talon_size(next_seat) + view.foot_size(next_seat)
        ),
        grids.PREVIOUS_HAND.at(previous_hand_size, previous_progress, context.with_previous.wilds),
    )


@inline
def _next_side_rows(view: View, context: TurnContext) -> tuple[int, ...]:
    """Return the rows for what the next side has on the table, and what it needs to open."""
    melds = view.their_melds
    minimum = minimum_band(view.minimum_of(view.next_side))
    unfinished = len(melds.ranks - melds.canastas)
    threes = threes_band(three_points(view.rules, view.threes_of(view.next_side)))
    at_risk = stake_band(shortfall(view, view.next_side), context.spread)
    return (
        feet.their_quota_row(view)
        if view.rules.hand_and_foot
        else grids.THEIR_SHORTFALL.at(at_risk, context.turns_left, context.their_progress),
        grids.THEIR_OPENING.at(minimum, context.their_progress, context.with_next.wilds),
        grids.THEIR_MELDS.at(largest_unfinished(melds.sizes), melds.canasta_count, unfinished),
        feet.partner_row(view)
        if view.rules.hand_and_foot
        else grids.THEIR_THREES.at(threes, context.their_progress, len(fined_melds(view.rules, melds))),
        grids.THEIR_WILDS.at(melds.wild_meld, context.unseen.wilds),
    )


@inline
def _rival_rows(view: View, context: TurnContext, model: WinModel) -> tuple[int, ...]:
    """Return the rows for the rivals, which are the other sides apart from the next. Two sides leave none.

    The rows describe the rival that is nearest to going out, and the one with the highest score.
    """
    rival_progress, rival_melds, rival_hand_size = -1, NOTHING, 0
    best_rival_score = BELOW_ANY_TOTAL
    for side in range(view.rules.sides):
        if side != view.side and side != view.next_side:
            best_rival_score = max(best_rival_score, _score_of(view, context, side))
            progress = progress_of(view, view.melds_of(side))
            if progress > rival_progress:
                # The side's first seat has the number of the side.
                rival_progress, rival_melds, rival_hand_size = (
                    progress,
                    view.melds_of(side),
                    view.hand_size(side) + view.foot_size(side),
                )

    ours = view.total + context.own_threes + view.earlier_melds.points
    ours += view.rules.mixed_canasta * view.earlier_melds.canasta_count
    has_rivals = view.rules.sides > 2
    their_score = _score_of(view, context, view.next_side) if has_rivals else context.best_other_score
    their_lead = points_band(their_score - ours, 0.75 * context.spread, 4)
    rival_lead = 1 + points_band(best_rival_score - ours, 0.75 * context.spread, 4) if has_rivals else 0
    luck_left = model.luck_left(
        float(ours + context.head_start), float(context.best_other_score + context.head_start)
    )
    deals_left = even_band(luck_left * luck_left, 1.1, 0)
    return (
        grids.THREAT.at(context.smallest_ready_hand, rival_progress + 1, context.turns_left),
        grids.RIVAL.at(
            largest_unfinished(rival_melds.sizes), rival_melds.canasta_count, band(COARSE, rival_hand_size)
        ),
        grids.STANDINGS.at(their_lead, rival_lead, deals_left),
    )


@inline
def _score_of(view: View, context: TurnContext, side: int) -> int:
    return view.total_of(side) + points_on_table(view, side, context.computed_share, context.turns_left)


@inline
def _total_rows(view: View, context: TurnContext, model: WinModel) -> tuple[int, ...]:
    """Return the rows for the state of the game when the deal began."""
    ours = float(view.total + context.head_start)
    theirs = float(best_other_total(view) + context.head_start)
    tenth_of_target = max(model.target / 10, 1.0)
    chance = even_band(model.chance(ours, theirs), 0.1, 0)
    luck_left = even_band(model.luck_left(ours, theirs), 0.5, -1)
    return (
        grids.TOTALS.at(even_band(ours, tenth_of_target, 1), even_band(theirs, tenth_of_target, 1)),
        grids.WIN_CHANCE.at(chance, luck_left),
    )

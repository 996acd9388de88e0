"""The features that no move in a turn can change: the other sides, the stock and the game's totals."""

from simcore.api import View, fined_melds, inline, three_points
from strategies.expert.features import grids
from strategies.expert.features.bands import FINE, STOCK, band, even_band, minimum_band, threes_band
from strategies.expert.features.context import TurnContext, largest_unfinished, progress_of
from strategies.expert.reward import WinModel, best_other_total

OPPONENT_ROWS = 9


@inline
def opponent_rows(view: View, context: TurnContext, model: WinModel) -> tuple[int, ...]:
    """Return the rows that are the same for every move in this turn."""
    return _neighbour_rows(view, context) + _next_side_rows(view, context) + _total_rows(view, context, model)


@inline
def _neighbour_rows(view: View, context: TurnContext) -> tuple[int, ...]:
    """Return the rows for how soon the stock or a neighbouring player could end the deal."""
    next_seat, previous_seat = view.next_seat, view.previous_seat
    next_hand_size = band(FINE, view.hand_size(next_seat))
    previous_hand_size = band(FINE, view.hand_size(previous_seat))
    previous_progress = progress_of(view, view.melds_of(view.side_of(previous_seat)))
    return (
        grids.STOCK_LEFT.at(band(STOCK, view.stock), context.their_progress, previous_progress),
        grids.NEXT_HAND.at(next_hand_size, context.their_progress, view.talon_size(next_seat)),
        grids.PREVIOUS_HAND.at(previous_hand_size, previous_progress, context.with_previous.wilds),
    )


@inline
def _next_side_rows(view: View, context: TurnContext) -> tuple[int, ...]:
    """Return the rows for what the next side has on the table, and what it needs to open."""
    melds = view.their_melds
    minimum = minimum_band(view.minimum_of(view.next_side))
    unfinished = len(melds.ranks - melds.canastas)
    threes = threes_band(three_points(view.rules, view.threes_of(view.next_side)))
    return (
        grids.THEIR_OPENING.at(minimum, context.their_progress, context.with_next.wilds),
        grids.THEIR_MELDS.at(largest_unfinished(melds.sizes), len(melds.canastas), unfinished),
        grids.THEIR_THREES.at(threes, context.their_progress, len(fined_melds(view.rules, melds))),
        grids.THEIR_WILDS.at(melds.wild_meld, context.unseen.wilds),
    )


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

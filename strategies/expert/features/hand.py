"""The features of the hand that depend on which natural is discarded.

Each row is a vector, so that one call describes all the discards that the search tries. See `vectors.py`.
"""

import numpy as np

from simcore.api import (
    CANASTA_SIZE,
    NATURALS,
    NO_RANKS,
    RED_THREE,
    WILDS,
    Cards,
    Ranks,
    View,
    fined_melds,
    inline,
    lanes,
)
from strategies.expert import grids
from strategies.expert.features import feet
from strategies.expert.features.bands import COARSE, MEDIUM, band, minimum_band
from strategies.expert.features.context import MAY_GO_OUT
from strategies.expert.features.outlook import hand_outlook_rows
from strategies.expert.features.position import Position
from strategies.expert.features.vectors import cards_left, points_left, ranks_left, reaches
from strategies.expert.workspace import TurnContext

# Roughly what a pair of naturals adds to an opening.
_PAIR_POINTS = 16
# The points of a hand are counted in sixteens.
_HAND_POINTS = MEDIUM.repeat(16)
# The bands of the points to spare for an opening are 15 wide, and the first starts this far short of the minimum.
_FAR_SHORT = 90
_POINTS_TO_SPARE = np.arange(9, dtype=np.int8).repeat(15)


@inline
def hand_rows(view: View, context: TurnContext, position: Position) -> tuple[lanes.Vector, ...]:
    """Return the rows. A lane that is not for one of `position.naturals` describes the hand as it is."""
    return (
        _shape_rows(view, context, position)
        + _held_card_rows(view, context, position)
        + _pile_fit_rows(view, context, position)
        + hand_outlook_rows(view, context, position)
    )


@inline
def _shape_rows(view: View, context: TurnContext, position: Position) -> tuple[lanes.Vector, ...]:
    """Return the rows for how near the hand is to its next goal, to going out, and to taking the pile."""
    hand, thinned, melded = position.hand, position.thinned, view.melds.ranks
    pairs = ranks_left(hand.at_least(2), thinned.at_least(2))
    loose_cards = ranks_left(hand.exactly(1) - melded, thinned.exactly(1) - melded) + position.black_threes
    if view.rules.hand_and_foot:
        loose_cards += hand.count(RED_THREE)
    loose_pairs = ranks_left(hand.exactly(2) - melded, thinned.exactly(2) - melded)
    taking_ranks = ranks_left(
        _taking_ranks(view, context, position, hand), _taking_ranks(view, context, position, thinned)
    )
    return (
        _canasta_row(view, position) if position.opened else _opening_row(view, position),
        grids.TO_GO_OUT.at_each(position.progress, loose_cards, loose_pairs, position.wilds),
        grids.PAIRS.at_each(pairs, context.medium_pile, position.frozen, position.opened),
        grids.TAKING_RANKS.at_each(taking_ranks, context.coarse_pile, context.coarse_previous_hand),
    )


@inline
def _canasta_row(view: View, position: Position) -> lanes.Vector:
    """Return the row for how near the side is to a canasta, with the melds that the hand could make."""
    melds = view.melds
    before = melds.sizes + position.hand.only(melds.ranks | position.hand.at_least(3))
    after = melds.sizes + position.thinned.only(melds.ranks | position.thinned.at_least(3))
    full_before, full_after = before.at_least(CANASTA_SIZE), after.at_least(CANASTA_SIZE)
    finishable = ranks_left(full_before - melds.canastas, full_after - melds.canastas)
    before, after = before.only(NATURALS - full_before), after.only(NATURALS - full_after)
    # As in `largest_unfinished`, this counts the sizes that some meld has reached.
    largest = _any_reaches(before, after, 3) + _any_reaches(before, after, 4)
    largest += _any_reaches(before, after, 5) + _any_reaches(before, after, 6)
    return grids.TO_CANASTA.at_each(position.progress, largest, position.wilds, finishable)


@inline
def _any_reaches(before: Cards, after: Cards, size: int) -> lanes.Vector:
    return lanes.minimum(ranks_left(before.at_least(size), after.at_least(size)), 1)


@inline
def _opening_row(view: View, position: Position) -> lanes.Vector:
    hand, thinned = position.hand, position.thinned
    pairs_with_a_wild = lanes.minimum(ranks_left(hand.exactly(2), thinned.exactly(2)), position.wilds)
    points = points_left(hand.only(hand.at_least(3) | WILDS), thinned.only(thinned.at_least(3) | WILDS))
    points += pairs_with_a_wild * _PAIR_POINTS
    points_to_spare = lanes.look_up(_POINTS_TO_SPARE, points - (view.minimum - _FAR_SHORT))
    return grids.TO_OPEN.at_each(points_to_spare, minimum_band(view.minimum), position.wilds)


@inline
def _taking_ranks(view: View, context: TurnContext, position: Position, hand: Cards) -> Ranks:
    """Return the ranks with which on top the player could take the pile in his next turn."""
    with_a_wild = hand.exactly(1) if (position.wilds > 0) & view.rules.take_with_wild else NO_RANKS
    needs_no_pair = position.opened > position.frozen  # The side has opened, and the pile is not frozen.
    without_a_pair = view.melds.ranks | with_a_wild if needs_no_pair else NO_RANKS
    ranks = hand.at_least(2) | without_a_pair
    if view.rules.closed_canastas:
        # The meld needs room for the top card, and for a pair too if the pile is frozen.
        ranks -= view.melds.sizes.at_least(CANASTA_SIZE - 2 if position.frozen else CANASTA_SIZE)
    return ranks - context.closed_ranks


@inline
def _held_card_rows(view: View, context: TurnContext, position: Position) -> tuple[lanes.Vector, ...]:
    """Return the rows for what the cards in hand could win as a special hand, or cost if the deal ends."""
    hand, thinned = position.hand, position.thinned
    hand_points = lanes.look_up(_HAND_POINTS, points_left(hand, thinned))
    fined = len(fined_melds(view.rules, view.melds))
    fined_sets = ranks_left(hand.at_least(3) & context.pure_ranks, thinned.at_least(3) & context.pure_ranks)
    they_may_go_out = int(context.their_progress == MAY_GO_OUT)
    return (
        _special_hand_or_opening_row(view, context, position),
        grids.EXPOSED.at_each(hand_points, context.their_progress, context.coarse_smallest_hand),
        feet.foot_row(view, position)
        if view.rules.hand_and_foot
        else grids.FINES.at_each(fined, fined_sets, context.stock_band, they_may_go_out),
    )


@inline
def _special_hand_or_opening_row(view: View, context: TurnContext, position: Position) -> lanes.Vector:
    """Return the row for a special hand while one is possible, and else for whether this turn opened."""
    hand, thinned = position.hand, position.thinned
    if view.rules.special_hands and not position.opened:
        pairs = ranks_left(hand.at_least(2), thinned.at_least(2))
        kinds_past_eight = lanes.maximum(ranks_left(hand.kinds, thinned.kinds) - 8, 0)
        has_three_sets = reaches(ranks_left(hand.at_least(3), thinned.at_least(3)), 3)
        return grids.SPECIAL_HAND.at_each(pairs, kinds_past_eight, has_three_sets)
    just_opened = int(view.opened and not view.earlier_melds)
    they_opened = int(bool(context.their_melds))
    return grids.JUST_OPENED.at_each(
        just_opened, int(view.took), they_opened, band(COARSE, position.hand_size)
    )


@inline
def _pile_fit_rows(view: View, context: TurnContext, position: Position) -> tuple[lanes.Vector, ...]:
    """Return the row for how many cards of the pile each side could lay if it took them."""
    before, after, melded = position.pile, position.pile + position.naturals, view.melds.ranks
    theirs = cards_left(before.only(context.their_ranks), after.only(context.their_ranks))
    ours = cards_left(
        before.only(melded | position.hand.at_least(2)), after.only(melded | position.thinned.at_least(2))
    )
    fits_theirs, fits_ours = lanes.look_up(MEDIUM, theirs + 1), lanes.look_up(MEDIUM, ours + 1)
    return (grids.PILE_FITS.at_each(fits_theirs, fits_ours, position.frozen),)

"""The features of the hand, the pile and our side as a whole.

The rows come in named groups. Some groups are the same whichever natural is discarded, so the search sums
those once for all the discards that it tries.
"""

from dataclasses import dataclass

from simcore.api import (
    BLACK_THREE,
    CANASTA_SIZE,
    JOKER,
    NO_RANKS,
    RED_THREE,
    WILDS,
    Cards,
    Ranks,
    Value,
    View,
    fined_melds,
    inline,
    outline,
)
from strategies.expert import grids
from strategies.expert.features import feet
from strategies.expert.features.bands import (
    COARSE,
    FINE,
    MEDIUM,
    ROUGH,
    band,
    even_band,
    minimum_band,
    threes_band,
)
from strategies.expert.features.context import (
    AFTER_DISCARD,
    BEFORE_DRAW,
    MAY_GO_OUT,
    is_frozen_after,
    largest_unfinished,
    progress_of,
    stock_band,
)
from strategies.expert.features.discard import discard_rows
from strategies.expert.features.outlook import hand_outlook_rows, table_outlook_rows
from strategies.expert.workspace import TurnContext

# Roughly what a pair of naturals adds to an opening.
_PAIR_POINTS = 16


@dataclass(frozen=True, slots=True)
class _Position(Value):
    """What the groups of rows need to know about the position after a move."""

    phase: int
    """One of the three phases of a turn. The answer to a question counts as BEFORE_DRAW."""
    hand: Cards
    """The hand without the discard."""
    pile: Cards
    """The pile with the discard."""
    pile_size: int
    """The size that the pile has at the end of the turn, whether or not the discard is chosen yet."""
    frozen: int
    opened: int
    progress: int
    banked: int


@inline
def _position(view: View, context: TurnContext, phase: int, discard: int, banked: int) -> _Position:
    return _Position(
        phase=phase if phase <= AFTER_DISCARD else BEFORE_DRAW,
        hand=view.hand - Cards.of(discard),
        pile=context.pile + Cards.of(discard),
        pile_size=context.pile.size + 1,
        frozen=int(is_frozen_after(context, discard)),
        opened=int(view.opened),
        progress=progress_of(view, view.melds),
        banked=banked,
    )


@outline
def side_rows(view: View, context: TurnContext, phase: int, discard: int, banked: int) -> tuple[int, ...]:
    """Return the rows that are the same whichever natural is discarded.

    `discard` may be NO_CARD, and `banked` is the side's `banked_points`.
    """
    position = _position(view, context, phase, discard, banked)
    return (
        _count_rows(view, context, position)
        + _score_rows(view, context, position)
        + _lead_rows(view, context, position)
        + _phase_rows(context, position)
        + table_outlook_rows(view, context, position.progress)
    )


@outline
def hand_rows(view: View, context: TurnContext, phase: int, discard: int, banked: int) -> tuple[int, ...]:
    """Return the other rows, and those of the discard."""
    position = _position(view, context, phase, discard, banked)
    return (
        _hand_shape_rows(view, context, position)
        + _held_card_rows(view, context, position)
        + _pile_fit_rows(view, context, position)
        + hand_outlook_rows(view, context, phase, position.hand, position.frozen > 0, banked)
        + discard_rows(view, context, discard)
    )


# The groups that are the same whichever natural is discarded.


@inline
def _count_rows(view: View, context: TurnContext, position: _Position) -> tuple[int, ...]:
    """Return the rows for the sizes of the hands, the pile and the stock, and the wilds and threes held."""
    hand, pile = position.hand, position.pile
    progress, their_progress = position.progress, context.their_progress
    medium_pile = band(MEDIUM, position.pile_size)
    coarse_pile = band(COARSE, position.pile_size)
    partner_hand_size = view.hand_size(view.partner) if view.partner != view.seat else 0
    return (
        grids.HAND.at(position.phase, band(FINE, hand.size), progress),
        grids.HELD_WILDS.at(hand.wilds, hand.count(JOKER), progress, their_progress),
        grids.BLACK_THREES.at(hand.count(BLACK_THREE), coarse_pile, their_progress),
        grids.PILE.at(position.phase, medium_pile, position.frozen, position.opened, their_progress),
        feet.pile_threes_row(pile, position.pile_size)
        if view.rules.hand_and_foot
        else grids.PILE_WILDS.at(pile.wilds, coarse_pile, pile.count(BLACK_THREE), pile.count(JOKER)),
        grids.TIME_LEFT.at(stock_band(view), progress, band(COARSE, hand.size)),
        grids.PARTNER.at(band(FINE, partner_hand_size), progress, context.with_partner.wilds),
    )


@inline
def _score_rows(view: View, context: TurnContext, position: _Position) -> tuple[int, ...]:
    """Return the rows for the side's threes and canastas, and for the score if the deal ended now."""
    melds = view.melds
    target = context.target - context.head_start
    width = _score_band_width(context)
    ours = view.total + position.banked
    theirs = context.best_other_score
    ours_past_target = even_band(ours - target, width, 5)
    theirs_past_target = even_band(theirs - target, width, 5)
    they_are_close = context.their_progress >> 1  # This is 1 from ONE_CANASTA_SHORT (2) up, and else 0.
    half_unseen_wilds = context.unseen.wilds >> 1
    their_canastas = context.their_melds.canasta_count
    return (
        feet.books_row(view)
        if view.rules.hand_and_foot
        else grids.OWN_THREES.at(threes_band(context.own_threes), position.progress, they_are_close),
        grids.PROJECTED.at(ours_past_target, theirs_past_target, even_band(ours - theirs, width, 3)),
        grids.OWN_WILD_MELD.at(melds.wild_meld, position.hand.wilds, half_unseen_wilds),
        grids.CANASTAS.at(melds.canasta_count, melds.natural_canasta_count, their_canastas),
    )


@inline
def _lead_rows(view: View, context: TurnContext, position: _Position) -> tuple[int, ...]:
    deal_lead = even_band(position.banked - context.others_banked, _score_band_width(context), 7)
    return (grids.DEAL_LEAD.at(deal_lead, position.progress, context.their_progress),)


@inline
def _score_band_width(context: TurnContext) -> float:
    return 0.06 * context.target + 1


@inline
def _phase_rows(context: TurnContext, position: _Position) -> tuple[int, ...]:
    hand_size = band(ROUGH, position.hand.size)
    return (grids.PHASE.at(position.phase, context.their_progress, position.progress, hand_size),)


# The groups that depend on which natural is discarded.


@inline
def _hand_shape_rows(view: View, context: TurnContext, position: _Position) -> tuple[int, ...]:
    """Return the rows for how near the hand is to its next goal, to going out, and to taking the pile."""
    hand = position.hand
    melded = view.melds.ranks
    pairs = hand.at_least(2)
    loose_cards = len(hand.exactly(1) - melded) + hand.count(BLACK_THREE)
    if view.rules.hand_and_foot:
        loose_cards += hand.count(RED_THREE)
    loose_pairs = len(pairs - hand.at_least(3) - melded)
    taking_ranks = len(_taking_ranks(view, position) - context.closed_ranks)
    previous_hand_size = band(COARSE, view.hand_size(view.previous_seat))
    return (
        _next_goal_row(view, position),
        grids.TO_GO_OUT.at(position.progress, loose_cards, loose_pairs, hand.wilds),
        grids.PAIRS.at(len(pairs), band(MEDIUM, position.pile_size), position.frozen, position.opened),
        grids.TAKING_RANKS.at(taking_ranks, band(COARSE, position.pile_size), previous_hand_size),
    )


@inline
def _next_goal_row(view: View, position: _Position) -> int:
    """Return the row for how near the side is to a canasta, or to opening if it has not opened."""
    hand, melds = position.hand, view.melds
    sets = hand.at_least(3)
    if position.opened:
        sizes = melds.sizes + hand.only(melds.ranks | sets)
        finishable = len(sizes.at_least(CANASTA_SIZE) - melds.canastas)
        return grids.TO_CANASTA.at(position.progress, largest_unfinished(sizes), hand.wilds, finishable)
    pairs_with_a_wild = min(len(hand.at_least(2) - sets), hand.wilds)
    points = hand.only(sets | WILDS).points + _PAIR_POINTS * pairs_with_a_wild
    points_to_spare = even_band(points - view.minimum + 0.5, 15.0, 6)
    return grids.TO_OPEN.at(points_to_spare, minimum_band(view.minimum), hand.wilds)


@inline
def _taking_ranks(view: View, position: _Position) -> Ranks:
    """Return the ranks with which on top the player could take the pile in his next turn."""
    hand = position.hand
    with_a_wild = hand.exactly(1) if (hand.wilds > 0) & view.rules.take_with_wild else NO_RANKS
    needs_no_pair = position.opened > position.frozen  # The side has opened, and the pile is not frozen.
    without_a_pair = view.melds.ranks | with_a_wild if needs_no_pair else NO_RANKS
    ranks = hand.at_least(2) | without_a_pair
    if view.rules.closed_canastas:
        # The meld needs room for the top card, and for a pair too if the pile is frozen.
        ranks -= view.melds.sizes.at_least(CANASTA_SIZE - 2 if position.frozen else CANASTA_SIZE)
    return ranks


@inline
def _held_card_rows(view: View, context: TurnContext, position: _Position) -> tuple[int, ...]:
    """Return the rows for what the cards in hand could win as a special hand, or cost if the deal ends."""
    hand = position.hand
    hand_points = band(MEDIUM, hand.points >> 4)  # The points are counted in sixteens.
    fined = len(fined_melds(view.rules, view.melds))
    fined_sets = len(hand.at_least(3) & context.pure_ranks)
    they_may_go_out = context.their_progress == MAY_GO_OUT
    return (
        _special_hand_or_opening_row(view, context, position),
        grids.EXPOSED.at(hand_points, context.their_progress, band(COARSE, context.smallest_hand)),
        feet.foot_row(view, hand)
        if view.rules.hand_and_foot
        else grids.FINES.at(fined, fined_sets, stock_band(view), they_may_go_out),
    )


@inline
def _special_hand_or_opening_row(view: View, context: TurnContext, position: _Position) -> int:
    """Return the row for a special hand while one is possible, and else for whether this turn opened."""
    hand = position.hand
    if view.rules.special_hands and not position.opened:
        kinds_past_eight = max(len(hand.kinds) - 8, 0)
        has_three_sets = int(len(hand.at_least(3)) >= 3)
        return grids.SPECIAL_HAND.at(len(hand.at_least(2)), kinds_past_eight, has_three_sets)
    just_opened = int(view.opened and not view.earlier_melds)
    they_opened = int(bool(context.their_melds))
    return grids.JUST_OPENED.at(just_opened, int(view.took), they_opened, band(COARSE, hand.size))


@inline
def _pile_fit_rows(view: View, context: TurnContext, position: _Position) -> tuple[int, ...]:
    """Return the row for how many cards of the pile each side could lay if it took them."""
    our_ranks = view.melds.ranks | position.hand.at_least(2)
    fits_theirs = band(MEDIUM, position.pile.only(context.their_melds.ranks).size + 1)
    fits_ours = band(MEDIUM, position.pile.only(our_ranks).size + 1)
    return (grids.PILE_FITS.at(fits_theirs, fits_ours, position.frozen),)

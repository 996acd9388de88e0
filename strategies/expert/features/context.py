"""What the features need to know about a turn, worked out once for all the moves that are tried in it."""

from simcore.api import (
    CANASTA_SIZE,
    NATURALS,
    NO_CARDS,
    NO_RANKS,
    Cards,
    Melds,
    View,
    canastas_lacking,
    clues_about,
    inline,
    outline,
    three_points,
)
from strategies.expert.arrays import NetArrays
from strategies.expert.features.bands import COARSE, FINE, MEDIUM, ROUGH, STOCK, band, prize_band, stake_band
from strategies.expert.features.danger import danger_from_next
from strategies.expert.features.preparation import win_model
from strategies.expert.features.stakes import points_on_table
from strategies.expert.features.time_left import turns_left_for
from strategies.expert.reward import BELOW_ANY_TOTAL, best_other_total
from strategies.expert.workspace import TurnContext
from strategies.tactics import special_hands
from strategies.tactics.sevens_and_aces import SEVENS_AND_ACES

# The phases of a turn at which the net values a position.
BEFORE_DRAW, BEFORE_DISCARD, AFTER_DISCARD = range(3)
# These stand for the answers to two questions. To most features, each is the same as BEFORE_DRAW.
KEEPING_THREE, TABLING_THREES, SAYING_YES, SAYING_NO = range(3, 7)
# A special hand that lacks more cards than this is out of reach.
_SPECIAL_WITHIN = 5
# How far a side is on its way to going out, as `progress_of` gives it.
NOT_OPEN, FAR_FROM_OUT, ONE_CANASTA_SHORT, MAY_GO_OUT = range(4)


@outline
def find_context(view: View, net: NetArrays) -> None:
    """Fill in `net.thoughts.context` for this turn."""
    rules = view.rules
    model = win_model(view, net)
    computed_share = float(net.computed_share[0])
    extra_for_natural = rules.natural_canasta - rules.mixed_canasta
    unseen, pile = view.unseen, view.pile
    turns_left = turns_left_for(view, unseen)
    clues = clues_about(view, view.next_seat, unseen)
    danger = danger_from_next(view, net.hand_model, clues)
    if rules.hand_and_foot:
        unseen, pile = clues.unseen_of_two_packs, view.under_discard
    next_seat, previous_seat = view.next_seat, view.previous_seat
    pile_size = pile.size + 1
    next_hand, previous_hand = view.hand_size(next_seat), view.hand_size(previous_seat)
    partner_hand = 0 if view.partner == view.seat else view.hand_size(view.partner)
    with_partner = NO_CARDS if view.partner == view.seat else view.known(view.partner)
    pure_ranks = SEVENS_AND_ACES if rules.pure_sevens_and_aces else NO_RANKS
    pure_stakes = (
        3
        + (2 * rules.unfinished_pure > rules.pure_canasta)
        + (rules.unfinished_pure > 2 * rules.pure_canasta)
    )
    toward_special = special_hands.toward_near_hand(view, _SPECIAL_WITHIN if rules.special_hands else 0)
    others_banked, best_other_score = _other_sides_points(view, computed_share, turns_left)
    context = net.thoughts.context
    context.their_melds = view.their_melds
    context.their_ranks = view.their_melds.ranks
    context.their_canastas = view.their_melds.canasta_count
    context.pile = pile
    context.rough_pile = band(ROUGH, pile_size)
    context.coarse_pile = band(COARSE, pile_size)
    context.medium_pile = band(MEDIUM, pile_size)
    # In Hand and Foot the stock is about three times as large.
    context.stock_band = band(STOCK, (view.stock + 2) // 3 if rules.hand_and_foot else view.stock)
    context.frozen = view.frozen_for_all
    context.they_need_pair = view.frozen_for(view.next_side)
    context.freezers = rules.freezers
    context.closed_ranks = view.closed_ranks
    context.has_two_neighbours = rules.players > 2
    context.unseen = unseen
    context.with_partner = with_partner
    context.with_next = view.known(next_seat)
    context.with_previous = view.known(previous_seat)
    context.next_threw = view.discarded(next_seat).kinds
    context.previous_threw = view.discarded(previous_seat).kinds
    context.previous_melds = view.melds_of(view.side_of(previous_seat)).ranks
    context.pure_ranks = pure_ranks
    context.their_progress = progress_of(view, view.their_melds)
    context.next_share = int(256.0 * clues.hidden / max(unseen.size, 1))
    context.rough_next_hand = band(ROUGH, next_hand)
    context.coarse_previous_hand = band(COARSE, previous_hand)
    context.coarse_smallest_hand = band(COARSE, min(next_hand, previous_hand))
    context.fine_partner_hand = band(FINE, partner_hand)
    context.own_threes = three_points(rules, view.threes_of(view.side))
    context.others_banked = others_banked
    context.best_other_score = best_other_score
    context.target = model.target
    context.head_start = model.head_start(max(view.total, best_other_total(view)))
    context.spread = model.spread
    context.computed_share = computed_share
    context.turns_left = turns_left
    context.smallest_ready_hand = _smallest_ready_hand(view)
    context.danger = danger
    context.own_known = view.known(view.seat)
    context.own_threw = view.discarded(view.seat).kinds
    context.plain_stakes = (extra_for_natural > 0) + (stake_band(extra_for_natural, model.spread) >= 3)
    context.pure_stakes = pure_stakes
    context.held_fine = stake_band(rules.held_pure, model.spread)
    best_prize = max(rules.straight, rules.pairs, rules.wild_pairs, rules.garbage)
    context.special_prize = prize_band(best_prize, model.spread)
    context.toward_special = toward_special


@inline
def _smallest_ready_hand(view: View) -> int:
    smallest = 0
    for seat in range(view.rules.players):
        side = view.side_of(seat)
        if side != view.side and progress_of(view, view.melds_of(side)) == MAY_GO_OUT:
            size = max(view.hand_size(seat) + view.foot_size(seat), 1)
            smallest = min(smallest, size) if smallest else size
    return smallest


@inline
def _other_sides_points(view: View, computed_share: float, turns_left: int) -> tuple[int, int]:
    """Return the `others_banked` and the `best_other_score` of a `TurnContext`."""
    rules = view.rules
    all_banked = 0
    best_score = BELOW_ANY_TOTAL
    for side in range(rules.sides):
        if side != view.side:
            banked = points_on_table(view, side, computed_share, turns_left)
            all_banked += banked
            best_score = max(best_score, view.total_of(side) + banked)
    return int(all_banked / (rules.sides - 1)), best_score


@inline
def progress_of(view: View, melds: Melds) -> int:
    """Return how near a side with these melds is to going out, from NOT_OPEN to MAY_GO_OUT."""
    lacking = view.rules.canastas_to_go_out - melds.canasta_count
    lacking = max(lacking, view.rules.natural_canastas_to_go_out - melds.natural_canasta_count)
    if view.rules.hand_and_foot:
        lacking = canastas_lacking(view.rules, melds)
    if_open = MAY_GO_OUT - min(max(lacking, 0), 2)
    return if_open * bool(melds)  # With no melds this is 0, NOT_OPEN, and takes no branch.


@inline
def largest_unfinished(sizes: Cards) -> int:
    """Return 1 to 4 if the largest meld short of a canasta has 3 to 6 cards, and 0 if there is none."""
    unfinished = sizes.only(NATURALS - sizes.at_least(CANASTA_SIZE))
    # Counting the sizes that some meld has reached finds the largest without a loop or a branch.
    return (
        int(bool(unfinished.at_least(3)))
        + int(bool(unfinished.at_least(4)))
        + int(bool(unfinished.at_least(5)))
        + int(bool(unfinished.at_least(6)))
    )


@inline
def is_frozen_after(context: TurnContext, discard: int) -> bool:
    """Return whether the pile is frozen for every side once this card, or NO_CARD, is discarded."""
    return context.frozen | (discard in context.freezers)

"""Compute the points that a position has already earned or put at risk, so that the net need not learn them.

A fine is paid only if the deal ends before it is cleared. So it counts in full in a player's last turn, and
for less the more turns the stock has left. The net learns how the true risk differs from that.
"""

import numpy as np

from simcore.api import (
    BLACK_THREE,
    RED_THREE,
    Cards,
    Ranks,
    View,
    canasta_points,
    card_points,
    inline,
    table_points,
    three_points,
)

# This is the share of a loss that counts, by the number of turns that are left in which to avoid it.
_URGENCY = np.array([1.0, 0.5, 0.25, 0.12, 0.06, 0.0])
_BLACK_THREE_POINTS = card_points(BLACK_THREE)


@inline
def urgency(turns_left: int) -> float:
    return float(_URGENCY[min(max(turns_left, 0), len(_URGENCY) - 1)])


@inline
def shortfall(view: View, side: int) -> int:
    """Return what a side would lose if the deal ended now: fines, and melds or threes that do not yet count."""
    return _hoped_for_points(view, side) - table_points(view, side)


@inline
def _hoped_for_points(view: View, side: int) -> int:
    melds = view.melds_of(side)
    return melds.points + canasta_points(view.rules, melds) + three_points(view.rules, view.threes_of(side))


@inline
def points_on_table(view: View, side: int, computed_share: float, turns_left: int) -> int:
    """Return the points that a side can count on for its melds and threes. See `NetArrays.computed_share`."""
    if view.rules.hand_and_foot:
        return table_points(view, side)
    rules, melds = view.rules, view.melds_of(side)
    extra_for_naturals = (rules.natural_canasta - rules.mixed_canasta) * melds.natural_canasta_count
    plain_bonuses = rules.mixed_canasta * melds.canasta_count + extra_for_naturals
    plain = melds.points + plain_bonuses + three_points(rules, view.threes_of(side))
    computed = _hoped_for_points(view, side) - urgency(turns_left) * shortfall(view, side)
    return plain + int(computed_share * (computed - plain))


@inline
def surplus_pure_cards(hand: Cards, pure_ranks: Ranks) -> Cards:
    """Return the sevens and aces that must leave the hand before it escapes the fine for holding three."""
    return hand.only(pure_ranks).without(Cards.each(pure_ranks, 2))


@inline
def points_at_risk_in_hand(
    view: View, hand: Cards, pure_ranks: Ranks, turns_left: int, may_discard: bool
) -> float:
    """Return the share of the hand's cost that counts. `may_discard` says that this turn's discard is to come."""
    rules = view.rules
    extra_for_three = 0 if rules.american_threes else rules.black_three_penalty - _BLACK_THREE_POINTS
    cost = urgency(turns_left) * (hand.points + extra_for_three * hand.count(BLACK_THREE))
    if rules.hand_and_foot:
        cost += urgency(turns_left) * rules.red_three_penalty * hand.count(RED_THREE)
    elif rules.pure_sevens_and_aces:
        discards_needed = surplus_pure_cards(hand, pure_ranks).size - may_discard
        fines = rules.held_pure * len(hand.at_least(3) & pure_ranks) * (discards_needed > 0)
        cost += urgency(turns_left + 1 - discards_needed) * fines
    return cost

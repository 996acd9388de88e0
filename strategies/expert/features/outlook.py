"""The features of what our side stands to win or lose before the deal ends, and of a yes-or-no question."""

from simcore.api import (
    BLACK_THREE,
    CANASTA_SIZE,
    THREES,
    WILD_MELD,
    Cards,
    View,
    fined_melds,
    inline,
)
from strategies.expert import grids
from strategies.expert.features import feet
from strategies.expert.features.bands import COARSE, ROUGH, band, even_band, stake_band
from strategies.expert.features.context import (
    AFTER_DISCARD,
    KEEPING_THREE,
    SAYING_NO,
    SAYING_YES,
    TABLING_THREES,
)
from strategies.expert.features.stakes import shortfall, surplus_pure_cards
from strategies.expert.workspace import TurnContext
from strategies.tactics import special_hands, timing

_SPECIAL_HAND_SIZE = 14
_FAR_FROM_SPECIAL = 6


@inline
def table_outlook_rows(view: View, context: TurnContext, progress: int) -> tuple[int, int]:
    """Return the rows for the points that our melds put at risk, and for what they lack for going out."""
    rules, melds = view.rules, view.melds
    at_risk = stake_band(shortfall(view, view.side), context.spread)
    they_may_go_out = context.smallest_ready_hand > 0
    canastas = max(rules.canastas_to_go_out - melds.canasta_count, 0)
    natural_canastas = max(rules.natural_canastas_to_go_out - melds.natural_canasta_count, 0)
    is_barred = bool(melds.unfinished & rules.unfinished_bars_out) or bool(fined_melds(rules, melds))
    near_canastas = len(melds.sizes.at_least(CANASTA_SIZE - 2) - melds.canastas)
    near_canastas += (melds.wild_meld >= CANASTA_SIZE - 2) & (WILD_MELD not in melds.canastas)
    return (
        feet.quota_row(view)
        if rules.hand_and_foot
        else grids.SHORTFALL.at(at_risk, context.turns_left, they_may_go_out, progress),
        grids.NEEDS.at(canastas, natural_canastas, is_barred, near_canastas, context.their_progress),
    )


@inline
def hand_outlook_rows(
    view: View, context: TurnContext, phase: int, hand: Cards, frozen: bool, banked: int
) -> tuple[int, int, int]:
    """Return the rows for the hand's fines, for its safe discards, and for a special hand or a question."""
    surplus = surplus_pure_cards(hand, context.pure_ranks)
    fine = stake_band(view.rules.held_pure, context.spread) if surplus else 0
    discards_left = context.turns_left + (phase != AFTER_DISCARD)

    needs_pair = frozen | view.frozen_for(view.next_side)
    safe_ranks = hand.at_least(1) - context.danger.unsafe_ranks(needs_pair)
    safe_cards = hand.only(safe_ranks).size + hand.count(BLACK_THREE)
    next_hand_size = band(ROUGH, view.hand_size(view.next_seat))
    pairs = (len(hand.at_least(2)) + 1) >> 1
    return (
        feet.held_threes_row(view, context, hand)
        if view.rules.hand_and_foot
        else grids.HELD_FINES.at(surplus, fine, discards_left, context.smallest_ready_hand > 0),
        grids.SAFE_CARDS.at(
            safe_cards, band(COARSE, context.pile.size + 1), needs_pair, next_hand_size, pairs
        ),
        _special_hand_or_question_row(view, context, phase, hand, banked),
    )


@inline
def _special_hand_or_question_row(
    view: View, context: TurnContext, phase: int, hand: Cards, banked: int
) -> int:
    if phase in (SAYING_YES, SAYING_NO):
        return _answer_row(view, context, phase == SAYING_YES, banked)
    rules = view.rules
    if rules.hand_and_foot:
        return feet.emptying_row(view, hand, phase)
    if not rules.special_hands:
        return grids.NEAR_SPECIAL.at(_FAR_FROM_SPECIAL)
    holds_three = bool(hand.only(THREES))
    they_opened = bool(context.their_melds)
    if phase in (KEEPING_THREE, TABLING_THREES):
        lacking = special_hands.straight_distance(view) - 1
        prize = _prize_band(rules.straight, context)
        return grids.KEEP_THREE.at(phase == KEEPING_THREE, lacking, holds_three, they_opened, prize)
    if view.opened or not context.toward_special:
        return grids.NEAR_SPECIAL.at(_FAR_FROM_SPECIAL)
    lacking = max(_SPECIAL_HAND_SIZE - 1 - context.toward_special.common(hand).size, 0)
    prize = _prize_band(max(rules.straight, rules.pairs, rules.wild_pairs, rules.garbage), context)
    return grids.NEAR_SPECIAL.at(lacking, prize, they_opened, (view.turn - 1) >> 1, holds_three)


@inline
def _prize_band(points: int, context: TurnContext) -> int:
    return even_band(points / context.spread, 0.75, 0)


@inline
def _answer_row(view: View, context: TurnContext, says_yes: bool, banked: int) -> int:
    """Return the row for an answer to a partner who asks to go out."""
    ours, theirs = view.total + banked, context.best_other_score
    ends_game = view.deals_left == 1 if view.deals_left else max(ours, theirs) >= view.rules.target
    verdict = 1 + (ours > theirs) if ends_game else 0
    stranded = stake_band(2 * timing.stranded_points(view), context.spread)
    deal_lead = even_band((banked - context.others_banked) / context.spread, 0.4, 3)
    return grids.ANSWER.at(says_yes, stranded, deal_lead, verdict)

"""The features of what our side stands to win or lose before the deal ends, and of a yes-or-no question."""

from simcore.api import (
    CANASTA_SIZE,
    NATURALS,
    THREES,
    WILD_MELD,
    View,
    fined_melds,
    inline,
    lanes,
)
from strategies.expert import grids
from strategies.expert.features import feet
from strategies.expert.features.bands import points_band, prize_band, stake_band
from strategies.expert.features.context import (
    AFTER_DISCARD,
    KEEPING_THREE,
    SAYING_NO,
    SAYING_YES,
    TABLING_THREES,
)
from strategies.expert.features.position import Position
from strategies.expert.features.stakes import shortfall, surplus_pure_cards
from strategies.expert.features.vectors import cards_left, ranks_left, reaches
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
def hand_outlook_rows(view: View, context: TurnContext, position: Position) -> tuple[lanes.Vector, ...]:
    """Return the rows for the hand's fines, for its safe discards, and for a special hand or a question."""
    hand, thinned, pure_ranks = position.hand, position.thinned, context.pure_ranks
    surplus = cards_left(surplus_pure_cards(hand, pure_ranks), surplus_pure_cards(thinned, pure_ranks))
    fine = reaches(surplus, 1) * context.held_fine
    discards_left = context.turns_left + (position.phase != AFTER_DISCARD)

    needs_pair = (position.frozen > 0) | context.they_need_pair
    safe_ranks = NATURALS - context.danger.unsafe_ranks(needs_pair)
    safe_cards = cards_left(hand.only(safe_ranks), thinned.only(safe_ranks)) + position.black_threes
    pairs = ranks_left(hand.at_least(2), thinned.at_least(2))
    half_pairs = reaches(pairs, 1) + reaches(pairs, 3) + reaches(pairs, 5)
    return (
        feet.held_threes_row(view, context, position)
        if view.rules.hand_and_foot
        else grids.HELD_FINES.at_each(surplus, fine, discards_left, int(context.smallest_ready_hand > 0)),
        grids.SAFE_CARDS.at_each(
            safe_cards, context.coarse_pile, int(needs_pair), context.rough_next_hand, half_pairs
        ),
        _special_hand_or_question_row(view, context, position),
    )


@inline
def _special_hand_or_question_row(view: View, context: TurnContext, position: Position) -> lanes.Vector:
    rules, phase, toward_special = view.rules, position.phase, context.toward_special
    if phase in (SAYING_YES, SAYING_NO):
        return _answer_row(view, context, int(phase == SAYING_YES), position.banked)
    if rules.hand_and_foot:
        return feet.emptying_row(view, position)
    holds_three = int(bool(position.hand.only(THREES)))
    they_opened = int(bool(context.their_melds))
    if rules.special_hands and phase in (KEEPING_THREE, TABLING_THREES):
        distance = special_hands.straight_distance(view) - 1
        prize = prize_band(rules.straight, context.spread)
        return grids.KEEP_THREE.at_each(
            int(phase == KEEPING_THREE), distance, holds_three, they_opened, prize
        )
    if view.opened or not toward_special:
        return grids.NEAR_SPECIAL.at_each(_FAR_FROM_SPECIAL)
    held = cards_left(toward_special.common(position.hand), toward_special.common(position.thinned))
    lacking = lanes.maximum(held * -1 + (_SPECIAL_HAND_SIZE - 1), 0)
    turn = (view.turn - 1) >> 1
    return grids.NEAR_SPECIAL.at_each(lacking, context.special_prize, they_opened, turn, holds_three)


@inline
def _answer_row(view: View, context: TurnContext, says_yes: int, banked: int) -> lanes.Vector:
    """Return the row for an answer to a partner who asks to go out."""
    ours, theirs = view.total + banked, context.best_other_score
    ends_game = view.deals_left == 1 if view.deals_left else max(ours, theirs) >= view.rules.target
    verdict = 1 + (ours > theirs) if ends_game else 0
    stranded = stake_band(2 * timing.stranded_points(view), context.spread)
    deal_lead = points_band(banked - context.others_banked, 0.4 * context.spread, 3)
    return grids.ANSWER.at_each(says_yes, stranded, deal_lead, verdict)

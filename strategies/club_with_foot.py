"""How `club` plays Hand and Foot, in the decisions where that differs from Canasta."""

from simcore.api import (
    BLACK_THREE,
    NEVER,
    NOTHING,
    RED_THREE,
    Melds,
    View,
    cheapest_opening,
    inline,
    outline,
)
from strategies.habits import Habits
from strategies.tactics import books, melding, timing

_COSTLY_THREE = 300


@inline
def is_worth_taking(view: View, laid: Melds, params: Habits) -> bool:
    """Return whether a take that does not go out brings enough cards, and few enough threes."""
    brought = view.takeable - view.takeable.only(view.rules.bonus_threes)
    red_weight = 2 if view.rules.red_three_penalty >= _COSTLY_THREE else 1
    if brought.count(BLACK_THREE) + red_weight * brought.count(RED_THREE) > params.threes_taken:
        return False
    if not view.opened or view.after_take(laid).melds.canasta_count > view.melds.canasta_count:
        return True
    return brought.size >= (params.take_wild_from if laid.cards.wilds else params.take_pair_from)


@inline
def melds_to_lay(view: View, is_closing: bool, params: Habits) -> Melds:
    """Return what to lay in a turn that does not go out."""
    to_the_foot = books.to_the_foot(view, params.foot_wilds)
    if to_the_foot and to_the_foot.cards.wilds <= params.foot_wilds:
        return to_the_foot
    opening = NOTHING if view.opened else _opening(view, is_closing, params)
    if not view.opened and not opening:
        return NOTHING

    spare_clean, wilds_kept = (0, 0) if is_closing else (params.spare_clean, params.wilds_kept)
    laid = books.toward_books(view, opening, spare_clean, wilds_kept, params.wild_meld_from)
    is_hurrying = view.foot_is_down and books.stuck_cards(view.after(laid)) <= params.hurry_within
    spare_wilds = (view.hand - laid.cards).wilds
    if spare_wilds and (is_closing or is_hurrying or spare_wilds > params.wilds_hoarded):
        laid = books.with_pairs(view, laid, 0 if is_closing or is_hurrying else params.wilds_hoarded)
    holds_from = params.hold_frozen_from if view.frozen else params.hold_pair_from
    if not (opening or is_closing or view.foot_is_down) and view.pile.size >= holds_from:
        laid = laid if timing.they_may_go_out(view) else melding.keep_pairs(view, laid, params.pairs_kept)
    return books.legal_part(view, laid, opening)


@outline
def _opening(view: View, is_closing: bool, params: Habits) -> Melds:
    if not is_closing and view.minimum <= params.open_wait_up_to and view.turn <= params.open_wait:
        return NOTHING
    may_use_wilds = is_closing or view.minimum >= params.opening_wilds_from
    return cheapest_opening(view, params.wild_price if may_use_wilds else float(NEVER))

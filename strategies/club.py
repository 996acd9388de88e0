"""A good club player, whose every habit is a parameter.

It takes the piles worth having, keeps pairs back while the pile is frozen, counts cards to discard safely,
freezes big piles, and watches the score before going out. Under American rules it also steers clear of the
fines for sevens and aces, starts a wild meld when it can finish one, and chases a special hand that is near.
Its defaults are tuned for each preset.
"""

import tomllib
from pathlib import Path

from simcore.api import (
    BLACK_THREE,
    NATURALS,
    NEVER,
    NOTHING,
    WILDS,
    Melds,
    Ranks,
    View,
    can_lay,
    can_stay,
    card_points,
    cheapest_opening,
    cheapest_take,
    discards,
    going_out,
    inline,
    lay,
    must_take,
    outline,
)
from strategies.habits import Habits, rules_of_thumb_without_effect
from strategies.tactics import discarding, melding, sevens_and_aces, special_hands, timing

Params = Habits
WITHOUT_EFFECT = rules_of_thumb_without_effect
TUNED = tomllib.loads(Path(__file__).with_name("club_tuned.toml").read_text("utf-8"))


def take(view: View, params: Params) -> Melds:
    if must_take(view):
        return lay(view.top, 1)
    laid = cheapest_take(view, params.wild_price)
    if not laid or _is_chasing(view, params):
        return NOTHING
    after = view.after_take(laid)
    if not can_stay(after):
        return laid if _wants_out(after, going_out(after), params) else NOTHING
    if sevens_and_aces.take_risks_fine(view, laid, params.pure_meld_from, params.trap_stock):
        return NOTHING
    if not view.opened or after.melds.canastas != view.melds.canastas:
        return laid
    if laid.cards.wilds:
        return laid if view.pile.size >= params.take_wild_from else NOTHING
    return laid if view.top in view.melds.cards or view.pile.size >= params.take_pair_from else NOTHING


def meld(view: View, params: Params) -> Melds:
    out = going_out(view)
    if not can_stay(view) or (out and _wants_out(view, out, params)):
        return out
    closing = timing.deal_is_closing(view, params.unload_stock, params.unload_hand)
    if view.opened:
        return melding.without_going_out(view, _build(view, NOTHING, closing, params))
    return _open(view, closing, params)


def discard(view: View, params: Params) -> int:
    allowed = discards(view)
    if _is_chasing(view, params):
        allowed = (allowed & special_hands.spare_cards(view).kinds).otherwise(allowed)
    surplus = allowed & sevens_and_aces.surplus(view, params.sevens_kept, params.pure_meld_from)
    if surplus:
        return surplus.lowest
    naturals = allowed & NATURALS
    if BLACK_THREE in allowed and (view.pile.size >= params.black_three_from or not naturals):
        return BLACK_THREE
    if not naturals:
        return allowed.lowest
    card = _cheapest_natural(view, naturals, params)
    feeds = card in discarding.feeding_ranks(view)
    if BLACK_THREE in allowed and feeds:
        return BLACK_THREE
    if allowed & WILDS and discarding.should_freeze(
        view, params.freeze_at, 0 if feeds else params.freeze_melds
    ):
        return (allowed & WILDS).lowest
    return card


def ask(view: View, params: Params) -> bool:
    return params.ask_partner and not timing.wins_game(view, going_out(view))


def permit(view: View, params: Params) -> bool:
    return timing.stranded_points(view) < params.permit_below


def keep_three(view: View, params: Params) -> bool:
    return special_hands.straight_distance(view) <= params.chase_within


def show_special(view: View, params: Params) -> bool:
    return True


@inline
def _is_chasing(view: View, params: Params) -> bool:
    return view.rules.special_hands and special_hands.is_near(view, params.chase_within)


@outline
def _wants_out(view: View, out: Melds, params: Params) -> bool:
    if params.mind_score and timing.ends_game(view, out):
        return timing.wins_game(view, out)
    if timing.deal_is_closing(view, params.unload_stock, params.unload_hand):
        return True
    if sevens_and_aces.can_clear_fine(view.after(out)):
        return False
    if timing.can_catch_unopened(view, params.rush_from):
        return True
    if timing.threes_at_stake(view) >= params.rush_threes:
        return True
    if timing.controls_pile(view, params.milk_from):
        return False
    spare_canastas = len(view.after(out).melds.canastas) - view.rules.canastas_to_go_out
    return spare_canastas >= params.extra_canastas and timing.deal_lead(view, out) >= params.out_lead


@outline
def _open(view: View, closing: bool, params: Params) -> Melds:
    is_waiting = view.minimum <= params.open_wait_up_to and view.turn <= params.open_wait
    if not closing and (is_waiting or _is_chasing(view, params)):
        return NOTHING
    start = sevens_and_aces.bold_melds(view, params.pure_meld_from, params.wild_meld_from)
    price = params.wild_price if closing or view.minimum >= params.opening_wilds_from else float(NEVER)
    opening = cheapest_opening(view, price, start)
    if start and not opening:
        opening = cheapest_opening(view, price)
    if not opening or (not closing and view.after(opening).hand.size <= params.open_keeping):
        return NOTHING
    laid = _build(view, opening, closing, params)
    if params.open_cheaply and not closing:
        laid = opening + (laid - opening).only(laid.canastas)
    return laid if can_lay(view, laid) and view.after(laid).hand.size >= 2 else opening


@inline
def _build(view: View, opening: Melds, closing: bool, params: Params) -> Melds:
    """All that is worth laying, `opening` included."""
    laid = opening + melding.safe_to_lay(view.after(opening))
    if view.rules.pure_sevens_and_aces or view.rules.wild_melds:
        laid = sevens_and_aces.with_bold_melds(view, laid, params.pure_meld_from, params.wild_meld_from)
    hurried = closing or timing.threes_at_stake(view) >= params.rush_threes
    if view.hand.wilds:
        spared = melding.live_naturals(view, laid, NEVER if hurried else params.keep_pure_from)
        laid = melding.finish_canastas(view, laid, spared, 0 if hurried else params.wilds_kept)
        if closing or view.hand.wilds > params.wilds_hoarded:
            laid = melding.unload_wilds(view, laid, 0 if closing else params.wilds_hoarded)
    if closing or opening:
        return laid
    if params.cap_at_four and view.rules.closed_canastas:
        laid = melding.cap_at_four(view, laid)
    holds_from = params.hold_frozen_from if view.frozen else params.hold_pair_from
    if view.pile.size >= holds_from and not timing.they_may_go_out(view):
        laid = melding.keep_pairs(view, laid, params.pairs_kept)
    return laid


@inline
def _cheapest_natural(view: View, choices: Ranks, params: Params) -> int:
    """Weighs what each card is worth to the hand against what it could give away."""
    outlook = discarding.outlook(view, params.count_cards)
    pile = view.pile.size
    stake = 1 + pile / 4 if pile >= params.dump_below else -0.25
    best, best_cost = choices.lowest, 1e9
    unwise = sevens_and_aces.filling_the_pile(view, params.sevens_in_pile)
    for card in (choices - unwise).otherwise(choices):
        cost = discarding.use_in_hand(view, card, pile >= params.bait_from)
        cost += params.discard_low / 20 * card_points(card)
        cost += stake * params.fear_melds * discarding.meld_risk(view, outlook, card)
        cost += stake * params.fear_pairs * discarding.hand_risk(view, outlook, card, params.trust_discards)
        if cost < best_cost:
            best, best_cost = card, cost
    return best

"""A good club player, whose every habit is a parameter.

It takes the piles worth having, keeps pairs back while the pile is frozen, counts cards to discard safely,
freezes big piles, and watches the score before going out. Under American rules it also steers clear of the
fines for sevens and aces, starts a wild meld when it can finish one, and chases a special hand that is near.
In Hand and Foot it hurries to its foot, plans clean and dirty canastas for the quota, and shuns piles with threes.
Its defaults are tuned for each preset.
"""

import tomllib
from pathlib import Path

from simcore.api import (
    ACE,
    BLACK_THREE,
    NATURALS,
    NEVER,
    NOTHING,
    RED_THREE,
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
    empties_hand,
    emptying_for_talon,
    fined_melds,
    going_out,
    inline,
    lay,
    must_take,
    outline,
)
from strategies import club_with_foot
from strategies.habits import Habits
from strategies.tactics import books, discarding, exceptions, melding, sevens_and_aces, special_hands, timing
from strategies.without_effect import rules_of_thumb_without_effect

# Saved runs know this player by its version. Raise it whenever its games change.
VERSION = 2

Params = Habits
WITHOUT_EFFECT = rules_of_thumb_without_effect
TUNED = tomllib.loads(Path(__file__).with_name("club_tuned.toml").read_text("utf-8"))

_ACE_POINTS = card_points(ACE)
# Between two sides, a smaller pile than this is worth less than a draw, even if its top card can be laid off.
_LAY_OFF_FROM = 3
# It throws a wild on a frozen pile sooner than a natural that gives away this many cards on average.
_CARDS_WORTH_A_WILD = 10.0


def take(view: View, params: Params) -> Melds:
    """Take the pile to open or to finish a canasta, and otherwise only if it is big enough."""
    if must_take(view):
        return lay(view.top, 1)
    laid = cheapest_take(view, params.wild_price)
    if not laid or _is_chasing_special_hand(view, params):
        return NOTHING
    after = view.after_take(laid)
    if not can_stay(after):
        return laid if _wants_to_go_out(after, going_out(after), params) else NOTHING
    if view.rules.hand_and_foot:
        return laid if club_with_foot.is_worth_taking(view, laid, params) else NOTHING
    if sevens_and_aces.take_risks_fine(view, laid, params.pure_meld_from, params.trap_stock):
        return NOTHING
    if not view.opened or after.melds.canastas != view.melds.canastas:
        return laid
    if laid.cards.wilds:
        return laid if view.pile.size >= params.take_wild_from else NOTHING
    smallest_pile = params.take_pair_from
    if view.top in view.melds.cards:
        smallest_pile = min(smallest_pile, _LAY_OFF_FROM if view.rules.sides == 2 else 1)
    return laid if view.pile.size >= smallest_pile else NOTHING


def meld(view: View, params: Params) -> Melds:
    """Go out if that is forced or wanted. Otherwise open, or add to the side's melds."""
    out = going_out(view)
    if not can_stay(view) or (out and _wants_to_go_out(view, out, params)):
        return out
    is_closing = timing.deal_is_closing(view, params.unload_stock, params.unload_hand)
    if view.rules.hand_and_foot:
        return club_with_foot.melds_to_lay(view, is_closing, params)
    if view.opened:
        return melding.without_going_out(view, _worth_laying(view, NOTHING, is_closing, params))
    return _open(view, is_closing, params)


def discard(view: View, params: Params) -> int:
    """Discard a surplus seven or ace, a black three, a wild to freeze or guard the pile, or the cheapest natural."""
    allowed = discards(view)
    if view.rules.hand_and_foot and (RED_THREE in allowed or (BLACK_THREE in allowed and view.foot_is_down)):
        return books.worst_three(allowed).lowest
    if _is_chasing_special_hand(view, params):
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
    feeds_their_meld = card in discarding.feeding_ranks(view)
    if BLACK_THREE in allowed and feeds_their_meld:
        return BLACK_THREE
    wilds = allowed & WILDS
    melds_needed = 0 if feeds_their_meld else params.freeze_melds
    freezes = discarding.should_freeze(view, params.freeze_at, melds_needed)
    if wilds and ((freezes and exceptions.could_win_frozen_pile(view)) or _is_too_risky(view, card, params)):
        return wilds.lowest
    return card


def ask(view: View, params: Params) -> bool:
    return params.ask_partner and not timing.wins_game(view, going_out(view))


def permit(view: View, params: Params) -> bool:
    if view.rules.hand_and_foot and timing.deal_is_closing(view, params.unload_stock, params.unload_hand):
        return True
    return timing.stranded_points(view) < params.permit_below


def keep_three(view: View, params: Params) -> bool:
    return special_hands.straight_distance(view) <= params.chase_within


def show_special(view: View, params: Params) -> bool:
    return True


@inline
def _is_chasing_special_hand(view: View, params: Params) -> bool:
    return view.rules.special_hands and special_hands.is_near(view, params.chase_within)


def _is_too_risky(view: View, natural: int, params: Params) -> bool:
    """Return whether a wild should go in place of this natural, on a pile that needs a pair to be taken."""
    may_throw_wild = view.frozen_for_all or view.pile.size >= params.freeze_at
    if view.pile.size < _CARDS_WORTH_A_WILD or not may_throw_wild or not view.frozen_for(view.next_side):
        return False
    outlook = discarding.outlook(view, params.count_cards)
    risk = discarding.hand_risk(view, outlook, natural, params.trust_discards)
    return risk * view.pile.size >= _CARDS_WORTH_A_WILD


@outline
def _wants_to_go_out(view: View, out: Melds, params: Params) -> bool:
    """Return whether to go out by laying `out`. The first consideration that applies decides."""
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
    spare_canastas = view.after(out).melds.canasta_count - view.rules.canastas_to_go_out
    return spare_canastas >= params.extra_canastas and timing.deal_lead(view, out) >= params.out_lead


@outline
def _open(view: View, is_closing: bool, params: Params) -> Melds:
    """Return the cards with which to open from the hand, or NOTHING to wait.

    `is_closing` says that the deal is about to end, which overrides every reason to wait.
    """
    is_waiting = view.minimum <= params.open_wait_up_to and view.turn <= params.open_wait
    if not is_closing and (is_waiting or _is_chasing_special_hand(view, params)):
        return NOTHING

    may_use_wilds = is_closing or view.minimum >= params.opening_wilds_from or exceptions.is_last_deal(view)
    wild_price = params.wild_price if may_use_wilds else float(NEVER)
    bold_melds = sevens_and_aces.bold_melds(view, params.pure_meld_from, params.wild_meld_from)
    opening = cheapest_opening(view, wild_price, bold_melds)
    if bold_melds and not opening:
        opening = cheapest_opening(view, wild_price)
    if not opening and view.rules.talon_opener_may_empty and may_use_wilds:
        opening = emptying_for_talon(view)
        if fined_melds(view.rules, opening):
            return NOTHING
    if not opening or (not is_closing and view.after(opening).hand.size <= params.open_keeping):
        return NOTHING

    laid = _worth_laying(view, opening, is_closing, params)
    if params.open_cheaply and not is_closing:
        # Beyond the opening itself, lay only what makes a canasta.
        laid = opening + (laid - opening).only(laid.canastas)
    return laid if can_lay(view, laid) and not empties_hand(view.after(laid)) else opening


@inline
def _worth_laying(view: View, opening: Melds, is_closing: bool, params: Params) -> Melds:
    """Return all that is worth laying, `opening` included. The caller checks that it is legal."""
    laid = opening + melding.safe_to_lay(view.after(opening))
    if view.rules.pure_sevens_and_aces or view.rules.wild_melds:
        laid = sevens_and_aces.with_bold_melds(view, laid, params.pure_meld_from, params.wild_meld_from)
    is_hurried = is_closing or timing.threes_at_stake(view) >= params.rush_threes
    if view.hand.wilds:
        kept_pure = melding.live_naturals(view, laid, NEVER if is_hurried else params.keep_pure_from)
        laid = melding.finish_canastas(view, laid, kept_pure, 0 if is_hurried else params.wilds_kept)
        if is_closing or view.hand.wilds > params.wilds_hoarded:
            laid = melding.unload_wilds(view, laid, 0 if is_closing else params.wilds_hoarded)
    if is_closing or opening:
        return laid
    return _hold_back_for_pile(view, laid, params)


@inline
def _hold_back_for_pile(view: View, laid: Melds, params: Params) -> Melds:
    """Return `laid`, less the cards that are better kept in hand for taking the pile."""
    if params.cap_at_four and view.rules.closed_canastas:
        laid = melding.cap_at_four(view, laid)
    holds_from = params.hold_frozen_from if view.frozen else params.hold_pair_from
    if view.pile.size >= holds_from and not timing.they_may_go_out(view):
        laid = melding.keep_pairs(view, laid, params.pairs_kept)
    return laid


@inline
def _cheapest_natural(view: View, choices: Ranks, params: Params) -> int:
    """Return the natural that costs least to discard.

    The cost adds up the card's use to the hand, its points, and the risk that it gives the pile away. A cost
    of 1 is that of breaking up a pair.
    """
    outlook = discarding.outlook(view, params.count_cards)
    pile = view.pile.size
    # A risk weighs more on a bigger pile. On a pile under `dump_below` it counts in the card's favour.
    stake = 1 + pile / 4 if pile >= params.dump_below else -0.25
    best = choices.lowest
    best_cost = 1e9
    avoided = sevens_and_aces.filling_the_pile(view, params.sevens_in_pile)
    for card in (choices - avoided).otherwise(choices):
        cost = discarding.use_in_hand(view, card, pile >= params.bait_from)
        cost += params.discard_low / _ACE_POINTS * card_points(card)
        cost += stake * params.fear_melds * discarding.meld_risk(view, outlook, card)
        cost += stake * params.fear_pairs * discarding.hand_risk(view, outlook, card, params.trust_discards)
        if cost < best_cost:
            best, best_cost = card, cost
    return best

"""Habits that can be forced on `expert`. They have the names and meanings of `club`'s, and by default are free."""

from simcore.api import (
    BLACK_THREE,
    NATURALS,
    NEVER,
    NOTHING,
    WILD_MELD,
    WILDS,
    Melds,
    Param,
    Ranks,
    Switch,
    View,
    can_lay,
    can_stay,
    cheapest_opening,
    discards,
    inline,
    outline,
)
from strategies.habits import Habits
from strategies.tactics import discarding, melding, sevens_and_aces, timing

FREE = -1
# As club has them by default.
_FREEZE_MELDS, _PAIRS_KEPT, _CLOSING_STOCK, _CLOSING_HAND = 2, 6, 8, 2
_LATE_STOCK, _FULL_PILE = 20, 4


def _as_club(name: str) -> Param[int]:
    habit = vars(Habits)[name]
    words = {"true": 1, "false": 0} if isinstance(habit, Switch) else habit.words
    return Param(FREE, int(habit.low), int(habit.high), habit.help, free=FREE, **words)


class Forced:
    open_wait = _as_club("open_wait")
    open_cheaply = _as_club("open_cheaply")
    open_keeping = _as_club("open_keeping")
    opening_wilds_from = _as_club("opening_wilds_from")
    take_pair_from = _as_club("take_pair_from")
    take_wild_from = _as_club("take_wild_from")
    freeze_at = _as_club("freeze_at")
    hold_pair_from = _as_club("hold_pair_from")
    hold_frozen_from = _as_club("hold_frozen_from")
    keep_pure_from = _as_club("keep_pure_from")
    wilds_kept = _as_club("wilds_kept")
    mind_score = Habits.__dict__["mind_score"]
    extra_canastas = _as_club("extra_canastas")
    rush_from = _as_club("rush_from")
    milk_from = _as_club("milk_from")
    ask_partner = Habits.__dict__["ask_partner"]
    black_three_from = _as_club("black_three_from")
    wild_meld_from = _as_club("wild_meld_from")
    sevens_kept = _as_club("sevens_kept")
    sevens_in_pile = _as_club("sevens_in_pile")
    trap_stock = _as_club("trap_stock")
    cap_at_four = _as_club("cap_at_four")
    open_wait_up_to = Habits.__dict__["open_wait_up_to"]


@inline
def must_take_it(view: View, laid: Melds, habits: Forced) -> int:
    """1 if a habit takes the pile with these cards, 0 if one leaves it, or FREE."""
    after = view.after_take(laid)
    if habits.trap_stock != FREE and sevens_and_aces.crowded_ranks(after) - after.melds.unfinished:
        if view.stock < habits.trap_stock:
            return 0
        if view.stock < _LATE_STOCK and can_stay(after):
            return 1
    least = habits.take_wild_from if laid.cards.wilds else habits.take_pair_from
    if least == FREE or not can_stay(after):
        return FREE
    is_new_meld = view.opened and view.top not in view.melds.cards
    return int(view.pile.size >= least) if is_new_meld else 1 if least <= 1 else FREE


@outline
def must_go_out(view: View, out: Melds, habits: Forced) -> int:
    """1, 0 or FREE, where the score does not settle it."""
    if habits.rush_from != FREE and timing.can_catch_unopened(view, habits.rush_from):
        return 1
    if timing.deal_is_closing(view, _CLOSING_STOCK, _CLOSING_HAND):
        return FREE
    if habits.milk_from != FREE and timing.controls_pile(view, habits.milk_from):
        return 0
    if habits.extra_canastas != FREE:
        return int(
            len(view.after(out).melds.canastas) - view.rules.canastas_to_go_out >= habits.extra_canastas
        )
    return 1 if habits.milk_from == NEVER else FREE


@inline
def must_open(view: View, habits: Forced) -> int:
    """From the hand: 1, 0 or FREE."""
    if habits.open_wait == FREE or view.minimum > habits.open_wait_up_to:
        return FREE
    return int(view.turn > habits.open_wait)


@inline
def changes_melds(habits: Forced) -> bool:
    opening = max(habits.open_cheaply, habits.open_keeping, habits.opening_wilds_from)
    holding = max(habits.hold_pair_from, habits.hold_frozen_from, habits.cap_at_four)
    return max(opening, holding, habits.keep_pure_from, habits.wilds_kept, habits.wild_meld_from) != FREE


@outline
def melds_by_habit(view: View, wanted: Melds, habits: Forced) -> Melds:
    """The net's choice, changed as little as the habits allow."""
    laid = wanted if view.opened else _opening_by_habit(view, wanted, habits)
    if (not view.opened and not laid) or timing.deal_is_closing(view, _CLOSING_STOCK, _CLOSING_HAND):
        return laid
    holds_from = habits.hold_frozen_from if view.frozen else habits.hold_pair_from
    if holds_from != FREE and view.opened:
        if view.pile.size >= holds_from and not timing.they_may_go_out(view):
            laid = melding.keep_pairs(view, laid, _PAIRS_KEPT)
        else:
            laid = _if_legal(view, laid + melding.safe_to_lay(view.after(laid)), laid)
    if habits.cap_at_four == 1 and view.rules.closed_canastas and view.opened:
        laid = _if_legal(view, melding.cap_at_four(view, laid), laid)
    if habits.cap_at_four == 0 and view.rules.closed_canastas and view.opened:
        more = melding.safe_to_lay(view.after(laid))
        laid = _if_legal(view, laid + more.only((view.melds + laid + more).sizes.at_least(5)), laid)
    return _wilds_by_habit(view, laid, habits) if view.hand.wilds else laid


def _opening_by_habit(view: View, wanted: Melds, habits: Forced) -> Melds:
    if not wanted or timing.deal_is_closing(view, _CLOSING_STOCK, _CLOSING_HAND):
        return wanted
    spares_wilds, laid = view.minimum < habits.opening_wilds_from, wanted
    if habits.open_cheaply == 1 or (spares_wilds and wanted.cards.wilds):
        laid = cheapest_opening(view, float(NEVER) if spares_wilds else 2.0)
    if habits.open_cheaply == 0 and laid:
        laid = _if_legal(view, laid + melding.safe_to_lay(view.after(laid)), laid)
    return laid if view.after(laid).hand.size > habits.open_keeping else NOTHING


def _wilds_by_habit(view: View, laid: Melds, habits: Forced) -> Melds:
    if habits.keep_pure_from != FREE:
        bare = Melds.of(laid.naturals)
        spared = melding.live_naturals(view, bare, habits.keep_pure_from)
        laid = _if_legal(view, laid - laid.only(spared) + bare.only(spared), laid)
        laid = _if_legal(view, melding.finish_canastas(view, laid, spared), laid)
    if habits.wilds_kept == 0:
        laid = _if_legal(view, melding.finish_canastas(view, laid), laid)
    if len(view.melds.canastas) >= view.rules.canastas_to_go_out:
        for rank in laid.wilds.kinds:
            if view.after(laid).hand.wilds < habits.wilds_kept:
                laid = _if_legal(view, laid - laid.only(Ranks.of(rank)), laid)
    if habits.wild_meld_from != FREE and view.rules.wild_melds and not view.melds.wild_meld:
        without = laid.only(NATURALS)
        if view.hand.wilds < habits.wild_meld_from:
            return _if_legal(view, without, NOTHING if laid.wild_meld else laid)
        start = sevens_and_aces.bold_melds(view, NEVER, habits.wild_meld_from).only(Ranks.of(WILD_MELD))
        if start and not laid.wild_meld:
            return _if_legal(view, without.only(NATURALS - without.wilds.kinds) + start, laid)
    return laid


@outline
def _if_legal(view: View, laid: Melds, otherwise: Melds) -> Melds:
    return laid if can_lay(view, laid) and view.after(laid).hand.size >= 2 else otherwise


@inline
def discards_by_habit(view: View, habits: Forced) -> Ranks:
    allowed = discards(view)
    if max(habits.sevens_kept, habits.sevens_in_pile, habits.black_three_from, habits.freeze_at) == FREE:
        return allowed
    return _discards_by_habit(view, allowed, habits)


@outline
def _discards_by_habit(view: View, allowed: Ranks, habits: Forced) -> Ranks:
    if habits.sevens_kept != FREE and view.rules.pure_sevens_and_aces:
        surplus = allowed & sevens_and_aces.surplus(view, habits.sevens_kept, 5)
        allowed = surplus.otherwise(
            allowed - (view.hand.at_least(3) & sevens_and_aces.SEVENS_AND_ACES)
        ).otherwise(allowed)
    if habits.sevens_in_pile == NEVER:
        heedless = sevens_and_aces.filling_the_pile(view, _FULL_PILE) & sevens_and_aces.hard_to_meld(view)
        allowed = (allowed & heedless).otherwise(allowed)
    elif habits.sevens_in_pile != FREE:
        allowed = (allowed - sevens_and_aces.filling_the_pile(view, habits.sevens_in_pile)).otherwise(allowed)
    if habits.black_three_from != FREE and BLACK_THREE in allowed:
        if view.pile.size >= habits.black_three_from:
            return Ranks.of(BLACK_THREE)
        if (allowed & NATURALS) - discarding.feeding_ranks(view):
            allowed -= Ranks.of(BLACK_THREE)
    if habits.freeze_at != FREE:
        freezes = discarding.should_freeze(view, habits.freeze_at, _FREEZE_MELDS)
        if freezes or not view.frozen_for_all:
            return (allowed & WILDS if freezes else allowed - WILDS).otherwise(allowed)
    return allowed

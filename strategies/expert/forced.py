"""The habits that a user can force on `expert`, to measure what each costs a strong player.

They have the names and meanings of `club`'s. Each is FREE by default, which leaves the choice to the net. Any
other value binds it both ways: `freeze_at=10` freezes a pile of ten cards, and never freezes a smaller one.
"""

from collections.abc import Mapping
from typing import Any

from simcore.api import (
    NATURALS,
    NEVER,
    NO_RANKS,
    NOTHING,
    WILD_MELD,
    Melds,
    Param,
    Ranks,
    Switch,
    View,
    can_lay,
    can_stay,
    cheapest_opening,
    empties_hand,
    inline,
    outline,
)
from strategies.habits import Habits
from strategies.tactics import exceptions, melding, sevens_and_aces, timing

# These are the answers of the `should_` functions, and the values of a habit that is on or off. FREE is below
# every other value of any habit, so `max(a, b, c) == FREE` tests in one branch that all three are free.
FREE, NO, YES = -1, 0, 1

# Where a forced habit needs another of club's parameters, it has club's untuned default.
_FREEZE_MELDS = 2
_PAIRS_KEPT = 6
_UNLOAD_STOCK = 8
_UNLOAD_HAND = 2
WILD_PRICE = 2.0
_TRAP_STOCK = 20
_SEVENS_IN_PILE = 4
_PURE_MELD_FROM = 7


def _free_by_default(name: str) -> Param[int]:
    """Return a declaration of club's habit of this name, with the further value `free` as its default."""
    habit = vars(Habits)[name]
    words = {"true": YES, "false": NO} if isinstance(habit, Switch) else habit.words
    by_word = {word: phrase for word, phrase in habit.phrases.items() if word}
    free = Param(FREE, int(habit.low), int(habit.high), habit.help, free=FREE, **words)
    return free.means(habit.phrases[""], free="choosing for itself", **by_word)


class ForcedHabits:
    """The parameters of `expert`. Those that are taken from `Habits` unchanged are never free."""

    open_wait = _free_by_default("open_wait")
    open_cheaply = _free_by_default("open_cheaply")
    open_keeping = _free_by_default("open_keeping")
    opening_wilds_from = _free_by_default("opening_wilds_from")
    take_pair_from = _free_by_default("take_pair_from")
    take_wild_from = _free_by_default("take_wild_from")
    freeze_at = _free_by_default("freeze_at")
    hold_pair_from = _free_by_default("hold_pair_from")
    hold_frozen_from = _free_by_default("hold_frozen_from")
    keep_pure_from = _free_by_default("keep_pure_from")
    wilds_kept = _free_by_default("wilds_kept")
    mind_score = vars(Habits)["mind_score"]
    extra_canastas = _free_by_default("extra_canastas")
    rush_from = _free_by_default("rush_from")
    milk_from = _free_by_default("milk_from")
    ask_partner = vars(Habits)["ask_partner"]
    black_three_from = _free_by_default("black_three_from")
    wild_meld_from = _free_by_default("wild_meld_from")
    sevens_kept = _free_by_default("sevens_kept")
    sevens_in_pile = _free_by_default("sevens_in_pile")
    trap_stock = _free_by_default("trap_stock")
    cap_at_four = _free_by_default("cap_at_four")
    open_wait_up_to = vars(Habits)["open_wait_up_to"]


@inline
def has_habits(habits: ForcedHabits) -> bool:
    """Return whether any habit is forced, other than those that are lines."""
    taking = max(habits.trap_stock, habits.take_wild_from, habits.take_pair_from)
    laying = changes_going_out(habits) or changes_melds(habits) or habits.open_wait != FREE
    return taking != FREE or laying


# Taking the pile, opening and going out.


@inline
def should_take(view: View, laid: Melds, habits: ForcedHabits) -> int:
    """Return YES if a habit takes the pile with these cards, NO if one leaves it, and otherwise FREE."""
    after = view.after_take(laid)
    if habits.trap_stock != FREE and _is_trap(after):
        if view.stock < habits.trap_stock:
            return NO
        # A player who fears the trap less than usual walks into it.
        if view.stock < _TRAP_STOCK and can_stay(after):
            return YES
    smallest_pile = habits.take_wild_from if laid.cards.wilds else habits.take_pair_from
    if smallest_pile == FREE or not can_stay(after):
        return FREE
    is_optional = view.opened and after.melds.canasta_count == view.melds.canasta_count
    if is_optional and (laid.cards.wilds or view.top not in view.melds.cards):
        return YES if view.takeable.size >= smallest_pile else NO
    # Only the habit of taking every pile also binds an opening, a lay-off or a take that finishes a canasta.
    return YES if smallest_pile <= 1 else FREE


@inline
def _is_trap(after_take: View) -> bool:
    """Return whether a take leaves enough sevens or aces in hand to be fined, with no meld to lay them on."""
    crowded = sevens_and_aces.crowded_ranks(after_take) - after_take.melds.unfinished
    return bool(crowded & sevens_and_aces.surplus(after_take, 2, _PURE_MELD_FROM))


@inline
def should_open(view: View, habits: ForcedHabits) -> int:
    """Return YES if a habit opens from the hand in this turn, NO if one waits, and otherwise FREE."""
    if habits.open_wait == FREE or view.minimum > habits.open_wait_up_to:
        return FREE
    return YES if view.turn > habits.open_wait or _deal_is_closing(view) else NO


@inline
def changes_going_out(habits: ForcedHabits) -> bool:
    """Return whether any habit that `should_go_out` follows is forced."""
    return max(habits.rush_from, habits.milk_from, habits.extra_canastas) != FREE


@outline
def should_go_out(view: View, out: Melds, habits: ForcedHabits) -> int:
    """Return YES if a habit goes out by laying `out`, NO if one stays in, and otherwise FREE."""
    if _deal_is_closing(view) or sevens_and_aces.can_clear_fine(view.after(out)):
        return FREE
    if habits.rush_from != FREE and timing.can_catch_unopened(view, habits.rush_from):
        return YES
    if habits.milk_from != FREE and timing.controls_pile(view, habits.milk_from):
        return NO
    if habits.extra_canastas != FREE:
        spare_canastas = view.after(out).melds.canasta_count - view.rules.canastas_to_go_out
        return YES if spare_canastas >= habits.extra_canastas else NO
    return YES if habits.milk_from == NEVER else FREE


@inline
def _deal_is_closing(view: View) -> bool:
    return timing.deal_is_closing(view, _UNLOAD_STOCK, _UNLOAD_HAND)


# Melding.


@inline
def changes_melds(habits: ForcedHabits) -> bool:
    """Return whether any habit that `melds_by_habit` follows is forced."""
    opening = max(habits.open_cheaply, habits.open_keeping, habits.opening_wilds_from)
    holding = max(habits.hold_pair_from, habits.hold_frozen_from, habits.cap_at_four)
    wilds = max(habits.keep_pure_from, habits.wilds_kept, habits.wild_meld_from)
    return max(opening, holding, wilds) != FREE


@outline
def melds_by_habit(view: View, wanted: Melds, habits: ForcedHabits) -> Melds:
    """Return `wanted`, the cards that the net would lay, changed as little as the habits allow."""
    laid = wanted if view.opened else _opening_by_habit(view, wanted, habits)
    if (not view.opened and not laid) or _deal_is_closing(view):
        return laid
    if view.opened:
        laid = _naturals_by_habit(view, laid, habits)
    if view.hand.wilds:
        laid = _wilds_by_habit(view, laid, habits)
        laid = _wild_meld_by_habit(view, laid, habits)
    return laid


def _opening_by_habit(view: View, wanted: Melds, habits: ForcedHabits) -> Melds:
    """Apply the habits of opening to the cards that the net wants to open with, which may be none."""
    if _deal_is_closing(view):
        return wanted
    laid = wanted
    saves_wilds = view.minimum < habits.opening_wilds_from and not exceptions.is_last_deal(view)
    wild_meld = _wild_meld_to_start(view, habits)
    if wild_meld and not saves_wilds and should_open(view, habits) != NO:
        laid = _if_legal(view, cheapest_opening(view, WILD_PRICE, wild_meld), NOTHING)
    if not laid.wild_meld and wanted and (habits.open_cheaply == YES or (saves_wilds and wanted.cards.wilds)):
        laid = cheapest_opening(view, float(NEVER) if saves_wilds else WILD_PRICE)
    elif not laid:
        laid = wanted
    if habits.open_cheaply == NO and laid:
        laid = _if_legal(view, laid + melding.safe_to_lay(view.after(laid)), laid)
    return laid if view.after(laid).hand.size > habits.open_keeping else NOTHING


@inline
def _naturals_by_habit(view: View, laid: Melds, habits: ForcedHabits) -> Melds:
    """Apply the habits of holding pairs and capping melds, which keep naturals back or else lay them."""
    holds_from = habits.hold_frozen_from if view.frozen else habits.hold_pair_from
    if holds_from != FREE:
        if view.pile.size >= holds_from and not timing.they_may_go_out(view):
            laid = melding.keep_pairs(view, laid, _PAIRS_KEPT)
        else:
            laid = _if_legal(view, laid + melding.safe_to_lay(view.after(laid)), laid)
    if habits.cap_at_four == YES and view.rules.closed_canastas:
        laid = _if_legal(view, melding.cap_at_four(view, laid), laid)
    if habits.cap_at_four == NO and view.rules.closed_canastas:
        more = melding.safe_to_lay(view.after(laid))
        past_four = (view.melds + laid + more).sizes.at_least(5)
        laid = _if_legal(view, laid + more.only(past_four), laid)
    return laid


def _wilds_by_habit(view: View, laid: Melds, habits: ForcedHabits) -> Melds:
    """Apply `keep_pure_from` and `wilds_kept`, which keep wilds back or else finish canastas with them."""
    kept_pure = NO_RANKS
    if habits.keep_pure_from != FREE:
        naturals = Melds.of(laid.naturals)
        kept_pure = melding.live_naturals(view, naturals, habits.keep_pure_from)
        laid = _if_legal(view, laid - laid.only(kept_pure) + naturals.only(kept_pure), laid)
        laid = _if_legal(view, melding.finish_canastas(view, laid, kept_pure), laid)
    if habits.wilds_kept != FREE:
        laid = _if_legal(view, melding.finish_canastas(view, laid, kept_pure, habits.wilds_kept), laid)
    if view.melds.canasta_count >= view.rules.canastas_to_go_out:
        for rank in laid.wilds.kinds:
            if view.after(laid).hand.wilds < habits.wilds_kept:
                laid = _if_legal(view, laid - laid.only(Ranks.of(rank)), laid)
    return laid


def _wild_meld_by_habit(view: View, laid: Melds, habits: ForcedHabits) -> Melds:
    """Apply `wild_meld_from`: start a wild meld with that many wilds in hand, and never with fewer."""
    if habits.wild_meld_from == FREE or not view.rules.wild_melds or view.melds.wild_meld:
        return laid
    other_melds = laid.only(NATURALS)
    if view.hand.wilds < habits.wild_meld_from:
        return _if_legal(view, other_melds, NOTHING if laid.wild_meld else laid)
    wild_meld = _wild_meld_to_start(view, habits)
    if wild_meld and not laid.wild_meld:
        melds_without_wilds = other_melds.only(NATURALS - other_melds.wilds.kinds)
        return _if_legal(view, melds_without_wilds + wild_meld, laid)
    return laid


def _wild_meld_to_start(view: View, habits: ForcedHabits) -> Melds:
    if habits.wild_meld_from == FREE:
        return NOTHING
    return sevens_and_aces.bold_melds(view, NEVER, habits.wild_meld_from).only(Ranks.of(WILD_MELD))


@outline
def _if_legal(view: View, laid: Melds, otherwise: Melds) -> Melds:
    """Return `laid` if it is legal and does not go out, and else `otherwise`."""
    return laid if can_lay(view, laid) and not empties_hand(view.after(laid)) else otherwise


# Discarding.


def discard_lines(rules: Any, values: Mapping[str, Any]) -> list[str]:
    """Return the lines that the habits of discarding stand for. Each habit's points outweigh all the later ones'."""
    lines = (
        _sevens_lines(rules, values["sevens_kept"], values["sevens_in_pile"])
        if rules.pure_sevens_and_aces
        else []
    )
    if (smallest_pile := values["black_three_from"]) != FREE:
        lines.append(f"discard +16 if is_black_three and (pile >= {smallest_pile} or safe_ranks == 0)")
        lines.append("discard -8 if is_black_three")
    if (smallest_pile := values["freeze_at"]) != FREE:
        has_targets = f"(their_melds - (their_wild_meld > 0) >= {_FREEZE_MELDS} or safe_ranks == 0)"
        could_win_pile = f"(hand > {exceptions.SHORT_HAND} or pairs >= 1)"
        freezes = f"pile >= {smallest_pile} and not frozen_for_them and {has_targets} and {could_win_pile}"
        lines += [] if rules.frozen_never else [f"discard +4 if is_wild and {freezes}"]
        # Like club, it may still guard a large pile against a side that has not opened.
        may_guard = f"frozen_for_them and pile >= {smallest_pile}"
        lines.append(f"discard -2 if is_wild and not frozen_for_all and not ({may_guard})")
    return lines


def _sevens_lines(rules: Any, kept: int, most_in_pile: int) -> list[str]:
    lines = []
    if kept != FREE:
        will_meld = f"held >= {_PURE_MELD_FROM} and our_meld == 0 and not is_dead"
        surplus = f"held > {kept if rules.held_pure else NEVER} and not ({will_meld})"
        lines.append(f"discard +256 if (is_seven or is_ace) and {surplus}")
        lines.append(f"discard -128 if (is_seven or is_ace) and held >= 3 and not ({surplus})")
    if most_in_pile == NEVER:
        # A player with no limit throws a useless seven or ace just where a careful one would not.
        is_useless = "(is_seven or is_ace and we_opened) and our_meld == 0 and held < 3"
        lines.append(f"discard +64 if {is_useless} and in_pile >= {_SEVENS_IN_PILE}")
    elif most_in_pile != FREE:
        lines.append(f"discard -64 if (is_seven or is_ace) and in_pile >= {most_in_pile}")
    return lines

"""The habits of a Canasta player as parameters, in players' units. They are `club`'s."""

from collections.abc import Mapping
from typing import Any

from simcore.api import NEVER, Param, Switch


class Habits:
    # Opening
    open_wait = Param(
        0, 0, 8, "Wait so many turns to open from the hand, at a minimum up to open_wait_up_to.", always=NEVER
    )
    open_cheaply = Switch(False, "Open with as few cards as will do, and lay the rest later.")
    open_keeping = Param(0, 0, 8, "Open from the hand only if so many cards remain after the discard.")
    opening_wilds_from = Param(
        0, 0, 200, "Spend wilds to open from the hand from this minimum up.", always=0, never=NEVER
    )
    wild_price = Param(2.0, 0.0, 5.0, "In opening, how many more cards it would lay to save a wild.")

    # The pile
    take_pair_from = Param(
        3, 1, 15, "Take a pile of so many cards with a pair, for a new meld.", always=1, never=NEVER
    )
    take_wild_from = Param(
        6, 1, 20, "Take a pile of so many cards with a natural and a wild.", always=1, never=NEVER
    )
    freeze_at = Param(10, 1, 40, "Freeze a pile of so many cards or more.", always=1, never=NEVER)
    freeze_melds = Param(
        2, 0, 8, "...if the next side has so many melds, or the best discard would feed one."
    )

    # Melding
    hold_pair_from = Param(
        NEVER, 0, 20, "Keep pairs back from an unfrozen pile of this size.", always=0, never=NEVER
    )
    hold_frozen_from = Param(
        0, 0, 20, "Keep pairs back from a frozen pile of this size.", always=0, never=NEVER
    )
    pairs_kept = Param(6, 0, 11, "In how many ranks it keeps a pair back.")
    keep_pure_from = Param(
        NEVER, 4, 6, "Put no wild on so many naturals while the rank is live.", never=NEVER
    )
    wilds_kept = Param(
        0, 0, 3, "Keep so many wilds in hand, even from a canasta that the side can do without."
    )
    wilds_hoarded = Param(
        NEVER, 0, 6, "Lay any wilds beyond so many, even if they finish nothing.", always=NEVER
    )
    unload_stock = Param(8, 0, 30, "Lay everything once the stock has fewer cards than this.")
    unload_hand = Param(2, 0, 10, "...or once an opponent who may go out holds so few.")

    # Going out
    mind_score = Switch(True, "Go out if that seems to win the game, and not if it seems to lose it.")
    extra_canastas = Param(0, 0, 4, "Play on until the side has so many more canastas than it needs.")
    out_lead = Param(
        -NEVER, -1000, 1500, "Go out only if that seems to win the deal by so much.", always=-NEVER
    )
    rush_from = Param(
        120, 0, 200, "Go out at once on unopened opponents who need so much.", always=0, never=NEVER
    )
    milk_from = Param(
        NEVER, 1, 25, "Stay in while in control of a pile of so many cards.", always=1, never=NEVER
    )
    ask_partner = Switch(False, "Ask before going out.")
    permit_below = Param(100, 0, 400, "Say yes while holding fewer points than this.", always=NEVER)

    # Discarding
    black_three_from = Param(
        0, 0, 15, "Save a black three until the pile has so many cards.", always=0, never=NEVER
    )
    discard_low = Param(1.5, -3.0, 5.0, "How much it prefers to throw low cards; 1 is the worth of a pair.")
    fear_melds = Param(2.0, 0.0, 8.0, "How much it avoids ranks that the next side has melded.")
    fear_pairs = Param(3.5, 0.0, 8.0, "How much it avoids ranks that the next player may hold.")
    count_cards = Switch(True, "Remember what was thrown, and what each player picked up.")
    trust_discards = Param(0.5, 0.0, 1.0, "How much safer it thinks a rank that the next player has thrown.")
    dump_below = Param(
        0, 0, 8, "Throw the most dangerous card while the pile has fewer cards than this.", never=0
    )
    bait_from = Param(
        NEVER, 0, 20, "Throw one of three, as bait, on a pile of this size.", always=0, never=NEVER
    )

    # American rules
    wild_meld_from = Param(5, 3, 7, "Start a wild meld with so many wilds.", never=NEVER)
    pure_meld_from = Param(7, 3, 7, "Start a meld of sevens, or of aces with no wild, with so many.")
    sevens_kept = Param(2, 0, 4, "Hold up to so many sevens, and so many aces.", always=NEVER)
    sevens_in_pile = Param(4, 0, 7, "Avoid bringing the pile past so many sevens, or aces.", always=NEVER)
    trap_stock = Param(
        20, 0, 60, "Leave a pile that brings fined sevens or aces, with a stock under this.", never=0
    )
    cap_at_four = Switch(False, "Keep a meld at four cards, so that it can still take the pile.")
    rush_threes = Param(NEVER, 100, 2000, "Hurry when threes worth so much hang on a canasta.", never=NEVER)
    chase_within = Param(0, 0, 5, "Chase a special hand that is within so many cards.", never=0)

    open_wait_up_to = Param(
        50, 0, 200, "The highest opening minimum at which open_wait applies.", always=NEVER
    ).added_later()


def habits_without_effect(rules: Any, values: Mapping[str, Any]) -> dict[str, str]:
    """Return those of a strategy's habits that cannot change a move under these rules, and why not.

    This holds for every built-in strategy that has a parameter of the same name. `rules` is as `view.rules`.
    """
    lowest_minimum = min(list(rules.opening_minimums)[: rules.steps + 1])
    waits_up_to = values.get("open_wait_up_to", NEVER)
    conditions = [
        (
            lowest_minimum > waits_up_to,
            f"it applies only at a minimum of {waits_up_to} or less, and the lowest here is {lowest_minimum} "
            "(open_wait_up_to changes that)",
            ["open_wait"],
        ),
        (
            rules.frozen_always,
            "the pile is always frozen under these rules",
            ["freeze_at", "freeze_melds", "hold_pair_from"],
        ),
        (rules.frozen_never, "the pile is never frozen under these rules", ["hold_frozen_from"]),
        (rules.american_threes, "black threes are never discarded under these rules", ["black_three_from"]),
        (
            rules.players == rules.sides,
            "nobody has a partner under these rules",
            ["ask_partner", "permit_below"],
        ),
        (not rules.wild_melds, "these rules have no meld of wilds", ["wild_meld_from"]),
        (
            not rules.pure_sevens_and_aces,
            "these rules have no fines for sevens and aces",
            ["pure_meld_from", "sevens_kept", "sevens_in_pile", "trap_stock"],
        ),
        (not rules.closed_canastas, "a meld may grow past seven cards under these rules", ["cap_at_four"]),
        (
            not rules.threes_need_canastas,
            "threes need no canasta to score under these rules",
            ["rush_threes"],
        ),
        (not rules.special_hands, "these rules have no special hands", ["chase_within"]),
    ]
    return {name: reason for holds, reason, names in conditions if holds for name in names if name in values}


def rules_of_thumb_without_effect(rules: Any, values: Mapping[str, Any]) -> dict[str, str]:
    """Return `habits_without_effect`, and what also holds for a player that spends a wild only for a purpose.

    `expert` is not such a player: a forced habit also forbids moves that its net might choose for other reasons.
    """
    reasons = {}
    if rules.frozen_never or not rules.discard_wilds:
        reason = "the pile is never frozen" if rules.frozen_never else "a wild may not be discarded"
        reasons["freeze_at"] = reasons["freeze_melds"] = f"{reason} under these rules"
    if rules.frozen_always or not rules.take_with_wild:
        reasons["take_wild_from"] = "a natural and a wild never take the pile under these rules"
    own = {name: reason for name, reason in reasons.items() if name in values}
    return own | habits_without_effect(rules, values)

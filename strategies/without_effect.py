"""Work out which of a built-in strategy's parameters cannot change a move under some rules, and why not.

A strategy names one of these functions as its `WITHOUT_EFFECT`. Commands then warn a user who varies such a
parameter, and would otherwise conclude that the habit makes no difference at the table.
"""

from collections.abc import Mapping
from typing import Any

from simcore.api import NEVER


def habits_without_effect(rules: Any, values: Mapping[str, Any]) -> dict[str, str]:
    """Return the habits that cannot change a move under these rules, each with the reason.

    The reasons hold for every built-in strategy that has a parameter of that name. `rules` is like
    `view.rules`, and `values` holds the strategy's parameter values by name.
    """
    reasons = {}

    def rule_out(*names: str, because: str) -> None:
        reasons.update({name: because for name in names if name in values})

    lowest_minimum = min(list(rules.opening_minimums)[: rules.steps + 1])
    waits_up_to = values.get("open_wait_up_to", NEVER)
    if lowest_minimum > waits_up_to:
        rule_out(
            "open_wait",
            because=f"it applies only at a minimum of {waits_up_to} or less, and the lowest here is "
            f"{lowest_minimum} (open_wait_up_to changes that)",
        )
    if rules.frozen_always:
        always_frozen = "the pile is always frozen under these rules"
        rule_out("freeze_at", "freeze_melds", "hold_pair_from", because=always_frozen)
    if rules.frozen_never:
        rule_out("hold_frozen_from", because="the pile is never frozen under these rules")
    if rules.american_threes:
        rule_out("black_three_from", because="black threes are never discarded under these rules")
    if rules.players == rules.sides:
        rule_out("ask_partner", "permit_below", because="nobody has a partner under these rules")
    if not rules.wild_melds:
        rule_out("wild_meld_from", because="these rules have no meld of wilds")
    if not rules.pure_sevens_and_aces:
        no_fines = "these rules have no fines for sevens and aces"
        rule_out("pure_meld_from", "sevens_kept", "sevens_in_pile", "trap_stock", because=no_fines)
    if not rules.closed_canastas:
        rule_out("cap_at_four", because="a meld may grow past seven cards under these rules")
    if not rules.threes_need_canastas:
        rule_out("rush_threes", because="threes need no canasta to score under these rules")
    if not rules.special_hands:
        rule_out("chase_within", because="these rules have no special hands")
    if rules.must_ask and rules.players > rules.sides:
        rule_out("ask_partner", because="a player must always ask under these rules")
    if not rules.hand_and_foot:
        of_hand_and_foot = ("foot_wilds", "hurry_within", "spare_clean", "threes_taken")
        rule_out(*of_hand_and_foot, because="it is a habit of Hand and Foot")
    return reasons


def rules_of_thumb_without_effect(rules: Any, values: Mapping[str, Any]) -> dict[str, str]:
    """Return `habits_without_effect`, and the further habits that are idle in a rule-of-thumb player.

    Such a player discards a wild only to freeze the pile, and takes the pile with a wild only for want of a
    pair. `expert` may do either for other reasons, so a habit that forbids it still changes its play.
    """
    reasons = {}
    if rules.frozen_never or not rules.discard_wilds:
        reason = "the pile is never frozen" if rules.frozen_never else "a wild may not be discarded"
        reasons["freeze_at"] = reasons["freeze_melds"] = f"{reason} under these rules"
    if rules.frozen_always or not rules.take_with_wild:
        reasons["take_wild_from"] = "a natural and a wild never take the pile under these rules"
    if rules.hand_and_foot:
        of_canasta = ("open_cheaply", "open_keeping", "keep_pure_from", "cap_at_four")
        reasons |= dict.fromkeys(of_canasta, "it is a habit of Canasta, and not of Hand and Foot")
    declared = {name: reason for name, reason in reasons.items() if name in values}
    return declared | habits_without_effect(rules, values)

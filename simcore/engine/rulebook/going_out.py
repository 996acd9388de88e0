"""Going out."""

from simcore.cards.kinds import BLACK_THREE
from simcore.cards.melds import THE_WILD_MELD, Melds
from simcore.cards.packed import NO_RANKS, Ranks
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.rulebook.melding import pure_melds
from simcore.engine.table_rules import TableRules
from simcore.engine.view import View
from simcore.jit import inline


def judge_right_to_go_out(view: View) -> Fault:
    """Whether the melds in view let the player go out in this turn, whatever he still holds."""
    rules, melds = view.rules, view.melds
    if len(melds.canastas) < rules.canastas_to_go_out:
        return fault(Reason.TOO_FEW_CANASTAS, NO_RANKS, len(melds.canastas))
    if len(melds.natural_canastas) < rules.natural_canastas_to_go_out:
        return fault(Reason.TOO_FEW_NATURAL_CANASTAS, NO_RANKS, len(melds.natural_canastas))
    if not rules.out_after_black_three and view.top == BLACK_THREE:
        return fault(Reason.OUT_AFTER_BLACK_THREE)
    if rules.unfinished_bars_out and barring_melds(rules, melds):
        return fault(Reason.UNFINISHED_MELD, barring_melds(rules, melds))
    if view.refused:
        return fault(Reason.PARTNER_SAID_NO)
    return LEGAL


@inline
def barring_melds(rules: TableRules, melds: Melds) -> Ranks:
    """The unfinished melds that keep the side from going out."""
    return melds.unfinished & (pure_melds(melds) | THE_WILD_MELD) & rules.unfinished_bars_out


def is_concealed(view: View) -> bool:
    """Whether going out, with all that has been laid in view, would be concealed."""
    if view.rules.concealed == 0 or view.has_melded:
        return False
    if not view.rules.concealed_needs_own_canasta:
        return True
    earlier = view.earlier_melds
    laid = view.melds - earlier
    added = bool(laid.ranks & earlier.ranks) or (laid.wild_meld > 0 and earlier.wild_meld > 0)
    return not added and bool(laid.canastas)

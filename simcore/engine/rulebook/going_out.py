"""The rules of going out.

A player goes out by emptying his hand. He may do so only if:

- his side has `canastas_to_go_out` canastas, those finished in this turn included, and
  `natural_canastas_to_go_out` of them are natural. If it needs none, it must still have a meld other than
  black threes;
- the turn did not begin with a black three on top of the pile, unless `out_after_black_three` allows that;
- his side has no unfinished meld of a sort named in `unfinished_bars_out`: of sevens, of aces with no wild,
  or of wilds;
- he has not asked his partner and been told no.

Going out is concealed when `concealed` is above 0 and the player laid nothing in earlier turns of the deal.
With `concealed_needs_own_canasta`, he must also add nothing to melds that were on the table before this turn,
and one of the melds that he lays must be a canasta.

With `talon_opener_may_empty`, a player whose opening earns a talon may lay all his cards but one and discard that
one. If the first three conditions hold, he goes out. Otherwise he stays in, with no cards until his next turn.

The rules on how the last card leaves the hand are in `legality`.
"""

from simcore.cards.kinds import BLACK_THREE
from simcore.cards.melds import THE_WILD_MELD, Melds
from simcore.cards.packed import NO_RANKS, Ranks
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.rulebook.melding import pure_melds
from simcore.engine.rulebook.talons import earns_talon
from simcore.engine.table_rules import TableRules
from simcore.engine.view import View
from simcore.jit import cold, inline


def judge_right_to_go_out(view: View) -> Fault:
    """Judge whether the melds in `view` let the player go out in this turn, whatever he still holds."""
    problem = _judge_table_for_going_out(view)
    if not problem and view.refused:
        return fault(Reason.PARTNER_SAID_NO)
    return problem


@inline
def goes_out(view: View) -> bool:
    """Return whether a legal turn goes out. `view` is from just before its discard."""
    return empties_hand(view) and not empties_for_talon(view)


@inline
def empties_hand(view: View) -> bool:
    """Return whether the turn leaves the player no card, and so no choice of discard. It need not go out."""
    return view.hand.size <= 1


@inline
def empties_for_talon(view: View) -> bool:
    """Return whether the player holds one card, and would stay in on discarding it because a talon is due."""
    return view.rules.talon_opener_may_empty and _empties_for_talon(view)


@cold
def _empties_for_talon(view: View) -> bool:
    opens = view.opened and not view.earlier_melds
    if view.hand.size != 1 or not opens:
        return False
    is_talon_due = earns_talon(view.rules, view.openings, view.took, view.stock)
    return is_talon_due and bool(_judge_table_for_going_out(view))


def _judge_table_for_going_out(view: View) -> Fault:
    """Judge every condition for going out but the partner's answer."""
    rules, melds = view.rules, view.melds
    if len(melds.canastas) < rules.canastas_to_go_out:
        return fault(Reason.TOO_FEW_CANASTAS, NO_RANKS, len(melds.canastas))
    if not melds.ranks and not melds.wild_meld:
        return fault(Reason.OUT_WITHOUT_MELD)
    if len(melds.natural_canastas) < rules.natural_canastas_to_go_out:
        return fault(Reason.TOO_FEW_NATURAL_CANASTAS, NO_RANKS, len(melds.natural_canastas))
    if not rules.out_after_black_three and view.top == BLACK_THREE:
        return fault(Reason.OUT_AFTER_BLACK_THREE)
    if rules.unfinished_bars_out and barring_melds(rules, melds):
        return fault(Reason.UNFINISHED_MELD, barring_melds(rules, melds))
    return LEGAL


@inline
def barring_melds(rules: TableRules, melds: Melds) -> Ranks:
    """Return the ranks of the unfinished melds that keep the side from going out."""
    return melds.unfinished & (pure_melds(melds) | THE_WILD_MELD) & rules.unfinished_bars_out


def is_concealed(view: View) -> bool:
    """Return whether going out would be concealed. `view` must include all the cards laid in this turn."""
    if view.rules.concealed == 0 or view.has_melded:
        return False
    if not view.rules.concealed_needs_own_canasta:
        return True
    earlier = view.earlier_melds
    laid = view.melds - earlier
    adds_to_earlier = bool(laid.ranks & earlier.ranks) or (laid.wild_meld > 0 and earlier.wild_meld > 0)
    return not adds_to_earlier and bool(laid.canastas)

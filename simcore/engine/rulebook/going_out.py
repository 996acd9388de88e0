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

In Hand and Foot, a player whose foot is down may always empty his hand, and never goes out by it. The side also needs
`mixed_canastas_to_go_out` mixed canastas and `wild_canastas_to_go_out` wild ones. With `partner_in_foot`, its other
players must have picked up their feet. With `must_ask`, one who has a partner needs a yes.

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
    if view.rules.hand_and_foot:
        return empties_hand(view) and not view.foot_is_down
    return empties_hand(view) and not empties_for_talon(view)


@inline
def walks(view: View) -> bool:
    """Return whether the player has laid every card of the hand, and so picks up the foot and plays on."""
    return view.foot_is_down and not view.hand


@inline
def empties_hand(view: View) -> bool:
    """Return whether the turn leaves the player no card, and so no choice of discard. It need not go out."""
    return not view.hand._has_two_or_more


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
    if melds.canasta_count < rules.canastas_to_go_out:
        return fault(Reason.TOO_FEW_CANASTAS, NO_RANKS, melds.canasta_count)
    if not view.rules.hand_and_foot and not melds.ranks and not melds.wild_meld:
        return fault(Reason.OUT_WITHOUT_MELD)
    if melds.natural_canasta_count < rules.natural_canastas_to_go_out:
        return fault(Reason.TOO_FEW_NATURAL_CANASTAS, NO_RANKS, melds.natural_canasta_count)
    if rules.hand_and_foot:
        return _judge_further_needs(view)
    if not rules.out_after_black_three and view.top == BLACK_THREE:
        return fault(Reason.OUT_AFTER_BLACK_THREE)
    if rules.unfinished_bars_out and barring_melds(rules, melds):
        return fault(Reason.UNFINISHED_MELD, barring_melds(rules, melds))
    return LEGAL


@inline
def _judge_further_needs(view: View) -> Fault:
    """Judge the conditions that only Hand and Foot has."""
    rules, melds = view.rules, view.melds
    if melds.mixed_canasta_count < rules.mixed_canastas_to_go_out:
        return fault(Reason.TOO_FEW_MIXED_CANASTAS, NO_RANKS, melds.mixed_canasta_count)
    if melds.wild_canasta_count < rules.wild_canastas_to_go_out:
        return fault(Reason.TOO_FEW_WILD_CANASTAS, NO_RANKS, melds.wild_canasta_count)
    if rules.partner_in_foot:
        for seat in range(view.side, rules.players, rules.sides):
            if seat != view.seat and view.foot_size(seat):
                return fault(Reason.PARTNER_NOT_IN_FOOT)
    return LEGAL


def canastas_lacking(rules: TableRules, melds: Melds) -> int:
    """Return how many more canastas a side needs to go out, given the sorts that the rules ask for."""
    of_a_sort = max(rules.natural_canastas_to_go_out - melds.natural_canasta_count, 0)
    if rules.hand_and_foot:
        of_a_sort += max(rules.mixed_canastas_to_go_out - melds.mixed_canasta_count, 0)
        of_a_sort += max(rules.wild_canastas_to_go_out - melds.wild_canasta_count, 0)
    return max(rules.canastas_to_go_out - melds.canasta_count, of_a_sort)


def judge_answer(rules: TableRules, answer: int, went_out: bool, foot_is_down: bool) -> Fault:
    """Judge the partner's answer in a finished turn of Hand and Foot: 1 for yes, -1 for no, or 0 if there was none."""
    has_partner = rules.players > rules.sides
    if answer and (foot_is_down or not has_partner):
        return fault(Reason.COULD_NOT_ASK)
    if went_out and answer < 0:
        return fault(Reason.PARTNER_SAID_NO)
    if went_out and not answer and has_partner and rules.must_ask:
        return fault(Reason.MUST_ASK)
    return fault(Reason.STAYED_AFTER_YES) if answer > 0 and not went_out else LEGAL


@inline
def barring_melds(rules: TableRules, melds: Melds) -> Ranks:
    """Return the ranks of the unfinished melds that keep the side from going out."""
    return melds.unfinished & (pure_melds(melds) | THE_WILD_MELD) & rules.unfinished_bars_out


def is_concealed(view: View) -> bool:
    """Return whether going out would be concealed. `view` must include all the cards laid in this turn."""
    if view.rules.hand_and_foot or view.rules.concealed == 0 or view.has_melded:
        return False
    if not view.rules.concealed_needs_own_canasta:
        return True
    earlier = view.earlier_melds
    laid = view.melds - earlier
    adds_to_earlier = bool(laid.ranks & earlier.ranks) or (laid.wild_meld > 0 and earlier.wild_meld > 0)
    return not adds_to_earlier and bool(laid.canastas)

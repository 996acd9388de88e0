"""The special hands of American Canasta."""

from simcore.cards.kinds import JOKER, TWO
from simcore.cards.packed import NATURALS, THREES, Cards
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.table_rules import SEVENS_AND_ACES, TableRules
from simcore.engine.view import View

SPECIAL_HAND_SIZE = 14


def special_value(rules: TableRules, hand: Cards) -> int:
    """What these cards score as a special hand; 0 if they are none."""
    if hand.size != SPECIAL_HAND_SIZE:
        return 0
    twos, jokers, pairs = hand.count(TWO), hand.count(JOKER), hand.exactly(2)
    if hand.exactly(1) == NATURALS and twos == 1 and jokers == 1 and hand.only(THREES):
        return rules.straight
    if len(pairs) == 7:
        return rules.pairs
    if len(pairs) == 6 and not SEVENS_AND_ACES - pairs:
        return rules.wild_pairs if twos == 2 or (jokers == 2 and rules.wild_pairs_with_jokers) else 0
    if rules.garbage_with_wilds:
        return rules.garbage if len(hand.exactly(3)) == 4 and (twos == 2 or jokers == 2) else 0
    return rules.garbage if len(hand.exactly(4)) == 2 and len(hand.exactly(3)) == 2 else 0


def judge_special(view: View) -> Fault:
    """Showing the hand, as it is after drawing from the stock."""
    if view.opened:
        return fault(Reason.SPECIAL_AFTER_OPENING)
    return LEGAL if special_value(view.rules, view.hand) else fault(Reason.NOT_SPECIAL)


def may_keep_three(view: View) -> bool:
    """Whether the player may choose to keep a three in this turn, toward a straight."""
    return view.rules.american_threes and view.rules.straight > 0 and not view.opened


def is_keeping_three(view: View) -> bool:
    """Whether the player, his other threes being tabled, has kept one."""
    return may_keep_three(view) and bool(view.hand.only(view.rules.bonus_threes))

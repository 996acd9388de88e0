"""The rules of the special hands of American Canasta.

A player whose side has not opened and who holds exactly 14 cards after drawing from the stock may show one of
these, if its value is above 0. The deal ends, and his side scores that value and nothing else.

- `straight`: one each of the eleven natural ranks, a two, a three and a joker.
- `pairs`: two each of seven natural ranks.
- `wild_pairs`: two twos, two sevens, two aces, and two each of four other natural ranks. With
  `wild_pairs_with_jokers`, two jokers may stand in place of the two twos.
- `garbage`: naturals of four ranks in the shape 4-4-3-3; or, with `garbage_shape = 3-3-3-3-2`, four triples
  with two twos or two jokers.

A straight needs a three. So with `threes = american` and `straight` above 0, a player whose side has not
opened may choose to keep one three in his hand instead of tabling it.
"""

from simcore.cards.kinds import JOKER, TWO
from simcore.cards.packed import NATURALS, THREES, Cards
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.table_rules import SEVENS_AND_ACES, TableRules
from simcore.engine.view import View

SPECIAL_HAND_SIZE = 14


def special_value(rules: TableRules, hand: Cards) -> int:
    """Return what these cards score as a special hand, or 0 if they are not one."""
    if hand.size != SPECIAL_HAND_SIZE:
        return 0
    twos = hand.count(TWO)
    jokers = hand.count(JOKER)
    pairs = hand.exactly(2)
    if hand.exactly(1) == NATURALS and twos == 1 and jokers == 1 and hand.only(THREES):
        return rules.straight
    if len(pairs) == 7:
        return rules.pairs
    if len(pairs) == 6 and not (SEVENS_AND_ACES - pairs):
        has_wild_pair = twos == 2 or (jokers == 2 and rules.wild_pairs_with_jokers)
        return rules.wild_pairs if has_wild_pair else 0
    if rules.garbage_with_wilds:
        is_garbage = len(hand.exactly(3)) == 4 and (twos == 2 or jokers == 2)
    else:
        is_garbage = len(hand.exactly(4)) == 2 and len(hand.exactly(3)) == 2
    return rules.garbage if is_garbage else 0


def judge_special(view: View) -> Fault:
    """Judge showing the hand as a special hand. `view` is from after the draw from the stock."""
    if view.opened:
        return fault(Reason.SPECIAL_AFTER_OPENING)
    return LEGAL if special_value(view.rules, view.hand) else fault(Reason.NOT_SPECIAL)


def may_keep_three(view: View) -> bool:
    """Return whether the player may choose to keep a three in this turn, toward a straight."""
    return view.rules.american_threes and view.rules.straight > 0 and not view.opened


def is_keeping_three(view: View) -> bool:
    """Return whether the player has kept a three. `view` is from after his other threes were tabled."""
    return may_keep_three(view) and bool(view.hand.only(view.rules.bonus_threes))

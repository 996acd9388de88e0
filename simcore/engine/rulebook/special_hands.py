"""The rules of the special hands of American Canasta.

A player whose side has not opened and who holds exactly 14 cards after drawing from the stock may show one of
these, if its value is above 0. The deal ends, and his side scores that value and nothing else. With
`special_after_partner_opens`, so may a player in his first turn after a partner opened.

- `straight`: one each of the eleven natural ranks, a two, a three and a joker.
- `pairs`: two each of seven natural ranks.
- `wild_pairs`: two twos, two sevens, two aces, and two each of four other natural ranks. With
  `wild_pairs_with_jokers`, two jokers may stand in place of the two twos.
- `garbage`: naturals of four ranks in the shape 4-4-3-3; or, with `garbage_shape = 3-3-3-3-2`, four triples
  with two twos or two jokers.
- `more_specials`: cards that divide into an entry's groups, so that no two groups hold the same kind of card.

A hand scores the highest value that it fits. If `special_wins` is above 0, a hand that is worth that much or more
also wins the game at once, whatever the totals.

A straight needs a three. So with `threes = american` and `straight` above 0, a player who may
show a special hand may choose to keep one three in his hand instead of tabling it.
"""

from simcore.cards.kinds import JOKER, TWO
from simcore.cards.packed import NATURALS, NO_CARDS, THREES, WILDS, Cards
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.special_patterns import SpecialPattern
from simcore.engine.table_rules import SEVENS_AND_ACES, TableRules
from simcore.engine.view import View
from simcore.jit import inline, outline
from simcore.rules.options.special_entries import SPECIAL_HAND_SIZE


def special_value(rules: TableRules, hand: Cards) -> int:
    """Return what these cards score as a special hand, or 0 if they are not one."""
    if hand.size != SPECIAL_HAND_SIZE:
        return 0
    value = _standard_value(rules, hand)
    return max(value, _best_pattern_value(rules, hand)) if rules.special_pattern_count else value


@inline
def wins_outright(rules: TableRules, value: int) -> bool:
    """Return whether showing a special hand of this value wins the game at once."""
    return rules.special_hands and 0 < rules.special_wins <= value


@inline
def _standard_value(rules: TableRules, hand: Cards) -> int:
    """Return what 14 cards score as one of the four hands that have options of their own."""
    singles = hand.exactly(1)
    if singles and singles != NATURALS:  # This rules out nearly every hand.
        return 0
    twos = hand.count(TWO)
    jokers = hand.count(JOKER)
    pairs = hand.exactly(2)
    if singles and twos == 1 and jokers == 1 and hand.only(THREES):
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


@outline
def _best_pattern_value(rules: TableRules, hand: Cards) -> int:
    """Return the most that 14 cards score as a hand of `more_specials`."""
    natural_sizes = _group_sizes(hand.only(NATURALS))
    best = 0
    for index in range(rules.special_pattern_count):
        pattern = rules.special_patterns[index]
        if pattern.points > best and _fits(hand, natural_sizes, pattern):
            best = pattern.points
    return best


@inline
def _group_sizes(cards: Cards) -> Cards:
    """Return the number of cards of each kind that there is, as a `SpecialPattern` lists sizes."""
    sizes = NO_CARDS
    for card in cards.kinds:
        sizes += Cards.of(cards.count(card))
    return sizes


@inline
def _fits(hand: Cards, natural_sizes: Cards, pattern: SpecialPattern) -> bool:
    """Return whether a hand, with natural ranks of these sizes, divides into the pattern's groups."""
    named = pattern.named_cards
    if hand.only(named.kinds | THREES) != named:
        return False
    sizes = natural_sizes - _group_sizes(named.only(NATURALS))
    if not sizes.holds(pattern.natural_groups):
        return False
    # The naturals that are left must go in groups that take either naturals or wilds, and wilds in the rest.
    sizes -= pattern.natural_groups
    if not pattern.either_groups.holds(sizes):
        return False
    like_wild_groups = pattern.like_wild_groups + pattern.either_groups - sizes
    wilds = (hand - named).only(WILDS)
    if like_wild_groups + pattern.any_wild_groups == _group_sizes(wilds):
        return True
    # Twos and jokers may also share a group, if it is the only one for wilds.
    return not like_wild_groups and pattern.any_wild_groups == Cards.of(wilds.size)


@inline
def may_play_special(view: View) -> bool:
    """Return whether the state of the player's side still lets him show a special hand in this turn."""
    return not view.opened or (view.rules.special_after_partner_opens and view.partner_just_opened)


def judge_special(view: View) -> Fault:
    """Judge showing the hand as a special hand. `view` is from after the draw from the stock."""
    if not may_play_special(view):
        return fault(Reason.SPECIAL_AFTER_OPENING)
    return LEGAL if special_value(view.rules, view.hand) else fault(Reason.NOT_SPECIAL)


def may_keep_three(view: View) -> bool:
    """Return whether the player may choose to keep a three in this turn, toward a straight."""
    return view.rules.american_threes and view.rules.straight > 0 and may_play_special(view)


def is_keeping_three(view: View) -> bool:
    """Return whether the player has kept a three. `view` is from after his other threes were tabled."""
    return may_keep_three(view) and bool(view.hand.only(view.rules.bonus_threes))

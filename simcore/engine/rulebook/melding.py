"""What makes a meld, and what may be laid in one step."""

from simcore.cards.kinds import ACE, BLACK_THREE, CANASTA_SIZE, RED_THREE, SEVEN
from simcore.cards.melds import THE_WILD_MELD, Melds
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, THREES, Cards, Ranks
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.table_rules import TableRules
from simcore.engine.view import View
from simcore.jit import inline

BLACK_THREES = Ranks.of(BLACK_THREE)


@inline
def judge_held(hand: Cards, laid: Melds) -> Fault:
    if not hand.holds(laid.cards):
        return fault(Reason.NOT_HELD, laid.cards.without(hand).kinds)
    return LEGAL


@inline
def judge_step(view: View, laid: Melds) -> Fault:
    """Cards laid together. Every meld must be legal afterwards; the opening and going out are not judged."""
    rules, after = view.rules, view.melds + laid
    if laid != Melds.of(laid.naturals):
        wrong = _judge_wilds(view, laid)
        if wrong:
            return wrong
    too_few = laid.sizes.only(NATURALS - after.sizes.at_least(3))
    if too_few:
        return fault(Reason.TOO_FEW_CARDS, too_few.kinds)
    if rules.closed_canastas and after.sizes.at_least(CANASTA_SIZE + 1):
        return fault(Reason.PAST_SEVEN, after.sizes.at_least(CANASTA_SIZE + 1))
    if laid.sizes.only(view.closed_ranks):
        return fault(Reason.RANK_CLOSED, laid.ranks & view.closed_ranks)
    if laid.cards.only(THREES):
        if RED_THREE in laid.cards:
            return fault(Reason.RED_THREE_LAID)
        if not rules.black_threes_meld:
            return fault(Reason.BLACK_THREES_NEVER)
        if laid.naturals.count(BLACK_THREE) < 3:
            return fault(Reason.TOO_FEW_CARDS, BLACK_THREES)
    return LEGAL


def _judge_wilds(view: View, laid: Melds) -> Fault:
    rules, after = view.rules, view.melds + laid
    if not laid.is_sound:
        return fault(Reason.NOT_A_MELD)
    if laid.wilds_on_black_threes:
        return fault(Reason.BLACK_THREES_WITH_WILDS)
    # The new wilds are counted by themselves first, since a dozen of them could overflow the sum.
    crowded = laid.wilds.at_least(4)
    if not crowded:
        crowded = after.wilds.at_least(rules.max_wilds + 1)
    if crowded:
        return fault(Reason.TOO_MANY_WILDS, crowded)
    given = laid.wilds.kinds
    if given - after.naturals.at_least(2):
        return fault(Reason.TOO_FEW_NATURALS, given - after.naturals.at_least(2))
    if not rules.wilds_may_outnumber and after.wilds.without(after.naturals):
        return fault(Reason.WILDS_OUTNUMBER, after.wilds.without(after.naturals).kinds)
    if laid.wild_meld:
        if not rules.wild_melds:
            return fault(Reason.NO_WILD_MELDS)
        if after.wild_meld < 3:
            return fault(Reason.TOO_FEW_CARDS, THE_WILD_MELD)
        if rules.closed_canastas and after.wild_meld > CANASTA_SIZE:
            return fault(Reason.PAST_SEVEN, THE_WILD_MELD)
    if given and _wild_meld_comes_first(view, after):
        return fault(Reason.WILD_MELD_FIRST, given)
    if given & _pure_ranks(view):
        return fault(Reason.MUST_STAY_PURE, given & _pure_ranks(view))
    if rules.naturals_before_wild > 2 and given - _ready_for_wilds(view, after):
        return fault(Reason.WILD_TOO_SOON, given - _ready_for_wilds(view, after))
    return LEGAL


@inline
def _wild_meld_comes_first(view: View, after: Melds) -> bool:
    return view.rules.wild_meld_first and view.melds.wild_meld > 0 and after.wild_meld < CANASTA_SIZE


@inline
def _pure_ranks(view: View) -> Ranks:
    """Sevens; and aces, unless this step opens or they already hold a wild."""
    if not view.rules.pure_sevens_and_aces:
        return NO_RANKS
    aces_are_pure = view.opened and ACE not in view.melds.wilds
    return Ranks.of(SEVEN) | (Ranks.of(ACE) if aces_are_pure else NO_RANKS)


@inline
def _ready_for_wilds(view: View, after: Melds) -> Ranks:
    return after.naturals.at_least(view.rules.naturals_before_wild if view.opened else 2)


@inline
def wild_room(view: View, laid: Melds) -> Cards:
    """How many more wilds each meld of naturals could take in the step that lays `laid`.

    `wild_room(view, laid).count(KING)` is a number, and `.kinds` are the melds with any room.
    """
    rules, after = view.rules, view.melds + laid
    if _wild_meld_comes_first(view, after):
        return NO_CARDS
    ranks = _ready_for_wilds(view, after) - _pure_ranks(view) - view.closed_ranks
    most = Cards.each(ranks, rules.max_wilds)
    if not rules.wilds_may_outnumber:
        most = most.common(after.naturals)
    if rules.closed_canastas:
        most = most.common(Cards.each(ranks, CANASTA_SIZE).without(after.naturals))
    return most.without(after.wilds)


@inline
def layable(view: View) -> Melds:
    """Every natural in the hand that can be laid with no wild: on a meld, or as a set of three or more."""
    cards = view.hand.only((view.hand.at_least(3) | view.melds.naturals.at_least(1)) - view.closed_ranks)
    if view.rules.closed_canastas:
        cards = cards.common(Cards.each(NATURALS, CANASTA_SIZE).without(view.melds.sizes))
    return Melds.of(cards)


@inline
def pure_melds(melds: Melds) -> Ranks:
    """The melds of sevens, and of aces with no wild."""
    return melds.ranks & (Ranks.of(SEVEN) | (Ranks.of(ACE) - melds.wilds.kinds))


@inline
def fined_melds(rules: TableRules, melds: Melds) -> Ranks:
    """The unfinished melds for which the side would be fined, were the deal to end now."""
    fined = pure_melds(melds) if rules.pure_sevens_and_aces and rules.unfinished_pure else NO_RANKS
    return (fined | (THE_WILD_MELD if rules.unfinished_wild else NO_RANKS)) & melds.unfinished

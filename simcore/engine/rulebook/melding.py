"""The rules of melds.

A side has at most one meld a rank. A meld is three or more cards: at least two naturals of one rank, and
wilds. Seven or more cards are a canasta. A *step* is a batch of cards laid together: those laid to take the
pile, or those laid afterwards. Every meld must be legal after each step.

- A meld of naturals holds at most `max_wilds` wilds; without `wilds_may_outnumber`, no more than its
  naturals. A `wild_ratio` can ask for more naturals still.
- Without `wilds_on_canastas`, a step adds no wild to a meld of naturals that was a canasta before it.
- With `closed_canastas`, no meld may pass seven cards. With `repeat_ranks` too, a side may then start another meld of
  that rank, even in the same step.
- With `wild_melds`, three or more wilds form a meld of their own. With `wild_meld_first`, a step puts no wild
  elsewhere if that meld is unfinished both before and after it.
- With `pure_sevens_and_aces`, sevens never take a wild. Aces take one only in the opening step, or later if
  they already hold one.
- After the opening step, a wild goes only into a meld that then has `naturals_before_wild` naturals.
- With `canasta_closes_rank`, nothing may be laid in a rank in which another side has a canasta.
- Three or more black threes, never with wilds, form a meld unless `black_threes = never`.
"""

from simcore.cards.kinds import ACE, BLACK_THREE, CANASTA_SIZE, RED_THREE, SEVEN
from simcore.cards.melds import THE_WILD_MELD, Melds
from simcore.cards.packed import NATURALS, NO_CARDS, NO_RANKS, THREES, Cards, Ranks
from simcore.cards.repeats import overflowing, split_layer, with_canastas_shelved
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.table_rules import TableRules
from simcore.engine.view import View
from simcore.jit import cold, inline

MIN_MELD_SIZE = 3
MIN_NATURALS = 2
MOST_WILDS = 3
"""The most wilds that any rules allow in a meld of naturals."""
_BLACK_THREES = Ranks.of(BLACK_THREE)


@inline
def judge_held(hand: Cards, laid: Melds) -> Fault:
    """Judge whether the hand holds all the cards laid."""
    if not hand.holds(laid.cards):
        return fault(Reason.NOT_HELD, laid.cards.without(hand).kinds)
    return LEGAL


@inline
def judge_step(view: View, laid: Melds) -> Fault:
    """Judge whether every meld is legal once these cards are laid. Opening and going out are not judged."""
    if view.rules.hand_and_foot and view.rules.shelves_canastas and overflowing(view.melds, laid):
        return _judge_layers(view, laid)
    return _judge_layer(view, laid)


@cold
def _judge_layers(view: View, laid: Melds) -> Fault:
    """Judge a step that finishes a meld and goes on into the next of its rank."""
    if not laid.is_sound:
        return fault(Reason.NOT_A_MELD)
    while laid:
        layer, laid = split_layer(view.melds, laid)
        problem = _judge_layer(view, layer)
        if problem:
            return problem
        view = View(view._table, view.hand, with_canastas_shelved(view.melds + layer), view.took)
    return LEGAL


@inline
def _judge_layer(view: View, laid: Melds) -> Fault:
    """Judge cards that go to one meld of each rank."""
    rules = view.rules
    after = view.melds + laid
    involves_wilds = laid != Melds.of(laid.naturals)
    if involves_wilds:
        problem = _judge_wilds(view, laid)
        if problem:
            return problem
    too_small = laid.sizes.only(NATURALS - after.sizes.at_least(MIN_MELD_SIZE))
    if too_small:
        return fault(Reason.TOO_FEW_CARDS, too_small.kinds)
    if rules.closed_canastas and after.sizes.at_least(CANASTA_SIZE + 1):
        return fault(Reason.PAST_SEVEN, after.sizes.at_least(CANASTA_SIZE + 1))
    if laid.sizes.only(view.closed_ranks):
        return fault(Reason.RANK_CLOSED, laid.ranks & view.closed_ranks)
    if laid.cards.only(THREES):
        if RED_THREE in laid.cards:
            return fault(Reason.RED_THREE_LAID)
        if not rules.black_threes_meld:
            return fault(Reason.BLACK_THREES_NEVER)
        if laid.naturals.count(BLACK_THREE) < MIN_MELD_SIZE:
            return fault(Reason.TOO_FEW_CARDS, _BLACK_THREES)
    return LEGAL


def _judge_wilds(view: View, laid: Melds) -> Fault:
    """Judge the places of the wilds in a step."""
    rules = view.rules
    after = view.melds + laid
    if not laid.is_sound:
        return fault(Reason.NOT_A_MELD)
    if laid.wilds_on_black_threes:
        return fault(Reason.BLACK_THREES_WITH_WILDS)

    # The new wilds are counted by themselves first, since a dozen could overflow a count in `after`.
    over_limit = laid.wilds.at_least(MOST_WILDS + 1)
    if not over_limit:
        over_limit = after.wilds.at_least(rules.max_wilds + 1)
    if over_limit:
        return fault(Reason.TOO_MANY_WILDS, over_limit)
    getting_wilds = laid.wilds.kinds
    short_of_naturals = getting_wilds - after.naturals.at_least(MIN_NATURALS)
    if short_of_naturals:
        return fault(Reason.TOO_FEW_NATURALS, short_of_naturals)
    if not rules.wilds_may_outnumber:
        excess_wilds = after.wilds.without(_wilds_by_ratio(rules, after.naturals))
        if excess_wilds:
            return fault(Reason.WILDS_OUTNUMBER, excess_wilds.kinds)
    if not rules.wilds_on_canastas and getting_wilds & view.melds.sizes.at_least(CANASTA_SIZE):
        return fault(Reason.WILD_ON_CANASTA, getting_wilds & view.melds.canastas)

    if laid.wild_meld:
        if not rules.wild_melds:
            return fault(Reason.NO_WILD_MELDS)
        if after.wild_meld < MIN_MELD_SIZE:
            return fault(Reason.TOO_FEW_CARDS, THE_WILD_MELD)
        if rules.closed_canastas and after.wild_meld > CANASTA_SIZE:
            return fault(Reason.PAST_SEVEN, THE_WILD_MELD)

    if getting_wilds and _wild_meld_comes_first(view, after):
        return fault(Reason.WILD_MELD_FIRST, getting_wilds)
    must_stay_pure = getting_wilds & _pure_ranks(view)
    if must_stay_pure:
        return fault(Reason.MUST_STAY_PURE, must_stay_pure)
    if rules.naturals_before_wild > MIN_NATURALS:
        too_soon = getting_wilds - _ready_for_wilds(view, after)
        if too_soon:
            return fault(Reason.WILD_TOO_SOON, too_soon)
    return LEGAL


@inline
def _wilds_by_ratio(rules: TableRules, naturals: Cards) -> Cards:
    """Return how many wilds `wild_ratio` lets each meld hold beside these naturals."""
    first = Cards.each(naturals.at_least(MIN_NATURALS))
    second = Cards.each(naturals.at_least(rules.naturals_for_two_wilds))
    third = Cards.each(naturals.at_least(rules.naturals_for_three_wilds))
    return first + second + third


@inline
def _wild_meld_comes_first(view: View, after: Melds) -> bool:
    """Return whether all wilds must go to the wild meld, in the step that leaves the melds `after`."""
    return view.rules.wild_meld_first and view.melds.wild_meld > 0 and after.wild_meld < CANASTA_SIZE


@inline
def _pure_ranks(view: View) -> Ranks:
    """Return the ranks that `pure_sevens_and_aces` bars from taking a wild in this step."""
    if not view.rules.pure_sevens_and_aces:
        return NO_RANKS
    aces_are_pure = view.opened and ACE not in view.melds.wilds
    return Ranks.of(SEVEN) | (Ranks.of(ACE) if aces_are_pure else NO_RANKS)


@inline
def _ready_for_wilds(view: View, after: Melds) -> Ranks:
    """Return the ranks of the melds in `after` that have enough naturals to take a wild."""
    needed = view.rules.naturals_before_wild if view.opened else MIN_NATURALS
    return after.naturals.at_least(needed)


@inline
def wild_room(view: View, laid: Melds) -> Cards:
    """Return how many more wilds each meld of naturals could take in the step that lays `laid`.

    `wild_room(view, laid).count(KING)` is the number for the kings, and `.kinds` are the melds with any room.
    """
    may_mix_canasta = view.rules.opening_mixed_canasta or view.opened
    return wild_room_within(view, laid, may_mix_canasta)


@inline
def wild_room_within(view: View, laid: Melds, may_mix_canasta: bool) -> Cards:
    """Return `wild_room`, given whether this step may make a mixed canasta."""
    rules = view.rules
    after = view.melds + laid
    if _wild_meld_comes_first(view, after):
        return NO_CARDS
    ranks = _ready_for_wilds(view, after) - _pure_ranks(view) - view.closed_ranks
    if not rules.wilds_on_canastas:
        ranks -= view.melds.sizes.at_least(CANASTA_SIZE)
    # These `Cards` hold a number of wilds for each rank, and `common` takes the smaller of two numbers.
    limits = Cards.each(ranks, rules.max_wilds)
    if not rules.wilds_may_outnumber:
        limits = limits.common(_wilds_by_ratio(rules, after.naturals))
    if rules.closed_canastas or not may_mix_canasta:
        largest_meld = CANASTA_SIZE if may_mix_canasta else CANASTA_SIZE - 1
        limits = limits.common(Cards.each(ranks, largest_meld).without(after.naturals))
    return limits.without(after.wilds)


@inline
def layable(view: View) -> Melds:
    """Return every natural in the hand that can be laid with no wild: on a meld, or as a new one."""
    ranks = view.hand.at_least(MIN_MELD_SIZE) | view.melds.naturals.at_least(1)
    cards = view.hand.only(ranks - view.closed_ranks)
    if view.rules.closed_canastas and (view.melds.sizes + cards).at_least(CANASTA_SIZE + 1):
        room = Cards.each(NATURALS, CANASTA_SIZE).without(view.melds.sizes)
        cards = cards.common(room)
    return Melds.of(cards)


@inline
def pure_melds(melds: Melds) -> Ranks:
    """Return which of these two melds are among `melds`: sevens, and aces with no wild."""
    aces_if_pure = Ranks.of(ACE) - melds.wilds.kinds
    return melds.ranks & (Ranks.of(SEVEN) | aces_if_pure)


@inline
def fined_melds(rules: TableRules, melds: Melds) -> Ranks:
    """Return the ranks of the unfinished melds for which the side would be fined if the deal ended now."""
    pure = pure_melds(melds) if rules.pure_sevens_and_aces and rules.unfinished_pure else NO_RANKS
    wild = THE_WILD_MELD if rules.unfinished_wild else NO_RANKS
    return (pure | wild) & melds.unfinished

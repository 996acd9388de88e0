"""The rules of taking the pile.

The top card must be a natural. The taker lays it, with any cards from his hand, and only then picks up the
rest. There are three ways to use it:

- with a natural pair from the hand, in a new meld or added to the side's;
- laid off on the side's meld of that rank, though not on a canasta without `take_onto_canasta`;
- with one natural and a wild from the hand, in a new meld, if `take_with_wild` allows it.

When the pile is frozen for the side, only the natural pair will do. `take_with_one_card` says whether a
player holding one card may take the pile. With `forced_take` and an empty stock, a player must take it if he
may lay its top card off alone and would then hold two or more cards, one of which he may discard.

When a side opens by taking the pile, cards under the top one never count. By `opening_with_pile`:

- `top-counts`: the top card and the cards laid with it are the opening step.
- `neither-counts`: a natural pair is needed, and the opening step is the cards laid from the hand, less that
  pair.
- `pair-counts`: as `neither-counts`; or else all the cards laid from the hand are the opening step.

In Hand and Foot, a take brings at most `take_cards` cards, and needs a pile of `smallest_pile`. With
`opening_with_pile = never`, it needs a side that has opened. With `take_wild_top`, a wild on top may be laid in the
meld of wilds with two of the same card from the hand, frozen or not.
"""

from simcore.cards.kinds import ACE, BLACK_THREE, CANASTA_SIZE, NO_CARD
from simcore.cards.melds import THE_WILD_MELD, Melds, lay
from simcore.cards.packed import NO_CARDS, Cards, Ranks
from simcore.cards.repeats import with_top_first
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.rulebook.discarding import can_stay
from simcore.engine.rulebook.melding import judge_held, judge_step
from simcore.engine.rulebook.opening import judge_opening
from simcore.engine.view import View
from simcore.jit import cold, inline, outline


@inline
def could_take(view: View) -> bool:
    """Return whether a take might be legal. This quick test is true whenever one is, and seldom otherwise."""
    # This runs in every turn and its outcome is hard to predict, so `&` and `|` are used to avoid branches.
    held = view.hand.count(view.top)
    can_lay_off = view.top in view.melds.cards
    has_natural_and_wild = (held == 1) & (view.hand.wilds > 0)
    needs_no_pair = (not view.frozen) & (can_lay_off | has_natural_and_wild)
    top_is_natural = view.top <= ACE
    if view.rules.hand_and_foot:
        return (view.top in view.rules.takeable_tops) & ((held >= 2) | (top_is_natural & needs_no_pair))
    return top_is_natural & ((held >= 2) | needs_no_pair)


@inline
def judge_take(view: View, laid: Melds) -> Fault:
    """Judge the cards laid to take the pile, the top one among them. The rest of the turn is not judged."""
    top = view.top
    if view.rules.hand_and_foot and top in view.rules.takeable_tops:
        return _judge_take_with_foot(view, laid)
    if view.rules.hand_and_foot or top > ACE:
        return fault(Reason.PILE_EMPTY if top == NO_CARD else Reason.TOP_NOT_NATURAL, Ranks.of(top))
    problem = judge_held(view.hand + Cards.of(top), laid)
    if problem:
        return problem
    if top not in laid.cards:
        return fault(Reason.TOP_NOT_LAID, Ranks.of(top))
    holds_one_card = not view.hand._has_two_or_more and bool(view.hand)
    if holds_one_card and view.pile.size < view.rules.one_card_takes_from:
        return fault(Reason.ONE_CARD_TAKE)
    lacks_pair = laid.cards.count(top) < 3  # The top card and a pair make three.
    problem = _judge_use_of_top(view, top, lacks_pair)
    if problem:
        return problem
    if BLACK_THREE in laid.cards:
        return fault(Reason.BLACK_THREES_TOO_SOON)
    problem = judge_step(view, laid)
    if problem or view.opened:
        return problem
    return _judge_opening_take(view, laid)


@outline
def _judge_take_with_foot(view: View, laid: Melds) -> Fault:
    """Judge a take in Hand and Foot, of a pile whose top card allows one."""
    rules, top = view.rules, view.top
    if view.pile.size < rules.smallest_pile:
        return fault(Reason.PILE_TOO_SMALL)
    if rules.opens_before_taking and not view.opened:
        return fault(Reason.TAKE_BEFORE_OPENING)
    problem = judge_held(view.hand + Cards.of(top), laid)
    if problem:
        return problem
    if top not in laid.cards:
        return fault(Reason.TOP_NOT_LAID, Ranks.of(top))
    if top <= ACE:
        problem = _judge_use_of_top(view, top, laid.cards.count(top) < 3)
    elif not laid.is_sound or laid.only(THE_WILD_MELD).cards.count(top) < 3:
        problem = fault(Reason.WILD_TOP_NEEDS_PAIR, Ranks.of(top))
    if not problem:
        problem = judge_step(view, with_top_first(view.melds, laid, top) if rules.shelves_canastas else laid)
    return problem if problem or view.opened else _judge_opening_take(view, laid)


@inline
def _judge_use_of_top(view: View, top: int, lacks_pair: bool) -> Fault:
    """Judge how the top card is used. A natural pair will always do, and the other ways may not."""
    rules = view.rules
    meld_size = view.melds.sizes.count(top)
    if lacks_pair & view.frozen:  # `&` in place of `and` saves a branch.
        return fault(Reason.FROZEN, Ranks.of(top))
    if not rules.top_counts and lacks_pair and not view.opened:
        return fault(Reason.OPENING_NEEDS_PAIR, Ranks.of(top))
    if not rules.take_with_wild and lacks_pair and meld_size == 0:
        return fault(Reason.NEW_MELD_NEEDS_PAIR, Ranks.of(top))
    if not rules.take_onto_canasta and lacks_pair and meld_size >= CANASTA_SIZE:
        return fault(Reason.CANASTA_NEEDS_PAIR, Ranks.of(top))
    return LEGAL


@outline
def _judge_opening_take(view: View, laid: Melds) -> Fault:
    """Judge a take as an opening, counting the cards that `opening_with_pile` lets count."""
    if view.rules.hand_and_foot or view.rules.top_counts:
        problem = judge_opening(view, laid, Cards.of(view.top))
    else:
        without_top_and_pair = laid - lay(view.top, 3)
        problem = _judge_counted_part(view, without_top_and_pair)
        if problem and view.rules.pair_counts:
            without_top = laid - lay(view.top, 1)
            if not judge_step(view, without_top):
                problem = _judge_counted_part(view, without_top)
    if problem.reason == Reason.BELOW_MINIMUM.value:
        return fault(Reason.TAKE_BELOW_MINIMUM, problem.ranks, problem.number)
    return problem


@outline
def _judge_counted_part(view: View, step: Melds) -> Fault:
    """Judge the part of a take that counts as the opening, which must be a legal step by itself."""
    problem = judge_step(view, step)
    if problem:
        return fault(Reason.UNCOUNTED_MELD, problem.ranks)
    return judge_opening(view, step, NO_CARDS)


@inline
def must_take(view: View) -> bool:
    """Return whether the stock is empty and the rules make this player take the pile."""
    return not view.rules.hand_and_foot and view.stock == 0 and _is_take_forced(view)


@cold
def _is_take_forced(view: View) -> bool:
    if not view.rules.forced_take or view.top not in view.melds.ranks:
        return False
    top_alone = lay(view.top, 1)
    return not judge_take(view, top_alone) and can_stay(view.after_take(top_alone))

"""Taking the pile."""

from simcore.cards.kinds import ACE, BLACK_THREE, CANASTA_SIZE, NO_CARD
from simcore.cards.melds import Melds, lay
from simcore.cards.packed import NO_CARDS, Cards, Ranks
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.rulebook.discarding import can_stay
from simcore.engine.rulebook.melding import judge_held, judge_step
from simcore.engine.rulebook.opening import judge_opening
from simcore.engine.view import View
from simcore.jit import cold, inline, outline


@inline
def could_take(view: View) -> bool:
    """A quick test that is true whenever a take is legal, and seldom otherwise."""
    held, melded = view.hand.count(view.top), view.top in view.melds.cards
    without_pair = (not view.frozen) & (melded | ((held == 1) & (view.hand.wilds > 0)))
    return (view.top <= ACE) & ((held >= 2) | without_pair)


@inline
def judge_take(view: View, laid: Melds) -> Fault:
    """The cards laid to take the pile, the top one among them. The rest of the turn is not judged."""
    top = view.top
    if top > ACE:
        return fault(Reason.PILE_EMPTY if top == NO_CARD else Reason.TOP_NOT_NATURAL, Ranks.of(top))
    wrong = judge_held(view.hand + Cards.of(top), laid)
    if wrong:
        return wrong
    if top not in laid.cards:
        return fault(Reason.TOP_NOT_LAID, Ranks.of(top))
    if not view.hand._are_several and view.hand and view.pile.size < view.rules.one_card_takes_from:
        return fault(Reason.ONE_CARD_TAKE)
    wrong = _judge_way(view, top, laid.cards.count(top) < 3)
    if wrong:
        return wrong
    if BLACK_THREE in laid.cards:
        return fault(Reason.BLACK_THREES_TOO_SOON)
    wrong = judge_step(view, laid)
    return wrong if wrong or view.opened else _judge_opening_take(view, laid)


@inline
def _judge_way(view: View, top: int, no_pair: bool) -> Fault:
    """A natural pair will always do; a lay-off, or a natural and a wild, may not."""
    rules, size = view.rules, view.melds.sizes.count(top)
    if no_pair & view.frozen:
        return fault(Reason.FROZEN, Ranks.of(top))
    if not rules.top_counts and no_pair and not view.opened:
        return fault(Reason.OPENING_NEEDS_PAIR, Ranks.of(top))
    if not rules.take_with_wild and no_pair and size == 0:
        return fault(Reason.NEW_MELD_NEEDS_PAIR, Ranks.of(top))
    if not rules.take_onto_canasta and no_pair and size >= CANASTA_SIZE:
        return fault(Reason.CANASTA_NEEDS_PAIR, Ranks.of(top))
    return LEGAL


@outline
def _judge_opening_take(view: View, laid: Melds) -> Fault:
    """Where the top card does not count, what does count must be a legal step by itself."""
    if view.rules.top_counts:
        wrong = judge_opening(view, laid, Cards.of(view.top))
    else:
        wrong = _judge_first_step(view, laid - lay(view.top, 3))
        if wrong and view.rules.pair_counts and not judge_step(view, laid - lay(view.top, 1)):
            wrong = _judge_first_step(view, laid - lay(view.top, 1))
    if wrong.reason == Reason.BELOW_MINIMUM.value:
        return fault(Reason.TAKE_BELOW_MINIMUM, wrong.ranks, wrong.number)
    return wrong


@outline
def _judge_first_step(view: View, step: Melds) -> Fault:
    wrong = judge_step(view, step)
    return fault(Reason.UNCOUNTED_MELD, wrong.ranks) if wrong else judge_opening(view, step, NO_CARDS)


@inline
def must_take(view: View) -> bool:
    """Whether the stock is empty and the rules make this player take the pile."""
    return view.stock == 0 and _is_forced(view)


@cold
def _is_forced(view: View) -> bool:
    if not view.rules.forced_take or view.top not in view.melds.ranks:
        return False
    alone = lay(view.top, 1)
    return not judge_take(view, alone) and can_stay(view.after_take(alone))

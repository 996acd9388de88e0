"""Puts the rule book together: the cards laid in a turn, and a whole turn."""

from simcore.cards.kinds import BLACK_THREE, NO_CARD
from simcore.cards.melds import Melds
from simcore.cards.packed import NO_CARDS
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.rulebook.discarding import discards, judge_discard
from simcore.engine.rulebook.going_out import is_concealed, judge_right_to_go_out
from simcore.engine.rulebook.melding import judge_held, judge_step
from simcore.engine.rulebook.opening import judge_opening
from simcore.engine.rulebook.pile import judge_take, must_take
from simcore.engine.rulebook.special_hands import judge_special
from simcore.engine.state import Move
from simcore.engine.view import View
from simcore.jit import cold, inline, outline


@inline
def judge_play(view: View, laid: Melds, discard: int) -> Fault:
    """All that follows the draw or the take."""
    wrong = _judge_meld(view, laid)
    return wrong if wrong else judge_discard(view.after(laid), discard)


@outline
def judge_meld(view: View, laid: Melds) -> Fault:
    """The cards laid after the draw or the take, and that the turn can then be ended."""
    wrong = _judge_meld(view, laid)
    if wrong or view.after(laid).hand.size <= 1 or discards(view.after(laid)):
        return wrong
    return fault(Reason.NOTHING_TO_DISCARD)


@inline
def _judge_meld(view: View, laid: Melds) -> Fault:
    wrong = judge_held(view.hand, laid)
    if not wrong:
        wrong = judge_step(view, laid)
    if wrong:
        return wrong
    after = view.after(laid)
    if (not view.opened) & after.opened and not (after.hand.size <= 1 and is_concealed(after)):
        wrong = judge_opening(view, laid, NO_CARDS)
        if wrong:
            return wrong
    if after.hand.size <= 1:
        return _judge_going_out(after, BLACK_THREE in laid.cards)
    return fault(Reason.BLACK_THREES_TOO_SOON) if BLACK_THREE in laid.cards else LEGAL


@cold
def _judge_going_out(view: View, laid_black_threes: bool) -> Fault:
    """The player holds one card, which he must discard, or none."""
    wrong = judge_right_to_go_out(view)
    if wrong:
        return wrong
    if not view.hand:
        return fault(Reason.FINAL_DISCARD) if view.rules.final_discard else LEGAL
    if laid_black_threes and view.rules.black_threes_last_act:
        return fault(Reason.BLACK_THREES_THEN_DISCARD)
    return judge_discard(view, view.hand.kinds.lowest)


@outline
def judge_move(view: View, move: Move) -> Fault:
    """A whole turn. The view is from before a take, and otherwise from after the draw."""
    if move.passes or move.special:
        if move.take or move.meld or move.discard != NO_CARD or (move.passes and move.special):
            return fault(Reason.MIXED_MOVE)
        if move.special:
            return judge_special(view)
        return fault(Reason.MUST_TAKE) if must_take(view) else LEGAL
    if move.take:
        wrong = judge_take(view, move.take)
        if wrong:
            return wrong
        view = view.after_take(move.take)
    return judge_play(view, move.meld, move.discard)

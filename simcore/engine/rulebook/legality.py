"""The rules of a whole turn, which put the rest of the rule book together.

A player either draws from the stock or takes the pile. He then lays cards, if he wants, and discards one. A
turn is legal only as a whole: a take or a meld that leaves no legal way to end the turn is itself illegal.

- One who may not go out must still hold a card after his discard, but for `talon_opener_may_empty`.
- With `final_discard`, the last card must be discarded, not laid.
- Black threes may be laid only in a turn that goes out. With `black_threes = last-act`, that turn has no
  discard.
- A player who draws from the stock and goes out concealed is bound by none of the rules in `opening`.
- In Hand and Foot, one who lays his whole hand picks up his foot, and `judge_play` is asked again for what follows.
"""

from simcore.cards.kinds import BLACK_THREE, NO_CARD
from simcore.cards.melds import Melds
from simcore.cards.packed import NO_CARDS
from simcore.engine.faults import LEGAL, Fault, Reason, fault
from simcore.engine.rulebook.discarding import discards, judge_discard
from simcore.engine.rulebook.going_out import goes_out, is_concealed, judge_right_to_go_out
from simcore.engine.rulebook.melding import judge_held, judge_step
from simcore.engine.rulebook.opening import judge_opening
from simcore.engine.rulebook.pile import judge_take, must_take
from simcore.engine.rulebook.special_hands import judge_special
from simcore.engine.state import Move
from simcore.engine.view import View
from simcore.jit import cold, inline, outline


@outline
def judge_move(view: View, move: Move) -> Fault:
    """Judge a whole turn. `view` is from before the take if there is one, and else from after the draw.

    No view shows a foot, so a turn that walks into one is judged only that far.
    """
    if move.passes or move.special:
        if (
            move.take
            or move.meld
            or move.foot_meld
            or move.discard != NO_CARD
            or (move.passes and move.special)
        ):
            return fault(Reason.MIXED_MOVE)
        if move.special:
            return judge_special(view)
        return fault(Reason.MUST_TAKE) if must_take(view) else LEGAL
    if move.take:
        problem = judge_take(view, move.take)
        if problem:
            return problem
        view = view.after_take(move.take)
    return judge_play(view, move.meld, move.discard)


@inline
def judge_play(view: View, laid: Melds, discard: int) -> Fault:
    """Judge all that follows the draw or the take: the cards laid, and then the discard."""
    problem = _judge_laid_cards(view, laid)
    if problem:
        return problem
    return judge_discard(view.after(laid), discard)


@outline
def judge_meld(view: View, laid: Melds) -> Fault:
    """Judge the cards laid after the draw or the take, and that they leave some way to end the turn."""
    problem = _judge_laid_cards(view, laid)
    if problem:
        return problem
    after = view.after(laid)
    if not view.rules.hand_and_foot and not goes_out(after) and not discards(after):
        return fault(Reason.NOTHING_TO_DISCARD)
    return LEGAL


@inline
def _judge_laid_cards(view: View, laid: Melds) -> Fault:
    """Judge the cards laid as melds, as an opening if they open, and as going out if they go out."""
    problem = judge_held(view.hand, laid)
    if not problem:
        problem = judge_step(view, laid)
    if problem:
        return problem
    after = view.after(laid)
    opens = (not view.opened) & after.opened  # `&` in place of `and` saves a branch.
    is_going_out = goes_out(after)
    if opens and not (is_going_out and is_concealed(after)):
        problem = judge_opening(view, laid, NO_CARDS)
        if problem:
            return problem
    if is_going_out:
        return _judge_going_out(after, BLACK_THREE in laid.cards)
    return fault(Reason.BLACK_THREES_TOO_SOON) if BLACK_THREE in laid.cards else LEGAL


@cold
def _judge_going_out(view: View, laid_black_threes: bool) -> Fault:
    """Judge the end of a turn in which the player is left with no card, or with one that he must discard."""
    problem = judge_right_to_go_out(view)
    if problem:
        return problem
    if not view.hand:
        return fault(Reason.FINAL_DISCARD) if view.rules.final_discard else LEGAL
    if laid_black_threes and view.rules.black_threes_last_act:
        return fault(Reason.BLACK_THREES_THEN_DISCARD)
    return judge_discard(view, view.hand.kinds.lowest)

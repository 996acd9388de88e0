"""The actions that a player may take next."""

from simcore.actions.catalogue import DRAW, END_STEP, FIRST_DISCARD, NO, TAKE_PILE, YES
from simcore.actions.completion import Trail, first_step_to_finish, judge_draft, next_cards
from simcore.actions.draft import BLANK, Draft
from simcore.engine.decisions import DISCARD_ONLY, PLAY, TAKE
from simcore.engine.rulebook.discarding import discards
from simcore.engine.rulebook.pile import could_take, must_take
from simcore.engine.view import View
from simcore.jit import inline, outline
from simcore.jit.intrinsics import trailing_zeros


@outline
def allowed_actions(view: View, question: int, draft: Draft, trail: Trail) -> int:
    """Return the set of the actions after which the turn can still be finished legally."""
    if question == TAKE and not draft.is_taking:
        may_take = could_take(view) and first_step_to_finish(view, BLANK.plus(view, TAKE_PILE), trail) > 0
        return (not must_take(view)) << DRAW | may_take << TAKE_PILE
    if question == DISCARD_ONLY:
        return _endings(view)
    if question not in (TAKE, PLAY):
        return 1 << YES | 1 << NO

    allowed = 0
    problem = judge_draft(view, draft)
    if not problem and not draft.is_taking:
        allowed = _endings(view.after(draft.laid))
    elif not problem:
        allowed = (first_step_to_finish(view, draft, trail) == END_STEP) << END_STEP
    untried = next_cards(view, draft, problem)
    while untried:
        action = trailing_zeros(untried)
        untried ^= 1 << action
        allowed |= (first_step_to_finish(view, draft.plus(view, action), trail) > 0) << action
    return allowed


@inline
def _endings(view: View) -> int:
    """Return the set of the actions that end a turn in which legal cards have been laid."""
    if not view.hand:
        return 1 << END_STEP
    allowed = 0
    for card in discards(view):
        allowed |= 1 << (FIRST_DISCARD + card)
    return allowed

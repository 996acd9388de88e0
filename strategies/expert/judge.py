"""Tell a search what the net thinks of a play, and of the end of a deal. These make up `expert`'s `Judge`."""

from typing import Any

from simcore.api import (
    DRAW,
    NO_CARD,
    Appraisal,
    DealOutcome,
    Move,
    View,
    can_stay,
    cheapest_take,
    empties_hand,
    goes_out,
    going_out,
    inline,
    outline,
)
from strategies.expert import forced, plan
from strategies.expert.features.context import AFTER_DISCARD, BEFORE_DISCARD, BEFORE_DRAW
from strategies.expert.features.preparation import win_model
from strategies.expert.forced import FREE, NO, YES, ForcedHabits
from strategies.expert.net import accumulate, start_turn, value_of
from strategies.expert.reward import best_other_total, going_out_reward, special_hand_reward
from strategies.expert.search import value_of_last_turn


def appraise_play(view: View, move: Move, params: Any) -> Appraisal:
    """Return the value of a play. A clear win or loss of the game is a verdict, and so is a broken habit."""
    taken = view.after_take(move.take) if move.take else view
    after = taken.after(move.meld)
    is_going_out = move != DRAW and goes_out(after) and bool(going_out(taken))
    if move.special or is_going_out:
        model = win_model(view, params)
        value, verdict = special_hand_reward(view, model) if move.special else going_out_reward(after, model)
        if (verdict and params.mind_score) or move.special:
            return Appraisal(value, verdict * params.mind_score)
    elif view.stock == 0 and move != DRAW and going_out(taken):
        value = value_of_last_turn(after, params)
    else:
        # The net is never asked about a last card, since there is no choice to make.
        discard = NO_CARD if view.foot_is_down and empties_hand(after) else move.discard
        phase = AFTER_DISCARD if discard != NO_CARD else BEFORE_DISCARD
        plan.forget(params)
        start_turn(taken, params)
        accumulate(after, params)
        value = value_of(after, params, BEFORE_DRAW if move == DRAW else phase, discard)
    breaks_habit = forced.has_habits(params) and _breaks_habit(view, move, is_going_out, params)
    return Appraisal(value, -1 if breaks_habit else 0)


def appraise_outcome(view: View, outcome: DealOutcome, params: Any) -> Appraisal:
    """Return the reward of a deal, which is what the net's values predict."""
    model = win_model(view, params)
    return Appraisal(model.outcome_reward(float(view.total), float(best_other_total(view)), outcome))


@outline
def _breaks_habit(view: View, move: Move, is_going_out: bool, habits: ForcedHabits) -> bool:
    if move == DRAW:
        take = cheapest_take(view, forced.WILD_PRICE)
        return bool(take) and forced.should_take(view, take, habits) == YES
    if move.take and forced.should_take(view, move.take, habits) == NO:
        return True
    taken = view.after_take(move.take) if move.take else view
    return can_stay(taken) and _breaks_habit_of_turn(taken, move, is_going_out, habits)


@inline
def _breaks_habit_of_turn(view: View, move: Move, is_going_out: bool, habits: ForcedHabits) -> bool:
    """Return whether the melds break a habit. In `view`, any pile is already taken."""
    out = going_out(view)
    habit = forced.should_go_out(view, out, habits) if out else FREE
    if is_going_out or habit == YES:
        return habit == (NO if is_going_out else YES)
    habit = FREE if view.opened else forced.should_open(view, habits)
    return habit == (NO if move.meld else YES) or forced.melds_by_habit(view, move.meld, habits) != move.meld

"""A strong and fast player: it picks each move by a small value net, which it learned by playing itself.

It has a net for each preset of Canasta, a general one for house rules, and one for Hand and Foot.
`train` teaches it any table. Each of its parameters forces one of `club`'s habits on it; where a parameter is left
`free`, it chooses for itself.
"""

# The docstring above is for players, since `strategies show` prints it. For programmers, the parts are:
#
#   features/      a position as rows of an embedding table, which grids.py lays out
#   arrays.py      the net's weights and working memory; workspace.py has the facts of a turn
#   net.py         the NNUE-style network that values those rows
#   reward.py      what the net's value means, and the value of ending the deal; scale.py sizes it to the rules
#   search.py      the moves that are tried; choice.py keeps the best of them
#   plan.py        the work that one decision leaves for the next
#   questions.py   the decisions that take a yes or a no
#   judge.py       the net's opinion of a play, for the search of `master` and `advise`
#   forced.py      the habits that parameters can force
#   samples.py     the positions that self-play records
#   learning.py    the learner that `train` drives, which uses targets.py, weighting.py and gradient.py

from pathlib import Path

from simcore.api import (
    NO_CARD,
    NOTHING,
    RED_THREE,
    Judge,
    Melds,
    Ranks,
    View,
    can_stay,
    discards,
    goes_out,
    going_out,
    inline,
    lay,
    must_take,
    outline,
)
from strategies.expert import forced, judge, plan, questions, search
from strategies.expert.arrays import NetArrays
from strategies.expert.choice import Choice, no_choice, pick_noise
from strategies.expert.features.context import (
    AFTER_DISCARD,
    BEFORE_DISCARD,
    BEFORE_DRAW,
)
from strategies.expert.features.preparation import win_model
from strategies.expert.forced import FREE, NO, YES, ForcedHabits
from strategies.expert.learning import TDLearner
from strategies.expert.net import accumulate, start_turn, value_of
from strategies.expert.reward import going_out_reward
from strategies.expert.samples import is_recording, is_training, note_regret, record_sample, record_value
from strategies.tactics import timing
from strategies.without_effect import habits_without_effect

# Saved runs know this player by its version. Raise it whenever its games change.
VERSION = 4

NETS = Path(__file__).with_name("nets")
LEARNER = TDLearner
JUDGE = Judge(judge.appraise_play, judge.appraise_outcome)
WITHOUT_EFFECT = habits_without_effect
HABIT_LINES = forced.discard_lines
READS_HISTORY = True
# In training it asks its partner if the stock is a multiple of this, so that the partner learns to answer.
_ASKING_STOCK = 8
# These shares of the branches of self-play add noise to the choice of taking, and to that of melding.
_NOISY_TAKES, _NOISY_MELDS = 0.7, 0.6


class Params(ForcedHabits, NetArrays):
    """The habits that a user can set, and the arrays of the net."""


def take(view: View, params: Params) -> Melds:
    """Take the pile if the best play after taking it is worth more than drawing."""
    if must_take(view):
        return lay(view.top, 1)
    first_take = search.first_take(view)
    if not first_take:
        return NOTHING
    start_turn(view, params)
    accumulate(view, params)
    value_of_drawing = value_of(view, params, BEFORE_DRAW, NO_CARD)
    taking = search.best_take(view, params, params.mind_score, first_take)
    habit = forced.should_take(view, taking.laid, params)
    laid = taking.laid if habit == YES else NOTHING
    if habit == FREE:
        laid = _take_or_draw(view, params, taking, value_of_drawing)
    # Bonus threes in the pile would change the score before the melds are chosen.
    if not laid or view.takeable.only(view.rules.bonus_threes) or is_training(params):
        plan.forget(params)
    return laid


@inline
def _take_or_draw(view: View, params: Params, taking: Choice, value_of_drawing: float) -> Melds:
    bias = taking.score - taking.value  # This is not 0 if taking leads to a clear win or loss of the game.
    best = no_choice(pick_noise(view, params, _NOISY_TAKES))
    best = best.consider(view, NOTHING, NO_CARD, value_of_drawing)
    best = best.consider(view, taking.laid, NO_CARD, taking.value, bias)
    if is_recording(view, params):
        note_regret(params, best.regret)
        if not best.laid:
            start_turn(view, params)
            record_sample(view, params, BEFORE_DRAW, NO_CARD, value_of_drawing)
    return best.laid


def meld(view: View, params: Params) -> Melds:
    """Lay the cards that the search finds best, as far as the forced habits allow."""
    if plan.collect(view, params, plan.LAYING):
        laid, has_context = params.thoughts.laid, params.thoughts.has_context
    elif can_stay(view) and not view.took and not search.might_lay(view):
        return NOTHING  # Many turns have nothing to lay, and need no search.
    elif can_stay(view) and not is_recording(view, params) and search.has_nothing_to_lay(view):
        laid, has_context = NOTHING, False
    else:
        laid, has_context = _search_for_melds(view, params), True
    if can_stay(view):
        laid = _apply_habits(view, laid, params)
    if has_context and _leaves_context(view, laid) and not is_training(params):
        plan.keep_context(view.after(laid), params)
    return laid


@inline
def _leaves_context(view: View, laid: Melds) -> bool:
    """Return whether the context of the turn is still right once these cards are laid.

    What it says of the next player's hand depends on our melds, but matters only for the ranks that we still hold.
    """
    after = view.after(laid)
    return not laid or (
        bool(view.melds.sizes) and bool(after.melds.sizes) and not laid.ranks & after.hand.kinds
    )


@inline
def _search_for_melds(view: View, params: Params) -> Melds:
    start_turn(view, params)
    best = search.best_play(view, params, params.mind_score, pick_noise(view, params, _NOISY_MELDS))
    if is_recording(view, params):
        note_regret(params, best.regret)
        after = view.after(best.laid)
        if goes_out(after):
            record_value(view, params, best.value)
        else:
            record_sample(after, params, BEFORE_DISCARD, NO_CARD, best.value)
    return best.laid


def discard(view: View, params: Params) -> int:
    """Discard the card that leaves the best position."""
    has_context, allowed = plan.collect(view, params, plan.DISCARDING), _discards_to_weigh(view)
    if len(allowed) <= 1 and not is_recording(view, params):
        return allowed.lowest
    if not has_context:
        start_turn(view, params)
    accumulate(view, params)
    best = search.best_discard(view, params, allowed)
    if is_recording(view, params):
        note_regret(params, best.regret)
        record_sample(view, params, AFTER_DISCARD, best.discard, best.value)
    return best.discard


def ask(view: View, params: Params) -> bool:
    is_asking = params.ask_partner or (is_training(params) and view.stock % _ASKING_STOCK == 0)
    return bool(is_asking and not timing.wins_game(view, going_out(view)))


def permit(view: View, params: Params) -> bool:
    return questions.permits(view, params)


def keep_three(view: View, params: Params) -> bool:
    return questions.keeps_three(view, params)


def show_special(view: View, params: Params) -> bool:
    return questions.shows_special(view, params, params.mind_score)


@inline
def _discards_to_weigh(view: View) -> Ranks:
    """Return the allowed discards. In Hand and Foot a red three goes first, unless a black one costs as much."""
    allowed = discards(view)
    if view.rules.hand_and_foot and view.rules.red_three_penalty > view.rules.black_three_penalty:
        return (allowed & Ranks.of(RED_THREE)).otherwise(allowed)
    return allowed


def _apply_habits(view: View, laid: Melds, params: Params) -> Melds:
    """Return the cards that the net chose to lay, changed as the forced habits require."""
    is_going_out = goes_out(view.after(laid))
    out = going_out(view) if forced.changes_going_out(params) else NOTHING
    if out:
        habit = FREE if _score_decides(view, out, params) else forced.should_go_out(view, out, params)
        if habit == YES:
            return out
        if habit == NO and is_going_out:
            laid = _best_staying(view, params, must_open=False)
            is_going_out = False
    if is_going_out:
        return laid

    habit = FREE if view.opened else forced.should_open(view, params)
    if habit == NO:
        return NOTHING
    if habit == YES and not laid:
        laid = _best_staying(view, params, must_open=True)
    return forced.melds_by_habit(view, laid, params) if forced.changes_melds(params) else laid


@outline
def _best_staying(view: View, params: Params, must_open: bool) -> Melds:
    start_turn(view, params)
    return search.best_staying(view, params, 0.0, must_open).laid


@inline
def _score_decides(view: View, out: Melds, params: Params) -> bool:
    """Return whether `mind_score` settles the choice to go out. No other habit overrides that one."""
    if not params.mind_score:
        return False
    _, verdict = going_out_reward(view.after(out), win_model(view, params))
    return verdict != 0

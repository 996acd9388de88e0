"""Answer the questions that take a yes or a no: keeping a three, showing a special hand, and a partner's asking."""

from simcore.api import NO_CARD, View, outline, special_value, wins_outright
from strategies.expert import plan, search
from strategies.expert.arrays import NetArrays
from strategies.expert.features.context import (
    KEEPING_THREE,
    SAYING_NO,
    SAYING_YES,
    TABLING_THREES,
)
from strategies.expert.features.preparation import win_model
from strategies.expert.net import accumulate, start_turn, value_of
from strategies.expert.reward import special_hand_reward
from strategies.expert.samples import is_recording, may_deviate, note_regret, record_sample, record_value
from strategies.tactics import special_hands, timing

# With more cards lacking than this, a straight is not worth a thought.
_MOST_LACKING = 3
# By rule of thumb, a partner may go out if that strands fewer points than this, or in Hand and Foot no foot.
_PERMIT_BELOW = 100
# The net overrules a rule of thumb only where it sees a gain of this many spreads. So a net that has never been
# trained on a question follows the rule.
_TRUST_IN_RULE = 0.01
# This share of the branches of self-play tries the other answer, however bad it looks.
_EXPLORING_SHARE = 0.7


def keeps_three(view: View, net: NetArrays) -> bool:
    """Return whether to keep a three in this turn. By rule of thumb, it does so one card from a straight."""
    lacking = special_hands.straight_distance(view)
    return lacking <= _MOST_LACKING and _says_yes(view, net, KEEPING_THREE, TABLING_THREES, lacking <= 1)


def permits(view: View, net: NetArrays) -> bool:
    """Return whether to let the partner go out."""
    by_rule = (
        not view.foot_is_down if view.rules.hand_and_foot else timing.stranded_points(view) < _PERMIT_BELOW
    )
    return _says_yes(view, net, SAYING_YES, SAYING_NO, by_rule)


@outline
def shows_special(view: View, net: NetArrays, minds_score: bool) -> bool:
    """Return whether showing the special hand is worth more than the best way to play on."""
    value, verdict = special_hand_reward(view, win_model(view, net))
    if wins_outright(view.rules, special_value(view.rules, view.hand)):
        shows = True
    elif minds_score and verdict:
        shows = verdict > 0
    else:
        start_turn(view, net)
        shows = value >= search.best_play(view, net, minds_score, 0.0).score
    if shows and is_recording(view, net):
        record_value(view, net, value)
    return shows


@outline
def _says_yes(view: View, net: NetArrays, yes_phase: int, no_phase: int, rule_says_yes: bool) -> bool:
    """Return whether the net values the position more in the phase that stands for a yes."""
    plan.forget(net)
    start_turn(view, net)
    accumulate(view, net)
    value_of_yes = value_of(view, net, yes_phase, NO_CARD)
    value_of_no = value_of(view, net, no_phase, NO_CARD)
    says_yes = value_of_yes - value_of_no > (-_TRUST_IN_RULE if rule_says_yes else _TRUST_IN_RULE)
    if not is_recording(view, net):
        return says_yes

    if may_deviate(net) and view.chance(_EXPLORING_SHARE):
        says_yes = not says_yes
        note_regret(net, 1.0)
    value = value_of_yes if says_yes else value_of_no
    record_sample(view, net, yes_phase if says_yes else no_phase, NO_CARD, value)
    return says_yes

"""Record the positions that `expert` reaches in self-play, as samples for the learner.

A sample is the position's feature rows, in `net.noted_rows`, and these columns of `net.noted`:

    SEAT, TURN     whose position it is, and in which of his turns
    VALUE          the value that the seat put on it
    BANKED         the part of that value that was computed and not predicted, or NOT_FROM_NET

The game itself is played without noise, and each of its decisions gives a sample. A branch of it, in which noise
has led to another move, gives only the sample after that move. That sample also has these columns:

    TO_SIBLING     how many places later the sample of the same decision in the game itself is; 0 in all others
    LATER_TURN     the turn of the seat's last decision in the branch
    LATER_VALUE    the value that the seat put on its position then
"""

from simcore.api import FOLLOWING, MAIN_LINE, TRYING, Ranks, View, inline, outline
from strategies.expert.arrays import (
    BANKED,
    DECISIONS_MADE,
    DEVIATING_SEAT,
    HAS_DEVIATED,
    LATER_TURN,
    LATER_VALUE,
    ROWS_PER_RANK,
    RULE_ROWS,
    SEAT,
    TO_SIBLING,
    TURN,
    VALUE,
    NetArrays,
)
from strategies.expert.features.context import is_frozen_after
from strategies.expert.features.discard import rows_of_discard
from strategies.expert.features.opponents import opponent_rows
from strategies.expert.features.own_side import rows_and_lead
from strategies.expert.features.preparation import win_model
from strategies.expert.features.ranks import NATURAL_RANKS, find_rank_rows

NOT_FROM_NET = 1e9
"""This marks a sample that has a value but no features. The net is not trained on it."""


@inline
def is_training(net: NetArrays) -> bool:
    """Return whether this is self-play for training, in which the learner has made room for samples."""
    return len(net.noted) > 1


@inline
def is_recording(view: View, net: NetArrays) -> bool:
    """Return whether the values of this seat's decisions are wanted."""
    return is_training(net) and (
        net.line_of_play[0] != FOLLOWING or view.seat == net.branch_facts[DEVIATING_SEAT]
    )


@inline
def may_deviate(net: NetArrays) -> bool:
    """Return whether this is a branch in which only the best moves have been chosen so far."""
    return bool(net.line_of_play[0] == TRYING and not net.branch_facts[HAS_DEVIATED])


@inline
def note_regret(net: NetArrays, regret: float) -> None:
    """Note the value that a choice lost. If it lost any, the next position is the one that the branch is about."""
    if regret > 0 and net.line_of_play[0] == TRYING:
        net.branch_facts[HAS_DEVIATED] = 1


@outline
def record_sample(view: View, net: NetArrays, phase: int, discard: int, value: float) -> None:
    """Record a position that the player has chosen, with its value and, if it is a sample, all its feature rows."""
    sample = net.mark[0]
    record_value(view, net, value)
    if net.mark[0] == sample or sample >= len(net.noted):
        return
    context = net.thoughts.context
    own_rows, lead = rows_and_lead(view, context, phase, discard)
    net.noted[sample, BANKED] = lead

    # The eleven ranks' rows of one grid lie side by side, so that `gradient.py` can give each grid to one thread.
    sample_rows, rank_rows = net.noted_rows[sample], net.rank_rows
    find_rank_rows(view, context, Ranks.of(discard), is_frozen_after(context, discard), rank_rows)
    column = 0
    for grid in range(ROWS_PER_RANK):
        for rank in range(NATURAL_RANKS):
            sample_rows[column] = rank_rows[grid, rank]
            column += 1
    for row in opponent_rows(view, context, win_model(view, net)) + own_rows:
        sample_rows[column] = row
        column += 1
    for row in rows_of_discard(net.discard_rows, discard):
        sample_rows[column] = row
        column += 1
    for place in range(RULE_ROWS):
        sample_rows[column + place] = net.rule_rows[place]


@outline
def record_value(view: View, net: NetArrays, value: float) -> None:
    """Record a position with no features, as for going out, whose value is projected and not the net's."""
    branch = net.branch_facts
    if net.line_of_play[0] == MAIN_LINE:
        branch[DECISIONS_MADE] = branch[HAS_DEVIATED] = 0
        _add_sample(view, net, value, to_sibling=0)
    elif net.line_of_play[0] == FOLLOWING:
        _set_later_value(view, net, value)
    elif branch[HAS_DEVIATED]:
        net.line_of_play[0] = FOLLOWING
        branch[DEVIATING_SEAT] = view.seat
        _add_sample(view, net, value, to_sibling=branch[DECISIONS_MADE] + 1)
    else:
        branch[DECISIONS_MADE] += 1


@inline
def _add_sample(view: View, net: NetArrays, value: float, to_sibling: int) -> None:
    """Add a sample. The count goes on when there is no more room, which shows the learner what was lost."""
    net.mark[0] += 1
    if net.mark[0] <= len(net.noted):
        sample = net.noted[net.mark[0] - 1]
        sample[SEAT], sample[TURN] = view.seat, view.turn
        sample[VALUE], sample[BANKED] = value, NOT_FROM_NET
        sample[TO_SIBLING] = to_sibling
        _set_later_value(view, net, value)


@inline
def _set_later_value(view: View, net: NetArrays, value: float) -> None:
    if net.mark[0] <= len(net.noted):
        sample = net.noted[net.mark[0] - 1]
        sample[LATER_TURN], sample[LATER_VALUE] = view.turn, value

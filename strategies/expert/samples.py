"""Record the positions that `expert` reaches in self-play, as samples for the learner.

A sample is the position's feature rows, in `net.noted_rows`, and these columns of `net.noted`:

    SEAT      the seat whose position it is
    VALUE     the value that the seat put on it
    BANKED    the part of that value that was computed and not predicted, or NOT_FROM_NET
    REGRET    the value that the seat lost by exploring, between its previous sample and this one
"""

from simcore.api import Ranks, View, inline, outline
from strategies.expert.arrays import BANKED, REGRET, ROWS_PER_RANK, RULE_ROWS, SEAT, VALUE, NetArrays
from strategies.expert.features.context import TurnContext, banked_points, is_frozen_after
from strategies.expert.features.discard import discard_rows
from strategies.expert.features.opponents import opponent_rows
from strategies.expert.features.own_side import own_rows
from strategies.expert.features.preparation import win_model
from strategies.expert.features.ranks import NATURAL_RANKS, find_rank_rows
from strategies.expert.net import computed_lead

NOT_FROM_NET = 1e9
"""This marks a sample that has a value but no features. The net is not trained on it."""


@inline
def is_training(net: NetArrays) -> bool:
    """Return whether this is self-play for training, in which the learner has made room for samples."""
    return len(net.noted) > 1


@inline
def add_pending_regret(net: NetArrays, regret: float) -> None:
    """Keep the value that a noisy choice lost, until the seat's next sample records it."""
    net.owed[0] += regret


@outline
def record_sample(
    view: View, net: NetArrays, context: TurnContext, phase: int, discard: int, value: float
) -> None:
    """Record a position that the player has chosen, with its value and all its feature rows."""
    sample = net.mark[0]
    record_value(view, net, value)
    if sample >= len(net.noted):
        return
    banked = banked_points(view, context)
    net.noted[sample, BANKED] = computed_lead(view, context, phase, discard, banked)

    # The eleven ranks' rows of one grid lie side by side, so that `gradient.py` can give each grid to one thread.
    sample_rows, rank_rows = net.noted_rows[sample], net.rank_rows
    find_rank_rows(view, context, Ranks.of(discard), is_frozen_after(context, discard), rank_rows)
    column = 0
    for grid in range(ROWS_PER_RANK):
        for rank in range(NATURAL_RANKS):
            sample_rows[column] = rank_rows[grid, rank]
            column += 1
    other_rows = (
        opponent_rows(view, context, win_model(view, net))
        + own_rows(view, context, phase, discard, banked)
        + discard_rows(view, context, discard)
    )
    for row in other_rows:
        sample_rows[column] = row
        column += 1
    for place in range(RULE_ROWS):
        sample_rows[column + place] = net.rule_rows[place]


def record_value(view: View, net: NetArrays, value: float) -> None:
    """Record a sample with no features, as for going out, whose value is projected and not the net's.

    The count goes on when there is no more room, which shows the learner the deals whose samples were lost.
    """
    sample = net.mark[0]
    net.mark[0] = sample + 1
    pending_regret = net.owed[0]
    net.owed[0] = 0.0
    if sample < len(net.noted):
        net.noted[sample, SEAT] = view.seat
        net.noted[sample, VALUE] = value
        net.noted[sample, BANKED] = NOT_FROM_NET
        net.noted[sample, REGRET] = pending_regret

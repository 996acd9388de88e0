"""Carry the work of one decision over to the next one of the same turn.

To weigh a take, `expert` finds the best cards to lay after it, so `meld` need not search again. The context that was
worked out for laying often serves for the discard too. This only saves time: a decision is the same without it. Other
positions may come between two decisions, so each thing is kept with the position that it is for.
"""

from simcore.api import Melds, View, inline
from strategies.expert.arrays import NetArrays

NO_STEP, LAYING, DISCARDING = range(3)


@inline
def keep_melds(view: View, net: NetArrays, laid: Melds) -> None:
    """Note that these are the cards to lay in this position."""
    _expect(view, net, LAYING)
    net.thoughts.laid = laid


@inline
def keep_context(view: View, net: NetArrays) -> None:
    """Note that the context in the net's thoughts serves for the discard from this position."""
    _expect(view, net, DISCARDING)


@inline
def forget(net: NetArrays) -> None:
    net.thoughts.next_step = NO_STEP


@inline
def collect(view: View, net: NetArrays, step: int) -> bool:
    """Return whether anything was kept for this step in this position. It can be collected only once."""
    kept = net.thoughts
    is_due = kept.next_step == step
    forget(net)
    return is_due and kept.hand == view.hand and kept.melds == view.melds and kept.stock == view.stock


@inline
def _expect(view: View, net: NetArrays, step: int) -> None:
    kept = net.thoughts
    kept.next_step, kept.hand, kept.melds, kept.stock = step, view.hand, view.melds, view.stock

"""A plug-in as a user of version 0.1.0 wrote it: a base, parameters, memory, a helper file and a tactic."""

from my_helper import is_big

from simcore.api import (
    NEVER,
    WILDS,
    Array,
    Melds,
    Param,
    Scratch,
    Switch,
    View,
    can_lay,
    cheapest_opening,
    discards,
)
from strategies import greedy
from strategies.tactics.discarding import careful_discard

BASE = "greedy"


class Params:
    big_pile = Param(8, 1, 40, "Freeze a pile of this many cards or more.", never=NEVER)
    careful = Switch(True, "Avoid the opponents' melds.")
    most_freezes = Array([3])
    freezes = Scratch(1)


def meld(view: View, params: Params) -> Melds:
    opening = cheapest_opening(view)
    return opening if opening and can_lay(view, opening) else greedy.meld(view, params)


def discard(view: View, params: Params) -> int:
    wilds = discards(view) & WILDS
    if wilds and is_big(view.pile, params.big_pile) and params.freezes[0] < params.most_freezes[0]:
        params.freezes[0] += 1
        return wilds.lowest
    return careful_discard(view, NEVER) if params.careful else greedy.discard(view, params)

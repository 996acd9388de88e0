"""Plays as greedy does, but discards by chance. Its settings all play equally well, though in different games.

Its parameter, and the rule `turn_card` where that does nothing else, only choose which random numbers it gets.
"""

from simcore.api import Param, View, discards


class Params:
    skip = Param(0, 0, 19, "How many random numbers it skips in its first turn of a deal.")


def discard(view: View, params: Params) -> int:
    if view.turn == 1:
        for _ in range(params.skip + view.rules.turn_card):
            view.random_below(2)
    return view.random_rank(discards(view))

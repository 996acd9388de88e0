"""Keeps natural pairs in hand while the pile is worth having: a pair takes the pile even when it is frozen.

It discards with some care. It differs from `meld-early` only in what it keeps back.
"""

from simcore.api import Melds, Param, View
from strategies import greedy
from strategies.habits import rules_of_thumb_without_effect
from strategies.tactics.melding import keep_pairs

BASE = "meld-early"
WITHOUT_EFFECT = rules_of_thumb_without_effect


class Params:
    pairs_kept = Param(2, 0, 11, "Keep back a pair in up to this many ranks that could be laid.")
    min_pile = Param(4, 0, 60, "Keep them only while the pile has this many cards or more.")


def meld(view: View, params: Params) -> Melds:
    everything = greedy.meld(view, params)
    return (
        keep_pairs(view, everything, params.pairs_kept) if view.pile.size >= params.min_pile else everything
    )

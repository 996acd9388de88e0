"""Keeps natural pairs in hand while the pile is worth having: a pair takes the pile even when it is frozen.

It discards with some care. It differs from `meld-early` only in what it keeps back.
"""

from simcore.api import Melds, Param, View
from strategies import greedy
from strategies.tactics.melding import keep_pairs
from strategies.without_effect import rules_of_thumb_without_effect

# Saved runs know this player by its version. Raise it whenever its games change.
VERSION = 1

BASE = "meld-early"
WITHOUT_EFFECT = rules_of_thumb_without_effect


class Params:
    pairs_kept = Param(2, 0, 11, "Keep up to this many pairs in hand, to take the pile with.").means(
        "holding back up to {} pairs"
    )
    min_pile = Param(4, 0, 60, "Keep pairs in hand only while the pile has this many cards or more.").means(
        "holding pairs back for a pile of {} cards or more"
    )


def meld(view: View, params: Params) -> Melds:
    """Lay what `greedy` would, less the pairs that are kept for the pile."""
    everything = greedy.meld(view, params)
    if view.pile.size >= params.min_pile:
        return keep_pairs(view, everything, params.pairs_kept)
    return everything

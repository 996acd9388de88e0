"""Freezes a big pile as soon as the opponents have melds to catch it with."""

from simcore.api import NEVER, WILDS, Param, View, discards
from strategies import greedy

BASE = "greedy"  # Makes every decision that this file does not.


class Params:
    freeze_at = Param(8, 1, 40, "Freeze a pile of this many cards or more.", never=NEVER)


def discard(view: View, params: Params) -> int:
    wilds = discards(view) & WILDS
    if wilds and view.pile.size >= params.freeze_at and not view.frozen_for(view.next_side):
        return wilds.lowest
    return greedy.discard(view, params)

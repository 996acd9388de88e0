"""Opens and lays its cards as soon as it can: melded points are safe, and its partner can build on them.

It discards with some care. It differs from `hold-pairs` only in keeping nothing back.
"""

from simcore.api import NEVER, Param, View
from strategies.tactics.discarding import careful_discard
from strategies.without_effect import rules_of_thumb_without_effect

# Saved runs know this player by its version. Raise it whenever its games change.
VERSION = 1

# The base makes every decision but the discard: it lays everything at once, and takes any pile.
BASE = "greedy"
WITHOUT_EFFECT = rules_of_thumb_without_effect


class Params:
    freeze_at = Param(
        20, 1, 60, "Discard a wild to freeze a pile of this many cards or more.", never=NEVER
    ).means("freezing piles of {} cards or more", never="never freezing the pile")


def discard(view: View, params: Params) -> int:
    return careful_discard(view, params.freeze_at)

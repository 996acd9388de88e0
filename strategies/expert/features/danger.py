"""Work out, once a turn, how likely the next player is to be able to take the pile with each rank on top."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.api import (
    CANASTA_SIZE,
    NATURALS,
    NO_RANKS,
    Cards,
    Ranks,
    Value,
    View,
    inline,
    pair_log_odds,
)
from strategies.expert.features.bands import even_band

# A pair's chance has a code. Those between these two are bands of the log of its odds, each half a unit wide.
_NO_PAIR, _KNOWN_PAIR = 0, 13
_EVEN_ODDS = 9
# With a code below this, the chance is under one in eight.
_UNSAFE_FROM = 5
_SURE = 6


@dataclass(frozen=True, slots=True)
class Danger(Value):
    """The next player's ways to take the pile, for the natural ranks that are in our hand."""

    pair_chances: Cards
    """For each rank, the code of the chance that he holds a pair and has room to lay it with the top card."""
    lay_offs: Ranks
    """The ranks that he can take without a pair, unless the pile is frozen."""

    @inline
    def levels(self, frozen: bool) -> Cards:
        """Return for each natural rank from 1, if discarding it is safe, to _SURE, if he can surely take it."""
        chances = self.pair_chances
        # Up to the fifth level, each has two codes.
        by_pair = Cards.each(NATURALS) + Cards.each(chances.at_least(3)) + Cards.each(chances.at_least(5))
        by_pair += Cards.each(chances.at_least(7)) + Cards.each(chances.at_least(9))
        sure = chances.at_least(_KNOWN_PAIR) | (NO_RANKS if frozen else self.lay_offs)
        return by_pair.only(NATURALS - sure) + Cards.each(sure, _SURE)

    @inline
    def unsafe_ranks(self, frozen: bool) -> Ranks:
        return self.pair_chances.at_least(_UNSAFE_FROM) | (NO_RANKS if frozen else self.lay_offs)


@inline
def danger_from_next(view: View, hand_model: NDArray[np.float32], clues: Any) -> Danger:
    rules, melds = view.rules, view.their_melds
    closed = view.melds.canastas if rules.canasta_closes_rank else NO_RANKS
    no_room = melds.sizes.at_least(CANASTA_SIZE - 2) if rules.closed_canastas else NO_RANKS
    pair_is_possible = (clues.unseen + clues.known).at_least(2) - closed - no_room
    known_pairs = clues.known.at_least(2) & pair_is_possible

    chances = Cards.each(known_pairs, _KNOWN_PAIR)
    for rank in (view.hand.at_least(1) & pair_is_possible) - known_pairs:
        code = even_band(pair_log_odds(hand_model, view, clues, rank), 0.5, _EVEN_ODDS)
        chances += Cards.of(rank, min(max(code, _NO_PAIR + 1), _KNOWN_PAIR - 1))
    takes_onto_canasta = rules.take_onto_canasta and not rules.closed_canastas
    lay_offs = melds.ranks - closed - (NO_RANKS if takes_onto_canasta else melds.canastas)
    return Danger(chances, lay_offs)

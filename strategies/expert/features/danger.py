"""Work out, once a turn, how likely the next player is to be able to take the pile with each rank on top."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.api import (
    CANASTA_SIZE,
    NO_RANKS,
    Cards,
    View,
    inline,
    pair_log_odds,
)
from strategies.expert.features.bands import even_band
from strategies.expert.workspace import EVEN_ODDS, KNOWN_PAIR, NO_PAIR, Danger


@inline
def danger_from_next(view: View, hand_model: NDArray[np.float32], clues: Any) -> Danger:
    rules, melds = view.rules, view.their_melds
    closed = view.melds.canastas if rules.canasta_closes_rank else NO_RANKS
    no_room = melds.sizes.at_least(CANASTA_SIZE - 2) if rules.closed_canastas else NO_RANKS
    pair_is_possible = (clues.unseen + clues.known).at_least(2) - closed - no_room
    known_pairs = clues.known.at_least(2) & pair_is_possible

    chances = Cards.each(known_pairs, KNOWN_PAIR)
    for rank in (view.hand.at_least(1) & pair_is_possible) - known_pairs:
        code = even_band(pair_log_odds(hand_model, view, clues, rank), 0.5, EVEN_ODDS)
        chances += Cards.of(rank, min(max(code, NO_PAIR + 1), KNOWN_PAIR - 1))
    takes_onto_canasta = rules.take_onto_canasta and not rules.closed_canastas
    lay_offs = melds.ranks - closed - (NO_RANKS if takes_onto_canasta else melds.canastas)
    return Danger(chances, lay_offs)

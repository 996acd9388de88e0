"""The hand model's table of weights. A seat and a kind of card select a few rows, whose columns are summed.

The first columns tilt the odds of a fair deal: they are the logs of the factors by which holding one, two,
three, or four or more hidden cards of the kind is more likely than chance. `sampling.py` deals hands by them.
The last column gives the chance of a pair directly, which is quick enough to use for every discard.
"""

import numpy as np
from numpy.typing import NDArray

from simcore.engine.view import View
from simcore.hands.clues import Clues
from simcore.hands.features import TABLE_ROWS, kind_rows
from simcore.jit import inline

HandModel = NDArray[np.float32]

HAND_MODEL = "hand_model"
"""A strategy that declares an `Array` of this name has it fitted by `train`."""
TILTS = 4
PAIR_COLUMN = TILTS
_LARGEST_EXPONENT = 12.0


def blank_hand_model() -> HandModel:
    """Return the table that has learned nothing. By it, every deal of the unseen cards is equally likely."""
    return np.zeros((TABLE_ROWS, TILTS + 1), np.float32)


@inline
def pair_log_odds(model: HandModel, view: View, clues: Clues, rank: int) -> float:
    """Return the log of the odds that the seat holds two or more cards of this rank, known ones included."""
    a, b, c, d, e, f, g = kind_rows(view, clues, rank)
    # A loop over the rows would take twice as long.
    total = _pair_term(model, a) + _pair_term(model, b) + _pair_term(model, c) + _pair_term(model, d)
    return total + _pair_term(model, e) + _pair_term(model, f) + _pair_term(model, g)


@inline
def _pair_term(model: HandModel, row: int) -> float:
    return float(model[row, PAIR_COLUMN])


@inline
def exponential(x: float) -> float:
    """Return about exp(x), as (1 + x / 1024) ** 1024. A library's `exp` may differ between machines."""
    result = 1.0 + min(max(x, -_LARGEST_EXPONENT), _LARGEST_EXPONENT) / 1024
    for _ in range(10):
        result *= result
    return result

"""Weight each pair of siblings by how little luck there is in the difference between them.

Siblings are the two positions that one decision led to, one in the game and one in its branch.

A discard onto a pile of thirty cards can swing a whole deal, while one onto a pile of three changes little. With
equal weights, the luck of the first kind would drown what can be learned from the second. So a small model learns the
variance of the error in a difference, and the pairs with a large variance count for less.

The model has one number for each row of the embedding table. The sum of these, over the rows of both siblings, gives
the log of the variance's ratio to the usual one. A weight depends on the two positions and not on what came of them,
so it does not favour good or bad luck.
"""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simcore.api import run_compiled
from strategies.expert.arrays import ROWS_PER_POSITION
from strategies.expert.gradient import Floats
from strategies.expert.reward import approximate_exp

# Variances are in squared spreads. A model that has learned nothing predicts the usual one.
_USUAL_VARIANCE = 0.05
# This is added to each squared error, so that no weight grows without limit where luck plays no part.
_LEAST_VARIANCE = 0.0015
_LEARNING_RATE = 2e-5
# A squared error counts as at most this many times its predicted size.
_LARGEST_SURPRISE = 30.0


@dataclass(frozen=True)
class _Pairs:
    """The pairs of siblings of one round. It is the argument for `run_compiled`."""

    variance_model: Floats
    rows: NDArray[np.uint16]
    siblings: NDArray[np.int64]
    errors: Floats
    variances: NDArray[np.float64]
    """Room for the predicted variance of each pair."""


def weights_of_pairs(
    variance_model: Floats, rows: NDArray[np.uint16], siblings: NDArray[np.int64], errors: Floats
) -> NDArray[np.float64]:
    """Return a weight for each pair, with a mean of 1, and improve the model in place.

    `rows` has the feature rows of every sample. For each pair, `siblings` has the indices of its two samples, and
    `errors` has the net's error in the difference between them.
    """
    pairs = _Pairs(variance_model, rows, siblings, errors, np.zeros(len(siblings)))
    run_compiled(_predict_and_learn, pairs)
    # The weight is the variance to the power -3/4. A power of -1 would remove the most noise, but the decisions with
    # much luck in them also matter more. Square roots give the same bits on every machine, which `**` does not.
    deviations = np.sqrt(pairs.variances)
    weights: NDArray[np.float64] = 1 / (deviations * np.sqrt(deviations))
    return weights * len(weights) / math.fsum(weights)


def _predict_and_learn(pairs: _Pairs) -> None:
    """Predict each pair's variance, and only then take a step of gradient ascent on the likelihood of its error."""
    model = pairs.variance_model
    for index in range(len(pairs.siblings)):
        first, second = pairs.rows[pairs.siblings[index, 0]], pairs.rows[pairs.siblings[index, 1]]
        log_ratio = 0.0
        for column in range(ROWS_PER_POSITION):
            log_ratio += float(model[first[column]]) + float(model[second[column]])
        variance = _USUAL_VARIANCE * approximate_exp(log_ratio)
        pairs.variances[index] = max(variance, _LEAST_VARIANCE)

        error = float(pairs.errors[index])
        surprise = min((error * error + _LEAST_VARIANCE) / variance, _LARGEST_SURPRISE)
        step = _LEARNING_RATE * (surprise - 1)
        for column in range(ROWS_PER_POSITION):
            model[first[column]] = float(model[first[column]]) + step
            model[second[column]] = float(model[second[column]]) + step

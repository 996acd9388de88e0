"""A conditional logit model, which gives the chance that each of several rivals wins.

Each rival has a vector of features. Its strength is their dot product with a vector of weights that all
rivals share, and the chances are the softmax of the strengths. A "case" is one contest among the rivals.
"""

import numpy as np

from simcore.stats.intervals import Floats

# This L2 penalty keeps the weights finite when the data are few or one-sided.
_RIDGE = 0.5
_MAX_STEPS = 50
_TOLERANCE = 1e-5


def chances(features: Floats, weights: Floats) -> Floats:
    """Return the chances of winning, shaped (cases, rivals). `features` adds a third axis to those two."""
    strength = np.einsum("crf,f->cr", features, weights)
    odds = np.exp(strength - strength.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def fit(features: Floats, wins: Floats, start: Floats | None = None) -> Floats:
    """Return the weights that best explain the results, found by Newton's method.

    `wins` is shaped (cases, rivals) and holds each rival's share of the win. `start` is a first guess.
    """
    feature_count = features.shape[2]
    weights = np.zeros(feature_count) if start is None else start
    for _ in range(_MAX_STEPS):
        chance = chances(features, weights)
        centred = features - np.einsum("cr,crf->cf", chance, features)[:, None]
        gradient = np.einsum("cr,crf->f", wins, centred) - _RIDGE * weights
        information = np.einsum("crf,crg->fg", centred * chance[:, :, None], centred)
        step = np.linalg.solve(information + _RIDGE * np.eye(feature_count), gradient)
        step_size = np.abs(step).max()
        weights = weights + step / max(1.0, step_size)  # No weight moves by more than 1 in a step.
        if step_size < _TOLERANCE:
            break
    return weights

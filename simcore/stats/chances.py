"""A conditional logit: each of several rivals wins with odds that are exponential in its own features."""

import numpy as np

from simcore.stats.intervals import Floats

# Keeps the weights finite when the data are few or one-sided.
_RIDGE = 0.5


def chances(features: Floats, weights: Floats) -> Floats:
    """`features` are by case, rival and feature; the chances by case and rival."""
    strength = np.einsum("crf,f->cr", features, weights)
    odds = np.exp(strength - strength.max(axis=1, keepdims=True))
    return np.asarray(odds / odds.sum(axis=1, keepdims=True))


def fit(features: Floats, wins: Floats, start: Floats | None = None) -> Floats:
    """The weights, by Newton's method. `wins` are shares by case and rival."""
    weights = np.zeros(features.shape[2]) if start is None else start
    for _ in range(50):
        chance = chances(features, weights)
        centred = features - np.einsum("cr,crf->cf", chance, features)[:, None]
        slope = np.einsum("cr,crf->f", wins, centred) - _RIDGE * weights
        curve = np.einsum("crf,crg->fg", centred * chance[:, :, None], centred) + _RIDGE * np.eye(
            len(weights)
        )
        step = np.linalg.solve(curve, slope)
        weights = weights + step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-5:
            break
    return weights

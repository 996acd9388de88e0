"""The weights that `expert`'s learner gives to pairs of siblings."""

import numpy as np
import pytest

from strategies.expert.arrays import ROWS_PER_POSITION
from strategies.expert.weighting import weights_of_pairs

PAIRS = 4000
SIBLINGS = np.arange(2 * PAIRS).reshape(PAIRS, 2)
IS_LUCKY = np.arange(PAIRS) % 2 == 1


def rows_and_model():
    """Return samples in which ten features tell the lucky pairs from the calm ones, and an untrained model."""
    rows = np.tile(np.arange(ROWS_PER_POSITION, dtype=np.uint16), (2 * PAIRS, 1))
    rows[SIBLINGS[IS_LUCKY].ravel(), :10] += ROWS_PER_POSITION
    return rows, np.zeros(2 * ROWS_PER_POSITION, np.float32)


def test_pairs_with_four_times_the_luck_get_an_eighth_of_the_weight():
    rows, model = rows_and_model()
    rng = np.random.default_rng(0)
    for _ in range(10):
        errors = rng.normal(0, np.where(IS_LUCKY, 0.8, 0.2)).astype(np.float32)
        weights = weights_of_pairs(model, rows, SIBLINGS, errors)
    assert weights.mean() == pytest.approx(1)
    assert weights[~IS_LUCKY].mean() / weights[IS_LUCKY].mean() == pytest.approx(8, rel=0.1)


def test_a_pairs_own_error_does_not_change_its_weight():
    def last_weight_and_model(last_error):
        rows, model = rows_and_model()
        errors = np.full(PAIRS, 0.2, np.float32)
        errors[-1] = last_error
        return weights_of_pairs(model, rows, SIBLINGS, errors)[-1], model

    (usual_weight, usual_model), (freak_weight, freak_model) = (
        last_weight_and_model(0.2),
        last_weight_and_model(5.0),
    )
    assert freak_weight == usual_weight
    assert freak_model.sum() > usual_model.sum()

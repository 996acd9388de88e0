import numpy as np
import pytest

from simcore.stats.intervals import Estimate, ratio, share
from simcore.stats.verdicts import verdict

RUNS = 2000


def covers(estimate, truth):
    return estimate.low <= truth <= estimate.high


@pytest.mark.parametrize(
    ("count", "chances", "most"),
    [
        (20, (0.25, 0.5, 0.25), 0.99),
        (2000, (0.2, 0.5, 0.3), 0.965),
        (500, (0, 0.005, 0.995), 1),
        (2000, (0, 0.999, 0.001), 1),
    ],
)
def test_a_share_covers_as_often_as_it_claims(count, chances, most):
    outcomes, rng = np.array([0, 0.5, 1]), np.random.default_rng(1)
    samples = rng.multinomial(count, chances, RUNS)
    covered = np.mean(
        [covers(share(count, n @ outcomes, n @ outcomes**2), outcomes @ chances) for n in samples]
    )
    assert 0.94 <= covered <= most


@pytest.mark.parametrize("count", [30, 300, 3000])
def test_a_ratio_covers_as_often_as_it_claims(count):
    rng, covered, bucket = np.random.default_rng(2), 0, np.arange(count) % 251
    for _ in range(RUNS):
        deals = rng.poisson(5, count) + 1
        columns = (np.bincount(bucket, values) for values in (rng.poisson(3 * deals), deals, np.ones(count)))
        covered += covers(ratio(*columns, floor=0), 3)
    assert 0.935 <= covered / RUNS <= 0.965


def test_no_sample_makes_an_estimate_exact():
    assert share(1000, 1000, 1000) == (1, pytest.approx(1 - 4.8 / 1000, abs=1e-4), 1)
    assert share(1000, 500, 250).high == pytest.approx(0.502, abs=1e-4)
    ones = np.ones(251)
    assert ratio(0 * ones, ones, ones, floor=100).high > 1


@pytest.mark.parametrize(
    ("edge", "word"),
    [
        ((0.01, 0.001, 0.02), "first"),
        ((-0.01, -0.02, -0.001), "second"),
        ((0.002, 0.001, 0.003), "equal"),
        ((0, -0.01, 0.001), "undecided"),
    ],
)
def test_verdicts(edge, word):
    assert verdict(Estimate(*edge)) == word

import pytest
from scipy.stats import t

from simcore.stats.student import two_sided_quantile


@pytest.mark.parametrize("alpha", [0.5, 0.05, 1e-3, 1e-6, 1e-9])
def test_the_quantiles_are_scipys(alpha):
    for degrees in [*range(1, 40), 249, 250, 399, 400, 1000, 10**12]:
        assert two_sided_quantile(degrees, alpha) == pytest.approx(t.isf(alpha / 2, degrees), rel=1e-6)

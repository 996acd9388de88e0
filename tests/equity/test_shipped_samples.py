import numpy as np

from benchmarks.ship_samples import matchups
from simcore.equity import model
from simcore.equity.deal_model import varied_starts
from simcore.equity.self_play import DEALS_A_BATCH, sample_deals
from simcore.execution.mode import InThisThread

ADVICE = "Run `python -m benchmarks.ship_samples`."


def test_the_shipped_samples_are_those_that_expert_plays_today():
    assert set(model.SHIPPED_SAMPLES.iterdir()) == set(map(model.shipped_sample, matchups())), ADVICE
    for matchup in matchups():
        starts = varied_starts(matchup.rules.options, model._size(matchup)[0])[:1]
        fresh, _ = sample_deals(model._as_sampled(matchup), starts, InThisThread(), DEALS_A_BATCH)
        shipped, _, _ = model._unpacked(model.shipped_sample(matchup))
        assert all(
            np.array_equal(ours, theirs[:DEALS_A_BATCH]) for ours, theirs in zip(fresh, shipped, strict=True)
        ), ADVICE

"""By simulation: looking early, and at a whole table, names a false winner in at most one run in twenty."""

import numpy as np
import pytest

from simcore.experiments.framework.stopping import StoppingRule
from simcore.stats.intervals import FIXED, Estimate, share
from simcore.stats.verdicts import verdict

OUTCOMES = np.array([0, 0.5, 1])
EQUAL_PLAYERS = {"independent": (0.25, 0.5, 0.25), "one pair in 1,000": (0.0005, 0.999, 0.0005)}


def false_winners(chances, length, confidence, matchups, runs):
    rng, named = np.random.default_rng(5), 0
    looks = np.array(list(length.looks()))
    for _ in range(runs):
        counts = rng.multinomial(np.diff(looks, prepend=0)[:, None], chances, (len(looks), matchups)).cumsum(
            axis=0
        )
        for look, table in zip(looks, counts, strict=True):
            rates = (share(int(look), n @ OUTCOMES, n @ OUTCOMES**2, confidence) for n in table)
            verdicts = {verdict(Estimate(*(part - 0.5 for part in rate))) for rate in rates}
            if "undecided" not in verdicts or verdicts & {"first", "second"}:
                break
        named += bool(verdicts & {"first", "second"})
    return named / runs


@pytest.mark.parametrize("chances", EQUAL_PLAYERS.values(), ids=EQUAL_PLAYERS)
@pytest.mark.parametrize("matchups", [1, 6])
def test_equal_players_seldom_get_a_winner_by_stopping_early(chances, matchups):
    length = StoppingRule(10**6, until_decided=True)
    assert false_winners(chances, length, length.confidence.shared_by(matchups), matchups, 600) <= 0.05


@pytest.mark.parametrize("chances", EQUAL_PLAYERS.values(), ids=EQUAL_PLAYERS)
def test_nor_in_a_whole_table(chances):
    """The correction aims at just under 5 %, so the simulation is allowed two of its own standard errors."""
    runs = 10_000
    allowed = 0.05 + 2 * (0.05 * 0.95 / runs) ** 0.5
    assert false_winners(chances, StoppingRule(5000), FIXED.shared_by(10), 10, runs) <= allowed


def test_the_ordinary_interval_would_not_do():
    chances = EQUAL_PLAYERS["independent"]
    assert false_winners(chances, StoppingRule(10**6, until_decided=True), FIXED, 1, 300) > 0.15
    assert false_winners(chances, StoppingRule(5000), FIXED, 10, 300) > 0.15

import choix
import numpy as np
import pytest

from simcore.stats.intervals import FIXED
from simcore.stats.ratings import ELO, cycles, elo_ratings, strengths

TRUE = np.array([0.6, 0.1, 0.0, -0.7])


def bucket_wins(rng, buckets, games):
    chance = np.triu(1 / (1 + np.exp(TRUE[None, :] - TRUE[:, None])), 1)
    upper = rng.binomial(games, chance, (buckets, 4, 4))
    return (upper + np.tril(games - upper.transpose(0, 2, 1), -1)).astype(float)


def test_ratings_agree_with_choix():
    wins = bucket_wins(np.random.default_rng(0), 1, 20_000)[0]
    assert strengths(wins) == pytest.approx(choix.ilsr_pairwise_dense(wins), abs=1e-3)


def test_their_intervals_cover():
    rng, covered = np.random.default_rng(1), []
    for _ in range(150):
        ratings = elo_ratings(bucket_wins(rng, 40, 20), np.full(40, 10.0), FIXED)
        covered += [
            rating.low <= ELO * true <= rating.high for rating, true in zip(ratings, TRUE, strict=True)
        ]
    assert 0.92 <= np.mean(covered) <= 0.98


def test_a_player_who_never_wins_is_last_and_uncertain():
    wins = np.tile(np.array([[0.0, 1, 2], [1, 0, 2], [0, 0, 0]]), (100, 1, 1))
    *others, loser = elo_ratings(wins, np.ones(100), FIXED)
    assert loser.value < min(rating.value for rating in others) - 800
    assert 1000 < loser.high - loser.low < np.inf


def test_cycles():
    beats = np.zeros((5, 5), bool)
    beats[[0, 1, 2, 0, 4], [1, 2, 3, 4, 3]] = True
    assert cycles(beats) == []
    beats[2, 0] = True
    assert cycles(beats) == [[0, 1, 2]]

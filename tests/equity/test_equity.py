"""The chance of winning is judged by games that had no part in making it."""

from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

import simcore
from benchmarks.equity import calibration
from simcore.equity.model import self_play_equity
from simcore.equity.simulation import simulated_chances
from tests.support import matchup


def equity_of(rules):
    with ThreadPoolExecutor(2) as threads:
        return self_play_equity(matchup("club", "club", rules), threads)


@pytest.mark.parametrize(
    "rules",
    [
        "classic",
        "american-current",
        "classic:deals=1",
        "classic:deals=3",
        "classic:max_deals=3",
        "classic-3:deals=3",
    ],
)
@pytest.mark.slow
def test_every_tenth_is_within_two_points_on_fresh_games(rules):
    assert calibration(matchup("club", "club", rules, seed=1), 150_000).worst_gap < 0.02


@pytest.mark.parametrize(
    ("rules", "totals"),
    [
        ("classic:max_deals=1", [0, 1500]),
        ("classic:deals=1", [0, 1500]),
        ("classic:max_deals=2", [900, 0]),
        ("classic", [1495, 2995]),
        ("classic", [-2000, 4000]),
    ],
)
def test_the_chance_from_a_start_is_the_share_of_games_won_from_it(rules, totals):
    played = simcore.compare("club", "club", rules=rules, start_scores=totals, games=20_000, seed=3)
    assert equity_of(rules).chance(totals, 0, side=0) == pytest.approx(played.win_rate.value, abs=0.02)


def test_the_table_agrees_with_playing_its_deals_forward():
    equity, totals = equity_of("classic"), np.array([[0, 0], [1200, 3100], [4800, 4500], [-300, 1600]])
    for first_side in (0, 1):
        simulated = simulated_chances(equity.deals, totals, 2, 0, [first_side], np.arange(4), 72_000)
        assert equity.chances(totals, 2, 0, first_side)[:, 0] == pytest.approx(
            simulated.mean(axis=1), abs=0.01
        )


def test_the_chances_of_three_sides_add_up():
    equity = equity_of("classic-3")
    chances = [equity.chance([3000, 1000, 0], 2, side, first_side=0) for side in range(3)]
    assert sum(chances) == pytest.approx(1, abs=0.01) and chances == sorted(chances, reverse=True)

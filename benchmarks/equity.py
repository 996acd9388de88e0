"""Compare the chance of winning that the equity table gives with the share of fresh games that were really won.

    python -m benchmarks.equity [DEALS [STRATEGY [RULES ...]]]

The first side, before each deal, is one case. The cases are sorted into tenths by their stated chance.
"""

import sys
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np

from benchmarks.matchups import self_play
from simcore.equity.model import self_play_equity
from simcore.equity.self_play import DEALS_A_BATCH, NO_SIDE, sample_deals
from simcore.equity.simulation import win_shares
from simcore.execution.matchup import Matchup
from simcore.execution.sums import Ints
from simcore.rules.loading import presets
from simcore.stats.intervals import Floats
from simcore.system.cores import available_cores

SEED = 2026
OTHER_RULES = (
    "classic:deals=1",
    "classic:deals=3",
    "classic:max_deals=2",
    "classic:max_deals=4",
    "classic:deals=4,opening_by=deal,opening_minimums=50,90,120,150",
    "classic-3:deals=3",
    "american-current:deals=2",
    "american-current:max_deals=3",
)
# A tenth with fewer cases than this cannot be judged to within two points.
_FEWEST_CASES = 3000
_SIMULATED_GAMES = 360
_ROWS_AT_ONCE = 5000


class Calibration(NamedTuple):
    games: int
    worst_gap: float
    """The largest distance, in any tenth, between the mean stated chance and the share won."""
    margin: float
    """The half width of that distance's 95 % interval, which is the luck of the fresh games."""


def calibration(self_play: Matchup, deals: int) -> Calibration:
    """Play about this many deals of whole games on the matchup's seed, and judge its equity by them."""
    sides = self_play.sides
    with ThreadPoolExecutor(available_cores()) as threads:
        equity = self_play_equity(self_play, threads)
        starts = np.zeros((deals // DEALS_A_BATCH, DEALS_A_BATCH, sides), np.int64)
        fresh, _ = sample_deals(self_play, starts, threads)
    game = np.cumsum(fresh.deals_over == 0) - 1
    (last,) = np.nonzero(fresh.ends_game)
    outright = fresh.outright_winner[last, None]
    by_totals = win_shares(fresh.before[last] + fresh.points[last])
    results = np.full((game[-1] + 1, sides), np.nan)  # The last game of each batch stays unfinished.
    results[game[last]] = np.where(outright == NO_SIDE, by_totals, outright == np.arange(sides))
    won = results[game, 0]

    stated = np.zeros(len(game))
    for deals_over, first_side in set(zip(fresh.deals_over.tolist(), fresh.first_side.tolist(), strict=True)):
        (rows,) = np.nonzero((fresh.deals_over == deals_over) & (fresh.first_side == first_side))
        if deals_over == 0:
            stated[rows] = equity.chance([0] * sides, 0, 0, first_side)
            continue
        for part in np.array_split(rows, len(rows) // _ROWS_AT_ONCE + 1):
            chances = equity.chances(fresh.before[part], deals_over, 0, first_side, part, _SIMULATED_GAMES)
            stated[part] = chances[:, 0]
    tenths = [(np.minimum(stated // 0.1, 9) == tenth) & ~np.isnan(won) for tenth in range(10)]
    gaps = [_gap((stated - won)[cases], game[cases]) for cases in tenths if cases.sum() >= _FEWEST_CASES]
    return Calibration(len(last), *max(gaps))


def _gap(errors: Floats, games: Ints) -> tuple[float, float]:
    """Return the size of the mean error, and its margin. The cases of one game share their luck."""
    by_game = np.bincount(games, errors - errors.mean())
    return float(abs(errors.mean())), float(1.96 * np.sqrt(by_game @ by_game) / len(errors))


def main(deals: str = "300000", strategy: str = "", *rule_sets: str) -> None:
    for rules in rule_sets or (*presets(), *OTHER_RULES):
        for player in [strategy] if strategy else ["expert", "club"]:
            games, gap, margin = calibration(self_play(player, rules, SEED), int(deals))
            print(
                f"{rules}, {player}: the worst tenth of {games:,} games is off by {100 * gap:.1f} ± {100 * margin:.1f}",
                flush=True,
            )


if __name__ == "__main__":
    main(*sys.argv[1:])

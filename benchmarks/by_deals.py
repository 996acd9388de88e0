"""Test the measuring of small changes deal by deal, against long counts of whole games.

    python -m benchmarks.by_deals [STRATEGY RULES COUNTED_GAMES RUNS]

Every built-in tip is counted once at length. It is then tested RUNS times as `tips` tests it by default, and we see how
often its interval holds the count, and what an interval of the same width costs each way.
"""

import sys
import time
from unittest import mock

import numpy as np
import pandas as pd

import simcore
from simcore.experiments.framework.runner import Runner

USUAL = [
    ("club", "classic", 150_000, 5),
    ("club", "american-current", 100_000, 4),
    ("club", "hand-and-foot", 50_000, 3),
    ("expert", "classic", 20_000, 1),
]
GAMES_OF_A_RUN = 11_000
_KEY = ["tip", "against"]


def tested(name: str, strategy: str, rules: str, games: int, seed: int) -> pd.DataFrame:
    """Return the rows of one tip, with their variance, and that times the processor's seconds."""
    began = time.process_time()
    rows = simcore.tips(name, strategy=strategy, rules=rules, games=games, seed=seed).rows
    variance = ((rows["high"] - rows["low"]) / 2 / 1.97) ** 2
    return rows.assign(variance=variance, cost=variance * (time.process_time() - began))


def report(strategy: str, rules: str, counted_games: int, runs: int) -> None:
    warm_up = simcore.tips(all=True, strategy=strategy, rules=rules, games=2000).rows
    names = warm_up["tip"][warm_up["verdict"] != "never-applied"].unique()
    with mock.patch.object(Runner, "needs_whole_games", True):
        counted = pd.concat([tested(name, strategy, rules, counted_games, 0) for name in names])
    usual = pd.concat(
        [tested(name, strategy, rules, GAMES_OF_A_RUN, 1 + run) for name in names for run in range(runs)]
    )
    both = usual.merge(counted, on=_KEY, suffixes=("", "_counted")).query("variance_counted > 0")
    misses = (both["value"] - both["value_counted"]) / np.sqrt(both["variance"] + both["variance_counted"])
    by_tip = both.groupby(_KEY)
    ratios = by_tip["cost"].mean() / by_tip["cost_counted"].mean()
    print(
        f"| `{strategy}`, `{rules}` | {len(ratios)} | {100 * (abs(misses) < 1.97).mean():.1f} % of {len(both)} "
        f"| {ratios.median():.2f} ({ratios.min():.2f} to {ratios.max():.2f}) |",
        flush=True,
    )


def main() -> None:
    print(
        "| Player and rules | Cases | Intervals that hold the count | Time for the same width |\n|---|---|---|---|"
    )
    given = [(sys.argv[1], sys.argv[2], int(sys.argv[3]), int(sys.argv[4]))] if sys.argv[1:] else USUAL
    for arguments in given:
        report(*arguments)


if __name__ == "__main__":
    main()

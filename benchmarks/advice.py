"""Measure `advise`: its time, its model of the chance of winning, and its gain over `expert`'s own move.

Run it with `python benchmarks/advice.py [POSITIONS [ROLLOUTS]]`. The positions come from `expert`'s self-play.
"""

import random
import shlex
import subprocess
import sys
import time
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

import simcore
from simcore.analysis.rollout_pool import RolloutPool
from simcore.analysis.rollouts import DRAW
from simcore.analysis.successive_halving import SuccessiveHalving
from simcore.analysis.tried_plays import read_tried
from simcore.analysis.win_chance import play_deals, win_chance
from simcore.cores import available_cores
from simcore.engine.view import view_of
from simcore.execution.matchup import derived_seed
from simcore.experiments.replay import read_matchup
from simcore.notation.position.recorded import recorded_position
from simcore.stats.intervals import mean

EXAMPLE = (
    "advise --hand 'A Q 777 5555 444' --pile 9K6 --their-melds JJJ2Jo --score 1200 --their-score 2900 --drawn"
)
SEED = 2026
FRESH_ROLLOUTS = 3000
SELF_PLAY = read_matchup("expert", "expert", "classic", None, derived_seed(0, "win chance"), None)


def print_time() -> None:
    """Time the example twice, and print the second time, since the first run may compile."""
    command = [str(Path(sys.executable).with_name("canasta-sim")), *shlex.split(EXAMPLE)]
    for _ in range(2):
        began = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
    print(f"The default answer took {time.perf_counter() - began:.1f} s")


def print_calibration() -> None:
    """Compare the fitted chance of winning with the share of other games that were really won."""
    with ThreadPoolExecutor(available_cores()) as pool:
        model = win_chance(SELF_PLAY, pool)
        fresh = play_deals(replace(SELF_PLAY, seed=SEED), 120_000, pool)
    chances = model.chance_of_winning(fresh.before, fresh.earlier_deals, 0)[:, 0]
    wins = fresh.wins[:, 0]
    tenths = np.minimum(chances // 0.1, 9)
    gap = max(abs(chances[tenths == tenth].mean() - wins[tenths == tenth].mean()) for tenth in range(10))
    print(f"In {fresh.game[-1] + 1:,} other games, the fit's worst tenth is off by {100 * gap:.1f} points")


def gain(number: int, rollouts: int, rng: random.Random) -> tuple[float, float]:
    """Return what the advice gains at a random turn of one game, in the chance of winning and in points.

    The gain is measured on deals that played no part in choosing the advice.
    """
    (record,) = simcore.replay("expert", "expert", 2 * number, seed=SEED)
    turns = [
        (deal_number, turn_number, move)
        for deal_number, deal in enumerate(record["deals"], 1)
        for turn_number, move in enumerate(deal["turns"], 1)
        if "pass" not in move
    ]
    deal_number, turn_number, move = rng.choice(turns)
    place: dict[str, Any] = {"deal": deal_number, "turn": turn_number, "drawn": "take" not in move}
    best = simcore.advise(record, rollouts=rollouts, **place).moves.iloc[0]
    if best["is_strategys"]:
        return 0.0, 0.0
    position = recorded_position(record, deal_number, turn_number, place["drawn"])
    moves = [read_tried(best["play"], position, view_of(position.game)), position.played or DRAW]
    with ThreadPoolExecutor(available_cores()) as pool:
        rollout_pool = RolloutPool(position, SELF_PLAY.first.members[0], SEED + number, pool)
        search = SuccessiveHalving(rollout_pool, win_chance(SELF_PLAY, pool), [], moves)
        advised, own = search.candidates.values()
        search.play_up_to([advised, own], FRESH_ROLLOUTS)
    return (advised.chance - own.chance).mean(), (advised.points - own.points).mean()


def main(positions: int = 300, rollouts: int = 2000) -> None:
    print_time()
    print_calibration()
    rng = random.Random(SEED)
    chances, points = np.array([gain(number, rollouts, rng) for number in range(positions)]).T
    print(f"It chose another play than expert in {np.count_nonzero(chances)} of {positions} positions")
    value, low, high = mean(100 * chances, 0)
    print(f"Gain a position, in points of win chance: {value:+.3f} ({low:+.3f} to {high:+.3f})")
    value, low, high = mean(points, 0)
    print(f"Gain a position, in this deal's margin: {value:+.1f} ({low:+.1f} to {high:+.1f})")


if __name__ == "__main__":
    main(*map(int, sys.argv[1:]))

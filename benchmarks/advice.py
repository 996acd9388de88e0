"""How much `advise` gains on `expert`'s own move, in positions from its self-play; and its fit's calibration."""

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
from simcore.engine.view import view_of
from simcore.execution.matchup import derived_seed
from simcore.experiments.framework.running import read_jobs
from simcore.experiments.replay import read_matchup
from simcore.notation.position.recorded import recorded_position
from simcore.stats.intervals import mean

EXAMPLE = (
    "advise --hand 'A Q 777 5555 444' --pile 9K6 --their-melds JJJ2 --score 1200 --their-score 2900 --drawn"
)
SEED, FRESH_ROLLOUTS = 2026, 3000
POSITIONS, ROLLOUTS = (int(word) for word in sys.argv[1:] or ("300", "2000"))


def gain(number: int, rng: random.Random) -> tuple[float, float]:
    """In the chance of winning and in points, on deals that played no part in the choice."""
    (record,) = simcore.replay("expert", "expert", 2 * number, seed=SEED)
    turns = [
        (d, t, move) for d, deal in enumerate(record["deals"], 1) for t, move in enumerate(deal["turns"], 1)
    ]
    deal, turn, move = rng.choice([turn for turn in turns if "pass" not in turn[2]])
    where: dict[str, Any] = {"deal": deal, "turn": turn, "drawn": "take" not in move}
    first = simcore.advise(record, rollouts=ROLLOUTS, **where).moves.iloc[0]
    if first["is_strategys"]:
        return 0.0, 0.0
    position = recorded_position(record, deal, turn, where["drawn"])
    with ThreadPoolExecutor(read_jobs(None)) as pool:
        table = RolloutPool(position, SELF_PLAY.first.members[0], SEED + number, pool)
        moves = [read_tried(first["play"], position, view_of(position.game)), position.played or DRAW]
        contest = SuccessiveHalving(table, win_chance(SELF_PLAY, pool), [], moves)
        advised, own = contest.candidates.values()
        contest.play_up_to([advised, own], FRESH_ROLLOUTS)
    return (advised.chance - own.chance).mean(), (advised.points - own.points).mean()


def calibration() -> None:
    with ThreadPoolExecutor(read_jobs(None)) as pool:
        model, fresh = win_chance(SELF_PLAY, pool), play_deals(replace(SELF_PLAY, seed=SEED), 120_000, pool)
    chance, won = model.chance_of_winning(fresh.before, 0)[:, 0], fresh.wins[:, 0]
    bands = [np.minimum(chance // 0.1, 9) == band for band in range(10)]
    gap = max(abs(chance[band].mean() - won[band].mean()) for band in bands)
    print(f"In {fresh.game[-1] + 1:,} other games, the fit's worst tenth is off by {100 * gap:.1f} points")


SELF_PLAY = read_matchup("expert", "expert", "classic", None, derived_seed(0, "win chance"), None)

if __name__ == "__main__":
    for _ in range(2):  # The first may compile.
        began = time.perf_counter()
        subprocess.run(
            [Path(sys.executable).with_name("canasta-sim"), *shlex.split(EXAMPLE)],
            check=True,
            capture_output=True,
        )
    print(f"The default answer took {time.perf_counter() - began:.1f} s")
    calibration()
    chooser = random.Random(SEED)
    chances, points = np.array([gain(number, chooser) for number in range(POSITIONS)]).T
    print(f"It chose otherwise than expert in {np.count_nonzero(chances)} of {POSITIONS} positions")
    print(
        "Gain a position, in points of win chance: {:+.3f} ({:+.3f} to {:+.3f})".format(
            *mean(100 * chances, 0)
        )
    )
    print("Gain a position, in this deal's margin: {:+.1f} ({:+.1f} to {:+.1f})".format(*mean(points, 0)))

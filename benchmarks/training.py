"""Measure what `train` achieves from nothing and under strange rules, and whether tuning can exploit `expert`."""

import tempfile
import time
from pathlib import Path

import simcore
from reports.rendering.document import percent_estimate

SEED = 2026
FAR_RULES = Path(__file__).parents[1] / "examples" / "rules" / "far-out.toml"


def train_from_nothing(folder: Path) -> None:
    began = time.perf_counter()
    training = simcore.train(folder / "fresh.npz", start="nothing", games=30_000, seed=SEED)
    seconds = time.perf_counter() - began
    rate = percent_estimate(*training.opponents.loc["greedy", ["value", "low", "high"]])
    print(f"From nothing, {training.games:,} games in {seconds:.0f} s: {rate} against greedy", flush=True)


def train_for_far_rules(folder: Path) -> None:
    training = simcore.train(folder / "far.npz", rules=FAR_RULES, games=100_000, seed=SEED)
    rate = percent_estimate(*training.win_rate)
    print(f"Far from any preset: {rate} against the net for {training.otherwise}", flush=True)


def tune_against_expert() -> None:
    tuning = simcore.tune("club", against="expert", games=1_000_000, seed=SEED)
    before = percent_estimate(*tuning.start_win_rate)
    print(f"club against expert: {before} before tuning, and {percent_estimate(*tuning.win_rate)} after")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        train_from_nothing(Path(scratch))
        train_for_far_rules(Path(scratch))
    tune_against_expert()

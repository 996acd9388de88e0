"""What `train` achieves from nothing and under strange rules, and whether `expert` can be exploited by tuning."""

import tempfile
import time
from pathlib import Path

import simcore
from reports.rendering.document import percent_estimate

SEED = 2026
FAR_RULES = Path(__file__).parents[1] / "examples" / "rules" / "far-out.toml"

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        began = time.perf_counter()
        fresh = simcore.train(Path(folder, "fresh.npz"), start="nothing", games=30_000, seed=SEED)
        rate = percent_estimate(*fresh.opponents.loc["greedy"])
        print(
            f"From nothing, {fresh.games:,} games in {time.perf_counter() - began:.0f} s: {rate} against greedy"
        )
        far = simcore.train(Path(folder, "far.npz"), rules=FAR_RULES, games=100_000, seed=SEED)
        print(
            f"Far from any preset: {percent_estimate(*far.win_rate)} against the net for {far.otherwise}",
            flush=True,
        )
    tuned = simcore.tune("club", against="expert", games=1_000_000, seed=SEED)
    print(
        f"club against expert: {percent_estimate(*tuned.start_win_rate)}, tuned {percent_estimate(*tuned.win_rate)}"
    )

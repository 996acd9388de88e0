"""Make the samples of `expert`'s deals that come with the program: `python -m benchmarks.ship_samples`.

They must be made again whenever `expert` or the engine plays otherwise, and a test says when.
"""

import shutil

from simcore.equity.model import SHIPPED_SAMPLES, ship_sample
from simcore.execution.matchup import Matchup, Terms
from simcore.execution.mode import thread_pool
from simcore.plugins.loading import load_strategy
from simcore.rules.loading import preset
from simcore.system.cores import available_cores

PRESETS = ("classic", "classic-2", "american", "american-current", "hand-and-foot")


def matchups() -> list[Matchup]:
    expert = load_strategy("expert")
    return [Terms(preset(name)).matchup(expert, expert) for name in PRESETS]


def main() -> None:
    shutil.rmtree(SHIPPED_SAMPLES, ignore_errors=True)
    SHIPPED_SAMPLES.mkdir()
    with thread_pool(available_cores()) as threads:
        for matchup in matchups():
            ship_sample(matchup, threads)


if __name__ == "__main__":
    main()

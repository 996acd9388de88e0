"""Time `review`, `leaks`, `guide` and `lesson` with their defaults, once all that they need is compiled.

    python -m benchmarks.report_times

The runs are saved under build/reports, where `canasta-sim report` can draw their pages.
"""

import functools
import shutil
import time
from collections.abc import Callable
from pathlib import Path

import simcore

SEED = 2026
REVIEWED_GAMES = 3
RUNS = Path("build/reports")


def print_seconds(name: str, make_report: Callable[..., object]) -> None:
    began = time.perf_counter()
    make_report(out=RUNS / name)
    print(f"{name}: {time.perf_counter() - began:.0f} s", flush=True)


def main() -> None:
    shutil.rmtree(RUNS, ignore_errors=True)  # A saved run would be reopened, and not played again.
    warm_up, *records = (
        next(simcore.replay("club", "club", 2 * game, seed=SEED)) for game in range(1 + REVIEWED_GAMES)
    )
    # Each kind of report follows a small run that is not timed, which does its compiling.
    simcore.review(warm_up, seat=0)
    for number, record in enumerate(records, 1):
        print_seconds(f"review-{number}", functools.partial(simcore.review, record, seat=0))
    simcore.leaks("club", games=20)
    print_seconds("leaks", functools.partial(simcore.leaks, "club"))
    for rules in ("classic", "american"):
        simcore.compare("expert", "club", rules=rules, games=2)
        print_seconds(f"guide-{rules}", functools.partial(simcore.guide, rules=rules))
        print_seconds(f"lesson-{rules}", functools.partial(simcore.lesson, "taking-the-pile", rules=rules))


if __name__ == "__main__":
    main()

"""How fast this machine plays: a fixed workload, on one thread and on all."""

import os
from collections.abc import Mapping
from typing import Any

from simcore.experiments.framework import plans
from simcore.experiments.framework.options import read_jobs, read_matchup, read_rotations
from simcore.experiments.framework.runner import on_threads
from simcore.jit import jit_enabled

DEFAULT_GAMES = 100_000


def bench(
    strategy: str = "greedy",
    *,
    rules: "str | os.PathLike[str]" = "classic",
    set: Mapping[str, Any] | None = None,
    games: int | str | None = None,
    seed: int | str = 0,
    jobs: int | str | None = None,
) -> dict[str, Any]:
    """Self-play speeds, and a signature that changes if any game does. The headline keys are for `jobs`."""
    matchup = read_matchup(strategy, strategy, rules, set, seed, None)
    rotations = read_rotations(games or (DEFAULT_GAMES if jit_enabled() else 4), matchup.rules)
    rows = []
    for threads in sorted({1, read_jobs(jobs)}):
        played = on_threads(threads)
        (sums,) = played.play([matchup], range(rotations))
        speeds = {
            f"{unit}_per_second": sums.total(unit) / played.seconds for unit in ("games", "deals", "turns")
        }
        rows.append({"jobs": threads, **speeds, "signature": sums.signature})
    described = {"strategy": matchup.first.label, **plans.describe_rules(matchup.rules), "seed": matchup.seed}
    described |= plans.describe_nets([matchup])
    return {**described, "games": sums.total("games"), **rows[-1], "rows": rows, **plans.versions()}

"""`bench`: how fast does this machine play? A strategy plays itself on one thread, and then on all."""

from typing import Any

from simcore.execution.matchup import rotations_for
from simcore.execution.mode import default_size
from simcore.experiments.framework import plans
from simcore.experiments.framework.runner import on_threads
from simcore.experiments.requests import BenchRequest
from simcore.storage.manifest import versions

DEFAULT_GAMES = 100_000
_GAMES_OF_A_SEARCHER = 4


def bench(request: BenchRequest) -> dict[str, Any]:
    """Return what `bench --json` prints: the speeds, and a signature that changes if any game does.

    The speeds at the top level are those on all the threads.
    """
    terms, team = request.terms, request.strategy.team
    matchup = terms.matchup(team, team)
    usual_games = _GAMES_OF_A_SEARCHER if any(member.searches for member in team.members) else DEFAULT_GAMES
    rotations = rotations_for(request.games or default_size("bench games", usual_games), terms.rules)
    rows = []
    for threads in sorted({1, request.threads}):
        runner = on_threads(threads)
        (sums,) = runner.play([matchup], range(rotations))
        speeds = {
            f"{unit}_per_second": sums.total(unit) / runner.seconds for unit in ("games", "deals", "turns")
        }
        rows.append({"jobs": threads, **speeds, "signature": sums.signature})
    return {
        "strategy": team.label,
        **plans.describe_rules(terms.rules),
        "seed": terms.seed,
        **plans.describe_nets([matchup]),
        "games": rotations * matchup.sides,
        **rows[-1],
        "rows": rows,
        **versions(),
    }

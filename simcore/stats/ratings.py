"""Rate the players of a tournament, and find the cycles that no rating can express.

The ratings follow the Bradley-Terry model: the log-odds that one player beats another is the difference of
their strengths. They are reported on the Elo scale.
"""

import math
from collections import deque

import numpy as np
from numpy.typing import NDArray
from scipy import optimize, special

from simcore.stats.intervals import Confidence, Estimate, Floats

ELO = 400 / math.log(10)
"""The Elo points in one unit of log-odds."""

# Each side of each pairing is given this many wins, so that a player who never wins has a finite rating.
_PRIOR_WINS = 0.5


def strengths(wins: Floats, start: Floats | None = None) -> Floats:
    """Return each player's strength in log-odds, with a mean of zero, by maximum likelihood.

    `wins[i, j]` counts the games that player i won against player j. `start` is a first guess.
    """
    players = len(wins)
    wins = wins + _PRIOR_WINS * (1 - np.eye(players))
    games = wins + wins.T

    def gradient_and_hessian(strength: Floats) -> tuple[Floats, Floats]:
        chance = special.expit(strength[:, None] - strength[None, :])
        weight = games * chance * (1 - chance)
        # Only differences of strength matter. Their sum is added, which pins the mean at zero.
        return (games * chance - wins).sum(axis=1) + strength.sum(), np.diag(weight.sum(axis=1)) - weight + 1

    start = np.zeros(players) if start is None else start
    return np.asarray(optimize.root(gradient_and_hessian, start, jac=True, method="lm", tol=1e-14).x)


def elo_ratings(wins: Floats, rotations: Floats, confidence: Confidence) -> list[Estimate]:
    """Return each player's Elo rating, with a jackknife interval.

    `wins[b, i, j]` counts the games of bucket b that player i won against player j, and `rotations[b]` is
    the size of that bucket. All pairings play the same decks, so a bucket is left out of all of them at once.
    """
    total = wins.sum(axis=0)
    buckets = wins[rotations > 0]
    strength = strengths(total)
    replicates = [strengths(total - bucket, strength) for bucket in buckets]
    variances = (len(buckets) - 1) * np.var(replicates, axis=0)

    # For a player with few wins or few losses, two more of them would move the rating far. The ratings
    # average zero, so that would move everyone else's a little too.
    wins_or_losses = np.minimum(total.sum(axis=0), total.sum(axis=1))
    rare_result_variances = (2 / (wins_or_losses + _PRIOR_WINS)) ** 2
    variances += rare_result_variances + rare_result_variances.sum() / len(strength) ** 2
    return [
        confidence.around(ELO * float(value), ELO**2 * float(variance), len(buckets), float(rotations.sum()))
        for value, variance in zip(strength, variances, strict=True)
    ]


def cycles(beats: NDArray[np.bool_]) -> list[list[int]]:
    """Return the shortest cycle through each player that is in one, listing no cycle twice.

    `beats[i, j]` says that player i beats player j. The cycle [a, b, c] means that a beats b, b beats c, and
    c beats a.
    """
    found: list[list[int]] = []
    for player in range(len(beats)):
        cycle = _shortest_cycle(beats, player)
        if cycle and all(set(cycle) != set(other) for other in found):
            found.append(cycle)
    return found


def _shortest_cycle(beats: NDArray[np.bool_], start: int) -> list[int] | None:
    """Return the shortest cycle of three or more players through `start`, by breadth-first search."""
    queue = deque([[start]])
    seen = {start}
    while queue:
        path = queue.popleft()
        if len(path) > 2 and beats[path[-1], start]:
            return path
        beaten = [int(player) for player in np.flatnonzero(beats[path[-1]]) if player not in seen]
        queue.extend([*path, player] for player in beaten)
        seen.update(beaten)
    return None

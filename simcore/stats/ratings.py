"""Bradley-Terry ratings on the Elo scale, and cycles among the results."""

import math

import numpy as np
from numpy.typing import NDArray

from simcore.stats.intervals import Confidence, Estimate, Floats

ELO = 400 / math.log(10)
# Games added to each side of each pairing, so that a player who never wins has a finite rating.
PRIOR = 0.5


def strengths(wins: Floats, start: Floats | None = None) -> Floats:
    """Log-odds with a mean of zero, by Newton's method. `wins[i, j]` counts the games that i won against j."""
    size = len(wins)
    wins = wins + PRIOR * (1 - np.eye(size))
    games = wins + wins.T
    found = np.zeros(size) if start is None else start
    for _ in range(200):
        chance = 1 / (1 + np.exp(found[None, :] - found[:, None]))
        weight = games * chance * (1 - chance)
        step = np.linalg.solve(np.diag(weight.sum(axis=1)) - weight + 1, (wins - games * chance).sum(axis=1))
        found = found + step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    return found - found.mean()  # type: ignore[no-any-return]


def elo_ratings(wins: Floats, rotations: Floats, confidence: Confidence) -> list[Estimate]:
    """`wins` is by bucket. Leaving out a bucket leaves out its decks in every pairing, which respects the pairing."""
    total, used = wins.sum(axis=0), wins[rotations > 0]
    value = strengths(total)
    variance = (len(used) - 1) * np.var([strengths(total - bucket, value) for bucket in used], axis=0)
    # With few wins or few losses, a couple more would move a rating far, and through the mean, the others'.
    doubt = (2 / (np.minimum(total.sum(axis=0), total.sum(axis=1)) + PRIOR)) ** 2
    variance += doubt + doubt.sum() / len(value) ** 2
    return [
        confidence.around(ELO * float(rating), ELO**2 * float(spread), len(used), float(rotations.sum()))
        for rating, spread in zip(value, variance, strict=True)
    ]


def cycles(beats: NDArray[np.bool_]) -> list[list[int]]:
    """The shortest cycle through each player that is in one, each given once: a beats b beats c beats a."""
    found: list[list[int]] = []
    for start in range(len(beats)):
        paths, seen = [[start]], {start}
        for path in paths:
            if len(path) > 2 and beats[path[-1], start]:
                if all(set(path) != set(other) for other in found):
                    found.append(path)
                break
            following = [int(player) for player in np.flatnonzero(beats[path[-1]]) if player not in seen]
            paths += [[*path, player] for player in following]
            seen.update(following)
    return found

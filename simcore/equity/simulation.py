"""Find the chance of winning by playing the rest of the game many times, with sampled deals in place of play."""

import functools
from typing import Any

import numpy as np

from simcore.equity.deal_model import GROUPS, DealModel, last_deal
from simcore.equity.self_play import NO_SIDE
from simcore.execution.sums import Ints
from simcore.stats.intervals import Floats

_RANDOM_NUMBERS = 2**20
# From one deal to the next, a game moves this far along the random numbers. It is a prime.
_STRIDE = 104_729


@functools.cache
def _random_fractions() -> Floats:
    return np.random.default_rng(0).random(_RANDOM_NUMBERS)


def win_shares(totals: Any) -> Floats:
    """Return each side's share of the win in games that end at these totals. Tied leaders share it."""
    is_leader = totals == totals.max(axis=1, keepdims=True)
    return np.asarray(is_leader / is_leader.sum(axis=1, keepdims=True))


def simulated_chances(
    model: DealModel,
    totals: Ints,
    deals_over: int,
    side: int,
    first_sides: list[int],
    streams: Ints,
    games: int,
) -> Floats:
    """Return the chance that `side` wins from each row of `totals`, with a column for each group of deals.

    Each row gets at least `games` games, shared evenly among the groups and the `first_sides` that may start the next
    deal. Rows with the same number in `streams` meet the same luck.
    """
    options, sides = model.options, model.options.sides
    each = -(-games // (GROUPS * len(first_sides)))
    row, group, first, _ = np.indices((len(totals), GROUPS, len(first_sides), each)).reshape(4, -1)
    games_a_row = GROUPS * len(first_sides) * each
    shares = np.zeros(len(row))

    # These arrays hold only the games that are still going, with the sides counted from the first player's.
    going = np.arange(len(row))
    luck = streams[row] * games_a_row + going % games_a_row
    first = np.array(first_sides)[first]
    standing = totals[row[:, None], (np.arange(sides) + first[:, None]) % sides]
    while len(going):
        groups = model.sampled_situation(standing, deals_over) * GROUPS + group[going]
        start, end = model.group_starts[groups], model.group_starts[groups + 1]
        fractions = _random_fractions()[(luck[going] + deals_over * _STRIDE) % _RANDOM_NUMBERS]
        deals = start + (fractions * (end - start)).astype(np.int64)
        standing = standing + model.points[deals]
        outright = model.outright_winner[deals]
        deals_over += 1

        # A tie that is to be played off counts as shared, which is as near as matters.
        is_over = (outright != NO_SIDE) | (deals_over >= last_deal(options))
        if not options.deals:
            is_over |= functools.reduce(np.maximum, standing.T) >= options.target
        place, winner = (side - first[is_over]) % sides, outright[is_over]
        by_totals = win_shares(standing[is_over])[np.arange(len(place)), place]
        shares[going[is_over]] = np.where(winner == NO_SIDE, by_totals, winner == place)
        going, first, standing = going[~is_over], first[~is_over] + 1, np.roll(standing[~is_over], -1, axis=1)
    return np.asarray(shares.reshape(len(totals), GROUPS, -1).mean(axis=2))

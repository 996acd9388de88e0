"""What a deal is likely to score, by the situation in which it is dealt.

A situation is the band of totals in which each side stands, and the stage of the game. The bands follow the opening
minimums. Players mind the score in a deal that may end the game, so there the situation also says who leads, and by
about how much.

Throughout this module, sides count from the one that plays first in the deal.
"""

import itertools
import math
from typing import Any

import numpy as np

from simcore.equity.self_play import DEALS_A_BATCH, NO_SIDE, SampledDeals
from simcore.execution.sums import Ints
from simcore.rules.options import Options

GROUPS = 6
"""Each situation's deals are split into this many groups. How far their answers differ shows the sample's error."""
# A situation with fewer deals than this borrows those of the nearest one.
_FEWEST_DEALS = 120
_MOST_STEPS = 4
# From this share of the target a side is likely to reach it in one deal, and plays accordingly.
_NEAR_TARGET = 0.8
# These shares of a deal's spread divide leads into sizes.
_LEAD_SIZES = (0.0, 0.3, 0.7, 1.3)
# A deal may end the game if a score at this quantile would bring the leader to the target.
_GOOD_DEAL = 0.5
# The corrections that are tried, as shares of a deal's spread, the smallest first.
_CORRECTIONS = np.array(sorted(np.linspace(-0.2, 0.2, 81), key=abs))
_NOT_YET_FOUND = -1
# Games are started this far into the lowest and the highest band, which have only one edge.
_OPEN_BAND_WIDTH = 1500


def last_deal(options: Options) -> int:
    """Return the number of the deal after which the game ends whatever the totals, but for a tie."""
    return min(options.deals or options.max_deals, options.max_deals)


def _band_edges(options: Options) -> list[int]:
    steps = list(options.opening_steps) if options.opening_by == "score" else []
    edges = steps[:: math.ceil(len(steps) / _MOST_STEPS)] if steps else []
    near_target = int(_NEAR_TARGET * options.target)
    if options.sides == 2 and not options.deals and near_target > max(edges, default=0):
        edges.append(near_target)
    return edges


def varied_starts(options: Options, batches: int) -> Ints:
    """Return starting totals for `sample_deals`. Every other game starts in random bands, so as to visit them all."""
    edges, rng = _band_edges(options) or [0], np.random.default_rng(0)
    top = edges[-1] + _OPEN_BAND_WIDTH if options.deals else options.target
    limits = np.array([edges[0] - _OPEN_BAND_WIDTH, *edges, top])
    bands = rng.integers(len(limits) - 1, size=(batches, DEALS_A_BATCH, options.sides))
    starts = limits[bands] + np.diff(limits)[bands] * rng.integers(100, size=bands.shape) // 100
    starts[:, ::2] = 0
    return np.asarray(starts if options.deals else np.minimum(starts, options.target - 1))


class Situations:
    """The situations of one rule set, numbered."""

    def __init__(self, options: Options, spread: float, good_deal: float) -> None:
        """`good_deal` is a score that a side often makes in one deal."""
        self._options = options
        self._edges = np.array(_band_edges(options), np.int64)
        self._lead_sizes = spread * np.array(_LEAD_SIZES)
        self._within_reach = math.inf if options.deals else options.target - good_deal
        self.minimums_by_deal = len(options.opening_minimums) if options.opening_by == "deal" else 1
        bands = [len(self._edges) + 1] * options.sides
        self.shape = (options.sides, len(_LEAD_SIZES) + 1, self.minimums_by_deal, 2, *bands)

    def band(self, totals: Any) -> Ints:
        return np.asarray(np.searchsorted(self._edges, totals, "right"))

    def number(self, totals: Any, deals_over: Any) -> Ints:
        """Return the number of each situation. The last axis of `totals` is by side."""
        is_last = np.asarray(deals_over + 1 >= last_deal(self._options))
        ordered = np.sort(totals, axis=-1)
        may_end = is_last | (ordered[..., -1] >= self._within_reach)
        lead_size = may_end * np.searchsorted(self._lead_sizes, ordered[..., -1] - ordered[..., -2], "right")
        leader = may_end * np.argmax(totals, axis=-1)
        minimum = np.minimum(deals_over, self.minimums_by_deal - 1)
        parts = (leader, lead_size, minimum, is_last.astype(np.int64), *np.moveaxis(self.band(totals), -1, 0))
        return np.asarray(np.ravel_multi_index(parts, self.shape))

    def nearest(self, numbers: Ints, among: Ints) -> Ints:
        """Return, for each of these situations, the index of the one most like it among some others."""
        leader, lead, *rest = (part[:, None] for part in np.unravel_index(numbers, self.shape))
        other_leader, other_lead, *other_rest = np.unravel_index(among, self.shape)
        distance = np.where(leader == other_leader, abs(lead - other_lead), lead + other_lead)
        # A different opening minimum changes a deal more than a different lead does.
        distance += 3 * sum(abs(ours - theirs) for ours, theirs in zip(rest, other_rest, strict=True))
        return np.asarray(np.argmin(distance, axis=1))


def from_first_side(by_side: Any, first_side: Any) -> Any:
    """Return rows that have a column for each side, turned so that each row's first side comes first."""
    sides = by_side.shape[-1]
    return np.take_along_axis(by_side, (np.arange(sides) + first_side[..., None]) % sides, axis=-1)


def _correction(before: Ints, points: Ints, leader: int, spread: float) -> int:
    """Return the points to add to the leader's in the deals of one situation, so that they suit all its totals.

    A side that is behind plays on until it is just ahead, and then goes out. At a slightly larger deficit that deal
    would seem lost, though the side would only have played on a little longer. The correction leaves the leader ahead
    as often after a deal from other totals as after the deal that was really played.
    """

    def margins(after: Ints) -> Ints:
        return np.asarray(after[:, leader] - np.delete(after, leader, axis=1).max(axis=1))

    really_ahead = np.mean(margins(before + points) > 0)
    exchanged = np.concatenate([margins(before + np.roll(points, step, axis=0)) for step in range(1, 9)])
    corrections = np.rint(spread * _CORRECTIONS).astype(np.int64)
    ahead = 1 - np.searchsorted(np.sort(exchanged), -corrections, "right") / len(exchanged)
    return int(corrections[np.argmin(abs(ahead - really_ahead))])


class DealModel:
    """Sampled deals, in order of their situation and then of their group."""

    def __init__(self, options: Options, deals: SampledDeals) -> None:
        self.options = options
        points = from_first_side(deals.points, deals.first_side)
        # The lower limit keeps divisions sound under rules in which hardly anything is scored.
        self.spread = max(float(np.std(points[:, 0] - points[:, 1])), 10.0)
        """The standard deviation of the difference between two sides' points in a deal."""
        self.situations = Situations(options, self.spread, float(np.quantile(points, _GOOD_DEAL)))
        before = from_first_side(deals.before, deals.first_side)
        numbers = self.situations.number(before, deals.deals_over)
        found, counts = np.unique(numbers, return_counts=True)
        self._sampled = found[counts >= min(_FEWEST_DEALS, counts.max())]
        self._nearest_sampled = np.full(math.prod(self.situations.shape), _NOT_YET_FOUND)

        groups = []
        for number in self._sampled:
            (members,) = np.nonzero(numbers == number)
            leader, lead_size, *_ = np.unravel_index(number, self.situations.shape)
            if lead_size:
                points[members, leader] += _correction(
                    before[members], points[members], int(leader), self.spread
                )
            for group in np.array_split(np.resize(members, max(len(members), GROUPS)), GROUPS):
                # In this order, one random number picks a like deal in any situation.
                groups.append(group[np.argsort(points[group, 0] - points[group, 1], kind="stable")])
        order = np.concatenate(groups)
        self.points: Ints = points[order]
        winners = deals.outright_winner
        self.outright_winner: Ints = np.where(
            winners == NO_SIDE, NO_SIDE, (winners - deals.first_side) % options.sides
        )[order]
        self.group_starts: Ints = np.array([0, *itertools.accumulate(map(len, groups))])
        """Where each group of each sampled situation starts, followed by the end of the last."""

    def sampled_situation(self, totals: Any, deals_over: Any) -> Ints:
        """Return the index of the sampled situation whose deals stand for each of these."""
        numbers = self.situations.number(totals, deals_over)
        new = np.unique(numbers[self._nearest_sampled[numbers] == _NOT_YET_FOUND])
        self._nearest_sampled[new] = self.situations.nearest(new, self._sampled)
        return np.asarray(self._nearest_sampled[numbers])

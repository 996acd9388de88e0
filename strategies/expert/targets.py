"""Turn the samples of self-play into training targets, by TD(lambda) along each seat's positions in a deal.

The target of a seat's last sample is the reward of the deal. The target of each earlier one blends the next
sample's value with the next sample's target.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from strategies.expert.arrays import BANKED, REGRET, SEAT, VALUE
from strategies.expert.gradient import Floats
from strategies.expert.reward import WinModel

_BELOW_ANY_TOTAL = -1e18


@dataclass(frozen=True)
class PlayedBatch:
    """The samples and the deals of one batch of self-play. It is the argument for `run_compiled`."""

    samples: Floats
    """One row for each sample, with the columns that `samples.py` describes."""
    targets: Floats
    """Room for the target of each sample."""
    deal_ends: NDArray[np.int64]
    """The number of samples that had been recorded by the end of each deal."""
    totals_before: NDArray[np.int64]
    """The totals, by deal and side."""
    totals_after: NDArray[np.int64]
    ends_game: NDArray[np.int64]
    deals_left: NDArray[np.int64]
    """For each deal, its `View.deals_left`."""
    deals_allowed: NDArray[np.int64]
    """For each deal, the most deals that `max_deals` still allowed, that one included."""
    players: int
    target_score: int
    spread: float
    pace: float
    td_lambda: float
    """The weight of the next sample's target in the blend, from 0 to 1. Its value has the rest."""


def set_targets(batch: PlayedBatch) -> None:
    """Fill `batch.targets`, working backward through each deal for each seat."""
    samples = batch.samples
    sides = batch.totals_before.shape[1]
    for deal in range(len(batch.deal_ends)):
        start = batch.deal_ends[deal - 1] if deal else 0
        for seat in range(batch.players):
            td_return = _deal_reward(batch, deal, seat % sides)
            for index in range(batch.deal_ends[deal] - 1, start - 1, -1):
                if samples[index, SEAT] == seat:
                    # The net predicts only what cannot be computed.
                    batch.targets[index] = td_return - samples[index, BANKED]
                    blend = batch.td_lambda * td_return + (1 - batch.td_lambda) * samples[index, VALUE]
                    # The value that a noisy choice lost is added back: the earlier position is not to blame.
                    td_return = blend + samples[index, REGRET]


def _deal_reward(batch: PlayedBatch, deal: int, our_side: int) -> float:
    """Return the reward that one side earned in a deal."""
    before, after = batch.totals_before[deal], batch.totals_after[deal]
    model = WinModel(
        len(before),
        batch.target_score,
        batch.spread,
        batch.pace,
        batch.deals_left[deal],
        batch.deals_allowed[deal],
    )
    theirs_before = theirs_after = _BELOW_ANY_TOTAL
    margin = float(after[our_side] - before[our_side])
    for side in range(model.sides):
        if side != our_side:
            theirs_before = max(theirs_before, float(before[side]))
            theirs_after = max(theirs_after, float(after[side]))
            margin -= (after[side] - before[side]) / (model.sides - 1)

    ours_after = float(after[our_side])
    if not batch.ends_game[deal]:
        chance_after = model.after_deal().chance(ours_after, theirs_after)
    elif ours_after == theirs_after:
        chance_after = 0.5
    else:
        chance_after = 1.0 if ours_after > theirs_after else 0.0
    return model.reward(float(before[our_side]), theirs_before, margin, chance_after)

"""Turn the samples of self-play into training targets.

The samples of the game itself get theirs by TD(lambda) along each seat's positions in a deal. The target of a
seat's last sample is the reward of the deal. That of each earlier one blends the next sample's value with the next
sample's target.

The sample of a branch is paired with its sibling, the position that the game itself reached by the same decision.
Its target is the difference between the two, as it stood after the player's next turn. Choosing a move needs only
such differences, and they are measured with far less noise than values are.
"""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from simcore.api import DealOutcome, outline
from strategies.expert.arrays import BANKED, LATER_TURN, LATER_VALUE, SEAT, TO_SIBLING, TURN, VALUE
from strategies.expert.gradient import Floats
from strategies.expert.reward import WinModel
from strategies.expert.samples import NOT_FROM_NET

NO_SIBLING = -1
_BELOW_ANY_TOTAL = -1e18
_HAS_FEATURES_BELOW = NOT_FROM_NET / 2


@dataclass(frozen=True)
class PlayedBatch:
    """The samples and the deals of one batch of self-play. It is the argument for `run_compiled`."""

    samples: Floats
    """One row for each sample, with the columns that `samples.py` describes."""
    targets: Floats
    """Room for the target of each sample."""
    siblings: NDArray[np.int64]
    """Room for the index of the sibling of each sample that has one. All start as NO_SIBLING."""
    branch_ends: NDArray[np.int64]
    """For each branch in which the deal ended: the samples by then, whether the game ended, and the totals."""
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
    """Fill `batch.targets` and `batch.siblings`. The net predicts only the part of a value that is not banked."""
    branch_end = 0
    for deal in range(len(batch.deal_ends)):
        start = batch.deal_ends[deal - 1] if deal else 0
        for seat in range(batch.players):
            _set_targets_of_seat(batch, deal, start, seat)
        for index in range(start, batch.deal_ends[deal]):
            if batch.samples[index, TO_SIBLING]:
                has_ended = (
                    branch_end < len(batch.branch_ends) and batch.branch_ends[branch_end, 0] == index + 1
                )
                _set_target_of_branch(batch, deal, index, branch_end if has_ended else -1)
                branch_end += has_ended


def _set_targets_of_seat(batch: PlayedBatch, deal: int, start: int, seat: int) -> None:
    """Work backward through one seat's samples of a deal, which begin at `start`."""
    samples = batch.samples
    td_return = _reward(batch, deal, seat, batch.totals_after[deal], batch.ends_game[deal] != 0)
    for index in range(batch.deal_ends[deal] - 1, start - 1, -1):
        if samples[index, SEAT] == seat and not samples[index, TO_SIBLING]:
            batch.targets[index] = td_return - samples[index, BANKED]
            td_return = batch.td_lambda * td_return + (1 - batch.td_lambda) * samples[index, VALUE]


def _set_target_of_branch(batch: PlayedBatch, deal: int, index: int, branch_end: int) -> None:
    """Set the target of a branch's sample. `branch_end` is its row of `branch_ends`, or -1 if the deal went on.

    If its sibling has no features, as when the game itself went out, the target is a value and not a difference.
    """
    sample = batch.samples[index]
    later_value = float(sample[LATER_VALUE])
    if branch_end >= 0 and sample[LATER_TURN] == sample[TURN]:
        ending = batch.branch_ends[branch_end]
        later_value = _reward(batch, deal, int(sample[SEAT]), ending[2:], ending[1] != 0)
    batch.targets[index] = later_value - sample[BANKED]

    sibling_index = index + int(sample[TO_SIBLING])
    if sibling_index < batch.deal_ends[deal]:
        sibling = batch.samples[sibling_index]
        is_same_turn = sibling[SEAT] == sample[SEAT] and sibling[TURN] == sample[TURN]
        if is_same_turn and not sibling[TO_SIBLING] and sibling[BANKED] < _HAS_FEATURES_BELOW:
            batch.siblings[index] = sibling_index
            batch.targets[index] -= _value_a_turn_later(batch, deal, sibling_index) - sibling[BANKED]


def _value_a_turn_later(batch: PlayedBatch, deal: int, first: int) -> float:
    """Return the value that a sample's seat had after its next turn, or the reward if the deal ended before it."""
    samples = batch.samples
    seat, next_turn = samples[first, SEAT], samples[first, TURN] + 1
    last = first
    for index in range(first, batch.deal_ends[deal]):
        if samples[index, SEAT] == seat and not samples[index, TO_SIBLING]:
            if samples[index, TURN] > next_turn:
                break
            last = index
    if samples[last, TURN] == next_turn:
        return float(samples[last, VALUE])
    return _reward(batch, deal, int(seat), batch.totals_after[deal], batch.ends_game[deal] != 0)


@outline
def _reward(batch: PlayedBatch, deal: int, seat: int, after: NDArray[np.int64], ends_game: bool) -> float:
    """Return the reward that a seat earns if this deal ends with the totals `after`."""
    before = batch.totals_before[deal]
    our_side = seat % len(before)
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

    outcome = DealOutcome(after[our_side], int(theirs_after), margin, ends_game)
    return model.outcome_reward(float(before[our_side]), theirs_before, outcome)

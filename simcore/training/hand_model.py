"""Fit the hand model to the hands that the seats really hold in self-play.

The trainer takes the samples, so no strategy ever sees a hidden card. The fit is stochastic gradient ascent on
the likelihood. Its gradient for the tilts is the true hand less a hand that the model deals.
"""

from collections.abc import Sequence

from simcore.cards.kinds import ACE, RED_THREE
from simcore.cards.packed import Cards, Ranks
from simcore.engine.random_streams import random_word
from simcore.engine.state import Game
from simcore.engine.view import view_of
from simcore.hands.clues import DISCARDS_ONLY, EVERYTHING, TABLE_ONLY, clues_about
from simcore.hands.features import ROWS_PER_KIND
from simcore.hands.model import PAIR_COLUMN, TILTS, HandModel, exponential
from simcore.hands.sampling import (
    KINDS,
    Factors,
    Sampler,
    SeatRows,
    column_sum,
    find_factors,
    find_rows,
    sample_hand,
)
from simcore.jit import Block, Row, compiled, inline, outline, row
from simcore.jit.blocks import ArrayOf
from simcore.jit.intrinsics import mul_high

_MOST_SAMPLES = 512
_TURNS_A_SAMPLE = 16
# Of every ten samples, this many forget the history, as a typed position does, and this many the discards too.
_WITHOUT_HISTORY, _WITHOUT_DISCARDS = 1, 2
_FIRST_RATE, _LAST_RATE = 2e-3, 1e-4


class HandSample(Block):
    """One seat's hand at one moment, and what another seat knew of it. Bonus and red threes are left out."""

    seat: SeatRows
    unseen: Cards
    known: Cards
    hidden: Cards


class HandSamples(Block, wide_if="hand_and_foot"):
    """The samples of one batch of self-play."""

    hand_and_foot: bool
    count: int
    samples: Row[HandSample] = row(_MOST_SAMPLES)


@outline
def sometimes_sample(taken: HandSamples, game: Game) -> None:
    """Now and then, add a sample of another seat's hand as the seat in turn sees it. The turn has yet to start."""
    key = random_word(game.shuffle_key, -2 - game.result.turns)  # The shuffle uses no negative index.
    if mul_high(key, _TURNS_A_SAMPLE) or taken.count == _MOST_SAMPLES:
        return
    view = view_of(game)
    players = view.rules.players
    seat = (view.seat + 1 + mul_high(random_word(key, 0), players - 1)) % players
    tenth = mul_high(random_word(key, 1), 10)
    memory = EVERYTHING
    if tenth < _WITHOUT_HISTORY + _WITHOUT_DISCARDS:
        memory = DISCARDS_ONLY if tenth < _WITHOUT_HISTORY else TABLE_ONLY

    sample = taken.samples[taken.count]
    taken.count += 1
    taken.hand_and_foot = view.rules.hand_and_foot
    left_out = view.rules.bonus_threes | Ranks.of(RED_THREE)
    unseen = view.unseen
    hidden = game.hands[seat] - view.known(seat)
    find_rows(sample.seat, view, clues_about(view, seat, unseen, memory))
    sample.unseen = unseen - unseen.only(left_out)
    sample.known = view.known(seat)
    sample.hidden = hidden - hidden.only(left_out)


class _Fit(Block):
    """The model in training, and working memory."""

    model: ArrayOf("float32", 2, True)  # type: ignore[valid-type]
    rate: float
    factors: Factors
    sampler: Sampler


def fit_hand_model(model: HandModel, batches: Sequence[HandSamples], seed: int, progress: float) -> None:
    """Improve the model in place, by one pass over these samples. `progress` runs from 0 to 1 over a training."""
    fit = _Fit(model=model, rate=_LAST_RATE + (_FIRST_RATE - _LAST_RATE) * (1 - progress) * (1 - progress))
    for index, batch in enumerate(batches):
        compiled(_learn_from, "the reading of hands")(fit, batch, random_word(seed, index))


def _learn_from(fit: _Fit, batch: HandSamples, seed: int) -> None:
    for index in range(batch.count):
        sample = batch.samples[index]
        find_factors(fit.factors, fit.model, sample.seat)
        dealt = sample_hand(
            fit.sampler, fit.factors, sample.unseen, sample.hidden.size, random_word(seed, index)
        )
        for card in range(KINDS):
            _add_to_tilt(fit, sample.seat, card, sample.hidden.count(card), fit.rate)
            _add_to_tilt(fit, sample.seat, card, dealt.count(card), -fit.rate)
        for rank in range(ACE + 1):
            odds = exponential(column_sum(fit.model, sample.seat, rank, PAIR_COLUMN))
            has_pair = (sample.hidden + sample.known).count(rank) >= 2
            _add(fit, sample.seat, rank, PAIR_COLUMN, fit.rate * (has_pair - odds / (1 + odds)))


@inline
def _add_to_tilt(fit: _Fit, seat: SeatRows, card: int, held: int, step: float) -> None:
    if held:
        _add(fit, seat, card, min(held, TILTS) - 1, step)


@inline
def _add(fit: _Fit, seat: SeatRows, card: int, column: int, step: float) -> None:
    model = fit.model
    for place in range(card * ROWS_PER_KIND, (card + 1) * ROWS_PER_KIND):
        model[seat.rows[place], column] = float(model[seat.rows[place], column]) + step

"""Sample deals of one strategy against itself: what each side scored, and how the table looked in some turns."""

from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from simcore.engine.batch import Batch
from simcore.engine.state import Game
from simcore.execution.deal_notes import DealNotes
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.sums import Ints
from simcore.execution.watching import one_game_a_rotation, watch
from simcore.jit import Block, Row, row
from simcore.jit.blocks import as_records, as_words
from simcore.rules.options import MAX_PLAYERS
from simcore.system.waiting import wait_for

DEALS_A_BATCH = 1000
NO_SIDE = -1
# A prime, so that the pictures do not keep to one seat.
_TURNS_BETWEEN_PICTURES = 101
_PICTURES_A_BATCH = 500


class SampledDeals(NamedTuple):
    """Some deals, one to a row. `before` and `points` have a column for each side."""

    before: Ints
    """The totals before the deal."""
    points: Ints
    deals_over: Ints
    """How many deals of the game came before this one."""
    first_side: Ints
    outright_winner: Ints
    """The side that won the game with a special hand in this deal, or NO_SIDE."""
    ends_game: Ints


class TablePictures(NamedTuple):
    """How the table looked as some turns began, one to a row. Seats and sides count from the one in turn."""

    hand_sizes: Ints
    melded: Ints
    """The number of cards that each side had melded."""
    pile: Ints
    stock: Ints


class _Picture(Block):
    hand_sizes: Row[int] = row(MAX_PLAYERS)
    melded: Row[int] = row(MAX_PLAYERS)
    pile: int
    stock: int


class DealSampler(DealNotes):
    """An observer that starts each game from given totals, and now and then takes a picture of the table."""

    label = "the equity table"

    starts: Row[int] = row(DEALS_A_BATCH * MAX_PLAYERS)
    """The totals from which each game starts."""
    games: int
    turns: int
    picture_count: int
    pictures: Row[_Picture] = row(_PICTURES_A_BATCH)

    def before_game(self, batch: Batch) -> None:
        for side in range(MAX_PLAYERS):
            batch.start_scores[side] = self.starts[self.games * MAX_PLAYERS + side]
        self.games += 1

    def before_turn(self, game: Game) -> None:
        if self.turns % _TURNS_BETWEEN_PICTURES == 0 and self.picture_count < _PICTURES_A_BATCH:
            _take_picture(game, self.pictures[self.picture_count])
            self.picture_count += 1
        self.turns += 1


def sample_deals(
    matchup: Matchup, starts: Ints, threads: Executor, deals_a_batch: int = DEALS_A_BATCH
) -> tuple[SampledDeals, TablePictures]:
    """Play a batch of deals for each of `starts`, which is shaped (batches, DEALS_A_BATCH, sides).

    A batch plays one game after another, each from the next totals of its `starts`. Its last game is cut short.
    """
    futures = [
        threads.submit(_play_batch, matchup, number, totals, deals_a_batch)
        for number, totals in enumerate(starts)
    ]
    deals, pictures = zip(*map(wait_for, futures), strict=True)
    return (
        SampledDeals(*map(np.concatenate, zip(*deals, strict=True))),
        TablePictures(*map(np.concatenate, zip(*pictures, strict=True))),
    )


def _play_batch(
    matchup: Matchup, number: int, starts: Ints, wanted: int
) -> tuple[SampledDeals, TablePictures]:
    sampler, sides, players = DealSampler(wanted=wanted), matchup.sides, matchup.rules.options.players
    as_words(sampler.starts).reshape(DEALS_A_BATCH, MAX_PLAYERS)[:, :sides] = starts
    rotations = range(number * DEALS_A_BATCH, (number + 1) * DEALS_A_BATCH)
    watch(LoadedMatchup(matchup), sampler, one_game_a_rotation(rotations, sides))

    deals, pictures = as_records(sampler.deals, wanted), as_records(sampler.pictures, sampler.picture_count)
    before, result = deals["before"][:, :sides], deals["result"]
    won_outright = result["sides"]["won_outright"]
    sampled = SampledDeals(
        before=before,
        points=deals["after"][:, :sides] - before,
        deals_over=result["deals"] - 1,
        first_side=(result["first_seat"] + result["deals"] - 1) % sides,
        outright_winner=np.where(won_outright.any(axis=1), won_outright.argmax(axis=1), NO_SIDE),
        ends_game=deals["ends_game"],
    )
    hand_sizes, melded = pictures["hand_sizes"][:, :players], pictures["melded"][:, :sides]
    return sampled, TablePictures(hand_sizes, melded, pictures["pile"], pictures["stock"])


def _take_picture(game: Game, picture: _Picture) -> None:
    table, rules = game.table, game.table.rules
    for step in range(rules.players):
        seat = table.seats[(table.seat + step) % rules.players]
        picture.hand_sizes[step] = seat.hand_size + seat.packet_size
    for step in range(rules.sides):
        picture.melded[step] = table.sides[(table.side + step) % rules.sides].melds.cards.size
    picture.pile = table.pile.size
    picture.stock = table.stock

"""Sample deals of one strategy against itself: what each side scored, and how the table looked in some turns."""

import contextvars
import functools
from concurrent.futures import Executor
from typing import NamedTuple

import numpy as np

from simcore.engine.batch import Batch, start_numbered_game
from simcore.engine.drivers import advance, is_finished
from simcore.engine.game import is_won_outright, next_first_seat
from simcore.engine.state import FAULT, IN_PLAY, Game
from simcore.execution import failures
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.sums import Ints
from simcore.jit import Block, Row, compiled, row
from simcore.jit.blocks import as_words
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


class _LoggedDeal(Block):
    before: Row[int] = row(MAX_PLAYERS)
    points: Row[int] = row(MAX_PLAYERS)
    deals_over: int
    first_side: int
    outright_winner: int
    ends_game: bool


class _Picture(Block):
    hand_sizes: Row[int] = row(MAX_PLAYERS)
    melded: Row[int] = row(MAX_PLAYERS)
    pile: int
    stock: int


class _Log(Block):
    starts: Row[int] = row(DEALS_A_BATCH * MAX_PLAYERS)
    """The totals from which each game starts."""
    deals: Row[_LoggedDeal] = row(DEALS_A_BATCH)
    turns: int
    picture_count: int
    pictures: Row[_Picture] = row(_PICTURES_A_BATCH)


def sample_deals(
    matchup: Matchup, starts: Ints, threads: Executor, deals_a_batch: int = DEALS_A_BATCH
) -> tuple[SampledDeals, TablePictures]:
    """Play a batch of deals for each of `starts`, which is shaped (batches, DEALS_A_BATCH, sides).

    A batch plays one game after another, each from the next totals of its `starts`. Its last game is cut short.
    """
    futures = [
        threads.submit(contextvars.copy_context().run, _play_batch, matchup, number, totals, deals_a_batch)
        for number, totals in enumerate(starts)
    ]
    deals, pictures = zip(*map(wait_for, futures), strict=True)
    return (
        SampledDeals(*map(np.concatenate, zip(*deals, strict=True))),
        TablePictures(*map(np.concatenate, zip(*pictures, strict=True))),
    )


def _play_batch(
    matchup: Matchup, number: int, starts: Ints, deals: int
) -> tuple[SampledDeals, TablePictures]:
    loaded, log, options = LoadedMatchup(matchup), _Log(), matchup.rules.options
    as_words(log.starts).reshape(DEALS_A_BATCH, MAX_PLAYERS)[:, : options.sides] = starts
    play = functools.partial(compiled(play_and_log_deals), loaded.batch, log, number * DEALS_A_BATCH, deals)
    failures.play_supervised(loaded, play, lambda: loaded.batch.played)
    if loaded.game.ending == FAULT:
        raise failures.illegal_move(loaded, loaded.batch.played)

    def columns(rows: Row[Block], count: int, kind: type[Block]) -> list[Ints]:
        words = as_words(rows).reshape(-1, kind.word_count)[:count]
        widths = {"before": options.sides, "points": options.sides, "melded": options.sides}
        widths["hand_sizes"] = options.players
        return [
            words[:, field.offset : field.offset + widths[name]] if name in widths else words[:, field.offset]
            for name, field in kind.layout.items()
        ]

    return (
        SampledDeals(*columns(log.deals, deals, _LoggedDeal)),  # type: ignore[arg-type]
        TablePictures(*columns(log.pictures, log.picture_count, _Picture)),  # type: ignore[arg-type]
    )


def play_and_log_deals(batch: Batch, log: _Log, first_rotation: int, deals: int) -> None:
    """Play this many deals, or up to an illegal move. `batch.played` numbers the game in play. This is compiled."""
    game = batch.game
    sides = game.table.rules.sides
    games = 0
    for index in range(deals):
        if index == 0 or is_finished(game):
            for side in range(sides):
                batch.start_scores[side] = log.starts[games * MAX_PLAYERS + side]
            # With one strategy in every seat, a rotation's other games would only repeat its decks.
            batch.played = (first_rotation + games) * sides
            start_numbered_game(batch, batch.played)
            games += 1
        _play_deal(game, log, log.deals[index])
        if game.ending == FAULT:
            return


def _play_deal(game: Game, log: _Log, deal: _LoggedDeal) -> None:
    table = game.table
    deal.deals_over = game.result.deals
    deal.first_side = next_first_seat(game) % table.rules.sides
    for side in range(table.rules.sides):
        deal.before[side] = table.sides[side].total
    advance(game)
    while game.ending == IN_PLAY:
        if log.turns % _TURNS_BETWEEN_PICTURES == 0 and log.picture_count < _PICTURES_A_BATCH:
            _take_picture(game, log.pictures[log.picture_count])
            log.picture_count += 1
        log.turns += 1
        advance(game)
    if game.ending == FAULT:
        return
    advance(game)
    for side in range(table.rules.sides):
        deal.points[side] = table.sides[side].total - deal.before[side]
    deal.outright_winner = table.side if is_won_outright(game) else NO_SIDE
    deal.ends_game = is_finished(game)


def _take_picture(game: Game, picture: _Picture) -> None:
    table, rules = game.table, game.table.rules
    for step in range(rules.players):
        seat = table.seats[(table.seat + step) % rules.players]
        picture.hand_sizes[step] = seat.hand_size + seat.talon_size
    for step in range(rules.sides):
        picture.melded[step] = table.sides[(table.side + step) % rules.sides].melds.cards.size
    picture.pile = table.pile.size
    picture.stock = table.stock

"""Compiled: from the engine's results to a row a game, and from those to a chunk's sums."""

from simcore.engine.batch import MAX_BATCH
from simcore.engine.state import GameResult, SideResult
from simcore.execution.sums import (
    BUCKETS,
    CHECKPOINTS,
    COLUMNS,
    HIGH_BITS_FROM,
    MARGIN_BINS,
    WHOLE_WIN,
    Ints,
    Sums,
    margin_step,
)
from simcore.jit import Block, Row, row
from simcore.jit.blocks import as_words

_WIDTH, _SIDE_WIDTH, _RESULT_WIDTH = len(COLUMNS), SideResult.word_count, GameResult.word_count
_OWN_WIDTH = GameResult.layout["sides"].offset
_TOTAL, _DEFICIT = (SideResult.layout[name].offset for name in ("total", "worst_deficit"))
_FIRST_SEAT = GameResult.layout["first_seat"].offset
(
    _GAMES,
    _WIN,
    _WIN_SQUARED,
    _MARGIN,
    _MARGIN_SIZE,
    _DRAWN,
    _LEAD,
    _BIG_WIN,
    _WIN_FROM_BEHIND,
    _STARTER_WIN,
    _EXCESS_SQUARES_HIGH,
    _DEALS,
) = range(12)
_EXCESS_SQUARES = COLUMNS.index("excess_squares")
_FIRST, _SECOND, _ROTATIONS = (COLUMNS.index(name) for name in ("first_total", "second_total", "rotations"))
_FAR = 2**62


class Results(Block):
    """A batch's results, as plain numbers."""

    numbers: Row[int] = row(MAX_BATCH * _RESULT_WIDTH)


class Totals(Block):
    """As a `Sums`, flat."""

    buckets: Row[int] = row(BUCKETS * _WIDTH)
    margins: Row[int] = row(2 * MARGIN_BINS)
    stages: Row[int] = row(3 * len(CHECKPOINTS))


class Tally(Block):
    sides: int
    step: int
    checkpoints: Row[int] = row(len(CHECKPOINTS))
    totals: Totals
    rows: Row[int] = row(MAX_BATCH * _ROTATIONS)
    """Of the last batch, with all COLUMNS but the rotations'."""


def start_tally(tally: Tally, sides: int, target: int) -> None:
    tally.sides, tally.step = sides, margin_step(target) * (sides - 1)
    as_words(tally.checkpoints)[:], tally.totals.words[:] = CHECKPOINTS, 0


def sums_of(tally: Tally) -> Sums:
    totals = tally.totals.copy()
    return Sums(
        as_words(totals.buckets).reshape(BUCKETS, -1),
        as_words(totals.margins),
        as_words(totals.stages).reshape(-1, 3),
    )


def rows_of(tally: Tally, games: int) -> Ints:
    return as_words(tally.rows).reshape(MAX_BATCH, -1)[:games].copy()


def add_up(tally: Tally, results: Results, first_rotation: int, rotations: int) -> None:
    totals, rows, stage = tally.totals, tally.rows, 0
    for index in range(rotations):
        rotation, win = first_rotation + index, 0
        bucket = rotation % BUCKETS * _WIDTH
        for shift in range(tally.sides):
            at = (index * tally.sides + shift) * _ROTATIONS
            _fill_row(tally, at, results.numbers, (index * tally.sides + shift) * _RESULT_WIDTH, shift)
            for column in range(_ROTATIONS):
                totals.buckets[bucket + column] += rows[at + column]
            totals.margins[
                min(max(rows[at + _MARGIN] // tally.step + MARGIN_BINS, 0), 2 * MARGIN_BINS - 1)
            ] += 1
            win += rows[at + _WIN]
        totals.buckets[bucket + _ROTATIONS] += 1
        totals.buckets[bucket + _ROTATIONS + 1] += win * win
        while tally.checkpoints[stage] <= rotation:
            stage += 1
        totals.stages[3 * stage] += 1
        totals.stages[3 * stage + 1] += win
        totals.stages[3 * stage + 2] += win * win


def _fill_row(tally: Tally, at: int, result: Row[int], start: int, shift: int) -> None:
    """`result` has the game's own numbers from `start`, then each side's, the first team's first."""
    rows, sides, first = tally.rows, tally.sides, start + _OWN_WIDTH
    for column in range(_OWN_WIDTH + _SIDE_WIDTH + _SIDE_WIDTH):
        rows[at + _DEALS + column] = result[start + column]
    for side in range(2, sides):
        for column in range(_SIDE_WIDTH):
            rows[at + _SECOND + column] += result[first + side * _SIDE_WIDTH + column]
    best, second, winner, leaders = -_FAR, -_FAR, 0, 0
    for side in range(sides):
        total = result[first + side * _SIDE_WIDTH + _TOTAL]
        winner = side if total > best else winner
        best, second = max(best, total), max(second, min(best, total))
    for side in range(sides):
        leaders += result[first + side * _SIDE_WIDTH + _TOTAL] == best
    share, lead, starter = (
        WHOLE_WIN // leaders,
        best - second,
        (result[start + _FIRST_SEAT] + sides - shift) % sides,
    )
    win, margin = share * (rows[at + _FIRST] == best), rows[at + _FIRST] * (sides - 1) - rows[at + _SECOND]
    rows[at + _GAMES], rows[at + _WIN], rows[at + _WIN_SQUARED] = 1, win, win * win
    rows[at + _MARGIN], rows[at + _MARGIN_SIZE], rows[at + _DRAWN] = margin, abs(margin), leaders > 1
    # The winner's total is the yardstick, because the target says nothing of a game that ends another way.
    yardstick = max(abs(best), 1)
    deficit = result[first + winner * _SIDE_WIDTH + _DEFICIT]
    rows[at + _LEAD] = lead
    rows[at + _BIG_WIN] = 2 * lead >= yardstick
    rows[at + _WIN_FROM_BEHIND] = (5 * deficit >= yardstick) & (lead > 0)
    rows[at + _EXCESS_SQUARES_HIGH] = rows[at + _EXCESS_SQUARES] >> HIGH_BITS_FROM
    rows[at + _EXCESS_SQUARES] &= (1 << HIGH_BITS_FROM) - 1
    rows[at + _STARTER_WIN] = share * (result[first + starter * _SIDE_WIDTH + _TOTAL] == best)

"""Reduce the engine's game results to a chunk's sums. `add_up` and its helpers are compiled.

Each game's result becomes a *row*, and the row is added to its rotation's *bucket*. Both have the order of
`sums.COLUMNS`: the outcome, the game's own fields, the first team's side, and the other sides added together.
"""

from simcore.engine.batch import MAX_BATCH, Batch
from simcore.engine.state import GameResult, SideResult
from simcore.execution import sums
from simcore.execution.sums import BUCKETS, CHECKPOINTS, HIGH_BITS_FROM, MARGIN_BINS, WHOLE_WIN, Ints, Sums
from simcore.jit import Block, Program, Row, inline, row
from simcore.jit.blocks import as_words

_ROW_WIDTH, _SIDE_WIDTH = sums.COLUMNS.index("rotations"), SideResult.word_count
_BELOW_ANY_TOTAL, _ABOVE_ANY_TOTAL = -(2**62), 2**60
_ROW_STRIDE = sums.Outcome.word_count + GameResult.word_count


class _GameRow(sums.Outcome):
    """A row, which ends with the result's second side. Any further sides lie beyond it."""

    result: GameResult


class _Numbers(Block):
    """The memory of a tally's rows, as plain numbers."""

    numbers: Row[int] = row(MAX_BATCH * _ROW_STRIDE)


class _Bucket(Block):
    of_games: Row[int] = row(_ROW_WIDTH)
    rotations: int
    rotation_win_squared: int


class _Totals(Block):
    """The arrays of a `Sums`."""

    buckets: Row[_Bucket] = row(BUCKETS)
    margins: Row[int] = row(2 * MARGIN_BINS)
    stages: Row[sums.Stage] = row(len(CHECKPOINTS))


class Tally(Block):
    """The running totals of one chunk, and the rows of its last batch."""

    sides: int
    margin_bin_width: int
    checkpoints: Row[int] = row(len(CHECKPOINTS))
    totals: _Totals
    rows: Row[_GameRow] = row(MAX_BATCH)


def start_tally(tally: Tally, sides: int, target: int) -> None:
    """Clear the tally, for a chunk of games with this many sides and this target score."""
    tally.sides = sides
    tally.margin_bin_width = sums.margin_step(target) * (
        sides - 1
    )  # The `margin` column has the same factor.
    as_words(tally.checkpoints)[:] = CHECKPOINTS
    tally.totals.words[:] = 0


def sums_of(tally: Tally) -> Sums:
    """Return a copy of the totals so far."""
    totals = tally.totals.copy()
    buckets, stages = as_words(totals.buckets), as_words(totals.stages)
    return Sums(buckets.reshape(BUCKETS, -1), as_words(totals.margins), stages.reshape(len(CHECKPOINTS), -1))


def rows_of(tally: Tally, games: int) -> Ints:
    """Return a copy of the rows of the last batch, which had this many games."""
    return as_words(tally.rows).reshape(MAX_BATCH, -1)[:games, :_ROW_WIDTH].copy()


def add_batch(tally: Tally, batch: Batch, first_rotation: int, rotations: int) -> None:
    """Add a batch's results to the tally. The batch is this many whole rotations, from `first_rotation`."""
    ADD_UP(tally, _Numbers.over(as_words(tally.rows)), batch, first_rotation, rotations)


def add_up(tally: Tally, rows: _Numbers, batch: Batch, first_rotation: int, rotations: int) -> None:
    totals, stage = tally.totals, 0
    for index in range(rotations):
        rotation = first_rotation + index
        bucket, win = totals.buckets[rotation % BUCKETS], 0
        for side_of_first in range(tally.sides):
            game = index * tally.sides + side_of_first
            _fill_row(tally.rows[game], batch.results[game], tally.sides, side_of_first)
            _add_row(bucket, rows, game * _ROW_STRIDE, tally.sides)
            margin_bin = tally.rows[game].margin // tally.margin_bin_width + MARGIN_BINS
            totals.margins[min(max(margin_bin, 0), 2 * MARGIN_BINS - 1)] += 1
            win += tally.rows[game].win
        while tally.checkpoints[stage] <= rotation:
            stage += 1
        bucket.rotations += 1
        bucket.rotation_win_squared += win * win
        totals.stages[stage].rotations += 1
        totals.stages[stage].win += win
        totals.stages[stage].rotation_win_squared += win * win


ADD_UP = Program(add_up, "the statistics")


@inline
def _standing(side: SideResult) -> int:
    """Return the number by which a side is placed: its total, unless it won outright."""
    return _ABOVE_ANY_TOTAL if side.won_outright else side.total


@inline
def _fill_row(game: _GameRow, result: GameResult, sides: int, side_of_first: int) -> None:
    """Copy a result into a row, and work out its outcome. `side_of_first` is where the first team sat.

    Who wins is hard to predict, so bools are used as the numbers 0 and 1 here, to avoid branches.
    """
    game.result = result
    # Split `excess_squares` into its high and its low bits, so that the sum of neither can overflow.
    game.excess_squares_high = result.excess_squares >> HIGH_BITS_FROM
    game.result.excess_squares &= (1 << HIGH_BITS_FROM) - 1

    best = runner_up = _BELOW_ANY_TOTAL
    winner = leaders = margin = 0
    for side in range(sides):
        standing = _standing(result.sides[side])
        winner = side if standing > best else winner
        runner_up = max(runner_up, min(best, standing))
        best = max(best, standing)
        margin += result.sides[0].total - result.sides[side].total
    for side in range(sides):
        leaders += _standing(result.sides[side]) == best
    leaders_share = WHOLE_WIN // leaders

    game.games = 1
    game.win = leaders_share * (_standing(result.sides[0]) == best)
    game.win_squared = game.win * game.win
    game.margin, game.margin_size = margin, abs(margin)
    game.drawn = leaders > 1

    # Leads are measured against the winner's total, because a game may end without reaching the target.
    winning = result.sides[winner]
    scale = max(abs(winning.total), 1)
    game.lead = max(winning.total - runner_up, 0)  # A side that wins outright may be behind.
    game.big_win = 2 * game.lead >= scale
    game.win_from_behind = (5 * winning.worst_deficit >= scale) & (leaders == 1)

    # The first seat is counted round the table, but a result's sides are counted from the first team's.
    starter = (result.first_seat + sides - side_of_first) % sides
    game.starter_win = leaders_share * (_standing(result.sides[starter]) == best)


@inline
def _add_row(bucket: _Bucket, rows: _Numbers, start: int, sides: int) -> None:
    """Add any further sides to the second side of the row at `start`, and then the row to its bucket."""
    for further in range(1, sides - 1):
        for place in range(start + _ROW_WIDTH - _SIDE_WIDTH, start + _ROW_WIDTH):
            rows.numbers[place] += rows.numbers[place + further * _SIDE_WIDTH]
    for column in range(_ROW_WIDTH):
        bucket.of_games[column] += rows.numbers[start + column]

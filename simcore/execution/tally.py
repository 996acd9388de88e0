"""Reduce the engine's game results to a chunk's sums. `add_up` and its helpers are compiled.

There are two steps: each game's result becomes a *row*, and the row is added to its rotation's *bucket*. All
three are runs of integers in flat arrays, so a number is found as the run's start plus an offset:

    result                      | game fields | side 0 | side 1 | side 2 | ...
                                       |          |         |________|______/
                                     copied     copied      added together
                                       v          v         v
    row      | games, win, ...  | game fields | first  | second |
    bucket   | games, win, ...  | game fields | first  | second | rotations, rotation_win_squared |

A result is laid out as a `GameResult`, except that the batch has put the first team's side first. A bucket
has all of `sums.COLUMNS`, which says what each means. The first columns of a row are worked out from the
rest.
"""

from simcore.engine.batch import MAX_BATCH
from simcore.engine.state import GameResult, SideResult
from simcore.execution.sums import (
    BUCKETS,
    CHECKPOINTS,
    COLUMNS,
    GAME_FIELDS,
    HIGH_BITS_FROM,
    MARGIN_BINS,
    STAGE_COLUMNS,
    WHOLE_WIN,
    Ints,
    Sums,
    margin_step,
)
from simcore.jit import Block, Row, inline, row
from simcore.jit.blocks import as_words
from simcore.jit.compiler import Program

# Offsets in a result, and in one side's part of it.
_RESULT_WIDTH = GameResult.word_count
_RESULT_FIRST_SEAT = GameResult.layout["first_seat"].offset
_RESULT_SIDES = GameResult.layout["sides"].offset
_SIDE_WIDTH = SideResult.word_count
_SIDE_TOTAL = SideResult.layout["total"].offset
_SIDE_WON_OUTRIGHT = SideResult.layout["won_outright"].offset
_SIDE_WORST_DEFICIT = SideResult.layout["worst_deficit"].offset

# Offsets in a row or a bucket.
_GAMES = COLUMNS.index("games")
_WIN = COLUMNS.index("win")
_WIN_SQUARED = COLUMNS.index("win_squared")
_MARGIN = COLUMNS.index("margin")
_MARGIN_SIZE = COLUMNS.index("margin_size")
_DRAWN = COLUMNS.index("drawn")
_LEAD = COLUMNS.index("lead")
_BIG_WIN = COLUMNS.index("big_win")
_WIN_FROM_BEHIND = COLUMNS.index("win_from_behind")
_STARTER_WIN = COLUMNS.index("starter_win")
_EXCESS_SQUARES_HIGH = COLUMNS.index("excess_squares_high")
_GAME_FIELDS_START = COLUMNS.index(GAME_FIELDS[0])
_EXCESS_SQUARES = COLUMNS.index("excess_squares")
_FIRST_TOTAL = COLUMNS.index("first_total")
_SECOND_TOTAL = COLUMNS.index("second_total")
_SECOND_START = _SECOND_TOTAL - _SIDE_TOTAL
_ROTATIONS = COLUMNS.index("rotations")
_ROTATION_WIN_SQUARED = COLUMNS.index("rotation_win_squared")
_ROW_WIDTH = _ROTATIONS  # A row ends where the rotation's columns begin.
_BUCKET_WIDTH = len(COLUMNS)

# Offsets in a stage.
_STAGE_WIDTH = len(STAGE_COLUMNS)
_STAGE_ROTATIONS, _STAGE_WIN, _STAGE_WIN_SQUARED = range(_STAGE_WIDTH)

_BELOW_ANY_TOTAL = -(2**62)
_ABOVE_ANY_TOTAL = 2**60


class Results(Block):
    """The memory of a batch's results, read as plain numbers."""

    numbers: Row[int] = row(MAX_BATCH * _RESULT_WIDTH)


class Totals(Block):
    """The arrays of a `Sums`, each flattened."""

    buckets: Row[int] = row(BUCKETS * _BUCKET_WIDTH)
    margins: Row[int] = row(2 * MARGIN_BINS)
    stages: Row[int] = row(len(CHECKPOINTS) * _STAGE_WIDTH)


class Tally(Block):
    """The running totals of one chunk, and what `add_up` needs to add to them."""

    sides: int
    margin_bin_width: int
    checkpoints: Row[int] = row(len(CHECKPOINTS))
    totals: Totals
    rows: Row[int] = row(MAX_BATCH * _ROW_WIDTH)
    """The rows of the games of the last batch."""


def start_tally(tally: Tally, sides: int, target: int) -> None:
    """Clear the tally, for a chunk of games with this many sides and this target score."""
    tally.sides = sides
    tally.margin_bin_width = margin_step(target) * (sides - 1)  # The `margin` column has the same factor.
    as_words(tally.checkpoints)[:] = CHECKPOINTS
    tally.totals.words[:] = 0


def sums_of(tally: Tally) -> Sums:
    """Return a copy of the totals so far."""
    totals = tally.totals.copy()
    return Sums(
        as_words(totals.buckets).reshape(BUCKETS, _BUCKET_WIDTH),
        as_words(totals.margins),
        as_words(totals.stages).reshape(len(CHECKPOINTS), _STAGE_WIDTH),
    )


def rows_of(tally: Tally, games: int) -> Ints:
    """Return a copy of the rows of the last batch, which had this many games."""
    return as_words(tally.rows).reshape(MAX_BATCH, _ROW_WIDTH)[:games].copy()


def add_up(tally: Tally, results: Results, first_rotation: int, rotations: int) -> None:
    """Add a batch's results to the tally. The batch is this many whole rotations, from `first_rotation`."""
    stage = 0
    for index in range(rotations):
        rotation = first_rotation + index
        bucket_at = (rotation % BUCKETS) * _BUCKET_WIDTH
        rotation_win = 0
        for side_of_first in range(tally.sides):
            game = index * tally.sides + side_of_first
            row_at = game * _ROW_WIDTH
            result_at = game * _RESULT_WIDTH
            _copy_result(tally, row_at, results, result_at)
            _work_out_outcome(tally, row_at, results, result_at, side_of_first)
            _add_game(tally, row_at, bucket_at)
            rotation_win += tally.rows[row_at + _WIN]
        while tally.checkpoints[stage] <= rotation:
            stage += 1
        _add_rotation(tally.totals, bucket_at, stage * _STAGE_WIDTH, rotation_win)


ADD_UP = Program(add_up, "the statistics")


@inline
def _side_number(results: Results, result_at: int, side: int, offset: int) -> int:
    """Return the number at this offset in one side's part of a result."""
    return results.numbers[result_at + _RESULT_SIDES + side * _SIDE_WIDTH + offset]


@inline
def _standing(results: Results, result_at: int, side: int) -> int:
    """Return the number by which a side is placed: its total, unless it won outright."""
    has_won_outright = _side_number(results, result_at, side, _SIDE_WON_OUTRIGHT)
    return _ABOVE_ANY_TOTAL if has_won_outright else _side_number(results, result_at, side, _SIDE_TOTAL)


@inline
def _copy_result(tally: Tally, row_at: int, results: Results, result_at: int) -> None:
    """Fill in the columns of a row that come straight from the game's result."""
    rows = tally.rows
    # The game's fields and the first two sides lie in the same order in both.
    for offset in range(_RESULT_SIDES + 2 * _SIDE_WIDTH):
        rows[row_at + _GAME_FIELDS_START + offset] = results.numbers[result_at + offset]
    for side in range(2, tally.sides):
        for offset in range(_SIDE_WIDTH):
            rows[row_at + _SECOND_START + offset] += _side_number(results, result_at, side, offset)
    # Split `excess_squares` into its high and its low bits, so that the sum of neither can overflow.
    rows[row_at + _EXCESS_SQUARES_HIGH] = rows[row_at + _EXCESS_SQUARES] >> HIGH_BITS_FROM
    rows[row_at + _EXCESS_SQUARES] &= (1 << HIGH_BITS_FROM) - 1


@inline
def _work_out_outcome(
    tally: Tally, row_at: int, results: Results, result_at: int, side_of_first: int
) -> None:
    """Fill in the columns of a row that say who won and by how much.

    `side_of_first` is the side of the table that the first team held. Who wins is hard to predict, so bools
    are used as the numbers 0 and 1 here, to avoid branches.
    """
    rows, sides = tally.rows, tally.sides
    best = _BELOW_ANY_TOTAL
    runner_up = _BELOW_ANY_TOTAL
    winner = 0
    for side in range(sides):
        standing = _standing(results, result_at, side)
        winner = side if standing > best else winner
        runner_up = max(runner_up, min(best, standing))
        best = max(best, standing)
    leaders = 0
    for side in range(sides):
        leaders += _standing(results, result_at, side) == best
    leaders_share = WHOLE_WIN // leaders

    first_total = rows[row_at + _FIRST_TOTAL]
    win = leaders_share * (_standing(results, result_at, 0) == best)
    margin = first_total * (sides - 1) - rows[row_at + _SECOND_TOTAL]
    rows[row_at + _GAMES] = 1
    rows[row_at + _WIN] = win
    rows[row_at + _WIN_SQUARED] = win * win
    rows[row_at + _MARGIN] = margin
    rows[row_at + _MARGIN_SIZE] = abs(margin)
    rows[row_at + _DRAWN] = leaders > 1

    # Leads are measured against the winner's total, because a game may end without reaching the target.
    winners_total = _side_number(results, result_at, winner, _SIDE_TOTAL)
    scale = max(abs(winners_total), 1)
    lead = max(winners_total - runner_up, 0)  # A side that wins outright may be behind.
    deficit = _side_number(results, result_at, winner, _SIDE_WORST_DEFICIT)
    rows[row_at + _LEAD] = lead
    rows[row_at + _BIG_WIN] = 2 * lead >= scale
    rows[row_at + _WIN_FROM_BEHIND] = (5 * deficit >= scale) & (leaders == 1)

    # The first seat is counted round the table, but a result's sides are counted from the first team's.
    starter = (results.numbers[result_at + _RESULT_FIRST_SEAT] + sides - side_of_first) % sides
    starter_leads = _standing(results, result_at, starter) == best
    rows[row_at + _STARTER_WIN] = leaders_share * starter_leads


@inline
def _add_game(tally: Tally, row_at: int, bucket_at: int) -> None:
    """Add a game's row to its bucket, and count the game in the histogram of margins."""
    totals, rows = tally.totals, tally.rows
    for column in range(_ROW_WIDTH):
        totals.buckets[bucket_at + column] += rows[row_at + column]
    margin_bin = rows[row_at + _MARGIN] // tally.margin_bin_width + MARGIN_BINS
    totals.margins[min(max(margin_bin, 0), 2 * MARGIN_BINS - 1)] += 1


@inline
def _add_rotation(totals: Totals, bucket_at: int, stage_at: int, win: int) -> None:
    """Count a rotation in its bucket and its stage. `win` is the sum of the `win` column over its games."""
    totals.buckets[bucket_at + _ROTATIONS] += 1
    totals.buckets[bucket_at + _ROTATION_WIN_SQUARED] += win * win
    totals.stages[stage_at + _STAGE_ROTATIONS] += 1
    totals.stages[stage_at + _STAGE_WIN] += win
    totals.stages[stage_at + _STAGE_WIN_SQUARED] += win * win

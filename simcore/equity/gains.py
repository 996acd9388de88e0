"""Add up what versions of a matchup's first team gain in each deal of its games. All of this module is compiled.

A version's gain in a deal is the chance of winning that it ends with, less the one that the line-up ends with.
The sums are integers, so they do not depend on how the games are shared out.
"""

from simcore.engine.batch import Batch, start_numbered_game
from simcore.engine.branching import (
    LINE_UP,
    MOST_VERSIONS,
    Bookmark,
    Branches,
    find_next_fork,
    go_back,
    mark,
    play_branch,
    play_trunk,
)
from simcore.engine.decisions import ASK
from simcore.engine.state import Phase
from simcore.equity.curve import FEATURES, Curve, Standing, appraise
from simcore.execution.sums import BUCKETS
from simcore.jit import Block, Row, outline, row
from simcore.rules.options import MAX_PLAYERS

ONE = 2**24
"""The sums count in parts of this size."""
MOST_STANDINGS = 20_000


class Motion(Block):
    """How far some deals moved the totals, in points. Both decide how much an edge in points is worth."""

    swing: int
    """The change in a side's lead, without its sign."""
    advance: int
    """The growth of the leading total."""


class _End(Block):
    """How a deal ended for one side."""

    standing: Standing
    motion: Motion


class VersionSums(Block):
    gains: Row[int] = row(BUCKETS)
    slopes: Row[int] = row(FEATURES)
    """How its gains would grow with each of the curve's weights."""
    motion: Motion
    """That of its deals, less that of the line-up's."""
    changed_deals: int


class FeatureSums(Block):
    residuals: Row[int] = row(BUCKETS)
    """Each standing adds its feature, times the game's result less the chance that the curve gave."""


class _Course(Block):
    """One side's way through the game in play."""

    latest: _End
    features: Row[float] = row(FEATURES)
    features_times_chances: Row[float] = row(FEATURES)


class _Case(Block):
    """A standing for a curve to be fitted to."""

    standing: Standing
    side: int
    result: float


class Gains(Block):
    """The versions that are tried on a matchup's deals, and the sums so far."""

    branches: Branches
    seatings: int
    """The number of sides on which each game tries the versions: all of them in self-play, and else one."""
    curve: Curve
    ahead: Bookmark
    """The game as the line-up left it, while versions play its deal again."""
    courses: Row[_Course] = row(MAX_PLAYERS)
    branch_ends: Row[_End] = row(MOST_VERSIONS)
    deals: int
    turns: int
    capped: int
    motion: Motion
    wins: Row[int] = row(BUCKETS)
    by_feature: Row[FeatureSums] = row(FEATURES)
    by_version: Row[VersionSums] = row(MOST_VERSIONS)
    first_changed_game: Row[int] = row(MOST_VERSIONS)


class Cases(Block):
    """The standings of the games, for as many as are `wanted`."""

    wanted: int
    count: int
    cases: Row[_Case] = row(MOST_STANDINGS)


def add_games(batch: Batch, gains: Gains, cases: Cases, first: int, end: int) -> bool:
    """Play the games from number `first` up to `end`. Return False as soon as a move is illegal."""
    branches, game = gains.branches, gains.branches.game
    game.table = batch.game.table
    for number in range(first, end, gains.seatings):
        start_numbered_game(batch, game, number)
        branches.line_up = game.players
        first_side, first_case = number % game.table.rules.sides, cases.count
        for version in range(branches.version_count):
            branches.versions[version].side = first_side + version % gains.seatings
        while game.phase != Phase.GAME_OVER:
            if not play_trunk(branches):
                return False
            for side in range(first_side, first_side + gains.seatings):
                _note_standing(gains, cases, side)
            if not _add_branches(gains):
                return False
        for side in range(first_side, first_side + gains.seatings):
            _add_result(gains, side)
        for case in range(first_case, cases.count):
            cases.cases[case].result = gains.courses[cases.cases[case].side].latest.standing.chance
    return True


@outline
def _note_standing(gains: Gains, cases: Cases, side: int) -> None:
    course, game = gains.courses[side], gains.branches.game
    standing = course.latest.standing
    _note_end(course.latest, gains, side)
    gains.motion.swing += course.latest.motion.swing
    gains.motion.advance += course.latest.motion.advance
    for index in range(FEATURES):
        course.features[index] += standing.features[index]
        course.features_times_chances[index] += standing.features[index] * standing.chance
    if cases.count < cases.wanted and game.phase != Phase.GAME_OVER:
        cases.cases[cases.count].standing, cases.cases[cases.count].side = standing, side
        cases.count += 1


@outline
def _note_end(end: _End, gains: Gains, side: int) -> None:
    game, before = gains.branches.game, gains.branches.before.totals
    appraise(end.standing, gains.curve, game, side)
    sides, count = game.table.sides, game.table.rules.sides
    leading, leading_before, swing = sides[side].total, before[side], 0
    for other in range(count):
        leading, leading_before = max(leading, sides[other].total), max(leading_before, before[other])
        swing += sides[side].total - before[side] - (sides[other].total - before[other])
    end.motion.swing, end.motion.advance = abs(swing), leading - leading_before


@outline
def _add_branches(gains: Gains) -> bool:
    """Play the deal of each version that has forked, and add its gain. Return False if a move was illegal."""
    branches, game = gains.branches, gains.branches.game
    if not find_next_fork(branches):
        return True
    mark(gains.ahead, game)
    has_fork = True
    while has_fork:
        if not play_branch(branches):
            return False
        _note_end(gains.branch_ends[branches.leader], gains, branches.versions[branches.leader].side)
        has_fork = find_next_fork(branches)
    go_back(game, gains.ahead)
    for version in range(branches.version_count):
        if branches.versions[version].ends_as != LINE_UP:
            _add_gain(gains, version)
    return True


def _add_gain(gains: Gains, version: int) -> None:
    seated, game = gains.branches.versions[version], gains.branches.game
    our_end, their_end = gains.branch_ends[seated.ends_as], gains.courses[seated.side].latest
    ours, theirs = our_end.standing, their_end.standing
    rotation, owner = game.number // game.table.rules.sides, version // gains.seatings
    sums = gains.by_version[owner]
    sums.gains[rotation % BUCKETS] += int(ONE * (ours.chance - theirs.chance))
    sums.motion.swing += our_end.motion.swing - their_end.motion.swing
    sums.motion.advance += our_end.motion.advance - their_end.motion.advance
    our_slope, their_slope = ours.chance * (1 - ours.chance), theirs.chance * (1 - theirs.chance)
    for index in range(FEATURES):
        sums.slopes[index] += int(
            ONE * (our_slope * ours.features[index] - their_slope * theirs.features[index])
        )
    if seated.parting_question == ASK and our_end.motion.swing == their_end.motion.swing:
        return  # Its partner said yes, so no card was played otherwise.
    number = rotation * game.table.rules.sides + seated.side
    if not sums.changed_deals or number < gains.first_changed_game[owner]:
        gains.first_changed_game[owner] = number
    sums.changed_deals += 1


@outline
def _add_result(gains: Gains, side: int) -> None:
    course, game = gains.courses[side], gains.branches.game
    bucket, result = game.number // game.table.rules.sides % BUCKETS, course.latest.standing.chance
    gains.wins[bucket] += int(ONE * result)
    gains.deals += game.result.deals
    gains.turns += game.result.turns
    gains.capped += game.result.capped
    for index in range(FEATURES):
        residual = result * course.features[index] - course.features_times_chances[index]
        gains.by_feature[index].residuals[bucket] += int(ONE * residual)
        course.features[index] = course.features_times_chances[index] = 0.0

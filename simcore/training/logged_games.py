"""Play games and log their deals, for training."""

import functools

import numpy as np
from numpy.typing import NDArray

from simcore.engine.batch import Batch, start_numbered_game
from simcore.engine.drivers import advance, is_finished
from simcore.engine.state import FAULT, Game, Phase
from simcore.engine.stepper import pending
from simcore.execution import failures
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.jit import Block, Row, compiled, row
from simcore.jit.blocks import ArrayOf, as_words
from simcore.plugins.trained_file import Tables
from simcore.rules.options import MAX_PLAYERS
from simcore.training.branches import Branches, play_branch
from simcore.training.hand_model import HandSamples, sometimes_sample
from simcore.training.learner import Deals

_MAX_LOGGED_DEALS = 2000


class _LoggedDeal(Block):
    """One deal's entry in the log. `Deals` says what the fields mean."""

    mark: int
    is_last: bool
    before: Row[int] = row(MAX_PLAYERS)
    after: Row[int] = row(MAX_PLAYERS)


class _DealLog(Block):
    """The deals of one batch, which compiled code fills in."""

    mark: ArrayOf("int64", 1, True)  # type: ignore[valid-type]
    """The strategy's own array `mark`, in which it counts the notes that it has made."""
    count: int
    deals: Row[_LoggedDeal] = row(_MAX_LOGGED_DEALS)
    samples_hands: bool
    hands: HandSamples


def play_and_log(batch: Batch, log: _DealLog, branches: Branches, first: int, count: int) -> None:
    """Play one game from each of `count` rotations, from rotation `first`, and log the deals.

    Play stops early if the log is full or a move is illegal. `batch.played` holds the number of the game in
    play. This function is compiled.
    """
    game = batch.game
    for rotation in range(first, first + count):
        # With the same strategy in every seat, the rotation's other games would only repeat its decks.
        batch.played = rotation * game.table.rules.sides
        start_numbered_game(batch, batch.played)
        while not is_finished(game) and log.count < _MAX_LOGGED_DEALS:
            phase = pending(game).phase
            if phase == Phase.TURN and log.samples_hands:
                sometimes_sample(log.hands, game)
            if phase == Phase.TURN:
                play_branch(branches, game)
            if phase == Phase.SCORE:
                _score_and_log(game, log)
            else:
                advance(game)
        if game.ending == FAULT:
            return


def _score_and_log(game: Game, log: _DealLog) -> None:
    """Score the deal that has ended, and log the totals from before and after."""
    table = game.table
    deal = log.deals[log.count]
    for side in range(table.rules.sides):
        deal.before[side] = table.sides[side].total
    advance(game)
    for side in range(table.rules.sides):
        deal.after[side] = table.sides[side].total
    deal.mark = log.mark[0]
    deal.is_last = is_finished(game)
    log.count += 1


def play_logged_games(
    matchup: Matchup, notebook: Tables | None, games: range, hands: HandSamples | None = None
) -> Deals:
    """Play these games, each on decks of its own, and return their deals.

    `notebook` holds the arrays in which a learning strategy makes notes, and is None for any other strategy.
    `hands`, if given, is filled with samples for the hand model.
    """
    loaded = LoadedMatchup(matchup, notebook)
    branches = _new_branches(notebook or {})
    log = _DealLog(mark=branches.mark)
    if hands:
        log.samples_hands = loaded.game.table.keeps_history = True
    play = functools.partial(
        compiled(play_and_log, "the self-play"), loaded.batch, log, branches, games.start, len(games)
    )
    failures.play_supervised(loaded, play, lambda: loaded.batch.played)
    if loaded.game.ending == FAULT:
        raise failures.illegal_move(loaded, loaded.batch.played)
    if hands:
        hands.words[:] = log.hands.words
    return _as_arrays(log, matchup.sides)


def _new_branches(notebook: Tables) -> Branches:
    """Return branches that use the notebook's arrays. With no room for their ends, none is played."""
    return Branches(
        mark=notebook.get("mark", np.zeros(1, np.int64)),
        line_of_play=notebook.get("line_of_play", np.zeros(1, np.int64)),
        ends=notebook.get("branch_ends", np.zeros((0, 2 + MAX_PLAYERS), np.int64)),
    )


def _as_arrays(log: _DealLog, sides: int) -> Deals:
    """Return the logged deals as one array for each field."""
    rows = as_words(log.deals).reshape(_MAX_LOGGED_DEALS, -1)[: log.count]

    def columns(field: str, width: int) -> NDArray[np.int64]:
        start = _LoggedDeal.layout[field].offset
        return np.ascontiguousarray(rows[:, start : start + width])

    return Deals(
        marks=columns("mark", 1).ravel(),
        before=columns("before", sides),
        after=columns("after", sides),
        is_last=columns("is_last", 1).ravel(),
    )

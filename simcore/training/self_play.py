"""Self-play for a strategy that learns: it plays against itself, and its learner trains on those games.

Training goes in rounds. A round is split into batches of games, which threads play side by side. The split
does not depend on the number of threads, so the same seed trains the same tables with any number.
"""

import contextvars
import functools
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.engine.batch import Batch, start_numbered_game
from simcore.engine.drivers import advance, is_finished
from simcore.engine.fused_loop import play_deal
from simcore.engine.state import FAULT, Game, Phase
from simcore.engine.stepper import pending
from simcore.execution import failures
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup, derived_seed
from simcore.jit import Block, Row, compiled, row
from simcore.jit.blocks import ArrayOf, as_words
from simcore.plugins.strategy import Team
from simcore.plugins.trained_file import Tables, TrainedNet
from simcore.rules.options import MAX_PLAYERS
from simcore.training.learner import Deals, Learner
from simcore.waiting import wait_for

BATCHES_A_ROUND = 8
GAMES_A_BATCH = 32
GAMES_A_ROUND = BATCHES_A_ROUND * GAMES_A_BATCH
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


def play_and_log(batch: Batch, log: _DealLog, first: int, count: int) -> None:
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
            if phase == Phase.TURN:
                play_deal(game)
            elif phase == Phase.SCORE:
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


def play_logged_games(matchup: Matchup, notebook: Tables | None, games: range) -> Deals:
    """Play these games, each on decks of its own, and return their deals.

    `notebook` holds the arrays in which a learning strategy makes notes, and is None for any other strategy.
    """
    loaded = LoadedMatchup(matchup, notebook)
    log = _DealLog(mark=notebook["mark"] if notebook else np.zeros(1, np.int64))
    play = functools.partial(
        compiled(play_and_log, "the self-play"), loaded.batch, log, games.start, len(games)
    )
    failures.play_supervised(loaded, play, lambda: loaded.batch.played)
    if loaded.game.ending == FAULT:
        raise failures.illegal_move(loaded, loaded.batch.played)
    return _as_arrays(log, matchup.sides)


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


def with_tables(matchup: Matchup, tables: Tables) -> Team:
    """Return a team of the matchup's first strategy that plays with these trained tables."""
    strategy = matchup.first.members[0]
    about = {
        "strategy": strategy.plugin.name,
        "rules_name": matchup.rules.label,
        "options": matchup.rules.options.model_dump(mode="json"),
    }
    return Team((replace(strategy, net=TrainedNet(None, about, tables)),))


class SelfPlay:
    """Rounds of self-play, in which the learner trains on one round while the next is being played.

    Call `play` to start the first round, and then `advance` once for each round. A `progress` argument says
    how far the whole training has got, from 0 to 1.
    """

    def __init__(self, matchup: Matchup, learner: Learner, pool: ThreadPoolExecutor) -> None:
        self.matchup = matchup
        self.learner = learner
        self.playing: Tables = {}
        """The tables with which the current round is played."""
        self._pool = pool
        self._first_place = 0
        self._samples: list[Future[Any]] = []

    def play(self, games: range, tables: Tables, progress: float) -> None:
        """Start a round of these games in the background. The next `advance` will learn from it."""
        self.playing = tables
        team = with_tables(self.matchup, tables)
        matchup = replace(self.matchup, first=team, second=team)

        def samples_from(place: int, batch: range) -> Any:
            deals = play_logged_games(matchup, self.learner.notebook(place), batch)
            return self.learner.review(place, tables, deals, progress)

        # Each batch makes its notes in a numbered place of the learner's. Rounds alternate between two sets
        # of places, since the last round's notes are still being read while this round's are written.
        self._first_place = BATCHES_A_ROUND if self._first_place == 0 else 0
        batches = [games[start : start + GAMES_A_BATCH] for start in range(0, len(games), GAMES_A_BATCH)]
        self._samples = [
            self._submit(samples_from, place, batch) for place, batch in enumerate(batches, self._first_place)
        ]

    def advance(self, next_games: range, progress: float, next_progress: float) -> None:
        """Finish the current round and learn from it, while the next round starts with the older tables."""
        samples = [wait_for(future) for future in self._samples]
        tables = self.learner.tables()
        # The label is hashed into the seed, so rewording it would change what a seed trains.
        seed = derived_seed(self.matchup.seed, f"lesson {next_games.start}")
        learning = self._submit(self.learner.learn, samples, seed, progress)
        self.play(next_games, tables, next_progress)
        wait_for(learning)

    def _submit(self, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        """Run `work` on the pool with this thread's context, which says whether to compile."""
        return self._pool.submit(contextvars.copy_context().run, work, *arguments)

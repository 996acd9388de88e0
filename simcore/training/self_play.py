"""Rounds of self-play for a learner. The same seed teaches it the same on any number of threads."""

import contextvars
import functools
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from simcore.engine.batch import Batch, seat_players
from simcore.engine.game import deal_next, ends_game, play_deal, score_deal
from simcore.engine.state import FAULT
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

SHIFTS, GAMES_A_SHIFT = 8, 32
GAMES_A_ROUND = SHIFTS * GAMES_A_SHIFT
_MOST_DEALS = 2000


class _Entry(Block):
    mark: int
    is_last: bool
    before: Row[int] = row(MAX_PLAYERS)
    after: Row[int] = row(MAX_PLAYERS)


class _Log(Block):
    mark: ArrayOf("int64", 1, True)  # type: ignore[valid-type]
    deals: int
    entries: Row[_Entry] = row(_MOST_DEALS)


def play_logged(batch: Batch, log: _Log, first: int, count: int) -> int:
    """One game each of so many rotations, or as many deals as the log holds. Returns a faulty game, or -1."""
    game, sides = batch.game, batch.game.table.rules.sides
    for rotation in range(first, first + count):
        batch.played = rotation * sides
        decks, is_over = seat_players(batch, batch.played), False
        while not is_over and log.deals < _MOST_DEALS:
            entry = log.entries[log.deals]
            for side in range(sides):
                entry.before[side] = game.table.sides[side].total
            deal_next(game, decks)
            play_deal(game)
            if game.ending == FAULT:
                return batch.played
            score_deal(game)
            is_over = ends_game(game)
            for side in range(sides):
                entry.after[side] = game.table.sides[side].total
            entry.mark, entry.is_last = log.mark[0], is_over
            log.deals += 1
    return -1


def play_logged_games(matchup: Matchup, notebook: Tables | None, games: range) -> Deals:
    venue, log = (
        LoadedMatchup(matchup, notebook),
        _Log(mark=notebook["mark"] if notebook else np.zeros(1, np.int64)),
    )
    play = functools.partial(compiled(play_logged), venue.batch, log, games.start, len(games))
    faulty = failures.play_supervised(venue, play, lambda: venue.batch.played)
    if faulty >= 0:
        raise failures.illegal_move(venue, faulty)
    entries: NDArray[Any] = as_words(log.entries).reshape(_MOST_DEALS, -1)[: log.deals]
    before, after = (entries[:, start : start + matchup.sides] for start in (2, 2 + MAX_PLAYERS))
    return Deals(*map(np.ascontiguousarray, (entries[:, 0], before, after, entries[:, 1])))


def with_tables(matchup: Matchup, tables: Tables) -> Team:
    """The matchup's first strategy, playing with these."""
    strategy, rules = matchup.first.members[0], matchup.rules
    about = {
        "strategy": strategy.plugin.name,
        "rules_name": rules.label,
        "options": rules.options.model_dump(mode="json"),
    }
    return Team((replace(strategy, net=TrainedNet(None, about, tables)),))


class SelfPlay:
    """`advance` learns from one round while it plays the next, with the tables from before that."""

    def __init__(self, matchup: Matchup, learner: Learner, pool: ThreadPoolExecutor) -> None:
        self.matchup, self.learner, self._pool = matchup, learner, pool
        self.playing: Tables = {}
        self._first_place = 0
        self._lessons: list[Future[Any]] = []

    def _submit(self, work: Callable[..., Any], *arguments: Any) -> Future[Any]:
        return self._pool.submit(contextvars.copy_context().run, work, *arguments)

    def play(self, games: range, tables: Tables, progress: float) -> None:
        """Start a round of these games, which will be the next to be learned from."""
        self.playing, team = tables, with_tables(self.matchup, tables)
        matchup = replace(self.matchup, first=team, second=team)

        def shift(place: int, part: range) -> Any:
            return self.learner.review(
                place, tables, play_logged_games(matchup, self.learner.notebook(place), part), progress
            )

        self._first_place = SHIFTS - self._first_place
        parts = (games[start : start + GAMES_A_SHIFT] for start in range(0, len(games), GAMES_A_SHIFT))
        self._lessons = [
            self._submit(shift, self._first_place + index, part) for index, part in enumerate(parts)
        ]

    def advance(self, next_games: range, progress: float, next_progress: float) -> None:
        lessons, tables = [wait_for(lesson) for lesson in self._lessons], self.learner.tables()
        seed = derived_seed(self.matchup.seed, f"lesson {next_games.start}")
        learning = self._submit(self.learner.learn, lessons, seed, progress)
        self.play(next_games, tables, next_progress)
        wait_for(learning)

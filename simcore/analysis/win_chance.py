"""Estimate a side's chance of winning the game from the score totals between deals.

A rollout stops at the end of the deal, so `advise` needs this model to judge the totals that it ends with.
The model is a conditional logit, fitted to games that the strategy plays against itself, and is kept in the cache.
"""

import contextvars
import json
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from simcore.checksums import digest
from simcore.execution.matchup import Matchup, derived_seed
from simcore.execution.mode import default_size
from simcore.jit import cache
from simcore.rules.options import Options
from simcore.stats.chances import chances, fit
from simcore.stats.intervals import Floats
from simcore.training.learner import Deals
from simcore.training.logged_games import play_logged_games
from simcore.waiting import wait_for

GROUPS = 8
"""The games are split into this many groups, for a jackknife that shows how uncertain the fit is."""

_DEALS_TO_FIT = 8000
_GAMES_PER_BATCH = 16
# This is fixed, and not the number of threads, so that the same games are played on every machine.
_BATCHES_AT_ONCE = 8


class PlayedDeals(NamedTuple):
    """The deals of some finished games, one to a row. The first three arrays have a column per side."""

    before: Floats
    """The totals before the deal."""
    points: Floats
    """The points scored in the deal."""
    wins: Floats
    """The share of the win, in the game that the deal belongs to."""
    game: Any
    """The number of that game, counting from 0."""
    earlier_deals: Any
    """How many deals of that game were over before this one."""


@dataclass(frozen=True)
class WinChance:
    """A fitted model of the chance of winning, for one strategy under one rule set."""

    options: Options
    margin_spread: float
    """The standard deviation of the difference between two sides' points in a deal."""
    points_per_deal: float
    games: int
    """The number of games that the model was fitted to."""
    fits: tuple[Floats, ...] = ()
    """The weights fitted to all the games, followed by those fitted with each of the GROUPS left out."""

    def features(self, totals: Any, deals_over: Any) -> Floats:
        """Return the model's inputs, shaped (rows, sides, features), for totals shaped (rows, sides).

        `deals_over` is the number of deals that have been played: one number, or one for each row.
        A lead counts for less when many deals remain, since luck grows as the square root of their number.
        The opening minimum is a feature because a higher total can bring a higher minimum.
        """
        options = self.options
        highest = totals.max(axis=1, keepdims=True)
        luck_left = np.sqrt(self._deals_left(highest, deals_over))
        lead = (totals - highest) / self.margin_spread / luck_left
        minimum = np.zeros_like(lead)  # A minimum that is the same for every side favours none.
        if options.opening_by == "score":
            minimum = np.array(options.opening_minimums)[
                np.searchsorted(options.opening_steps, totals, "right")
            ]
        return np.stack([lead, lead / luck_left, minimum / 100 / luck_left], axis=2)

    def _deals_left(self, highest: Any, deals_over: Any) -> Any:
        """Return about how many deals remain, as a column, given a column of the highest totals."""
        options = self.options
        if options.deals:
            return np.maximum(min(options.deals, options.max_deals) - np.reshape(deals_over, (-1, 1)), 1)
        return 0.5 + np.maximum(options.target - highest, 0) / self.points_per_deal

    def chance_of_winning(
        self, totals: Any, deals_over: Any, side: int, is_over: Any = False, fits: int = 1
    ) -> Floats:
        """Return the chance that `side` wins, with a row per row of `totals` and a column per fit.

        The first `fits` fits are used. Where `is_over` is true the game has ended, and its result is given.
        """
        features = self.features(totals, deals_over)
        result = _win_shares(totals)[:, side]
        by_fit = [
            np.where(is_over, result, chances(features, weights)[:, side]) for weights in self.fits[:fits]
        ]
        return np.stack(by_fit, axis=1)


def self_play_win_chance(matchup: Matchup, pool: Executor) -> WinChance:
    """Return the model for a matchup of a strategy against itself. It is the same whatever the matchup's seed."""
    matchup = replace(matchup, seed=derived_seed(0, "win chance"))
    deals = default_size("fit deals", _DEALS_TO_FIT)
    key = digest([matchup.key, deals])
    options = matchup.rules.options
    if stored := cache.WIN_MODELS.read(key):
        *figures, fits = json.loads(stored)
        return WinChance(options, *figures, fits=tuple(map(np.array, fits)))  # type: ignore[misc]
    model = _fit_model(options, play_deals(matchup, deals, pool))
    fields = [
        model.margin_spread,
        model.points_per_deal,
        model.games,
        [weights.tolist() for weights in model.fits],
    ]
    cache.WIN_MODELS.write(key, json.dumps(fields).encode())
    return model


def play_deals(matchup: Matchup, deals: int, pool: Executor) -> PlayedDeals:
    """Play whole games until they come to about this many deals, and return those deals."""
    batches = _play_batches(matchup, deals, pool)
    before = np.concatenate([batch.before[: _finished_deals(batch)] for batch in batches])
    after = np.concatenate([batch.after[: _finished_deals(batch)] for batch in batches])
    is_last = np.concatenate([batch.is_last[: _finished_deals(batch)] for batch in batches])
    is_last[-1] = 1  # It is already, unless the last batch filled its log without finishing any game.
    game = np.cumsum(is_last) - is_last
    final_totals = after[is_last > 0]
    return PlayedDeals(
        before=before.astype(float),
        points=(after - before).astype(float),
        wins=_win_shares(final_totals)[game],
        game=game,
        earlier_deals=np.arange(len(game)) - np.searchsorted(game, game),
    )


def _play_batches(matchup: Matchup, deals: int, pool: Executor) -> list[Deals]:
    """Play batches of games on the pool until they hold at least this many deals."""
    size = default_size("fit batch", _GAMES_PER_BATCH)
    batches: list[Deals] = []
    while sum(len(batch.is_last) for batch in batches) < deals:
        futures = []
        for index in range(len(batches), len(batches) + _BATCHES_AT_ONCE):
            games = range(index * size, (index + 1) * size)
            futures.append(
                pool.submit(contextvars.copy_context().run, play_logged_games, matchup, None, games)
            )
        batches += [wait_for(future) for future in futures]
    return batches


def _finished_deals(batch: Deals) -> int:
    """Return how many of a batch's deals belong to whole games. A full log cuts the last game short."""
    trailing_deals = int(np.argmax(batch.is_last[::-1]))
    return len(batch.is_last) - trailing_deals


def _win_shares(totals: Any) -> Floats:
    """Return each side's share of the win in games that end at these totals. Tied leaders share it."""
    is_leader = totals == totals.max(axis=1, keepdims=True)
    return np.asarray(is_leader / is_leader.sum(axis=1, keepdims=True))


def _fit_model(options: Options, played: PlayedDeals) -> WinChance:
    # The lower limits keep the features finite under rules in which hardly anything is scored.
    unfitted = WinChance(
        options,
        margin_spread=max(float(np.std(played.points[:, 0] - played.points[:, 1])), 10.0),
        points_per_deal=max(played.points.mean(), options.target / 20, 1.0),
        games=int(played.game[-1]) + 1,
    )
    features = unfitted.features(played.before, played.earlier_deals)
    full_fit = fit(features, played.wins)
    fits = [full_fit]
    for group in range(GROUPS):
        kept = played.game % GROUPS != group
        fits.append(fit(features[kept], played.wins[kept], full_fit))
    return replace(unfitted, fits=tuple(fits))

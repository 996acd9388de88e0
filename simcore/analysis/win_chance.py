"""The chance of winning the game from the totals between deals, fitted to games of self-play."""

import contextvars
from concurrent.futures import Executor
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from simcore.execution.matchup import Matchup
from simcore.execution.mode import default_size
from simcore.rules.options import Options
from simcore.stats.chances import chances, fit
from simcore.stats.intervals import Floats
from simcore.training.self_play import play_logged_games
from simcore.waiting import wait_for

DEALS = 8000
GROUPS = 8
_GAMES_A_SHIFT = 16
_fitted: dict[str, "WinChance"] = {}


class Played(NamedTuple):
    """A row for each deal of some finished games."""

    before: Floats
    points: Floats
    wins: Floats
    """Each side's share of the game that the deal belongs to."""
    game: Any


def shares(totals: Any) -> Floats:
    """Of a game that ends at these totals."""
    leads = totals == totals.max(axis=1, keepdims=True)
    return np.asarray(leads / leads.sum(axis=1, keepdims=True))


def played_games(matchup: Matchup, deals: int, pool: Executor) -> Played:
    """Games with about so many deals in all."""
    shifts: list[Any] = []
    size = default_size("fit batch", _GAMES_A_SHIFT)
    while sum(len(shift.marks) for shift in shifts) < deals:
        games = [range(n * size, (n + 1) * size) for n in range(len(shifts), len(shifts) + GROUPS)]
        futures = [
            pool.submit(contextvars.copy_context().run, play_logged_games, matchup, None, part)
            for part in games
        ]
        shifts += [wait_for(future) for future in futures]
    whole = [len(shift.is_last) - int(np.argmax(shift.is_last[::-1])) for shift in shifts]
    before, after, is_last = (
        np.concatenate([getattr(shift, name)[:end] for shift, end in zip(shifts, whole, strict=True)])
        for name in ("before", "after", "is_last")
    )
    is_last[-1] = 1
    game = np.cumsum(is_last) - is_last
    return Played(
        before.astype(float), (after - before).astype(float), shares(after[is_last > 0])[game], game
    )


@dataclass(frozen=True)
class WinChance:
    options: Options
    spread: float
    pace: float
    games: int
    weights: tuple[Floats, ...] = ()
    """Fitted to all the games; then to all but each of GROUPS groups, which shows how sure the fit is."""

    def features(self, totals: Any) -> Floats:
        """A lead, against the luck still to come; and the opening minimum that a total brings."""
        o, top = self.options, totals.max(axis=1, keepdims=True)
        noise = np.sqrt(0.5 + np.maximum(o.target - top, 0) / self.pace)
        lead = (totals - top) / self.spread / noise
        minimum = np.array(o.opening_minimums)[np.searchsorted(o.opening_steps, totals, "right")]
        return np.stack([lead, lead / noise, minimum / 100 / noise], axis=2)

    def of(self, totals: Any, side: int, is_over: Any = False, fits: int = 1) -> Floats:
        """By row of totals, and by fit."""
        features, ended = self.features(totals), shares(totals)[:, side]
        by_fit = [
            np.where(is_over, ended, chances(features, weights)[:, side]) for weights in self.weights[:fits]
        ]
        return np.stack(by_fit, axis=1)


def win_chance(matchup: Matchup, pool: Executor) -> WinChance:
    if matchup.key not in _fitted:
        options, played = matchup.rules.options, played_games(matchup, default_size("fit deals", DEALS), pool)
        spread = max(float(np.std(played.points[:, 0] - played.points[:, 1])), 10.0)
        model = WinChance(
            options, spread, max(played.points.mean(), options.target / 20, 1.0), int(played.game[-1]) + 1
        )
        features = model.features(played.before)
        whole = fit(features, played.wins)
        rest = (played.game % GROUPS != group for group in range(GROUPS))
        _fitted[matchup.key] = replace(
            model, weights=(whole, *(fit(features[kept], played.wins[kept], whole) for kept in rest))
        )
    return _fitted[matchup.key]

"""Play each deal of a matchup again with other versions of its first strategy, from the same totals on the same deck.

Two versions that part ways in one deal thus meet again in the next, which cancels far more luck than shared decks do.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from simcore.engine.game import share_of_game
from simcore.engine.state import IN_PLAY, Game, Player
from simcore.engine.step import advance, is_finished
from simcore.engine.walker import Observer
from simcore.execution.loaded_matchup import LoadedMatchup
from simcore.execution.matchup import Matchup
from simcore.execution.watching import walker_for, watch_in_parts
from simcore.jit import Row, outline, row
from simcore.jit.blocks import ArrayOf
from simcore.plugins.seating import SeatedStrategy
from simcore.plugins.strategy import Strategy

MOST_VERSIONS = 128
_DEALS_IN_A_PART = 4096


class DealEnds(NamedTuple):
    """How some deals ended for the first team. Each array is by deal and version, with the matchup's own first."""

    total: NDArray[np.float64]
    best_other_total: NDArray[np.float64]
    mean_other_total: NDArray[np.float64]
    deals_over: NDArray[np.float64]
    result: NDArray[np.float64]
    """The team's share of the game, or GOES_ON."""


GOES_ON = -1.0
_TOTAL, _BEST_OTHER, _MEAN_OTHER, _DEALS_OVER, _RESULT = range(len(DealEnds._fields))


def deal_ends(matchup: Matchup, versions: Sequence[Strategy], games: range) -> DealEnds:
    """Return the deals of these games. The versions must have no scratch memory, and make no illegal move."""
    seated = [SeatedStrategy(version, matchup.rules) for version in versions]
    ends = np.zeros((len(DealEnds._fields), _DEALS_IN_A_PART, 1 + len(versions)))
    notes = _Replays(versions=[one.player for one in seated], version_count=len(seated), ends=ends)
    parts = []
    for _ in watch_in_parts(LoadedMatchup(matchup), notes, games):
        parts.append(ends[:, : notes.count].copy())
        notes.count = 0
    return DealEnds(*np.concatenate(parts, axis=1))


class _Replays(Observer):
    """An observer that replays each deal. Its methods are compiled."""

    label = "the replays of deals"

    versions: Row[Player] = row(MOST_VERSIONS)
    version_count: int
    trial: Game
    count: int
    ends: ArrayOf("float64", 3, True)  # type: ignore[valid-type]

    def after_dealing(self, game: Game) -> None:
        rules, trial = game.table.rules, self.trial
        for version in range(self.version_count):
            self.trial = game
            for seat in range(game.number % rules.sides, rules.players, rules.sides):
                trial.players[seat] = self.versions[version]
            while trial.ending == IN_PLAY:
                advance(trial)
            advance(trial)
            _note_end(self, trial, 1 + version)

    def after_scoring(self, game: Game) -> None:
        _note_end(self, game, 0)
        self.count += 1

    def is_full(self) -> bool:
        return self.count == _DEALS_IN_A_PART


PROGRAM = walker_for(_Replays)


@outline
def _note_end(notes: _Replays, game: Game, version: int) -> None:
    table, sides = game.table, game.table.rules.sides
    own_side = game.number % sides
    total, best_other, others = table.sides[own_side].total, table.sides[(own_side + 1) % sides].total, 0
    for step in range(1, sides):
        best_other = max(best_other, table.sides[(own_side + step) % sides].total)
        others += table.sides[(own_side + step) % sides].total
    ends, deal = notes.ends, notes.count
    ends[_TOTAL, deal, version], ends[_BEST_OTHER, deal, version] = total, best_other
    ends[_MEAN_OTHER, deal, version], ends[_DEALS_OVER, deal, version] = (
        others / (sides - 1),
        game.result.deals,
    )
    ends[_RESULT, deal, version] = share_of_game(game, own_side) if is_finished(game) else GOES_ON
